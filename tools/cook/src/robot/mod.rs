//! Robots: a URDF's links and joints, put in order and handed to the library's builder.

mod elements;
mod fit;
mod freedom;
mod geometry;
mod ignore;
mod package;
mod proof;
mod srdf;
mod survey;
mod urdf;

use std::path::Path;

use geometry::{Shapes, number};
pub use ignore::{IgnoreList, PairKind, SrdfOptions, ignore_list};
use samehit::robot::{self, Joint, Robot, RobotBuilder};
use samehit::{Dir, Pose, Real, SharedShape, Wide};
pub use srdf::{Srdf, parse_srdf};
use urdf::{JointKind, MAX_LINKS};
pub use urdf::{Urdf, parse_urdf};

use crate::cook::{Cooked, Options};
use crate::error::{Error, Result, refuse};
use crate::files::read_file;
use crate::number::Number;

/// A link in its place in the tree.
struct Branch<'a> {
    link: &'a urdf::Link,
    /// The parent's index and the joint to it.
    above: Option<(u8, &'a urdf::Joint)>,
}

/// Pairs are tried in this many states before they get a warning, and this many are named in it.
const SAMPLES: u32 = 200;
const NAMED: usize = 8;

pub(crate) fn cook_robot(bytes: &[u8], path: &Path, options: &Options) -> Result<Cooked> {
    let mut cooked = assemble(bytes, path, options)?;
    let robot = Robot::from_bytes(&cooked.bytes)?;
    let always = survey::always_colliding(robot, SAMPLES);
    if !always.is_empty() {
        let named = always.iter().take(NAMED).map(|pair| {
            let [a, b] = pair.map(|link| robot.link_name(link).unwrap_or_default());
            format!("{a:?} and {b:?}")
        });
        let more = (always.len() > NAMED).then(|| format!("{} more", always.len() - NAMED));
        cooked.warnings.push(format!(
            "these links collide in every state tried: {}; `samehit srdf` writes the pairs to ignore",
            named.chain(more).collect::<Vec<_>>().join(", ")
        ));
    }
    Ok(cooked)
}

fn assemble(bytes: &[u8], path: &Path, options: &Options) -> Result<Cooked> {
    let mut urdf = parse_urdf(bytes)?;
    let srdf = match &options.srdf {
        Some(path) => parse_srdf(&read_file(path)?).map_err(|error| error.in_file(path))?,
        None => Srdf::default(),
    };
    srdf.mount(&mut urdf, options.moving_base)?;
    let tree = order(&urdf)?;
    let mut loader = Shapes::new(path, options);
    let mut shapes = Vec::new();
    for Branch { link, .. } in &tree {
        let about = |error: Error| error.about(format_args!("link {:?}", link.name));
        shapes.push(loader.of_link(link).map_err(about)?);
    }
    let mut cooked = loader.finish();
    cooked.inputs.extend(options.srdf.clone());
    cooked.warnings.splice(..0, urdf.warnings.clone());
    if shapes.iter().all(Vec::is_empty) {
        cooked.warnings.push("no link has a <collision> element, so nothing can collide".into());
    }

    let names: Vec<&str> = tree.iter().map(|branch| branch.link.name.as_str()).collect();
    let ignored = srdf.ignored(&names, &mut cooked.warnings);
    cooked.bytes = build(&tree, &shapes, &ignored, options)?;
    if let Some(limit) = options.max_bytes {
        let mut most = (0, Real::ZERO);
        if cooked.bytes.len() > limit {
            most = fit::fit(&mut shapes, cooked.bytes.len(), limit)?;
            cooked.bytes = build(&tree, &shapes, &ignored, options)?;
        }
        cooked.growth = Some((names[most.0].to_owned(), most.1));
    }
    Ok(cooked)
}

fn build(
    tree: &[Branch],
    shapes: &[Vec<(SharedShape, Pose)>],
    ignored: &[(u8, u8)],
    options: &Options,
) -> Result<Vec<u8>> {
    let shapes: Vec<Vec<_>> = shapes.iter().map(|shapes| geometry::borrow(shapes)).collect();
    let mut links = Vec::new();
    for (Branch { link, above }, shapes) in tree.iter().zip(&shapes) {
        links.push(match *above {
            None => robot::Link::root(&link.name, shapes),
            Some((parent, source)) => {
                let about = |error: Error| error.about(format_args!("joint {:?}", source.name));
                let joint = joint(source, tree, &options.scale).map_err(about)?;
                robot::Link::new(&link.name, parent, joint, shapes)
            }
        });
    }
    Ok(RobotBuilder::new(&links)
        .ignore(ignored)
        .ignore_neighbors(options.srdf.is_none())
        .build()?)
}

