//! Every tree gives a mesh the answers of brute force, bit for bit.

use proptest::prelude::*;
use samehit::spatial::{Cast, allow_simd, simd_path};
use samehit::{
    Aabb, Heuristic, Mesh, MeshBuilder, Placed, Pose, Real, Shape, TreeKind, Triangle, Vec3, real,
    vec3,
};

use crate::answers::{Probe, assert_alike, turn};
use crate::support::{Soup, config, heuristic, point, without_culling};

/// Gives how many rays hit.
fn assert_trees_match_brute_force(builder: MeshBuilder, pose: Pose, probes: &[Probe]) -> usize {
    let trees = TreeKind::ALL.iter().map(|&kind| builder.tree(kind).build().unwrap());
    let cooked: Vec<_> = [without_culling(builder)].into_iter().chain(trees).collect();
    let meshes: Vec<_> = cooked.iter().map(|bytes| Mesh::from_bytes(bytes).unwrap()).collect();
    assert!(meshes.iter().all(|mesh| mesh.key() == meshes[0].key()));
    let corner = meshes[0].bounds().min;
    assert_eq!(
        meshes[0].visits(&Cast::segment(corner, corner)).triangles as usize,
        meshes[0].triangle_count()
    );
    assert_alike(&meshes.into_iter().map(Shape::from).collect::<Vec<_>>(), pose, probes)
}

fn world() -> impl Strategy<Value = (Soup, Vec<Probe>)> {
    // A point within 2^28 steps on each axis leaves room in the world for a mover around it.
    prop_oneof![3..=28u32, Just(28)].prop_flat_map(|bits| {
        let triangles = prop::collection::vec([0..24u32, 0..24, 0..24], 1..40);
        let soup = (prop::collection::vec(point(bits), 24), triangles);
        let probe = (point(bits), point(bits), 0..1i32 << (bits - 2), 0..8, 0..24usize).prop_map(
            |(from, to, size, shrink, variety)| {
                Probe::new(from, to, Real::from_bits(size >> (3 * shrink)), variety)
            },
        );
        (
            soup.prop_map(|(vertices, triangles)| Soup { vertices, triangles }),
            prop::collection::vec(probe, 3),
        )
    })
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn tangled_soups((soup, probes) in world(), heuristic in heuristic(), variety in 0..8usize) {
        let materials: Vec<_> = (0..soup.triangles.len() as u16).rev().collect();
        let builder = soup.builder().heuristic(heuristic).materials(&materials);
        assert_trees_match_brute_force(builder, Pose::new(Vec3::ZERO, turn(variety)), &probes);
    }

    /// The same without any mesh code on the other side.
    #[test]
    fn a_mesh_answers_as_its_loose_triangles_do((soup, probes) in world()) {
        let bytes = soup.builder().build().unwrap();
        let mesh = Placed::new(Mesh::from_bytes(&bytes).unwrap(), Pose::IDENTITY).unwrap();
        let place = |corners| Placed::new(Triangle::new(corners).unwrap(), Pose::IDENTITY).unwrap();
        let loose: Vec<_> = soup.corners().map(place).collect();
        for probe in probes {
            let hits = (0..).zip(&loose).filter_map(|(i, one)| Some((one.raycast(probe.ray())?.distance, Some(i))));
            prop_assert_eq!(mesh.raycast(probe.ray()).map(|hit| (hit.distance, hit.triangle)), hits.min());
            prop_assert_eq!(mesh.overlaps(probe.body()), loose.iter().any(|one| one.overlaps(probe.body())));
            let distance = |placed: &Placed| placed.project(probe.to, Real::MAX).map(|near| near.distance);
            prop_assert_eq!(distance(&mesh), loose.iter().filter_map(distance).min());
        }
    }
}

#[test]
fn rough_ground() {
    let soup = Soup::ground(24, 1);
    let probes = Probe::scattered(&soup.vertices, real!(0.4), 60);
    assert!(assert_trees_match_brute_force(soup.builder(), Pose::IDENTITY, &probes) > 20);
}

#[test]
fn the_portable_path_visits_and_answers_as_the_native_one_does() {
    let soup = Soup::ground(40, 2);
    let bytes = soup.builder().build().unwrap();
    let mesh = Mesh::from_bytes(&bytes).unwrap();
    let (placed, probes) = (
        Placed::new(mesh, Pose::IDENTITY).unwrap(),
        Probe::scattered(&soup.vertices, real!(0.4), 60),
    );
    let run =
        |probe: &Probe| (mesh.visits(&Cast::segment(probe.from, probe.to)), probe.answers(&placed));
    let native: Vec<_> = probes.iter().map(run).collect();
    allow_simd(false);
    let (path, portable) = (simd_path(), probes.iter().map(run).collect::<Vec<_>>());
    allow_simd(true);
    assert_eq!(path, "portable");
    assert!(portable == native);
}

#[test]
fn real_meshes() {
    for name in ["dungeon", "nav_test", "undulating", "mountain", "mustard_bottle"] {
        let Some(soup) = Soup::real(&format!("{name}.obj")) else { return };
        let size =
            Aabb::from_points(soup.vertices.iter().copied()).half_extents().length() / real!(80);
        let probes = Probe::scattered(&soup.vertices, size, config(8).cases as usize);
        assert!(
            assert_trees_match_brute_force(soup.builder(), Pose::IDENTITY, &probes) > 0,
            "{name}"
        );
    }
}

/// Heaps that no plane divides, or that one divides very unevenly.
fn degenerate_heaps(count: i32) {
    let small = |at: Vec3| [at, at + Vec3::from_bits([3, 0, 0]), at + Vec3::from_bits([0, 2, 1])];
    let along = |steps: i32| Vec3::from_bits([steps; 3]);
    let heaps = [
        Soup::unwelded((0..count).map(|_| [vec3!(0, 0, 0), vec3!(0, 0, 1), vec3!(1, 0, 0)])),
        Soup::unwelded((0..count).map(|i| [0, 700, 1400].map(|offset| along(999 * i + offset)))),
        Soup::unwelded(
            (0..count)
                .map(|i| small(along(2f64.powf(29.0 * f64::from(i) / f64::from(count)) as i32))),
        ),
    ];
    for (soup, heuristic) in
        heaps.iter().zip([Heuristic::SurfaceArea, Heuristic::SurfaceArea, Heuristic::Midpoint])
    {
        let probes = Probe::scattered(&soup.vertices, Real::from_bits(40), 3);
        assert_trees_match_brute_force(
            soup.builder().heuristic(heuristic),
            Pose::IDENTITY,
            &probes,
        );
    }
}

#[test]
fn coincident_collinear_and_exponentially_spaced_triangles() {
    degenerate_heaps(1_500);
}

#[test]
#[ignore = "slow: run it with --release"]
fn a_hundred_thousand_coincident_collinear_and_exponentially_spaced_triangles() {
    degenerate_heaps(100_000);
}
