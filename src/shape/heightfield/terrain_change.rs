//! Writing, checking and editing the words of a terrain.
//!
//! They are laid out as a heightfield's bytes are, always with holes. The header's two heights are
//! the range, so no edit changes the bounds or the pyramid's lattice.

use super::build::common_divisor;
use super::grid::{HeightGrid, Place, each_place};
use super::pyramid;
use super::source::{FIELDS, GridSource, SAMPLES};
use crate::cooked::Kind;
use crate::math::exact;
use crate::narrow::Tolerance;
use crate::shape::edit::{Edit, VisitEdit, WRONG_SHAPE};
use crate::shape::store::{Store, StoreMut};
use crate::{CookedError, Digest, EditError, Error, Real, WORLD_RADIUS};

pub(in crate::shape) const VERSION: u16 = 1;

const TOP: u64 = u16::MAX as u64;
/// A rise of one step for each level.
const STEP: u64 = 1 << 32;

type TerrainGrid<'a> = HeightGrid<Store<'a>>;

/// The header alone, to find places by while the words are written.
pub(super) fn layout(grid: &HeightGrid<impl GridSource>) -> TerrainGrid<'static> {
    HeightGrid { has_holes: true, ..grid.over(Store::Bytes(&[])) }
}

fn samples(grid: &TerrainGrid) -> impl Iterator<Item = Place> + use<> {
    each_place(grid.cells.map(|cells| cells + 1))
}

fn height_term(place: Place, height: Real) -> u64 {
    Digest::of(&(place, height))
}

fn cell_term(cell: Place, is_solid: bool, material: u16) -> u64 {
    if is_solid && material == 0 { 0 } else { Digest::of(&(cell, is_solid, material)) }
}

/// The range counts only as far as it reaches an answer, which is by the promised error.
fn key(grid: &TerrainGrid) -> u64 {
    let header =
        Digest::of(&("terrain", grid.cells, grid.spacing, grid.reach <= Tolerance::TIGHT_REACH));
    let heights = samples(grid).map(|place| height_term(place, grid.point(place).y));
    let cell = |cell| cell_term(cell, grid.is_solid(cell), grid.material(grid.cell_number(cell)));
    heights.chain(grid.each_cell().map(cell)).fold(header, u64::wrapping_add)
}

/// The steps to the farthest corner of the bounds, if that is in the world. The shape has been checked.
fn reach(grid: &TerrainGrid) -> Option<u32> {
    let side = |axis: usize| exact::mul(grid.cells[axis] as i32, grid.spacing[axis]);
    let corner = [side(0), grid.heights.map(|it| i64::from(it).abs()).into_iter().max()?, side(1)];
    let is_in_world = exact::dot_long(corner, corner) <= i128::from(WORLD_RADIUS.to_bits()).pow(2);
    is_in_world.then(|| grid.bounds().far_corner().reach())
}

/// The base and the rise of levels that span a range, and are as close as they can be.
///
/// Where the field's own levels are whole steps apart, halving their rise keeps every one of them.
fn levels(field: &HeightGrid<&[u8]>, [low, high]: [i32; 2]) -> (i32, u64) {
    let (span, spread) = (u64::from(high.abs_diff(low)), |steps: u64| (steps << 32) / TOP);
    if !field.rise.is_multiple_of(STEP) {
        let is_spanned = field.base == low && i64::from(high) <= field.height(u16::MAX);
        return if is_spanned { (low, field.rise) } else { (low, spread(span).max(STEP)) };
    }
    // The greatest step that the field's levels and the range's ends all lie on.
    let offsets = [field.rise / STEP, field.base.abs_diff(low).into(), span];
    let mut step = offsets.into_iter().fold(0, |a, b| common_divisor(a, b as u32)).max(1);
    if span <= TOP {
        return (low, STEP);
    }
    while step.is_multiple_of(2) && span <= u64::from(step / 2) * TOP {
        step /= 2;
    }
    (low, if span <= u64::from(step) * TOP { u64::from(step) * STEP } else { spread(span) })
}

/// Writes the terrain of a heightfield.
pub(super) fn write(
    field: &HeightGrid<&[u8]>,
    range: Option<[i32; 2]>,
    store: &mut StoreMut,
) -> Result<(), Error> {
    let given = [field.base, exact::saturate(field.height(u16::MAX))];
    let is_given = !field.rise.is_multiple_of(STEP)
        && reach(&HeightGrid { heights: given, ..layout(field) }).is_some();
    let range = range.unwrap_or(if is_given { given } else { field.heights });
    if let Some(&height) =
        field.heights.iter().find(|&height| !(range[0]..=range[1]).contains(height))
    {
        return Err(outside(height, range));
    }
    let (base, rise) = levels(field, range);
    let mut grid = HeightGrid { base, rise, heights: range, ..layout(field) };
    grid.reach = reach(&grid).ok_or(Error::ShapeTooLarge)?;
    let needed = grid.length() / 4;
    if needed > store.room() as usize {
        return Err(Error::BufferTooSmall { needed });
    }

    let mut header = [0; SAMPLES];
    grid.write_header(&mut header);
    let fields = header[FIELDS..].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    store.set_all(FIELDS as u32 / 4, fields.chain(core::iter::repeat(0)).take(needed - FIELDS / 4));
    for place in samples(&grid) {
        set_sample(store, &grid, place, field.point(place).y);
    }
    for cell in grid.each_cell() {
        set_hole(store, &grid, cell, !field.is_solid(cell));
        if grid.has_materials {
            let number = grid.cell_number(cell);
            set_half(store, grid.materials_start() + 2 * number as usize, field.material(number));
        }
    }
    pyramid::mend(store, [[0; 2], grid.cells.map(|cells| cells - 1)]);
    store.begin(Kind::Terrain, key(&grid.over(store.view())));
    Ok(())
}

