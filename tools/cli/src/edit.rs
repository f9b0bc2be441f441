//! The `edit` line, which changes voxels or a heightfield for the lines after it.

use std::collections::hash_map::{Entry, HashMap};

use samehit::{Edit, Geometry, HeapScene, Id, Shape, SharedShape};
use samehit_cook::Result;
use serde_json::{Value, json};

use crate::cells::unscaled;
use crate::json::Json;

pub fn apply(scene: &mut HeapScene, json: Json) -> Result<Value> {
    let fields = json.object(&["id fill material clear heights holes ground"])?;
    let id = Id(fields.need("id")?.whole()?);
    let material = fields.optional("material", Json::whole)?.unwrap_or(0);
    let mut edits = Vec::new();
    for key in ["fill", "clear", "heights", "holes", "ground"] {
        let Some(list) = fields.get(key) else { continue };
        edits.extend(list.list(|item| match key {
            "fill" => Ok(Edit::Fill(item.cell()?, material)),
            "clear" => Ok(Edit::Clear(item.cell()?)),
            "heights" => {
                let [x, z, height] = item.array(Ok)?;
                Ok(Edit::Height([x.whole()?, z.whole()?], height.length()?))
            }
            _ => Ok(Edit::Hole(item.array(Json::whole)?, key == "holes")),
        })?);
    }
    make_terrains(scene)?;
    if !edits.is_empty() || scene.get(id).is_none() {
        json.blame(scene.edit(id, &edits))?;
    }
    Ok(json!({"checksum": format!("{:016x}", scene.checksum())}))
}

/// A terrain has another key than its heightfield. All of them change at once, so that the checksum
/// tells what the world is and not which colliders were edited.
fn make_terrains(scene: &mut HeapScene) -> Result<()> {
    let (mut terrains, mut changes) = (HashMap::new(), Vec::new());
    for (id, collider) in scene.iter() {
        let shape = collider.shape.shape();
        let Shape::Heightfield(field) = unscaled(shape) else { continue };
        // Colliders that share their bytes go on sharing them.
        let terrain = match terrains.entry(field.as_bytes().as_ptr()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(SharedShape::editable(field)?),
        };
        changes.push(match shape {
            Shape::Scaled(instance) => (id, terrain.scaled(instance.scale())?),
            _ => (id, terrain.clone()),
        });
    }
    Ok(changes.into_iter().try_for_each(|(id, shape)| scene.set_shape(id, shape))?)
}
