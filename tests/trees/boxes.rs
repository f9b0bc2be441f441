//! Every tree over a user's boxes finds exactly the boxes that a scan finds.

use proptest::prelude::*;
use samehit::spatial::{Cast, Reach, Search, Tree, TreeBuilder};
use samehit::{Aabb, Error, Heuristic, MeshError, Real, TreeKind, Vec3, vec3};

use crate::support::{Random, config, heuristic, point};

#[derive(Clone, Copy, Debug)]
struct Query {
    cast: Cast,
    reach: Reach,
    distance: Real,
}

fn wide(vector: Vec3) -> [i128; 3] {
    vector.to_bits().map(i128::from)
}

/// Tries every moment at which the cast could first be inside: the start, and each face's plane.
fn is_met(cast: &Cast, reach: Reach, bounds: &Aabb) -> bool {
    let [from, to, extent, min, max] =
        [cast.from, cast.to, cast.extent, bounds.min, bounds.max].map(wide);
    let planes = (0..3).flat_map(|a| {
        [min[a] - extent[a], max[a] + extent[a]].map(|p| (p - from[a], to[a] - from[a]))
    });
    let moments =
        planes.filter(|m| m.1 != 0).map(|(n, d)| (n * d.signum(), d.abs())).chain([(0, 1)]);
    moments.filter(|&(n, d)| 0 <= n && n << 31 <= d * i128::from(reach.to_bits())).any(|(n, d)| {
        (0..3).all(|a| {
            let place = from[a] * d + (to[a] - from[a]) * n;
            (min[a] - extent[a]) * d <= place && place <= (max[a] + extent[a]) * d
        })
    })
}

fn gap_squared(a: &Aabb, b: &Aabb) -> i128 {
    let [a_min, a_max, b_min, b_max] = [a.min, a.max, b.min, b.max].map(wide);
    (0..3).map(|i| (a_min[i] - b_max[i]).max(b_min[i] - a_max[i]).max(0).pow(2)).sum()
}

fn sorted(search: impl FnOnce(&mut dyn FnMut(u32))) -> Vec<u32> {
    let mut found = Vec::new();
    search(&mut |index| found.push(index));
    found.sort_unstable();
    found
}

fn check(boxes: &[Aabb], heuristic: Heuristic, queries: &[Query]) {
    let builder = TreeBuilder::new(boxes).heuristic(heuristic);
    let cooked: Vec<_> =
        TreeKind::ALL.iter().map(|&kind| builder.tree(kind).build().unwrap()).collect();
    let trees: Vec<_> = cooked.iter().map(|bytes| Tree::from_bytes(bytes).unwrap()).collect();
    let scan = |passes: &dyn Fn(&Aabb) -> bool| -> Vec<u32> {
        (0..).zip(boxes).filter(|(_, bounds)| passes(bounds)).map(|(index, _)| index).collect()
    };
    for &Query { cast, reach, distance } in queries {
        let region = Aabb::around(cast.from, cast.extent);
        let met = scan(&|bounds| is_met(&cast, reach, bounds));
        let touched = scan(&|bounds| gap_squared(bounds, &region) == 0);
        let near =
            scan(&|bounds| gap_squared(bounds, &region) <= i128::from(distance.to_bits()).pow(2));
        let entry = |index: u32| (cast.entry(&boxes[index as usize]).unwrap(), index);
        let gap = |index: u32| (gap_squared(&boxes[index as usize], &region), index);
        let (first, closest) =
            (met.iter().map(|&i| entry(i)).min(), near.iter().map(|&i| gap(i)).min());
        for tree in &trees {
            let found = sorted(|add| tree.cast(&cast, reach, |i| Some((add(i), Reach::ALL).1)));
            assert!(found == met, "{tree:?} {cast:?}");
            assert!(
                sorted(|add| tree.overlap(&region, |i| (add(i), true).1)) == touched,
                "{tree:?}"
            );
            let found =
                sorted(|add| tree.nearest(&region, distance, |i| Some((add(i), Real::MAX).1)));
            assert!(found == near, "{tree:?} {region:?}");

            // Shrinking to the best so far loses neither a better box nor a tie.
            let mut best = None;
            tree.cast(&cast, reach, |index| {
                best = best.into_iter().chain([entry(index)]).min();
                Some(entry(index).0)
            });
            assert_eq!(best, first, "{tree:?} {cast:?}");
            let mut best = None;
            tree.nearest(&region, distance, |index| {
                best = best.into_iter().chain([gap(index)]).min();
                let root = gap(index).0.isqrt();
                Some(Real::from_bits((root + i128::from(root * root < gap(index).0)) as i32))
            });
            assert_eq!(best, closest, "{tree:?} {region:?}");

            let mut visits = 0;
            tree.cast(&cast, reach, |_| (visits += 1, None).1);
            assert_eq!(visits, met.len().min(1));
        }
    }
}

