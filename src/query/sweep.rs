//! A shape that moves in a straight line against one placed shape.

use core::borrow::Borrow;

use super::balls::Balls;
use super::found::Collector;
use super::frame::{Frame, Pieces};
use super::path::Path;
use super::sunk::{self, VisitLanding};
use super::{Found, SweepHit, cells, cull};
use crate::math::Fine;
use crate::math::exact;
use crate::math::time::Time;
use crate::narrow::{self, CastResult, Obstacle, Translation};
use crate::small::in_own_frame;
use crate::spatial::{Cast, Reach};
use crate::{Aabb, Body, Dir, Error, PieceId, Placed, Real, Vec3};

/// A body and the straight motion that it is to make.
///
/// ```
/// use samehit::{Body, Cuboid, Dir, Placed, Sphere, Sweep, real, vec3};
/// let wall = Placed::new(Cuboid::new(vec3!(1, 5, 5))?, vec3!(10, 0, 0))?;
/// let ball = Body::new(Sphere::new(real!(0.5))?, vec3!(0, 0, 0))?;
/// let hit = wall.sweep(Sweep::new(ball, vec3!(20, 0, 0))?).unwrap();
/// assert_eq!((hit.position, hit.normal), (vec3!(8.5, 0, 0), Dir::NEG_X));
/// # Ok::<(), samehit::Error>(())
/// ```
#[doc(alias("shape cast", "linear cast"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Sweep<'a> {
    body: Body<'a>,
    pub(super) path: Path,
    skips_back_faces: bool,
    skips_started_inside: bool,
}

impl<'a> Sweep<'a> {
    /// `body` moving by `motion`, or by as much of it as keeps the body in the world. Fractions
    /// are of the motion that was given.
    ///
    /// # Errors
    /// [`Error::NotAMover`] for a mesh or a heightfield.
    #[cfg_attr(not(compact), inline(always))]
    pub fn new(body: Body<'a>, motion: Vec3) -> Result<Self, Error> {
        Self::keeping(body, motion, |position| body.fits_world_at(position))
    }

    /// The same, for as much of the motion as keeps the position `allowed`. The start is.
    #[cfg_attr(not(compact), inline(always))]
    pub(super) fn keeping(
        body: Body<'a>,
        motion: Vec3,
        allowed: impl Fn(Vec3) -> bool,
    ) -> Result<Self, Error> {
        if body.shape.surface().is_some() {
            return Err(Error::NotAMover);
        }
        let from = body.pose.position;
        let path = if allowed(from + motion) {
            Path::whole(from, from + motion)
        } else {
            shortened(from, motion, &allowed)
        };
        Ok(Self { body, path, skips_back_faces: false, skips_started_inside: false })
    }

    /// A mover that stays where it is.
    #[cfg_attr(compact, inline(never))]
    pub(super) fn still(body: &Body<'a>) -> Self {
        let path = Path::whole(body.pose.position, body.pose.position);
        Self { body: *body, path, skips_back_faces: false, skips_started_inside: false }
    }

    /// The same sweep, passing through triangles whose front looks the way that it moves.
    #[must_use]
    pub const fn skip_back_faces(mut self) -> Self {
        self.skips_back_faces = true;
        self
    }

    /// The same sweep, passing through pieces that it starts inside.
    #[must_use]
    pub const fn skip_started_inside(mut self) -> Self {
        self.skips_started_inside = true;
        self
    }

