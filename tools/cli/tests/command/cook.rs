use serde_json::json;

use crate::{FLOOR, Folder, assert_like};

#[test]
fn a_cooked_level_answers_as_its_source_does() {
    let folder = Folder::with_keep();
    let expected = folder.run("query keep.obj queries.jsonl --scale 1.1", "").ok().out;
    let source = folder.run("info keep.obj --json --scale 1.1", "").answer();
    for tree in ["wide", "aabb", "compressed", "boxtree"] {
        let report =
            folder.run(&format!("cook keep.obj -o keep.bin --scale 1.1 --tree {tree}"), "").ok();
        assert!(report.out.contains("degenerate") && report.out.contains("bytes per triangle"));
        assert_eq!(folder.run("query keep.bin queries.jsonl", "").ok().out, expected);
        let facts = folder.run("info keep.bin --json", "").answer();
        assert_like(&facts, &source, 0.0);
        assert_like(&facts, &json!({"tree": tree, "bytes": folder.read("keep.bin").len()}), 0.0);
    }
    folder.run("query keep.bin --scale 2", "").fails_with(&["keep.bin", "cook its source"]);
}

#[test]
fn options_shape_what_is_cooked() {
    let folder =
        Folder::with(&[("twice.obj", &format!("{FLOOR}{}", FLOOR.replace("1 2 3 4", "5 6 7 7")))]);
    for (options, expected) in [
        (
            "--scale 2",
            json!({"kind": "mesh", "triangles": 4, "degenerate": 1, "vertices": 7, "max": [8, 0, 8]}),
        ),
        ("--weld --up z", json!({"triangles": 4, "vertices": 4, "max": [4, 4, 0]})),
        ("--hull", json!({"kind": "hull", "vertices": 4})),
    ] {
        folder.run(&format!("cook twice.obj -o out {options}"), "").ok();
        assert_like(&folder.run("info out --json", "").answer(), &expected, 0.0);
    }
}

#[test]
fn a_heightmap_becomes_a_heightfield_with_holes() {
    let (folder, mut picture) = (Folder::with(&[]), Vec::new());
    let mut encoder = png::Encoder::new(&mut picture, 3, 2);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    let pixels = [[0, 0], [51, 255], [51, 255], [255, 255], [51, 255], [51, 255]];
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    folder.write("hill.PNG", picture);
    folder.run("cook hill.PNG -o hill --spacing 2,3 --height 10", "").ok();
    let expected = json!({"kind": "heightfield", "triangles": 2, "vertices": 6, "max": [4, 10, 3]});
    assert_like(&folder.run("info hill --json", "").answer(), &expected, 0.0);
    let down = |x| json!({"raycast": {"from": [x, 20, 1], "to": [x, -1, 1]}}).to_string();
    assert_eq!(folder.run("query hill", down(1)).answer(), json!({"hit": null}));
    assert_eq!(folder.run("query hill", down(3)).answer()["hit"]["point"][1], 2.0);
}

#[test]
fn a_failed_cook_leaves_the_earlier_output_whole() {
    let folder = Folder::with(&[
        ("floor.obj", FLOOR),
        ("comma.obj", &FLOOR.replace("v 4 0 4", "v 4 0,5 4")),
        ("cloud.obj", "v 0 0 0"),
        ("level.fbx", FLOOR),
        ("out", "earlier"),
    ]);
    for (arguments, words) in [
        ("comma.obj", "comma.obj: line 3: \"0,5\" has a comma"),
        ("cloud.obj", "--hull"),
        ("level.fbx", "OBJ, STL, glTF or GLB"),
        ("gone.obj", "gone.obj"),
        ("floor.obj --scale 10000", "try --scale 1000"),
        ("floor.obj --tree bsp", "no stored format"),
    ] {
        folder.run(&format!("cook {arguments} -o out"), "").fails_with(&[words]);
        assert_eq!(folder.read("out"), b"earlier");
    }
    folder.run("cook floor.obj -o floor.obj", "").fails_with(&["replace an input"]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 5);
}

#[test]
fn damaged_cooked_files_say_how() {
    let folder = Folder::with(&[("floor.obj", FLOOR)]);
    folder.run("cook floor.obj -o whole", "").ok();
    let mut bytes = folder.read("whole");
    folder.write("short", &bytes[..40]);
    folder.run("info short", "").fails_with(&["short: ", "truncated"]);
    bytes[40] ^= 1;
    folder.write("flipped", bytes);
    folder.run("query flipped", "").fails_with(&["flipped: ", "corrupt"]);
}
