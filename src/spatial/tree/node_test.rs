//! Probes on a tree's lattice. Each measures a box one face at a time, so that a tree which
//! stores only the faces that differ from the parent's tests only those.

use super::lattice::{Insets, Lattice};
use super::nodes::Nodes;
use crate::math::exact;
use crate::small::{IS_SMALL, below, per_axis};
use crate::spatial::{Cast, Probe, Radius, Reach};
use crate::volume::Aabb;

/// A probe on a lattice. All rounding makes a box seem nearer, so nothing is missed.
pub(crate) trait NodeTest: Probe {
    /// What is known of a box from the faces seen so far. The default is everywhere.
    type Reading: Copy + Default;
    type Rank: Copy + Ord;

    /// The reading of a box that cannot matter.
    const NOWHERE: Self::Reading;

    /// What the faces of both readings say.
    fn merge(a: Self::Reading, b: Self::Reading) -> Self::Reading;

    /// Takes in one more face.
    fn cut(&self, reading: &mut Self::Reading, face: usize, inset: u16);

    /// Orders boxes, nearer first, or gives `None` for one that cannot matter.
    fn rank(&self, reading: Self::Reading) -> Option<Self::Rank>;

    /// Whether what lies below a plane comes before what lies above. The plane is a low face.
    fn starts_below(&self, axis: usize, inset: u16) -> bool;

    /// Takes in both faces of one axis.
    fn between(&self, axis: usize, [low, high]: [u16; 2]) -> Self::Reading {
        let mut reading = Self::Reading::default();
        self.cut(&mut reading, 2 * axis, low);
        self.cut(&mut reading, 2 * axis + 1, high);
        reading
    }

    /// Takes in a whole box.
    fn read(&self, insets: &Insets) -> Self::Reading {
        let mut reading = Self::Reading::default();
        (0..6).for_each(|face| self.cut(&mut reading, face, insets[face]));
        reading
    }
}

/// A moving box, for the slab test. A box that stands still makes it an overlap test.
///
/// On each axis one face is met first. `entry` is the share of the motion done before the last
/// such face is reached, and `exit` the share left when the first opposite face is passed. The box
/// is met if they add up to at most 1. Both round down, so one reciprocal an axis serves both,
/// and every product fits 32 bits, which is all that a Cortex-M0 multiplies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LatticeSlabs {
    /// For each face, the greatest inset at which it takes no share of the motion.
    pub starts: Insets,
    /// For each axis, cells that exceed its motion by a 2^-13 part: a longer gap is never closed.
    pub limits: [u16; 3],
    /// For each axis, the share of the motion that a cell takes, in Q0.31.
    pub scales: [u32; 3],
    /// For each axis, which side is met first: 0 low, 1 high.
    pub leads: [u8; 3],
    pub max_time: MaxTime,
}

/// How much of a cast still matters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MaxTime {
    /// The greatest `entry` that still matters, in Q0.15.
    pub entry: u16,
    /// The part of the cast that is on the lattice, in Q0.31.
    skipped: u32,
    span: u32,
}

impl MaxTime {
    /// For a cast that is all on the lattice.
    pub const ALL: Self = Self { entry: LatticeSlabs::MOST, skipped: 0, span: WHOLE };

    /// `None` if nothing of the lattice is within the reach.
    pub fn shrink(&mut self, Reach(reach): Reach) -> Option<()> {
        let entry = if self.span == WHOLE {
            reach >> 16
        } else if reach >= WHOLE {
            return Some(());
        } else {
            // The divisor rounds down, so the time errs late.
            reach.checked_sub(self.skipped)?.checked_div(self.span >> 15).unwrap_or(WHOLE)
        };
        self.entry = entry.min(self.entry.into()) as u16;
        Some(())
    }
}

const WHOLE: u32 = Reach::ALL.to_bits();

impl LatticeSlabs {
    /// A box that is met has `entry + exit` under 1 - 2^-13, and a gap of a whole limit alone
    /// reads over 1 - 2^-14. This lies between, in Q0.15.
    pub const MOST: u16 = (1 << 15) - 3;

    pub const STILL: Self = Self {
        starts: [0; 6],
        limits: [1; 3],
        scales: [WHOLE - 1; 3],
        leads: [0; 3],
        max_time: MaxTime::ALL,
    };

    /// `None` if the box misses the lattice.
    #[inline]
    pub fn still(lattice: &Lattice, query: &Aabb) -> Option<Self> {
        let mut slabs = Self::STILL;
        let is_near = slabs.set_starts(lattice, &remainders_of(lattice, query));
        is_near.then_some(slabs)
    }

