//! Broad phases, scenes and snapshots.

mod answers;
mod broad;
mod bulk;
mod clouds;
mod dice;
mod level;
mod merged;
mod rollback;
mod usage;
mod world;

use samehit_oracle::cases;
