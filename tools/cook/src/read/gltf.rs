//! glTF 2.0 and GLB: the triangles of the default scene, each instance in its place.
//!
//! Node transforms use only `f64` sums, products and quotients, which IEEE 754 fixes bit for bit.

use std::path::Path;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node, Root};

use super::Transform;
use super::draft::{Draft, check_count};
use super::gltf_data::{Data, item};
use crate::error::{Error, Result, refuse};
use crate::model::{Model, cross};
use crate::number::Number;
use crate::text::decode_text;

/// Extensions that a file may require without changing where its triangles are.
const HARMLESS: [&str; 6] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "KHR_mesh_quantization",
];

/// The images of the three axes, then of the origin.
type Affine = [[f64; 3]; 4];

const IDENTITY: Affine = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];

/// Reads the bytes of a `.gltf` or `.glb` file. Buffers in other files are looked for in `folder`,
/// and refused without one. Images are never opened.
pub fn parse_gltf(bytes: &[u8], folder: Option<&Path>, transform: &Transform) -> Result<Model> {
    let (json, blob) = split_container(bytes)?;
    let root = parse_json(&decode_text(json)?)?;
    let instances = instances(&root)?;
    let mut data = Data::new(&root, blob, folder);
    let mut draft = Draft::new(transform);

    // Instances multiply a small file, so count them all before placing any.
    let (mut vertices, mut corners) = (0u64, 0u64);
    for primitive in instances.iter().flat_map(|instance| instance.primitives) {
        let count = |index| item(&root.accessors, index, "accessor").map(|found| found.count.0);
        let positions = primitive.attributes.get(&Valid(Semantic::Positions)).copied();
        let own_vertices = positions.map_or(Ok(0), count)?;
        // An empty primitive counts too, because visiting it takes time.
        vertices = vertices.saturating_add(own_vertices.max(1));
        corners = corners.saturating_add(primitive.indices.map_or(Ok(own_vertices), count)?);
        check_count(vertices, "vertices")?;
        check_count(corners / 3, "triangles")?;
    }

    let (mut strays, mut deformed) = (0, 0);
    for instance in &instances {
        for primitive in instance.primitives {
            let placed = place(primitive, &instance.place, &root, &mut data, &mut draft)
                .map_err(|error| error.about(format_args!("node {}", instance.node)))?;
            strays += usize::from(!placed);
            deformed += usize::from(instance.is_skinned || primitive.targets.is_some());
        }
    }
    if strays > 0 {
        draft.warn(format!("primitives of points or lines left out: {strays}"));
    }
    if deformed > 0 {
        draft.warn(format!("skinned or morphed primitives read undeformed: {deformed}"));
    }
    Ok(Model { side_files: data.files, ..draft.finish()? })
}

/// The JSON and the binary chunk of a GLB, or the whole of any other file.
fn split_container(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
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

fn parse_json(text: &str) -> Result<Root> {
    let invalid = |error| Error::new(format_args!("not valid glTF 2.0: {error}"));
    let outline: gltf::json::Value = gltf::json::deserialize::from_str(text).map_err(invalid)?;
    if let Some(version) = outline["asset"]["version"].as_str().filter(|v| !v.starts_with('2')) {
        refuse!("glTF {version} is not supported; export glTF 2.0");
    }
    let names = |list: &str| {
        outline[list].as_array().into_iter().flatten().filter_map(|name| name.as_str())
    };
    // Instancing is optional by the standard, but ignoring it would lose all copies but one.
    let needed = names("extensionsRequired")
        .chain(names("extensionsUsed").filter(|&name| name == "EXT_mesh_gpu_instancing"));
    for name in needed {
        if name.contains("draco") {
            refuse!("Draco compression ({name}) is not supported; export without compression");
        } else if !HARMLESS.iter().any(|prefix| name.starts_with(prefix)) {
            refuse!("the extension {name} is not supported; export without it");
        }
    }
    // Only these parts bear on the geometry, so a flaw in a texture or a camera does no harm.
    let mut outline = outline;
    if let Some(parts) = outline.as_object_mut() {
        let unused = ["animations", "cameras", "images", "samplers", "skins", "textures"];
        parts.retain(|name, _| !unused.contains(&name.as_str()));
    }
    for scene in outline.get_mut("scenes").and_then(|s| s.as_array_mut()).into_iter().flatten() {
        // The standard lets an empty scene leave its list out, but the `gltf` crate does not.
        if let Some(scene) = scene.as_object_mut() {
            scene.entry("nodes").or_insert(Vec::<u32>::new().into());
        }
    }
    gltf::json::deserialize::from_value(outline).map_err(invalid)
}

/// A mesh at a node.
struct Instance<'a> {
    node: usize,
    primitives: &'a [Primitive],
    place: Affine,
    is_skinned: bool,
}

