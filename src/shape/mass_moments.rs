//! The integrals of 1, x and x xᵀ over one convex piece.

use core::array::from_fn;

use fixed::Saturating;
use fixed::types::I64F64;

use crate::convex::{Convex, Core, Curved, Support};
use crate::math::Fine;
use crate::math::basis::Basis;
use crate::math::exact::I3;
use crate::small::below;
use crate::{Dir, Hull, Pose};

/// Holds the fifth power of any length from a millimetre to a kilometre.
pub(super) type Precise = Saturating<I64F64>;
type PrecisePoint = [Precise; 3];

const NONE: Precise = Saturating(I64F64::ZERO);
const PI: Precise = Saturating(I64F64::PI);

/// A rounded surface is sampled along the directions of a cube with this many cells from the middle
/// of a face to its edge.
const CELLS: i32 = 16;

/// A quotient that saturates. The operator would link a panic.
pub(super) fn over(Saturating(value): Precise, Saturating(divisor): Precise) -> Precise {
    let is_negative = value.is_negative() != divisor.is_negative();
    Saturating(value.checked_div(divisor).unwrap_or(if is_negative {
        I64F64::MIN
    } else {
        I64F64::MAX
    }))
}

fn part(value: Precise, divisor: i32) -> Precise {
    over(value, whole(divisor))
}

fn whole(value: i32) -> Precise {
    Saturating(I64F64::from_num(value))
}

fn with_bits(value: impl Into<i128>, fraction_bits: u32) -> Precise {
    Saturating(I64F64::from_bits(value.into() << (64 - fraction_bits)))
}

fn length(steps: i32) -> Precise {
    with_bits(steps, 16)
}

#[derive(Clone, Copy)]
pub(super) struct Moments {
    pub(super) volume: Precise,
    first: PrecisePoint,
    pub(super) second: [PrecisePoint; 3],
}

impl Moments {
    pub(super) const ZERO: Self = Self { volume: NONE, first: [NONE; 3], second: [[NONE; 3]; 3] };

    pub(super) fn of(&Convex { core, radius }: &Convex) -> Self {
        let sharp = match core {
            Core::Point => return Self::rounded_box([0; 3], radius),
            Core::Segment(half_height) => return Self::rounded_box([0, half_height, 0], radius),
            Core::Cuboid(half_extents) => return Self::rounded_box(half_extents, radius),
            Core::Triangle(_) => Self::ZERO,
            Core::Curved(curved) => Self::curved(&curved),
            Core::Hull(hull) => Self::hull(&hull),
        };
        if radius == 0 {
            return sharp;
        }
        // What the samples miss of the core, they miss with and without the radius.
        sharp.plus(&Self::sampled(&core, radius)).plus(&Self::sampled(&core, 0).times(whole(-1)))
    }

