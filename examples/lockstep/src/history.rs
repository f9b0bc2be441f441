//! Snapshots of the last ticks, kept so that a desync can be traced to where it began.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use samehit::dynamics::DynamicsSnapshot;

use crate::game::Game;

const KEPT_TICKS: u32 = 256;

#[derive(Default)]
pub struct History(BTreeMap<u32, Vec<u8>>);

impl History {
    /// A tick that is simulated again replaces its prediction.
    pub fn record(&mut self, game: &Game) -> Result<()> {
        let mut bytes = vec![0; game.dynamics.snapshot_len(&game.scene)];
        game.dynamics.snapshot(&game.scene, &mut bytes)?;
        self.0.insert(game.tick, bytes);
        self.0.remove(&game.tick.wrapping_sub(KEPT_TICKS));
        Ok(())
    }

    /// Writes the ticks up to `last`, which is confirmed, a file each.
    pub fn dump(&self, folder: &Path, last: u32) -> Result<()> {
        fs::create_dir_all(folder)?;
        for (tick, bytes) in self.0.range(..=last) {
            fs::write(folder.join(format!("{tick:010}.snapshot")), bytes)?;
        }
        Ok(())
    }
}

/// Names the first tick, collider or body, and field in which two peers' dumps differ.
pub fn first_difference(ours: &Path, theirs: &Path) -> Result<String> {
    let entries = fs::read_dir(ours).with_context(|| format!("cannot read {}", ours.display()))?;
    let mut names = entries.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>>>()?;
    names.sort();
    for name in names.iter().filter(|name| theirs.join(name).exists()) {
        let (a, b) = (fs::read(ours.join(name))?, fs::read(theirs.join(name))?);
        let (a, b) = (DynamicsSnapshot::from_bytes(&a)?, DynamicsSnapshot::from_bytes(&b)?);
        if let Some(difference) = a.diff(&b) {
            let tick: u32 = name.to_string_lossy().trim_end_matches(".snapshot").parse()?;
            return Ok(format!("tick {tick}: {difference}"));
        }
    }
    bail!("the scenes and bodies agree on every tick in both dumps; look at the game's own state")
}
