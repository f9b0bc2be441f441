//! The links and joints of a URDF file, read as urdfdom reads them.

use samehit::Rotation;

use super::elements::{Reader, required, resolve, text};
use super::freedom::{Freedom, Z};
use crate::error::{Error, Result, quoted, refuse};
use crate::number::Number;
use crate::xml::Element;

/// The most links that a robot has.
pub(super) const MAX_LINKS: usize = 255;

const SHAPES: [&str; 5] = ["box", "sphere", "cylinder", "capsule", "mesh"];

/// The links and joints of a URDF file, before its meshes are read.
#[derive(Clone, Debug)]
pub struct Urdf {
    pub(super) links: Vec<Link>,
    pub(super) joints: Vec<Joint>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub name: String,
    pub collisions: Vec<(Geometry, Origin)>,
}

#[derive(Clone, Debug)]
pub(super) enum Geometry {
    Box { size: [f64; 3] },
    Sphere { radius: f64 },
    Cylinder { radius: f64, length: f64 },
    Capsule { radius: f64, length: f64 },
    Mesh { address: String, scale: [f64; 3] },
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    pub position: [f64; 3],
    pub rotation: Rotation,
}

#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub name: String,
    pub kind: JointKind,
    pub parent: String,
    pub child: String,
    pub origin: Origin,
    pub axis: [f64; 3],
    /// Lower and upper. Either may be infinite.
    pub limits: [f64; 2],
    pub mimic: Option<Mimic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum JointKind {
    Fixed,
    Revolute,
    Continuous,
    Prismatic,
}

#[derive(Clone, Debug)]
pub(super) struct Mimic {
    pub joint: String,
    pub multiplier: f64,
    pub offset: f64,
}

/// Reads the bytes of a URDF file. It opens no other file.
pub fn parse_urdf(bytes: &[u8]) -> Result<Urdf> {
    let (reader, robot) = Reader::open(bytes)?;
    let count = robot.children("link").count();
    if !(1..=MAX_LINKS).contains(&count) {
        refuse!("the robot has {count} links; it needs 1 to {MAX_LINKS}");
    }
    let version = robot.attribute("version").and_then(|text| text.trim().strip_prefix("1."));
    let minor_version = version.and_then(|minor| minor.parse().ok()).unwrap_or(0);
    let mut parser = Parser { reader, minor_version };
    let mut links =
        robot.children("link").map(|link| parser.link(link)).collect::<Result<Vec<_>>>()?;
    let written = robot.children("joint").map(|joint| parser.joint(joint, &links));
    let written = written.collect::<Result<Vec<_>>>()?;
    if written.len() > MAX_LINKS {
        refuse!(
            "the robot has {} joints, which is more than links; cut its loops open",
            written.len()
        );
    }
    let mut joints = Vec::new();
    for (joint, freedom) in written {
        match freedom {
            Some(freedom) => joints.extend(freedom.chain(&joint, &mut links)),
            None => joints.push(joint),
        }
    }
    let mut warnings = parser.reader.warnings;
    resolve_mimics(&mut joints, &mut warnings);
    Ok(Urdf { links, joints, warnings })
}

/// As in MoveIt, a joint that mimics a missing or fixed one moves on its own.
fn resolve_mimics(joints: &mut [Joint], warnings: &mut Vec<String>) {
    let moving = joints.iter().filter(|joint| joint.kind != JointKind::Fixed);
    let moving: Vec<String> = moving.map(|joint| joint.name.clone()).collect();
    for joint in joints {
        let Some(mimic) = joint.mimic.take() else { continue };
        match resolve(moving.iter().map(String::as_str), &mimic.joint) {
            Some(at) => joint.mimic = Some(Mimic { joint: moving[at].clone(), ..mimic }),
            None => warnings.push(format!(
                "joint {:?} mimics {:?}, which is missing or fixed, so it takes a value of its own",
                joint.name, mimic.joint
            )),
        }
    }
}

struct Parser {
    reader: Reader,
    /// The second number of the URDF's version.
    minor_version: u32,
}

