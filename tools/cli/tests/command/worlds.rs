//! Scaled instances, voxels and edits.

use serde_json::{Value, json};

use crate::{FLOOR, Folder, assert_like};

fn write_scene(folder: &Folder, name: &str, colliders: Value) {
    folder.write(name, json!({"colliders": colliders}).to_string());
}

fn down(x: f64, z: f64) -> Value {
    json!({"raycast": {"from": [x, 50, z], "to": [x, -50, z]}})
}

fn lines(queries: &[Value]) -> String {
    queries.iter().map(|query| format!("{query}\n")).collect()
}

#[test]
fn a_scale_stands_beside_a_collider_a_part_or_a_body() {
    let folder = Folder::with(&[("floor.obj", FLOOR)]);
    let wedge = json!({"hull": {"points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}});
    let parts = json!([{"shape": wedge, "scale": [-4, 8, 4]}]);
    let colliders = json!([
        {"id": 0, "shape": {"mesh": {"file": "floor.obj"}}, "scale": [2, 1, -0.5]},
        {"id": 1, "shape": {"compound": {"parts": parts}}, "scale": 0.5, "position": [20, 0, 0]},
    ]);
    write_scene(&folder, "scene.json", colliders);
    let ball = json!({"sphere": {"radius": 1}});
    let body = json!({"nearest": {"shape": ball, "scale": 3, "position": [0, 5, 0]}});
    let queries = lines(&[down(7.5, 1.5), down(0.0, 2.5), down(19.5, 0.5), body]);
    let expected = json!([
        {"hit": {"id": 0, "normal": [0, 1, 0], "back_face": false}},
        {"hit": null},
        {"hit": {"id": 1, "point": [19.5, 2, 0.5]}},
        {"hit": {"distance": 2}},
    ]);
    assert_like(&json!(folder.run("query scene.json", queries).ok().lines()), &expected, 1e-4);
    // The option scales lengths, and a factor is none.
    let facts = folder.run("info scene.json --json --scale 2", "").answer();
    assert_like(&facts, &json!({"min": [-16, 0, -4], "triangles": 2}), 1e-4);

    for (scale, words) in [
        (json!(0), "zero"),
        (json!([1, 2, 1]), "uneven"),
        (json!(17_000), "16,000"),
        (json!([1, 2]), "a list of 3"),
    ] {
        write_scene(&folder, "bad.json", json!([{"id": 0, "shape": ball, "scale": scale}]));
        folder.run("info bad.json", "").fails_with(&["bad.json", "scale", words]);
    }
}

#[test]
fn voxels_come_from_cells_points_and_files() {
    let folder = Folder::with_samples();
    folder.write("floor.obj", FLOOR);
    folder.run("cook steps.vox --cell 0.5 -o steps", "").ok();
    let top = |height: f64, cell: [i32; 3], material: u8| json!({"distance": 50.0 - height, "normal": [0, 1, 0], "cell": cell, "material": material});
    let listed = json!({"cell": 0.5, "filled": [[-1, 0, 0], [-1, 3, 0]], "materials": [1, 9]});
    for (voxels, [x, z], expected) in [
        (listed, [-0.25, 0.25], top(2.0, [-1, 3, 0], 9)),
        (json!({"cell": 2, "points": [[-0.1, 3, 5]]}), [-1.9, 4.1], top(4.0, [-1, 1, 2], 0)),
        (json!({"cell": 1, "file": "floor.obj"}), [3.5, -3.5], top(0.0, [3, -1, -4], 0)),
        (json!({"cell": 1, "file": "steps.vox"}), [10.5, -0.5], top(2.0, [10, 1, -1], 200)),
        (json!({"file": "steps"}), [5.25, -0.25], top(1.0, [10, 1, -1], 200)),
    ] {
        write_scene(&folder, "scene.json", json!([{"id": 0, "shape": {"voxels": voxels}}]));
        let answer = folder.run("query scene.json", lines(&[down(x, z)])).answer();
        assert_like(&answer["hit"], &expected, 0.0);
    }
    let facts = folder.run("info floor.obj --cell 1 --json", "").answer();
    assert_like(&facts, &json!({"kind": "voxels", "cells": 64, "min": [-4, -1, -4]}), 0.0);

    for (voxels, words) in [
        (json!({"file": "floor.obj"}), "\"cell\" is missing"),
        (json!({"file": "steps", "cell": 1}), "cook its source again"),
        (json!({"cell": 1, "filled": [[0.5, 0, 0]]}), "a whole number"),
        (json!({"cell": 1, "filled": []}), "give bounds"),
        (json!({"cell": 1, "filled": [[2, 0, 0]], "bounds": [[0, 0, 0], [1, 1, 1]]}), "outside"),
    ] {
        write_scene(&folder, "bad.json", json!([{"id": 0, "shape": {"voxels": voxels}}]));
        folder.run("info bad.json", "").fails_with(&["bad.json", words]);
    }
}

#[test]
fn an_edited_world_answers_and_is_drawn_as_one_built_that_way() {
    let folder = Folder::with(&[]);
    let world = |filled: Value, middle: f64, holes: Value| {
        let wall = json!({"cell": 1, "filled": filled, "bounds": [[-2, 0, 0], [2, 2, 0]]});
        let heights = json!([[0, 0, 0], [0, middle, 0], [0, 0, 0]]);
        let ground =
            json!({"heights": heights, "spacing": [1, 1], "holes": holes, "range": [-2, 2]});
        let plain = json!({"heights": [[0, 0.5], [middle.min(0.0) / -4.0, 0]], "spacing": [1, 1]});
        json!([
            {"id": 0, "shape": {"voxels": wall}},
            {"id": 1, "shape": {"heightfield": ground}, "position": [5, 0, 0]},
            {"id": 2, "shape": {"heightfield": plain}, "position": [9, 0, 0], "scale": 2},
        ])
    };
    write_scene(&folder, "before.json", world(json!([[0, 0, 0], [0, 1, 0]]), 1.0, json!([])));
    let after = world(json!([[0, 0, 0], [-2, 2, 0]]), -1.5, json!([[1, 1]]));
    write_scene(&folder, "after.json", after);
    let edits = lines(&[
        json!({"edit": {"id": 0, "fill": [[-2, 2, 0]], "clear": [[0, 1, 0]]}}),
        json!({"edit": {"id": 1, "heights": [[1, 1, -1.5]], "holes": [[1, 1]]}}),
        json!({"edit": {"id": 2, "heights": [[0, 1, 0.375]]}}),
    ]);
    let checksum = json!({"edit": {"id": 0}});
    let probes = lines(&[down(0.5, 0.5), down(6.0, 0.5), down(6.5, 1.5), down(9.0, 2.0), checksum]);
    let edited = folder.run("query before.json", edits.clone() + &probes).ok().lines();
    assert_eq!(edited[3..], folder.run("query after.json", &probes).ok().lines());
    let before = folder.run("query before.json", &probes).ok().lines();
    assert!(before.iter().zip(&edited[3..]).all(|(before, after)| before != after));

    folder.write("edits.jsonl", edits);
    let picture = |arguments: &str| {
        folder.run(&format!("render {arguments} --size 90x60 --eye 4,6,12 -o p.png"), "").ok();
        folder.read("p.png")
    };
    let drawn = picture("before.json --queries edits.jsonl");
    assert!(drawn != picture("before.json") && drawn == picture("after.json"));

    for (edit, words) in [
        (json!({"id": 0, "clear": [[0, 0, 0], [3, 0, 0]]}), "outside the grid"),
        (json!({"id": 1, "heights": [[0, 0, 1], [1, 1, 9]]}), "outside the field's range"),
        (json!({"id": 1, "fill": [[0, 0, 0]]}), "does not fit the shape"),
        (json!({"id": 7}), "7"),
    ] {
        let answers = folder.run("query before.json", lines(&[json!({"edit": edit})]) + &probes);
        assert_eq!(answers.lines()[1..], before);
        answers.fails_with(&["line 1", words]);
    }
}
