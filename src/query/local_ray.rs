//! A ray in one shape's own frame, and where it meets that shape's pieces.
//!
//! Each end moves into the frame once, on its own, so two rays that share an end still do there,
//! and every triangle of a mesh sees the same segment.

use super::path::Path;
use super::{CULL_MARGIN, Ray, RayHit, cells};
use crate::convex::{Convex, Core};
use crate::math::Fine;
use crate::math::basis::Basis;
use crate::math::exact::{self, I3};
use crate::math::time::Time;
use crate::narrow::{self, Crossing, Piece, Placement, RayEntry};
use crate::shape::{ConvexPart, Element, Form, Surface};
use crate::small::{self, Trail, in_own_frame};
use crate::spatial::{Cast, Reach, Visit};
use crate::{Dir, PieceId, Placed, Pose, Rotation, Shape, Status, Vec3};

/// Where the ray meets a piece, before the work of a full hit is spent on it.
#[derive(Clone, Copy)]
pub(super) struct Intersection {
    pub(super) slot: u32,
    with: MetWith,
}

impl Intersection {
    #[inline(always)]
    pub(super) fn time(&self) -> Time {
        match &self.with {
            MetWith::Triangle(crossing) => crossing.time,
            MetWith::Solid(entry) => entry.time,
        }
    }

    /// Whether it is on the back of a triangle.
    pub(super) fn is_from_behind(&self) -> bool {
        matches!(&self.with, MetWith::Triangle(crossing) if crossing.back_face)
    }

    pub(super) fn started_inside(&self) -> bool {
        matches!(&self.with, MetWith::Solid(entry) if entry.status.started_inside())
    }

    /// Takes its normal from a part's own frame to the shape's.
    #[inline(never)]
    fn turn(&mut self, rotation: Rotation) {
        let turn = Placement::new(Fine::ZERO, rotation);
        match &mut self.with {
            MetWith::Triangle(crossing) => {
                let front = Dir::from_long(crossing.normal).map(|front| turn.dir(front).to_bits());
                crossing.normal = exact::widen(front.unwrap_or_default());
            }
            MetWith::Solid(entry) => entry.normal = turn.dir(entry.normal),
        }
    }
}

/// A convex piece, and the ray in that piece's own frame.
struct Solid<'a> {
    /// Or else the normal of a plane.
    piece: Result<Piece<'a>, Dir>,
    /// From that frame to the shape's.
    rotation: Rotation,
    from: I3,
    to: I3,
}

impl Solid<'_> {
    #[inline(always)]
    fn offer(&self, slot: u32, with: MetWith, visit: VisitIntersection) -> Option<Reach> {
        let mut found = Intersection { slot, with };
        if !self.rotation.is_identity() {
            found.turn(self.rotation);
        }
        visit(&found)
    }
}

/// Its normal is in the shape's own frame.
#[derive(Clone, Copy)]
enum MetWith {
    Triangle(Crossing),
    Solid(RayEntry),
}

pub(super) type VisitIntersection<'v> = &'v mut dyn FnMut(&Intersection) -> Option<Reach>;

/// A ray in a shape's own frame.
pub(super) struct LocalRay<'r> {
    shape: &'r Shape<'r>,
    /// `None` if the shape is not turned, or is a sphere.
    rotation: Option<&'r Rotation>,
    from: I3,
    to: I3,
    skips_back_faces: bool,
}

impl<'r> LocalRay<'r> {
    /// `None` if no part of the ray is in the world.
    #[cfg_attr(compact, inline(never))]
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn new(placed: &'r Placed<'r>, ray: &Ray) -> Option<Self> {
        Self::with_basis(placed, ray).map(|(local, _)| local)
    }

    #[inline(always)]
    fn with_basis(placed: &'r Placed<'r>, ray: &Ray) -> Option<(Self, Option<Basis>)> {
        let Placed { shape, pose: Pose { position, rotation } } = placed;
        let Ray { path, is_empty: false, skips_back_faces } = *ray else { return None };
        let (mut from, mut to) = (path.from.steps_from(*position), path.to.steps_from(*position));
        let rotation =
            Some(rotation).filter(|it| !it.is_identity() && !matches!(shape, Shape::Sphere(_)));
        let basis = rotation.map(|&rotation| Basis::new(rotation));
        if let Some(basis) = &basis {
            let back = basis.inverse();
            (from, to) = (back.turn(from), back.turn(to));
        }
        Some((Self { shape, rotation, from, to, skips_back_faces }, basis))
    }

