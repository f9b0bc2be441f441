//! Other people's files, when `SAMEHIT_DATA` names their folder.

use samehit_cook::{Model, Transform, read_model};

use crate::corners;

fn real(name: &str) -> Option<Model> {
    let folder = samehit_oracle::real_data()?;
    Some(read_model(folder.join(name), &Transform::default()).unwrap())
}

#[test]
fn triangle_counts_are_the_published_ones() {
    for (name, triangles) in [
        ("meshes/dungeon.obj", 10_133),
        ("meshes/nav_test.obj", 1_612),
        ("meshes/undulating.obj", 5_202),
        ("meshes/mountain.obj", 50_562),
        ("meshes/mustard_bottle.obj", 16_384),
        ("formats/box.obj", 12),
        ("formats/box_without_lineending.obj", 12),
        #[cfg(feature = "ply")]
        ("formats/cube.ply", 12),
        #[cfg(feature = "ply")]
        ("formats/cube_binary.ply", 12),
        #[cfg(feature = "ply")]
        ("formats/cube_binary_header_with_RN_newline.ply", 12),
        #[cfg(feature = "ply")]
        ("formats/points.ply", 0),
        ("formats/cube_with_vertexcolors.obj", 12),
        ("formats/multiple_spaces.obj", 1),
        ("formats/point_cloud.obj", 0),
        ("formats/testmixed.obj", 12),
        ("formats/triangle_with_two_solids.stl", 2),
    ] {
        let Some(model) = real(name) else { return };
        assert_eq!(model.triangles.len(), triangles, "{name}");
    }
}

#[test]
fn text_and_binary_stl_agree_to_a_step() {
    let Some(text) = real("formats/Spider_ascii.stl") else { return };
    let [text, binary] = [text, real("formats/Spider_binary.stl").unwrap()].map(|m| corners(&m));
    assert_eq!(text.len(), binary.len());
    let pairs = text.as_flattened().as_flattened().iter().zip(binary.as_flattened().as_flattened());
    assert!(pairs.into_iter().all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn a_ring_drawn_as_one_face_keeps_its_hole() {
    let Some(ring) = real("formats/concave_polygon.obj") else { return };
    assert_eq!((ring.triangles.len(), ring.warnings.len()), (64, 0));
    let centre = [2.4, 2.35].map(|at| at * 65536.0);
    for [a, b, c] in corners(&ring) {
        let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| {
            let from_centre = |v: [i32; 3], axis: usize| f64::from(v[axis + 1]) - centre[axis];
            from_centre(p, 0) * from_centre(q, 1) > from_centre(p, 1) * from_centre(q, 0)
        });
        assert!(sides.contains(&true) && sides.contains(&false));
    }
}
