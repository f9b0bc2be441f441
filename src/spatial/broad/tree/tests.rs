use super::node::{LANES, LaneRef, NodeFields};
use super::{DynamicTree, MAX_HEIGHT, MIN_FILL};
use crate::spatial::broad::MAX_CAPACITY;
use crate::spatial::broad::arena::{Home, ITEM_WORDS, RecordFields, RegionsMut};
use crate::{Aabb, Digest, Vec3};
use std::vec;

/// Checks links, fill, depth, boxes and static lanes, and returns the number of items.
fn check(tree: &DynamicTree, arena: &RegionsMut) -> usize {
    let (mut items, mut pending) = (0, vec![(tree.root, tree.height, tree.bounds)]);
    while let Some((index, level @ 1.., room)) = pending.pop() {
        let node = &arena.nodes[index as usize];
        let least = if index == tree.root { level.min(2) as usize } else { MIN_FILL };
        assert!((least..=LANES).contains(&node.count()));
        assert!(room.contains(&node.union()));
        assert_eq!(node.statics() & !node.used(), 0);
        for lane in 0..node.count() {
            let child = node.child(lane) as usize;
            if level == 1 {
                assert_eq!(arena.records[child].back(), LaneRef::new(index, lane).0);
                assert_eq!(arena.records[child].bounds(), node.lane(lane));
                assert_eq!(arena.records[child].is_static(), node.entry(lane).is_static);
                items += 1;
            } else {
                assert!(arena.nodes[child].parent() == LaneRef::new(index, lane));
                assert_eq!(arena.nodes[child].is_static(), node.entry(lane).is_static);
                pending.push((child as u32, level - 1, node.lane(lane)));
            }
        }
    }
    assert!(tree.height < 2 || items >= 2 * MIN_FILL.pow(tree.height - 1));
    items
}

/// Coincident, sorted along a line, exponentially spaced, and scattered.
fn place(pattern: u32, serial: u32) -> Aabb {
    let noise = |salt: u32| Digest::of(&(serial, salt)) as i32;
    let at = match pattern {
        0 => [0; 3],
        1 => [serial as i32, 0, 0],
        2 => [1 << (serial % 31), 0, -1 << (serial % 29)],
        _ => [noise(0), noise(1), noise(2)],
    };
    Aabb::new(Vec3::from_bits(at), Vec3::from_bits(at.map(|v| v.saturating_add(9))))
}

#[test]
fn any_order_of_changes_keeps_the_tree_balanced() {
    for (capacity, pattern) in
        [9, 12, 32, 35, 300].into_iter().flat_map(|n| [0, 1, 2, 3].map(|p| (n, p)))
    {
        let mut words = vec![0; capacity * ITEM_WORDS];
        let (arena, mut tree, mut count) = (&mut RegionsMut::of(&mut words), DynamicTree::EMPTY, 0);
        for serial in 0..4000 {
            let dice = Digest::of(&serial);
            let (item, is_filling) = ((dice >> 8) as usize % capacity, serial / 1000 % 2 == 0);
            let is_wanted = dice.is_multiple_of(8) != is_filling;
            let is_there = arena.records[item].home() == Home::Tree;
            arena.records[item].set_bounds(&place(pattern, serial));
            match (is_there, is_wanted) {
                (true, true) => tree.update(arena, item as u32, serial % 2 == 0),
                (false, true) => {
                    arena.records[item].set_static(!(dice >> 32).is_multiple_of(8));
                    tree.insert(arena, item as u32);
                }
                (true, false) => {
                    tree.remove(arena, item as u32);
                    arena.records[item].set_home(Home::Absent, 0);
                }
                (false, false) => {}
            }
            count = count + usize::from(is_wanted) - usize::from(is_there);
            if serial % 701 == 0 {
                tree.rebuild(arena);
            }
            assert_eq!(check(&tree, arena), count);
        }
    }
}

#[test]
fn a_rebuild_of_any_size_is_balanced() {
    for count in (9..600).chain([4096, 4097]) {
        let mut words = vec![0; count * ITEM_WORDS];
        let (arena, mut tree) = (&mut RegionsMut::of(&mut words), DynamicTree::EMPTY);
        for (record, serial) in arena.records.iter_mut().zip(0..) {
            record.set_bounds(&place(count as u32 % 4, serial));
            record.set_home(Home::Tree, 0);
            record.set_static(serial % 50 != 0);
        }
        tree.rebuild(arena);
        assert_eq!(check(&tree, arena), count);
    }
}

#[test]
fn half_full_nodes_fit_the_arena() {
    for capacity in 9..2000 {
        let (mut level, mut nodes) = (capacity, 1);
        while level >= 2 * MIN_FILL {
            level /= MIN_FILL;
            nodes += level;
        }
        let mut words = vec![0; capacity * ITEM_WORDS];
        assert!(RegionsMut::of(&mut words).nodes.len() >= nodes, "{capacity}");
    }
    assert!(2 * MIN_FILL.pow(MAX_HEIGHT as u32) > MAX_CAPACITY);
}
