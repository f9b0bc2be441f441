//! What a scene holds.

use crate::{Geometry, Id, Placed, Pose};

/// A shape at a pose, with the flags that decide what it meets.
///
/// `G` is the handle to its geometry: [`Shape`](crate::Shape) in a fixed scene, and `SharedShape`
/// in a heap scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Collider<G> {
    /// The geometry.
    pub shape: G,
    /// Where it is.
    pub pose: Pose,
    /// The layers it is on, a bit each. A query or another collider sees it if their mask has one.
    pub layers: u32,
    /// The layers it makes contact with. Both colliders of a pair must accept the other.
    pub mask: u32,
    /// Colliders of one group, such as the parts of a vehicle, ignore each other. Zero is no group.
    pub group: u32,
    /// Two static colliders never pair. A static collider may still be moved.
    pub is_static: bool,
    /// A sensor reports what overlaps it, and makes no contact points.
    pub is_sensor: bool,
    /// No query sees a disabled collider.
    pub is_enabled: bool,
}

impl<G> Collider<G> {
    /// At the origin, on all layers and in no group: it meets everything.
    pub fn new(shape: impl Into<G>) -> Self {
        Self {
            shape: shape.into(),
            pose: Pose::IDENTITY,
            layers: u32::MAX,
            mask: u32::MAX,
            group: 0,
            is_static: false,
            is_sensor: false,
            is_enabled: true,
        }
    }

    /// Sets the [`pose`](Self::pose), from a pose, a position or a rotation.
    #[must_use]
    pub fn at(self, pose: impl Into<Pose>) -> Self {
        Self { pose: pose.into(), ..self }
    }

    /// Sets the [`layers`](Self::layers).
    #[must_use]
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets the [`mask`](Self::mask).
    #[must_use]
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sets the [`group`](Self::group).
    #[must_use]
    pub fn with_group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// Sets [`is_static`](Self::is_static).
    #[must_use]
    pub fn with_static(self, is_static: bool) -> Self {
        Self { is_static, ..self }
    }

    /// Sets [`is_sensor`](Self::is_sensor).
    #[must_use]
    pub fn with_sensor(self, is_sensor: bool) -> Self {
        Self { is_sensor, ..self }
    }

    /// Sets [`is_enabled`](Self::is_enabled).
    #[must_use]
    pub fn with_enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    pub(super) fn pairs_with(&self, other: &Self) -> bool {
        (self.layers & other.mask != 0)
            & (other.layers & self.mask != 0)
            & !in_one_group(self.group, other.group)
            & !(self.is_static & other.is_static)
    }
}

impl<G: Geometry> Collider<G> {
    /// For a collider that a scene has accepted.
    #[inline]
    pub(crate) fn placed(&self) -> Placed<'_> {
        Placed::trusted(self.shape.shape(), self.pose)
    }
}

fn in_one_group(a: u32, b: u32) -> bool {
    (a == b) & (a != 0)
}

/// Which colliders a query sees. It never sees disabled ones.
///
/// ```
/// use samehit::{Filter, Id};
///
/// let not_me = |id| id != Id(7);
/// let filter = Filter::ALL.with_mask(0b11).skip_sensors().with_predicate(&not_me);
/// ```
#[derive(Clone, Copy)]
pub struct Filter<'p> {
    mask: Option<u32>,
    group: u32,
    sees_sensors: bool,
    predicate: Option<&'p dyn Fn(Id) -> bool>,
}

impl<'p> Filter<'p> {
    /// Every enabled collider, sensors too.
    pub const ALL: Self = Self { mask: None, group: 0, sees_sensors: true, predicate: None };

    /// Only colliders on at least one of these layers.
    #[must_use]
    pub const fn with_mask(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Asks as a member of `group`, and so ignores its colliders. Zero is no group.
    #[must_use]
    pub const fn with_group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// Leaves sensors out.
    #[must_use]
    pub const fn skip_sensors(self) -> Self {
        Self { sees_sensors: false, ..self }
    }

    /// Only colliders for which `predicate` is true. It replaces an earlier one.
    ///
    /// Its answer must depend on the id alone: how often it is called, and in what order, varies
    /// with the broad phase.
    #[must_use]
    pub const fn with_predicate(self, predicate: &'p dyn Fn(Id) -> bool) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// Whether a query with this filter sees the collider.
    pub fn accepts<G>(&self, id: Id, collider: &Collider<G>) -> bool {
        collider.is_enabled
            && self.mask.is_none_or(|mask| mask & collider.layers != 0)
            && !in_one_group(self.group, collider.group)
            && (self.sees_sensors || !collider.is_sensor)
            && self.predicate.is_none_or(|predicate| predicate(id))
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::ALL
    }
}

impl core::fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Filter")
            .field("mask", &self.mask)
            .field("group", &self.group)
            .field("sees_sensors", &self.sees_sensors)
            .field("has_predicate", &self.predicate.is_some())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Filter<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        let Self { mask, group, sees_sensors, predicate } = self;
        let fields = (mask, group, sees_sensors, predicate.is_some());
        defmt::write!(f, "Filter(mask, group, sees_sensors, has_predicate) = {}", fields);
    }
}
