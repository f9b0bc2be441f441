//! Scaled instances, against the same geometry cooked at that size.

use crate::answers::{Answers, Question};
use crate::dice::Dice;
use crate::rollback::{bytes_of, open};
use crate::world::{COOKED, alone, cooked_by_key};
use samehit::*;

const ONE: Vec3 = vec3!(1, 1, 1);

impl Dice {
    /// Even or not, and mirrored on any axes.
    pub fn scale(&mut self) -> Vec3 {
        let factor = |dice: &mut Self| {
            let any = real!(0.3) + dice.length(real!(3));
            dice.pick(&[real!(1), real!(2), real!(0.5), any, any])
        };
        let even = self.one_in(3).then(|| factor(self));
        let signed = |()| even.unwrap_or_else(|| factor(self)) * self.pick(&[1, 1, -1]);
        Vec3::from([(); 3].map(signed))
    }
}

/// To the nearest step, with ties away from zero.
pub fn times(point: Vec3, scale: Vec3) -> Vec3 {
    let (point, scale) = (point.to_bits().map(f64::from), scale.to_bits().map(f64::from));
    Vec3::from_bits([0, 1, 2].map(|axis| (point[axis] * scale[axis] / 65_536.0).round() as i32))
}

fn is_mirror(scale: Vec3) -> bool {
    scale.to_bits().iter().filter(|&&factor| factor < 0).count() % 2 == 1
}

fn cook_at(field: &Heightfield, scale: Vec3, tree: TreeKind) -> Vec<u8> {
    let facets: Vec<_> = field.triangles().collect();
    let order = if is_mirror(scale) { [0, 2, 1] } else { [0, 1, 2] };
    let corners = facets.iter().flat_map(|facet| order.map(|at| times(facet.corners[at], scale)));
    let (mut vertices, mut numbers) = (vec![], vec![]);
    for corner in corners {
        let known = vertices.iter().position(|&vertex| vertex == corner);
        numbers.push(known.unwrap_or(vertices.len()) as u32);
        vertices.extend(known.is_none().then_some(corner));
    }
    let materials: Vec<_> = facets.iter().map(|facet| facet.material).collect();
    let builder = MeshBuilder::new(&vertices, numbers.as_chunks().0);
    builder.materials(&materials).tree(tree).build().unwrap()
}

/// Flat steps with ramps between them, so that no fold is near the limit of being one.
fn hills(dice: &mut Dice, side: usize) -> Vec<u8> {
    let heights: Vec<_> = (0..side * side).map(|_| real!(0.5) * dice.below(3) as i32).collect();
    let materials: Vec<_> = (0..(side - 1) * (side - 1)).map(|_| dice.below(9) as u16).collect();
    let builder = HeightfieldBuilder::from_heights(&heights, side, [real!(0.5); 2]);
    builder.materials(&materials).build().unwrap()
}

/// Ground holds all that is under it, which the twin does not.
fn assert_same([instance, twin]: [Shape; 2], is_ground: bool, dice: &mut Dice, hits: &mut u32) {
    let pose = dice.pose();
    let [instance, twin] = [instance, twin].map(|it| alone(Collider::new(it).at(pose)));
    for question in [(); 12].map(|()| Question::new(dice)) {
        let (found, mut expected) = (question.ask(&instance), question.ask(&twin));
        if is_ground {
            expected.point = (expected.point.0, found.point.1, found.point.2.clone());
        }
        *hits += u32::from(expected.sweep.1);
        assert_eq!(found, expected, "{question:?} of {instance:?}");
    }
}

#[test]
fn a_scaled_mesh_or_heightfield_gives_the_bits_of_the_mesh_cooked_at_that_scale() {
    let mut hits = 0;
    for seed in 0..crate::cases(60) {
        let mut dice = Dice::new(seed);
        let (field, scale) = (hills(&mut dice, 7), dice.scale());
        let field = Heightfield::from_bytes(&field).unwrap();
        let twin = cook_at(&field, scale, TreeKind::Aabb);
        let twin = Shape::from_bytes(&twin).unwrap();

        let mesh = cook_at(&field, ONE, dice.pick(TreeKind::ALL));
        let terrain = TerrainBuilder::new(field).build().unwrap();

        for source in [&mesh[..], field.as_bytes(), &terrain] {
            let source = Shape::from_bytes(source).unwrap();
            let instance = source.scaled(scale).unwrap();
            assert_eq!((instance.key(), instance.bounds()), (source.key(), twin.bounds()));
            let is_ground = !matches!(source, Shape::Mesh(_));
            assert_same([instance, twin], is_ground, &mut dice, &mut hits);
            let placed = [source, instance].map(|it| Placed::new(it, Vec3::ZERO).unwrap());
            for point in [(); 9].map(|()| vec3!(1.5, 0.5, 1.5) + dice.point(real!(2))) {
                let holds = placed[1].contains(times(point, scale));
                assert!(!is_ground || holds == placed[0].contains(point), "{seed}");
            }
        }
    }
    assert!(hits > 200, "{hits}");
}

