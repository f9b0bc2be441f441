//! A convex shape placed in the working frame.

use crate::convex::{Convex, Core, Support};
use crate::math::Fine;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3, STEP};
use crate::small::below;
use crate::{Aabb, Dir, Real, Rotation, Unit, Vec3};

/// How a shape's own frame lies in the working frame.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// `None` when it is not turned, which saves the arithmetic.
    pub(crate) basis: Option<Basis>,
    pub(crate) origin: Fine,
}

impl Placement {
    pub(crate) const IDENTITY: Self = Self::at(Fine::ZERO);

    pub(crate) const fn at(origin: Fine) -> Self {
        Self { basis: None, origin }
    }

    #[inline]
    pub(crate) fn new(origin: Fine, rotation: Rotation) -> Self {
        Self { basis: (!rotation.is_identity()).then(|| Basis::new(rotation)), origin }
    }

    /// Where a lattice point of the own frame lies.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn point(&self, point: I3) -> Fine {
        let turned = match &self.basis {
            Some(basis) => basis.turn_to_fine(point),
            None => Fine::of(point),
        };
        self.origin + turned
    }

    /// Where a fine point of the own frame lies.
    pub(crate) fn fine_point(&self, point: Fine) -> Fine {
        self.origin + self.basis.as_ref().map_or(point, |basis| basis.turn_fine(point))
    }

    /// A point of the working frame in the own frame.
    #[inline]
    pub(crate) fn own_point(&self, point: Fine) -> Fine {
        self.own_offset(point - self.origin)
    }

    /// A fine vector of the working frame in the own frame.
    pub(crate) fn own_offset(&self, offset: Fine) -> Fine {
        self.basis.as_ref().map_or(offset, |basis| basis.inverse().turn_fine(offset))
    }

    /// A vector of the own frame, turned and rounded to its own scale.
    pub(crate) fn vector(&self, vector: I3) -> I3 {
        self.basis.as_ref().map_or(vector, |basis| basis.turn(vector))
    }

    /// A vector of the working frame in the own frame, rounded to its own scale.
    pub(crate) fn own_vector(&self, vector: I3) -> I3 {
        self.basis.as_ref().map_or(vector, |basis| basis.inverse().turn(vector))
    }

    pub(crate) fn dir(&self, direction: Dir) -> Dir {
        self.basis.as_ref().map_or(direction, |basis| basis.turn_dir(direction))
    }

    /// The own frame's `axis` in the working frame.
    pub(crate) fn axis(&self, axis: usize) -> I3 {
        self.basis.as_ref().unwrap_or(&Basis::IDENTITY).column(axis)
    }

    /// The placement that takes the working frame to the own frame.
    pub(crate) fn inverse(&self) -> Self {
        Self { basis: self.basis.as_ref().map(Basis::inverse), origin: self.own_point(Fine::ZERO) }
    }

    /// The lattice box around a placed box of the own frame, saturating.
    #[inline]
    pub(crate) fn bounds(&self, own: &Aabb) -> Aabb {
        let Some(basis) = &self.basis else {
            return outward(self.point(own.min.to_bits()), self.point(own.max.to_bits()));
        };
        let (center, extents) =
            (self.point(own.center().to_bits()), basis.extents(own.half_extents().to_bits()));
        outward(center - extents, center + extents)
    }
}

/// The least lattice box around a fine one.
fn outward(min: Fine, max: Fine) -> Aabb {
    let down = |Fine([x, y, z]): Fine, bias: i64| {
        let step = |value: i64| exact::saturate((value + bias) >> exact::FINE);
        Vec3::from_bits([step(x), step(y), step(z)])
    };
    Aabb::new(down(min, 0), down(max, STEP - 1))
}

/// A convex shape in the working frame: all points within `radius` of a placed core.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub(crate) core: Core<'a>,
    pub(crate) radius: i64,
    pub(crate) placement: Placement,
    /// The steps by which its origin was swung about that of a shape that it is part of.
    pub(crate) lever: u32,
}

