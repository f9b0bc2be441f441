use samehit::Real;
use samehit_cook::{Model, Result, Transform, UpAxis, parse_obj};

use crate::{assert_refused, assert_warns, corners, damage, encodings, points, units};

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
            SQUARE.replace(" 0\n", " 0 nan -1.#IND 0,5\n"),
            SQUARE.replace(
                "f 1 2 3 4",
                "vn x y z\nf 1/nan/1 2/1.0 3/-1.#J/2 4//99999999999999999999",
            ),
            format!("g wall#2 \\\n floor\n{SQUARE}"),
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
        ("v 0 0 -1.#J", "is not a number"),
        ("v 0 0 0 v 1 1 1", "start a new line"),
        ("f 1/1/12/2/2 3/3/3 4/4/4", "not a vertex number"),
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
fn a_hash_in_a_name_begins_no_comment() {
    let names = ["oak#1", "oak#2", "Paint #31", "Paint #32", "#c0ffee", "oak#1 # once more"];
    let faces: String = names.iter().map(|name| format!("usemtl {name}\nf 1 2 3\n")).collect();
    let model = read(SQUARE.replace("f 1 2 3 4\n", &faces)).unwrap();
    assert_eq!(model.material_names, names[..5]);
    assert_eq!(model.materials, [0, 1, 2, 3, 4, 0]);
}

#[test]
fn a_file_of_points_drops_those_with_no_position() {
    let model = read("v 1 2 3\nv nan nan nan\nv 0 inf 0\nv 4 5 6\np 1 4\n").unwrap();
    assert_eq!((points(&model), model.dropped_points), (vec![[1., 2., 3.], [4., 5., 6.]], 2));
    assert_warns(&model, "NaN or infinite left out: 2");
    assert_eq!(model.warnings.len(), 1);
}

/// A polygon of 3,001 corners round the origin, whose radius is a function of the corner.
fn disc(digits: usize, radius: impl Fn(u32) -> f64) -> String {
    let vertex = |at: u32| {
        let (sine, cosine) = (f64::from(at) * std::f64::consts::TAU / 3001.0).sin_cos();
        format!("v {:.digits$} {:.digits$} 0\n", radius(at) * cosine, radius(at) * sine)
    };
    let face: String = (1..=3001).map(|corner| format!(" {corner}")).collect();
    format!("{}f{face}", (0..3001).map(vertex).collect::<String>())
}

#[test]
fn a_convex_face_of_thousands_of_corners_is_covered_though_rounding_dents_it() {
    for (digits, radius) in [(6, 1.0), (4, 1.0), (9, 0.05), (6, 500.0)] {
        let model = read(disc(digits, |_| radius)).unwrap();
        let area = |[a, b, c]: [[i32; 3]; 3]| {
            let along = |p: [i32; 3], axis: usize| f64::from(p[axis] - a[axis]) / 65536.0;
            (along(b, 0) * along(c, 1) - along(b, 1) * along(c, 0)).abs() / 2.0
        };
        let covered: f64 = corners(&model).into_iter().map(area).sum();
        assert_eq!(model.triangles.len(), 2999);
        assert!(
            (covered / (std::f64::consts::PI * radius * radius) - 1.0).abs() < 1e-3,
            "{covered}"
        );
    }
    let notched = disc(6, |at| if at == 1500 { 0.99 } else { 1.0 });
    assert_refused(read(notched), &["concave face has 3001 corners"]);
}

#[test]
fn damage_never_panics() {
    damage(format!("{SQUARE}f -1/2 2 \\\n3 1 4").as_bytes(), |bytes| drop(read(bytes)));
}
