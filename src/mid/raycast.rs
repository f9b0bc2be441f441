//! A ray against one placed shape.
//!
//! Each end moves into the shape's frame once, on its own, so two rays that share an end still do
//! there, and every triangle of a mesh sees the same segment.

use core::borrow::Borrow;

use super::CULL_MARGIN;
use super::found::Collector;
use super::path::Path;
use super::pieces::{Part, PieceId};
use super::{Found, Placed, Ray, RayHit, Shape};
use crate::convex::{Convex, Core};
use crate::math::basis::Basis;
use crate::math::exact::{self, I3};
use crate::math::lanes::{self, Job, Lanes};
use crate::math::time::Time;
use crate::narrow::{self, Crossing, Entry, Piece, Placement};
use crate::spatial::{Cast, Reach};
use crate::stack::{self, in_own_frame};
use crate::{Dir, Heightfield, Mesh, Pose, Real, Rotation, Status, Vec3};

/// Where the ray meets a piece, before the work of a full hit is spent on it.
#[derive(Clone, Copy)]
struct Meeting {
    slot: u32,
    with: With,
}

impl Meeting {
    #[inline(always)]
    fn time(&self) -> Time {
        match &self.with {
            With::Triangle(crossing) => crossing.time,
            With::Solid(entry) => entry.time,
        }
    }

    /// Takes its normal from a part's own frame to the shape's.
    #[inline(never)]
    fn turn(&mut self, rotation: Rotation) {
        let turn = Placement::new([0; 3], rotation);
        match &mut self.with {
            With::Triangle(crossing) => {
                let front = Dir::from_long(crossing.normal).map(|front| turn.dir(front).to_bits());
                crossing.normal = exact::widen(front.unwrap_or_default());
            }
            With::Solid(entry) => entry.normal = turn.dir(entry.normal),
        }
    }
}

/// A convex piece, and the ray in that piece's own frame.
struct Solid<'a> {
    piece: Piece<'a>,
    /// From that frame to the shape's.
    rotation: Rotation,
    from: I3,
    to: I3,
}

impl Solid<'_> {
    #[inline(always)]
    fn offer(&self, slot: u32, with: With, visit: Visit) -> Option<Reach> {
        let mut meeting = Meeting { slot, with };
        if !self.rotation.is_identity() {
            meeting.turn(self.rotation);
        }
        visit(&meeting)
    }
}

/// Its normal is in the shape's own frame.
#[derive(Clone, Copy)]
enum With {
    Triangle(Crossing),
    Solid(Entry),
}

type Visit<'v> = &'v mut dyn FnMut(&Meeting) -> Option<Reach>;

/// A ray in a shape's own frame.
struct Local<'r> {
    shape: &'r Shape<'r>,
    /// `None` if the shape is not turned, or is a sphere.
    rotation: Option<&'r Rotation>,
    from: I3,
    to: I3,
    skips_back_faces: bool,
}

/// All of a ray that decides what it meets. Unlike its length, this is free to make.
#[derive(Clone, Copy)]
struct Ends {
    from: Vec3,
    to: Vec3,
    skips_back_faces: bool,
}

impl Ends {
    #[inline(always)]
    fn of(&Ray { path, is_empty, skips_back_faces }: &Ray) -> Option<Self> {
        (!is_empty).then_some(Self { from: path.from, to: path.to, skips_back_faces })
    }
}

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

