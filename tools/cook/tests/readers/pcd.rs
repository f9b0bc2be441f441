use samehit_cook::{Model, Result, Transform, parse_pcd};

use crate::{assert_refused, assert_warns, damage, encodings, points};

const HEADER: &str = "# .PCD v0.7\nVERSION 0.7\nFIELDS ring z _ x y\nSIZE 2 8 1 4 4\nTYPE U F U F I\n\
    COUNT 1 1 3 1 1\nWIDTH 3\nHEIGHT 1\nVIEWPOINT 9 9 9 0 1 0 0\nPOINTS 3\nDATA ascii\n";
const BODY: &str = "10 3 0 0 0 1.5 -2\n10 nan 0 0 0 nan 0\n10 0.25 0 0 0 -4 5\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Model> {
    parse_pcd(bytes.as_ref(), &Transform::default())
}

fn text() -> String {
    format!("{HEADER}{BODY}")
}

/// The bytes of each field of each point.
fn fields() -> [[Vec<u8>; 5]; 3] {
    [(1.5f32, -2i32, 3f64), (f32::NAN, 0, f64::NAN), (-4.0, 5, 0.25)].map(|(x, y, z)| {
        let [x, y] = [x.to_le_bytes(), y.to_le_bytes()].map(Vec::from);
        [vec![10, 0], z.to_le_bytes().into(), vec![0; 3], x, y]
    })
}

fn binary() -> Vec<u8> {
    [HEADER.replace("ascii", "binary").into_bytes(), fields().concat().concat()].concat()
}

fn compressed() -> Vec<u8> {
    let columns: Vec<u8> =
        (0..5).flat_map(|at| fields().map(|point| point[at].clone()).concat()).collect();
    // Two bytes as they are, then four copied from two back, then the rest as they are.
    let mut packed = vec![1, 10, 0, 2 << 5, 1];
    for run in columns[6..].chunks(32) {
        packed.extend([&[run.len() as u8 - 1], run].concat());
    }
    let lengths = [packed.len() as u32, columns.len() as u32].map(u32::to_le_bytes).concat();
    [HEADER.replace("ascii", "binary_compressed").into_bytes(), lengths, packed].concat()
}

#[test]
fn every_form_gives_the_same_points_and_drops_the_one_with_no_return() {
    let mut files = encodings(&text());
    files.extend([binary(), compressed(), [binary(), vec![0; 4000]].concat()]);
    files.extend(
        [
            text().to_uppercase(),
            text().replace("POINTS 3\n", ""),
            text().replace("nan", "-nan(ind)"),
            "COLUMNS x y z\nPOINTS 3\nDATA ascii\n1.5 -2 3\n0 inf 0\n-4 5 .25".into(),
        ]
        .map(String::into_bytes),
    );
    for file in files {
        let model = read(file).unwrap();
        assert_eq!(points(&model), [[1.5, -2.0, 3.0], [-4.0, 5.0, 0.25]]);
        assert_eq!((model.dropped_points, model.warnings.len()), (1, 1));
        assert_warns(&model, "NaN or infinite left out: 1");
    }
}

#[test]
fn faults_name_their_cause() {
    for (from, to, words) in [
        ("1.5", "1,5", ["line 12", "decimal comma"]),
        ("1.5 ", "", ["line 12", "6 numbers, where the header declares 7"]),
        ("POINTS 3", "POINTS 4", ["counts 4", "holds 3"]),
        ("POINTS 3", "POINTS 16777217", ["16,777,216 points", "limit"]),
        (" x y", " u y", ["FIELDS", "x, y and z"]),
        ("SIZE 2", "SIZE", ["SIZE", "differ in length"]),
        ("ascii", "zipped", ["\"zipped\"", "binary_compressed"]),
    ] {
        assert_refused(read(text().replace(from, to)), &words);
    }
    assert_warns(&read(text().replace("POINTS 3", "POINTS 1")).unwrap(), "left out: 2");
    assert_refused(read("FIELDS x y z\nPOINTS 1\nDATA ascii\nnan 0 0"), &["all 1 points"]);
    for file in [binary(), compressed()] {
        assert_refused(read(&file[..file.len() - 1]), &["cut short"]);
    }
}

#[test]
fn damage_never_panics() {
    for file in [text().into_bytes(), binary(), compressed()] {
        damage(&file, |bytes| drop(read(bytes)));
    }
}
