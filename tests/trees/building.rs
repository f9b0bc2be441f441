//! What the mesh builder keeps, what it refuses, and refitting.

use samehit::{
    Aabb, Error, Heuristic, Mesh, MeshBuilder, MeshError, Pose, Real, TreeKind, Vec3, real, vec3,
};

use crate::answers::{Probe, assert_alike};
use crate::support::{Random, Soup};

#[test]
fn every_triangle_and_material_comes_back_unchanged() {
    // The sizes cross each width of coordinate and of index.
    for (bits, count) in [(6, 1), (12, 90), (20, 700), (29, 22_000)] {
        let (mut random, corner) = (Random(3), Vec3::from_bits([1 << bits; 3]));
        let soup =
            Soup::unwelded((0..count).map(|_| [(); 3].map(|()| random.between(-corner, corner))));
        let materials: Vec<_> = (0..count).map(|i: u16| i.wrapping_mul(40_503)).collect();
        let bytes =
            soup.builder().tree(TreeKind::Compressed).materials(&materials).build().unwrap();
        let mut facets: Vec<_> = Mesh::from_bytes(&bytes).unwrap().triangles().collect();
        facets.sort_by_key(|facet| facet.triangle);
        assert!(facets.iter().map(|f| (f.corners, f.material)).eq(soup.corners().zip(materials)));
    }
}

#[test]
fn the_bytes_do_not_depend_on_what_the_buffers_held_or_where_they_lie() {
    let soup = Soup::ground(9, 2);
    for &kind in TreeKind::ALL {
        let builder = soup.builder().tree(kind);
        let mut out = vec![0xA5; builder.bytes_needed() + 1];
        let mut scratch = vec![0x5A; builder.scratch_needed() + 3];
        let mesh = builder.build_into(&mut out[1..], &mut scratch[3..]).unwrap();
        assert_eq!(mesh.as_bytes(), builder.build().unwrap(), "{kind:?}");
    }
}

#[test]
fn real_meshes_keep_to_their_sizes() {
    for soup in ["dungeon.obj", "mustard_bottle.obj"].into_iter().filter_map(Soup::real) {
        for (kind, most) in
            [(TreeKind::Compressed, 18), (TreeKind::BoxTree, 20), (TreeKind::Wide, 40)]
        {
            let length = soup.builder().tree(kind).build().unwrap().len();
            assert!(length <= most * soup.triangles.len(), "{kind:?} takes {length} bytes");
        }
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let vertices = [vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(0, 1, 0), vec3!(12000, 0, 16000.5)];
    let refusal = |builder: MeshBuilder, [out, scratch]: [usize; 2]| {
        let (mut out, mut scratch) = (vec![7; out], vec![7; scratch]);
        let error = builder.build_into(&mut out, &mut scratch).unwrap_err();
        assert!(out.iter().chain(&scratch).all(|&byte| byte == 7));
        error
    };
    let good = MeshBuilder::new(&vertices, &[[0, 1, 2]]);
    for (builder, error) in [
        (MeshBuilder::new(&vertices, &[]), MeshError::NoTriangles),
        (
            MeshBuilder::new(&vertices, &[[0, 1, 2], [0, 4, 1]]),
            MeshError::IndexOutOfRange { triangle: 1, index: 4, vertices: 4 },
        ),
        (
            MeshBuilder::new(&vertices, &[[0, 1, 3]]),
            MeshError::VertexTooFar { vertex: 3, units: 20_001 },
        ),
        (good.materials(&[1, 2]), MeshError::WrongLength { found: 2, needed: 1 }),
    ] {
        assert_eq!(refusal(builder, [999; 2]), Error::Mesh(error));
    }
    let (out, scratch) = (good.bytes_needed(), good.scratch_needed());
    assert_eq!(refusal(good, [out - 1, scratch]), Error::BufferTooSmall { needed: out });
    assert_eq!(refusal(good, [out, scratch - 1]), Error::ScratchTooSmall { needed: scratch });
}

#[test]
fn each_level_of_boxes_holds_every_triangle() {
    let soup = Soup::ground(20, 3);
    for &kind in TreeKind::ALL {
        let bytes = soup.builder().tree(kind).build().unwrap();
        let mesh = Mesh::from_bytes(&bytes).unwrap();
        let levels = [0, 2, 99].map(|depth| {
            let mut boxes = Vec::new();
            mesh.each_box_at(depth, |bounds| boxes.push(bounds));
            assert!(
                soup.corners()
                    .map(Aabb::from_points)
                    .all(|one| boxes.iter().any(|b| b.contains(&one)))
            );
            boxes
        });
        assert_eq!(levels[0], [mesh.bounds()]);
        assert!(1 < levels[1].len() && levels[1].len() < levels[2].len(), "{kind:?}");
    }
}

#[test]
fn the_median_heuristic_balances_the_tree() {
    let soup = Soup::ground(16, 4);
    let bytes = soup.builder().tree(TreeKind::Aabb).heuristic(Heuristic::Median).build().unwrap();
    let mut leaves = 0;
    Mesh::from_bytes(&bytes).unwrap().each_box_at(8, |_| leaves += 1);
    assert_eq!(leaves, 256);
}

fn refit<'b>(moved: &Soup, bytes: &'b mut [u8]) -> Result<Mesh<'b>, Error> {
    moved.builder().refit(bytes, &mut vec![0; moved.builder().scratch_needed()])
}

