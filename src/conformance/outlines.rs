//! Every kind of shape as line segments.

use super::Generator;
use super::record::{Outcome, Record};
use super::stock::{KINDS, Shelf, any_place, any_size};
use crate::{Digest, Placed, Pose, Real, Shape};

pub(super) fn segments(random: &mut Generator, record: &mut Record) -> Outcome {
    let mut shelf = Shelf::EMPTY;
    for kind in (0..KINDS).cycle().take(4 * KINDS as usize) {
        let size = any_size(random).max(Real::from_bits(1024));
        draw(shelf.shape(kind, size, random)?, random, record)?;
    }
    Ok(())
}

/// Scaled instances and voxels.
#[cfg(all(feature = "scale", feature = "voxels", feature = "terrain"))]
pub(super) fn of_worlds(random: &mut Generator, record: &mut Record) -> Outcome {
    use super::scaled::any_scale;
    use super::stock::{BODIES, HULL};

    let mut shelf = Shelf::EMPTY;
    for kind in (HULL..BODIES).cycle().take(20) {
        if let Ok(shape) = shelf.shape(kind, Real::ONE, random)?.scaled(any_scale(random)) {
            draw(shape, random, record)?;
        }
    }
    let mut words = [const { crate::EditWord::new() }; 160];
    for count in [1, 2, 9, 20] {
        let cells = [(); 20].map(|()| [(); 3].map(|()| random.below(3) as i32));
        let builder = crate::VoxelsBuilder::new(crate::real!(0.3), &cells[..count]);
        draw(
            Shape::from(builder.build_in(&mut words)?).scaled(any_scale(random))?,
            random,
            record,
        )?;
    }
    Ok(())
}

/// A hit is an outline of more than two dozen segments.
#[inline(never)]
fn draw(shape: Shape, random: &mut Generator, record: &mut Record) -> Outcome {
    let placed = Placed::new(shape, Pose::new(any_place(random), random.rotation()))?;
    let (mut digest, mut count) = (Digest::new(), 0_u32);
    placed.outline(random.below(14), |ends| {
        digest.add(&ends);
        count += 1;
    });
    record.case(count > 24, &digest.finish());
    Ok(())
}
