//! One shape's kind and dimensions as stored in compounds, robots and snapshots.
//!
//! A kind byte is followed by little-endian `i32`s: the radius or rounding, then three more, or
//! nine for a triangle. Geometry that is more than a few numbers is named by its key.
//!
//! | Kind | Shape | The three words |
//! |---|---|---|
//! | 0 | sphere | |
//! | 1 | capsule | half height |
//! | 2 | box | half extents |
//! | 3 | triangle | (nine) corners |
//! | 4, 5 | cylinder, cone | half height, radius |
//! | 6 | plane | normal |
//! | 7 to 11 | hull, mesh, heightfield, compound, points | key |

use super::{Compound, Heightfield, Mesh, Shape};
use crate::convex::{Convex, Core, Curved};
use crate::cooked::{self, Kind, i32_at, triple_at, u8_at, write_i32s};
use crate::feature::{CompoundOn, CurvedOn, HeightfieldOn, HullOn};
use crate::{
    Capsule, Cone, CookedError, Cuboid, Cylinder, Dir, Error, Hull, Key, Plane, Pose, Real,
    Rotation, Sphere, Triangle, Vec3,
};

/// Room for any record.
pub(crate) const LEN: usize = 41;
/// The length of a stored pose: the position, then the quaternion.
pub(crate) const POSE_LEN: usize = 28;

const WORDS: usize = 5;
const TRIANGLE: u8 = 3;
const HULL: u8 = 7;

/// How many bytes of a record matter: 17, or 41 for a triangle. The rest are zero.
pub(crate) fn len(record: &[u8]) -> usize {
    if u8_at(record, 0) == TRIANGLE { LEN } else { WORDS + 12 }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(crate) fn encode(shape: &Shape<'_>) -> [u8; LEN] {
    let mut record = [0; LEN];
    let mut put = |kind: u8, words: &[i32]| {
        record[0] = kind;
        write_i32s(&mut record, WORDS, words);
    };
    let key = shape.key().map_or([0; 2], |key| [key.0 as i32, (key.0 >> 32) as i32]);
    match shape {
        Shape::Sphere(_) => put(0, &[]),
        Shape::Capsule(capsule) => put(1, &[capsule.half_height().to_bits()]),
        Shape::Cuboid(cuboid) => put(2, &cuboid.half_extents().to_bits()),
        Shape::Triangle(triangle) => {
            put(TRIANGLE, triangle.points().map(Vec3::to_bits).as_flattened())
        }
        Shape::Cylinder(shape) => {
            put(4, &[shape.half_height().to_bits(), shape.radius().to_bits()])
        }
        Shape::Cone(shape) => put(5, &[shape.half_height().to_bits(), shape.radius().to_bits()]),
        Shape::Plane(plane) => put(6, &plane.normal().to_bits()),
        Shape::Hull(_) => put(HULL, &key),
        Shape::Mesh(_) => put(8, &key),
        Shape::Heightfield(_) => put(9, &key),
        Shape::Compound(_) => put(10, &key),
        Shape::Points(_) => put(11, &key),
    }
    write_i32s(&mut record, 1, &[shape.rounding().to_bits()]);
    record
}

/// The cooked bytes that must be stored beside the record. Empty for a shape that has none.
pub(crate) fn geometry<'a>(shape: &Shape<'a>) -> &'a [u8] {
    shape.as_bytes().unwrap_or_default()
}

/// The key of the geometry that the record names, if it names any.
pub(crate) fn key(record: &[u8]) -> Option<Key> {
    (u8_at(record, 0) >= HULL).then(|| Key(cooked::u64_at(record, WORDS)))
}

/// The radius or rounding.
pub(crate) fn rounding(record: &[u8]) -> Real {
    Real::from_bits(i32_at(record, 1))
}

/// The shape, if the record is just what [`encode`] gives for it. `geometry` is checked in full.
pub(crate) fn check<'a>(record: &[u8], geometry: &'a [u8]) -> Result<Shape<'a>, Error> {
    let shape = match key(record).map(|_| Shape::from_bytes(geometry)).transpose()? {
        Some(Shape::Hull(hull)) => hull.rounded(rounding(record)).map(Shape::Hull),
        Some(shape) => Ok(shape),
        None => primitive(record),
    };
    match shape {
        Ok(shape) if record.starts_with(&encode(&shape)[..len(record)]) => Ok(shape),
        Err(Error::FeatureOff(feature)) => Err(Error::FeatureOff(feature)),
        _ => Err(CookedError::Malformed.into()),
    }
}

/// The shape of a record that has passed [`check`] with this geometry.
#[inline]
pub(crate) fn trusted<'a>(record: &[u8], geometry: &'a [u8]) -> Shape<'a> {
    let shape = if key(record).is_some() {
        cooked_shape(geometry, rounding(record))
    } else {
        primitive(record)
    };
    shape.unwrap_or(Shape::Sphere(Sphere::POINT))
}

/// The same as a core and a radius, for the record of a convex shape. It checks nothing again.
#[inline]
pub(super) fn convex<'a>(record: &[u8], geometry: &'a [u8]) -> Convex<'a> {
    let (words, radius) = (triple_at(record, WORDS), rounding(record));
    let core = match (u8_at(record, 0), CurvedOn::check(), HullOn::check()) {
        (1, ..) if words[0] != 0 => Core::Segment(words[0]),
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
        _ => Core::Point,
    };
    Convex { core, radius: radius.to_bits() }
}

/// The view of cooked bytes that have been checked before.
#[inline]
pub(super) fn cooked_shape(bytes: &[u8], rounding: Real) -> Result<Shape<'_>, Error> {
    let is = |kind: Kind| cooked::u16_at(bytes, 4) == kind as u16;
    Ok(if is(Kind::Mesh) {
        Mesh::trusted(bytes).into()
    } else if is(Kind::Hull) {
        Hull::trusted(bytes, rounding, HullOn::check()?).into()
    } else if is(Kind::Heightfield) {
        Heightfield::trusted(bytes, HeightfieldOn::check()?).into()
    } else {
        Compound::trusted(bytes, CompoundOn::check()?).into()
    })
}

fn primitive(record: &[u8]) -> Result<Shape<'static>, Error> {
    let vector = |index: usize| Vec3::from_bits(triple_at(record, WORDS + 12 * index));
    let (words, radius) = (vector(0), rounding(record));
    Ok(match u8_at(record, 0) {
        0 => Sphere::new(radius)?.into(),
        1 => Capsule::new(words.x, radius)?.into(),
        2 => Cuboid::new(words)?.rounded(radius)?.into(),
        TRIANGLE => Triangle::new([words, vector(1), vector(2)])?.rounded(radius)?.into(),
        4 => Cylinder::new(words.x, words.y)?.rounded(radius)?.into(),
        5 => Cone::new(words.x, words.y)?.rounded(radius)?.into(),
        _ => Plane::new(Dir::from_bits(words.to_bits())?).into(),
    })
}

#[cfg_attr(not(target_os = "none"), inline(always))]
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
