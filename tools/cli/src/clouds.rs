//! The shape of a cloud of points.

use samehit::{Error, Points, Real, SharedShape, Vec3};

/// The balls of `radius` around `points`, with an index unless they are too many for one.
pub fn shape(points: &[Vec3], radius: Real) -> Result<SharedShape, Error> {
    if points.len() > Points::MAX_INDEXED {
        return Points::new(points, radius).map(SharedShape::copy_of);
    }
    let mut buffer = vec![Vec3::ZERO; Points::buffer_len(points.len())];
    Points::indexed(points, radius, &mut buffer).map(SharedShape::copy_of)
}
