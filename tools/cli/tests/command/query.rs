use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::{FLOOR, Folder, Outcome, assert_like, real_data};

const DOWN: &str = r#"{"raycast": {"from": [1, 5, 2], "to": [1, -5, 2]}}"#;

fn scene() -> Folder {
    let scene = json!({"colliders": [
        {"id": 0, "shape": {"mesh": {"file": "floor.obj"}}, "static": true, "layers": 1},
        {"id": 7, "shape": {"sphere": {"radius": 1}}, "position": [0, 0.75, 0], "layers": 2, "group": 5},
        {"id": 8, "shape": {"box": {"half_extents": [1, 1, 1], "rounding": 0.5}}, "position": [0, 9, 0]},
        {"id": 9, "shape": {"cone": {"half_height": 1, "radius": 1}}, "position": [0, 11, 0], "sensor": true},
        {"id": 10, "shape": {"plane": {"normal": [0, 1, 0]}}, "position": [0, 50, 0], "enabled": false},
        {"id": 11, "position": [20, 0, 0], "static": true, "shape": {"heightfield": {"spacing": [2, 2],
            "heights": [[1, 1, 1], [1, 1, 1]], "holes": [[0, 0]], "materials": [[3, 4]]}}},
        {"id": 12, "position": [30, 0, 0], "shape": {"compound": {"parts": [
            {"shape": {"cylinder": {"half_height": 1, "radius": 1}}},
            {"shape": {"hull": {"points": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, -1, 0]]}}, "position": [3, 0, 0]}]}}},
    ]});
    Folder::with(&[("level/scene.json", &format!("{scene:#}")), ("level/floor.obj", FLOOR)])
}

