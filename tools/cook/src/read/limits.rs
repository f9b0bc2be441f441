//! How much geometry a file may hold. Readers check each count as soon as they know it.

use super::Transform;
use crate::error::{Result, refuse};

/// The most vertices, points or voxels in one file once its instances are placed. A file that is
/// not cooked as a mesh may have as many triangles.
pub const MAX_ELEMENTS: usize = 1 << 24;

/// The most triangles that the library takes in a mesh.
pub(crate) const MAX_TRIANGLES: usize = 1 << 23;

pub(super) fn check_vertices(count: u64) -> Result<()> {
    check_count(count, MAX_ELEMENTS, "vertices")
}

impl Transform {
    pub(super) fn check_triangles(&self, count: u64) -> Result<()> {
        check_count(count, self.max_triangles, "triangles")
    }
}

pub(super) fn check_count(count: u64, limit: usize, what: &str) -> Result<()> {
    if count > limit as u64 {
        let (millions, thousands, ones) = (limit / 1_000_000, limit / 1000 % 1000, limit % 1000);
        refuse!(
            "there are more than {millions},{thousands:03},{ones:03} {what}, which is the limit; \
             split the model"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use samehit::{Error, MeshBuilder, MeshError};

    use super::MAX_TRIANGLES;

    #[test]
    fn the_limit_on_triangles_is_the_librarys() {
        let is_too_large = |count| {
            let triangles = vec![[0; 3]; count];
            let built = MeshBuilder::new(&[], &triangles).build_into(&mut [], &mut []).map(drop);
            built == Err(Error::Mesh(MeshError::TooLarge))
        };
        assert!(!is_too_large(MAX_TRIANGLES) && is_too_large(MAX_TRIANGLES + 1));
    }
}
