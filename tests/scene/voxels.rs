//! Voxels, against a box for each cell.

use std::collections::{BTreeMap, BTreeSet};

use crate::answers::Question;
use crate::dice::Dice;
use crate::scaled::times;
use crate::world::alone;
use samehit::*;

pub type Cells = BTreeMap<[i32; 3], u8>;

/// From `-half` to `half` on each axis.
pub fn any_cell(dice: &mut Dice, half: i32) -> [i32; 3] {
    [(); 3].map(|()| dice.below(2 * half as u32 + 1) as i32 - half)
}

/// Clumps, and cells on their own.
pub fn clumps(dice: &mut Dice, half: i32) -> Cells {
    let mut cells = Cells::new();
    for _ in 0..1 + dice.below(12) {
        let middle = any_cell(dice, half - 1);
        for _ in 0..dice.pick(&[1, 10, 60]) {
            let step = any_cell(dice, 1);
            cells.insert([0, 1, 2].map(|axis| middle[axis] + step[axis]), dice.below(4) as u8);
        }
    }
    cells
}

pub fn build(cells: &Cells, width: Real, half: i32) -> Vec<u8> {
    let (filled, materials): (Vec<_>, Vec<_>) = cells.iter().map(|(&at, &it)| (at, it)).unzip();
    let builder = VoxelsBuilder::new(width, &filled).materials(&materials);
    builder.bounds([-half; 3], [half; 3]).build().unwrap()
}

/// In the order of the voxels' parts, which breaks ties.
fn boxes(cells: &Cells, width: Vec3) -> (Vec<u8>, Vec<[i32; 3]>) {
    let mut order: Vec<_> = cells.keys().copied().collect();
    order.sort_by_key(|&[i, j, k]| [k, j, i]);
    let block = Shape::from(Cuboid::new(width.abs() / 2).unwrap());
    let place = |&[i, j, k]: &[i32; 3]| times(Vec3::from_ints(i, j, k), width) + width / 2;
    let parts: Vec<_> = order.iter().map(|cell| (block, place(cell).into())).collect();
    (CompoundBuilder::new(&parts).build().unwrap(), order)
}

#[test]
fn voxels_are_hit_where_their_separate_boxes_are() {
    let mut counts = [0; 5];
    for seed in 0..crate::cases(150) {
        let mut dice = Dice::new(seed);
        let (width, half) = dice.pick(&[(real!(1), 3), (real!(0.5), 9), (real!(0.125), 40)]);
        let scale = [(); 3].map(|()| dice.pick(&[real!(1), real!(-1), real!(1.5), real!(-0.75)]));
        let scale = dice.pick(&[Vec3::splat(Real::ONE), scale.into()]);
        let (cells, pose) = (clumps(&mut dice, half), dice.pose());
        let (bytes, (twin, order)) = (build(&cells, width, half), boxes(&cells, scale * width));
        let voxels = Voxels::from_bytes(&bytes).unwrap();
        assert_eq!(voxels.filled().collect::<Cells>(), cells);
        let shapes =
            [Shape::from(voxels).scaled(scale).unwrap(), Shape::from_bytes(&twin).unwrap()];
        let [ours, twin] = shapes.map(|shape| alone(Collider::new(shape).at(pose)));
        let exact = twin.placed(Id(1)).unwrap();
        for question in [(); 10].map(|()| Question::unlimited(&mut dice)) {
            let (found, expected) = (question.ask(&ours), question.ask(&twin));
            let (body, context) = (question.probes().0, format!("seed {seed}: {question:?}"));
            assert_eq!((&found.overlap, found.point.1), (&expected.overlap, expected.point.1));
            let distance = |hit: Option<RayHit>| hit.map(|hit| (hit.distance, hit.point));
            assert_eq!(distance(found.ray.0), distance(expected.ray.0), "{context}");
            assert_eq!(found.ray.1, expected.ray.1, "{context}");
            for (ours, theirs) in
                [(found.nearest.0, expected.nearest.0), (found.point.0, expected.point.0)]
            {
                let cell = ours.map(|it| (voxels.cell_of(it.part.unwrap()), it.distance));
                let block = theirs.map(|it| (order[it.part.unwrap() as usize], it.distance));
                assert_eq!(cell, block, "{context}");
                assert!(
                    ours.zip(cell).is_none_or(|(it, at)| it.material == u16::from(cells[&at.0]))
                );
            }
            let is_clear = exact.nearest(body, MAX_ERROR).is_none();
            if is_clear {
                // The boxes may stop a mover that only brushes the solid, at a seam.
                let stop = |hit: Option<SweepHit>| hit.map_or(Real::MAX, |hit| hit.distance);
                assert!(stop(found.sweep.0) >= stop(expected.sweep.0), "{context}");
                let end = found.sweep.0.map_or(question.probes().2.end(), |hit| hit.position);
                for share in 0..=8 {
                    let start = body.pose().position;
                    let at = start + (end - start) / 8 * share;
                    let moved = Body::new(body.shape(), Pose::new(at, body.pose().rotation));
                    let deep = exact.nearest(moved.unwrap(), -MAX_ERROR * 2);
                    assert!(deep.is_none(), "{context}");
                }
                counts[0] += u32::from(expected.sweep.1);
                counts[1] +=
                    u32::from(expected.sweep.1 && stop(found.sweep.0) == stop(expected.sweep.0));
                let fraction = |hit: Option<Impact>| hit.map(|hit| hit.fraction);
                counts[2] += u32::from(fraction(found.impact) != fraction(expected.impact));
            }
            let is_deep = exact.nearest(body, -MAX_ERROR).is_some();
            assert!(!is_deep || !found.contacts.0.is_empty(), "{context}");
            assert!(found.contacts.0.is_empty() || !expected.contacts.0.is_empty(), "{context}");
            counts[3] += u32::from(is_deep);
            counts[4] += u32::from(found.ray.1);
        }
    }
    let [hits, same, other_impacts, deep, rays] = counts;
    assert!(hits > 100 && 10 * same > 9 * hits && 10 * other_impacts < hits, "{counts:?}");
    assert!(deep > 40 && rays > 40, "{counts:?}");
}

