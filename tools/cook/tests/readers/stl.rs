use samehit_cook::{Model, Result, Transform, parse_stl};

use crate::{assert_refused, assert_warns, corners, damage, encodings, units};

const TEXT: &str = "solid a part\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\n\
    vertex 0 1 0\nendloop\nendfacet\nendsolid a part\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Model> {
    parse_stl(bytes.as_ref(), &Transform::default())
}

fn binary(header: &str, count: u32, x: f32) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend(count.to_le_bytes());
    let floats = [f32::NAN, 0.0, 0.0, 0.0, 0.0, 0.0, x, 0.0, 0.0, 0.0, 1.0, 0.0];
    bytes.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
    bytes.extend([0, 0]);
    bytes
}

#[test]
fn every_form_gives_the_same_triangle() {
    let mut files = encodings(TEXT);
    files.extend([TEXT.to_uppercase(), TEXT.replace('\n', " ")].map(String::into_bytes));
    files.push(TEXT.replace("normal 0 0 1", "normal nan -1.#IND 0").into());
    files.extend([binary("", 1, 2.0), binary("solid part", 1, 2.0)]);
    files.push([binary("solid part", 1, 2.0), vec![0; 7]].concat());
    for file in files {
        assert_eq!(corners(&read(file).unwrap()), units(&[[[0, 0, 0], [2, 0, 0], [0, 1, 0]]]));
    }
}

#[test]
fn several_solids_are_joined_and_share_their_corners() {
    let model = read(TEXT.to_owned() + &TEXT.replace("2 0 0", "0 0 2")).unwrap();
    assert_eq!(model.triangles, [[0, 1, 2], [0, 3, 2]]);
}

#[test]
fn what_follows_the_last_facet_gets_a_warning_unless_it_could_be_one() {
    for rest in ["endsolid\n".into(), "written by a slicer\r\n".repeat(9).into(), vec![0xcd; 4]] {
        let model = read([binary("solid part", 1, 2.0), rest.clone()].concat()).unwrap();
        assert_eq!(corners(&model), units(&[[[0, 0, 0], [2, 0, 0], [0, 1, 0]]]));
        assert_warns(&model, &format!("after the last triangle left out: {}", rest.len()));
    }
    let two = [&binary("", 1, 2.0)[..], &binary("", 1, 3.0)[84..]].concat();
    assert_refused(read(two), &["counts 1", "holds 2"]);
}

#[test]
fn faults_name_their_cause() {
    assert_refused(read(binary("solid", u32::MAX, 2.0)), &["4294967295", "holds 1"]);
    assert_refused(read(binary("", 0, 2.0)), &["counts 0", "holds 1"]);
    assert_refused(read(binary("", 1, f32::INFINITY)), &["triangle 0", "not a finite number"]);
    assert_refused(read(TEXT.replace("2 0 0", "2,5 0 0")), &["line 5", "decimal comma"]);
    assert_refused(read(TEXT.replace("2 0 0", "2 0 0 0")), &["line 5", "endloop"]);
    assert_refused(read(TEXT.replace("vertex 2 0 0\n", "")), &["needs 3 vertices"]);
    assert_refused(read(TEXT.replace("endsolid a part\n", "")), &["cut short"]);
}

#[test]
fn damage_never_panics() {
    damage(TEXT.as_bytes(), |bytes| drop(read(bytes)));
    damage(&binary("solid", 1, 2.0), |bytes| drop(read(bytes)));
}
