//! JSON input: numbers read from their digits, strict keys, and errors that name the line.

use std::fmt;

use samehit::{Dir, Real, Rotation, Vec3, Wide};
use samehit_cook::{Error, Number, Result};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// A value that is still text, with its place in the document.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    text: &'a str,
    /// The nearest key above it, for messages.
    key: &'a str,
    document: Document<'a>,
}

#[derive(Clone, Copy)]
struct Document<'a> {
    text: &'a str,
    first_line: usize,
    /// What lengths are multiplied by.
    scale: &'a Number,
}

/// An object whose keys are known and distinct.
pub struct Object<'a> {
    whole: Json<'a>,
    entries: Vec<(&'static str, &'a str)>,
}

impl<'a> Json<'a> {
    /// Checks the syntax of a document that starts on `first_line` of its file.
    pub fn parse(text: &'a str, first_line: usize, scale: &'a Number) -> Result<Self> {
        let value: &RawValue = serde_json::from_str(text).map_err(|error| {
            syntax_error(text, &error).at_line(first_line + error.line().saturating_sub(1))
        })?;
        Ok(Self { text: value.get(), key: "", document: Document { text, first_line, scale } })
    }

    /// An error about this value.
    pub fn error(self, cause: impl fmt::Display) -> Error {
        let offset = self.text.as_ptr().addr() - self.document.text.as_ptr().addr();
        let line = self.document.first_line + self.document.text[..offset].matches('\n').count();
        let error = Error::new(cause);
        if self.key.is_empty() { error } else { error.about(self.key) }.at_line(line)
    }

    /// Makes any failure an error about this value.
    pub fn blame<T>(self, result: std::result::Result<T, impl fmt::Display>) -> Result<T> {
        result.map_err(|cause| self.error(cause))
    }

    fn expected(self, what: &str) -> Error {
        let shown: String = self.text.chars().take(40).filter(|c| !c.is_control()).collect();
        self.error(format_args!("expected {what}, found {shown}"))
    }

