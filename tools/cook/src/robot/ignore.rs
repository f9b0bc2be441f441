//! Working out the pairs of links to ignore, and writing them as an SRDF.

use std::path::{Path, PathBuf};

use quick_xml::escape::escape;
use samehit::Real;
use samehit::robot::{JointKind, Robot};

use super::elements::Reader;
use super::proof::{Finding, prove};
use super::srdf::{Srdf, parse_srdf};
use super::survey::{Sample, pairs};
use crate::cook::{Options, is_cooked};
use crate::error::{Error, Result, refuse};
use crate::files::read_file;
use crate::text::decode_text;

/// The states in which every pair is tried.
const SAMPLES: u32 = 2000;

/// How hard to try. Start from [`SrdfOptions::default`] and set what differs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SrdfOptions {
    /// A pair never meets only if it stays more than this far apart.
    pub margin: Real,
    /// The most states that the proof for one pair looks at.
    pub budget: u32,
    /// A pair is ignored if it collides in at least this percentage of the states tried. If this
    /// does not say, it is 100, or 95 when that leaves none of them free.
    pub mostly: Option<u8>,
}

impl Default for SrdfOptions {
    fn default() -> Self {
        Self { margin: Real::ZERO, budget: 20_000, mostly: None }
    }
}

/// What was found of a pair of links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PairKind {
    /// Ignored, because the SRDF that was given ignores it.
    Given,
    /// Ignored, because only fixed joints lie between them.
    Rigid,
    /// Ignored, because they are neighbours.
    Adjacent,
    /// Ignored, because they collide, or are too close for a motion, in every state tried.
    Always,
    /// Ignored, because they collide in [`SrdfOptions::mostly`] percent of the states tried.
    Mostly,
    /// Ignored, because they are proved never to meet within the joints' limits.
    Never,
    /// Checked, because they meet in some state, or the SRDF that was given asks for it.
    Checked,
    /// Checked, because no proof was found either way.
    Undecided,
}

/// An SRDF, and what there is to say about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct IgnoreList {
    /// The file. It has all that [`Options::srdf`] had, and then the new pairs.
    pub text: String,
    /// Every pair of links that both have shapes.
    pub pairs: Vec<([String; 2], PairKind)>,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    /// What a person should look at.
    pub warnings: Vec<String>,
}

/// Works out the pairs of a URDF's links to ignore. Those that never meet are proved not to, for
/// the shapes that `options` gives the links.
pub fn ignore_list(
    path: impl AsRef<Path>,
    options: &Options,
    effort: &SrdfOptions,
) -> Result<IgnoreList> {
    let path = path.as_ref();
    options.check()?;
    let mut list =
        survey(&read_file(path)?, path, options, effort).map_err(|error| error.in_file(path))?;
    list.inputs.insert(0, path.to_owned());
    for warning in &mut list.warnings {
        *warning = format!("{}: {warning}", path.display());
    }
    Ok(list)
}

fn survey(urdf: &[u8], path: &Path, options: &Options, effort: &SrdfOptions) -> Result<IgnoreList> {
    if is_cooked(urdf) {
        refuse!("the file is cooked; give its URDF");
    }
    let given = options.srdf.as_deref().map(|path| {
        let read = |bytes: Vec<u8>| Ok((parse_srdf(&bytes)?, opened(&decode_text(&bytes)?)));
        read(read_file(path)?).map_err(|error: Error| error.in_file(path))
    });
    let (given, start) = given.transpose()?.unwrap_or((Srdf::default(), None));
    let cooked =
        super::assemble(urdf, path, &Options { srdf: None, moving_base: None, ..options.clone() })?;
    let robot = Robot::from_bytes(&cooked.bytes)?;
    let mut list =
        IgnoreList { inputs: cooked.inputs, warnings: cooked.warnings, ..IgnoreList::default() };
    list.inputs.extend(options.srdf.clone());

    let names: Vec<&str> = robot.links().filter_map(|link| robot.link_name(link)).collect();
    let listed = given.ignored(&names, &mut list.warnings);
    let samples: Vec<_> = Sample::many(robot, SAMPLES).collect();
    let mut colliding = Vec::new();
    for pair @ [a, b] in pairs(robot) {
        let named @ [first, second] = pair.map(|link| names[usize::from(link)]);
        let hits: Vec<bool> = samples.iter().map(|sample| sample.collides(pair)).collect();
        let count = hits.iter().filter(|&&hit| hit).count();
        let finding = |margin| {
            if count > 0 { Finding::Meet } else { prove(robot, pair, margin, effort.budget) }
        };
        let kind = if listed.contains(&(a, b)) {
            if given.says_never(named) && finding(Real::ZERO) == Finding::Meet {
                list.warnings.push(format!(
                    "the SRDF says that {first:?} and {second:?} never meet, but they can"
                ));
            }
            PairKind::Given
        } else if rigid_root(robot, a) == rigid_root(robot, b) {
            PairKind::Rigid
        } else if given.enables(named) {
            PairKind::Checked
        } else if robot.ignores(a, b) {
            PairKind::Adjacent
        } else if !samples.is_empty() && samples.iter().all(|sample| sample.blocks(pair)) {
            PairKind::Always
        } else {
            match finding(effort.margin) {
                Finding::Never => PairKind::Never,
                Finding::Meet => PairKind::Checked,
                Finding::Undecided => PairKind::Undecided,
            }
        };
        if kind == PairKind::Checked && count > 0 {
            let percent = 100 * count / samples.len();
            colliding.push(Colliding {
                at: list.pairs.len(),
                hits,
                percent,
                is_asked_for: given.enables(named),
            });
        }
        list.pairs.push((named.map(String::from), kind));
    }
    weigh(&mut list, colliding, effort.mostly);
    let name = Reader::open(urdf)?.1.attribute("name").unwrap_or_default().to_owned();
    list.text = write(
        start.unwrap_or_else(|| format!("<robot name=\"{}\">", escape(name))),
        &list.pairs,
        effort,
    );
    Ok(list)
}

