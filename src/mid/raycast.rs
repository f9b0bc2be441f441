//! The queries of a ray against one placed shape.

use core::borrow::Borrow;

use super::found::Collector;
use super::local_ray::{Ends, Local, Meeting};
use super::path::Path;
use super::{Found, PieceId, Placed, Ray, RayHit, Shape};
use crate::math::lanes::{self, Job, Lanes};
use crate::spatial::Reach;
use crate::stack::in_own_frame;
use crate::{Mesh, Real};

/// How a query reaches the pieces of a shape.
trait Route: Copy {
    /// Whether each first hit so far is made in full. Its roots and divisions then run side by side.
    const IS_EAGER: bool;

    /// Visits each piece that the ray meets, at least those within the least reach given so far.
    fn walk(self, local: &Local, reach: Reach, visit: impl FnMut(&Meeting) -> Option<Reach>);

    fn number(self, shape: &Shape, slot: u32) -> Option<u32>;

    fn hit(self, local: &Local, path: &Path, meeting: &Meeting) -> RayHit<()>;
}

/// One walk for all visitors, with its steps kept apart to save flash and stack.
#[derive(Clone, Copy)]
struct AnyShape;

impl Route for AnyShape {
    const IS_EAGER: bool = false;

    #[inline(always)]
    fn walk(self, local: &Local, reach: Reach, mut visit: impl FnMut(&Meeting) -> Option<Reach>) {
        match local.shape {
            Shape::Mesh(mesh) => local.walk_mesh(mesh, reach, &mut visit),
            Shape::Heightfield(field) => local.walk_heightfield(field, reach, &mut visit),
            _ => local.walk_solids(reach, &mut visit),
        }
    }

    #[inline]
    fn number(self, shape: &Shape, slot: u32) -> Option<u32> {
        shape.piece_id(slot).number()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn hit(self, local: &Local, path: &Path, meeting: &Meeting) -> RayHit<()> {
        local.hit(path, meeting, local.shape.piece_id(meeting.slot))
    }
}

/// A `wide` mesh. Each query is one function for each instruction set, without what it never reads.
#[derive(Clone, Copy)]
struct WideMesh<'a, L>(L, Mesh<'a>);

impl<L: Lanes> Route for WideMesh<'_, L> {
    const IS_EAGER: bool = true;

    #[inline(always)]
    fn walk(self, local: &Local, reach: Reach, visit: impl FnMut(&Meeting) -> Option<Reach>) {
        self.1.pierce(self.0, [local.from, local.to], reach, local.each_triangle(visit));
    }

    #[cold]
    #[inline(never)]
    fn number(self, _: &Shape, slot: u32) -> Option<u32> {
        Some(self.1.label(slot).0)
    }

    #[inline(always)]
    fn hit(self, local: &Local, path: &Path, meeting: &Meeting) -> RayHit<()> {
        let (triangle, material) = self.1.label(meeting.slot);
        local.hit(path, meeting, PieceId { part: None, triangle: Some(triangle), material })
    }
}

/// What is asked of a ray.
trait Query {
    type Answer;

    fn answer<R: Route>(self, placed: &Placed, route: R) -> Self::Answer;
}

/// Whether it hits.
struct Any<'r>(&'r Ends);

impl Query for Any<'_> {
    type Answer = bool;

    #[inline(always)]
    fn answer<R: Route>(self, placed: &Placed, route: R) -> bool {
        let mut any = false;
        route.walk(
            &Local::new(placed, self.0),
            Reach::ALL,
            #[inline(always)]
            |_| {
                any = true;
                None
            },
        );
        any
    }
}

/// What a function makes of its first hit, if the distance of that is at most a limit.
struct First<'r, F>(&'r Ray, Real, F);

