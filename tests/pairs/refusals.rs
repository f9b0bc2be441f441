//! Bad shapes, poses and motions get an error that names the cause.

use samehit::{
    Body, Capsule, Compound, CompoundBuilder, Cone, CookedError, Cuboid, Cylinder, Dir, Error,
    Flight, Hull, HullBuilder, Mesh, Placed, Plane, Points, Pose, Real, Rotation, Shape, Sphere,
    Sweep, Triangle, Turns, Vec3, real, vec3,
};

use crate::{body, cuboid, sphere, unwelded_floor};

#[test]
fn negative_sizes_are_named() {
    let (good, bad) = (real!(1), real!(-0.5));
    let radii = [
        Sphere::new(bad).err(),
        Capsule::new(good, bad).err(),
        Cone::new(good, bad).err(),
        cuboid(Vec3::X).rounded(bad).err(),
        Points::new(&[], bad).err(),
    ];
    assert_eq!(radii, [Some(Error::NegativeRadius(bad)); 5]);
    let extents = [
        Capsule::new(bad, good).err(),
        Cylinder::new(bad, good).err(),
        Cuboid::new(Vec3::new(good, good, bad)).err(),
    ];
    assert_eq!(extents, [Some(Error::NegativeExtent(bad)); 3]);
    assert_eq!(
        Error::NegativeRadius(bad).to_string(),
        "the radius is -0.5; it must not be negative"
    );
}

#[test]
fn nothing_is_larger_than_the_world_or_outside_it() {
    let over = real!(16000) + Real::STEP;
    let too_large = [
        Sphere::new(over).err(),
        Capsule::new(real!(8000), real!(8001)).err(),
        Cuboid::new(Vec3::splat(Real::MAX)).err(),
        Cylinder::new(real!(12000), real!(12000)).err(),
        Triangle::new([Vec3::ZERO, Vec3::ZERO, Vec3::splat(Real::MIN)]).err(),
    ];
    assert_eq!(too_large, [Some(Error::ShapeTooLarge); 5]);
    assert!(Body::new(sphere(real!(1)), vec3!(0, 15999, 0)).is_ok());
    assert_eq!(
        Body::new(sphere(real!(1) + Real::STEP), vec3!(0, 15999, 0)),
        Err(Error::OutsideWorld)
    );
    assert_eq!(Placed::new(Plane::new(Dir::Y), Vec3::splat(Real::MIN)), Err(Error::OutsideWorld));
    // It is the shape that must fit, and not a ball around it.
    let floor = cuboid(vec3!(10000, 1, 10000));
    assert!(Body::new(floor, vec3!(0, -7000, 0)).is_ok());
    assert_eq!(Body::new(floor, vec3!(2500, 0, 0)), Err(Error::OutsideWorld));
}

#[test]
fn zero_is_no_rotation_and_no_direction() {
    assert_eq!(Rotation::from_bits([0; 4]), Err(Error::ZeroQuaternion));
    assert_eq!(Dir::new(Vec3::ZERO), Err(Error::ZeroDirection));
}

#[test]
fn queries_with_no_meaning_are_refused() {
    let bytes = unwelded_floor();
    let (floor, ball) =
        (body(Mesh::from_bytes(&bytes).unwrap(), Vec3::ZERO), body(sphere(real!(1)), Vec3::ZERO));
    assert_eq!(Body::new(Plane::new(Dir::Y), Vec3::ZERO), Err(Error::Unbounded));
    assert_eq!(Sweep::new(floor, Vec3::X), Err(Error::NotAMover));
    assert_eq!(Flight::new(floor, Vec3::X, Dir::Y, Turns::ONE), Err(Error::NotAMover));
    assert_eq!(Flight::new(ball, Vec3::X, Dir::Y, Turns::MIN), Err(Error::TooManyTurns));
    let parts = [(ball.shape(), Pose::IDENTITY), (floor.shape(), Pose::IDENTITY)];
    assert_eq!(CompoundBuilder::new(&parts).build(), Err(Error::PartNotConvex(1)));
    assert_eq!(CompoundBuilder::new(&[]).build(), Err(Error::PartCount(0)));
    assert_eq!(
        CompoundBuilder::new(&[(ball.shape(), Pose::at(vec3!(16000, 0, 0)))]).build(),
        Err(Error::ShapeTooLarge)
    );
}

#[test]
fn compound_keeps_its_parts_and_a_failed_build_keeps_the_buffers() {
    let hull = HullBuilder::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).build().unwrap();
    let hull = Hull::from_bytes(&hull).unwrap();
    let shapes: [Shape; 5] = [
        hull.into(),
        Cone::new(real!(1), real!(2)).unwrap().into(),
        hull.rounded(real!(0.5)).unwrap().into(),
        Triangle::new([Vec3::X, Vec3::Y, Vec3::Z]).unwrap().into(),
        cuboid(vec3!(1, 2, 3)).rounded(real!(0.25)).unwrap().into(),
    ];
    let parts: Vec<_> = (1..)
        .zip(shapes)
        .map(|(i, shape)| {
            (shape, Pose::new(Vec3::X * i, Rotation::from_bits([i, 1, 2, 3]).unwrap()))
        })
        .collect();
    let builder = CompoundBuilder::new(&parts);
    let (mut out, mut scratch) =
        (vec![7; builder.bytes_needed()], vec![7; builder.scratch_needed()]);
    assert_eq!(
        builder.build_into(&mut out[1..], &mut scratch),
        Err(Error::BufferTooSmall { needed: builder.bytes_needed() })
    );
    assert_eq!(
        builder.build_into(&mut out, &mut scratch[1..]),
        Err(Error::ScratchTooSmall { needed: builder.scratch_needed() })
    );
    assert!(out.iter().chain(&scratch).all(|&byte| byte == 7));
    let bytes = builder.build_into(&mut out, &mut scratch).unwrap().as_bytes();
    assert_eq!(bytes, builder.build().unwrap());
    let stored = include_bytes!("compound-1.bin");
    for bytes in [bytes, stored] {
        assert_eq!(Compound::from_bytes(bytes).unwrap().parts().collect::<Vec<_>>(), parts);
    }
    assert_eq!(Hull::from_bytes(bytes), Err(CookedError::WrongKind.into()));
}
