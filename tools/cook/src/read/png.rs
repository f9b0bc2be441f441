//! PNG heightmaps.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Transformations};

use super::heightmap::{Heightmap, MAX_HEIGHTMAP_SIDE};
use crate::error::{Error, Result, refuse};

/// Deflate packs at most this many bytes into one.
const MAX_COMPRESSION: usize = 1032;

/// Reads the bytes of a grey PNG. A colour picture is taken if all its pixels are grey.
pub fn parse_png(bytes: &[u8]) -> Result<Heightmap> {
    let damaged = |error| Error::new(format_args!("not a readable PNG: {error}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = header.size();
    if width.min(height) < 2 || width.max(height) > MAX_HEIGHTMAP_SIDE {
        refuse!("the picture is {width} x {height}; a side has 2 to {MAX_HEIGHTMAP_SIDE} pixels");
    }
    let (columns, rows) = (width as usize, height as usize);
    if columns * rows / 8 * header.bits_per_pixel() / MAX_COMPRESSION > bytes.len() {
        refuse!("the file is too small to hold {width} x {height} pixels; it is cut short");
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    if (frame.width, frame.height) != (width, height) {
        refuse!("the picture is animated; save a single frame");
    }

    let depth = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let colours = if matches!(frame.color_type, ColorType::Rgb | ColorType::Rgba) { 3 } else { 1 };
    let mut map = Heightmap { columns, rows, samples: Vec::new(), transparent: Vec::new() };
    let pixel_bytes = depth * frame.color_type.samples();
    for (at, pixel) in pixels[..frame.buffer_size()].chunks_exact(pixel_bytes).enumerate() {
        let (colour, alpha) = pixel.split_at(colours * depth);
        let grey = &colour[..depth];
        let is_transparent = !alpha.is_empty() && alpha.iter().all(|&byte| byte == 0);
        if !is_transparent && colour.chunks(depth).any(|channel| channel != grey) {
            let (x, y) = (at % columns, at / columns);
            refuse!("pixel ({x}, {y}) is coloured, so its height is ambiguous; save it as grey");
        }
        // Repeating an 8-bit sample takes 255 to 65,535.
        map.samples.push(u16::from_be_bytes([grey[0], grey[depth - 1]]));
        map.transparent.push(is_transparent);
    }
    Ok(map)
}
