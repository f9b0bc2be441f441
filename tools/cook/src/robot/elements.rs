//! What URDF and SRDF files have in common.

use crate::error::{Error, Result, refuse};
use crate::read::advice;
use crate::xml::Element;

/// The deepest nesting of elements.
pub(super) const MAX_DEPTH: usize = 64;
/// The longest robot description.
const MAX_BYTES: usize = 16 << 20;

/// Reads the elements of a robot description, and keeps the warnings about them. Only what is read
/// is checked, so a flaw in a `<visual>` or a `<gazebo>` does no harm.
pub(super) struct Reader {
    /// How the names of xacro's elements begin.
    xacro_prefixes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Reader {
    /// Parses a document, whose root must be `<robot>`.
    pub fn open(bytes: &[u8]) -> Result<(Self, Element)> {
        if bytes.len() > MAX_BYTES {
            refuse!("the file is over the limit of 16 MiB for a robot description");
        }
        let root = Element::parse(bytes, MAX_DEPTH)?;
        match root.name.as_str() {
            "robot" => {}
            "sdf" => return Err(Error::new(advice::for_extension("sdf"))),
            "mujoco" => return Err(Error::new(advice::for_extension("mjcf"))),
            "collada" => refuse!("this is a COLLADA mesh; name it .dae"),
            other => refuse!("the root element is <{other}>, where <robot> is needed"),
        }
        let declared = root.attributes.iter().filter(|(_, address)| address.contains("xacro"));
        let prefixes = declared.filter_map(|(key, _)| key.strip_prefix("xmlns:")).chain(["xacro"]);
        let xacro_prefixes = prefixes.map(|prefix| prefix.to_ascii_lowercase() + ":").collect();
        let reader = Self { xacro_prefixes, warnings: Vec::new() };
        reader.check_children(&root)?;
        Ok((reader, root))
    }

    pub fn warn(&mut self, element: &Element, warning: impl std::fmt::Display) {
        self.warnings.push(element.error(warning).to_string());
    }

    /// Refuses an element whose children a macro may yet add to.
    pub fn check_children(&self, element: &Element) -> Result<()> {
        let is_macro =
            |child: &&Element| self.xacro_prefixes.iter().any(|p| child.name.starts_with(p));
        element.children.iter().find(is_macro).map_or(Ok(()), |child| Err(xacro(child)))
    }

    /// The first child of a name. ROS ignores any others.
    pub fn first<'a>(&mut self, parent: &'a Element, name: &'a str) -> Option<&'a Element> {
        let mut found = parent.children(name);
        let first = found.next();
        if let Some(second) = found.next() {
            let parent = &parent.name;
            self.warn(
                second,
                format_args!("<{parent}> has more than one <{name}>; the first holds"),
            );
        }
        first
    }

    pub fn needed<'a>(&mut self, parent: &'a Element, name: &'a str) -> Result<&'a Element> {
        self.first(parent, name).map_or_else(|| parent.required_child(name), Ok)
    }

    /// Warns of attributes other than those `known`. One that is a slip away from a missing one is
    /// refused, because it would leave a part in the wrong place.
    pub fn check_attributes(&mut self, element: &Element, known: &[&str]) -> Result<()> {
        for (key, _) in &element.attributes {
            let lower = key.to_ascii_lowercase();
            if known.contains(&lower.as_str()) || key.contains(':') || key == "xmlns" {
                continue;
            }
            let is_meant = |name: &&&str| {
                element.attribute(name).is_none() && strsim::osa_distance(&lower, name) == 1
            };
            let unknown = format!("<{}> has {key:?}, which is unknown", element.name);
            match known.iter().find(is_meant) {
                Some(meant) => return Err(element.error(format!("{unknown}; is it {meant:?}?"))),
                None => self.warn(element, format_args!("{unknown} and ignored")),
            }
        }
        Ok(())
    }
}

/// The value of an attribute, which xacro must not have left to substitute.
pub(super) fn text<'a>(element: &'a Element, name: &str) -> Result<Option<&'a str>> {
    match element.attribute(name) {
        Some(value) if value.contains("${") || value.contains("$(arg ") => Err(xacro(element)),
        value => Ok(value),
    }
}

pub(super) fn required(element: &Element, name: &str) -> Result<String> {
    text(element, name)?;
    element.required(name).map(String::from)
}

/// The name among `names` that is meant: the very one, or failing that one that differs only in the
/// spaces round it.
pub(super) fn resolve<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Option<usize> {
    let exact = names.clone().position(|other| other == name);
    exact.or_else(|| names.into_iter().position(|other| other.trim() == name.trim()))
}

fn xacro(element: &Element) -> Error {
    element.error("this is a xacro file; expand it first with `xacro FILE > robot.urdf`")
}
