//! What an SRDF file says about collisions, read as srdfdom reads it.

use std::collections::BTreeSet;

use super::elements::{Reader, resolve, text};
use crate::error::{Result, refuse};
use crate::xml::Element;

/// What an SRDF file says about collisions.
#[derive(Clone, Debug, Default)]
pub struct Srdf {
    disabled: Vec<[String; 2]>,
    enabled: Vec<[String; 2]>,
    disabled_by_default: Vec<[String; 1]>,
    warnings: Vec<String>,
}

/// Reads the bytes of an SRDF file.
pub fn parse_srdf(bytes: &[u8]) -> Result<Srdf> {
    let (mut reader, robot) = Reader::open(bytes)?;
    if robot.child("link").is_some() {
        refuse!("this has links, so it is a URDF; an SRDF lists <disable_collisions>");
    }
    Ok(Srdf {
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
