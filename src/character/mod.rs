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

mod crowd;
mod escape;
mod fall;
mod ground;
mod mover;
mod obstacles;
mod planes;
mod state;
mod step;
mod walk;

pub use crowd::{Member, step_together};
pub use obstacles::{Obstacles, Surface};
pub use state::{CharacterState, Ground, Hit, Step};

use crate::{
    Aabb, Angle, Body, Dir, Error, Filter, Found, MAX_ERROR, Pose, Real, Rotation, Scene, Shape,
    Storage, Sweep, Unit, Vec3,
};
use mover::{Log, Mover};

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
    max_carry: Real,
    /// The normal of the plane that it keeps to.
    lock: Option<Dir>,
}

impl<'a> Character<'a> {
    /// A character with +Y up that walks on slopes up to 45 degrees. It climbs no steps and does
    /// not snap to the ground until told how far, since only you know your unit.
    pub fn new(shape: impl Into<Shape<'a>>) -> Self {
        Self {
            shape: shape.into(),
            up: Dir::Y,
            rotation: Rotation::IDENTITY,
            least_flatness: Unit::ONE,
            step_height: Real::ZERO,
            snap_distance: Real::ZERO,
            max_carry: Real::MAX,
            lock: None,
        }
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

    /// Sets the farthest that its ground may carry it in one step. Ground that has moved farther
    /// was teleported, or is another collider with the same id, and leaves it behind. There is no
    /// limit until this is set.
    #[must_use]
    pub fn with_max_carry(self, distance: Real) -> Self {
        Self { max_carry: distance.max(Real::ZERO), ..self }
    }

    /// Keeps it in the plane with this normal, for a 2D game: no wish, slide, platform or overlap
    /// moves it along `normal`. That is exact for an axis. The normal is at a right angle to up for
    /// a game seen from the side, and along up for one seen from above.
    #[must_use]
    pub fn with_plane_lock(self, normal: Dir) -> Self {
        Self { lock: Some(normal), ..self }
    }

    /// The same character with another shape. [`change_to`](Self::change_to) moves a state over.
    #[must_use]
    pub fn with_shape(self, shape: impl Into<Shape<'a>>) -> Self {
        Self { shape: shape.into(), ..self }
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
    /// If the shape cannot be swept (a plane, mesh or heightfield), the character starts outside
    /// the world, or it is locked to a plane that is neither upright nor level.
    pub fn step<S: Storage>(
        &self,
        scene: &Scene<S>,
        state: CharacterState,
        wish: Vec3,
        filter: Filter,
    ) -> Result<Step, Error> {
        self.take_step(scene, state, wish, &filter.into(), &mut []).map(|(step, _)| step)
    }

    /// [`step`](Self::step) among [`Obstacles`] that may be one-way or no ground, which also gives
    /// every surface that it met.
    ///
    /// The hits are in the order of meeting, and a piece is listed once for each normal. Fill
    /// `hits` with [`Hit::EMPTY`], or pass `&mut []`: the step is the same.
    ///
    /// # Errors
    /// Those of [`step`](Self::step).
    pub fn step_with<'o, 'b, S: Storage>(
        &self,
        scene: &Scene<S>,
        state: CharacterState,
        wish: Vec3,
        obstacles: impl Into<Obstacles<'o>>,
        hits: &'b mut [Hit],
    ) -> Result<(Step, Found<'b, Hit>), Error> {
        let (step, count) = self.take_step(scene, state, wish, &obstacles.into(), hits)?;
        Ok((step, Found::new(&hits[..count.min(hits.len())], count > hits.len())))
    }

    /// The state with which `other` takes this character's place, with its feet where they are: for
    /// crouching and standing up. `None` if there is no room. A wider shape may be moved by up to
    /// what it gains in width, to clear a wall or a slope.
    ///
    /// # Errors
    /// Those of [`step`](Self::step), for either character.
    pub fn change_to<'o, S: Storage>(
        &self,
        other: &Character,
        scene: &Scene<S>,
        state: CharacterState,
        obstacles: impl Into<Obstacles<'o>>,
    ) -> Result<Option<CharacterState>, Error> {
        let (old, new) =
            (self.check(state.position)?, other.shape.bounds().ok_or(Error::Unbounded)?);
        let start = state.position + other.unlocked(self.up * old.min.y - other.up * new.min.y);
        let (obstacles, log) = (obstacles.into(), Log::new(&mut []));
        let (position, depth) =
            Mover::new(other, scene, &obstacles, &log, start)?.escape(start, None);
        let gain = ((new.max - new.min) - (old.max - old.min)).max(Vec3::ZERO);
        let fits = depth <= MAX_ERROR && position.distance(start) <= gain.x.max(gain.z) + SKIN * 2;
        Ok(fits.then_some(CharacterState { position, ..state }))
    }

    /// Returns the step, and how many hits it had.
    fn take_step<S: Storage>(
        &self,
        scene: &Scene<S>,
        state: CharacterState,
        wish: Vec3,
        obstacles: &Obstacles,
        hits: &mut [Hit],
    ) -> Result<(Step, usize), Error> {
        let log = Log::new(hits);
        let step = Mover::new(self, scene, obstacles, &log, state.position)?.step(state, wish);
        Ok((step, log.len.get()))
    }

    /// Whether it can move from `position`. Returns its shape's own box.
    #[inline(never)]
    fn check(&self, position: Vec3) -> Result<Aabb, Error> {
        Sweep::new(self.body(position)?, Vec3::ZERO)?;
        let is_square = |cos: Unit| cos.min(Unit::ONE - cos) < Unit::ratio(1, 1 << 14);
        if self.lock.is_some_and(|lock| !is_square(lock.dot(self.up).abs())) {
            return Err(Error::SlantedLock);
        }
        self.shape.bounds().ok_or(Error::Unbounded)
    }

    fn body(&self, position: Vec3) -> Result<Body<'a>, Error> {
        Body::new(self.shape, self.pose_at(position))
    }

    fn unlocked(&self, motion: Vec3) -> Vec3 {
        self.lock.map_or(motion, |lock| motion.reject_from(lock))
    }

    /// The level direction of `offset` that it may move in, or some such direction if there is none.
    fn away(&self, offset: Vec3) -> Dir {
        let any = || self.lock.and_then(|lock| self.up.cross(lock));
        let way = self.unlocked(offset.reject_from(self.up)).normalize();
        way.or_else(any).unwrap_or_else(|| self.up.perpendicular())
    }
}
