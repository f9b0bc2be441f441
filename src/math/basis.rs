//! A rotation as a matrix, for turning many vectors.

use core::ops::Mul;

use super::Fine;
use super::dir::is_unit;
use super::exact::{self, FINE, I3, L3, UNIT_BITS, dot, mul};
use crate::small::below;
use crate::{Dir, Rotation, Vec3};

/// The matrix of a rotation in Q30. Each entry is within 2^-31 of the truth, so a vector 1,000 units
/// long moves by at most 0.1 step too much, and one of 16,000 by at most 1.5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Basis {
    pub(crate) rows: [I3; 3],
}

impl Basis {
    pub(crate) const IDENTITY: Self =
        Self { rows: [Dir::X.to_bits(), Dir::Y.to_bits(), Dir::Z.to_bits()] };

    #[inline]
    pub(crate) fn new(rotation: Rotation) -> Self {
        if rotation.is_identity() {
            return Self::IDENTITY;
        }
        let [x, y, z] = precise_rows(rotation);
        Self { rows: [round_row(x), round_row(y), round_row(z)] }
    }

    /// Turns one lattice vector of any length to within 0.2 step, as a fine vector.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn turn_precisely(rotation: Rotation, vector: I3) -> Fine {
        if rotation.is_identity() {
            Fine::of(vector)
        } else {
            Self::turn_by_precise_rows(rotation, vector)
        }
    }

    #[inline(never)]
    fn turn_by_precise_rows(rotation: Rotation, vector: I3) -> Fine {
        let [x, y, z] = precise_rows(rotation);
        let component =
            |row| exact::round_shift_wide(exact::dot_wide(row, vector), 2 * UNIT_BITS - FINE);
        Fine([component(x), component(y), component(z)])
    }

    pub(crate) fn column(&self, axis: usize) -> I3 {
        let axis = below(axis, 3);
        [self.rows[0][axis], self.rows[1][axis], self.rows[2][axis]]
    }

    pub(crate) const fn inverse(&self) -> Self {
        let [[a, b, c], [d, e, f], [g, h, i]] = self.rows;
        Self { rows: [[a, d, g], [b, e, h], [c, f, i]] }
    }

    /// The turned vector times 2^30.
    pub(crate) const fn products(&self, vector: I3) -> L3 {
        [dot(self.rows[0], vector), dot(self.rows[1], vector), dot(self.rows[2], vector)]
    }

    /// Turns a lattice vector to a fine one.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) const fn turn_to_fine(&self, vector: I3) -> Fine {
        let [x, y, z] = self.products(vector);
        Fine([x >> (UNIT_BITS - FINE), y >> (UNIT_BITS - FINE), z >> (UNIT_BITS - FINE)])
    }

    /// Turns a vector shorter than 2^31, and rounds it to its own scale.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) const fn turn(&self, vector: I3) -> I3 {
        round_row(self.products(vector))
    }

    /// Turns a fine vector.
    pub(crate) const fn turn_fine(&self, vector: Fine) -> Fine {
        Fine([vector.along(self.rows[0]), vector.along(self.rows[1]), vector.along(self.rows[2])])
    }

    #[inline]
    pub(crate) fn turn_dir(&self, direction: Dir) -> Dir {
        let turned = self.turn(direction.to_bits());
        if is_unit(exact::square(turned)) {
            Dir::trusted(turned)
        } else {
            Dir::from_lattice(turned).unwrap_or(direction)
        }
    }

    /// The half extents, as fine lengths, of the axis-aligned box around a turned box.
    #[inline]
    pub(crate) const fn extents(&self, half_extents: I3) -> Fine {
        const fn sizes([x, y, z]: I3) -> I3 {
            [x.abs(), y.abs(), z.abs()]
        }
        Self { rows: [sizes(self.rows[0]), sizes(self.rows[1]), sizes(self.rows[2])] }
            .turn_to_fine(half_extents)
    }
}

const fn round_row(row: L3) -> I3 {
    exact::to_units(row, UNIT_BITS)
}

/// The matrix of `q / |q|` in Q60, within 2^-55.
#[cfg_attr(not(compact), inline(always))]
fn precise_rows(rotation: Rotation) -> [L3; 3] {
    let [x, y, z, w] = rotation.to_bits();
    let (xx, yy, zz, ww) = (mul(x, x), mul(y, y), mul(z, z), mul(w, w));
    let (xy, xz, yz) = (mul(x, y), mul(x, z), mul(y, z));
    let (wx, wy, wz) = (mul(w, x), mul(w, y), mul(w, z));
    // |q|^2 = 1 + excess with |excess| <= 2^-28, so dividing by it is multiplying by 1 - excess.
    let excess = ((xx + yy + zz + ww - (1 << 60)) >> 2) as i32;
    let unscale = |entry: i64| entry - (mul((entry >> 30) as i32, excess) >> 28);
    [
        [unscale(ww + xx - yy - zz), unscale(2 * (xy - wz)), unscale(2 * (xz + wy))],
        [unscale(2 * (xy + wz)), unscale(ww - xx + yy - zz), unscale(2 * (yz - wx))],
        [unscale(2 * (xz - wy)), unscale(2 * (yz + wx)), unscale(ww - xx - yy + zz)],
    ]
}

/// Rounds to the nearest step, halves away from zero, and saturates.
impl Mul<Vec3> for Rotation {
    type Output = Vec3;
    fn mul(self, vector: Vec3) -> Vec3 {
        Vec3::from_fine(Basis::turn_precisely(self, vector.to_bits()))
    }
}

impl Mul<Dir> for Rotation {
    type Output = Dir;
    fn mul(self, direction: Dir) -> Dir {
        Basis::new(self).turn_dir(direction)
    }
}