impl Parser {
    fn link(&mut self, link: &Element) -> Result<Link> {
        self.reader.check_children(link)?;
        let name = required(link, "name")?;
        let mut collisions = Vec::new();
        for collision in link.children("collision") {
            self.reader.check_children(collision)?;
            let origin = self.origin(collision)?;
            let geometry = self.reader.first(collision, "geometry");
            // A shape that is not in a `<geometry>` is a slip, and must not be lost.
            let is_stray = |child: &Element| SHAPES.contains(&child.name.as_str());
            match geometry.filter(|geometry| !geometry.children.is_empty()) {
                Some(geometry) => collisions.push((self.geometry(geometry)?, origin)),
                None if collision.children.iter().any(is_stray) => {
                    return Err(collision.error("the shape must be inside a <geometry>"));
                }
                None => self.reader.warn(collision, "<collision> has no shape, so it is ignored"),
            }
        }
        Ok(Link { name, collisions })
    }

    fn geometry(&mut self, geometry: &Element) -> Result<Geometry> {
        self.reader.check_children(geometry)?;
        let unknown =
            || geometry.error("<geometry> needs one box, sphere, cylinder, capsule or mesh");
        let shape = geometry.children.first().ok_or_else(unknown)?;
        if let Some(second) = geometry.children.get(1) {
            self.reader.warn(second, "<geometry> has more than one shape; the first holds");
        }
        let size = |name| needed_numbers(shape, name).map(|[size]| size);
        Ok(match shape.name.as_str() {
            "box" => Geometry::Box { size: needed_numbers(shape, "size")? },
            "sphere" => Geometry::Sphere { radius: size("radius")? },
            "cylinder" => Geometry::Cylinder { radius: size("radius")?, length: size("length")? },
            "capsule" => Geometry::Capsule { radius: size("radius")?, length: size("length")? },
            "mesh" => {
                self.reader.check_attributes(shape, &["filename", "scale"])?;
                let scale = numbers(shape, "scale")?.unwrap_or([1.0; 3]);
                Geometry::Mesh { address: required(shape, "filename")?, scale }
            }
            _ => return Err(unknown()),
        })
    }

    fn origin(&mut self, parent: &Element) -> Result<Origin> {
        let Some(origin) = self.reader.first(parent, "origin") else {
            return Ok(Origin::default());
        };
        self.reader.check_attributes(origin, &["xyz", "rpy", "quat_xyzw"])?;
        let has_quaternions = self.minor_version >= 1;
        let quaternion = match (numbers(origin, "rpy")?, numbers(origin, "quat_xyzw")?) {
            (angles, None) => from_roll_pitch_yaw(angles.unwrap_or_default()),
            (None, Some(quaternion)) => {
                if !has_quaternions {
                    let warning = "quat_xyzw is used, but ROS ignores it without version=\"1.1\"";
                    self.reader.warn(origin, warning);
                }
                quaternion
            }
            _ if has_quaternions => return Err(origin.error("give either rpy or quat_xyzw")),
            (Some(angles), Some(_)) => {
                self.reader.warn(origin, "<origin> has rpy and quat_xyzw; rpy holds");
                from_roll_pitch_yaw(angles)
            }
        };
        let rotation = Rotation::from_f64(quaternion).map_err(|error| origin.error(error))?;
        Ok(Origin { position: numbers(origin, "xyz")?.unwrap_or_default(), rotation })
    }

