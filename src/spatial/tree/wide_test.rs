//! The tests of eight boxes at once, for the nodes and leaves of a `wide` tree.
//!
//! Each has a form in scalars, which is its definition, and one in lanes.

use bytemuck::cast;

use super::lattice::{Insets, Lattice};
use super::node_test::{LatticeSlabs, LatticeVicinity, MaxTime};
use crate::math::exact::I3;
use crate::simd::{Bytes, Lanes, Vector};
use crate::small::below;
use crate::spatial::{Probe, Radius, Reach};

/// The insets of eight boxes: for each axis a row of low faces and one of high faces, little-endian.
pub(crate) type WideBoxes = [[Bytes; 2]; 3];

/// The rank of a box that is not met, or has been taken.
const OUT: u16 = u16::MAX;

/// Ranks eight boxes, and hands them out nearer first.
pub(crate) trait WideNodeTest: Probe {
    type Ranks: Copy;

    fn none(&self) -> Self::Ranks;

    fn rank(&self, boxes: &WideBoxes) -> Self::Ranks;

    /// The nearest lane that still matters.
    fn nearest(&self, ranks: Self::Ranks) -> Option<usize>;

    /// The ranks less the lane that [`nearest`](Self::nearest) gave.
    fn without(&self, ranks: Self::Ranks, lane: usize) -> Self::Ranks;
}

/// The slab test in scalars. A box's rank is the share of the motion at which it is entered.
impl WideNodeTest for LatticeSlabs {
    type Ranks = [u16; 8];

    fn none(&self) -> [u16; 8] {
        [OUT; 8]
    }

    fn rank(&self, boxes: &WideBoxes) -> [u16; 8] {
        let mut shares = [[0u16; 8]; 2];
        for (axis, rows) in boxes.iter().enumerate() {
            for (end, shares) in shares.iter_mut().enumerate() {
                let (axis, end) = (below(axis, 3), end % 2);
                let side = usize::from(self.leads[axis] & 1) ^ end;
                let start = self.starts[2 * axis + side];
                for (share, &inset) in shares.iter_mut().zip(rows[side].as_chunks().0) {
                    let gap =
                        u16::from_le_bytes(inset).saturating_sub(start).min(self.limits[axis]);
                    *share = (*share).max(((u32::from(gap) * self.scales[axis]) >> 16) as u16);
                }
            }
        }
        let [entries, exits] = shares;
        core::array::from_fn(|i| if entries[i] + exits[i] > Self::MOST { OUT } else { entries[i] })
    }

    fn nearest(&self, ranks: [u16; 8]) -> Option<usize> {
        let least =
            (0..8).fold(u32::MAX, |least, i| least.min(u32::from(ranks[i]) << 3 | i as u32));
        (least >> 3 <= u32::from(self.max_time.entry)).then_some(least as usize & 7)
    }

    fn without(&self, ranks: [u16; 8], lane: usize) -> [u16; 8] {
        core::array::from_fn(|i| if i == lane { OUT } else { ranks[i] })
    }
}

/// The slab test in lanes.
pub(super) struct LaneSlabs<L: Lanes> {
    lanes: L,
    axes: [LaneAxis<L>; 3],
    max_time: MaxTime,
}

/// One axis of [`LatticeSlabs`]. The first row of each pair is for the faces that are met first.
struct LaneAxis<L: Lanes> {
    order: L::Order,
    starts: L::Pair,
    limit: L::Pair,
    /// The high and the low 16 bits of the scale.
    whole: L::Pair,
    fraction: L::Pair,
}

impl<L: Lanes> LaneAxis<L> {
    #[inline(always)]
    fn new(lanes: L, is_backward: bool, starts: L::Pair, limit: L::Pair, scale: u32) -> Self {
        let scale = lanes.twice(lanes.splat_32(scale.cast_signed()));
        Self {
            order: lanes.order(is_backward),
            starts,
            limit,
            whole: spread(lanes, scale, 1),
            fraction: spread(lanes, scale, 0),
        }
    }

    #[inline(always)]
    fn of_slabs(lanes: L, slabs: &LatticeSlabs, axis: usize) -> Self {
        let lead = 2 * axis + usize::from(slabs.leads[axis] & 1);
        let starts =
            lanes.join(lanes.splat_16(slabs.starts[lead]), lanes.splat_16(slabs.starts[lead ^ 1]));
        let limit = lanes.twice(lanes.splat_16(slabs.limits[axis]));
        Self::new(lanes, lead % 2 == 1, starts, limit, slabs.scales[axis])
    }

