//! Rigid bodies and joints.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use samehit::dynamics::{
    BodyJoint, DynamicsSnapshot, HeapDynamics, HeapRoom, Material, RigidBody, Settings, Workspace,
};
use samehit::{Dir, HeapScene, Id, Pose, Real, Vec3, Wide};

use crate::answers::record;
use crate::batch::in_ranges;
use crate::error::{Result, missing, refused};
use crate::numbers::{Arg, Floats};
use crate::scene::Scene;
use crate::shape::Shape;
use crate::snapshot::{Library, make_room};

/// Gives bodies to some colliders of a scene, and moves them there. Units are metres, kilograms
/// and seconds. A body has its collider's id and pose, and a collider with no body is ground.
#[pyclass(module = "samehit", frozen)]
pub struct Dynamics {
    #[pyo3(get)]
    scene: Py<Scene>,
    /// It is locked before the scene is.
    state: Mutex<(HeapDynamics, Workspace<HeapRoom>)>,
}

type Outcome = std::result::Result<(), samehit::Error>;

impl Dynamics {
    fn lock(&self) -> MutexGuard<'_, (HeapDynamics, Workspace<HeapRoom>)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn with<T>(&self, work: impl FnOnce(&mut HeapDynamics, &HeapScene) -> T) -> T {
        work(&mut self.lock().0, &self.scene.get().read())
    }

    fn change(&self, change: impl FnOnce(&mut HeapDynamics, &HeapScene) -> Outcome) -> Result {
        Ok(self.with(change)?)
    }
}

const ZERO: Arg<Vec3> = Arg(Vec3::ZERO);

#[pymethods]
impl Dynamics {
    /// Gravity is `(0, -9.81, 0)` by default.
    #[new]
    #[pyo3(signature = (scene, *, gravity = Arg(Settings::DEFAULT.gravity), hz = 60, substeps = 4))]
    fn new(scene: Py<Scene>, gravity: Arg<Vec3>, hz: u32, substeps: u32) -> Result<Self> {
        let mut bodies = HeapDynamics::new();
        bodies.set_settings(
            Settings::DEFAULT.with_gravity(gravity.0).with_hz(hz).with_substeps(substeps),
        )?;
        Ok(Self { scene, state: Mutex::new((bodies, Workspace::new())) })
    }

