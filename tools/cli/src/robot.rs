//! `samehit robot`.

use std::path::Path;
use std::process::ExitCode;

use samehit::robot::{
    Attachment, Checker, Clearance, LinkFrame, Motion, Part, Posture, Robot, Twist, Verdict,
};
use samehit::{Collider, Geometry, Id, MAX_ERROR, Pose, Real, SharedShape, Wide};
use samehit_cook::{Cooked, Options, Result, extension, is_cooked, read_file};
use serde_json::{Value, json};

use crate::arguments::{Reading, RobotReading};
use crate::json::{Json, Object};
use crate::shapes::{BODY, pose};
use crate::world::World;
use crate::{arguments, lines, load, workcell};

/// The keys that set the rules of one check.
const RULES: &str = "margin padding allow hold base mask";

/// The steps that a motion gets unless its line says otherwise.
const BUDGET: u32 = 1_000_000;

pub fn run(arguments: &arguments::Robot) -> Result<ExitCode> {
    let options = arguments.robot.options(&arguments.reading);
    let bytes = load(&arguments.file, &options)?.bytes;
    let robot = Robot::from_bytes(&bytes)?;
    let mut world = match &arguments.world {
        Some(path) => load_world(path, &arguments.reading, &arguments.robot)?,
        None => World::empty(&arguments.file, &arguments.reading.options_beside_robot())?,
    };
    lines::answer_each(arguments.states.as_deref(), |line| check(robot, &mut world, line))
}

/// The checked bytes of a URDF, a cooked robot or a cell.
pub fn load(path: &Path, options: &Options) -> Result<Cooked> {
    if extension(path) == "json" {
        workcell::load(path, options)
    } else {
        load::robot(path, options)
    }
}

/// Whether a file is one that [`load`] reads.
pub fn is_robot(path: &Path) -> Result<bool> {
    Ok(["urdf", "xacro", "xml"].contains(&extension(path).as_str())
        || Robot::from_bytes(&read_file(path)?).is_ok()
        || workcell::is_cell(path)?)
}

/// What a robot is checked against. Another robot stands there with every joint at zero. Each of its
/// shapes is a collider whose id is the link's index, plus 256 for each earlier shape of that link.
pub fn load_world(path: &Path, reading: &Reading, robots: &RobotReading) -> Result<World> {
    if !is_robot(path)? {
        return World::load(path, &reading.options_beside_robot());
    }
    let mut world = World::empty(path, &reading.options_beside_robot())?;
    let is_source = !is_cooked(&read_file(path)?);
    let cooked =
        load(path, &if is_source { robots.options_of_world(reading) } else { reading.options() })?;
    let robot = Robot::from_bytes(&cooked.bytes)?;
    let (state, mut frames) =
        (vec![Wide::ZERO; robot.joint_count()], vec![LinkFrame::EMPTY; robot.link_count()]);
    let mut colliders = Vec::new();
    for (link, frame) in
        robot.links().zip(robot.link_frames(Pose::IDENTITY, &state, &mut frames)?)
    {
        for (id, (shape, pose)) in (u32::from(link)..).step_by(256).zip(robot.shapes(link)) {
            colliders
                .push((Id(id), Collider::new(SharedShape::copy_of(shape)).at(frame.pose() * pose)));
        }
    }
    world.scene.reserve(colliders.len())?;
    world.scene.insert_all(colliders)?;
    world.shapes.inputs.extend(cooked.inputs);
    Ok(world)
}