/// The meshes of the scene, depth first.
fn instances(root: &Root) -> Result<Vec<Instance<'_>>> {
    let tops = match (root.scene, root.scenes.first()) {
        (Some(scene), _) => item(&root.scenes, scene, "scene")?.nodes.clone(),
        (None, Some(scene)) => scene.nodes.clone(),
        (None, None) => parentless(root),
    };
    let mut waiting: Vec<_> = tops.into_iter().rev().map(|node| (node, IDENTITY)).collect();
    let mut seen = vec![false; root.nodes.len()];
    let mut instances = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut seen[index.value()], true) {
            refuse!("node {index} has two parents or is its own ancestor; nodes must form a tree");
        }
        let place = compose(&parent, &local_transform(node));
        if let Some(mesh) = node.mesh {
            let is_skinned = node.skin.is_some();
            instances.push(Instance {
                node: index.value(),
                primitives: &item(&root.meshes, mesh, "mesh")?.primitives,
                // By the standard a skinned mesh ignores its node's transform.
                place: if is_skinned { IDENTITY } else { place },
                is_skinned,
            });
        }
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, place)));
    }
    if root.nodes.is_empty() {
        instances.extend(root.meshes.iter().map(|mesh| Instance {
            node: 0,
            primitives: &mesh.primitives,
            place: IDENTITY,
            is_skinned: false,
        }));
    }
    Ok(instances)
}

fn parentless(root: &Root) -> Vec<Index<Node>> {
    let children: std::collections::HashSet<_> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
    (0..root.nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect()
}

fn local_transform(node: &Node) -> Affine {
    if let Some(matrix) = node.matrix {
        return [0, 4, 8, 12].map(|column| [0, 1, 2].map(|row| matrix[column + row].into()));
    }
    let [x, y, z, w] = node.rotation.map_or([0.0, 0.0, 0.0, 1.0], |q| q.0.map(f64::from));
    // Dividing by the squared norm keeps a quarter turn exact, though its digits are not.
    let norm = x * x + y * y + z * z + w * w;
    let axes = [
        [w * w + x * x - y * y - z * z, 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)],
        [2.0 * (x * y - w * z), w * w - x * x + y * y - z * z, 2.0 * (y * z + w * x)],
        [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), w * w - x * x - y * y + z * z],
    ];
    let scale = node.scale.unwrap_or([1.0; 3]);
    let axis = |at: usize| axes[at].map(|along| along / norm * f64::from(scale[at]));
    [axis(0), axis(1), axis(2), node.translation.unwrap_or_default().map(f64::from)]
}

/// Transforms a point (`weight` 1) or a direction (`weight` 0).
fn apply(affine: &Affine, [x, y, z]: [f64; 3], weight: f64) -> [f64; 3] {
    let [i, j, k, origin] = affine;
    [0, 1, 2].map(|row| i[row] * x + j[row] * y + k[row] * z + origin[row] * weight)
}

fn compose(outer: &Affine, inner: &Affine) -> Affine {
    [0, 1, 2, 3].map(|at| apply(outer, inner[at], if at == 3 { 1.0 } else { 0.0 }))
}

/// Adds a primitive's triangles, or gives `false` if it is points or lines.
fn place(
    primitive: &Primitive,
    place: &Affine,
    root: &Root,
    data: &mut Data,
    draft: &mut Draft,
) -> Result<bool> {
    let Valid(mode) = primitive.mode else { refuse!("a primitive has an unknown mode") };
    let (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan, Some(&positions)) =
        (mode, primitive.attributes.get(&Valid(Semantic::Positions)))
    else {
        return Ok(false);
    };
    let first = draft.vertex_count() as u32;
    let positions = data.elements::<3>(positions)?;
    for &position in &positions {
        let [x, y, z] = apply(place, position, 1.0).map(Number::from_float);
        draft.vertex(&[x?, y?, z?])?;
    }
    let count = positions.len() as u32;
    let indices =
        primitive.indices.map_or_else(|| Ok((0..count).collect()), |i| data.indices(i))?;
    if let Some(missing) = indices.iter().find(|&&index| index >= count) {
        refuse!("a triangle uses vertex {missing}, but the primitive has only {count}");
    }
    if mode == Mode::Triangles && indices.len() % 3 != 0 {
        refuse!("a list of triangles has {} corners, which is no multiple of 3", indices.len());
    }

    let material = match primitive.material {
        None => String::new(),
        Some(index) => (root.materials.get(index.value()).and_then(|found| found.name.clone()))
            .unwrap_or_else(|| format!("material {index}")),
    };
    let normal = cross(place[0], place[1]);
    let is_mirrored = (0..3).map(|axis| normal[axis] * place[2][axis]).sum::<f64>() < 0.0;
    let stride = if mode == Mode::Triangles { 3 } else { 1 };
    for at in (0..indices.len().saturating_sub(2)).step_by(stride) {
        let [a, b, c] = match mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [at + 1, at + 2, 0],
            _ => [at, at + 1, at + 2],
        }
        .map(|corner| first + indices[corner]);
        draft.face(&if is_mirrored { [a, c, b] } else { [a, b, c] }, &material)?;
    }
    Ok(true)
}
