use samehit_cook::{Model, Result, Transform, UpAxis, parse_collada};

use crate::{assert_refused, assert_warns, corners, damage, encodings, points, units};

const VERTEX: &str = r##"<input semantic="VERTEX" source="#corners" offset="0"/>"##;
const SHOWN: &str = r##"<instance_geometry url="#slab"/>"##;
const TRIANGLE: [[i32; 3]; 3] = [[0, 0, 0], [4, 0, 0], [4, 4, 0]];

/// A file whose geometry has the corners of a square, and of a smaller one inside it.
fn document(asset: &str, faces: &str, nodes: &str) -> String {
    format!(
        r##"<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset>{asset}</asset>
  <library_geometries><geometry id="slab"><mesh>
    <source id="xyz">
      <float_array id="numbers" count="24">0 0 0 4 0 0 4 4 0 0 4 0  1 1 0 2 1 0 2 2 0 1 2 0</float_array>
      <technique_common><accessor source="#numbers" count="8" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common>
    </source>
    <vertices id="corners"><input semantic="POSITION" source="#xyz"/></vertices>
    {faces}
  </mesh></geometry></library_geometries>
  <library_visual_scenes><visual_scene id="spare"/><visual_scene id="main">{nodes}</visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#main"/></scene>
</COLLADA>
"##
    )
}

