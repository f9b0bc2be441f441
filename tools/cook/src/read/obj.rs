//! Wavefront OBJ.

use super::Transform;
use super::draft::Draft;
use super::limits::check_vertices;
use super::records::text_coordinate;
use crate::error::{Result, quoted, refuse};
use crate::model::Model;
use crate::number::Number;
use crate::text::decode_text;

/// Statements that add no surface. Anything else is an error: skipping a mistyped vertex would
/// shift every later index.
const NO_SURFACE: &str = "vt vn vp vc vw g o s t mg mtllib usemap maplib bevel c_interp d_interp \
    lod shadow_obj trace_obj ctech stech cstype deg bmat step parm trim hole scrv sp end con";

/// Statements that give a name, which may have a `#` in it.
const NAMING: [&str; 4] = ["usemtl", "g", "o", "mtllib"];

/// Reads the bytes of an OBJ file. Material libraries are never opened. A file with no faces is a
/// point cloud.
pub fn parse_obj(bytes: &[u8], transform: &Transform) -> Result<Model> {
    check_counts(bytes, transform)?;
    let text = decode_text(bytes)?;
    let has_faces = text.lines().any(|line| line.split_whitespace().next().is_some_and(is_face));
    let mut reader = Reader {
        draft: Draft::new(transform),
        is_cloud: !has_faces,
        material: String::new(),
        strays: 0,
        weighted: 0,
    };
    each_statement(&text, |line, statement| {
        reader.draft.line = Some(line);
        reader.statement(statement).map_err(|error| error.at_line(line))
    })?;
    let Reader { mut draft, strays, weighted, .. } = reader;
    draft.warn_of(strays, "points, lines and curves left out");
    draft.warn_of(weighted, "vertices whose fourth number, a weight, is ignored");
    draft.finish()
}

/// Refuses a file over the limits in a small part of the time and memory that reading it takes.
/// What this misses, such as a continued line, is counted as it is read.
fn check_counts(bytes: &[u8], transform: &Transform) -> Result<()> {
    let (mut vertices, mut triangles) = (0, 0);
    for line in bytes.split(|byte| matches!(byte, b'\n' | b'\r')) {
        let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        match words.next() {
            Some(b"v" | b"V") => vertices += 1,
            Some(b"f" | b"F") => {
                let corners = words.take_while(|word| !matches!(word[0], b'#' | b'\\'));
                triangles += corners.skip(2).count() as u64;
            }
            _ => {}
        }
    }
    check_vertices(vertices).and_then(|()| transform.check_triangles(triangles))
}

/// Visits each statement with the number of its first line, joined up and without comments.
fn each_statement(text: &str, mut visit: impl FnMut(usize, &str) -> Result<()>) -> Result<()> {
    let (mut first_line, mut statement) = (1, String::new());
    // The empty line at the end closes a last statement that ends in a backslash.
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        if statement.is_empty() {
            first_line = number;
        }
        let line = without_comment(line).trim_end();
        statement.push_str(line.strip_suffix('\\').unwrap_or(line));
        if line.ends_with('\\') {
            statement.push(' ');
            continue;
        }
        visit(first_line, &statement)?;
        statement.clear();
    }
    Ok(())
}

fn without_comment(line: &str) -> &str {
    let is_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let mut words = before.split_whitespace();
        let keyword = words.next().unwrap_or_default();
        if NAMING.iter().any(|naming| naming.eq_ignore_ascii_case(keyword)) {
            // Exporters name materials `Material_#25`, `Material #25` and `#ff8000`.
            let goes_on = match words.next() {
                Some(_) => after.starts_with(|next: char| next.is_ascii_digit()),
                None => after.starts_with(|next: char| !next.is_whitespace()),
            };
            return before.ends_with(char::is_whitespace) && !goes_on;
        }
        // Old Windows tools print NaN as `1.#QNAN` or `-1.#IND`, and round that to `1.#J` or
        // `1.#R`. None of them may pass for a 1.
        !(before.ends_with("1.") && after.starts_with(['Q', 'S', 'I', 'J', 'R']))
    };
    line.match_indices('#').map(|(at, _)| at).find(is_comment).map_or(line, |at| &line[..at])
}

