//! Voxels as JSON gives them, and their cells in answers.

use samehit::{Geometry, HeapScene, Id, Shape, VoxelsBuilder};
use samehit_cook::Result;
use serde_json::{Value, json};

use crate::json::{Json, Object};

pub fn bounds(fields: &Object) -> Result<Option<[[i32; 3]; 2]>> {
    fields.optional("bounds", |bounds| bounds.array(Json::cell))
}

/// Cooks voxels whose cells or points are listed.
pub fn build(fields: &Object) -> Result<Vec<u8>> {
    let (cell, (key, list)) = (fields.need("cell")?.size()?, fields.one_of("filled points file")?);
    fields.exclude("scale solid", &format!("{key:?}"))?;
    let (cells, points);
    let mut builder = if key == "filled" {
        cells = list.list(Json::cell)?;
        VoxelsBuilder::new(cell, &cells)
    } else {
        points = list.list(Json::vector)?;
        VoxelsBuilder::from_points(cell, &points)
    };
    if let Some([least, greatest]) = bounds(fields)? {
        builder = builder.bounds(least, greatest);
    }
    let materials = fields.optional("materials", |list| list.list(Json::whole))?;
    let builder = materials.as_deref().into_iter().fold(builder, VoxelsBuilder::materials);
    fields.whole().blame(builder.build())
}

/// The geometry of a shape, without any scale.
pub fn unscaled(shape: Shape) -> Shape {
    if let Shape::Scaled(scaled) = shape { scaled.unscaled() } else { shape }
}

/// Adds the cell and its material to each hit and contact of an answer that is on voxels.
pub fn name_in(answer: &mut Value, scene: &HeapScene) {
    for found in answer.as_object_mut().into_iter().flat_map(|answer| answer.values_mut()) {
        let each = match found {
            Value::Array(many) => &mut many[..],
            one => std::slice::from_mut(one),
        };
        for item in each {
            for (id, suffix) in [("id", ""), ("a", "_a"), ("b", "_b")] {
                if let Some((cell, material)) = cell_of(item, id, suffix, scene) {
                    item[format!("cell{suffix}")] = json!(cell);
                    item[format!("material{suffix}")] = json!(material);
                }
            }
        }
    }
}

fn cell_of(item: &Value, id: &str, suffix: &str, scene: &HeapScene) -> Option<([i32; 3], u8)> {
    let collider = scene.get(Id(item[id].as_u64()? as u32))?;
    let Shape::Voxels(voxels) = unscaled(collider.shape.shape()) else { return None };
    let cell = voxels.cell_of(item[format!("part{suffix}")].as_u64()? as u32);
    Some((cell, voxels.get(cell)?))
}
