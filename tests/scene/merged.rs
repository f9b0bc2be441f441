//! The contacts that a solver gets, on ground that is made of many pieces.

use samehit::*;
use samehit_oracle::Source;
use samehit_oracle::bodies::{length, point, reach_down, turn};

type Piece = (SharedShape, Pose);

const MARGIN: Real = real!(0.02);

fn block(half: [f64; 3], middle: [f64; 3]) -> Piece {
    (Cuboid::new(point(half)).unwrap().into(), point(middle).into())
}

/// The middles of squares of side `side` that cover -2 to 2. Every other row is shifted by `stagger`.
fn squares(side: f64, stagger: f64) -> impl Iterator<Item = [f64; 2]> {
    let half = (2.0 / side) as i32;
    let middle = move |index: i32| (f64::from(index) + 0.5) * side;
    (-half..half).flat_map(move |x| {
        (-half..half).map(move |z| [middle(x) + stagger * f64::from(z & 1), middle(z)])
    })
}

fn tiles(side: f64, stagger: f64) -> Vec<Piece> {
    squares(side, stagger)
        .map(|[x, z]| block([side / 2.0, 0.25, side / 2.0], [x, -0.25, z]))
        .collect()
}

fn compound(pieces: &[Piece]) -> Vec<Piece> {
    let parts: Vec<_> = pieces.iter().map(|(shape, pose)| (shape.shape(), *pose)).collect();
    let bytes = CompoundBuilder::new(&parts).build().unwrap();
    vec![(SharedShape::copy_of(Compound::from_bytes(&bytes).unwrap()), Pose::IDENTITY)]
}

/// One mesh whose rows meet in T-junctions.
fn bricks() -> Vec<Piece> {
    let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]];
    let vertices: Vec<_> = squares(1.0, 0.5)
        .flat_map(|[x, z]| corners.map(|[dx, dz]| point([x + dx, 0.0, z + dz])))
        .collect();
    let quads = (0..vertices.len() as u32).step_by(4);
    let triangles: Vec<_> = quads.flat_map(|i| [[i, i + 1, i + 2], [i, i + 2, i + 3]]).collect();
    let bytes = MeshBuilder::new(&vertices, &triangles).build().unwrap();
    vec![(SharedShape::copy_of(Mesh::from_bytes(&bytes).unwrap()), Pose::IDENTITY)]
}

/// Level heightfields of `cells` by `cells` half units.
fn chunks(cells: usize) -> Vec<Piece> {
    let heights = vec![Real::ZERO; (cells + 1).pow(2)];
    let bytes =
        HeightfieldBuilder::from_heights(&heights, cells + 1, [real!(0.5); 2]).build().unwrap();
    let (chunk, half) =
        (SharedShape::copy_of(Heightfield::from_bytes(&bytes).unwrap()), cells as f64 / 4.0);
    squares(2.0 * half, 0.0)
        .map(|[x, z]| (chunk.clone(), point([x - half, 0.0, z - half]).into()))
        .collect()
}

/// The pieces as static colliders with the even ids.
fn level(pieces: &[Piece], frame: Pose) -> HeapScene {
    let mut scene = HeapScene::with_capacity(pieces.len() + 2).unwrap();
    for ((shape, pose), id) in pieces.iter().zip((0..).step_by(2)) {
        scene
            .insert(Id(id), Collider::new(shape.clone()).at(frame * *pose).with_static(true))
            .unwrap();
    }
    scene
}

fn merged(scene: &HeapScene, shape: Shape, pose: Pose) -> Vec<Manifold<Id, ()>> {
    let mut buffer = [Manifold::EMPTY; 128];
    let found = scene.merged_contacts_with(
        Body::new(shape, pose).unwrap(),
        MARGIN,
        Filter::ALL,
        &mut buffer,
    );
    assert!(!found.overflowed());
    found.to_vec()
}

fn is_along(normal: Dir, expected: Dir) -> bool {
    normal.dot(expected) > Unit::ratio(999_990, 1_000_000)
}

