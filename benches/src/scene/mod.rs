//! Scenes beside parry's `Bvh` and shapes, and the studies of broad phases and rollback.

mod broad_phases;
mod colliders;
mod pairs;
mod queries;
mod rollback;

use anyhow::Result;

use crate::harness::Bench;

pub fn run(bench: &mut Bench) -> Result<()> {
    queries::run(bench)?;
    pairs::run(bench)?;
    broad_phases::run(bench)?;
    rollback::run(bench)
}
