//! The oriented box.
//!
//! Its axes come from two small integer vectors by cross products, so they are at exact right
//! angles, though not of unit length. Heights along them are exact too, and no rounding of a
//! rotation can let a point out.

use super::{Aabb, Cloud, Slab, SweptBox, Volume, Window, coarsen};
use crate::cooked;
use crate::math::exact::{self, I3, L3};
use crate::small::per_axis;

/// The first axis, and a vector that lies with it in the plane of the second.
type ObbAxes = [[i8; 3]; 2];

const WORLD_FRAME: ObbAxes = [[1, 0, 0], [0, 1, 0]];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Obb {
    frame: ObbAxes,
    /// The least and greatest height along each axis, rounded outward and shifted down.
    heights: [[i32; 2]; 3],
}

/// Bits: 7, 23 and 15.
fn axes(frame: ObbAxes) -> [I3; 3] {
    let [first, other] = frame.map(|vector| vector.map(i32::from));
    let cross = |a, b| exact::cross(a, b).map(|component| component as i32);
    let third = cross(first, other);
    [first, cross(third, first), third]
}

/// The shift that makes a height along `axis` fit an `i32`.
fn height_shift(axis: I3) -> u32 {
    exact::highest_bit(axis.iter().map(|component| component.unsigned_abs()).sum())
}

/// The point that `score` rates highest.
fn best_point<T: Ord + Copy>(cloud: Cloud, score: impl Fn(I3) -> T) -> I3 {
    let mut best = None;
    cloud(&mut |point| best = best.max(Some((score(point), point))));
    best.map_or([0; 3], |(_, point)| point)
}

/// The frame of a large triangle among the points: its first side is nearly their diameter, and
/// its third corner is farthest from that side. `None` if all points coincide.
fn natural_frame(cloud: Cloud) -> Option<ObbAxes> {
    let farthest = |from: I3| best_point(cloud, |point| exact::square(exact::sub(point, from)));
    let start = farthest(best_point(cloud, |point| point[0]));
    let first = coarsen(exact::widen(exact::sub(farthest(start), start)), 7);
    let across = |point: I3| exact::cross(first, exact::sub(point, start));
    let square = |vector: L3| exact::dot_long(vector, vector);
    let normal = coarsen(across(best_point(cloud, |point| square(across(point)))), 20);
    // Points in a line leave the turn about it free.
    let normal = if normal == [0; 3] { [first[2], first[0], -first[1]] } else { normal };
    let frame = [first, coarsen(exact::cross(normal, first), 7)].map(|v| v.map(|c| c as i8));
    (axes(frame)[2] != [0; 3]).then_some(frame)
}

impl Obb {
    fn around(frame: ObbAxes, cloud: Cloud) -> Self {
        let mut slabs = axes(frame).map(|axis| Slab::fit(axis, &|_| {}));
        cloud(&mut |point| slabs.iter_mut().for_each(|slab| slab.include(point)));
        let heights = slabs.map(|slab| {
            let shift = height_shift(slab.normal);
            [(slab.low >> shift) as i32, -(-slab.high >> shift) as i32]
        });
        Self { frame, heights }
    }

    fn slabs(&self) -> [Slab; 3] {
        let axes = axes(self.frame);
        per_axis(|i| {
            let [low, high] = self.heights[i].map(|h| i64::from(h) << height_shift(axes[i]));
            Slab { normal: axes[i], low, high }
        })
    }

    /// Half the surface, in square steps.
    fn area(&self) -> u128 {
        let [a, b, c] = self.slabs().map(|slab| {
            let length = (u128::from(exact::square(slab.normal)) << 32).isqrt();
            (u128::from(slab.high.abs_diff(slab.low)) << 16) / length
        });
        a * (b + c) + b * c
    }
}

impl Volume for Obb {
    const BYTES: usize = 30;

    /// The smaller of the boxes in the points' own frame and in the world's.
    fn fit(cloud: Cloud) -> Self {
        let aligned = Self::around(WORLD_FRAME, cloud);
        let turned = natural_frame(cloud).map(|frame| Self::around(frame, cloud));
        turned.filter(|turned| turned.area() < aligned.area()).unwrap_or(aligned)
    }

    fn read(bytes: &[u8]) -> Self {
        Self {
            frame: [0, 3].map(|at| cooked::read(bytes, at).map(u8::cast_signed)),
            heights: [6, 14, 22].map(|at| [0, 4].map(|end| cooked::i32_at(bytes, at + end))),
        }
    }

    fn write(&self, bytes: &mut [u8]) {
        cooked::write(bytes, 0, self.frame[0].map(i8::cast_unsigned));
        cooked::write(bytes, 3, self.frame[1].map(i8::cast_unsigned));
        cooked::write_i32s(bytes, 6, self.heights.as_flattened());
    }

    fn approach(&self, swept: &SweptBox) -> Option<i64> {
        let window = self.slabs().iter().try_fold(Window::ALL, |w, slab| swept.clip(w, slab))?;
        Some(swept.progress_at(window))
    }

    fn least_gap_squared(&self, query: &Aabb) -> u64 {
        self.slabs().iter().fold(0, |sum, slab| slab.gap_squared(query).saturating_add(sum))
    }
}
