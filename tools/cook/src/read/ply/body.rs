//! The records of a PLY file, as text or bytes.

use std::ops::Range;

use super::header::{Element, Encoding};
use crate::error::{Error, Result, quoted, refuse};
use crate::number::Number;
use crate::read::records::{Scalar, text_coordinate};

/// A number of a record. Text is parsed only if it is used.
#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Word(&'a str),
    Binary(f64),
}

impl Value<'_> {
    pub fn coordinate(self) -> Result<Option<Number>> {
        match self {
            Self::Word(word) => text_coordinate(word),
            Self::Binary(value) => Ok(Number::from_float(value).ok()),
        }
    }

    pub fn whole(self) -> Result<i64> {
        match self {
            Self::Word(word) => (word.parse().ok())
                .or_else(|| word.parse::<Number>().ok()?.to_whole())
                .ok_or_else(|| Error::new(format_args!("{} is not a whole number", quoted(word)))),
            Self::Binary(value) if value.fract() == 0.0 => Ok(value as i64),
            Self::Binary(value) => refuse!("{value} is not a whole number"),
        }
    }
}

/// The values of one record.
#[derive(Default)]
pub(super) struct Record<'a> {
    values: Vec<Value<'a>>,
    properties: Vec<Range<usize>>,
    /// Its line, in a text file.
    pub line: Option<usize>,
}

impl<'a> Record<'a> {
    /// The one value of a scalar property, or the items of a list.
    pub fn property(&self, at: usize) -> &[Value<'a>] {
        &self.values[self.properties[at].clone()]
    }

    fn fill(
        &mut self,
        element: &Element,
        mut next: impl FnMut(Scalar) -> Result<Value<'a>>,
    ) -> Result<()> {
        self.values.clear();
        self.properties.clear();
        for property in &element.properties {
            let length = property.length.map_or(Ok(1), |length| next(length)?.whole())?;
            if length < 0 {
                refuse!("a list has a length of {length}");
            }
            let start = self.values.len();
            for _ in 0..length {
                self.values.push(next(property.item)?);
            }
            self.properties.push(start..self.values.len());
        }
        Ok(())
    }
}

/// The records still to come.
pub(super) struct Body<'a, Lines> {
    pub encoding: Encoding,
    /// Those of a text file, one a line.
    pub lines: Lines,
    /// Those of a binary file.
    pub bytes: &'a [u8],
    /// How many lines had more values than the header declares.
    pub overlong: usize,
}

impl<'a, Lines: Iterator<Item = (usize, &'a str)>> Body<'a, Lines> {
    pub fn read(&mut self, element: &Element, record: &mut Record<'a>) -> Result<()> {
        let cut_short = || {
            let Element { count, name, .. } = element;
            Error::new(format_args!(
                "the file holds fewer than the {count} of {name:?} that its header counts; \
                 it is cut short or damaged"
            ))
        };
        if self.encoding != Encoding::Text {
            return record.fill(element, |scalar| {
                let bytes = self.bytes.split_off(..scalar.size()).ok_or_else(cut_short)?;
                Ok(Value::Binary(scalar.decode(bytes, self.encoding == Encoding::BigEndian)))
            });
        }
        let (number, line) = self.lines.next().ok_or_else(cut_short)?;
        record.line = Some(number);
        let mut words = line.split_whitespace();
        let too_few = || {
            let cause = format!("{} has too few numbers for a {:?}", quoted(line), element.name);
            Error::new(cause)
        };
        record
            .fill(element, |_| words.next().map(Value::Word).ok_or_else(too_few))
            .map_err(|error| error.at_line(number))?;
        self.overlong += usize::from(words.next().is_some());
        Ok(())
    }
}
