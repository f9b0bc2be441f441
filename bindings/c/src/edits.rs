//! Editing voxels and terrains.

use samehit::{Edit, Id, Shape};

use crate::arguments::{Input, in_place, require, require_apart};
use crate::builders::SamehitCell;
use crate::numbers::*;
use crate::result::*;
use crate::scene::*;
use crate::shape::*;

/// What an edit does.
pub type SamehitEditKind = u32;
/// Fills a cell of voxels. The value is its material, up to 255.
pub const SAMEHIT_EDIT_FILL: SamehitEditKind = 0;
/// Empties a cell of voxels.
pub const SAMEHIT_EDIT_CLEAR: SamehitEditKind = 1;
/// Sets the height of a terrain's sample to the value, which is a length.
pub const SAMEHIT_EDIT_HEIGHT: SamehitEditKind = 2;
/// Makes a terrain's cell a hole, or with a value of zero, ground again.
pub const SAMEHIT_EDIT_HOLE: SamehitEditKind = 3;

/// One change to voxels or a terrain. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitEdit {
    /// What it does.
    pub kind: SamehitEditKind,
    /// For a terrain, `x` is the column and `z` the row.
    pub cell: SamehitCell,
    /// See the kind.
    pub value: i32,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(SamehitEdit);

impl SamehitEdit {
    fn get(&self) -> Outcome<Edit> {
        self.check("an edit")?;
        let place = [self.cell.x as u32, self.cell.z as u32];
        Ok(match self.kind {
            SAMEHIT_EDIT_FILL => {
                require(u8::try_from(self.value).is_ok(), SAMEHIT_ERROR_RANGE, "a material")?;
                Edit::Fill(self.cell.get(), self.value as u8)
            }
            SAMEHIT_EDIT_CLEAR => Edit::Clear(self.cell.get()),
            SAMEHIT_EDIT_HEIGHT => Edit::Height(place, real(self.value)),
            SAMEHIT_EDIT_HOLE => Edit::Hole(place, self.value != 0),
            _ => bad_enum!(edit.kind),
        })
    }
}

impl From<[Edit; 2]> for SamehitEdit {
    fn from([edit, _]: [Edit; 2]) -> Self {
        let on_terrain = |[x, z]: [u32; 2]| [x as i32, 0, z as i32];
        let (kind, [x, y, z], value) = match edit {
            Edit::Fill(cell, material) => (SAMEHIT_EDIT_FILL, cell, material.into()),
            Edit::Clear(cell) => (SAMEHIT_EDIT_CLEAR, cell, 0),
            Edit::Height(place, height) => {
                (SAMEHIT_EDIT_HEIGHT, on_terrain(place), height.to_bits())
            }
            Edit::Hole(place, is_hole) => (SAMEHIT_EDIT_HOLE, on_terrain(place), is_hole.into()),
            _ => (u32::MAX, [0; 3], 0),
        };
        Self { kind, cell: SamehitCell { x, y, z }, value, reserved: [0; _] }
    }
}

/// Makes all the edits to a collider's shape, or none. The shape must come from `samehit_build_voxels` or
/// `samehit_build_editable`, and every copy of it sees the edits, so no copy or snapshot of the scene takes
/// them back. `undo` gets `count` edits that do. It is also the call's scratch, even if that fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_scene_edit(
    scene: *mut SamehitScene,
    id: SamehitId,
    edits: *const SamehitEdit,
    count: usize,
    undo: *mut SamehitEdit,
) -> SamehitResult {
    call(|| {
        let (scene, edits, undo) = (handle!(mut scene), list!(edits, count), room!(undo, count));
        require_apart(edits, undo, "undo")?;
        edits.iter().try_for_each(|edit| edit.get().map(drop))?;
        in_place(undo, [Edit::EMPTY; 2], |room| {
            let both = room.as_flattened_mut();
            let (undo, converted) = both.split_at_mut(count);
            converted
                .iter_mut()
                .zip(edits.iter().flat_map(SamehitEdit::get))
                .for_each(|(to, from)| *to = from);
            scene.colliders.edit_with_undo(Id(id), converted, undo)?;
            (0..count).rev().for_each(|index| both[2 * index] = both[index]);
            Ok((count, ()))
        })
    })
}

/// The cell of voxels that a hit's `part` names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_voxels_cell_of(
    shape: *const SamehitShape,
    part: u32,
    cell: *mut SamehitCell,
) -> SamehitResult {
    call(|| {
        let shape = match get!(shape).get()? {
            Shape::Scaled(scaled) => scaled.unscaled(),
            shape => shape,
        };
        let Shape::Voxels(voxels) = shape else {
            return Err(Failure::Argument(SAMEHIT_ERROR_SHAPE, "it is not voxels"));
        };
        let [x, y, z] = voxels.cell_of(part);
        out!(cell).set(SamehitCell { x, y, z })
    })
}
