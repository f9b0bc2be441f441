//! How a body resists turning, and how it tumbles when nothing touches it.
//!
//! Inertia is kept for a mass of one. With its Cholesky factor `C`, the solver holds a spin `w` as the
//! *swirl* `Cᵀ w`: a speed, whose square is twice the energy just as that of a velocity is. So the
//! coefficients of a contact are near one whatever the body's size and mass.

use super::numbers::{
    FINE_BITS, FINE_ONE, SPEED_BITS, TOP_SPEED, Triple, UNIT_BITS, cayley, geometric_mean, product,
    quotient, rotation_by, tangent_ratio,
};
use crate::Rotation;
use crate::math::basis::Basis;
use crate::math::exact;
use crate::small::below;

/// No body spins faster, in fine radians a second.
pub(super) const TOP_SPIN: i64 = 1024 * FINE_ONE;
/// No radius of gyration counts as less than the root of this: half a millimetre.
const LEAST_INERTIA: i64 = 1 << 10;
/// Tumbling is followed in turns of at most this many fine radians.
const TUMBLE: i64 = FINE_ONE / 4;

/// The lower half of a matrix by rows, with [`FINE_BITS`].
pub(super) type LowerHalf = [i64; 6];

pub(super) fn is_isotropic(&[xx, yx, yy, zx, zy, zz]: &LowerHalf) -> bool {
    [yx, zx, zy] == [0; 3] && xx == yy && yy == zz
}

/// A body's inertia in the world's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gyration {
    factor: LowerHalf,
    inverse: LowerHalf,
}

impl Gyration {
    /// The body cannot turn about the axes whose bits are set in `locks`.
    pub(super) fn new(inertia: &LowerHalf, basis: &Basis, locks: u8) -> Self {
        let [xx, yx, yy, zx, zy, zz] =
            if is_isotropic(inertia) { *inertia } else { turned(inertia, basis) };
        let square = |value| product(value, value, FINE_BITS);
        let pivot = |axis: u8, rest: i64| match locks >> axis & 1 {
            0 => geometric_mean(rest.max(LEAST_INERTIA), FINE_ONE),
            _ => 0,
        };
        let below = |axis: u8, value: i64, pivot: i64| match value != 0 && locks >> axis & 1 == 0 {
            true => quotient(value, pivot, FINE_BITS),
            false => 0,
        };
        let a = pivot(0, xx);
        let (b, d) = (below(1, yx, a), below(2, zx, a));
        let c = pivot(1, yy.wrapping_sub(square(b)));
        let e = below(2, zy.wrapping_sub(product(b, d, FINE_BITS)), c);
        let f = pivot(2, zz.wrapping_sub(square(d)).wrapping_sub(square(e)));

        let [over_a, over_c, over_f] =
            [a, c, f].map(|it| u64::MAX.checked_div(it as u64).unwrap_or(0) as i64);
        let times = |a, b| product(a, b, FINE_BITS);
        let under_b = times(times(b, over_a), -over_c);
        let under_d = times(times(d, over_a).wrapping_add(times(e, under_b)), -over_f);
        let under_e = times(times(e, over_c), -over_f);
        Self {
            factor: [a, b, c, d, e, f],
            inverse: [over_a, under_b, over_c, under_d, under_e, over_f],
        }
    }

    pub(super) fn swirl(&self, spin: Triple) -> Triple {
        upper_times(&self.factor, spin, 2 * FINE_BITS - SPEED_BITS)
    }

    pub(super) fn spin(&self, swirl: Triple) -> Triple {
        upper_times(&self.inverse, swirl, SPEED_BITS)
    }

    /// The swirl that a moment gives a mass of one, shifted down from the moment's own scale.
    #[inline(always)]
    pub(super) fn response(&self, moment: Triple, shift: u32) -> Triple {
        lower_times(&self.inverse, moment, FINE_BITS + shift)
    }

    /// The rotation of a free body in a tick, and its spin then, in the axes that it started with.
    ///
    /// The implicit midpoint rule on Euler's equations, with the matching Cayley rotation, keeps both
    /// the energy and the angular momentum. Iteration solves it, even for a needle, since no moment of
    /// inertia exceeds the sum of the other two.
    pub(super) fn tumble(&self, mut spin: Triple, hz: i64) -> (Rotation, Triple) {
        let parts = spin.length_bound() / (hz * TUMBLE).max(1) + 1;
        if parts > 512 {
            return (rotation_by(spin.over(hz)), spin);
        }
        let (time, mut rotation) = ((1 << 60) / (hz * parts).max(1), Rotation::IDENTITY);
        for _ in 0..parts {
            let time = product(time, tangent_ratio(spin.scaled(time, 60)), FINE_BITS);
            let mut middle = spin;
            for _ in 0..8 {
                let momentum = lower_times(
                    &self.factor,
                    upper_times(&self.factor, middle, FINE_BITS - 8),
                    FINE_BITS,
                );
                let moment = momentum.cross(middle.scaled(time, 61), FINE_BITS);
                let change = upper_times(&self.inverse, self.response(moment, 0), FINE_BITS + 8);
                let next = (spin + change).clamped(2 * TOP_SPIN);
                let is_settled = (next - middle).length_bound() <= spin.length_bound() >> 20;
                middle = next;
                if is_settled {
                    break;
                }
            }
            rotation *= cayley(middle.scaled(time, 60));
            spin = middle.times(2) - spin;
        }
        (rotation, spin)
    }

    /// [`swirl`](Self::swirl) within what the solver takes.
    pub(super) fn bounded_swirl(&self, spin: Triple) -> Triple {
        self.swirl(spin).clamped(TOP_SPEED)
    }
}

fn turned(&[xx, yx, yy, zx, zy, zz]: &LowerHalf, basis: &Basis) -> LowerHalf {
    let rows = basis.rows.map(Triple::widen);
    let own = [[xx, yx, zx], [yx, yy, zy], [zx, zy, zz]].map(Triple);
    let half = rows.map(|row| Triple(own.map(|own| own.dot(row, UNIT_BITS))));
    [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2)]
        .map(|(i, j)| half[below(i, 3)].dot(rows[below(j, 3)], UNIT_BITS))
}

#[inline(always)]
fn lower_times(&[a, b, c, d, e, f]: &LowerHalf, vector: Triple, shift: u32) -> Triple {
    let first = exact::scale(a, vector.0[0], shift);
    Triple([first, Triple([b, c, 0]).dot(vector, shift), Triple([d, e, f]).dot(vector, shift)])
}

/// By the transpose.
#[inline(always)]
fn upper_times(&[a, b, c, d, e, f]: &LowerHalf, vector: Triple, shift: u32) -> Triple {
    let last = exact::scale(f, vector.0[2], shift);
    Triple([Triple([a, b, d]).dot(vector, shift), Triple([0, c, e]).dot(vector, shift), last])
}