    /// The shares of the motion before each first face, and after each second one.
    #[inline(always)]
    fn shares(&self, lanes: L, rows: &[Bytes; 2]) -> L::Pair {
        let gap = lanes.pair_in_order(rows, self.order).excess_u16(self.starts).min_u16(self.limit);
        gap.mul_16(self.whole).add_16(gap.mul_high_u16(self.fraction))
    }
}

/// Each row filled with one of its own 16-bit lanes.
#[inline(always)]
fn spread<L: Lanes>(lanes: L, pair: L::Pair, lane: usize) -> L::Pair {
    pair.shuffle_8(lanes.twice(lanes.splat_16(0x0100 + 0x0202 * lane as u16)))
}

impl<L: Lanes> LaneSlabs<L> {
    #[inline(always)]
    pub fn new(lanes: L, slabs: &LatticeSlabs) -> Self {
        let axes = [
            LaneAxis::of_slabs(lanes, slabs, 0),
            LaneAxis::of_slabs(lanes, slabs, 1),
            LaneAxis::of_slabs(lanes, slabs, 2),
        ];
        Self { lanes, axes, max_time: slabs.max_time }
    }

    /// The same straight from a segment that is shorter than 2^31, with an axis in each 32-bit lane.
    /// `None` if the segment must be clipped to the lattice first. It is `margin` steps thick each way.
    ///
    /// Bits: every difference is of a greater and a lesser `i32`, so it fits an unsigned lane.
    #[inline(always)]
    pub fn of_segment(lanes: L, lattice: &Lattice, ends: [I3; 2], margin: i32) -> Option<Self> {
        let (from, to) = (triple(lanes, ends[0]), triple(lanes, ends[1]));
        let (min, max) = (triple(lanes, lattice.min), triple(lanes, lattice.max));
        let (low, high, shift) = (from.min_i32(to), from.max_i32(to), lattice.shift);
        let (motion, margin) = (high.sub_32(low), triple(lanes, [margin; 3]));
        // A thick segment meets a low face sooner from below, and a high face sooner from above.
        let (low, high) = (low.add_32(margin), high.sub_32(margin));
        let above = max.max_i32(low).sub_32(low).shr_u32(shift);
        let below = high.max_i32(min).sub_32(min).shr_u32(shift);
        let limits = motion.add_32(motion.shr_u32(13)).shr_u32(shift).add_32(lanes.splat_32(1));
        let high_halves = above.or(below).or(limits).shr_u32(16);
        if lanes.mask_16(high_halves.equal_16(lanes.splat_16(0))) != u8::MAX {
            return None;
        }
        // Where the segment runs backward, the two faces change places.
        let exchange = above.xor(below).and(from.greater_i32(to)).xor(lanes.splat_32(-1));
        let starts = lanes.join(above.xor(exchange), below.xor(exchange));
        let lengths: [u32; 4] = cast(lanes.bytes(limits));
        let axis = core::convert::identity(
            #[inline(always)]
            |axis: usize| {
                let scale = (u32::MAX >> 1).checked_div(lengths[axis]).unwrap_or(0);
                let limit = spread(lanes, lanes.twice(limits), 2 * axis);
                let is_backward = ends[1][axis] < ends[0][axis];
                LaneAxis::new(lanes, is_backward, spread(lanes, starts, 2 * axis), limit, scale)
            },
        );
        Some(Self { lanes, axes: [axis(0), axis(1), axis(2)], max_time: MaxTime::ALL })
    }
}

#[inline(always)]
fn triple<L: Lanes>(lanes: L, [x, y, z]: I3) -> L::Row {
    lanes.row_32([x, y, z, 0])
}

impl<L: Lanes> Probe for LaneSlabs<L> {
    type Limit = Reach;

    #[inline(always)]
    fn shrink(&mut self, reach: Reach) -> Option<()> {
        self.max_time.shrink(reach)
    }
}

impl<L: Lanes> WideNodeTest for LaneSlabs<L> {
    type Ranks = L::Row;

    #[inline(always)]
    fn none(&self) -> L::Row {
        self.lanes.splat_16(OUT)
    }

    #[inline(always)]
    fn rank(&self, boxes: &WideBoxes) -> L::Row {
        let (lanes, [x, y, z]) = (self.lanes, &self.axes);
        let shares = x.shares(lanes, &boxes[0]).max_u16(y.shares(lanes, &boxes[1]));
        let [entries, exits] = lanes.split(shares.max_u16(z.shares(lanes, &boxes[2])));
        // The comparison is signed, so both sides are moved by 2^15.
        let sum = entries.xor(lanes.splat_16(0x8000)).add_16(exits);
        entries.or(sum.greater_i16(lanes.splat_16(LatticeSlabs::MOST ^ 0x8000)))
    }

