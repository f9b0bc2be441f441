//! Stored bytes: old files still open, damage is named, and nothing that opens can do harm.

use samehit::spatial::{Cast, Reach, Search, Tree, TreeBuilder};
use samehit::{
    Aabb, CookedError, Error, Heightfield, HeightfieldBuilder, Hull, HullBuilder, Mesh, Placed,
    Pose, Real, Shape, TreeKind, Vec3, real, vec3,
};

use crate::answers::{Probe, assert_alike};
use crate::support::{NODES, Random, Soup, TREE, config, repair_checksum};

/// Written by version 1 of each format from the inputs below. Never write them again.
const MESHES: [(TreeKind, &[u8]); 4] = [
    (TreeKind::Wide, include_bytes!("fixtures/wide-1.bin")),
    (TreeKind::Aabb, include_bytes!("fixtures/aabb-1.bin")),
    (TreeKind::Compressed, include_bytes!("fixtures/compressed-1.bin")),
    (TreeKind::BoxTree, include_bytes!("fixtures/boxtree-1.bin")),
];
const HEIGHTFIELD: &[u8] = include_bytes!("fixtures/heightfield-1.bin");
const BOXES: &[u8] = include_bytes!("fixtures/boxes-1.bin");
const SMALL_HULL: &[u8] = include_bytes!("fixtures/small-hull-1.bin");
const LARGE_HULL: &[u8] = include_bytes!("fixtures/large-hull-1.bin");

fn soup() -> Soup {
    Soup::ground(6, 11)
}

fn mesh_bytes(kind: TreeKind) -> Vec<u8> {
    soup().builder().tree(kind).materials(&Vec::from_iter(100..172)).build().unwrap()
}

fn heightfield_bytes() -> Vec<u8> {
    let samples: Vec<_> = (0..49u16).map(|i| i.wrapping_mul(40_503)).collect();
    let (holes, materials): (Vec<_>, Vec<_>) = (0..36).map(|cell| (cell % 7 == 3, cell)).unzip();
    HeightfieldBuilder::new(&samples, 7, [real!(1); 2])
        .holes(&holes)
        .materials(&materials)
        .build()
        .unwrap()
}

fn boxes_bytes(kind: TreeKind) -> Vec<u8> {
    TreeBuilder::new(&Vec::from_iter(soup().corners().map(Aabb::from_points)))
        .tree(kind)
        .build()
        .unwrap()
}

/// Points on a paraboloid, so that each is a vertex of their hull.
fn bowl(half: i32) -> Vec<Vec3> {
    let point = |x: i32, z: i32| Vec3::from_bits([x << 14, (x * x + z * z) << 11, z << 14]);
    (-half..=half).flat_map(|x| (-half..=half).map(move |z| point(x, z))).collect()
}

fn probes(count: usize) -> Vec<Probe> {
    Probe::scattered(&soup().vertices, real!(0.3), count)
}

#[test]
fn files_of_version_one_still_open_and_answer() {
    for (kind, stored) in MESHES {
        let fresh = mesh_bytes(kind);
        let [old, new] = [stored, &fresh].map(|bytes| Mesh::from_bytes(bytes).unwrap());
        assert_eq!((old.tree(), old.key()), (kind, new.key()));
        assert!(assert_alike(&[new.into(), old.into()], Pose::IDENTITY, &probes(30)) > 10);
    }
    let fresh = heightfield_bytes();
    let [old, new] = [HEIGHTFIELD, &fresh].map(|bytes| Heightfield::from_bytes(bytes).unwrap());
    assert_eq!(old.key(), new.key());
    assert!(assert_alike(&[new.into(), old.into()], Pose::IDENTITY, &probes(30)) > 5);
    let mut found = Vec::new();
    let post = Aabb::new(vec3!(2.5, -1, 1.5), vec3!(2.5, 9, 1.5));
    Tree::from_bytes(BOXES).unwrap().overlap(&post, |index| (found.push(index), true).1);
    found.sort_unstable();
    assert_eq!(found, [16, 17]);
}

/// Between them they have both widths of a coordinate and of an index, with normals and without.
#[test]
fn hulls_of_version_one_still_open_and_answer() {
    let (small, large) = (bowl(1), bowl(8));
    for (stored, builder, points) in [
        (SMALL_HULL, HullBuilder::new(&small), &small),
        (LARGE_HULL, HullBuilder::new(&large).compact(), &large),
    ] {
        let fresh = builder.build().unwrap();
        let [old, new] = [stored, &fresh].map(|bytes| Hull::from_bytes(bytes).unwrap());
        assert_eq!((old.key(), old.vertex_count() as usize), (new.key(), points.len()));
        let probes = Probe::scattered(points, real!(0.3), 30);
        assert!(assert_alike(&[new.into(), old.into()], Pose::IDENTITY, &probes) > 5);
    }
}

