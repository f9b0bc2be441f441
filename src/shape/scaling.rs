//! Giving a shape a scale.

use super::scaled::Stretch;
use super::{Element, Form, Parts, Scaled, Shape};
use crate::convex::{Convex, Core};
use crate::feature::ScaleOn;
use crate::math::{Scale, exact};
use crate::narrow::Tolerance;
use crate::{
    Capsule, Compound, Cone, Cuboid, Cylinder, Error, Plane, Pose, Real, ScaleError, Sphere,
    Triangle, Vec3, WORLD_RADIUS,
};

const WORLD: u32 = WORLD_RADIUS.to_bits() as u32;

impl<'a> Shape<'a> {
    /// The shape with each of its own axes multiplied by a factor. A negative one mirrors it, and its
    /// fronts still face out.
    ///
    /// Cooked geometry becomes a [`Scaled`] instance, which shares its bytes. A shape that is a few
    /// numbers becomes another of its kind. The scale of an instance is multiplied.
    ///
    /// ```
    /// use samehit::{MeshBuilder, Shape, vec3};
    /// let corners = [vec3!(0, 0, 0), vec3!(0, 0, 1), vec3!(1, 0, 0)];
    /// let bytes = MeshBuilder::new(&corners, &[[0, 1, 2]]).build()?;
    /// let tile = Shape::from_bytes(&bytes)?;
    /// let long = tile.scaled(vec3!(-8, 1, 2))?;
    /// assert_eq!((long.bounds().unwrap().min, long.key()), (vec3!(-8, 0, 0), tile.key()));
    /// # Ok::<(), samehit::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Scale`] says why the shape cannot take it. [`Error::FeatureOff`] without `scale`.
    pub fn scaled(self, factors: Vec3) -> Result<Self, Error> {
        let scale = Scale::new(factors)?;
        match self {
            Self::Scaled(scaled) => {
                scaled.unscaled().at_scale(scaled.stretch().scale.then(&scale)?)
            }
            _ => self.at_scale(scale),
        }
    }

    /// For a shape that has no scale yet.
    pub(super) fn at_scale(self, scale: Scale) -> Result<Self, Error> {
        if scale.bits() == [Real::ONE.to_bits(); 3] {
            return Ok(self);
        }
        self.check_kind_for(&scale)?;
        let reaches = self.bounds().map_or([0; 3], |it| scale.fine(it.far_corner().to_bits()).0);
        if reaches.iter().any(|fine| fine.abs() > WORLD_RADIUS.fine()) {
            return Err(ScaleError::TooLarge.into());
        }
        let Some(store) = self.store() else {
            return self.primitive_at(&scale).map_err(|_| ScaleError::TooLarge.into());
        };
        let on = ScaleOn::check()?;
        let instance = |reach| {
            Self::Scaled(Scaled::trusted(
                store,
                Stretch { scale, rounding: self.rounding(), reach },
                on,
            ))
        };
        let reach = instance(0).reach_after(self.reach(), &scale);
        if reach <= WORLD { Ok(instance(reach)) } else { Err(ScaleError::TooLarge.into()) }
    }

    fn check_kind_for(&self, scale: &Scale) -> Result<(), ScaleError> {
        match self.form() {
            Form::Convex(convex) if convex.is_round() && !scale.is_even() => {
                Err(ScaleError::UnevenOnRound)
            }
            Form::Convex(_) if matches!(self, Self::Cone(_)) && scale.bits()[1] < 0 => {
                Err(ScaleError::MirroredCone)
            }
            Form::Convex(convex) => check_hull(&convex.core, scale),
            Form::Plane(_) | Form::Surface(_) => Ok(()),
            Form::Parts(Parts::Compound(compound, _)) => check_parts(&compound, scale),
            Form::Parts(Parts::Points(_)) => Err(ScaleError::Points),
            Form::Parts(Parts::Voxels(voxels, _)) => voxels
                .cells(Some(*scale))
                .are_wide_enough()
                .then_some(())
                .ok_or(ScaleError::CellsTooSmall),
        }
    }

