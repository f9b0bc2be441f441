//! Where a primitive's vertices are at rest: morphed by the default weights, then skinned.

use std::rc::Rc;

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Skin};

use super::data::{Data, Elements};
use super::document::Document;
use super::scene::{Instance, Scene};
use crate::error::{Error, Result, refuse};
use crate::read::affine::Affine;

/// The accessors that place a primitive's vertices. Primitives of an instance that agree in these
/// share their vertices.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub positions: Index<Accessor>,
    /// The offsets of each morph target that has a weight, with that weight's place.
    targets: Vec<(usize, Index<Accessor>)>,
    /// Joints and their weights, in sets of four.
    influences: Vec<[Index<Accessor>; 2]>,
}

impl Source {
    pub fn of(primitive: &Primitive, instance: &Instance) -> Option<Self> {
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let weighted = primitive.targets.iter().flatten().zip(instance.morph_weights).enumerate();
        let targets = weighted
            .filter(|&(_, (_, &weight))| weight != 0.0)
            .filter_map(|(at, (target, _))| Some((at, target.positions?)));
        let influences = (0..).take_while(|_| instance.skin.is_some()).map_while(|set| {
            Some([attribute(Semantic::Joints(set))?, attribute(Semantic::Weights(set))?])
        });
        Some(Self {
            positions: attribute(Semantic::Positions)?,
            targets: targets.collect(),
            influences: influences.collect(),
        })
    }
}

/// For each joint of a skin, the transform from the mesh as it was bound to where the joint is now.
pub(super) fn joint_transforms(
    skin: Index<Skin>,
    document: &Document,
    scene: &Scene,
    data: &mut Data,
) -> Result<Vec<Affine>> {
    let Some(Some(found)) = document.skins.get(skin.value()) else {
        refuse!("skin {skin} is missing, or does not list its joints");
    };
    let binds = found.inverse_bind_matrices.map(|index| data.elements(index, 16)).transpose()?;
    if binds.as_ref().is_some_and(|binds| (binds.count as usize) < found.joints.len()) {
        refuse!("skin {skin} has fewer inverse bind matrices than joints");
    }
    let transform = |(at, joint): (u32, &Index<_>)| {
        let Some(Some(place)) = scene.places.get(joint.value()) else {
            refuse!("skin {skin} has node {joint} as a joint, which is missing or in no tree");
        };
        Ok(binds
            .as_ref()
            .map_or(*place, |binds| place.compose(&Affine::from_columns(binds.get(at)))))
    };
    (0..).zip(&found.joints).map(transform).collect()
}

/// A [`Source`], opened.
pub(super) struct Vertices<'a, 's> {
    positions: Rc<Elements<'a>>,
    targets: Vec<(f64, Rc<Elements<'a>>)>,
    influences: Vec<[Rc<Elements<'a>>; 2]>,
    joints: &'s [Affine],
    place: Affine,
}

impl<'a, 's> Vertices<'a, 's> {
    pub fn open(
        source: &Source,
        instance: &Instance,
        joints: &'s [Affine],
        data: &mut Data<'a>,
    ) -> Result<Self> {
        let positions = data.elements(source.positions, 3)?;
        positions.check_has_data()?;
        let mut open = |index, components| match data.elements(index, components)? {
            elements if elements.count >= positions.count => Ok(elements),
            _ => refuse!("accessor {index} has fewer elements than there are vertices"),
        };
        let mut targets = Vec::new();
        for &(at, offsets) in &source.targets {
            targets.push((instance.morph_weights[at], open(offsets, 3)?));
        }
        let mut influences = Vec::new();
        for &[joints, weights] in &source.influences {
            influences.push([open(joints, 4)?, open(weights, 4)?]);
        }
        Ok(Self { positions, targets, influences, joints, place: instance.place })
    }

    /// The morphed position of a vertex, and the transform that takes it into the scene.
    pub fn get(&self, at: u32) -> Result<([f64; 3], Affine)> {
        let mut position: [f64; 3] = self.positions.get(at);
        for (weight, offsets) in &self.targets {
            let offset: [f64; 3] = offsets.get(at);
            position = [0, 1, 2].map(|axis| position[axis] + weight * offset[axis]);
        }
        let (mut blend, mut total) = ([[0.0; 3]; 4], 0.0);
        for [joints, weights] in &self.influences {
            let pairs = joints.get::<4>(at).into_iter().zip(weights.get::<4>(at));
            for (joint, weight) in pairs.filter(|&(_, weight)| weight != 0.0) {
                let missing = || Error::new(format_args!("the skin has no joint {joint}"));
                let transform = self.joints.get(joint as usize).ok_or_else(missing)?;
                let entries = blend.as_flattened_mut().iter_mut().zip(transform.0.as_flattened());
                entries.for_each(|(sum, entry)| *sum += weight * entry);
                total += weight;
            }
        }
        if total == 0.0 {
            return Ok((position, self.place));
        }
        // Stored weights seldom sum to exactly 1, and the rest would pull toward the origin.
        Ok((position, Affine(blend.map(|column| column.map(|entry| entry / total)))))
    }
}
