//! The JSON of a glTF file, and whether it asks for more than this reader does.

use std::collections::HashSet;

use gltf::json::{Root, Skin};
use serde_json::{Map, Value};

use crate::error::{Error, Result, refuse};
use crate::read::affine::Affine;

/// How the names begin of extensions that a file may require without moving a triangle.
const HARMLESS: &str = "KHR_materials_ KHR_texture_ KHR_lights_ KHR_mesh_quantization \
    KHR_animation_pointer KHR_audio KHR_blend KHR_implicit_shapes KHR_interactivity \
    KHR_node_hoverability KHR_node_selectability KHR_node_visibility KHR_physics_ KHR_technique \
    KHR_xmp EXT_materials_ EXT_texture_ EXT_lights_ EXT_instance_features EXT_mesh_features \
    EXT_mesh_manifold EXT_structural_metadata MSFT_texture_ MSFT_audio_ MSFT_lod MSFT_packing_ \
    ADOBE_materials_ AGI_stk_metadata CESIUM_primitive_outline FB_ngon_encoding GODOT_single_root \
    GRIFFEL_bim_data MPEG_audio_ MPEG_texture_ NV_materials_ OMI_ VRM";

/// The parts of a file that say only how it looks or moves later.
const LOOKS: [&str; 6] = ["animations", "cameras", "images", "materials", "samplers", "textures"];

/// A file's structure. The `gltf` crate holds numbers as `f32`, which is 64 steps coarse at the
/// edge of the world, so those that place vertices are kept beside it.
pub(super) struct Document {
    pub root: Root,
    /// Each node's transform within its parent.
    pub transforms: Vec<Affine>,
    /// The morph weights of each node that has its own, and of each mesh.
    pub node_weights: Vec<Option<Vec<f64>>>,
    pub mesh_weights: Vec<Option<Vec<f64>>>,
    pub material_names: Vec<Option<String>>,
    /// A flawed skin matters only if it is used.
    pub skins: Vec<Option<Skin>>,
}

/// The JSON and the binary chunk of a GLB, or the whole of any other file.
pub(super) fn split_container(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize, kind: &[u8]| bytes.get(at + 4..)?.strip_prefix(kind)?.get(..word(at)?);
    match (word(4), word(8), chunk(12, b"JSON")) {
        (Some(version), ..) if version != 2 => {
            refuse!("GLB version {version} is not supported; export glTF 2.0")
        }
        (_, Some(length), Some(json)) if length <= bytes.len() => {
            Ok((json, chunk(20 + json.len(), b"BIN\0")))
        }
        _ => refuse!("the GLB is shorter than its header says; it is cut short or damaged"),
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        let invalid = |error| Error::new(format_args!("not valid glTF 2.0: {error}"));
        let mut json: Map<String, Value> = serde_json::from_str::<Value>(text)
            .and_then(serde_json::from_value)
            .map_err(invalid)?;
        json.values_mut().for_each(spell_integers_plainly);
        check_version(json.get("asset").unwrap_or(&Value::Null))?;
        check_extensions(&json)?;

        let transforms = items(&json, "nodes").map(local_transform).collect();
        let [node_weights, mesh_weights] = ["nodes", "meshes"]
            .map(|list| items(&json, list).map(|item| floats(&item["weights"])).collect());
        let name = |material: &Value| material["name"].as_str().map(String::from);
        let material_names = items(&json, "materials").map(name).collect();
        let skin = |skin: &Value| serde_json::from_value(skin.clone()).ok();
        let skins = items(&json, "skins").map(skin).collect();

        // A flaw in a texture or a camera does no harm.
        json.retain(|name, _| name != "skins" && !LOOKS.contains(&name.as_str()));
        let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
        for scene in scenes.filter_map(Value::as_object_mut) {
            // The standard lets an empty scene leave its list out, but the `gltf` crate does not.
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
        let root = serde_json::from_value(json.into()).map_err(invalid)?;
        Ok(Self { root, transforms, node_weights, mesh_weights, material_names, skins })
    }
}

fn items<'a>(json: &'a Map<String, Value>, list: &str) -> impl Iterator<Item = &'a Value> {
    json.get(list).and_then(Value::as_array).into_iter().flatten()
}

/// The standard lets an integer be written `3.0` or `3e0`.
fn spell_integers_plainly(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(spell_integers_plainly),
        Value::Object(fields) => fields.values_mut().for_each(spell_integers_plainly),
        Value::Number(number) if number.is_f64() => {
            let float = number.as_f64().unwrap_or(f64::NAN);
            if (0.0..1e15).contains(&float) && float.fract() == 0.0 {
                *number = (float as u64).into();
            }
        }
        _ => {}
    }
}

/// A later minor version is read, unless the file says that it cannot be without what is new.
fn check_version(asset: &Value) -> Result<()> {
    let is_second = |version: &str| version.split('.').next() == Some("2");
    if let Some(version) = asset["version"].as_str().filter(|version| !is_second(version)) {
        refuse!("glTF {version} is not supported; export glTF 2.0");
    }
    let is_later = |least: &&str| {
        least.split('.').take(2).map(|part| part.parse().unwrap_or(u32::MAX)).gt([2, 0])
    };
    if let Some(least) = asset["minVersion"].as_str().filter(is_later) {
        refuse!("the file needs glTF {least}, which is not supported; export glTF 2.0");
    }
    Ok(())
}

fn check_extensions(json: &Map<String, Value>) -> Result<()> {
    let (mut in_looks, mut elsewhere) = (HashSet::new(), HashSet::new());
    for (part, value) in json {
        let found = if LOOKS.contains(&part.as_str()) { &mut in_looks } else { &mut elsewhere };
        collect_extensions(part, value, found);
    }
    let names = |list| items(json, list).filter_map(Value::as_str);
    // Instancing is optional by the standard, but ignoring it would lose all copies but one.
    let needed = names("extensionsRequired")
        .chain(names("extensionsUsed").filter(|&name| name == "EXT_mesh_gpu_instancing"));
    for name in needed {
        let is_harmless = HARMLESS.split(' ').any(|prefix| name.starts_with(prefix))
            || (in_looks.contains(name) && !elsewhere.contains(name));
        if name.contains("draco") {
            refuse!("Draco compression ({name}) is not supported; export without compression");
        } else if !is_harmless {
            refuse!("the extension {name} is not supported; export without it");
        }
    }
    Ok(())
}

fn collect_extensions<'a>(key: &str, value: &'a Value, found: &mut HashSet<&'a str>) {
    for item in value.as_array().into_iter().flatten() {
        collect_extensions("", item, found);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        found.extend((key == "extensions").then_some(name.as_str()));
        collect_extensions(name, field, found);
    }
}

fn floats(list: &Value) -> Option<Vec<f64>> {
    list.as_array()?.iter().map(Value::as_f64).collect()
}

/// A list of the wrong length is left for the `gltf` crate to refuse.
fn local_transform(node: &Value) -> Affine {
    fn array<const N: usize>(list: &Value) -> Option<[f64; N]> {
        floats(list)?.try_into().ok()
    }
    array(&node["matrix"]).map(Affine::from_columns).unwrap_or_else(|| {
        Affine::from_parts(
            array(&node["translation"]).unwrap_or([0.0; 3]),
            array(&node["rotation"]).unwrap_or([0.0, 0.0, 0.0, 1.0]),
            array(&node["scale"]).unwrap_or([1.0; 3]),
        )
    })
}
