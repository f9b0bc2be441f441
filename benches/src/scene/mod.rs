//! Scenes beside parry's `Bvh` and shapes, and the studies of broad phases, clouds, levels and rollback.

mod broad_phases;
mod clouds;
mod colliders;
mod levels;
mod pairs;
mod queries;
mod rollback;

use anyhow::Result;

use crate::harness::Bench;

pub fn run(bench: &mut Bench) -> Result<()> {
    queries::run(bench)?;
    pairs::run(bench)?;
    broad_phases::run(bench)?;
    clouds::run(bench)?;
    levels::run(bench)?;
    rollback::run(bench)
}
