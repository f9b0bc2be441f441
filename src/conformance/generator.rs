//! Random values that are the same on every machine.

use crate::{
    Angle, Capsule, Cone, Cuboid, Cylinder, Digest, Dir, Error, Pose, Real, Rotation, Shape,
    Sphere, Triangle, Vec3,
};

/// A seeded source of values, aimed at where geometry goes wrong: zeros, round numbers that make
/// things touch exactly, near misses of one step, and quarter turns.
///
/// The values change only when [`RESULTS_VERSION`](crate::RESULTS_VERSION) does.
///
/// ```
/// use samehit::{conformance::Generator, real};
/// let (mut here, mut there) = (Generator::new(7), Generator::new(7));
/// assert_eq!(here.pose(real!(10)), there.pose(real!(10)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Generator<'t> {
    state: Digest,
    tape: &'t [u8],
}

impl<'t> Generator<'t> {
    /// The sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Self { state: *Digest::new().add(&seed), tape: &[] }
    }

    /// Takes its choices from `tape`, so that a fuzzer can steer them, and makes up the rest.
    pub fn from_bytes(tape: &'t [u8]) -> Self {
        Self { tape, ..Self::new(tape.len() as u64) }
    }

    /// Any 32 bits.
    pub fn bits(&mut self) -> u32 {
        self.draw(4)
    }

    /// A number under `count`, or zero if there is none.
    pub fn below(&mut self, count: u32) -> u32 {
        let bytes = if count <= 32 { 1 } else { 4 };
        self.draw(bytes).checked_rem(count).unwrap_or(0)
    }

    /// True about once in `count` times.
    pub fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    /// A length from zero to the magnitude of `limit`.
    pub fn length(&mut self, limit: Real) -> Real {
        let limit = limit.abs().to_bits() as u32;
        let steps = match self.below(8) {
            0..=2 => limit / 4 * self.below(5),
            3 => (limit / 4 * self.below(5) + self.below(9)).saturating_sub(4),
            4 => self.below(limit + 1) >> self.below(16),
            _ => self.below(limit + 1),
        };
        Real::from_bits(steps.min(limit) as i32)
    }

    /// A number no farther from zero than `limit`.
    pub fn real(&mut self, limit: Real) -> Real {
        let length = self.length(limit);
        if self.one_in(2) { -length } else { length }
    }

    /// A vector with no component farther from zero than `limit`.
    pub fn vec3(&mut self, limit: Real) -> Vec3 {
        Vec3::new(self.real(limit), self.real(limit), self.real(limit))
    }

    /// Any direction, and often an axis.
    pub fn dir(&mut self) -> Dir {
        let axis = self.axis();
        if self.one_in(3) {
            axis
        } else {
            self.vec3(Real::from_int(1024)).normalize().unwrap_or(axis)
        }
    }

    /// Any rotation, and often one of the 24 that keep the axes, or one very near them.
    pub fn rotation(&mut self) -> Rotation {
        match self.below(8) {
            0 | 1 => Rotation::IDENTITY,
            2 | 3 => self.quarter_turns() * self.quarter_turns(),
            4 => {
                let nudge = Angle::from_bits(self.bits() >> (10 + self.below(20)));
                Rotation::from_axis_angle(self.dir(), nudge) * self.quarter_turns()
            }
            _ => Rotation::from_axis_angle(self.dir(), Angle::from_bits(self.bits())),
        }
    }

    /// A [`rotation`](Self::rotation) at a [`vec3`](Self::vec3).
    pub fn pose(&mut self, limit: Real) -> Pose {
        Pose::new(self.vec3(limit), self.rotation())
    }

    /// A sphere, capsule, box, triangle, cylinder or cone, at times rounded, with no dimension
    /// over `size`. A size over 4,000 units counts as 4,000.
    pub fn convex(&mut self, size: Real) -> Shape<'static> {
        let kind = self.below(PRIMITIVES);
        self.primitive(kind, size)
    }

    pub(super) fn primitive(&mut self, kind: u32, size: Real) -> Shape<'static> {
        let size = size.abs().min(Real::from_int(4000));
        let rounding = if self.one_in(5) { self.length(size / 4) } else { Real::ZERO };
        let mut build = || -> Result<Shape<'static>, Error> {
            Ok(match kind {
                0 => Sphere::new(self.length(size))?.into(),
                1 => Capsule::new(self.length(size), self.length(size))?.into(),
                2 => Cuboid::new(self.vec3(size).abs())?.rounded(rounding)?.into(),
                3 => Triangle::new([(); 3].map(|()| self.vec3(size)))?.rounded(rounding)?.into(),
                4 => Cylinder::new(self.length(size), self.length(size))?.rounded(rounding)?.into(),
                _ => Cone::new(self.length(size), self.length(size))?.rounded(rounding)?.into(),
            })
        };
        // No shape of such a size is refused.
        build().unwrap_or(Sphere::POINT.into())
    }

    fn axis(&mut self) -> Dir {
        [Dir::X, Dir::Y, Dir::Z, Dir::NEG_X, Dir::NEG_Y, Dir::NEG_Z][self.below(6) as usize]
    }

    fn quarter_turns(&mut self) -> Rotation {
        Rotation::from_axis_angle(self.axis(), Angle::from_bits(self.below(4) << 30))
    }

    /// Reads `bytes` bytes of the tape, or draws 32 bits once it has run out.
    fn draw(&mut self, bytes: usize) -> u32 {
        match self.tape.split_at_checked(bytes) {
            Some((taken, rest)) => {
                self.tape = rest;
                taken.iter().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
            }
            None => (self.state.add(&0_u8).finish() >> 32) as u32,
        }
    }
}

/// How many kinds of shape [`Generator::primitive`] knows.
pub(super) const PRIMITIVES: u32 = 6;
