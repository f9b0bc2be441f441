//! Shapes and poses as JSON gives them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use samehit::{
    Capsule, CompoundBuilder, Cone, Cuboid, Cylinder, Geometry, Heightfield, HeightfieldBuilder,
    HullBuilder, MeshBuilder, Plane, Pose, Real, Shape, SharedShape, Sphere, TerrainBuilder,
    Triangle,
};
use samehit_cook::{Error, Options, Result, UpAxis};

use crate::json::{Json, Object};
use crate::lines::warn;
use crate::{cells, load};

/// The keys of a shape at a pose.
pub const BODY: &str = "shape position rotation scale";

const KINDS: &str =
    "sphere box capsule cylinder cone triangle hull plane mesh heightfield compound points voxels";

/// Builds shapes. A file that is named again in the same way is read once.
pub struct Shapes {
    folder: PathBuf,
    options: Options,
    files: HashMap<String, SharedShape>,
    /// Every file that was read for this world.
    pub inputs: Vec<PathBuf>,
}

impl Shapes {
    /// Files are looked for beside `world`.
    pub fn new(world: &Path, options: &Options) -> Self {
        let folder = world.parent().unwrap_or(Path::new("")).to_owned();
        Self { folder, options: options.clone(), files: HashMap::new(), inputs: Vec::new() }
    }

    /// Reads the [`BODY`] keys of an object.
    pub fn body(&mut self, object: &Object) -> Result<(SharedShape, Pose)> {
        let (kind, fields) = object.need("shape")?.choice(KINDS)?;
        let shape =
            if kind == "compound" { self.compound(fields) } else { self.simple(kind, fields) };
        Ok((scaled(shape?, object)?, pose(object)?))
    }

    /// The shape of a file: a cloud if the options give a radius, and otherwise what it cooks to.
    pub fn load(&mut self, path: &Path, options: &Options) -> Result<SharedShape> {
        let shape = if let Some(radius) = options.radius {
            let cloud = load::model(path, options)?;
            self.inputs.extend(cloud.side_files.into_iter().chain([path.to_owned()]));
            crate::clouds::shape(&cloud.vertices, radius)
        } else {
            let cooked = load::cooked(path, options)?;
            self.inputs.extend(cooked.inputs);
            SharedShape::from_bytes(cooked.bytes)
        };
        shape.map_err(|error| Error::new(error).in_file(path))
    }

    fn compound(&mut self, fields: Json) -> Result<SharedShape> {
        let parts = fields.object(&["parts"])?.need("parts")?.list(|part| {
            let part = part.object(&[BODY])?;
            let (kind, fields) = part.need("shape")?.choice(KINDS)?;
            Ok((scaled(self.simple(kind, fields)?, &part)?, pose(&part)?))
        })?;
        let parts: Vec<_> = parts.iter().map(|(shape, pose)| (shape.shape(), *pose)).collect();
        fields.blame(CompoundBuilder::new(&parts).build().and_then(SharedShape::from_bytes))
    }

    fn simple(&mut self, kind: &str, json: Json) -> Result<SharedShape> {
        let fields = json.object(&[match kind {
            "sphere" => "radius",
            "box" => "half_extents rounding",
            "capsule" => "half_height radius",
            "cylinder" | "cone" => "half_height radius rounding",
            "triangle" => "points rounding",
            "plane" => "normal",
            "hull" => "points file scale max_vertices rounding",
            "mesh" => "vertices triangles materials file scale",
            "heightfield" => {
                "heights spacing holes materials range file height scale columns big_endian"
            }
            "voxels" => "cell filled points materials bounds file scale solid",
            "points" => "points file scale radius",
            _ => return Err(json.error("a compound cannot be a part; list its parts in its place")),
        }])?;
        let size = |key| fields.need(key)?.size();
        let shape = match kind {
            "sphere" => Sphere::new(size("radius")?).map(Into::into),
            "box" => {
                Cuboid::new(fields.need("half_extents")?.array(Json::size)?.into()).map(Into::into)
            }
            "capsule" => Capsule::new(size("half_height")?, size("radius")?).map(Into::into),
            "cylinder" => Cylinder::new(size("half_height")?, size("radius")?).map(Into::into),
            "cone" => Cone::new(size("half_height")?, size("radius")?).map(Into::into),
            "triangle" => {
                Triangle::new(fields.need("points")?.array(Json::vector)?).map(Into::into)
            }
            "plane" => Ok(Plane::new(fields.need("normal")?.direction()?).into()),
            _ if fields.get("file").is_some() => Ok(self.file(kind, &fields)?),
            "hull" => SharedShape::from_bytes(self.hull(&fields)?),
            "points" => {
                fields.exclude("scale", "\"points\"")?;
                let points = fields.one_of("points file")?.1.list(Json::vector)?;
                crate::clouds::shape(&points, size("radius")?)
            }
            "voxels" => SharedShape::from_bytes(cells::build(&fields)?),
            "mesh" => SharedShape::from_bytes(self.mesh(&fields)?),
            _ => SharedShape::from_bytes(heightfield(&fields)?),
        };
        let range = fields.optional("range", |range| range.array(Json::length))?;
        let shape = range.into_iter().fold(shape, |shape, range| with_range(shape?, range));
        let rounding = fields.optional("rounding", Json::size)?;
        json.blame(rounding.into_iter().fold(shape, |shape, radius| rounded(shape?, radius)))
    }

