//! The `structures` study: every tree on one mesh, as a table and a plot.

use std::fmt::Write;

use anyhow::Result;
use samehit::spatial::Cast;
use samehit::{Body, Digest, Mesh, Placed, Pose, Ray, Sweep, TreeKind, Vec3};

use crate::harness::Bench;
use crate::level::{BODIES, Level, Mover};
use crate::report::{duration, heading};
use crate::surface::sweeps;

struct Measured {
    kind: TreeKind,
    bytes_per_triangle: f64,
    ray_nanoseconds: f64,
}

pub fn run(bench: &mut Bench) -> Result<()> {
    if !bench.wants_study("structures") {
        return Ok(());
    }
    let mut is_first = true;
    Level::each(bench, |bench, level| {
        let measured = table(bench, level)?;
        if std::mem::take(&mut is_first)
            && let Some(path) = &bench.options.plot
        {
            std::fs::write(path, plot(&level.name, &measured)?)?;
        }
        Ok(())
    })
}

fn table(bench: &Bench, level: &Level) -> Result<Vec<Measured>> {
    println!("\n{}, {} triangles", level.name, level.triangles.len());
    heading(&[
        "Tree",
        "Bytes a triangle",
        "Build",
        "Nodes a ray",
        "Triangles a ray",
        "Ray",
        "Sweep",
        "Overlap",
    ]);
    let (rays, size) = (level.rays("long"), level.mover_size());
    let mover = Mover::new("capsule", level)?;
    let bodies = level.poses(5.0 * size).take(BODIES).map(|pose| Body::new(mover.ours, pose));
    let bodies = bodies.collect::<Result<Vec<_>, _>>()?;
    let (mut measured, mut first_digest) = (Vec::new(), None);
    for &kind in TreeKind::ALL {
        let builder = level.builder().tree(kind);
        let bytes = builder.build()?;
        let mesh = Mesh::from_bytes(&bytes)?;
        let placed = Placed::new(mesh, Pose::IDENTITY)?;
        let sweeps = sweeps(level, &placed, &mover)?.into_iter();
        let sweeps = sweeps.map(|(pose, motion)| Sweep::new(Body::new(mover.ours, pose)?, motion));
        let sweeps = sweeps.collect::<Result<Vec<_>, _>>()?;
        let ray = |i: usize| placed.raycast(Ray::between(rays[i][0], rays[i][1]));
        let (sweep, overlap) =
            (|i: usize| placed.sweep(sweeps[i]), |i: usize| placed.overlaps(bodies[i]));

        let mut digest = Digest::new();
        (0..BODIES).for_each(|i| _ = digest.add(&ray(i)).add(&sweep(i)).add(&overlap(i)));
        anyhow::ensure!(
            *first_digest.get_or_insert(digest) == digest,
            "{} gives other answers",
            kind.name()
        );

        // The work up to the hit, which is the least that a nearer-first walk can do.
        let end = |i: usize| -> Vec3 { ray(i).map_or(rays[i][1], |hit| hit.point) };
        let visits: Vec<_> =
            (0..rays.len()).map(|i| mesh.visits(&Cast::segment(rays[i][0], end(i)))).collect();
        let nodes = visits.iter().map(|v| f64::from(v.nodes)).sum::<f64>() / rays.len() as f64;
        let triangles =
            visits.iter().map(|v| f64::from(v.triangles)).sum::<f64>() / rays.len() as f64;
        let bytes_per_triangle = bytes.len() as f64 / level.triangles.len() as f64;
        let ray_nanoseconds = bench.time(rays.len(), ray);
        println!(
            "| `{}` | {bytes_per_triangle:.1} | {} | {nodes:.1} | {triangles:.1} | {} | {} | {} |",
            kind.name(),
            duration(bench.time(1, |_| builder.build())),
            duration(ray_nanoseconds),
            duration(bench.time(sweeps.len(), sweep)),
            duration(bench.time(bodies.len(), overlap)),
        );
        measured.push(Measured { kind, bytes_per_triangle, ray_nanoseconds });
    }
    Ok(measured)
}

/// Time against size as SVG, both on logarithmic scales.
fn plot(name: &str, measured: &[Measured]) -> Result<String> {
    let x = |bytes: f64| 70.0 + 540.0 * (bytes / 10.0).ln() / 16f64.ln();
    let y = |nanoseconds: f64| 330.0 - 290.0 * (nanoseconds / 50.0).ln() / 128f64.ln();
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 390' font-family='sans-serif' \
         font-size='13' fill='#222'>\n<rect width='640' height='390' fill='#fff'/>\n",
    );
    writeln!(svg, "<text x='70' y='24'>Nanoseconds for a long ray through {name}</text>")?;
    writeln!(
        svg,
        "<text x='340' y='374' text-anchor='middle'>Bytes a triangle, all included</text>"
    )?;
    for bytes in [10.0, 20.0, 40.0, 80.0, 160.0] {
        let x = x(bytes);
        writeln!(
            svg,
            "<path d='M{x:.0} 40V330' stroke='#ddd'/><text x='{x:.0}' y='350' text-anchor='middle'>{bytes}</text>"
        )?;
    }
    for nanoseconds in (0..8).map(|doublings| f64::from(50 << doublings)) {
        let y = y(nanoseconds);
        writeln!(
            svg,
            "<path d='M70 {y:.0}H610' stroke='#ddd'/><text x='62' y='{y:.0}' dy='4' text-anchor='end'>{nanoseconds}</text>"
        )?;
    }
    for point in measured {
        let (x, y, name) =
            (x(point.bytes_per_triangle), y(point.ray_nanoseconds), point.kind.name());
        let (shift, anchor) =
            if point.kind == TreeKind::Compressed { (-9, "end") } else { (9, "start") };
        writeln!(
            svg,
            "<circle cx='{x:.0}' cy='{y:.0}' r='5' fill='#1f6fb2'/><text x='{x:.0}' y='{y:.0}' dx='{shift}' dy='4' text-anchor='{anchor}'>{name}</text>"
        )?;
    }
    Ok(svg + "</svg>\n")
}
