//! A factor for each axis.

use core::num::NonZeroI32;

use super::exact::{self, FINE, I3, L3};
use super::{Dir, Fine, Real, Rotation, Vec3};
use crate::feature::{ScaleOn, WithScale};
use crate::{Error, ScaleError};

/// Three factors, none of them zero. Steps times a factor's bits are fine units, exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scale(WithScale<[NonZeroI32; 3]>);

impl Scale {
    pub(crate) fn new(factors: Vec3) -> Result<Self, Error> {
        let on = ScaleOn::check()?;
        match factors.to_bits().map(NonZeroI32::new) {
            _ if factors.to_bits().contains(&i32::MIN) => Err(ScaleError::TooLarge.into()),
            [Some(x), Some(y), Some(z)] => Ok(Self(WithScale::new([x, y, z], on))),
            _ => Err(ScaleError::Zero.into()),
        }
    }

    #[inline(always)]
    pub(crate) const fn bits(&self) -> I3 {
        let [x, y, z] = self.0.get();
        [x.get(), y.get(), z.get()]
    }

    /// This scale and then another as one, to the nearest.
    pub(crate) fn then(&self, other: &Self) -> Result<Self, Error> {
        let product = other.fine(self.bits());
        if product.0.iter().any(|fine| fine.abs() >> FINE >= i64::from(i32::MAX)) {
            return Err(ScaleError::TooLarge.into());
        }
        Self::new(Vec3::from_fine(product))
    }

    /// The least size of a factor, as bits.
    #[inline]
    pub(crate) fn least(&self) -> i32 {
        let [x, y, z] = self.bits();
        x.abs().min(y.abs()).min(z.abs())
    }

    /// The greatest size of a factor, as bits.
    #[inline]
    pub(crate) fn greatest(&self) -> i32 {
        let [x, y, z] = self.bits();
        x.abs().max(y.abs()).max(z.abs())
    }

    /// Whether the factors differ only in sign.
    pub(crate) fn is_even(&self) -> bool {
        self.least() == self.greatest()
    }

    /// Whether it turns a right hand into a left.
    #[inline]
    pub(crate) fn is_mirror(&self) -> bool {
        let [x, y, z] = self.bits();
        x ^ y ^ z < 0
    }

    /// A point scaled, exactly.
    #[inline(always)]
    pub(crate) fn fine(&self, [x, y, z]: I3) -> Fine {
        let by = self.bits();
        Fine([exact::mul(x, by[0]), exact::mul(y, by[1]), exact::mul(z, by[2])])
    }

    /// A point scaled, to the nearest step, saturating.
    #[inline(always)]
    pub(crate) fn point(&self, point: Vec3) -> Vec3 {
        Vec3::from_fine(self.fine(point.to_bits()))
    }

    /// A triangle of a shape that is in the world at this scale. Its front stays its front.
    #[inline(always)]
    pub(crate) fn triangle(&self, [a, b, c]: &[Vec3; 3]) -> [Vec3; 3] {
        let point =
            |point: &Vec3| Vec3::from_bits(exact::to_units(self.fine(point.to_bits()).0, FINE));
        let (b, c) = if self.is_mirror() { (c, b) } else { (b, c) };
        [point(a), point(b), point(c)]
    }

    /// A radius under an even scale, to the nearest step.
    pub(crate) fn radius(&self, radius: Real) -> Real {
        Real::from_fine(exact::mul(radius.to_bits(), self.greatest()))
    }

    /// The place on one axis that is scaled to `steps`, to within less than a step.
    #[inline(always)]
    pub(crate) fn undo(&self, axis: usize, steps: i64) -> i64 {
        (steps << FINE) / i64::from(self.0.get()[axis].get())
    }

    /// The same for a point, unless that is 2^29 steps out on some axis.
    #[inline(always)]
    pub(crate) fn undo_near(&self, [x, y, z]: I3) -> Option<I3> {
        let point = [self.undo(0, x.into()), self.undo(1, y.into()), self.undo(2, z.into())];
        (exact::bit_length(point) <= 29).then_some([
            point[0] as i32,
            point[1] as i32,
            point[2] as i32,
        ])
    }

    /// The normal, after scaling, of a plane that had this one. Bits: each factor is below 2^62.
    pub(crate) fn normal(&self, normal: L3) -> Option<Dir> {
        let [x, y, z] = self.cofactors();
        let times = |axis: usize, by: i64| exact::mul_long(normal[axis], by);
        Dir::from_long(exact::narrow([times(0, x), times(1, y), times(2, z)]))
    }

    /// A positive multiple of the three reciprocals.
    pub(crate) fn cofactors(&self) -> L3 {
        let [x, y, z] = self.bits();
        let products = [exact::mul(y, z), exact::mul(z, x), exact::mul(x, y)];
        if self.is_mirror() { exact::neg_long(products) } else { products }
    }

    /// A rotation as it looks in this scale's mirrors.
    pub(crate) fn rotation(&self, rotation: Rotation) -> Rotation {
        let ([x, y, z, w], [a, b, c]) = (rotation.to_bits(), self.bits().map(i32::signum));
        Rotation::from_bits([b * c * x, c * a * y, a * b * z, w]).unwrap_or(rotation)
    }
}
