//! Heightmaps with no header, as terrain editors export them: RAW, R16 and R8.

use super::heightmap::{Heightmap, MAX_HEIGHTMAP_SIDE};
use crate::cook::Options;
use crate::error::{Result, refuse};

/// Reads the bytes of a `.raw` heightmap, by the `columns` and `big_endian` of `options`.
///
/// Without `columns` it is square, and its length tells whether a sample has 8 bits or 16. With
/// them a sample has 16.
pub fn parse_raw(bytes: &[u8], options: &Options) -> Result<Heightmap> {
    read(bytes, "raw", options).map(|(map, _)| map)
}

/// The heightmap of a file with this extension, and the warnings about it.
pub(super) fn read(
    bytes: &[u8],
    extension: &str,
    options: &Options,
) -> Result<(Heightmap, Vec<String>)> {
    let mut warnings = Vec::new();
    let side = bytes.len().isqrt();
    // Twice a square is never a square, so the two depths cannot both fit.
    let is_square_of_bytes = options.columns.is_none() && side * side == bytes.len();
    let depth = if extension == "r8" || (extension == "raw" && is_square_of_bytes) { 1 } else { 2 };
    let columns = options.columns.map_or((bytes.len() / depth).isqrt(), |given| given as usize);
    let rows = bytes.len() / depth / columns.max(1);
    let (length, bits) = (bytes.len(), 8 * depth);
    match options.columns {
        None if columns * columns * depth != length => refuse!(
            "{length} bytes are no square of {bits}-bit samples; give the samples in a row with \
             --columns"
        ),
        Some(_) if columns * rows * depth != length => {
            refuse!("{length} bytes are no whole number of rows of {columns} {bits}-bit samples")
        }
        _ if columns.min(rows) < 2 || columns.max(rows) > MAX_HEIGHTMAP_SIDE as usize => {
            refuse!("the map is {columns} x {rows}; a side has 2 to {MAX_HEIGHTMAP_SIDE} samples")
        }
        _ => {}
    }
    if (extension, depth) == ("raw", 1) {
        warnings.push(format!(
            "read as {side} x {side} samples of 8 bits; if they have 16, give --columns, and if \
             not, naming it .r8 says so"
        ));
    }

    // Repeating an 8-bit sample takes 255 to 65,535.
    let decode = if options.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let samples: Vec<u16> =
        bytes.chunks_exact(depth).map(|sample| decode([sample[0], sample[depth - 1]])).collect();
    if is_smoother_swapped(&samples) {
        let advice = if options.big_endian { "without" } else { "with" };
        warnings.push(format!(
            "the heights look like noise, and are smooth in the other byte order; try {advice} \
             --big-endian"
        ));
    }
    Ok((Heightmap { columns, rows, transparent: vec![false; samples.len()], samples }, warnings))
}

/// Whether neighbours would differ by under a quarter as much with their bytes swapped.
fn is_smoother_swapped(samples: &[u16]) -> bool {
    let roughness = |order: fn(u16) -> u16| -> u64 {
        samples.windows(2).map(|pair| u64::from(order(pair[0]).abs_diff(order(pair[1])))).sum()
    };
    // Eight bits widened with a zero byte are 256 times as smooth when swapped, and yet are right.
    let has_low_bits = samples.iter().any(|sample| sample & 0xff != 0);
    has_low_bits && 4 * roughness(u16::swap_bytes) < roughness(|sample| sample)
}
