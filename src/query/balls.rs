//! Two spheres, straight from the lattice. They are the commonest pair, and need no working frame.

use super::path::Path;
use super::{Proximity, SweepHit};
use crate::math::Fine;
use crate::math::exact::{self, I3, STEP};
use crate::math::root::Root;
use crate::narrow::{self, Tolerance};
use crate::{Dir, Placed, Real, Shape, Vec3};

pub(super) struct Balls {
    center: Vec3,
    /// From the target's centre to the query's.
    offset: I3,
    target_radius: Real,
    query_radius: Real,
}

impl Balls {
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn new(target: &Placed, query: &Placed) -> Option<Self> {
        let (Shape::Sphere(a), Shape::Sphere(b)) = (&target.shape, &query.shape) else {
            return None;
        };
        let center = target.pose.position;
        Some(Self {
            center,
            offset: query.pose.position.steps_from(center),
            target_radius: a.radius(),
            query_radius: b.radius(),
        })
    }

    fn radius(&self) -> i32 {
        self.target_radius.to_bits() + self.query_radius.to_bits()
    }

    pub(super) fn touch(&self) -> bool {
        Vec3::from_bits(self.offset).is_within(self.radius().into())
    }

    #[inline]
    pub(super) fn proximity(&self, reach: Real) -> Option<Proximity<()>> {
        if !Vec3::from_bits(self.offset)
            .is_within(i64::from(self.radius()) + i64::from(reach.to_bits()) + 1)
        {
            return None;
        }
        let root = Root::of(exact::square(self.offset));
        let (length, normal) =
            root.map_or((0, Dir::Y), |root| (root.fine(), Dir::over(self.offset, root)));
        let distance = Real::from_fine(length - i64::from(self.radius()) * STEP);
        let point = self.center + normal.times(self.target_radius);
        let query_point =
            self.center + Vec3::from_bits(self.offset) - normal.times(self.query_radius);
        (distance <= reach).then_some(Proximity {
            distance,
            point,
            query_point,
            normal,
            ..Proximity::EMPTY
        })
    }

    /// Whether [`sweep`](Self::sweep) applies: the mover is not thin, and starts clear.
    pub(super) fn is_plain_sweep(&self) -> bool {
        self.query_radius.fine() >= Tolerance::Loose.least_width() / 2 && !self.touch()
    }

    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn sweep(&self, path: &Path) -> Option<SweepHit<()>> {
        let radius = self.radius();
        if !narrow::nears_origin(self.offset, path.span(), radius - 2) {
            return None;
        }
        let time = narrow::time_at_ball(self.offset, path.span(), radius);
        let travelled = time.along(path.span());
        let contact = Fine::of(self.offset) + travelled;
        let normal = Dir::of_length(contact, radius)?;
        // If the nearest lattice point is inside, the next one outward on each axis is not.
        let nearest = travelled.to_lattice();
        let is_clear =
            exact::square(exact::add(self.offset, nearest)) >= exact::mul(radius, radius) as u64;
        let outward =
            |axis: usize| travelled[axis] + contact[axis].signum() * (STEP / 2 + STEP / 32);
        let outward = Fine([outward(0), outward(1), outward(2)]).to_lattice();
        Some(SweepHit {
            distance: path.distance(time),
            fraction: path.fraction(time),
            position: path.from
                + Vec3::from_bits(core::hint::select_unpredictable(is_clear, nearest, outward)),
            point: self.center + normal.times(self.target_radius),
            normal,
            surface_normal: normal,
            ..SweepHit::EMPTY
        })
    }
}
