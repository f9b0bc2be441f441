//! Scalars, angles, vectors and rotations, against wide integers and `f64`.

use std::collections::HashSet;
use std::f64::consts::TAU;

use fixed::types::{I16F16, I32F32, I48F16};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use samehit::{
    Angle, Capsule, Dir, Error, Pose, Real, Rotation, Turns, Unit, Vec3, Wide, real, vec3,
};

const Q30: f64 = (1 << 30) as f64;

/// Every magnitude is as likely, and the extremes turn up.
fn bits() -> impl Strategy<Value = i32> {
    prop_oneof![8 => (any::<i32>(), 0..32).prop_map(|(bits, shift)| bits >> shift), 1 => Just(i32::MIN), 1 => Just(i32::MAX)]
}

fn vector() -> impl Strategy<Value = Vec3> {
    [bits(), bits(), bits()].prop_map(Vec3::from_bits)
}

fn direction() -> impl Strategy<Value = Dir> {
    vector().prop_filter_map("zero", Vec3::normalize)
}

fn rotation() -> impl Strategy<Value = Rotation> {
    [bits(), bits(), bits(), bits()].prop_filter_map("zero", |bits| Rotation::from_bits(bits).ok())
}

fn held(value: i128) -> i32 {
    value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn floats(bits: [i32; 3]) -> [f64; 3] {
    bits.map(f64::from)
}

fn apart(a: [f64; 3], b: [f64; 3]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

/// In 2^30ths.
fn between(a: Dir, b: Dir) -> f64 {
    apart(floats(a.to_bits()), floats(b.to_bits()))
}

/// By the matrix of `q / |q|`.
fn turned(rotation: Rotation, [a, b, c]: [f64; 3]) -> [f64; 3] {
    let [x, y, z, w] = rotation.to_bits().map(f64::from);
    let s = 2.0 / (x * x + y * y + z * z + w * w);
    [
        a + s * (b * (x * y - w * z) + c * (x * z + w * y) - a * (y * y + z * z)),
        b + s * (a * (x * y + w * z) + c * (y * z - w * x) - b * (x * x + z * z)),
        c + s * (a * (x * z - w * y) + b * (y * z + w * x) - c * (x * x + y * y)),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn operators_saturate_and_round_toward_zero(a in bits(), b in bits()) {
        let (x, y, wide_a, wide_b) = (Real::from_bits(a), Real::from_bits(b), i128::from(a), i128::from(b));
        let quotient = if b == 0 { wide_a.signum() << 40 } else { wide_a * 65536 / wide_b };
        let expected = [wide_a + wide_b, wide_a - wide_b, wide_a * wide_b / 65536, quotient, -wide_a, wide_a * wide_b / (1 << 30)];
        prop_assert_eq!([x + y, x - y, x * y, x / y, -x, x * Unit::from_bits(b)].map(Real::to_bits), expected.map(held));
        let root = i128::from(x.mul_wide(y).sqrt().to_bits());
        prop_assert!(root == i128::from(i32::MAX) || (root * root..(root + 1).pow(2)).contains(&(wide_a * wide_b).max(0)));
    }

    #[test]
    fn printed_numbers_read_back(a in bits(), wide in any::<i64>()) {
        prop_assert_eq!(Real::from_bits(a).to_string().parse(), Ok(Real::from_bits(a)));
        prop_assert_eq!(Unit::from_bits(a).to_string().parse(), Ok(Unit::from_bits(a)));
        prop_assert_eq!(Wide::from_bits(wide).to_string().parse(), Ok(Wide::from_bits(wide)));
    }

    #[test]
    fn decimals_round_to_the_nearest_step(digits in -300_000_000_000i64..300_000_000_000, places in 7..22u32) {
        let (scaled, power) = (i128::from(digits) * 65536, 10i128.pow(places));
        let (below, rest) = (scaled.div_euclid(power), 2 * scaled.rem_euclid(power));
        let nearest = below + i128::from(rest > power || (rest == power && below % 2 != 0));
        prop_assert_eq!(format!("{digits}e-{places}").parse(), Ok(Real::from_bits(nearest as i32)));
    }

    #[test]
    fn sine_and_cosine_are_within_a_rounding(turn in any::<u32>()) {
        let ((sin, cos), radians) = (Angle::from_bits(turn).sin_cos(), f64::from(turn) / (4.0 * Q30) * TAU);
        prop_assert!((f64::from(sin.to_bits()) - radians.sin() * Q30).abs() <= 0.51);
        prop_assert!((f64::from(cos.to_bits()) - radians.cos() * Q30).abs() <= 0.51);
        prop_assert_eq!((-Angle::from_bits(turn)).sin_cos(), (-sin, cos));
    }

    #[test]
    fn arctangent_is_within_a_rounding(y in bits(), x in bits()) {
        let turn = Angle::atan2(Real::from_bits(y), Real::from_bits(x)).to_bits();
        let off = (f64::from(turn) - f64::from(y).atan2(x.into()) / TAU * 4.0 * Q30 + 1.0).rem_euclid(4.0 * Q30) - 1.0;
        prop_assert!(off.abs() <= 0.51, "{off}");
    }

    #[test]
    fn directions_are_unit_and_true(v in vector()) {
        let Some(direction) = v.normalize() else { return Ok(()) };
        let length = apart(floats(v.to_bits()), [0.0; 3]);
        prop_assert!(apart(floats(direction.to_bits()), floats(v.to_bits()).map(|c| c / length * Q30)) < 0.87);
        prop_assert_eq!(v.length().to_bits(), length.min(i32::MAX.into()) as i32);
        prop_assert_eq!(Dir::from_bits(direction.to_bits()), Ok(direction));
        prop_assert!(direction.dot(direction.perpendicular()).abs() <= Unit::STEP);
    }

    #[test]
    fn clamping_and_projecting_keep_their_word(v in vector(), limit in 0..i32::MAX, normal in direction()) {
        let (limit, v) = (Real::from_bits(limit), v / 4);
        let short = v.clamp_length(limit);
        prop_assert!(short.length_squared() <= limit.mul_wide(limit) && short.length() + Real::STEP * 2 >= limit.min(v.length()));
        prop_assert!(v.reject_from(normal).along(normal).abs() <= Real::STEP * 3);
        prop_assert_eq!((-v).reject_from(normal), -v.reject_from(normal));
    }

    #[test]
    fn rotations_turn_as_their_unit_quaternion(a in rotation(), b in rotation(), v in vector()) {
        let v = v / 4;
        prop_assert!(apart(floats((a * v).to_bits()), turned(a, floats(v.to_bits()))) < 0.87);
        prop_assert!(apart(turned(a * b, floats(v.to_bits())), turned(a, turned(b, floats(v.to_bits())))) < 2.5);
        prop_assert_eq!(Rotation::from_bits((a * b).to_bits()), Ok(a * b));
        let (axis, angle) = a.to_axis_angle();
        prop_assert!(between(Rotation::from_axis_angle(axis, angle) * Dir::X, a * Dir::X) < 8.0);
    }

    #[test]
    fn aiming_rotations_aim(from in direction(), to in direction()) {
        prop_assert!(between(Rotation::between(from, to) * from, to) < 8.0);
        let look = Rotation::look_at(from, to);
        prop_assert!(between(look * Dir::NEG_Z, from) < 8.0);
        prop_assert!((look * Dir::X).dot(to).abs() < Unit::STEP * 8 && (look * Dir::Y).dot(to) > Unit::STEP * -8);
    }

    #[test]
    fn interpolation_turns_at_constant_speed(a in rotation(), b in rotation(), t in 0..=1 << 30) {
        let angle = |from: Rotation, to: Rotation| f64::from((to * from.inverse()).to_axis_angle().1.to_bits());
        let (between, share) = (a.slerp(b, Unit::from_bits(t)), f64::from(t) / Q30);
        prop_assert!((angle(a, between) - share * angle(a, b)).abs() < 8.0);
        prop_assert!((angle(between, b) - (1.0 - share) * angle(a, b)).abs() < 8.0);
    }

    #[test]
    fn poses_undo_and_capsules_reach_their_ends(a in vector(), b in vector(), rotation in rotation()) {
        let (a, b) = (a / 128, b / 128);
        let pose = Pose::new(a, rotation);
        prop_assert!((pose.inverse() * pose).transform_point(b).distance(b) <= Real::STEP);
        prop_assert!(pose.inverse_transform_point(pose.transform_point(b)).distance(b) <= Real::STEP);
        let (capsule, pose) = Capsule::between(a, b, Real::ONE).unwrap();
        let end = floats((Dir::Y * capsule.half_height()).to_bits());
        prop_assert!(apart(turned(pose.rotation, end), floats((b - pose.position).to_bits())) <= 2.0);
    }
}

#[test]
fn the_24_axis_rotations_are_exact_and_closed() {
    let quarters = [Dir::X, Dir::Y].map(|axis| Rotation::from_axis_angle(axis, Angle::QUARTER));
    let mut all = HashSet::from(quarters);
    for _ in 0..4 {
        all = all.iter().flat_map(|&a| all.iter().flat_map(move |&b| [a, a * b])).collect();
    }
    // Each has two quaternions.
    assert_eq!(all.len(), 48);
    let point = Vec3::from_bits([1, 400_000_003, 900_000_007]);
    let images: HashSet<_> = all.iter().map(|&rotation| rotation * point).collect();
    assert_eq!(images.len(), 24);
    assert!(images.iter().all(|image| image.length_squared() == point.length_squared()));
}

#[test]
fn decimals_just_under_a_tie_round_down() {
    assert_eq!(real!(2.5020065).to_bits(), 163_971);
    let ties = [
        "0.00000762939453125",
        "0.000007629394531250001",
        "0.00002288818359375",
        "-1_0.5E1",
        "1e-999999999999999",
        "0e99999999",
    ];
    assert_eq!(
        ties.map(|text| text.parse::<Real>().unwrap().to_bits()),
        [0, 1, 2, -105 * 65536, 0, 0]
    );
    for text in ["", ".", "-", "1,5", "1.2.3", "1e", "e1", "NaN", " 1"] {
        assert_eq!(text.parse::<Real>(), Err(Error::NotANumber), "{text}");
    }
    for text in ["32768", "-32768.00001", "1e999999999999999999999"] {
        assert_eq!(text.parse::<Real>(), Err(Error::OutOfRange), "{text}");
    }
}

#[test]
fn conversions_are_checked() {
    assert_eq!(Real::from(I16F16::from_num(3)), real!(3));
    assert_eq!(Real::try_from(I32F32::from_bits(-0x1_8000)), Ok(-Real::STEP));
    assert_eq!(Real::try_from(I32F32::from_num(40_000)), Err(Error::OutOfRange));
    assert_eq!(Real::try_from(I48F16::from_num(-40_000)), Err(Error::OutOfRange));
    assert_eq!(Real::ratio(-1, 3), -Real::ratio(1, 3));
    assert_eq!(
        (Angle::from_degrees(real!(-270)), Angle::QUARTER.to_degrees()),
        (Angle::QUARTER, real!(90))
    );
    assert_eq!(
        (Angle::QUARTER.to_radians(), Turns::from_int(2).to_radians().to_real()),
        (real!(1.570796), real!(12.56636))
    );
    assert_eq!(vec3!(1, 0, 0).cross(vec3!(0, 2, 0)), vec3!(0, 0, 2));
}

#[cfg(feature = "float")]
#[test]
fn floats_round_to_even_and_refuse_what_does_not_fit() {
    assert_eq!(
        [0.5, 1.5, -2.5].map(|steps| Real::from_f64(steps / 65536.0).unwrap().to_bits()),
        [0, 2, -2]
    );
    assert_eq!([f64::NAN, f64::INFINITY, 32768.0].map(Real::from_f64), [Err(Error::OutOfRange); 3]);
    let rotation = Rotation::from_f64([1e200, 2e200, -3e200, 4e200]).unwrap();
    assert_eq!(
        (rotation, Rotation::from_f64(rotation.to_f64())),
        (Rotation::from_bits([1, 2, -3, 4]).unwrap(), Ok(rotation))
    );
    assert_eq!(Dir::from_f64([0.0, 0.0, -1e-300]), Ok(Dir::NEG_Z));
    assert_eq!(Angle::from_radians_f64(-3.0 * TAU / 4.0), Ok(Angle::QUARTER));
}
