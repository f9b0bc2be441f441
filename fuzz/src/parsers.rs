//! The file readers refuse any bytes or give a model that the library can take.

use samehit::Digest;
use samehit_cook::{
    Number, Transform, decode_text, parse_gltf, parse_obj, parse_png, parse_srdf, parse_stl,
    parse_urdf,
};

/// Every reader gets the same bytes, so the corpus is plain files.
pub fn run(input: &[u8]) -> u64 {
    let mut digest = Digest::new();
    let plain = Transform::default();
    let models =
        [parse_obj(input, &plain), parse_stl(input, &plain), parse_gltf(input, None, &plain)];
    for model in models.into_iter().flatten() {
        assert!(model.vertices.iter().all(|vertex| vertex.is_in_world()));
        assert!(
            model.triangles.as_flattened().iter().all(|&v| (v as usize) < model.vertices.len())
        );
        assert_eq!(model.materials.len(), model.triangles.len());
        digest.add(&model.vertices[..]).add(&model.triangles[..]);
    }
    if let Ok(map) = parse_png(input) {
        assert_eq!(map.samples.len(), map.columns * map.rows);
        digest.add(&map.samples[..]);
    }
    digest.add(&[parse_urdf(input).is_ok(), parse_srdf(input).is_ok()]);
    if let Ok(text) = decode_text(input) {
        let number = text.parse::<Number>().and_then(|number| number.to_real()).ok();
        if let (Some(number), Ok(library)) = (number, text.parse()) {
            assert_eq!(number, library, "the two decimal readers disagree");
        }
        digest.add(&number);
    }
    digest.finish()
}
