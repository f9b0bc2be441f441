//! What the heightmap readers deliver.

/// The most pixels along either side of a heightmap.
pub const MAX_HEIGHTMAP_SIDE: u32 = 8193;

/// The samples of a heightmap, row by row from the top of the picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heightmap {
    /// Samples in a row, which runs along X.
    pub columns: usize,
    /// Rows, which follow each other along Z.
    pub rows: usize,
    /// From 0 for black to 65,535 for white, whatever the picture's depth.
    pub samples: Vec<u16>,
    /// For each sample, whether it is fully transparent.
    pub transparent: Vec<bool>,
}
