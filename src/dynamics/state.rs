//! The state: bodies by id, joints by id, and contacts by their pair of ids.

use super::blanks;
use super::body::{BodyRecord, RigidBody, find};
use super::buffer::{BufferList, BufferRoom, Capacities};
use super::contact::ContactRecord;
use super::joint::{BodyJoint, JointRecord, Motor};
use super::numbers::{FINE_BITS, SPEED_BITS, Triple};
use super::room::sealed::List;
use super::room::{FixedRoom, Room};
use super::settings::{Settings, require};
use crate::small::Sure;
use crate::{DynamicsError, Error, Id, Memory, Pose, Real, Scene, SceneError, Storage, Vec3, Wide};

/// The bodies and joints that move some colliders of a [`Scene`]. Make a [`FixedDynamics`], a
/// [`BufferDynamics`] or a `HeapDynamics`.
///
/// It and the scene are the whole state: the next tick is a pure function of the two. A change that
/// returns an error has changed nothing.
#[derive(Debug)]
pub struct Dynamics<R: Room> {
    pub(super) settings: Settings,
    pub(super) bodies: R::PerBody<BodyRecord>,
    pub(super) joints: R::PerJoint<JointRecord>,
    pub(super) contacts: R::PerContact<ContactRecord>,
}

/// Dynamics that need no allocator, and can be built in a `static`. See [`FixedRoom`].
pub type FixedDynamics<
    const BODIES: usize,
    const CONTACTS: usize,
    const JOINTS: usize,
    const PIECES: usize = 32,
> = Dynamics<FixedRoom<BODIES, CONTACTS, JOINTS, PIECES>>;

/// Dynamics that are sized at run time and need no allocator.
pub type BufferDynamics<'m> = Dynamics<BufferRoom<'m>>;

/// Dynamics that grow as they must. `clone_from` does not allocate once there is room.
#[cfg(feature = "alloc")]
pub type HeapDynamics = Dynamics<super::room::HeapRoom>;

/// How a body moves now. Its pose is its collider's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct BodyState {
    /// That of its centre of mass, in units a second.
    pub velocity: Vec3,
    /// In radians a second, about the world's axes.
    pub angular_velocity: Vec3,
    /// `None` if it is kinematic.
    pub mass: Option<Wide>,
    /// In its own frame.
    pub center_of_mass: Vec3,
    /// Whether it has come to rest, and is no longer solved. A kinematic body never sleeps.
    pub is_asleep: bool,
}

crate::math::digest_fields!(BodyState: velocity, angular_velocity, mass, center_of_mass, is_asleep);

impl BodyState {
    fn of(body: &BodyRecord) -> Self {
        Self {
            velocity: body.velocity.to_vec3(SPEED_BITS),
            angular_velocity: body.angular_velocity.to_vec3(FINE_BITS),
            mass: body.is_dynamic().then_some(Wide::from_bits(body.mass)),
            center_of_mass: body.center_of_mass,
            is_asleep: body.is_asleep,
        }
    }
}

pub(super) fn pose_of<S: Storage>(scene: &Scene<S>, id: Id) -> Result<Pose, Error> {
    scene.get(id).map(|collider| collider.pose).ok_or(SceneError::UnknownId(id).into())
}

fn record_of<S: Storage>(scene: &Scene<S>, id: Id, body: &RigidBody) -> Result<BodyRecord, Error> {
    let collider = scene.get(id).ok_or(SceneError::UnknownId(id))?;
    let record = BodyRecord::new(id, &collider.placed(), body)?;
    require(!(collider.is_static && record.is_dynamic()), DynamicsError::StaticCollider(id))?;
    Ok(record)
}

impl<'m> BufferDynamics<'m> {
    /// No bodies, with room that `memory` lends.
    ///
    /// # Errors
    /// [`DynamicsError::Full`] if `memory` refuses.
    pub fn new_in(room: Capacities, memory: &mut impl Memory<'m>) -> Result<Self, Error> {
        let bodies = BufferList::new_in(room.bodies, blanks::body(), memory);
        let joints = BufferList::new_in(room.joints, blanks::joint(), memory);
        match (bodies, joints, BufferList::new_in(room.contacts, blanks::contact(), memory)) {
            (Some(bodies), Some(joints), Some(contacts)) => {
                Ok(Self { settings: Settings::DEFAULT, bodies, joints, contacts })
            }
            _ => Err(DynamicsError::Full.into()),
        }
    }

