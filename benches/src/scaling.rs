//! The `scaling` study: meshes ten times larger each, and queries on two threads.

use std::time::Instant;

use anyhow::Result;
use samehit::{Mesh, Placed, Pose, Ray, TreeKind};

use crate::harness::Bench;
use crate::level::Level;
use crate::report::{duration, heading};

const SIZES: [u32; 4] = [1_000, 10_000, 100_000, 1_000_000];

pub fn run(bench: &mut Bench) -> Result<()> {
    if bench.wants_study("scaling") {
        queries(bench)?;
    }
    if bench.wants_study("build-scaling") {
        builds(bench)?;
    }
    Ok(())
}

fn queries(bench: &Bench) -> Result<()> {
    heading(&[
        "Triangles",
        "Bytes a triangle",
        "Scratch a triangle",
        "Long ray",
        "Rays on two threads over one",
    ]);
    for level in SIZES.map(Level::generated) {
        let (builder, rays) = (level.builder(), level.rays("long"));
        let bytes = builder.build()?;
        let placed = Placed::new(Mesh::from_bytes(&bytes)?, Pose::IDENTITY)?;
        let ray = |i: usize| placed.raycast(Ray::between(rays[i][0], rays[i][1]));
        let on_threads = |threads: usize| {
            let work =
                || (0..8 * rays.len()).for_each(|i| _ = std::hint::black_box(ray(i % rays.len())));
            let wall_time = |_| {
                let start = Instant::now();
                std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
                start.elapsed().as_secs_f64()
            };
            (0..bench.options.rounds.get()).map(wall_time).fold(f64::MAX, f64::min)
        };
        let count = level.triangles.len();
        println!(
            "| {count} | {:.1} | {:.1} | {} | {:.2} |",
            bytes.len() as f64 / count as f64,
            builder.scratch_needed() as f64 / count as f64,
            duration(bench.time(rays.len(), ray)),
            2.0 * on_threads(1) / on_threads(2),
        );
    }
    Ok(())
}

/// A time over `n log2 n` that stays level is what a top-down build needs.
fn builds(bench: &Bench) -> Result<()> {
    let levels = SIZES.map(Level::generated);
    let columns = SIZES.map(|size| format!("n = {size}"));
    heading(&["Nanoseconds over n log2 n", &columns[0], &columns[1], &columns[2], &columns[3]]);
    for &kind in TreeKind::ALL {
        let cells = levels.each_ref().map(|level| {
            let count = level.triangles.len() as f64;
            format!(
                "{:.1}",
                bench.time(1, |_| level.builder().tree(kind).build()) / (count * count.log2())
            )
        });
        println!("| `{}` | {} |", kind.name(), cells.join(" | "));
    }
    Ok(())
}
