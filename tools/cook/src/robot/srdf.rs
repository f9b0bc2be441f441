//! What an SRDF file says about collisions, read as srdfdom reads it.

use std::collections::BTreeSet;

use super::elements::{Reader, resolve, text};
use super::freedom::{Freedom, Z};
use super::urdf::{Joint, JointKind, Link, Origin, Urdf};
use crate::error::{Result, refuse};
use crate::xml::Element;

/// What an SRDF file says about collisions.
#[derive(Clone, Debug, Default)]
pub struct Srdf {
    disabled: Vec<[String; 2]>,
    enabled: Vec<[String; 2]>,
    disabled_by_default: Vec<[String; 1]>,
    /// The name, type, parent frame and child link of each.
    virtual_joints: Vec<[String; 4]>,
    /// The disabled pairs that are said never to meet.
    never: Vec<[String; 2]>,
    warnings: Vec<String>,
}

/// Reads the bytes of an SRDF file.
pub fn parse_srdf(bytes: &[u8]) -> Result<Srdf> {
    let (mut reader, robot) = Reader::open(bytes)?;
    if robot.child("link").is_some() {
        refuse!("this has links, so it is a URDF; an SRDF lists <disable_collisions>");
    }
    let never = robot.children("disable_collisions").filter_map(|pair| {
        pair.attribute("reason").filter(|reason| reason.eq_ignore_ascii_case("never"))?;
        Some([pair.attribute("link1")?.into(), pair.attribute("link2")?.into()])
    });
    let of_joint = ["name", "type", "parent_frame", "child_link"];
    Ok(Srdf {
        never: never.collect(),
        virtual_joints: entries(&mut reader, &robot, "virtual_joint", of_joint)?,
        disabled: entries(&mut reader, &robot, "disable_collisions", ["link1", "link2"])?,
        enabled: entries(&mut reader, &robot, "enable_collisions", ["link1", "link2"])?,
        disabled_by_default: entries(&mut reader, &robot, "disable_default_collisions", ["link"])?,
        warnings: reader.warnings,
    })
}

/// The links that the elements of one name give. An element that lacks one is skipped.
fn entries<const N: usize>(
    reader: &mut Reader,
    robot: &Element,
    name: &str,
    attributes: [&str; N],
) -> Result<Vec<[String; N]>> {
    let mut entries = Vec::new();
    for element in robot.children(name) {
        let mut links = Vec::new();
        for attribute in attributes {
            links.extend(text(element, attribute)?.map(String::from));
        }
        match links.try_into() {
            Ok(links) => entries.push(links),
            Err(_) => {
                let needed = attributes.join(" and ");
                reader.warn(element, format_args!("<{name}> needs {needed}, so it is ignored"));
            }
        }
    }
    Ok(entries)
}

impl Srdf {
    /// Hangs a robot from its virtual joint, if that moves. `moves` is [`Options::moving_base`](crate::Options).
    pub(super) fn mount(&self, urdf: &mut Urdf, moves: Option<bool>) -> Result<()> {
        let is_root = |link: &&Link| urdf.joints.iter().all(|joint| joint.child != link.name);
        let root = urdf.links.iter().find(is_root).map_or(String::new(), |link| link.name.clone());
        let mut is_mounted = false;
        for [name, kind, frame, child] in
            self.virtual_joints.iter().filter(|_| moves != Some(false))
        {
            let mut skip =
                |why: &str| urdf.warnings.push(format!("the SRDF's virtual joint {name:?} {why}"));
            match (kind.trim().to_ascii_lowercase().as_str(), moves) {
                ("fixed", _) => {}
                _ if is_mounted || child.trim() != root.trim() => {
                    skip(&format!(
                        "is ignored; only one, whose child is the root {root:?}, can move"
                    ));
                }
                // Arms that are bolted down commonly have one, only to be placed by.
                ("floating", None) => skip(
                    "is floating, and is held still; choose with --base moving or --base fixed",
                ),
                (kind @ ("planar" | "floating"), _) => {
                    let freedom =
                        if kind == "planar" { Freedom::Planar } else { Freedom::Floating };
                    let is_taken = urdf.links.iter().any(|link| link.name == *frame);
                    let parent = if is_taken { format!("{name}/{frame}") } else { frame.clone() };
                    urdf.links.push(Link { name: parent.clone(), collisions: Vec::new() });
                    let (name, child, origin) = (name.clone(), root.clone(), Origin::default());
                    let (kind, limits) = (JointKind::Fixed, [0.0; 2]);
                    let joint =
                        Joint { name, kind, parent, child, origin, axis: Z, limits, mimic: None };
                    urdf.joints.extend(freedom.chain(&joint, &mut urdf.links));
                    is_mounted = true;
                }
                _ => skip("is not fixed, planar or floating, so it is held still"),
            }
        }
        if moves == Some(true) && !is_mounted {
            refuse!(
                "--base moving needs an SRDF with a planar or floating <virtual_joint> on {root:?}"
            );
        }
        Ok(())
    }

    /// Whether the file asks for a pair to be checked.
    pub(super) fn enables(&self, pair: [&str; 2]) -> bool {
        has_pair(&self.enabled, pair)
    }

    /// Whether the file says that a pair never meets.
    pub(super) fn says_never(&self, pair: [&str; 2]) -> bool {
        has_pair(&self.never, pair)
    }

    /// The ignored pairs as indices into `links`. Names that are no link's get a warning, because
    /// one SRDF often serves a robot with and without its gripper.
    pub(super) fn ignored(&self, links: &[&str], warnings: &mut Vec<String>) -> Vec<(u8, u8)> {
        let mut unknown = BTreeSet::new();
        let mut index = |name: &String| {
            let found = resolve(links.iter().copied(), name).map(|index| index as u8);
            unknown.extend(found.is_none().then(|| name.clone()));
            found
        };
        let loners: Vec<u8> =
            self.disabled_by_default.as_flattened().iter().filter_map(&mut index).collect();
        let [disabled, enabled] = [&self.disabled, &self.enabled].map(|pairs| {
            let indices = pairs.iter().filter_map(|[a, b]| index(a).zip(index(b)));
            indices.map(|(a, b)| (a.min(b), a.max(b))).collect::<BTreeSet<_>>()
        });
        warnings.extend(self.warnings.iter().map(|warning| format!("the SRDF's {warning}")));
        warnings.extend(unknown.iter().map(|name| format!("the SRDF's link {name:?} is unknown")));
        let all = (0..links.len() as u8).flat_map(|b| (0..b).map(move |a| (a, b)));
        let by_default = |&(a, b): &(u8, u8)| loners.contains(&a) || loners.contains(&b);
        all.filter(|pair| disabled.contains(pair) || (by_default(pair) && !enabled.contains(pair)))
            .collect()
    }
}

fn has_pair(pairs: &[[String; 2]], pair: [&str; 2]) -> bool {
    let [a, b] = pair.map(str::trim);
    pairs.iter().any(|[first, second]| [[a, b], [b, a]].contains(&[first.trim(), second.trim()]))
}
