use samehit_cook::{Model, Result, Transform, parse_ply};

use crate::{assert_refused, assert_warns, corners, damage, encodings, points, units};

const HEADER: &str = "ply\nformat ascii 1.0\ncomment a slab\nelement vertex 4\nproperty uchar red\n\
    property float x\nproperty double y\nproperty short z\nelement face 1\n\
    property list uchar int vertex_indices\nproperty list ushort float texcoord\nend_header\n";
const BODY: &str = "10 0 0 -3\n10 2 0 -3\n10 2 1 -3\n10 0 1 -3\n4 0 1 2 3 1 0.5\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Model> {
    parse_ply(bytes.as_ref(), &Transform::default())
}

fn text() -> String {
    format!("{HEADER}{BODY}")
}

/// The same slab. Its first byte after the header is a line feed.
fn binary(order: &str, line_end: &str) -> Vec<u8> {
    let header = HEADER.replace("ascii", &format!("binary_{order}_endian"));
    let mut bytes = header.replace('\n', line_end).into_bytes();
    let mut put = |little: &[u8]| match order {
        "big" => bytes.extend(little.iter().rev()),
        _ => bytes.extend(little),
    };
    for (x, y) in [(0f32, 0f64), (2., 0.), (2., 1.), (0., 1.)] {
        for value in [&[10][..], &x.to_le_bytes(), &y.to_le_bytes(), &(-3i16).to_le_bytes()] {
            put(value);
        }
    }
    put(&[4]);
    (0..4i32).for_each(|corner| put(&corner.to_le_bytes()));
    put(&1u16.to_le_bytes());
    put(&f32::NAN.to_le_bytes());
    bytes
}

#[test]
fn every_form_gives_the_same_slab() {
    let mut files = encodings(&text());
    for order in ["little", "big"] {
        files.extend(["\n", "\r\n", "\r"].map(|line_end| binary(order, line_end)));
    }
    let (vertices, faces) = (&HEADER[36..HEADER.find("element face").unwrap()], &BODY[40..]);
    let faces_first =
        HEADER.replace(vertices, "").replace("end_header", &format!("{vertices}end_header"));
    files.extend(
        [
            text().to_uppercase(),
            text().replace('\n', "\n\n"),
            text().replace("comment", "Made by hand, as").replace("red", "scalar_C2C_(m)[<0.5]"),
            text().replace("vertex_indices", "vertex_index").replace("4 0 1", "4.0 0 1.0"),
            text().replace("10 ", "nan ").replace("0.5", "-1.#IND"),
            text().replace("end_header", "element note 99999999999\nend_header"),
            format!("{faces_first}{faces}{}", &BODY[..40]),
        ]
        .map(String::into_bytes),
    );
    let slab = units(&[[[0, 0, -3], [2, 0, -3], [2, 1, -3]], [[0, 0, -3], [2, 1, -3], [0, 1, -3]]]);
    for file in files {
        let model = read(&file).unwrap();
        assert_eq!((corners(&model), model.warnings), (slab.clone(), Vec::new()));
    }
}

#[test]
fn text_keeps_digits_that_f32_lacks() {
    let model = read(text().replace("10 2 0", "10 12000.0003 0")).unwrap();
    assert_eq!(model.vertices[1].x.to_bits(), 786_432_020);
}

#[test]
fn points_with_no_position_go_and_take_their_faces() {
    let header = HEADER.replace("vertex 4", "vertex 5").replace("face 1", "face 2");
    let model = read(format!("{header}0 nan 0 0\n{}3 0 1 2 0\n3 4 2 1 0\n", &BODY[..40])).unwrap();
    assert_eq!(corners(&model), units(&[[[0, 1, -3], [2, 0, -3], [0, 0, -3]]]));
    assert_warns(&model, "corner that is NaN or infinite left out: 1");

    let cloud = format!("{}{}", HEADER.replace("face 1", "face 0"), &BODY[..40]);
    let model = read(cloud.replace("10 2", "10 -inf")).unwrap();
    assert_eq!((points(&model), model.dropped_points), (vec![[0., 0., -3.], [0., 1., -3.]], 2));
}

#[test]
fn strips_and_material_indices_are_read() {
    let strips = text().replace("face", "tristrips").replace("4 0 1 2 3", "8 0 1 3 2 -1 3 2 1");
    assert_eq!(read(strips).unwrap().triangles, [[0, 1, 3], [3, 1, 2], [3, 2, 1]]);
    let header = HEADER.replace("list ushort float texcoord", "int material_index");
    let faces = "3 0 1 2 7\n3 0 2 3 4\n3 0 1 3 7\n";
    let model = read(header.replace("face 1", "face 3") + &BODY[..40] + faces).unwrap();
    assert_eq!((model.materials, &model.material_names[1][..]), (vec![0, 1, 0], "material 4"));
}

#[test]
fn what_the_header_does_not_count_gets_a_warning() {
    assert_warns(&read(text() + "3 0 1 2 0\n").unwrap(), "lines after");
    assert_warns(&read(text().replace("10 2 0", "10 2 000 0")).unwrap(), "more numbers");
    assert_warns(&read([binary("big", "\n"), vec![3; 9]].concat()).unwrap(), "bytes after");
}

#[test]
fn faults_name_their_line_and_cause() {
    for (from, to, words) in [
        ("10 2 0", "10 2,5 0", ["line 14", "decimal comma"]),
        ("10 2 0", "10 2", ["line 14", "too few"]),
        ("1 2 3 1", "1 2 4 1", ["line 17", "vertex 4, but there are 4"]),
        ("1 2 3 1", "1 2 -1 1", ["line 17", "vertex -1"]),
        ("short z", "real z", ["line 8", "not a PLY type"]),
        ("short z", "short w", ["lack", "x, y and z"]),
        ("face 1", "face 2", ["the 2 of \"face\"", "cut short"]),
        ("vertex 4", "vertex 16777217", ["16,777,216 vertices", "limit"]),
        ("ply\n", "", ["no PLY", "file"]),
    ] {
        assert_refused(read(text().replace(from, to)), &words);
    }
    assert_refused(read(&binary("big", "\n")[..HEADER.len() + 30]), &["cut short"]);
}

#[test]
fn damage_never_panics() {
    damage(text().as_bytes(), |bytes| drop(read(bytes)));
    damage(&binary("big", "\n"), |bytes| drop(read(bytes)));
}
