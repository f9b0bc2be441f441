//! Contacts confined to a plane, for top-down games and crowds.

use super::{Scene, Storage};
use crate::math::{digest_fields, exact};
use crate::query::{Collector, Ranked};
use crate::shape::{Form, Parts};
use crate::{
    Body, Dir, Found, Id, MAX_ERROR, Manifold, PieceId, Placed, Pose, Real, Sphere, Sweep, Unit,
    Vec3,
};

/// A normal whose part in the plane is shorter than this, the sine of 45 degrees, is a floor's.
const LEAST_WALL: Unit = Unit::ratio(7071, 10_000);
/// The most directions that are tried for one pair of pieces.
const MAX_TRIES: usize = 4;

/// How to part two pieces without moving either up or down.
///
/// They are ordered by `a`, `b`, and then their pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct PlanarContact {
    /// The collider with the lower id.
    pub a: Id,
    /// The other.
    pub b: Id,
    /// The piece of `a`.
    pub piece_a: PieceId,
    /// The piece of `b`.
    pub piece_b: PieceId,
    /// From `a` toward `b`, in the plane.
    pub normal: Dir,
    /// The gap along the normal. If it is negative, moving `b` that far along the normal parts them.
    pub distance: Real,
    /// A point on `a` where they are closest or deepest.
    pub point: Vec3,
}

impl PlanarContact {
    /// A blank to fill a buffer with.
    pub const EMPTY: Self = {
        let Manifold { a, b, piece_a, piece_b, .. } = <Manifold>::EMPTY;
        Self { a, b, piece_a, piece_b, normal: Dir::X, distance: Real::ZERO, point: Vec3::ZERO }
    };
}

impl Ranked for PlanarContact {
    type Rank = (Id, Id, u64);

    #[cfg_attr(not(compact), inline(always))]
    fn rank(&self) -> Self::Rank {
        (self.a, self.b, self.piece_a.rank_with(&self.piece_b))
    }
}

digest_fields!(PlanarContact: a, b, piece_a, piece_b, normal, distance, point);

impl<S: Storage> Scene<S> {
    /// [`contacts`](Self::contacts) with every normal at a right angle to `up`, so that stacked
    /// units are pushed aside and never up or down.
    ///
    /// Two overlapping solids always get one, with a push that just parts them. It is a short way
    /// out, but not always the shortest. Where they only touch, or one is a mesh, a heightfield or
    /// a plane, a surface flatter than 45 degrees is a floor and gives none.
    pub fn planar_contacts<'b>(
        &self,
        up: Dir,
        margin: Real,
        contacts: &'b mut [PlanarContact],
    ) -> Found<'b, PlanarContact> {
        let mut contacts = Collector::new(contacts);
        self.each_contact(margin, |manifold, shapes| {
            if let Some(contact) = confine(&manifold, shapes, up).filter(|it| it.distance <= margin)
            {
                contacts.push(contact);
            }
        });
        contacts.finish_many()
    }
}

fn confine(manifold: &Manifold, shapes: [&Placed; 2], up: Dir) -> Option<PlanarContact> {
    let Manifold { a, b, piece_a, piece_b, .. } = *manifold;
    let deepest = manifold.points().iter().min_by_key(|point| point.distance)?;
    let contact = |(normal, distance)| PlanarContact {
        a,
        b,
        piece_a,
        piece_b,
        normal,
        distance,
        point: deepest.point,
    };
    if manifold.normal.dot(up) == Unit::ZERO {
        return Some(contact((manifold.normal, deepest.distance)));
    }
    let level = flatten(manifold.normal, up);
    if deepest.distance < -MAX_ERROR
        && let Some(first) = solid(shapes[0], piece_a, shapes[0].pose().position)
        && let Some(second) = solid(shapes[1], piece_b, shapes[0].pose().position)
    {
        let offset = second.pose().position - first.pose().position;
        let way = match level {
            Some(level) => way_out(&first, &second, level, up),
            None => way_out_of_a_stack(&first, &second, offset, up),
        };
        if way.is_some() {
            return way.map(contact);
        }
    }
    // Moving along the level normal opens the gap at this rate.
    let rate = Some(level?.dot(manifold.normal)).filter(|&rate| rate >= LEAST_WALL)?;
    let steps =
        (i64::from(deepest.distance.to_bits()) << exact::UNIT_BITS) / i64::from(rate.to_bits());
    Some(contact((level?, Real::from_bits(exact::saturate(steps)))))
}

