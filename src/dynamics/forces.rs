//! How a game moves a body between steps. Each of these wakes it.

use super::body::{BodyRecord, MAX_ACCELERATION};
use super::numbers::{FINE_BITS, REAL_BITS, SPEED_BITS, Triple, UNIT_BITS, WideVec3, quotient};
use super::room::Room;
use super::settings::require;
use super::state::{Dynamics, pose_of};
use crate::math::basis::Basis;
use crate::{DynamicsError, Error, Id, Pose, Scene, Storage, Vec3};

/// No push that is within the limits gives a mass of one more than this, as a fine speed.
const PLAUSIBLE: i64 = 1 << 50;

impl BodyRecord {
    /// What a push at a point and a twist add to the velocity and the spin, with [`FINE_BITS`].
    /// `None` if that is far too much.
    pub(super) fn response(
        &self,
        pose: &Pose,
        push: Triple,
        point: Option<Vec3>,
        twist: Triple,
    ) -> Option<[Triple; 2]> {
        let basis = Basis::new(pose.rotation);
        let [push, twist] = [push, twist].map(|it| it.map(|it| quotient(it, self.mass, FINE_BITS)));
        let arm = point.map_or(Triple::ZERO, |point| {
            Triple::of(point - pose.position, FINE_BITS) - self.center_offset(&basis)
        });
        // Bits: a push below 2^18 at an arm below 2^12 has a moment below 2^30.
        let is_plausible =
            push.is_within(PLAUSIBLE) && arm.is_within(1 << 44) && twist.is_within(1 << 60);
        let (gyration, moment) = (self.gyration(&basis), twist + arm.cross(push, FINE_BITS));
        let is_plausible = is_plausible && gyration.response(moment, 16).is_within(1 << 35);
        let swirl = gyration.response(moment, FINE_BITS - SPEED_BITS);
        is_plausible.then(|| [push.without(self.locks.travel), gyration.spin(swirl)])
    }

    fn set_motion(&mut self, velocity: Triple, spin: Triple) -> Result<(), Error> {
        let (velocity, spin) =
            (velocity.without(self.locks.travel), spin.without(self.locks.turning));
        // An impact may have left it faster than a game may ask for. That part need not be checked.
        let gained =
            |new: Triple, old: Triple| if new.length() > old.length() { new } else { Triple::ZERO };
        self.check_motion(gained(velocity, self.velocity), gained(spin, self.angular_velocity))?;
        (self.velocity, self.angular_velocity, self.is_asleep, self.rest) =
            (velocity, spin, false, 0);
        Ok(())
    }

    /// Adds to what forces and torques do in the next step.
    pub(super) fn accelerate(&mut self, change: Option<[Triple; 2]>) -> Result<(), Error> {
        let change = change.ok_or(DynamicsError::TooStrong)?;
        let sums = [0, 1]
            .map(|part| Triple::of(self.acceleration[part % 2], FINE_BITS) + change[part % 2]);
        require(
            sums.iter().all(|sum| sum.is_within(MAX_ACCELERATION.fine())),
            DynamicsError::TooStrong,
        )?;
        (self.acceleration, self.is_asleep, self.rest) =
            (sums.map(|sum| sum.to_vec3(FINE_BITS)), false, 0);
        Ok(())
    }
}

impl<R: Room> Dynamics<R> {
    /// Sets the velocity of a body's centre of mass.
    ///
    /// # Errors
    /// If there is no such body, or the speed is above 400.
    pub fn set_velocity(&mut self, id: Id, velocity: Vec3) -> Result<(), Error> {
        let body = self.record_mut(id)?;
        body.set_motion(Triple::of(velocity, SPEED_BITS), body.angular_velocity)
    }

    /// Sets a body's spin, in radians a second about the world's axes.
    ///
    /// # Errors
    /// If there is no such body, or the spin is above 1,000, or above 400 at the rim.
    pub fn set_angular_velocity(&mut self, id: Id, angular_velocity: Vec3) -> Result<(), Error> {
        let body = self.record_mut(id)?;
        body.set_motion(body.velocity, Triple::of(angular_velocity, FINE_BITS))
    }

