//! A stage in each engine. Both have their defaults, 60 ticks a second of four substeps and a
//! friction of 0.5, but no body sleeps.

use anyhow::Result;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use samehit::dynamics::{HeapDynamics, HeapRoom, RigidBody, Workspace};
use samehit::{Collider, Digest, HeapScene, Id, real};

use super::stages::Stage;
use crate::inputs::{float, parry_pose, parry_vector};

pub trait Engine: Default {
    /// Takes another's state, and keeps its own working memory.
    fn copy_from(&mut self, source: &Self);
    fn step(&mut self);
    fn mean_height(&self) -> f64;
    fn checksum(&self) -> u64;

    fn copy(&self) -> Self {
        let mut copy = Self::default();
        copy.copy_from(self);
        copy
    }
}

#[derive(Default)]
pub struct Ours {
    pub scene: HeapScene,
    pub dynamics: HeapDynamics,
    workspace: Workspace<HeapRoom>,
}

impl Ours {
    pub fn new(stage: &Stage) -> Result<Self> {
        let (mut it, mut ids) = (Self::default(), (0..).map(Id));
        it.scene.reserve(stage.ground.len() + stage.bodies.len())?;
        for (((shape, _), place), id) in stage.ground.iter().zip(&mut ids) {
            it.scene.insert(id, Collider::new(shape.clone()).at(*place).with_static(true))?;
        }
        for (((shape, _), pose), id) in stage.bodies.iter().zip(ids) {
            it.scene.insert(id, Collider::new(shape.clone()).at(*pose))?;
            it.dynamics.insert(
                &it.scene,
                id,
                RigidBody::of_density(real!(500)).with_sleep(false),
            )?;
        }
        Ok(it)
    }
}

impl Engine for Ours {
    fn copy_from(&mut self, source: &Self) {
        self.scene.clone_from(&source.scene);
        self.dynamics.clone_from(&source.dynamics);
    }

    fn step(&mut self) {
        self.dynamics.step(&mut self.scene, &mut self.workspace);
    }

    fn mean_height(&self) -> f64 {
        let bodies = self.scene.iter_own().filter(|(_, it)| !it.is_static);
        let sum: f64 = bodies.map(|(_, it)| float(it.pose.position.y)).sum();
        sum / self.dynamics.bodies().len() as f64
    }

    fn checksum(&self) -> u64 {
        self.dynamics.checksum(&self.scene)
    }
}

#[derive(Default)]
pub struct Rapier(pub PhysicsWorld);

impl Rapier {
    pub fn new(stage: &Stage) -> Self {
        let mut world = PhysicsWorld::new();
        for ((_, shape), place) in &stage.ground {
            let collider = ColliderBuilder::new(shape.clone()).translation(parry_vector(*place));
            world.insert_collider(collider, None);
        }
        for ((_, shape), pose) in &stage.bodies {
            let body = RigidBodyBuilder::dynamic().pose(parry_pose(pose)).can_sleep(false);
            world.insert(body, ColliderBuilder::new(shape.clone()).density(500.0));
        }
        Self(world)
    }
}

impl Engine for Rapier {
    fn copy_from(&mut self, Self(source): &Self) {
        self.0.islands.clone_from(&source.islands);
        self.0.broad_phase.clone_from(&source.broad_phase);
        self.0.narrow_phase.clone_from(&source.narrow_phase);
        self.0.bodies.clone_from(&source.bodies);
        self.0.colliders.clone_from(&source.colliders);
    }

    fn step(&mut self) {
        self.0.step();
    }

    fn mean_height(&self) -> f64 {
        let sum: f64 = self.0.bodies.iter().map(|(_, it)| f64::from(it.translation().y)).sum();
        sum / self.0.bodies.len() as f64
    }

    /// It has none of its own. This one covers only the poses and velocities.
    fn checksum(&self) -> u64 {
        let mut digest = Digest::new();
        for (_, body) in self.0.bodies.iter() {
            let vectors = [body.translation(), body.linvel(), body.angvel()];
            digest.add(&vectors.map(|it| it.to_array().map(f32::to_bits)));
            digest.add(&body.rotation().to_array().map(f32::to_bits));
        }
        digest.finish()
    }
}
