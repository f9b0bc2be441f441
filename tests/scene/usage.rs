//! Scenes as their users hold them, and what happens when they get something wrong.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::{Arc, Mutex};

use crate::dice::Dice;
use crate::world::{COOKED, cooked_by_key, shared, terrain};
use samehit::*;

fn ball(radius: Real) -> Sphere {
    Sphere::new(radius).unwrap()
}

fn down(x: i32) -> Ray {
    Ray::between(Vec3::from_ints(x, 9, 0), Vec3::from_ints(x, -9, 0))
}

#[test]
fn firmware_keeps_a_scene_in_a_static() {
    static SCENE: Mutex<FixedScene<16>> = Mutex::new(FixedScene::new());
    let mut scene = SCENE.lock().unwrap();
    scene.insert(Id(0), Collider::new(Mesh::from_bytes(&COOKED[0]).unwrap())).unwrap();
    scene.insert(Id(7), Collider::new(ball(real!(1))).at(vec3!(0, 2, 0))).unwrap();
    assert_eq!(
        scene.raycast(down(0), Filter::ALL).map(|hit| (hit.id, hit.distance)),
        Some((Id(7), real!(6)))
    );

    // A query's own shape need not live as long as the scene's.
    let bytes = HullBuilder::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).build().unwrap();
    let hand = Body::new(Hull::from_bytes(&bytes).unwrap(), vec3!(0, 2.5, 0)).unwrap();
    assert_eq!(*scene.overlapping(hand, Filter::ALL, &mut [Id(0); 4]), [Id(7)]);
}

#[test]
fn a_game_clones_its_scene_and_unloads_a_level() {
    fn resource<T: Send + Sync + Clone + 'static>(value: T) -> T {
        value
    }
    let bytes: Arc<[u8]> = terrain(3, |_, _| Real::ZERO).into();
    let mut scene = resource(HeapScene::with_capacity(2).unwrap());
    let level = SharedShape::from_bytes(bytes.clone()).unwrap();
    scene.insert(Id(1), Collider::new(level).with_static(true)).unwrap();
    scene.insert(Id(2), Collider::new(ball(real!(1))).at(vec3!(2, 3, 0))).unwrap();

    let saved = scene.clone();
    scene.retain(|_, collider| !collider.is_static);
    assert!(!scene.raycast_any(down(0), Filter::ALL) && scene.raycast_any(down(2), Filter::ALL));
    let hit = std::thread::spawn(move || saved.raycast(down(0), Filter::ALL)).join().unwrap();
    assert_eq!(hit.map(|hit| hit.id), Some(Id(1)));
    assert_eq!(Arc::strong_count(&bytes), 1, "the level's memory is free once the clone is gone");
}

#[test]
fn a_refused_change_names_its_cause_and_changes_nothing() {
    let mut scene = FixedScene::<12>::new();
    for id in 0..11 {
        scene
            .insert(Id(id), Collider::new(ball(real!(1))).at(Vec3::from_ints(3 * id as i32, 0, 0)))
            .unwrap();
    }
    let state = |scene: &FixedScene<12>| {
        let hits: Vec<_> = (0..40).map(|x| scene.raycast(down(x), Filter::ALL)).collect();
        (format!("{scene:?}"), hits)
    };
    let (before, spare, edge) =
        (state(&scene), Collider::new(ball(real!(1))), vec3!(15999.5, 0, 0));
    let unknown = Err(SceneError::UnknownId(Id(50)).into());
    assert_eq!(scene.insert(Id(3), spare), Err(SceneError::DuplicateId(Id(3)).into()));
    assert_eq!(scene.insert(Id(50), spare.at(edge)), Err(Error::OutsideWorld));
    assert_eq!(scene.set_pose(Id(3), edge), Err(Error::OutsideWorld));
    assert_eq!(scene.set_shape(Id(3), ball(real!(15999))), Err(Error::OutsideWorld));
    assert_eq!(
        scene.update(Id(3), |it| *it = it.with_enabled(false).at(edge)),
        Err(Error::OutsideWorld)
    );
    assert_eq!(
        scene.set_poses(&[(Id(1), Pose::IDENTITY), (Id(2), edge.into())]),
        Err(Error::OutsideWorld)
    );
    assert_eq!(scene.set_poses(&[(Id(1), Pose::IDENTITY), (Id(50), Pose::IDENTITY)]), unknown);
    assert_eq!(scene.set_pose(Id(50), Vec3::ZERO), unknown);
    assert_eq!(scene.remove(Id(50)).map(|_| ()), unknown);
    assert_eq!(scene.shift_origin(vec3!(-15990, 0, 0)), Err(SceneError::LeavesWorld(Id(4)).into()));
    assert_eq!(
        scene.shift_origin(Vec3::splat(Real::MIN)),
        Err(SceneError::LeavesWorld(Id(0)).into())
    );
    assert_eq!(state(&scene), before);

    scene.insert(Id(u32::MAX), spare).unwrap();
    let full = scene.insert(Id(50), spare).unwrap_err();
    assert_eq!(full, SceneError::Full { capacity: 12 }.into());
    assert!(full.to_string().contains("12"));
    assert_eq!(HeapScene::default().reserve(usize::MAX), Err(SceneError::CapacityLimit.into()));
    assert!(FixedScene::<0>::new().insert(Id(0), spare).is_err());
}

