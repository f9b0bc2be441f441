//! What published robots need: an ignore list, a base that moves, a cell, fewer bytes and parts.

use std::f64::consts::{FRAC_PI_2, PI};

use samehit::{Placed, Pose, Real, Shape, Vec3};
use serde_json::{Value, json};

use crate::{Folder, assert_like};

fn ball(name: &str, place: &str, radius: f64) -> String {
    format!(
        r#"<link name="{name}"><collision><origin xyz="{place}"/><geometry><sphere radius="{radius}"/></geometry></collision></link>"#
    )
}

fn joint(name: &str, kind: &str, [parent, child]: [&str; 2], rest: &str) -> String {
    format!(
        r#"<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{rest}</joint>"#
    )
}

fn robot(parts: &[String]) -> String {
    format!(r#"<robot name="r">{}</robot>"#, parts.concat())
}

/// A tip that goes round a circle of radius 1 and along a slide, with a pin at `height` above the
/// end of that slide. They touch at a height of 0.002, and in hardly any state.
fn pointer(height: f64, extra: &str) -> String {
    robot(&[
        ball("pin", &format!("0.6 0.8 {height}"), 0.001),
        ball("hub", "0 0 0", 0.1),
        ball("tip", "1 0 0", 0.001),
        ball("cap", "0 0 0", 0.05),
        joint("turn", "continuous", ["pin", "hub"], r#"<axis xyz="0 0 1"/>"#),
        joint(
            "lift",
            "prismatic",
            ["hub", "tip"],
            &format!(r#"<axis xyz="0 0 1"/><limit lower="-0.02" upper="0"/>{extra}"#),
        ),
        joint("weld", "fixed", ["tip", "cap"], ""),
    ])
}

/// Each ignored pair with its reason, as "a b Reason".
fn reasons(folder: &Folder, name: &str) -> Vec<String> {
    let text = String::from_utf8(folder.read(name)).unwrap();
    let lines = text.lines().filter(|line| line.contains("<disable_collisions"));
    lines.map(|line| line.split('"').skip(1).step_by(2).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn an_ignore_list_gives_each_reason_and_frees_the_robot() {
    let folder = Folder::with(&[("r.urdf", &pointer(0.003, ""))]);
    let stuck = folder.run("robot r.urdf", r#"{"joints": {}}"#);
    assert!(
        stuck.errors.contains(r#"every state tried: "hub" and "cap"; `samehit srdf`"#),
        "{}",
        stuck.errors
    );
    folder.run("srdf r.urdf -o r.srdf", "").ok();
    assert_eq!(
        reasons(&folder, "r.srdf"),
        [
            "tip cap Rigid",
            "pin hub Adjacent",
            "hub tip Adjacent",
            "hub cap Always",
            "pin tip Never",
            "pin cap Never"
        ]
    );
    let freed = folder.run("robot r.urdf --srdf r.srdf", r#"{"joints": {}}"#);
    assert_eq!(freed.errors, "");
    assert_eq!(freed.answer()["colliding"], json!([]));
}

#[test]
fn a_pair_that_sampling_would_miss_is_not_called_never() {
    // Half a turn back from the pin's side, the mimic lifts the tip to it only on the second turn.
    let geared = r#"<mimic joint="turn" multiplier="0.001"/>"#;
    for (height, extra, options) in [
        (0.0019, "", ""),
        (0.003, "", " --margin 0.002"),
        (0.003, "", " --budget 5"),
        (0.0072, geared, ""),
    ] {
        let folder = Folder::with(&[("r.urdf", &pointer(height, extra))]);
        folder.run(&format!("srdf r.urdf -o r.srdf{options}"), "").ok();
        assert!(!reasons(&folder, "r.srdf").concat().contains("pin tip"), "{height}{options}");
    }
}

#[test]
fn a_pair_is_always_colliding_if_it_stops_every_motion_or_on_request() {
    let listed = |place: &str, options: &str| {
        let urdf = robot(&[
            ball("a", place, 0.1),
            r#"<link name="bare"/>"#.into(),
            ball("b", place, 0.1).replacen("0 0 0.2002", "0 0 0", 1),
            joint("first", "continuous", ["a", "bare"], r#"<axis xyz="0 0 1"/>"#),
            joint("second", "continuous", ["bare", "b"], r#"<axis xyz="0 0 1"/>"#),
        ]);
        let folder = Folder::with(&[("r.urdf", &urdf)]);
        let warnings = folder.run(&format!("srdf r.urdf -o r.srdf{options}"), "").ok().errors;
        (reasons(&folder, "r.srdf").concat(), warnings.contains("stay checked"))
    };
    assert_eq!(listed("0 0 0.2002", ""), ("a b Always".into(), false));
    // These collide in 84% of states.
    assert_eq!(listed("0.103 0 0", ""), (String::new(), true));
    assert_eq!(listed("0.103 0 0", " --mostly 80"), ("a b Mostly".into(), false));
}

#[test]
fn pairs_that_nearly_always_collide_are_ignored_only_if_no_state_is_free() {
    // A ball slides from -1 to 1. One post meets it up to 0.94, and the other from 0.9.
    let links = [
        ball("near", "-0.1 0 0", 1.0),
        r#"<link name="bare"/>"#.into(),
        ball("slider", "0 0 0", 0.04),
        joint("idle", "prismatic", ["near", "bare"], r#"<limit upper="0"/>"#),
        joint("slide", "prismatic", ["bare", "slider"], r#"<limit lower="-1" upper="1"/>"#),
    ];
    let far = [ball("far", "1.04 0 0", 0.1), joint("weld", "fixed", ["near", "far"], "")];
    for (links, expected) in [
        (links.to_vec(), &[][..]),
        ([&links[..], &far].concat(), &["near far Rigid", "near slider Mostly"]),
    ] {
        let folder = Folder::with(&[("r.urdf", &robot(&links))]);
        assert!(
            folder.run("srdf r.urdf -o r.srdf", "").ok().errors.contains("% of the states tried")
        );
        assert_eq!(reasons(&folder, "r.srdf"), expected);
    }
}

#[test]
fn a_given_srdf_is_kept_added_to_and_doubted() {
    let given = "<?xml version=\"1.0\"?>\r\n<robot name=\"r\"><!-- </robot> -->\r\n<group name=\"arm\"/>\r\n\
        <disable_collisions link1=\"tip\" link2=\"pin\" reason=\"Never\"/>\r\n\
        <enable_collisions link1=\"cap\" link2=\"pin\"/></robot><!-- </robot> -->";
    let folder = Folder::with(&[("r.urdf", &pointer(0.0019, "")), ("given.srdf", given)]);
    let outcome = folder.run("srdf r.urdf --srdf given.srdf -o r.srdf", "").ok();
    assert!(
        outcome.errors.contains(r#""pin" and "tip" never meet, but they can"#),
        "{}",
        outcome.errors
    );
    assert_eq!(
        reasons(&folder, "r.srdf"),
        [
            "tip pin Never",
            "tip cap Rigid",
            "pin hub Adjacent",
            "hub tip Adjacent",
            "hub cap Always"
        ]
    );
    assert!(String::from_utf8(folder.read("r.srdf")).unwrap().contains("<group name=\"arm\"/>"));
    assert_eq!(folder.run("info r.urdf --srdf r.srdf --json", "").answer()["checked_pairs"], 1);
    folder.run("srdf r.urdf --srdf given.srdf -o given.srdf", "").fails_with(&["replace an input"]);
    assert_eq!(folder.read("given.srdf"), given.as_bytes());
}

const WALL: &str = r#"{"colliders": [{"id": 1, "shape": {"box": {"half_extents": [0.001, 5, 5]}}, "position": [2, 0, 0]}]}"#;

/// A ball 1 ahead of a base, which hangs from the ground by a joint of some kind.
fn rover(kind: &str, rest: &str) -> String {
    robot(&[
        r#"<link name="ground"/>"#.into(),
        ball("base", "1 0 0", 0.1),
        joint("v", kind, ["ground", "base"], rest),
    ])
}

#[test]
fn planar_and_floating_joints_move_a_base() {
    let half = 0.5f64.sqrt();
    for (kind, rest, joints, pose) in [
        (
            "planar",
            r#"<origin xyz="0 0 3"/>"#,
            json!({"v/x": 1, "v/y": 2, "v/theta": FRAC_PI_2}),
            json!({"position": [1, 2, 3], "rotation": [0, 0, half, half]}),
        ),
        (
            "planar",
            r#"<axis xyz="0 1 0"/>"#,
            json!({"v/x": 1, "v/y": 2, "v/theta": FRAC_PI_2}),
            json!({"position": [2, 0, 1], "rotation": [0, half, 0, half]}),
        ),
        (
            "floating",
            "",
            json!({"v/x": 1, "v/y": 2, "v/z": 3, "v/yaw": FRAC_PI_2, "v/roll": FRAC_PI_2}),
            json!({"position": [1, 2, 3], "rotation": [0.5, 0.5, 0.5, 0.5]}),
        ),
    ] {
        let folder = Folder::with(&[("r.urdf", &rover(kind, rest))]);
        let line = json!({"joints": joints, "details": true}).to_string();
        assert_like(&folder.run("robot r.urdf", line).answer()["links"]["base"], &pose, 1e-4);
    }
}

#[test]
fn a_virtual_joint_moves_the_base_through_a_motion() {
    let srdf = |kind| {
        format!(
            r#"<robot name="r"><virtual_joint name="v" type="{kind}" parent_frame="odom" child_link="base"/></robot>"#
        )
    };
    let folder = Folder::with(&[
        ("r.urdf", &robot(&[ball("base", "1 0 0", 0.1)])),
        ("planar.srdf", &srdf("planar")),
        ("floating.srdf", &srdf("floating")),
        ("wall.json", WALL),
    ]);
    let run = |options: &str| {
        folder.run(
            &format!("robot r.urdf --world wall.json {options}"),
            r#"{"from": {}, "to": {"v/x": 2}}"#,
        )
    };
    for options in ["--srdf planar.srdf", "--srdf floating.srdf --base moving"] {
        assert_like(&run(options).answer(), &json!({"free": false, "fraction": 0.4495}), 5e-4);
    }
    run("--srdf planar.srdf --base fixed").fails_with(&["no moving joint"]);
    run("--srdf floating.srdf").fails_with(&["held still", "--base moving"]);
    run("--base moving").fails_with(&["<virtual_joint>"]);
}

#[test]
fn two_robots_move_in_one_cell_or_one_stands_as_the_world() {
    let cell = |prefix| {
        json!({"robots": [
            {"file": "r.urdf", "prefix": "a/"},
            {"file": "r.urdf", "prefix": prefix, "position": [2, 0, 0], "rotation": [0, 0, 1, 0]},
        ]})
    };
    let folder = Folder::with(&[
        ("in/r.urdf", &rover("continuous", r#"<axis xyz="0 0 1"/>"#)),
        ("in/cell.json", &cell("b/").to_string()),
        ("in/clash.json", &cell("a/").to_string()),
    ]);
    let lines = r#"{"from": {"a/v": -1, "b/v": 1}, "to": {"a/v": 1, "b/v": 1}}
        {"from": {"a/v": -1, "b/v": -1}, "to": {"a/v": 1, "b/v": 1}, "details": true}"#;
    let answers = folder.run("robot in/cell.json", lines).ok();
    let expected = json!([{"free": true}, {"free": false, "fraction": 0.45, "blocked_by": ["a/base", "b/base"]}]);
    assert_like(&Value::from(answers.lines()), &expected, 1e-3);
    folder.run("cook in/cell.json -o cell.bin", "").ok();
    assert_eq!(folder.run("robot cell.bin", lines).ok().out, answers.out);
    folder.run("cook in/cell.json -o in/r.urdf", "").fails_with(&["replace an input"]);
    folder.run("robot in/clash.json", "").fails_with(&["clash.json", "prefix"]);

    let answer =
        folder.run("robot in/r.urdf --world in/r.urdf", r#"{"joints": {"v": 0.1}}"#).answer();
    assert_like(&answer, &json!({"colliding": [["base", 1]], "clearance": -0.1}), 1e-3);
}

#[test]
fn lines_can_leave_hold_several_and_ask_for_gradients() {
    let folder = Folder::with(&[("r.urdf", &rover("planar", "")), ("wall.json", WALL)]);
    let object = |y: f64| json!({"link": "base", "shape": {"sphere": {"radius": 0.1}}, "position": [2, y, 0]});
    let touching = json!({"v/x": 0.9});
    let cases = [
        (json!({"from": touching, "to": {}}), json!({"free": false, "fraction": 0})),
        (json!({"from": touching, "to": {}, "leaving": true}), json!({"free": true})),
        (
            json!({"from": touching, "to": {"v/x": 2}, "leaving": true}),
            json!({"free": false, "fraction": 0}),
        ),
        (
            json!({"joints": {}, "hold": [object(0.0), object(1.0), object(2.0)], "allow": [["(held 1)", 1]]}),
            json!({"colliding": [["(held 0)", 1], ["(held 2)", 1]]}),
        ),
        (json!({"joints": {}, "within": 0.8}), json!({"pairs": []})),
        (
            json!({"joints": {"v/theta": PI / 6.0}, "within": 1.1, "jacobian": "base"}),
            json!({
                "pairs": [{"pair": ["base", 1], "distance": 1.033, "normal": [-1, 0, 0],
                    "points": [[0.966, 0.5, 0], [1.999, 0.5, 0]], "gradient": {"v/x": -1, "v/y": 0, "v/theta": 0.5}}],
                "jacobian": {"v/y": {"linear": [0, 1, 0], "angular": [0, 0, 0]}, "v/theta": {"angular": [0, 0, 1]}},
            }),
        ),
    ];
    for (line, expected) in cases {
        assert_like(
            &folder.run("robot r.urdf --world wall.json", line.to_string()).answer(),
            &expected,
            1e-3,
        );
    }
}

/// A closed surface through a grid of points that wraps both ways.
fn wrapped(counts: [usize; 2], point: impl Fn(f64, f64) -> [f64; 3]) -> String {
    let [rows, columns] = counts;
    let grid = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let vertices = grid().map(|(row, column)| {
        let [x, y, z] =
            point(2.0 * PI * row as f64 / rows as f64, 2.0 * PI * column as f64 / columns as f64);
        format!("v {x:.6} {y:.6} {z:.6}\n")
    });
    let faces = grid().map(|(row, column)| {
        let at = |down: usize, along: usize| {
            1 + (row + down) % rows * columns + (column + along) % columns
        };
        format!("f {} {} {} {}\n", at(0, 0), at(1, 0), at(1, 1), at(0, 1))
    });
    vertices.chain(faces).collect()
}

/// A ring of radius 0.3 about Z, whose tube has this radius.
fn ring(tube: f64) -> String {
    wrapped([24, 12], |u, v| {
        [(0.3 + tube * v.cos()) * u.cos(), (0.3 + tube * v.cos()) * u.sin(), tube * v.sin()]
    })
}

fn ring_robot() -> Folder {
    let link = r#"<link name="ring"><collision><geometry><mesh filename="ring.obj"/></geometry></collision></link>"#;
    let peg = r#"{"colliders": [{"id": 1, "shape": {"sphere": {"radius": 0.1}}}]}"#;
    Folder::with(&[
        ("r.urdf", &robot(&[link.into()])),
        ("ring.obj", &ring(0.08)),
        ("peg.json", peg),
    ])
}

fn vertices(obj: &str) -> impl Iterator<Item = Vec3> {
    obj.lines().filter_map(|line| line.strip_prefix("v ")).map(|line| {
        let mut numbers = line.split(' ').map(|word| word.parse::<Real>().unwrap());
        [(); 3].map(|()| numbers.next().unwrap()).into()
    })
}

fn fact(report: &str, name: &str) -> f64 {
    report.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).expect(report)
}

#[test]
fn parts_hold_the_whole_solid_and_little_more() {
    // The dented ball is thick enough for three cuts to meet inside it.
    let dented = wrapped([20, 40], |u, v| {
        let (u, radius) = (
            u / 2.0 * 20.0 / 19.0,
            0.3 + 0.12 * (3.0 * v).cos() * (2.0 * u).sin() * (u / 2.0).sin(),
        );
        [radius * u.sin() * v.cos(), radius * u.sin() * v.sin(), radius * u.cos()]
    });
    for (obj, most) in [(ring(0.08), 8), (dented, 24)] {
        let folder = Folder::with(&[("m.obj", &obj)]);
        let report = folder.run(&format!("cook m.obj --parts {most} -o parts"), "").ok().out;
        folder.run("cook m.obj -o mesh", "").ok();
        let bytes = ["parts", "mesh"].map(|name| folder.read(name));
        let [parts, mesh] = bytes
            .each_ref()
            .map(|it| Placed::new(Shape::from_bytes(it).unwrap(), Pose::IDENTITY).unwrap());
        assert!(vertices(&obj).all(|vertex| parts.contains(vertex)));

        let (mut in_mesh, mut in_parts) = (0.0, 0.0);
        for at in 0..41 * 41 * 41 {
            let point =
                [at % 41, at / 41 % 41, at / 1681].map(|along| Real::ratio(along - 20, 47)).into();
            assert!(parts.contains(point) || !mesh.contains(point), "{point}");
            in_mesh += f64::from(mesh.contains(point));
            in_parts += f64::from(parts.contains(point));
        }
        let (added, counted) =
            (fact(&report, "volume added %"), 100.0 * (in_parts / in_mesh - 1.0));
        assert!((added - counted).abs() < 5.0, "{counted} {report}");
        assert!(
            fact(&report, "parts") <= f64::from(most)
                && added < fact(&report, "without parts %") / 3.0,
            "{report}"
        );
    }
}

#[test]
fn parts_open_a_links_hole_and_leave_a_convex_mesh_whole() {
    let folder = ring_robot();
    let run = |options: &str| {
        folder.run(&format!("robot r.urdf --world peg.json{options}"), r#"{"joints": {}}"#)
    };
    assert!(run("").errors.contains("--parts"));
    assert_eq!(run("").answer()["colliding"], json!([["ring", 1]]));
    assert_eq!(run(" --parts 8").answer()["colliding"], json!([]));
    run(" --parts 0").fails_with(&["1 to 64"]);
    run(" --parts 4 --keep-triangles").fails_with(&["does not go with"]);
    assert_eq!(
        crate::robot::workspace().run("info src/arm/block.obj --parts 8 --json", "").answer()["parts"],
        1
    );
}

#[test]
fn a_robot_fits_its_bytes_by_growing_no_more_than_it_says() {
    let folder = ring_robot();
    folder.run("cook r.urdf -o exact", "").ok();
    let hull = |bytes| {
        let (shape, pose) =
            samehit::robot::Robot::from_bytes(bytes).unwrap().shapes(0).next().unwrap();
        let Shape::Hull(hull) = shape else { panic!("{shape:?}") };
        (hull, Placed::new(shape, pose).unwrap())
    };
    let (exact, mut before) = (folder.read("exact"), f64::MAX);
    let cooks = [1000, 2000, 3500].map(|limit| {
        (
            limit,
            folder.run(&format!("cook r.urdf --max-bytes {limit} -o small"), "").ok().out,
            folder.read("small"),
        )
    });
    for (limit, report, bytes) in &cooks {
        assert!((limit * 3 / 4..=*limit).contains(&bytes.len()), "{report}");
        assert!(vertices(&ring(0.08)).all(|vertex| hull(bytes).1.contains(vertex)));
        let gaps = hull(bytes)
            .0
            .vertices()
            .map(|it| hull(&exact).1.project(it, Real::MAX).unwrap().distance);
        let growth = fact(report, "most growth");
        assert!(
            (gaps.max().unwrap().to_f64() - growth).abs() < 1e-4 && growth < before,
            "{report}"
        );
        before = growth;
    }
    folder.run("cook r.urdf --max-bytes 1000000 -o same", "").ok();
    folder
        .run("cook r.urdf --max-bytes 300 -o same", "")
        .fails_with(&["even with", "--max-bytes 300"]);
    assert_eq!(folder.read("same"), exact);
    folder.run("cook ring.obj --max-bytes 300 -o same", "").fails_with(&["for robots"]);
}
