use crate::{FLOOR, Folder};

const SIDE: usize = 64;

fn render(folder: &Folder, arguments: &str) -> Vec<[u8; 3]> {
    folder.run(&format!("render {arguments} -o p.png --size {SIDE}x{SIDE}"), "").ok();
    let decoder = png::Decoder::new(std::io::Cursor::new(folder.read("p.png")));
    let mut pixels = vec![[0; 3]; SIDE * SIDE];
    decoder.read_info().unwrap().next_frame(pixels.as_flattened_mut()).unwrap();
    pixels
}

fn centre(pixels: &[[u8; 3]]) -> [u8; 3] {
    pixels[SIDE / 2 * SIDE + SIDE / 2]
}

#[test]
fn a_world_of_any_size_is_framed_whole() {
    let folder = Folder::with_keep();
    for scale in ["0.01", "1", "900"] {
        let pixels = render(&folder, &format!("scene.json --scale {scale}"));
        let is_drawn = |at: &usize| pixels[*at] != pixels[0];
        let border =
            (0..SIDE).flat_map(|at| [at, at * SIDE, at * SIDE + SIDE - 1, SIDE * SIDE - 1 - at]);
        assert_eq!(border.filter(is_drawn).count(), 0, "{scale}");
        assert!((0..pixels.len()).filter(is_drawn).count() > pixels.len() / 4, "{scale}");
    }
}

#[test]
fn the_cut_shows_what_a_roof_hides() {
    let scene = r#"{"colliders": [{"id": 0, "shape": {"mesh": {"file": "floor.obj"}}, "position": [0, 3, 0]},
        {"id": 2, "shape": {"sphere": {"radius": 1}}}]}"#;
    let folder = Folder::with(&[("s.json", scene), ("floor.obj", FLOOR)]);
    let is_green = |[red, green, _]: [u8; 3]| green > red;
    assert!(!is_green(centre(&render(&folder, "s.json --eye 0,20,0 --target 0,0,0"))));
    assert!(is_green(centre(&render(&folder, "s.json --eye 0,20,0 --target 0,0,0 --cut 2"))));
}

#[test]
fn hits_and_boxes_are_drawn_where_they_are() {
    let ray = r#"{"raycast": {"from": [3, 3, 0], "to": [-3, -3, 0]}}"#;
    let folder = Folder::with(&[("floor.obj", FLOOR), ("q.jsonl", ray), ("bad.jsonl", "{}")]);
    let view = "floor.obj --eye 0,20,20 --target 0,0,0";
    let [red, green, _] = centre(&render(&folder, &format!("{view} --queries q.jsonl")));
    assert!(red > 200 && green < 50);
    let (plain, boxed) = (render(&folder, view), render(&folder, &format!("{view} --depth 0")));
    assert!(plain != boxed && centre(&plain) == centre(&boxed));
    folder
        .run("render floor.obj -o p.png --queries bad.jsonl", "")
        .fails_with(&["bad.jsonl: line 1"]);
}

#[test]
fn a_robot_is_drawn_in_its_state() {
    let folder = crate::robot::workspace();
    let view = "src/arm/urdf/arm.urdf --eye 0,0.7,3 --target 0,0.7,0";
    let away = render(&folder, view);
    let under = render(&folder, &format!("{view} --joints {{\"swing\":1.5708}}"));
    assert!(centre(&away) == away[0] && centre(&under) != under[0]);
}

#[test]
fn links_that_collide_are_red_in_each_state_of_a_path() {
    let folder = crate::robot::workspace();
    folder.write("path.jsonl", "{\"swing\": 0}\n{\"swing\": 1.5708}\n");
    let is_red = |[red, green, _]: [u8; 3]| red / 3 > green;
    let view = |at: &str, state: &str| {
        let robot = "wall.json --robot src/arm/urdf/arm.urdf";
        centre(&render(&folder, &format!("{robot} --eye {at},1.2 --target {at},0 {state}")))
    };
    assert!(
        is_red(view("0,0.5", "--joints {\"swing\":1.5708}"))
            && is_red(view("0,0.5", "--path path.jsonl"))
    );
    let (clear, empty) =
        (view("0.5,0", "--path path.jsonl"), view("0.5,0", "--joints {\"swing\":1.5708}"));
    assert!(!is_red(clear) && clear != empty);
}
