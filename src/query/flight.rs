//! Continuous collision: shapes that travel and spin.

use core::borrow::Borrow;

use super::found::Ranked;
use super::frame::{Frame, Pieces};
use super::path::Path;
use super::sweep::stop;
use super::{Impact, Sweep};
use super::{cells, cull};
use crate::math::exact::{self, STEP};
use crate::math::time::Time;
use crate::math::{Fine, WORLD_RADIUS};
use crate::narrow::{self, CastResult, MovingPiece, Obstacle, Piece, Spin, Translation};
use crate::shape::VisitPiece;
use crate::small::{Trail, in_own_frame};
use crate::spatial::{Cast, Reach};
use crate::{Aabb, Body, Dir, Error, PieceId, Placed, Pose, Real, Turns, Unit, Vec3};

/// A body whose origin travels in a straight line while it spins about that origin at a constant rate.
///
/// ```
/// use samehit::{Body, Cuboid, Dir, Flight, Placed, Turns, Unit, Vec3, vec3};
/// let post = Placed::new(Cuboid::new(vec3!(0.1, 1, 0.1))?, vec3!(0, 0, -1))?;
/// let blade = Body::new(Cuboid::new(vec3!(2, 0.1, 0.1))?, Vec3::ZERO)?;
/// // Half a turn starts and ends clear of the post, but meets it on the way.
/// let swing = Flight::new(blade, Vec3::ZERO, Dir::Y, Turns::HALF)?;
/// let impact = post.impact(swing).unwrap();
/// assert!(impact.fraction > Unit::ratio(2, 5) && impact.fraction < Unit::HALF);
/// # Ok::<(), samehit::Error>(())
/// ```
#[doc(alias = "nonlinear cast")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Flight<'a> {
    sweep: Sweep<'a>,
    /// Over the part of the travel that is in the world.
    spin: Spin,
}

impl<'a> Flight<'a> {
    /// `body` travelling by `travel` and turning by `spin` about `axis`, a direction in the world.
    /// The flight ends early if the body would leave the world; fractions are of the whole.
    ///
    /// # Errors
    /// [`Error::NotAMover`] for a mesh or a heightfield, [`Error::TooManyTurns`], and
    /// [`Error::OutsideWorld`] if some turn of the body at its start would be.
    pub fn new(body: Body<'a>, travel: Vec3, axis: Dir, spin: Turns) -> Result<Self, Error> {
        if spin == Turns::ZERO {
            return Ok(Self { sweep: Sweep::new(body, travel)?, spin: Spin::NONE });
        }
        if spin.abs() > Turns::from_int(1024) {
            return Err(Error::TooManyTurns);
        }
        let room = i64::from(WORLD_RADIUS.to_bits()) - i64::from(body.shape.reach());
        if !body.pose.position.is_within(room) {
            return Err(Error::OutsideWorld);
        }
        let sweep = Sweep::keeping(body, travel, |position| position.is_within(room))?;
        Ok(Self {
            sweep,
            spin: Spin { axis, turns: Turns::from_bits(sweep.path.share.length(spin.to_bits())) },
        })
    }

