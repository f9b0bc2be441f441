//! `samehit info`.

use std::path::Path;

use samehit::robot::{Checker, LinkFrame, Robot};
use samehit::{Aabb, CookedError, Dir, Geometry, Key, Placed, Pose, Shape, Vec3, Wide};
use samehit_cook::{Cooked, Options, Result, extension, is_cooked, read_file};
use serde_json::{Value, json};

use crate::answer::without_nulls;
use crate::cells::unscaled;
use crate::shapes::kind_name;
use crate::world::World;
use crate::{arguments, lines, load, workcell};

pub fn run(arguments: &arguments::Info) -> Result<()> {
    let (file, options) = (&arguments.file, arguments.robot.options(&arguments.reading));
    let facts = describe(file, &options).map_err(|error| error.in_file(file))?;
    lines::print(if arguments.json { facts.to_string() } else { table(&facts) })
}

fn describe(path: &Path, options: &Options) -> Result<Value> {
    let was_cooked = is_cooked(&read_file(path)?);
    match extension(path).as_str() {
        _ if was_cooked => describe_cooked(&load::cooked(path, options)?.bytes),
        "json" if workcell::is_cell(path)? => {
            describe_cooked(&workcell::load(path, options)?.bytes)
        }
        "json" => Ok(describe_scene(&World::load(path, options)?)),
        "png" | "raw" | "r16" | "r8" | "urdf" | "xacro" | "xml" => {
            describe_as_cooked(path, options)
        }
        _ if options.hull || options.cell.is_some() || options.parts.is_some() => {
            describe_as_cooked(path, options)
        }
        _ => describe_model(path, options),
    }
}

fn describe_as_cooked(path: &Path, options: &Options) -> Result<Value> {
    let cooked = load::cooked(path, options)?;
    let mut facts = describe_contents(&cooked.bytes)?.0;
    add_cover(&mut facts, &cooked);
    Ok(without_nulls(facts))
}

/// Adds what `--parts` and `--max-bytes` have cost.
pub fn add_cover(facts: &mut Value, cooked: &Cooked) {
    if let Some(volumes) = cooked.volumes {
        let added = |outer: u128| {
            (volumes.meshes > 0)
                .then(|| (1000.0 * (outer as f64 / volumes.meshes as f64 - 1.0)).round() / 10.0)
        };
        facts["parts"] = volumes.part_count.into();
        facts["volume_added_%"] = json!(added(volumes.parts));
        facts["without_parts_%"] = json!(added(volumes.hulls));
    }
    if let Some((link, growth)) = &cooked.growth {
        facts["most_growth"] = growth.to_f64().into();
        facts["grown_most"] = json!((growth.to_bits() > 0).then_some(link));
    }
}

/// Reads the file without cooking it, so that one with only points has an answer too.
fn describe_model(path: &Path, options: &Options) -> Result<Value> {
    let mut model = load::model(path, options)?;
    let is_cloud = model.triangles.is_empty();
    let vertices = model.vertices.len();
    model.drop_stray_vertices();
    let tally = Tally {
        triangles: model.triangles.len(),
        degenerate: model.degenerate_count(),
        vertices,
        cells: None,
        bounds: Some(Aabb::from_points(model.vertices)),
    };
    let mut facts = tally.facts(if is_cloud { "points" } else { "mesh" });
    facts["dropped"] =
        json!((is_cloud || model.dropped_points > 0).then_some(model.dropped_points));
    facts["materials"] = json!(options.materials.then_some(model.material_names));
    Ok(without_nulls(facts))
}

pub fn describe_cooked(bytes: &[u8]) -> Result<Value> {
    let (mut facts, key) = describe_contents(bytes)?;
    facts["tree"] = json!(samehit::Mesh::from_bytes(bytes).ok().map(|mesh| mesh.tree().name()));
    facts["bytes"] = bytes.len().into();
    if let Some(triangles @ 1..) = facts["triangles"].as_u64() {
        let hundredths = (bytes.len() as u64 * 100).div_ceil(triangles);
        facts["bytes_per_triangle"] = (hundredths as f64 / 100.0).into();
    }
    facts["key"] = json!(key.map(|Key(key)| format!("{key:016x}")));
    Ok(facts)
}

