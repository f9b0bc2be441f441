//! Changing a scene. Each change checks everything before it touches anything.

use super::storage::sealed::Listing;
use super::{Collider, Scene, Storage};
use crate::small::Sure;
use crate::spatial::broad::EVERYTHING;
use crate::{
    Aabb, BroadPhase, Error, Geometry, Id, Placed, Pose, Real, Rotation, SceneError, Vec3,
    WORLD_RADIUS,
};

/// Moving fewer than one collider in this many is quicker one by one than by a refit.
const BULK_SHARE: usize = 32;

impl<S: Storage> Scene<S> {
    /// Adds a collider under an id of your choice. Ascending ids are the quickest to add. For many
    /// in any order, use [`insert_all`](Self::insert_all).
    ///
    /// # Errors
    /// If the id is taken, the scene is full, or the collider is not wholly in the world.
    pub fn insert(&mut self, id: Id, collider: Collider<S::Geometry>) -> Result<(), Error> {
        let line = self.free_line(id)?;
        if self.len() == self.capacity() {
            return Err(SceneError::Full { capacity: self.len() as u32 }.into());
        }
        check(&collider.shape, collider.pose)?;
        let slot = self.enlist(line, id, collider);
        self.reindex(slot);
        Ok(())
    }

    /// Takes a collider out, and returns it.
    ///
    /// # Errors
    /// If there is none with this id, or it is in the level.
    pub fn remove(&mut self, id: Id) -> Result<Collider<S::Geometry>, Error> {
        let line = self.line_of(id, 0).map_err(|_| self.missing(id))?;
        let (parts, unknown) = (self.storage.parts_mut(), SceneError::UnknownId(id));
        let lines = parts.directory.head_mut(self.len as usize).tail_mut(line);
        let slot = lines.sure(0).ok_or(unknown)?.slot;
        lines.rotate_down();
        self.len -= 1;
        parts.index.remove(slot);
        Ok(parts.slots.sure_mut(slot as usize).and_then(Option::take).ok_or(unknown)?.1)
    }

    /// Keeps the colliders for which `keep` is true. It is asked by ascending id, and never about
    /// those of a level.
    pub fn retain(&mut self, mut keep: impl FnMut(Id, &Collider<S::Geometry>) -> bool) {
        let (parts, mut kept) = (self.storage.parts_mut(), 0);
        for line in 0..self.len as usize {
            let Some(&Listing { id, slot }) = parts.directory.sure(line) else { break };
            let Some(content) = parts.slots.sure_mut(slot as usize) else { break };
            if content.take_if(|(_, collider)| !keep(id, collider)).is_some() {
                parts.index.remove(slot);
            } else {
                parts.directory.exchange(kept, line);
                kept += 1;
            }
        }
        self.len = kept as u32;
    }

    /// Takes all colliders out. The capacity, the broad phase and a level stay.
    pub fn clear(&mut self) {
        let parts = self.storage.parts_mut();
        parts.slots.head_mut(self.fresh as usize).fill(None);
        parts.index.clear();
        (self.len, self.fresh, self.largest) = (0, 0, 0);
    }

    /// Changes any fields of a collider: `scene.update(id, |it| it.is_enabled = false)`.
    ///
    /// # Errors
    /// If there is none with this id, it is in the level, or it would not be wholly in the world.
    pub fn update(
        &mut self,
        id: Id,
        change: impl FnOnce(&mut Collider<S::Geometry>),
    ) -> Result<(), Error> {
        let (slot, collider) = self.find_mut(id)?;
        let mut changed = collider.clone();
        change(&mut changed);
        check(&changed.shape, changed.pose)?;
        let reach = changed.shape.shape().reach();
        *collider = changed;
        self.largest = self.largest.max(reach);
        self.reindex(slot);
        Ok(())
    }

