//! STL, text and binary.

use std::collections::hash_map::{Entry, HashMap};

use samehit::Real;

use super::Transform;
use super::draft::Draft;
use crate::error::{Error, Result, quoted, refuse};
use crate::model::Model;
use crate::number::Number;
use crate::text::decode_text;

/// A free 80 bytes and the number of facets.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const FACET: usize = 50;

/// Reads the bytes of an STL file. Corners at the same position become one vertex.
pub fn parse_stl(bytes: &[u8], transform: &Transform) -> Result<Model> {
    let mut draft = Draft::new(transform);
    let stated = bytes.get(80..HEADER).and_then(|count| count.first_chunk().copied());
    let stated = stated.map(|count| u64::from(u32::from_le_bytes(count)));
    let facets = bytes.get(HEADER..).unwrap_or_default();
    // Binary files may begin with "solid" too, so the length decides first.
    if stated.is_some_and(|count| count * FACET as u64 == facets.len() as u64) {
        read_binary(facets, transform, &mut draft)?;
    } else {
        let words = bytes.split(u8::is_ascii_whitespace);
        let corners = words.filter(|word| word.eq_ignore_ascii_case(b"vertex")).count();
        transform.check_triangles(corners as u64 / 3)?;
        match (decode_text(bytes), stated) {
            (Ok(text), _) => read_text(&text, &mut draft)?,
            (Err(_), Some(count)) => {
                read_binary(counted_facets(facets, count, &mut draft)?, transform, &mut draft)?;
            }
            (Err(_), None) => refuse!("the file is not text, and too short for a binary STL"),
        }
    }
    let mut model = draft.finish()?;
    model.weld(Real::from_bits(0));
    Ok(model)
}

/// The facets of a binary file whose length disagrees with its count, if the rest holds no more.
fn counted_facets<'a>(facets: &'a [u8], count: u64, draft: &mut Draft) -> Result<&'a [u8]> {
    let length = usize::try_from(count * FACET as u64).unwrap_or(usize::MAX);
    let is_padding = |byte: &u8| matches!(byte, 0 | 0x1a) || byte.is_ascii_whitespace();
    let is_text = |rest: &[u8]| rest.is_ascii() && decode_text(rest).is_ok();
    match facets.split_at_checked(length) {
        Some((facets, rest)) if rest.iter().all(is_padding) => Ok(facets),
        Some((facets, rest)) if rest.len() < FACET || is_text(rest) => {
            draft.warn_of(rest.len(), "bytes after the last triangle left out");
            Ok(facets)
        }
        _ => refuse!(
            "the header counts {count} triangles, but the file's size holds {}; \
             it is cut short or damaged, so export it again",
            facets.len() / FACET
        ),
    }
}

fn read_binary(facets: &[u8], transform: &Transform, draft: &mut Draft) -> Result<()> {
    transform.check_triangles((facets.len() / FACET) as u64)?;
    let mut known: HashMap<&[u8; 12], u32> = HashMap::new();
    for (number, facet) in facets.chunks_exact(FACET).enumerate() {
        let mut corners = [0; 3];
        for (corner, bytes) in corners.iter_mut().zip(facet[12..48].as_chunks().0) {
            *corner = match known.entry(bytes) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let [x, y, z] = [0, 1, 2].map(|axis| {
                        Number::from_float(f32::from_le_bytes(bytes.as_chunks().0[axis]).into())
                            .map_err(|error| error.about(format_args!("triangle {number}")))
                    });
                    *entry.insert(draft.vertex(&[x?, y?, z?])?)
                }
            };
        }
        let material = draft.material("", "")?;
        draft.face(&corners, material)?;
    }
    Ok(())
}

fn read_text(text: &str, draft: &mut Draft) -> Result<()> {
    let words = (1..)
        .zip(text.lines())
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    let mut reader = TextReader { words: words.peekable(), line: 1, known: HashMap::new(), draft };
    reader.solids().map_err(|error| error.at_line(reader.line))
}

struct TextReader<'d, 't, 'w, Words: Iterator> {
    words: std::iter::Peekable<Words>,
    line: usize,
    /// The vertex of each position, as it was spelled.
    known: HashMap<[&'w str; 3], u32>,
    draft: &'d mut Draft<'t>,
}

impl<'w, Words: Iterator<Item = (usize, &'w str)>> TextReader<'_, '_, 'w, Words> {
    fn solids(&mut self) -> Result<()> {
        while self.words.peek().is_some() {
            self.expect("solid")?;
            self.skip_name();
            while self.take("facet") {
                self.facet()?;
            }
            if self.words.peek().is_none() {
                refuse!("the file ends before \"endsolid\", so it may be cut short");
            }
            self.expect_end("solid")?;
            self.skip_name();
        }
        Ok(())
    }

    fn facet(&mut self) -> Result<()> {
        // The winding gives the normal. The stated one is often zero or NaN.
        if self.take("normal") {
            for _ in 0..3 {
                self.words.next_if(|(_, word)| !word.eq_ignore_ascii_case("outer"));
            }
        }
        self.expect("outer")?;
        self.expect("loop")?;
        let mut corners = Vec::new();
        while self.take("vertex") {
            let line = self.line;
            self.draft.line = Some(line);
            let words @ [x, y, z] = [self.word()?, self.word()?, self.word()?];
            corners.push(match self.known.entry(words) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let position = [x, y, z].map(|word| word.parse::<Number>());
                    let [x, y, z] = position.map(|along| along.map_err(|e| e.at_line(line)));
                    *entry.insert(self.draft.vertex(&[x?, y?, z?])?)
                }
            });
        }
        self.expect_end("loop")?;
        if corners.len() < 3 {
            refuse!("a facet needs 3 vertices, and this one has {}", corners.len());
        }
        self.expect_end("facet")?;
        let material = self.draft.material("", "")?;
        self.draft.face(&corners, material)
    }

    /// Skips the rest of the line, unless the file goes on without line breaks.
    fn skip_name(&mut self) {
        let line = self.line;
        let is_name =
            |&(at, word): &(usize, &str)| at == line && !word.eq_ignore_ascii_case("facet");
        while self.words.next_if(is_name).is_some() {}
    }

    fn word(&mut self) -> Result<&'w str> {
        let (line, word) = self.words.next().ok_or_else(|| Error::new("the file is cut short"))?;
        self.line = line;
        Ok(word)
    }

    fn take(&mut self, keyword: &str) -> bool {
        let taken = self.words.next_if(|(_, word)| word.eq_ignore_ascii_case(keyword));
        taken.inspect(|&(line, _)| self.line = line).is_some()
    }

    fn expect(&mut self, keyword: &str) -> Result<()> {
        if !self.take(keyword) {
            refuse!("expected {keyword:?}, found {}", quoted(self.word()?));
        }
        Ok(())
    }

    /// Takes `endloop` or `end loop`, and the like.
    fn expect_end(&mut self, block: &str) -> Result<()> {
        if self.take("end") { self.expect(block) } else { self.expect(&format!("end{block}")) }
    }
}
