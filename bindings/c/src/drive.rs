//! How long a mobile base can drive.

use samehit::robot::Drive;

use crate::answers::{SamehitStatus, status};
use crate::numbers::*;
use crate::result::*;
use crate::shape::*;
use crate::vectors::*;

/// A drive at a constant speed and turn rate. The base heads along its own +X and turns about its own +Z.
/// Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitDrive {
    /// Where the base starts.
    pub start: SamehitPose,
    /// In units a second.
    pub speed: SamehitReal,
    /// In radians a second.
    pub turn_rate: SamehitReal,
    /// How many seconds to look ahead.
    pub horizon: SamehitReal,
    /// A gap this small counts as a collision.
    pub margin: SamehitReal,
    /// The most distance queries. Zero stands for 256.
    pub budget: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// Where a drive has to end.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitStop {
    /// If not, it is free to the horizon, and the rest is zero.
    pub is_hit: SamehitBool,
    /// How long it is free. That is never later than the first collision.
    pub time: SamehitReal,
    /// The obstacle's nearest point at about that time.
    pub point: SamehitVec3,
    /// Marked if the budget ran out, so that it may be free for longer.
    pub status: SamehitStatus,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(SamehitDrive);

/// When a footprint, whose pose is on the base, first comes within the margin of an obstacle such as a scan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_drive_time_to_collision(
    drive: *const SamehitDrive,
    footprint: *const SamehitPlaced,
    obstacle: *const SamehitPlaced,
    stop: *mut SamehitStop,
) -> SamehitResult {
    call(|| {
        let (stop, given) = (out!(stop), get!(drive));
        let mut drive = Drive::new(real(given.speed), real(given.turn_rate), real(given.horizon))?
            .starting_at(given.start.get())
            .with_margin(real(given.margin))?;
        if given.budget != 0 {
            drive = drive.with_budget(given.budget);
        }
        let found = drive.time_to_collision(&get!(footprint).body()?, &get!(obstacle).placed()?)?;
        stop.set(found.map_or_else(SamehitStop::default, |found| SamehitStop {
            is_hit: 1,
            time: found.time.to_bits(),
            point: found.point.into(),
            status: status(found.status),
            reserved: [0; _],
        }))
    })
}
