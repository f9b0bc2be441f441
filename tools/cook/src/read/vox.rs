//! MagicaVoxel's `.vox`: the visible models of the first frame, each in its place.

use std::collections::HashMap;

use dot_vox::{Dict, DotVoxData, SceneNode};

use super::limits::{MAX_ELEMENTS, check_count};
use super::voxels::{Cell, Voxels};
use super::{Transform, UpAxis};
use crate::error::{Error, Result, quoted, refuse};
use crate::model::Model;

/// The deepest nesting of nodes. It also ends a graph that loops.
const MAX_DEPTH: usize = 256;
/// The longest move of one node. With [`MAX_DEPTH`] it keeps every cell well within an `i32`.
const MAX_MOVE: i32 = 1 << 20;
/// No editor makes a model with a longer side.
const MAX_SIDE: u32 = 2048;

/// Reads the bytes of a MagicaVoxel file as the watertight surface of its cells, each a unit wide.
/// A triangle's material is its cell's palette index. The file is Z-up.
pub fn parse_vox(bytes: &[u8], transform: &Transform) -> Result<Model> {
    read_voxels(bytes)?.surface(transform)
}

pub(super) fn read_voxels(bytes: &[u8]) -> Result<Voxels> {
    let outline = Outline::of(bytes)?;
    let file = dot_vox::load_bytes(bytes).map_err(Error::new)?;
    let read = [file.models.len(), file.scenes.len(), file.layers.len()];
    if read != [outline.models, outline.nodes.len(), outline.layers.len()] {
        refuse!("a model, node or layer of the file is damaged; save it again");
    }
    if let Some(model) =
        file.models.iter().find(|m| m.size.x.max(m.size.y).max(m.size.z) > MAX_SIDE)
    {
        let dot_vox::Size { x, y, z } = model.size;
        refuse!("a model is {x} x {y} x {z} voxels, so the file is damaged");
    }

    let mut walk = Walk {
        file: &file,
        outline,
        placed: Vec::new(),
        voxels: 0,
        visits: 0,
        hidden: 0,
        animated: 0,
    };
    if file.scenes.is_empty() {
        // In the oldest files the models are frames, and have their corner at the origin.
        walk.animated = usize::from(file.models.len() > 1);
        walk.placed.extend(
            file.models
                .first()
                .map(|model| (model, Placement { origin: pivot(model), ..Placement::IDENTITY })),
        );
    } else {
        walk.visit(0, Placement::IDENTITY, 0)?;
    }

    let mut cells = Vec::new();
    for (model, placement) in &walk.placed {
        let pivot = pivot(model);
        cells.extend(model.voxels.iter().map(|voxel| {
            let at = [voxel.x, voxel.y, voxel.z].map(i32::from);
            // `dot_vox` counts the palette from 0, and MagicaVoxel from 1.
            (placement.cell([0, 1, 2].map(|axis| at[axis] - pivot[axis])), voxel.i + 1)
        }));
    }
    let counts = [
        (walk.hidden, "hidden objects left out"),
        (walk.animated, "animations read at their first frame"),
    ];
    let warnings = counts.iter().filter(|(count, _)| *count > 0);
    let warnings = warnings.map(|(count, what)| format!("{what}: {count}")).collect();
    Ok(Voxels::new(cells, UpAxis::Z, warnings))
}

/// The corner of a model's grid that its node places.
fn pivot(model: &dot_vox::Model) -> Cell {
    [model.size.x, model.size.y, model.size.z].map(|side| (side / 2) as i32)
}

/// What the chunks say that `dot_vox` does not pass on. It drops a damaged chunk in silence,
/// forgets ids, and recurses into nested chunks without a limit.
struct Outline {
    models: usize,
    /// The place of each id among the nodes.
    nodes: HashMap<u32, usize>,
    layers: HashMap<u32, usize>,
}

impl Outline {
    fn of(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(b"VOX ") {
            refuse!("the file does not begin with \"VOX \", so it is not MagicaVoxel's");
        }
        let damaged = || Error::new("the file's chunks are cut short or damaged; save it again");
        let mut after = bytes.get(8..).ok_or_else(damaged)?;
        let Some((b"MAIN", _, mut rest)) = take_chunk(&mut after) else { return Err(damaged()) };
        let mut outline = Self { models: 0, nodes: HashMap::new(), layers: HashMap::new() };
        while !rest.is_empty() {
            let Some((kind, content, [])) = take_chunk(&mut rest) else { return Err(damaged()) };
            let id = content.first_chunk().map_or(0, |id| u32::from_le_bytes(*id));
            let places = match kind {
                b"XYZI" => {
                    check_count(id.into(), MAX_ELEMENTS, "voxels")?;
                    outline.models += 1;
                    continue;
                }
                b"SIZE" if content.len() < 12 => return Err(damaged()),
                b"nTRN" | b"nGRP" | b"nSHP" => &mut outline.nodes,
                b"LAYR" => &mut outline.layers,
                _ if kind.is_ascii() => continue,
                _ => return Err(damaged()),
            };
            if places.insert(id, places.len()).is_some() {
                return Err(damaged());
            }
        }
        Ok(outline)
    }
}