#[test]
fn every_kind_of_query_gives_its_answer() {
    let ball = json!({"sphere": {"radius": 0.5}});
    let rod = json!({"capsule": {"half_height": 2, "radius": 0}});
    let down = |x: f64, z: f64| json!({"raycast": {"from": [x, 5, z], "to": [x, -5, z]}});
    let ray = |key: &str, value: Value| json!({"raycast": {"from": [0, 5, 0], "to": [0, -5, 0], key: value}});
    let [n, w, s, e] = [[0., 0.75, -1.], [-1., 0.75, 0.], [0., 0.75, 1.], [1., 0.75, 0.]];
    let [up, under] = [[0., 1.75, 0.], [0., -0.25, 0.]];
    let over = |[a, b]: [[f64; 3]; 2]| [[a, under], [under, b], [a, up], [up, b]];
    let rings = [[[n, w], [w, s], [s, e], [e, n]], over([n, s]), over([w, e])].concat();
    let cases = [
        (
            down(1.0, 2.0),
            json!({"hit": {"id": 0, "distance": 5, "point": [1, 0, 2], "normal": [0, 1, 0],
            "triangle": 0, "part": null, "started_inside": false, "marked": false}}),
        ),
        (down(21.0, 1.0), json!({"hit": null})),
        (down(23.0, 1.5), json!({"hit": {"id": 11, "distance": 4, "material": 4}})),
        (down(33.25, 0.25), json!({"hit": {"id": 12, "part": 1, "triangle": null}})),
        (
            ray("all", json!(true)),
            json!({"hits": [{"id": 7, "distance": 3.25}, {"id": 0}, {"id": 0}]}),
        ),
        (ray("any", json!(true)), json!({"any": true})),
        (ray("exit", json!(true)), json!({"hit": {"id": 7, "distance": 3.25, "exit": 5.25}})),
        (
            json!({"raycast": {"from": [0, 5, 0], "to": [0, 1, 0], "exit": true, "all": true}}),
            json!({"hits": [{"id": 7, "exit": null}]}),
        ),
        (
            json!({"contacts": {"merged": true, "mask": 3, "exclude": [8]}}),
            json!({"contacts": [{"a": 0, "b": 7}]}),
        ),
        (
            json!({"contacts": {"shape": ball, "position": [2, 0.4, 2], "merged": true}}),
            json!({"contacts": [{"a": 0, "normal": [0, 1, 0]}]}),
        ),
        (ray("mask", json!(1)), json!({"hit": {"id": 0}})),
        (ray("group", json!(5)), json!({"hit": {"id": 0}})),
        (ray("exclude", json!([0, 7])), json!({"hit": null})),
        (
            json!({"raycast": {"from": [3, -1, 1], "direction": [0, 9, 0], "reach": 2}}),
            json!({"hit": {"distance": 1, "back_face": true}}),
        ),
        (
            json!({"raycast": {"from": [3, -1, 1], "to": [3, 1, 1], "skip_back_faces": true}}),
            json!({"hit": null}),
        ),
        (
            json!({"sweep": {"shape": ball, "position": [3, 5, 1], "motion": [0, -9, 0]}}),
            json!({"hit": {"id": 0, "distance": 4.5, "position": [3, 0.5, 1]}}),
        ),
        (
            json!({"sweep": {"shape": ball, "position": [0, 2, 0], "motion": [0, 9, 0], "all": true, "skip_sensors": true}}),
            json!({"hits": [{"id": 7, "started_inside": true, "depth": 0.25}, {"id": 8, "distance": 5}]}),
        ),
        (
            json!({"sweep": {"shape": ball, "position": [0, 2, 0], "motion": [0, 1, 0], "skip_started_inside": true}}),
            json!({"hit": null}),
        ),
        (json!({"overlap": {"shape": ball}}), json!({"ids": [0, 7]})),
        (
            json!({"overlap": {"shape": ball, "position": [0, 4, 0], "any": true}}),
            json!({"any": false}),
        ),
        (
            json!({"nearest": {"shape": ball, "position": [0, 2, 0]}}),
            json!({"hit": {"id": 7, "distance": -0.25}}),
        ),
        (
            json!({"nearest": {"shape": ball, "position": [0, 4, 0], "k": 2}}),
            json!({"hits": [{"id": 7, "distance": 1.75}, {"id": 8, "distance": 3}]}),
        ),
        (
            json!({"nearest": {"shape": ball, "position": [0, 4, 0], "reach": 1}}),
            json!({"hit": null}),
        ),
        (
            json!({"project": {"point": [9, 0, 1]}}),
            json!({"hit": {"point": [4, 0, 1], "distance": 5}}),
        ),
        (json!({"contains": {"point": [0, 10.25, 0]}}), json!({"ids": [8, 9]})),
        (json!({"outline": {"id": 7, "sides": 4}}), json!({"segments": rings})),
        (json!({"contacts": {"mask": 1}}), json!({"contacts": [], "sensors": [[8, 9]]})),
        (
            json!({"contacts": {"shape": ball, "position": [0, 6.75, 0], "margin": 0.5}}),
            json!({"contacts": [{"a": 8, "normal": [0, -1, 0], "points": [{"distance": 0.25}]}]}),
        ),
        (
            json!({"impact": {"shape": rod, "position": [3, 1, 0], "rotation": [1, 0, 0, 1],
            "motion": [0, 0, 0], "axis": [1, 0, 0], "angle": 1}}),
            json!({"hit": {"id": 0, "fraction": 0.5f64.asin()}}),
        ),
    ];
    let lines: String = cases.iter().map(|(query, _)| format!("{query}\n")).collect();
    let answers = scene().run("query level/scene.json", lines).ok().lines();
    assert_eq!(answers.len(), cases.len());
    for (answer, (_, expected)) in answers.iter().zip(&cases) {
        assert_like(answer, expected, 2e-4);
    }
    let contacts = scene().run("query level/scene.json", r#"{"contacts": {}}"#).answer();
    let expected = json!({"a": 0, "b": 7, "normal": [0, 1, 0], "points": [{"distance": -0.25}]});
    assert_like(&contacts["contacts"][0], &expected, 1e-4);
}

#[test]
fn no_tree_or_broad_phase_changes_an_answer() {
    let folder = Folder::with_keep();
    let answers =
        |options| folder.run(&format!("query scene.json queries.jsonl {options}"), "").ok().out;
    let expected = answers("--broad tree".to_owned());
    assert_eq!(expected.matches("\"id\"").count(), 6);
    for (tree, broad) in samehit::TreeKind::ALL.iter().zip(["grid", "hash"].iter().cycle()) {
        assert_eq!(answers(format!("--tree {} --broad {broad}", tree.name())), expected);
    }
}

#[test]
fn a_bad_line_gets_an_error_and_the_rest_still_run() {
    let faults = [
        ("{\"raycast\": ", "whole on one line"),
        (r#"{"project": {"point": [0, -Infinity, 0]}}"#, "must be finite"),
        (r#"{"project": {"point": [0, 0, 0],}}"#, "remove the comma"),
        (r#"{"project": {"point": [0, 0, 0], "reach": 1,5}}"#, "not a comma"),
        ("// a note", "no comments"),
        (r#"{"raycast": {"from": [0, 0, 0], "too": [1, 1, 1]}}"#, "unknown key \"too\""),
        (r#"{"raycast": {"from": [0, 0, 0], "from": [0, 0, 1], "to": [1, 1, 1]}}"#, "given twice"),
        (r#"{"raycast": {"from": [0, 1,5, 0], "to": [1, 1, 1]}}"#, "a list of 3"),
        (r#"{"raycast": {"from": [0, "1", 0], "to": [1, 1, 1]}}"#, "expected a number"),
        (r#"{"raycast": {"from": [0, 1e9, 0], "to": [1, 1, 1]}}"#, "out of range"),
        (r#"{"overlap": {"shape": {"sphere": {"radius": -1}}}}"#, "must not be negative"),
        (r#"{"overlap": {"shape": {"sphere": {"radius": 1}}, "rotation": [0, 0, 0, 0]}}"#, "zero"),
        (r#"{"overlap": {"shape": {"plane": {"normal": [0, 1, 0]}}}}"#, "unbounded"),
        (r#"{"overlap": {}, "nearest": {}}"#, "exactly one"),
        (&"[".repeat(100_000), "not valid JSON"),
    ];
    let lines: String = faults.iter().map(|(line, _)| format!("{line}\n{DOWN}\n")).collect();
    let outcome = Folder::with(&[("floor.obj", FLOOR)]).run("query floor.obj", lines);
    assert_eq!((outcome.status, outcome.lines().len()), (Some(1), 2 * faults.len()));
    for (index, (pair, (_, cause))) in outcome.lines().chunks(2).zip(faults).enumerate() {
        let error = pair[0]["error"].as_str().unwrap();
        assert!(error.starts_with(&format!("line {}: ", 2 * index + 1)), "{error}");
        assert!(error.contains(cause) && pair[1]["hit"]["id"] == 0, "{error}");
    }
}

#[test]
fn a_bad_scene_names_its_file_line_and_cause() {
    for (collider, cause) in [
        (r#"{"id": 1, "shape": {"sphere": {"radius": 1}}}"#, "id 1"),
        (r#"{"id": 2.5, "shape": {"sphere": {"radius": 1}}}"#, "whole number"),
        (
            r#"{"id": 2, "shape": {"sphere": {"radius": 1}}, "position": [16000, 0, 0]}"#,
            "outside the world",
        ),
        (r#"{"id": 2, "shape": {"mesh": {"file": "gone.obj"}}}"#, "gone.obj"),
        (
            r#"{"id": 2, "shape": {"mesh": {"vertices": [[0, 0, 0]], "triangles": [[0, 0, 5]]}}}"#,
            "5",
        ),
        (
            r#"{"id": 2, "shape": {"heightfield": {"heights": [[0, 0], [0]], "spacing": [1, 1]}}}"#,
            "a row has 1",
        ),
    ] {
        let first = r#"{"id": 1, "shape": {"sphere": {"radius": 1}}}"#;
        let folder =
            Folder::with(&[("s.json", &format!("{{\"colliders\": [\n{first},\n{collider}]}}"))]);
        folder.run("query s.json", DOWN).fails_with(&["s.json: line 3: ", cause]);
    }
}

#[test]
fn lines_and_scenes_read_alike_in_any_encoding() {
    let folder = scene();
    let expected = folder.run("query level/scene.json", format!("{DOWN}\n{DOWN}")).ok().out;
    let scene = String::from_utf8(folder.read("level/scene.json")).unwrap();
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for form in forms {
        folder.write("level/SCENE.JSON", form(&scene));
        let outcome = folder.run("query level/SCENE.JSON", form(&format!("{DOWN}\n{DOWN}")));
        assert_eq!(outcome.ok().out, expected);
    }
}

#[test]
fn the_scale_applies_to_the_world_before_rounding_and_answers_read_back() {
    // Scaled, this height is 2.5 steps and a little. Through a float it would be a tie, and give 2.
    let scene = r#"{"colliders": [{"id": 0, "shape": {"plane": {"normal": [0, 1, 0]}},
        "position": [0, 0.03814697265625000000000001, 0]}]}"#;
    let folder = Folder::with(&[("s.json", scene)]);
    let point = &folder.run("query s.json --scale 0.001", DOWN).answer()["hit"]["point"];
    assert_eq!(point[1].as_f64(), Some(3.0 / 65536.0));
    let again = json!({"project": {"point": point}}).to_string();
    assert_eq!(folder.run("query s.json --scale 0.001", again).answer()["hit"]["distance"], 0.0);
}

#[test]
fn answers_come_line_by_line_and_a_closed_pipe_is_no_failure() {
    let folder = Folder::with(&[("floor.obj", FLOOR)]);
    let mut child = folder.command("query floor.obj").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{DOWN}").unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert!(first.unwrap().unwrap().starts_with("{\"hit\":{"));
    writeln!(input, "{DOWN}").unwrap();
    drop(input);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn real_meshes_answer_rays_sweeps_and_overlaps() {
    let Some(data) = real_data() else { return };
    let folder = Folder::with(&[]);
    for name in ["dungeon", "mountain", "mustard_bottle", "nav_test", "undulating"] {
        let run = |arguments, input: String| {
            let mesh = data.join(format!("meshes/{name}.obj"));
            Outcome::of(folder.command(arguments).arg(mesh), input.as_bytes()).ok().lines()
        };
        let facts = &run("info --json", String::new())[0];
        let [min, max] =
            ["min", "max"].map(|end| [0, 1, 2].map(|at| facts[end][at].as_f64().unwrap()));
        let shape = json!({"sphere": {"radius": 0.01}});
        let drops = (1..20).map(|share| {
            let [x, _, z] =
                [0, 1, 2].map(|at| min[at] + (max[at] - min[at]) * f64::from(share) / 20.0);
            let (from, to) = ([x, max[1] + 1.0, z], [x, min[1] - 1.0, z]);
            let sweep =
                json!({"shape": shape, "position": from, "motion": [0, to[1] - from[1], 0]});
            format!(
                "{}\n{}\n",
                json!({"raycast": {"from": from, "to": to}}),
                json!({"sweep": sweep})
            )
        });
        let mut overlaps = String::new();
        for pair in run("query", drops.collect()).chunks(2) {
            let [ray, sweep] = [0, 1].map(|at| pair[at]["hit"]["distance"].as_f64());
            if let Some(ray) = ray {
                assert!(sweep.unwrap() < ray - 0.009, "{name}");
                let point = &pair[0]["hit"]["point"];
                overlaps +=
                    &format!("{}\n", json!({"overlap": {"shape": shape, "position": point}}));
            }
        }
        let overlaps = run("query", overlaps);
        assert!(
            overlaps.len() > 3 && overlaps.iter().all(|found| found["ids"] == json!([0])),
            "{name}"
        );
    }
}