#[test]
fn a_floor_of_voxels_has_no_seams() {
    let floor = (-12..12).flat_map(|i| (-12..12).flat_map(move |k| [[i, -1, k], [i, -2, k]]));
    let wall = (-12..12).flat_map(|k| (0..8).map(move |j| [11, j, k]));
    let cells: Vec<_> = floor.chain(wall).collect();
    for seed in 0..crate::cases(200) {
        let mut dice = Dice::new(seed);
        // The second is an odd number of steps.
        let width = dice.pick(&[real!(0.5), Real::from_bits(30_001)]);
        let bytes = VoxelsBuilder::new(width, &cells).build().unwrap();
        let room = Placed::new(Shape::from_bytes(&bytes).unwrap(), Vec3::ZERO).unwrap();
        let half = real!(0.2) + dice.length(real!(0.5));
        let shape = dice.pick(&[
            Shape::from(Sphere::new(half).unwrap()),
            Cuboid::new(Vec3::splat(half)).unwrap().into(),
            Capsule::new(half / 2, half - half / 2).unwrap().into(),
            Cylinder::new(half, half).unwrap().into(),
        ]);
        let resting = |sunk: Real, dice: &mut Dice| {
            Body::new(shape, Vec3 { y: half - sunk, ..dice.point(real!(2)) }).unwrap()
        };

        let body = resting(dice.length(real!(0.1)), &mut dice);
        let buffer = &mut [Manifold::EMPTY; 99];
        let manifolds = room.contacts_with(body, real!(0.02), buffer);
        assert!(!manifolds.is_empty() && manifolds.iter().all(|it| it.normal == Dir::Y), "{seed}");

        // It slides all the way to the wall.
        let body = resting(Real::ZERO, &mut dice);
        let motion = Vec3::new(real!(9), Real::ZERO, dice.length(real!(1)));
        let hit = room.sweep(Sweep::new(body, motion).unwrap()).unwrap();
        let gap = width * 11 - hit.position.x - body.shape().bounds().unwrap().max.x;
        assert!(hit.normal == -Dir::X && gap.abs() <= MAX_ERROR, "{seed}: {hit:?}");

        // A ray down a border between cells meets the top once, and leaves at the bottom.
        let top = Vec3::from_ints(dice.below(9) as i32, 0, -3) * width;
        let ray = Ray::between(top + vec3!(0, 1, 0), top - vec3!(0, 3, 0));
        let hit = room.raycast(ray).unwrap();
        assert_eq!((hit.point, hit.normal), (top, Dir::Y));
        assert!((room.ray_exit(ray, &hit).unwrap() - real!(1) - width * 2).abs() <= Real::STEP);
    }
}