/// Checks all that queries and edits rely on. Any value in the pyramid is safe to test against.
pub(super) fn check(grid: &TerrainGrid, length: usize) -> Result<(), CookedError> {
    let range = i64::from(grid.heights[0])..=grid.heights[1].into();
    let top = sample_in_range(grid, grid.heights[1]);
    let is_sound = grid.check_shape().is_ok()
        && grid.has_holes
        && grid.length() == length
        && reach(grid) == Some(grid.reach)
        && grid.base == grid.heights[0]
        && grid.rise < 1 << 63
        && range.contains(&grid.height(top))
        && samples(grid).all(|place| grid.sample(place) <= top)
        && key(grid) == grid.bytes.key().0;
    if is_sound { Ok(()) } else { Err(CookedError::Malformed) }
}

/// The sample nearest a height of the range, of those in the range.
fn sample_in_range(grid: &TerrainGrid, height: i32) -> u16 {
    let nearest = grid.sample_for(height);
    nearest - u16::from(nearest > 0 && grid.height(nearest) > i64::from(grid.heights[1]))
}

fn outside(height: i32, range: [i32; 2]) -> Error {
    EditError::HeightOutside { height: Real::from_bits(height), range: range.map(Real::from_bits) }
        .into()
}

fn set_half(store: &mut StoreMut, at: usize, value: u16) {
    let first = 8 * (at % 4) as u32;
    store.set_bits((at / 4) as u32, first..first + 16, value.into());
}

fn set_sample(store: &mut StoreMut, grid: &TerrainGrid, place: Place, height: Real) {
    set_half(store, grid.sample_offset(place), sample_in_range(grid, height.to_bits()));
}

fn set_hole(store: &mut StoreMut, grid: &TerrainGrid, cell: Place, is_hole: bool) {
    let number = grid.cell_number(cell);
    store.set_bits(
        (grid.holes_start() / 4) as u32 + number / 32,
        number % 32..number % 32 + 1,
        is_hole.into(),
    );
}

/// Makes all the edits or none.
pub(in crate::shape) fn edit(
    store: &mut StoreMut,
    edits: &[Edit],
    undo: VisitEdit,
) -> Result<(), Error> {
    let grid = layout(&HeightGrid::read(store.view()));
    let within = |place: Place, [x, z]: Place| match place[0] < x && place[1] < z {
        true => Ok(()),
        false => Err(Error::from(EditError::PlaceOutside(place))),
    };
    edits.iter().try_for_each(|edit| match *edit {
        Edit::Height(place, height) => {
            within(place, grid.cells.map(|cells| cells + 1))?;
            let is_in_range = (grid.heights[0]..=grid.heights[1]).contains(&height.to_bits());
            if is_in_range { Ok(()) } else { Err(outside(height.to_bits(), grid.heights)) }
        }
        Edit::Hole(cell, _) => within(cell, grid.cells),
        Edit::Fill(..) | Edit::Clear(_) => Err(WRONG_SHAPE),
    })?;
    for edit in edits {
        let cells = match *edit {
            Edit::Height(place, height) => {
                let old = grid.over(store.view()).point(place).y;
                set_sample(store, &grid, place, height);
                let new = grid.over(store.view()).point(place).y;
                store.exchange_in_key(height_term(place, old), height_term(place, new));
                undo(Edit::Height(place, old));
                [
                    place.map(|along| along.saturating_sub(1)),
                    [place[0].min(grid.cells[0] - 1), place[1].min(grid.cells[1] - 1)],
                ]
            }
            Edit::Hole(cell, is_hole) => {
                let before = grid.over(store.view());
                let (was_solid, material) =
                    (before.is_solid(cell), before.material(grid.cell_number(cell)));
                set_hole(store, &grid, cell, is_hole);
                store.exchange_in_key(
                    cell_term(cell, was_solid, material),
                    cell_term(cell, !is_hole, material),
                );
                undo(Edit::Hole(cell, !was_solid));
                [cell; 2]
            }
            Edit::Fill(..) | Edit::Clear(_) => continue,
        };
        pyramid::mend(store, cells);
    }
    Ok(())
}

/// Visits the edits that turn one terrain into another of the same grid, levels and materials.
pub(in crate::shape) fn differences(
    from: Store,
    to: Store,
    visit: VisitEdit,
) -> Result<(), EditError> {
    let (from, to) = (HeightGrid::read(from), HeightGrid::read(to));
    let has_same_materials =
        || (0..to.cell_count() as u32).all(|cell| from.material(cell) == to.material(cell));
    if from.bytes.fields() != to.bytes.fields() || to.has_materials && !has_same_materials() {
        return Err(EditError::Unrelated);
    }
    for place in samples(&to).filter(|&place| from.point(place) != to.point(place)) {
        visit(Edit::Height(place, to.point(place).y));
    }
    for cell in to.each_cell().filter(|&cell| from.is_solid(cell) != to.is_solid(cell)) {
        visit(Edit::Hole(cell, !to.is_solid(cell)));
    }
    Ok(())
}
