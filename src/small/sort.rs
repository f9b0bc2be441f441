//! Sorting with no recursion, little stack and little code.

use super::Sure;

pub(crate) fn heapsort<T: Copy, R: Ord>(mut items: &mut [T], rank: impl Fn(&T) -> R + Copy) {
    make_heap(items, rank);
    while let Some((last, heap @ &mut [greatest, ..])) = items.split_last_mut() {
        sink(heap, 0, core::mem::replace(last, greatest), rank);
        items = heap;
    }
}

/// Puts the greatest item on top.
pub(crate) fn make_heap<T: Copy, R: Ord>(items: &mut [T], rank: impl Fn(&T) -> R + Copy) {
    for index in (0..items.len() / 2).rev() {
        if let Some(&item) = items.sure(index) {
            sink(items, index, item, rank);
        }
    }
}

/// Puts `item` at `hole` or below it, so that `heap` is a heap again from there down.
pub(crate) fn sink<T: Copy, R: Ord>(
    heap: &mut [T],
    mut hole: usize,
    item: T,
    rank: impl Fn(&T) -> R,
) {
    let own = rank(&item);
    while let Some(left) = heap.get(2 * hole + 1) {
        let right = heap.get(2 * hole + 2).filter(|right| rank(right) > rank(left));
        let (child, greater) = (2 * hole + 1 + usize::from(right.is_some()), right.unwrap_or(left));
        if rank(greater) <= own {
            break;
        }
        heap.put(hole, *greater);
        hole = child;
    }
    heap.put(hole, item);
}

/// For a few items. Equal ones keep their order.
#[inline]
pub(crate) fn insertion_sort<T, R: Ord>(items: &mut [T], rank: impl Fn(&T) -> R) {
    for len in 2..items.len() + 1 {
        let mut sorted = items.head_mut(len);
        while let [.., before, item] = sorted
            && rank(item) < rank(before)
        {
            core::mem::swap(before, item);
            sorted = sorted.split_last_mut().map_or(&mut [], |(_, rest)| rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn both_sorts_agree_with_the_standard_one() {
        for len in 0..40u32 {
            let items: Vec<_> = (0..len).map(|i| (crate::Digest::of(&[len, i]) % 9, i)).collect();
            let [mut expected, mut by_heap, mut by_insertion] = [(); 3].map(|()| items.clone());
            expected.sort();
            heapsort(&mut by_heap, |&item| item);
            insertion_sort(&mut by_insertion, |item| item.0);
            assert_eq!((&by_heap, &by_insertion), (&expected, &expected));
        }
    }
}
