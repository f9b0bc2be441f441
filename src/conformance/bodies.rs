//! Mass properties, and rigid bodies that collide, bounce, hang from joints and fall asleep.

use super::Generator;
use super::record::{Outcome, Record};
use super::stock::{KINDS, Shelf};
use crate::dynamics::{
    BodyJoint, ContactEvent, FixedDynamics, FixedRoom, Hooks, Locks, Material, RigidBody, Workspace,
};
use crate::{Collider, Digest, Dir, FixedScene, Id, Plane, Pose, Real, Sphere, Vec3, real};

const BODIES: [Id; 2] = [Id(1), Id(2)];

/// So few contacts that a body is held at times.
type Couple = FixedDynamics<2, 3, 1, 1>;
type Stage = FixedScene<'static, 3>;

pub(super) fn masses(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut shelf = Shelf::EMPTY;
    for kind in 0..KINDS {
        let size = Real::from_bits(2048 << random.below(10));
        record.option(shelf.shape(kind, size, random)?.mass_properties().ok());
    }
    Ok(())
}

#[derive(Default)]
struct Events(Option<u64>);

impl Hooks for Events {
    fn contact(&mut self, event: &ContactEvent) {
        self.0 = Some(Digest::of(&(self.0, *event)));
    }
}

/// A hit is four ticks in which something touches.
pub(super) fn steps(random: &mut Generator, record: &mut Record) -> Outcome {
    let (mut scene, mut dynamics) = (Stage::new(), Couple::new());
    let mut workspace = Workspace::<FixedRoom<2, 3, 1, 1>>::new();
    scene.insert(Id(0), Collider::new(Plane::new(Dir::Y)))?;
    for round in 0..12 {
        for id in BODIES {
            add_body(&mut scene, &mut dynamics, id, random)?;
        }
        add_joint(&scene, &mut dynamics, round, random)?;
        for _ in 0..if round == 11 { 40 } else { 8 } {
            let mut events = Events::default();
            let reports =
                [(); 4].map(|()| dynamics.step_with(&mut scene, &mut workspace, &mut events));
            record.case(events.0.is_some(), &(reports, events.0, dynamics.checksum(&scene)));
        }
        record.case(true, &stored(&scene, &dynamics)?);
        for id in BODIES {
            dynamics.remove(id)?;
            scene.remove(id)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn add_body(scene: &mut Stage, dynamics: &mut Couple, id: Id, random: &mut Generator) -> Outcome {
    let position = random.vec3(real!(0.25)) + Vec3::Y * (real!(0.75) * id.0 as i32);
    let speed = if random.one_in(4) { real!(200) } else { real!(3) };
    let body = RigidBody::of_mass(Real::from_bits(128 << random.below(20)))
        .with_velocity(Dir::NEG_Y * random.length(speed) + random.vec3(Real::HALF))
        .with_angular_velocity(random.vec3(real!(4)))
        .with_material(Material::new(random.length(Real::ONE), random.length(Real::HALF))?)
        .with_damping(random.length(Real::ONE), random.length(real!(4)))
        .with_locks(if random.one_in(6) { Locks::PLANE_XY } else { Locks::NONE });
    // A rounded cylinder, cone or triangle is slow to weigh, and a flat shape has no mass.
    let shape = Some(random.convex(Real::HALF)).filter(|it| it.rounding() == Real::ZERO);
    let ball = Sphere::new(real!(0.25))?;
    let pose = Pose::new(position, random.rotation());
    scene.insert(id, Collider::new(shape.unwrap_or(ball.into())).at(pose))?;
    if dynamics.insert(scene, id, body).is_err() {
        scene.set_shape(id, ball)?;
        dynamics.insert(scene, id, body)?;
    }
    dynamics.apply_torque(scene, id, random.vec3(real!(0.0001)))
}

#[inline(never)]
fn add_joint(scene: &Stage, dynamics: &mut Couple, round: u32, random: &mut Generator) -> Outcome {
    let ([base, body], axis) = (BODIES, random.dir());
    let anchor = random.vec3(Real::HALF) + Vec3::Y;
    let driven =
        |it: BodyJoint| it.with_limits(-Real::HALF, Real::HALF).with_motor(Real::ONE, real!(9));
    let joint = match round {
        0 => BodyJoint::ball(body, anchor).to(base),
        1 => driven(BodyJoint::hinge(body, anchor, axis).to(base)),
        2 => driven(BodyJoint::slider(body, axis)),
        3 => BodyJoint::fixed(body).to(base),
        4 => BodyJoint::distance(body, anchor, Vec3::Y * 3).with_limits(Real::ZERO, real!(2)),
        _ => return Ok(()),
    };
    dynamics.insert_joint(scene, Id(0), joint)
}

#[inline(never)]
fn stored(scene: &Stage, dynamics: &Couple) -> Result<u64, crate::Error> {
    Ok(Digest::of(dynamics.snapshot(scene, &mut [0; 1400])?.as_bytes()))
}