    /// The reach of an instance, given that of its geometry. Its pieces are read only if a bound
    /// leaves open which side of a limit it is on.
    fn reach_after(&self, reach: u32, scale: &Scale) -> u32 {
        let Some(bounds) = self.bounds() else { return 0 };
        if self.is_editable_kind() {
            return bounds.far_corner().reach();
        }
        let most = bounds.reach_at_scale(reach, scale);
        let shrunk =
            ((u64::from(reach) * scale.least() as u64) >> exact::FINE).min(most.into()) as u32;
        let least = shrunk.saturating_sub(8 + (scale.least() >> (exact::FINE - 2)) as u32);
        if ![Tolerance::TIGHT_REACH, WORLD].iter().any(|limit| (least..most).contains(limit)) {
            return most;
        }
        let reach_of = |slot| match self.element(slot) {
            Element::Convex(part) => part.reach(),
            Element::Plane(_) => 0,
        };
        self.slots().map(reach_of).max().unwrap_or(0)
    }

    fn primitive_at(&self, scale: &Scale) -> Result<Self, Error> {
        match self.form() {
            Form::Convex(convex) => match (self, Self::of_convex(&convex.scaled(scale))?) {
                (Self::Capsule(_), Self::Sphere(ball)) => {
                    Ok(Capsule::new(Real::ZERO, ball.radius())?.into())
                }
                (_, shape) => Ok(shape),
            },
            Form::Plane(normal) => {
                Ok(Plane::new(scale.normal(exact::widen(normal.to_bits())).unwrap_or(normal))
                    .into())
            }
            Form::Surface(_) | Form::Parts(_) => Ok(*self),
        }
    }

    /// The piece in a slot as a shape of its own, for queries within the crate: a hull keeps its scale.
    pub(crate) fn piece_as_shape(&self, slot: u32) -> Option<(Self, Pose)> {
        let Element::Convex(part) = self.element(slot) else { return None };
        Some((Self::of_convex(&part.convex).ok()?, part.pose))
    }

    fn of_convex(convex: &Convex<'a>) -> Result<Self, Error> {
        let (half, radius) = (convex.core.bounds().max, Real::from_bits(convex.radius));
        Ok(match convex.core {
            Core::Point => Sphere::new(radius)?.into(),
            Core::Segment(_) => Capsule::new(half.y, radius)?.into(),
            Core::Cuboid(_) => Cuboid::new(half)?.rounded(radius)?.into(),
            Core::Triangle(corners) => {
                Triangle::new(corners.map(Vec3::from_bits))?.rounded(radius)?.into()
            }
            Core::Curved(it) if it.pointed => Cone::new(half.y, half.x)?.rounded(radius)?.into(),
            Core::Curved(_) => Cylinder::new(half.y, half.x)?.rounded(radius)?.into(),
            Core::Hull(hull) => hull.rounded(radius)?.into(),
        })
    }
}

/// A compound's hull may have a scale of its own.
fn check_hull(core: &Core, scale: &Scale) -> Result<(), ScaleError> {
    let own = if let Core::Hull(hull) = core { hull.scale() } else { None };
    match own.map(|own| own.then(scale)) {
        Some(Err(Error::Scale(error))) => Err(error),
        _ => Ok(()),
    }
}

fn check_parts(compound: &Compound, scale: &Scale) -> Result<(), ScaleError> {
    if scale.is_even() && !compound.has_scaled_parts() {
        return Ok(());
    }
    (0..compound.len()).try_for_each(|number| match compound.convex_part(number) {
        part if scale.is_even() => check_hull(&part.convex.core, scale),
        part if part.convex.is_round() => Err(ScaleError::UnevenOnRoundPart(number)),
        part if !part.pose.rotation.is_identity() => Err(ScaleError::UnevenOnTurnedPart(number)),
        part => check_hull(&part.convex.core, scale),
    })
}
