//! glTF 2.0 and GLB: the triangles of the default scene, each instance in its place.

mod data;
mod document;
mod scene;
mod vertices;

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;

use data::{Data, item};
use document::{Document, split_container};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, Skin};
use scene::{Instance, Scene};
use vertices::{Source, Vertices, joint_transforms};

use super::Transform;
use super::affine::Affine;
use super::draft::Draft;
use super::limits::{MAX_ELEMENTS, check_count, check_vertices};
use crate::error::{Result, refuse};
use crate::model::Model;
use crate::text::decode_text;

/// Reads the bytes of a `.gltf` or `.glb` file. Buffers in other files are looked for in `folder`,
/// and refused without one. Images are never opened.
pub fn parse_gltf(bytes: &[u8], folder: Option<&Path>, transform: &Transform) -> Result<Model> {
    let (json, blob) = split_container(bytes)?;
    let document = Document::parse(&decode_text(json)?)?;
    let scene = Scene::of(&document)?;
    let (hidden, shown): (Vec<_>, Vec<_>) =
        scene.instances.iter().partition(|instance| instance.place.leaves_no_area());
    check_counts(&shown, &document.root, transform)?;

    let mut reader = Reader {
        document: &document,
        scene: &scene,
        data: Data::new(&document.root, blob, folder),
        draft: Draft::new(transform),
        skins: HashMap::new(),
        strays: 0,
        shrunk: 0,
    };
    for instance in shown {
        reader
            .add(instance)
            .map_err(|error| error.about(format_args!("node {}", instance.node)))?;
    }
    let Reader { mut draft, data, strays, shrunk, .. } = reader;
    draft.warn_of(strays, "primitives of points or lines left out");
    draft.warn_of(hidden.len(), "nodes of scale 0 left out");
    draft.warn_of(shrunk, "triangles on joints of scale 0 left out");
    let model = draft.finish()?;
    if model.triangles.is_empty() {
        refuse!("the file holds no geometry");
    }
    Ok(Model { side_files: data.files, ..model })
}

/// Instances multiply a small file, so this counts them all before any is placed.
fn check_counts(instances: &[&Instance], root: &Root, transform: &Transform) -> Result<()> {
    let count = |index| item(&root.accessors, index, "accessor").map(|found| found.count.0);
    let (mut visits, mut triangles) = (0, 0u64);
    for primitive in instances.iter().flat_map(|instance| instance.primitives) {
        // An empty primitive counts too, because visiting it takes time.
        visits += 1;
        check_count(visits, MAX_ELEMENTS, "primitives")?;
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            continue;
        };
        let corners = count(primitive.indices.unwrap_or(positions))?;
        triangles = triangles.saturating_add(match primitive.mode {
            Valid(Mode::Triangles) => corners / 3,
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
            _ => 0,
        });
        transform.check_triangles(triangles)?;
    }
    Ok(())
}

struct Reader<'a> {
    document: &'a Document,
    scene: &'a Scene<'a>,
    data: Data<'a>,
    draft: Draft<'a>,
    skins: HashMap<Index<Skin>, Vec<Affine>>,
    strays: usize,
    shrunk: usize,
}

/// A vertex in the draft, and what its transform does to the triangles at it.
#[derive(Clone, Copy)]
struct Placed {
    index: u32,
    is_mirrored: bool,
    is_shrunk: bool,
}

