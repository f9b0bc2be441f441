//! Which colliders a character meets, and how.

use core::fmt;

use crate::{Dir, Filter, Id};

/// How a collider treats a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Solidity {
    /// It blocks from all sides, and is ground where it is flat enough.
    #[default]
    Solid,
    /// It blocks only where it faces within 60 degrees of this direction of its own frame, and
    /// never pushes out a character that is inside it. `OneWay(Dir::Y)` is a platform to jump
    /// through from below. Triangles block only with their fronts.
    OneWay(Dir),
    /// It blocks, but is never ground or a step. A character that lands on it slides off.
    NotGround,
}

/// The colliders that a character meets. A [`Filter`] converts into one where all are
/// [`Solidity::Solid`].
///
/// ```
/// use samehit::character::{Obstacles, Solidity};
/// use samehit::{Dir, Filter, Id};
///
/// let surfaces = |id: Id| match id.0 {
///     100..200 => Solidity::OneWay(Dir::Y),
///     200.. => Solidity::NotGround,
///     _ => Solidity::Solid,
/// };
/// let obstacles = Obstacles::new(Filter::ALL).with_surfaces(&surfaces);
/// ```
#[derive(Clone, Copy)]
pub struct Obstacles<'o> {
    pub(super) filter: Filter<'o>,
    pub(super) surfaces: Option<&'o dyn Fn(Id) -> Solidity>,
}

impl<'o> Obstacles<'o> {
    /// The colliders that `filter` sees, less the sensors.
    pub const fn new(filter: Filter<'o>) -> Self {
        Self { filter: filter.skip_sensors(), surfaces: None }
    }

    /// Says how each collider treats the character. The answer must depend on the id alone, as a
    /// filter's predicate must.
    #[must_use]
    pub const fn with_surfaces(self, surfaces: &'o dyn Fn(Id) -> Solidity) -> Self {
        Self { surfaces: Some(surfaces), ..self }
    }

    pub(super) fn surface(&self, id: Id) -> Solidity {
        self.surfaces.map_or(Solidity::Solid, |surfaces| surfaces(id))
    }

    pub(super) fn is_one_way(&self, id: Id) -> bool {
        matches!(self.surface(id), Solidity::OneWay(_))
    }
}

impl<'o> From<Filter<'o>> for Obstacles<'o> {
    fn from(filter: Filter<'o>) -> Self {
        Self::new(filter)
    }
}

impl fmt::Debug for Obstacles<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Obstacles")
            .field("filter", &self.filter)
            .field("has_surfaces", &self.surfaces.is_some())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Obstacles<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        let fields = (self.filter, self.surfaces.is_some());
        defmt::write!(f, "Obstacles(filter, has_surfaces) = {}", fields);
    }
}