    /// Sets the velocity and spin that take a body to a pose in one step. A kinematic body keeps
    /// them, so call it before every step.
    ///
    /// # Errors
    /// If there is no such body, or it would be too fast.
    pub fn move_to<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        id: Id,
        pose: impl Into<Pose>,
    ) -> Result<(), Error> {
        let (hz, to) = (self.settings.ticks(), pose.into());
        let (body, from) = (self.record_mut(id)?, pose_of(scene, id)?);
        let center = Triple::of(body.center_of_mass, FINE_BITS).turned(&Basis::new(to.rotation));
        let way = Triple::of(to.position - from.position, FINE_BITS) + center
            - body.center_offset(&Basis::new(from.rotation));
        let (axis, angle) = (to.rotation * from.rotation.inverse()).to_axis_angle();
        let turn = Triple::unit(axis).scaled(
            crate::Turns::from_bits(angle.to_bits().into()).to_radians().to_bits(),
            UNIT_BITS,
        );
        // What is left of rounding must not keep its riders awake.
        let unless_tiny = |it: Triple, bits: u32| {
            if it.is_within(1 << bits) { Triple::ZERO } else { it.times(hz) }
        };
        body.set_motion(
            unless_tiny(way, REAL_BITS - 2).down(FINE_BITS - SPEED_BITS),
            unless_tiny(turn, 8),
        )
    }

    /// Changes a body's momentum at once, by an impulse at a point of the world, or with `None` at
    /// its centre of mass.
    ///
    /// # Errors
    /// If there is no such body, it is kinematic, or it would be too fast.
    pub fn apply_impulse<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        id: Id,
        impulse: impl Into<WideVec3>,
        point: Option<Vec3>,
    ) -> Result<(), Error> {
        self.strike(pose_of(scene, id)?, id, impulse.into().into(), point, Triple::ZERO)
    }

    /// Changes a body's angular momentum at once.
    ///
    /// # Errors
    /// As for [`apply_impulse`](Self::apply_impulse).
    pub fn apply_angular_impulse<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        id: Id,
        impulse: impl Into<WideVec3>,
    ) -> Result<(), Error> {
        self.strike(pose_of(scene, id)?, id, Triple::ZERO, None, impulse.into().into())
    }

    /// Adds a force for the next step alone, at a point of the world, or with `None` at the centre of mass.
    ///
    /// # Errors
    /// If there is no such body, it is kinematic, or its acceleration would be above 30,000.
    pub fn apply_force<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        id: Id,
        force: impl Into<WideVec3>,
        point: Option<Vec3>,
    ) -> Result<(), Error> {
        let body = self.dynamic_mut(id)?;
        body.accelerate(body.response(
            &pose_of(scene, id)?,
            force.into().into(),
            point,
            Triple::ZERO,
        ))
    }

    /// Adds a torque for the next step alone.
    ///
    /// # Errors
    /// As for [`apply_force`](Self::apply_force).
    pub fn apply_torque<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        id: Id,
        torque: impl Into<WideVec3>,
    ) -> Result<(), Error> {
        let body = self.dynamic_mut(id)?;
        body.accelerate(body.response(
            &pose_of(scene, id)?,
            Triple::ZERO,
            None,
            torque.into().into(),
        ))
    }

    /// Wakes a body, and with the next step all that it touches.
    ///
    /// # Errors
    /// If there is no such body.
    pub fn wake(&mut self, id: Id) -> Result<(), Error> {
        self.record_mut(id).map(|body| (body.is_asleep, body.rest) = (false, 0))
    }

    fn strike(
        &mut self,
        pose: Pose,
        id: Id,
        push: Triple,
        point: Option<Vec3>,
        twist: Triple,
    ) -> Result<(), Error> {
        let body = self.dynamic_mut(id)?;
        let [velocity, spin] =
            body.response(&pose, push, point, twist).ok_or(DynamicsError::TooFast)?;
        body.set_motion(
            body.velocity + velocity.down(FINE_BITS - SPEED_BITS),
            body.angular_velocity + spin,
        )
    }

    pub(super) fn dynamic_mut(&mut self, id: Id) -> Result<&mut BodyRecord, Error> {
        let body = self.record_mut(id)?;
        require(body.is_dynamic(), DynamicsError::NotDynamic(id)).map(|()| body)
    }
}
