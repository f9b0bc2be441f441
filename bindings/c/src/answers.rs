//! What a query gives.

use samehit::{Found, Id, Impact, Manifold, PieceId, Proximity, RayHit, Status, SweepHit, Unit};

use crate::arguments::in_place;
use crate::numbers::*;
use crate::result::*;
use crate::vectors::*;

/// No part, triangle or link.
pub const SAMEHIT_NONE: u32 = 0xFFFF_FFFF;

/// What kind of answer it is.
pub type SamehitStatus = u32;
/// An ordinary one, within the promised error.
pub const SAMEHIT_STATUS_PLAIN: SamehitStatus = 0;
/// The query began inside. The distance is zero, and the normal is the way out.
pub const SAMEHIT_STATUS_STARTED_INSIDE: SamehitStatus = 1;
/// A search reached its cap, and the answer is on the cautious side.
pub const SAMEHIT_STATUS_MARKED: SamehitStatus = 2;
/// It began inside, and the way out may not be the shortest.
pub const SAMEHIT_STATUS_MARKED_INSIDE: SamehitStatus = 3;

/// How many results a call left at the start of your array. It may have written to all of the array.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitFound {
    /// At most the capacity.
    pub count: usize,
    /// There were more. Those kept are the first in the call's order.
    pub overflowed: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

/// Which piece of a shape something is on. It never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitPiece {
    /// The part, point or cell, or `SAMEHIT_NONE`.
    pub part: u32,
    /// The triangle, numbered as they were given, or `SAMEHIT_NONE`.
    pub triangle: u32,
    /// That of the triangle or the cell, or zero.
    pub material: u32,
}

/// Where a ray first meets one piece.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitRayHit {
    /// If not, the rest is zero.
    pub is_hit: SamehitBool,
    /// The collider, or zero where there is no scene.
    pub id: SamehitId,
    /// The point on it.
    pub point: SamehitVec3,
    /// From it toward the query.
    pub normal: SamehitDir,
    /// Its piece.
    pub piece: SamehitPiece,
    /// What kind of answer it is.
    pub status: SamehitStatus,
    /// From the ray's start.
    pub distance: SamehitReal,
    /// The share of the ray's length.
    pub fraction: SamehitUnit,
    /// The weights of a triangle's corners at the point, or zeros.
    pub barycentrics: [SamehitUnit; 3],
    /// The ray meets a triangle from behind.
    pub is_back_face: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

/// Where a moving shape stops against one piece.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitSweepHit {
    /// If not, the rest is zero.
    pub is_hit: SamehitBool,
    /// The collider, or zero where there is no scene.
    pub id: SamehitId,
    /// The point on it.
    pub point: SamehitVec3,
    /// From it toward the query.
    pub normal: SamehitDir,
    /// Its piece.
    pub piece: SamehitPiece,
    /// What kind of answer it is.
    pub status: SamehitStatus,
    /// How far it travels.
    pub distance: SamehitReal,
    /// The share of the motion.
    pub fraction: SamehitUnit,
    /// Where to put it, so that it does not overlap the piece.
    pub position: SamehitVec3,
    /// How far to move along the normal to get out, if it started inside.
    pub depth: SamehitReal,
    /// The normal of the face that was hit, even at its edge.
    pub surface_normal: SamehitDir,
    /// The weights of a triangle's corners at the point, or zeros.
    pub barycentrics: [SamehitUnit; 3],
    /// It is behind the triangle that it hit.
    pub is_back_face: SamehitBool,
    /// The piece of the query's shape, or `SAMEHIT_NONE`.
    pub query_part: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// How near a shape is to one piece.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitProximity {
    /// If not, the rest is zero.
    pub is_hit: SamehitBool,
    /// The collider, or zero where there is no scene.
    pub id: SamehitId,
    /// The point on it.
    pub point: SamehitVec3,
    /// From it toward the query.
    pub normal: SamehitDir,
    /// Its piece.
    pub piece: SamehitPiece,
    /// What kind of answer it is.
    pub status: SamehitStatus,
    /// The gap, or minus the depth.
    pub distance: SamehitReal,
    /// The point on the query's shape.
    pub query_point: SamehitVec3,
    /// The piece of the query's shape, or `SAMEHIT_NONE`.
    pub query_part: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// When a travelling, spinning shape first runs into something.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitImpact {
    /// If not, the rest is zero.
    pub is_hit: SamehitBool,
    /// The collider, or zero where there is no scene.
    pub id: SamehitId,
    /// The point on it.
    pub point: SamehitVec3,
    /// From it toward the query.
    pub normal: SamehitDir,
    /// Its piece.
    pub piece: SamehitPiece,
    /// What kind of answer it is.
    pub status: SamehitStatus,
    /// The share of the flight.
    pub fraction: SamehitUnit,
    /// The pose to stop at.
    pub pose: SamehitPose,
    /// The target's pose at that time.
    pub target_pose: SamehitPose,
    /// How far to move along the normal to get out, if it started inside.
    pub depth: SamehitReal,
    /// The piece of the query's shape, or `SAMEHIT_NONE`.
    pub query_part: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// One point of a manifold. It never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitContact {
    /// The point on `a`. That on `b` lies `distance` from it along the normal.
    pub point: SamehitVec3,
    /// The gap, or minus the depth.
    pub distance: SamehitReal,
    /// It stays the same while the same corners and edges meet.
    pub feature: u32,
}

