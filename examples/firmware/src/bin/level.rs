//! A ray and an overlap, and with the feature `sweep` a sweep, against a mesh read from flash.

#![no_std]
#![no_main]

use defmt::{info, unwrap};
use samehit::{
    Body, Capsule, Collider, Cuboid, Digest, Error, Filter, FixedScene, Id, Mesh, Ray, Sweep, real,
    vec3,
};

firmware::cooked!(COOKED_LEVEL = "level.samehit");

const GROUND: Id = Id(0);
const CRATE: Id = Id(1);

#[cortex_m_rt::entry]
fn main() -> ! {
    firmware::finish(run())
}

fn run() -> Result<(), Error> {
    let level = Mesh::from_bytes(&COOKED_LEVEL)?;
    info!("{} triangles in {} bytes of flash", level.triangle_count(), COOKED_LEVEL.len());

    let (eye, crate_at) = (vec3!(-5, 1.5, 0), vec3!(5, 0.6, 0));
    let mut scene = FixedScene::<4>::new();
    scene.insert(GROUND, Collider::new(level))?;
    scene.insert(CRATE, Collider::new(Cuboid::new(vec3!(0.5, 0.5, 0.5))?).at(crate_at))?;

    let seen = unwrap!(scene.raycast(Ray::between(eye, crate_at), Filter::ALL));
    if seen.id == GROUND {
        info!("the crate is hidden behind the ridge, at {}", seen.point);
    }

    let player = Capsule::new(real!(0.5), real!(0.3))?;
    if cfg!(feature = "sweep") {
        let fall = Sweep::new(Body::new(player, eye)?, vec3!(0, -3, 0))?;
        let landing = unwrap!(scene.sweep(fall, Filter::ALL));
        info!("the player lands at {} on triangle {}", landing.position, landing.triangle);
    }

    let mut ids = [Id(0); 4];
    let touched = scene.overlapping(Body::new(player, crate_at)?, Filter::ALL, &mut ids);
    info!("in the crate's place the player would touch {}", touched[..]);

    info!("digest {:x}", Digest::new().add(&seen).add(&touched[..]).finish());
    Ok(())
}
