//! The `heightfield-*` workloads.

use anyhow::Result;
use parry3d::utils::Array2;
use samehit::{Heightfield, HeightfieldBuilder, Placed, Pose, Real, Vec3};

use crate::harness::Bench;
use crate::inputs::{data_file, parry_vector, real};
use crate::level::{Level, hills, may_be_wanted};
use crate::surface::Surface;

const MOUNTAIN: &str = "mountain_heights.png";
const GENERATED: &str = "generated-1025x1025";

pub fn run(bench: &mut Bench) -> Result<()> {
    if !(bench.wants("heightfield-ray") | bench.wants("heightfield-sweep")) {
        return Ok(());
    }
    if may_be_wanted(bench, MOUNTAIN)
        && let Some(path) = data_file(MOUNTAIN)
    {
        let map = samehit_cook::read_heightmap(&path)?;
        // The proportions of the mountain that it was sampled from.
        race(bench, MOUNTAIN, &map.samples, map.columns as usize, 0.125, 17.5)?;
    }
    if may_be_wanted(bench, GENERATED) {
        let place = |index: u32| f64::from(index) / 1024.0;
        let sample =
            |index: u32| (32767.0 * (1.0 + hills(place(index % 1025), place(index / 1025)))) as u16;
        race(
            bench,
            GENERATED,
            &(0..1025 * 1025).map(sample).collect::<Vec<_>>(),
            1025,
            0.5,
            100.0,
        )?;
    }
    Ok(())
}

fn race(
    bench: &mut Bench,
    name: &str,
    samples: &[u16],
    columns: usize,
    spacing: f64,
    top: f64,
) -> Result<()> {
    let builder = HeightfieldBuilder::new(samples, columns, [real(spacing); 2]);
    let bytes = builder.range(Real::ZERO, real(top)).build()?;
    let field = Heightfield::from_bytes(&bytes)?;
    let by_column =
        (0..columns).flat_map(|x| (0..field.rows()).filter_map(move |z| field.height(x, z)));
    let heights = Array2::new(field.rows(), columns, by_column.map(Real::to_f32).collect());
    // The peer centres its grid on the origin.
    let Vec3 { x, z, .. } = field.bounds().max;
    let peer = parry3d::shape::HeightField::new(heights, parry_vector(Vec3::new(x, real(1.0), z)));
    let vertices: Vec<_> = field.triangles().flat_map(|facet| facet.corners).collect();
    let triangles: Vec<_> =
        (0..vertices.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
    let peer_origin = Vec3::new(x, Real::ZERO, z) * real(0.5);
    let corners = vertices.iter().map(|&corner| parry_vector(corner - peer_origin)).collect();
    let referee = parry3d::shape::TriMesh::new(corners, triangles.clone())?;
    let surface = Surface {
        family: "heightfield",
        level: &Level { name: name.into(), vertices, triangles },
        ours: Placed::new(field, Pose::IDENTITY)?,
        peer: &peer,
        peer_scale: 1.0,
        peer_origin,
        referee: Some(&referee),
    };
    surface.ray(bench)?;
    surface.sweep(bench)
}
