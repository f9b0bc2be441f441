//! Each kind of file, from the disk to an answer.

use serde_json::{Value, json};

use crate::{FLOOR, Folder, assert_like};

/// What a ray straight down through `x` and `z` hits.
fn drop_on(folder: &Folder, world: &str, [x, z]: [f64; 2]) -> Value {
    let ray = json!({"raycast": {"from": [x, 50, z], "to": [x, -50, z]}});
    folder.run(&format!("query {world}"), ray.to_string()).answer()["hit"].clone()
}

fn scene(shape: Value) -> String {
    json!({"colliders": [{"id": 3, "shape": shape}]}).to_string()
}

#[test]
fn meshes_and_maps_answer_alike_as_a_file_in_a_scene_and_cooked() {
    let folder = Folder::with_samples();
    for (file, kind, place, expected) in [
        ("table.dae", "mesh", [0.1, -0.1], json!({"point": [0.1, 0.75, -0.1]})),
        ("ramp.ply", "mesh", [1.0, 0.5], json!({"point": [1, 0.55, 0.5]})),
        ("steps.vox", "mesh", [10.5, -0.5], json!({"point": [10.5, 2, -0.5], "material": 200})),
        ("hill.r16", "heightfield", [1.0, 2.0], json!({"point": [1, 6.4, 2]})),
    ] {
        folder.write("scene.json", scene(json!({kind: {"file": file}})));
        folder.run(&format!("cook {file} -o cooked"), "").ok();
        for world in [file, "scene.json", "cooked"] {
            assert_like(&drop_on(&folder, world, place), &expected, 1e-4);
        }
        assert_eq!(folder.run(&format!("info {file} --json"), "").answer()["kind"], kind);
    }
    assert_like(
        &folder.run("info table.dae --json --up y", "").answer()["max"][2],
        &json!(0.75),
        0.0,
    );
}

#[test]
fn a_cloud_of_any_format_becomes_balls() {
    let folder = Folder::with_samples();
    let header = "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n";
    let rows = String::from_utf8(folder.read("scan.xyz")).unwrap();
    folder.write("scan.ply", format!("{header}end_header\n{rows}"));
    folder.write("scan.obj", rows.lines().map(|row| format!("v {row}\n")).collect::<String>());
    for file in ["scan.xyz", "scan.pcd", "scan.ply", "scan.obj"] {
        let facts = folder.run(&format!("info {file} --json"), "");
        assert!(facts.errors.contains("NaN or infinite left out: 1"), "{}", facts.errors);
        let expected = json!({"kind": "points", "vertices": 4, "dropped": 1, "max": [3, 2, 1.5]});
        assert_like(&facts.answer(), &expected, 0.0);

        folder.write("scene.json", scene(json!({"points": {"file": file, "radius": 0.25}})));
        folder.run(&format!("cook {file} -o cooked --radius 0.25"), "").ok();
        for world in [&format!("{file} --radius 0.25"), "scene.json", "cooked"] {
            let hit = drop_on(&folder, world, [3.0, 1.5]);
            assert_like(&hit, &json!({"part": 2, "point": [3, 2.25, 1.5]}), 1e-4);
            assert_eq!(drop_on(&folder, world, [2.0, 1.5]), Value::Null);
        }
        folder.run(&format!("query {file}"), "").fails_with(&["--radius", "--hull"]);
        assert_eq!(folder.run(&format!("info {file} --json --hull"), "").answer()["triangles"], 4);
    }
}

#[test]
fn a_scene_takes_points_from_a_list_a_mesh_or_voxels() {
    let folder = Folder::with_samples();
    folder.write("floor.obj", FLOOR);
    for (points, place, height) in [
        (json!({"points": [[9, 9, 9], [1, 2, 3]], "radius": 0.5}), [2.0, 6.0], 5.0),
        (json!({"file": "floor.obj", "scale": 0.5, "radius": 0.5}), [4.0, 4.0], 1.0),
        (json!({"file": "steps.vox", "radius": 0.25}), [21.0, -1.0], 3.5),
    ] {
        folder.write("scene.json", scene(json!({"points": points})));
        assert_like(
            &drop_on(&folder, "scene.json --scale 2", place)["point"][1],
            &json!(height),
            1e-4,
        );
    }
    folder.write("scene.json", scene(json!({"points": {"file": "scan.xyz"}})));
    folder.run("info scene.json", "").fails_with(&["radius"]);
    folder.write("many.xyz", (0..70_000).map(|at| format!("{} 0 0\n", at / 8)).collect::<String>());
    folder.run("cook many.xyz -o out --radius 1", "").fails_with(&["70000 points", "--weld"]);
    folder.run("cook many.xyz -o out --radius 1 --weld=9", "").ok();
}

