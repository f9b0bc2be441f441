//! Colliders, and changes that suit any scene.

use super::choices::{Choices, Generate};
use crate::{Body, Collider, Edit, Error, Filter, Geometry, Id, Pose, Scene, Storage, Sweep, Vec3};

/// A change to a scene, for a fuzzer or a property test to make up.
///
/// Any list of them can be [applied](Self::apply) to any scene, so a list stays valid as it
/// shrinks. `G` is [`Shape`](crate::Shape) for a fixed scene, and `SharedShape` for a heap scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneChange<G> {
    /// Adds a collider, in place of any that has the id.
    Insert(Id, Collider<G>),
    /// Takes one out.
    Remove(Id),
    /// Puts one elsewhere.
    SetPose(Id, Pose),
    /// Sweeps one along a motion, so that it ends against what is in its way.
    Slide(Id, Vec3),
    /// Turns one on or off.
    SetEnabled(Id, bool),
    /// Gives one another shape.
    SetShape(Id, G),
    /// Edits voxels or a terrain.
    Edit(Id, Edit),
}

impl<G: Geometry> SceneChange<G> {
    /// Makes the change. It does nothing if its collider is missing, or is of a kind that cannot
    /// be swept or take the edit.
    ///
    /// # Errors
    /// If the scene is full, or the collider would leave the world or is part of a level. Those
    /// that are generated have ids below 8, and lie within 4,000 units of the origin.
    pub fn apply<S: Storage<Geometry = G>>(&self, scene: &mut Scene<S>) -> Result<(), Error> {
        let (Self::Insert(id, _)
        | Self::Remove(id)
        | Self::SetPose(id, _)
        | Self::Slide(id, _)
        | Self::SetEnabled(id, _)
        | Self::SetShape(id, _)
        | Self::Edit(id, _)) = *self;
        let Some(placed) = scene.placed(id) else {
            let Self::Insert(_, collider) = self else { return Ok(()) };
            return scene.insert(id, collider.clone());
        };
        match self {
            Self::Insert(_, collider) => scene.update(id, |old| *old = collider.clone()),
            Self::Remove(_) => scene.remove(id).map(drop),
            Self::SetPose(_, pose) => scene.set_pose(id, *pose),
            Self::Slide(_, motion) => {
                let sweep = Body::try_from(placed).and_then(|body| Sweep::new(body, *motion));
                let (Ok(sweep), is_other) = (sweep, |other| other != id) else { return Ok(()) };
                let others = Filter::ALL.skip_sensors().with_predicate(&is_other);
                let hit = scene.sweep(sweep.skip_started_inside(), others);
                let end = hit.map_or(sweep.end(), |hit| hit.position);
                scene.set_position(id, end)
            }
            Self::SetEnabled(_, is_enabled) => scene.update(id, |it| it.is_enabled = *is_enabled),
            Self::SetShape(_, shape) => scene.set_shape(id, shape.clone()),
            Self::Edit(_, edit) => match scene.edit(id, &[*edit]) {
                Err(Error::Edit(_)) => Ok(()),
                outcome => outcome,
            },
        }
    }
}

impl<G: Generate> Generate for Collider<G> {
    fn generate(choices: &mut Choices) -> Self {
        let pose: Pose = choices.any();
        let [layers, mask] = [(); 2].map(|()| choices.pick(&[!0, !0, !0, !0, !0, 1, 2, 3]));
        let group = choices.pick(&[0, 0, 0, 0, 0, 0, 1, 2]);
        let (is_static, is_sensor) = (choices.one_in(4), choices.one_in(8));
        Self {
            shape: choices.any(),
            pose,
            layers,
            mask,
            group,
            is_static,
            is_sensor,
            is_enabled: true,
        }
    }
}

impl<G: Generate> Generate for SceneChange<G> {
    fn generate(choices: &mut Choices) -> Self {
        let id = choices.any();
        match choices.below(16) {
            0..6 => Self::Insert(id, choices.any()),
            6 => Self::Remove(id),
            7..9 => Self::SetPose(id, choices.any()),
            9..12 => Self::Slide(id, choices.near()),
            12 => Self::SetEnabled(id, choices.one_in(2)),
            13 => Self::SetShape(id, choices.any()),
            _ => Self::Edit(id, choices.any()),
        }
    }
}
