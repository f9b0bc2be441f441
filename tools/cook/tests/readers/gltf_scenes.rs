//! What the glTF specification says about placing, deforming and naming things.

use base64::Engine;
use samehit_cook::{Model, Result, Transform, parse_gltf};
use serde_json::{Value, json};

use crate::{assert_refused, assert_warns, corners, damage, points, units};

const TRIANGLE: [[i32; 3]; 3] = [[0, 0, 0], [2, 0, 0], [0, 1, 0]];

/// A file being put together. It starts as one triangle at one node.
struct File(Value, Vec<u8>);

impl File {
    fn new() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": []});
        let mut file = Self(json, Vec::new());
        file.floats("VEC3", 3, &TRIANGLE.map(|corner| corner.map(|at| at as f32)).concat());
        file
    }

    /// Adds an accessor and gives its index.
    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let accessors = self.0["accessors"].as_array_mut().unwrap();
        accessors
            .push(json!({"bufferView": 0, "byteOffset": self.1.len(), "componentType": component,
            "count": count, "type": kind}));
        self.1.extend(bytes);
        accessors.len() - 1
    }

    fn floats(&mut self, kind: &str, count: usize, floats: &[f32]) -> usize {
        let bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        self.accessor(kind, 5126, count, &bytes)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn text(&self) -> String {
        let (mut json, length) = (self.0.clone(), self.1.len());
        let encoded = base64::engine::general_purpose::STANDARD.encode(&self.1);
        json["bufferViews"] = json!([{"buffer": 0, "byteLength": length}]);
        json["buffers"] = json!([{"byteLength": length, "uri": format!("data:;base64,{encoded}")}]);
        json.to_string()
    }

    fn read(&self) -> Result<Model> {
        read(self.text())
    }
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Model> {
    parse_gltf(bytes.as_ref(), None, &Transform::default())
}

#[test]
fn transforms_keep_digits_that_f32_lacks() {
    // 12,000.0003 is 786,432,019.66 steps, and the nearest f32 is 12,000.
    for node in [
        json!({"mesh": 0, "translation": [12_000.000_3, 0, 0]}),
        json!({"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 12_000.000_3, 0, 0, 1]}),
        json!({"mesh": 0, "scale": [6_000.000_15, 1, 1]}),
    ] {
        let mut file = File::new();
        file.0["nodes"][0] = node;
        assert!(file.read().unwrap().vertices.iter().any(|v| v.x.to_bits() == 786_432_020));
    }
}

/// The first corner follows joint 0, the second joint 1, and the third both.
fn skinned() -> File {
    let mut file = File::new();
    let joints = file.accessor("VEC4", 5121, 3, &[0, 9, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]);
    let weights = file.accessor("VEC4", 5121, 3, &[255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0]);
    file.0["accessors"][weights]["normalized"] = true.into();
    let moved = |x| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.];
    let binds = file.floats("MAT4", 2, &[moved(0.0), moved(-1.0)].concat());
    file.primitive()["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file.0["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
    file.0["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [77, 0, 0], "scale": [0, 0, 0]},
        {"scale": [10, 10, 10], "children": [2]}, {"translation": [1, 0, 4]}]);
    file
}

#[test]
fn a_skin_is_placed_by_its_joints_and_not_by_its_node() {
    let mut file = skinned();
    let expected = units(&[[[0, 0, 0], [20, 0, 40], [0, 10, 20]]]);
    assert_eq!(corners(&file.read().unwrap()), expected, "joints outside the scene");
    file.0["scenes"][0]["nodes"] = json!([0, 1]);
    assert_eq!(corners(&file.read().unwrap()), expected);

    file.0["nodes"][1]["scale"] = json!([10, -10, 10]);
    assert_eq!(corners(&file.read().unwrap()), units(&[[[0, 0, 0], [0, -10, 20], [20, 0, 40]]]));
    file.0["nodes"][1]["scale"] = json!([0, 0, 0]);
    assert_refused(file.read(), &["no geometry"]);
    file.0["skins"][0]["joints"] = json!([1]);
    assert_refused(file.read(), &["no joint 1"]);
    damage(skinned().text().as_bytes(), |bytes| drop(read(bytes)));
}

#[test]
fn morph_targets_move_by_the_nodes_weights_or_else_the_meshs() {
    let mut file = File::new();
    let [up, out] = [[0., 4., 0.], [0., 0., 8.]].map(|by| file.floats("VEC3", 3, &by.repeat(3)));
    file.primitive()["targets"] = json!([{"POSITION": up}, {"NORMAL": up}, {"POSITION": out}]);
    assert_eq!(points(&file.read().unwrap())[1], [2.0, 0.0, 0.0]);
    file.0["meshes"][0]["weights"] = json!([0.5, 1, 0.25]);
    assert_eq!(points(&file.read().unwrap())[1], [2.0, 2.0, 2.0]);
    file.0["nodes"][0] = json!({"mesh": 0, "weights": [0, 0, -1], "scale": [1, 1, 2]});
    assert_eq!(points(&file.read().unwrap())[1], [2.0, 0.0, -16.0]);
}

#[test]
fn a_node_with_no_area_left_is_no_obstacle_but_a_flattened_one_is() {
    let mut file = File::new();
    file.0["scenes"][0]["nodes"] = json!([0, 1, 2]);
    file.0["nodes"] = json!([{"mesh": 0, "scale": [1, 1, 0]},
        {"mesh": 0, "translation": [9, 0, 0], "scale": [0, 0, 0]},
        {"scale": [3, 0, 0], "rotation": [0.1, 0.2, 0.3, 0.9], "children": [3]},
        {"mesh": 0, "rotation": [0.5, 0.1, 0.7, 0.3]}]);
    let model = file.read().unwrap();
    assert_eq!((corners(&model), model.vertices.len()), (units(&[TRIANGLE]), 3));
    assert_warns(&model, "scale 0 left out: 2");
}

#[test]
fn materials_are_told_apart_by_index() {
    let mut file = File::new();
    file.0["materials"] =
        json!([{"name": "Paint"}, {"name": "Paint"}, {"name": "", "alphaMode": 7}]);
    let using = |material| json!({"attributes": {"POSITION": 0}, "material": material});
    file.0["meshes"][0]["primitives"] =
        [json!(1), json!(0), json!(1), json!(2), json!(null)].map(using).into();
    let model = file.read().unwrap();
    assert_eq!(model.materials, [0, 1, 0, 2, 3]);
    assert_eq!(model.material_names, ["Paint", "Paint", "", ""]);
}

#[test]
fn a_later_version_is_read_unless_it_says_that_it_cannot_be() {
    let with = |asset: Value| {
        let mut file = File::new();
        file.0["asset"] = asset;
        file.read()
    };
    assert!(with(json!({"version": "2.3"})).is_ok());
    assert!(with(json!({"version": "2.3", "minVersion": "2.0"})).is_ok());
    assert_refused(with(json!({"version": "2.10", "minVersion": "2.10"})), &["needs glTF 2.10"]);
    assert_refused(with(json!({"version": "20.0"})), &["glTF 20.0"]);
}

#[test]
fn whole_numbers_may_have_a_point_or_an_exponent() {
    let text = File::new().text();
    let spelled = text.replace(":0", ":0.0").replace(":3,", ":30e-1,").replace("5126", "5.126E3");
    assert_eq!(read(spelled.replace("[0]", "[-0.0]")).unwrap(), read(&text).unwrap());
    assert_refused(read(text.replace(":3,", ":3.5,")), &["3.5"]);
}

#[test]
fn a_required_extension_is_refused_only_if_it_may_move_a_triangle() {
    let mut file = File::new();
    file.0["extensionsRequired"] =
        json!(["KHR_techniques_webgl", "EXT_lights_ies", "ACME_glitter"]);
    assert_refused(file.read(), &["ACME_glitter"]);
    file.0["materials"] = json!([{"extensions": {"ACME_glitter": {}}}]);
    assert_eq!(corners(&file.read().unwrap()), units(&[TRIANGLE]));
    file.primitive()["extensions"] = json!({"ACME_glitter": {}});
    assert_refused(file.read(), &["ACME_glitter"]);
}

#[test]
fn primitives_that_share_an_accessor_share_its_vertices() {
    // Copying 200,000 vertices for each of 100 primitives would pass the limit.
    let mut file = File::new();
    let row = (0..200_000).flat_map(|at| [(at / 2) as f32 / 16.0, (at % 2) as f32, 0.0]);
    let positions = file.floats("VEC3", 200_000, &row.collect::<Vec<_>>());
    let primitives = (0..100).map(|at| {
        let indices = [at, at + 1, at + 2].map(u32::to_le_bytes);
        let indices = file.accessor("SCALAR", 5125, 3, indices.as_flattened());
        json!({"attributes": {"POSITION": positions}, "indices": indices})
    });
    let primitives: Vec<Value> = primitives.collect();
    file.0["meshes"][0]["primitives"] = primitives.clone().into();
    let together = file.read().unwrap();
    assert_eq!((together.vertices.len(), together.triangles[99]), (102, [99, 100, 101]));

    file.0["meshes"] = primitives.iter().map(|one| json!({"primitives": [one]})).collect();
    file.0["nodes"] = (0..100).map(|mesh| json!({"mesh": mesh})).collect();
    file.0["scenes"][0]["nodes"] = (0..100).collect();
    let apart = file.read().unwrap();
    assert_eq!((apart.vertices.len(), corners(&apart)), (300, corners(&together)));
}