#[test]
fn points_and_meshes_fill_the_cells_that_they_lie_in() {
    for seed in 0..crate::cases(40) {
        let (mut dice, width) = (Dice::new(seed), real!(0.25));
        let filled = |builder: VoxelsBuilder| {
            let words = &mut Vec::from_iter((0..builder.words_needed()).map(|_| EditWord::new()));
            let bytes = builder.build().unwrap();
            let voxels = Voxels::from_bytes(&bytes).unwrap();
            assert_eq!(builder.build_in(words), Ok(voxels));
            voxels.filled().map(|(cell, _)| cell).collect::<BTreeSet<_>>()
        };
        let points = [(); 9].map(|()| dice.point(real!(1.5)));
        let holding = |point: &Vec3| point.to_bits().map(|steps| steps >> 14);
        let expected = points.iter().map(holding).collect();
        assert_eq!(filled(VoxelsBuilder::from_points(width, &points)), expected);

        let hull = HullBuilder::new(&points).build().unwrap();
        let hull = Hull::from_bytes(&hull).unwrap();
        let vertices: Vec<_> = hull.vertices().collect();
        let faces = hull.faces().map(|face| Vec::from_iter(face).try_into().unwrap());
        let mesh = MeshBuilder::new(&vertices, &Vec::from_iter(faces)).build().unwrap();
        let mesh = Mesh::from_bytes(&mesh).unwrap();
        let builder = VoxelsBuilder::from_mesh(width, mesh);
        for (builder, shape) in [(builder, Shape::from(mesh)), (builder.solid(), hull.into())] {
            let (cells, shape) = (filled(builder), Placed::new(shape, Vec3::ZERO).unwrap());
            for cell in (0..14 * 14 * 14).map(|at| [at % 14, at / 14 % 14, at / 196].map(|n| n - 7))
            {
                let middle =
                    Vec3::from_ints(cell[0], cell[1], cell[2]) * width + Vec3::splat(width / 2);
                let meets = |grown: Real| {
                    let block = Cuboid::new(Vec3::splat(width / 2 + grown)).unwrap();
                    shape.overlaps(Body::new(block, middle).unwrap())
                };
                let is_filled = cells.contains(&cell);
                let check = if is_filled { MAX_ERROR * 2 } else { -MAX_ERROR * 2 };
                assert_eq!(meets(check), is_filled, "seed {seed}: {cell:?}");
            }
        }
    }
}

#[test]
fn a_cell_takes_about_a_bit_and_empty_space_next_to_nothing() {
    let full: Vec<_> = (0..1 << 18).map(|at| [at & 63, at >> 6 & 63, at >> 12]).collect();
    let bytes = |cells: &[[i32; 3]]| VoxelsBuilder::new(real!(0.1), cells).build().unwrap().len();
    assert!(8 * bytes(&full) < full.len() * 11 / 10);
    assert!(bytes(&[[-700; 3], [700; 3]]) < 5000);
}

#[test]
fn a_grid_past_its_limits_is_refused() {
    let build = |width, cells: &[[i32; 3]]| VoxelsBuilder::new(width, cells).build().err();
    assert_eq!(build(Real::from_bits(3), &[[0; 3]]), Some(EditError::CellSize.into()));
    assert_eq!(build(real!(1), &[]), Some(EditError::GridSize.into()));
    for far in [[65_536, 0, 0], [2000; 3], [i32::MAX; 3], [i32::MIN, 0, 0]] {
        assert_eq!(build(real!(0.01), &[[0; 3], far]), Some(EditError::GridSize.into()));
    }
    assert_eq!(build(real!(1), &[[16_000, 0, 0]]), Some(Error::ShapeTooLarge));
    let outside = VoxelsBuilder::new(real!(1), &[[0, 5, 0]]).bounds([0; 3], [4; 3]).build();
    assert_eq!(outside, Err(EditError::CellOutside([0, 5, 0]).into()));
}
