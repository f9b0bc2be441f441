//! XML with line numbers, within limits.

use roxmltree::{Document, Node};

use crate::error::{Error, Result, refuse};
use crate::text::decode_text;

/// The deepest nesting of elements. XML parsers recurse.
const MAX_DEPTH: usize = 64;
/// The longest robot description.
const MAX_BYTES: usize = 16 << 20;
/// How many undeclared prefixes are forgiven.
const MAX_PREFIXES: usize = 16;

/// Parses a document whose root is `<robot>`, and hands that to `read`.
pub(super) fn with_robot<T>(bytes: &[u8], read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
    if bytes.len() > MAX_BYTES {
        refuse!("the file is over the limit of 16 MiB for a robot description");
    }
    let mut text = without_declaration(decode_text(bytes)?);
    check_nesting(&text)?;
    for _ in 0..MAX_PREFIXES {
        // Simulators' tags such as `drake:` often come with no declaration, and ROS accepts that.
        let Err(roxmltree::Error::UnknownNamespace(prefix, _)) = Document::parse(&text) else {
            break;
        };
        for next in [' ', '\t', '\n', '>'] {
            let declared = format!("<robot xmlns:{prefix}=\"{prefix}\"{next}");
            text = text.replace(&format!("<robot{next}"), &declared);
        }
    }
    let document =
        Document::parse(&text).map_err(|error| Error::new(error).about("not valid XML"))?;
    let root = document.root_element();
    if let Some(node) = root.descendants().find(is_xacro) {
        let cause = "this is a xacro file; expand it first with `xacro FILE > robot.urdf`";
        return Err(at(node, Error::new(cause)));
    }
    if tag(root) != "robot" {
        refuse!("the root element is <{}>, where <robot> is needed", root.tag_name().name());
    }
    read(root)
}

/// Drops `<?xml ...?>`, which is out of date once the text is decoded, and which strict parsers
/// refuse after a blank line or a comment.
fn without_declaration(mut text: String) -> String {
    if let Some(start) = text.find("<?xml ")
        && let Some(length) = text[start..].find("?>")
    {
        let line_breaks = text[start..start + length].matches('\n').collect::<String>();
        text.replace_range(start..start + length + 2, &line_breaks);
    }
    text
}

fn check_nesting(text: &str) -> Result<()> {
    let (mut rest, mut depth) = (text, 0usize);
    while let Some((_, tag)) = rest.split_once('<') {
        let inert = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];
        if let Some((start, end)) = inert.into_iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let mut quote = None;
        let length = tag.find(|character| {
            match quote {
                None if matches!(character, '"' | '\'') => quote = Some(character),
                Some(open) if open == character => quote = None,
                _ => {}
            }
            quote.is_none() && character == '>'
        });
        let inside;
        (inside, rest) = tag.split_at(length.unwrap_or(tag.len()));
        if inside.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !inside.ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            refuse!("elements nest more than {MAX_DEPTH} deep, which is the limit");
        }
    }
    Ok(())
}

fn is_xacro(node: &Node) -> bool {
    let is_substitution = |value: &str| value.contains("${") || value.contains("$(arg ");
    let is_used = node.ancestors().all(|above| !above.has_tag_name("gazebo"));
    node.tag_name().namespace().is_some_and(|namespace| namespace.contains("xacro"))
        || (is_used && node.attributes().any(|attribute| is_substitution(attribute.value())))
}

/// An element's name in lower case. It is empty for text, and for another tool's prefixed element.
pub(super) fn tag(node: Node) -> String {
    let namespace = node.tag_name().namespace();
    let is_ours = namespace == node.document().root_element().tag_name().namespace();
    if is_ours { node.tag_name().name().to_ascii_lowercase() } else { String::new() }
}

pub(super) fn children<'a, 'i>(
    node: Node<'a, 'i>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |&child| tag(child) == name)
}

pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let mut attributes = node.attributes();
    attributes.find(|found| found.name().eq_ignore_ascii_case(name)).map(|found| found.value())
}

pub(super) fn required<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    let missing = || at(node, Error::new(format_args!("<{}> needs {name}=\"...\"", tag(node))));
    attribute(node, name).ok_or_else(missing)
}

/// Gives an error the line of an element.
pub(super) fn at(node: Node, error: Error) -> Error {
    error.at_line(node.document().text_pos_at(node.range().start).row as usize)
}
