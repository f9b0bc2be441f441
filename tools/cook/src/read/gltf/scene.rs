//! The nodes of a glTF file: which meshes the scene shows, and where.

use std::collections::HashSet;

use gltf::json::mesh::Primitive;
use gltf::json::{Index, Node, Root, Skin};

use super::data::item;
use super::document::Document;
use crate::error::{Result, refuse};
use crate::read::affine::Affine;

/// A mesh at a node.
pub(super) struct Instance<'a> {
    pub node: usize,
    pub primitives: &'a [Primitive],
    pub place: Affine,
    pub skin: Option<Index<Skin>>,
    pub morph_weights: &'a [f64],
}

pub(super) struct Scene<'a> {
    /// Depth first.
    pub instances: Vec<Instance<'a>>,
    /// Where each node is, unless it hangs from a loop.
    pub places: Vec<Option<Affine>>,
}

impl<'a> Scene<'a> {
    pub fn of(document: &'a Document) -> Result<Self> {
        let root = &document.root;
        let tops = match (root.scene, root.scenes.first()) {
            (Some(scene), _) => item(&root.scenes, scene, "scene")?.nodes.clone(),
            (None, Some(scene)) => scene.nodes.clone(),
            (None, None) => parentless(root),
        };
        let mut scene = Self { instances: Vec::new(), places: vec![None; root.nodes.len()] };
        for index in scene.place_trees(document, tops)? {
            let node = &root.nodes[index];
            let Some(mesh) = node.mesh else { continue };
            let primitives = &item(&root.meshes, mesh, "mesh")?.primitives;
            let weights = [&document.node_weights[index], &document.mesh_weights[mesh.value()]];
            scene.instances.push(Instance {
                node: index,
                primitives,
                // By the standard a skinned mesh ignores its node's transform.
                place: scene.places[index]
                    .filter(|_| node.skin.is_none())
                    .unwrap_or(Affine::IDENTITY),
                skin: node.skin,
                morph_weights: weights.into_iter().flatten().next().map_or(&[], Vec::as_slice),
            });
        }
        if root.nodes.is_empty() {
            let meshes = root.meshes.iter().zip(&document.mesh_weights);
            scene.instances.extend(meshes.map(|(mesh, weights)| Instance {
                node: 0,
                primitives: &mesh.primitives,
                place: Affine::IDENTITY,
                skin: None,
                morph_weights: weights.as_deref().unwrap_or_default(),
            }));
        }
        // Some exporters leave a skeleton out of the scene.
        for top in parentless(root) {
            // A flaw out there matters only if it leaves a joint with no place.
            let _ = scene.place_trees(document, vec![top]);
        }
        Ok(scene)
    }

    /// Places the nodes under `tops`, and lists them depth first.
    fn place_trees(&mut self, document: &Document, tops: Vec<Index<Node>>) -> Result<Vec<usize>> {
        let mut waiting: Vec<_> =
            tops.into_iter().rev().map(|top| (top, Affine::IDENTITY)).collect();
        let mut order = Vec::new();
        while let Some((index, parent)) = waiting.pop() {
            let node = item(&document.root.nodes, index, "node")?;
            if self.places[index.value()].is_some() {
                refuse!(
                    "node {index} has two parents or is its own ancestor; nodes must form a tree"
                );
            }
            let place = parent.compose(&document.transforms[index.value()]);
            self.places[index.value()] = Some(place);
            order.push(index.value());
            waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, place)));
        }
        Ok(order)
    }
}

fn parentless(root: &Root) -> Vec<Index<Node>> {
    let children: HashSet<_> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
    (0..root.nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect()
}
