//! What any game needs to roll samehit back with `bevy_ggrs`.
//!
//! The scene and its bodies are one resource. An entity only names its collider, and its
//! `Transform` is a copy for drawing, from which nothing flows back.

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use samehit::dynamics::{HeapDynamics, HeapRoom, Workspace};
use samehit::{HeapScene, Id};

pub struct PhysicsPlugin;

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        app.rollback_resource_with_clone::<Physics>()
            .checksum_resource::<Physics>(|physics| physics.dynamics.checksum(&physics.scene))
            .rollback_component_with_copy::<ColliderId>()
            .add_systems(GgrsSchedule, step.in_set(PhysicsStep))
            .add_systems(Update, copy_poses);
    }
}

/// Order the game's own systems before this or after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PhysicsStep;

/// A clone shares all geometry, so saving it each tick does not copy the level.
#[derive(Resource, Clone)]
pub struct Physics {
    pub scene: HeapScene,
    pub dynamics: HeapDynamics,
}

/// An entity's collider.
///
/// The id must come from the game's state. An `Entity` will not do: peers number theirs
/// differently, and a rollback may spawn one again under another number.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Rollback, Transform)]
pub struct ColliderId(pub Id);

impl Physics {
    /// Each collider as line segments, as for `|from, to| gizmos.line(from, to, WHITE)`.
    pub fn draw(&self, mut line: impl FnMut(Vec3, Vec3)) {
        for placed in self.scene.iter().filter_map(|(id, _)| self.scene.placed(id)) {
            placed.outline(16, |[from, to]| line(from.to_f32().into(), to.to_f32().into()));
        }
    }
}

/// The workspace holds nothing between ticks, so it does not roll back.
fn step(mut physics: ResMut<Physics>, mut workspace: Local<Workspace<HeapRoom>>) {
    let Physics { scene, dynamics } = &mut *physics;
    dynamics.step(scene, &mut workspace);
}

/// A rollback that spawns an entity again gives it only what was saved, so this comes each frame.
fn copy_poses(physics: Res<Physics>, mut entities: Query<(&ColliderId, &mut Transform)>) {
    for (id, mut transform) in &mut entities {
        if let Some(collider) = physics.scene.get(id.0) {
            transform.translation = collider.pose.position.to_f32().into();
            transform.rotation = Quat::from_array(collider.pose.rotation.to_f32());
        }
    }
}
