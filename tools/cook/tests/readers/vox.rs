use std::collections::HashMap;

use samehit_cook::{Model, Result, Transform, parse_vox, read_cloud};

use crate::{assert_refused, assert_warns, corners, damage, points};

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn chunk(kind: &str, content: &[Vec<u8>]) -> Vec<u8> {
    let content = content.concat();
    [kind.into(), words(&[content.len() as i32, 0]), content].concat()
}

fn dict(entries: &[(&str, &str)]) -> Vec<u8> {
    let text = |text: &str| [words(&[text.len() as i32]), text.into()].concat();
    let texts = entries.iter().flat_map(|(key, value)| [text(key), text(value)].concat());
    words(&[entries.len() as i32]).into_iter().chain(texts).collect()
}

fn model(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    let voxels = chunk("XYZI", &[words(&[voxels.len() as i32]), voxels.concat()]);
    [chunk("SIZE", &[words(&size)]), voxels].concat()
}

fn transform(id: i32, child: i32, layer: i32, frame: &[(&str, &str)]) -> Vec<u8> {
    chunk("nTRN", &[words(&[id, 0, child, -1, layer, 1]), dict(frame)])
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[words(&[id, 0, children.len() as i32]), words(children)])
}

fn shape(id: i32, model: i32) -> Vec<u8> {
    chunk("nSHP", &[words(&[id, 0, 1, model, 0])])
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let chunks = chunks.concat();
    [b"VOX ".into(), words(&[150]), b"MAIN".into(), words(&[0, chunks.len() as i32]), chunks]
        .concat()
}

/// In the file's own axes.
fn unturned() -> Transform {
    let mut transform = Transform::default();
    transform.force_up = true;
    transform
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Model> {
    parse_vox(bytes.as_ref(), &unturned())
}

fn centres(bytes: &[u8], transform: &Transform) -> Vec<[f64; 3]> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.vox"), bytes).unwrap();
    points(&read_cloud(folder.path().join("a.vox"), transform).unwrap())
}

#[test]
fn the_surface_is_watertight_and_encloses_just_the_cells() {
    // A block with a hollow in it, and a cell that meets it only along an edge.
    let block = (0..27).filter(|&at| at != 13).map(|at| [at % 3, at / 3 % 3, at / 9, 1 + at / 9]);
    let cells: Vec<[u8; 4]> = block.chain([[3, 3, 0, 255]]).collect();
    let surface = read(file(&[model([4, 4, 3], &cells)])).unwrap();
    assert_eq!(surface.triangles.len(), 2 * (54 + 6 + 6));
    let mut edges: HashMap<[u32; 2], i32> = HashMap::new();
    for &[a, b, c] in &surface.triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry([from.min(to), from.max(to)]).or_default() +=
                if from < to { 1 } else { -1 };
        }
    }
    assert!(edges.values().all(|&balance| balance == 0));

    // By the divergence theorem the flux of (0, 0, z) is the volume.
    let mut twice_the_volume = 0;
    for (triangle, material) in corners(&surface).into_iter().zip(&surface.materials) {
        let [a, b, c] = triangle.map(|corner| corner.map(|steps| steps >> 16));
        let up = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        twice_the_volume += up * a[2];
        if up == 1 && a[0].max(b[0]).max(c[0]) < 4 {
            assert_eq!(i32::from(*material), a[2], "the top of a layer has its palette index");
        }
    }
    assert_eq!(twice_the_volume, 2 * 27);
    assert_eq!(
        (surface.materials.iter().max(), &surface.material_names[255][..]),
        (Some(&255), "255")
    );
}

#[test]
fn the_file_is_z_up() {
    let bytes = file(&[model([3, 3, 3], &[[0, 1, 2, 1]])]);
    assert_eq!(centres(&bytes, &Transform::default()), [[0.5, 2.5, -1.5]]);
}

fn scene(hidden: &str) -> Vec<u8> {
    file(&[
        model([4, 3, 2], &[[3, 0, 1, 7]]),
        transform(0, 1, -1, &[]),
        group(1, &[20, 2, 5]),
        // A quarter turn about Z: the rows are -Y, X and Z.
        transform(2, 3, 0, &[("_r", "17"), ("_t", "10 0 0")]),
        group(3, &[20]),
        transform(20, 4, 0, &[("_t", "0 5 -1")]),
        shape(4, 0),
        transform(5, 4, 6, &[("_t", "99 0 0")]),
        chunk("LAYR", &[words(&[6]), dict(&[("_hidden", hidden)]), words(&[-1])]),
        chunk("NOTE", &[vec![1, 2, 3]]),
    ])
}

#[test]
fn nodes_place_a_model_about_its_middle() {
    // From the middle, (2, 1, 1), the cell's centre is at (1.5, -0.5, 0.5).
    let (moved, turned) = ([1.5, 4.5, -0.5], [5.5, 1.5, -0.5]);
    assert_eq!(centres(&scene("0"), &unturned()), [moved, turned, [100.5, -0.5, 0.5]]);
    assert_eq!(centres(&scene("1"), &unturned()), [moved, turned]);
    assert_warns(&read(scene("1")).unwrap(), "hidden objects left out: 1");
}

#[test]
fn models_that_overlap_share_cells_and_the_later_one_colours_them() {
    let models =
        [model([2, 1, 1], &[[0, 0, 0, 1], [1, 0, 0, 1]]), model([2, 1, 1], &[[1, 0, 0, 2]])];
    let nodes = [group(0, &[1, 2]), shape(1, 0), shape(2, 1)];
    let mut materials = read(file(&[models.concat(), nodes.concat()])).unwrap().materials;
    materials.sort_unstable();
    assert_eq!(materials, [[1; 10], [2; 10]].concat());
    assert_warns(&read(file(&models)).unwrap(), "first frame");
}

#[test]
fn faults_name_their_cause() {
    let one = model([1, 1, 1], &[[0, 0, 0, 1]]);
    for (nodes, words) in [
        (transform(0, 0, 0, &[]), "own ancestor"),
        (transform(0, 9, 0, &[]), "no node 9"),
        (shape(0, 3), "no model 3"),
        (transform(0, 1, 0, &[("_r", "3")]), "not a rotation"),
        (transform(0, 1, 0, &[("_t", "1 2")]), "not a move"),
        (chunk("nTRN", &[vec![0; 9]]), "damaged"),
        (chunk("XYZI", &[self::words(&[5])]), "damaged"),
    ] {
        assert_refused(read(file(&[one.clone(), nodes])), &[words]);
    }
    let full: Vec<[u8; 4]> = (0..=u16::MAX).map(|at| [at as u8, (at >> 8) as u8, 0, 1]).collect();
    let many = file(&[model([256, 256, 1], &full), group(0, &[1; 257]), shape(1, 0)]);
    assert_refused(read(many), &["16,777,216 voxels"]);
    assert_refused(read(&scene("0")[..100]), &["cut short"]);
    assert_refused(read(file(&[model([1, 1, 1], &[])])), &["no geometry"]);
}

#[test]
fn damage_never_panics() {
    damage(&scene("0"), |bytes| drop(read(bytes)));
}