/// The greatest depth along a normal.
fn depth(manifolds: &[Manifold<Id, ()>], normal: Dir) -> Option<Real> {
    let along = manifolds.iter().filter(|it| is_along(it.normal, normal));
    along.flat_map(Manifold::points).map(|point| -point.distance).max()
}

fn is_about(found: Option<Real>, expected: f64) -> bool {
    found.is_some_and(|found| (found - length(expected)).abs() < real!(0.0004))
}

#[test]
fn a_level_floor_of_any_make_only_holds_a_body_up() {
    let floors =
        [tiles(1.0, 0.0), tiles(0.5, 0.25), compound(&tiles(1.0, 0.0)), bricks(), chunks(2)];
    let mut source = Source::seeded(1);
    for (kind, frame) in (0..floors.len()).flat_map(|kind| [(kind, 0.0), (kind, 20.0)]) {
        let frame = Pose::new(vec3!(100, 3, -40), source.stance(&[frame]));
        let (scene, up) = (level(&floors[kind], frame), frame.rotation * Dir::Y);
        for case in 0..crate::cases(600) {
            let size = source.pick(&[0.1, 0.3, 0.5]);
            let (shape, stance) =
                (source.prop(size), source.stance(&[0.0, 0.0, 0.3, 2.0, 30.0, 90.0]));
            let sunk = source.pick(&[0.0, 0.001, 0.01, 0.03, -0.01]);
            let mut along = || source.between(-0.6, 0.6) * source.pick(&[0.0, 0.02, 1.0, 1.0]);
            let place = point([along(), reach_down(shape, stance) - sunk, along()]);
            let found = merged(&scene, shape, frame * Pose::new(place, stance));
            let about =
                format!("floor {kind}, case {case}: {shape:?} sunk {sunk} at {place}: {found:?}");
            assert!(found.iter().all(|it| is_along(it.normal, up)), "{about}");
            assert!(
                is_about(depth(&found, up), sunk) && found.is_sorted_by(|a, b| a.a < b.a),
                "{about}"
            );
        }
    }
}

#[test]
fn a_body_that_slides_into_a_kerb_or_a_wall_is_stopped_by_that_alone() {
    let mut source = Source::seeded(2);
    for (height, is_one_collider) in [(0.05, false), (0.3, true), (2.0, false)] {
        let mut pieces = tiles(1.0, 0.0);
        pieces.extend((-4..4).map(|z| {
            block([0.25, height / 2.0, 0.25], [1.25, height / 2.0, f64::from(z) / 2.0 + 0.25])
        }));
        let scene =
            level(&if is_one_collider { compound(&pieces) } else { pieces }, Pose::IDENTITY);
        for case in 0..crate::cases(600) {
            let half = [(); 3].map(|()| source.between(0.1, 0.4));
            let shapes: [Shape; 2] = [
                Cuboid::new(point(half)).unwrap().into(),
                Cylinder::new(length(half[1]), length(half[0])).unwrap().into(),
            ];
            let (shape, heading) = (source.pick(&shapes), source.stance(&[0.0]));
            let (sunk, pressed) = (source.pick(&[0.001, 0.01]), source.pick(&[0.002, 0.02, -0.01]));
            let reach = reach_down(shape, turn(Dir::Z, -90.0) * heading);
            let z = source.between(-0.6, 0.6) * source.pick(&[0.0, 0.02, 1.0]);
            let found = merged(
                &scene,
                shape,
                Pose::new(point([1.0 + pressed - reach, half[1] - sunk, z]), heading),
            );
            let about =
                format!("height {height}, case {case}: {shape:?} {sunk} {pressed}: {found:?}");
            assert!(
                found
                    .iter()
                    .all(|it| is_along(it.normal, Dir::Y) || is_along(it.normal, Dir::NEG_X)),
                "{about}"
            );
            assert!(
                is_about(depth(&found, Dir::Y), sunk)
                    && is_about(depth(&found, Dir::NEG_X), pressed),
                "{about}"
            );
        }
    }
}

