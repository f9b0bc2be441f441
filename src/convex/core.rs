//! Every convex shape as a sharp *core* plus a radius, in the shape's own frame.

use crate::feature::CurvedOn;
use crate::math::exact::{self, I3};
use crate::math::{Fine, Scale, root};
use crate::{Aabb, Dir, Hull, Real, Vec3};

/// All points within `radius` steps of `core`.
#[derive(Clone, Copy)]
pub(crate) struct Convex<'a> {
    pub(crate) core: Core<'a>,
    pub(crate) radius: i32,
}

/// A sharp convex set. Lengths are in steps.
#[derive(Clone, Copy)]
pub(crate) enum Core<'a> {
    Point,
    /// Along Y, by its half height.
    Segment(i32),
    /// By its half extents.
    Cuboid(I3),
    Triangle([I3; 3]),
    Curved(Curved),
    Hull(Hull<'a>),
}

/// A cylinder or a cone along Y.
#[derive(Clone, Copy)]
pub(crate) struct Curved {
    pub(crate) half_height: i32,
    pub(crate) radius: i32,
    /// Whether the top is a tip.
    pub(crate) pointed: bool,
    pub(crate) _on: CurvedOn,
}

impl Curved {
    /// The point of the bottom or top rim toward `radial`, a direction at a right angle to Y.
    pub(crate) fn rim(&self, radial: I3, top: bool) -> Fine {
        let radius = if top && self.pointed { 0 } else { self.radius };
        let fine = |unit: i32| {
            exact::round_shift(exact::mul(unit, radius), exact::UNIT_BITS - exact::FINE)
        };
        Fine([
            fine(radial[0]),
            i64::from(if top { self.half_height } else { -self.half_height }) * exact::STEP,
            fine(radial[2]),
        ])
    }

    /// The outward normal of the side, as its radial and its Y component.
    pub(crate) fn side_normal(&self) -> [i32; 2] {
        let slanted =
            Dir::from_lattice([2 * self.half_height, self.radius, 0]).filter(|_| self.pointed);
        let [radial, up, _] = slanted.unwrap_or(Dir::X).to_bits();
        [radial, up]
    }

    /// The direction of a vector's part that is at a right angle to Y, or +X if it has none.
    pub(crate) fn radial(Fine([x, _, z]): Fine) -> I3 {
        Dir::from_long([x, 0, z]).unwrap_or(Dir::X).to_bits()
    }

    /// The fine point that lies farthest along `direction`.
    pub(crate) fn support(&self, direction: I3) -> Fine {
        let radial = Dir::from_lattice([direction[0], 0, direction[2]]).unwrap_or(Dir::X).to_bits();
        let outward =
            if self.pointed { exact::dot(direction, radial) >> exact::UNIT_BITS } else { 0 };
        let top =
            exact::mul(direction[1], 2 * self.half_height) >= outward * i64::from(self.radius);
        self.rim(radial, top)
    }
}

/// A lattice point, or a fine one where a curve or a scale needs it.
pub(crate) enum Support {
    Lattice(I3),
    Fine(Fine),
}