/// A pair that collides in some of the states tried.
struct Colliding {
    /// Its place in the list.
    at: usize,
    hits: Vec<bool>,
    percent: usize,
    is_asked_for: bool,
}

/// Ignores the pairs that mostly collide, and warns of all that collide more often than not.
fn weigh(list: &mut IgnoreList, mut pairs: Vec<Colliding>, mostly: Option<u8>) {
    let none_is_free = |pairs: &[Colliding]| {
        pairs.first().is_some_and(|first| {
            (0..first.hits.len()).all(|state| pairs.iter().any(|pair| pair.hits[state]))
        })
    };
    let least = mostly.map_or(if none_is_free(&pairs) { 95 } else { 100 }, usize::from);
    pairs.retain(|&Colliding { at, percent, is_asked_for, .. }| {
        let (([a, b], kind), stays) = (&mut list.pairs[at], percent < least || is_asked_for);
        if !stays {
            *kind = PairKind::Mostly;
        }
        if percent > 50 || !stays {
            let fate = if stays { "stay checked" } else { "are ignored" };
            list.warnings.push(format!(
                "{a:?} and {b:?} collide in {percent}% of the states tried, and {fate}"
            ));
        }
        stays
    });
    if none_is_free(&pairs) {
        list.warnings.push(format!(
            "none of the {SAMPLES} states tried is free; try --parts, or a lower --mostly"
        ));
    }
}

fn rigid_root(robot: Robot, mut link: u8) -> u8 {
    while let Some((parent, joint)) = robot.parent(link)
        && joint.kind() == JointKind::Fixed
    {
        link = parent;
    }
    link
}

/// A document without its declaration, whose encoding may no longer hold, up to where its root
/// closes. `None` if the root is an empty tag.
fn opened(text: &str) -> Option<String> {
    let text = text.trim_start();
    let text = text
        .strip_prefix("<?xml")
        .and_then(|rest| rest.split_once("?>"))
        .map_or(text, |(_, rest)| rest);
    // The first closing tag that completes the document is the root's, and not one in a comment.
    let mut ends = text.match_indices("</").map(|(at, _)| at);
    let end = ends.find(|&at| {
        let tag = text[at..].split_inclusive('>').next().unwrap_or_default();
        tag.to_ascii_lowercase().contains("robot")
            && Reader::open(&text.as_bytes()[..at + tag.len()]).is_ok()
    });
    end.map(|end| text[..end].trim().to_owned())
}

fn write(start: String, pairs: &[([String; 2], PairKind)], effort: &SrdfOptions) -> String {
    let never =
        format!("Proved to stay more than {} apart within the joint limits.", effort.margin);
    let always = format!("They collide, or all but, in each of the {SAMPLES} states tried.");
    let mut text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{start}\n");
    for (kind, reason, comment) in [
        (PairKind::Rigid, "Rigid", "Only fixed joints lie between them."),
        (
            PairKind::Adjacent,
            "Adjacent",
            "One moving joint, and no link with shapes, lies between them.",
        ),
        (PairKind::Always, "Always", &always),
        (PairKind::Mostly, "Mostly", "They collide in most of the states tried, but not in all."),
        (PairKind::Never, "Never", &never),
    ] {
        for (index, (names, _)) in pairs.iter().filter(|pair| pair.1 == kind).enumerate() {
            if index == 0 {
                text += &format!("  <!-- {comment} -->\n");
            }
            let [a, b] = names.each_ref().map(escape);
            text += &format!(
                "  <disable_collisions link1=\"{a}\" link2=\"{b}\" reason=\"{reason}\"/>\n"
            );
        }
    }
    text + "</robot>\n"
}
