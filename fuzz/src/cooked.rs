//! Stored bytes that were changed, with the checksum repaired, are refused or can be queried.

use samehit::TreeKind;
use samehit::conformance::Generator;
use samehit::robot::{Checker, Joint, Link, LinkFrame, Motion, Robot, RobotBuilder};
use samehit::spatial::{Cast, Reach, Search, Tree, TreeBuilder};
use samehit::{
    Aabb, CookedError, Digest, Dir, Edit, Error, Geometry, HeapScene, Id, Real, Shape, SharedShape,
    Snapshot, Wide,
};

use crate::questions::Questions;
use crate::world::{self, Soup, Source, collider, list, pick};

pub fn run(input: &[u8]) -> u64 {
    // The edits come first, so that the fuzzer can change them and keep the rest.
    let (edits, rest) = input.split_at(input.len().min(40));
    let (edits, random) = (&mut Generator::from_bytes(edits), &mut Generator::from_bytes(rest));
    let size = world::size(random, 27);
    let forge = &mut |bytes: Result<Vec<u8>, Error>| forge(bytes.unwrap(), edits);
    let outcome = match random.below(10) {
        0 => shape(forge(world::hull(random, size)), size, random),
        1 => shape(forge(world::heightfield(random, size)), size, random),
        2 => shape(forge(world::compound(random, size)), size, random),
        3 => tree(forge, size, random),
        4 => snapshot(forge, size, random),
        5 => robot(forge, size, random),
        8 => shape(forge(world::voxels(random, size)), size, random),
        9 => shape(forge(world::terrain(random, size)), size, random),
        _ => {
            let bytes = Soup::new(random, size, 30).cook(pick(random, TreeKind::ALL), random);
            shape(forge(bytes), size, random)
        }
    };
    outcome.unwrap_or_else(|error| Digest::of(error.to_string().as_str()))
}

type Forge<'f> = &'f mut dyn FnMut(Result<Vec<u8>, Error>) -> Vec<u8>;

fn forge(mut bytes: Vec<u8>, random: &mut Generator) -> Vec<u8> {
    const BODY: usize = 24;
    for _ in 0..=random.below(4) {
        let place =
            |random: &mut Generator| BODY + random.below((bytes.len() - BODY) as u32) as usize;
        let (at, other) = (place(random), place(random));
        match random.below(16) {
            0 => bytes.resize(at + 1 + 4 * random.below(8) as usize, 0),
            1 | 2 => bytes.swap(at, other),
            3 | 4 => bytes[at] = bytes[other],
            5..=7 => bytes[at] ^= 1 << random.below(8),
            8 | 9 => bytes[at] = bytes[at].wrapping_add(pick(random, &[1, 255])),
            10 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xFF),
            11 => bytes[at..].iter_mut().take(12).for_each(|byte| *byte = 0),
            _ => bytes[at] = random.bits() as u8,
        }
    }
    let length = bytes.len() as u32;
    bytes[8..12].copy_from_slice(&length.to_le_bytes());
    let checksum = Digest::new().add_bytes(&bytes[..12]).add_bytes(&bytes[16..]).finish() as u32;
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    let envelope = Shape::from_bytes(&bytes).err();
    assert_ne!(envelope, Some(CookedError::Corrupt.into()), "the checksum was not repaired");
    bytes
}

/// Uses the shape as a collider and as a query.
fn shape(bytes: Vec<u8>, size: Real, random: &mut Generator) -> Result<u64, Error> {
    let mut forged = SharedShape::from_bytes(bytes)?;
    if random.one_in(4) {
        forged = forged.scaled(world::scale(random))?;
    }
    for edit in [Edit::Fill(world::cell(random, 3), 0), Edit::Height([1, 0], random.real(size))] {
        // Most shapes refuse it, and stay as they are.
        forged.edit(&[edit]).ok();
    }
    let mut scene = HeapScene::with_capacity(2)?;
    scene.insert(Id(0), collider(forged.clone(), random.pose(size), 0))?;
    scene.insert(Id(1), collider(random.convex(size).into(), random.pose(size), 0))?;
    let questions = Questions::new(random, size);
    Ok(Digest::of(&[questions.ask(&scene), questions.with_shape(forged.shape()).ask(&scene)]))
}

