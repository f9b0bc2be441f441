//! Lines and arcs in a piece's own frame, handed out as segments in the world.

use crate::math::Fine;
use crate::narrow::Placement;
use crate::{Angle, Dir, Real, Vec3};

/// A circle. Its angles run from `across[0]` toward `across[1]`, which are at a right angle.
#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub(super) center: Fine,
    pub(super) across: [Dir; 2],
    pub(super) radius: Real,
}

impl Circle {
    pub(super) fn at(&self, angle: Angle) -> Fine {
        let (sin, cos) = angle.sin_cos();
        // Bits: the radius is below 2^30 steps and a sine at most 2^30.
        let share = |unit: i32| (i64::from(self.radius.to_bits()) * i64::from(unit)) >> 14;
        self.center
            + Fine::stretch(self.across[0].to_bits(), share(cos.to_bits()))
            + Fine::stretch(self.across[1].to_bits(), share(sin.to_bits()))
    }
}

/// Draws one piece.
pub(super) struct Pen<'p> {
    /// The piece in its shape.
    piece: Placement,
    /// The shape in the world.
    shape: Placement,
    /// The segments of a whole circle: from 4 to 1,024.
    sides: u32,
    has_drawn: bool,
    each: &'p mut dyn FnMut([Vec3; 2]),
}

const TURN: u64 = 1 << 32;

impl<'p> Pen<'p> {
    pub(super) fn new(
        [piece, shape]: [Placement; 2],
        sides: u32,
        each: &'p mut dyn FnMut([Vec3; 2]),
    ) -> Self {
        Self {
            piece,
            shape,
            sides: sides.clamp(4, 1024).next_multiple_of(4),
            has_drawn: false,
            each,
        }
    }

    /// Left out if its ends round to one point.
    pub(super) fn line(&mut self, from: Fine, to: Fine) {
        let ends = [self.in_world(from), self.in_world(to)];
        if ends[0] != ends[1] {
            self.has_drawn = true;
            (self.each)(ends);
        }
    }

    /// Marks a point of a piece that was too small for any line.
    pub(super) fn dot_if_blank(&mut self, point: Fine) {
        if !self.has_drawn {
            let point = self.in_world(point);
            (self.each)([point; 2]);
        }
    }

    pub(super) fn circle(&mut self, circle: &Circle) {
        self.chords(circle, Angle::ZERO, TURN);
    }

    pub(super) fn arc(&mut self, circle: &Circle, from: Angle, to: Angle) {
        self.chords(circle, from, (to - from).to_bits().into());
    }

    /// `span` counts as an angle's bits do.
    fn chords(&mut self, circle: &Circle, start: Angle, span: u64) {
        if circle.radius == Real::ZERO {
            return;
        }
        // A quarter turn that was measured may be a few bits over, and needs no more chords for it.
        let count = (span.saturating_sub(16) * u64::from(self.sides)).div_ceil(TURN).max(1);
        let mut from = circle.at(start);
        for chord in 1..=count {
            let to = circle.at(start + Angle::from_bits((span * chord / count) as u32));
            self.line(from, to);
            from = to;
        }
    }

    fn in_world(&self, point: Fine) -> Vec3 {
        // Rounding about the shape's position makes no place special.
        let (point, origin) =
            (self.shape.fine_point(self.piece.fine_point(point)), self.shape.origin);
        Vec3::from_fine(origin) + Vec3::from_fine(point - origin)
    }
}