    /// Turns [`STILL`](Self::STILL) into a cast, in place, since the lanes read it straight back and
    /// a copy would stall on the narrow stores. `None` if the cast misses the bounds.
    #[inline(always)]
    pub fn aim(&mut self, lattice: &Lattice, cast: &Cast, reach: Reach) -> Option<()> {
        if !self.aim_whole(lattice, cast) {
            self.aim_clipped(lattice, cast)?;
        }
        self.shrink(reach)
    }

    /// The same on a tree's own lattice.
    #[inline(never)]
    pub fn aim_in(&mut self, tree: &Nodes, cast: &Cast, reach: Reach) -> Option<()> {
        self.aim(&tree.lattice(), cast, reach)
    }

    /// Tells whether the cast needs no clipping.
    #[cfg_attr(compact, inline(never))]
    #[cfg_attr(not(compact), inline(always))]
    fn aim_whole(&mut self, lattice: &Lattice, cast: &Cast) -> bool {
        let (remainders, motions) = self.survey(lattice, cast);
        // Both must run, whatever the first says.
        self.set_starts(lattice, &remainders) & self.set_motions(lattice, motions)
    }

    /// Sets the leads. Gives the remainders of the box at the end of the motion that is nearer to
    /// each face, which are below 2^33, and the length of the motion on each axis.
    fn survey(&mut self, lattice: &Lattice, cast: &Cast) -> ([i64; 6], [u32; 3]) {
        let (from, to, extent) = (cast.from.to_bits(), cast.to.to_bits(), cast.extent.to_bits());
        let (mut remainders, mut motions) = ([0; 6], [0; 3]);
        for axis in 0..3 {
            let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
            let extent = i64::from(extent[axis]);
            [remainders[2 * axis], remainders[2 * axis + 1]] =
                lattice.remainders(axis, i64::from(high) - extent, i64::from(low) + extent);
            motions[axis] = high.wrapping_sub(low) as u32;
            self.leads[axis] = u8::from(to[axis] < from[axis]);
        }
        (remainders, motions)
    }

    /// Tells whether every start lies within its wall. If not, they mean nothing.
    fn set_starts(&mut self, lattice: &Lattice, remainders: &[i64; 6]) -> bool {
        let mut all = 0;
        for (start, remainder) in self.starts.iter_mut().zip(remainders) {
            let cells = (remainder >> lattice.shift).max(0);
            (*start, all) = (!(cells as u16), all | cells);
        }
        all <= 0xffff
    }

    /// Tells whether every limit fits. One that does not is cut, which does no harm once no gap
    /// can be longer.
    fn set_motions(&mut self, lattice: &Lattice, motions: [u32; 3]) -> bool {
        let mut all = 0;
        for (axis, motion) in motions.into_iter().enumerate() {
            let axis = below(axis, 3);
            let limit = (motion.saturating_add(motion >> 13) >> lattice.shift).saturating_add(1);
            self.limits[axis] = limit.min(0xffff) as u16;
            self.scales[axis] = (WHOLE - 1) / limit;
            all |= limit;
        }
        all <= 0xffff
    }

    /// Keeps of a long or far cast only the part within the bounds, so that all 15 bits of a share
    /// are spent there.
    #[inline(never)]
    fn aim_clipped(&mut self, lattice: &Lattice, cast: &Cast) -> Option<()> {
        let (mut remainders, motions) = self.survey(lattice, cast);
        let part = |axis: usize, share: u32| {
            (u64::from(motions[below(axis, 3)]) * u64::from(share) + u64::from(WHOLE - 1)) >> 31
        };
        let mut outside = [0; 2];
        for (end, share) in (0..).zip(&mut outside) {
            let face = |axis: usize| {
                below(2 * axis + usize::from((self.leads[below(axis, 3)] ^ end) & 1), 6)
            };
            // The axis on which this end takes longest to get inside.
            let (mut gap, mut motion) = (0, 1);
            for axis in 0..3 {
                let side = lattice.max[axis].abs_diff(lattice.min[axis]);
                let other_gap = (remainders[face(axis)] - i64::from(side)).max(0) as u64;
                let other_motion = u64::from(motions[axis]);
                if other_gap > other_motion {
                    return None;
                } else if other_gap * motion > gap * other_motion {
                    (gap, motion) = (other_gap, other_motion);
                }
            }
            *share = exact::rough_share(gap.into(), motion.into()) as u32;
            for axis in 0..3 {
                remainders[face(axis)] -= part(axis, *share) as i64;
            }
        }
        let span = (WHOLE - outside[0]).checked_sub(outside[1])?;
        self.max_time = MaxTime { skipped: outside[0], span, ..self.max_time };
        // The rounded share leaves an end at most two steps outside. Holding it to the wall only
        // shortens gaps.
        let wall = (0x1_0000 << lattice.shift) - 1;
        self.set_starts(lattice, &remainders.map(|remainder| remainder.min(wall)));
        self.set_motions(lattice, per_axis(|axis| part(axis, span) as u32));
        Some(())
    }
}