#[test]
fn truncated_corrupt_and_newer_bytes_say_which_they_are() {
    let whole = mesh_bytes(TreeKind::Compressed);
    let fault = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = whole.clone();
        change(&mut bytes);
        Mesh::from_bytes(&bytes).unwrap_err()
    };
    let forged =
        |at: usize, value: u8| fault(&|bytes| (bytes[at] = value, repair_checksum(bytes)).1);
    let truncated = CookedError::Truncated { found: 200, needed: whole.len() as u32 };
    assert_eq!(fault(&|bytes| bytes.truncate(200)), truncated.into());
    assert_eq!(fault(&|bytes| bytes[300] ^= 1), CookedError::Corrupt.into());
    assert_eq!(forged(6, 2), CookedError::Newer.into(), "a later version");
    assert_eq!(forged(TREE, 99), CookedError::Newer.into(), "a later kind of tree");
    let looped = fault(&|bytes| {
        (bytes[NODES + 7..][..4].copy_from_slice(&[0x3f, 0, 0, 0]), repair_checksum(bytes)).1
    });
    assert_eq!(looped, CookedError::Malformed.into(), "a link back to the root");
    assert_eq!(Heightfield::from_bytes(&whole), Err(CookedError::WrongKind.into()));
    assert!(Mesh::from_bytes(&[&whole[..], &[0xff; 5]].concat()).is_ok(), "padding after the end");
}

/// Changes a few bytes, often in the header, and repairs the checksum. Gives how many copies opened.
fn forgeries(original: &[u8], open: impl Fn(&[u8]) -> Result<(), Error>) -> usize {
    let mut random = Random(13);
    let forge = |_: &u32| {
        let mut bytes = original.to_vec();
        for _ in 0..1 + random.below(3) {
            let end = [NODES + 16, bytes.len() / 2, bytes.len()][random.below(3)];
            let at = 24 + random.below(end - 28);
            match random.below(3) {
                0 => bytes[at] ^= 1 << random.below(8),
                1 => bytes[at] = random.below(256) as u8,
                _ => bytes[at..at + 4]
                    .copy_from_slice(&[0, i32::MAX, i32::MIN, -1][random.below(4)].to_le_bytes()),
            }
        }
        repair_checksum(&mut bytes);
        open(&bytes).is_ok()
    };
    (0..config(150).cases).filter(forge).count()
}

#[test]
fn forged_surfaces_that_open_cannot_panic_or_loop() {
    let probes = probes(2);
    let query = |bytes: &[u8]| {
        let shape = Shape::from_bytes(bytes)?;
        if let Shape::Mesh(mesh) = shape {
            mesh.each_box_at(2, |_| {});
            mesh.slowdown();
        }
        let placed = Placed::new(shape, Pose::IDENTITY)?;
        probes.iter().for_each(|probe| _ = probe.answers(&placed));
        Ok(())
    };
    for bytes in TreeKind::ALL.iter().map(|&kind| mesh_bytes(kind)).chain([heightfield_bytes()]) {
        assert!(forgeries(&bytes, query) > 10);
    }
}

#[test]
fn forged_trees_that_open_visit_no_more_boxes_than_they_hold() {
    let everything = Cast {
        from: vec3!(-32000, 1, 32000),
        to: vec3!(32000, 0, -32000),
        extent: vec3!(32000, 32000, 32000),
    };
    let search = |bytes: &[u8]| {
        let (tree, mut visits) = (Tree::from_bytes(bytes)?, [0; 2]);
        tree.cast(&everything, Reach::ALL, |_| (visits[0] += 1, Some(Reach::ALL)).1);
        tree.nearest(&Aabb::from_points([everything.from]), Real::MAX, |_| {
            (visits[1] += 1, Some(Real::MAX)).1
        });
        assert!(visits.iter().all(|&visits| visits <= tree.len()));
        Ok(())
    };
    for &kind in TreeKind::ALL {
        assert!(forgeries(&boxes_bytes(kind), search) > 10);
    }
}

#[test]
fn a_patch_must_match_its_leaf_and_hold_its_corners() {
    let whole = mesh_bytes(TreeKind::Wide);
    let patch = TREE + u32::from_le_bytes(whole[40..44].try_into().unwrap()) as usize;
    let forged = |at: usize, value: u8| {
        let mut bytes = whole.clone();
        bytes[at] = value;
        repair_checksum(&mut bytes);
        Mesh::from_bytes(&bytes).err()
    };
    let malformed = Some(CookedError::Malformed.into());
    assert_eq!(forged(patch, whole[patch] - 1), malformed, "a triangle fewer");
    assert_eq!(forged(patch, whole[patch] - 16), malformed, "a vertex fewer");
    assert_eq!(forged(patch, whole[patch] | 0xf0), malformed, "too many vertices");
    assert_eq!(forged(44, 1), malformed, "tables under a wide tree");
    assert_eq!(forged(patch + 1, 0xff), None, "a wrong size only culls wrongly");
}