/// The direction of the part at a right angle to `up`, unless that is too short to have one.
fn flatten(direction: Dir, up: Dir) -> Option<Dir> {
    let across = up.cross(direction)?.cross(up)?;
    (across.dot(direction) > Unit::ratio(1, 1 << 10)).then_some(across)
}

/// A convex piece of a shape as a body of its own, placed relative to `origin` so that the answer
/// does not depend on how near the world's edge it is.
fn solid<'a>(placed: &Placed<'a>, piece: PieceId, origin: Vec3) -> Option<Body<'a>> {
    let (shape, pose) = match placed.shape().form() {
        Form::Convex(_) => (placed.shape(), Pose::IDENTITY),
        Form::Parts(Parts::Compound(compound, None)) => {
            compound.parts().nth(piece.part? as usize)?
        }
        Form::Parts(Parts::Compound(..) | Parts::Voxels(..)) => {
            placed.shape().piece_as_shape(piece.part?)?
        }
        Form::Parts(Parts::Points(points)) => (
            Sphere::new(points.radius()).ok()?.into(),
            Pose::at(*points.points().get(piece.part? as usize)?),
        ),
        Form::Plane(_) | Form::Surface(_) => return None,
    };
    let whole = Pose::new(placed.pose().position - origin, placed.pose().rotation);
    Body::new(shape, if piece.part.is_some() { whole * pose } else { whole }).ok()
}

/// With no hint from the normal, it tries along the `offset` from `a` to `b`, and then across the
/// way that this gave.
fn way_out_of_a_stack(a: &Body, b: &Body, offset: Vec3, up: Dir) -> Option<(Dir, Real)> {
    let outward = offset.normalize().and_then(|offset| flatten(offset, up));
    let first = way_out(a, b, outward.unwrap_or(up.perpendicular()), up)?;
    let across = up.cross(first.0)?;
    let across = if offset.along(across) < Real::ZERO { -across } else { across };
    Some(way_out(a, b, across, up).filter(|second| second.1 > first.1).unwrap_or(first))
}

/// Sweeps `b` back in from afar to find where it leaves `a` along `normal`. The surface met there
/// gives a direction that is at least as good, until the two agree.
fn way_out(a: &Body, b: &Body, mut normal: Dir, up: Dir) -> Option<(Dir, Real)> {
    let home = b.pose().position;
    let reach = |body: &Body| Real::from_bits(body.shape().reach() as i32);
    let far = home.distance(a.pose().position) + reach(a) + reach(b) + MAX_ERROR * 4;
    let mut best: Option<(Dir, Real)> = None;
    for _ in 0..MAX_TRIES {
        let outside = Body::new(b.shape(), Pose::new(home + normal * far, b.pose().rotation));
        let sweep = outside.and_then(|body| Sweep::new(body, home - body.pose().position));
        let Some(hit) = sweep.ok().and_then(|sweep| a.sweep(sweep)) else { break };
        let distance = (home - hit.position).along(normal);
        if best.is_some_and(|(_, least)| distance <= least) {
            break;
        }
        best = Some((normal, distance));
        match flatten(hit.normal, up) {
            Some(next) if next.dot(normal) < Unit::ONE - Unit::ratio(1, 1 << 24) => normal = next,
            _ => break,
        }
    }
    best
}
