//! The broad phases on their own, against a scan in wide integers.

use crate::dice::Dice;
use samehit::spatial::{Cast, FixedBoxIndex, HeapBoxIndex, PointGrid, Reach, Search};
use samehit::{Aabb, BroadPhase, Error, Real, SceneError, Vec3, real, vec3};

fn wide(vector: Vec3) -> [i128; 3] {
    vector.to_bits().map(i128::from)
}

fn gaps(a: &Aabb, b: &Aabb) -> [i128; 3] {
    [0, 1, 2].map(|i| (wide(a.min)[i] - wide(b.max)[i]).max(wide(b.min)[i] - wide(a.max)[i]).max(0))
}

fn is_within(a: &Aabb, b: &Aabb, reach: Real) -> bool {
    gaps(a, b).iter().map(|gap| gap * gap).sum::<i128>() <= i128::from(reach.to_bits()).pow(2)
}

/// The fraction at which the cast first touches the box, as a numerator and a denominator.
fn entry(cast: &Cast, bounds: &Aabb) -> Option<(i128, i128)> {
    let (mut entry, mut exit) = ((0, 1), (1, 1));
    for axis in 0..3 {
        let (from, extent) = (wide(cast.from)[axis], wide(cast.extent)[axis]);
        let (low, high) =
            (wide(bounds.min)[axis] - extent - from, wide(bounds.max)[axis] + extent - from);
        let travel = wide(cast.to)[axis] - from;
        let (near, far) = if travel < 0 { (-high, -low) } else { (low, high) };
        if travel == 0 && (near > 0 || far < 0) {
            return None;
        }
        if travel != 0 && near * entry.1 > entry.0 * travel.abs() {
            entry = (near, travel.abs());
        }
        if travel != 0 && far * exit.1 < exit.0 * travel.abs() {
            exit = (far, travel.abs());
        }
    }
    (entry.0 * exit.1 <= exit.0 * entry.1).then_some(entry)
}

/// Boxes on a coarse lattice, so that many touch exactly, with a few that are huge or far away.
struct World {
    dice: Dice,
    pitch: Real,
    centre: Vec3,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let pitch =
            dice.pick(&[Real::STEP, Real::from_bits(37), real!(0.25), real!(1), real!(900)]);
        let centre = dice.pick(&[Vec3::ZERO, vec3!(15000, -3, 7), vec3!(-32000, 32000, 0)]);
        Self { dice, pitch, centre }
    }

    fn offset(&mut self, most: u32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.pitch * self.dice.below(most + 1) as i32))
    }

    fn point(&mut self) -> Vec3 {
        let spread = self.dice.pick(&[8, 8, 8, 8, 8, 8, 8, 8, 30, 3000]);
        self.centre + (self.offset(spread) - self.offset(spread))
    }

    fn bounds(&mut self) -> Aabb {
        if self.dice.one_in(60) {
            return Aabb::new(Vec3::splat(Real::MIN), Vec3::splat(Real::MAX));
        }
        let (min, most) = (self.point(), self.dice.pick(&[0, 1, 1, 2, 2, 2, 2, 9, 200]));
        Aabb::new(min, min + self.offset(most))
    }

    fn cast(&mut self) -> Cast {
        let (from, most) = (self.point(), self.dice.pick(&[0, 0, 0, 1, 3, 500]));
        let stretch = self.dice.pick(&[0, 1, 1, 2, 1000]);
        Cast { from, to: from + (self.point() - from) * stretch / 2, extent: self.offset(most) }
    }

    fn broad_phase(&mut self) -> BroadPhase {
        let cell = self.pitch * self.dice.pick(&[1, 2, 3, 20]);
        let half = self.offset(12);
        let grid = BroadPhase::grid(Aabb::around(self.centre, half), cell).unwrap();
        self.dice.pick(&[BroadPhase::TREE, grid, BroadPhase::hash(cell).unwrap()])
    }
}

fn sorted<T: Ord>(fill: impl FnOnce(&mut Vec<T>)) -> Vec<T> {
    let mut found = Vec::new();
    fill(&mut found);
    found.sort();
    found
}

