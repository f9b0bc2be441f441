//! The Franka Panda and its planning problems, from the folder that `SAMEHIT_DATA` names.

use std::path::PathBuf;

use anyhow::{Context, Result};
use samehit::robot::Robot;
use samehit::{
    Collider, Cuboid, Cylinder, FixedScene, Id, Pose, Real, Rotation, Shape, Vec3, Wide,
};
use samehit_cook::{Options, cook};
use serde_json::Value;

pub const LINKS: usize = 12;
pub const JOINTS: usize = 8;
pub type State = [Wide; JOINTS];

pub struct Problem {
    pub name: String,
    /// The start and the goal.
    pub ends: [State; 2],
    /// Those of the arm. The fingers stay as they start.
    pub limits: [[Wide; 2]; JOINTS],
    pub scene: FixedScene<'static, 32>,
    /// The scene as the file has it.
    pub colliders: Value,
}

fn data() -> Result<PathBuf> {
    Ok(std::env::var_os("SAMEHIT_DATA")
        .context("set SAMEHIT_DATA to the folder of real data")?
        .into())
}

/// The cooked robot.
pub fn panda() -> Result<Vec<u8>> {
    let (package, mut options) =
        (data()?.join("moveit_resources_panda_description"), Options::default());
    options.srdf = Some(package.join("panda.srdf"));
    Ok(cook(package.join("urdf/panda.urdf"), &options)?.bytes)
}

pub fn read(robot: Robot) -> Result<Vec<Problem>> {
    let path = data()?.join("panda_problems.jsonl");
    let text = samehit_cook::decode_text(&samehit_cook::read_file(&path)?)?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let problems = lines.map(|(number, line)| {
        let problem = serde_json::from_str(line).ok().and_then(|json| problem(robot, &json));
        problem.with_context(|| {
            format!("{}: line {number} is no problem for this robot", path.display())
        })
    });
    problems.collect()
}

fn problem(robot: Robot, json: &Value) -> Option<Problem> {
    let (mut ends, mut limits) = ([[Wide::ZERO; JOINTS]; 2], [[Wide::ZERO; 2]; JOINTS]);
    for (at, joint) in robot.joints().enumerate().take(JOINTS) {
        for (end, key) in ends.iter_mut().zip(["start", "goal"]) {
            end[at] = Wide::from_f64(json[key][joint.name()].as_f64()?).ok()?;
        }
        limits[at] =
            if joint.name().contains("finger") { [ends[0][at]; 2] } else { joint.limits() };
    }
    let mut scene = FixedScene::new();
    for collider in json["colliders"].as_array()? {
        let rotation = Rotation::from_f64(numbers(&collider["rotation"])?).ok()?;
        let pose = Pose::new(Vec3::from_f64(numbers(&collider["position"])?).ok()?, rotation);
        let id = Id(collider["id"].as_u64()?.try_into().ok()?);
        scene.insert(id, Collider::new(shape(&collider["shape"])?).at(pose)).ok()?;
    }
    Some(Problem {
        name: json["name"].as_str()?.into(),
        ends,
        limits,
        scene,
        colliders: json["colliders"].clone(),
    })
}

fn shape(json: &Value) -> Option<Shape<'static>> {
    if let Some(half_extents) = numbers(&json["box"]["half_extents"]) {
        return Some(Cuboid::new(Vec3::from_f64(half_extents).ok()?).ok()?.into());
    }
    let length = |key: &str| Real::from_f64(json["cylinder"][key].as_f64()?).ok();
    Some(Cylinder::new(length("half_height")?, length("radius")?).ok()?.into())
}

fn numbers<const N: usize>(json: &Value) -> Option<[f64; N]> {
    json.as_array()?.iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok()
}
