//! The one interface of every structure over a user's boxes.

use super::{Cast, Reach};
use crate::{Aabb, Real};

/// Finds boxes by their index. Every structure finds the same ones, each once. Touching counts.
///
/// The order of the visits differs between structures: to get one answer from all, let the visitor
/// keep the best by a rule that breaks ties, such as the least index.
pub trait Search {
    /// Visits each box that the cast meets within `reach`, roughly nearer first.
    ///
    /// The visitor returns how far the cast still matters, which never grows, or `None` to stop.
    fn cast(&self, cast: &Cast, reach: Reach, visit: impl FnMut(u32) -> Option<Reach>);

    /// Visits each box that overlaps `query`, while the visitor returns `true`.
    fn overlap(&self, query: &Aabb, visit: impl FnMut(u32) -> bool);

    /// Visits each box within `reach` of `query`, roughly nearer first.
    ///
    /// The visitor returns the distance that still matters, which never grows, or `None` to stop.
    fn nearest(&self, query: &Aabb, reach: Real, visit: impl FnMut(u32) -> Option<Real>);
}