fn compare_walks(world: &mut World, index: &HeapBoxIndex, boxes: &[(u32, Aabb)]) {
    let scan = |keep: &dyn Fn(&Aabb) -> bool| -> Vec<u32> {
        boxes.iter().filter(|(_, bounds)| keep(bounds)).map(|&(item, _)| item).collect()
    };
    let probe = world.bounds();
    let found = sorted(|found| {
        index.overlap(&probe, |item| {
            found.push(item);
            true
        })
    });
    assert_eq!(found, scan(&|bounds| gaps(bounds, &probe) == [0; 3]));

    let reach = world.pitch * world.dice.pick(&[0, 1, 5, i32::MAX]);
    let found = sorted(|found| {
        index.nearest(&probe, reach, |item| {
            found.push(item);
            Some(reach)
        })
    });
    assert_eq!(found, scan(&|bounds| is_within(bounds, &probe, reach)));

    let cast = world.cast();
    let found = sorted(|found| {
        index.cast(&cast, Reach::ALL, |item| {
            found.push(item);
            Some(Reach::ALL)
        })
    });
    assert_eq!(found, scan(&|bounds| entry(&cast, bounds).is_some()), "{cast:?}");

    // A visitor that narrows the reach to each box it meets still sees all that tie for first.
    let fraction = |bounds: &Aabb| entry(&cast, bounds).map(|(n, d)| ((n << 31) + d - 1) / d);
    let first = boxes.iter().filter_map(|(_, bounds)| fraction(bounds)).min();
    let seen = sorted(|found| {
        index.cast(&cast, Reach::ALL, |item| {
            found.push(item);
            Some(Reach::from_bits(fraction(&index.get(item).unwrap()).unwrap() as u32))
        });
    });
    let firsts = scan(&|bounds| first.is_some() && fraction(bounds) == first);
    assert!(firsts.iter().all(|item| seen.contains(item)), "{cast:?}");

    let mut calls = [0; 3];
    index.overlap(&probe, |_| {
        calls[0] += 1;
        false
    });
    index.nearest(&probe, reach, |_| {
        calls[1] += 1;
        None
    });
    index.cast(&cast, Reach::ALL, |_| {
        calls[2] += 1;
        None
    });
    assert!(calls.iter().all(|&count| count <= 1));
}

#[test]
fn every_walk_matches_a_scan_after_any_changes() {
    for seed in 0..crate::cases(150) {
        let mut world = World::new(seed);
        let mut model = vec![None; world.dice.pick(&[0, 1, 8, 9, 40, 200, 200])];
        let mut index = HeapBoxIndex::with_capacity(model.len()).unwrap();
        index.set_broad_phase(world.broad_phase());
        for _ in 0..6 {
            for _ in 0..model.len() {
                let item = world.dice.below(model.len() as u32);
                if world.dice.one_in(4) {
                    assert_eq!(index.remove(item), model[item as usize].take());
                } else if let Some(old) =
                    model[item as usize].as_mut().filter(|_| item.is_multiple_of(2))
                {
                    *old = old.shifted(world.offset(1));
                    index.set(item, *old).unwrap();
                } else {
                    index.set(item, *model[item as usize].insert(world.bounds())).unwrap();
                }
            }
            match world.dice.below(8) {
                0 => index.set_broad_phase(world.broad_phase()),
                1 => {
                    model.extend([None; 3]);
                    index.grow(model.len()).unwrap();
                }
                2 | 3 => {
                    let mut nudge = |old: &mut Option<Aabb>| {
                        *old.insert(old.unwrap_or(world.bounds()).shifted(world.offset(1)))
                    };
                    index.set_all(&model.iter_mut().map(&mut nudge).collect::<Vec<_>>()).unwrap();
                }
                _ => {}
            }
            let boxes: Vec<_> = (0..).zip(&model).filter_map(|(i, b)| Some((i, (*b)?))).collect();
            (0..12).for_each(|_| compare_walks(&mut world, &index, &boxes));

            let margin = world.pitch * world.dice.below(2) as i32;
            let is_close = |a, b| gaps(a, b).iter().all(|&gap| gap <= i128::from(margin.to_bits()));
            let all = boxes.iter().flat_map(|a| boxes.iter().map(move |b| (a, b)));
            let close = all.filter(|(a, b)| a.0 < b.0 && is_close(&a.1, &b.1));
            let found = sorted(|found| index.pairs(margin, |a, b| found.push((a, b))));
            assert_eq!(found, close.map(|(a, b)| (a.0, b.0)).collect::<Vec<_>>(), "seed {seed}");
        }
    }
}

#[test]
fn a_hundred_thousand_degenerate_boxes_are_all_found() {
    let patterns: [fn(i32) -> [i32; 3]; 3] =
        [|_| [5; 3], |i| [i * 999, 0, 0], |i| [1 << (i % 31), 0, i % 2]];
    let grid = BroadPhase::grid(Aabb::around(Vec3::ZERO, vec3!(900, 1, 1)), real!(1)).unwrap();
    for pattern in patterns {
        let at = |item: u32| Aabb::around(Vec3::from_bits(pattern(item as i32)), Vec3::ZERO);
        let boxes: Vec<_> = (0..100_000).map(|item| (item, at(item))).collect();
        for broad_phase in [BroadPhase::TREE, grid, BroadPhase::hash(real!(1)).unwrap()] {
            let mut index = HeapBoxIndex::with_capacity(boxes.len()).unwrap();
            index.set_broad_phase(broad_phase);
            boxes.iter().for_each(|&(item, bounds)| index.set(item, bounds).unwrap());
            let along =
                Cast { from: vec3!(-1, 0, 0), to: vec3!(20000, 0, 0), extent: Vec3::Y + Vec3::Z };
            let found = sorted(|found| {
                index.cast(&along, Reach::ALL, |item| {
                    found.push(item);
                    Some(Reach::ALL)
                })
            });
            assert!(found.into_iter().eq(0..100_000));
            assert!(boxes.iter().all(|&(item, bounds)| index.remove(item) == Some(bounds)));
            index.pairs(Real::MAX, |a, b| panic!("{a} and {b} were removed"));
        }
    }
}

