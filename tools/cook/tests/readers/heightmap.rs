use png::{BitDepth, ColorType, Encoder};
use samehit_cook::parse_png;

use crate::{assert_refused, damage};

fn picture(colour: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn every_depth_spans_the_same_range() {
    for bytes in [
        picture(ColorType::Grayscale, BitDepth::Eight, &[0, 1, 128, 255]),
        picture(ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 1, 1, 128, 128, 255, 255]),
        picture(ColorType::Rgb, BitDepth::Eight, [0, 1, 128, 255].map(|v| [v; 3]).as_flattened()),
    ] {
        assert_eq!(parse_png(&bytes).unwrap().samples, [0, 257, 32896, 65535]);
    }
}

#[test]
fn sixteen_bits_keep_their_low_byte_and_transparency_is_noted() {
    let pixels = [[1, 2, 255, 255], [0, 1, 0, 1], [0, 0, 0, 0], [2, 0, 9, 0]];
    let bytes = picture(ColorType::GrayscaleAlpha, BitDepth::Sixteen, pixels.as_flattened());
    let map = parse_png(&bytes).unwrap();
    assert_eq!(map.samples, [258, 1, 0, 512]);
    assert_eq!(map.transparent, [false, false, true, false]);
}

#[test]
fn colour_and_impossible_sizes_are_refused() {
    let pixels = [[0, 0, 0], [1, 2, 3], [0, 0, 0], [0, 0, 0]];
    let coloured = picture(ColorType::Rgb, BitDepth::Eight, pixels.as_flattened());
    assert_refused(parse_png(&coloured), &["pixel (1, 0)", "grey"]);
    for (side, words) in [(100_000, "2 to 8193"), (8000, "too small to hold")] {
        let mut bytes = Vec::new();
        drop(Encoder::new(&mut bytes, side, side).write_header());
        assert_refused(parse_png(&bytes), &[words]);
    }
    damage(&coloured, |bytes| drop(parse_png(bytes)));
}
