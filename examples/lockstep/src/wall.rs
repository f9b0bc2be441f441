//! A wall of voxels that shots destroy. It is part of the scene, so it rolls back with a clone.

use samehit::{
    Collider, Edit, Error, Geometry, HeapScene, Id, Real, Shape, SharedShape, SweepHit, Vec3,
    Voxels, VoxelsBuilder, real,
};

pub const WALL: Id = Id(1);

const CELL: Real = real!(0.25);
/// The least and the greatest cell: half a metre thick, 2.5 high and 8 long.
const BOUNDS: [[i32; 3]; 2] = [[-1, 0, -16], [0, 9, 15]];
/// A shot clears the cells within this many of the one that it hits.
const BLAST: i32 = 2;

fn cells() -> impl Iterator<Item = [i32; 3]> {
    let along = |axis: usize| BOUNDS[0][axis]..=BOUNDS[1][axis];
    along(0).flat_map(move |i| along(1).flat_map(move |j| along(2).map(move |k| [i, j, k])))
}

/// The whole wall, with the middle of its foot at `foot`.
pub fn standing_at(foot: Vec3) -> Result<Collider<SharedShape>, Error> {
    let bytes = VoxelsBuilder::new(CELL, &cells().collect::<Vec<_>>()).build()?;
    Ok(Collider::new(SharedShape::from_bytes(bytes)?).at(foot).with_static(true))
}

fn voxels(scene: &HeapScene) -> Option<Voxels<'_>> {
    match scene.get(WALL)?.shape.shape() {
        Shape::Voxels(voxels) => Some(voxels),
        _ => None,
    }
}

/// Blows a hole where a shot has hit the wall.
pub fn blast(scene: &mut HeapScene, hit: &SweepHit) -> Result<(), Error> {
    let Some((voxels, part)) = voxels(scene).zip(hit.part) else { return Ok(()) };
    let middle = voxels.cell_of(part);
    let is_near = |cell: &[i32; 3]| {
        (0..3).map(|axis| (cell[axis] - middle[axis]).pow(2)).sum::<i32>() <= BLAST * BLAST
    };
    scene.edit(WALL, &cells().filter(is_near).map(Edit::Clear).collect::<Vec<_>>())
}

/// The middle of each cell that is left.
pub fn remains(scene: &HeapScene) -> impl Iterator<Item = Vec3> {
    let start = scene.get(WALL).map_or(Vec3::ZERO, |it| it.pose.position) + Vec3::splat(CELL / 2);
    let filled = voxels(scene).into_iter().flat_map(|voxels| voxels.filled());
    filled.map(move |([i, j, k], _)| start + Vec3::from_ints(i, j, k) * CELL)
}

/// How many cells have been shot away.
pub fn damage(scene: &HeapScene) -> usize {
    cells().count() - remains(scene).count()
}
