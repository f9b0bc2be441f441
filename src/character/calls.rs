//! What a game asks of a character on each tick.

use super::mover::{Log, Mover};
use super::{Character, CharacterState, Hit, Obstacles, SKIN, Step};
use crate::{Error, Filter, Found, MAX_ERROR, Scene, Storage, Vec3};

impl Character<'_> {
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
    pub(super) fn take_step<S: Storage>(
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
}
