//! Words on the heap, of which a clone shares every page that neither of the two has written since.

#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc as Holder;
use alloc::vec::Vec;

// A processor that cannot count atomically, such as the Cortex-M0, has no `Arc`. An `Rc` would keep
// every `Shape` from being `Sync`, so there a clone copies its pages.
#[cfg(not(target_has_atomic = "ptr"))]
type Holder<T> = alloc::boxed::Box<T>;

const PAGE: usize = 512;
const TABLE: usize = 128;

/// The first write after a clone copies one page of 2 KiB, one table, and 8 bytes for each 256 KiB.
#[derive(Clone, Default)]
pub(crate) struct Pages(Vec<Holder<PageTable>>);

/// A page that was never written is all zeros, and takes no room.
type PageTable = [Option<Holder<[u32; PAGE]>>; TABLE];

impl Pages {
    #[inline(always)]
    pub(super) fn word(&self, at: u32) -> u32 {
        let at = at as usize;
        let page =
            self.0.get(at / (PAGE * TABLE)).and_then(|table| table[at / PAGE % TABLE].as_ref());
        page.map_or(0, |page| page[at % PAGE])
    }

    pub(super) fn set(&mut self, at: u32, word: u32) {
        if self.word(at) == word {
            return;
        }
        let (at, table) = (at as usize, at as usize / (PAGE * TABLE));
        if table >= self.0.len() {
            self.0.resize(table + 1, Holder::new([const { None }; TABLE]));
        }
        let page = &mut own(&mut self.0[table])[at / PAGE % TABLE];
        own(page.get_or_insert_with(|| Holder::new([0; PAGE])))[at % PAGE] = word;
    }
}

/// What is held, after copying it if a clone shares it.
fn own<T: Clone>(holder: &mut Holder<T>) -> &mut T {
    #[cfg(target_has_atomic = "ptr")]
    let holder = Holder::make_mut(holder);
    holder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_shares_all_pages_but_those_written() {
        let mut first = Pages::default();
        (0..300_000).for_each(|at| first.set(at, at + 1));
        let mut second = first.clone();
        second.set(70_000, 5);
        assert_eq!(
            [first.word(70_000), second.word(70_000), second.word(70_001)],
            [70_001, 5, 70_002]
        );
        let pages = |all: &Pages| -> Vec<_> {
            all.0.iter().flat_map(|table| table.iter().flatten().map(Holder::as_ptr)).collect()
        };
        assert_eq!(pages(&first).iter().zip(pages(&second)).filter(|(a, b)| **a != *b).count(), 1);
    }
}
