//! What a restore needs: room, and geometry by its key.

use std::collections::BTreeMap;

use samehit::{Geometry, HeapScene, Key, SharedShape};

use crate::error::Result;
use crate::shape::Shape;

pub struct Library(BTreeMap<u64, SharedShape>);

impl Library {
    pub fn new(scene: &HeapScene, more: Vec<Shape>) -> Self {
        let own = scene.iter().map(|(_, collider)| collider.shape.clone());
        let shapes = own.chain(more.into_iter().map(|shape| shape.0));
        Self(shapes.filter_map(|shape| Some((shape.shape().key()?.0, shape))).collect())
    }

    pub fn get(&self, key: Key) -> Option<SharedShape> {
        self.0.get(&key.0).cloned()
    }

    pub fn into_shapes(self) -> Vec<Shape> {
        self.0.into_values().map(Shape).collect()
    }
}

/// Grows a scene by doubling until it can hold so many colliders.
pub fn make_room(scene: &mut HeapScene, colliders: usize) -> Result {
    if colliders > scene.capacity() {
        scene.reserve(colliders.next_power_of_two() - scene.len())?;
    }
    Ok(())
}
