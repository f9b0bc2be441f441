//! The scalars, vectors and rotations that a game's own logic is written in.

use super::Generator;
use super::record::{Outcome, Record};
use crate::{Angle, Dir, Real, Rotation, Turns, Unit, Vec3, Wide};

/// A hit is a product that does not saturate.
pub(super) fn math(random: &mut Generator, record: &mut Record) -> Outcome {
    for _ in 0..200 {
        let limit = Real::from_bits(i32::MAX >> random.below(16));
        let (a, b) = (random.real(limit), random.real(limit));
        let t = Unit::from_bits(random.below(1 << 30) as i32);
        let answers = [
            scalars(a, b, t),
            angles(Angle::from_bits(random.bits()), a, b, t),
            vectors(random.vec3(limit), random.vec3(limit), random.dir(), t),
            poses(random, limit, t),
        ];
        record.case((a * b).abs() < Real::MAX, &answers);
    }
    Ok(())
}

/// The digest of some values of different types.
macro_rules! digest {
    ($($value:expr),+ $(,)?) => { crate::Digest::new()$(.add(&$value))+.finish() };
}

pub(super) use digest;

fn scalars(a: Real, b: Real, t: Unit) -> u64 {
    let (product, wide) = (a.mul_wide(b), Wide::from(a));
    digest!(
        [a + b, a - b, a * b, a / b, a % b, a * t, a.lerp(b, t), a.sqrt()],
        [a.floor(), a.ceil(), a.round(), product.sqrt(), product.to_real()],
        [product, product * wide, product / wide],
        [a.fraction_of(b), t * t],
    )
}

fn angles(angle: Angle, a: Real, b: Real, t: Unit) -> u64 {
    digest!(
        angle.sin_cos(),
        [Angle::atan2(a, b), Angle::from_degrees(a), angle.lerp(Angle::from_radians(b), t)],
        [angle.to_degrees(), angle.to_radians()],
        Turns::from_radians(Wide::from(a)).to_radians(),
    )
}

fn vectors(a: Vec3, b: Vec3, direction: Dir, t: Unit) -> u64 {
    digest!(
        [a + b, a.cross(b), a.lerp(b, t), a.clamp_length(b.x), a.reflect(direction)],
        [a.project_onto(direction), a.reject_from(direction), direction * b.y],
        [a.length(), a.distance(b), a.along(direction)],
        a.dot(b),
        [a.normalize(), Dir::normal(a, b), Some(direction.perpendicular())],
        a.normalize().map(|along| along.angle_to(direction)),
    )
}

fn poses(random: &mut Generator, limit: Real, t: Unit) -> u64 {
    let (a, b, point) = (random.pose(limit), random.pose(limit), random.vec3(limit));
    let (from, to) = (random.dir(), random.dir());
    digest!(
        [a * b, a.inverse(), a.lerp(&b, t)],
        [a.transform_point(point), a.inverse_transform_point(point)],
        [Rotation::between(from, to), Rotation::look_at(from, to)],
        a.rotation.to_axis_angle(),
        a.rotation * from,
    )
}
