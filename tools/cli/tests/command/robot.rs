use std::f64::consts::{FRAC_PI_2, PI};

use serde_json::{Value, json};

use crate::{Folder, Outcome, assert_like};

const ARM: &str = "src/arm/urdf/arm.urdf";

/// A post with a swinging boom, which carries a slide with a block of 0.1, given in millimetres.
const URDF: &str = r#"<?xml version="1.0"?>
<robot name="arm">
  <link name="block">
    <visual><geometry><mesh filename="package://arm/missing.dae"/></geometry></visual>
    <collision><geometry><mesh filename="package://arm/block.obj" scale="0.001 0.001 0.001"/></geometry></collision>
  </link>
  <link name="post">
    <collision><origin xyz="0 0 0.25"/><geometry><cylinder radius="0.1" length="0.5"/></geometry></collision>
    <collision><origin xyz="-0.5 0 0.5"/><geometry><sphere radius="0.1"/></geometry></collision>
  </link>
  <link name="boom">
    <collision><origin xyz="0.5 0 0" rpy="0 1.5707963267949 0"/><geometry><box size="0.04 0.04 1"/></geometry></collision>
  </link>
  <joint name="swing" type="continuous">
    <parent link="post"/><child link="boom"/><origin xyz="0 0 0.5"/><axis xyz="0 0 1"/>
  </joint>
  <joint name="slide" type="prismatic">
    <parent link="boom"/><child link="block"/><origin xyz="0.2 0 0"/><limit lower="0" upper="0.8"/>
  </joint>
</robot>"#;

pub fn workspace() -> Folder {
    let corners = (0..8)
        .map(|at| format!("v {} {} {}\n", at % 2 * 100, at / 2 % 2 * 100 - 50, at / 4 * 100 - 50));
    let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    let wall = json!({"colliders": [{"id": 7, "shape": {"box": {"half_extents": [0.001, 0.1, 1]}}, "position": [0, 0.8, 0]}]});
    Folder::with(&[
        (ARM, URDF),
        ("src/arm/block.obj", &(corners.collect::<String>() + faces)),
        ("wall.json", &wall.to_string()),
        (
            "arm.srdf",
            r#"<robot name="arm"><disable_collisions link1="boom" link2="block"/></robot>"#,
        ),
    ])
}

#[test]
fn states_and_motions_get_their_answers() {
    let ball = json!({"link": "block", "shape": {"sphere": {"radius": 0.15}}});
    let cases = [
        (json!({"joints": {}}), json!({"colliding": [], "clearance": 0.1, "beyond_limits": null})),
        (
            json!({"joints": {"swing": PI, "slide": 0.25}}),
            json!({"colliding": [["post", "block"]]}),
        ),
        (
            json!({"joints": {"swing": FRAC_PI_2}}),
            json!({"colliding": [["boom", 7]], "clearance": -0.021}),
        ),
        (json!({"joints": {"swing": FRAC_PI_2}, "allow": [[7, "boom"]]}), json!({"colliding": []})),
        (
            json!({"joints": {}, "margin": 0.11}),
            json!({"colliding": [["post", "block"]], "clearance": 0.1}),
        ),
        (
            json!({"joints": {}, "padding": {"post": 0.04}}),
            json!({"colliding": [], "clearance": 0.06}),
        ),
        (
            json!({"joints": {}, "hold": ball, "allow": [["boom", "(held)"]]}),
            json!({"colliding": [["post", "(held)"]]}),
        ),
        (
            json!({"joints": {"slide": 0.9}, "base": {"position": [0, 0, 5]}, "details": true}),
            json!({"beyond_limits": ["slide"], "closest": ["post", "block"], "links": {"block": {"position": [1.1, 0, 5.5]}}}),
        ),
        (json!({"from": {}, "to": {"swing": 1}}), json!({"free": true})),
        (json!({"from": {}, "to": {"swing": 2}}), json!({"free": false, "fraction": 0.7702})),
        (
            json!({"from": {}, "to": {"swing": 2}, "budget": 1}),
            json!({"free": false, "unfinished": true}),
        ),
    ];
    let folder = workspace();
    let lines: String = cases.iter().map(|(line, _)| format!("{line}\n")).collect();
    let answers = folder.run(&format!("robot {ARM} --world wall.json"), &lines).ok();
    assert_eq!(answers.lines().len(), cases.len());
    for (answer, (_, expected)) in answers.lines().iter().zip(&cases) {
        assert_like(answer, expected, 4e-4);
    }
    folder.run(&format!("cook {ARM} -o arm.bin"), "").ok();
    assert_eq!(folder.run("robot arm.bin --world wall.json", &lines).ok().out, answers.out);
}