    fn file(&mut self, kind: &str, fields: &Object) -> Result<SharedShape> {
        let json = fields.whole();
        let name = format!("{kind} {:?} {}", json.scale(), json.text());
        if let Some(shape) = self.files.get(&name) {
            return Ok(shape.clone());
        }
        fields.exclude("points vertices triangles heights holes filled", "\"file\"")?;
        let mut options = self.options.clone();
        let scale = fields.optional("scale", Json::number)?;
        options.scale = json.scale() * &scale.unwrap_or_else(|| 1.into());
        options.hull = kind == "hull";
        options.radius = (kind == "points").then(|| fields.need("radius")?.size()).transpose()?;
        let cell = fields.optional("cell", Json::size)?.or(options.cell);
        options.cell = cell.filter(|_| kind == "voxels");
        options.solid = fields.optional("solid", Json::flag)?.unwrap_or(options.solid);
        options.cell_bounds = cells::bounds(fields)?;
        options.up = if kind == "heightfield" { UpAxis::Y } else { options.up };
        options.max_vertices = self.vertex_budget(fields)?;
        options.materials |= fields.is_set("materials")?;
        options.height = fields.optional("height", Json::number)?.unwrap_or(options.height);
        let spacing = fields.optional("spacing", |spacing| spacing.array(Json::number))?;
        options.spacing = spacing.unwrap_or(options.spacing);
        options.columns = fields.optional("columns", Json::whole)?.or(options.columns);
        options.big_endian =
            fields.optional("big_endian", Json::flag)?.unwrap_or(options.big_endian);

        let file = fields.need("file")?;
        // Scenes written on Windows work everywhere.
        let path = self.folder.join(file.string()?.replace('\\', "/"));
        let shape = file.blame(self.load(&path, &options))?;
        let found = kind_name(&shape.shape());
        if kind == "voxels" && options.cell.is_none() && found != kind {
            return Err(json.error("the key \"cell\" is missing"));
        }
        if found != kind {
            return Err(
                file.error(format_args!("{} holds a {found}, not a {kind}", path.display()))
            );
        }
        self.files.insert(name, shape.clone());
        Ok(shape)
    }

    fn vertex_budget(&self, fields: &Object) -> Result<Option<u32>> {
        Ok(fields.optional("max_vertices", Json::whole)?.or(self.options.max_vertices))
    }

    fn hull(&self, fields: &Object) -> Result<Vec<u8>> {
        fields.exclude("scale", "\"points\"")?;
        let points = fields.one_of("points file")?.1.list(Json::vector)?;
        let budget = self.vertex_budget(fields)?;
        let builder = budget.into_iter().fold(HullBuilder::new(&points), HullBuilder::max_vertices);
        fields.whole().blame(builder.build())
    }

    fn mesh(&self, fields: &Object) -> Result<Vec<u8>> {
        fields.exclude("scale", "\"vertices\"")?;
        let vertices = fields.one_of("vertices file")?.1.list(Json::vector)?;
        let triangles = fields.need("triangles")?.list(|triangle| triangle.array(Json::whole))?;
        let materials = fields.optional("materials", |list| list.list(Json::whole))?;
        let builder = MeshBuilder::new(&vertices, &triangles).tree(self.options.tree);
        let builder = materials.as_deref().into_iter().fold(builder, MeshBuilder::materials);
        fields.whole().blame(builder.build())
    }
}

