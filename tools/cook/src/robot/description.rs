//! URDF and SRDF text to plain descriptions.
//!
//! `urdf-rs` gives a URDF its meaning, but it reports no lines, drops a word that is no number, and
//! fails on flaws in parts that collision never uses. So it gets a copy of only the parts that
//! matter, checked here first.

use std::fmt::Write;

use roxmltree::Node;

use super::xml::{at, attribute, children, required, tag, with_robot};
use crate::error::{Error, Result, quoted, refuse};
use crate::number::Number;

/// The most links that a robot has.
const MAX_LINKS: usize = 255;

/// Attributes by name, with how many numbers each holds. Text holds none.
type Attributes = &'static [(&'static str, usize)];

/// The elements that are copied: parent, name, required attributes and optional ones.
const SCHEMA: [(&str, &str, Attributes, Attributes); 16] = [
    ("robot", "link", &[("name", 0)], &[]),
    ("link", "collision", &[], &[("name", 0)]),
    ("collision", "origin", &[], &[("xyz", 3), ("rpy", 3)]),
    ("collision", "geometry", &[], &[]),
    ("geometry", "box", &[("size", 3)], &[]),
    ("geometry", "sphere", &[("radius", 1)], &[]),
    ("geometry", "cylinder", &[("radius", 1), ("length", 1)], &[]),
    ("geometry", "capsule", &[("radius", 1), ("length", 1)], &[]),
    ("geometry", "mesh", &[("filename", 0)], &[("scale", 3)]),
    ("robot", "joint", &[("name", 0), ("type", 0)], &[]),
    ("joint", "origin", &[], &[("xyz", 3), ("rpy", 3)]),
    ("joint", "parent", &[("link", 0)], &[]),
    ("joint", "child", &[("link", 0)], &[]),
    ("joint", "axis", &[("xyz", 3)], &[]),
    ("joint", "limit", &[], &[("lower", 1), ("upper", 1)]),
    ("joint", "mimic", &[("joint", 0)], &[("multiplier", 1), ("offset", 1)]),
];

/// The links and joints of a URDF file, before its meshes are read.
#[derive(Clone, Debug)]
pub struct Urdf(pub(super) urdf_rs::Robot);

/// Reads the bytes of a URDF file. It opens no other file.
pub fn parse_urdf(bytes: &[u8]) -> Result<Urdf> {
    with_robot(bytes, |robot| {
        let count = children(robot, "link").count();
        if !(1..=MAX_LINKS).contains(&count) {
            refuse!("the robot has {count} links; it needs 1 to {MAX_LINKS}");
        }
        let mut copy = String::from("<robot name=\"\">");
        copy_children(robot, &mut copy)?;
        copy.push_str("</robot>");
        urdf_rs::read_from_string(&copy).map(Urdf).map_err(Error::new)
    })
}

/// Recurses no deeper than the schema does.
fn copy_children(parent: Node, copy: &mut String) -> Result<()> {
    let parent_name = tag(parent);
    for node in parent.children() {
        let name = tag(node);
        let Some((.., needed, optional)) =
            SCHEMA.iter().find(|row| (row.0, row.1) == (&parent_name, &name))
        else {
            continue;
        };
        let _ = write!(copy, "<{name}");
        copy_attributes(node, needed, optional, copy)
            .and_then(|()| check_structure(node))
            .map_err(|error| at(node, error))?;
        copy.push('>');
        copy_children(node, copy)?;
        let _ = write!(copy, "</{name}>");
    }
    Ok(())
}

fn copy_attributes(
    node: Node,
    needed: Attributes,
    optional: Attributes,
    copy: &mut String,
) -> Result<()> {
    for (name, _) in needed {
        required(node, name)?;
    }
    for &(name, count) in needed.iter().chain(optional) {
        let Some(value) = attribute(node, name) else { continue };
        let value = match (name, count) {
            ("type", _) => value.to_ascii_lowercase(),
            (_, 0) => value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"),
            _ => numbers(value, count).map_err(|error| error.about(name))?,
        };
        let _ = write!(copy, " {name}=\"{value}\"");
    }
    match tag(node).as_str() {
        // `urdf-rs` insists on a velocity, which is of no use here.
        "limit" => copy.push_str(" velocity=\"0\""),
        // A mistyped attribute would quietly leave a part in the wrong place.
        "origin" | "mesh" | "mimic" => {
            let mut names = node.attributes().filter(|a| a.namespace().is_none()).map(|a| a.name());
            let known = || needed.iter().chain(optional).map(|(name, _)| *name);
            if let Some(name) = names.find(|n| !known().any(|k| k.eq_ignore_ascii_case(n))) {
                let known = known().collect::<Vec<_>>().join(" and ");
                refuse!(
                    "<{}> has {}, which is not supported; use {known}",
                    tag(node),
                    quoted(name)
                );
            }
        }
        _ => {}
    }
    Ok(())
}

