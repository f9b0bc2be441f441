//! Wavefront OBJ.

use super::Transform;
use super::draft::Draft;
use crate::error::{Result, quoted, refuse};
use crate::model::Model;
use crate::number::Number;
use crate::text::decode_text;

/// Statements that add no surface. Anything else is an error: skipping a mistyped vertex would
/// shift every later index.
const NO_SURFACE: &str = "vt vn vp vc vw g o s t mg mtllib usemap maplib bevel c_interp d_interp \
    lod shadow_obj trace_obj ctech stech cstype deg bmat step parm trim hole scrv sp end con";

/// Reads the bytes of an OBJ file. Material libraries are never opened.
pub fn parse_obj(bytes: &[u8], transform: &Transform) -> Result<Model> {
    let text = decode_text(bytes)?;
    let mut reader =
        Reader { draft: Draft::new(transform), material: String::new(), strays: 0, weighted: 0 };
    let mut statement = String::new();
    // The empty line at the end closes a last statement that ends in a backslash.
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        if statement.is_empty() {
            reader.draft.line = Some(number);
        }
        let line = without_comment(line).trim_end();
        statement.push_str(line.strip_suffix('\\').unwrap_or(line));
        if line.ends_with('\\') {
            statement.push(' ');
            continue;
        }
        let first_line = reader.draft.line.unwrap_or(number);
        reader.statement(&statement).map_err(|error| error.at_line(first_line))?;
        statement.clear();
    }
    let Reader { mut draft, strays, weighted, .. } = reader;
    if strays > 0 {
        draft.warn(format!("points, lines and curves left out: {strays}"));
    }
    if weighted > 0 {
        draft.warn(format!("vertices whose fourth number, a weight, is ignored: {weighted}"));
    }
    draft.finish()
}

fn without_comment(line: &str) -> &str {
    // Old Windows tools print NaN as `1.#QNAN` or `-1.#IND`, which must not pass for a 1.
    let is_comment = |&at: &usize| {
        let is_nan = ["#QNAN", "#SNAN", "#IN"].iter().any(|word| line[at..].starts_with(word));
        !(is_nan && line[..at].ends_with('.'))
    };
    line.match_indices('#').map(|(at, _)| at).find(is_comment).map_or(line, |at| &line[..at])
}

struct Reader<'a> {
    draft: Draft<'a>,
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
        let numbers = words.take(8).map(str::parse).collect::<Result<Vec<Number>>>()?;
        let (Some(position), 3 | 4 | 6 | 7) = (numbers.first_chunk(), numbers.len()) else {
            refuse!("a vertex needs x y z, then at most a weight and a colour");
        };
        if let [_, _, _, weight] = numbers.as_slice() {
            self.weighted += usize::from(weight.approximate() != 1.0);
        }
        self.draft.vertex(position).map(drop)
    }

    fn face<'w>(&mut self, words: impl Iterator<Item = &'w str>) -> Result<()> {
        let corners = words.map(|word| self.corner(word)).collect::<Result<Vec<u32>>>()?;
        if corners.len() < 3 {
            refuse!("a face needs 3 or more corners, and this one has {}", corners.len());
        }
        self.draft.face(&corners, &self.material)
    }

    /// The vertex of a corner written `v`, `v/t`, `v//n` or `v/t/n`.
    fn corner(&self, word: &str) -> Result<u32> {
        let mut parts = word.splitn(3, '/');
        let vertex = parts.next().and_then(|part| part.parse::<i32>().ok());
        let rest_is_sound = parts.all(|part| part.is_empty() || part.parse::<i64>().is_ok());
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
