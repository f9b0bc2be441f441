//! A heightfield answers as the mesh of its triangles does.

use proptest::prelude::*;
use samehit::{
    Error, Heightfield, HeightfieldBuilder, Mesh, MeshError, Placed, Pose, Ray, Real, Vec3, real,
    vec3,
};

use crate::answers::{Probe, assert_alike, turn};
use crate::support::{Random, Soup, config, without_culling};

/// The triangles as the documentation numbers them, built without the heightfield's own list. A
/// hole leaves a point far below in its place, so that the numbers after it stay.
fn as_soup(field: &Heightfield, holes: &[bool]) -> Soup {
    let [dx, dz] = field.spacing().map(Real::to_bits);
    let point = |x: usize, z: usize| {
        Vec3::from_bits([x as i32 * dx, field.height(x, z).unwrap().to_bits(), z as i32 * dz])
    };
    let cells = (0..field.rows() - 1).flat_map(|z| (0..field.columns() - 1).map(move |x| (x, z)));
    Soup::unwelded(cells.zip(holes).flat_map(|((x, z), &is_hole)| {
        let [a, b, c, d] = [point(x, z), point(x, z + 1), point(x + 1, z), point(x + 1, z + 1)];
        if is_hole { [[vec3!(0, -990, 0); 3]; 2] } else { [[a, b, c], [c, b, d]] }
    }))
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn every_query_matches_brute_force(
        (columns, rows) in (2..22usize, 2..12usize),
        spacing in [(1..1i32 << 22, 0..20), (1..1i32 << 22, 0..20)],
        top in (0..1i32 << 26, 0..26),
        levels in prop_oneof![Just(2usize), Just(5), Just(65_536)],
        seed: u64,
    ) {
        // A field with holes stays small, so that the points which stand for them are never nearest
        // and both shapes lie within 1,000 units, where the promised error is the same.
        let has_holes = seed % 3 == 0;
        let scaled = |(steps, shrink): (i32, i32)| Real::from_bits((steps >> shrink >> (3 * i32::from(has_holes))).max(1));
        let (mut random, spacing, cells) = (Random(seed), spacing.map(scaled), (columns - 1) * (rows - 1));
        let samples: Vec<_> = (0..columns * rows).map(|_| (random.below(levels) * 65_535 / (levels - 1)) as u16).collect();
        let holes: Vec<_> = (0..cells).map(|cell| cell > 0 && has_holes && random.below(3) == 0).collect();
        let materials: Vec<_> = (0..cells as u16).collect();
        let builder = HeightfieldBuilder::new(&samples, columns, spacing).range(real!(-1), real!(-1) + scaled(top));
        let bytes = builder.holes(&holes).materials(&materials).build().unwrap();
        let field = Heightfield::from_bytes(&bytes).unwrap();
        let (soup, by_triangle) = (as_soup(&field, &holes), materials.iter().flat_map(|&m| [m; 2]).collect::<Vec<_>>());
        let mesh = without_culling(soup.builder().materials(&by_triangle));
        let corners: Vec<_> = field.triangles().flat_map(|facet| facet.corners).collect();
        prop_assert_eq!(corners.len(), 3 * field.triangle_count());
        let mut probes = Probe::scattered(&corners, spacing[0].min(spacing[1]), 6);
        let pose = Pose::new(Vec3::ZERO, turn(seed as usize % 4 / 3));
        // Only a heightfield contains the points below its own bounds.
        probes.retain(|probe| pose.inverse_transform_point(probe.to).y >= field.bounds().min.y);
        assert_alike(&[Mesh::from_bytes(&mesh).unwrap().into(), field.into()], pose, &probes);
    }
}

