//! A dozen rigid bodies fall on the cooked level and on each other. It prints the digest of their
//! states and, on a board, what the run took. All of its memory is on the stack.

#![cfg_attr(target_os = "none", no_std, no_main)]

use runner::meter;
use runner::say;
use runner::tally::Tally;
use samehit::dynamics::{FixedDynamics, RigidBody, Workspace};
use samehit::{
    Collider, Cuboid, Cylinder, Digest, Error, FixedScene, Id, Mesh, Shape, Sphere, Vec3, real,
    vec3,
};

const BODIES: usize = 12;
const CONTACTS: usize = 16;
const PIECES: usize = 8;
const TICKS: u32 = 120;

type Stage = FixedScene<'static, { BODIES + 1 }>;
type Bodies = FixedDynamics<BODIES, CONTACTS, 0, PIECES>;

runner::program!(assert!(run().is_ok(), "the bodies cannot be set up"));

fn run() -> Result<(), Error> {
    meter::calibrate();
    let mut tally = Tally::default();
    let (digest, contacts) = tally.measure(play)?;
    say!("digest {digest:016x} of {TICKS} ticks, with up to {contacts} contacts");
    tally.print("a dozen bodies");
    Ok(())
}

fn play() -> Result<(u64, u32), Error> {
    // One at a time, since a tuple of them would be copied.
    let mut scene = Stage::new();
    let mut dynamics = Bodies::new();
    let mut workspace = Workspace::new();
    fill(&mut scene, &mut dynamics)?;
    let (mut digest, mut contacts) = (Digest::new(), 0);
    for _ in 0..TICKS {
        let report = dynamics.step(&mut scene, &mut workspace);
        assert!(report.held == 0, "a body had no room for its contacts");
        digest.add(&dynamics.checksum(&scene));
        contacts = contacts.max(report.contacts);
    }
    assert!(scene.iter().all(|(_, it)| it.pose.position.y > real!(-0.1)), "a body fell through");
    Ok((digest.finish(), contacts))
}

/// Four stacks of a crate, a barrel and a ball.
#[inline(never)]
fn fill(scene: &mut Stage, dynamics: &mut Bodies) -> Result<(), Error> {
    scene.insert(Id(0), Collider::new(Mesh::from_bytes(&runner::COOKED)?).with_static(true))?;
    let shapes: [Shape; 3] = [
        Cuboid::new(vec3!(0.25, 0.25, 0.25))?.into(),
        Cylinder::new(real!(0.25), real!(0.2))?.into(),
        Sphere::new(real!(0.2))?.into(),
    ];
    for index in 0..BODIES {
        let (id, stack, level) = (Id(1 + index as u32), index as i32 / 3, index % 3);
        let place = vec3!(5.3, 0.5, -4.4) + Vec3::Z * (3 * stack) + vec3!(0, 0.6, 0) * level as i32;
        scene.insert(id, Collider::new(shapes[level]).at(place))?;
        dynamics.insert(scene, id, RigidBody::of_density(real!(500)))?;
    }
    Ok(())
}
