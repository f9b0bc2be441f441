//! Shapes to records, and back.

use super::fields::{
    FACTORS, HULL, LEN, SCALED, TRIANGLE, VOXELS, WORDS, key, len, rounding, scale,
};
use crate::cooked::{triple_at, u8_at, write_i32s};
use crate::shape::store::Store;
use crate::{
    Capsule, Cone, CookedError, Cuboid, Cylinder, Digest, Digestible, Dir, Error, Plane, Shape,
    Sphere, Triangle, Vec3,
};

pub(crate) fn encode(shape: &Shape<'_>) -> [u8; LEN] {
    let (mut record, (ref shape, scale)) = ([0; LEN], shape.split());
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
        Shape::Voxels(_) => put(VOXELS, &key),
        Shape::Terrain(_) => put(13, &key),
        // It has been split.
        Shape::Scaled(_) => {}
    }
    if let Some(scale) = scale {
        record[0] |= SCALED;
        write_i32s(&mut record, FACTORS, &scale.bits());
    }
    write_i32s(&mut record, 1, &[shape.rounding().to_bits()]);
    record
}

/// The cooked bytes that must be stored beside the record. Empty for a shape that has none.
pub(crate) fn geometry<'a>(shape: &Shape<'a>) -> &'a [u8] {
    shape.as_bytes().unwrap_or_default()
}

/// The shape, if the record is just what [`encode`] gives for it. `geometry` is checked in full.
pub(crate) fn check<'a>(record: &[u8], geometry: &'a [u8]) -> Result<Shape<'a>, Error> {
    check_opened(record, key(record).map(|_| Shape::from_bytes(geometry)).transpose()?)
}

/// The same, with the geometry that the record names, if it names any.
pub(crate) fn check_opened<'a>(
    record: &[u8],
    geometry: Option<Shape<'a>>,
) -> Result<Shape<'a>, Error> {
    let shape = match geometry {
        Some(Shape::Hull(hull)) => hull.rounded(rounding(record)).map(Shape::Hull),
        Some(shape) => Ok(shape),
        None => primitive(record),
    };
    match shape.and_then(|shape| with_scale_of(record, shape)) {
        Ok(shape) if record.starts_with(&encode(&shape)[..len(record)]) => Ok(shape),
        Err(Error::FeatureOff(feature)) => Err(Error::FeatureOff(feature)),
        _ => Err(CookedError::Malformed.into()),
    }
}

/// The shape of a record that has passed [`check`] with this geometry.
pub(crate) fn trusted<'a>(record: &[u8], geometry: &'a [u8]) -> Shape<'a> {
    let shape = if key(record).is_some() {
        Shape::trusted(Store::Bytes(geometry), rounding(record))
            .and_then(|shape| with_scale_of(record, shape))
    } else {
        primitive(record)
    };
    shape.unwrap_or(Shape::Sphere(Sphere::POINT))
}

#[inline]
fn with_scale_of<'a>(record: &[u8], shape: Shape<'a>) -> Result<Shape<'a>, Error> {
    scale(record)?.map_or(Ok(shape), |scale| shape.at_scale(scale))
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
        6 => Plane::new(Dir::from_bits(words.to_bits())?).into(),
        _ => return Err(CookedError::Malformed.into()),
    })
}

/// The kind and the dimensions, or the key.
impl Digestible for Shape<'_> {
    fn digest_into(&self, digest: &mut Digest) {
        let record = encode(self);
        digest.add_bytes(&record[..len(&record)]);
    }
}