    /// Gives a collider another shape.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn set_shape(&mut self, id: Id, shape: impl Into<S::Geometry>) -> Result<(), Error> {
        self.update(id, |collider| collider.shape = shape.into())
    }

    /// Moves and turns a collider. A bare position also resets its rotation, which
    /// [`set_position`](Self::set_position) does not.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn set_pose(&mut self, id: Id, pose: impl Into<Pose>) -> Result<(), Error> {
        self.change_pose(id, |_| pose.into())
    }

    /// Moves a collider, and keeps its rotation.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn set_position(&mut self, id: Id, position: Vec3) -> Result<(), Error> {
        self.change_pose(id, |pose| Pose { position, ..pose })
    }

    /// Turns a collider, and keeps its position.
    ///
    /// # Errors
    /// As for [`update`](Self::update).
    pub fn set_rotation(&mut self, id: Id, rotation: Rotation) -> Result<(), Error> {
        self.change_pose(id, |pose| Pose { rotation, ..pose })
    }

    fn change_pose(&mut self, id: Id, change: impl FnOnce(Pose) -> Pose) -> Result<(), Error> {
        let (slot, collider) = self.find_mut(id)?;
        let pose = change(collider.pose);
        check(&collider.shape, pose)?;
        collider.pose = pose;
        self.reindex(slot);
        Ok(())
    }

    /// Moves many colliders at once, all or none. The broad phase is refitted, and rebuilt when
    /// that has made it slow. Ascending ids are the quickest. Of two poses for one id, the later wins.
    ///
    /// # Errors
    /// As for [`update`](Self::update), for the first move that fails.
    pub fn set_poses(&mut self, moves: &[(Id, Pose)]) -> Result<(), Error> {
        let (mut near, safe) = (0, i64::from(WORLD_RADIUS.to_bits()) - i64::from(self.largest));
        for (id, pose) in moves {
            let slot = self.next_slot(*id, &mut near).ok_or_else(|| self.missing(*id))?;
            // Away from the world's edge any shape fits, and need not be read.
            if !pose.position.is_within(safe)
                && let Some((_, collider)) = self.slot(slot)
            {
                check(&collider.shape, *pose)?;
            }
        }
        let is_bulk = moves.len() > self.len as usize / BULK_SHARE;
        near = 0;
        for &(id, pose) in moves {
            let Some(slot) = self.next_slot(id, &mut near) else { continue };
            let parts = self.storage.parts_mut();
            let Some(Some((_, collider))) = parts.slots.sure_mut(slot as usize) else { continue };
            let old = core::mem::replace(&mut collider.pose, pose);
            let slid = || slid(&parts.index.get(slot)?, pose.position - old.position);
            let slid = if old.rotation == pose.rotation { slid() } else { None };
            match slid.or_else(|| indexed_bounds(collider)) {
                Some(bounds) if is_bulk => parts.index.stage(slot, &bounds),
                Some(bounds) => parts.index.put(slot, &bounds),
                None => {}
            }
        }
        if is_bulk {
            self.storage.parts_mut().index.settle();
        }
        Ok(())
    }

    /// Makes the point `origin` the new origin, by subtracting it from every position. Nothing is
    /// rounded: shifted queries get the same answers, and shifting back restores every bit.
    ///
    /// The bounds of a grid stay as they are, around the new origin.
    ///
    /// # Errors
    /// [`SceneError::LeavesWorld`] names the first collider that would be outside the world.
    /// Remove the far ones first. A level cannot be shifted through a scene that shares it, which is
    /// [`SceneError::InLevel`]: take the two apart, and shift each.
    pub fn shift_origin(&mut self, origin: Vec3) -> Result<(), Error> {
        if let Some(first) = self.level_listings().first() {
            return Err(SceneError::InLevel(first.id).into());
        }
        // A difference that saturates is far outside the world, and is refused.
        let shifted = |pose: Pose| Pose::new(pose.position - origin, pose.rotation);
        for (id, collider) in self.iter_own() {
            check(&collider.shape, shifted(collider.pose))
                .map_err(|_| SceneError::LeavesWorld(id))?;
        }
        for (_, collider) in self.storage.parts_mut().slots.iter_mut().flatten() {
            collider.pose = shifted(collider.pose);
        }
        self.reindex_all();
        Ok(())
    }

    /// Changes the structure that finds nearby colliders. No answer changes.
    pub fn set_broad_phase(&mut self, broad_phase: BroadPhase) {
        self.storage.parts_mut().index.set_broad_phase(broad_phase);
    }

    /// Builds the broad phase anew, in `n log n` time. Call it after loading many colliders, and
    /// queries are faster. No answer changes.
    pub fn rebuild(&mut self) {
        self.storage.parts_mut().index.rebuild();
    }

    /// The line of the directory where `id` would go, unless it is taken.
    #[inline(always)]
    pub(super) fn free_line(&self, id: Id) -> Result<usize, SceneError> {
        let line = self.line_of(id, 0).err().filter(|_| self.level_slot_of(id).is_none());
        line.ok_or(SceneError::DuplicateId(id))
    }

    /// Puts a checked collider in a free slot and at `line` of the directory. Returns the slot.
    pub(super) fn enlist(&mut self, line: usize, id: Id, collider: Collider<S::Geometry>) -> u32 {
        self.largest = self.largest.max(collider.shape.shape().reach());
        let (parts, len) = (self.storage.parts_mut(), self.len as usize);
        let lines = parts.directory.head_mut(len + 1);
        let slot = lines.last().filter(|_| self.len < self.fresh).map_or(self.fresh, |it| it.slot);
        lines.put(len, Listing { id, slot });
        lines.tail_mut(line).rotate_up();
        parts.slots.put(slot as usize, Some((id, collider)));
        self.len += 1;
        self.fresh = self.fresh.max(self.len);
        slot
    }

    /// Rebuilds the broad phase from the colliders. It holds no item that it should not.
    pub(super) fn reindex_all(&mut self) {
        let parts = self.storage.parts_mut();
        for (slot, content) in (0..self.fresh).zip(&*parts.slots) {
            if let Some((_, collider)) = content
                && let Some(bounds) = indexed_bounds(collider)
            {
                parts.index.set_static(slot, collider.is_static);
                parts.index.write(slot, &bounds);
            }
        }
        parts.index.rebuild();
    }

    pub(super) fn reindex(&mut self, slot: u32) {
        let parts = self.storage.parts_mut();
        let Some(Some((_, collider))) = parts.slots.get(slot as usize) else { return };
        parts.index.set_static(slot, collider.is_static);
        match indexed_bounds(collider) {
            Some(bounds) => parts.index.put(slot, &bounds),
            None => _ = parts.index.remove(slot),
        }
    }

    pub(super) fn find_mut(
        &mut self,
        id: Id,
    ) -> Result<(u32, &mut Collider<S::Geometry>), SceneError> {
        let slot = self.slot_of(id).ok_or_else(|| self.missing(id))?;
        let content =
            self.storage.parts_mut().slots.sure_mut(slot as usize).and_then(Option::as_mut);
        content.map(|(_, collider)| (slot, collider)).ok_or(SceneError::UnknownId(id))
    }

    /// The slot of `id`, looking first at line `near`, which then becomes the line after it.
    fn next_slot(&self, id: Id, near: &mut usize) -> Option<u32> {
        let line = self.line_of(id, *near).ok()?;
        *near = line + 1;
        Some(self.listings().sure(line)?.slot)
    }
}

