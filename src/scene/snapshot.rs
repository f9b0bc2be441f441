//! A scene's colliders as portable bytes, their checksum, and the difference between two such.
//!
//! The envelope's key is the checksum of the scene's level, or zero. Version 1 has no level, voxels,
//! terrain or scale, and is written wherever it will do. After the envelope come a `u32` count and
//! the scene's own colliders by ascending id. Each is little-endian:
//!
//! | Offset | Bytes | Field |
//! |---|---|---|
//! | 0 | 4 | id |
//! | 4 | 12, 16 | position, quaternion |
//! | 32 | 4, 4, 4 | layers, mask, group |
//! | 44 | 1 | static (1), sensor (2), enabled (4) |
//! | 45 | 17, 25 with a scale, or 41 for a triangle | the shape's record |

use core::fmt;

use super::change::check;
use super::{Collider, Scene, Storage};
use crate::cooked::{self, HEADER, Kind, u8_at, u32_at, write};
use crate::math::digest_fields;
use crate::shape::record;
use crate::small::Sure;
use crate::{CookedError, Digest, Digestible, Error, Geometry, Id, Key, SceneError, Vec3};

const VERSION: u16 = 2;
const FIRST_ENTRY: usize = HEADER + 4;

const POSE: usize = 4;
const ROTATION: usize = POSE + 12;
const LAYERS: usize = POSE + record::POSE_LEN;
const MASK: usize = LAYERS + 4;
const GROUP: usize = MASK + 4;
const FLAGS: usize = GROUP + 4;
const SHAPE: usize = FLAGS + 1;
const MAX_ENTRY: usize = SHAPE + record::LEN;

const STATIC: u8 = 1;
const SENSOR: u8 = 2;
const ENABLED: u8 = 4;

/// The colliders of a scene at one instant, as checked bytes that are the same on every platform.
///
/// It takes 28 bytes, and 62 for each collider (70 with a scale, 86 for a triangle). Cooked geometry
/// is named by its [`Key`], and nothing of the broad phase or of the scene's past is in it. A
/// [level](crate::LevelStorage) is named by its checksum, and its colliders are not in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Snapshot<'b>(&'b [u8]);

impl<'b> Snapshot<'b> {
    /// Checks bytes that [`Scene::snapshot`] wrote.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them.
    pub fn from_bytes(bytes: &'b [u8]) -> Result<Self, Error> {
        let snapshot = Self(cooked::open(bytes, Kind::Snapshot, VERSION)?);
        let (mut count, mut end, mut last) = (0, FIRST_ENTRY, None);
        for entry in snapshot.entries().take_while(|entry| is_canonical(entry)) {
            if last.replace(id_of(entry)) >= Some(id_of(entry)) {
                break;
            }
            (count, end) = (count + 1, end + entry.len());
        }
        let is_whole = (count, end) == (snapshot.len(), snapshot.0.len())
            && cooked::version(bytes) == snapshot.oldest_version(snapshot.level_checksum());
        if is_whole { Ok(snapshot) } else { Err(CookedError::Malformed.into()) }
    }

    /// The bytes to store or send.
    pub const fn as_bytes(&self) -> &'b [u8] {
        self.0
    }

    /// The number of colliders, without those of a level.
    pub fn len(&self) -> usize {
        u32_at(self.0, HEADER) as usize
    }

    /// Whether there is no collider.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The [`Scene::checksum`] of the scene that it holds.
    pub fn checksum(&self) -> u64 {
        self.entries().fold(self.level_checksum(), add_to_checksum)
    }

    /// The [`Scene::checksum`] of the level that it needs, or zero if it needs none.
    pub fn level_checksum(&self) -> u64 {
        cooked::key(self.0).0
    }

    /// The first collider, by id, in which two snapshots differ, and its first field that does.
    /// If their levels differ, it is [`Field::Level`].
    pub fn diff(&self, other: &Snapshot) -> Option<Difference> {
        if self.level_checksum() != other.level_checksum() {
            return Some(Difference { id: Id(0), field: Field::Level });
        }
        let (mut ours, mut theirs) = (self.entries(), other.entries());
        loop {
            let id = match (ours.next(), theirs.next()) {
                (Some(a), Some(b)) if a == b => continue,
                (Some(a), Some(b)) if id_of(a) == id_of(b) => {
                    return Some(Difference { id: id_of(a), field: first_differing_field(a, b) });
                }
                (a, b) => a.into_iter().chain(b).map(id_of).min()?,
            };
            return Some(Difference { id, field: Field::Presence });
        }
    }

    /// The oldest version that can hold these colliders, on the level with this checksum.
    fn oldest_version(&self, level: u64) -> u16 {
        let is_first = |entry: &[u8]| record::is_first_version(entry.tail(SHAPE));
        if level == 0 && self.entries().all(is_first) { 1 } else { VERSION }
    }

    fn entries(&self) -> impl Iterator<Item = &'b [u8]> + use<'b> {
        let mut rest = self.0.get(FIRST_ENTRY..).unwrap_or_default();
        core::iter::from_fn(move || {
            let entry;
            (entry, rest) = rest.split_at_checked(SHAPE + record::len(rest.get(SHAPE..)?))?;
            Some(entry)
        })
    }
}

