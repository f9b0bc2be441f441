//! Hulls against brute force that shares no arithmetic with the builder.

use std::collections::BTreeSet;
use std::vec::Vec;
use std::{format, vec};

use proptest::collection::vec as list;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::HullError;
use crate::cooked::Kind;

type Exact = [i128; 3];

fn exact(point: Vec3) -> Exact {
    point.to_bits().map(i128::from)
}

fn minus(a: Exact, b: Exact) -> Exact {
    std::array::from_fn(|axis| a[axis] - b[axis])
}

fn times(a: Exact, b: Exact) -> i128 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn across(a: Exact, b: Exact) -> Exact {
    std::array::from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

fn loops(hull: Hull) -> Vec<Vec<Exact>> {
    hull.faces().map(|face| face.map(|vertex| exact(hull.vertex(vertex))).collect()).collect()
}

fn normal(face: &[Exact]) -> Exact {
    across(minus(face[1], face[0]), minus(face[2], face[0]))
}

fn holds(hull: Hull, points: &[Vec3]) -> bool {
    let points: Vec<_> = points.iter().copied().map(exact).collect();
    let behind = |normal, origin| points.iter().all(|&p| times(normal, minus(p, origin)) <= 0);
    let (faces, corners) = (loops(hull), hull.vertices().map(exact).collect::<Vec<_>>());
    let (first, last) = (corners[0], corners[corners.len() - 1]);
    let on_line = |&p: &Exact| across(minus(p, first), minus(last, first)) == [0; 3];
    let inside_rim = |face: &Vec<Exact>| {
        let sides = face.iter().zip(face.iter().cycle().skip(1));
        let turn = |a, b, p| times(normal(face), across(minus(b, a), minus(p, a)));
        sides.into_iter().all(|(&a, &b)| points.iter().all(|&p| turn(a, b, p) >= 0))
    };
    faces.iter().all(|face| behind(normal(face), face[0]))
        && match faces.len() {
            0 => points.iter().all(|p| on_line(p) && (first..=last).contains(p)),
            2 => inside_rim(&faces[0]),
            _ => true,
        }
}

/// A closed surface whose faces all have every point behind them, and whose vertices are among
/// the points, is their hull.
fn assert_is_hull(bytes: &[u8], points: &[Vec3]) {
    let hull = Hull::from_bytes(bytes).unwrap();
    let given: BTreeSet<_> = points.iter().copied().map(exact).collect();
    assert!(hull.vertices().all(|vertex| given.contains(&exact(vertex))));
    assert!(holds(hull, points));

    let mut from_faces = BTreeSet::new();
    for (face, corners) in (0..).zip(hull.faces()) {
        let corners: Vec<_> = corners.collect();
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            assert!(from_faces.insert((a, b, face)));
        }
    }
    let faces = loops(hull);
    let mut from_edges = BTreeSet::new();
    for ([a, b], [left, right]) in (0..hull.edge_count()).map(|edge| hull.edge(edge)) {
        from_edges.extend([(a, b, left), (b, a, right)]);
        assert!(hull.neighbours(a).any(|v| v == b) && hull.neighbours(b).any(|v| v == a));
        if faces.len() > 2 {
            let (left, right) = (&faces[left as usize], &faces[right as usize]);
            let bends = right.iter().any(|&p| times(normal(left), minus(p, left[0])) < 0);
            assert!(bends, "two faces share a plane");
        }
    }
    assert!(faces.is_empty() || from_faces == from_edges);
}

/// Few distinct values in a skewed frame, so that repeated, collinear and coplanar points abound.
fn degenerate() -> impl Strategy<Value = Vec<Vec3>> {
    let step = prop_oneof![Just(1), 1..40, 1..20_000_000];
    let frame = prop::array::uniform3(prop::array::uniform3(-3..=3));
    let cells = [1..6, 1..6, 1..6].prop_flat_map(|[x, y, z]| list([0..x, 0..y, 0..z], 1..60));
    (step, frame, cells).prop_map(|(step, frame, cells)| {
        let place = |cell: [i32; 3]| frame.map(|row| (0..3).map(|i| row[i] * cell[i]).sum::<i32>());
        let bits = cells.into_iter().map(|cell| place(cell).map(|c| c * (step / 2 + 1)));
        bits.map(Vec3::from_bits).collect()
    })
}

fn scattered(reach: [i32; 3], most: usize) -> impl Strategy<Value = Vec<Vec3>> {
    list(reach.map(|reach| -reach..=reach).prop_map(Vec3::from_bits), 1..most)
}

fn clouds() -> impl Strategy<Value = Vec<Vec3>> {
    prop_oneof![
        3 => degenerate(),
        1 => scattered([600_000_000; 3], 80),
        1 => scattered([700_000_000, 2, 700_000_000], 80),
        1 => scattered([30_000; 3], 200),
    ]
}

