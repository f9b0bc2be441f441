//! One shape's kind and dimensions as stored in compounds, robots and snapshots.
//!
//! A kind byte is followed by little-endian `i32`s: the radius or rounding, then three more, or
//! nine for a triangle. Geometry that is more than a few numbers is named by its key.
//!
//! | Kind | Shape | The three words |
//! |---|---|---|
//! | 0 | sphere | |
//! | 1 | capsule | half height |
//! | 2 | box | half extents |
//! | 3 | triangle | (nine) corners |
//! | 4, 5 | cylinder, cone | half height, radius |
//! | 6 | plane | normal |
//! | 7 to 13 | hull, mesh, heightfield, compound, points, voxels, terrain | key |
//! | 128 more | the same at a scale, with the rounding before it | (five) key, factors |

mod fields;
mod shapes;

pub(crate) use fields::{
    LEN, POSE_LEN, convex, is_first_version, key, len, pose_at, rounding, scale, write_pose,
};
pub(crate) use shapes::{check, check_opened, encode, geometry, trusted};