/// A corner moves by up to half a step as it is rounded, which is far more than a step of the geometry
/// as it was cooked when the scale is small.
#[test]
fn no_ray_passes_between_the_triangles_of_a_mesh_at_any_scale() {
    for seed in 0..crate::cases(40) {
        let mut dice = Dice::new(seed);
        let field = hills(&mut dice, 9);
        let field = Heightfield::from_bytes(&field).unwrap();
        let mesh = cook_at(&field, ONE, TreeKind::Wide);
        let scale = dice.scale() * dice.pick(&[real!(0.001), real!(0.07), real!(1), real!(500)]);
        let twin = cook_at(&field, scale, TreeKind::Aabb);
        let twin = Mesh::from_bytes(&twin).unwrap();
        let [expected, of_mesh, of_field] = [
            twin.into(),
            Shape::from_bytes(&mesh).unwrap().scaled(scale).unwrap(),
            Shape::from(field).scaled(scale).unwrap(),
        ]
        .map(|shape| Placed::new(shape, Vec3::ZERO).unwrap());
        for [a, b, _] in twin.triangles().map(|facet| facet.corners) {
            let (through, far) = (dice.pick(&[a, a, (a + b) / 2]), dice.pick(&[1, 1, 9000]));
            let span = dice.point(Real::from_int(far) / 2);
            let ray = Ray::between(through - span, through + span * dice.pick(&[0, 1]));
            let all = |it: &Placed| it.raycast_all(ray, &mut [RayHit::EMPTY; 64]).to_vec();
            assert_eq!([all(&of_mesh), all(&of_field)], [all(&expected), all(&expected)]);
        }
    }
}

/// Within both answers' errors, and that of rounding the twin's corners.
fn assert_close(found: &Answers, expected: &Answers, question: &Question) {
    let limit = MAX_ERROR * 2 + Real::from_bits(4);
    let gaps = |it: &Answers| [it.nearest.0, it.point.0].map(|near| near.map(|it| it.distance));
    for (found, expected) in gaps(found).into_iter().zip(gaps(expected)) {
        let are_close = found.zip(expected).is_none_or(|(a, b)| (a - b).abs() <= limit);
        assert!(are_close, "{found:?} and {expected:?} for {question:?}");
    }
    let is_plain = expected.nearest.0.is_some_and(|near| near.distance.abs() > limit);
    assert!(!is_plain || found.overlap.0 == expected.overlap.0, "{question:?}");
}

#[test]
fn a_scaled_hull_or_compound_is_within_the_error_of_one_built_at_that_scale() {
    let (mut hits, mut near) = (0, 0);
    for seed in 0..crate::cases(120) {
        let mut dice = Dice::new(seed);
        let (scale, hull) = (dice.scale(), Hull::from_bytes(&COOKED[2]).unwrap());
        let corners: Vec<_> = hull.vertices().map(|corner| times(corner, scale)).collect();
        let twin_hull = HullBuilder::new(&corners).build().unwrap();
        let (half, places) = (vec3!(1, 0.25, 0.5), [(); 2].map(|()| dice.point(real!(2))));
        let compound = |hull: Shape, scale| {
            let block = Cuboid::new(times(half, scale).abs()).unwrap().into();
            let [a, b] = places.map(|place| Pose::from(times(place, scale)));
            CompoundBuilder::new(&[(hull, a), (block, b)]).build().unwrap()
        };
        let plain = compound(hull.into(), ONE);
        let twin = compound(Shape::from_bytes(&twin_hull).unwrap(), scale);
        let of_scaled_parts = compound(Shape::from(hull).scaled(scale).unwrap(), scale);
        let opened = |bytes| Shape::from_bytes(bytes).unwrap();
        for (instance, twin) in [
            (Shape::from(hull).scaled(scale).unwrap(), opened(&twin_hull)),
            (opened(&plain).scaled(scale).unwrap(), opened(&twin)),
            (opened(&of_scaled_parts), opened(&twin)),
        ] {
            let pose = dice.pose();
            let scenes = [instance, twin].map(|it| alone(Collider::new(it).at(pose)));
            let exact = scenes[1].placed(Id(1)).unwrap();
            for question in [(); 4].map(|()| Question::unlimited(&mut dice)) {
                let (found, (body, ..)) = (question.ask(&scenes[0]), question.probes());
                assert_close(&found, &question.ask(&scenes[1]), &question);
                near += u32::from(found.nearest.0.is_some());
                // What the instance is hit at lies on the twin.
                let is_plain = |status: Status| !status.started_inside();
                let ray = found.ray.0.filter(|hit| is_plain(hit.status)).map(|hit| hit.point);
                let stop = found.sweep.0.filter(|hit| is_plain(hit.status)).map(|hit| hit.position);
                let stopped = |at| Body::new(body.shape(), Pose::new(at, body.pose().rotation));
                let gaps = [
                    ray.map(|point| exact.project(point, Real::MAX)),
                    stop.map(|at| exact.nearest(stopped(at).unwrap(), Real::MAX)),
                ];
                for gap in gaps.into_iter().flatten() {
                    hits += 1;
                    assert!(gap.unwrap().distance.abs() <= MAX_ERROR * 3, "{gap:?} {question:?}");
                }
                let other = Placed::new(body.shape(), body.pose()).unwrap();
                let gap = |shape| other.nearest(Body::new(shape, pose).unwrap(), Real::MAX);
                let apart = gap(instance).unwrap().distance - gap(twin).unwrap().distance;
                assert!(apart.abs() <= MAX_ERROR * 3, "{apart} {question:?}");
            }
        }
    }
    assert!(hits > 150 && near > 300, "{hits} {near}");
}

