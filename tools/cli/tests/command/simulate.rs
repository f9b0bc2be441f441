//! `samehit simulate`, and `render --ticks`.

use serde_json::{Value, json};

use crate::{FLOOR, Folder, assert_like};

const YARD: &str = include_str!("../../../../examples/yard/scene.json");

/// A floor, and a ball of radius 0.5 at a height of 5 with these further keys.
fn ball_with(keys: &str) -> Folder {
    let scene = format!(
        r#"{{"colliders": [{{"id": 0, "shape": {{"mesh": {{"file": "floor.obj"}}}}}},
        {{"id": 7, "shape": {{"sphere": {{"radius": 0.5}}}}, "position": [0, 5, 0], {keys}}}]}}"#
    );
    Folder::with(&[("floor.obj", FLOOR), ("scene.json", &scene)])
}

#[test]
fn a_ball_falls_lands_and_sleeps() {
    let folder = ball_with(r#""body": {"density": 500}"#);
    let lines = folder.run("simulate scene.json --ticks 200 --every 30", "").ok().lines();
    let ticks: Vec<_> = lines.iter().map(|line| line["tick"].as_u64().unwrap()).collect();
    assert_eq!(ticks, [30, 60, 90, 120, 150, 180, 200]);
    let falling =
        json!({"id": 7, "position": [0, 3.774, 0], "velocity": [0, -4.905, 0], "asleep": false});
    assert_like(&lines[0]["bodies"], &json!([falling]), 0.02);
    let resting = json!({"position": [0, 0.5, 0], "rotation": [0, 0, 0, 1], "asleep": true});
    assert_like(&lines[6]["bodies"], &json!([resting]), 0.001);
    assert_eq!(folder.run("simulate scene.json --ticks 200", "").answer(), lines[6]);
    assert_ne!(lines[0]["checksum"], lines[6]["checksum"]);
    assert_eq!(folder.run("simulate scene.json --ticks 0", "").answer()["tick"], 0);
}

#[test]
fn each_key_of_a_body_takes_effect() {
    let spin = [0.0, (-1f64).exp(), 0.0];
    for (body, options, expected) in [
        (r#""mass": 1"#, " --hz 120 --gravity -2,0,0", json!({"velocity": [-1, 0, 0]})),
        (r#""mass": 1, "gravity_scale": -0.5"#, "", json!({"velocity": [0, 4.905, 0]})),
        (r#""kinematic": true, "velocity": [1, -9, 0]"#, "", json!({"position": [1, -4, 0]})),
        (
            r#""kinematic": true, "velocity": [1, 0, 0]"#,
            " --scale 2",
            json!({"position": [2, 10, 0]}),
        ),
        (
            r#""mass": 1, "angular_velocity": [1, 1, 0], "angular_damping": 1, "velocity": [0, 0, 1],
            "linear_damping": 2, "lock_travel": [false, true, false], "lock_turning": [true, false, false]"#,
            "",
            json!({"angular_velocity": spin, "velocity": [0, 0, (-2f64).exp()]}),
        ),
        (r#""mass": 1, "can_sleep": false"#, " --gravity 0,0,0", json!({"asleep": false})),
        (
            r#""mass": 1, "center_of_mass": [0.25, 0, 0], "angular_velocity": [0, 3.14159, 0]"#,
            " --gravity 0,0,0",
            json!({"position": [0.5, 5, 0]}),
        ),
    ] {
        let folder = ball_with(&format!(r#""body": {{{body}}}"#));
        let answer = folder.run(&format!("simulate scene.json --ticks 60{options}"), "").answer();
        assert_like(&answer["bodies"][0], &expected, 0.002);
    }
}

#[test]
fn materials_come_from_the_collider_or_from_its_triangles() {
    let slide = |ground: &str| {
        let scene = format!(
            r#"{{"colliders": [{{"id": 0, {ground} "shape": {{"mesh": {{"materials": [3],
            "vertices": [[-9, 0, -9], [-9, 0, 9], [50, 0, 0]], "triangles": [[0, 1, 2]]}}}}}},
            {{"id": 1, "shape": {{"box": {{"half_extents": [1, 0.1, 1]}}}}, "position": [0, 0.1, 0],
            "friction": 1, "body": {{"mass": 1, "velocity": [9.81, 0, 0]}}}}]}}"#
        );
        let answer =
            Folder::with(&[("s.json", &scene)]).run("simulate s.json --ticks 60", "").answer();
        1.0 - answer["bodies"][0]["velocity"][0].as_f64().unwrap() / 9.81
    };
    for (ground, friction) in [
        ("", 0.5f64.sqrt()),
        (r#""friction": 0.25, "surfaces": [{"material": 2, "friction": 0}],"#, 0.5),
        (r#""friction": 0.25, "surfaces": [{"material": 3, "friction": 0.04}],"#, 0.2),
    ] {
        assert!((slide(ground) - friction).abs() < 0.005, "{ground}");
    }
    let bouncy = ball_with(r#""restitution": 1, "body": {"mass": 1}"#);
    let answer = bouncy.run("simulate scene.json --ticks 115", "").answer();
    assert_like(&answer["bodies"][0], &json!({"position": [0, 5, 0]}), 0.05);
}

#[test]
fn each_kind_of_joint_holds() {
    for (joint, position) in [
        (r#""fixed": {"body": 1}"#, [1.0, 0.0, 0.0]),
        (r#""ball": {"body": 1, "anchor": [0, 0, 0]}"#, [0.0, -1.0, 0.0]),
        (
            r#""distance": {"body": 1, "anchor": [1, 0, 0], "to_anchor": [1, 1, 0], "limits": [0, 3]}"#,
            [1.0, -2.0, 0.0],
        ),
        (r#""slider": {"body": 1, "axis": [3, -4, 0], "limits": [0, 2.5]}"#, [2.5, -2.0, 0.0]),
        (
            r#""hinge": {"body": 1, "anchor": [0, 0, 0], "axis": [0, 0, 1], "limits": [0, 1.5708],
            "motor": {"speed": 1, "strength": 50}}"#,
            [0.0, 1.0, 0.0],
        ),
    ] {
        let scene = format!(
            r#"{{"joints": [{{{joint}}}], "colliders": [{{"id": 1, "shape": {{"sphere": {{"radius": 0.1}}}},
            "position": [1, 0, 0], "body": {{"mass": 1, "linear_damping": 5, "can_sleep": false}}}}]}}"#
        );
        let answer =
            Folder::with(&[("s.json", &scene)]).run("simulate s.json --ticks 400", "").answer();
        assert_like(&answer["bodies"][0]["position"], &json!(position), 0.005);
    }
}

