//! Checks of a robot in one state.

use core::slice;

use samehit::Vec3;
use samehit::robot::{Clearance, Posture, Twist};

use crate::answers::*;
use crate::arguments::{in_place, require_room};
use crate::checker::*;
use crate::numbers::*;
use crate::result::*;
use crate::robot::link_index;
use crate::vectors::*;

/// The gap between two parts, and where it is.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitClearance {
    /// If not, the rest is zero.
    pub is_found: SamehitBool,
    /// The gap less both paddings, or minus the depth.
    pub distance: SamehitReal,
    /// The two.
    pub parts: SamehitPartPair,
    /// The closest point of the first.
    pub point_a: SamehitVec3,
    /// That of the second.
    pub point_b: SamehitVec3,
    /// The way that the first must move to widen the gap.
    pub normal: SamehitDir,
    /// Marked if the distance is only a cautious estimate.
    pub status: SamehitStatus,
    /// Zero.
    pub reserved: [u32; 4],
}

/// One column of a Jacobian, in the axes of the world. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitTwist {
    /// The point's velocity, for each radian or unit of one joint.
    pub linear: SamehitWideVec3,
    /// The link's angular velocity.
    pub angular: SamehitWideVec3,
}

inputs!(SamehitClearance);

impl From<Clearance> for SamehitClearance {
    fn from(pair: Clearance) -> Self {
        Self {
            is_found: 1,
            distance: pair.distance.to_bits(),
            parts: pair.parts.into(),
            point_a: pair.points.0.into(),
            point_b: pair.points.1.into(),
            normal: pair.normal.into(),
            status: status(pair.status),
            reserved: [0; _],
        }
    }
}

impl From<Twist> for SamehitTwist {
    fn from(twist: Twist) -> Self {
        Self { linear: twist.linear.into(), angular: twist.angular.into() }
    }
}

/// Gives `check` the robot in a state.
unsafe fn posed(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    check: impl FnOnce(Posture) -> Outcome,
) -> Outcome {
    let (rules, frames) = handle!(mut checker).open()?;
    check(rules.posture(wides(list!(state, count)), frames)?)
}

/// Whether any checked pair collides in a state of `count` values. None that does is missed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_collides(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    collides: *mut SamehitBool,
) -> SamehitResult {
    call(|| posed(checker, state, count, |posture| out!(collides).set(posture.collides())))
}

/// The pairs that collide, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_colliding(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    pairs: *mut SamehitPartPair,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        posed(checker, state, count, |posture| {
            out!(found).set(fill_from(room!(pairs, capacity), |add| {
                posture.colliding().for_each(|pair| add(pair.into()))
            }))
        })
    })
}

/// The least distance over all checked pairs. The margin plays no part in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_clearance(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    clearance: *mut SamehitClearance,
) -> SamehitResult {
    call(|| {
        posed(checker, state, count, |posture| {
            out!(clearance).set(posture.clearance().map(SamehitClearance::from).unwrap_or_default())
        })
    })
}

/// Each checked pair within `distance`, the closest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_pairs_within(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    distance: SamehitReal,
    pairs: *mut SamehitClearance,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        posed(checker, state, count, |posture| {
            out!(found).set(fill(room!(pairs, capacity), Clearance::EMPTY, |pairs| {
                posture.pairs_within(real(distance), pairs)
            })?)
        })
    })
}

/// The pose of every link in the world. `poses` needs room for them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_link_poses(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    poses: *mut SamehitPose,
    capacity: usize,
) -> SamehitResult {
    call(|| {
        posed(checker, state, count, |posture| {
            let links = (0..=u8::MAX).map_while(|link| posture.link_pose(link));
            let poses = room!(poses, capacity);
            require_room(capacity, links.clone().count(), "poses")?;
            poses.iter_mut().zip(links).for_each(|(to, pose)| *to = pose.into());
            Ok(())
        })
    })
}

/// How fast a pair's distance grows with each joint. `slopes` gets `count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_gradient(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    pair: *const SamehitClearance,
    slopes: *mut SamehitWide,
) -> SamehitResult {
    call(|| {
        let (given, mut pair) = (get!(pair), Clearance::EMPTY);
        (pair.distance, pair.parts, pair.normal) =
            (real(given.distance), given.parts.get()?, given.normal.get()?);
        pair.points = (given.point_a.get(), given.point_b.get());
        posed(checker, state, count, |posture| {
            let slopes = slice::from_raw_parts_mut(room!(slopes, count).as_mut_ptr().cast(), count);
            Ok(posture.gradient(&pair, slopes).map(drop)?)
        })
    })
}

/// The Jacobian of the point of a link that is at `point` in the world. `columns` gets `count` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_jacobian(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    link: u32,
    point: SamehitVec3,
    columns: *mut SamehitTwist,
) -> SamehitResult {
    call(|| {
        posed(checker, state, count, |posture| {
            let link = link_index(link)?;
            posture.link_pose(link).ok_or(samehit::RobotError::NoSuchLink(link))?;
            in_place(room!(columns, count), Twist::ZERO, |columns| {
                Ok((posture.jacobian(link, point.get(), columns)?.len(), ()))
            })
        })
    })
}

/// Moves to the back of a scan the points within `distance` of the robot or of what it holds. `kept` gets
/// the number of the others, which keep their order. The points are in the frame of `sensor`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_drop_own_points(
    checker: *mut SamehitChecker,
    state: *const SamehitWide,
    count: usize,
    points: *mut SamehitVec3,
    point_count: usize,
    sensor: SamehitPose,
    distance: SamehitReal,
    kept: *mut usize,
) -> SamehitResult {
    call(|| {
        posed(checker, state, count, |posture| {
            let points = room!(points, point_count).as_mut_ptr().cast::<Vec3>();
            let points = slice::from_raw_parts_mut(points, point_count);
            out!(kept).set(posture.without_own_points(points, sensor.get(), real(distance)).len())
        })
    })
}
