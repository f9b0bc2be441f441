//! What a game says about a body, and what the state holds of it.

use super::inertia::{Gyration, LowerHalf, TOP_SPIN};
use super::numbers::{FINE_BITS, FINE_ONE, REAL_BITS, SPEED_BITS, Triple, product};
use super::packed::packed_fields;
use super::settings::{Material, require};
use crate::math::basis::Basis;
use crate::{DynamicsError, Error, Id, Placed, Pose, Real, Shape, Vec3, Wide, real};

/// The most that a game may ask for. Impacts may give up to twice the speed.
pub(super) const MAX_SPEED: i64 = 400 << SPEED_BITS;
const MAX_SPIN: i64 = 1000 * FINE_ONE;
pub(super) const MAX_ACCELERATION: Real = real!(30000);
const MASSES: core::ops::RangeInclusive<i64> = FINE_ONE / 1000..=1_000_000 * FINE_ONE;

/// The world's axes that a body cannot move along, or turn about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Locks {
    pub(super) travel: u8,
    pub(super) turning: u8,
}

packed_fields!(Locks: travel, turning);

impl Locks {
    /// It moves freely.
    pub const NONE: Self = Self::new([false; 3], [false; 3]);
    /// 2D, seen from the side: it moves along X and Y, and turns about Z.
    pub const PLANE_XY: Self = Self::new([false, false, true], [true, true, false]);
    /// 2D, seen from above: it moves along X and Z, and turns about Y.
    pub const PLANE_XZ: Self = Self::new([false, true, false], [true, false, true]);