#[test]
fn the_order_of_the_file_and_the_broad_phase_change_nothing() {
    let mut reversed: Value = serde_json::from_str(YARD).unwrap();
    reversed["colliders"].as_array_mut().unwrap().reverse();
    let windows = format!("\u{feff}{}", YARD.trim_end().replace('\n', "\r\n"));
    let folder =
        Folder::with(&[("a.json", YARD), ("b.json", &reversed.to_string()), ("c.json", &windows)]);
    let [a, b, c] = ["a.json", "b.json --broad hash", "c.json --broad grid"]
        .map(|world| folder.run(&format!("simulate {world} --ticks 90"), "").answer());
    assert!(a == b && a == c);
    assert!(a["bodies"][5]["position"][0].as_f64().unwrap() > 2.0, "the wall still stands");

    for (name, ticks) in [("before", ""), ("after", " --ticks 90")] {
        folder.run(&format!("render a.json --size 40x25 -o {name}.png{ticks}"), "").ok();
    }
    assert_ne!(folder.read("before.png"), folder.read("after.png"));
}

#[test]
fn what_is_wrong_is_named_with_its_line() {
    for (keys, words) in [
        (r#""body": {}"#, "exactly one of density, mass"),
        (r#""body": {"mass": 0}"#, "from 0.001 to 1,000,000"),
        (r#""body": {"mass": 1, "velocity": [500, 0, 0]}"#, "more than 400"),
        (r#""body": {"mass": 1, "speed": 1}"#, "unknown key"),
        (r#""body": {"mass": 1}, "static": true"#, "is static"),
        (r#""restitution": 2"#, "from 0 to 1"),
        (r#""surfaces": [{"material": 1}, {"material": 1}]"#, "given twice"),
    ] {
        ball_with(keys).run("simulate scene.json --ticks 1", "").fails_with(&["line 2", words]);
    }
    let folder = ball_with(r#""body": {"mass": 1}"#);
    folder.run("simulate scene.json --ticks 1 --hz 5", "").fails_with(&["15 to 1,000"]);
    for arguments in
        ["simulate scene.json --ticks 1 --every 0", "render scene.json -o a.png --hz 30"]
    {
        assert_eq!(folder.run(arguments, "").status, Some(2));
    }
    folder.write("loose.json", r#"{"colliders": [], "joints": [{"fixed": {"body": 4}}]}"#);
    folder.run("simulate loose.json --ticks 1", "").fails_with(&["no body has the id 4"]);
    let far = folder.run("simulate scene.json --ticks 1500 --gravity 900,0,0", "").ok();
    assert_eq!(far.errors.matches("body 7 has reached the world's edge").count(), 1);
}
