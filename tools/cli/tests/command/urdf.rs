//! Robot descriptions as ROS reads them, and their meshes as RViz shows them.

use serde_json::{Value, json};

use crate::{Folder, Outcome, assert_like};

const URDF: &str = r#"<robot name="lamp">
  <link name="foot"><collision><geometry><box size="1 2 3"/></geometry></collision></link>
  <link name="shade"><collision><origin xyz="1 0 0"/><geometry><sphere radius="1"/></geometry></collision></link>
  <link name="bulb"/>
  <joint name="tilt" type="revolute">
    <parent link="foot"/><child link="shade"/><origin xyz="0 0 1"/><axis xyz="1 0 0"/><limit lower="-1" upper="1"/>
  </joint>
  <joint name="socket" type="fixed"><parent link="shade"/><child link="bulb"/></joint>
</robot>"#;

/// A robot that is one mesh.
fn holding(address: &str, attributes: &str) -> String {
    let mesh = format!(r#"<mesh filename="{address}" {attributes}/>"#);
    format!(
        r#"<robot><link name="a"><collision><geometry>{mesh}</geometry></collision></link></robot>"#
    )
}

/// The cooked bytes and the warnings.
fn cook(urdf: &str) -> (Vec<u8>, String) {
    let folder = Folder::with(&[("lamp.urdf", urdf)]);
    let warnings = folder.run("cook lamp.urdf -o out", "").ok().errors;
    (folder.read("out"), warnings)
}

#[test]
fn what_urdfdom_forgives_cooks_to_the_same_bytes() {
    let (clean, _) = cook(URDF);
    for (from, to, warning) in [
        ("<robot", "<!-- ==== a -- b ---><!DOCTYPE robot [<!ELEMENT robot ANY>]>\n<robot", ""),
        ("\"lamp\">", "\"R&D <2>\"><note>nuts & bolts &copy;</note>", ""),
        (
            "</robot>",
            "<ros2_control><param value=\"${HOME}\"/><xacro:if/></ros2_control></robot><junk/>",
            "",
        ),
        (
            "<link name=\"bulb\"/>",
            "<link name=\"bulb\"><visual><origin xyz=\"${x}\"/></visual></link>",
            "",
        ),
        ("<link name=\"foot\">", "<! the base\n>< link name=\"foot\">", ""),
        ("<axis", "< axis", ""),
        ("</joint>", "</joint name=\"x\"><!ELEMENT x>", ""),
        (
            "</link>",
            "<collision><geometry/></collision><collision/></link>",
            "line 2: <collision> has no shape",
        ),
        ("link=\"shade\"", "link=\" shade \"", ""),
        (
            "<child link=\"bulb\"/>",
            "<child link=\"bulb\"/><origin xyz=\"\"/><axis/><limit lower=\"x\"/>",
            "",
        ),
        ("<axis xyz=\"1 0 0\"/>", "<axis/>", "line 6: <axis> is empty"),
        ("<limit", "<axis xyz=\"0 1 0\"/><limit", "line 6: <joint> has more than one <axis>"),
        ("<limit", "<origin xyz=\"9 9 9\"/><limit", "more than one <origin>"),
        (
            "<geometry><sphere",
            "<origin/><geometry><sphere",
            "line 3: <collision> has more than one",
        ),
        ("</geometry>", "<sphere radius=\"9\"/></geometry>", "more than one shape"),
        (
            "xyz=\"0 0 1\"",
            "xyz=\"0 0 1\" frame=\"foot\"",
            "\"frame\", which is unknown and ignored",
        ),
        ("xyz=\"0 0 1\"", "xyz=\"0 0 1\" rpy=\"0 0 0\" quat_xyzw=\"1 0 0 0\"", "rpy holds"),
        ("<limit", "<mimic joint=\"socket\"/><limit", "a value of its own"),
    ] {
        assert!(URDF.contains(from), "{from}");
        let (bytes, warnings) = cook(&URDF.replace(from, to));
        assert!(bytes == clean, "{to}");
        assert!(
            warnings.contains(warning) && warnings.is_empty() == warning.is_empty(),
            "{warnings}"
        );
    }
}

#[test]
fn slips_that_would_lose_or_misplace_a_shape_are_refused() {
    for (from, to, words) in [
        (
            "<geometry><box size=\"1 2 3\"/></geometry>",
            "<box size=\"1 2 3\"/>",
            "line 2: the shape must",
        ),
        ("xyz=\"0 0 1\"", "ryp=\"0 0 1\"", "line 6: <origin> has \"ryp\""),
        (
            "<link name=\"bulb\"/>",
            "<!x\n><link name=\"bulb\"></Link>",
            "line 5: not valid XML: </Link>",
        ),
        (
            "<link name=\"bulb\"/>",
            "<link name=\"bulb\"><xacro:shape/></link>",
            "line 4: this is a xacro",
        ),
    ] {
        Folder::with(&[("a.urdf", &URDF.replace(from, to))])
            .run("info a.urdf", "")
            .fails_with(&[words]);
    }
}

#[test]
fn a_quaternion_turns_an_origin() {
    let versioned = URDF.replace("<robot", "<robot version=\"1.1\"");
    let turned = |urdf: &str, by: &str| urdf.replace("\"0 0 1\"", &format!("\"0 0 1\" {by}"));
    let line = r#"{"joints": {}, "details": true}"#;
    for (urdf, has_warning) in [(versioned.as_str(), false), (URDF, true)] {
        let folder = Folder::with(&[("a.urdf", &turned(urdf, "quat_xyzw=\"0 3 0 4\""))]);
        let outcome = folder.run("robot a.urdf", line);
        assert_eq!(outcome.errors.contains("version=\"1.1\""), has_warning);
        assert_like(
            &outcome.answer()["links"]["shade"]["rotation"],
            &json!([0, 0.6, 0, 0.8]),
            1e-8,
        );
    }
    for (by, words) in
        [("quat_xyzw=\"0 0 0 1\" rpy=\"0 0 0\"", "either"), ("quat_xyzw=\"0 0 0 0\"", "zero")]
    {
        let folder = Folder::with(&[("a.urdf", &turned(&versioned, by))]);
        folder.run("info a.urdf", "").fails_with(&["line 6", words]);
    }
}

#[test]
fn a_limit_may_be_infinite_or_from_version_1_2_left_out() {
    for (version, limit, beyond) in [
        ("1.0", "lower=\"-inf\"", Value::Null),
        ("1.2", "", Value::Null),
        ("1.1", "", json!(["tilt"])),
    ] {
        let urdf = URDF.replace("<robot", &format!("<robot version=\"{version}\""));
        let folder = Folder::with(&[("a.urdf", &urdf.replace("lower=\"-1\"", limit))]);
        let answer = folder.run("robot a.urdf", r#"{"joints": {"tilt": -9}}"#).answer();
        assert_eq!(answer["beyond_limits"], beyond);
    }
}

#[test]
fn an_srdf_is_read_as_srdfdom_reads_it() {
    let srdf = r#"<!DOCTYPE robot><robot name="a & b"><!-- -- -->
        <group_state name="${pose}"/><disable_collisions link1="bulb"/>
        <disable_collisions link1=" foot" link2="shade "/></robot>"#;
    let folder = Folder::with(&[("a.urdf", URDF), ("a.srdf", srdf), ("none.srdf", "<robot/>")]);
    let colliding = |srdf| folder.run(&format!("robot a.urdf --srdf {srdf}"), r#"{"joints": {}}"#);
    assert_eq!(colliding("none.srdf").answer()["colliding"], json!([["foot", "shade"]]));
    let outcome = colliding("a.srdf");
    assert!(outcome.errors.contains("line 2: <disable_collisions> needs link1 and link2"));
    assert_eq!(outcome.answer()["colliding"], json!([]));
}

#[test]
fn meshes_are_found_through_ament_file_addresses_and_escapes() {
    let corners = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n";
    let folder = Folder::with(&[
        ("install/lamp/share/lamp/my meshes/foot.obj", corners),
        ("robots/100%25.obj", corners),
    ]);
    let prefixes = std::env::join_paths(["gone", "robots", "install/lamp"].map(|p| folder.path(p)));
    let whole = folder.path("install/lamp/share/lamp/my%20meshes/foot.obj").display().to_string();
    let whole = format!("/{}", whole.trim_start_matches('/'));
    for address in [
        "package://lamp/my meshes/foot.obj",
        "package://lamp/my%20meshes/foot.obj",
        "model://lamp/my meshes/foot.obj",
        &format!("file://{whole}"),
        &format!("file://localhost{whole}"),
        &format!("file:{whole}"),
        "100%25.obj",
    ] {
        folder.write("robots/a.urdf", holding(address, ""));
        let mut command = folder.command("info robots/a.urdf --json");
        let facts = Outcome::of(command.env("AMENT_PREFIX_PATH", prefixes.as_ref().unwrap()), b"");
        assert_like(&facts.answer()["max"], &json!([1, 2, 3]), 0.0);
    }
    folder.write("robots/a.urdf", holding("package://lamp/my meshes/foot.obj", ""));
    folder.run("info robots/a.urdf", "").fails_with(&["AMENT_PREFIX_PATH"]);
}

#[test]
fn a_gltf_mesh_is_stood_up_and_then_scaled() {
    // A triangle with corners at 1 along X, 2 along Y and 3 along Z.
    let gltf = json!({"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 9}], "buffers": [{"byteLength": 9, "uri": "a.bin"}]});
    let urdf = holding("a.gltf", "scale=\"1 10 100\"");
    let folder = Folder::with(&[("a.gltf", &gltf.to_string()), ("a.urdf", &urdf)]);
    folder.write("a.bin", [1, 0, 0, 0, 2, 0, 0, 0, 3]);
    for (option, min, max) in [
        ("", [0, -30, 0], [1, 0, 200]),
        (" --up z", [0, 0, 0], [1, 20, 300]),
        (" --up x", [-2, -30, 0], [0, 0, 100]),
    ] {
        let outcome = folder.run(&format!("cook a.urdf -o out{option}"), "").ok();
        assert_eq!(
            outcome.errors.contains("up to Z up"),
            option != " --up z",
            "{}",
            outcome.errors
        );
        assert_like(
            &folder.run("info out --json", "").answer(),
            &json!({"min": min, "max": max}),
            0.0,
        );
    }
}

#[test]
fn a_collada_file_keeps_its_axes_in_a_robot_and_beside_one() {
    let folder = Folder::with_samples();
    let table = String::from_utf8(folder.read("table.dae")).unwrap();
    folder.write("a.urdf", holding("table.dae", ""));
    let hand = URDF.replace("1 2 3", "0.1 0.1 0.1").replace("radius=\"1\"", "radius=\"0\"");
    folder.write("hand.urdf", hand);
    for up in ["Z_UP", "Y_UP", "X_UP"] {
        folder.write("table.dae", table.replace("Z_UP", up));
        assert_like(&folder.run("info a.urdf --json", "").answer()["max"][2], &json!(0.75), 0.0);
        let on_top = r#"{"joints": {}, "base": {"position": [0.1, 0.1, 0.75]}}"#;
        let answer = folder.run("robot hand.urdf --world table.dae", on_top).answer();
        assert_eq!(answer["colliding"], json!([["foot", 0]]));
    }
}

#[test]
fn no_one_is_told_to_scale_a_robot() {
    let speck = "v 0 0 0\nv 0.001 0 0\nv 0 90 0\nv 0 0 90\nv 90 0 0\nf 1 2 3\nf 3 4 5\n";
    let folder = Folder::with(&[("a.obj", speck)]);
    for (scale, words) in
        [("0.001 0.001 0.001", "collapsed 1"), ("900 900 900", "scale of the <mesh>")]
    {
        folder.write("a.urdf", holding("a.obj", &format!("scale=\"{scale}\"")));
        let errors = folder.run("info a.urdf", "").errors;
        assert!(errors.contains(words) && !errors.contains("--scale"), "{errors}");
    }
}
