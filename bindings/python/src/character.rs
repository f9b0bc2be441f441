//! The character mover.

use pyo3::prelude::*;
use samehit::character::{self, Hit};
use samehit::dynamics::Pusher;
use samehit::{Angle, Dir, Geometry, Real, Vec3};

use crate::answers::{record, show};
use crate::dynamics::Dynamics;
use crate::error::Result;
use crate::filter::{Filter, seeing};
use crate::numbers::{Arg, Floats};
use crate::scene::Scene;
use crate::shape::Shape;

/// A shape that walks: it slides along walls, climbs steps and slopes, and rides on platforms.
///
/// `max_slope` is in radians, and an eighth of a turn by default. Gravity and jumping are yours.
#[pyclass(module = "samehit", frozen)]
pub struct Character {
    shape: Shape,
    up: Dir,
    max_slope: Option<Angle>,
    step_height: Real,
    snap_distance: Real,
}

impl Character {
    fn mover(&self) -> character::Character<'_> {
        let mover = character::Character::new(self.shape.0.shape()).with_up(self.up);
        let mover = mover.with_step_height(self.step_height).with_snap_distance(self.snap_distance);
        self.max_slope.map_or(mover, |slope| mover.with_max_slope(slope))
    }
}

#[pymethods]
impl Character {
    #[new]
    #[pyo3(signature = (
        shape, *, up = Arg(Dir::Y), max_slope = None, step_height = Arg(Real::ZERO),
        snap_distance = Arg(Real::ZERO)
    ))]
    fn new(
        shape: Shape,
        up: Arg<Dir>,
        max_slope: Option<Arg<Angle>>,
        step_height: Arg<Real>,
        snap_distance: Arg<Real>,
    ) -> Self {
        let max_slope = max_slope.map(|it| it.0);
        Self {
            shape,
            up: up.0,
            max_slope,
            step_height: step_height.0,
            snap_distance: snap_distance.0,
        }
    }

    /// Moves it by as much of `wish` as the scene allows. Nothing is changed.
    #[pyo3(signature = (scene, state, wish, *, filter = None))]
    fn step(
        &self,
        scene: &Scene,
        state: &CharacterState,
        wish: Arg<Vec3>,
        filter: Option<&Filter>,
    ) -> Result<Step> {
        Ok(seeing(filter, |filter| self.mover().step(&scene.read(), state.0, wish.0, filter))?
            .into())
    }

    /// `step` in the scene of `dynamics`. It also weighs on the body that it stands on with `mass`,
    /// and pushes those in its way with up to `strength` newtons.
    #[pyo3(signature = (dynamics, state, wish, *, mass, strength, filter = None))]
    fn step_pushing(
        &self,
        dynamics: &Dynamics,
        state: &CharacterState,
        wish: Arg<Vec3>,
        mass: Arg<Real>,
        strength: Arg<Real>,
        filter: Option<&Filter>,
    ) -> Result<Step> {
        dynamics.with(|bodies, scene| {
            let hits = &mut [Hit::EMPTY; 32];
            let (step, hits) = seeing(filter, |filter| {
                self.mover().step_with(scene, state.0, wish.0, filter, hits)
            })?;
            bodies.push(scene, Pusher::new(mass.0, strength.0), wish.0, &step, &hits);
            Ok(step.into())
        })
    }
}

/// Where a character is and what it stands on. It is all there is to roll back.
#[pyclass(module = "samehit", frozen, eq, hash)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CharacterState(character::CharacterState);

#[pymethods]
impl CharacterState {
    #[new]
    fn new(position: Arg<Vec3>) -> Self {
        Self(character::CharacterState::at(position.0))
    }

    #[getter]
    fn position(&self) -> Floats {
        self.0.position.into()
    }

    /// The id of the collider that it stands on.
    #[getter]
    fn ground(&self) -> Option<u32> {
        self.0.ground.map(|ground| ground.id.0)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        show(this.as_any(), &["position", "ground"])
    }
}

record! {
    /// What came of a character's step.
    Step {
        /// For the next step.
        state: CharacterState,
        /// The id of the last collider that blocked its walk.
        wall: Option<u32>,
        /// The id of the collider that blocked its rise.
        ceiling: Option<u32>,
        /// Whether it overlaps something and has no way out.
        stuck: bool,
        /// How far the ground moved under it.
        ground_velocity: Floats,
    }
}

impl From<character::Step> for Step {
    fn from(step: character::Step) -> Self {
        Self {
            state: CharacterState(step.state),
            wall: step.wall.map(|(id, _)| id.0),
            ceiling: step.ceiling.map(|(id, _)| id.0),
            stuck: step.is_stuck,
            ground_velocity: step.ground_velocity.into(),
        }
    }
}