/// Takes a chunk's kind, content and children off the front of `bytes`.
fn take_chunk<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8; 4], &'a [u8], &'a [u8])> {
    let [kind, content, children] = bytes.split_off(..12)?.as_chunks().0 else { return None };
    let mut take = |length: &[u8; 4]| bytes.split_off(..u32::from_le_bytes(*length) as usize);
    Some((kind, take(content)?, take(children)?))
}

/// A turn or mirror image that keeps the grid, then a move by whole cells.
#[derive(Clone, Copy)]
struct Placement {
    rows: [[i32; 3]; 3],
    origin: [i32; 3],
}

impl Placement {
    const IDENTITY: Self = Self { rows: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], origin: [0; 3] };

    fn of_frame(frame: &Dict) -> Result<Self> {
        let mut placement = Self::IDENTITY;
        if let Some(text) = frame.get("_r") {
            // Two bits each give the column of the first two rows' entries. Three give the signs.
            let bits: usize = text.trim().parse().unwrap_or(0);
            let (first, second) = (bits & 3, bits >> 2 & 3);
            if first == second || first.max(second) > 2 {
                refuse!("{} is not a rotation", quoted(text));
            }
            placement.rows = [[0; 3]; 3];
            for (row, column) in [first, second, 3 - first - second].into_iter().enumerate() {
                placement.rows[row][column] = if bits >> (4 + row) & 1 == 1 { -1 } else { 1 };
            }
        }
        if let Some(text) = frame.get("_t") {
            let along =
                |word: &str| word.parse().ok().filter(|n| (-MAX_MOVE..=MAX_MOVE).contains(n));
            let origin = text.split_whitespace().map(along).collect::<Option<Vec<i32>>>();
            let Some(origin) = origin.and_then(|origin| origin.try_into().ok()) else {
                refuse!("{} is not a move of up to {MAX_MOVE} cells each way", quoted(text));
            };
            placement.origin = origin;
        }
        Ok(placement)
    }

    fn turn(&self, vector: [i32; 3]) -> [i32; 3] {
        self.rows.map(|row| (0..3).map(|axis| row[axis] * vector[axis]).sum())
    }

    /// The placement that applies `inner` first.
    fn compose(&self, inner: &Self) -> Self {
        let columns = [0, 1, 2].map(|column| self.turn(inner.rows.map(|row| row[column])));
        let moved = self.turn(inner.origin);
        Self {
            rows: [0, 1, 2].map(|row| columns.map(|column| column[row])),
            origin: [0, 1, 2].map(|axis| moved[axis] + self.origin[axis]),
        }
    }

    /// Where a cell goes. It is the centre that turns, so this works in half cells.
    fn cell(&self, cell: Cell) -> Cell {
        let centre = self.turn(cell.map(|at| 2 * at + 1));
        [0, 1, 2].map(|axis| centre[axis].div_euclid(2) + self.origin[axis])
    }
}

struct Walk<'a> {
    file: &'a DotVoxData,
    outline: Outline,
    placed: Vec<(&'a dot_vox::Model, Placement)>,
    /// Instances multiply a small file, so these are counted before any cell is placed.
    voxels: u64,
    visits: u64,
    hidden: usize,
    animated: usize,
}

impl Walk<'_> {
    fn visit(&mut self, id: u32, placement: Placement, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            refuse!("nodes nest more than {MAX_DEPTH} deep, or one is its own ancestor");
        }
        self.visits += 1;
        check_count(self.visits, MAX_ELEMENTS, "instances")?;
        let Some(&at) = self.outline.nodes.get(&id) else { refuse!("there is no node {id}") };
        match &self.file.scenes[at] {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let layer = self.outline.layers.get(layer_id).map(|&at| &self.file.layers[at]);
                if attributes.get("_hidden").is_some_and(|flag| flag == "1")
                    || layer.is_some_and(|layer| layer.hidden())
                {
                    self.hidden += 1;
                    return Ok(());
                }
                self.animated += usize::from(frames.len() > 1);
                let first = frames.iter().min_by_key(|frame| frame.frame_index());
                let own = first.map(|frame| Placement::of_frame(&frame.attributes)).transpose()?;
                let own = own.unwrap_or(Placement::IDENTITY);
                self.visit(*child, placement.compose(&own), depth + 1)
            }
            SceneNode::Group { children, .. } => {
                children.iter().try_for_each(|&child| self.visit(child, placement, depth + 1))
            }
            SceneNode::Shape { models, .. } => {
                self.animated += usize::from(models.len() > 1);
                let Some(first) = models.iter().min_by_key(|model| model.frame_index()) else {
                    return Ok(());
                };
                let Some(model) = self.file.models.get(first.model_id as usize) else {
                    refuse!("there is no model {}", first.model_id);
                };
                self.voxels += model.voxels.len() as u64;
                self.placed.push((model, placement));
                check_count(self.voxels, MAX_ELEMENTS, "voxels")
            }
        }
    }
}
