//! Casts a ray at a level that `build.rs` cooked into the program.

use samehit::{Error, Mesh, Placed, Pose, Ray, vec3};

static LEVEL: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/keep.samehit"));

fn main() -> Result<(), Error> {
    let level = Placed::new(Mesh::from_bytes(LEVEL)?, Pose::IDENTITY)?;
    match level.raycast(Ray::between(vec3!(6, 10, -6), vec3!(6, -10, -6))) {
        Some(hit) => println!("the ray lands at {}", hit.point),
        None => println!("the ray misses"),
    }
    Ok(())
}