impl<S: Storage> Scene<S> {
    /// A 64-bit hash of every field of every collider, the same on every platform and whatever the
    /// scene's past. It takes time linear in the colliders that are not a level's.
    pub fn checksum(&self) -> u64 {
        let mut sum = self.level_checksum();
        self.each_entry(|entry| sum = add_to_checksum(sum, entry));
        sum
    }

    /// The length of this scene's [`snapshot`](Self::snapshot).
    pub fn snapshot_len(&self) -> usize {
        let mut len = FIRST_ENTRY;
        self.each_entry(|entry| len += entry.len());
        len
    }

    /// Writes the colliders, other than those of a level, to the start of `buffer`.
    ///
    /// # Errors
    /// If `buffer` is shorter than [`snapshot_len`](Self::snapshot_len).
    pub fn snapshot<'b>(&self, buffer: &'b mut [u8]) -> Result<Snapshot<'b>, Error> {
        let needed = self.snapshot_len();
        let (bytes, mut at) =
            (buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?, FIRST_ENTRY);
        write(bytes, HEADER, self.len.to_le_bytes());
        self.each_entry(|entry| {
            bytes.tail_mut(at).start_with(entry);
            at += entry.len();
        });
        let level = self.level_checksum();
        let version = Snapshot(bytes).oldest_version(level);
        cooked::seal(bytes, Kind::Snapshot, version, Key(level));
        Ok(Snapshot(bytes))
    }

    /// Replaces all colliders with a snapshot's. The capacity, the broad phase and a level stay.
    ///
    /// `geometry` gives the geometry that has a key, with any tree, rounding and scale.
    /// It is asked twice for each such collider, and must answer alike.
    ///
    /// # Errors
    /// If there is too little room, `geometry` gives nothing or something else, a shape's feature
    /// is off, the snapshot was taken on another level, or it holds a collider that no scene could.
    pub fn restore(
        &mut self,
        snapshot: Snapshot,
        geometry: impl Fn(Key) -> Option<S::Geometry>,
    ) -> Result<(), Error> {
        if snapshot.level_checksum() != self.level_checksum() {
            return Err(SceneError::WrongLevel { checksum: snapshot.level_checksum() }.into());
        }
        let needed = snapshot.len() + self.level_listings().len();
        if needed > self.capacity() {
            let (needed, capacity) = (needed as u32, self.capacity() as u32);
            return Err(SceneError::TooManyColliders { needed, capacity }.into());
        }
        for entry in snapshot.entries() {
            decode(entry, &geometry)?;
            if self.level_slot_of(id_of(entry)).is_some() {
                return Err(SceneError::DuplicateId(id_of(entry)).into());
            }
        }
        self.clear();
        for entry in snapshot.entries() {
            if let Ok(collider) = decode(entry, &geometry) {
                self.enlist(self.len as usize, id_of(entry), collider);
            }
        }
        self.reindex_all();
        Ok(())
    }

    /// A checksum is a sum over colliders, so the level's is a term of the scene's.
    fn level_checksum(&self) -> u64 {
        self.storage.level().map_or(0, |level| level.checksum)
    }

    fn each_entry(&self, mut visit: impl FnMut(&[u8])) {
        for (id, collider) in self.iter_own() {
            let (mut entry, shape) = ([0; MAX_ENTRY], record::encode(&collider.shape.shape()));
            let flag = |is_set: bool, bit: u8| u8::from(is_set) * bit;
            write(&mut entry, 0, id.0.to_le_bytes());
            record::write_pose(&mut entry, POSE, &collider.pose);
            write(&mut entry, LAYERS, collider.layers.to_le_bytes());
            write(&mut entry, MASK, collider.mask.to_le_bytes());
            write(&mut entry, GROUP, collider.group.to_le_bytes());
            entry[FLAGS] = flag(collider.is_static, STATIC)
                | flag(collider.is_sensor, SENSOR)
                | flag(collider.is_enabled, ENABLED);
            write(&mut entry, SHAPE, shape);
            visit(entry.head(SHAPE + record::len(&shape)));
        }
    }
}