/// Where one piece of `a` and one of `b` touch. A query's own shape is `b`, with an id of zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitManifold {
    /// The first collider.
    pub a: SamehitId,
    /// The second.
    pub b: SamehitId,
    /// The piece of `a`.
    pub piece_a: SamehitPiece,
    /// The piece of `b`.
    pub piece_b: SamehitPiece,
    /// From `a` toward `b`.
    pub normal: SamehitDir,
    /// Marked if the depth may be too large.
    pub status: SamehitStatus,
    /// From 1 to 4.
    pub point_count: u32,
    /// In order of feature.
    pub points: [SamehitContact; 4],
    /// Zero.
    pub reserved: [u32; 4],
}

/// A collider's id, or the `()` that the library has where there is no scene.
pub(crate) trait Name: Copy {
    fn number(self) -> SamehitId;
}

impl Name for Id {
    fn number(self) -> SamehitId {
        self.0
    }
}

impl Name for () {
    fn number(self) -> SamehitId {
        0
    }
}

pub(crate) fn status(status: Status) -> SamehitStatus {
    u32::from(status.started_inside()) * SAMEHIT_STATUS_STARTED_INSIDE
        + u32::from(status.is_marked()) * SAMEHIT_STATUS_MARKED
}

pub(crate) fn piece(part: Option<u32>, triangle: Option<u32>, material: u16) -> SamehitPiece {
    SamehitPiece {
        part: part.unwrap_or(SAMEHIT_NONE),
        triangle: triangle.unwrap_or(SAMEHIT_NONE),
        material: material.into(),
    }
}

impl From<PieceId> for SamehitPiece {
    fn from(id: PieceId) -> Self {
        piece(id.part, id.triangle, id.material)
    }
}

/// Converts a kind of hit: the fields that all have, and those listed.
macro_rules! convert_hit {
    ($ours:ident => $theirs:ident, |$hit:ident| { $($field:ident: $value:expr,)+ }) => {
        impl<I: Name> From<$ours<I>> for $theirs {
            fn from($hit: $ours<I>) -> Self {
                Self {
                    is_hit: 1,
                    id: $hit.id.number(),
                    point: $hit.point.into(),
                    normal: $hit.normal.into(),
                    piece: piece($hit.part, $hit.triangle, $hit.material),
                    status: status($hit.status),
                    $($field: $value,)+
                    reserved: [0; _],
                }
            }
        }

        impl<I: Name> From<Option<$ours<I>>> for $theirs {
            fn from(hit: Option<$ours<I>>) -> Self {
                hit.map(Self::from).unwrap_or_default()
            }
        }
    };
}

convert_hit!(RayHit => SamehitRayHit, |hit| {
    distance: hit.distance.to_bits(),
    fraction: hit.fraction.to_bits(),
    barycentrics: hit.barycentrics.map_or([0; 3], |it| it.map(Unit::to_bits)),
    is_back_face: hit.back_face.into(),
});