    /// `body` going to the pose `to`, turning the shorter way.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn to(body: Body<'a>, to: Pose) -> Result<Self, Error> {
        let (axis, angle) = (to.rotation * body.pose.rotation.inverse()).to_axis_angle();
        Self::new(
            body,
            to.position - body.pose.position,
            axis,
            Turns::from_bits(angle.to_bits().into()),
        )
    }

    /// The body at its start.
    pub const fn body(&self) -> &Body<'a> {
        self.sweep.body()
    }

    /// The pose at a share of the flight, held between its start and its end.
    pub fn pose_at(&self, fraction: Unit) -> Pose {
        let time = self.time_at(fraction);
        self.pose(time, Vec3::from_fine(time.vector(self.travel())))
    }

    /// When `other` first runs into this flight's body, the two flying at the same time. If either
    /// leaves the world, both end then.
    pub fn impact<'q>(&self, other: impl Borrow<Flight<'q>>) -> Option<Impact<()>> {
        let other = other.borrow();
        let share = self.sweep.path.share.min(other.sweep.path.share);
        other.until(share).against(self.body(), Some(&self.until(share)), Unit::MAX)
    }

    /// A cast in the world that meets the box of anything that the flight hits.
    pub(crate) fn probe(&self) -> Cast {
        if self.spin.turns == Turns::ZERO {
            return self.sweep.probe();
        }
        let (body, from) = (self.body(), self.sweep.path.from);
        let sway = self.spin.sway(i64::from(body.shape.reach()) * STEP);
        let bounds = self.swaying(&body.bounds().unwrap_or(Aabb::EMPTY), sway, from);
        cull::cast(&bounds, Vec3::from_bits(self.sweep.path.span()))
    }

    /// How far along the probe impacts of at most this fraction can lie.
    pub(crate) fn reach_at(&self, fraction: Unit) -> Reach {
        Reach::from_bits((self.time_at(fraction + Unit::STEP).0 >> (Time::BITS - 31)) as u32 + 1)
    }

    fn time_at(&self, fraction: Unit) -> Time {
        Time::of(
            i128::from(fraction.to_bits()) << (Time::BITS - exact::UNIT_BITS),
            self.sweep.path.share.0.into(),
        )
    }

    /// The box of what starts within `bounds` and strays by `sway`, as part of the body at `position`.
    fn swaying(&self, bounds: &Aabb, sway: Vec3, position: Vec3) -> Aabb {
        let any_turn =
            Aabb::around(position, Vec3::splat(Real::from_bits(self.body().shape.reach() as i32)));
        Aabb::new((bounds.min - sway).max(any_turn.min), (bounds.max + sway).min(any_turn.max))
    }

    fn travel(&self) -> Fine {
        Fine::of(self.sweep.path.span())
    }

    fn pose(&self, time: Time, offset: Vec3) -> Pose {
        let Pose { position, rotation } = self.body().pose;
        Pose::new(position + offset, self.spin.at(time) * rotation)
    }

    /// The flight cut to a share of the whole that is at most its own.
    fn until(&self, share: Time) -> Self {
        let (mut cut, path) = (*self, &self.sweep.path);
        if share < path.share {
            let kept = Time::of(share.0.into(), path.share.0.into());
            cut.sweep.path =
                Path::whole(path.from, path.from + Vec3::from_fine(kept.vector(self.travel())));
            cut.sweep.path.share = share;
            cut.spin.turns = Turns::from_bits(kept.length(self.spin.turns.to_bits()));
        }
        cut
    }

    /// The first impact on `target`, which flies by `escape` if that is given, if it is by `limit`.
    #[cfg_attr(compact, inline(never))]
    fn against(
        &self,
        target: &Placed<'_>,
        escape: Option<&Flight<'_>>,
        mut limit: Unit,
    ) -> Option<Impact<()>> {
        let frame = Frame::new(target, self.body());
        let (course, mut best) = (Trajectory::new(&frame, self, escape), None);
        frame.all_query_pieces(None, |query, query_slot| {
            let mover = course.mover(&frame, query);
            let walk =
                |reach, trail: Trail, found: VisitPiece<Reach>| match target.shape.composite() {
                    Some(target) => {
                        let (cast, mover) = self.cast_in(&frame, &course, query);
                        target.cast(&cast, mover, reach, trail, found);
                    }
                    None => _ = found(0, None),
                };
            cull::each_piece(self.reach_at(limit), walk, |target_slot, corners| {
                frame.with_target(target_slot, corners, |target| {
                    let (mut result, latest) = (CastResult::BLANK, self.reach_at(limit).time());
                    let pieces = || Pieces { query, query_slot, target, target_slot };
                    if course.cast(&mover, target, latest, &mut result).is_some()
                        && self.sweep.path.fraction(result.time) <= limit
                        && course.lands_on_solid(&frame, pieces, &mut result)
                    {
                        let pieces = pieces();
                        limit = self.sweep.path.fraction(result.time);
                        in_own_frame(|| {
                            self.hit(&frame, &pieces, &result, escape).compete(&mut best)
                        });
                    }
                });
                Some(self.reach_at(limit))
            });
            Some(Real::MAX)
        });
        best
    }

    /// A cast that meets the target's pieces that `query` may hit, and `query` if that is all it does.
    #[cfg_attr(compact, inline(never))]
    fn cast_in<'p>(
        &self,
        frame: &Frame,
        course: &Trajectory,
        query: &'p Piece<'p>,
    ) -> (Cast, Option<&'p Piece<'p>>) {
        let motion = Vec3::from_fine(course.translation.motion);
        let ([spin, target_spin], pivot) = (&course.spins, frame.query_origin());
        let world = Aabb::around(Vec3::ZERO, Vec3::splat(WORLD_RADIUS));
        if course.translation.length >= Real::MAX.fine() {
            return (cull::cast(&world, Vec3::ZERO), None);
        }
        if course.is_straight() {
            return (cull::cast(&query.bounds(), motion), Some(query));
        }
        let bounds = self.swaying(
            &query.bounds(),
            spin.sway(spin.arm(query, pivot)),
            Vec3::from_fine(pivot),
        );
        // The target's pieces may sway toward the mover too.
        let sway = target_spin.sway(i64::from(frame.target.shape.reach()) * STEP);
        let mut cast = cull::cast(&bounds, motion);
        cast.extent += sway;
        let fits = cast.extent.max(world.max) == world.max;
        (if fits { cast } else { cull::cast(&world, Vec3::ZERO) }, None)
    }

    #[inline(never)]
    fn hit(
        &self,
        frame: &Frame,
        pieces: &Pieces,
        result: &CastResult,
        escape: Option<&Flight<'_>>,
    ) -> Impact<()> {
        let (world, time) = (frame.world(), result.time);
        let PieceId { part, triangle, material } = frame.target.shape.piece_id(pieces.target_slot);
        let normal = world.dir(result.gap.normal);
        Impact {
            id: (),
            fraction: self.sweep.path.fraction(time),
            pose: self.pose(time, stop(time.vector(self.travel()), normal, result.spare)),
            target_pose: escape.map_or(frame.target.pose, |escape| {
                escape.pose(time, stop(time.vector(escape.travel()), -normal, 0))
            }),
            depth: result.depth(),
            query_part: self.body().shape.piece_id(pieces.query_slot).part,
            point: world.point(result.gap.on_b),
            normal,
            part,
            triangle,
            material,
            status: result.status,
        }
    }
}

