//! What a character remembers, and what a step reports.

use crate::math::digest_fields;
use crate::{Dir, Id, Pose, Vec3};

/// All that a character remembers from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct CharacterState {
    /// Where the origin of its shape is.
    pub position: Vec3,
    /// What it stands on, if anything.
    pub ground: Option<Ground>,
}

impl CharacterState {
    /// In the air at `position`: for spawning and teleporting.
    pub const fn at(position: Vec3) -> Self {
        Self { position, ground: None }
    }

    /// The same state after [`Scene::shift_origin`](crate::Scene::shift_origin) to `origin`.
    #[must_use]
    pub fn with_origin(mut self, origin: Vec3) -> Self {
        self.position -= origin;
        if let Some(ground) = &mut self.ground {
            ground.point -= origin;
            ground.pose.position -= origin;
        }
        self
    }
}

/// Where a character stands. [`Step::floor`] has the triangle and the material there.
// Games save these four fields and rebuild it with `new`, so a fifth would desync them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Ground {
    /// The collider under it.
    pub id: Id,
    /// The point that holds it up.
    pub point: Vec3,
    /// The ground's normal there. It is up on a sharp crest, and between banks that hold it.
    pub normal: Dir,
    /// The collider's pose at the time. The next step carries the character by the change in it.
    pub pose: Pose,
}

impl Ground {
    /// Ground from its fields, for reading a saved state.
    pub const fn new(id: Id, point: Vec3, normal: Dir, pose: Pose) -> Self {
        Self { id, point, normal, pose }
    }
}

/// A surface that a character met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Hit {
    /// The collider.
    pub id: Id,
    /// The point on the collider.
    pub point: Vec3,
    /// From the collider toward the character. It lies in the plane that the character is locked
    /// to, if there is one.
    pub normal: Dir,
    /// Which of the collider's parts or points it is on, for a compound or a set of points.
    pub part: Option<u32>,
    /// Which triangle it is on, for a mesh or a heightfield.
    pub triangle: Option<u32>,
    /// That triangle's material, or zero.
    pub material: u16,
}

impl Hit {
    /// A blank to fill a buffer with.
    pub const EMPTY: Self = Self {
        id: Id(0),
        point: Vec3::ZERO,
        normal: Dir::Y,
        part: None,
        triangle: None,
        material: 0,
    };
}

/// The [`Hit`] in the answer of any query.
macro_rules! hit_of {
    ($answer:expr) => {{
        let answer = &$answer;
        $crate::character::Hit {
            id: answer.id,
            point: answer.point,
            normal: answer.normal,
            part: answer.part,
            triangle: answer.triangle,
            material: answer.material,
        }
    }};
}
pub(super) use hit_of;

/// What one [`Character::step`](super::Character::step) did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Step {
    /// The state to pass to the next step.
    pub state: CharacterState,
    /// The last collider that blocked its walk, with the normal there.
    pub wall: Option<(Id, Dir)>,
    /// The last collider that blocked its rise, with the normal there.
    pub ceiling: Option<(Id, Dir)>,
    /// It is inside something and found no way out, as when crushed. It did not follow the wish.
    pub is_stuck: bool,
    /// The state's ground, with its part, triangle and material.
    pub floor: Option<Hit>,
    /// How far the ground that it started on has moved under its feet since the last step. Add it
    /// to the wishes of a jump, and the jump keeps the platform's speed.
    pub ground_velocity: Vec3,
}

impl Step {
    /// A step in which nothing happened.
    pub(super) const fn at(state: CharacterState) -> Self {
        let ground_velocity = Vec3::ZERO;
        Self { state, wall: None, ceiling: None, is_stuck: false, floor: None, ground_velocity }
    }
}

digest_fields!(CharacterState: position, ground);
digest_fields!(Ground: id, point, normal, pose);
digest_fields!(Hit: id, point, normal, part, triangle, material);
digest_fields!(Step: state, wall, ceiling, is_stuck, floor, ground_velocity);