/// A ball that holds a piece's core.
#[derive(Clone, Copy)]
pub(crate) struct CoreBall {
    pub(crate) center: Fine,
    pub(crate) radius: i64,
    /// How far the centre is from where it was turned about. Turning errs in proportion.
    pub(crate) lever: i64,
}

impl<'a> Piece<'a> {
    pub(crate) fn new(convex: Convex<'a>, placement: Placement) -> Self {
        Self { core: convex.core, radius: i64::from(convex.radius) * STEP, placement, lever: 0 }
    }

    /// A bare point at the origin.
    pub(super) const POINT: &'static Piece<'static> =
        &Piece { core: Core::Point, radius: 0, placement: Placement::IDENTITY, lever: 0 };

    /// The same piece somewhere else.
    pub(crate) fn shifted(&self, offset: Fine) -> Self {
        let origin = self.placement.origin + offset;
        Self { placement: Placement { origin, ..self.placement }, ..*self }
    }

    /// A point of the core that lies farthest along `direction`, which is shorter than 2^31.
    #[inline]
    pub(crate) fn support(&self, direction: I3) -> Fine {
        let placement = &self.placement;
        let own = match (&self.core, &placement.basis) {
            (Core::Point, _) => return placement.origin,
            (_, None) => direction,
            // These need only signs, which saves rounding.
            (Core::Segment(_) | Core::Cuboid(_), Some(basis)) => {
                let [x, y, z] = basis.inverse().products(direction);
                [(x >> 63) as i32, (y >> 63) as i32, (z >> 63) as i32]
            }
            (_, Some(basis)) => basis.inverse().turn(direction),
        };
        match self.core.support(own) {
            Support::Lattice(point) => placement.point(point),
            Support::Fine(point) => placement.fine_point(point),
        }
    }

    /// The least and the greatest height of the core along `direction`, from `origin`.
    #[inline]
    pub(crate) fn interval(&self, direction: Dir, origin: Fine) -> [i64; 2] {
        let (unit, fine) =
            (direction.to_bits(), |height: i64| height >> (exact::UNIT_BITS - exact::FINE));
        let own = self.placement.own_vector(unit);
        let (low, high) = match self.core {
            Core::Point => (0, 0),
            Core::Triangle([a, b, c]) => {
                let (a, b, c) = (exact::dot(a, own), exact::dot(b, own), exact::dot(c, own));
                (a.min(b).min(c), a.max(b).max(c))
            }
            Core::Hull(_) | Core::Curved(_) => {
                let height = |toward: I3| (self.support(toward) - origin).along(unit);
                return [height(exact::neg(unit)), height(unit)];
            }
            Core::Segment(_) | Core::Cuboid(_) => {
                let reach = exact::dot(
                    self.core.bounds().max.to_bits(),
                    [own[0].abs(), own[1].abs(), own[2].abs()],
                );
                (-reach, reach)
            }
        };
        let middle = (self.placement.origin - origin).along(unit);
        [middle + fine(low), middle + fine(high)]
    }

    #[inline]
    pub(crate) fn ball(&self) -> CoreBall {
        let bound = |half_extents: I3| Fine::of(half_extents).length_bound();
        let lever = i64::from(self.lever) * STEP;
        let radius = match self.core {
            Core::Point => 0,
            Core::Segment(half_height) => i64::from(half_height) * STEP,
            Core::Cuboid(half_extents) => bound(half_extents),
            Core::Curved(curved) => bound([curved.radius, curved.half_height, 0]),
            Core::Triangle(_) | Core::Hull(_) => {
                // These may lie far from their own origin.
                let bounds = self.core.bounds();
                let center = self.placement.point(bounds.center().to_bits());
                let swung = if self.placement.basis.is_some() {
                    bound(bounds.center().to_bits())
                } else {
                    0
                };
                return CoreBall {
                    center,
                    radius: bound(bounds.half_extents().to_bits()),
                    lever: lever + swung,
                };
            }
        };
        CoreBall { center: self.placement.origin, radius, lever }
    }

