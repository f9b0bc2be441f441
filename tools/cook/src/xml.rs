//! XML as a tree with line numbers.
//!
//! It is read as loosely as ROS reads it: a comment may hold `--`, an ampersand may be bare, a
//! prefix need not be declared, and a doctype and whatever follows the root are skipped.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Error, Result, refuse};
use crate::text::decode_text;

/// An element and all that it holds.
#[derive(Debug, Default)]
pub(crate) struct Element {
    /// In lower case. It keeps its prefix, unless the root has the same one.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// The text between its children.
    pub text: String,
    pub line: usize,
}

impl Element {
    /// The root of a document whose elements nest at most `max_depth` deep.
    pub fn parse(bytes: &[u8], max_depth: usize) -> Result<Self> {
        let text = decode_text(bytes)?;
        let mut reader = Reader::from_str(&text);
        reader.config_mut().allow_dangling_amp = true;
        reader.config_mut().expand_empty_elements = true;
        let (mut open, mut prefix) = (Vec::<Self>::new(), String::new());
        let (mut line, mut counted) = (1, 0);
        loop {
            let start = reader.buffer_position() as usize;
            line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
            counted = start;
            let invalid = move |error: Error| error.about("not valid XML").at_line(line);
            match (reader.read_event().map_err(|e| invalid(Error::new(e)))?, open.last_mut()) {
                (Event::Start(tag), parent) => {
                    let mut element = Self::open(&tag, line).map_err(invalid)?;
                    if parent.is_none() {
                        prefix =
                            element.name[..element.name.find(':').map_or(0, |at| at + 1)].into();
                    }
                    if element.name.starts_with(&prefix) {
                        element.name.drain(..prefix.len());
                    }
                    open.push(element);
                    if open.len() > max_depth {
                        refuse!("elements nest more than {max_depth} deep, which is the limit");
                    }
                }
                (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                    (Some(element), Some(parent)) => parent.children.push(element),
                    (root, _) => return Ok(root.unwrap_or_default()),
                },
                (Event::Text(part), Some(element)) => element.text.push_str(&part),
                (Event::CData(part), Some(element)) => element.text.push_str(&part),
                (Event::GeneralRef(name), Some(element)) => {
                    element.text.push_str(&unescaped(&format!("&{};", &*name)));
                }
                (Event::Eof, Some(element)) => {
                    let cause = format!("the file ends inside <{}>; it is cut short", element.name);
                    return Err(invalid(Error::new(cause)));
                }
                (Event::Eof, None) => refuse!("not valid XML: the file has no elements"),
                _ => {}
            }
        }
    }

    fn open(tag: &BytesStart, line: usize) -> Result<Self> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(Error::new)?;
            let value = unescaped(&attribute.value.replace(['\t', '\n'], " "));
            attributes.push((attribute.key.0.to_owned(), value));
        }
        Ok(Self { name: tag.name().0.to_ascii_lowercase(), attributes, line, ..Self::default() })
    }

    pub fn children<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> + Clone {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first child of this name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn required_child(&self, name: &str) -> Result<&Self> {
        self.child(name).ok_or_else(|| self.error(format_args!("<{}> needs a <{name}>", self.name)))
    }

    /// The value of an attribute, whose name may be in any case.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        let missing = || self.error(format_args!("<{}> needs {name}=\"...\"", self.name));
        self.attribute(name).ok_or_else(missing)
    }

    /// An error on this element's line.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(cause).at_line(self.line)
    }
}

/// Resolves references, and keeps an ampersand that begins none.
fn unescaped(text: &str) -> String {
    let mut pieces = text.split('&');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |whole, piece| {
        let piece = format!("&{piece}");
        whole + &unescape(&piece).unwrap_or(piece.as_str().into())
    })
}
