//! What a binary tree needs of a bounding volume, and the probes that volumes are tested with.

use super::Aabb;
use crate::math::exact::{self, I3, L3};

/// Calls its argument with every point of a set. Each coordinate is under 2^30 in magnitude.
pub(crate) type Cloud<'a> = &'a dyn Fn(&mut dyn FnMut(I3));

/// A volume around points. Its tests never miss, and cannot overflow whatever bytes it is read from.
pub(crate) trait Volume: Sized {
    const BYTES: usize;

    /// A volume around at least one point.
    fn fit(cloud: Cloud) -> Self;

    fn read(bytes: &[u8]) -> Self;

    fn write(&self, bytes: &mut [u8]);

    /// The least [`progress`](SweptBox::progress) at which the stroke may meet the volume.
    fn approach(&self, swept: &SweptBox) -> Option<i64>;

    /// At most the squared distance to the box, in steps. Zero if they overlap.
    fn least_gap_squared(&self, query: &Aabb) -> u64;
}

/// A box whose centre moves along a segment. Bits: a coordinate is below 2^32.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptBox {
    pub from: L3,
    pub motion: L3,
    pub extent: L3,
    /// The motion's direction in 15 bits.
    pub heading: L3,
}

/// A closed part of a stroke, in Q0.31.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub entry: u32,
    pub exit: u32,
}

impl Window {
    pub const ALL: Self = Self { entry: 0, exit: 1 << 31 };
}

/// The points whose product with `normal` lies in `low..=high`.
/// Bits: the normal's components are below 2^24, and the bounds below 2^61.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slab {
    pub normal: I3,
    pub low: i64,
    pub high: i64,
}

pub(crate) fn project(direction: L3, point: L3) -> i64 {
    direction[0] * point[0] + direction[1] * point[1] + direction[2] * point[2]
}

impl SweptBox {
    pub fn new(from: I3, to: I3, extent: I3) -> Self {
        let motion = exact::sub_long(exact::widen(to), exact::widen(from));
        let down = exact::bit_length(motion).saturating_sub(15);
        let heading = motion.map(|component| exact::shorten(component, down));
        Self { from: exact::widen(from), motion, extent: exact::widen(extent), heading }
    }

    /// A stroke that covers the first `share` of this one, in Q0.31. Its end is rounded onward
    /// to the lattice, and one more step of extent makes up for the turn.
    pub fn shortened(&self, share: u32) -> Self {
        let part = |whole: i64| (whole.unsigned_abs() * u64::from(share)).div_ceil(1 << 31) as i64;
        Self {
            motion: self.motion.map(|whole| whole.signum() * part(whole)),
            extent: self.extent.map(|extent| extent + 1),
            ..*self
        }
    }

    /// How far a centre at `offset` from the start has come, in a unit that shortening keeps.
    pub fn progress(&self, offset: L3) -> i64 {
        project(self.heading, offset)
    }

    /// The progress at the start of a window, rounded down.
    pub fn progress_at(&self, window: Window) -> i64 {
        (exact::mul_long(self.progress(self.motion), window.entry.into()) >> 31) as i64
    }

    /// The part of `window` in which the box meets the slab: the box shrinks to its centre, and
    /// each plane moves out by the box's extent along the normal.
    pub fn clip(&self, mut window: Window, slab: &Slab) -> Option<Window> {
        let normal = exact::widen(slab.normal);
        let (start, speed) = (project(normal, self.from), project(normal, self.motion));
        let extent = project(normal.map(i64::abs), self.extent);
        let (low, high) = (slab.low - extent - start, slab.high + extent - start);
        let (near, far, speed) = if speed < 0 { (-high, -low, -speed) } else { (low, high, speed) };
        if near > speed || far < 0 {
            return None;
        }
        let share = |distance: i64| exact::share(distance as u128, speed as u128, 31) as u32;
        if near > 0 {
            window.entry = window.entry.max(share(near));
        }
        if far < speed {
            window.exit = window.exit.min(share(far) + 1);
        }
        (window.entry <= window.exit).then_some(window)
    }
}

impl Slab {
    /// A bound that no point of the world reaches.
    pub const OPEN: i64 = 1 << 60;

    /// The thinnest slab with this normal around the points.
    pub fn fit(normal: I3, cloud: Cloud) -> Self {
        let mut slab = Self { normal, low: Self::OPEN, high: -Self::OPEN };
        cloud(&mut |point| slab.include(point));
        slab
    }

    pub fn include(&mut self, point: I3) {
        let height = exact::dot(self.normal, point);
        (self.low, self.high) = (self.low.min(height), self.high.max(height));
    }

    /// The squared distance to the box in steps, rounded down and saturating.
    pub fn gap_squared(&self, query: &Aabb) -> u64 {
        let (min, max) = (query.min.to_bits(), query.max.to_bits());
        let (mut least, mut most) = (0, 0);
        for axis in 0..3 {
            let ends = [min, max].map(|corner| exact::mul(self.normal[axis], corner[axis]));
            least += ends[0].min(ends[1]);
            most += ends[0].max(ends[1]);
        }
        let gap = (self.low - most).max(least - self.high);
        if gap <= 0 {
            return 0;
        }
        let squared = (gap as u128).pow(2) / u128::from(exact::square(self.normal).max(1));
        u64::try_from(squared).unwrap_or(u64::MAX)
    }
}

/// The same direction with components of at most `bits` bits.
pub(crate) fn coarsen(direction: L3, bits: u32) -> I3 {
    let largest = direction.iter().fold(1, |largest, c| c.unsigned_abs().max(largest));
    direction.map(|component| {
        let doubled = exact::mul_long(component, (2 << bits) - 2) / i128::from(largest);
        exact::round_shift(doubled as i64, 1) as i32
    })
}

/// The normal of a slab across one axis.
pub(crate) fn axis_normal(axis: usize) -> I3 {
    [0, 1, 2].map(|other| i32::from(other == axis))
}
