//! The library's `mint` and `serde` features, here because this package has a JSON format to hand.

use mint::{Quaternion, Vector3};
use samehit::character::{CharacterState, Ground};
use samehit::{
    Angle, Capsule, Collider, Cone, Cuboid, Cylinder, Dir, Error, Geometry, Hull, HullBuilder, Id,
    Plane, Pose, Rotation, SharedShape, Sphere, Triangle, Vec3, real, vec3,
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

/// Users keep this text, so every release must read it.
#[test]
fn the_stored_names_and_units_stay() -> Result<(), Error> {
    let (one, half, unit) = (1 << 16, 1 << 15, 1 << 30);
    let sizes = json!({"half_height": one, "radius": half, "rounding": 0});
    let hull = HullBuilder::new(&[Vec3::X, Vec3::Y]).build()?;
    let shapes: [(_, SharedShape); 8] = [
        (json!({"sphere": {"radius": one}}), Sphere::new(real!(1))?.into()),
        (
            json!({"capsule": {"half_height": one, "radius": half}}),
            Capsule::new(real!(1), real!(0.5))?.into(),
        ),
        (
            json!({"cuboid": {"half_extents": [one, half, 0], "rounding": half}}),
            Cuboid::new(vec3!(1, 0.5, 0))?.rounded(real!(0.5))?.into(),
        ),
        (json!({"cylinder": sizes}), Cylinder::new(real!(1), real!(0.5))?.into()),
        (json!({"cone": sizes}), Cone::new(real!(1), real!(0.5))?.into()),
        (
            json!({"triangle": {"points": [[one, 0, 0], [0, one, 0], [0, 0, one]], "rounding": 0}}),
            Triangle::new([Vec3::X, Vec3::Y, Vec3::Z])?.into(),
        ),
        (json!({"plane": {"normal": [0, unit, 0]}}), Plane::new(Dir::Y).into()),
        (
            json!({"cooked": {"bytes": hull, "rounding": half}}),
            SharedShape::copy_of(Hull::from_bytes(&hull)?.rounded(real!(0.5))?),
        ),
    ];
    for (stored, shape) in shapes {
        let read: Collider<SharedShape> = from_value(json!({
            "shape": stored, "pose": {"position": [one, 0, half], "rotation": [0, 0, 0, unit]},
            "layers": 1, "mask": 2, "group": 3,
            "is_static": true, "is_sensor": false, "is_enabled": true,
        }))
        .unwrap();
        assert_eq!((read.shape.shape(), read.pose), (shape.shape(), Pose::at(vec3!(1, 0, 0.5))));
        assert_eq!((read.layers, read.mask, read.group), (1, 2, 3));
        assert_eq!((read.is_static, read.is_sensor, read.is_enabled), (true, false, true));
    }
    Ok(())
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

#[test]
fn touches_come_back_and_a_wrong_list_is_refused() {
    use samehit::{Pair, Touches};
    let pair = |a, b| json!({"a": a, "b": b, "is_sensor": b == 9});
    let stored = json!([pair(1, 2), pair(1, 9)]);
    let touches: Touches<4> = from_value(stored.clone()).unwrap();
    assert_eq!(touches.pairs()[1], Pair::new(Id(1), Id(9), true));
    assert_eq!(to_value(touches).unwrap(), stored);
    assert!(from_value::<Touches<1>>(stored).is_err());
    assert!(from_value::<Touches<4>>(json!([pair(1, 9), pair(1, 2)])).is_err());
}

/// Users keep this text too.
#[test]
fn a_characters_state_comes_back_bit_for_bit() {
    let (one, unit) = (1 << 16, 1 << 30);
    let mut state = CharacterState::at(vec3!(1, 2, 0));
    assert_eq!(to_value(state).unwrap(), json!({"position": [one, 2 * one, 0], "ground": null}));
    state.ground = Some(Ground::new(Id(7), Vec3::X, Dir::Y, Pose::at(Vec3::Z)));
    let pose = json!({"position": [0, 0, one], "rotation": [0, 0, 0, unit]});
    let ground = json!({"id": 7, "point": [one, 0, 0], "normal": [0, unit, 0], "pose": pose});
    let mut stored = json!({"position": [one, 2 * one, 0], "ground": ground});
    assert_eq!(to_value(state).unwrap(), stored);
    assert_eq!(from_value::<CharacterState>(stored.clone()).unwrap(), state);
    stored["ground"]["normal"] = json!([0, 2, 0]);
    assert!(from_value::<CharacterState>(stored).is_err());
}

/// And this.
#[test]
fn edits_and_scaled_shapes_keep_their_stored_forms() -> Result<(), Error> {
    use samehit::Edit;
    let one = 1 << 16;
    for (edit, stored, bits) in [
        (Edit::Fill([1, -2, 3], 7), json!({"fill": [[1, -2, 3], 7]}), [7, 1, -2, 3]),
        (Edit::Clear([1, -2, 3]), json!({"clear": [1, -2, 3]}), [-1, 1, -2, 3]),
        (Edit::Height([4, 5], real!(1)), json!({"height": [[4, 5], one]}), [-2, 4, 5, one]),
        (Edit::Hole([4, 5], true), json!({"hole": [[4, 5], true]}), [-3, 4, 5, 1]),
    ] {
        assert_eq!((from_value::<Edit>(stored).unwrap(), Edit::from_bits(bits)?), (edit, edit));
    }
    let hull = HullBuilder::new(&[Vec3::X, Vec3::Y]).build()?;
    let rounded = SharedShape::copy_of(Hull::from_bytes(&hull)?.rounded(real!(1))?);
    let stored =
        json!({"scaled": {"bytes": hull, "rounding": one, "scale": [2 * one, -2 * one, 2 * one]}});
    assert_eq!(from_value::<SharedShape>(stored).unwrap(), rounded.scaled(vec3!(2, -2, 2))?);
    Ok(())
}
