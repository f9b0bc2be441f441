//! Text in the encodings and line endings that editors and exporters leave behind.

use crate::error::{Result, refuse};

/// Decodes UTF-8, UTF-16 of either byte order, or failing those Latin-1.
///
/// Byte-order marks go, and every line ends in `\n` alone.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            refuse!("the text is UTF-32; save it as UTF-8")
        }
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, _, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8_or_latin1(bytes),
    };
    // Old tools pad with zeros or end on Ctrl-Z, and joined files keep their marks in the middle.
    let text = text.trim_end_matches(['\0', '\x1a']);
    if text.contains('\0') {
        refuse!("this is binary data, where text is expected");
    }
    // `\r\r\n` is what a second conversion to Windows line endings makes.
    let text = text.replace('\u{feff}', "").replace("\r\r\n", "\n").replace("\r\n", "\n");
    Ok(text.replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect() {
        Ok(text) if rest.is_empty() => Ok(text),
        _ => refuse!("the text starts as UTF-16 but is cut short or damaged; save it as UTF-8"),
    }
}

/// Falls back byte by byte, so that one Latin-1 comment does not garble the UTF-8 around it.
fn utf8_or_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}
