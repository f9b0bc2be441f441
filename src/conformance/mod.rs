//! A suite that shows whether this machine gives the same bits as every other.
//!
//! Each [`Section`] runs seeded scenarios, digests every field of every answer and every cooked
//! byte, and compares the digest with the one pinned in this release. It needs no allocator and
//! fits in 16 KiB of RAM.
//!
//! ```no_run
//! use samehit::conformance::SECTIONS;
//! for section in SECTIONS {
//!     assert!(section.run().passed, "{} differs", section.name());
//! }
//! ```
//!
//! The [`Generator`] behind the scenarios is public, for testing your own logic in the same way.

mod arithmetic;
mod bodies;
mod builders;
mod crowds;
#[cfg(all(feature = "scale", feature = "voxels", feature = "terrain"))]
mod edits;
mod generator;
mod outlines;
mod pairs;
mod pins;
mod record;
#[cfg(all(feature = "scale", feature = "voxels", feature = "terrain"))]
mod scaled;
mod scenes;
mod seams;
mod stock;
mod terrain;
mod users;
mod worlds;

use core::fmt;

pub use generator::Generator;
use record::{Outcome, Record};

use crate::Digest;
use crate::math::digest_fields;

/// One part of the suite.
#[derive(Clone, Copy)]
pub struct Section {
    name: &'static str,
    scenario: fn(&mut Generator, &mut Record) -> Outcome,
}

/// The whole suite, less what needs `scale`, `voxels` and `terrain` if one of those is off. A constant made of only some of these links only their code.
pub const SECTIONS: &[Section] = &[
    Section { name: "math", scenario: arithmetic::math },
    Section { name: "hull-builder", scenario: builders::hulls },
    Section { name: "shape-builders", scenario: builders::other_shapes },
    Section { name: "mesh-trees", scenario: builders::mesh_trees },
    Section { name: "box-trees", scenario: builders::box_trees },
    Section { name: "rays", scenario: pairs::rays },
    Section { name: "points", scenario: pairs::points },
    Section { name: "overlaps", scenario: pairs::overlaps },
    Section { name: "distances", scenario: pairs::distances },
    Section { name: "sweeps", scenario: pairs::sweeps },
    Section { name: "contacts", scenario: pairs::contacts },
    Section { name: "impacts", scenario: pairs::impacts },
    Section { name: "scene-queries", scenario: scenes::queries },
    Section { name: "scene-pairs", scenario: scenes::pairs },
    Section { name: "snapshots", scenario: scenes::snapshots },
    Section { name: "indexes", scenario: scenes::indexes },
    Section { name: "character", scenario: users::character },
    Section { name: "robot", scenario: users::robot },
    Section { name: "robot-steering", scenario: users::steering },
    Section { name: "tree-crowds", scenario: crowds::in_a_tree },
    Section { name: "grid-crowds", scenario: crowds::in_a_grid },
    Section { name: "hash-crowds", scenario: crowds::in_a_hash },
    Section { name: "terrain", scenario: terrain::queries },
    Section { name: "seams", scenario: seams::queries },
    Section { name: "clouds", scenario: worlds::clouds },
    Section { name: "levels", scenario: worlds::levels },
    #[cfg(all(feature = "scale", feature = "voxels", feature = "terrain"))]
    Section { name: "scaled", scenario: scaled::instances },
    #[cfg(all(feature = "scale", feature = "voxels", feature = "terrain"))]
    Section { name: "voxel-edits", scenario: edits::voxels },
    #[cfg(all(feature = "scale", feature = "voxels", feature = "terrain"))]
    Section { name: "terrain-edits", scenario: edits::terrain },
    Section { name: "masses", scenario: bodies::masses },
    Section { name: "bodies", scenario: bodies::steps },
    Section { name: "outlines", scenario: outlines::segments },
    #[cfg(all(feature = "scale", feature = "voxels", feature = "terrain"))]
    Section { name: "world-outlines", scenario: outlines::of_worlds },
    Section { name: "mesh-rays", scenario: pairs::mesh_rays },
];

/// What came of running a [`Section`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Report {
    /// The digest of all cases.
    pub digest: u64,
    /// How many cases ran.
    pub cases: u32,
    /// How many of them found something. The rest missed or were refused.
    pub hits: u32,
    /// Whether the section ran to its end, gave the pinned digest, and had at least one hit and
    /// one miss in every ten cases.
    pub passed: bool,
}

digest_fields!(Report: digest, cases, hits, passed);

impl Section {
    /// A short name with no spaces.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Runs every case.
    pub fn run(&self) -> Report {
        self.trace(&mut |_| {})
    }

    /// Runs every case and passes the digest of each, in order, to `each`. The first place where
    /// two machines' lists differ is the first case that they disagree on.
    pub fn trace(&self, each: &mut dyn FnMut(u64)) -> Report {
        let mut record = Record { digest: Digest::new(), cases: 0, hits: 0, each };
        let ended = (self.scenario)(&mut Generator::new(Digest::of(self.name)), &mut record);
        let Record { digest, cases, hits, .. } = record;
        let digest = digest.finish();
        let is_mixed = 10 * hits.min(cases - hits) >= cases.max(1);
        let passed = ended.is_ok() && is_mixed && pins::PINS.contains(&(self.name, digest));
        Report { digest, cases, hits, passed }
    }
}

impl fmt::Debug for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Section").field(&self.name).finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Section {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Section({=str})", self.name);
    }
}
