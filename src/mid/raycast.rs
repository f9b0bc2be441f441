//! A ray against one placed shape.
//!
//! Each end moves into the shape's frame once, on its own, so two rays that share an end still do
//! there, and every triangle of a mesh sees the same segment.

use super::found::Collector;
use super::pair::CULL_MARGIN;
use super::pieces::{Part, PieceId};
use super::{Found, Placed, Ray, RayHit, Shape};
use crate::convex::{Convex, Core};
use crate::math::exact::{self, I3};
use crate::math::lanes::{self, Job, Lanes};
use crate::math::time::Time;
use crate::narrow::{self, Crossing, Entry, Placement};
use crate::spatial::{Cast, Reach};
use crate::{Dir, Heightfield, Mesh, Real, Status, Vec3};

/// Where the ray meets a piece, before the work of a full hit is spent on it.
#[derive(Clone, Copy)]
struct Meeting {
    slot: u32,
    with: Piece,
}

impl Meeting {
    #[inline(always)]
    fn time(&self) -> Time {
        match &self.with {
            Piece::Triangle(crossing) => crossing.time,
            Piece::Solid(entry) => entry.time,
        }
    }
}

/// Its normal is in the shape's own frame.
#[derive(Clone, Copy)]
enum Piece {
    Triangle(Crossing),
    Solid(Entry),
}

type Visit<'v> = &'v mut dyn FnMut(&Meeting) -> Option<Reach>;

/// A ray in a shape's own frame.
struct Local<'r> {
    ray: &'r Ray,
    shape: &'r Shape<'r>,
    turn: Placement,
    from: I3,
    to: I3,
}

/// A ray through a `wide` mesh.
struct Pierce<'a, V> {
    local: &'a Local<'a>,
    mesh: &'a Mesh<'a>,
    reach: Reach,
    visit: V,
}

impl<V: FnMut(&Meeting) -> Option<Reach>> Job for Pierce<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Cast { from, to, .. } = self.local.segment();
        self.mesh.pierce(lanes, [from, to], self.reach, self.local.each_triangle(self.visit));
    }
}

impl Placed<'_> {
    /// The ray's first hit.
    #[inline]
    pub fn raycast(&self, ray: &Ray) -> Option<RayHit<()>> {
        self.raycast_within(ray, Real::MAX)
    }

    /// Whether the ray hits at all. It is quicker than finding where.
    pub fn raycast_any(&self, ray: &Ray) -> bool {
        let mut any = false;
        Local::new(self, ray).walk(
            Reach::ALL,
            #[inline(always)]
            |_| {
                any = true;
                None
            },
        );
        any
    }

    /// The ray's first hit on each piece.
    pub fn raycast_all<'b>(&self, ray: &Ray, hits: &'b mut [RayHit<()>]) -> Found<'b, RayHit<()>> {
        let mut hits = Collector::new(hits);
        self.each_ray_hit(ray, &mut |hit| hits.push(hit));
        hits.finish()
    }

    /// The first hit, if its distance is at most `limit`.
    pub(crate) fn raycast_within(&self, ray: &Ray, mut limit: Real) -> Option<RayHit<()>> {
        let local = Local::new(self, ray);
        let mut best: Option<Meeting> = None;
        local.walk(
            ray.reach_at(limit),
            #[inline(always)]
            |meeting| {
                let distance = ray.path.distance(meeting.time());
                let number = |meeting: &Meeting| self.shape.piece_id(meeting.slot).number();
                if distance < limit
                    || (distance == limit
                        && best.as_ref().is_none_or(|best| number(meeting) < number(best)))
                {
                    (best, limit) = (Some(*meeting), distance);
                }
                Some(ray.reach_at(limit))
            },
        );
        best.as_ref().map(|meeting| local.hit(meeting))
    }

    /// The first hit on each piece, in any order.
    pub(crate) fn each_ray_hit(&self, ray: &Ray, visit: &mut dyn FnMut(RayHit<()>)) {
        let local = Local::new(self, ray);
        local.walk(Reach::ALL, |meeting| {
            visit(local.hit(meeting));
            Some(Reach::ALL)
        });
    }
}