#[test]
fn the_foot_of_a_ramp_is_no_wall_and_a_buried_slab_no_floor() {
    let corners =
        [[0.0, 0.0], [2.0, 0.0], [2.0, 0.5]].map(|[x, y]| [-1.0, 1.0].map(|z| point([x, y, z])));
    let wedge = HullBuilder::new(corners.as_flattened()).build().unwrap();
    let wedge = (SharedShape::copy_of(Hull::from_bytes(&wedge).unwrap()), Pose::IDENTITY);
    let pieces = [
        block([4.0, 0.5, 4.0], [0.0, -0.5, 0.0]),
        wedge,
        block([2.0, 0.1, 2.0], [0.0, -0.105, 0.0]),
    ];
    let (scene, slope) = (level(&pieces, Pose::IDENTITY), Dir::new(vec3!(-1, 4, 0)).unwrap());
    let cube = Cuboid::new(vec3!(0.25, 0.25, 0.25)).unwrap().into();
    for past_foot in [-0.015, 0.002, 0.008, 0.05] {
        let found = merged(&scene, cube, point([past_foot - 0.25, 0.24, 0.0]).into());
        assert!(
            found.iter().all(
                |it| it.a != Id(4) && is_along(it.normal, [Dir::Y, slope][it.a.0 as usize / 2])
            ),
            "{found:?}"
        );
        assert!(past_foot < 0.0 || depth(&found, slope) > Some(Real::ZERO), "{found:?}");
    }
}

#[test]
fn a_crate_on_terrain_stands_on_its_four_corners_and_keeps_them_as_it_slides() {
    let (scene, cube) =
        (level(&chunks(4)[3..], Pose::IDENTITY), Cuboid::new(vec3!(0.5, 0.5, 0.5)).unwrap());
    let mut features = Vec::new();
    for tick in 0..40 {
        let pose =
            Pose::new(point([0.8 + 0.0101 * f64::from(tick), 0.49, 1.03]), turn(Dir::Y, 17.0));
        let [manifold] = merged(&scene, cube.into(), pose)[..] else { panic!("one manifold") };
        let is_corner =
            |it: &Contact| (it.point - pose.position).reject_from(Dir::Y).length() > real!(0.69);
        assert!(
            manifold.points().len() == 4 && manifold.points().iter().all(is_corner),
            "{manifold:?}"
        );
        features.push(manifold.points().iter().map(|it| it.feature).collect::<Vec<_>>());
    }
    let changes = features.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!(changes <= 4, "{features:?}");

    let ball =
        merged(&scene, Sphere::new(real!(0.5)).unwrap().into(), vec3!(1.02, 0.49, 1.05).into());
    assert_eq!(
        ball.iter().flat_map(Manifold::points).map(|it| it.point).collect::<Vec<_>>(),
        [vec3!(1.02, 0, 1.05)]
    );
}

#[test]
fn a_scene_merges_each_pair_once_with_the_lower_id_first() {
    let mut scene = level(&tiles(2.0, 0.0), Pose::IDENTITY);
    let cube = Collider::new(Cuboid::new(vec3!(0.25, 0.25, 0.25)).unwrap());
    scene.insert(Id(3), cube.clone().at(vec3!(0.245, 0.24, 0.245))).unwrap();
    scene.insert(Id(1), cube.at(vec3!(0.3, 0.73, 0.3))).unwrap();
    let mut buffer = [Manifold::EMPTY; 8];
    let found = scene.merged_contacts(MARGIN, &mut buffer);
    let pairs: Vec<_> = found.iter().map(|it| (it.a.0, it.b.0, it.normal)).collect();
    let (up, down) = (Dir::Y, Dir::NEG_Y);
    assert_eq!(pairs, [(0, 3, up), (1, 3, down), (2, 3, up), (3, 4, down), (3, 6, down)]);
    assert!(!found.overflowed() && scene.merged_contacts(MARGIN, &mut buffer[..4]).overflowed());

    scene.update(Id(3), |it| it.is_sensor = true).unwrap();
    assert!(scene.merged_contacts(MARGIN, &mut buffer).is_empty());
}
