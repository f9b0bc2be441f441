//! COLLADA: the surfaces of the visual scene, each instance in its place.
//!
//! The crates for this format hold positions and transforms as `f32`, so it is read here.

mod geometry;
mod scene;
mod transforms;

use std::collections::hash_map::{Entry, HashMap};

use geometry::Geometry;
use scene::{Instance, Scene};

use super::affine::Affine;
use super::draft::Draft;
use super::limits::check_vertices;
use super::{Transform, UpAxis};
use crate::error::{Error, Result, quoted, refuse};
use crate::model::Model;
use crate::number::Number;
use crate::xml::Element;

/// The deepest nesting of elements, and of nodes through instances. Skeletons run deep.
const MAX_DEPTH: usize = 256;

/// Reads the bytes of a COLLADA (`.dae`) file, in metres. It opens no other file.
pub fn parse_collada(bytes: &[u8], transform: &Transform) -> Result<Model> {
    let root = Element::parse(bytes, MAX_DEPTH)?;
    if root.name != "collada" {
        refuse!("the root element is <{}>, where <COLLADA> is needed", root.name);
    }
    let asset = root.child("asset");
    let unit = asset.map(unit).transpose()?.flatten().unwrap_or(1.into());
    let up = asset.map(up_axis).transpose()?.unwrap_or_default();
    let scene = Scene::of(&root)?;

    // Instances multiply a small file, so count them all before placing any.
    let mut geometries = HashMap::new();
    let (mut vertices, mut triangles) = (0, 0);
    for instance in &scene.instances {
        let geometry: &Geometry = match geometries.entry(std::ptr::from_ref(instance.geometry)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Geometry::read(instance.geometry, transform)?),
        };
        vertices += geometry.positions.len() as u64;
        triangles += geometry.triangle_count;
        check_vertices(vertices).and_then(|()| transform.check_triangles(triangles))?;
    }

    let mut draft = Draft::with_stated_up(transform, up);
    let (mut strays, mut miscounted) = (0, 0);
    for instance in &scene.instances {
        let geometry = &geometries[&std::ptr::from_ref(instance.geometry)];
        place(geometry, instance, &scene, &unit, &mut draft)?;
        strays += geometry.strays;
        miscounted += geometry.miscounted;
    }
    draft.warn_of(strays, "lines, curves and faces of fewer than 3 corners left out");
    draft.warn_of(miscounted, "lists of faces that disagree with their count, read as they are");
    draft.warn_of(scene.hidden, "nodes of scale 0 left out");
    draft.warn_of(scene.deformed, "skinned or morphed meshes read as they were bound");
    let inner = root.children.iter().filter(|child| child.name != "asset");
    draft.warn_of(
        inner.map(|child| count_other_units(child, &unit)).sum(),
        "parts with a <unit> of their own, read in the file's as RViz reads them",
    );
    draft.finish()
}

/// The metres in a unit, if an `<asset>` says.
fn unit(asset: &Element) -> Result<Option<Number>> {
    let Some(unit) = asset.child("unit") else { return Ok(None) };
    match unit.attribute("meter").map(number).transpose() {
        Ok(Some(metres)) if !metres.is_positive() => Err(unit.error("the unit must be above zero")),
        other => other.map_err(|error| error.about("meter").at_line(unit.line)),
    }
}

fn count_other_units(element: &Element, file_unit: &Number) -> usize {
    let differs = |own: Number| own.approximate() != file_unit.approximate();
    let is_other = element.name == "asset" && unit(element).ok().flatten().is_some_and(differs);
    let below = element.children.iter().map(|child| count_other_units(child, file_unit));
    usize::from(is_other) + below.sum::<usize>()
}

fn up_axis(asset: &Element) -> Result<UpAxis> {
    let Some(element) = asset.child("up_axis") else { return Ok(UpAxis::Y) };
    match element.text.trim().to_ascii_uppercase().as_str() {
        "X_UP" => Ok(UpAxis::X),
        "Y_UP" | "" => Ok(UpAxis::Y),
        "Z_UP" => Ok(UpAxis::Z),
        other => Err(element.error(format_args!("{} is not X_UP, Y_UP or Z_UP", quoted(other)))),
    }
}

fn place(
    geometry: &Geometry,
    instance: &Instance,
    scene: &Scene,
    unit: &Number,
    draft: &mut Draft,
) -> Result<()> {
    let first = draft.vertex_count() as u32;
    for &(words, line) in &geometry.positions {
        let on_line = |error: Error| error.at_line(line);
        let [x, y, z] = words.map(|word| number(word).map_err(on_line));
        let mut position = [x?, y?, z?];
        // A mesh that no node moves keeps its decimals exactly.
        if instance.place != Affine::IDENTITY {
            let floats = position.each_ref().map(Number::approximate);
            position = instance.place.place(floats).map_err(on_line)?;
        }
        draft.line = Some(line);
        draft.vertex(&position.map(|along| &along * unit))?;
    }
    let is_mirrored = instance.place.is_mirror();
    for faces in &geometry.faces {
        let (key, name) = scene.material(instance, faces.material);
        draft.line = Some(faces.line);
        for (corners, hole_starts) in faces.polygons() {
            let mut corners: Vec<u32> = corners.iter().map(|corner| first + corner).collect();
            if is_mirrored {
                let outline = hole_starts.first().copied().unwrap_or(corners.len());
                corners[1..outline].reverse();
            }
            let material = draft.material(key, name)?;
            match hole_starts {
                [] => draft.face(&corners, material),
                _ => draft.face_with_holes(&corners, hole_starts, material),
            }
            .map_err(|error| error.at_line(faces.line))?;
        }
    }
    Ok(())
}

/// Some exporters write their locale's decimal comma. Only spaces part numbers here, so it cannot
/// mean anything else.
fn number(word: &str) -> Result<Number> {
    let word = word.trim();
    word.parse().or_else(|error| word.replace(',', ".").parse().map_err(|_| error))
}

/// The id that an address within the file names.
fn fragment(address: &str) -> &str {
    address.trim().trim_start_matches('#')
}