impl<'r> Local<'r> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn new(placed: &'r Placed<'r>, ray: &'r Ray) -> Self {
        let is_round = matches!(placed.shape, Shape::Sphere(_));
        let turn = if is_round {
            Placement::IDENTITY
        } else {
            Placement::new([0; 3], placed.pose.rotation)
        };
        let local = |end: Vec3| turn.own_vector(end.steps_from(placed.pose.position));
        Self { ray, shape: &placed.shape, from: local(ray.path.from), to: local(ray.path.to), turn }
    }

    /// Visits each piece that the ray meets, at least those within the reach that the visitor last gave.
    ///
    /// A mesh gets a walk of its own for each visitor, which leaves out what that one never reads.
    /// Firmware has one for all, and keeps the other steps apart to save stack.
    #[inline(always)]
    fn walk(&self, reach: Reach, mut visit: impl FnMut(&Meeting) -> Option<Reach>) {
        match self.shape {
            _ if self.ray.is_empty => {}
            Shape::Mesh(mesh) if mesh.culls_patches() => {
                lanes::run(Pierce { local: self, mesh, reach, visit })
            }
            Shape::Mesh(mesh) => self.walk_mesh(mesh, reach, &mut visit),
            Shape::Heightfield(field) => self.walk_heightfield(field, reach, &mut visit),
            _ => self.walk_solids(reach, &mut visit),
        }
    }

    #[inline(always)]
    fn segment(&self) -> Cast {
        Cast::segment(Vec3::from_bits(self.from), Vec3::from_bits(self.to))
    }

    /// A surface's visitor. The surface keeps the least reach that it has been given.
    #[inline(always)]
    fn each_triangle(
        &self,
        mut visit: impl FnMut(&Meeting) -> Option<Reach>,
    ) -> impl FnMut(([Vec3; 3], u32)) -> Option<Reach> {
        #[inline(always)]
        move |(corners, slot)| {
            let mut meeting = Meeting { slot, with: Piece::Triangle(Crossing::BLANK) };
            let Piece::Triangle(crossing) = &mut meeting.with else { return None };
            if self.crosses(crossing, &corners) { visit(&meeting) } else { Some(Reach::ALL) }
        }
    }

    #[inline(never)]
    fn walk_mesh(&self, mesh: &Mesh, reach: Reach, visit: Visit) {
        mesh.cast(&self.segment(), reach, self.each_triangle(visit));
    }

    #[inline(never)]
    fn walk_heightfield(&self, field: &Heightfield, reach: Reach, visit: Visit) {
        field.cast(&self.segment(), reach, self.each_triangle(visit));
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn walk_solids(&self, reach: Reach, visit: Visit) {
        let mut offer =
            |meeting: Option<Meeting>| meeting.as_ref().map_or(Some(Reach::ALL), &mut *visit);
        if let Some(convex) = self.shape.convex() {
            offer(self.convex(self.from, self.to, &convex, 0));
        } else if let Shape::Plane(plane) = self.shape {
            let entry = narrow::ray_enters_plane(self.from, self.to, plane.normal());
            offer(self.solid(entry, exact::sub(self.to, self.from), 0));
        } else if let Shape::Compound(_) | Shape::Points(_) = self.shape {
            let cast = Cast { extent: Vec3::splat(CULL_MARGIN), ..self.segment() };
            self.shape
                .walk_cast(&cast, reach, &mut |part| offer(self.part(part)).map(|reach| reach.0));
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn crosses(&self, crossing: &mut Crossing, [a, b, c]: &[Vec3; 3]) -> bool {
        let sides = &mut [exact::sub(a.to_bits(), self.from), b.steps_from(*a), c.steps_from(*a)];
        crossing.find(&exact::sub(self.to, self.from), sides) && self.admits(crossing)
    }

    #[inline(always)]
    fn admits(&self, crossing: &Crossing) -> bool {
        !(crossing.back_face && self.ray.skips_back_faces)
    }

    #[inline]
    fn solid(&self, entry: Option<Entry>, span: I3, slot: u32) -> Option<Meeting> {
        let entry = entry?;
        let is_leaving = || {
            entry.status == Status::StartedInside
                || (entry.time == Time::START && exact::dot(span, entry.normal.to_bits()) > 0)
        };
        (!(self.ray.skips_back_faces && is_leaving()))
            .then_some(Meeting { slot, with: Piece::Solid(entry) })
    }

    #[inline]
    fn convex(&self, from: I3, to: I3, convex: &Convex, slot: u32) -> Option<Meeting> {
        match *convex {
            Convex { core: Core::Triangle(corners), radius: 0 } => {
                let crossing = narrow::ray_crosses(from, exact::sub(to, from), corners)?;
                self.admits(&crossing).then_some(Meeting { slot, with: Piece::Triangle(crossing) })
            }
            _ => self.solid(narrow::ray_enters(from, to, convex), exact::sub(to, from), slot),
        }
    }

    fn part(&self, part: &Part) -> Option<Meeting> {
        let turn = Placement::new([0; 3], part.pose.rotation);
        let local = |end: I3| turn.own_vector(exact::sub(end, part.pose.position.to_bits()));
        let mut meeting = self.convex(local(self.from), local(self.to), &part.convex, part.slot)?;
        match &mut meeting.with {
            Piece::Triangle(crossing) => {
                let front = Dir::from_long(crossing.normal).map(|front| turn.dir(front).to_bits());
                crossing.normal = exact::widen(front.unwrap_or_default());
            }
            Piece::Solid(entry) => entry.normal = turn.dir(entry.normal),
        }
        Some(meeting)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn hit(&self, meeting: &Meeting) -> RayHit<()> {
        let (path, time) = (&self.ray.path, meeting.time());
        let PieceId { part, triangle, material } = self.shape.piece_id(meeting.slot);
        let point = path.from + Vec3::from_fine(time.vector(exact::to_fine(path.span())));
        let hit = RayHit {
            distance: path.distance(time),
            fraction: path.fraction(time),
            point,
            part,
            triangle,
            material,
            ..RayHit::BLANK
        };
        match &meeting.with {
            Piece::Solid(entry) => {
                RayHit { normal: self.turn.dir(entry.normal), status: entry.status, ..hit }
            }
            Piece::Triangle(crossing) => {
                let front = Dir::from_long(crossing.normal);
                let normal = match front.map(|front| self.turn.dir(front)) {
                    Some(front) if crossing.back_face => -front,
                    Some(front) => front,
                    None => Dir::from_lattice(exact::neg(path.span())).unwrap_or(Dir::Y),
                };
                RayHit {
                    normal,
                    barycentrics: Some(crossing.barycentrics()),
                    back_face: crossing.back_face,
                    ..hit
                }
            }
        }
    }
}
