//! The patch kernels against exact arithmetic, and their forms in lanes against those in scalars.

use proptest::prelude::*;

use super::layout::{PATCH_VERTEX_BYTES, Width};
use super::patch::{self, Patch, RayShear};
use super::patch_lanes::{self, LaneShear};
use crate::math::exact::{self, I3};
use crate::simd::{Bytes, Job, Lanes, run};
use crate::spatial::tree::WideBoxes;

/// The diagonal of a cube with this side is just under 2^31.
const SIDE: i32 = 1_239_000_000;

#[derive(Clone, Copy)]
struct Pierce<'a>(Patch<'a>, RayShear, i32);

impl Job for Pierce<'_> {
    type Output = u8;

    fn run<L: Lanes>(self, lanes: L) -> u8 {
        LaneShear::new(lanes, &self.1, self.0.width).cull(&self.0, self.2)
    }
}

#[derive(Clone, Copy)]
struct Enclose<'a>(Patch<'a>, u32, [u16; 3]);

impl Job for Enclose<'_> {
    type Output = WideBoxes;

    fn run<L: Lanes>(self, lanes: L) -> WideBoxes {
        patch_lanes::boxes(lanes, &self.0, self.1, self.2)
    }
}

/// Eight vertices and eight triangles, of which many have no area.
#[derive(Clone, Debug)]
struct Sample {
    points: [I3; 8],
    corners: Bytes,
    bytes: [u8; PATCH_VERTEX_BYTES],
    width: u8,
    size: u8,
}

impl Sample {
    fn patch(&self, triangles: u8) -> Patch<'_> {
        let Self { corners, bytes: vertices, width, size, .. } = self;
        Patch { corners, vertices, width: Width::new(*width), triangles, size: *size }
    }

    fn triangle(&self, lane: usize) -> [I3; 3] {
        self.patch(8).numbers(lane).map(|number| self.points[number])
    }
}

/// A point of the cube from the origin to `side`, often on its surface.
fn point(side: i32) -> impl Strategy<Value = I3> {
    prop::array::uniform3(prop_oneof![1 => Just(0), 1 => Just(side), 3 => 0..=side])
}

fn sample() -> impl Strategy<Value = Sample> {
    let parts = (1..=4u8, prop_oneof![Just(0), 0..31u32]).prop_flat_map(|(width, down)| {
        let room = (u32::MAX >> (32 - 8 * width)).min(SIDE as u32) as i32;
        let side = room >> (down % (8 * u32::from(width)));
        (Just(width), point(room - side), prop::array::uniform8(point(side)), any::<Bytes>())
    });
    parts.prop_map(|(width, origin, offsets, corners)| {
        let (points, mut bytes) =
            (offsets.map(|one| exact::add(origin, one)), [0xa5; PATCH_VERTEX_BYTES]);
        for (place, coordinate) in bytes.chunks_mut(width.into()).zip(points.as_flattened()) {
            place.copy_from_slice(&coordinate.to_le_bytes()[..width.into()]);
        }
        let spread =
            points.iter().flat_map(|&a| points.iter().flat_map(move |&b| exact::sub(a, b)));
        let size = 32 - spread.max().unwrap().leading_zeros() as u8;
        Sample { points, corners, bytes, width, size }
    })
}