    /// The same segment from its other end.
    pub(super) fn reversed(&self) -> Self {
        Self { from: self.to, to: self.from, ..*self }
    }

    /// Visits each piece that the ray meets, at least those within the least reach given so far.
    #[inline(always)]
    pub(super) fn walk(&self, reach: Reach, mut visit: impl FnMut(&Intersection) -> Option<Reach>) {
        match self.shape {
            // The visitor is compiled into this walk, without what it never reads.
            Shape::Mesh(mesh) if mesh.culls_patches() => {
                mesh.thin_raycast([self.from, self.to], reach, self.each_triangle(visit));
            }
            _ => self.walk_any_shape(reach, &mut visit),
        }
    }

    /// The same in one copy for all visitors.
    #[cfg_attr(compact, inline(always))]
    pub(super) fn walk_any_shape(&self, reach: Reach, visit: VisitIntersection) {
        if self.shape.cells().is_some() {
            self.walk_cells(reach, visit);
        } else {
            self.walk_pieces(reach, visit);
        }
    }

    /// The same, with each cell of voxels as a solid of its own.
    #[inline(always)]
    pub(super) fn walk_pieces(&self, reach: Reach, visit: VisitIntersection) {
        if !self.walk_surface(reach, visit) {
            self.walk_solids(reach, visit);
        }
    }

    /// Visits each place where the ray enters the solid that voxels make.
    #[inline(never)]
    fn walk_cells(&self, reach: Reach, visit: VisitIntersection) {
        let Some(cells) = &self.shape.cells() else { return };
        cells.raycast(&self.segment(), reach, |index| {
            match cells::ray_entry(cells, index, &self.from, &self.to) {
                Some(entry) if !self.skips(&entry, &self.from, &self.to) => {
                    visit(&Intersection { slot: cells.slot(index), with: MetWith::Solid(entry) })
                }
                _ => Some(Reach::ALL),
            }
        });
    }

    /// Whether the ray is leaving a solid that it is to pass then.
    #[inline(always)]
    fn skips(&self, entry: &RayEntry, from: &I3, to: &I3) -> bool {
        self.skips_back_faces
            && (entry.status == Status::StartedInside
                || entry.time == Time::START
                    && exact::dot(exact::sub(*to, *from), entry.normal.to_bits()) > 0)
    }

    /// Tells whether the shape is a surface.
    #[inline(never)]
    fn walk_surface(&self, reach: Reach, visit: VisitIntersection) -> bool {
        let walk = |surface: Surface| {
            surface.cast(&self.segment(), reach, Trail::NONE, self.each_triangle(visit))
        };
        self.shape.surface().map(walk).is_some()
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
        mut visit: impl FnMut(&Intersection) -> Option<Reach>,
    ) -> impl FnMut(&[Vec3; 3], u32) -> Option<Reach> {
        #[inline(always)]
        move |corners, slot| {
            let mut found = Intersection { slot, with: MetWith::Triangle(Crossing::BLANK) };
            let MetWith::Triangle(crossing) = &mut found.with else { return None };
            if self.crosses(crossing, corners) { visit(&found) } else { Some(Reach::ALL) }
        }
    }