#[test]
fn a_refit_answers_as_a_new_build_does() {
    // Unwelded, so that corners which met before the move part after it.
    let mut soup = Soup::unwelded(Soup::ground(8, 5).corners());
    let mut bytes = soup.builder().tree(TreeKind::Aabb).build().unwrap();
    let old_key = Mesh::from_bytes(&bytes).unwrap().key();
    soup.vertices = Soup::unwelded(Soup::ground(8, 6).corners()).vertices;
    soup.vertices.iter_mut().step_by(17).for_each(|vertex| *vertex += vec3!(0.25, -300, 0));
    let fresh = soup.builder().build().unwrap();
    let fresh = Mesh::from_bytes(&fresh).unwrap();
    assert_eq!(refit(&soup, &mut bytes).unwrap().key(), fresh.key());
    assert_ne!(fresh.key(), old_key);
    let shapes = [fresh.into(), Mesh::from_bytes(&bytes).unwrap().into()];
    assert_alike(&shapes, Pose::IDENTITY, &Probe::scattered(&soup.vertices, real!(0.4), 60));
}

#[test]
fn slowdown_ignores_a_shift_and_reports_a_shuffle() {
    let mut soup = Soup::unwelded(Soup::ground(16, 7).corners());
    let mut bytes = soup.builder().tree(TreeKind::Aabb).build().unwrap();
    soup.vertices.iter_mut().for_each(|vertex| *vertex += vec3!(50, 6, 7));
    assert_eq!(refit(&soup, &mut bytes).unwrap().slowdown(), Some(Real::from_int(1)));
    let corners: Vec<_> = soup.corners().collect();
    let shuffled = Soup::unwelded((0..corners.len()).map(|i| corners[i * 197 % corners.len()]));
    assert!(refit(&shuffled, &mut bytes).unwrap().slowdown() > Some(real!(3)));
}

#[test]
fn a_refit_of_another_mesh_or_tree_is_refused_and_changes_nothing() {
    let soup = Soup::ground(3, 8);
    for (kind, moved, error) in [
        (TreeKind::Wide, &soup, MeshError::NotRefittable),
        (TreeKind::Aabb, &Soup::ground(4, 8), MeshError::RefitMismatch),
    ] {
        let before = soup.builder().tree(kind).build().unwrap();
        let mut bytes = before.clone();
        assert_eq!(refit(moved, &mut bytes), Err(error.into()));
        assert_eq!(bytes, before);
    }
}

/// Both halves of the key's hash take in the same numbers from these.
#[test]
fn meshes_of_collapsed_triangles_have_keys_of_their_own() {
    let key = |x, triangles: &[[u32; 3]]| {
        let vertices = [Vec3::ZERO, Vec3::from_ints(x, 0, x)];
        Mesh::from_bytes(&MeshBuilder::new(&vertices, triangles).build().unwrap()).unwrap().key()
    };
    let first = key(1, &[[1, 0, 1]]);
    assert_ne!(first, key(2, &[[1, 0, 1]]));
    assert_ne!(first, key(1, &[[1, 0, 1]; 2]));
}