#[test]
fn a_full_scene_can_still_move() {
    let (mut dice, mut scene) = (Dice::new(5), FixedScene::<35>::new());
    (0..35).for_each(|id| scene.insert(Id(id), Collider::new(ball(real!(0.1)))).unwrap());
    for _ in 0..20_000 {
        let (id, position) = (Id(dice.below(35)), dice.point(real!(9000)));
        scene.set_pose(id, position).unwrap();
        assert_eq!(*scene.containing(position, Filter::ALL, &mut [Id(0); 2]), [id]);
    }
}

thread_local!(static ALLOCATIONS: Cell<u32> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> u32 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// Makes every kind of change and asks every kind of query.
fn exercise<S: Storage>(
    scene: &mut Scene<S>,
    convert: impl Fn(&Collider<Shape<'static>>) -> Collider<S::Geometry>,
) {
    let (mut dice, filter) = (Dice::new(3), Filter::ALL);
    for _ in 0..6 {
        scene.set_broad_phase(dice.broad_phase());
        (100..160).for_each(|id| scene.insert(Id(id), convert(&dice.collider())).unwrap());
        scene
            .set_poses(&std::array::from_fn::<_, 50, _>(|i| (Id(100 + i as u32), dice.pose())))
            .unwrap();
        scene.set_pose(Id(100), dice.pose()).and(scene.shift_origin(Vec3::X)).unwrap();
        scene.remove(Id(101)).unwrap();
        let (body, to) = (Body::new(dice.mover(), dice.pose()).unwrap(), dice.point(real!(9)));
        let (ray, sweep) = (Ray::between(-to, to), Sweep::new(body, to).unwrap());
        let flight = Flight::new(body, to, Dir::X, Turns::HALF).unwrap();
        let mut digest = Digest::new();
        digest.add(&scene.raycast(ray, filter)).add(&*scene.raycast_all(
            ray,
            filter,
            &mut [RayHit::EMPTY; 4],
        ));
        digest.add(&scene.sweep(sweep, filter)).add(&*scene.sweep_all(
            sweep,
            filter,
            &mut [SweepHit::EMPTY; 4],
        ));
        digest
            .add(&*scene.overlapping(body, filter, &mut [Id(0); 4]))
            .add(&scene.impact(flight, filter));
        digest.add(&*scene.nearest_k(body, Real::MAX, filter, &mut [Proximity::EMPTY; 4]));
        digest.add(&scene.project(to, Real::MAX, filter)).add(&scene.contains(to, filter));
        digest.add(&*scene.contacts(Real::HALF, &mut [Manifold::EMPTY; 99])).add(&scene.checksum());
        digest.add(&*scene.planar_contacts(Dir::Y, Real::ZERO, &mut [PlanarContact::EMPTY; 99]));
        digest.add(&Touches::<2000>::of(scene, Real::ZERO).unwrap());
        std::hint::black_box(digest);
        scene.retain(|id, _| id.0 < 100);
        let mut bytes = [0; 200];
        scene
            .insert(Id(5), convert(&Collider::new(Shape::from_bytes(&COOKED[2]).unwrap())))
            .unwrap();
        let snapshot = scene.snapshot(&mut bytes).unwrap();
        scene
            .restore(snapshot, |key| Some(convert(&Collider::new(cooked_by_key(key)?)).shape))
            .unwrap();
        scene.clear();
    }
}

#[test]
fn building_changing_and_querying_allocate_nothing() {
    assert_eq!(allocations_in(|| drop(std::hint::black_box(Box::new(1)))), 1);
    std::sync::LazyLock::force(&COOKED);
    let building = allocations_in(|| {
        let (points, mut out, mut scratch) =
            ([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z], [0; 4096], [0; 8192]);
        for &tree in TreeKind::ALL {
            let builder = MeshBuilder::new(&points, &[[0, 1, 2], [0, 2, 3], [0, 3, 1]]).tree(tree);
            let mut scene = FixedScene::<1>::new();
            scene
                .insert(Id(0), Collider::new(builder.build_into(&mut out, &mut scratch).unwrap()))
                .unwrap();
            assert!(scene.raycast_any(down(0), Filter::ALL));
        }
        HullBuilder::new(&points).build_into(&mut out, &mut scratch).unwrap();
    });
    assert_eq!(building, 0);
    assert_eq!(allocations_in(|| exercise(&mut FixedScene::<200>::new(), |&collider| collider)), 0);

    let mut level = FixedScene::<1>::new();
    let (points, mut buffer) = ([Vec3::X; 99], [Vec3::ZERO; Points::buffer_len(99)]);
    let indexing = allocations_in(|| {
        let cloud = Points::indexed(&points, Real::ONE, &mut buffer).unwrap();
        level.insert_all([(Id(0), Collider::new(cloud).with_static(true))]).unwrap();
        let scene = FixedScene::<1>::new().with_level(&level).unwrap();
        assert!(scene.clone().contains(Vec3::X, Filter::ALL));
    });
    assert_eq!(indexing, 0);

    let [mut scene, mut copy] = [(); 2].map(|()| HeapScene::with_capacity(200).unwrap());
    assert_eq!(allocations_in(|| exercise(&mut scene, shared)), 0);
    assert_eq!(allocations_in(|| copy.clone_from(&scene)), 0);
}

#[test]
fn position_and_rotation_are_set_each_without_the_other() {
    let mut scene = FixedScene::<4>::new();
    let plank = Cuboid::new(vec3!(3, 0.25, 0.25)).unwrap();
    let upright = Rotation::from_axis_angle(Dir::Z, Angle::QUARTER);
    scene.insert(Id(1), Collider::new(plank).at(vec3!(2, 0, 0))).unwrap();
    let drop =
        |scene: &FixedScene<4>, x| scene.raycast(down(x), Filter::ALL).map(|hit| hit.distance);
    scene.set_rotation(Id(1), upright).unwrap();
    assert_eq!((drop(&scene, 2), drop(&scene, 0)), (Some(real!(6)), None));
    scene.set_position(Id(1), vec3!(5, 1, 0)).unwrap();
    assert_eq!((drop(&scene, 5), drop(&scene, 2)), (Some(real!(5)), None));

    let before = scene.clone();
    assert_eq!(scene.set_position(Id(1), vec3!(0, 15999, 0)), Err(Error::OutsideWorld));
    assert!(scene.set_rotation(Id(2), upright).is_err() && scene == before);
}

#[test]
fn scenes_are_equal_and_hash_alike_whatever_their_past() {
    use std::hash::BuildHasher;
    let collider = |id: u32| Collider::new(ball(real!(1))).at(Vec3::from_ints(id as i32, 0, 0));
    let (mut first, mut second) = (HeapScene::default(), HeapScene::with_capacity(99).unwrap());
    first.reserve(20).unwrap();
    second.set_broad_phase(BroadPhase::hash(real!(2)).unwrap());
    (0..20).for_each(|id| first.insert(Id(id), collider(id)).unwrap());
    (0..30).rev().for_each(|id| second.insert(Id(id), collider(id)).unwrap());
    assert!(first != second);
    second.retain(|id, _| id.0 < 20);
    let hasher = std::hash::RandomState::new();
    assert!(first == second && hasher.hash_one(&first) == hasher.hash_one(&second));
    second.update(Id(7), |collider| collider.group = 1).unwrap();
    assert!(first != second && hasher.hash_one(&first) != hasher.hash_one(&second));
}

#[test]
fn a_ray_tells_how_it_was_made() {
    let ray = down(3);
    assert_eq!((ray.start(), ray.end()), (vec3!(3, 9, 0), vec3!(3, -9, 0)));
    assert_eq!((ray.length(), ray.direction()), (real!(18), Some(Dir::NEG_Y)));
    assert!(!ray.skips_back_faces() && ray.skip_back_faces().skips_back_faces());
    assert_eq!(Ray::between(Vec3::X, Vec3::X).direction(), None);
}

#[test]
fn a_game_digests_its_lists_and_long_tuples() {
    assert_eq!(Digest::of(&vec![Id(1), Id(2)]), Digest::of(&[Id(1), Id(2)][..]));
    let mut by_hand = Digest::new();
    (1..=8u32).for_each(|field| _ = by_hand.add(&field));
    assert_eq!(Digest::of(&(1u32, 2u32, 3u32, 4u32, 5u32, 6u32, 7u32, 8u32)), by_hand.finish());
}