impl<T, F: FnOnce(RayHit<()>) -> T> Query for First<'_, F> {
    type Answer = Option<T>;

    #[inline(always)]
    fn answer<R: Route>(self, placed: &Placed, route: R) -> Self::Answer {
        let Self(ray, mut limit, finish) = self;
        let local = Local::new(placed, &Ends::of(ray)?);
        let (mut best, mut hit) = (None::<Meeting>, None);
        route.walk(
            &local,
            ray.reach_at(limit),
            #[inline(always)]
            |meeting| {
                let distance = ray.path.distance(meeting.time());
                let is_first = match &best {
                    Some(best) if distance == limit => {
                        route.number(&placed.shape, meeting.slot)
                            < route.number(&placed.shape, best.slot)
                    }
                    _ => distance <= limit,
                };
                if !is_first {
                    return Some(Reach::ALL);
                }
                (best, limit) = (Some(*meeting), distance);
                if R::IS_EAGER {
                    hit = Some(route.hit(&local, &ray.path, meeting));
                }
                Some(ray.path.reach_past(meeting.time(), distance))
            },
        );
        if R::IS_EAGER {
            return hit.map(finish);
        }
        in_own_frame(|| Some(finish(route.hit(&local, &ray.path, best.as_ref()?))))
    }
}

struct OnWideMesh<'a, Q>(&'a Placed<'a>, &'a Mesh<'a>, Q);

impl<Q: Query> Job for OnWideMesh<'_, Q> {
    type Output = Q::Answer;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Q::Answer {
        self.2.answer(self.0, WideMesh(lanes, *self.1))
    }
}

impl Placed<'_> {
    /// The ray's first hit.
    #[inline]
    pub fn raycast(&self, ray: impl Borrow<Ray>) -> Option<RayHit<()>> {
        self.first_hit(ray.borrow())
    }

    /// Whether the ray hits at all. It is quicker than finding where.
    #[inline]
    pub fn raycast_any(&self, ray: impl Borrow<Ray>) -> bool {
        Ends::of(ray.borrow()).is_some_and(|ends| self.meets(&ends))
    }

    /// The ray's first hit on each piece.
    pub fn raycast_all<'b>(
        &self,
        ray: impl Borrow<Ray>,
        hits: &'b mut [RayHit<()>],
    ) -> Found<'b, RayHit<()>> {
        let mut hits = Collector::new(hits);
        self.each_ray_hit(ray.borrow(), &mut |hit| hits.push(hit));
        hits.finish()
    }

    fn first_hit(&self, ray: &Ray) -> Option<RayHit<()>> {
        self.raycast_within(ray, Real::MAX, core::convert::identity)
    }

    /// What `finish` makes of the first hit, if its distance is at most `limit`.
    #[inline]
    pub(crate) fn raycast_within<T>(
        &self,
        ray: &Ray,
        limit: Real,
        finish: impl FnOnce(RayHit<()>) -> T,
    ) -> Option<T> {
        self.ask(First(ray, limit, finish))
    }

    /// The first hit on each piece, in any order.
    pub(crate) fn each_ray_hit(&self, ray: &Ray, visit: &mut dyn FnMut(RayHit<()>)) {
        let Some(ends) = &Ends::of(ray) else { return };
        let local = Local::new(self, ends);
        AnyShape.walk(&local, Reach::ALL, |meeting| {
            visit(AnyShape.hit(&local, &ray.path, meeting));
            Some(Reach::ALL)
        });
    }

    fn meets(&self, ends: &Ends) -> bool {
        self.ask(Any(ends))
    }

    #[inline(always)]
    fn ask<Q: Query>(&self, query: Q) -> Q::Answer {
        match &self.shape {
            Shape::Mesh(mesh) if mesh.culls_patches() => lanes::run(OnWideMesh(self, mesh, query)),
            _ => self.ask_any_shape(query),
        }
    }

    #[cfg_attr(target_os = "none", inline(always))]
    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn ask_any_shape<Q: Query>(&self, query: Q) -> Q::Answer {
        query.answer(self, AnyShape)
    }
}
