use samehit::Real;
use samehit_cook::{Model, Result, Transform, UpAxis, parse_obj};

use crate::{assert_refused, corners, damage, encodings, units};

const SQUARE: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n";

fn read(text: impl AsRef<[u8]>) -> Result<Model> {
    parse_obj(text.as_ref(), &Transform::default())
}

fn polygon(points: &[[i32; 2]]) -> String {
    let vertices: String = points.iter().map(|[x, z]| format!("v {x} 3 {z}\n")).collect();
    let face: String = (1..=points.len()).map(|corner| format!(" {corner}")).collect();
    format!("{vertices}f{face}")
}

#[test]
fn a_convex_face_is_a_fan_from_its_first_corner() {
    let fan = [[[0, 0, 0], [2, 0, 0], [2, 1, 0]], [[0, 0, 0], [2, 1, 0], [0, 1, 0]]];
    assert_eq!(corners(&read(SQUARE).unwrap()), units(&fan));
}

#[test]
fn untidy_files_read_as_the_clean_one() {
    let mut files = encodings(SQUARE);
    files.push([b"# caf\xe9 C:\\models\\\n", SQUARE.as_bytes()].concat());
    files.extend(
        [
            SQUARE.to_uppercase(),
            SQUARE.replace("f 1 2 3 4", "f -4 -3 -2 -1"),
            SQUARE.replace("f 1 2 3 4", "f 1/1/1 2//1 \\\n 3/1 4/ # a quad"),
            SQUARE.replace(" 0\n", " 0 0.5 0.5 1\n"),
            SQUARE.replace("v 2 1 0", "v +2. 10E-1 -0 1.0"),
            format!("mtllib missing.mtl\no a\ng b\ns off\n{SQUARE}l 1 2\np 3\nv 9 9 9\n"),
            format!("f 1 2 3 4\n{}", SQUARE.replace("f 1 2 3 4", "")),
        ]
        .map(String::into_bytes),
    );
    for file in files {
        let mut model = read(&file).unwrap();
        model.drop_stray_vertices();
        let clean = read(SQUARE).unwrap();
        assert_eq!((model.vertices, model.triangles), (clean.vertices, clean.triangles));
    }
}

#[test]
fn concave_faces_are_covered_once_from_any_first_corner() {
    let comb = vec![[0, 0], [5, 0], [5, 3], [4, 3], [4, 1], [3, 1], [3, 3], [2, 3], [2, 1], [0, 1]];
    let ring = vec![[0, 0], [4, 0], [4, 4], [0, 4], [0, 0], [1, 1], [1, 3], [3, 3], [3, 1], [1, 1]];
    let dart = vec![[0, 0], [2, 1], [4, 0], [3, 2], [2, 4], [1, 2]];
    for (mut outline, area) in [(comb, 9), (ring, 12), (dart, 6)] {
        for turn in 0..2 * outline.len() {
            outline.rotate_left(1);
            if turn == outline.len() {
                outline.reverse();
            }
            let model = read(polygon(&outline)).unwrap();
            let twice_the_area = |[a, b, c]: [[i32; 3]; 3]| {
                let along = |p: [i32; 3], axis: usize| (p[axis] - a[axis]) >> 16;
                along(b, 0) * along(c, 2) - along(b, 2) * along(c, 0)
            };
            let areas: Vec<i32> = corners(&model).into_iter().map(twice_the_area).collect();
            let winding = if turn < outline.len() { 1 } else { -1 };
            assert_eq!(areas.len(), outline.len() - 2);
            assert!(areas.iter().all(|area| area * winding >= 0), "{outline:?}");
            assert_eq!(areas.iter().sum::<i32>(), 2 * area * winding, "{outline:?}");
        }
    }
}

#[test]
fn a_face_that_crosses_itself_is_reported() {
    let model = read(polygon(&[[0, 0], [1, 1], [1, 0], [0, 1]])).unwrap();
    assert!(model.warnings[0].contains("cross themselves"), "{:?}", model.warnings);
}

#[test]
fn faults_name_their_line_and_cause() {
    for (line, words) in [
        ("v 1,5 0 0", "decimal comma"),
        ("v nan 0 0", "not a finite number"),
        ("v 0 0 1.#QNAN0", "not a finite number"),
        ("v 0 0", "needs x y z"),
        ("v1 0 0", "not an OBJ statement"),
        ("v 20431 0 0", "20431.0 units from the origin; the limit is 16,000; try --scale 0.1"),
        ("v 1e300 0 0", "the limit is 16,000"),
        ("f 1 2 9", "vertex 9, but there are only 4"),
        ("f 0 1 2", "counts from 1"),
        ("f -5 1 2", "only 4 come before"),
        ("f 1 2", "3 or more corners"),
        ("surf 0 1 0 1 1 2 3 4", "free-form"),
    ] {
        assert_refused(read(format!("{SQUARE}{line}\n")), &["line 6", words]);
    }
    assert_refused(read("# nothing\n"), &["no geometry"]);
}

#[test]
fn the_scale_that_a_collapse_warning_suggests_keeps_the_detail() {
    let speck = "v 0 0 0\nv 0.000004 0 0\nv 0 0.000004 0\nv 1 1 1\nf 1 2 3\nf 1 1 4\n";
    let coarse = read(speck).unwrap();
    assert_eq!(coarse.degenerate_count(), 2);
    let (loss, scale) = coarse.warnings[0].split_once("try --scale ").unwrap();
    assert!(loss.contains("collapsed 1 of 2"), "{loss}");
    let fine = parse_obj(speck.as_bytes(), &Transform::scaled(&scale.parse().unwrap())).unwrap();
    assert_eq!((fine.degenerate_count(), fine.warnings.len()), (1, 0));
}

#[test]
fn a_z_up_file_is_turned_and_a_mirrored_one_keeps_its_front() {
    let mut transform = Transform::default();
    transform.up = UpAxis::Z;
    let turned = parse_obj(SQUARE.as_bytes(), &transform).unwrap();
    assert_eq!(corners(&turned)[..1], units(&[[[0, 0, 0], [2, 0, 0], [2, 0, -1]]]));
    transform = Transform::default();
    transform.scale[0] = (-1).into();
    let mirrored = parse_obj(SQUARE.as_bytes(), &transform).unwrap();
    assert_eq!(corners(&mirrored)[..1], units(&[[[0, 0, 0], [-2, 1, 0], [-2, 0, 0]]]));
}

#[test]
fn welding_merges_only_within_its_distance() {
    let mut model = read("v 0 0 0\nv 1 0 0\nv -0.1 0 0\nv 0 0.1 0.1\nf 1 2 4\nf 3 2 4").unwrap();
    model.weld(Real::from_bits(8192));
    assert_eq!(model.triangles, [[0, 1, 2], [0, 1, 2]]);
}

#[test]
fn materials_are_numbered_by_first_use() {
    let model = read(format!("{SQUARE}usemtl wet stone\nf 1 2 3\nusemtl ice\nf 1 2 3")).unwrap();
    assert_eq!(model.materials, [0, 0, 1, 2]);
    assert_eq!(model.material_names, ["", "wet stone", "ice"]);
}

#[test]
fn damage_never_panics() {
    damage(format!("{SQUARE}f -1/2 2 \\\n3 1 4").as_bytes(), |bytes| drop(read(bytes)));
}
