//! A closed segment against a closed triangle, exactly.
//!
//! Bits: every vector is a difference of two points of the world, shorter than 2^31, so a cross
//! product is below 2^62 and a triple product below 2^93.
//!
//! Where a product takes one instruction, the test belongs inside the walk. Elsewhere its steps stay
//! apart, so that their stack frames do not add up.

use crate::Unit;
use crate::math::exact::{self, I3, L3, add, dot, next, sub};
use crate::math::time::Time;
use crate::small::{HAS_NARROW_WORDS, IS_SMALL};

/// Where a ray first meets a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub(crate) time: Time,
    /// The front normal, of any length. Zero if the triangle has no area.
    pub(crate) normal: L3,
    /// The weights of the second and third corner, and what they are out of.
    weights: [u32; 3],
    /// The ray runs along the front normal, so it meets the back.
    pub(crate) back_face: bool,
}

impl Crossing {
    pub(crate) const BLANK: Self =
        Self { time: Time::START, normal: [0; 3], weights: [0; 3], back_face: false };

    /// [`ray_crosses`] in place, which saves firmware the copies. The sides lead from the ray's
    /// start to the first corner, and from there to the others. They are used up.
    #[inline(always)]
    pub(crate) fn find(&mut self, span: &I3, sides: &mut [I3; 3]) -> bool {
        match self.through_plane(span, sides) {
            Some(is_met) => is_met,
            None if IS_SMALL => self.along_plane(span, sides),
            None => {
                // Copies leave the originals in registers on the common path.
                let mut copy = Self { normal: self.normal, ..Self::BLANK };
                let is_met = copy.along_plane(&{ *span }, &mut { *sides });
                let Self { time, weights: [second, third, whole], .. } = copy;
                (self.time, self.weights, self.back_face) = (time, [second, third, whole], false);
                is_met
            }
        }
    }

    /// Whether the segment meets the triangle. `None` if its line does not pierce one plane.
    #[cfg_attr(not(narrow_words), inline(always))]
    #[cfg_attr(narrow_words, inline(never))]
    fn through_plane(&mut self, span: &I3, sides: &[I3; 3]) -> Option<bool> {
        let mut line = Line { normal: &mut self.normal, weights: [0; 3] };
        if !line.passes_within(span, sides) {
            return Some(false);
        } else if line.weights[2] == 0 {
            return None;
        }
        self.back_face = line.weights[2] > 0;
        let is_met = line.is_within_segment(&sides[0], &mut self.weights);
        if is_met {
            self.time = Time::of(line.weights[1], line.weights[2]);
        }
        Some(is_met)
    }

    /// The weight of each corner. They are not negative and add up to exactly one.
    pub(crate) fn barycentrics(&self) -> [Unit; 3] {
        let [second, third, whole] = self.weights;
        super::piece::unit_weights([second.into(), third.into()], whole.into())
    }
}

/// The leading 32 bits of two parts and their whole, which is all that a weight is made from.
#[cfg_attr(narrow_words, inline(never))]
fn leading_bits(numbers: &[i128; 3]) -> [u32; 3] {
    let down = 96u32.saturating_sub(numbers[2].leading_zeros());
    let mut leading = [0; 3];
    for (leading, number) in leading.iter_mut().zip(numbers) {
        *leading = (number >> down) as u32;
    }
    leading
}

#[cfg_attr(narrow_words, inline(never))]
fn set_cross(product: &mut L3, &[a, b, c]: &I3, &[x, y, z]: &I3) {
    product[0] = exact::mul(b, z) - exact::mul(c, y);
    product[1] = exact::mul(c, x) - exact::mul(a, z);
    product[2] = exact::mul(a, y) - exact::mul(b, x);
}

/// A cross product times a third vector, exactly.
fn volume(&area: &L3, &height: &I3) -> i128 {
    if HAS_NARROW_WORDS { volume_by_halves(area, height) } else { exact::dot_wide(area, height) }
}

/// The same in six 32-bit products. Bits: each half of `area` is shorter than 2^31.8.
#[inline(always)]
fn volume_by_halves([x, y, z]: L3, height: I3) -> i128 {
    let high = [(x >> 31) as i32, (y >> 31) as i32, (z >> 31) as i32];
    let low = [x as i32 & i32::MAX, y as i32 & i32::MAX, z as i32 & i32::MAX];
    (i128::from(dot(high, height)) << 31) + i128::from(dot(low, height))
}

/// Where the segment from `origin` to `origin + span` first meets the triangle.
#[inline(always)]
pub(crate) fn ray_crosses(origin: I3, span: I3, [a, b, c]: [I3; 3]) -> Option<Crossing> {
    let mut crossing = Crossing::BLANK;
    crossing.find(&span, &mut [sub(a, origin), sub(b, a), sub(c, a)]).then_some(crossing)
}

/// How the endless line of a ray meets a triangle's plane.
struct Line<'n> {
    normal: &'n mut L3,
    /// As in a [`Crossing`], but all negative if the line meets the front.
    weights: [i128; 3],
}

