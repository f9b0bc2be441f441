//! Broad phases, scenes and snapshots.

mod answers;
mod broad;
mod dice;
mod merged;
mod rollback;
mod usage;
mod world;

use samehit_oracle::cases;
