//! The readers, on files as exporters and people write them.

mod build_script;
#[cfg(feature = "collada")]
mod collada;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gltf")]
mod gltf_scenes;
#[cfg(feature = "png")]
mod heightmap;
mod obj;
#[cfg(feature = "pcd")]
mod pcd;
#[cfg(feature = "ply")]
mod ply;
#[cfg(feature = "raw")]
mod raw;
mod real_files;
mod stl;
#[cfg(feature = "vox")]
mod vox;
#[cfg(feature = "xyz")]
mod xyz;

use samehit_cook::{Model, Result};

/// Each triangle's corners, in steps.
fn corners(model: &Model) -> Vec<[[i32; 3]; 3]> {
    let position = |index: u32| model.vertices[index as usize].to_bits();
    model.triangles.iter().map(|triangle| triangle.map(position)).collect()
}

/// The vertices in units.
fn points(model: &Model) -> Vec<[f64; 3]> {
    model.vertices.iter().map(|v| v.to_bits().map(|steps| f64::from(steps) / 65536.0)).collect()
}

#[track_caller]
fn assert_warns(model: &Model, words: &str) {
    assert!(model.warnings.iter().any(|text| text.contains(words)), "{:?}", model.warnings);
}

/// Whole units as steps.
fn units(triangles: &[[[i32; 3]; 3]]) -> Vec<[[i32; 3]; 3]> {
    triangles.iter().map(|triangle| triangle.map(|corner| corner.map(|at| at << 16))).collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

/// The same text in each encoding and with each line ending.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace(' ', " \t").into(),
        text.trim_end().into(),
        format!("{text}\x1a").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
    ]
}

/// Feeds `read` every prefix of a file, and the file with each byte changed in a few ways.
fn damage(bytes: &[u8], read: impl Fn(&[u8])) {
    for at in 0..bytes.len() {
        read(&bytes[..at]);
        for byte in [0, b'0', b'9', b'-', b' ', 0xff] {
            let mut damaged = bytes.to_vec();
            damaged[at] = byte;
            read(&damaged);
        }
    }
}