#[test]
fn no_ray_slips_through_a_border_or_a_corner() {
    let (side, step, mut random) = (130, 12_346, Random(9));
    let samples: Vec<_> = (0..side * side).map(|_| random.below(65_536) as u16).collect();
    let bytes =
        HeightfieldBuilder::new(&samples, side, [Real::from_bits(step); 2]).build().unwrap();
    let field = Placed::new(Heightfield::from_bytes(&bytes).unwrap(), Pose::IDENTITY).unwrap();
    for _ in 0..20_000 {
        // Whole and half cells: through corners, along borders and across diagonals.
        let mut place = || (random.below(2 * side - 1) as i32) * (step / 2);
        let (above, below) = ([place(), 65_537, place()], [place(), -1, place()]);
        for below in [below, [above[0], -1, below[2]], [above[0], -1, above[2]]] {
            let ray = Ray::between(Vec3::from_bits(above), Vec3::from_bits(below));
            assert!(field.raycast_any(ray), "{above:?} {below:?}");
        }
    }
}

#[test]
fn a_ray_within_one_cell_meets_the_triangle_across_the_diagonal() {
    let bytes = HeightfieldBuilder::new(&[0; 4], 2, [Real::from_int(10); 2]).build().unwrap();
    let field = Placed::new(Heightfield::from_bytes(&bytes).unwrap(), Pose::IDENTITY).unwrap();
    let triangle = |from, to| {
        let ray = Ray::between(Vec3::from_ints(from, 9, from), Vec3::from_ints(to, -1, to));
        field.raycast(ray).and_then(|hit| hit.triangle)
    };
    assert_eq!(
        [triangle(1, 9), triangle(9, 1), triangle(9, 8), triangle(5, 5)],
        [1, 0, 1, 0].map(Some)
    );
}

#[test]
fn heights_are_kept_exactly_when_sixteen_bits_can_and_to_half_a_level_otherwise() {
    let stored = |heights: [Real; 4]| {
        let bytes = HeightfieldBuilder::from_heights(&heights, 2, [real!(1); 2]).build().unwrap();
        [0, 1, 2, 3].map(|i| Heightfield::from_bytes(&bytes).unwrap().height(i % 2, i / 2).unwrap())
    };
    for exact in [
        [real!(3); 4],
        [real!(-900), real!(0.25), real!(7), real!(9000)],
        [0, 1, 9, 65_535].map(Real::from_bits),
    ] {
        assert_eq!(stored(exact), exact);
    }
    let fine = [0, 1, 777_777, 65_535 * 100 + 3].map(Real::from_bits);
    let errors = [0, 1, 2, 3].map(|i| (stored(fine)[i] - fine[i]).to_bits().abs());
    assert!(errors[0] == 0 && errors[3] == 0 && errors[2] <= 51, "{errors:?}");
}

#[test]
fn bad_input_is_named() {
    let (flat, unit) = ([0; 6], [real!(1); 2]);
    let good = HeightfieldBuilder::new(&flat, 3, unit);
    for (builder, error) in [
        (HeightfieldBuilder::new(&flat, 0, unit), MeshError::GridSize),
        (HeightfieldBuilder::new(&flat, 6, unit), MeshError::GridSize),
        (HeightfieldBuilder::new(&[0; 2 * 8194], 2, unit), MeshError::GridSize),
        (HeightfieldBuilder::new(&flat, 4, unit), MeshError::WrongLength { found: 6, needed: 8 }),
        (HeightfieldBuilder::new(&flat, 3, [real!(1), real!(0)]), MeshError::SpacingNotPositive),
        (
            HeightfieldBuilder::new(&flat, 3, [real!(30000), real!(1)]),
            MeshError::VertexTooFar { vertex: 5, units: 60_001 },
        ),
        (good.range(real!(1), real!(0)), MeshError::InvertedRange),
        (good.holes(&[true]), MeshError::WrongLength { found: 1, needed: 2 }),
        (good.materials(&[0; 3]), MeshError::WrongLength { found: 3, needed: 2 }),
    ] {
        assert_eq!(builder.build(), Err(Error::Mesh(error)));
    }
    assert_eq!(
        good.build_into(&mut [0; 9]),
        Err(Error::BufferTooSmall { needed: good.bytes_needed() })
    );
}
