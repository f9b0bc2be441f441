//! Lists of points as text, one a line: XYZ and PTS.

use super::Transform;
use super::draft::Draft;
use super::limits::{MAX_ELEMENTS, check_count};
use super::records::{filled_lines, text_coordinate};
use crate::error::{Result, quoted, refuse};
use crate::model::Model;
use crate::number::{Number, is_non_finite};
use crate::text::decode_text;

/// Reads the bytes of a list of points. Spaces, tabs, commas or semicolons part the columns. The
/// position is in the first three, unless a heading names others x, y and z. Points that are NaN or
/// infinite, or have an empty cell, are dropped and counted.
pub fn parse_xyz(bytes: &[u8], transform: &Transform) -> Result<Model> {
    let text = decode_text(bytes)?;
    // Rows of one number count the points that follow, and those with no digit hold none.
    let rows = filled_lines(&text).filter(|(_, line)| {
        !is_comment(line) && line.contains(|c: char| c.is_ascii_digit()) && !is_count(line)
    });
    check_count(rows.count() as u64, MAX_ELEMENTS, "points")?;
    let mut reader = Reader {
        draft: Draft::new(transform),
        position: [0, 1, 2],
        headings: None,
        columns: None,
        stated: None,
        found: 0,
        titles: 0,
    };
    for (number, line) in filled_lines(&text) {
        reader.draft.line = Some(number);
        reader.line(line).map_err(|error| error.at_line(number))?;
    }
    let Reader { mut draft, stated, found, titles, .. } = reader;
    match stated {
        _ if found == 0 => refuse!("no line holds a point; each needs the numbers x, y and z"),
        Some(stated) if stated > found => {
            refuse!("the file counts {stated} points but holds {found}; it may be cut short")
        }
        _ => {}
    }
    draft.warn_of(titles, "lines of text above the points left out");
    draft.finish()
}

struct Reader<'a> {
    draft: Draft<'a>,
    /// The columns of x, y and z.
    position: [usize; 3],
    headings: Option<usize>,
    /// How many columns the first point of this scan has.
    columns: Option<usize>,
    /// How many points the file says that it has.
    stated: Option<u64>,
    found: u64,
    titles: usize,
}

impl Reader<'_> {
    fn line(&mut self, line: &str) -> Result<()> {
        let fields = fields(line.trim_start_matches(['#', '/', '%']));
        let named = |name: &str| fields.iter().position(|field| heading(field) == name);
        if let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(named) {
            // A comment may be a sentence that mentions them, so it must begin as the columns do.
            if !is_comment(line) || x.max(y).max(z) == 2 {
                self.position = [x, y, z];
                // Spaces may be part of a heading, but commas are not.
                self.headings = line.contains([',', ';']).then_some(fields.len());
            }
        } else if is_comment(line) || fields.iter().all(|field| field.is_empty()) {
            // Nothing to read.
        } else if is_count(line) && (self.found == 0 || self.stated == Some(self.found)) {
            let count = line.parse().unwrap_or(u64::MAX);
            (self.stated, self.columns) = (Some(self.found.saturating_add(count)), None);
        } else if self.found == 0 && self.is_title(&fields) {
            self.titles += 1;
        } else {
            self.point(line, &fields)?;
        }
        Ok(())
    }

    /// A first point with one bad number is no title, and is refused.
    fn is_title(&self, fields: &[&str]) -> bool {
        let position = self.position.iter().filter_map(|&column| fields.get(column));
        position.filter(|field| field.parse::<Number>().is_ok() || is_non_finite(field)).count() < 2
            && !fields.iter().all(|field| field.is_empty() || is_numeric(field))
    }

    fn point(&mut self, line: &str, fields: &[&str]) -> Result<()> {
        let [Some(x), Some(y), Some(z)] = self.position.map(|column| fields.get(column)) else {
            refuse!("{} is no point, which needs x, y and z", quoted(line));
        };
        // Tables write NaN as an empty cell.
        let coordinate =
            |field: &str| if field.is_empty() { Ok(None) } else { text_coordinate(field) };
        let position = [coordinate(x)?, coordinate(y)?, coordinate(z)?];
        // A gap or a separator of thousands would shift the columns.
        let (found, first) = (fields.len(), *self.columns.get_or_insert(fields.len()));
        if found != first {
            refuse!("{} has {found} columns, where the first point has {first}", quoted(line));
        }
        let filled = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        if let Some(headings) = self.headings.filter(|&headings| filled > headings) {
            refuse!("{} has {filled} columns under {headings} headings", quoted(line));
        }
        self.found += 1;
        self.draft.point(position).map(drop)
    }
}

fn is_comment(line: &str) -> bool {
    // A spreadsheet's error in the first cell is a bad number.
    let errors = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    (line.starts_with(['#', '%']) || line.starts_with("//"))
        && !errors.iter().any(|error| line.starts_with(error))
}

fn is_count(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a field is meant as a number, be it a sound one or not.
fn is_numeric(field: &str) -> bool {
    field.starts_with(|c: char| c.is_ascii_digit() || "+-.,\u{2212}".contains(c))
        || is_non_finite(field)
}

/// A column's name without its unit, as in `X (m)`.
fn heading(field: &str) -> String {
    field.split(['(', '[']).next().unwrap_or_default().trim().to_ascii_lowercase()
}

/// Commas part the fields only where nothing else does, so a decimal comma stays in its number,
/// and is refused there.
fn fields(line: &str) -> Vec<&str> {
    let line = line.split(" #").next().unwrap_or_default();
    let has_inner_space = |field: &str| field.trim().contains(char::is_whitespace);
    let is_spaced =
        |field: &str| has_inner_space(field) && is_numeric(field.trim_matches([' ', '"']));
    let fields: Vec<&str> = if line.contains(';') {
        line.split(';').collect()
    } else if line.contains(',') && !line.split(',').take(3).any(is_spaced) {
        line.split(',').collect()
    } else {
        // A unit belongs to the heading before it.
        line.split_whitespace().filter(|word| !word.starts_with(['(', '['])).collect()
    };
    fields.into_iter().map(|field| field.trim().trim_matches('"')).collect()
}
