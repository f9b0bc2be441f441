//! JSON Lines in, and one line out for each.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use samehit_cook::{Error, Number, Result, decode_text};
use serde_json::{Value, json};

use crate::json::Json;

/// The longest line: 64 MiB.
const MAX_LINE: u64 = 64 << 20;

/// Prints `answer` of each line, or its error. Fails at the end if any line did.
pub fn answer_each(
    path: Option<&Path>,
    mut answer: impl FnMut(Json) -> Result<Value>,
) -> Result<ExitCode> {
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut status, mut written) = (ExitCode::SUCCESS, Ok(()));
    read_each(path, |line, more_is_waiting| {
        let reply = line.and_then(&mut answer).unwrap_or_else(|error| {
            status = ExitCode::FAILURE;
            json!({"error": error.to_string()})
        });
        // A program on the other end of a pipe may wait for this answer before it asks again.
        written = writeln!(out, "{reply}")
            .and_then(|()| if more_is_waiting { Ok(()) } else { out.flush() });
        written.is_ok()
    })?;
    unless_closed(written.and_then(|()| out.flush()))?;
    Ok(status)
}

/// Prints a text and a line break.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    unless_closed(writeln!(io::stdout(), "{text}"))
}

/// The same, and tells whether the reader is still there.
pub fn print_if_read(text: impl std::fmt::Display) -> Result<bool> {
    let written = writeln!(io::stdout(), "{text}");
    let is_read = written.is_ok();
    unless_closed(written).map(|()| is_read)
}

/// Prints each warning on standard error.
pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// Prints a text and a line break on standard error.
pub fn note(text: impl std::fmt::Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{text}");
}

/// A reader that has gone, as `head` does, is no failure.
fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(error).about("cannot write the output"))
        }
        _ => Ok(()),
    }
}

/// Hands each line that is not blank to `visit`, with whether another has arrived already, until
/// it returns `false`. Without a path, or with `-`, the lines come from standard input.
pub fn read_each(
    path: Option<&Path>,
    mut visit: impl FnMut(Result<Json>, bool) -> bool,
) -> Result<()> {
    let path = path.filter(|&path| path != Path::new("-"));
    let failed = |error| Error::new(error).in_file(path.unwrap_or(Path::new("standard input")));
    let source: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).map_err(failed)?),
        None => Box::new(io::stdin()),
    };
    let mut input = BufReader::new(source);
    let start = input.fill_buf().map_err(failed)?;
    // In UTF-16 a byte 10 need not be a line break, so such input is decoded whole.
    if matches!(start, [0xff | 0xfe | 0, ..] | [_, 0, ..]) {
        let mut bytes = Vec::new();
        input.by_ref().take(16 * MAX_LINE + 1).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.len() as u64 > 16 * MAX_LINE {
            return Err(failed(io::Error::other("UTF-16 input has a limit of 1 GiB; use UTF-8")));
        }
        let text = decode_text(&bytes).map_err(|error| failed(io::Error::other(error)))?;
        input = BufReader::new(Box::new(io::Cursor::new(text)));
    }

    let (unscaled, mut number) = (Number::from(1), 0);
    while let Some(text) = next_line(&mut input).map_err(failed)? {
        let more_is_waiting = input.buffer().trim_ascii_start().contains(&b'\n');
        // Lone carriage returns make several lines of one.
        let lines = match &text {
            Ok(text) => text.lines().map(Ok).collect(),
            Err(error) => vec![Err(error.clone())],
        };
        for line in lines {
            number += 1;
            let parsed = match line {
                Ok(line) if line.trim().is_empty() => continue,
                Ok(line) => Json::parse(line.trim(), number, &unscaled),
                Err(error) => Err(error.at_line(number)),
            };
            if !visit(parsed, more_is_waiting) {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn next_line(input: &mut impl BufRead) -> io::Result<Option<Result<String>>> {
    let mut bytes = Vec::new();
    let length = input.take(MAX_LINE).read_until(b'\n', &mut bytes)?;
    if length as u64 == MAX_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(Error::new("the line is over the limit of 64 MiB"))));
    }
    Ok((length > 0).then(|| decode_text(&bytes)))
}
