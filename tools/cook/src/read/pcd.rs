//! The Point Cloud Library's PCD: text, binary and compressed.

use std::collections::HashMap;

use super::Transform;
use super::draft::Draft;
use super::limits::{MAX_ELEMENTS, check_count};
use super::records::{Scalar, filled_lines, split_header, text_coordinate};
use crate::error::{Error, Result, quoted, refuse};
use crate::files::MAX_FILE_BYTES;
use crate::model::Model;
use crate::number::Number;
use crate::text::decode_text;

/// LZF packs at most this many bytes into one.
const MAX_COMPRESSION: u64 = 88;

/// Reads the bytes of a PCD file as a cloud. Points that are NaN or infinite are dropped and
/// counted. As in the Point Cloud Library, the `VIEWPOINT` moves no point.
pub fn parse_pcd(bytes: &[u8], transform: &Transform) -> Result<Model> {
    // UTF-16 hides the end of the header, but is text throughout.
    let (head, body) = split_header(bytes, "data").unwrap_or((bytes, &[]));
    let header = Header::parse(&decode_text(head)?)?;
    let mut draft = Draft::new(transform);
    match header.encoding.as_str() {
        "ascii" => read_text(&header, &decode_text(bytes)?, &mut draft)?,
        "binary" => {
            header.check_holds(body.len() as u64)?;
            // The library's own writer pads with zeros.
            let rest = &body[(header.points * header.size) as usize..];
            if rest.iter().any(|byte| *byte != 0 && !byte.is_ascii_whitespace()) {
                draft.warn_of(rest.len(), "bytes after those that the header counts left out");
            }
            read_binary(&header, body, &mut draft, |field, at| at * header.size + field.offset)?;
        }
        // Here each field has the values of all points in a row.
        "binary_compressed" => {
            read_binary(&header, &decompress(&header, body)?, &mut draft, |field, at| {
                field.offset * header.points + at * field.size
            })?;
        }
        other => refuse!("DATA is {}, not ascii, binary or binary_compressed", quoted(other)),
    }
    draft.finish()
}

/// One of x, y and z, and where a point has it.
#[derive(Clone, Copy)]
struct Field {
    scalar: Scalar,
    /// Among the words of a line.
    column: u64,
    /// Among the bytes of a point.
    offset: u64,
    size: u64,
}

struct Header {
    position: [Field; 3],
    points: u64,
    /// The words of a line.
    columns: u64,
    /// The bytes of a point.
    size: u64,
    encoding: String,
    last_line: usize,
}

impl Header {
    fn parse(text: &str) -> Result<Self> {
        let mut entries: HashMap<String, Vec<String>> = HashMap::new();
        let last = filled_lines(text).find(|(_, line)| {
            let content = line.split('#').next().unwrap_or_default();
            let mut words = content.split_whitespace().map(str::to_ascii_lowercase);
            entries.insert(words.next().unwrap_or_default(), words.collect());
            entries.contains_key("data")
        });
        let names = entries.get("fields").or(entries.get("columns"));
        let (Some((last_line, _)), Some(names)) = (last, names) else {
            refuse!("the header lacks FIELDS or DATA, so this is no PCD file, or is cut short");
        };
        // The oldest files list only the names, and hold one `f32` for each.
        let entry = |key: &str, at: usize, default: &'static str| match entries.get(key) {
            None => Ok(default),
            Some(words) if words.len() == names.len() => Ok(words[at].as_str()),
            Some(_) => refuse!("{} and FIELDS differ in length", key.to_ascii_uppercase()),
        };
        let (mut position, mut columns, mut size) = ([None; 3], 0, 0);
        for (at, name) in names.iter().enumerate() {
            let scalar = scalar(entry("type", at, "f")?, entry("size", at, "4")?)?;
            let count = count(entry("count", at, "1")?)?.max(1);
            let field =
                Field { scalar, column: columns, offset: size, size: count * scalar.size() as u64 };
            if let Some(axis) = ["x", "y", "z"].iter().position(|axis| axis == name) {
                position[axis].get_or_insert(field);
            }
            (columns, size) = (columns + count, size + field.size);
            if size > MAX_FILE_BYTES {
                refuse!("the header gives a point more than 1 GiB; it is damaged");
            }
        }
        let [Some(x), Some(y), Some(z)] = position else {
            refuse!("FIELDS lacks one of x, y and z, so the file holds no positions");
        };