    /// A lattice box around the piece, radius included. It may miss by the 2 steps that turning can err.
    pub(crate) fn bounds(&self) -> Aabb {
        self.core_bounds().grown(Real::from_fine(self.radius))
    }

    /// The same around the core.
    pub(crate) fn core_bounds(&self) -> Aabb {
        match (&self.core, &self.placement.basis) {
            (Core::Triangle(_) | Core::Curved(_), Some(_)) => self.tight_bounds(),
            _ => self.placement.bounds(&self.core.bounds()),
        }
    }

    fn tight_bounds(&self) -> Aabb {
        let (mut min, mut max) = (Fine::ZERO, Fine::ZERO);
        for axis in 0..3 {
            let direction = Basis::IDENTITY.rows[axis];
            min[axis] = self.support(exact::neg(direction))[axis];
            max[axis] = self.support(direction)[axis];
        }
        outward(min, max)
    }

    /// Whether the core is a point.
    pub(crate) fn is_ball(&self) -> bool {
        matches!(self.core, Core::Point)
    }

    /// Whether the core is a cylinder or a cone.
    pub(crate) fn is_curved(&self) -> bool {
        matches!(self.core, Core::Curved(_))
    }

    /// For a triangle, the weights of its corners at a point on or near it. They add up to one.
    ///
    /// Areas would turn a sliver's rounding into a leap along it, so this measures along the
    /// longest edge, and lets the height above that edge only choose among the points there.
    pub(crate) fn barycentrics(&self, point: Fine) -> Option<[Unit; 3]> {
        let Core::Triangle(corners) = self.core else { return None };
        let corner = |index: usize| corners[below(index, 3)];
        let edge = |from: usize| exact::sub(corner(exact::next(from)), corner(from));
        let first = (0..3).max_by_key(|&from| exact::square(edge(from)))?;
        let (base, apex) = (edge(first), exact::neg(edge((first + 2) % 3)));
        let point = self.placement.own_point(point) - Fine::of(corner(first));
        let along = Dir::from_lattice(base).unwrap_or(Dir::X);
        let up =
            Dir::from_long(exact::cross(exact::fit(exact::cross(base, apex)), along.to_bits()));
        let [length, foot] = [base, apex].map(|corner| along.measure(Fine::of(corner)));
        let x = along.measure(point).min(length).max(0);
        let share = |part: i64, whole: i64| {
            if part >= whole {
                1 << 31
            } else {
                exact::rough_share(part.max(0) as u128, whole.max(0) as u128)
            }
        };
        let third = up.map_or(0, |up| {
            share(up.measure(point), up.measure(Fine::of(apex)))
                .min(share(x, foot))
                .min(share(length - x, length - foot))
        });
        let second = share(x - exact::scale(foot, third, 31), length).min((1 << 31) - third);
        let mut weights = unit_weights([second as u128, third as u128], 1 << 31);
        (0..first).for_each(|_| weights = [weights[2], weights[0], weights[1]]);
        Some(weights)
    }

    /// The front normal, if the core is a triangle with some area.
    #[inline]
    pub(crate) fn front(&self) -> Option<Dir> {
        let Core::Triangle([a, b, c]) = self.core else { return None };
        Dir::from_long(exact::cross(exact::sub(b, a), exact::sub(c, a)))
            .map(|normal| self.placement.dir(normal))
    }
}

/// Three weights that add up to exactly one, from the second and third out of a whole.
pub(super) fn unit_weights([second, third]: [u128; 2], whole: u128) -> [Unit; 3] {
    let share = |weight: u128| (exact::rough_share(weight, whole) >> 1) as i32;
    let (second, third) = (share(second), share(third));
    [
        Unit::from_bits(Unit::ONE.to_bits() - second - third),
        Unit::from_bits(second),
        Unit::from_bits(third),
    ]
}
