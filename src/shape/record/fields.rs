//! The fields of a record, which can be read without making a shape.

use crate::convex::{Convex, Core, Curved};
use crate::cooked::{self, i32_at, triple_at, u8_at, write_i32s};
use crate::feature::{CurvedOn, HullOn};
use crate::math::Scale;
use crate::{Error, Hull, Key, Pose, Real, Rotation, Vec3};

/// Room for any record.
pub(crate) const LEN: usize = 41;

/// The length of a stored pose: the position, then the quaternion.
pub(crate) const POSE_LEN: usize = 28;

pub(super) const WORDS: usize = 5;

pub(super) const TRIANGLE: u8 = 3;

pub(super) const HULL: u8 = 7;

pub(super) const VOXELS: u8 = 12;

/// The bit of the kind that says that factors follow the key.
pub(super) const SCALED: u8 = 128;
pub(super) const FACTORS: usize = WORDS + 8;

/// How many bytes of a record matter: 17, 25 with a scale, or 41 for a triangle. The rest are zero.
pub(crate) fn len(record: &[u8]) -> usize {
    match u8_at(record, 0) {
        TRIANGLE => LEN,
        SCALED.. => FACTORS + 12,
        _ => WORDS + 12,
    }
}

/// Whether version 1 of the formats that hold records has its kind.
pub(crate) fn is_first_version(record: &[u8]) -> bool {
    u8_at(record, 0) < VOXELS
}

/// The scale, if the record has one.
#[inline]
pub(crate) fn scale(record: &[u8]) -> Result<Option<Scale>, Error> {
    let factors = || Vec3::from_bits(triple_at(record, FACTORS));
    (u8_at(record, 0) >= SCALED).then(|| Scale::new(factors())).transpose()
}

/// The key of the geometry that the record names, if it names any.
pub(crate) fn key(record: &[u8]) -> Option<Key> {
    (u8_at(record, 0) >= HULL).then(|| Key(cooked::u64_at(record, WORDS)))
}

/// The radius or rounding.
pub(crate) fn rounding(record: &[u8]) -> Real {
    Real::from_bits(i32_at(record, 1))
}

/// The core and radius in a checked record of a convex shape.
pub(crate) fn convex<'a>(record: &[u8], geometry: &'a [u8]) -> Convex<'a> {
    let (words, radius) = (triple_at(record, WORDS), rounding(record));
    let core = match (u8_at(record, 0) & !SCALED, CurvedOn::check(), HullOn::check()) {
        (1, ..) => Core::segment(words[0]),
        (2, ..) => Core::Cuboid(words),
        (TRIANGLE, ..) => {
            Core::Triangle([words, triple_at(record, WORDS + 12), triple_at(record, WORDS + 24)])
        }
        (kind @ (4 | 5), Ok(_on), _) => Core::Curved(Curved {
            half_height: words[0],
            radius: words[1],
            pointed: kind == 5,
            _on,
        }),
        (HULL, _, Ok(on)) => Core::Hull(Hull::trusted(geometry, radius, on)),
        // A sphere. The check has refused every other kind.
        _ => Core::Point,
    };
    let convex = Convex { core, radius: radius.to_bits() };
    if let Ok(Some(scale)) = scale(record) { convex.scaled(&scale) } else { convex }
}

pub(crate) fn write_pose(bytes: &mut [u8], at: usize, pose: &Pose) {
    write_i32s(bytes, at, &pose.position.to_bits());
    write_i32s(bytes, at + 12, &pose.rotation.to_bits());
}

/// The pose at offset `at`. A quaternion that is not of unit length is made so.
pub(crate) fn pose_at(bytes: &[u8], at: usize) -> Pose {
    let [x, y, z] = triple_at(bytes, at + 12);
    let rotation = Rotation::from_bits([x, y, z, i32_at(bytes, at + 24)]).unwrap_or_default();
    Pose::new(Vec3::from_bits(triple_at(bytes, at)), rotation)
}
