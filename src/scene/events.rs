//! Began, stayed and ended events, from the touching pairs of two ticks.

use core::cmp::Ordering;

use super::{Pair, Scene, Storage};
use crate::math::digest_fields;
use crate::small::Sure;
use crate::{Digest, Digestible, Error, Real, SceneError};

/// The pairs that touch on one tick, up to `N` of them: the state behind contact and trigger events.
///
/// It is a plain value. Keep it with the rest of the game's state, and it rolls back with it.
///
/// ```
/// use samehit::{Collider, FixedScene, Id, Phase, Real, Sphere, Touches, real};
///
/// let mut scene = FixedScene::<8>::new();
/// scene.insert(Id(1), Collider::new(Sphere::new(real!(1))?))?;
/// scene.insert(Id(2), Collider::new(Sphere::new(real!(5))?).with_sensor(true))?;
/// let before = Touches::<16>::EMPTY;
/// let now = Touches::<16>::of(&scene, Real::ZERO)?;
/// let event = now.since(&before).next().unwrap();
/// assert_eq!((event.phase, event.pair.b, event.pair.is_sensor), (Phase::Began, Id(2), true));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Touches<const N: usize> {
    /// Those from `len` on are [`Pair::EMPTY`], so that equal sets are equal values.
    pairs: [Pair; N],
    len: u32,
}

impl<const N: usize> Touches<N> {
    /// Nothing touches: the state before the first tick.
    pub const EMPTY: Self = Self { pairs: [Pair::EMPTY; N], len: 0 };

    /// The pairs of [`Scene::touching`].
    ///
    /// # Errors
    /// If there are more than `N`, since leaving some out would make false events.
    pub fn of<S: Storage>(scene: &Scene<S>, margin: Real) -> Result<Self, Error> {
        let mut touches = Self::EMPTY;
        let found = scene.touching(margin, &mut touches.pairs);
        if found.overflowed() {
            return Err(SceneError::TooManyTouches { capacity: N as u32 }.into());
        }
        touches.len = found.len() as u32;
        touches.pairs.tail_mut(touches.len as usize).fill(Pair::EMPTY);
        Ok(touches)
    }

    /// Adds a pair that comes after all those here. False if it does not, or there is no room.
    #[cfg(feature = "serde")]
    pub(crate) fn push(&mut self, pair: Pair) -> bool {
        let is_next = self.pairs().last().is_none_or(|last| (last.a, last.b) < (pair.a, pair.b));
        let free = self.pairs.get_mut(self.len as usize).filter(|_| is_next);
        free.map(|free| (*free, self.len) = (pair, self.len + 1)).is_some()
    }

    /// The pairs, by ascending ids.
    pub fn pairs(&self) -> &[Pair] {
        self.pairs.head(self.len as usize)
    }

    /// What changed since an earlier tick, by ascending ids.
    pub fn since<'t>(&'t self, before: &'t Self) -> impl Iterator<Item = Event> + 't {
        Event::between(before.pairs(), self.pairs())
    }
}

impl<const N: usize> Default for Touches<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> Digestible for Touches<N> {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(self.pairs());
    }
}

/// How a pair's touching changed between two ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Phase {
    /// It touches now, and did not before.
    Began,
    /// It touches on both ticks.
    Stayed,
    /// It no longer touches. One of the two may have been removed or disabled.
    Ended,
}

impl Digestible for Phase {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&(*self as u8));
    }
}

/// A contact event, or a trigger event if [`Pair::is_sensor`] is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Event {
    /// The colliders.
    pub pair: Pair,
    /// What happened to them.
    pub phase: Phase,
}

digest_fields!(Event: pair, phase);

impl Event {
    /// The events between two answers of [`Scene::touching`], by ascending ids. This is
    /// [`Touches::since`] for pairs that you store yourself, in a `Vec` for one.
    ///
    /// A pair that turns from a contact into a trigger, or back, ends as the one and then begins as
    /// the other.
    pub fn between<'p>(
        mut before: &'p [Pair],
        mut now: &'p [Pair],
    ) -> impl Iterator<Item = Self> + 'p {
        core::iter::from_fn(move || {
            let order = match (before.first(), now.first()) {
                (Some(old), Some(new)) if old == new => Ordering::Equal,
                (Some(old), Some(new)) => (old.a, old.b).cmp(&(new.a, new.b)).then(Ordering::Less),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (pair, phase) = match order {
                Ordering::Less => (before.split_off_first(), Phase::Ended),
                Ordering::Equal => {
                    (before.split_off_first().and(now.split_off_first()), Phase::Stayed)
                }
                Ordering::Greater => (now.split_off_first(), Phase::Began),
            };
            Some(Self { pair: *pair?, phase })
        })
    }
}