impl Line<'_> {
    /// Measures the line, and tells whether it passes no two edges on opposite sides. Most
    /// triangles fail here.
    #[cfg_attr(not(narrow_words), inline(always))]
    #[cfg_attr(narrow_words, inline(never))]
    fn passes_within(&mut self, span: &I3, [to_a, ab, ac]: &[I3; 3]) -> bool {
        // To save stack, `normal` holds span × to_a for now.
        set_cross(self.normal, span, to_a);
        let (second, third) = (-volume(self.normal, ac), volume(self.normal, ab));
        // A branch costs a small processor less than the rest of the test.
        if HAS_NARROW_WORDS && second ^ third < 0 && second != 0 && third != 0 {
            return false;
        }
        set_cross(self.normal, ab, ac);
        let whole = volume(self.normal, span);
        let first = whole - second - third;
        self.weights = [second, third, whole];
        // No weight is below zero, or none is above. The sign of `-x` is that of `!(x - 1)`.
        (first | second | third) & !((first - 1) & (second - 1) & (third - 1)) >= 0
    }

    /// Whether the line meets the triangle within the segment. If so, it gives the `leading` bits of
    /// the weights, and leaves the share of the segment as a part and a whole in the last two.
    #[cfg_attr(narrow_words, inline(never))]
    fn is_within_segment(&mut self, to_a: &I3, leading: &mut [u32; 3]) -> bool {
        let sign = self.weights[2] >> 127;
        let part = (volume(self.normal, to_a) ^ sign) - sign;
        for weight in &mut self.weights {
            *weight = (*weight ^ sign) - sign;
        }
        if part as u128 > self.weights[2] as u128 {
            return false;
        }
        *leading = leading_bits(&self.weights);
        self.weights[1] = part;
        true
    }
}

/// One component of a cross product.
#[inline(never)]
fn area(a: &I3, b: &I3, axis: usize) -> i64 {
    let (i, j) = (next(axis), next(next(axis)));
    exact::mul(a[i], b[j]) - exact::mul(a[j], b[i])
}

/// An axis along which the cross product is not zero, unless the two are parallel.
fn across(a: &I3, b: &I3) -> Option<usize> {
    (0..3).find(|&axis| area(a, b, axis) != 0)
}

impl Crossing {
    /// The case of a ray that is parallel to the triangle or has no length, or a triangle with no
    /// area. The ray's line lies in one plane with each edge, and the normal is set.
    #[cold]
    #[inline(never)]
    fn along_plane(&mut self, span: &I3, sides: &mut [I3; 3]) -> bool {
        if !self.shares_plane(sides) {
            return false;
        }
        let corners = &*sides;
        self.back_face = false;
        if self.starts_within(corners) {
            return true;
        }
        let mut is_met = false;
        for edge in 0..3 {
            if let Some((on_ray, on_edge)) = &meets_edge(span, &corners[edge], &corners[next(edge)])
            {
                let time = Time::of(on_ray[0].into(), on_ray[1].into());
                if !is_met || time < self.time {
                    (is_met, self.time) = (true, time);
                    self.weigh_on_edge(edge, on_edge);
                }
            }
        }
        is_met
    }

    /// Turns the sides into corners, and tells whether the ray's start is in their plane.
    #[inline(never)]
    fn shares_plane(&self, [to_a, ab, ac]: &mut [I3; 3]) -> bool {
        (*ab, *ac) = (add(*to_a, *ab), add(*to_a, *ac));
        volume(&self.normal, to_a) == 0
    }

    #[inline(never)]
    fn starts_within(&mut self, corners: &[I3; 3]) -> bool {
        let Some(axis) = self.normal.iter().position(|&part| part != 0) else { return false };
        let whole = self.normal[axis];
        let opposite =
            |i: usize| whole.signum() * area(&corners[next(i)], &corners[next(next(i))], axis);
        self.time = Time::START;
        (0..3).all(|corner| opposite(corner) >= 0) && {
            self.weights =
                leading_bits(&[opposite(1).into(), opposite(2).into(), whole.abs().into()]);
            true
        }
    }

    #[inline(never)]
    fn weigh_on_edge(&mut self, edge: usize, &[part, whole]: &[i64; 2]) {
        let [second, third] = match edge {
            0 => [part, 0],
            1 => [whole - part, part],
            _ => [0, whole - part],
        };
        self.weights = leading_bits(&[second.into(), third.into(), whole.into()]);
    }
}

/// Where the segment from the origin to `span` first meets an edge in its own plane: how far along
/// the segment and how far along the edge, each as a part and a whole.
#[inline(never)]
fn meets_edge(span: &I3, from: &I3, to: &I3) -> Option<([i64; 2], [i64; 2])> {
    let edge = sub(*to, *from);
    if let Some(axis) = across(span, &edge) {
        let whole = area(span, &edge, axis);
        let (on_ray, on_edge) = (area(from, &edge, axis), area(from, span, axis));
        let (on_ray, on_edge, whole) =
            if whole < 0 { (-on_ray, -on_edge, -whole) } else { (on_ray, on_edge, whole) };
        let meets = (0..=whole).contains(&on_ray) && (0..=whole).contains(&on_edge);
        return meets.then_some(([on_ray, whole], [on_edge, whole]));
    }
    if across(from, to).is_none() && dot(*from, *to) <= 0 {
        return Some(([0, 1], [-dot(*from, edge), dot(edge, edge).max(1)]));
    }
    // They are parallel and the start is off the edge, so only the edge's nearer end can come first.
    let (first, part) = if dot(edge, *span) < 0 { (to, 1) } else { (from, 0) };
    let (along, whole) = (dot(*first, *span), dot(*span, *span));
    (across(first, span).is_none() && (1..=whole).contains(&along))
        .then_some(([along, whole], [part, 1]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn halves_give_the_exact_volume(vectors in prop::array::uniform3(prop::array::uniform3(
            // A corner of this cube is just under 2^31 from its middle.
            prop_oneof![Just(-1_239_000_000), Just(1_239_000_000), -1_239_000_000..1_239_000_000],
        ))) {
            let (area, height) = (exact::cross(vectors[0], vectors[1]), vectors[2]);
            prop_assert_eq!(volume_by_halves(area, height), exact::dot_wide(area, height));
        }
    }
}