/// Applies the `scale` that stands beside a shape.
fn scaled(shape: SharedShape, body: &Object) -> Result<SharedShape> {
    let Some(scale) = body.get("scale") else { return Ok(shape) };
    scale.blame(shape.scaled(scale.factors()?))
}

/// A heightfield as a terrain whose edits may reach from `low` to `high`.
fn with_range(
    shape: SharedShape,
    [low, high]: [Real; 2],
) -> std::result::Result<SharedShape, samehit::Error> {
    let Shape::Heightfield(field) = shape.shape() else {
        return Err(samehit::CookedError::WrongKind.into());
    };
    SharedShape::from_bytes(TerrainBuilder::new(field).range(low, high).build()?)
}

fn rounded(shape: SharedShape, radius: Real) -> std::result::Result<SharedShape, samehit::Error> {
    Ok(match shape.shape() {
        Shape::Cuboid(cuboid) => cuboid.rounded(radius)?.into(),
        Shape::Cylinder(cylinder) => cylinder.rounded(radius)?.into(),
        Shape::Cone(cone) => cone.rounded(radius)?.into(),
        Shape::Triangle(triangle) => triangle.rounded(radius)?.into(),
        Shape::Hull(hull) => SharedShape::copy_of(hull.rounded(radius)?),
        _ => shape,
    })
}

fn heightfield(fields: &Object) -> Result<Vec<u8>> {
    fields.exclude("height scale columns big_endian", "\"heights\"")?;
    let (heights, columns) = table(fields.one_of("heights file")?.1, Json::length)?;
    let spacing = fields.need("spacing")?.array(Json::size)?;
    let mut builder = HeightfieldBuilder::from_heights(&heights, columns, spacing);
    let cells = [columns, heights.len() / columns.max(1)].map(|side| side.saturating_sub(1));

    let mut holes = vec![false; cells[0] * cells[1]];
    if let Some(list) = fields.get("holes") {
        let listed =
            list.list(|hole| match hole.array(Json::whole::<u32>)?.map(|at| at as usize) {
                [x, z] if x < cells[0] && z < cells[1] => Ok(z * cells[0] + x),
                _ => {
                    Err(hole
                        .error(format_args!("there are only {} x {} cells", cells[0], cells[1])))
                }
            })?;
        listed.into_iter().for_each(|cell| holes[cell] = true);
        builder = builder.holes(&holes);
    }
    let materials;
    if let Some(rows) = fields.get("materials") {
        materials = table(rows, Json::whole)?;
        if materials.1 != cells[0] {
            return Err(rows.error(format_args!("a row has {} cells", cells[0])));
        }
        builder = builder.materials(&materials.0);
    }

    let bytes = fields.whole().blame(builder.build())?;
    let stored = Heightfield::from_bytes(&bytes)?;
    let moved = |at: usize| Some((stored.height(at % columns, at / columns)? - heights[at]).abs());
    if let Some(most) = (0..heights.len()).filter_map(moved).max().filter(|&m| m > Real::ZERO) {
        warn(&[fields
            .whole()
            .error(format_args!("16 bits move heights by up to {most}"))
            .to_string()]);
    }
    Ok(bytes)
}

/// Rows of equal length as one list, and that length.
fn table<'a, T>(rows: Json<'a>, item: fn(Json<'a>) -> Result<T>) -> Result<(Vec<T>, usize)> {
    let mut width = None;
    let rows = rows.list(|row| {
        let items = row.list(item)?;
        match *width.get_or_insert(items.len()) {
            first if first == items.len() => Ok(items),
            first => {
                Err(row.error(format_args!("a row has {} and the first {first}", items.len())))
            }
        }
    })?;
    Ok((rows.into_iter().flatten().collect(), width.unwrap_or(0)))
}

/// Reads `position` and `rotation`, either of which may be left out.
pub fn pose(object: &Object) -> Result<Pose> {
    let position = object.optional("position", Json::vector)?;
    let rotation = object.optional("rotation", Json::rotation)?;
    Ok(Pose::new(position.unwrap_or_default(), rotation.unwrap_or_default()))
}

/// The name of a kind of shape that a file can hold.
pub fn kind_name(shape: &Shape) -> &'static str {
    match shape {
        Shape::Mesh(_) => "mesh",
        Shape::Hull(_) => "hull",
        Shape::Heightfield(_) | Shape::Terrain(_) => "heightfield",
        Shape::Voxels(_) => "voxels",
        Shape::Compound(_) => "compound",
        Shape::Points(_) => "points",
        _ => "shape",
    }
}