        let stated = |key: &str| entries.get(key)?.first().map(|word| count(word));
        let points = match (stated("points"), stated("width")) {
            (Some(points), _) => points?,
            (None, Some(width)) => width? * stated("height").unwrap_or(Ok(1))?,
            (None, None) => refuse!("the header has neither POINTS nor WIDTH"),
        };
        check_count(points, MAX_ELEMENTS, "points")?;
        let encoding = entries["data"].join(" ");
        Ok(Self { position: [x, y, z], points, columns, size, encoding, last_line })
    }

    fn check_holds(&self, bytes: u64) -> Result<()> {
        self.check_found(bytes / self.size)
    }

    fn check_found(&self, points: u64) -> Result<()> {
        if points < self.points {
            refuse!(
                "the header counts {} points, but the file holds {points}; it is cut short or \
                 damaged",
                self.points
            );
        }
        Ok(())
    }
}

fn count(word: &str) -> Result<u64> {
    let count = word.parse::<u32>().map(u64::from);
    count.map_err(|_| Error::new(format_args!("{} in the header is not a count", quoted(word))))
}

fn scalar(kind: &str, size: &str) -> Result<Scalar> {
    Ok(match (kind, count(size)? as usize) {
        ("f", 4) => Scalar::F32,
        ("f", 8) => Scalar::F64,
        ("i", size @ (1 | 2 | 4 | 8)) => Scalar::Signed(size),
        ("u", size @ (1 | 2 | 4 | 8)) => Scalar::Unsigned(size),
        _ => refuse!("a field of TYPE {} and SIZE {size} is not supported", quoted(kind)),
    })
}

fn read_text(header: &Header, text: &str, draft: &mut Draft) -> Result<()> {
    let is_data =
        |&(number, line): &(usize, &str)| number > header.last_line && !line.starts_with('#');
    let mut lines = filled_lines(text).filter(is_data);
    header.check_found(lines.clone().count() as u64)?;
    for (number, line) in lines.by_ref().take(header.points as usize) {
        draft.line = Some(number);
        read_line(header, line, draft).map_err(|error| error.at_line(number))?;
    }
    draft.warn_of(lines.count(), "lines after those that the header counts left out");
    Ok(())
}

fn read_line(header: &Header, line: &str, draft: &mut Draft) -> Result<()> {
    let words: Vec<&str> = line.split_whitespace().collect();
    if words.len() as u64 != header.columns {
        let (found, declared) = (words.len(), header.columns);
        refuse!("{} has {found} numbers, where the header declares {declared}", quoted(line));
    }
    let [x, y, z] = header.position.map(|field| text_coordinate(words[field.column as usize]));
    draft.point([x?, y?, z?]).map(drop)
}

/// `offset` finds a field of a point in `bytes`, which hold all the points.
fn read_binary(
    header: &Header,
    bytes: &[u8],
    draft: &mut Draft,
    offset: impl Fn(Field, u64) -> u64,
) -> Result<()> {
    for point in 0..header.points {
        draft.point(header.position.map(|field| {
            let value = field.scalar.decode(&bytes[offset(field, point) as usize..], false);
            Number::from_float(value).ok()
        }))?;
    }
    Ok(())
}

fn decompress(header: &Header, body: &[u8]) -> Result<Vec<u8>> {
    let damaged = || Error::new("the compressed points are cut short or damaged");
    let word = |at: usize| Some(u32::from_le_bytes(*body.get(at..)?.first_chunk()?));
    let (packed, length) = word(0).zip(word(4)).ok_or_else(damaged)?;
    let packed = body[8..].get(..packed as usize).ok_or_else(damaged)?;
    if u64::from(length) != header.points * header.size
        || u64::from(length) > packed.len() as u64 * MAX_COMPRESSION
    {
        return Err(damaged());
    }
    if u64::from(length) > MAX_FILE_BYTES {
        refuse!("unpacked, the file is over the limit of 1 GiB; split it");
    }
    lzf_rust::decompress_into_vec(packed, length as usize).map_err(|_| damaged())
}