    #[cfg_attr(compact, inline(never))]
    fn walk_solids(&self, reach: Reach, visit: VisitIntersection) {
        let walk = |reach, trail: Trail, found: Visit<Reach>| match self.shape.form() {
            Form::Convex(_) | Form::Plane(_) => _ = found(0),
            Form::Parts(parts) => {
                parts.cast(
                    &Cast { extent: Vec3::splat(CULL_MARGIN), ..self.segment() },
                    reach,
                    trail,
                    found,
                );
            }
            // `walk_surface` has taken it.
            Form::Surface(_) => {}
        };
        small::each_found(reach, walk, |slot| self.visit_solid(slot, visit));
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

    /// Visits the intersection with the piece in a slot, if there is one.
    #[inline(always)]
    pub(super) fn visit_solid(&self, slot: u32, visit: VisitIntersection) -> Option<Reach> {
        let solid = self.solid(slot);
        let (from, to) = (&solid.from, &solid.to);
        let mut entry = RayEntry::BLANK;
        let is_met = match &solid.piece {
            Ok(Piece { core: Core::Triangle(corners), radius: 0, .. }) => {
                return in_own_frame(|| {
                    match narrow::ray_crosses(*from, exact::sub(*to, *from), *corners) {
                        Some(crossing) if self.admits(&crossing) => {
                            solid.offer(slot, MetWith::Triangle(crossing), visit)
                        }
                        _ => Some(Reach::ALL),
                    }
                });
            }
            Err(normal) => in_own_frame(|| {
                narrow::ray_enters_plane(*from, *to, *normal).map(|it| entry = it).is_some()
            }),
            Ok(piece) => narrow::ray_enters(from, to, piece, &mut entry),
        };
        if !is_met {
            return Some(Reach::ALL);
        }
        in_own_frame(|| {
            if self.skips(&entry, from, to) {
                Some(Reach::ALL)
            } else {
                solid.offer(slot, MetWith::Solid(entry), visit)
            }
        })
    }

    #[cfg_attr(compact, inline(never))]
    fn solid(&self, slot: u32) -> Solid<'r> {
        let (piece, Pose { position, rotation }) = match self.shape.element(slot) {
            Element::Convex(ConvexPart { convex, pose }) => {
                (Ok(Piece::new(convex, Placement::IDENTITY)), pose)
            }
            Element::Plane(normal) => (Err(normal), Pose::IDENTITY),
        };
        let turn = Placement::new(Fine::ZERO, rotation);
        let local = |end: I3| turn.own_vector(exact::sub(end, position.to_bits()));
        Solid { piece, rotation, from: local(self.from), to: local(self.to) }
    }

    #[cfg_attr(not(compact), inline(always))]
    #[cfg_attr(compact, inline(never))]
    pub(super) fn hit(&self, path: &Path, found: &Intersection) -> RayHit<()> {
        let hit = hit_at(path, found.time(), self.shape.piece_id(found.slot));
        match &found.with {
            MetWith::Solid(entry) => {
                RayHit { normal: self.turned(entry.normal), status: entry.status, ..hit }
            }
            MetWith::Triangle(crossing) => on_triangle(hit, path, crossing, |it| self.turned(it)),
        }
    }

    /// The hit on a shape that is one solid, with no walk, and with its rotation worked out only once.
    #[inline]
    pub(super) fn hit_on_solid(
        placed: &'r Placed<'r>,
        convex: Convex,
        ray: &Ray,
    ) -> Option<RayHit<()>> {
        let (local, basis) = Self::with_basis(placed, ray)?;
        let (Self { from, to, .. }, mut entry) = (&local, RayEntry::BLANK);
        let piece = Piece::new(convex, Placement::IDENTITY);
        if !narrow::ray_enters(from, to, &piece, &mut entry) || local.skips(&entry, from, to) {
            return None;
        }
        let normal = basis.map_or(entry.normal, |basis| basis.turn_dir(entry.normal));
        Some(RayHit {
            normal,
            status: entry.status,
            ..hit_at(&ray.path, entry.time, PieceId::WHOLE)
        })
    }
}

/// A hit that still lacks its normal.
#[inline(always)]
pub(super) fn hit_at(
    path: &Path,
    time: Time,
    PieceId { part, triangle, material }: PieceId,
) -> RayHit<()> {
    RayHit {
        distance: path.distance(time),
        fraction: path.fraction(time),
        point: path.from + Vec3::from_fine(time.along(path.span())),
        part,
        triangle,
        material,
        ..RayHit::EMPTY
    }
}

/// Finishes a hit on a triangle. `turned` takes a direction from its frame to the world.
#[inline(always)]
pub(super) fn on_triangle(
    hit: RayHit<()>,
    path: &Path,
    crossing: &Crossing,
    turned: impl FnOnce(Dir) -> Dir,
) -> RayHit<()> {
    let [x, y, z] = match Dir::from_long(crossing.normal) {
        Some(front) => turned(front).to_bits(),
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

/// The normal of a triangle with no area.
#[cold]
fn against(path: &Path) -> Dir {
    Dir::from_lattice(exact::neg(path.span())).unwrap_or(Dir::Y)
}
