//! What holds for all bodies, and how two surfaces meet.

use super::numbers::geometric_mean;
use super::packed::packed_fields;
use crate::{DynamicsError, Error, Real, Vec3, real, vec3};

/// Gravity and the length of a tick. Units are metres, kilograms and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Settings {
    /// The acceleration of a falling body. At most 1,000 long.
    pub gravity: Vec3,
    /// Ticks a second, from 15 to 1,000.
    pub hz: u32,
    /// Substeps a tick, from 1 to 16. More make stacks and joints stiffer.
    pub substeps: u32,
}

packed_fields!(Settings: gravity, hz, substeps);

impl Settings {
    /// Earth's gravity along -Y, and 60 ticks a second of four substeps.
    pub const DEFAULT: Self = Self { gravity: vec3!(0, -9.81, 0), hz: 60, substeps: 4 };

    /// Sets the [`gravity`](Self::gravity).
    #[must_use]
    pub const fn with_gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// Sets [`hz`](Self::hz), and as many substeps as make at least 240 a second.
    #[must_use]
    pub const fn with_hz(self, hz: u32) -> Self {
        Self { hz, substeps: if hz == 0 { 1 } else { 240u32.div_ceil(hz) }, ..self }
    }

    /// Sets the [`substeps`](Self::substeps).
    #[must_use]
    pub const fn with_substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        require(
            (15..=1000).contains(&self.hz) && (1..=16).contains(&self.substeps),
            DynamicsError::Rate,
        )?;
        require(self.gravity.length() <= real!(1000), DynamicsError::Gravity)
    }

    pub(super) fn ticks(&self) -> i64 {
        self.hz.into()
    }

    /// Substeps a second.
    pub(super) fn rate(&self) -> i64 {
        i64::from(self.hz * self.substeps)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

pub(super) fn require(is_so: bool, error: DynamicsError) -> Result<(), Error> {
    if is_so { Ok(()) } else { Err(error.into()) }
}

/// How a surface grips and bounces. Two that touch have the geometric mean of their frictions and
/// the greater of their restitutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Material {
    friction: Real,
    restitution: Real,
}

packed_fields!(Material: friction, restitution);

impl Material {
    /// A friction of 0.5, and no bounce.
    pub const DEFAULT: Self = Self { friction: Real::HALF, restitution: Real::ZERO };

    /// The material with these coefficients.
    ///
    /// # Errors
    /// If the friction is not from 0 to 16, or the restitution not from 0 to 1.
    pub fn new(friction: Real, restitution: Real) -> Result<Self, Error> {
        require((Real::ZERO..=real!(16)).contains(&friction), DynamicsError::Friction(friction))?;
        let is_share = (Real::ZERO..=Real::ONE).contains(&restitution);
        require(is_share, DynamicsError::Restitution(restitution))?;
        Ok(Self { friction, restitution })
    }

    /// Coulomb's coefficient, at rest and in motion alike.
    pub const fn friction(&self) -> Real {
        self.friction
    }

    /// The share of its speed that an impact of more than 0.5 m/s gives back.
    pub const fn restitution(&self) -> Real {
        self.restitution
    }

    pub(super) fn against(self, other: Self) -> Self {
        let [a, b] = [self, other].map(|it| i64::from(it.friction.to_bits()));
        let friction = if a == b { a } else { geometric_mean(a, b) };
        let restitution = self.restitution.max(other.restitution);
        Self { friction: Real::from_bits(friction as i32), restitution }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::DEFAULT
    }
}