impl Core<'_> {
    pub(crate) const fn triangle([a, b, c]: [Vec3; 3]) -> Self {
        Self::Triangle([a.to_bits(), b.to_bits(), c.to_bits()])
    }

    /// With no length it is a point.
    pub(crate) const fn segment(half_height: i32) -> Self {
        if half_height == 0 { Self::Point } else { Self::Segment(half_height) }
    }

    /// A point that lies farthest along `direction`, which is shorter than 2^31.
    #[cfg_attr(not(compact), inline(always))]
    pub(crate) fn support(&self, direction: I3) -> Support {
        let toward = |extent: i32, sign: i32| if sign < 0 { -extent } else { extent };
        Support::Lattice(match self {
            Self::Point => [0; 3],
            Self::Segment(half_height) => [0, toward(*half_height, direction[1]), 0],
            Self::Cuboid([x, y, z]) => {
                [toward(*x, direction[0]), toward(*y, direction[1]), toward(*z, direction[2])]
            }
            Self::Triangle(points) => {
                let (a, b, c) = (
                    exact::dot(points[0], direction),
                    exact::dot(points[1], direction),
                    exact::dot(points[2], direction),
                );
                points[if c > a.max(b) { 2 } else { usize::from(b > a) }]
            }
            Self::Curved(curved) => return Support::Fine(curved.support(direction)),
            Self::Hull(hull) if hull.scale().is_some() => {
                return Support::Fine(hull.fine_vertex(hull.support(direction)));
            }
            Self::Hull(hull) => hull.vertex(hull.support(direction)).to_bits(),
        })
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        let half_extents = match *self {
            Self::Point => [0; 3],
            Self::Segment(half_height) => [0, half_height, 0],
            Self::Cuboid(half_extents) => half_extents,
            Self::Curved(Curved { half_height, radius, .. }) => [radius, half_height, radius],
            Self::Triangle([a, b, c]) => {
                let (a, b, c) = (Vec3::from_bits(a), Vec3::from_bits(b), Vec3::from_bits(c));
                return Aabb::new(a.min(b).min(c), a.max(b).max(c));
            }
            Self::Hull(hull) => return hull.bounds(),
        };
        Aabb::new(Vec3::from_bits(exact::neg(half_extents)), Vec3::from_bits(half_extents))
    }

    /// The squared distance from the origin to the farthest point. A hull's is rounded up.
    #[inline]
    pub(crate) fn reach_squared(&self) -> u64 {
        match *self {
            Self::Point => 0,
            Self::Segment(half_height) => exact::square([0, half_height, 0]),
            Self::Cuboid(half_extents) => exact::square(half_extents),
            Self::Triangle([a, b, c]) => {
                exact::square(a).max(exact::square(b)).max(exact::square(c))
            }
            Self::Curved(curved) => exact::square([curved.radius, curved.half_height, 0]),
            Self::Hull(hull) => u64::from(hull.reach()).pow(2),
        }
    }

    /// The squared distance from `point` to the farthest point of the core, saturating.
    pub(crate) fn farthest_squared(&self, point: Vec3) -> u64 {
        let to = |corner: Vec3| exact::square((corner - point).to_bits());
        match self {
            Self::Triangle(points) => {
                points.iter().fold(0, |most, &corner| most.max(to(Vec3::from_bits(corner))))
            }
            Self::Hull(hull) => hull.vertices().fold(0, |most, corner| most.max(to(corner))),
            Self::Curved(curved) => {
                let away = Curved::radial(-point.fine());
                to(Vec3::from_fine(curved.rim(away, true)))
                    .max(to(Vec3::from_fine(curved.rim(away, false))))
            }
            Self::Point | Self::Segment(_) | Self::Cuboid(_) => {
                exact::square((self.bounds().max + point.abs()).to_bits())
            }
        }
    }

    /// The least width in steps, rounded down. A hull's may saturate from `enough` up, which is at most 128.
    pub(crate) fn least_width(&self, enough: u32) -> u32 {
        match *self {
            Self::Point | Self::Segment(_) | Self::Triangle(_) => 0,
            Self::Cuboid([x, y, z]) => 2 * x.min(y).min(z) as u32,
            Self::Curved(curved) => {
                let across =
                    exact::mul(2 * curved.radius, curved.side_normal()[0]) >> exact::UNIT_BITS;
                (across as u32).min(2 * curved.half_height as u32)
            }
            Self::Hull(hull) => {
                hull.scale().map_or(hull.least_width(), |scale| hull.scaled_width(scale, enough))
            }
        }
    }
}

impl Convex<'_> {
    /// Whether only an even scale keeps it of its kind.
    pub(crate) fn is_round(&self) -> bool {
        self.radius > 0 || matches!(self.core, Core::Curved(_))
    }

    /// At a scale that it can take, saturating. A cone still points up.
    pub(crate) fn scaled(&self, scale: &Scale) -> Self {
        let size = |extents: I3| scale.point(Vec3::from_bits(extents)).abs().to_bits();
        let core = match self.core {
            Core::Point => Core::Point,
            Core::Segment(half_height) => Core::segment(size([0, half_height, 0])[1]),
            Core::Cuboid(half_extents) => Core::Cuboid(size(half_extents)),
            Core::Triangle(corners) => {
                Core::triangle(scale.triangle(&corners.map(Vec3::from_bits)))
            }
            Core::Curved(curved) => {
                let [radius, half_height, _] = size([curved.radius, curved.half_height, 0]);
                Core::Curved(Curved { radius, half_height, ..curved })
            }
            Core::Hull(hull) => Core::Hull(hull.scaled(scale)),
        };
        Self { core, radius: scale.radius(Real::from_bits(self.radius)).to_bits() }
    }

    /// The steps from the origin to the farthest point, rounded up.
    #[inline]
    pub(crate) fn reach(&self) -> u32 {
        root::root_above(self.core.reach_squared()) + self.radius as u32
    }

    /// Whether every point lies within `steps` of the origin.
    #[inline]
    pub(crate) fn is_within(&self, steps: u32) -> bool {
        steps
            .checked_sub(self.radius as u32)
            .is_some_and(|room| self.core.reach_squared() <= u64::from(room).pow(2))
    }
}
