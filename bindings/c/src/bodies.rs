//! Adding and pushing rigid bodies.

use samehit::dynamics::{Locks, Material, RigidBody, WideVec3};
use samehit::{DynamicsError, Id, Vec3};

use crate::answers::{SamehitFound, fill_from};
use crate::arguments::{MARK, check_pointer};
use crate::dynamics::*;
use crate::numbers::*;
use crate::result::*;
use crate::scene::*;
use crate::vectors::*;

/// What moves a body.
pub type SamehitBodyKind = u32;
/// Gravity, forces, contacts and joints. Its shape must have a volume.
pub const SAMEHIT_BODY_DYNAMIC: SamehitBodyKind = 0;
/// Only the velocity that it is given. It may be a mesh.
pub const SAMEHIT_BODY_KINEMATIC: SamehitBodyKind = 1;

/// Some of the world's axes, a bit each.
pub type SamehitAxisFlags = u32;
/// X.
pub const SAMEHIT_AXIS_X: SamehitAxisFlags = 1;
/// Y.
pub const SAMEHIT_AXIS_Y: SamehitAxisFlags = 2;
/// Z.
pub const SAMEHIT_AXIS_Z: SamehitAxisFlags = 4;

/// How a collider is to move. Start from `samehit_rigid_body_default`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitRigidBody {
    /// In kilograms, or zero to go by the density.
    pub mass: SamehitWide,
    /// In kilograms a cubic metre.
    pub density: SamehitWide,
    /// What moves it.
    pub kind: SamehitBodyKind,
    /// Its first.
    pub velocity: SamehitVec3,
    /// Its first spin, in radians a second about the world's axes.
    pub angular_velocity: SamehitVec3,
    /// From 0 to 16.
    pub friction: SamehitReal,
    /// From 0 to 1.
    pub restitution: SamehitReal,
    /// Its speed falls by a factor of e in one over this many seconds.
    pub linear_damping: SamehitReal,
    /// Likewise its spin.
    pub angular_damping: SamehitReal,
    /// How many times gravity pulls it.
    pub gravity_scale: SamehitReal,
    /// The axes that it cannot move along.
    pub locked_travel: SamehitAxisFlags,
    /// The axes that it cannot turn about.
    pub locked_turning: SamehitAxisFlags,
    /// It may fall asleep.
    pub can_sleep: SamehitBool,
    /// Whether `center_of_mass` is set. Otherwise it is the shape's.
    pub has_center_of_mass: SamehitBool,
    /// A point of the shape's box, in its own frame.
    pub center_of_mass: SamehitVec3,
    /// Set by the function that gives the defaults. Leave it.
    pub mark: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// How a body moves now. Its pose is its collider's.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitBodyState {
    /// Zero if it is kinematic.
    pub mass: SamehitWide,
    /// That of its centre of mass.
    pub velocity: SamehitVec3,
    /// In radians a second, about the world's axes.
    pub angular_velocity: SamehitVec3,
    /// In its own frame.
    pub center_of_mass: SamehitVec3,
    /// It has come to rest.
    pub is_asleep: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(marked SamehitRigidBody);

/// Dynamic, as dense as water, at rest, with a friction of 0.5 and no bounce, and able to sleep.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_rigid_body_default() -> SamehitRigidBody {
    let zero = SamehitVec3::default();
    SamehitRigidBody {
        mass: 0,
        density: samehit::Wide::from_int(1000).to_bits(),
        kind: SAMEHIT_BODY_DYNAMIC,
        velocity: zero,
        angular_velocity: zero,
        friction: Material::DEFAULT.friction().to_bits(),
        restitution: Material::DEFAULT.restitution().to_bits(),
        linear_damping: 0,
        angular_damping: 0,
        gravity_scale: SAMEHIT_REAL_ONE,
        locked_travel: 0,
        locked_turning: 0,
        can_sleep: 1,
        has_center_of_mass: 0,
        center_of_mass: zero,
        mark: MARK,
        reserved: [0; _],
    }
}

fn axes(locks: SamehitAxisFlags) -> Outcome<[bool; 3]> {
    if locks & !(SAMEHIT_AXIS_X | SAMEHIT_AXIS_Y | SAMEHIT_AXIS_Z) != 0 {
        bad_enum!(locks);
    }
    Ok([SAMEHIT_AXIS_X, SAMEHIT_AXIS_Y, SAMEHIT_AXIS_Z].map(|axis| locks & axis != 0))
}

impl SamehitRigidBody {
    fn get(&self) -> Outcome<RigidBody> {
        let body = match self.kind {
            SAMEHIT_BODY_DYNAMIC if self.mass == 0 => RigidBody::of_density(wide(self.density)),
            SAMEHIT_BODY_DYNAMIC => RigidBody::of_mass(wide(self.mass)),
            SAMEHIT_BODY_KINEMATIC => RigidBody::kinematic(),
            _ => bad_enum!(body.kind),
        };
        let body = body
            .with_velocity(self.velocity.get())
            .with_angular_velocity(self.angular_velocity.get())
            .with_material(Material::new(real(self.friction), real(self.restitution))?)
            .with_damping(real(self.linear_damping), real(self.angular_damping))
            .with_gravity_scale(real(self.gravity_scale))
            .with_locks(Locks::new(axes(self.locked_travel)?, axes(self.locked_turning)?))
            .with_sleep(self.can_sleep != 0);
        Ok(if self.has_center_of_mass != 0 {
            body.with_center_of_mass(self.center_of_mass.get())
        } else {
            body
        })
    }
}