#[test]
fn a_refused_box_changes_nothing() {
    let unit = Aabb::new(Vec3::ZERO, vec3!(1, 1, 1));
    let mut index = FixedBoxIndex::<2>::new();
    let too_far = SceneError::ItemOutOfRange { item: 2, capacity: 2 };
    assert_eq!(index.set(2, unit), Err(too_far.into()));
    assert_eq!(index.set_all(&[unit; 3]), Err(too_far.into()));
    assert_eq!(index.set_all(&[unit, Aabb::EMPTY]), Err(SceneError::InsideOutBox.into()));
    assert_eq!((index.get(0), index.remove(7)), (None, None));
    assert_eq!(BroadPhase::hash(Real::ZERO), Err(SceneError::CellSize(Real::ZERO).into()));
    assert_eq!(BroadPhase::grid(Aabb::EMPTY, Real::ONE), Err(SceneError::InsideOutBox.into()));
    assert_eq!(HeapBoxIndex::with_capacity(1 << 25).err(), Some(SceneError::CapacityLimit.into()));
    let short = PointGrid::hashed(&[Vec3::ZERO], Real::ONE, &mut []).err();
    assert_eq!(short, Some(Error::BufferTooSmall { needed: PointGrid::buffer_len(1) }));
}

#[test]
fn point_grids_find_exactly_the_close_points() {
    for seed in 0..crate::cases(120) {
        let mut world = World::new(seed);
        let points: Vec<_> =
            (0..world.dice.pick(&[0, 1, 2, 50, 200])).map(|_| world.point()).collect();
        let (cell, centre) = (world.pitch * world.dice.pick(&[1, 3, 40]), world.point());
        let radius = world.pitch * world.dice.pick(&[0, 1, 3, 5, 9000]);
        let is_close = |a: Vec3, b: Vec3| is_within(&Aabb::new(a, a), &Aabb::new(b, b), radius);
        let near =
            |centre| (0..).zip(&points).filter(move |(_, p)| is_close(**p, centre)).map(|(i, _)| i);
        let pairs = (0..)
            .zip(&points)
            .flat_map(|(a, &p)| near(p).filter(move |&b| a < b).map(move |b| (a, b)));
        let pairs: Vec<(u32, u32)> = pairs.collect();
        let mut buffer = vec![7; PointGrid::buffer_len(points.len())];
        for is_hashed in [false, true] {
            let build = if is_hashed { PointGrid::hashed } else { PointGrid::uniform };
            let grid = build(&points, cell, &mut buffer).unwrap();
            let found = sorted(|found| grid.neighbors(centre, radius, |index| found.push(index)));
            assert_eq!(found, near(centre).collect::<Vec<_>>());
            assert_eq!(sorted(|found| grid.pairs(radius, |a, b| found.push((a, b)))), pairs);
        }
    }
}

#[test]
fn point_grids_find_the_nearest_wanted_point() {
    let mut found = [0; 2];
    for seed in 0..crate::cases(600) {
        let mut world = World::new(seed);
        let points: Vec<_> =
            (0..world.dice.pick(&[0, 1, 50, 200, 200])).map(|_| world.point()).collect();
        let (cell, centre) = (world.pitch * world.dice.pick(&[1, 3, 40]), world.point());
        let radius = world.pitch * world.dice.pick(&[-1, 0, 3, 5, 9000, i32::MAX]);
        let (every, spot) = (world.dice.pick(&[1, 1, 3, 40]), |at: Vec3| Aabb::new(at, at));
        let is_close =
            |point| radius >= Real::ZERO && is_within(&spot(point), &spot(centre), radius);
        let wanted =
            (0u32..).zip(&points).filter(|(index, at)| index % every == 0 && is_close(**at));
        let square =
            |point| gaps(&spot(point), &spot(centre)).iter().map(|gap| gap * gap).sum::<i128>();
        let expected = wanted.min_by_key(|(_, point)| square(**point)).map(|(index, _)| index);
        found[usize::from(expected.is_some())] += 1;
        let mut buffer = vec![7; PointGrid::buffer_len(points.len())];
        for is_hashed in [false, true] {
            let build = if is_hashed { PointGrid::hashed } else { PointGrid::uniform };
            let mut asked = vec![false; points.len()];
            let nearest =
                build(&points, cell, &mut buffer).unwrap().nearest(centre, radius, |index| {
                    assert!(!std::mem::replace(&mut asked[index as usize], true));
                    index % every == 0
                });
            assert_eq!(nearest, expected, "seed {seed}");
        }
    }
    assert!(found.iter().all(|&count| count > 100), "{found:?}");
}
