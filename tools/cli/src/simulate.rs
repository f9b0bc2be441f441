//! `samehit simulate`.

use std::collections::HashSet;
use std::ops::ControlFlow;

use samehit::dynamics::{HeapDynamics, Hooks, Material, Settings, Workspace};
use samehit::{HeapScene, Id};
use samehit_cook::Result;
use serde_json::{Value, json};

use crate::arguments::{Physics, Simulate};
use crate::world::World;
use crate::{lines, progress};

pub fn run(arguments: &Simulate) -> Result<()> {
    let mut world = World::load(&arguments.world, &arguments.reading.options())?;
    world.use_broad_phase(arguments.broad)?;
    let (last, mut printed) = (arguments.ticks, Ok(true));
    let is_due = |tick: u32| {
        tick == last || (tick > 0 && arguments.every.is_some_and(|it| tick.is_multiple_of(it)))
    };
    play(&mut world, &arguments.physics, last, |tick, scene, dynamics| {
        if is_due(tick) {
            printed = lines::print_if_read(state(tick, scene, dynamics));
        }
        if matches!(printed, Ok(true)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed.map(drop)
}

/// Runs so many ticks, and shows `watch` the state before the first and after each.
pub fn play(
    world: &mut World,
    physics: &Physics,
    ticks: u32,
    mut watch: impl FnMut(u32, &HeapScene, &HeapDynamics) -> ControlFlow<()>,
) -> Result<()> {
    let (scene, (dynamics, materials)) = (&mut world.scene, world.bodies.split());
    let settings = Settings::DEFAULT.with_hz(physics.hz).with_gravity(physics.gravity);
    dynamics.set_settings(physics.substeps.into_iter().fold(settings, Settings::with_substeps))?;
    if dynamics.bodies().len() == 0 {
        lines::warn(&["no collider has a \"body\", so nothing moves".into()]);
    }
    // Static colliders are one ground, with no seams between them.
    let ground: Vec<Id> =
        scene.iter().map(|(id, _)| id).filter(|&id| dynamics.body(id).is_none()).collect();
    ground.into_iter().try_for_each(|id| scene.update(id, |it| it.is_static = true))?;

    let (mut workspace, bar) = (Workspace::new(), progress::bar("simulating", ticks as usize));
    let mut umpire = Umpire { materials, at_edge: HashSet::new() };
    for tick in 0..=ticks {
        if tick > 0 {
            dynamics.step_with(scene, &mut workspace, &mut umpire);
            bar.inc(1);
        }
        if watch(tick, scene, dynamics).is_break() {
            break;
        }
    }
    Ok(())
}

struct Umpire<F> {
    materials: F,
    /// The bodies that have had their warning.
    at_edge: HashSet<Id>,
}

impl<F: Fn(Id, u16) -> Option<Material>> Hooks for Umpire<F> {
    fn material(&self, collider: Id, number: u16) -> Option<Material> {
        (self.materials)(collider, number)
    }

    fn at_edge(&mut self, body: Id) {
        if self.at_edge.insert(body) {
            lines::warn(&[format!(
                "body {} has reached the world's edge, and stops there",
                body.0
            )]);
        }
    }
}

fn state(tick: u32, scene: &HeapScene, dynamics: &HeapDynamics) -> Value {
    let bodies = dynamics.bodies().filter_map(|(id, body)| {
        let pose = scene.get(id)?.pose;
        Some(json!({
            "id": id.0,
            "position": pose.position.to_f64(),
            "rotation": pose.rotation.to_f64(),
            "velocity": body.velocity.to_f64(),
            "angular_velocity": body.angular_velocity.to_f64(),
            "asleep": body.is_asleep,
        }))
    });
    let checksum = format!("{:016x}", dynamics.checksum(scene));
    json!({"tick": tick, "checksum": checksum, "bodies": bodies.collect::<Vec<_>>()})
}
