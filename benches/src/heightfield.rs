//! The `heightfield-*` workloads.

use anyhow::Result;
use parry3d::utils::Array2;
use samehit::{
    Edit, Geometry, Heightfield, HeightfieldBuilder, Placed, Pose, Real, Shape, SharedShape,
    TerrainBuilder, Vec3,
};

use crate::harness::{Bench, Label};
use crate::inputs::{data_file, parry_vector, real};
use crate::level::{Level, hills, may_be_wanted};
use crate::surface::Surface;

const MOUNTAIN: &str = "mountain_heights.png";
const GENERATED: &str = "generated-1025x1025";

pub fn run(bench: &mut Bench) -> Result<()> {
    if bench.wants("heightfield-edit") {
        race_edits(bench)?;
    }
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
        race(bench, GENERATED, &generated(), 1025, 0.5, 100.0)?;
    }
    Ok(())
}

fn generated() -> Vec<u16> {
    let place = |index: u32| f64::from(index) / 1024.0;
    let height = |index: u32| 1.0 + hills(place(index % 1025), place(index / 1025));
    (0..1025 * 1025).map(|index| (32767.0 * height(index)) as u16).collect()
}

/// One sample changes, in a terrain or by building the field again. With `saved`,
/// a clone holds the state before each edit, as in a game that rolls back.
fn race_edits(bench: &mut Bench) -> Result<()> {
    let (mut samples, level) = (generated(), Real::from_bits(100));
    let top = Real::from_bits(level.to_bits() * 65_535);
    let build = |samples: &[u16]| {
        let builder = HeightfieldBuilder::new(samples, 1025, [Real::HALF; 2]);
        builder.range(Real::ZERO, top).build()
    };
    let field = build(&samples)?;
    let terrain = TerrainBuilder::new(Heightfield::from_bytes(&field)?).range(Real::ZERO, top);
    let mut terrain = SharedShape::from_bytes(terrain.build()?)?;
    for (kind, is_saved) in [("alone", false), ("saved", true)] {
        let input = format!("{GENERATED} {kind}");
        let place = |i: usize| [(i * 389 + 7) % 1025, (i * 631 + 90) % 1025];
        let (mut ours, mut theirs) = (0, 0);
        bench.race(
            Label { workload: "heightfield-edit", input: &input, peer: "rebuild" },
            8,
            |i| {
                let ([x, z], _saved) = (place(i), is_saved.then(|| terrain.clone()));
                ours += 1;
                terrain.edit(&[Edit::Height([x as u32, z as u32], level * ours)]).ok()?;
                let Shape::Terrain(edited) = terrain.shape() else { return None };
                edited.height(x, z)
            },
            |i| {
                let [x, z] = place(i);
                theirs += 1;
                samples[z * 1025 + x] = theirs;
                Heightfield::from_bytes(&build(&samples).ok()?).ok()?.height(x, z)
            },
            |ours, peer| ours.is_some() && ours == peer,
        );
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