    /// The body at its start.
    pub const fn body(&self) -> &Body<'a> {
        &self.body
    }

    /// Where the body ends if it hits nothing.
    pub const fn end(&self) -> Vec3 {
        self.path.to
    }

    /// A cast in the world that meets the box of anything that the sweep hits.
    #[inline]
    pub(crate) fn probe(&self) -> Cast {
        cull::cast(&self.body.bounds().unwrap_or(Aabb::EMPTY), Vec3::from_bits(self.path.span()))
    }

    /// How far along the probe hits of at most this distance can lie.
    pub(crate) fn reach_at(&self, distance: Real) -> Reach {
        self.path.reach_at(distance)
    }

    /// The answer, if the closed form for two spheres gives it.
    #[cfg_attr(compact, inline(never))]
    fn of_two_balls(&self, target: &Placed<'_>) -> Option<Option<SweepHit<()>>> {
        Balls::new(target, &self.body)
            .filter(Balls::is_plain_sweep)
            .map(|balls| balls.sweep(&self.path))
    }

    /// Visits each piece's hit, at least those within the distance that the visitor last gave.
    #[cfg_attr(compact, inline(never))]
    fn walk(&self, frame: &Frame, limit: Real, visit: VisitLanding) {
        let motion = frame.frame_offset(self.path.span());
        let translation =
            Translation { motion, length: self.path.length, tolerance: frame.tolerance() };
        let (mut reach, mut result) = (self.reach_at(limit), CastResult::BLANK);
        frame.all_query_pieces(None, |query, query_slot| {
            let mut is_in_seam = false;
            let all = frame.all_along(query, &translation.motion, reach, |target, target_slot| {
                let pieces = Pieces { query, query_slot, target, target_slot };
                if self.lands(&pieces, &translation, reach.time(), &mut result)
                    && frame.target.shape.cells().is_none_or(|it| {
                        cells::lands(
                            &it,
                            &pieces,
                            translation.motion,
                            self.skips_started_inside,
                            &mut result,
                        )
                    })
                {
                    if result.status.started_inside() && sunk::is_in_seam(frame, &pieces, &result) {
                        is_in_seam = true;
                    } else {
                        reach = self.reach_at(visit(frame, &pieces, &result)?);
                    }
                }
                Some(reach)
            });
            let starts = &mut |pieces: &Pieces, result: &mut CastResult| {
                self.lands(pieces, &translation, Time::START, result)
            };
            let all =
                all && (!is_in_seam || sunk::all_in_seams(frame, query, query_slot, starts, visit));
            all.then_some(Real::MAX)
        });
    }

    /// Whether one piece stops another by `limit`, and if so where.
    #[inline(always)]
    fn lands(
        &self,
        pieces: &Pieces,
        translation: &Translation,
        limit: Time,
        result: &mut CastResult,
    ) -> bool {
        !(self.skips_back_faces && pieces.target.faces_along(translation.motion))
            && narrow::sweep(pieces.query, pieces.target, translation, limit, result).is_some()
            && !(self.skips_started_inside && result.status.started_inside())
    }

    #[inline(never)]
    fn hit(&self, frame: &Frame, pieces: &Pieces, result: &CastResult) -> SweepHit<()> {
        let (world, gap) = (frame.world(), &result.gap);
        let PieceId { part, triangle, material } = frame.target.shape.piece_id(pieces.target_slot);
        let (travelled, normal) = (result.time.along(self.path.span()), world.dir(gap.normal));
        let mut hit = SweepHit {
            distance: self.path.distance(result.time),
            fraction: self.path.fraction(result.time),
            position: self.path.from + stop(travelled, normal, result.spare),
            depth: result.depth(),
            point: world.point(gap.on_b),
            normal,
            surface_normal: normal,
            query_part: self.body.shape.piece_id(pieces.query_slot).part,
            part,
            triangle,
            material,
            status: result.status,
            ..SweepHit::EMPTY
        };
        if let Obstacle::Piece(piece) = pieces.target {
            let (mut normal, face) = (gap.normal, piece.facing(gap.normal));
            if normal != face
                && let Some(surface) = frame.target.shape.surface()
            {
                let inner = surface.inner_edges(pieces.target_slot);
                normal = narrow::cast_normal(
                    pieces.query,
                    piece,
                    inner,
                    frame.frame_offset(self.path.span()),
                    result,
                );
            }
            let face = if normal == gap.normal { face } else { normal };
            (hit.normal, hit.surface_normal) = (world.dir(normal), world.dir(face));
            hit.barycentrics = piece.barycentrics(gap.on_b);
            hit.back_face = pieces.target.faces_along(Fine(exact::widen((-face).to_bits())));
        }
        hit
    }
}

/// The allowed positions are a convex set, so halving finds where the motion leaves it.
#[cold]
fn shortened(from: Vec3, motion: Vec3, allowed: &dyn Fn(Vec3) -> bool) -> Path {
    let mut kept = Time::START;
    for bit in (Time::BITS - 33..Time::BITS).rev() {
        let time = Time(kept.0 + (1 << bit));
        if allowed(
            from + Vec3::from_bits(time.steps(exact::widen(motion.to_bits())).map(exact::saturate)),
        ) {
            kept = time;
        }
    }
    Path::part(exact::widen(from.to_bits()), exact::widen(motion.to_bits()), [Time::START, kept])
}

