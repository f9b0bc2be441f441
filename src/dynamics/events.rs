//! What a step asks of the game, and what it tells it.

use super::Material;
use crate::math::digest_fields;
use crate::{Dir, Id, Phase, Vec3, Wide};

/// The game's part in a step. `()` takes every default.
///
/// Events come in an order that depends on the state alone.
pub trait Hooks {
    /// The material of a collider, where it is touched on a triangle with this number for its
    /// material. Other shapes have number zero. `None` leaves it to the collider's body, or to
    /// [`Material::DEFAULT`] if it has none. The answer must depend on the arguments alone.
    fn material(&self, _collider: Id, _number: u16) -> Option<Material> {
        None
    }

    /// A body began to touch something, still touches it, or no longer does. Each pair has at most
    /// one event in a step, and none while it sleeps.
    fn contact(&mut self, _event: &ContactEvent) {}

    /// There was no room for a contact of this body, so it was held still for the step.
    fn held(&mut self, _body: Id) {}

    /// This body would have left the world. It stayed where it was, and lost its speed and spin.
    fn at_edge(&mut self, _body: Id) {}
}

impl Hooks for () {}

/// Two colliders that touch, or did until this step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct ContactEvent {
    /// A dynamic body: of two, the one with the lower id.
    pub body: Id,
    /// What it touches.
    pub other: Id,
    /// Whether that is new.
    pub phase: Phase,
    /// Where they pressed hardest. Zero once they have parted.
    pub point: Vec3,
    /// From the other toward the body there.
    pub normal: Dir,
    /// The impulse along the normals in this step, in newton seconds.
    pub impulse: Wide,
    /// The number of the other's material there.
    pub material: u16,
}

digest_fields!(ContactEvent: body, other, phase, point, normal, impulse, material);

/// What one step did. [`Hooks`] name the bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct StepReport {
    /// The dynamic bodies that are awake, and whose colliders are enabled.
    pub awake: u32,
    /// The contacts in the state: one for each normal of two colliders that touch or soon may.
    pub contacts: u32,
    /// The bodies that were held still, because there was no room for a contact.
    pub held: u32,
    /// The bodies that were stopped at the world's edge.
    pub at_edge: u32,
}

digest_fields!(StepReport: awake, contacts, held, at_edge);
