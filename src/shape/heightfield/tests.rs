//! The walks of a heightfield, and of a mesh of its triangles, miss nothing.

use std::vec::Vec;

use proptest::prelude::*;

use super::{Heightfield, HeightfieldBuilder};
use crate::shape::triangles::bounds_of;
use crate::small::Trail;
use crate::spatial::{Cast, Radius, Reach};
use crate::{Aabb, Digest, Mesh, MeshBuilder, Real, Shape, Vec3};

/// Asserts that each walk visits, once, every triangle whose box a scan finds.
fn assert_walks_match_a_scan(shape: Shape, cast: &Cast) {
    let (surface, start) = (shape.surface().unwrap(), Aabb::around(cast.from, cast.extent));
    let radius = Radius(200_000);
    let mut visited = [const { Vec::new() }; 3];
    surface
        .cast(cast, Reach::ALL, Trail::NONE, |_, slot| (visited[0].push(slot), Some(Reach::ALL)).1);
    surface.overlap(&start, Trail::NONE, |_, slot| (visited[1].push(slot), Some(())).1);
    surface.nearest(&start, radius, |_, slot| (visited[2].push(slot), Some(radius)).1);
    for slot in shape.slots() {
        let bounds = bounds_of(&surface.corners(slot));
        let wanted =
            [cast.entry(&bounds).is_some(), bounds.overlaps(&start), radius.spans(&bounds, &start)];
        for (visited, is_wanted) in visited.iter().zip(wanted) {
            let visits = visited.iter().filter(|&&visited| visited == slot).count();
            assert!(visits <= 1 && visits >= usize::from(is_wanted), "slot {slot} of {shape:?}");
        }
    }
}

fn point(most: i32) -> impl Strategy<Value = Vec3> {
    [-most / 8..most, -most / 8..most / 4, -most / 8..most].prop_map(Vec3::from_bits)
}

proptest! {
    #[test]
    fn walks_find_what_a_scan_does(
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
        prop_assert_eq!(Shape::from(field).slots().count(), field.triangle_count());
        prop_assert_eq!(Shape::from(mesh).slots().count(), mesh.triangle_count());
        for (from, to, extent) in casts {
            let cast = Cast { from, to, extent: extent.abs() };
            assert_walks_match_a_scan(field.into(), &cast);
            assert_walks_match_a_scan(mesh.into(), &cast);
        }
    }

    /// The ends lie on or a step beside half cells, where a rounding would lose a cell.
    #[test]
    fn a_short_segment_visits_every_triangle_whose_box_it_meets_on_its_side_of_the_diagonal(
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
            field.heights().cast(&cast, reach, Trail::NONE, |_, slot| (visited.push(slot), Some(reach)).1);
            for (facet, slot) in field.triangles().zip(0u32..) {
                let visits = visited.iter().filter(|&&visited| visited == slot).count();
                let [a, b, c] = facet.corners;
                let [start, end, own] = if slot % 2 == 0 { [b, c, a] } else { [a, b, c] };
                let side = |point: Vec3| {
                    crate::math::exact::cross(end.steps_from(start), point.steps_from(start))[1].signum()
                };
                let is_across = side(from) == -side(own) && side(to) == -side(own);
                let is_met = cast.touches(&bounds_of(&facet.corners), reach) && !is_across;
                prop_assert!(visits <= 1 && visits >= usize::from(is_met), "{slot}");
            }
        }
    }
}