impl<'r> Local<'r> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn new(placed: &'r Placed<'r>, &Ends { from, to, skips_back_faces }: &Ends) -> Self {
        let Placed { shape, pose: Pose { position, rotation } } = placed;
        let (mut from, mut to) = (from.steps_from(*position), to.steps_from(*position));
        let rotation =
            Some(rotation).filter(|it| !it.is_identity() && !matches!(shape, Shape::Sphere(_)));
        if let Some(&rotation) = rotation {
            let back = Basis::new(rotation).inverse();
            (from, to) = (back.turn(from), back.turn(to));
        }
        Self { shape, rotation, from, to, skips_back_faces }
    }

    /// A direction of the shape's frame in the world.
    #[inline(always)]
    fn turned(&self, direction: Dir) -> Dir {
        match self.rotation {
            Some(&rotation) => Basis::new(rotation).turn_dir(direction),
            None => direction,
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
            let mut meeting = Meeting { slot, with: With::Triangle(Crossing::BLANK) };
            let With::Triangle(crossing) = &mut meeting.with else { return None };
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

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn walk_solids(&self, reach: Reach, visit: Visit) {
        if !stack::IS_SCARCE && !self.shape.has_parts() {
            self.visit_solid(0, visit);
            return;
        }
        let walk = |reach: u32, found: &mut dyn FnMut(u32) -> Option<u32>| {
            if self.shape.has_parts() {
                let cast = Cast { extent: Vec3::splat(CULL_MARGIN), ..self.segment() };
                self.shape.cast_slots(&cast, None, Reach(reach), found);
            } else {
                found(0);
            }
        };
        stack::each_found(reach.0, walk, |slot| self.visit_solid(slot, visit).map(|reach| reach.0));
    }

    #[inline(always)]
    fn crosses(&self, crossing: &mut Crossing, [a, b, c]: &[Vec3; 3]) -> bool {
        let sides = &mut [exact::sub(a.to_bits(), self.from), b.steps_from(*a), c.steps_from(*a)];
        crossing.find(&exact::sub(self.to, self.from), sides) && self.admits(crossing)
    }

    #[inline(always)]
    fn admits(&self, crossing: &Crossing) -> bool {
        !(crossing.back_face && self.skips_back_faces)
    }

    /// Visits the meeting with the piece in a slot, if there is one.
    #[inline(always)]
    fn visit_solid(&self, slot: u32, visit: Visit) -> Option<Reach> {
        let solid = self.solid(slot);
        let (from, to) = (&solid.from, &solid.to);
        let mut entry = Entry::BLANK;
        let is_met = match (self.shape, &solid.piece) {
            (_, Piece { core: Core::Triangle(corners), radius: 0, .. }) => {
                return in_own_frame(|| {
                    match narrow::ray_crosses(*from, exact::sub(*to, *from), *corners) {
                        Some(crossing) if self.admits(&crossing) => {
                            solid.offer(slot, With::Triangle(crossing), visit)
                        }
                        _ => Some(Reach::ALL),
                    }
                });
            }
            (Shape::Plane(plane), _) => in_own_frame(|| {
                narrow::ray_enters_plane(*from, *to, plane.normal()).map(|it| entry = it).is_some()
            }),
            (_, piece) => narrow::ray_enters(from, to, piece, &mut entry),
        };
        if !is_met {
            return Some(Reach::ALL);
        }
        in_own_frame(|| {
            let is_leaving = || {
                entry.status == Status::StartedInside
                    || (entry.time == Time::START
                        && exact::dot(exact::sub(*to, *from), entry.normal.to_bits()) > 0)
            };
            if self.skips_back_faces && is_leaving() {
                Some(Reach::ALL)
            } else {
                solid.offer(slot, With::Solid(entry), visit)
            }
        })
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn solid(&self, slot: u32) -> Solid<'r> {
        let piece = |convex| Piece::new(convex, Placement::IDENTITY);
        if !self.shape.has_parts() {
            let piece = piece(self.shape.convex().unwrap_or(Convex::POINT));
            return Solid { piece, rotation: Rotation::IDENTITY, from: self.from, to: self.to };
        }
        let Part { convex, pose: Pose { position, rotation } } = self.shape.part(slot);
        let turn = Placement::new([0; 3], rotation);
        let local = |end: I3| turn.own_vector(exact::sub(end, position.to_bits()));
        Solid { piece: piece(convex), rotation, from: local(self.from), to: local(self.to) }
    }

    #[inline(always)]
    fn hit(&self, path: &Path, meeting: &Meeting, id: PieceId) -> RayHit<()> {
        let (time, PieceId { part, triangle, material }) = (meeting.time(), id);
        let point = path.from + Vec3::from_fine(time.vector(exact::to_fine(path.span())));
        let hit = RayHit {
            distance: path.distance(time),
            fraction: path.fraction(time),
            point,
            part,
            triangle,
            material,
            ..RayHit::EMPTY
        };
        match &meeting.with {
            With::Solid(entry) => {
                RayHit { normal: self.turned(entry.normal), status: entry.status, ..hit }
            }
            With::Triangle(crossing) => {
                let [x, y, z] = match Dir::from_long(crossing.normal) {
                    Some(front) => self.turned(front).to_bits(),
                    None => against(path).to_bits(),
                };
                // A product, because which side is met cannot be predicted.
                let sign = 1 - 2 * i32::from(crossing.back_face);
                let normal = Dir::trusted([sign * x, sign * y, sign * z]);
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

/// The normal of a triangle with no area.
#[cold]
fn against(path: &Path) -> Dir {
    Dir::from_lattice(exact::neg(path.span())).unwrap_or(Dir::Y)
}