/// How the mover and the target fly in their working frame.
struct Trajectory {
    /// The mover's travel as the target sees it.
    translation: Translation,
    target_travel: Fine,
    /// The mover's and the target's.
    spins: [Spin; 2],
}

impl Trajectory {
    #[cfg_attr(compact, inline(never))]
    fn new(frame: &Frame, flight: &Flight, escape: Option<&Flight>) -> Self {
        let in_frame = |flight: &Flight| {
            let spin = Spin { axis: frame.frame_dir(flight.spin.axis), ..flight.spin };
            (frame.frame_offset(flight.sweep.path.span()), spin)
        };
        let ((travel, spin), (target_travel, target_spin)) =
            (in_frame(flight), escape.map_or((Fine::ZERO, Spin::NONE), in_frame));
        let motion = travel - target_travel;
        let translation =
            Translation { motion, length: motion.length(), tolerance: frame.tolerance() };
        Self { translation, target_travel, spins: [spin, target_spin] }
    }

    fn is_straight(&self) -> bool {
        self.spins.iter().all(|spin| spin.turns == Turns::ZERO)
    }

    /// [`cells::lands`], if the target is voxels and nothing spins.
    #[inline(always)]
    fn lands_on_solid<'p>(
        &self,
        frame: &Frame,
        pieces: impl Fn() -> Pieces<'p>,
        result: &mut CastResult,
    ) -> bool {
        let Some(cells) = &frame.target.shape.cells() else { return true };
        !self.is_straight()
            || cells::lands(cells, &pieces(), self.translation.motion, false, result)
    }

    #[cfg_attr(compact, inline(never))]
    fn mover<'p>(&self, frame: &Frame, query: &'p Piece<'p>) -> MovingPiece<'p> {
        let travel = self.translation.motion + self.target_travel;
        MovingPiece::new(query, frame.query_origin(), travel, self.spins[0])
    }

    /// Finds where one piece of each first meet. It may be `None` if that is after `limit`.
    #[cfg_attr(compact, inline(never))]
    fn cast(
        &self,
        mover: &MovingPiece,
        target: &Obstacle,
        limit: Time,
        result: &mut CastResult,
    ) -> Option<()> {
        if self.is_straight() {
            narrow::sweep(mover.piece, target, &self.translation, limit, result)?;
            result.gap.on_b += result.time.vector(self.target_travel);
            return Some(());
        }
        match target {
            Obstacle::Plane(normal) => {
                narrow::impact(mover, Err(normal), self.translation.tolerance, limit, result)
            }
            Obstacle::Piece(piece) => {
                let other = MovingPiece::new(piece, Fine::ZERO, self.target_travel, self.spins[1]);
                narrow::impact(mover, Ok(&other), self.translation.tolerance, limit, result)
            }
        }
    }
}

impl Placed<'_> {
    /// When the flight first runs into this shape. Nothing tunnels, but with spin the time may be
    /// early, and is then marked.
    pub fn impact<'q>(&self, flight: impl Borrow<Flight<'q>>) -> Option<Impact<()>> {
        self.impact_within(flight.borrow(), Unit::MAX)
    }

    /// The first impact, if its fraction is at most `limit`.
    pub(crate) fn impact_within(&self, flight: &Flight<'_>, limit: Unit) -> Option<Impact<()>> {
        let mut impact = flight.against(self, None, limit);
        if let Some(impact) = &mut impact
            && impact.status.started_inside()
            && self.shape.knows_seams()
        {
            self.find_way_out(flight.body(), impact);
        }
        impact
    }

    /// Gives an impact that starts in a surface or in voxels the answer of a sweep, which knows the seams.
    #[cold]
    #[inline(never)]
    fn find_way_out(&self, body: &Body, impact: &mut Impact<()>) {
        if let Some(hit) = &self.first_piece_hit(&Sweep::still(body), Real::ZERO)
            && hit.status.started_inside()
        {
            (impact.depth, impact.point, impact.normal) = (hit.depth, hit.point, hit.normal);
            (impact.part, impact.triangle, impact.material) =
                (hit.part, hit.triangle, hit.material);
            (impact.query_part, impact.status) = (hit.query_part, hit.status);
        }
    }
}