unsafe fn optional_point(point: *const SamehitVec3) -> Outcome<Option<Vec3>> {
    (!point.is_null()).then(|| check_pointer(point, "point").map(|()| (*point).get())).transpose()
}

/// How a body moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_get(
    dynamics: *const SamehitDynamics,
    id: SamehitId,
    state: *mut SamehitBodyState,
) -> SamehitResult {
    call(|| {
        let body =
            handle!(dynamics).state.body(Id(id)).ok_or(DynamicsError::UnknownBody(Id(id)))?;
        out!(state).set(SamehitBodyState {
            mass: body.mass.map_or(0, |mass| mass.to_bits()),
            velocity: body.velocity.into(),
            angular_velocity: body.angular_velocity.into(),
            center_of_mass: body.center_of_mass.into(),
            is_asleep: body.is_asleep.into(),
            reserved: [0; _],
        })
    })
}

/// The ids of all bodies, ascending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_ids(
    dynamics: *const SamehitDynamics,
    ids: *mut SamehitId,
    capacity: usize,
    found: *mut SamehitFound,
) -> SamehitResult {
    call(|| {
        let bodies = handle!(dynamics).state.bodies();
        out!(found).set(fill_from(room!(ids, capacity), |add| bodies.for_each(|(id, _)| add(id.0))))
    })
}

/// Gives a collider a body, whose mass and inertia come from the shape that it has now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_insert(
    dynamics: *mut SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    body: *const SamehitRigidBody,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) = (&mut handle!(mut dynamics).state, &handle!(scene).colliders);
        Ok(dynamics.insert(scene, Id(id), get!(body).get()?)?)
    })
}

/// Gives a collider another body, and keeps its joints. Call it too after changing its shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_replace(
    dynamics: *mut SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    body: *const SamehitRigidBody,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) = (&mut handle!(mut dynamics).state, &handle!(scene).colliders);
        Ok(dynamics.replace(scene, Id(id), get!(body).get()?)?)
    })
}

/// Takes a body and its joints out. Its collider stays, as ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_remove(
    dynamics: *mut SamehitDynamics,
    id: SamehitId,
) -> SamehitResult {
    call(|| Ok(handle!(mut dynamics).state.remove(Id(id))?))
}

/// Wakes a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_wake(
    dynamics: *mut SamehitDynamics,
    id: SamehitId,
) -> SamehitResult {
    call(|| Ok(handle!(mut dynamics).state.wake(Id(id))?))
}

/// Sets the velocity of its centre of mass, to at most 400.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_set_velocity(
    dynamics: *mut SamehitDynamics,
    id: SamehitId,
    velocity: SamehitVec3,
) -> SamehitResult {
    call(|| Ok(handle!(mut dynamics).state.set_velocity(Id(id), velocity.get())?))
}

/// Sets its spin, in radians a second about the world's axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_set_angular_velocity(
    dynamics: *mut SamehitDynamics,
    id: SamehitId,
    spin: SamehitVec3,
) -> SamehitResult {
    call(|| Ok(handle!(mut dynamics).state.set_angular_velocity(Id(id), spin.get())?))
}

/// Sets the velocity and spin that take it to a pose in one step. A kinematic body keeps them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_move_to(
    dynamics: *mut SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    pose: SamehitPose,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) = (&mut handle!(mut dynamics).state, &handle!(scene).colliders);
        Ok(dynamics.move_to(scene, Id(id), pose.get())?)
    })
}

/// Changes its momentum at once, at a point of the world, or with null at its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_apply_impulse(
    dynamics: *mut SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    impulse: SamehitWideVec3,
    point: *const SamehitVec3,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) = (&mut handle!(mut dynamics).state, &handle!(scene).colliders);
        Ok(dynamics.apply_impulse(
            scene,
            Id(id),
            WideVec3(impulse.get()),
            optional_point(point)?,
        )?)
    })
}

/// Changes its angular momentum at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_apply_angular_impulse(
    dynamics: *mut SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    impulse: SamehitWideVec3,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) = (&mut handle!(mut dynamics).state, &handle!(scene).colliders);
        Ok(dynamics.apply_angular_impulse(scene, Id(id), WideVec3(impulse.get()))?)
    })
}

/// Adds a force for the next step, at a point of the world, or with null at its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_apply_force(
    dynamics: *mut SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    force: SamehitWideVec3,
    point: *const SamehitVec3,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) = (&mut handle!(mut dynamics).state, &handle!(scene).colliders);
        Ok(dynamics.apply_force(scene, Id(id), WideVec3(force.get()), optional_point(point)?)?)
    })
}

/// Adds a torque for the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_body_apply_torque(
    dynamics: *mut SamehitDynamics,
    scene: *const SamehitScene,
    id: SamehitId,
    torque: SamehitWideVec3,
) -> SamehitResult {
    call(|| {
        let (dynamics, scene) = (&mut handle!(mut dynamics).state, &handle!(scene).colliders);
        Ok(dynamics.apply_torque(scene, Id(id), WideVec3(torque.get()))?)
    })
}