/// The least and the greatest of the volumes that a line spans with the edges of a triangle.
fn volumes(from: I3, span: I3, corners: [I3; 3]) -> [i128; 2] {
    let [a, b, c] = corners.map(|corner| exact::sub(corner, from));
    let [x, y, z] =
        [(a, b), (b, c), (c, a)].map(|(p, q)| exact::dot_wide(exact::cross(p, q), span));
    [x.min(y).min(z), x.max(y).max(z)]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20_000))]

    #[test]
    fn a_triangle_on_the_line_is_never_culled(
        sample in sample(),
        from in (point(SIDE), 0..31u32),
        weights in prop::array::uniform3(prop_oneof![Just(0i64), Just(1), 0..1000i64]),
    ) {
        // The line runs to a corner, or to the lattice point beside a point of an edge or the face.
        let (corners, whole) = (sample.triangle(0), weights.iter().sum::<i64>() + 1);
        let to = [0, 1, 2].map(|axis| {
            let sum: i64 = (0..3).map(|i| weights[i] * i64::from(corners[i][axis])).sum();
            ((sum + i64::from(corners[0][axis])) / whole) as i32
        });
        let span = exact::sub(to, from.0).map(|steps| steps / (1 << from.1));
        let from = exact::sub(to, span);
        let job = Pierce(sample.patch(8), RayShear::new(from, span), 0);
        let met = run(job);
        prop_assert_eq!(met, patch::cull_by_line(&job.0, &job.1, 0));
        let depth = span.iter().map(|steps| i128::from(steps.abs())).max().unwrap();
        // Beyond this a miss is plain: it is 1/256 of the most that an edge's volume can be.
        let plain = depth << (2 * sample.size) >> 5;
        for lane in 0..8 {
            let [least, most] = volumes(from, span, sample.triangle(lane));
            let is_kept = met >> lane & 1 == 1;
            prop_assert!(is_kept || (least < 0 && most > 0), "lane {} is met", lane);
            prop_assert!(!is_kept || least >= -plain || most <= plain, "lane {} is far", lane);
        }
    }

    #[test]
    fn a_triangle_within_the_margin_of_the_line_is_never_culled(
        sample in sample(),
        from in (point(SIDE / 2), 0..31u32),
        (corner, margin) in (0..3usize, 1..40),
        sides in prop::array::uniform3(-1..=1),
    ) {
        let to = exact::add(sample.triangle(0)[corner], sides.map(|side| side * margin));
        let span = exact::sub(to, from.0).map(|steps| steps / (1 << from.1));
        let job = Pierce(sample.patch(8), RayShear::new(exact::sub(to, span), span), margin);
        prop_assert_eq!(run(job), patch::cull_by_line(&job.0, &job.1, margin));
        prop_assert_eq!(run(job) & 1, 1);
    }
}

proptest! {
    #[test]
    fn any_bytes_are_pierced_alike(
        (corners, triangles, width, size) in any::<(Bytes, u8, u8, u8)>(),
        vertices in prop::array::uniform(any::<u8>()),
        (from, span) in (point(SIDE), point(SIDE)),
        margin in prop_oneof![Just(0), 0..1000],
    ) {
        let (width, triangles, size) = (Width::new(width), triangles % 9, size % 40);
        let patch = Patch { corners: &corners, vertices: &vertices, width, triangles, size };
        let job = Pierce(patch, RayShear::new(from, exact::sub(span, from)), margin);
        prop_assert_eq!(run(job), patch::cull_by_line(&job.0, &job.1, margin));
    }

    #[test]
    fn rows_hold_the_cells_of_each_triangle(sample in sample(), triangles in 0..=8u8, lows: [u16; 3]) {
        let most = sample.points.as_flattened().iter().max().unwrap();
        let shift = 16u32.saturating_sub(most.leading_zeros());
        let job = Enclose(sample.patch(triangles), shift, lows);
        let rows = run(job);
        prop_assert_eq!(rows, patch::boxes(&job.0, shift, lows));
        for (axis, lane) in (0..3).flat_map(|axis| (0..8).map(move |lane| (axis, lane))) {
            let mut cells = sample.triangle(lane).map(|corner| (corner[axis] >> shift) as u16);
            cells.sort_unstable();
            let used = [lows[axis].wrapping_add(cells[0]), (!cells[2]).wrapping_sub(1)];
            let found = rows[axis].map(|row| u16::from_le_bytes(row.as_chunks().0[lane]));
            prop_assert_eq!(found, if lane < usize::from(triangles) { used } else { [u16::MAX; 2] });
        }
    }
}
