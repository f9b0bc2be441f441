//! Voxels and terrain, edited in place and put back.

use super::Generator;
use super::record::{Outcome, Record};
use super::scaled::{any_scale, ask};
use crate::{
    Edit, EditWord, Error, Geometry, HeightfieldBuilder, Real, Shape, TerrainBuilder, Vec3,
    VoxelsBuilder, real,
};

pub(super) fn voxels(random: &mut Generator, record: &mut Record) -> Outcome {
    // The grid is two blocks long, under a third.
    let mut words = [const { EditWord::new() }; 420];
    for _ in 0..8 {
        let builder =
            |cells| VoxelsBuilder::new(real!(0.3), cells).bounds([-12, -3, -3], [7, 2, 2]);
        let voxels = builder(&[(); 24].map(|()| any_cell(random))).build_in(&mut words)?;
        rounds(voxels.into(), random, record, |random| match any_cell(random) {
            cell if random.one_in(3) => Edit::Clear(cell),
            cell => Edit::Fill(cell, 0),
        })?;
    }
    Ok(())
}

fn any_cell(random: &mut Generator) -> [i32; 3] {
    [12, 4, 4].map(|side| random.below(side) as i32 - side as i32 / 2)
}

pub(super) fn terrain(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut words = [const { EditWord::new() }; 100];
    for _ in 0..8 {
        rounds(ground(random, &mut words)?, random, record, |random| {
            let place = [(); 2].map(|()| random.below(6));
            match random.real(Real::ONE) {
                _ if random.one_in(4) => Edit::Hole(place, random.one_in(2)),
                height => Edit::Height(place, height),
            }
        })?;
    }
    Ok(())
}

#[inline(never)]
fn ground<'b>(random: &mut Generator, words: &'b mut [EditWord]) -> Result<Shape<'b>, Error> {
    let (heights, mut bytes) = ([(); 49].map(|()| random.real(Real::HALF)), [0; 300]);
    let builder = HeightfieldBuilder::from_heights(&heights, 7, [real!(0.3); 2]);
    let builder = TerrainBuilder::new(builder.build_into(&mut bytes)?);
    Ok(builder.range(-Real::ONE, Real::ONE).build_in(words)?.into())
}

fn rounds(
    shape: Shape,
    random: &mut Generator,
    record: &mut Record,
    any_edit: fn(&mut Generator) -> Edit,
) -> Outcome {
    let scale = if random.one_in(2) { any_scale(random) } else { Vec3::splat(Real::ONE) };
    let (mut shape, mut undo) = (shape.scaled(scale)?, [Edit::EMPTY; 6]);
    for is_undone in [false, true] {
        let undo = shape.edit_with_undo(&[(); 6].map(|()| any_edit(random)), &mut undo)?;
        record.case(true, undo);
        ask(shape, random, record)?;
        if is_undone {
            shape.edit(undo)?;
        }
        record.option(shape.key().map(|key| key.0));
    }
    Ok(())
}
