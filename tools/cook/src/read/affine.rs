//! The transforms of a scene's nodes.
//!
//! They use only `f64` sums, products and quotients, which IEEE 754 fixes bit for bit.

use crate::error::Result;
use crate::model::cross;
use crate::number::Number;

/// The images of the three axes, then of the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Affine(pub [[f64; 3]; 4]);

impl Affine {
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);

    pub fn from_columns(matrix: [f64; 16]) -> Self {
        Self([0, 4, 8, 12].map(|column| [0, 1, 2].map(|row| matrix[column + row])))
    }

    pub fn from_rows(matrix: [f64; 16]) -> Self {
        Self([0, 1, 2, 3].map(|column| [0, 4, 8].map(|row| matrix[row + column])))
    }

    /// Scales, then turns by a quaternion of any length, then moves.
    pub fn from_parts(translation: [f64; 3], [x, y, z, w]: [f64; 4], scale: [f64; 3]) -> Self {
        // Dividing by the squared norm keeps a quarter turn exact, though its digits are not.
        let norm = x * x + y * y + z * z + w * w;
        let axes = [
            [w * w + x * x - y * y - z * z, 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)],
            [2.0 * (x * y - w * z), w * w - x * x + y * y - z * z, 2.0 * (y * z + w * x)],
            [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), w * w - x * x - y * y + z * z],
        ];
        let axis = |at: usize| axes[at].map(|along| along / norm * scale[at]);
        Self([axis(0), axis(1), axis(2), translation])
    }

    /// The transform that applies `inner` first.
    pub fn compose(&self, inner: &Self) -> Self {
        Self([0, 1, 2, 3].map(|at| self.apply(inner.0[at], if at == 3 { 1.0 } else { 0.0 })))
    }

    /// Where a point goes.
    pub fn place(&self, point: [f64; 3]) -> Result<[Number; 3]> {
        let [x, y, z] = self.apply(point, 1.0).map(Number::from_float);
        Ok([x?, y?, z?])
    }

    /// Transforms a point (`weight` 1) or a direction (`weight` 0).
    fn apply(&self, [x, y, z]: [f64; 3], weight: f64) -> [f64; 3] {
        let [i, j, k, origin] = &self.0;
        [0, 1, 2].map(|row| i[row] * x + j[row] * y + k[row] * z + origin[row] * weight)
    }

    /// Whether it turns faces inside out.
    pub fn is_mirror(&self) -> bool {
        let [i, j, k, _] = self.0;
        dot(cross(i, j), k) < 0.0
    }

    /// Whether it squeezes everything onto a line or a point, which is how files hide a part.
    pub fn leaves_no_area(&self) -> bool {
        // The axes of a turned line are parallel only to within rounding: a sine of 2^-40 or so.
        const SQUARED_SINE: f64 = 1e-24;
        let [i, j, k, _] = self.0;
        [(i, j), (j, k), (k, i)].into_iter().all(|(a, b)| {
            let (normal, most) = (cross(a, b), dot(a, a) * dot(b, b));
            most.is_finite() && dot(normal, normal) <= SQUARED_SINE * most
        })
    }
}

pub(super) fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