#[test]
fn a_scale_that_a_shape_cannot_take_says_why() {
    let [mesh, _, hull, compound] = COOKED.each_ref().map(|it| Shape::from_bytes(it).unwrap());
    let (ball, uneven) = (Shape::from(Sphere::new(Real::ONE).unwrap()), vec3!(1, 2, 1));
    let block = Shape::from(Cuboid::new(vec3!(1, 2, 3)).unwrap());
    let turn = Pose::new(Vec3::ZERO, Rotation::from_bits([1, 0, 0, 3]).unwrap());
    let turned = CompoundBuilder::new(&[(block, Pose::IDENTITY), (block, turn)]).build().unwrap();
    let rounded = Hull::from_bytes(&COOKED[2]).unwrap().rounded(real!(0.1)).unwrap();
    let cells = VoxelsBuilder::new(real!(0.001), &[[0; 3]]).build().unwrap();
    let cone = Cone::new(Real::ONE, Real::ONE).unwrap();
    for (shape, scale, why) in [
        (mesh, vec3!(1, 0, 1), ScaleError::Zero),
        (hull.scaled(vec3!(0.001, 1, 1)).unwrap(), vec3!(0.001, 1, 1), ScaleError::Zero),
        (mesh, vec3!(8001, 1, 1), ScaleError::TooLarge),
        (mesh, vec3!(6000, 1, 6000), ScaleError::TooLarge),
        (block, vec3!(1, 1, 6000), ScaleError::TooLarge),
        (ball, uneven, ScaleError::UnevenOnRound),
        (rounded.into(), uneven, ScaleError::UnevenOnRound),
        (compound, uneven, ScaleError::UnevenOnRoundPart(0)),
        (Shape::from_bytes(&turned).unwrap(), uneven, ScaleError::UnevenOnTurnedPart(1)),
        (cone.into(), vec3!(1, -1, 1), ScaleError::MirroredCone),
        (Shape::from_bytes(&cells).unwrap(), vec3!(0.01, 1, 1), ScaleError::CellsTooSmall),
        (Points::new(&[Vec3::ZERO], Real::ONE).unwrap().into(), uneven, ScaleError::Points),
    ] {
        assert_eq!(shape.scaled(scale), Err(why.into()), "{shape:?}");
    }
    assert_eq!(ball.scaled(vec3!(-2, 2, 2)), Sphere::new(real!(2)).map(Shape::from));
    assert_eq!(block.scaled(vec3!(-2, 1, 0.5)), Cuboid::new(vec3!(2, 2, 1.5)).map(Shape::from));
    assert_eq!(mesh.scaled(vec3!(2, -4, 1)).unwrap().scaled(vec3!(0.5, -0.25, 1)), Ok(mesh));
}

#[test]
fn instances_share_one_geometry_and_come_back_from_a_snapshot() {
    let mut dice = Dice::new(3);
    let owned = COOKED.each_ref().map(|bytes| SharedShape::from_bytes(&bytes[..]).unwrap());
    let mut heap = HeapScene::with_capacity(60).unwrap();
    for id in 0..60 {
        let (source, scale) = (&owned[id % 4], dice.scale());
        let scale = if id % 4 == 3 { Vec3::splat(scale.x) } else { scale };
        let instance = source.scaled(scale).unwrap();
        if let Shape::Scaled(scaled) = instance.shape() {
            let place = |shape: Shape| shape.as_bytes().map(<[u8]>::as_ptr);
            assert_eq!((scaled.scale(), place(scaled.unscaled())), (scale, place(source.shape())));
        }
        heap.insert(Id(id as u32), Collider::new(instance).at(dice.pose())).unwrap();
    }
    let (bytes, mut fixed) = (bytes_of(&heap), FixedScene::<60>::new());
    fixed.restore(open(&bytes), cooked_by_key).unwrap();
    assert_eq!(bytes_of(&fixed), bytes);
    for question in [(); 10].map(|()| Question::new(&mut dice)) {
        assert_eq!(question.ask(&fixed), question.ask(&heap));
    }
    heap.set_shape(Id(0), owned[0].scaled(vec3!(9, 9, 9)).unwrap()).unwrap();
    assert_ne!(heap.checksum(), fixed.checksum());
    assert!(open(&bytes).diff(&open(&bytes_of(&heap))).is_some());
}