    /// The volume is not zero.
    pub(super) fn center(&self) -> PrecisePoint {
        self.first.map(|moment| over(moment, self.volume))
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            first: from_fn(|i| self.first[i] + other.first[i]),
            second: from_fn(|i| from_fn(|j| self.second[i][j] + other.second[i][j])),
        }
    }

    fn times(&self, factor: Precise) -> Self {
        Self {
            volume: self.volume * factor,
            first: self.first.map(|it| it * factor),
            second: self.second.map(|row| row.map(|it| it * factor)),
        }
    }

    /// The moments of the same piece at a pose.
    pub(super) fn placed(&self, pose: &Pose) -> Self {
        let Self { volume, mut first, mut second } = *self;
        if !pose.rotation.is_identity() {
            let rows = Basis::new(pose.rotation).rows.map(|row| row.map(|it| with_bits(it, 30)));
            let turn = |vector: PrecisePoint| rows.map(|row| dot(row, vector));
            let half_turned = second.map(turn);
            first = turn(first);
            second = from_fn(|i| turn(half_turned.map(|row| row[i])));
        }
        let at = pose.position.to_bits().map(length);
        let moved: PrecisePoint = from_fn(|i| first[i] + volume * at[i]);
        let second = from_fn(|i| from_fn(|j| second[i][j] + at[i] * moved[j] + first[i] * at[j]));
        Self { volume, first: moved, second }
    }

    fn diagonal(volume: Precise, first: PrecisePoint, squares: PrecisePoint) -> Self {
        Self {
            volume,
            first,
            second: from_fn(|i| from_fn(|j| if i == j { squares[i] } else { NONE })),
        }
    }

    /// A box with slabs on its faces, quarter cylinders on its edges and octants on its corners.
    fn rounded_box(half_extents: I3, radius: i32) -> Self {
        let (half, r) = (half_extents.map(length), length(radius));
        let (disc, ball) = (PI * r * r, part(PI * r * r * r * whole(4), 3));
        // Across an axis the section is a rounded rectangle: whole along the box, then shrinking.
        let along = |axis: usize| {
            let axis = below(axis, 3);
            let (a, b, c) = (half[axis], half[(axis + 1) % 3], half[(axis + 2) % 3]);
            let (face, girth) = (whole(4) * b * c, whole(4) * (b + c));
            let section = face + girth * r + disc;
            // The moments of one cap about its base.
            let cap = face * r + part(girth * disc, 4) + part(ball, 2);
            let cap_first = (part(face, 2) + part(girth * r, 3) + part(disc, 4)) * r * r;
            let cap_second = (part(face * r, 3) + part(girth * disc, 16) + part(ball, 10)) * r * r;
            let square =
                part(section * a * a * a, 3) + cap * a * a + whole(2) * a * cap_first + cap_second;
            (whole(2) * (section * a + cap), whole(2) * square)
        };
        Self::diagonal(along(0).0, [NONE; 3], from_fn(|axis| along(axis).1))
    }

    fn curved(curved: &Curved) -> Self {
        let (h, r) = (length(curved.half_height), length(curved.radius));
        let cylinder = whole(2) * PI * r * r * h;
        let (volume, first, across, along) = if curved.pointed {
            let volume = part(cylinder, 3);
            (volume, part(-volume * h, 2), part(r * r * whole(3), 20), part(h * h * whole(2), 5))
        } else {
            (cylinder, NONE, part(r * r, 4), part(h * h, 3))
        };
        Self::diagonal(volume, [NONE, first, NONE], [across, along, across].map(|it| it * volume))
    }

    fn hull(hull: &Hull) -> Self {
        let (mut sum, mut skin) = (Self::ZERO, NONE);
        for face in 0..hull.face_count() {
            let corner = |k| hull.vertex(hull.face_vertex(face, k)).to_bits().map(length);
            for k in 2..hull.face_len(face) {
                let [a, b, c] = [0, k - 1, k].map(corner);
                sum.add_facet([a, b, c]);
                let area = cross(from_fn(|i| b[i] - a[i]), from_fn(|i| c[i] - a[i]));
                skin += dot(area.map(|it| it.abs()), [length(2); 3]);
            }
        }
        // Under about two steps thick, its volume is no more than the rounding of its corners.
        if sum.volume.abs() <= skin {
            return Self::ZERO;
        }
        // A scale that mirrors turns the faces inward.
        if sum.volume < NONE { sum.times(whole(-1)) } else { sum }.of_facets()
    }

    /// The polyhedron through the farthest points along a net of directions.
    fn sampled(core: &Core, radius: i32) -> Self {
        let mut sum = Self::ZERO;
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
            let farthest = |u: i32, v: i32| {
                // The cells widen outward, so that each spans about the same angle.
                let warp = |k: i32| k * (3 * CELLS * CELLS + k * k);
                let mut toward = [0; 3];
                (toward[below(axis, 3)], toward[(axis + 1) % 3]) =
                    (warp(side * CELLS), warp(side * u));
                toward[(axis + 2) % 3] = warp(v);
                let toward = Dir::from_lattice(toward).unwrap_or(Dir::Y).to_bits();
                let on_core = match core.support(toward) {
                    Support::Lattice(point) => Fine::of(point),
                    Support::Fine(point) => point,
                };
                (on_core + Fine::stretch(toward, i64::from(radius) << 16))
                    .0
                    .map(|it| with_bits(it, 32))
            };
            for u in -CELLS..CELLS {
                let mut low = [farthest(u, -CELLS), farthest(u + 1, -CELLS)];
                for v in -CELLS..CELLS {
                    let high = [farthest(u, v + 1), farthest(u + 1, v + 1)];
                    sum.add_facet([low[0], low[1], high[1]]);
                    sum.add_facet([low[0], high[1], high[0]]);
                    low = high;
                }
            }
        }
        sum.of_facets()
    }

    /// Adds the tetrahedron between the origin and an outward triangle, times 6, 24 and 120.
    fn add_facet(&mut self, [a, b, c]: [PrecisePoint; 3]) {
        let (weight, sum): (_, PrecisePoint) =
            (dot(a, cross(b, c)), from_fn(|i| a[i] + b[i] + c[i]));
        self.volume += weight;
        for i in 0..3 {
            self.first[i] += weight * sum[i];
            for j in 0..i + 1 {
                let j = below(j, 3);
                self.second[i][j] +=
                    weight * (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sum[i] * sum[j]);
                self.second[j][i] = self.second[i][j];
            }
        }
    }

    /// Takes the factors of [`add_facet`](Self::add_facet) out.
    fn of_facets(&self) -> Self {
        Self {
            volume: part(self.volume, 6),
            first: self.first.map(|it| part(it, 24)),
            second: self.second.map(|row| row.map(|it| part(it, 120))),
        }
    }
}

fn dot(a: PrecisePoint, b: PrecisePoint) -> Precise {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: PrecisePoint, b: PrecisePoint) -> PrecisePoint {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}