#[test]
fn a_raw_map_takes_its_layout_from_options_and_doubts_get_a_warning() {
    let folder = Folder::with(&[]);
    let slope: Vec<u8> = (0..32u16).flat_map(|at| (30_000 + 37 * at).to_be_bytes()).collect();
    folder.write("slope.raw", slope);
    assert!(folder.run("info slope.raw", "").ok().errors.contains("8 x 8 samples of 8 bits"));
    assert!(folder.run("info slope.raw --columns 8", "").ok().errors.contains("with --big-endian"));
    let right = folder.run("info slope.raw --columns 8 --big-endian --json", "");
    assert_eq!(right.errors, "");
    let expected = json!({"max": [7, 32.0 * 31_147.0 / 65_535.0, 3]});
    assert_like(&right.answer(), &expected, 1e-4);
    let field = json!({"file": "slope.raw", "columns": 8, "big_endian": true});
    folder.write("scene.json", scene(json!({"heightfield": field})));
    assert_like(&folder.run("info scene.json --json", "").answer(), &expected, 1e-4);
}

#[test]
fn a_format_that_is_not_read_gets_advice_that_fits_it() {
    for (name, content, words) in [
        ("dem.TIF", "", "16-bit grey PNG"),
        ("dem.exr", "", "16-bit grey PNG"),
        ("model.sdf", "", "give a robot as URDF"),
        ("model.xml", "<sdf/>", "give a robot as URDF"),
        ("hand.xml", "<mujoco/>", "MJCF"),
        ("arm.srdf", "", "--srdf"),
        ("hall.laz", "", "PLY, PCD or XYZ"),
        ("hall.csv", "", ".xyz"),
        ("part.step", "", "CAD"),
        ("map.bt", "", ".vox"),
        ("level.obj.gz", "", "unpack"),
        ("level", "", "the extension picks the reader"),
    ] {
        for command in ["info", "cook -o out", "query"] {
            let outcome = Folder::with(&[(name, content)]).run(&format!("{command} {name}"), "");
            assert!(!outcome.errors.contains("export the mesh"), "{}", outcome.errors);
            outcome.fails_with(&[name, words]);
        }
    }
}

#[test]
fn too_many_triangles_for_a_mesh_are_refused_before_any_is_read() {
    // Each file has a flaw that reading its geometry would meet first.
    let over = 8_388_609;
    let gltf = json!({"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 9, "componentType": 5126, "type": "VEC3", "count": 3 * over}]});
    let collada = format!(
        "<COLLADA><library_geometries><geometry><mesh><triangles count='{over}'><p/></triangles>\
         </mesh></geometry></library_geometries></COLLADA>"
    );
    let folder = Folder::with(&[
        ("a.gltf", &gltf.to_string()),
        ("a.dae", &collada),
        ("a.ply", &format!("ply\nformat ascii 1.0\nelement face {over}\nend_header\n")),
        ("a.obj", &format!("v x\nf{}", " 1".repeat(over + 2))),
        (
            "a.urdf",
            "<robot><link name='a'><collision><geometry><mesh filename='a.ply'/></geometry></collision></link></robot>",
        ),
    ]);
    for file in ["a.gltf", "a.dae", "a.ply", "a.obj", "a.urdf --keep-triangles"] {
        folder
            .run(&format!("cook {file} -o out"), "")
            .fails_with(&["more than 8,388,608 triangles"]);
    }
    // A hull keeps no triangles, so it is the flaw that stops it.
    folder.run("cook a.ply -o out --hull", "").fails_with(&["vertex_indices"]);
}