fn triangle() -> String {
    format!(r#"<triangles count="1" material="face">{VERTEX}<p>0 1 2</p></triangles>"#)
}

fn node(transforms: &str) -> String {
    format!("<node>{transforms}{SHOWN}</node>")
}

fn plain() -> String {
    document("", &triangle(), &node(""))
}

fn with_library(file: &str, library: &str) -> String {
    file.replace("<scene>", &format!("{library}<scene>"))
}

fn read(text: impl AsRef<[u8]>) -> Result<Model> {
    parse_collada(text.as_ref(), &Transform::default())
}

#[test]
fn untidy_files_read_as_the_clean_one() {
    let mut files = encodings(&plain());
    let normal = r##"<input semantic="NORMAL" source="#gone" offset="0"/>"##;
    let second = normal.to_owned() + &VERTEX.replace("\"0\"", "\"1\"");
    files.extend(
        [
            plain().replace(VERTEX, &second).replace("0 1 2<", "-1 0 x 1 7 2<"),
            plain().replace("0 0 0 4", "0 0 0<!-- -- -->\n4,000000"),
            plain().replace("slab\">", "s&amp;l b\">").replace("#slab", "#s&l%20b"),
            plain().replace("<node>", "<node id=\"slab\"><rotate>0 0 0 0</rotate>"),
            plain()
                .replace("count=\"24\">", "count=\"25\">9 9 9 ")
                .replace("stride", "offset=\"3\" stride"),
            plain().replace("0 0 0 4 0 0 4 4 0", "0 nan 0 0 4 nan 0 0 4 nan 4 0").replace(
                "stride=\"3\"><param name=\"X\"/>",
                "stride=\"4\"><param name=\"X\"/><param/>",
            ),
            plain()
                .replace("library_visual_scenes>", "unused>")
                .replace("scene>", "other>")
                .replace("</visual_other>", "</visual_scene>"),
        ]
        .map(String::into_bytes),
    );
    for file in files {
        let model = read(&file).unwrap();
        assert_eq!((corners(&model), model.warnings), (units(&[TRIANGLE]), Vec::new()));
    }
}

#[test]
fn every_kind_of_list_covers_the_square() {
    let other = |corners| units(&[TRIANGLE, corners]);
    for (kind, content, expected) in [
        ("triangles", "<p>0 1 2 0 2 3</p>", other([[0, 0, 0], [4, 4, 0], [0, 4, 0]])),
        (
            "polylist",
            "<vcount>2 4</vcount><p>5 6 0 1 2 3</p>",
            other([[0, 0, 0], [4, 4, 0], [0, 4, 0]]),
        ),
        ("polygons", "<p>0 1 2</p><p>2 3 0</p>", other([[4, 4, 0], [0, 4, 0], [0, 0, 0]])),
        ("trifans", "<p>0 1 2 3</p>", other([[0, 0, 0], [4, 4, 0], [0, 4, 0]])),
        (
            "tristrips",
            "<p>1 2 0 3</p>",
            units(&[[[4, 0, 0], [4, 4, 0], [0, 0, 0]], [[0, 0, 0], [4, 4, 0], [0, 4, 0]]]),
        ),
    ] {
        let faces = format!("<{kind}>{VERTEX}{content}</{kind}><lines/><triangles count=\"0\"/>");
        let model = read(document("", &faces, &node(""))).unwrap();
        assert_eq!((corners(&model), model.vertices.len()), (expected, 4), "{kind}");
        assert_warns(&model, "lines");
    }
}

#[test]
fn a_polygon_keeps_its_hole_and_its_front() {
    for (outline, mirror, facing) in [("0 1 2 3", 1, 1), ("3 2 1 0", 1, -1), ("0 1 2 3", -1, 1)] {
        let faces = format!("<polygons>{VERTEX}<ph><p>{outline}</p><h>4 5 6 7</h></ph></polygons>");
        let model = read(document("", &faces, &node(&format!("<scale>{mirror} 1 1</scale>"))));
        let twice_the_area = |[a, b, c]: [[i32; 3]; 3]| {
            let along = |p: [i32; 3], axis: usize| (p[axis] - a[axis]) >> 16;
            facing * (along(b, 0) * along(c, 1) - along(b, 1) * along(c, 0))
        };
        let areas: Vec<i32> = corners(&model.unwrap()).into_iter().map(twice_the_area).collect();
        assert!(areas.iter().all(|&area| area > 0) && areas.iter().sum::<i32>() == 30, "{areas:?}");
    }
}

#[test]
fn transforms_apply_from_the_last_written_outward() {
    let (turn, shift) = ("<rotate>0 0 2 90</rotate>", "<translate>10 0 0</translate>");
    for (nodes, expected) in [
        (node(&format!("{shift}{turn}")), [[10, 0, 0], [10, 4, 0], [6, 4, 0]]),
        (node(&format!("{turn}{shift}")), [[0, 10, 0], [0, 14, 0], [-4, 14, 0]]),
        (format!("<node>{shift}{}</node>", node(turn)), [[10, 0, 0], [10, 4, 0], [6, 4, 0]]),
        (
            node("<matrix>0 -1 0 10 1 0 0 0 0 0 1 3 0 0 0 1</matrix>"),
            [[10, 0, 3], [10, 4, 3], [6, 4, 3]],
        ),
        (node("<rotate>1 1 1 120</rotate>"), [[0, 0, 0], [0, 4, 0], [0, 4, 4]]),
        (node("<scale>-1 2 1</scale>"), [[0, 0, 0], [-4, 8, 0], [-4, 0, 0]]),
        (node("<lookat>5 0 0 0 0 0 0 1 0</lookat>"), [[5, 0, 0], [5, 0, -4], [5, 4, -4]]),
    ] {
        let model = read(document("", &triangle(), &nodes)).unwrap();
        assert_eq!(corners(&model), units(&[expected]), "{nodes}");
    }
}

#[test]
fn instances_repeat_a_node_and_bind_their_own_materials() {
    let bound = |target: &str| {
        format!(
            r##"<instance_geometry url="#slab"><bind_material><technique_common>
            <instance_material symbol="face" target="#{target}"/></technique_common></bind_material></instance_geometry>"##
        )
    };
    let nodes = r##"<node><translate>0 0 1</translate><instance_node url="#pair"/></node>
        <node><scale>0 0 0</scale><instance_node url="#pair"/></node>
        <node><translate>0 0 2</translate><instance_node url="#pair"/></node>"##;
    let library = format!(
        r#"<library_nodes><node id="pair">{}{}</node></library_nodes>
        <library_materials><material id="a" name="Paint"/><material id="b" name="Paint"/></library_materials>"#,
        bound("a"),
        bound("b")
    );
    let model = read(with_library(&document("", &triangle(), nodes), &library)).unwrap();
    let at = |z| TRIANGLE.map(|[x, y, _]| [x, y, z]);
    assert_eq!(corners(&model), units(&[at(1), at(1), at(2), at(2)]));
    assert_eq!((&model.materials[..], &model.material_names[1][..]), (&[0, 1, 0, 1][..], "Paint"));
    assert_warns(&model, "scale 0 left out: 1");
}

#[test]
fn a_skinned_mesh_is_read_as_it_was_bound() {
    let library = r##"<library_controllers><controller id="rig"><skin source="#slab">
        <bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 7 0 0 0 1</bind_shape_matrix></skin></controller></library_controllers>"##;
    let file =
        with_library(&plain(), library).replace(SHOWN, r##"<instance_controller url="#rig"/>"##);
    let model = read(file).unwrap();
    assert_eq!(points(&model)[2], [4.0, 4.0, 7.0]);
    assert_warns(&model, "as they were bound: 1");
}

#[test]
fn the_unit_scales_moves_too_and_rounds_once() {
    let inches = r#"<unit name="inch" meter="0.0254"/>"#;
    let model =
        read(document(inches, &triangle(), &node("<translate>96 0 0</translate>"))).unwrap();
    assert_eq!(model.vertices[1].x.to_bits(), 166_461, "2.54 m");
    // Just over half a step, by less than a float can hold.
    let tie = document(r#"<unit meter="0.001"/>"#, &triangle(), &node(""))
        .replace(">0 0 0 4", ">0.00762939453125000000000001 0 0 4");
    assert_eq!(read(tie).unwrap().vertices[0].x.to_bits(), 1);
}

#[test]
fn the_stated_axis_becomes_y_unless_another_is_given() {
    for (stated, up, force_up, expected) in [
        ("Z_UP", UpAxis::Y, false, [4.0, 0.0, -4.0]),
        ("X_UP", UpAxis::Y, false, [-4.0, 4.0, 0.0]),
        ("Z_UP", UpAxis::Y, true, [4.0, 4.0, 0.0]),
        ("Y_UP", UpAxis::Z, false, [4.0, 0.0, -4.0]),
    ] {
        let file = document(&format!("<up_axis> {stated} </up_axis>"), &triangle(), &node(""));
        let mut transform = Transform::default();
        (transform.up, transform.force_up) = (up, force_up);
        assert_eq!(points(&parse_collada(file.as_bytes(), &transform).unwrap())[2], expected);
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (from, to, words) in [
        ("0 1 2<", "0 1 8<", ["line 10", "position 8"]),
        ("0 1 2<", "0 1 2 3<", ["line 10", "4 corners"]),
        ("0 1 2<", "0 1 -2<", ["line 10", "\"-2\""]),
        (">0 0 0 4", ">0 0 nan 4", ["line 6", "finite"]),
        (">0 0 0 4", ">0 0 4", ["line 6", "counts 24 numbers but has 23"]),
        ("#slab", "parts.dae#slab", ["line 12", "another file"]),
        ("#slab", "#slap", ["line 12", "no <geometry>"]),
        ("<node>", "<node id=\"a\"><instance_node url=\"#a\"/>", ["line 12", "own ancestor"]),
        ("<node>", "<node><matrix>1 0 0</matrix>", ["line 12", "16 are needed"]),
        ("<node>", "<node><skew>45 0 1 0 1 0 0</skew>", ["line 12", "as matrices"]),
        ("<asset>", "<asset><unit meter=\"0\"/>", ["line 3", "above zero"]),
        ("</COLLADA>", "", ["<collada>", "cut short"]),
    ] {
        assert_refused(read(plain().replace(from, to)), &words);
    }
}

#[test]
fn instances_that_multiply_past_the_limit_are_refused_unvisited() {
    let twice = |at| format!("<instance_node url=\"#n{}\"/>", at + 1).repeat(2);
    let chain: String =
        (0..60).map(|at| format!("<node id=\"n{at}\">{}</node>", twice(at))).collect();
    let nodes = format!("{chain}<node id=\"n60\">{SHOWN}</node>");
    assert_refused(read(document("", &triangle(), &nodes)), &["the limit"]);
}

#[test]
fn damage_never_panics() {
    let faces = format!("<polygons>{VERTEX}<ph><p>0 1 2 3</p><h>4 5 6</h></ph></polygons>");
    let file = document("", &faces, &node("<rotate>1 1 1 9</rotate>"));
    damage(file.as_bytes(), |bytes| drop(read(bytes)));
}
