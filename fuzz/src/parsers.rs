//! The file readers refuse any bytes or give a model that the library can take.

use samehit::Digest;
use samehit_cook::{
    Number, Options, Transform, decode_text, parse_collada, parse_gltf, parse_obj, parse_pcd,
    parse_ply, parse_png, parse_raw, parse_srdf, parse_stl, parse_urdf, parse_vox, parse_xyz,
};

/// Every reader gets the same bytes, so the corpus is plain files.
pub fn run(input: &[u8]) -> u64 {
    let mut digest = Digest::new();
    let plain = Transform::default();
    let readers = [parse_obj, parse_stl, parse_collada, parse_ply, parse_pcd, parse_xyz, parse_vox];
    let models = readers.map(|parse| parse(input, &plain));
    for model in models.into_iter().chain([parse_gltf(input, None, &plain)]).flatten() {
        assert!(model.vertices.iter().all(|vertex| vertex.is_in_world()));
        assert!(
            model.triangles.as_flattened().iter().all(|&v| (v as usize) < model.vertices.len())
        );
        assert_eq!(model.materials.len(), model.triangles.len());
        assert!(model.materials.iter().all(|&m| usize::from(m) < model.material_names.len()));
        digest.add(&model.vertices[..]).add(&model.triangles[..]);
    }
    let mut oblong = Options::default();
    (oblong.columns, oblong.big_endian) = (input.first().map(|&byte| byte.into()), true);
    let maps = [parse_png(input), parse_raw(input, &Options::default()), parse_raw(input, &oblong)];
    for map in maps.into_iter().flatten() {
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
