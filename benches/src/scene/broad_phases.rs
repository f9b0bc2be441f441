//! The `broad-phases` study: the tree, the grid and the hash over bare boxes, and over points.

use anyhow::Result;
use samehit::spatial::{Cast, HeapBoxIndex, PointGrid, Reach, Search};
use samehit::{Aabb, BroadPhase, Real, Vec3, real};

use super::colliders::{drift, room};
use crate::harness::Bench;
use crate::inputs::{self, Random};

const COUNTS: [usize; 3] = [1_000, 10_000, 100_000];
const QUERIES: usize = 2000;
const TICKS: usize = 30;

pub fn run(bench: &mut Bench) -> Result<()> {
    if !bench.wants_study("broad-phases") {
        return Ok(());
    }
    println!(
        "| Boxes | Sizes | Structure | Build | Move one | Move all | Pairs | Ray | Sweep | Overlap |"
    );
    println!("|--:|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for count in COUNTS {
        boxes(bench, count, false)?;
        boxes(bench, count, true)?;
    }
    println!("\n| Points | Structure | Build | Pairs |\n|--:|---|--:|--:|");
    COUNTS.into_iter().try_for_each(|count| points(bench, count))
}

fn boxes(bench: &Bench, count: usize, is_mixed: bool) -> Result<()> {
    let (mut random, room) = (Random(11), room(count, 27.0));
    let mut half = |index: usize| match (is_mixed, index % 100) {
        (false, _) => 0.5,
        (true, 0) => random.between(2.0, 5.0),
        (true, _) => random.between(0.1, 0.9),
    };
    let halves: Vec<_> = (0..count).map(|index| Vec3::splat(inputs::real(half(index)))).collect();
    let paths: Vec<_> = (0..count).map(|_| (random.point_in(&room), random.vector(0.05))).collect();
    let rays: Vec<_> = (0..QUERIES)
        .map(|_| Cast::segment(random.point_in(&room), random.point_in(&room)))
        .collect();
    let (cell, extent) = (real!(2), Vec3::splat(real!(0.5)));
    let structures = [
        ("tree", BroadPhase::TREE),
        ("grid", BroadPhase::grid(room.grown(Real::ONE), cell)?),
        ("hash", BroadPhase::hash(cell)?),
    ];
    for (name, structure) in structures {
        let mut paths = paths.clone();
        let mut tick = |boxes: &mut Vec<Aabb>| {
            boxes.clear();
            for ((position, velocity), &half) in paths.iter_mut().zip(&halves) {
                drift(position, velocity, &room);
                boxes.push(Aabb::around(*position, half));
            }
        };
        let (mut index, mut boxes) = (HeapBoxIndex::with_capacity(count)?, Vec::new());
        index.set_broad_phase(structure);
        tick(&mut boxes);
        index.set_all(&boxes)?;

        let build = bench.time(1, |_| index.rebuild()) / count as f64;
        let pairs =
            bench.time(1, |_| count_pairs(|visit| index.pairs(Real::ZERO, visit))) / count as f64;
        let closest = |cast: Cast| {
            let mut first = Reach::ALL;
            index.cast(&cast, first, |item| {
                cast.entry(&boxes[item as usize]).inspect(|&at| first = at)
            });
            first
        };
        let ray = bench.time(QUERIES, |query| closest(rays[query]));
        let sweep = bench.time(QUERIES, |query| closest(Cast { extent, ..rays[query] }));
        let overlap = bench.time(QUERIES, |query| {
            let mut found = 0;
            index.overlap(&Aabb::around(rays[query].from, extent * 2), |_| {
                found += 1;
                true
            });
            found
        });
        let [one, all] = [false, true].map(|is_bulk| {
            let job = |_| {
                (0..TICKS).try_for_each(|_| {
                    tick(&mut boxes);
                    if is_bulk {
                        return index.set_all(&boxes);
                    }
                    (0..).zip(&boxes).try_for_each(|(item, &bounds)| index.set(item, bounds))
                })
            };
            bench.time(1, job) / (TICKS * count) as f64
        });
        let sizes = if is_mixed { "mixed" } else { "equal" };
        let times = [build, one, all, pairs, ray, sweep, overlap].map(|time| format!("{time:.0}"));
        println!("| {count} | {sizes} | {name} | {} |", times.join(" | "));
    }
    Ok(())
}

fn points(bench: &Bench, count: usize) -> Result<()> {
    let (mut random, room) = (Random(12), room(count, 0.5));
    let points: Vec<_> = (0..count).map(|_| random.point_in(&room)).collect();
    let mut buffer = vec![0; PointGrid::buffer_len(count)];
    for name in ["grid", "hash"] {
        let build = bench.time(1, |_| point_grid(name, &points, &mut buffer).is_ok());
        let grid = point_grid(name, &points, &mut buffer)?;
        let pairs = bench.time(1, |_| count_pairs(|visit| grid.pairs(Real::ONE, visit)));
        println!(
            "| {count} | {name} | {:.0} | {:.0} |",
            build / count as f64,
            pairs / count as f64
        );
    }
    Ok(())
}

fn count_pairs(search: impl FnOnce(&mut dyn FnMut(u32, u32))) -> u32 {
    let mut count = 0;
    search(&mut |_, _| count += 1);
    count
}

fn point_grid<'b>(name: &str, points: &[Vec3], buffer: &'b mut [u32]) -> Result<PointGrid<'b>> {
    let build = if name == "grid" { PointGrid::uniform } else { PointGrid::hashed };
    Ok(build(points, Real::ONE, buffer)?)
}
