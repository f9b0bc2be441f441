//! Checks that this machine gives the pinned answers, then tests a game's own logic the same way.
//!
//! `cargo run --release --example determinism --features conformance`

use std::process::ExitCode;

use samehit::conformance::{Generator, SECTIONS};
use samehit::{
    Body, Collider, Digest, Error, Filter, HeapScene, Id, Shape, Sphere, Sweep, Vec3, real, vec3,
};

fn main() -> Result<ExitCode, Error> {
    let mut is_sound = true;
    println!("results version {}", samehit::RESULTS_VERSION);
    for section in SECTIONS {
        let report = section.run();
        let verdict = if report.passed { "as pinned" } else { "DIFFERS" };
        println!("{:16}{:016x} {:5} cases  {verdict}", section.name(), report.digest, report.cases);
        is_sound &= report.passed;
    }

    // Peers that join late spawn things in another order. The game must not care.
    let mut all = Digest::new();
    for seed in 0..100 {
        let [host, guest] = [play(seed, false)?, play(seed, true)?];
        if host != guest {
            println!("game {seed} depends on the order of spawning");
            is_sound = false;
        }
        all.add(&host);
    }
    println!("100 games: {:016x}; compare that with another machine", all.finish());
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A ball falls through random obstacles. The digest covers every tick.
fn play(seed: u64, spawn_backwards: bool) -> Result<u64, Error> {
    let mut random = Generator::new(seed);
    let mut obstacles: Vec<(u32, Shape, _)> =
        (0..40).map(|id| (id, random.convex(real!(2)), random.pose(real!(6)))).collect();
    if spawn_backwards {
        obstacles.reverse();
    }
    let mut scene = HeapScene::with_capacity(obstacles.len())?;
    for (id, shape, pose) in obstacles {
        scene.insert(Id(id), Collider::new(shape).at(pose))?;
    }

    let ball = Sphere::new(real!(0.2))?;
    let (mut position, mut velocity) = (vec3!(0, 10, 0), random.vec3(real!(0.05)));
    let mut digest = Digest::new();
    for _ in 0..120 {
        velocity -= Vec3::Y * real!(0.005);
        let sweep = Sweep::new(Body::new(ball, position)?, velocity)?;
        match scene.sweep(sweep.skip_started_inside(), Filter::ALL) {
            Some(hit) => (position, velocity) = (hit.position, velocity.reflect(hit.normal)),
            None => position += velocity,
        }
        digest.add(&position).add(&velocity);
    }
    Ok(digest.finish())
}
