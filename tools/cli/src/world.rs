//! A scene from a scene file, or from any one file of geometry.

use std::collections::HashSet;
use std::path::Path;

use samehit::{
    Aabb, BroadPhase, Collider, Geometry, HeapScene, Id, Placed, Real, SceneError, SharedShape,
    Vec3,
};
use samehit_cook::{Error, Options, Result, decode_text, extension, read_file};

use crate::arguments::Broad;
use crate::bodies::{self, Bodies};
use crate::json::Json;
use crate::shapes::{BODY, Shapes};

/// The colliders, and the means to build more shapes from beside their file.
pub struct World {
    pub scene: HeapScene,
    pub shapes: Shapes,
    pub bodies: Bodies,
}

impl World {
    /// No colliders. Files are looked for beside `path`.
    pub fn empty(path: &Path, options: &Options) -> Result<Self> {
        let (scene, shapes) = (HeapScene::with_capacity(0)?, Shapes::new(path, options));
        Ok(Self { scene, shapes, bodies: Bodies::default() })
    }

    pub fn load(path: &Path, options: &Options) -> Result<Self> {
        let mut world = Self::empty(path, options)?;
        let filled = match extension(path).as_str() {
            "json" => world.read_scene(&read_file(path)?, options),
            "urdf" | "xacro" => Err(Error::new("this is a robot; use `samehit robot`")),
            _ => {
                let shape = world.shapes.load(path, options)?;
                world.add_only(shape)
            }
        };
        filled.map_err(|error| error.in_file(path))?;
        world.shapes.inputs.push(path.to_owned());
        Ok(world)
    }

    fn add_only(&mut self, shape: SharedShape) -> Result<()> {
        self.scene.reserve(1)?;
        Ok(self.scene.insert(Id(0), Collider::new(shape))?)
    }

    fn read_scene(&mut self, bytes: &[u8], options: &Options) -> Result<()> {
        let text = decode_text(bytes)?;
        let file = Json::parse(&text, 1, &options.scale)?.object(&["colliders joints"])?;
        let colliders = file.need("colliders")?.list(Ok)?;
        self.scene.reserve(colliders.len())?;
        let (mut ids, mut all) = (HashSet::new(), Vec::with_capacity(colliders.len()));
        let mut physical = Vec::new();
        for json in colliders {
            let keys = ["id", BODY, "layers mask group static sensor enabled", bodies::KEYS];
            let fields = json.object(&keys)?;
            let id = Id(fields.need("id")?.whole()?);
            let (shape, pose) = self.shapes.body(&fields)?;
            let mut collider = Collider::<SharedShape>::new(shape).at(pose);
            collider.layers = fields.optional("layers", Json::whole)?.unwrap_or(collider.layers);
            collider.mask = fields.optional("mask", Json::whole)?.unwrap_or(collider.mask);
            collider.group = fields.optional("group", Json::whole)?.unwrap_or(collider.group);
            collider.is_static = fields.is_set("static")?;
            collider.is_sensor = fields.is_set("sensor")?;
            collider.is_enabled = fields.optional("enabled", Json::flag)?.unwrap_or(true);
            // The scene checks both again, but cannot say which line is at fault.
            let fault = if ids.insert(id) {
                Placed::new(collider.shape.shape(), pose).err()
            } else {
                Some(SceneError::DuplicateId(id).into())
            };
            json.blame(fault.map_or(Ok(()), |error| Err(format!("id {}: {error}", id.0))))?;
            all.push((id, collider));
            if bodies::KEYS.split(' ').any(|key| fields.get(key).is_some()) {
                physical.push((id, fields));
            }
        }
        self.scene.insert_all(all)?;
        // Bodies are kept by id, so they go in fastest in that order.
        physical.sort_by_key(|(id, _)| *id);
        physical.iter().try_for_each(|(id, fields)| self.bodies.add(&self.scene, *id, fields))?;
        file.get("joints").map_or(Ok(()), |joints| self.bodies.join(&self.scene, joints))
    }

    /// The box of each bounded collider.
    pub fn boxes(&self) -> impl Iterator<Item = Aabb> {
        self.scene.iter().filter_map(|(id, _)| self.scene.placed(id)?.bounds())
    }

    /// Switches broad phase. Cells are twice as wide as the median collider.
    pub fn use_broad_phase(&mut self, broad: Broad) -> Result<()> {
        let longest = |half: Vec3| half.x.max(half.y).max(half.z);
        let mut sizes: Vec<Real> = self.boxes().map(|each| longest(each.half_extents())).collect();
        sizes.sort_unstable();
        let median = sizes.get(sizes.len() / 2).copied().unwrap_or(Real::ONE);
        let cell = (median * Real::from_int(4)).clamp(Real::ratio(1, 64), Real::from_int(4096));
        // What is larger than a cell, such as a floor, is kept beside the grid.
        let in_cells = self.boxes().filter(|each| longest(each.half_extents()) <= cell / 2);
        let origin = Aabb::around(Vec3::ZERO, Vec3::splat(Real::ONE));
        let bounds = in_cells.reduce(|a, b| a.union(&b)).unwrap_or(origin);
        self.scene.set_broad_phase(match broad {
            Broad::Tree => BroadPhase::TREE,
            Broad::Grid => BroadPhase::grid(bounds, cell)?,
            Broad::Hash => BroadPhase::hash(cell)?,
        });
        Ok(())
    }
}
