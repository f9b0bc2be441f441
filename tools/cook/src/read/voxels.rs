//! Filled cells of a grid, and the shapes made from them.

use std::collections::hash_map::{Entry, HashMap};

use super::draft::Draft;
use super::{Transform, UpAxis};
use crate::error::Result;
use crate::model::Model;
use crate::number::Number;

/// Cell `i` spans `i` to `i + 1` along each of the file's axes.
pub(super) type Cell = [i32; 3];

/// What a voxel file holds.
pub(crate) struct Voxels {
    /// Each filled cell once, in order, with its material.
    cells: Vec<(Cell, u8)>,
    up: UpAxis,
    pub warnings: Vec<String>,
}

impl Voxels {
    /// Where a cell is given twice, the later material holds. No cell may be at an end of `i32`.
    pub fn new(mut cells: Vec<(Cell, u8)>, up: UpAxis, warnings: Vec<String>) -> Self {
        cells.reverse();
        cells.sort_by_key(|&(cell, _)| cell);
        cells.dedup_by_key(|&mut (cell, _)| cell);
        Self { cells, up, warnings }
    }

    /// Each cell with its material, turned so that Y is up.
    pub fn turned(&self, transform: &Transform) -> impl Iterator<Item = (Cell, u8)> {
        let up = transform.up_in(self.up);
        self.cells.iter().map(move |&([i, j, k], material)| match up {
            UpAxis::X => ([-1 - j, i, k], material),
            UpAxis::Y => ([i, j, k], material),
            UpAxis::Z => ([i, k, -1 - j], material),
        })
    }

    /// A cloud of the cells' centres.
    pub fn centres(&self, transform: &Transform) -> Result<Model> {
        let mut draft = self.draft(transform);
        for (cell, _) in &self.cells {
            draft.vertex(&cell.map(|at| Number::from(2 * i64::from(at) + 1).half()))?;
        }
        draft.finish()
    }

    /// Two triangles, facing out, for each side of a cell that no other cell covers. Sides are not
    /// merged, so every edge meets whole edges and the surface is watertight.
    pub fn surface(&self, transform: &Transform) -> Result<Model> {
        transform.check_triangles(2 * self.exposed_sides().count() as u64)?;
        let mut draft = self.draft(transform);
        // Numbering every index up to the last makes a material's number its index.
        for index in 0..=self.cells.iter().map(|&(_, material)| material).max().unwrap_or(0) {
            draft.material(&index.to_string(), &index.to_string())?;
        }
        let mut known: HashMap<Cell, u32> = HashMap::new();
        for (corners, material) in self.exposed_sides() {
            let [a, b, c, d] = corners.map(|corner| match known.entry(corner) {
                Entry::Occupied(entry) => Ok(*entry.get()),
                Entry::Vacant(entry) => (draft.vertex(&corner.map(|at| i64::from(at).into())))
                    .map(|index| *entry.insert(index)),
            });
            let [a, b, c, d] = [a?, b?, c?, d?];
            draft.face(&[a, b, c], material.into())?;
            draft.face(&[a, c, d], material.into())?;
        }
        draft.finish()
    }

    fn draft<'a>(&self, transform: &'a Transform) -> Draft<'a> {
        let mut draft = Draft::with_stated_up(transform, self.up);
        self.warnings.iter().for_each(|warning| draft.warn(warning.clone()));
        draft
    }

    /// The corners of each exposed side, anticlockwise from outside, and its material.
    fn exposed_sides(&self) -> impl Iterator<Item = ([Cell; 4], u8)> {
        let sides = (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]);
        sides.flat_map(move |(axis, step)| {
            // The neighbours on one side come in the cells' own order, so one pass finds them.
            let mut others = self.cells.iter().map(|&(cell, _)| cell).peekable();
            self.cells.iter().filter_map(move |&(cell, material)| {
                let mut neighbour = cell;
                neighbour[axis] += step;
                while others.next_if(|&other| other < neighbour).is_some() {}
                (others.peek() != Some(&neighbour)).then(|| (side(cell, axis, step), material))
            })
        })
    }
}

fn side(cell: Cell, axis: usize, step: i32) -> [Cell; 4] {
    [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| {
        let (along, u, v) = if step > 0 { (1, u, v) } else { (0, v, u) };
        let mut corner = cell;
        corner[axis] += along;
        corner[(axis + 1) % 3] += u;
        corner[(axis + 2) % 3] += v;
        corner
    })
}
