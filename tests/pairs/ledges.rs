//! Bodies that are sunk in a surface, at its ledges and its seams.

use samehit::{
    Body, Dir, Flight, Heightfield, HeightfieldBuilder, Manifold, Mesh, MeshBuilder, Pose, Real,
    Shape, Sweep, SweepHit, Turns, Unit, Vec3, real, vec3,
};
use samehit_oracle::Source;
use samehit_oracle::bodies::{length, point, reach_down, turn};

use crate::{assert_along, assert_near, body, cuboid, float, sphere, unwelded_floor};

/// A top at y = 0 for x over 0, and a wall that falls from its edge, in squares of side `cell`.
/// The wall's foot lies `lean` out for each unit that it falls.
fn ledge(cell: f64, lean: f64) -> Vec<u8> {
    let half = (2.0 / cell) as i32;
    let vertex = |across: i32, along: i32| {
        let (across, z) = (f64::from(across) * cell, f64::from(along) * cell);
        point(if across < 0.0 { [across * lean, across, z] } else { [across, 0.0, z] })
    };
    let cells = (-half..half).flat_map(|x| (-half..half).map(move |z| (x, z)));
    let corners = [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]];
    let vertices: Vec<_> =
        cells.flat_map(|(x, z)| corners.map(|[dx, dz]| vertex(x + dx, z + dz))).collect();
    let triangles: Vec<_> =
        (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    MeshBuilder::new(&vertices, &triangles).build().unwrap()
}

/// The same as a cliff of a heightfield, whose edge is at x = 2 and z = 2.
fn cliff() -> Vec<u8> {
    let heights: Vec<_> = (0..81).map(|i| if i % 9 < 4 { real!(-4) } else { Real::ZERO }).collect();
    HeightfieldBuilder::from_heights(&heights, 9, [real!(0.5); 2]).build().unwrap()
}

fn manifolds(ground: &Body, mover: &Body, margin: Real) -> Vec<Manifold<()>> {
    let mut buffer = [Manifold::EMPTY; 256];
    let found = ground.contacts_with(mover, margin, &mut buffer);
    assert!(!found.overflowed());
    found.to_vec()
}

fn deepest(manifolds: &[Manifold<()>]) -> Real {
    -manifolds.iter().flat_map(Manifold::points).map(|point| point.distance).min().unwrap()
}

#[test]
fn the_back_of_a_wall_does_not_push_a_box_off_its_ledge() {
    let corners = [vec3!(0, 0, -2), vec3!(0, 0, 2), vec3!(2, 0, 0), vec3!(0, -2, 0)];
    let bytes = MeshBuilder::new(&corners, &[[0, 1, 2], [1, 0, 3]]).build().unwrap();
    let ledge = body(Mesh::from_bytes(&bytes).unwrap(), Vec3::ZERO);
    let block = body(cuboid(vec3!(0.25, 0.25, 0.25)), vec3!(0.1, 0.24, 0));
    let found = manifolds(&ledge, &block, Real::ZERO);
    assert_eq!((found.len(), found[0].normal, deepest(&found)), (1, Dir::Y, real!(0.01)));
}

#[test]
fn a_body_on_a_ledge_is_only_held_up() {
    let (meshes, field) =
        ([ledge(2.0, 0.0), ledge(0.25, 0.0), ledge(0.5, 0.5), ledge(0.5, -0.3)], cliff());
    let mut grounds: Vec<(Shape, _)> =
        meshes.iter().map(|bytes| (Mesh::from_bytes(bytes).unwrap().into(), Vec3::ZERO)).collect();
    grounds.push((Heightfield::from_bytes(&field).unwrap().into(), vec3!(2, 0, 2)));
    let mut source = Source::seeded(1);
    for case in 0..crate::cases(4000) {
        let ((ground, edge), size) = (source.pick(&grounds), source.pick(&[0.1, 0.25, 0.5]));
        let (shape, stance) = (
            source.prop(size),
            source.stance(&[0.0]) * turn(Dir::X, source.pick(&[0.0, 0.0, 90.0])),
        );
        let sunk = size * source.pick(&[0.0002, 0.01, 0.04, 0.1, -0.01]);
        // Its middle is over the top, and it may hang out or stop short of the edge.
        let place = [
            source.between(0.3, 1.3) * size,
            reach_down(shape, stance) - sunk,
            source.between(-0.5, 0.5),
        ];
        let frame = Pose::new(vec3!(3, -7, 90), source.stance(&[0.0, 33.0]));
        let (ground, mover) =
            (body(ground, frame), body(shape, frame * Pose::new(edge + point(place), stance)));
        let found = manifolds(&ground, &mover, length(size / 10.0));
        let error = (float(deepest(&found)) - sunk).abs();
        assert!(
            error < 1e-4 + sunk.abs() / 1000.0,
            "case {case}: {sunk} {place:?} {shape:?} {stance:?} {found:?}"
        );
        for manifold in &found {
            let up = manifold.normal.dot(frame.rotation * Dir::Y);
            assert!(up.to_bits() > 1 << 29, "case {case}: {manifold:?} for {mover:?}");
        }
    }
}

