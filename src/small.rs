//! The variant for small processors, which `build.rs` chooses. Nothing here changes an answer.

/// Whether stack and flash count for more than speed.
pub(crate) const IS_SMALL: bool = cfg!(small);

/// Whether a product of two 64-bit numbers takes several instructions.
pub(crate) const HAS_NARROW_WORDS: bool = cfg!(narrow_words);

/// Runs `work`. On a small processor its temporaries are off the stack again when this returns.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
pub(crate) fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Gives each item that it finds to a visitor, until that says no. It finds the same items in the
/// same order each time.
type RepeatedWalk<'w> = &'w dyn Fn(&mut dyn FnMut(u32) -> bool);

/// Visits what `walk` finds within a limit, which the visitor lowers. `None` from it stops the walk.
///
/// On a small processor the visitor does not run inside the walk, so the two take the greater of
/// their stacks and not the sum. The price is one more walk for each [`Batch`], and each keeps the
/// first limit so that it finds the same items.
#[inline(always)]
pub(crate) fn each_found<L: Copy>(
    limit: L,
    walk: impl Fn(L, &mut dyn FnMut(u32) -> Option<L>),
    mut visit: impl FnMut(u32) -> Option<L>,
) {
    if !IS_SMALL {
        return walk(limit, &mut visit);
    }
    let walk = |found: &mut dyn FnMut(u32) -> bool| {
        walk(limit, &mut |item| found(item).then_some(limit));
    };
    let mut batch = Batch::UNFILLED;
    while let Some(item) = batch.next(&walk) {
        if visit(item).is_none() {
            break;
        }
    }
}

/// The next few items of a walk.
struct Batch {
    items: [u32; Self::LEN],
    /// How many items of the walk come before these.
    skipped: u32,
    /// How many of these there are, and how many have been handed out.
    len: u8,
    taken: u8,
}

impl Batch {
    const LEN: usize = 10;
    const UNFILLED: Self = Self { items: [0; Self::LEN], skipped: 0, len: 0, taken: 0 };

    #[inline(never)]
    fn next(&mut self, walk: RepeatedWalk) -> Option<u32> {
        if self.len == 0 || usize::from(self.taken) == Self::LEN {
            self.skipped += u32::from(self.len);
            (self.len, self.taken) = (0, 0);
            let mut to_skip = self.skipped;
            walk(&mut |item| {
                if to_skip > 0 {
                    to_skip -= 1;
                } else if let Some(place) = self.items.get_mut(usize::from(self.len)) {
                    (*place, self.len) = (item, self.len + 1);
                }
                usize::from(self.len) < Self::LEN
            });
        }
        let item = self.items.get(usize::from(self.taken)).filter(|_| self.taken < self.len)?;
        self.taken += 1;
        Some(*item)
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::Batch;

    #[test]
    fn batches_hand_out_every_item_once_and_in_order() {
        for count in 0..4 * Batch::LEN as u32 {
            let items = || (0..count).map(|index| index.wrapping_mul(0x9E37_79B1));
            let walks = core::cell::Cell::new(0);
            let walk = |visit: &mut dyn FnMut(u32) -> bool| {
                walks.set(walks.get() + 1);
                items().all(visit);
            };
            let mut batch = Batch::UNFILLED;
            let seen: Vec<_> = core::iter::from_fn(|| batch.next(&walk)).collect();
            assert_eq!(seen, items().collect::<Vec<_>>());
            assert_eq!(walks.get(), count as usize / Batch::LEN + 1);
        }
    }
}
