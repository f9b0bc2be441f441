//! What a query is made of.

use core::ffi::c_void;
use core::ptr;

use samehit::{Body, Dir, Filter, Flight, Id, Ray, Sweep, Turns};

use crate::arguments::{MARK, get};
use crate::numbers::*;
use crate::result::*;
use crate::shape::*;
use crate::vectors::*;

/// Says whether a query sees a collider. Its answer must depend on the id alone, and it must return,
/// without changing the scene.
pub type SamehitPredicate =
    Option<unsafe extern "C" fn(id: SamehitId, context: *mut c_void) -> SamehitBool>;

/// Which colliders a query sees. Start from `samehit_filter_default`. A null pointer stands for that.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitFilter {
    /// Null, or a last test of each collider.
    pub predicate: SamehitPredicate,
    /// What `predicate` is given.
    pub context: *mut c_void,
    /// Only colliders on one of these layers. With every bit set, it sees those on no layer too.
    pub mask: u32,
    /// It does not see this group. Zero is no group.
    pub group: u32,
    /// It does not see sensors.
    pub skips_sensors: SamehitBool,
    /// Whether `ignored_id` is set.
    pub has_ignored_id: SamehitBool,
    /// One collider that it does not see, such as the shooter's.
    pub ignored_id: SamehitId,
    /// Set by the function that gives the defaults. Leave it.
    pub mark: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A closed segment. What lies outside the world is cut off. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitRay {
    /// Where it starts.
    pub from: SamehitVec3,
    /// Where it ends, unless it is directed.
    pub to: SamehitVec3,
    /// It goes `reach` along `direction` instead.
    pub is_directed: SamehitBool,
    /// The way of a directed ray.
    pub direction: SamehitDir,
    /// Its length. `INT32_MAX` crosses the world.
    pub reach: SamehitReal,
    /// It passes through triangles from behind, and out of solids that it starts in.
    pub skips_back_faces: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A shape and the straight motion that it is to make. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitSweep {
    /// Convex, a compound, points or voxels.
    pub shape: SamehitShape,
    /// Where it starts.
    pub pose: SamehitPose,
    /// How far it goes.
    pub motion: SamehitVec3,
    /// It passes through triangles from behind.
    pub skips_back_faces: SamehitBool,
    /// It passes through the pieces that it starts in.
    pub skips_started_inside: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

/// A shape that travels in a straight line while it spins about its origin. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitFlight {
    /// Convex, a compound, points or voxels.
    pub shape: SamehitShape,
    /// At most 1,024 turns.
    pub spin: SamehitTurns,
    /// Where it starts.
    pub pose: SamehitPose,
    /// How far it goes.
    pub travel: SamehitVec3,
    /// In the world. It is not read if there is no spin.
    pub axis: SamehitDir,
    /// It goes to `end` instead, turning the shorter way.
    pub has_end: SamehitBool,
    /// Where it ends.
    pub end: SamehitPose,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(marked SamehitFilter);
inputs!(SamehitRay, SamehitSweep, SamehitFlight);

/// It sees every enabled collider.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_filter_default() -> SamehitFilter {
    SamehitFilter {
        predicate: None,
        context: ptr::null_mut(),
        mask: u32::MAX,
        group: 0,
        skips_sensors: 0,
        has_ignored_id: 0,
        ignored_id: 0,
        mark: MARK,
        reserved: [0; _],
    }
}

/// Gives `query` the filter that an optional pointer stands for.
pub(crate) unsafe fn filtered<T>(
    filter: *const SamehitFilter,
    query: impl FnOnce(Filter) -> Outcome<T>,
) -> Outcome<T> {
    let rules = if filter.is_null() { samehit_filter_default() } else { get(filter, "filter")? };
    let accepts = |Id(id)| {
        (rules.has_ignored_id == 0 || id != rules.ignored_id)
            && rules.predicate.is_none_or(|predicate| predicate(id, rules.context) != 0)
    };
    let mut filter = Filter::ALL.with_group(rules.group);
    if rules.mask != u32::MAX {
        filter = filter.with_mask(rules.mask);
    }
    if rules.skips_sensors != 0 {
        filter = filter.skip_sensors();
    }
    if rules.has_ignored_id != 0 || rules.predicate.is_some() {
        filter = filter.with_predicate(&accepts);
    }
    query(filter)
}

impl SamehitRay {
    pub(crate) fn get(&self) -> Outcome<Ray> {
        let ray = match self.is_directed {
            0 => Ray::between(self.from.get(), self.to.get()),
            _ => Ray::new(self.from.get(), self.direction.get()?, real(self.reach)),
        };
        Ok(if self.skips_back_faces != 0 { ray.skip_back_faces() } else { ray })
    }
}

impl SamehitSweep {
    pub(crate) fn get(&self) -> Outcome<Sweep<'static>> {
        let mut sweep =
            Sweep::new(Body::new(self.shape.get()?, self.pose.get())?, self.motion.get())?;
        if self.skips_back_faces != 0 {
            sweep = sweep.skip_back_faces();
        }
        Ok(if self.skips_started_inside != 0 { sweep.skip_started_inside() } else { sweep })
    }
}

impl SamehitFlight {
    pub(crate) fn get(&self) -> Outcome<Flight<'static>> {
        let body = Body::new(self.shape.get()?, self.pose.get())?;
        if self.has_end != 0 {
            return Ok(Flight::to(body, self.end.get())?);
        }
        let axis = if self.spin == 0 { Dir::Y } else { self.axis.get()? };
        Ok(Flight::new(body, self.travel.get(), axis, Turns::from_bits(self.spin))?)
    }
}