#[test]
fn an_srdf_replaces_the_default_pairs() {
    let answer =
        workspace().run(&format!("robot {ARM} --srdf arm.srdf"), r#"{"joints": {}}"#).answer();
    assert_eq!(answer["colliding"], json!([["post", "boom"]]));
}

#[test]
fn a_chain_of_mimics_follows_its_driver_at_any_scale() {
    let follower = |name: &str, of: &str| {
        format!(
            r#"<link name="{name}"/><joint name="{name}" type="prismatic"><parent link="post"/>
            <child link="{name}"/><limit upper="9"/><mimic joint="{of}" multiplier="2" offset="0.25"/></joint>"#
        )
    };
    let folder = workspace();
    folder.write(
        ARM,
        URDF.replace("</robot>", &(follower("b", "a") + &follower("a", "swing") + "</robot>")),
    );
    let line = r#"{"joints": {"a": 12.5, "swing": 0.5}, "details": true}"#;
    let links = &folder.run(&format!("robot {ARM} --scale 10"), line).answer()["links"];
    assert_like(
        links,
        &json!({"a": {"position": [12.5, 0, 0]}, "b": {"position": [27.5, 0, 0]}}),
        1e-4,
    );
    folder
        .run(&format!("robot {ARM}"), r#"{"joints": {"a": 1}}"#)
        .fails_with(&["line 1", "mimics"]);
}

#[test]
fn untidy_urdfs_cook_to_the_same_bytes() {
    let folder = workspace();
    folder.run(&format!("cook {ARM} -o clean"), "").ok();
    for text in [
        format!("\u{feff}\n{}", URDF.replace('\n', "\r\n")).into_bytes(),
        format!("\u{feff}{URDF}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [URDF.as_bytes(), b"<!-- caf\xe9 -->"].concat(),
        URDF.replace("0 0 0.25", "\t0  +0.\n2.5E-1 ").into(),
        URDF.replace("collision>", "COLLISION>").replace("\"continuous\"", "\"Continuous\"").into(),
        URDF.replace("</link>", "<drake:extra/><inertial/></link>")
            .replace("<robot ", "<robot\n")
            .into(),
        URDF.replace("package://arm/block", "..\\block").into(),
    ] {
        folder.write("src/arm/urdf/ARM.URDF", text);
        folder.run("cook src/arm/urdf/ARM.URDF -o untidy", "").ok();
        assert_eq!(folder.read("untidy"), folder.read("clean"));
    }
}

#[test]
fn packages_are_found_by_option_or_variable() {
    let folder = workspace();
    folder.write("away/arm.urdf", URDF);
    folder.run("info away/arm.urdf", "").fails_with(&[
        "\"block\"",
        "package://arm/block.obj",
        "--package-path",
    ]);
    folder.run("info away/arm.urdf --package-path .", "").ok();
    Outcome::of(
        folder.command("info away/arm.urdf").env("ROS_PACKAGE_PATH", folder.path("src")),
        b"",
    )
    .ok();
}

#[test]
fn faults_are_named_with_what_to_do() {
    let folder = workspace();
    let nested = "<a>".repeat(100_000);
    for (from, to, words) in [
        (
            "\"continuous\"",
            "\"screw\"",
            &["line 14", "\"swing\"", "\"screw\"", "make it fixed"][..],
        ),
        ("0 0 0.25", "0 0 ${height}", &["line 8", "xacro FILE"]),
        ("</robot>", "<xacro:include/></robot>", &["line 20", "xacro FILE"]),
        ("0 0 0.25", "0 0 0,25", &["line 8", "decimal comma"]),
        ("0 0 0.25", "0 0 nan", &["line 8", "finite"]),
        ("xyz=\"0 0 0.25\"", "xzy=\"0 0 0.25\"", &["line 8", "xzy"]),
        ("<sphere", "<ellipsoid", &["line 9", "box, sphere"]),
        ("radius=\"0.1\"", "radius=\"-1\"", &["\"post\"", "negative"]),
        ("<axis xyz=\"0 0 1\"", "<axis xyz=\"0 0 0\"", &["\"swing\"", "zero"]),
        ("<parent link=\"post\"", "<parent link=\"block\"", &["loop"]),
        ("<parent link=\"post\"", "<parent link=\"pots\"", &["\"pots\"", "missing"]),
        ("</robot>", &nested, &["64 deep"]),
    ] {
        folder.write(ARM, URDF.replace(from, to));
        folder.run(&format!("robot {ARM}"), "").fails_with(&[&["arm.urdf"], words].concat());
    }
}

#[test]
fn a_hollow_link_gets_a_warning_or_keeps_its_triangles() {
    let folder = workspace();
    let plate = |y: i32| {
        format!(
            "v 0 {y} 0\nv 0 {y} 50\nv -400 {y} 0\nv 0 {} 0\nf -4 -3 -2\nf -4 -1 -3\nf -4 -2 -1\nf -3 -1 -2\n",
            y + 1
        )
    };
    folder.write("src/arm/block.obj", plate(-200) + &plate(200));
    let run = |options: &str| folder.run(&format!("robot {ARM}{options}"), r#"{"joints": {}}"#);
    let hull = run("");
    assert!(hull.errors.contains("\"block\"") && hull.errors.contains("--keep-triangles"));
    assert_eq!(hull.answer()["colliding"], json!([["post", "block"]]));
    assert_eq!(run(" --keep-triangles").answer()["colliding"], Value::Array(Vec::new()));
}