#[test]
fn no_contact_on_rough_ground_is_deeper_than_the_deepest_triangle() {
    let mut source = Source::seeded(2);
    let heights = [(); 169].map(|()| length(source.between(0.0, 1.0).powi(4)));
    let bytes = HeightfieldBuilder::from_heights(&heights, 13, [real!(0.5); 2]).build().unwrap();
    let ground = body(Heightfield::from_bytes(&bytes).unwrap(), Vec3::ZERO);
    for _ in 0..crate::cases(1500) {
        let (shape, stance) = (source.prop(0.5), source.stance(&[0.0, 5.0, 40.0]));
        let above = point([source.between(1.0, 5.0), 3.0, source.between(1.0, 5.0)]);
        let drop = Sweep::new(body(shape, Pose::new(above, stance)), vec3!(0, -4, 0)).unwrap();
        let rest =
            ground.sweep(drop).unwrap().position - point([0.0, source.between(0.001, 0.05), 0.0]);
        let mover = body(shape, Pose::new(rest, stance));
        let truth = -ground.nearest(mover, Real::MAX).unwrap().distance;
        let found = deepest(&manifolds(&ground, &mover, real!(0.02)));
        assert!(
            found <= truth + real!(0.0001) && found > Real::ZERO,
            "{found} for {truth}: {mover:?}"
        );
    }
}

#[test]
fn a_sweep_that_starts_inside_tells_of_the_deepest_piece() {
    let corners = [vec3!(-2, 0, -2), vec3!(-2, 0, 2), vec3!(2, 0, 2), vec3!(2, 0, -2)];
    let bytes = MeshBuilder::new(&corners, &[[0, 1, 2], [0, 2, 3]]).build().unwrap();
    let ball = body(sphere(real!(0.5)), vec3!(0.25, 0.25, -0.25));
    let hit = body(Mesh::from_bytes(&bytes).unwrap(), Vec3::ZERO)
        .sweep(Sweep::new(ball, Vec3::X).unwrap());
    assert_eq!(
        hit.map(|hit| (hit.depth, hit.normal, hit.triangle)),
        Some((real!(0.25), Dir::Y, Some(1)))
    );
}

#[test]
fn a_mover_that_is_sunk_in_level_ground_gets_out_by_the_way_that_it_is_told() {
    let (floor, top) = (unwelded_floor(), ledge(0.25, 0.0));
    let [floor, top] =
        [&floor, &top].map(|bytes| body(Mesh::from_bytes(bytes).unwrap(), Vec3::ZERO));
    let mut source = Source::seeded(3);
    for case in 0..crate::cases(1500) {
        let (is_ledge, size) = (case % 3 == 0, source.pick(&[0.05, 0.3, 0.5]));
        let shape = source.prop(size);
        let stance =
            if is_ledge { source.stance(&[0.0]) } else { source.stance(&[0.0, 2.0, 40.0]) };
        let reach = reach_down(shape, stance);
        let sunk = if is_ledge { size / 20.0 } else { reach * source.between(0.01, 0.9) };
        let x = if is_ledge {
            // It hangs over the edge by less than it is sunk, or by more.
            reach_down(shape, turn(Dir::Z, 90.0) * stance) - sunk * source.pick(&[0.5, 2.0, 6.0])
        } else {
            source.pick(&[0.0, 0.01, 0.3])
        };
        let start = Pose::new(point([x, reach - sunk, source.pick(&[0.0, 0.02, 0.6])]), stance);
        let (ground, mover) = (if is_ledge { top } else { floor }, body(shape, start));
        let motion = point([(); 3].map(|()| source.between(-0.3, 0.3)));

        let (sweep, mut hits) = (Sweep::new(mover, motion).unwrap(), [SweepHit::EMPTY; 256]);
        let hit = ground.sweep(sweep).unwrap();
        assert!(hit.normal.y() > Unit::ratio(9999, 10_000), "case {case}: {hit:?} for {mover:?}");
        assert_near(hit.depth, sunk, 2e-4 + sunk / 1000.0);
        let out = body(shape, Pose { position: start.position + hit.normal * hit.depth, ..start });
        assert!(float(ground.nearest(out, Real::MAX).unwrap().distance) > -2e-4 - sunk / 1000.0);
        for hit in ground
            .sweep_all(sweep, &mut hits)
            .iter()
            .filter(|hit| hit.status.started_inside() && !is_ledge)
        {
            assert_along(hit.normal, Dir::Y);
        }
        let impact =
            ground.impact(Flight::new(mover, motion, Dir::X, Turns::HALF).unwrap()).unwrap();
        assert_along(impact.normal, Dir::Y);
        assert_near(impact.depth, sunk, 2e-4 + sunk / 1000.0);
    }
}
