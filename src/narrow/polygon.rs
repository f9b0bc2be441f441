//! Small convex polygons on a lattice, seen along its Z. Points are shorter than 2^30.

use super::face::{Face, MAX_CORNERS};
use crate::math::Fine;
use crate::math::exact::{self, I3, mul};
use crate::small::below;

/// A face with its corners on the lattice.
pub(super) struct Polygon<'f> {
    face: &'f Face,
    /// The first corner comes again after the last.
    points: [I3; MAX_CORNERS + 1],
}

impl<'f> Polygon<'f> {
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn new(face: &'f Face, place: impl Fn(Fine) -> I3) -> Self {
        let mut points = [[0; 3]; MAX_CORNERS + 1];
        for (point, corner) in points.iter_mut().zip(face) {
            *point = place(corner.point);
        }
        points[face.len().min(MAX_CORNERS)] = points[0];
        Self { face, points }
    }

    fn corners(&self) -> &[I3] {
        &self.points[..self.face.len().min(MAX_CORNERS)]
    }

    fn edge_count(&self) -> usize {
        let corners = self.corners().len();
        if corners < 3 { corners.saturating_sub(1) } else { corners }
    }

    /// A corner and its name.
    pub(super) fn corner(&self, index: usize) -> (I3, u32) {
        let feature = self.face.get(index).or(self.face.first()).map_or(0, |corner| corner.feature);
        (self.points[index.min(MAX_CORNERS)], feature)
    }

    /// The ends of the edge from a corner, and their names.
    pub(super) fn edge(&self, index: usize) -> ([I3; 2], [u32; 2]) {
        let (from, to) = (self.corner(index), self.corner(index + 1));
        ([from.0, to.0], [from.1, to.1])
    }

    /// A bit for each corner of `other` that may be seen within this face. And bit `8 * i + j` for
    /// each edge `j` of `other` whose ends lie on opposite sides of edge `i`.
    #[inline]
    pub(super) fn sides(&self, other: &Self) -> (u64, u64) {
        let count = other.corners().len();
        let (mut any_left, mut any_right, mut across) = (0, 0, 0);
        for (index, edge) in self.points.windows(2).take(self.edge_count()).enumerate() {
            let (mut left, mut right) = (0u32, 0u32);
            for &corner in other.corners().iter().rev() {
                let side = area([edge[0], edge[1]], corner);
                (left, right) = (left << 1 | u32::from(side > 0), right << 1 | u32::from(side < 0));
            }
            let next = |corners: u32| (corners | (corners & 1) << count) >> 1;
            let edges = (left & next(right) | right & next(left)) & ((1 << other.edge_count()) - 1);
            (any_left, any_right) = (any_left | left, any_right | right);
            across |= u64::from(edges) << (8 * index);
        }
        ((!(any_left & any_right) & ((1 << count) - 1)).into(), across)
    }

    /// The face's point that is seen at `at`, if any. A segment counts as `leeway` wide each way.
    pub(super) fn point_at(&self, at: I3, leeway: i64) -> Option<I3> {
        if let [from, to] = *self.corners() {
            let flat = |point: I3| [point[0] - from[0], point[1] - from[1], 0];
            let (edge, offset) = (flat(to), flat(at));
            let (along, length) = (exact::dot(edge, offset), exact::dot(edge, edge));
            let is_near =
                area([from, to], at).abs() <= leeway * i64::from(edge[0].abs().max(edge[1].abs()));
            return (is_near && length > 0 && (0..=length).contains(&along))
                .then(|| between([from, to], [along, length]));
        }
        (2..self.face.len()).find_map(|last| {
            let [p, q, r] =
                [0, last - 1, last].map(|corner| self.points[below(corner, MAX_CORNERS)]);
            let (at_p, at_q, at_r) = (area([q, r], at), area([r, p], at), area([p, q], at));
            ((at_p.max(at_q).max(at_r) > 0) != (at_p.min(at_q).min(at_r) < 0)).then(|| {
                let on_edge = between([p, q], [at_q.abs(), (at_p + at_q).abs()]);
                between([on_edge, r], [at_r.abs(), (at_p + at_q + at_r).abs()])
            })
        })
    }
}

/// Where `edge` crosses the line through `line`, which has its ends on opposite sides.
pub(super) fn crossing(line: [I3; 2], edge: [I3; 2]) -> I3 {
    let (start, end) = (area(line, edge[0]), area(line, edge[1]));
    between(edge, [start.abs(), (start - end).abs()])
}

/// The places of the bits that are set, lowest first.
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Moves bit `8 * i + j` to `8 * j + i`, by swapping ever larger blocks across the diagonal.
pub(super) fn transposed(mut bits: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0xF0F0_F0F0)]
    {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped | swapped << shift;
    }
    bits
}

fn between([from, to]: [I3; 2], [part, whole]: [i64; 2]) -> I3 {
    let share = exact::rough_share(part as u128, whole as u128);
    let component = |axis: usize| {
        from[axis] + exact::round_shift(i64::from(to[axis] - from[axis]) * share, 31) as i32
    };
    [component(0), component(1), component(2)]
}

/// Twice the signed area of a triangle seen along Z.
pub(super) fn area([p, q]: [I3; 2], r: I3) -> i64 {
    mul(q[0] - p[0], r[1] - p[1]) - mul(q[1] - p[1], r[0] - p[0])
}

#[cfg(test)]
mod tests {
    #[test]
    fn transposing_swaps_each_row_and_column() {
        for bit in 0..64 {
            assert_eq!(super::transposed(1 << bit), 1 << (bit % 8 * 8 + bit / 8));
        }
    }
}
