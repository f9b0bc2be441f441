//! Casts rays, sweeps a player and asks what a blast touches, in a small built-in level.
//!
//! It prints each answer and a digest of them all, which is the same on every machine.

use samehit::{
    Body, Capsule, Collider, Cuboid, Digest, Dir, Error, Filter, FixedScene, Id, Mesh, MeshBuilder,
    Ray, Real, Sphere, Sweep, Vec3, real, vec3,
};

const LEVEL: Id = Id(0);
const CRATE: Id = Id(1);
const GUARD: Id = Id(2);

/// A floor, a ramp up to its east side, and a wall along its north side.
const CORNERS: [Vec3; 10] = [
    vec3!(-10, 0, -10),
    vec3!(-10, 0, 10),
    vec3!(10, 0, 10),
    vec3!(10, 0, -10),
    vec3!(-10, 4, -10),
    vec3!(10, 4, -10),
    vec3!(4, 0, 2),
    vec3!(4, 0, 6),
    vec3!(10, 3, 6),
    vec3!(10, 3, 2),
];
const TRIANGLES: [[u32; 3]; 6] = [[0, 1, 2], [0, 2, 3], [0, 3, 5], [0, 5, 4], [6, 7, 8], [6, 8, 9]];

fn main() -> Result<(), Error> {
    let cooked = MeshBuilder::new(&CORNERS, &TRIANGLES).build()?;
    let person = Capsule::new(real!(0.5), real!(0.4))?;
    let mut scene = FixedScene::<8>::new();
    scene.insert(LEVEL, Collider::new(Mesh::from_bytes(&cooked)?))?;
    scene.insert(CRATE, Collider::new(Cuboid::new(vec3!(1, 1, 1))?).at(vec3!(-4, 1, 0)))?;
    scene.insert(GUARD, Collider::new(person).at(vec3!(0.25, 0.9, -6)))?;
    let mut digest = Digest::new();

    for (name, direction) in [("north", Dir::NEG_Z), ("west", Dir::NEG_X), ("up", Dir::Y)] {
        let hit = scene.raycast(Ray::new(vec3!(0, 1.25, 0), direction, Real::MAX), Filter::ALL);
        digest.add(&hit);
        match hit {
            Some(hit) => println!(
                "ray {name}: collider {} at {:.4}, normal {:.3}",
                hit.id.0, hit.point, hit.normal
            ),
            None => println!("ray {name}: nothing"),
        }
    }

    // The player rests exactly on the floor, and slides over its seam without catching.
    let player = Body::new(person, vec3!(0, 0.9, 4))?;
    for (name, motion) in [("east", vec3!(9, 0, 0)), ("west", vec3!(-9, 0, 0))] {
        let hit = scene.sweep(Sweep::new(player, motion)?, Filter::ALL);
        digest.add(&hit);
        match hit {
            Some(hit) => {
                println!("walk {name}: stops at {:.4}, normal {:.3}", hit.position, hit.normal)
            }
            None => println!("walk {name}: free"),
        }
    }

    let mut ids = [Id(0); 8];
    let blast = Body::new(Sphere::new(real!(3))?, vec3!(-2, 3.25, -2))?;
    let touched = scene.overlapping(blast, Filter::ALL, &mut ids);
    digest.add(&touched);
    println!("blast touches {:?}", touched.as_slice());

    println!("digest {:016x}", digest.finish());
    Ok(())
}