    #[inline(always)]
    fn nearest(&self, ranks: L::Row) -> Option<usize> {
        let (entry, lane) = self.lanes.least_u16(ranks);
        (entry <= self.max_time.entry).then_some(lane)
    }

    #[inline(always)]
    fn without(&self, ranks: L::Row, lane: usize) -> L::Row {
        /// Each has [`OUT`] in one lane.
        const ONE_OUT: &[Bytes; 8] = &{
            let (mut rows, mut lane) = ([[0; 16]; 8], 0);
            while lane < 8 {
                (rows[lane][2 * lane], rows[lane][2 * lane + 1]) = (u8::MAX, u8::MAX);
                lane += 1;
            }
            rows
        };
        ranks.or(self.lanes.row(&ONE_OUT[lane % 8]))
    }
}

/// Hands out the boxes that a still box overlaps, in the order of their lanes.
pub(super) struct WideOverlap<L> {
    pub lanes: L,
    /// For each face, the greatest inset of a box that is touched.
    pub starts: Insets,
}

impl<L> Probe for WideOverlap<L> {
    type Limit = ();

    fn shrink(&mut self, (): ()) -> Option<()> {
        Some(())
    }
}

impl<L: Lanes> WideNodeTest for WideOverlap<L> {
    /// A bit for each box.
    type Ranks = u8;

    fn none(&self) -> u8 {
        0
    }

    #[inline(always)]
    fn rank(&self, boxes: &WideBoxes) -> u8 {
        let lanes = self.lanes;
        if !L::IS_SIMD {
            let mut excesses = [0; 8];
            for (row, &start) in boxes.as_flattened().iter().zip(&self.starts) {
                for (excess, &inset) in excesses.iter_mut().zip(row.as_chunks().0) {
                    *excess |= u16::from_le_bytes(inset).saturating_sub(start);
                }
            }
            return (0..8).fold(0, |bits, lane| bits | u8::from(excesses[lane] == 0) << lane);
        }
        let mut excesses = lanes.twice(lanes.splat_16(0));
        for (rows, &[low, high]) in boxes.iter().zip(self.starts.as_chunks().0) {
            let starts = lanes.join(lanes.splat_16(low), lanes.splat_16(high));
            excesses = excesses.or(lanes.pair(rows).excess_u16(starts));
        }
        let [low, high] = lanes.split(excesses);
        lanes.mask_16(low.or(high).equal_16(lanes.splat_16(0)))
    }

    fn nearest(&self, ranks: u8) -> Option<usize> {
        (ranks != 0).then_some(ranks.trailing_zeros() as usize)
    }

    fn without(&self, ranks: u8, _: usize) -> u8 {
        ranks & ranks.wrapping_sub(1)
    }
}

/// Ranks by squared distance in 32-bit lanes. Plain code, which the compiler widens to whatever the
/// instruction set offers.
pub(super) struct WideVicinity<'a> {
    vicinity: &'a mut LatticeVicinity,
    /// The shift that brings every gap below 2^16. It is 0 unless the query is far outside.
    coarseness: u32,
    max_rank: u32,
}

impl<'a> WideVicinity<'a> {
    #[inline(always)]
    pub fn new(vicinity: &'a mut LatticeVicinity) -> Self {
        let widest = vicinity.starts.iter().fold(0, |widest, start| widest.max(0xffff - start));
        let mut test =
            Self { vicinity, coarseness: 32 - (widest >> 16).leading_zeros(), max_rank: 0 };
        test.shrink(Radius(u32::MAX));
        test
    }
}

impl WideNodeTest for WideVicinity<'_> {
    /// A quarter of the squared distance, with the lane's number in place of its lowest bits.
    type Ranks = [u32; 8];

    #[inline(always)]
    fn none(&self) -> [u32; 8] {
        [u32::MAX; 8]
    }

    #[inline(always)]
    fn rank(&self, boxes: &WideBoxes) -> [u32; 8] {
        let mut ranks = [0; 8];
        for (axis, pair) in boxes.iter().enumerate() {
            let gap = |face: usize, lane: usize| {
                i32::from(u16::from_le_bytes(pair[face % 2].as_chunks().0[lane % 8]))
                    - self.vicinity.starts[below(face, 6)]
            };
            for (lane, rank) in ranks.iter_mut().enumerate() {
                let gap = gap(2 * axis, lane).max(gap(2 * axis + 1, lane)).max(0) as u32
                    >> self.coarseness;
                *rank += (gap * gap) >> 2;
            }
        }
        for (lane, rank) in (0..).zip(&mut ranks) {
            *rank = *rank & !7 | lane;
        }
        ranks
    }

    #[inline(always)]
    fn nearest(&self, ranks: [u32; 8]) -> Option<usize> {
        let least = ranks.into_iter().fold(u32::MAX, u32::min);
        (least <= self.max_rank).then_some(least as usize & 7)
    }

    #[inline(always)]
    fn without(&self, mut ranks: [u32; 8], lane: usize) -> [u32; 8] {
        for (other, rank) in (0..).zip(&mut ranks) {
            *rank |= if other == lane as u32 { u32::MAX } else { 0 };
        }
        ranks
    }
}

