//! Rigid bodies: crates, a door and grenades. Their state rolls back with a clone, as the scene's does.

use samehit::dynamics::{BodyJoint, HeapDynamics, Material, RigidBody};
use samehit::{Collider, Cuboid, Dir, Error, HeapScene, Id, Real, Sphere, Vec3, real, vec3};

use crate::game::{GRENADES, SOLID, group};

pub const CRATES: u32 = 6;
pub const DOOR: Id = Id(30);
const HINGE: Id = Id(0);

/// In metres.
const BLAST_RADIUS: Real = real!(6);
/// In newton seconds, at the middle of a blast.
const BLAST_IMPULSE: Real = real!(200);

/// The door and the crates.
pub fn ids() -> impl Iterator<Item = Id> {
    (0..=CRATES).map(|index| Id(DOOR.0 + index))
}

pub fn grenade_id(player: usize) -> Id {
    Id(40 + player as u32)
}

/// Hangs the door over the first of three places on the floor, and stacks crates on the others.
pub fn set_up(scene: &mut HeapScene, places: [Vec3; 3]) -> Result<HeapDynamics, Error> {
    let mut dynamics = HeapDynamics::new();
    for (id, index) in ids().zip(0..) {
        let (half, position) = match index {
            0 => (vec3!(0.6, 1, 0.04), places[0] + vec3!(0, 1.1, 0)),
            _ => {
                let height = real!(0.45) + real!(0.82) * ((index - 1) / 2);
                (vec3!(0.4, 0.4, 0.4), places[1 + index as usize % 2] + Dir::Y * height)
            }
        };
        let collider = Collider::new(Cuboid::new(half)?).at(position);
        scene.insert(id, collider.with_layers(SOLID).with_mask(SOLID | GRENADES))?;
        dynamics.insert(scene, id, RigidBody::of_mass(real!(25)))?;
    }
    // A motor with no speed is the hinge's friction.
    let hinge = BodyJoint::hinge(DOOR, places[0] + vec3!(-0.6, 1.1, 0), Dir::Y)
        .with_limits(real!(-2), real!(2))
        .with_motor(Real::ZERO, real!(5));
    dynamics.insert_joint(scene, HINGE, hinge)?;
    Ok(dynamics)
}

pub fn throw(
    scene: &mut HeapScene,
    dynamics: &mut HeapDynamics,
    player: usize,
    from: Vec3,
    toward: Dir,
) -> Result<(), Error> {
    let (id, collider) = (grenade_id(player), Collider::new(Sphere::new(real!(0.08))?).at(from));
    scene.insert(id, collider.with_layers(GRENADES).with_mask(SOLID).with_group(group(player)))?;
    let body = RigidBody::of_mass(real!(0.4))
        .with_velocity(toward * real!(8) + vec3!(0, 4, 0))
        .with_material(Material::new(real!(0.8), real!(0.4))?)
        .with_damping(Real::ZERO, real!(3));
    dynamics.insert(scene, id, body)
}

/// Takes a grenade out, and throws the props around it away and a little up.
pub fn explode(
    scene: &mut HeapScene,
    dynamics: &mut HeapDynamics,
    player: usize,
) -> Result<(), Error> {
    dynamics.remove(grenade_id(player))?;
    let middle = scene.remove(grenade_id(player))?.pose.position - Vec3::Y;
    for id in ids() {
        let away = scene.get(id).map_or(Vec3::ZERO, |it| it.pose.position - middle);
        if let Some(direction) = away.normalize().filter(|_| away.length() < BLAST_RADIUS) {
            let impulse = BLAST_IMPULSE * (Real::ONE - away.length() / BLAST_RADIUS);
            dynamics.apply_impulse(scene, id, direction * impulse, None)?;
        }
    }
    Ok(())
}

/// How many crates are more than a metre from where they were stacked.
pub fn crates_moved(scene: &HeapScene, places: [Vec3; 3]) -> usize {
    let is_far =
        |at: Vec3| places.iter().all(|&it| (at - it).reject_from(Dir::Y).length() > Real::ONE);
    ids().skip(1).filter(|&id| scene.get(id).is_some_and(|it| is_far(it.pose.position))).count()
}

/// In radians.
pub fn door_angle(scene: &HeapScene, dynamics: &HeapDynamics) -> Real {
    dynamics.joint_position(scene, HINGE).unwrap_or_default()
}