    fn read<T: Deserialize<'a>>(self, what: &str) -> Result<T> {
        serde_json::from_str(self.text).map_err(|_| self.expected(what))
    }

    pub fn scale(self) -> &'a Number {
        self.document.scale
    }

    pub fn text(self) -> &'a str {
        self.text
    }

    pub fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    /// An object's entries, whatever their keys, in the order written.
    pub fn entries(self) -> Result<Vec<(String, Self)>> {
        let Entries(entries) = self.read("an object")?;
        let mut seen = std::collections::HashSet::new();
        if let Some((key, value)) = entries.iter().find(|(key, _)| !seen.insert(key)) {
            let value = Self { text: value.get(), ..self };
            return Err(value.error(format_args!("the key {key:?} is given twice")));
        }
        Ok(entries.into_iter().map(|(key, raw)| (key, Self { text: raw.get(), ..self })).collect())
    }

    /// An object whose keys are all among the space-separated names of `keys`.
    pub fn object(self, keys: &[&'static str]) -> Result<Object<'a>> {
        let known = || keys.iter().flat_map(|names| names.split_whitespace());
        let entry = |(key, value): (String, Self)| match known().find(|&name| name == key) {
            Some(name) => Ok((name, value.text)),
            None => {
                let known = known().collect::<Vec<_>>().join(", ");
                Err(value.error(format_args!("unknown key {key:?}; the keys here are {known}")))
            }
        };
        let entries = self.entries()?.into_iter().map(entry).collect::<Result<_>>()?;
        Ok(Object { whole: self, entries })
    }

    /// An object with exactly one of the space-separated `keys`.
    pub fn choice(self, keys: &'static str) -> Result<(&'static str, Self)> {
        self.object(&[keys])?.one_of(keys)
    }

    pub fn list<T>(self, item: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        let items: Vec<&RawValue> = self.read("a list")?;
        items.into_iter().map(|raw| Self { text: raw.get(), ..self }).map(item).collect()
    }

    pub fn array<T, const N: usize>(self, item: impl FnMut(Self) -> Result<T>) -> Result<[T; N]> {
        let wrong_length = || self.expected(&format!("a list of {N}"));
        if !self.is_list() {
            return Err(wrong_length());
        }
        self.list(item)?.try_into().map_err(|_| wrong_length())
    }

    pub fn flag(self) -> Result<bool> {
        self.read("true or false")
    }

    pub fn string(self) -> Result<String> {
        self.read("a string")
    }

    /// A whole number, which may be written as `7.0`, as programs that only have floats do.
    pub fn whole<T: TryFrom<i64>>(self) -> Result<T> {
        let exact = self.number().ok().and_then(|number| number.to_whole());
        exact.and_then(|whole| whole.try_into().ok()).ok_or_else(|| {
            let largest = u64::MAX >> (64 - 8 * size_of::<T>());
            self.expected(&format!("a whole number from 0 to {largest}"))
        })
    }

    /// The three numbers of a voxel, which may be negative.
    pub fn cell(self) -> Result<[i32; 3]> {
        self.array(|along| along.whole().map_err(|_| along.expected("a whole number of 32 bits")))
    }

    /// One factor for all axes, or one for each. No scale applies to them.
    pub fn factors(self) -> Result<Vec3> {
        let factor = |json: Self| json.blame(json.number()?.to_real());
        if self.is_list() {
            self.array(factor).map(Vec3::from)
        } else {
            factor(self).map(Vec3::splat)
        }
    }

    pub fn number(self) -> Result<Number> {
        if !self.text.starts_with(|first: char| first == '-' || first.is_ascii_digit()) {
            return Err(self.expected("a number"));
        }
        self.blame(self.text.parse())
    }

    /// A length, scaled and then rounded.
    pub fn length(self) -> Result<Real> {
        self.blame((&self.number()? * self.scale()).to_real())
    }

    /// A length that is not negative.
    pub fn size(self) -> Result<Real> {
        if self.number()?.is_negative() {
            return Err(self.error(format_args!("{} must not be negative", self.text)));
        }
        self.length()
    }

    /// An angle or a joint's value, which no scale applies to.
    pub fn wide(self) -> Result<Wide> {
        self.blame(self.number()?.to_wide())
    }

    pub fn vector(self) -> Result<Vec3> {
        self.array(Self::length).map(Vec3::from)
    }

    pub fn direction(self) -> Result<Dir> {
        self.blame(Dir::from_bits(Number::to_direction(&self.array(Self::number)?)))
    }

    pub fn rotation(self) -> Result<Rotation> {
        self.blame(Rotation::from_bits(Number::to_direction(&self.array(Self::number)?)))
    }
}

impl<'a> Object<'a> {
    pub fn whole(&self) -> Json<'a> {
        self.whole
    }

    pub fn get(&self, key: &str) -> Option<Json<'a>> {
        let &(key, text) = self.entries.iter().find(|(name, _)| *name == key)?;
        Some(Json { text, key, ..self.whole })
    }

    pub fn need(&self, key: &str) -> Result<Json<'a>> {
        self.get(key).ok_or_else(|| self.whole.error(format_args!("the key {key:?} is missing")))
    }

    /// Reads a key that may be left out.
    pub fn optional<T>(&self, key: &str, read: fn(Json<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// A flag that is off when left out.
    pub fn is_set(&self, key: &str) -> Result<bool> {
        Ok(self.optional(key, Json::flag)?.unwrap_or(false))
    }

    /// The one that is present of the space-separated `keys`.
    pub fn one_of(&self, keys: &'static str) -> Result<(&'static str, Json<'a>)> {
        let mut present = keys.split_whitespace().filter_map(|key| Some((key, self.get(key)?)));
        match (present.next(), present.next()) {
            (Some(only), None) => Ok(only),
            _ => {
                let keys = keys.split_whitespace().collect::<Vec<_>>().join(", ");
                Err(self.whole.error(format_args!("give exactly one of {keys}")))
            }
        }
    }

    /// Refuses any of the space-separated `keys`, because they have no meaning with `other`.
    pub fn exclude(&self, keys: &str, other: &str) -> Result<()> {
        match keys.split_whitespace().find_map(|key| self.get(key)) {
            Some(value) => Err(value.error(format_args!("this does not go with {other}"))),
            None => Ok(()),
        }
    }
}

/// The parser's complaint, or the likely cause where that is one of the usual ones.
fn syntax_error(text: &str, error: &serde_json::Error) -> Error {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let (before, rest) = text.split_at(at);
    let message = error.to_string();
    let cause = if ["NaN", "nan", "Inf", "inf"].iter().any(|word| rest.starts_with(word)) {
        "a number must be finite"
    } else if rest.starts_with(['/', '#', '`']) {
        "JSON has no comments or fences"
    } else if rest.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        "remove the comma before the closing bracket"
    } else if rest.starts_with(|first: char| first.is_ascii_digit()) && before.ends_with(',') {
        "write decimals with a point, not a comma"
    } else if error.is_eof() && !text.contains('\n') {
        "it ends early; a query or a state must be whole on one line"
    } else {
        message.split(" at line ").next().unwrap_or_default()
    };
    Error::new(format_args!("not valid JSON at column {}: {cause}", error.column()))
}

/// An object's entries with any repeats, which a map would hide.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> std::result::Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
