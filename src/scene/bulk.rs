//! Adding many colliders at once.

use super::change::check;
use super::storage::sealed::Listing;
use super::{Collider, Scene, Storage};
use crate::small::{IS_SMALL, Sure, heapsort};
use crate::{Error, Geometry, Id, SceneError};

/// Up to this many new lines are quicker moved into the directory one by one than sorted with it.
const MAX_MOVED: usize = 64;

impl<S: Storage> Scene<S> {
    /// Adds many colliders, all or none, in `n log n` time whatever the order of their ids. If they
    /// are at least as many as were there, the broad phase is built anew.
    ///
    /// ```
    /// use samehit::{Collider, FixedScene, Id, Sphere, Vec3, real};
    ///
    /// let (ball, mut scene) = (Sphere::new(real!(0.5))?, FixedScene::<8>::new());
    /// scene.insert_all([7, 2, 5].map(|x| (Id(x as u32), Collider::new(ball).at(Vec3::from_ints(x, 0, 0)))))?;
    /// assert!(scene.iter().map(|(id, _)| id.0).eq([2, 5, 7]));
    /// # Ok::<(), samehit::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`insert`](Self::insert), for the first collider that the scene would refuse on its
    /// own or has no room for. Failing that, for the lowest id that is given twice.
    pub fn insert_all(
        &mut self,
        colliders: impl IntoIterator<Item = (Id, Collider<S::Geometry>)>,
    ) -> Result<(), Error> {
        let mut arrivals = Arrivals { scene: self, count: 0 };
        colliders.into_iter().try_for_each(|(id, collider)| arrivals.push(id, collider))?;
        arrivals.sort()?;
        arrivals.admit();
        Ok(())
    }
}

/// Colliders that wait in free slots, listed past the end of the directory, where nothing sees
/// them. Unless they are admitted they are dropped with this, even if the caller's iterator panics.
struct Arrivals<'s, S: Storage> {
    scene: &'s mut Scene<S>,
    count: usize,
}

impl<S: Storage> Arrivals<'_, S> {
    fn push(&mut self, id: Id, collider: Collider<S::Geometry>) -> Result<(), Error> {
        let scene = &mut *self.scene;
        scene.free_line(id)?;
        if scene.len() + self.count == scene.capacity() {
            return Err(SceneError::Full { capacity: scene.capacity() as u32 }.into());
        }
        check(&collider.shape, collider.pose)?;
        scene.largest = scene.largest.max(collider.shape.shape().reach());
        let (parts, line) = (scene.storage.parts_mut(), scene.len + self.count as u32);
        let freed = parts.directory.sure(line as usize).filter(|_| line < scene.fresh);
        let slot = freed.map_or(line, |freed| freed.slot);
        parts.directory.put(line as usize, Listing { id, slot });
        parts.slots.put(slot as usize, Some((id, collider)));
        scene.fresh = scene.fresh.max(line + 1);
        self.count += 1;
        Ok(())
    }

    fn sort(&mut self) -> Result<(), SceneError> {
        let first = self.scene.len as usize;
        let lines = self.scene.storage.parts_mut().directory.tail_mut(first).head_mut(self.count);
        sort_by_id(lines);
        let twice = lines.iter().zip(lines.iter().skip(1)).find(|(a, b)| a.id == b.id);
        twice.map_or(Ok(()), |(line, _)| Err(SceneError::DuplicateId(line.id)))
    }

    fn admit(&mut self) {
        let (scene, count) = (&mut *self.scene, core::mem::take(&mut self.count));
        let (first, end) = (scene.len as usize, scene.len as usize + count);
        if count >= first.max(1) {
            scene.reindex_all();
        } else {
            for line in first..end {
                if let Some(&Listing { slot, .. }) = scene.storage.directory().sure(line) {
                    scene.reindex(slot);
                }
            }
        }
        let lines = scene.storage.parts_mut().directory.head_mut(end);
        if count > MAX_MOVED {
            sort_by_id(lines);
        } else {
            for last in first..end {
                let lines = lines.head_mut(last + 1);
                if let [before @ .., new] = &*lines {
                    let line = before.partition_point(|line| line.id < new.id);
                    lines.tail_mut(line).rotate_up();
                }
            }
        }
        scene.len = end as u32;
    }
}

impl<S: Storage> Drop for Arrivals<'_, S> {
    fn drop(&mut self) {
        let (first, parts) = (self.scene.len as usize, self.scene.storage.parts_mut());
        for line in parts.directory.tail(first).head(self.count) {
            parts.slots.put(line.slot as usize, None);
        }
    }
}

fn sort_by_id(lines: &mut [Listing]) {
    if IS_SMALL {
        // The standard sort recurses.
        heapsort(lines, |line| line.id);
    } else {
        lines.sort_unstable_by_key(|line| line.id);
    }
}