/// Points spread evenly over an ellipsoid.
fn globe(count: u32, radii: [f64; 3]) -> Vec<Vec3> {
    let point = |index: u32| {
        let y = 1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(count);
        let (sin, cos) = (f64::from(index) * 2.399_963_229_728_653).sin_cos();
        let unit = [cos * (1.0 - y * y).sqrt(), y, sin * (1.0 - y * y).sqrt()];
        Vec3::from_bits([0, 1, 2].map(|axis| (unit[axis] * radii[axis]) as i32))
    };
    (0..count).map(point).collect()
}

fn volume(hull: Hull) -> f64 {
    let fan = |face: Vec<Exact>| -> i128 {
        face.windows(2).map(|side| times(face[0], across(side[0], side[1]))).sum()
    };
    loops(hull).into_iter().map(fan).sum::<i128>() as f64 / 6.0
}

fn assert_support_is_highest(hull: Hull, direction: [i32; 3]) {
    let height = |vertex| times(exact(vertex), direction.map(i128::from));
    let found = hull.support(direction);
    assert!(found < hull.vertex_count());
    assert_eq!(Some(height(hull.vertex(found))), hull.vertices().map(height).max());
}

fn directions() -> impl Strategy<Value = Vec<[i32; 3]>> {
    list(prop::array::uniform3(prop_oneof![-3..=3, -(1 << 30)..=1 << 30]), 30)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_points_give_their_exact_hull(points in clouds(), directions in directions()) {
        let bytes = HullBuilder::new(&points).build().unwrap();
        assert_is_hull(&bytes, &points);
        for direction in directions {
            assert_support_is_highest(Hull::from_bytes(&bytes).unwrap(), direction);
        }
    }

    #[test]
    fn bytes_depend_on_the_hull_alone(points in clouds(), budget in 4..40_u32) {
        let bytes = HullBuilder::new(&points).build().unwrap();
        let mut corners: Vec<_> = Hull::from_bytes(&bytes).unwrap().vertices().collect();
        corners.reverse();
        prop_assert_eq!(HullBuilder::new(&corners).build().unwrap(), bytes);
        let simplify = |points| HullBuilder::new(points).max_vertices(budget).build();
        prop_assert_eq!(simplify(&corners), simplify(&points));
    }

    #[test]
    fn budget_is_kept_and_no_point_is_left_outside(points in clouds(), budget in 4..20_u32) {
        match HullBuilder::new(&points).max_vertices(budget).build() {
            Ok(bytes) => {
                let hull = Hull::from_bytes(&bytes).unwrap();
                prop_assert!(hull.vertex_count() <= budget && holds(hull, &points));
            }
            Err(error) => {
                prop_assert_eq!(error, HullError::SimplifiedTooLarge.into());
                prop_assert!(points.iter().any(|point| point.reach() > 1 << 26));
            }
        }
    }

    #[test]
    fn least_width_matches_a_search_of_all_slabs(
        points in prop_oneof![scattered([150; 3], 9), scattered([1 << 29, 90, 1 << 20], 9)],
    ) {
        let at: Vec<_> = points.iter().copied().map(exact).collect();
        let chords: Vec<_> = at.iter().flat_map(|&a| at.iter().map(move |&b| minus(a, b))).collect();
        let normals = chords.iter().flat_map(|&a| chords.iter().map(move |&b| across(a, b)));
        let widths = normals.filter(|&normal| normal != [0; 3]).map(|normal| {
            let heights = at.iter().map(|&point| times(normal, point));
            let width = heights.clone().max().unwrap() - heights.min().unwrap();
            width as f64 / (times(normal, normal) as f64).sqrt()
        });
        let truth = widths.reduce(f64::min).unwrap_or(0.0).min(128.0);
        let bytes = HullBuilder::new(&points).build().unwrap();
        let stored = f64::from(Hull::from_bytes(&bytes).unwrap().least_width());
        prop_assert!((-1e-6..1.0 + 1e-6).contains(&(truth - stored)), "{truth} read {stored}");
    }

    #[test]
    fn compact_hull_has_the_same_normals_and_key(points in clouds()) {
        let builder = HullBuilder::new(&points);
        let bytes = [builder, builder.compact()].map(|builder| builder.build().unwrap());
        let [full, compact] = [0, 1].map(|index| Hull::from_bytes(&bytes[index]).unwrap());
        prop_assert_eq!(full.key(), compact.key());
        prop_assert!((0..full.face_count()).all(|f| full.face_normal(f) == compact.face_normal(f)));
    }

    #[test]
    fn forged_bytes_are_refused_or_stay_in_range(
        points in clouds(),
        edits in list((any::<prop::sample::Index>(), any::<u8>()), 1..3),
        directions in directions(),
    ) {
        let mut bytes = HullBuilder::new(&points).compact().build().unwrap();
        for (place, value) in edits {
            *place.get_mut(&mut bytes) = value;
        }
        let key = cooked::key(&bytes);
        cooked::seal(&mut bytes, Kind::Hull, layout::VERSION, key);
        if let Ok(hull) = Hull::from_bytes(&bytes) {
            let found = directions.into_iter().map(|direction| hull.support(direction));
            let ends = (0..hull.edge_count()).flat_map(|edge| hull.edge(edge).0);
            let mut vertices = found.chain(ends).chain(hull.faces().flatten());
            prop_assert!(vertices.all(|vertex| vertex < hull.vertex_count()));
        }
    }
}

