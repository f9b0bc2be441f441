//! The library's `mint` and `serde` features, here because this package has a JSON format to hand.

use mint::{Quaternion, Vector3};
use samehit::{
    Angle, Collider, Cone, Cuboid, Dir, Error, Geometry, Hull, HullBuilder, Pose, Rotation,
    SharedShape, Sphere, Vec3, real, vec3,
};
use serde_json::{from_str, from_value, json, to_string, to_value};

#[test]
fn glam_turns_a_point_as_we_do() {
    let (rotation, point) = (Rotation::from_axis_angle(Dir::Y, Angle::QUARTER), vec3!(1, 2, 3.5));
    let turned =
        glam::Quat::from(Quaternion::from(rotation)) * glam::Vec3::from(Vector3::from(point));
    assert_eq!(Vec3::try_from(Vector3::from(turned)), Ok(rotation * point));
    assert_eq!(Rotation::try_from(Quaternion::<f64>::from(rotation)), Ok(rotation));
    assert_eq!(Vec3::try_from(Vector3::from([f32::NAN, 0.0, 0.0])), Err(Error::OutOfRange));
}

#[test]
fn colliders_come_back_bit_for_bit() {
    let hull = HullBuilder::new(&[Vec3::X, Vec3::Y, Vec3::Z]).build().unwrap();
    let axis = Dir::new(vec3!(1, 2, 3)).unwrap();
    let pose = Pose::new(vec3!(0.1, -7, 9000), Rotation::from_axis_angle(axis, Angle::ratio(1, 7)));
    for shape in [
        Cuboid::new(vec3!(1, 2, 0.3)).unwrap().rounded(real!(0.1)).unwrap().into(),
        Cone::new(real!(1), real!(2)).unwrap().into(),
        SharedShape::copy_of(Hull::from_bytes(&hull).unwrap().rounded(real!(0.5)).unwrap()),
    ] {
        let collider = Collider::<SharedShape>::new(shape).at(pose).with_group(3).with_sensor(true);
        let read: Collider<SharedShape> = from_str(&to_string(&collider).unwrap()).unwrap();
        assert_eq!((read.shape.shape(), read.pose), (collider.shape.shape(), pose));
        assert_eq!((read.group, read.is_sensor), (3, true));
    }
}

#[test]
fn reading_refuses_what_the_constructors_would() {
    assert!(
        from_value::<Sphere>(json!({"radius": -1})).unwrap_err().to_string().contains("negative")
    );
    assert!(from_value::<Rotation>(json!([0, 0, 0, 1])).is_err());
    assert!(from_value::<Dir>(json!([0, 0, 0])).is_err());
    let hull = SharedShape::from_bytes(HullBuilder::new(&[Vec3::X]).build().unwrap()).unwrap();
    let mut stored = to_value(hull).unwrap();
    stored["cooked"]["bytes"][30] = json!(99);
    assert!(from_value::<SharedShape>(stored).unwrap_err().to_string().contains("corrupt"));
}
