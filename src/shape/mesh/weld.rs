//! Finds the vertices that share a position.

use crate::Vec3;

/// No vertex, half-edge or number yet.
pub(super) const NONE: u32 = u32::MAX;

/// `u32`s in scratch bytes, which may lie at any alignment.
pub(super) struct Numbers<'s>(&'s mut [[u8; 4]]);

impl<'s> Numbers<'s> {
    /// Takes `count` numbers, all [`NONE`], off the front of `scratch`.
    pub fn take(scratch: &mut &'s mut [u8], count: usize) -> Self {
        let bytes = scratch.split_off_mut(..4 * count).unwrap_or_default();
        bytes.fill(u8::MAX);
        Self(bytes.as_chunks_mut().0)
    }

    pub fn get(&self, index: u32) -> u32 {
        u32::from_le_bytes(self.0[index as usize])
    }

    /// Stores `value` and gives what was there.
    pub fn set(&mut self, index: u32, value: u32) -> u32 {
        u32::from_le_bytes(core::mem::replace(&mut self.0[index as usize], value.to_le_bytes()))
    }
}

/// The scratch bytes that [`weld`] uses while it runs, besides its result.
pub(super) fn scratch_bytes(vertices: usize) -> usize {
    8 * vertices
}

/// For each vertex, the first one at the same position. The result is taken off `scratch`.
pub(super) fn weld<'s>(vertices: &[Vec3], scratch: &mut &'s mut [u8]) -> Numbers<'s> {
    let mut firsts = Numbers::take(scratch, vertices.len());
    // Open addressing, at most half full, so every search ends at a free place.
    let places = 2 * vertices.len() as u32;
    let mut table = Numbers::take(&mut &mut **scratch, places as usize);
    for (index, vertex) in (0..).zip(vertices) {
        let hash = vertex.to_bits().iter().fold(0u64, |hash, &coordinate| {
            (hash.rotate_left(32) ^ u64::from(coordinate as u32))
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        });
        let mut place = (((hash >> 32) * u64::from(places)) >> 32) as u32;
        while vertices.get(table.get(place) as usize).is_some_and(|other| other != vertex) {
            place = if place + 1 == places { 0 } else { place + 1 };
        }
        let first = table.get(place).min(index);
        table.set(place, first);
        firsts.set(index, first);
    }
    firsts
}
