//! Rigid bodies beside rapier3d. The two agree if the mean heights of their bodies do.

mod engines;
mod stages;

use std::hint::black_box;

use anyhow::Result;
use engines::{Engine, Ours, Rapier};
use samehit::Digest;
use stages::Stage;

use crate::harness::{Bench, Label};

/// Bodies fall, land and settle in these.
const TICKS: usize = 300;
/// A rollback starts after this many, and plays so many again.
const SAVED_AT: usize = 120;
const REPLAYED: usize = 8;

pub fn run(bench: &mut Bench) -> Result<()> {
    let races = ["dynamics-step", "dynamics-rollback"].map(|workload| bench.wants(workload));
    let wants_sizes = bench.wants_study("dynamics-sizes");
    if races == [false; 2] && !wants_sizes {
        return Ok(());
    }
    if wants_sizes {
        crate::report::heading(&[
            "Input",
            "Bytes of our snapshot",
            "Bytes of rapier3d's, by bincode",
        ]);
    }
    for stage in [stages::pyramid, stages::pile, stages::dungeon] {
        let Some(stage) = stage()?.filter(|stage| bench.wants_input(stage.name)) else { continue };
        let (mut ours, mut peer) = (Ours::new(&stage)?, Rapier::new(&stage));
        let label = Label { workload: "dynamics-step", input: stage.name, peer: "rapier3d" };
        bench.race(label, TICKS, playing(&ours), playing(&peer), agreement(&stage));
        if !(races[1] || wants_sizes) {
            continue;
        }

        (0..SAVED_AT).for_each(|_| (ours.step(), peer.step()).0);
        let label = Label { workload: "dynamics-rollback", ..label };
        bench.race(label, 1, rolling_back(&ours), rolling_back(&peer), agreement(&stage));
        let (label, bytes) =
            (Label { peer: "rapier3d, bincode", ..label }, bincode::serialize(&peer.0)?);
        bench.race(label, 1, rolling_back(&ours), rolling_back_bytes(&bytes), agreement(&stage));
        if wants_sizes {
            let size = ours.dynamics.snapshot_len(&ours.scene);
            println!("| {} | {size} | {} |", stage.name, bytes.len());
        }
    }
    Ok(())
}

fn agreement(stage: &Stage) -> impl Fn(&f64, &f64) -> bool {
    |ours, theirs| (ours - theirs).abs() <= stage.slack
}

fn playing<E: Engine>(start: &E) -> impl FnMut(usize) -> f64 {
    let mut engine = E::default();
    move |tick| {
        if tick == 0 {
            engine.copy_from(start);
        }
        engine.step();
        engine.mean_height()
    }
}

/// Restores and saves by `clone_from`.
fn rolling_back<E: Engine>(start: &E) -> impl FnMut(usize) -> f64 {
    let (mut engine, mut saves) = (start.copy(), [(); REPLAYED].map(|()| start.copy()));
    move |_| {
        engine.copy_from(start);
        for save in &mut saves {
            engine.step();
            save.copy_from(&engine);
            black_box(engine.checksum());
        }
        engine.mean_height()
    }
}

/// The peer's only way to a checksum of its whole state.
fn rolling_back_bytes(start: &[u8]) -> impl FnMut(usize) -> f64 {
    let (mut engine, mut saves) = (Rapier::default(), [(); REPLAYED].map(|()| Vec::new()));
    move |_| {
        let pipeline = std::mem::take(&mut engine.0.physics_pipeline);
        engine.0 = bincode::deserialize(start).expect("the peer reads its own bytes");
        engine.0.physics_pipeline = pipeline;
        for save in &mut saves {
            engine.step();
            save.clear();
            bincode::serialize_into(&mut *save, &engine.0)
                .expect("the peer wrote its state before");
            black_box(Digest::new().add_bytes(save).finish());
        }
        engine.mean_height()
    }
}