#[test]
fn filled_lattice_cube_has_eight_corners_and_six_squares() {
    let points: Vec<_> = (0..343).map(|i| Vec3::from_ints(i % 7, i / 7 % 7, i / 49)).collect();
    let bytes = HullBuilder::new(&points).build().unwrap();
    let hull = Hull::from_bytes(&bytes).unwrap();
    assert_eq!((hull.vertex_count(), hull.edge_count()), (8, 12));
    assert_eq!(hull.faces().map(|face| face.len()).collect::<Vec<_>>(), [4; 6]);
}

#[test]
fn every_layout_of_a_large_hull_finds_its_support() {
    for (count, radius) in [(256, 3e4), (257, 3e4), (256, 1e9), (1500, 1e9)] {
        let points = globe(count, [radius; 3]);
        let bytes = HullBuilder::new(&points).build().unwrap();
        assert_is_hull(&bytes, &points);
        let hull = Hull::from_bytes(&bytes).unwrap();
        assert_eq!(hull.vertex_count(), count);
        for direction in globe(200, [1e9; 3]) {
            assert_support_is_highest(hull, direction.to_bits());
        }
    }
}

#[test]
fn simplified_hull_is_snug_whatever_the_proportions() {
    for radii in [[1e6; 3], [1e8, 1e4, 1e6]] {
        let points = globe(1000, radii);
        let size =
            |builder: HullBuilder| volume(Hull::from_bytes(&builder.build().unwrap()).unwrap());
        let builder = HullBuilder::new(&points);
        for (budget, growth) in [(32, 1.2), (128, 1.05)] {
            let ratio = size(builder.max_vertices(budget)) / size(builder);
            assert!((1.0..growth).contains(&ratio), "{budget} vertices: {ratio}");
        }
    }
}

#[test]
fn a_large_budget_is_used_up_and_as_snug() {
    let points = globe(6000, [1e8, 3e7, 5e7]);
    let build = |builder: HullBuilder| builder.build().unwrap();
    let bytes =
        [build(HullBuilder::new(&points)), build(HullBuilder::new(&points).max_vertices(2500))];
    let [whole, simple] = bytes.each_ref().map(|bytes| Hull::from_bytes(bytes).unwrap());
    assert!((2400..=2500).contains(&simple.vertex_count()) && holds(simple, &points));
    assert!(volume(simple) < 1.004 * volume(whole), "{}", volume(simple) / volume(whole));
}

#[test]
fn dirty_buffers_at_any_alignment_give_the_same_bytes() {
    let points = globe(40, [1e6; 3]);
    let builder = HullBuilder::new(&points).max_vertices(12);
    for offset in 0..4 {
        let mut out = vec![0xA5; builder.bytes_needed() + offset];
        let mut scratch = vec![0x5A; builder.scratch_needed() + offset];
        let hull = builder.build_into(&mut out[offset..], &mut scratch[offset..]).unwrap();
        assert_eq!(hull.as_bytes(), builder.build().unwrap());
    }
}

#[test]
fn bad_input_names_its_cause_and_writes_nothing() {
    let refusal = |builder: HullBuilder, out: usize, scratch: usize| {
        let mut out = vec![7; out];
        let error = builder.build_into(&mut out, &mut vec![0; scratch]).unwrap_err();
        assert!(out.iter().all(|&byte| byte == 7));
        error
    };
    let (points, far) = (globe(10_001, [1e9; 3]), Vec3::from_ints(12_000, 12_000, 0));
    let (few, all) = (HullBuilder::new(&points[..9]), HullBuilder::new(&points));
    let roomy = |builder| refusal(builder, 1 << 20, 1 << 20);
    assert_eq!(roomy(HullBuilder::new(&[])), HullError::NoPoints.into());
    assert_eq!(roomy(few.max_vertices(3)), HullError::Budget(3).into());
    assert_eq!(roomy(all), HullError::TooManyVertices(10_001).into());
    assert_eq!(roomy(all.max_vertices(4)), HullError::SimplifiedTooLarge.into());
    let outside = refusal(HullBuilder::new(&[Vec3::ZERO, far]), 999, 999);
    assert!(format!("{outside}").starts_with("point 1 "), "{outside}");

    let needed = few.scratch_needed();
    assert_eq!(refusal(few, 999, needed - 1), Error::ScratchTooSmall { needed });
    let bytes = few.build().unwrap();
    assert_eq!(refusal(few, 99, 999), Error::BufferTooSmall { needed: bytes.len() });
    let hull = Hull::from_bytes(&bytes).unwrap();
    assert_eq!(hull.rounded(-Real::ONE), Err(Error::NegativeRadius(-Real::ONE)));
    assert_eq!(hull.rounded(Real::from_int(1000)), Err(Error::ShapeTooLarge));
}
