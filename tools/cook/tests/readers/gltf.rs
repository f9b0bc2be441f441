use base64::Engine;
use samehit_cook::{Model, Result, Transform, parse_gltf, read_model};

use crate::{assert_refused, corners, damage, encodings, units};

/// Four corners of a rectangle, then the 16-bit indices 0, 1, 2.
fn buffer() -> Vec<u8> {
    let floats = [0f32, 0., 0., 2., 0., 0., 0., 1., 0., 2., 1., 0.];
    let mut bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
    bytes.extend([0, 0, 1, 0, 2, 0, 0, 0]);
    bytes
}

fn document(nodes: &str, primitive: &str, uri: &str) -> String {
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{nodes}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, {primitive}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}},
          {{"bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 3, "type": "SCALAR"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 56}}], "buffers": [{{{uri} "byteLength": 56}}]}}"#
    )
}

fn embedded(nodes: &str, primitive: &str) -> String {
    let encoded = base64::engine::general_purpose::STANDARD.encode(buffer());
    document(
        nodes,
        primitive,
        &format!(r#""uri": "data:application/gltf-buffer;base64,{encoded}","#),
    )
}

fn plain() -> String {
    embedded(r#"{"mesh": 0}"#, r#""indices": 1"#)
}

fn glb() -> Vec<u8> {
    let json = document(r#"{"mesh": 0}"#, r#""indices": 1"#, "");
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + 56), word(json.len()), *b"JSON"];
    [header.as_flattened(), json.as_bytes(), &word(56), b"BIN\0", &buffer()].concat()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Model> {
    parse_gltf(bytes.as_ref(), None, &Transform::default())
}

#[test]
fn every_container_gives_the_same_triangle() {
    let expected = units(&[[[0, 0, 0], [2, 0, 0], [0, 1, 0]]]);
    for file in encodings(&plain()).into_iter().chain([glb()]) {
        assert_eq!(corners(&read(file).unwrap()), expected);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("MODEL.GLTF");
    let text = document(r#"{"mesh": 0}"#, r#""indices": 1"#, r#""uri": "my%20data.bin","#);
    std::fs::write(&path, text).unwrap();
    assert_refused(read_model(&path, &Transform::default()), &["MODEL.GLTF", "my data.bin"]);
    std::fs::write(folder.path().join("my data.bin"), buffer()).unwrap();
    assert_eq!(corners(&read_model(&path, &Transform::default()).unwrap()), expected);
}

#[test]
fn instances_take_their_ancestors_transforms() {
    let nodes = r#"{"translation": [10, 0, 0], "rotation": [0, 0, 0.7071068, 0.7071068], "children": [1, 2]},
        {"mesh": 0, "scale": [3, 1, 1]},
        {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
        {"mesh": 0, "name": "in no scene"}"#;
    let scaled = [[10, 0, 0], [10, 6, 0], [9, 0, 0]];
    let mirrored = [[10, 0, 5], [9, 0, 5], [10, -2, 5]];
    let model = read(embedded(nodes, r#""indices": 1"#)).unwrap();
    assert_eq!(corners(&model), units(&[scaled, mirrored]));
}

#[test]
fn strips_and_fans_wind_as_the_standard_says() {
    let triangles = |mode| read(embedded(r#"{"mesh": 0}"#, mode)).unwrap().triangles;
    assert_eq!(triangles(r#""mode": 5"#), [[0, 1, 2], [1, 3, 2]]);
    assert_eq!(triangles(r#""mode": 6"#), [[1, 2, 0], [2, 3, 0]]);
}

#[test]
fn sparse_accessors_replace_their_elements() {
    let sparse = r#""type": "VEC3", "sparse": {"count": 1, "values": {"bufferView": 0, "byteOffset": 36},
        "indices": {"bufferView": 0, "byteOffset": 50, "componentType": 5123}}"#;
    let model = read(plain().replace(r#""type": "VEC3""#, sparse)).unwrap();
    assert_eq!(corners(&model), units(&[[[0, 0, 0], [2, 1, 0], [0, 1, 0]]]));
}

#[test]
fn faults_name_their_cause() {
    let draco = r#""extensionsRequired": ["KHR_draco_mesh_compression"], "asset""#;
    for (from, to, words) in [
        (r#""asset""#, draco, "Draco"),
        (r#""2.0""#, r#""1.0""#, "export glTF 2.0"),
        (r#""count": 4"#, r#""count": 4000000000000"#, "the limit"),
        (r#""count": 4"#, r#""count": 400"#, "past the end"),
        (r#""count": 4"#, r#""count": 2"#, "uses vertex 2"),
        (r#""count": 3"#, r#""count": 2"#, "no multiple of 3"),
        (r#"{"mesh": 0}"#, r#"{"children": [0]}"#, "its own ancestor"),
        (r#"{"mesh": 0}"#, r#"{"mesh": 7}"#, "no mesh 7"),
        (r#"{"mesh": 0}"#, r#"{"mesh": 0, "rotation": [0, 0, 0, 0]}"#, "not a finite number"),
    ] {
        assert_refused(read(plain().replace(from, to)), &[words]);
    }
    assert_refused(read("[".repeat(100_000)), &["recursion limit"]);
    assert_refused(read(&glb()[..100]), &["cut short"]);
}

#[test]
fn damage_never_panics() {
    damage(&glb(), |bytes| drop(read(bytes)));
}