impl Reader<'_> {
    /// Places only the vertices that triangles use, and each of them once, because many primitives
    /// may share one accessor.
    fn add(&mut self, instance: &Instance) -> Result<()> {
        let mut groups: Vec<(Source, Vec<u32>)> = Vec::new();
        let mut group_of = HashMap::new();
        let mut parts = Vec::new();
        for primitive in instance.primitives {
            let Valid(mode) = primitive.mode else { refuse!("a primitive has an unknown mode") };
            let (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan, Some(source)) =
                (mode, Source::of(primitive, instance))
            else {
                self.strays += 1;
                continue;
            };
            let triangles = self.triangles(primitive, mode, source.positions)?;
            let group = *group_of.entry(source.clone()).or_insert_with(|| {
                groups.push((source, Vec::new()));
                groups.len() - 1
            });
            groups[group].1.extend(triangles.as_flattened());
            parts.push((primitive, group, triangles));
        }

        let mut placed = Vec::new();
        for (source, used) in &mut groups {
            used.sort_unstable();
            used.dedup();
            placed.push(self.place(instance, source, used)?);
        }
        for (primitive, group, triangles) in parts {
            let (used, placed) = (&groups[group].1, &placed[group]);
            let find = |corner| placed[used.partition_point(|&other| other < corner)];
            self.faces(primitive, triangles.into_iter().map(|triangle| triangle.map(find)))?;
        }
        Ok(())
    }

    /// A primitive's triangles, as indices into its positions.
    fn triangles(
        &mut self,
        primitive: &Primitive,
        mode: Mode,
        positions: Index<Accessor>,
    ) -> Result<Vec<[u32; 3]>> {
        let count = self.data.elements(positions, 3)?.count;
        let indices: Vec<u32> = match primitive.indices {
            None => (0..count).collect(),
            Some(index) => {
                let indices = self.data.elements(index, 1)?;
                indices.check_has_data()?;
                let whole = |[value]: [f64; 1]| match value as u32 {
                    at if f64::from(at) == value && at < count => Ok(at),
                    _ => refuse!("a triangle uses vertex {value}, but the primitive has {count}"),
                };
                (0..indices.count).map(|at| whole(indices.get(at))).collect::<Result<_>>()?
            }
        };
        if mode == Mode::Triangles && !indices.len().is_multiple_of(3) {
            refuse!("a list of triangles has {} corners, which is no multiple of 3", indices.len());
        }
        let stride = if mode == Mode::Triangles { 3 } else { 1 };
        let corners = |at: usize| match mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [at + 1, at + 2, 0],
            _ => [at, at + 1, at + 2],
        };
        let starts = (0..indices.len().saturating_sub(2)).step_by(stride);
        Ok(starts.map(|at| corners(at).map(|corner| indices[corner])).collect())
    }

    fn place(&mut self, instance: &Instance, source: &Source, used: &[u32]) -> Result<Vec<Placed>> {
        check_vertices((self.draft.vertex_count() + used.len()) as u64)?;
        let joints: &[Affine] = match instance.skin.map(|skin| self.skins.entry(skin)) {
            None => &[],
            Some(Entry::Occupied(entry)) => entry.into_mut(),
            Some(Entry::Vacant(entry)) => {
                let skin = *entry.key();
                entry.insert(joint_transforms(skin, self.document, self.scene, &mut self.data)?)
            }
        };
        let vertices = Vertices::open(source, instance, joints, &mut self.data)?;
        let place = |&at: &u32| {
            let (position, transform) = vertices.get(at)?;
            Ok(Placed {
                index: self.draft.vertex(&transform.place(position)?)?,
                is_mirrored: transform.is_mirror(),
                is_shrunk: transform.leaves_no_area(),
            })
        };
        used.iter().map(place).collect()
    }

    fn faces(
        &mut self,
        primitive: &Primitive,
        triangles: impl Iterator<Item = [Placed; 3]>,
    ) -> Result<()> {
        let (key, name) = primitive.material.map_or_else(Default::default, |index| {
            let name = self.document.material_names.get(index.value()).cloned().flatten();
            (index.to_string(), name.unwrap_or_else(|| format!("material {index}")))
        });
        for corners in triangles {
            if corners.iter().all(|corner| corner.is_shrunk) {
                self.shrunk += 1;
                continue;
            }
            let [a, b, c] = corners.map(|corner| corner.index);
            let material = self.draft.material(&key, &name)?;
            self.draft
                .face(&if corners[0].is_mirrored { [a, c, b] } else { [a, b, c] }, material)?;
        }
        Ok(())
    }
}
