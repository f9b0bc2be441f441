//! One numbering for the slots of a scene and of its level.

use super::storage::sealed::Listing;

/// A level's slots are numbered from here. A scene has at most 2^24 of its own.
pub(super) const LEVEL_SLOTS: u32 = 1 << 31;

/// The slots of two directories that have no id in common, by ascending id.
#[derive(Clone)]
pub(super) struct SlotsById<'s> {
    pub own: &'s [Listing],
    pub level: &'s [Listing],
}

impl Iterator for SlotsById<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        match self.level.first() {
            Some(line) if self.own.first().is_none_or(|own| line.id < own.id) => {
                self.level.split_off_first().map(|line| LEVEL_SLOTS + line.slot)
            }
            _ => self.own.split_off_first().map(|line| line.slot),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.own.len() + self.level.len();
        (len, Some(len))
    }
}

impl DoubleEndedIterator for SlotsById<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<u32> {
        match self.level.last() {
            Some(line) if self.own.last().is_none_or(|own| line.id > own.id) => {
                self.level.split_off_last().map(|line| LEVEL_SLOTS + line.slot)
            }
            _ => self.own.split_off_last().map(|line| line.slot),
        }
    }
}
