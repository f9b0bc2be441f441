//! `samehit robot`.

use std::path::Path;
use std::process::ExitCode;

use samehit::robot::{Checker, LinkFrame, Motion, Part, Robot, Verdict};
use samehit::{Geometry, Id, MAX_ERROR, Real, Wide};
use samehit_cook::{Cooked, Error, Options, Result};
use serde_json::{Value, json};

use crate::json::{Json, Object};
use crate::shapes::{BODY, pose};
use crate::world::World;
use crate::{arguments, lines, load};

/// The keys that set the rules of one check.
const RULES: &str = "margin padding allow hold base mask";

/// The steps that a motion gets unless its line says otherwise.
const BUDGET: u32 = 1_000_000;

pub fn run(arguments: &arguments::Robot) -> Result<ExitCode> {
    let options = arguments.robot.options(&arguments.reading);
    let bytes = load(&arguments.file, &options)?.bytes;
    let robot = Robot::from_bytes(&bytes)?;
    let mut world = match &arguments.world {
        Some(path) => World::load(path, &arguments.reading.options_beside_robot())?,
        None => World::empty(&arguments.file, &arguments.reading.options_beside_robot())?,
    };
    lines::answer_each(arguments.states.as_deref(), |line| check(robot, &mut world, line))
}

/// The checked bytes of a URDF or a cooked robot.
pub fn load(path: &Path, options: &Options) -> Result<Cooked> {
    let cooked = load::cooked(path, options)?;
    match Robot::from_bytes(&cooked.bytes) {
        Ok(_) => Ok(cooked),
        Err(error) => Err(Error::new(error).about("not a robot").in_file(path)),
    }
}

fn check(robot: Robot, world: &mut World, line: Json) -> Result<Value> {
    let fields = line.object(&["joints details from to budget", RULES])?;
    let allowed = fields.get("allow").map_or(Ok(Vec::new()), |pairs| {
        pairs.list(|pair| pair.array(|part| read_part(robot, part)).map(Into::into))
    })?;
    let padding = padding(robot, fields.get("padding"))?;
    let hold = fields.optional("hold", |hold| hold.object(&["link", BODY]))?;
    let held = hold.as_ref().map(|hold| world.shapes.body(hold)).transpose()?;

    let margin = fields.optional("margin", Json::size)?.unwrap_or_default();
    let mut checker = Checker::new(robot).allowing(&allowed).with_scene(&world.scene);
    checker = checker.with_padding(&padding)?.with_margin(margin)?;
    checker = fields.optional("mask", Json::whole)?.into_iter().fold(checker, Checker::with_mask);
    if let Some(base) = fields.get("base") {
        checker = checker.at(pose(&base.object(&["position rotation"])?)?);
    }
    if let (Some(hold), Some((shape, pose))) = (&hold, &held) {
        let link = hold.need("link")?;
        let link = find_link(robot, &link.string()?, link)?;
        checker = hold.whole().blame(checker.holding(link, shape.shape(), *pose))?;
    }

    let mut frames = vec![LinkFrame::EMPTY; robot.link_count()];
    let (mut reply, states) = match fields.one_of("joints from")? {
        ("joints", joints) => {
            let state = read_state(robot, joints)?;
            (check_state(robot, &checker, &fields, &state, &mut frames)?, vec![state])
        }
        (_, from) => {
            let ends = [read_state(robot, from)?, read_state(robot, fields.need("to")?)?];
            (check_motion(robot, &checker, &fields, &ends, &mut frames)?, ends.to_vec())
        }
    };
    let mut beyond = std::collections::BTreeSet::new();
    for state in &states {
        beyond.extend(robot.beyond_limits(state)?.map(|joint| joint.name()));
    }
    if !beyond.is_empty() {
        reply["beyond_limits"] = json!(beyond);
    }
    Ok(reply)
}

