//! The nodes of a COLLADA file: which geometries the scene shows, and where.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::{MAX_DEPTH, fragment, transforms};
use crate::error::{Result, quoted};
use crate::read::affine::Affine;
use crate::read::limits::{MAX_ELEMENTS, check_count};
use crate::xml::Element;

/// A geometry at a node.
pub(super) struct Instance<'a> {
    pub geometry: &'a Element,
    pub place: Affine,
    /// Says which material each of the geometry's symbols stands for.
    bindings: Option<&'a Element>,
}

#[derive(Default)]
pub(super) struct Scene<'a> {
    /// In the file's order.
    pub instances: Vec<Instance<'a>>,
    /// How many nodes have a scale of zero.
    pub hidden: usize,
    /// How many instances have a skin or a morph.
    pub deformed: usize,
    /// Elements by their name and id. Exporters give a node and its geometry the same id.
    by_id: HashMap<(&'a str, &'a str), &'a Element>,
    /// Each node's own transform, and how many instances and nodes it stands for.
    surveys: HashMap<*const Element, (Affine, u64)>,
}

impl<'a> Scene<'a> {
    pub fn of(root: &'a Element) -> Result<Self> {
        let mut scene = Self::default();
        scene.index(root);
        let all =
            |library, name| root.children(library).flat_map(move |found| found.children(name));
        let top = match root.child("scene").and_then(|found| found.child("instance_visual_scene")) {
            Some(link) => Some(scene.follow(link, "url", &["visual_scene"])?),
            None => all("library_visual_scenes", "visual_scene").next(),
        };
        if let Some(top) = top {
            scene.survey(top, 0)?;
            scene.visit(top, Affine::IDENTITY, 0)?;
        } else {
            let loose = |geometry| Instance { geometry, place: Affine::IDENTITY, bindings: None };
            scene.instances.extend(all("library_geometries", "geometry").map(loose));
        }
        Ok(scene)
    }

    /// What tells an instance's material from others, and its name.
    pub fn material(&self, instance: &Instance<'a>, symbol: &'a str) -> (&'a str, &'a str) {
        let mut bindings =
            instance.bindings.iter().flat_map(|all| all.children("instance_material"));
        let bound = bindings.find(|binding| binding.attribute("symbol") == Some(symbol));
        let id = bound.and_then(|binding| binding.attribute("target")).map_or(symbol, fragment);
        let material = self.by_id.get(&("material", id));
        (id, material.and_then(|material| material.attribute("name")).unwrap_or(id))
    }

    fn index(&mut self, element: &'a Element) {
        if let Some(id) = element.attribute("id") {
            self.by_id.entry((&element.name, id.trim())).or_insert(element);
        }
        element.children.iter().for_each(|child| self.index(child));
    }

    /// The element, of one of some `kinds`, that an attribute names.
    fn follow(&self, link: &Element, attribute: &str, kinds: &[&str]) -> Result<&'a Element> {
        let address = link.required(attribute)?;
        let decoded = percent_decode_str(fragment(address)).decode_utf8_lossy();
        let keys = kinds.iter().flat_map(|&kind| [(kind, fragment(address)), (kind, &*decoded)]);
        let by_id: &HashMap<(&str, &str), &'a Element> = &self.by_id;
        keys.filter_map(|key| by_id.get(&key).copied()).next().ok_or_else(|| {
            let (kind, shown) = (kinds[0], quoted(address));
            link.error(match address.trim().find('#') {
                Some(1..) => format!("{shown} is in another file; export the scene as one file"),
                _ => format!("there is no <{kind}> {shown}"),
            })
        })
    }

    /// The node that a node's child is, or stands for.
    fn subnode(&self, child: &'a Element) -> Result<Option<&'a Element>> {
        match child.name.as_str() {
            "node" => Ok(Some(child)),
            "instance_node" => self.follow(child, "url", &["node", "visual_scene"]).map(Some),
            _ => Ok(None),
        }
    }

    /// Looks at each node once, and so refuses instances that multiply past the limit before any is
    /// visited. Gives the number of elements that a visit would pass.
    fn survey(&mut self, node: &'a Element, depth: usize) -> Result<u64> {
        check_depth(node, depth)?;
        if let Some(&(_, size)) = self.surveys.get(&std::ptr::from_ref(node)) {
            return Ok(size);
        }
        let mut size = node.children.len() as u64;
        for child in &node.children {
            size += self.subnode(child)?.map_or(Ok(0), |below| self.survey(below, depth + 1))?;
            check_count(size, MAX_ELEMENTS, "nodes and instances")?;
        }
        self.surveys.insert(node, (transforms::of_node(node)?, size));
        Ok(size)
    }

    fn visit(&mut self, node: &'a Element, parent: Affine, depth: usize) -> Result<()> {
        check_depth(node, depth)?;
        let place = parent.compose(&self.surveys[&std::ptr::from_ref(node)].0);
        if place.leaves_no_area() {
            self.hidden += 1;
            return Ok(());
        }
        for child in &node.children {
            if let Some(below) = self.subnode(child)? {
                self.visit(below, place, depth + 1)?;
            } else if ["instance_geometry", "instance_controller"].contains(&child.name.as_str()) {
                self.add(child, place)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, link: &'a Element, mut place: Affine) -> Result<()> {
        let is_controlled = link.name == "instance_controller";
        let kinds =
            if is_controlled { ["controller", "geometry"] } else { ["geometry", "controller"] };
        let mut target = self.follow(link, "url", &kinds)?;
        self.deformed += usize::from(target.name == "controller");
        // A skin may wrap a morph, which wraps the geometry.
        for _ in 0..2 {
            let Some(wrapper) = target.child("skin").or(target.child("morph")) else { break };
            if let Some(matrix) = wrapper.child("bind_shape_matrix") {
                let bound = transforms::transform(matrix).map_err(|e| e.at_line(matrix.line))?;
                place = place.compose(&bound.unwrap_or(Affine::IDENTITY));
            }
            target = self.follow(wrapper, "source", &["geometry", "controller"])?;
        }
        if target.name != "geometry" {
            return Err(link.error("the controller leads to no <geometry>"));
        }
        let bindings = link.child("bind_material").and_then(|bind| bind.child("technique_common"));
        self.instances.push(Instance { geometry: target, place, bindings });
        Ok(())
    }
}

fn check_depth(node: &Element, depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        let cause = format!("nodes nest more than {MAX_DEPTH} deep, or one is its own ancestor");
        return Err(node.error(cause));
    }
    Ok(())
}