fn check(robot: Robot, world: &mut World, line: Json) -> Result<Value> {
    let fields = line.object(&["joints details within jacobian from to budget leaving", RULES])?;
    let allowed = fields.get("allow").map_or(Ok(Vec::new()), |pairs| {
        pairs.list(|pair| pair.array(|part| read_part(robot, part)).map(Into::into))
    })?;
    let padding = padding(robot, fields.get("padding"))?;
    let mut read_object = |json| {
        let object = Json::object(json, &["link", BODY])?;
        let link = object.need("link")?;
        Ok((json, find_link(robot, &link.string()?, link)?, world.shapes.body(&object)?))
    };
    let (held, several) = match fields.get("hold") {
        Some(list) if list.is_list() => (None, list.list(read_object)?),
        one => (one.map(&mut read_object).transpose()?, Vec::new()),
    };
    let attachments = several.iter().map(|(json, link, (shape, pose))| {
        json.blame(Attachment::new(*link, shape.shape(), *pose))
    });
    let attachments = attachments.collect::<Result<Vec<_>>>()?;

    let margin = fields.optional("margin", Json::size)?.unwrap_or_default();
    let mut checker = Checker::new(robot).allowing(&allowed).with_scene(&world.scene);
    checker = checker.with_padding(&padding)?.with_margin(margin)?;
    checker = fields.optional("mask", Json::whole)?.into_iter().fold(checker, Checker::with_mask);
    if let Some(base) = fields.get("base") {
        checker = checker.at(pose(&base.object(&["position rotation"])?)?);
    }
    if let Some((json, link, (shape, pose))) = &held {
        checker = json.blame(checker.holding(*link, shape.shape(), *pose))?;
    }
    checker = line.blame(checker.with_attachments(&attachments))?;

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
    fields.exclude("to budget leaving", "\"joints\"")?;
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
    if let Some(distance) = fields.optional("within", Json::size)? {
        reply["pairs"] = pairs_within(robot, &posture, distance)?;
    }
    if let Some(name) = fields.get("jacobian") {
        let link = find_link(robot, &name.string()?, name)?;
        let origin = posture.link_pose(link).unwrap_or_default().position;
        let mut columns = vec![Twist::ZERO; robot.joint_count()];
        let columns = posture.jacobian(link, origin, &mut columns)?.iter().map(|column| {
            json!({"linear": column.linear.map(Wide::to_f64), "angular": column.angular.map(Wide::to_f64)})
        });
        reply["jacobian"] = by_joint(robot, columns);
    }
    Ok(reply)
}

fn pairs_within(robot: Robot, posture: &Posture, distance: Real) -> Result<Value> {
    let (mut buffer, mut slopes) =
        (vec![Clearance::EMPTY; 64], vec![Wide::ZERO; robot.joint_count()]);
    loop {
        let found = posture.pairs_within(distance, &mut buffer);
        if !found.overflowed() {
            let pairs = found.iter().map(|pair| {
                let slopes =
                    posture.gradient(pair, &mut slopes)?.iter().map(|slope| slope.to_f64().into());
                Ok(json!({
                    "pair": name_pair(robot, pair.parts),
                    "distance": pair.distance.to_f64(),
                    "normal": pair.normal.to_f64(),
                    "points": [pair.points.0.to_f64(), pair.points.1.to_f64()],
                    "gradient": by_joint(robot, slopes),
                }))
            });
            return pairs.collect();
        }
        buffer.resize(8 * buffer.len(), Clearance::EMPTY);
    }
}

fn by_joint(robot: Robot, values: impl Iterator<Item = Value>) -> Value {
    robot.joints().map(|joint| joint.name()).zip(values).collect()
}

fn check_motion(
    robot: Robot,
    checker: &Checker,
    fields: &Object,
    [from, to]: &[Vec<Wide>; 2],
    frames: &mut [LinkFrame],
) -> Result<Value> {
    fields.exclude("within jacobian", "\"from\"")?;
    let checker = if fields.is_set("leaving")? { checker.leaving() } else { *checker };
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
        Ok(name) => {
            match name.strip_prefix("(held ").and_then(|rest| rest.strip_suffix(')')?.parse().ok())
            {
                Some(index) => Ok(Part::Attached(index)),
                None => find_link(robot, &name, json).map(Part::Link),
            }
        }
        Err(_) => Ok(Part::Collider(Id(json.whole()?))),
    }
}

fn name_pair(robot: Robot, (a, b): (Part, Part)) -> Value {
    json!([a, b].map(|part| match part {
        Part::Link(link) => json!(robot.link_name(link)),
        Part::Collider(id) => json!(id.0),
        Part::Attached(index) => json!(format!("(held {index})")),
        _ => json!(HELD),
    }))
}
