//! Broad phases, scenes and snapshots.

mod answers;
mod broad;
mod buffer;
mod bulk;
mod clouds;
mod dice;
mod edits;
mod level;
mod memory;
mod merged;
mod rollback;
mod scaled;
mod stored;
mod usage;
mod voxels;
mod world;

use samehit_oracle::cases;
