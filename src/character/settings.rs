//! What a character is, apart from where it is.

use crate::{Aabb, Angle, Body, Dir, Error, Pose, Real, Rotation, Shape, Sweep, Unit, Vec3};

/// The gap that a character leaves when it stops at a surface: 64 steps. It is well above the
/// error of any query, so that rounding never puts the character into a surface.
pub const SKIN: Real = Real::from_bits(64);

/// How a character is shaped and what it can climb. It does not change as the character moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Character<'a> {
    pub(super) shape: Shape<'a>,
    pub(super) up: Dir,
    pub(super) rotation: Rotation,
    /// The cosine of the steepest slope that is ground.
    pub(super) least_flatness: Unit,
    pub(super) step_height: Real,
    pub(super) snap_distance: Real,
    pub(super) max_carry: Real,
    /// The normal of the plane that it keeps to.
    pub(super) lock: Option<Dir>,
}

impl<'a> Character<'a> {
    /// A character with +Y up that walks on slopes up to 45 degrees. It climbs no steps and does
    /// not snap to the ground until told how far, since only you know your unit.
    pub fn new(shape: impl Into<Shape<'a>>) -> Self {
        Self {
            shape: shape.into(),
            up: Dir::Y,
            rotation: Rotation::IDENTITY,
            least_flatness: Unit::ONE,
            step_height: Real::ZERO,
            snap_distance: Real::ZERO,
            max_carry: Real::MAX,
            lock: None,
        }
        .with_max_slope(Angle::ratio(1, 8))
    }

    /// Sets the direction against gravity, and turns the shape's Y axis to it.
    #[must_use]
    pub fn with_up(self, up: Dir) -> Self {
        Self { up, rotation: Rotation::between(Dir::Y, up), ..self }
    }

    /// Sets the steepest slope that counts as ground, at most 86 degrees. The character cannot
    /// walk up a steeper one, and slides down it.
    #[must_use]
    pub fn with_max_slope(self, slope: Angle) -> Self {
        // A slope of exactly this angle is ground, though its normal is rounded.
        let least = slope.cos() - Unit::ratio(1, 1 << 12);
        Self { least_flatness: least.max(Unit::ratio(1, 16)), ..self }
    }

    /// Sets the height of the tallest step that it climbs without jumping.
    #[must_use]
    pub fn with_step_height(self, height: Real) -> Self {
        Self { step_height: height.max(Real::ZERO), ..self }
    }

    /// Sets how far it follows ground that falls away under it, as on the way down stairs.
    #[must_use]
    pub fn with_snap_distance(self, distance: Real) -> Self {
        Self { snap_distance: distance.max(Real::ZERO), ..self }
    }

    /// Sets the farthest that its ground may carry it in one step. Ground that has moved farther
    /// was teleported, or is another collider with the same id, and leaves it behind. There is no
    /// limit until this is set.
    #[must_use]
    pub fn with_max_carry(self, distance: Real) -> Self {
        Self { max_carry: distance.max(Real::ZERO), ..self }
    }

    /// Keeps it in the plane with this normal, for a 2D game: no wish, slide, platform or overlap
    /// moves it along `normal`. That is exact for an axis. The normal is at a right angle to up for
    /// a game seen from the side, and along up for one seen from above.
    #[must_use]
    pub fn with_plane_lock(self, normal: Dir) -> Self {
        Self { lock: Some(normal), ..self }
    }

    /// The same character with another shape. [`change_to`](Self::change_to) moves a state over.
    #[must_use]
    pub fn with_shape(self, shape: impl Into<Shape<'a>>) -> Self {
        Self { shape: shape.into(), ..self }
    }

    /// The pose of the character's shape at `position`, for its own collider in the scene.
    pub fn pose_at(&self, position: Vec3) -> Pose {
        Pose::new(position, self.rotation)
    }

    /// Whether it can move from `position`. Returns its shape's own box.
    #[inline(never)]
    pub(super) fn check(&self, position: Vec3) -> Result<Aabb, Error> {
        Sweep::new(self.body(position)?, Vec3::ZERO)?;
        let is_square = |cos: Unit| cos.min(Unit::ONE - cos) < Unit::ratio(1, 1 << 14);
        if self.lock.is_some_and(|lock| !is_square(lock.dot(self.up).abs())) {
            return Err(Error::SlantedLock);
        }
        self.shape.bounds().ok_or(Error::Unbounded)
    }

    pub(super) fn body(&self, position: Vec3) -> Result<Body<'a>, Error> {
        Body::new(self.shape, self.pose_at(position))
    }

    pub(super) fn unlocked(&self, motion: Vec3) -> Vec3 {
        self.lock.map_or(motion, |lock| motion.reject_from(lock))
    }

    /// The level direction of `offset` that it may move in, or some such direction if there is none.
    pub(super) fn away(&self, offset: Vec3) -> Dir {
        let any = || self.lock.and_then(|lock| self.up.cross(lock));
        let way = self.unlocked(offset.reject_from(self.up)).normalize();
        way.or_else(any).unwrap_or_else(|| self.up.perpendicular())
    }
}