fn check_state(
    robot: Robot,
    checker: &Checker,
    fields: &Object,
    state: &[Wide],
    frames: &mut [LinkFrame],
) -> Result<Value> {
    fields.exclude("to budget", "\"joints\"")?;
    let posture = fields.whole().blame(checker.posture(state, frames))?;
    let colliding: Value = posture.colliding().map(|pair| name_pair(robot, pair)).collect();
    let clearance = posture.clearance();
    let distance = clearance.map(|found| found.distance.to_f64());
    let mut reply = json!({"colliding": colliding, "clearance": distance});
    if clearance.is_some_and(|found| found.status.is_marked()) {
        reply["marked"] = true.into();
    }
    if fields.is_set("details")? {
        reply["closest"] = json!(clearance.map(|found| name_pair(robot, found.parts)));
        reply["points"] = json!(clearance.map(|c| [c.points.0.to_f64(), c.points.1.to_f64()]));
        let links = robot.links().filter_map(|link| {
            let pose = posture.link_pose(link)?;
            let (position, rotation) = (pose.position.to_f64(), pose.rotation.to_f64());
            Some((robot.link_name(link)?, json!({"position": position, "rotation": rotation})))
        });
        reply["links"] = links.collect();
    }
    Ok(reply)
}

fn check_motion(
    robot: Robot,
    checker: &Checker,
    fields: &Object,
    [from, to]: &[Vec<Wide>; 2],
    frames: &mut [LinkFrame],
) -> Result<Value> {
    let budget = fields.optional("budget", Json::whole)?.unwrap_or(BUDGET);
    let mut motion = Motion::new(from, to);
    let verdict = fields.whole().blame(checker.advance(&mut motion, budget, frames))?;
    let mut reply = json!({"free": false, "fraction": motion.verified().to_f64()});
    match verdict {
        Verdict::Free => reply = json!({"free": true}),
        Verdict::Blocked(a, b) if fields.is_set("details")? => {
            reply["blocked_by"] = name_pair(robot, (a, b));
        }
        Verdict::Blocked(..) => {}
        _ => reply["unfinished"] = true.into(),
    }
    Ok(reply)
}

/// Reads joint values by name. Those left out are zero. A mimic may be given, as ROS publishes
/// them, if it agrees with the joint that it follows.
pub fn read_state(robot: Robot, json: Json) -> Result<Vec<Wide>> {
    let (mut state, mut others) = (vec![Wide::ZERO; robot.joint_count()], Vec::new());
    for (name, value) in json.entries()? {
        match robot.joints().position(|joint| joint.name() == name) {
            Some(index) => state[index] = value.wide()?,
            None => others.push((name, value)),
        }
    }
    for (name, value) in others {
        let has_it = |&link: &u8| robot.parent(link).is_some_and(|(_, joint)| joint.name() == name);
        let link = robot.links().find(has_it).filter(|_| !name.is_empty());
        let cause = match link.and_then(|link| robot.joint_value(link, &state)) {
            Some(implied) if (implied - value.wide()?).abs() <= Wide::from(MAX_ERROR) => continue,
            Some(implied) => format!("mimics another joint, which makes it {implied}"),
            None => "is no moving joint".to_owned(),
        };
        let known = robot.joints().map(|joint| joint.name()).collect::<Vec<_>>().join(", ");
        return Err(value.error(format_args!("{name:?} {cause}; the joints to set are {known}")));
    }
    Ok(state)
}

/// One padding for all links, or an object of paddings by name.
fn padding(robot: Robot, json: Option<Json>) -> Result<Vec<Real>> {
    let mut padding = vec![Real::ZERO; robot.link_count()];
    match json {
        Some(json) if json.text().starts_with('{') => {
            for (name, value) in json.entries()? {
                padding[usize::from(find_link(robot, &name, value)?)] = value.size()?;
            }
        }
        Some(json) => padding.fill(json.size()?),
        None => {}
    }
    Ok(padding)
}

fn find_link(robot: Robot, name: &str, place: Json) -> Result<u8> {
    robot.find_link(name).ok_or_else(|| {
        let known: Vec<_> = robot.links().filter_map(|link| robot.link_name(link)).collect();
        place.error(format_args!("{name:?} is no link; the links are {}", known.join(", ")))
    })
}

/// What the held object is called. The brackets keep it apart from any likely link's name.
const HELD: &str = "(held)";

fn read_part(robot: Robot, json: Json) -> Result<Part> {
    match json.string() {
        Ok(name) if name == HELD => Ok(Part::Held),
        Ok(name) => find_link(robot, &name, json).map(Part::Link),
        Err(_) => Ok(Part::Collider(Id(json.whole()?))),
    }
}

fn name_pair(robot: Robot, (a, b): (Part, Part)) -> Value {
    json!([a, b].map(|part| match part {
        Part::Link(link) => json!(robot.link_name(link)),
        Part::Collider(id) => json!(id.0),
        _ => json!(HELD),
    }))
}