fn is_face(keyword: &str) -> bool {
    keyword.eq_ignore_ascii_case("f") || keyword.eq_ignore_ascii_case("fo")
}

struct Reader<'a> {
    draft: Draft<'a>,
    is_cloud: bool,
    material: String,
    strays: usize,
    weighted: usize,
}

impl Reader<'_> {
    fn statement(&mut self, statement: &str) -> Result<()> {
        let mut words = statement.split_whitespace();
        let Some(keyword) = words.next() else { return Ok(()) };
        match keyword.to_ascii_lowercase().as_str() {
            "v" => self.vertex(words)?,
            "f" | "fo" => self.face(words)?,
            "usemtl" => self.material = words.collect::<Vec<_>>().join(" "),
            "p" if self.is_cloud => {}
            "p" | "l" | "curv" | "curv2" => self.strays += 1,
            "surf" => refuse!("free-form surfaces are not supported; export them as polygons"),
            other if NO_SURFACE.split(' ').any(|known| known == other) => {}
            _ => refuse!(
                "{} is not an OBJ statement; start the line with # if it is a comment",
                quoted(keyword)
            ),
        }
        Ok(())
    }

    fn vertex<'w>(&mut self, words: impl Iterator<Item = &'w str>) -> Result<()> {
        let words: Vec<&str> = words.take(8).collect();
        let (Some(&position), 3 | 4 | 6 | 7) = (words.first_chunk::<3>(), words.len()) else {
            // A decimal comma or the like is the better clue.
            words.iter().try_for_each(|word| word.parse::<Number>().map(drop))?;
            refuse!("a vertex needs x y z, then at most a weight and a colour");
        };
        // What follows the position is not used, but it must not be the next statement.
        let is_keyword = |word: &str| {
            is_face(word) || ["v", "vn", "vt"].iter().any(|known| known.eq_ignore_ascii_case(word))
        };
        if let Some(keyword) = words[3..].iter().find(|word| is_keyword(word)) {
            refuse!("{} follows a vertex; start a new line before it", quoted(keyword));
        }
        if let [_, _, _, weight] = words.as_slice() {
            self.weighted += usize::from(weight.parse() != Ok(1.0));
        }
        if self.is_cloud {
            let [x, y, z] = position.map(text_coordinate);
            return self.draft.point([x?, y?, z?]).map(drop);
        }
        let [x, y, z] = position.map(str::parse);
        self.draft.vertex(&[x?, y?, z?]).map(drop)
    }

    fn face<'w>(&mut self, words: impl Iterator<Item = &'w str>) -> Result<()> {
        let corners = words.map(|word| self.corner(word)).collect::<Result<Vec<u32>>>()?;
        if corners.len() < 3 {
            refuse!("a face needs 3 or more corners, and this one has {}", corners.len());
        }
        let material = self.draft.material(&self.material, &self.material)?;
        self.draft.face(&corners, material)
    }

    /// The vertex of a corner written `v`, `v/t`, `v//n` or `v/t/n`. A flaw in `t` or `n` does no
    /// harm, unless it shows that two corners have run together.
    fn corner(&self, word: &str) -> Result<u32> {
        let mut parts = word.split('/');
        let vertex = parts.next().and_then(|part| part.parse::<i32>().ok());
        let rest_is_sound = parts.count() <= 2 && !word.contains([',', ';']);
        let known = self.draft.vertex_count() as u32;
        match vertex.filter(|_| rest_is_sound) {
            None => refuse!("{} is not a vertex number", quoted(word)),
            Some(0) => refuse!("a face uses vertex 0, but OBJ counts from 1"),
            Some(number @ 1..) => Ok(number as u32 - 1),
            Some(back) => match known.checked_add_signed(back) {
                Some(index) => Ok(index),
                None => refuse!("a face uses vertex {back}, but only {known} come before it"),
            },
        }
    }
}