convert_hit!(SweepHit => SamehitSweepHit, |hit| {
    distance: hit.distance.to_bits(),
    fraction: hit.fraction.to_bits(),
    position: hit.position.into(),
    depth: hit.depth.to_bits(),
    surface_normal: hit.surface_normal.into(),
    barycentrics: hit.barycentrics.map_or([0; 3], |it| it.map(Unit::to_bits)),
    is_back_face: hit.back_face.into(),
    query_part: hit.query_part.unwrap_or(SAMEHIT_NONE),
});

convert_hit!(Proximity => SamehitProximity, |hit| {
    distance: hit.distance.to_bits(),
    query_point: hit.query_point.into(),
    query_part: hit.query_part.unwrap_or(SAMEHIT_NONE),
});

convert_hit!(Impact => SamehitImpact, |hit| {
    fraction: hit.fraction.to_bits(),
    pose: hit.pose.into(),
    target_pose: hit.target_pose.into(),
    depth: hit.depth.to_bits(),
    query_part: hit.query_part.unwrap_or(SAMEHIT_NONE),
});

impl SamehitRayHit {
    /// What the library needs of a hit to find where its ray leaves.
    pub(crate) fn get(&self) -> Outcome<RayHit> {
        let optional = |number| Some(number).filter(|&number| number != SAMEHIT_NONE);
        let mut hit = RayHit::<Id>::EMPTY;
        (hit.id, hit.point, hit.normal) = (Id(self.id), self.point.get(), self.normal.get()?);
        (hit.part, hit.triangle) = (optional(self.piece.part), optional(self.piece.triangle));
        (hit.distance, hit.fraction) = (real(self.distance), Unit::from_bits(self.fraction));
        hit.back_face = self.is_back_face != 0;
        hit.status = match self.status {
            SAMEHIT_STATUS_PLAIN => Status::Plain,
            SAMEHIT_STATUS_STARTED_INSIDE => Status::StartedInside,
            SAMEHIT_STATUS_MARKED => Status::Marked,
            SAMEHIT_STATUS_MARKED_INSIDE => Status::MarkedInside,
            _ => bad_enum!(hit.status),
        };
        Ok(hit)
    }
}

inputs!(SamehitRayHit);

impl<A: Name, B: Name> From<Manifold<A, B>> for SamehitManifold {
    fn from(manifold: Manifold<A, B>) -> Self {
        let mut points = [SamehitContact::default(); 4];
        for (to, from) in points.iter_mut().zip(manifold.points()) {
            *to = SamehitContact {
                point: from.point.into(),
                distance: from.distance.to_bits(),
                feature: from.feature,
            };
        }
        Self {
            a: manifold.a.number(),
            b: manifold.b.number(),
            piece_a: manifold.piece_a.into(),
            piece_b: manifold.piece_b.into(),
            normal: manifold.normal.into(),
            status: status(manifold.status),
            point_count: manifold.points().len() as u32,
            points,
            reserved: [0; _],
        }
    }
}

impl<T> From<Found<'_, T>> for SamehitFound {
    fn from(found: Found<T>) -> Self {
        Self { count: found.len(), overflowed: found.overflowed().into(), reserved: [0; _] }
    }
}

/// Runs a query that fills a buffer, in the caller's array.
pub(crate) fn fill<T: Copy, C: From<T>>(
    array: &mut [C],
    blank: T,
    query: impl FnOnce(&mut [T]) -> Found<T>,
) -> Outcome<SamehitFound> {
    in_place(array, blank, |buffer| {
        let found = SamehitFound::from(query(buffer));
        Ok((found.count, found))
    })
}

/// Runs a query that gives its results one by one, and keeps those that fit.
pub(crate) fn fill_from<C>(array: &mut [C], query: impl FnOnce(&mut dyn FnMut(C))) -> SamehitFound {
    let mut found = SamehitFound { count: 0, overflowed: 0, reserved: [0; _] };
    query(&mut |item| match array.get_mut(found.count) {
        Some(place) => (*place, found.count) = (item, found.count + 1),
        None => found.overflowed = 1,
    });
    found
}
