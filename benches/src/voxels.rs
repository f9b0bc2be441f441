//! The `voxels-*` workloads: the cells that each mesh passes through.

use anyhow::Result;
use parry3d::shape::{Compound, SharedShape};
use samehit::{Mesh, Placed, Pose, Real, Vec3, Voxels, VoxelsBuilder};

use crate::harness::Bench;
use crate::inputs::{parry_vector, real};
use crate::level::Level;
use crate::surface::Surface;

/// Along the diagonal of a mesh.
const CELLS: f64 = 256.0;

pub fn run(bench: &mut Bench) -> Result<()> {
    if !(bench.wants("voxels-ray") | bench.wants("voxels-sweep")) {
        return Ok(());
    }
    Level::each(bench, |bench, level| {
        let cell = Real::from_bits(real(level.diagonal() / CELLS).to_bits() & !1);
        let mesh = level.builder().build()?;
        let bytes = VoxelsBuilder::from_mesh(cell, Mesh::from_bytes(&mesh)?).build()?;
        let (voxels, peer_scale) = (Voxels::from_bytes(&bytes)?, level.peer_scale());
        let cells: Vec<_> = voxels.filled().map(|(cell, _)| cell.into()).collect();
        let peer =
            parry3d::shape::Voxels::new(parry_vector(Vec3::splat(cell)) * peer_scale, &cells);
        let width = cell.to_f32() * peer_scale;
        let block = SharedShape::cuboid(width / 2.0, width / 2.0, width / 2.0);
        let at = |(cell, _): ([i32; 3], u8)| {
            let [x, y, z] = cell.map(|along| (along as f32 + 0.5) * width);
            (parry3d::math::Pose::translation(x, y, z), block.clone())
        };
        let referee = Compound::new(voxels.filled().map(at).collect());
        let surface = Surface {
            family: "voxels",
            level,
            ours: Placed::new(voxels, Pose::IDENTITY)?,
            peer: &peer,
            peer_origin: Vec3::ZERO,
            referee: Some(&referee),
            peer_scale,
        };
        surface.ray(bench)?;
        surface.sweep(bench)
    })
}
