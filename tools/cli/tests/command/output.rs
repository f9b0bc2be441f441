//! Writing loses nothing.

use serde_json::json;

use crate::{FLOOR, Folder};

#[test]
fn no_command_writes_over_a_file_that_it_read() {
    let folder = Folder::with_samples();
    let mut picture = Vec::new();
    png::Encoder::new(&mut picture, 2, 2)
        .write_header()
        .unwrap()
        .write_image_data(&[9; 4])
        .unwrap();
    let field = json!({"heightfield": {"file": "terrain.png"}});
    folder.write("terrain.png", picture);
    folder.write("terrain.json", json!({"colliders": [{"id": 0, "shape": field}]}).to_string());
    folder.write("floor.obj", FLOOR);
    folder.run("cook floor.obj -o floor --hull", "").ok();
    folder.run("cook arm.urdf -o arm", "").ok();
    folder.write("asks", json!({"overlap": {"shape": {"hull": {"file": "floor"}}}}).to_string());
    folder.write("pairs", "<robot/>");
    let gltf = String::from_utf8(folder.read("turned.gltf")).unwrap();
    folder.write("kit/split.gltf", format!("{}buffer\"}}]}}", gltf.split("data:").next().unwrap()));
    folder.write("kit/buffer", [0; 56]);
    folder.write("kit/package.xml", "<package><name> parts </name></package>");
    let urdf = String::from_utf8(folder.read("arm.urdf")).unwrap();
    folder.write("kit/arm.urdf", urdf.replace("turned.gltf", "package://parts/split.gltf"));
    let cloud = json!({"points": {"file": "kit/split.gltf", "radius": 1}});
    folder.write("cloud.json", json!({"colliders": [{"id": 0, "shape": cloud}]}).to_string());

    for (command, input) in [
        ("render terrain.json", "terrain.png"),
        ("render terrain.png", "kit/../terrain.png"),
        ("render cloud.json", "kit/buffer"),
        ("render floor.obj --queries asks", "asks"),
        ("render floor.obj --queries asks", "floor"),
        ("render floor.obj --robot arm", "arm"),
        ("render arm.urdf --srdf pairs", "pairs"),
        ("render kit/arm.urdf", "kit/buffer"),
        ("cook kit/arm.urdf", "kit/split.gltf"),
        ("cook kit/arm.urdf", "kit/package.xml"),
        ("cook arm.urdf --srdf pairs", "pairs"),
    ] {
        let before = folder.read(input);
        folder.run(&format!("{command} -o {input}"), "").fails_with(&["would replace an input"]);
        assert_eq!(folder.read(input), before, "{command}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("terrain.png", folder.path("link.png")).unwrap();
        folder.run("render terrain.json -o link.png", "").fails_with(&["would replace an input"]);
    }
}

#[cfg(unix)]
#[test]
fn cooking_again_keeps_the_outputs_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&[("floor.obj", FLOOR), ("out", "earlier")]);
    for mode in [0o600, 0o775] {
        std::fs::set_permissions(folder.path("out"), PermissionsExt::from_mode(mode)).unwrap();
        folder.run("cook floor.obj -o out", "").ok();
        assert_eq!(folder.path("out").metadata().unwrap().permissions().mode() & 0o777, mode);
        assert!(folder.read("out").starts_with(b"SMHT"));
    }
}

#[cfg(unix)]
#[test]
fn standard_output_gets_only_the_cooked_bytes() {
    let folder = Folder::with(&[("floor.obj", FLOOR), ("log", "earlier")]);
    folder.run("cook floor.obj -o out", "").ok();
    let piped = folder.command("cook floor.obj -o /dev/stdout").output().unwrap();
    assert_eq!(piped.stdout, folder.read("out"));
    assert!(String::from_utf8(piped.stderr).unwrap().contains("triangles"));

    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    let appended = folder.command("cook floor.obj -o /dev/stdout").stdout(log).output().unwrap();
    assert!(appended.status.success());
    assert_eq!(folder.read("log"), [b"earlier".into(), folder.read("out")].concat());
}