fn tree(forge: Forge, size: Real, random: &mut Generator) -> Result<u64, Error> {
    let any_box = |random: &mut Generator| Aabb::around(random.vec3(size), random.vec3(size).abs());
    let boxes = list(random, 40, any_box);
    let bytes = forge(TreeBuilder::new(&boxes).tree(pick(random, TreeKind::ALL)).build());
    let tree = Tree::from_bytes(&bytes)?;

    let mut sum = 0_u64;
    let mut visit = |item: u32| {
        assert!((item as usize) < tree.len());
        sum += u64::from(item);
        true
    };
    let query = any_box(random);
    tree.overlap(&query, &mut visit);
    tree.nearest(&query, size, |item| visit(item).then_some(size));
    tree.cast(&Cast::segment(query.min, query.max), Reach::ALL, |item| {
        visit(item).then_some(Reach::ALL)
    });
    Ok(sum)
}

fn snapshot(forge: Forge, size: Real, random: &mut Generator) -> Result<u64, Error> {
    let mut scene = HeapScene::with_capacity(6)?;
    let shapes = list(random, 6, |random| Source::new(random, size).with_any_tree(random));
    for (id, shape) in (0..).zip(&shapes) {
        scene.insert(Id(id), collider(shape.clone(), random.pose(size), random.bits()))?;
    }
    let mut buffer = vec![0; scene.snapshot_len()];
    let (honest, checksum) = (scene.snapshot(&mut buffer)?, scene.checksum());
    let bytes = forge(Ok(honest.as_bytes().to_vec()));
    let forged = Snapshot::from_bytes(&bytes)?;

    let geometry = |key| shapes.iter().find(|shape| shape.shape().key() == Some(key)).cloned();
    let restored = scene.restore(forged, geometry);
    assert!(restored.is_ok() || scene.checksum() == checksum, "a failed restore changed the scene");
    Ok(Digest::of(&(honest.diff(&forged), Questions::new(random, size).ask(&scene))))
}

fn robot(forge: Forge, size: Real, random: &mut Generator) -> Result<u64, Error> {
    let (size, limit) = (size.min(Real::from_int(8)), Wide::from_int(4));
    let hull = world::hull(random, size)?;
    let hull = [(Shape::from_bytes(&hull)?, random.pose(size))];
    let shapes = [(); 3].map(|()| [(random.convex(size), random.pose(size))]);
    let follower = Joint::continuous("c", random.dir()).mimicking(1, Wide::HALF, Wide::ONE);
    let links = [
        Link::root("0", &shapes[0]),
        Link::new("1", 0, Joint::revolute("a", Dir::Z, -limit, limit).at(random.pose(size)), &hull),
        Link::new("2", 1, Joint::prismatic("b", random.dir(), -limit, limit), &shapes[1]),
        Link::new("3", 2, follower.at(random.pose(size)), &shapes[2]),
    ];
    let bytes = forge(RobotBuilder::new(&links).build());
    let robot = Robot::from_bytes(&bytes)?;

    let mut state = || robot.joints().map(|_| Wide::from(random.real(Real::ONE * 4))).collect();
    let (from, to): (Vec<_>, Vec<_>) = (state(), state());
    let (checker, mut frames) = (Checker::new(robot), vec![LinkFrame::EMPTY; robot.link_count()]);
    let posture = checker.posture(&from, &mut frames)?;
    let at_rest = Digest::of(&(posture.collides(), posture.clearance()));
    Ok(Digest::of(&(at_rest, checker.advance(&mut Motion::new(&from, &to), 20, &mut frames)?)))
}
