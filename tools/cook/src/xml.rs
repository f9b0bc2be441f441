//! XML as a tree with line numbers.
//!
//! It is read as loosely as ROS reads it: a comment may hold `--`, an ampersand may be bare, a
//! prefix need not be declared, and a doctype and whatever follows the root are skipped.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, BytesText, Event};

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
        let mut events = Events::new(&text);
        // Each open element, with its name as it is written.
        let (mut open, mut prefix) = (Vec::<(Self, String)>::new(), String::new());
        loop {
            let (event, line) = events.next();
            let invalid = move |error: Error| error.about("not valid XML").at_line(line);
            match (event.map_err(invalid)?, open.last_mut()) {
                (Event::Start(tag), parent) => {
                    let written = first_word(&tag);
                    let mut name = written.to_ascii_lowercase();
                    if parent.is_none() {
                        prefix = name[..name.find(':').map_or(0, |at| at + 1)].into();
                    }
                    if name.starts_with(&prefix) {
                        name.drain(..prefix.len());
                    }
                    let tag = BytesStart::from_content(tag.trim_start(), written.len());
                    let attributes = attributes(&tag).map_err(invalid)?;
                    open.push((Self { name, attributes, line, ..Self::default() }, written.into()));
                    if open.len() > max_depth {
                        refuse!("elements nest more than {max_depth} deep, which is the limit");
                    }
                }
                (Event::End(tag), _) => {
                    let found = first_word(&tag);
                    // The end of `< name/>` comes with no name.
                    let Some((element, _)) =
                        open.pop_if(|(_, written)| found.is_empty() || written == found)
                    else {
                        let cause = match open.last() {
                            Some((_, written)) => format!("</{found}> comes before </{written}>"),
                            None => format!("</{found}> closes nothing"),
                        };
                        return Err(invalid(Error::new(cause)));
                    };
                    match open.last_mut() {
                        Some((parent, _)) => parent.children.push(element),
                        None => return Ok(element),
                    }
                }
                (Event::Text(part), Some((element, _))) => element.text.push_str(&part),
                (Event::CData(part), Some((element, _))) => element.text.push_str(&part),
                (Event::GeneralRef(name), Some((element, _))) => {
                    element.text.push_str(&unescaped(&format!("&{};", &*name)));
                }
                (Event::Eof, Some((element, _))) => {
                    let cause = format!("the file ends inside <{}>; it is cut short", element.name);
                    return Err(invalid(Error::new(cause)));
                }
                (Event::Eof, None) => refuse!("not valid XML: the file has no elements"),
                _ => {}
            }
        }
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

/// The tags and text of a document.
struct Events<'a> {
    /// What `reader` reads.
    text: &'a str,
    reader: Reader<&'a [u8]>,
    line: usize,
}

impl<'a> Events<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        let config = reader.config_mut();
        (config.allow_dangling_amp, config.expand_empty_elements) = (true, true);
        // Its own check of closing tags is stricter about spaces than ROS is.
        (config.check_end_names, config.allow_unmatched_ends) = (false, true);
        Self { text, reader, line: 1 }
    }

    /// The next event and the line that it begins on.
    fn next(&mut self) -> (Result<Event<'a>>, usize) {
        let (start, line) = (self.reader.buffer_position() as usize, self.line);
        let event = self.reader.read_event();
        let after_bang = self.text.get(start..).and_then(|rest| rest.strip_prefix("<!"));
        let unknown = after_bang.filter(|rest| event.is_err() && !rest.starts_with(['-', '[']));
        // Any `<!...>` that means nothing to XML is skipped.
        if let Some((skipped, rest)) = unknown.and_then(|rest| rest.split_once('>')) {
            *self = Self { line: line + skipped.matches('\n').count(), ..Self::new(rest) };
            return (Ok(Event::Text(BytesText::new(""))), line);
        }
        let read = self.text.as_bytes().get(start..self.reader.buffer_position() as usize);
        self.line += read.unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count();
        (event.map_err(Error::new), line)
    }
}

fn first_word(tag: &str) -> &str {
    tag.split_whitespace().next().unwrap_or_default()
}

fn attributes(tag: &BytesStart) -> Result<Vec<(String, String)>> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(Error::new)?;
        let value = unescaped(&attribute.value.replace(['\t', '\n'], " "));
        attributes.push((attribute.key.0.to_owned(), value));
    }
    Ok(attributes)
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
