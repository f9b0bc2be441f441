use std::vec::Vec;

use super::measure::{EVERYTHING, padded};
use super::{BroadPhase, FixedBoxIndex};
use crate::{Aabb, Digest, Real, Vec3};

/// Boxes come, go, move and change their flag. A scene would drop a static pair anyway, so only
/// here does it show that none is listed.
fn churn<const N: usize>(broad_phase: BroadPhase, seed: u32) {
    let (mut index, mut model) = (FixedBoxIndex::<N>::new(), [None::<(Aabb, bool)>; N]);
    index.set_broad_phase(broad_phase);
    for serial in 0..1500u32 {
        let dice = |salt: u32, sides: u64| Digest::of(&(seed, serial, salt)) % sides;
        let item = dice(0, N as u64) as u32;
        let corner = Vec3::from([1, 2, 3].map(|salt| Real::from_int(dice(salt, 6) as i32)));
        let bounds = match dice(4, 40) {
            0 => EVERYTHING,
            size => {
                Aabb::new(corner, corner + Vec3::splat(Real::from_int(1 + 2 * i32::from(size < 8))))
            }
        };
        let is_static = dice(5, 16) >= [1, 8][seed as usize % 2];
        model[item as usize] = (dice(6, 6) != 0).then_some((bounds, is_static));
        index.set_static(item, is_static);
        match (model[item as usize], dice(7, 100)) {
            (None, _) => _ = index.remove(item),
            (_, 0) => {
                index.write(item, &bounds);
                index.rebuild();
            }
            (_, 1..10) => {
                index.stage(item, &bounds);
                index.settle();
            }
            _ => index.put(item, &bounds),
        }
        if serial % 50 == 0 {
            let margin = Real::from_int([0, 0, 1, 100][dice(8, 4) as usize]);
            let present = || (0..).zip(&model).filter_map(|(item, it)| Some((item, (*it)?)));
            let mut expected = Vec::new();
            for (a, (bounds, is_static)) in present() {
                let around = padded(&bounds, margin.to_bits() as u32);
                let close = present().filter(|(b, it)| a < *b && around.overlaps(&it.0));
                expected.extend(close.filter(|(_, it)| !(is_static && it.1)).map(|(b, _)| (a, b)));
            }
            let mut listed = Vec::new();
            index.pairs(margin, |a, b| listed.push((a, b)));
            listed.sort_unstable();
            assert_eq!(listed, expected, "{broad_phase:?}, seed {seed}, change {serial}");
        }
    }
}

#[test]
fn pairs_are_all_the_close_ones_but_those_of_two_static_items() {
    let (room, cell) =
        (Aabb::around(Vec3::ZERO, Vec3::splat(Real::from_int(5))), Real::from_int(2));
    let choices = [Ok(BroadPhase::TREE), BroadPhase::grid(room, cell), BroadPhase::hash(cell)];
    for broad_phase in choices.into_iter().flatten() {
        for seed in 0..2 {
            churn::<6>(broad_phase, seed);
            churn::<12>(broad_phase, seed);
            churn::<200>(broad_phase, seed);
        }
    }
}