fn remainders_of(lattice: &Lattice, query: &Aabb) -> [i64; 6] {
    let (min, max) = (query.min.to_bits(), query.max.to_bits());
    let pair = |axis: usize| lattice.remainders(axis, min[axis].into(), max[axis].into());
    let (x, y, z) = (pair(0), pair(1), pair(2));
    [x[0], x[1], y[0], y[1], z[0], z[1]]
}

/// The `exit` of a box above its `entry`, each in Q0.15.
#[derive(Clone, Copy, Default)]
pub(crate) struct Interval(u32);

impl Probe for LatticeSlabs {
    type Limit = Reach;

    fn shrink(&mut self, reach: Reach) -> Option<()> {
        self.max_time.shrink(reach)
    }
}

impl NodeTest for LatticeSlabs {
    type Reading = Interval;
    type Rank = u32;

    const NOWHERE: Interval = Interval(1 << 15);

    fn merge(Interval(a): Interval, Interval(b): Interval) -> Interval {
        Interval((a & 0xffff).max(b & 0xffff) | a.max(b) & !0xffff)
    }

    fn cut(&self, interval: &mut Interval, face: usize, inset: u16) {
        let face = below(face, 6);
        let axis = face / 2;
        let gap = i32::from(inset) - i32::from(self.starts[face]);
        // A branch costs a small processor less than the rest.
        if IS_SMALL && gap <= 0 {
            return;
        }
        let share = ((gap.max(0) as u32).min(self.limits[axis].into()) * self.scales[axis]) >> 16;
        let place = 16 * ((u32::from(self.leads[axis]) ^ face as u32) % 2);
        // The two differ in one half only, so the greater is the one with the greater share.
        interval.0 = interval.0.max(interval.0 & !(0xffff << place) | share << place);
    }

    fn starts_below(&self, axis: usize, _: u16) -> bool {
        self.leads[below(axis, 3)] == 0
    }

    fn rank(&self, interval: Interval) -> Option<u32> {
        let (entry, exit) = (interval.0 & 0xffff, interval.0 >> 16);
        ((entry + exit <= u32::from(Self::MOST)) & (entry <= u32::from(self.max_time.entry)))
            .then_some(entry)
    }
}

/// A box that looks for what lies within a distance of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LatticeVicinity {
    /// For each face, the inset at which it touches the query; negative outside the lattice.
    pub starts: [i32; 6],
    /// The greatest squared distance that still matters, in cells.
    pub max_square: u64,
    shift: u32,
}

impl LatticeVicinity {
    /// Gaps stop here, so that three squares fit 60 bits.
    const FAR: i64 = 1 << 28;

    pub fn new(lattice: &Lattice, query: &Aabb, radius: Radius) -> Self {
        let starts = remainders_of(lattice, query).map(|steps| {
            0xffff - exact::within(steps >> lattice.shift, -Self::FAR, Self::FAR) as i32
        });
        let mut vicinity = Self { starts, max_square: 1 << 60, shift: lattice.shift };
        vicinity.shrink(radius);
        vicinity
    }
}

impl Probe for LatticeVicinity {
    type Limit = Radius;

    fn shrink(&mut self, radius: Radius) -> Option<()> {
        self.max_square = self.max_square.min(radius.squared() >> (2 * self.shift));
        Some(())
    }
}

impl NodeTest for LatticeVicinity {
    /// The gap on each axis, in cells.
    type Reading = [u32; 3];
    type Rank = u64;

    const NOWHERE: [u32; 3] = [1 << 30; 3];

    fn merge(a: [u32; 3], b: [u32; 3]) -> [u32; 3] {
        [a[0].max(b[0]), a[1].max(b[1]), a[2].max(b[2])]
    }

    fn cut(&self, gaps: &mut [u32; 3], face: usize, inset: u16) {
        let face = below(face, 6);
        let gap = i32::from(inset) - self.starts[face];
        gaps[face / 2] = gap.max(gaps[face / 2] as i32) as u32;
    }

    fn starts_below(&self, axis: usize, inset: u16) -> bool {
        self.starts[below(2 * axis, 6)] < i32::from(inset)
    }

    fn rank(&self, [x, y, z]: [u32; 3]) -> Option<u64> {
        let squared = u64::from(x).pow(2) + u64::from(y).pow(2) + u64::from(z).pow(2);
        (squared <= self.max_square).then_some(squared)
    }
}
