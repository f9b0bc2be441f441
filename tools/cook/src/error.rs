//! The one error type: a cause, and where in which file it lies.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file could not be read or cooked. It prints as `file: line N: cause`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

/// The result of reading or cooking.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error that has no place yet.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string() }
    }

    /// Names the line, counted from 1, unless the error already has a place.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        if self.file.is_none() {
            self.line.get_or_insert(line);
        }
        self
    }

    /// Names the line, in a format that has lines.
    pub(crate) fn at_any_line(self, line: Option<usize>) -> Self {
        line.into_iter().fold(self, Self::at_line)
    }

    /// Names the file, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Says which thing the error is about, as in `link "hand": ...`.
    #[must_use]
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self::new(format_args!("{subject}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

/// The same text as `Display`, because a build script's `main` prints its error with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<samehit::Error> for Error {
    fn from(error: samehit::Error) -> Self {
        Self::new(error)
    }
}

/// Returns an [`Error`] with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)*) => {
        return Err($crate::Error::new(format_args!($($cause)*)))
    };
}
pub(crate) use refuse;

/// A piece of the input, quoted and cut short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