fn query(bits: u32) -> impl Strategy<Value = Query> {
    let end = prop_oneof![4 => point(bits), 1 => point(bits + 1), 1 => point(31)];
    let extent = prop_oneof![Just(Vec3::ZERO), point(bits - 1), point(2)];
    let reach = prop_oneof![Just(1u32 << 31), Just(1 << 30), Just(0), 0..1u32 << 31];
    let distance = prop_oneof![Just(0), Just(i32::MAX), 0..1i32 << bits];
    (end.clone(), end, 0..6, extent, reach, distance).prop_map(
        |(from, to, chance, extent, reach, distance)| {
            let (to, extent) = (if chance == 0 { from } else { to }, extent.max(-extent));
            Query {
                cast: Cast { from, to, extent },
                reach: Reach::from_bits(reach),
                distance: Real::from_bits(distance),
            }
        },
    )
}

fn world() -> impl Strategy<Value = (Vec<Aabb>, Vec<Query>)> {
    prop_oneof![2..=30u32, Just(30)].prop_flat_map(|bits| {
        let small =
            (point(bits - 1), point(bits / 2)).prop_map(|(a, b)| Aabb::from_points([a, a + b]));
        let large = (point(bits), point(bits)).prop_map(|(a, b)| Aabb::from_points([a, b]));
        let boxes = prop::collection::vec(prop_oneof![3 => small, 1 => large], 0..120);
        (boxes, prop::collection::vec(query(bits), 12))
    })
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_tree_finds_what_a_scan_finds((boxes, queries) in world(), heuristic in heuristic()) {
        check(&boxes, heuristic, &queries);
    }
}

/// Segments between corners of the boxes, which must all be found however deep they lie.
fn corner_queries(boxes: &[Aabb], count: usize) -> Vec<Query> {
    let mut random = Random(1);
    let mut pick = || boxes[random.below(boxes.len())];
    let cast = |_| Cast::segment(pick().min, pick().max);
    (0..count)
        .map(cast)
        .map(|cast| Query { cast, reach: Reach::ALL, distance: Real::from_bits(9) })
        .collect()
}

#[test]
fn midpoint_splits_of_exponential_spacing_stay_within_the_stack() {
    // Each split takes off one box, on three axes in turn, until the depth runs out.
    let along =
        |i: usize| Vec3::from_bits([0, 1, 2].map(|axis| i32::from(axis == i % 3) << (i / 3 % 30)));
    let boxes: Vec<_> = (0..900).map(|i| Aabb::from_points([along(i)])).collect();
    check(&boxes, Heuristic::Midpoint, &corner_queries(&boxes, 40));
}

#[test]
fn walks_with_more_waiting_children_than_they_keep_lose_none() {
    // Nearly every fork has both children in the way, twelve forks deep.
    let (mut random, corner) = (Random(2), vec3!(9, 9, 9));
    let mut point = || random.between(-corner, corner);
    let boxes: Vec<_> = (0..9_000).map(|_| Aabb::around(point(), vec3!(6, 6, 6))).collect();
    check(&boxes, Heuristic::Median, &corner_queries(&boxes, 6));
}

#[test]
fn boxes_that_no_tree_can_hold_are_refused() {
    let unit = Aabb::new(Vec3::ZERO, vec3!(1, 1, 1));
    for bad in [Aabb::EMPTY, Aabb::new(Vec3::ZERO, vec3!(1, 16384, 1))] {
        assert_eq!(TreeBuilder::new(&[unit, bad]).build(), Err(Error::Mesh(MeshError::BadBox(1))));
    }
}

#[test]
fn an_empty_probe_finds_nothing() {
    let bytes = TreeBuilder::new(&[Aabb::new(vec3!(-9, -9, -9), vec3!(9, 9, 9))]).build().unwrap();
    let tree = Tree::from_bytes(&bytes).unwrap();
    let inside_out = Aabb::new(vec3!(1, 0, 0), Vec3::ZERO);
    tree.overlap(&inside_out, |_| panic!());
    tree.nearest(&inside_out, Real::MAX, |_| panic!());
    tree.nearest(&tree.bounds(), Real::from_bits(-1), |_| panic!());
    let cast = Cast { extent: vec3!(-1, 0, 0), ..Cast::segment(Vec3::ZERO, vec3!(1, 1, 1)) };
    tree.cast(&cast, Reach::ALL, |_| panic!());
}