    /// Whether travel along, and turning about, each of X, Y and Z is locked.
    pub const fn new(travel: [bool; 3], turning: [bool; 3]) -> Self {
        const fn bits([x, y, z]: [bool; 3]) -> u8 {
            x as u8 | (y as u8) << 1 | (z as u8) << 2
        }
        Self { travel: bits(travel), turning: bits(turning) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Heft {
    Density(Wide),
    Mass(Wide),
    Kinematic,
}

/// How a collider is to move. [`Dynamics::insert`](super::Dynamics::insert) checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct RigidBody {
    heft: Heft,
    center: Option<Vec3>,
    velocity: Vec3,
    angular_velocity: Vec3,
    material: Material,
    damping: [Real; 2],
    gravity_scale: Real,
    locks: Locks,
    can_sleep: bool,
}

impl RigidBody {
    /// A dynamic body of so many kilograms a cubic metre.
    pub fn of_density(density: impl Into<Wide>) -> Self {
        Self { heft: Heft::Density(density.into()), ..Self::kinematic() }
    }

    /// A dynamic body of so many kilograms.
    pub fn of_mass(mass: impl Into<Wide>) -> Self {
        Self { heft: Heft::Mass(mass.into()), ..Self::kinematic() }
    }

    /// A body that keeps the velocity it is given, whatever is in its way. It may be a mesh, of any
    /// size, and it turns about its origin.
    pub const fn kinematic() -> Self {
        Self {
            heft: Heft::Kinematic,
            center: None,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            material: Material::DEFAULT,
            damping: [Real::ZERO; 2],
            gravity_scale: Real::ONE,
            locks: Locks::NONE,
            can_sleep: true,
        }
    }

    /// The first velocity of its centre of mass.
    pub const fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Its first spin, in radians a second about the world's axes.
    pub const fn with_angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Its friction and restitution.
    pub const fn with_material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Speed and spin fall by a factor of e in `1 / linear` and `1 / angular` seconds.
    pub const fn with_damping(self, linear: Real, angular: Real) -> Self {
        Self { damping: [linear, angular], ..self }
    }

    /// How many times gravity pulls it, from -16 to 16.
    pub const fn with_gravity_scale(self, gravity_scale: Real) -> Self {
        Self { gravity_scale, ..self }
    }

    /// The axes that it cannot move along or turn about.
    pub const fn with_locks(self, locks: Locks) -> Self {
        Self { locks, ..self }
    }

    /// Whether it may fall asleep, as it does by default.
    pub const fn with_sleep(self, can_sleep: bool) -> Self {
        Self { can_sleep, ..self }
    }

    /// Moves the centre of mass to a point of the shape's box, in its own frame. The inertia stays.
    pub const fn with_center_of_mass(self, center: Vec3) -> Self {
        Self { center: Some(center), ..self }
    }
}

/// One body of the state. Its pose is its collider's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BodyRecord {
    pub(super) id: Id,
    /// In fine kilograms. Zero if it is kinematic.
    pub(super) mass: i64,
    pub(super) center_of_mass: Vec3,
    /// For a mass of one, in its own axes.
    pub(super) inertia: LowerHalf,
    /// From the centre of mass to its farthest point, or a little more.
    pub(super) reach: Real,
    /// The centre and the radius of a ball inside it. That centre never passes through the ground.
    pub(super) core: Vec3,
    pub(super) thickness: Real,
    pub(super) material: Material,
    pub(super) damping: [Real; 2],
    pub(super) gravity_scale: Real,
    pub(super) locks: Locks,
    pub(super) can_sleep: bool,
    /// The 16 bits of its position that lie below the collider's.
    pub(super) fine_position: [i16; 3],
    /// With [`SPEED_BITS`].
    pub(super) velocity: Triple,
    /// With [`FINE_BITS`].
    pub(super) angular_velocity: Triple,
    /// What forces and torques add in the next tick.
    pub(super) acceleration: [Vec3; 2],
    /// For how many ticks it has been slow.
    pub(super) rest: u16,
    pub(super) is_asleep: bool,
    /// The pose at which its contacts were found.
    pub(super) contact_pose: Pose,
    /// A hash of its collider and of the ground near it then. Zero if they must be found again.
    pub(super) surroundings: u32,
}

packed_fields!(BodyRecord: id, mass, center_of_mass, inertia, reach, core, thickness, material, damping,
    gravity_scale, locks, can_sleep, fine_position, velocity, angular_velocity, acceleration, rest,
    is_asleep, contact_pose, surroundings);

impl BodyRecord {
    pub(super) fn new(id: Id, placed: &Placed, body: &RigidBody) -> Result<Self, Error> {
        let (shape, locks) = (placed.shape(), body.locks);
        let bounds = shape.bounds().ok_or(Error::Unbounded)?;
        let mut record = Self {
            id,
            mass: 0,
            center_of_mass: Vec3::ZERO,
            inertia: [0; 6],
            reach: Real::ZERO,
            core: Vec3::ZERO,
            thickness: Real::ZERO,
            material: body.material,
            damping: body.damping,
            gravity_scale: body.gravity_scale,
            locks,
            can_sleep: body.can_sleep,
            fine_position: [0; 3],
            velocity: Triple::of(body.velocity, SPEED_BITS).without(locks.travel),
            angular_velocity: Triple::of(body.angular_velocity, FINE_BITS).without(locks.turning),
            acceleration: [Vec3::ZERO; 2],
            rest: 0,
            is_asleep: false,
            contact_pose: placed.pose(),
            surroundings: 0,
        };
        if body.heft != Heft::Kinematic {
            record.weigh(&shape, body.heft)?;
        }
        if let Some(center) = body.center {
            require(bounds.contains_point(center), DynamicsError::CenterOutside)?;
            record.center_of_mass = center;
        }
        let center = record.center_of_mass;
        let corner = (bounds.max - center).max(center - bounds.min).length();
        let around = Real::from_bits(shape.reach() as i32) + center.length();
        record.reach = corner.min(around).max(real!(0.01));
        if !record.is_dynamic() {
            let square = record.reach.mul_wide(record.reach).to_bits();
            record.inertia = [square, 0, square, 0, 0, square];
        }
        record.check()?;
        record.check_motion(record.velocity, record.angular_velocity)?;
        Ok(record)
    }

