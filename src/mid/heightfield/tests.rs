//! The walks that save stack find what the quick ones do, on a heightfield and on its `wide` mesh.

use std::vec::Vec;

use proptest::prelude::*;

use super::{Heightfield, HeightfieldBuilder, bounds_of};
use crate::spatial::{Cast, Reach};
use crate::stack::SAVES_STACK;
use crate::{Aabb, Digest, Mesh, MeshBuilder, Placed, Pose, Ray, Real, Vec3};

/// The numbers of the triangles whose boxes a cast touches, that its start overlaps and that are
/// near its start, in order and with any repeats.
macro_rules! found {
    ($surface:expr, $cast:expr) => {{
        let (mut found, start) =
            ([const { Vec::new() }; 3], Aabb::around($cast.from, $cast.extent));
        $surface.cast(&$cast, Reach::ALL, |(corners, slot)| {
            found[0].extend($cast.entry(&bounds_of(&corners)).map(|_| $surface.label(slot).0));
            Some(Reach::ALL)
        });
        $surface.overlap(&start, |(_, slot)| (found[1].push($surface.label(slot).0), true).1);
        $surface.nearest(&start, 200_000, |(_, slot)| {
            found[2].push($surface.label(slot).0);
            Some(u32::MAX)
        });
        found.iter_mut().for_each(|numbers| numbers.sort_unstable());
        let placed = Placed::new($surface, Pose::IDENTITY).unwrap();
        (
            found,
            placed.raycast(Ray::between($cast.from, $cast.to)),
            placed.project($cast.from, Real::MAX),
        )
    }};
}

fn point(most: i32) -> impl Strategy<Value = Vec3> {
    [-most / 8..most, -most / 8..most / 4, -most / 8..most].prop_map(Vec3::from_bits)
}

proptest! {
    #[test]
    fn walks_that_save_stack_find_the_same(
        (columns, rows) in (2..40u32, 3..40u32),
        casts in prop::collection::vec((point(40 << 16), point(40 << 16), point(3 << 16)), 8),
    ) {
        let samples = Vec::from_iter((0..columns * rows).map(|i| Digest::of(&i) as u16));
        let holes = Vec::from_iter((0..(columns - 1) * (rows - 1)).map(|cell| cell % 11 == 1));
        let builder = HeightfieldBuilder::new(&samples, columns as usize, [Real::ONE; 2]);
        let bytes = builder.range(Real::ZERO, Real::from_int(6)).holes(&holes).build()?;
        let field = Heightfield::from_bytes(&bytes)?;
        let corners = Vec::from_iter(field.triangles().flat_map(|facet| facet.corners));
        let triangles = Vec::from_iter((0..corners.len() as u32 / 3).map(|i| [0, 1, 2].map(|k| 3 * i + k)));
        let bytes = MeshBuilder::new(&corners, &triangles).build()?;
        let mesh = Mesh::from_bytes(&bytes)?;
        for (from, to, extent) in casts {
            let cast = Cast { from, to, extent: extent.abs() };
            let [quick, frugal] = [false, true].map(|saves_stack| {
                SAVES_STACK.set(saves_stack);
                [found!(field, cast), found!(mesh, cast)]
            });
            prop_assert_eq!(quick, frugal);
        }
    }
}