    fn joint(&mut self, element: &Element, links: &[Link]) -> Result<(Joint, Option<Freedom>)> {
        self.reader.check_children(element)?;
        let name = required(element, "name")?;
        let (kind, freedom) = match required(element, "type")?.trim().to_ascii_lowercase().as_str()
        {
            "fixed" => (JointKind::Fixed, None),
            "revolute" => (JointKind::Revolute, None),
            "continuous" => (JointKind::Continuous, None),
            "prismatic" => (JointKind::Prismatic, None),
            "planar" => (JointKind::Continuous, Some(Freedom::Planar)),
            "floating" => (JointKind::Fixed, Some(Freedom::Floating)),
            other => {
                return Err(element.error(format_args!(
                    "joint {} is of type {}, which is not supported; make it fixed, revolute, \
                     continuous, prismatic, planar or floating",
                    quoted(&name),
                    quoted(other)
                )));
            }
        };
        let mut link = |role| {
            let name = required(self.reader.needed(element, role)?, "link")?;
            let found = resolve(links.iter().map(|link| link.name.as_str()), &name);
            Ok::<_, Error>(found.map_or(name, |at| links[at].name.clone()))
        };
        let (parent, child) = (link("parent")?, link("child")?);
        let origin = self.origin(element)?;
        // MoveIt and Pinocchio put every planar joint in the XY plane.
        let (axis, limits) = (if freedom.is_some() { Z } else { [1.0, 0.0, 0.0] }, [0.0; 2]);
        let mut joint = Joint { name, kind, parent, child, origin, axis, limits, mimic: None };
        if kind != JointKind::Fixed {
            self.motion(element, &mut joint)?;
        }
        if freedom.is_some() && element.child("mimic").is_some() {
            self.reader
                .warn(element, "a planar or floating joint cannot mimic, so it moves on its own");
        }
        Ok((joint, freedom))
    }

    /// Reads what only a moving joint uses.
    fn motion(&mut self, element: &Element, joint: &mut Joint) -> Result<()> {
        if let Some(axis) = self.reader.first(element, "axis") {
            self.reader.check_attributes(axis, &["xyz"])?;
            match numbers(axis, "xyz")? {
                Some(direction) => joint.axis = direction,
                None if joint.axis == Z => self.reader.warn(axis, "<axis> is empty, so it is Z"),
                None => self.reader.warn(axis, "<axis> is empty, so it is X"),
            }
        }
        if joint.kind != JointKind::Continuous {
            let limit = self.reader.needed(element, "limit")?;
            joint.limits = [self.limit(limit, "lower", -1.0)?, self.limit(limit, "upper", 1.0)?];
        }
        if let Some(mimic) = self.reader.first(element, "mimic") {
            self.reader.check_attributes(mimic, &["joint", "multiplier", "offset"])?;
            let [multiplier] = numbers(mimic, "multiplier")?.unwrap_or([1.0]);
            let [offset] = numbers(mimic, "offset")?.unwrap_or([0.0]);
            joint.mimic = Some(Mimic { joint: required(mimic, "joint")?, multiplier, offset });
        }
        Ok(())
    }

    /// One that is left out is zero until version 1.2, and from then on is none.
    fn limit(&self, limit: &Element, name: &str, sign: f64) -> Result<f64> {
        let stated = limit.attribute(name).and_then(|text| text.trim().parse::<f64>().ok());
        if let Some(infinity) = stated.filter(|value| value.is_infinite()) {
            return Ok(infinity);
        }
        let default = if self.minor_version >= 2 { sign * f64::INFINITY } else { 0.0 };
        Ok(numbers(limit, name)?.map_or(default, |[value]| value))
    }
}

/// The numbers of an attribute, unless it is missing or blank.
fn numbers<const N: usize>(element: &Element, name: &str) -> Result<Option<[f64; N]>> {
    let Some(text) = text(element, name)?.filter(|text| !text.trim().is_empty()) else {
        return Ok(None);
    };
    let float = |word: &str| match word.parse::<Number>()?.approximate() {
        value if value.is_finite() => Ok(value),
        _ => refuse!("{} is out of range", quoted(word)),
    };
    let floats = text.split_whitespace().map(float).collect::<Result<Vec<f64>>>().and_then(|all| {
        let wrong = format!("{} has {} numbers, where {N} are needed", quoted(text), all.len());
        all.try_into().map_err(|_| Error::new(wrong))
    });
    floats.map(Some).map_err(|error| error.about(name).at_line(element.line))
}

fn needed_numbers<const N: usize>(element: &Element, name: &str) -> Result<[f64; N]> {
    let missing = || element.error(format_args!("<{}> needs {name}=\"...\"", element.name));
    numbers(element, name)?.ok_or_else(missing)
}

/// Roll about X, then pitch about Y, then yaw about Z. `libm` gives the same bits everywhere.
fn from_roll_pitch_yaw(angles: [f64; 3]) -> [f64; 4] {
    let [(sr, cr), (sp, cp), (sy, cy)] = angles.map(|angle| libm::sincos(angle / 2.0));
    [
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    ]
}