impl Probe for WideVicinity<'_> {
    type Limit = Radius;

    #[inline(always)]
    fn shrink(&mut self, limit: Radius) -> Option<()> {
        self.vicinity.shrink(limit)?;
        self.max_rank =
            (self.vicinity.max_square >> (2 * self.coarseness + 2)).min(3 << 30) as u32 | 7;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::simd::{self, Job, Plain};
    use crate::spatial::Cast;
    use crate::{Aabb, Vec3};

    /// The lanes in the order that a walk would take them.
    fn drain(test: &impl WideNodeTest, boxes: &WideBoxes) -> [Option<usize>; 9] {
        let mut ranks = test.rank(boxes);
        core::array::from_fn(|_| {
            test.nearest(ranks).inspect(|&lane| ranks = test.without(ranks, lane))
        })
    }

    /// Asserts that the forms in lanes agree with those in scalars.
    #[derive(Clone, Copy)]
    struct BothForms(Lattice, Cast, Reach, WideBoxes);

    impl Job for BothForms {
        type Output = ();

        fn run<L: Lanes>(self, lanes: L) {
            let (Self(lattice, cast, reach, boxes), mut slabs) = (self, LatticeSlabs::STILL);
            let starts = lattice.insets(&Aabb::from_points([cast.from, cast.to]));
            let in_scalars = drain(&WideOverlap { lanes: Plain, starts }, &boxes);
            assert_eq!(drain(&WideOverlap { lanes, starts }, &boxes), in_scalars);

            let ends = [cast.from, cast.to].map(Vec3::to_bits);
            let short = LaneSlabs::of_segment(lanes, &lattice, ends, cast.extent.x.to_bits());
            if slabs.aim(&lattice, &cast, reach).is_none() {
                return assert!(short.is_none());
            }
            assert_eq!(drain(&LaneSlabs::new(lanes, &slabs), &boxes), drain(&slabs, &boxes));
            if let Some(mut short) = short {
                short.shrink(reach);
                assert_eq!(drain(&short, &boxes), drain(&slabs, &boxes));
            }
        }
    }

    proptest! {
        #[test]
        fn lanes_rank_as_scalars_do(
            points in prop::array::uniform::<_, 20>(prop::array::uniform3(-1 << 29..1 << 29)),
            down in 0..29,
            reach: u32,
            margin in prop_oneof![Just(0), 0..1 << 15],
        ) {
            let points = points.map(|point| Vec3::from_bits(point.map(|steps: i32| steps >> down)));
            let lattice = Lattice::new(&Aabb::from_points(points[2..].iter().copied()));
            let mut boxes = [[[0; 16]; 2]; 3];
            for (lane, pair) in points[4..].chunks(2).enumerate() {
                let insets = lattice.insets(&Aabb::from_points(pair.iter().copied()));
                for (row, inset) in boxes.as_flattened_mut().iter_mut().zip(insets) {
                    row.as_chunks_mut().0[lane] = inset.to_le_bytes();
                }
            }
            let cast = Cast { from: points[0], to: points[1], extent: Vec3::from_bits([margin; 3]) };
            let job = BothForms(lattice, cast, Reach::from_bits(reach), boxes);
            simd::run(job);
            job.run(Plain);
        }

        #[test]
        fn a_box_that_only_touches_overlaps(boxes: WideBoxes, lane in 0..8usize, face in 0..6usize) {
            let inset = |face: usize| u16::from_le_bytes(boxes[face / 2][face % 2].as_chunks().0[lane]);
            let mut starts = core::array::from_fn(inset);
            let overlaps = |starts| {
                let in_lanes = simd::baseline().map(|lanes| WideOverlap { lanes, starts }.rank(&boxes));
                let in_scalars = WideOverlap { lanes: Plain, starts }.rank(&boxes);
                assert_eq!(in_lanes.unwrap_or(in_scalars), in_scalars);
                in_scalars >> lane & 1 == 1
            };
            prop_assert!(overlaps(starts));
            prop_assume!(inset(face) > 0);
            starts[face] -= 1;
            prop_assert!(!overlaps(starts));
        }
    }
}