/// Each word is mixed alone with its place, and each entry alone with its id in it, so that a
/// processor can work on many at once. One changed word always shows.
fn add_to_checksum(sum: u64, entry: &[u8]) -> u64 {
    let (words, rest) = entry.as_chunks();
    let last = cooked::u64_at(entry, entry.len().saturating_sub(8)) >> (63 - 8 * rest.len()) >> 1;
    let (mut mixed, mut place) = (Digest::of(&last), 0u64);
    for &word in words {
        place = place.wrapping_add(0xD6E8_FEB8_6659_FD93);
        mixed = mixed.wrapping_add(Digest::of(&(u64::from_le_bytes(word) ^ place)));
    }
    sum.wrapping_add(Digest::of(&mixed))
}

fn id_of(entry: &[u8]) -> Id {
    Id(u32_at(entry, 0))
}

/// Whether the flags and the quaternion are as a scene would write them.
fn is_canonical(entry: &[u8]) -> bool {
    let mut pose = [0; record::POSE_LEN];
    record::write_pose(&mut pose, 0, &record::pose_at(entry, POSE));
    entry.get(POSE..LAYERS) == Some(&pose)
        && cooked::u8_at(entry, FLAGS) & !(STATIC | SENSOR | ENABLED) == 0
}

fn decode<G: Geometry>(
    entry: &[u8],
    geometry: impl Fn(Key) -> Option<G>,
) -> Result<Collider<G>, Error> {
    let stored = entry.tail(SHAPE);
    let shape = match record::key(stored) {
        None => G::from_static(record::check(stored, &[])?),
        Some(key) => geometry(key)
            .and_then(|shape| {
                let factors =
                    record::scale(stored).ok()?.map(|scale| Vec3::from_bits(scale.bits()));
                shape.restyled(record::rounding(stored), factors).ok()
            })
            .filter(|shape| record::encode(&shape.shape()).starts_with(stored))
            .ok_or(SceneError::WrongGeometry { id: id_of(entry), key })?,
    };
    let (pose, has) = (record::pose_at(entry, POSE), |bit: u8| u8_at(entry, FLAGS) & bit != 0);
    check(&shape, pose)?;
    let [layers, mask, group] = [LAYERS, MASK, GROUP].map(|at| u32_at(entry, at));
    Ok(Collider {
        shape,
        pose,
        layers,
        mask,
        group,
        is_static: has(STATIC),
        is_sensor: has(SENSOR),
        is_enabled: has(ENABLED),
    })
}

/// For two entries that are not equal.
fn first_differing_field(a: &[u8], b: &[u8]) -> Field {
    let differs = |from: usize, to: usize| a.get(from..to) != b.get(from..to);
    let flags = cooked::u8_at(a, FLAGS) ^ cooked::u8_at(b, FLAGS);
    let fields = [
        (Field::Shape, a.get(SHAPE..) != b.get(SHAPE..)),
        (Field::Position, differs(POSE, ROTATION)),
        (Field::Rotation, differs(ROTATION, LAYERS)),
        (Field::Layers, differs(LAYERS, MASK)),
        (Field::Mask, differs(MASK, GROUP)),
        (Field::Group, differs(GROUP, FLAGS)),
        (Field::Static, flags & STATIC != 0),
        (Field::Sensor, flags & SENSOR != 0),
    ];
    fields.into_iter().find(|(_, differs)| *differs).map_or(Field::Enabled, |(field, _)| field)
}

/// Where two snapshots first differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Difference {
    /// The collider.
    pub id: Id,
    /// What differs.
    pub field: Field,
}

digest_fields!(Difference: id, field);

/// A part of a [`Collider`], in the order that [`Snapshot::diff`] compares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Field {
    /// Only one of the snapshots has the collider.
    Presence,
    /// The kind of shape, its dimensions or its key.
    Shape,
    /// The pose's position.
    Position,
    /// The pose's rotation.
    Rotation,
    /// [`Collider::layers`].
    Layers,
    /// [`Collider::mask`].
    Mask,
    /// [`Collider::group`].
    Group,
    /// [`Collider::is_static`].
    Static,
    /// [`Collider::is_sensor`].
    Sensor,
    /// [`Collider::is_enabled`].
    Enabled,
    /// The snapshots were taken on different levels. It comes before all others, and its id is zero.
    Level,
}

impl Digestible for Field {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&(*self as u8));
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = match self.field {
            Field::Presence => {
                return write!(f, "collider {} is in only one of the two", self.id.0);
            }
            Field::Level => return f.write_str("the levels differ"),
            Field::Shape => "shape",
            Field::Position => "position",
            Field::Rotation => "rotation",
            Field::Layers => "layers",
            Field::Mask => "mask",
            Field::Group => "group",
            Field::Static => "static flag",
            Field::Sensor => "sensor flag",
            Field::Enabled => "enabled flag",
        };
        write!(f, "collider {} differs in its {field}", self.id.0)
    }
}