    /// Gives a collider a body: one with a `mass` or a `density`, or a `kinematic` one, which moves
    /// only as it is told. Friction is 0.5 by default.
    #[pyo3(signature = (
        id, *, mass = None, density = None, kinematic = false, velocity = ZERO,
        angular_velocity = ZERO, friction = Arg(Material::DEFAULT.friction()),
        restitution = Arg(Real::ZERO), damping = Arg(Real::ZERO), angular_damping = Arg(Real::ZERO)
    ))]
    fn insert(
        &self,
        id: u32,
        mass: Option<Arg<Wide>>,
        density: Option<Arg<Wide>>,
        kinematic: bool,
        velocity: Arg<Vec3>,
        angular_velocity: Arg<Vec3>,
        friction: Arg<Real>,
        restitution: Arg<Real>,
        damping: Arg<Real>,
        angular_damping: Arg<Real>,
    ) -> Result {
        let body = match (mass, density, kinematic) {
            (Some(mass), None, false) => RigidBody::of_mass(mass.0),
            (None, Some(density), false) => RigidBody::of_density(density.0),
            (None, None, true) => RigidBody::kinematic(),
            _ => return Err(refused("give one of mass, density and kinematic=True")),
        };
        let body = body
            .with_velocity(velocity.0)
            .with_angular_velocity(angular_velocity.0)
            .with_material(Material::new(friction.0, restitution.0)?)
            .with_damping(damping.0, angular_damping.0);
        self.change(|bodies, scene| bodies.insert(scene, Id(id), body))
    }

    /// Takes a body out, and leaves its collider as ground.
    fn remove(&self, id: u32) -> Result {
        self.change(|bodies, _| bodies.remove(Id(id)))
    }

    fn body(&self, id: u32) -> Result<BodyState> {
        let body = self
            .lock()
            .0
            .body(Id(id))
            .ok_or_else(|| missing(format_args!("no body has the id {id}")))?;
        Ok(BodyState {
            velocity: body.velocity.into(),
            angular_velocity: body.angular_velocity.into(),
            mass: body.mass.map(Wide::to_f64),
            asleep: body.is_asleep,
        })
    }

    fn set_velocity(&self, id: u32, velocity: Arg<Vec3>) -> Result {
        self.change(|bodies, _| bodies.set_velocity(Id(id), velocity.0))
    }

    fn set_angular_velocity(&self, id: u32, angular_velocity: Arg<Vec3>) -> Result {
        self.change(|bodies, _| bodies.set_angular_velocity(Id(id), angular_velocity.0))
    }

    /// Gives a kinematic body the velocity that takes it to `pose` in the next tick.
    fn move_to(&self, id: u32, pose: Arg<Pose>) -> Result {
        self.change(|bodies, scene| bodies.move_to(scene, Id(id), pose.0))
    }

    /// At once, at a `point` in the world or at the centre of mass.
    #[pyo3(signature = (id, impulse, point = None))]
    fn apply_impulse(&self, id: u32, impulse: Arg<Vec3>, point: Option<Arg<Vec3>>) -> Result {
        self.change(|bodies, scene| {
            bodies.apply_impulse(scene, Id(id), impulse.0, point.map(|it| it.0))
        })
    }

    /// For the next tick, at a `point` in the world or at the centre of mass.
    #[pyo3(signature = (id, force, point = None))]
    fn apply_force(&self, id: u32, force: Arg<Vec3>, point: Option<Arg<Vec3>>) -> Result {
        self.change(|bodies, scene| {
            bodies.apply_force(scene, Id(id), force.0, point.map(|it| it.0))
        })
    }

    /// For the next tick.
    fn apply_torque(&self, id: u32, torque: Arg<Vec3>) -> Result {
        self.change(|bodies, scene| bodies.apply_torque(scene, Id(id), torque.0))
    }

    /// Adds a joint under an id of its own. It holds its body to the body `to`, or to the world.
    /// `limits` are radians or a length, and `motor` is a speed and the most torque or force.
    #[pyo3(signature = (id, joint, *, to = None, limits = None, motor = None))]
    fn insert_joint(
        &self,
        id: u32,
        joint: &Joint,
        to: Option<u32>,
        limits: Option<[Arg<Real>; 2]>,
        motor: Option<(Arg<Real>, Arg<Wide>)>,
    ) -> Result {
        let joint = to.map_or(joint.0, |base| joint.0.to(Id(base)));
        let joint = limits.map_or(joint, |[least, most]| joint.with_limits(least.0, most.0));
        let joint = motor.map_or(joint, |(speed, strength)| joint.with_motor(speed.0, strength.0));
        self.change(|bodies, scene| bodies.insert_joint(scene, Id(id), joint))
    }

    fn remove_joint(&self, id: u32) -> Result {
        self.change(|bodies, _| bodies.remove_joint(Id(id)))
    }

    fn set_motor(&self, id: u32, speed: Arg<Real>, strength: Arg<Wide>) -> Result {
        self.change(|bodies, _| bodies.set_motor(Id(id), speed.0, strength.0))
    }

    /// The angle of a hinge, the travel of a slider or the length of a distance joint. `None` for
    /// any other id.
    fn joint_position(&self, id: u32) -> Option<f64> {
        self.with(|bodies, scene| bodies.joint_position(scene, Id(id))).map(Real::to_f64)
    }

    /// Plays so many ticks.
    #[pyo3(signature = (ticks = 1))]
    fn step(&self, py: Python, ticks: usize) -> Result {
        in_ranges(py, ticks, |range| {
            let (bodies, workspace) = &mut *self.lock();
            self.scene.get().change(|scene| {
                for _ in range {
                    bodies.step(scene, workspace);
                }
            });
            Ok(())
        })
    }

    /// 64 bits over the bodies and the scene.
    fn checksum(&self) -> u64 {
        self.with(|bodies, scene| bodies.checksum(scene))
    }

    /// The bodies and the scene as portable bytes.
    fn snapshot(&self) -> Result<Vec<u8>> {
        self.with(|bodies, scene| {
            let mut bytes = vec![0; bodies.snapshot_len(scene)];
            bodies.snapshot(scene, &mut bytes)?;
            Ok(bytes)
        })
    }

    /// Puts both back, as `Scene.restore` does the one.
    #[pyo3(signature = (snapshot, shapes = Vec::new()))]
    fn restore(&self, snapshot: PyBackedBytes, shapes: Vec<Shape>) -> Result {
        let (snapshot, mut state) = (DynamicsSnapshot::from_bytes(&snapshot)?, self.lock());
        self.scene.get().change(|scene| {
            let library = Library::new(scene, shapes);
            make_room(scene, snapshot.scene().len())?;
            Ok(state.0.restore(scene, snapshot, |key| library.get(key))?)
        })
    }
}

record! {
    /// How a body moves. Its pose is its collider's.
    BodyState {
        velocity: Floats,
        angular_velocity: Floats,
        /// `None` if it is kinematic.
        mass: Option<f64>,
        asleep: bool,
    }
}

/// A joint for `Dynamics.insert_joint`. Anchors and axes are in the world, as the bodies then stand.
#[pyclass(module = "samehit", frozen)]
pub struct Joint(BodyJoint);

#[pymethods]
impl Joint {
    #[staticmethod]
    fn ball(body: u32, anchor: Arg<Vec3>) -> Self {
        Self(BodyJoint::ball(Id(body), anchor.0))
    }

    #[staticmethod]
    fn hinge(body: u32, anchor: Arg<Vec3>, axis: Arg<Dir>) -> Self {
        Self(BodyJoint::hinge(Id(body), anchor.0, axis.0))
    }

    #[staticmethod]
    fn slider(body: u32, axis: Arg<Dir>) -> Self {
        Self(BodyJoint::slider(Id(body), axis.0))
    }

    #[staticmethod]
    fn fixed(body: u32) -> Self {
        Self(BodyJoint::fixed(Id(body)))
    }

    /// Keeps `anchor` on the body as far as it is from `base_anchor` on what it is held to.
    #[staticmethod]
    fn distance(body: u32, anchor: Arg<Vec3>, base_anchor: Arg<Vec3>) -> Self {
        Self(BodyJoint::distance(Id(body), anchor.0, base_anchor.0))
    }
}