/// Checks a list of numbers, and gives it with plain spaces.
fn numbers(text: &str, count: usize) -> Result<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    for word in &words {
        if !word.parse::<Number>()?.approximate().is_finite() {
            refuse!("{} is out of range", quoted(word));
        }
    }
    if words.len() != count {
        refuse!("{} has {} numbers, where {count} are needed", quoted(text), words.len());
    }
    Ok(words.join(" "))
}

fn check_structure(node: Node) -> Result<()> {
    let expect = |name, allowed: std::ops::RangeInclusive<usize>| {
        let found = children(node, name).count();
        if !allowed.contains(&found) {
            refuse!("<{}> needs one <{name}>, and has {found}", tag(node));
        }
        Ok(())
    };
    match tag(node).as_str() {
        "collision" => expect("geometry", 1..=1).and(expect("origin", 0..=1)),
        "geometry" => {
            let shapes: Vec<_> = node.children().filter(Node::is_element).collect();
            let is_known = |shape| SCHEMA.iter().any(|row| (row.0, row.1) == ("geometry", shape));
            match shapes.as_slice() {
                &[shape] if is_known(&tag(shape)) => Ok(()),
                _ => refuse!("<geometry> needs one box, sphere, cylinder, capsule or mesh"),
            }
        }
        "joint" => {
            let kind = required(node, "type")?.to_ascii_lowercase();
            if !["fixed", "revolute", "continuous", "prismatic"].contains(&kind.as_str()) {
                refuse!(
                    "joint {} is of type {}, which is not supported; make it fixed, or a chain \
                     of revolute, continuous and prismatic joints",
                    quoted(required(node, "name")?),
                    quoted(&kind)
                );
            }
            let needs_limit = usize::from(kind == "revolute" || kind == "prismatic");
            expect("limit", needs_limit..=1)?;
            ["parent", "child"].into_iter().try_for_each(|name| expect(name, 1..=1))?;
            ["origin", "axis", "mimic"].into_iter().try_for_each(|name| expect(name, 0..=1))
        }
        _ => Ok(()),
    }
}

/// What an SRDF file says about collisions.
#[derive(Clone, Debug, Default)]
pub struct Srdf {
    disabled: Vec<[String; 2]>,
    enabled: Vec<[String; 2]>,
    disabled_by_default: Vec<String>,
}

/// Reads the bytes of an SRDF file.
pub fn parse_srdf(bytes: &[u8]) -> Result<Srdf> {
    with_robot(bytes, |robot| {
        let pairs = |name| {
            let pair =
                |node| Ok([required(node, "link1")?.into(), required(node, "link2")?.into()]);
            children(robot, name).map(pair).collect::<Result<Vec<_>>>()
        };
        if children(robot, "link").next().is_some() {
            refuse!("this has links, so it is a URDF; an SRDF lists <disable_collisions>");
        }
        let links = children(robot, "disable_default_collisions");
        Ok(Srdf {
            disabled: pairs("disable_collisions")?,
            enabled: pairs("enable_collisions")?,
            disabled_by_default: (links.map(|node| required(node, "link").map(String::from)))
                .collect::<Result<_>>()?,
        })
    })
}

impl Srdf {
    /// The ignored pairs as indices into `links`. Names that are no link's get a warning, because
    /// one SRDF often serves a robot with and without its gripper.
    pub(super) fn ignored(&self, links: &[&str], warnings: &mut Vec<String>) -> Vec<(u8, u8)> {
        let mut unknown = std::collections::BTreeSet::new();
        let mut index = |name: &String| {
            let found = links.iter().position(|link| link == name).map(|index| index as u8);
            unknown.extend(found.is_none().then(|| name.clone()));
            found
        };
        let loners: Vec<u8> = self.disabled_by_default.iter().filter_map(&mut index).collect();
        let [disabled, enabled] = [&self.disabled, &self.enabled].map(|pairs| {
            let indices = pairs.iter().filter_map(|[a, b]| index(a).zip(index(b)));
            indices.map(|(a, b)| (a.min(b), a.max(b))).collect::<std::collections::BTreeSet<_>>()
        });
        warnings.extend(unknown.iter().map(|name| format!("the SRDF's link {name:?} is unknown")));
        let all = (0..links.len() as u8).flat_map(|b| (0..b).map(move |a| (a, b)));
        let by_default = |&(a, b): &(u8, u8)| loners.contains(&a) || loners.contains(&b);
        all.filter(|pair| disabled.contains(pair) || (by_default(pair) && !enabled.contains(pair)))
            .collect()
    }
}
