//! A heightfield's walks miss nothing, and those that save stack find what the quick ones do.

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
        $surface.overlap(&start, |(corners, slot)| {
            found[1].extend(bounds_of(&corners).overlaps(&start).then(|| $surface.label(slot).0));
            true
        });
        $surface.nearest(&start, 200_000, |(corners, slot)| {
            let is_near = bounds_of(&corners).gap_squared(&start) <= 200_000u64.pow(2);
            found[2].extend(is_near.then(|| $surface.label(slot).0));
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

    /// The ends lie on or a step beside half cells, where a rounding would lose a cell.
    #[test]
    fn a_short_segment_visits_every_triangle_whose_box_it_meets(
        spacing in prop::array::uniform2((1..1i32 << 25, 0..25u32)),
        top in (0..1i32 << 28, 0..28u32),
        segments in prop::collection::vec(
            (prop::array::uniform2(prop::array::uniform3((-2..27i32, -5..6i32))), 0..3u32 << 30),
            64,
        ),
    ) {
        let [dx, dz] = spacing.map(|(steps, down)| (steps >> down).max(1));
        let level = (top.0 >> top.1) / 3;
        let samples = Vec::from_iter((0..13 * 12).map(|i: u32| Digest::of(&i) as u16 % 4 * 21_845));
        let builder = HeightfieldBuilder::new(&samples, 13, [dx, dz].map(Real::from_bits));
        let bytes = builder.range(Real::ZERO, Real::from_bits(3 * level)).build()?;
        let field = Heightfield::from_bytes(&bytes)?;
        for (ends, reach) in segments {
            let [from, to] = ends.map(|[x, y, z]| {
                let along = |(halves, nudge): (i32, i32), size: i32| halves * size / 2 + nudge / 5;
                Vec3::from_bits([along(x, dx), along((y.0 / 4, y.1), level), along(z, dz)])
            });
            let (cast, reach) = (Cast::segment(from, to), Reach::from_bits(reach));
            let mut visited = Vec::new();
            field.cast(&cast, reach, |(_, slot)| (visited.push(slot), Some(reach)).1);
            for (facet, slot) in field.triangles().zip(0u32..) {
                let visits = visited.iter().filter(|&&visited| visited == slot).count();
                let is_met = cast.touches(&bounds_of(&facet.corners), reach);
                prop_assert!(visits <= 1 && visits >= usize::from(is_met), "{slot}");
            }
        }
    }
}