fn describe_contents(bytes: &[u8]) -> Result<(Value, Option<Key>)> {
    match Robot::from_bytes(bytes) {
        Ok(robot) => Ok((describe_robot(robot)?, Some(robot.key()))),
        Err(samehit::Error::Cooked(CookedError::WrongKind)) => {
            let (shape, mut tally) = (Shape::from_bytes(bytes)?, Tally::default());
            tally.add(shape, Pose::IDENTITY);
            Ok((tally.facts(kind_name(&shape)), shape.key()))
        }
        Err(error) => Err(error.into()),
    }
}

fn describe_scene(world: &World) -> Value {
    let mut tally = Tally::default();
    world.scene.iter().for_each(|(_, collider)| tally.add(collider.shape.shape(), collider.pose));
    let mut facts = tally.facts("scene");
    facts["colliders"] = world.scene.len().into();
    facts["checksum"] = format!("{:016x}", world.scene.checksum()).into();
    facts
}

/// The bounds are those with every joint at zero.
fn describe_robot(robot: Robot) -> Result<Value> {
    let (checker, state) = (Checker::new(robot), vec![Wide::ZERO; robot.joint_count()]);
    let mut frames = vec![LinkFrame::EMPTY; robot.link_count()];
    let posture = checker.posture(&state, &mut frames)?;
    let mut tally = Tally::default();
    for link in robot.links() {
        let frame = posture.link_pose(link).unwrap_or_default();
        robot.shapes(link).for_each(|(shape, pose)| tally.add(shape, frame * pose));
    }
    let solid: Vec<u8> = robot.links().filter(|&l| robot.shapes(l).next().is_some()).collect();
    let pairs = solid.iter().flat_map(|&a| solid.iter().map(move |&b| (a, b)));
    let mut facts = tally.facts("robot");
    facts["links"] = robot.links().filter_map(|link| robot.link_name(link)).collect();
    facts["joints"] = robot.joints().map(|joint| joint.name()).collect();
    facts["checked_pairs"] = pairs.filter(|&(a, b)| a < b && !robot.ignores(a, b)).count().into();
    Ok(facts)
}

/// Totals over shapes.
#[derive(Default)]
struct Tally {
    triangles: usize,
    degenerate: usize,
    vertices: usize,
    /// Those that are filled, if there are voxels.
    cells: Option<usize>,
    bounds: Option<Aabb>,
}

impl Tally {
    fn add(&mut self, shape: Shape, pose: Pose) {
        let bounds = Placed::new(shape, pose).ok().and_then(|placed| placed.bounds());
        self.bounds = self.bounds.into_iter().chain(bounds).reduce(|a, b| a.union(&b));
        let is_degenerate = |[a, b, c]: [Vec3; 3]| Dir::normal(b - a, c - a).is_none();
        let (triangles, vertices) = match unscaled(shape) {
            Shape::Mesh(mesh) => {
                self.degenerate +=
                    mesh.triangles().filter(|facet| is_degenerate(facet.corners)).count();
                (mesh.triangle_count(), mesh.vertex_count())
            }
            Shape::Heightfield(field) => (field.triangle_count(), field.columns() * field.rows()),
            Shape::Terrain(field) => (field.triangles().count(), field.columns() * field.rows()),
            Shape::Voxels(voxels) => {
                *self.cells.get_or_insert(0) += voxels.filled().count();
                (0, 0)
            }
            Shape::Hull(hull) => {
                (hull.faces().map(|face| face.count() - 2).sum(), hull.vertex_count() as usize)
            }
            Shape::Points(cloud) => (0, cloud.points().len()),
            Shape::Triangle(_) => (1, 3),
            _ => (0, 0),
        };
        self.triangles += triangles;
        self.vertices += vertices;
    }

    fn facts(&self, kind: &str) -> Value {
        let mut facts = json!({
            "kind": kind,
            "triangles": self.triangles,
            "degenerate": self.degenerate,
            "vertices": self.vertices,
            "min": self.bounds.map(|bounds| bounds.min.to_f64()),
            "max": self.bounds.map(|bounds| bounds.max.to_f64()),
        });
        if let Some(cells) = self.cells {
            facts["cells"] = cells.into();
        }
        facts
    }
}

/// The facts for people to read, one a line.
pub fn table(facts: &Value) -> String {
    fn plain(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
            Value::Number(number) if number.is_f64() => {
                let text = format!("{:.5}", number.as_f64().unwrap_or_default());
                text.trim_end_matches('0').trim_end_matches('.').to_owned()
            }
            other => other.to_string(),
        }
    }
    let rows = facts.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let rows = rows.map(|(name, value)| format!("{:20}{}", name.replace('_', " "), plain(value)));
    rows.collect::<Vec<_>>().join("\n")
}
