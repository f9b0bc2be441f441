use samehit_cook::{Options, parse_raw};

use crate::assert_refused;

#[test]
fn the_length_of_a_square_tells_its_depth() {
    let plain = Options::default();
    assert_eq!(parse_raw(&[0, 1, 128, 255], &plain).unwrap().samples, [0, 257, 32896, 65535]);
    let wide = parse_raw(&[1, 0, 0, 1, 2, 1, 255, 255], &plain).unwrap();
    assert_eq!((wide.columns, wide.rows, wide.samples), (2, 2, vec![1, 256, 258, 65535]));
}

#[test]
fn options_give_the_row_and_the_byte_order() {
    let mut options = Options::default();
    (options.columns, options.big_endian) = (Some(4), true);
    let map = parse_raw(&(0..16).collect::<Vec<u8>>(), &options).unwrap();
    assert_eq!((map.columns, map.rows, map.samples[1]), (4, 2, 0x0203));
}

#[test]
fn lengths_that_fit_no_map_are_refused() {
    for (length, columns, words) in [
        (12, None, "--columns"),
        (0, None, "2 to 8193"),
        (12, Some(4), "no whole number of rows of 4"),
        (12, Some(0), "no whole number"),
        (12, Some(6), "6 x 1"),
        (4 * 8194, Some(2), "2 x 8194"),
    ] {
        let mut options = Options::default();
        options.columns = columns;
        assert_refused(parse_raw(&vec![0; length], &options), &[words]);
    }
}
