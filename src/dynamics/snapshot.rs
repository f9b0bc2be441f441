//! The whole state as portable bytes, its checksum, and the difference between two such.
//!
//! After the envelope, whose key is zero, come the settings, the `u32` counts of bodies, joints and
//! contacts, their records in order, and the scene's own snapshot. `packed_fields!` lists each
//! record's fields.

use core::borrow::Borrow;
use core::fmt;

use super::body::BodyRecord;
use super::contact::ContactRecord;
use super::joint::JointRecord;
use super::packed::{Packed, Packet, RecordHash};
use super::room::Room;
use super::room::sealed::List;
use super::settings::{Settings, require};
use super::state::Dynamics;
use crate::cooked::{self, HEADER, Kind};
use crate::small::Sure;
use crate::{
    CookedError, Difference, Digest, DynamicsError, Error, Id, Key, Scene, Snapshot, Storage,
};

const VERSION: u16 = 1;

/// Some records of one kind, as checked bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Records<'b> {
    bytes: &'b [u8],
    count: u32,
}

impl<'b> Records<'b> {
    /// Takes `count` records off `bytes`. Each must pass `follows` with the one before it.
    fn take<T: Packed>(
        bytes: &mut &'b [u8],
        count: u32,
        follows: impl Fn(Option<&T>, &T) -> bool,
    ) -> Option<Self> {
        let (start, mut last) = (*bytes, None);
        for _ in 0..count {
            last = Some(T::unpack(bytes).filter(|it| follows(last.as_ref(), it))?);
        }
        Some(Self { bytes: start.head(start.len() - bytes.len()), count })
    }

    fn iter<T: Packed>(mut self) -> impl Iterator<Item = T> + use<'b, T> {
        core::iter::from_fn(move || T::unpack(&mut self.bytes))
    }

    /// The key of the first record that differs, and the field. `None` is a record that one lacks.
    fn diff<T: Packed, K: Ord>(
        self,
        other: Self,
        key: impl Fn(&T) -> K,
    ) -> Option<(K, Option<&'static str>)> {
        let (mut ours, mut theirs) = (self.iter::<T>(), other.iter::<T>());
        loop {
            match (ours.next(), theirs.next()) {
                (Some(a), Some(b)) if key(&a) == key(&b) => {
                    if let Some(field) = a.first_difference(&b) {
                        return Some((key(&a), Some(field)));
                    }
                }
                (a, b) => return Some((a.iter().chain(&b).map(&key).min()?, None)),
            }
        }
    }
}

/// A scene and its dynamics at one instant, as checked bytes that are the same on every platform.
///
/// It takes 56 bytes and the scene's [`Snapshot`]. A body adds 228, a contact 55 and 20 for each
/// of its one to four points, and a joint at most 149.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DynamicsSnapshot<'b> {
    bytes: &'b [u8],
    settings: Settings,
    bodies: Records<'b>,
    joints: Records<'b>,
    contacts: Records<'b>,
    scene: Snapshot<'b>,
}

impl<'b> DynamicsSnapshot<'b> {
    /// Checks bytes that [`Dynamics::snapshot`] wrote.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them.
    pub fn from_bytes(bytes: &'b [u8]) -> Result<Self, Error> {
        Self::read(cooked::open(bytes, Kind::Dynamics, VERSION)?)
            .ok_or(CookedError::Malformed.into())
    }

    fn read(bytes: &'b [u8]) -> Option<Self> {
        let rest = &mut bytes.get(HEADER..).filter(|_| cooked::key(bytes) == Key(0))?;
        let settings = Settings::unpack(rest).filter(|it| it.check().is_ok())?;
        let counts = <[u32; 3]>::unpack(rest)?;
        let bodies = Records::take(rest, counts[0], |last: Option<&BodyRecord>, it| {
            last.is_none_or(|last| last.id < it.id) && it.check().is_ok()
        })?;
        let joints = Records::take(rest, counts[1], |last: Option<&JointRecord>, it| {
            last.is_none_or(|last| last.id < it.id) && it.check().is_ok()
        })?;
        let contacts = Records::take(rest, counts[2], |last: Option<&ContactRecord>, it| {
            last.is_none_or(|last| last.pair() <= it.pair()) && it.body != it.other
        })?;
        let scene =
            Snapshot::from_bytes(rest).ok().filter(|it| it.as_bytes().len() == rest.len())?;
        Some(Self { bytes, settings, bodies, joints, contacts, scene })
    }

    /// The bytes to store or send.
    pub const fn as_bytes(&self) -> &'b [u8] {
        self.bytes
    }

    /// The colliders.
    pub const fn scene(&self) -> Snapshot<'b> {
        self.scene
    }

    /// The [`Dynamics::checksum`] of the state that it holds.
    pub fn checksum(&self) -> u64 {
        let sums = [
            sum::<BodyRecord>(self.bodies.iter::<BodyRecord>()),
            sum::<JointRecord>(self.joints.iter::<JointRecord>()),
            sum::<ContactRecord>(self.contacts.iter::<ContactRecord>()),
        ];
        checksum(&self.settings, sums, self.scene.checksum())
    }

    /// Where two snapshots first differ: in the settings, a collider, a body, a joint or a contact.
    pub fn diff(&self, other: &DynamicsSnapshot) -> Option<Divergence> {
        if let Some(field) = self.settings.first_difference(&other.settings) {
            return Some(Divergence::Settings { field });
        }
        let body = || self.bodies.diff(other.bodies, |it: &BodyRecord| it.id);
        let joint = || self.joints.diff(other.joints, |it: &JointRecord| it.id);
        let contact =
            || self.contacts.diff(other.contacts, |it: &ContactRecord| (it.body, it.other));
        (self.scene.diff(&other.scene).map(Divergence::Collider))
            .or_else(|| body().map(|(id, field)| Divergence::Body { id, field }))
            .or_else(|| joint().map(|(id, field)| Divergence::Joint { id, field }))
            .or_else(|| {
                contact().map(|((body, other), field)| Divergence::Contact { body, other, field })
            })
    }
}

