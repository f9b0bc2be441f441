//! A kinematic character mover: collide and slide, slopes, stairs and moving platforms.
//!
//! [`Character::step`] is a pure function of the scene, a [`CharacterState`] and a wish, so a game
//! rolls a character back by keeping the state. Gravity and jumping are the game's: add them to
//! the wish.
//!
//! ```
//! use samehit::character::{Character, CharacterState};
//! use samehit::{Capsule, Collider, Dir, Filter, FixedScene, Id, Plane, real, vec3};
//!
//! let mut scene = FixedScene::<4>::new();
//! scene.insert(Id(0), Collider::new(Plane::new(Dir::Y)))?;
//! let walker = Character::new(Capsule::new(real!(0.5), real!(0.25))?).with_step_height(real!(0.3));
//! let mut state = CharacterState::at(vec3!(0, 1, 0));
//! for _ in 0..8 {
//!     state = walker.step(&scene, state, vec3!(0.125, -0.25, 0), Filter::ALL)?.state;
//! }
//! assert_eq!(state.position.x, real!(1));
//! assert!(state.ground.is_some());
//! # Ok::<(), samehit::Error>(())
//! ```

mod mover;
mod walk;

use crate::math::digest_fields;
use crate::{
    Angle, Dir, Error, Filter, Id, Pose, Real, Rotation, Scene, Shape, Storage, Unit, Vec3,
};
use mover::Mover;

/// The gap that a character leaves when it stops at a surface: 64 steps. It is well above the
/// error of any query, so that rounding never puts the character into a surface.
pub const SKIN: Real = Real::from_bits(64);

/// How a character is shaped and what it can climb. It does not change as the character moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Character<'a> {
    shape: Shape<'a>,
    up: Dir,
    rotation: Rotation,
    /// The cosine of the steepest slope that is ground.
    least_flatness: Unit,
    step_height: Real,
    snap_distance: Real,
}

impl<'a> Character<'a> {
    /// A character with +Y up that walks on slopes up to 45 degrees. It climbs no steps and does
    /// not snap to the ground until told how far, since only you know your unit.
    pub fn new(shape: impl Into<Shape<'a>>) -> Self {
        let (step_height, snap_distance) = (Real::ZERO, Real::ZERO);
        let (shape, up, rotation) = (shape.into(), Dir::Y, Rotation::IDENTITY);
        Self { shape, up, rotation, least_flatness: Unit::ONE, step_height, snap_distance }
            .with_max_slope(Angle::ratio(1, 8))
    }

    /// Sets the direction against gravity, and turns the shape's Y axis to it.
    #[must_use]
    pub fn with_up(self, up: Dir) -> Self {
        Self { up, rotation: Rotation::between(Dir::Y, up), ..self }
    }

    /// Sets the steepest slope that counts as ground, at most 86 degrees. The character cannot
    /// walk up a steeper one, and slides down it.
    #[must_use]
    pub fn with_max_slope(self, slope: Angle) -> Self {
        // A slope of exactly this angle is ground, though its normal is rounded.
        let least = slope.cos() - Unit::ratio(1, 1 << 12);
        Self { least_flatness: least.max(Unit::ratio(1, 16)), ..self }
    }

    /// Sets the height of the tallest step that it climbs without jumping.
    #[must_use]
    pub fn with_step_height(self, height: Real) -> Self {
        Self { step_height: height.max(Real::ZERO), ..self }
    }

    /// Sets how far it follows ground that falls away under it, as on the way down stairs.
    #[must_use]
    pub fn with_snap_distance(self, distance: Real) -> Self {
        Self { snap_distance: distance.max(Real::ZERO), ..self }
    }

    /// The pose of the character's shape at `position`, for its own collider in the scene.
    pub fn pose_at(&self, position: Vec3) -> Pose {
        Pose::new(position, self.rotation)
    }

    /// Moves the character by as much of `wish` as the scene allows.
    ///
    /// In order: the ground carries it if that has moved, it gets out of any overlap, it rises,
    /// walks and falls, and it snaps to the ground unless the wish points up. Sensors never stop
    /// it. If it has a collider of its own, leave that out with `filter`.
    ///
    /// # Errors
    /// If the shape cannot be swept (a plane, mesh or heightfield), or the character starts outside
    /// the world.
    pub fn step<S: Storage>(
        &self,
        scene: &Scene<S>,
        state: CharacterState,
        wish: Vec3,
        filter: Filter,
    ) -> Result<Step, Error> {
        let mover = Mover::new(self, scene, filter.skip_sensors(), state.position)?;
        Ok(mover.step(state, wish))
    }
}

/// All that a character remembers from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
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

    /// The same state after [`Scene::shift_origin`] to `origin`.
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

/// Where a character stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Ground {
    /// The collider under it.
    pub id: Id,
    /// The point that holds it up.
    pub point: Vec3,
    /// The ground's normal there.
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

/// What one [`Character::step`] did.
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
}

digest_fields!(CharacterState: position, ground);
digest_fields!(Ground: id, point, normal, pose);
digest_fields!(Step: state, wall, ceiling, is_stuck);