    /// Makes this a copy of `source`, in place of `clone_from`.
    ///
    /// # Errors
    /// [`DynamicsError::Full`] if it has too little room.
    pub fn copy_from(&mut self, source: &Dynamics<impl Room>) -> Result<(), Error> {
        let has_room = source.bodies.len() <= self.bodies.room()
            && source.joints.len() <= self.joints.room()
            && source.contacts.len() <= self.contacts.room();
        require(has_room, DynamicsError::Full)?;
        self.refill(source);
        Ok(())
    }
}

impl<R: Room> Dynamics<R> {
    /// No bodies, and [`Settings::DEFAULT`].
    pub const fn new() -> Self {
        Self {
            settings: Settings::DEFAULT,
            bodies: List::EMPTY,
            joints: List::EMPTY,
            contacts: List::EMPTY,
        }
    }

    /// Gravity and the length of a tick.
    pub const fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings. If they differ, every body wakes.
    ///
    /// # Errors
    /// If one is out of its range.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.check()?;
        if core::mem::replace(&mut self.settings, settings) != settings {
            self.bodies.iter_mut().for_each(|body| body.surroundings = 0);
            self.bodies.iter_mut().for_each(BodyRecord::wake);
        }
        Ok(())
    }

    /// Gives a collider a body, whose mass and inertia come from the shape that it has now. The body
    /// goes with the next step if the collider is removed.
    ///
    /// # Errors
    /// If there is no such collider or no room, it has a body already, it is static or has no volume
    /// and the body is dynamic, or a value is out of its range.
    pub fn insert<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        id: Id,
        body: RigidBody,
    ) -> Result<(), Error> {
        let place = self.bodies.binary_search_by_key(&id, |body| body.id);
        let place = place.err().ok_or(DynamicsError::DuplicateBody(id))?;
        require(self.bodies.add_at(place, record_of(scene, id, &body)?), DynamicsError::Full)
    }

    /// Gives a collider another body, and keeps its joints. Call it after changing the collider's
    /// shape, or to change a mass, a material or whether it is kinematic. The velocity is the new body's.
    ///
    /// # Errors
    /// If it has no body, and otherwise as for [`insert`](Self::insert).
    pub fn replace<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        id: Id,
        body: RigidBody,
    ) -> Result<(), Error> {
        let old = self.record_mut(id)?;
        *old = record_of(scene, id, &body)?;
        // An impulse is held as a speed of the old mass.
        let own = self.joints.iter_mut().filter(|it| it.body == id || it.base == Some(id));
        own.for_each(|joint| joint.impulses = [0; 7]);
        Ok(())
    }

    /// Takes a body and its joints out. Its collider stays, as ground.
    ///
    /// # Errors
    /// If there is no such body.
    pub fn remove(&mut self, id: Id) -> Result<(), Error> {
        self.record(id)?;
        self.bodies.keep(|body| body.id != id);
        self.drop_loose_joints();
        Ok(())
    }

    /// Takes out the joints of bodies that are gone.
    pub(super) fn drop_loose_joints(&mut self) {
        let bodies = &mut self.bodies;
        self.joints.keep(|joint| {
            let is_whole = [Some(joint.body), joint.base]
                .into_iter()
                .flatten()
                .all(|id| find(bodies, id).is_some());
            if !is_whole {
                stir(bodies, joint);
            }
            is_whole
        });
    }

    /// How the body with this id moves.
    pub fn body(&self, id: Id) -> Option<BodyState> {
        self.record(id).ok().map(BodyState::of)
    }

    /// All bodies, by ascending id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (Id, BodyState)> {
        self.bodies.iter().map(|body| (body.id, BodyState::of(body)))
    }

    pub(super) fn record(&self, id: Id) -> Result<&BodyRecord, Error> {
        let body = find(&self.bodies, id).and_then(|index| self.bodies.sure(index));
        Ok(body.ok_or(DynamicsError::UnknownBody(id))?)
    }

    pub(super) fn record_mut(&mut self, id: Id) -> Result<&mut BodyRecord, Error> {
        let body = find(&self.bodies, id).and_then(|index| self.bodies.sure_mut(index));
        Ok(body.ok_or(DynamicsError::UnknownBody(id))?)
    }

    /// Adds a joint under an id of your choice. Joints have ids of their own.
    ///
    /// # Errors
    /// If the id is taken, there is no room, a body is missing, or a value is out of its range.
    pub fn insert_joint<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        id: Id,
        joint: BodyJoint,
    ) -> Result<(), Error> {
        let place = self.joint_index(id).err().ok_or(DynamicsError::DuplicateJoint(id))?;
        let pose = |id| self.record(id).and_then(|_| pose_of(scene, id));
        let poses = [pose(joint.body)?, joint.base.map_or(Ok(Pose::IDENTITY), pose)?];
        let record = JointRecord::new(id, &joint, poses)?;
        require(self.joints.add_at(place, record), DynamicsError::Full)?;
        stir(&mut self.bodies, &record);
        Ok(())
    }

    /// Takes a joint out.
    ///
    /// # Errors
    /// If there is no such joint.
    pub fn remove_joint(&mut self, id: Id) -> Result<(), Error> {
        let joint = *self.joint_mut(id)?;
        stir(&mut self.bodies, &joint);
        self.joints.keep(|joint| joint.id != id);
        Ok(())
    }

    /// Sets a joint's motor, as [`BodyJoint::with_motor`] does. A strength of zero turns it off.
    ///
    /// # Errors
    /// If there is no such joint, it takes no motor, or a value is out of its range.
    pub fn set_motor(
        &mut self,
        id: Id,
        speed: Real,
        strength: impl Into<Wide>,
    ) -> Result<(), Error> {
        let old = self.joint_mut(id)?;
        let motor = Some(Motor { speed, strength: strength.into().to_bits() });
        let joint = JointRecord { motor, ..*old };
        joint.check()?;
        if core::mem::replace(old, joint) != joint {
            stir(&mut self.bodies, &joint);
        }
        Ok(())
    }

    /// A hinge's angle in radians, a slider's travel, or else the distance between the joint's anchors.
    pub fn joint_position<S: Storage>(&self, scene: &Scene<S>, id: Id) -> Option<Real> {
        let joint = self.joints.sure(self.joint_index(id).ok()?)?;
        let base = joint.base.map_or(Ok(Pose::IDENTITY), |id| pose_of(scene, id)).ok()?;
        let [own, base] =
            [pose_of(scene, joint.body).ok()? * joint.frames[0], base * joint.frames[1]];
        let apart = Triple::of(own.position - base.position, FINE_BITS);
        Some(Real::from_fine(joint.position(apart, [own.rotation, base.rotation])))
    }

    fn refill(&mut self, source: &Dynamics<impl Room>) {
        self.settings = source.settings;
        self.bodies.refill(&source.bodies);
        self.joints.refill(&source.joints);
        self.contacts.refill(&source.contacts);
    }

    fn joint_mut(&mut self, id: Id) -> Result<&mut JointRecord, DynamicsError> {
        let joint = self.joint_index(id).ok().and_then(|index| self.joints.sure_mut(index));
        joint.ok_or(DynamicsError::UnknownJoint(id))
    }

    fn joint_index(&self, id: Id) -> Result<usize, usize> {
        self.joints.binary_search_by_key(&id, |joint| joint.id)
    }

    /// [`Scene::shift_origin`] for the scene and its bodies. No later step changes by a bit.
    ///
    /// # Errors
    /// Those of the scene's, and [`Error::OutsideWorld`] if a joint's anchor would be.
    pub fn shift_origin<S: Storage>(
        &mut self,
        scene: &mut Scene<S>,
        origin: Vec3,
    ) -> Result<(), Error> {
        let anchors = self.joints.iter().filter(|joint| joint.base.is_none());
        if !anchors
            .map(|joint| joint.frames[1])
            .all(|frame| (frame.position - origin).is_in_world())
        {
            return Err(Error::OutsideWorld);
        }
        scene.shift_origin(origin)?;
        for joint in self.joints.iter_mut().filter(|joint| joint.base.is_none()) {
            joint.frames[1].position -= origin;
        }
        for body in self.bodies.iter_mut() {
            body.contact_pose.position -= origin;
            if !body.contact_pose.position.is_in_world() {
                (body.contact_pose, body.surroundings) = (Pose::IDENTITY, 0);
            }
        }
        Ok(())
    }
}

/// Wakes a joint's bodies, and has their contacts found again.
fn stir(bodies: &mut [BodyRecord], joint: &JointRecord) {
    for id in [Some(joint.body), joint.base].into_iter().flatten() {
        if let Some(body) = find(bodies, id).and_then(|index| bodies.sure_mut(index)) {
            body.wake();
            (body.surroundings, body.rest) = (0, 0);
        }
    }
}

impl<R: Room> Default for Dynamics<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Room + Clone> Clone for Dynamics<R> {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.refill(source);
    }
}

/// Their capacities do not count.
impl<R: Room, Q: Room> PartialEq<Dynamics<Q>> for Dynamics<R> {
    fn eq(&self, other: &Dynamics<Q>) -> bool {
        self.settings == other.settings
            && *self.bodies == *other.bodies
            && *self.joints == *other.joints
            && *self.contacts == *other.contacts
    }
}

impl<R: Room> Eq for Dynamics<R> {}