/// A lattice offset within a step of `ideal` on each axis, and at most `spare` behind it along
/// `normal` if there is one. A mover that has not moved stays put.
pub(super) fn stop(ideal: Fine, normal: Dir, spare: i64) -> Vec3 {
    let (mut offset, outward) = (ideal.to_lattice(), normal.to_bits());
    // Turning the frame to the world's axes may have cost a few fine units.
    let spare = spare - if normal.is_axis() { 0 } else { 16 };
    for _ in 0..3 {
        let error = Fine::of(offset) - ideal;
        if spare + error.along(outward) >= 0 {
            break;
        }
        // Of the axes that were rounded inward, the last one that lies most along the normal.
        let mut best = (0, None);
        for ((place, error), outward) in offset.iter_mut().zip(error.0).zip(outward) {
            if error.signum() * i64::from(outward.signum()) < 0 && outward.abs() >= best.0 {
                best = (outward.abs(), Some((place, outward.signum())));
            }
        }
        if let (_, Some((place, step))) = best {
            *place += step;
        }
    }
    Vec3::from_bits(offset)
}

impl Placed<'_> {
    /// Where the sweep first stops.
    pub fn sweep<'q>(&self, sweep: impl Borrow<Sweep<'q>>) -> Option<SweepHit<()>> {
        self.sweep_within(sweep.borrow(), Real::MAX)
    }

    /// Whether the sweep hits at all.
    pub fn sweep_any<'q>(&self, sweep: impl Borrow<Sweep<'q>>) -> bool {
        let sweep = sweep.borrow();
        if let Some(hit) = sweep.of_two_balls(self) {
            return hit.is_some();
        }
        let mut any = false;
        sweep.walk(&Frame::new(self, &sweep.body), Real::MAX, &mut |_, _, _| {
            any = true;
            None
        });
        any
    }

    /// Where each piece alone would stop the sweep.
    pub fn sweep_all<'q, 'b>(
        &self,
        sweep: impl Borrow<Sweep<'q>>,
        hits: &'b mut [SweepHit<()>],
    ) -> Found<'b, SweepHit<()>> {
        let mut hits = Collector::new(hits);
        self.each_sweep_hit(sweep.borrow(), &mut |hit| hits.push(hit));
        hits.finish()
    }

    /// The first hit, if its distance is at most `limit`.
    #[inline]
    pub(crate) fn sweep_within(&self, sweep: &Sweep<'_>, limit: Real) -> Option<SweepHit<()>> {
        match sweep.of_two_balls(self) {
            Some(hit) => hit.filter(|hit| hit.distance <= limit),
            None => self.first_piece_hit(sweep, limit),
        }
    }

    pub(super) fn first_piece_hit(
        &self,
        sweep: &Sweep<'_>,
        mut limit: Real,
    ) -> Option<SweepHit<()>> {
        let (frame, mut best) = (&Frame::new(self, &sweep.body), None::<([u32; 2], CastResult)>);
        // The order of hits at one distance.
        let rank = |[target, query]: [u32; 2], result: &CastResult| {
            let pieces = self.shape.piece_id(target).rank_with(&sweep.body.shape.piece_id(query));
            (-result.depth(), pieces)
        };
        sweep.walk(frame, limit, &mut |_, pieces, result| {
            let (distance, slots) =
                (sweep.path.distance(result.time), [pieces.target_slot, pieces.query_slot]);
            let wins_tie =
                |(others, best): &_| in_own_frame(|| rank(slots, result) < rank(*others, best));
            if distance < limit || distance == limit && best.as_ref().is_none_or(wins_tie) {
                (limit, best) = (distance, Some((slots, *result)));
            }
            Some(limit)
        });
        let &([target_slot, query_slot], ref result) = best.as_ref()?;
        in_own_frame(|| {
            let query = &frame.query_piece(query_slot)?;
            frame.with_target(target_slot, None, |target| {
                Some(sweep.hit(frame, &Pieces { query, query_slot, target, target_slot }, result))
            })
        })
    }

    /// The hit on each piece, in any order.
    pub(crate) fn each_sweep_hit(&self, sweep: &Sweep<'_>, visit: &mut dyn FnMut(SweepHit<()>)) {
        if let Some(hit) = sweep.of_two_balls(self) {
            return hit.into_iter().for_each(visit);
        }
        sweep.walk(&Frame::new(self, &sweep.body), Real::MAX, &mut |frame, pieces, result| {
            visit(sweep.hit(frame, pieces, result));
            Some(Real::MAX)
        });
    }
}
