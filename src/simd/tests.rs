//! Each back end of this machine against the definitions.

use std::vec::Vec;

use proptest::prelude::*;

use super::{Bytes, Job, Lanes, Plain, Vector, baseline, run};

fn each_operation<V: Vector>(a: V, b: V, places: V, bits: u32) -> Vec<V> {
    #[rustfmt::skip]
    let pairs = [
        V::and, V::or, V::xor, V::add_16, V::sub_16, V::mul_16, V::equal_16, V::interleave_low_16,
        V::interleave_high_16, V::excess_u16, V::min_u16, V::max_u16, V::mul_high_u16, V::min_i16,
        V::max_i16, V::greater_i16, V::mul_high_i16, V::dot_i16, V::add_32, V::sub_32, V::odd_32,
        V::min_i32, V::max_i32, V::greater_i32, V::mul_even_i32, V::narrow_to_i16,
        V::narrow_to_u16, V::sub_64,
    ];
    let mut all = Vec::from(pairs.map(|operation| operation(a, b)));
    all.extend([a.shuffle_8(places), a.shl_16(bits % 16), a.shr_u16(bits % 16)]);
    all.extend([a.shr_u32(bits % 32), a.shr_i32(bits % 32), a.shl_64(bits % 64)]);
    all
}

#[derive(Clone, Copy)]
struct Everything([[Bytes; 2]; 2], u32);

impl Job for Everything {
    type Output = (Vec<Bytes>, [u8; 2], (u16, usize), i16);

    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let Self([first, second], number) = self;
        let places = second.map(|row| row.map(|place| place & 0x8f));
        let [a, b, places] = [first, second, places].map(|rows| lanes.pair(&rows));
        let [low_a, low_b, low_places] = [a, b, places].map(|pair| lanes.split(pair)[0]);
        let mut pairs = each_operation(a, b, places, number);
        pairs.extend([lanes.pick_32(a, b), lanes.abs_i16(a), lanes.twice(low_a)]);
        pairs.push(lanes.pair_in_order(&first, lanes.order(number % 2 == 0)));
        let mut rows = each_operation(low_a, low_b, low_places, number);
        rows.extend(pairs.into_iter().flat_map(|pair| lanes.split(pair)));
        let (least, everywhere) = lanes.least_i16(low_a);
        rows.extend([
            everywhere,
            lanes.splat_16(number as u16),
            lanes.row_32([1, number as i32, 3, 4]),
        ]);
        let masks = [lanes.mask_16(low_a.greater_i16(low_b)), lanes.mask_32(a.greater_i32(b))];
        (
            rows.into_iter().map(|row| lanes.bytes(row)).collect(),
            masks,
            lanes.least_u16(low_a),
            least,
        )
    }
}

proptest! {
    #[test]
    fn native_lanes_equal_plain_ones(
        rows in prop::array::uniform2(prop::array::uniform2(prop::array::uniform16(
            (0..5usize, any::<u8>()).prop_map(|(kind, byte)| [0, 0x7f, 0x80, 0xff, byte][kind]),
        ))),
        number: u32,
    ) {
        let job = Everything(rows, number);
        prop_assert_eq!(run(job), job.run(Plain));
        if let Some(lanes) = baseline() {
            prop_assert_eq!(job.run(lanes), job.run(Plain));
        }
    }
}
