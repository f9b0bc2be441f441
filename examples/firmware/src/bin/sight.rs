//! Only rays at a mesh, in 16 KiB of code on a Cortex-M0.

#![no_std]
#![no_main]

use defmt::{info, unwrap};
use samehit::{Mesh, Ray, Vec3, vec3};

firmware::cooked!(COOKED_LEVEL = "level.samehit");

#[cortex_m_rt::entry]
fn main() -> ! {
    let level = unwrap!(Mesh::from_bytes(&COOKED_LEVEL).ok());
    let lamp = vec3!(5, 1, 0);
    for height in 1..6 {
        let eye = Vec3::from_ints(-5, height, 0);
        match level.raycast(Ray::between(eye, lamp)) {
            Some(hit) => {
                info!("at {} the lamp is hidden by {}, facing {}", eye, hit.point, hit.normal)
            }
            None => info!("at {} the lamp is in sight", eye),
        }
    }
    firmware::succeed()
}