    fn weigh(&mut self, shape: &Shape, heft: Heft) -> Result<(), Error> {
        let sides = shape.bounds().map_or(Vec3::ZERO, |bounds| bounds.max - bounds.min);
        let (size, slack) = (sides.x.max(sides.y).max(sides.z), Real::from_bits(2));
        let fits = (real!(0.02) - slack..=real!(100) + slack).contains(&size);
        require(fits || shape.surface().is_some(), DynamicsError::Size(size))?;
        let (properties, core) = shape.weigh()?;
        let mass = match heft {
            Heft::Density(density) => properties.mass(density),
            Heft::Mass(mass) => mass,
            Heft::Kinematic => Wide::ZERO,
        };
        // A gram as a `Real` is a little less than a gram.
        let is_gram = (Wide::from(Real::ratio(1, 1000))..Wide::ratio(1, 1000)).contains(&mass);
        self.mass = if is_gram { *MASSES.start() } else { mass.to_bits() };
        require(MASSES.contains(&self.mass), DynamicsError::Mass(mass))?;
        let [[xx, ..], [yx, yy, _], [zx, zy, zz]] =
            properties.unit_inertia.map(|row| row.map(Wide::to_bits));
        // A needle's least moment must outweigh the rounding of its greatest.
        let floor = (xx + yy + zz) >> 22;
        self.inertia = [xx + floor, yx, yy + floor, zx, zy, zz + floor];
        (self.center_of_mass, self.core) = (properties.center, core);
        let surface = Placed::new(*shape, Pose::IDENTITY)?.project(core, Real::MAX);
        self.thickness = surface.map_or(Real::ZERO, |it| -it.distance).max(Real::ZERO);
        Ok(())
    }

    /// Whether a step can take it. Any record that a step leaves passes.
    pub(super) fn check(&self) -> Result<(), Error> {
        for damping in self.damping {
            require(
                (Real::ZERO..=real!(1000)).contains(&damping),
                DynamicsError::Damping(damping),
            )?;
        }
        require(self.gravity_scale.abs() <= real!(16), DynamicsError::Gravity)?;
        Material::new(self.material.friction(), self.material.restitution())?;
        let is_sound = (self.mass == 0 || MASSES.contains(&self.mass))
            && self.inertia.iter().all(|it| it.unsigned_abs() < 1 << 62)
            && self.reach > Real::ZERO
            && self.locks.travel | self.locks.turning < 8
            && self.contact_pose.position.is_in_world();
        require(is_sound, DynamicsError::Mass(Wide::from_bits(self.mass)))?;
        require(self.velocity.is_within(5 * MAX_SPEED / 2), DynamicsError::TooFast)?;
        require(self.angular_velocity.is_within(2 * TOP_SPIN), DynamicsError::SpinTooFast)
    }

    /// Whether a game may ask for this motion.
    pub(super) fn check_motion(&self, velocity: Triple, spin: Triple) -> Result<(), Error> {
        require(velocity.is_within(MAX_SPEED + (1 << (SPEED_BITS - 14))), DynamicsError::TooFast)?;
        let is_slow = spin.is_within(MAX_SPIN) && self.rim_speed(spin.length()) <= MAX_SPEED;
        require(is_slow, DynamicsError::SpinTooFast)
    }

    /// The most speed that a spin gives any point of it, with [`SPEED_BITS`].
    pub(super) fn rim_speed(&self, spin: i64) -> i64 {
        product(spin, self.reach.to_bits().into(), FINE_BITS + REAL_BITS - SPEED_BITS)
    }

    pub(super) const fn is_dynamic(&self) -> bool {
        self.mass != 0
    }

    pub(super) fn is_still(&self) -> bool {
        self.velocity == Triple::ZERO && self.angular_velocity == Triple::ZERO
    }

    pub(super) fn wake(&mut self) {
        if self.is_asleep {
            (self.is_asleep, self.rest) = (false, 0);
        }
    }

    pub(super) fn gyration(&self, basis: &Basis) -> Gyration {
        Gyration::new(&self.inertia, basis, self.locks.turning)
    }

    /// From the collider's position to the centre of mass, as a fine vector.
    pub(super) fn center_offset(&self, basis: &Basis) -> Triple {
        Triple(self.fine_position.map(i64::from))
            + Triple::of(self.center_of_mass, FINE_BITS).turned(basis)
    }
}

/// Where the body with this id is in a list by ascending id. It is found at once if the ids have no gaps.
#[inline]
pub(super) fn find(bodies: &[BodyRecord], id: Id) -> Option<usize> {
    let (first, last) = (bodies.first()?.id, bodies.last()?.id);
    let guess = id.0.checked_sub(first.0).filter(|_| id <= last)? as usize;
    if bodies.get(guess).is_some_and(|body| body.id == id) {
        return Some(guess);
    }
    bodies.binary_search_by_key(&id, |body| body.id).ok()
}
