//! The header of a PLY file, which lays out its records.

use crate::error::{Result, quoted, refuse};
use crate::read::records::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
}

/// A run of records of one layout. Names are in lower case.
pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub(super) struct Property {
    pub name: String,
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
    pub item: Scalar,
}

impl Header {
    /// Reads lines up to and including `end_header`.
    pub fn parse<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Self> {
        if !lines.next().is_some_and(|(_, line)| line.eq_ignore_ascii_case("ply")) {
            refuse!("the file does not begin with \"ply\", so it is no PLY file");
        }
        let (mut encoding, mut elements) = (None, Vec::new());
        for (number, line) in lines {
            let line = line.to_ascii_lowercase();
            let words: Vec<&str> = line.split_whitespace().collect();
            match (words.as_slice(), encoding) {
                (["end_header"], Some(encoding)) => return Ok(Self { encoding, elements }),
                (["end_header"], None) => refuse!("the header has no \"format\" line"),
                _ => declare(&words, &mut encoding, &mut elements)
                    .map_err(|error| error.at_line(number))?,
            }
        }
        refuse!("the file ends before \"end_header\", so it may be cut short")
    }
}

impl Element {
    /// The place of the first property that has one of `names`, and is a list or is not.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        self.properties.iter().position(|property| {
            names.contains(&property.name.as_str()) && property.length.is_some() == is_list
        })
    }
}

fn declare(
    words: &[&str],
    encoding: &mut Option<Encoding>,
    elements: &mut Vec<Element>,
) -> Result<()> {
    let property = match *words {
        ["property", "list", length, item, name, ..] => {
            Property { name: name.into(), length: Some(scalar(length)?), item: scalar(item)? }
        }
        ["property", item, name, ..] => {
            Property { name: name.into(), length: None, item: scalar(item)? }
        }
        ["format", name, ..] => {
            *encoding = Some(match name {
                "ascii" => Encoding::Text,
                "binary_little_endian" => Encoding::LittleEndian,
                "binary_big_endian" => Encoding::BigEndian,
                _ => refuse!("the format {} is not supported; export it as text", quoted(name)),
            });
            return Ok(());
        }
        ["element", name, count] => {
            let Ok(count) = count.parse() else { refuse!("{} is not a count", quoted(count)) };
            elements.push(Element { name: name.into(), count, properties: Vec::new() });
            return Ok(());
        }
        ["property" | "format" | "element", ..] => {
            refuse!("{} lacks a word or has one too many", quoted(&words.join(" ")))
        }
        // Comments, which some exporters do not mark as such.
        _ => return Ok(()),
    };
    let Some(element) = elements.last_mut() else { refuse!("a property comes before any element") };
    element.properties.push(property);
    Ok(())
}

fn scalar(name: &str) -> Result<Scalar> {
    Ok(match name {
        "char" | "int8" => Scalar::Signed(1),
        "short" | "int16" => Scalar::Signed(2),
        "int" | "int32" => Scalar::Signed(4),
        "int64" => Scalar::Signed(8),
        "uchar" | "uint8" => Scalar::Unsigned(1),
        "ushort" | "uint16" => Scalar::Unsigned(2),
        "uint" | "uint32" => Scalar::Unsigned(4),
        "uint64" => Scalar::Unsigned(8),
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => refuse!("{} is not a PLY type", quoted(name)),
    })
}