/// Each record is hashed alone, so that a processor can work on several at once.
fn sum<T: Packed>(records: impl Iterator<Item: Borrow<T>>) -> u64 {
    records.fold(0, |sum, record| Digest::of(&(sum ^ RecordHash::of(record.borrow()))))
}

fn checksum(settings: &Settings, sums: [u64; 3], scene: u64) -> u64 {
    Digest::of(&(RecordHash::of(settings), sums, scene))
}

impl<R: Room> Dynamics<R> {
    /// A 64-bit hash of the whole state, the scene's included. It is the same on every platform.
    pub fn checksum<S: Storage>(&self, scene: &Scene<S>) -> u64 {
        let sums = [
            sum::<BodyRecord>(self.bodies.iter()),
            sum::<JointRecord>(self.joints.iter()),
            sum::<ContactRecord>(self.contacts.iter()),
        ];
        checksum(&self.settings, sums, scene.checksum())
    }

    /// The length of the [`snapshot`](Self::snapshot).
    pub fn snapshot_len<S: Storage>(&self, scene: &Scene<S>) -> usize {
        let mut len = HEADER + scene.snapshot_len();
        self.each_packet(|bytes| len += bytes.len());
        len
    }

    /// Writes the whole state, the scene's included, to the start of `buffer`.
    ///
    /// # Errors
    /// If `buffer` is shorter than [`snapshot_len`](Self::snapshot_len).
    pub fn snapshot<'b, S: Storage>(
        &self,
        scene: &Scene<S>,
        buffer: &'b mut [u8],
    ) -> Result<DynamicsSnapshot<'b>, Error> {
        let needed = self.snapshot_len(scene);
        let (bytes, mut at) =
            (buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?, HEADER);
        self.each_packet(|packet| {
            bytes.tail_mut(at).start_with(packet);
            at += packet.len();
        });
        scene.snapshot(bytes.tail_mut(at))?;
        cooked::seal(bytes, Kind::Dynamics, VERSION, Key(0));
        DynamicsSnapshot::read(bytes).ok_or(CookedError::Malformed.into())
    }

    /// Replaces the whole state with a snapshot's. `geometry` is as for [`Scene::restore`].
    ///
    /// # Errors
    /// Those of the scene's, and [`DynamicsError::Full`].
    pub fn restore<S: Storage>(
        &mut self,
        scene: &mut Scene<S>,
        snapshot: DynamicsSnapshot,
        geometry: impl Fn(Key) -> Option<S::Geometry>,
    ) -> Result<(), Error> {
        fn fits<T>(list: &impl List<T>, records: Records) -> bool {
            records.count as usize <= list.room()
        }
        fn fill<T: Packed>(list: &mut impl List<T>, records: Records) {
            list.cut(0);
            records.iter().for_each(|record| _ = list.add(record));
        }
        let DynamicsSnapshot { bodies, joints, contacts, .. } = snapshot;
        let has_room = fits(&self.bodies, bodies)
            && fits(&self.joints, joints)
            && fits(&self.contacts, contacts);
        require(has_room, DynamicsError::Full)?;
        scene.restore(snapshot.scene, geometry)?;
        self.settings = snapshot.settings;
        fill(&mut self.bodies, bodies);
        fill(&mut self.joints, joints);
        fill(&mut self.contacts, contacts);
        self.drop_loose_joints();
        Ok(())
    }

    fn each_packet(&self, mut visit: impl FnMut(&[u8])) {
        let counts =
            [self.bodies.len(), self.joints.len(), self.contacts.len()].map(|it| it as u32);
        visit(Packet::of(&self.settings).bytes());
        visit(Packet::of(&counts).bytes());
        self.bodies.iter().for_each(|it| visit(Packet::of(it).bytes()));
        self.joints.iter().for_each(|it| visit(Packet::of(it).bytes()));
        self.contacts.iter().for_each(|it| visit(Packet::of(it).bytes()));
    }
}

/// Where two states first differ. A field is named for people to read, and is `None` for something
/// that only one of them has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants say what their fields are")]
pub enum Divergence {
    /// A field of the settings.
    Settings { field: &'static str },
    /// A collider. A body's pose is that of its collider.
    Collider(Difference),
    /// A field of the body with this id.
    Body { id: Id, field: Option<&'static str> },
    /// A field of the joint with this id.
    Joint { id: Id, field: Option<&'static str> },
    /// A field of a contact between a body and another collider.
    Contact { body: Id, other: Id, field: Option<&'static str> },
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = match *self {
            Self::Settings { field } => return write!(f, "the settings differ in `{field}`"),
            Self::Collider(difference) => return difference.fmt(f),
            Self::Body { id, field } => write!(f, "body {}", id.0).map(|()| field),
            Self::Joint { id, field } => write!(f, "joint {}", id.0).map(|()| field),
            Self::Contact { body, other, field } => {
                write!(f, "a contact of {} and {}", body.0, other.0).map(|()| field)
            }
        };
        match field? {
            Some(field) => write!(f, " differs in `{field}`"),
            None => f.write_str(" is in only one of the two"),
        }
    }
}
