//! What a character does to the bodies that it walks into and stands on.

use super::body::MAX_ACCELERATION;
use super::numbers::{
    FINE_BITS, FINE_ONE, REAL_BITS, SPEED_BITS, Triple, UNIT_BITS, product, quotient,
};
use super::room::Room;
use super::state::{Dynamics, pose_of};
use crate::character::{Hit, Step};
use crate::math::basis::Basis;
use crate::{Dir, Real, Scene, Storage, Vec3, Wide};

/// A character weighs on a body with at most this many times the body's own mass.
const MAX_LOAD: i64 = 20;

/// How hard a character presses on bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Pusher {
    /// In kilograms. A body that it stands on bears this, up to 20 times its own mass.
    pub mass: Real,
    /// The most force with which it pushes a body, in newtons.
    pub strength: Real,
}

impl Pusher {
    /// A negative mass or strength counts as zero.
    pub const fn new(mass: Real, strength: Real) -> Self {
        Self { mass, strength }
    }
}

impl<R: Room> Dynamics<R> {
    /// Adds the forces of a character's step to the next [`step`](Self::step): its weight on the body
    /// that it stands on, and a level push on each that stopped it, up to the speed of its wish.
    /// `step` and `hits` are what `Character::step_with` gave for `wish`.
    ///
    /// A character rides on a body with no help, as on any collider that moves.
    pub fn push<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        pusher: Pusher,
        wish: Vec3,
        step: &Step,
        hits: &[Hit],
    ) {
        let (gravity, hz) = (self.settings.gravity, self.settings.ticks());
        let most = |mass: i64| product(mass, MAX_ACCELERATION.to_bits().into(), REAL_BITS + 4);
        if let Some(floor) = step.floor
            && let (Ok(pose), Ok(body)) = (pose_of(scene, floor.id), self.dynamic_mut(floor.id))
        {
            let mass = Wide::from(pusher.mass).to_bits().max(0).min(MAX_LOAD * body.mass);
            let weight =
                Triple::of(gravity, FINE_BITS).scaled(mass, FINE_BITS).shortened(most(body.mass));
            // A force past the limits is left out, here and below.
            _ = body.accelerate(body.response(&pose, weight, Some(floor.point), Triple::ZERO));
        }
        for (index, hit) in hits.iter().enumerate() {
            let level =
                |toward: Vec3| gravity.normalize().map_or(toward, |down| toward.reject_from(down));
            // A step's edge gives under it, and is not pushed aside.
            let toward = level(hit.normal * -Real::ONE);
            let is_first =
                hits[..index].iter().chain(&step.floor).all(|earlier| earlier.id != hit.id);
            let Some(toward) =
                toward.normalize().filter(|_| is_first && toward.length() > Real::HALF)
            else {
                continue;
            };
            let (Ok(pose), Ok(body)) = (pose_of(scene, hit.id), self.dynamic_mut(hit.id)) else {
                continue;
            };

            let arm = Triple::of(hit.point - pose.position, FINE_BITS)
                - body.center_offset(&Basis::new(pose.rotation));
            let speed_of = |velocity: Triple, spin: Triple| {
                along(velocity + spin.cross(arm, FINE_BITS), toward)
            };
            let unit_push = Triple::unit(toward).scaled(body.mass, UNIT_BITS);
            let Some([linear, angular]) =
                body.response(&pose, unit_push, Some(hit.point), Triple::ZERO)
            else {
                continue;
            };
            let speed = speed_of(body.velocity.up(FINE_BITS - SPEED_BITS), body.angular_velocity);
            let lack =
                (wish.along(toward).fine() * hz).saturating_sub(speed).clamp(0, 400 * FINE_ONE);
            // Friction takes some of the push, so what a tick's worth of it would is added.
            let wanted =
                quotient(lack * hz, speed_of(linear, angular).max(FINE_ONE / 4), FINE_BITS);
            let grip = if lack > 0 { gravity.length().fine() / 2 } else { 0 };
            let allowed =
                quotient(Wide::from(pusher.strength).to_bits().max(0), body.mass, FINE_BITS);
            let acceleration = wanted.saturating_add(grip).min(allowed).min(most(FINE_ONE));
            _ = body
                .accelerate(Some([linear, angular].map(|it| it.scaled(acceleration, FINE_BITS))));
        }
    }
}

fn along(vector: Triple, direction: Dir) -> i64 {
    vector.dot(Triple::unit(direction), UNIT_BITS)
}