/// The links depth first from the root, with children in the order of their joints.
fn order(urdf: &Urdf) -> Result<Vec<Branch<'_>>> {
    if urdf.links.len() > MAX_LINKS {
        refuse!(
            "the robot has {} links, with 2 for each planar joint and 5 for each floating one; \
             the limit is {MAX_LINKS}",
            urdf.links.len()
        );
    }
    let find = |name: &str| urdf.links.iter().find(|link| link.name == name);
    for (index, link) in urdf.links.iter().enumerate() {
        if urdf.links[..index].iter().any(|earlier| earlier.name == link.name) {
            refuse!("two links are named {:?}; rename one", link.name);
        }
    }
    for (index, joint) in urdf.joints.iter().enumerate() {
        let (name, child, earlier) = (&joint.name, &joint.child, &urdf.joints[..index]);
        if let Some(link) = [&joint.parent, child].into_iter().find(|l| find(l).is_none()) {
            refuse!("joint {name:?} names the link {link:?}, which is missing");
        } else if earlier.iter().any(|other| other.name == *name) {
            refuse!("two joints are named {name:?}; rename one");
        } else if earlier.iter().any(|other| other.child == *child) {
            refuse!("joint {name:?} gives link {child:?} a second parent; cut the loop open");
        }
    }
    let is_root = |link: &&urdf::Link| urdf.joints.iter().all(|j| j.child != link.name);
    let mut waiting: Vec<_> =
        urdf.links.iter().filter(is_root).map(|link| Branch { link, above: None }).collect();
    if let [first, second, ..] = waiting.as_slice() {
        let (first, second) = (&first.link.name, &second.link.name);
        refuse!("links {first:?} and {second:?} both lack a parent; join them with a joint");
    }
    let mut tree = Vec::new();
    while let Some(branch) = waiting.pop() {
        for joint in urdf.joints.iter().rev().filter(|j| j.parent == branch.link.name) {
            let above = Some((tree.len() as u8, joint));
            waiting.extend(find(&joint.child).map(|link| Branch { link, above }));
        }
        tree.push(branch);
    }
    match urdf.links.iter().find(|link| tree.iter().all(|branch| branch.link.name != link.name)) {
        Some(link) => refuse!("link {:?} hangs from a loop of joints; cut it open", link.name),
        None => Ok(tree),
    }
}

fn joint<'a>(source: &'a urdf::Joint, tree: &[Branch], scale: &Number) -> Result<Joint<'a>> {
    let length = |value: f64| (&number(value)? * scale).to_wide();
    let angle = |value: f64| number(value)?.to_wide();
    let axis = || -> Result<Dir> {
        let [x, y, z] = source.axis.map(number);
        Ok(Dir::from_bits(Number::to_direction(&[x?, y?, z?]))?)
    };
    let (name, [lower, upper]) = (&source.name, source.limits);
    let mut joint = match source.kind {
        JointKind::Fixed => Joint::FIXED,
        JointKind::Continuous => Joint::continuous(name, axis()?),
        _ if lower > upper => refuse!("its lower limit {lower} is above its upper limit {upper}"),
        // Files say "no limit" with any huge number.
        JointKind::Revolute => Joint::revolute(
            name,
            axis()?,
            angle(lower).unwrap_or(Wide::MIN),
            angle(upper).unwrap_or(Wide::MAX),
        ),
        JointKind::Prismatic => Joint::prismatic(
            name,
            axis()?,
            length(lower).unwrap_or(Wide::MIN),
            length(upper).unwrap_or(Wide::MAX),
        ),
    };
    if source.mimic.is_some() {
        let (link, multiplier, offset) = mimicked(source, tree)?;
        // A length is scaled and an angle is not, on either side of the multiplier.
        let unit = |joint: &urdf::Joint| match joint.kind {
            JointKind::Prismatic => scale.approximate(),
            _ => 1.0,
        };
        let from = tree[usize::from(link)].above.map_or(1.0, |(_, driver)| unit(driver));
        let multiplier = angle(multiplier * (unit(source) / from))?;
        joint = joint.mimicking(link, multiplier, angle(offset * unit(source))?);
    }
    let [x, y, z] = source.origin.position.map(length);
    Ok(joint.precisely_at([x?, y?, z?], source.origin.rotation))
}

/// The link whose joint drives a mimic, and the multiplier and offset, through any chain of mimics.
fn mimicked<'a>(mut joint: &'a urdf::Joint, tree: &[Branch<'a>]) -> Result<(u8, f64, f64)> {
    let (mut link, mut multiplier, mut offset) = (0, 1.0, 0.0);
    for _ in tree {
        let Some(mimic) = &joint.mimic else { return Ok((link, multiplier, offset)) };
        offset += multiplier * mimic.offset;
        multiplier *= mimic.multiplier;
        let mut joints = (0..u8::MAX).zip(tree).filter_map(|(at, b)| Some((at, b.above?.1)));
        let Some(found) = joints.find(|(_, other)| other.name == mimic.joint) else { break };
        (link, joint) = found;
    }
    refuse!("its mimics form a loop; give one of them a value of its own")
}
