//! What the two engines simulate.

use anyhow::{Context, Result};
use rapier3d::prelude as rapier;
use samehit::*;

use crate::inputs::{Random, data_file, parry_vector, real};

/// One shape in both libraries.
pub type Twins = (SharedShape, rapier::SharedShape);

pub struct Stage {
    pub name: &'static str,
    pub ground: Vec<(Twins, Vec3)>,
    pub bodies: Vec<(Twins, Pose)>,
    /// How far the mean heights of the two engines' bodies may be apart.
    pub slack: f64,
}

fn block(half: Vec3) -> Result<Twins> {
    let peer = parry_vector(half);
    Ok((Cuboid::new(half)?.into(), rapier::SharedShape::cuboid(peer.x, peer.y, peer.z)))
}

fn rock(random: &mut Random) -> Result<Twins> {
    let points: Vec<Vec3> = (0..16).map(|_| random.vector(0.5)).collect();
    let peer: Vec<_> = points.iter().copied().map(parry_vector).collect();
    let peer = rapier::SharedShape::convex_hull(&peer).context("the peer made no hull")?;
    Ok((SharedShape::from_bytes(HullBuilder::new(&points).build()?)?, peer))
}

fn floor() -> Result<(Twins, Vec3)> {
    Ok((block(vec3!(50, 1, 50))?, vec3!(0, -1, 0)))
}

/// 210 boxes, 20 wide.
pub fn pyramid() -> Result<Option<Stage>> {
    let (shape, mut bodies) = (block(vec3!(0.5, 0.5, 0.5))?, Vec::new());
    for (row, column) in (0..20).flat_map(|row| (0..20 - row).map(move |column| (row, column))) {
        let place = Vec3::from_ints(2 * column + row, 2 * row + 1, 0) / 2;
        bodies.push((shape.clone(), place.into()));
    }
    Ok(Some(Stage { name: "pyramid of 210", ground: vec![floor()?], bodies, slack: 0.03 }))
}

/// 300 rocks of 16 corners fall into a bin.
pub fn pile() -> Result<Option<Stage>> {
    let (mut random, mut ground) = (Random(21), vec![floor()?]);
    for side in [-1, 1] {
        ground.push((block(vec3!(0.5, 8, 5))?, Vec3::from_ints(4 * side, 8, 0)));
        ground.push((block(vec3!(5, 8, 0.5))?, Vec3::from_ints(0, 8, 4 * side)));
    }
    let rocks = (0..10).map(|_| rock(&mut random)).collect::<Result<Vec<_>>>()?;
    let body = |k: i32| {
        let cell = Vec3::from_ints(k % 6, k / 36, k / 6 % 6) * real(1.1) + vec3!(-2.75, 0.6, -2.75);
        (rocks[k as usize % 10].clone(), Pose::new(cell + random.vector(0.04), random.rotation()))
    };
    let bodies = (0..300).map(body).collect();
    Ok(Some(Stage { name: "pile of 300 hulls", ground, bodies, slack: 0.15 }))
}

/// 500 crates, barrels, balls, capsules and rocks fall on the floors of a level.
pub fn dungeon() -> Result<Option<Stage>> {
    let Some(path) = data_file("meshes/dungeon.obj") else { return Ok(None) };
    let model = samehit_cook::read_model(path, &Default::default())?;
    let level =
        SharedShape::from_bytes(MeshBuilder::new(&model.vertices, &model.triangles).build()?)?;
    let peer = rapier::SharedShape::trimesh_with_flags(
        model.vertices.iter().copied().map(parry_vector).collect(),
        model.triangles.clone(),
        rapier::TriMeshFlags::FIX_INTERNAL_EDGES,
    )?;
    let mut random = Random(22);
    let props = [
        block(vec3!(0.4, 0.4, 0.4))?,
        (Cylinder::new(real!(0.45), real!(0.3))?.into(), rapier::SharedShape::cylinder(0.45, 0.3)),
        (Sphere::new(real!(0.3))?.into(), rapier::SharedShape::ball(0.3)),
        (Capsule::new(real!(0.3), real!(0.2))?.into(), rapier::SharedShape::capsule_y(0.3, 0.2)),
        rock(&mut random)?,
    ];
    let (placed, mut bodies) = (Placed::new(level.shape(), Pose::IDENTITY)?, Vec::new());
    let (bounds, room) = (placed.bounds().context("a mesh has bounds")?, Sphere::new(real!(0.7))?);
    while bodies.len() < 500 {
        let place = random.point_in(&bounds);
        let below = placed.raycast(Ray::between(place, place - vec3!(0, 3, 0)));
        if below.is_some_and(|hit| !hit.back_face && hit.normal.y() > Unit::ratio(9, 10))
            && !placed.overlaps(Body::new(room, place)?)
            && bodies.iter().all(|(_, it): &(_, Pose)| it.position.distance(place) > real!(1.4))
        {
            bodies.push((props[bodies.len() % 5].clone(), Pose::new(place, random.rotation())));
        }
    }
    let ground = vec![((level, peer), Vec3::ZERO)];
    Ok(Some(Stage { name: "500 props on dungeon.obj", ground, bodies, slack: 0.15 }))
}