#[inline]
pub(super) fn check(shape: &impl Geometry, pose: Pose) -> Result<(), Error> {
    Placed::new(shape.shape(), pose).map(|_| ())
}

/// The box of a collider that has moved without turning. It is exactly what [`indexed_bounds`]
/// would give, unless the world's edge cuts the old box or the new, and then it is `None`.
#[inline]
fn slid(old: &Aabb, motion: Vec3) -> Option<Aabb> {
    let (world, new) = (Aabb::around(Vec3::ZERO, Vec3::splat(WORLD_RADIUS)), old.shifted(motion));
    (world.contains(old) & world.contains(&new)).then_some(new)
}

/// The collider's box in the broad phase, which holds no disabled colliders.
#[cfg_attr(not(compact), inline(always))]
fn indexed_bounds<G: Geometry>(collider: &Collider<G>) -> Option<Aabb> {
    let placed = collider.is_enabled.then(|| collider.placed())?;
    let bounds = placed.bounds().unwrap_or(EVERYTHING);
    if let Some(down) = placed.shape().surface().and_then(|surface| surface.down()) {
        // It contains what is under it, down to the world's edge.
        let down = collider.pose.rotation * down * Real::MAX;
        return Some(bounds.union(&bounds.shifted(down)));
    }
    Some(bounds)
}
