//! A ray in one shape's own frame, and where it meets that shape's pieces.
//!
//! Each end moves into the frame once, on its own, so two rays that share an end still do there,
//! and every triangle of a mesh sees the same segment.

use super::path::Path;
use super::pieces::{Part, PieceId};
use super::{CULL_MARGIN, Placed, Ray, RayHit, Shape};
use crate::convex::{Convex, Core};
use crate::math::basis::Basis;
use crate::math::exact::{self, I3};
use crate::math::time::Time;
use crate::narrow::{self, Crossing, Entry, Piece, Placement};
use crate::spatial::{Cast, Reach};
use crate::stack::{self, in_own_frame};
use crate::{Dir, Heightfield, Mesh, Pose, Rotation, Status, Vec3};

/// Where the ray meets a piece, before the work of a full hit is spent on it.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub(super) slot: u32,
    with: With,
}

impl Meeting {
    #[inline(always)]
    pub(super) fn time(&self) -> Time {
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
pub(super) struct Local<'r> {
    pub(super) shape: &'r Shape<'r>,
    /// `None` if the shape is not turned, or is a sphere.
    rotation: Option<&'r Rotation>,
    pub(super) from: I3,
    pub(super) to: I3,
    skips_back_faces: bool,
}

/// All of a ray that decides what it meets. Unlike its length, this is free to make.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    from: Vec3,
    to: Vec3,
    skips_back_faces: bool,
}

impl Ends {
    #[inline(always)]
    pub(super) fn of(&Ray { path, is_empty, skips_back_faces }: &Ray) -> Option<Self> {
        (!is_empty).then_some(Self { from: path.from, to: path.to, skips_back_faces })
    }
}

impl<'r> Local<'r> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn new(placed: &'r Placed<'r>, &Ends { from, to, skips_back_faces }: &Ends) -> Self {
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
    pub(super) fn each_triangle(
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
    pub(super) fn walk_mesh(&self, mesh: &Mesh, reach: Reach, visit: Visit) {
        mesh.cast(&self.segment(), reach, self.each_triangle(visit));
    }

    #[inline(never)]
    pub(super) fn walk_heightfield(&self, field: &Heightfield, reach: Reach, visit: Visit) {
        field.cast(&self.segment(), reach, self.each_triangle(visit));
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn walk_solids(&self, reach: Reach, visit: Visit) {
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
    pub(super) fn hit(&self, path: &Path, meeting: &Meeting, id: PieceId) -> RayHit<()> {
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
