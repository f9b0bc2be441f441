//! What the state holds of a contact, and how its impulses pass to the one that replaces it.

use super::packed::{Packed, Sink, packed_fields};
use crate::math::exact;
use crate::small::{Sure, per_axis};
use crate::{Dir, Id, Manifold, Real, Unit, Vec3};

/// An impulse is held as the speed that it gives the lighter body in a substep. Stored, it has
/// this many fraction bits fewer than in the solver.
pub(super) const STORED_SHIFT: u32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Spot {
    /// From the body's centre of mass to the point on the other.
    pub(super) arm: Vec3,
    pub(super) gap: Real,
    pub(super) impulse: i32,
}

packed_fields!(Spot: arm, gap, impulse);

/// One to four spots. Those past the last are blank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Spots {
    len: u8,
    spots: [Spot; 4],
}

impl core::ops::Deref for Spots {
    type Target = [Spot];
    fn deref(&self) -> &[Spot] {
        self.spots.head(self.len.into())
    }
}

impl core::ops::DerefMut for Spots {
    fn deref_mut(&mut self) -> &mut [Spot] {
        self.spots.head_mut(self.len.into())
    }
}

impl Packed for Spots {
    #[cfg_attr(not(compact), inline(always))]
    fn pack(&self, sink: &mut impl Sink) {
        self.len.pack(sink);
        self.iter().for_each(|spot| spot.pack(sink));
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let len = u8::unpack(bytes).filter(|len| (1..=4).contains(len))?;
        let mut spots = Self { len, ..Self::default() };
        for spot in spots.iter_mut() {
            *spot = Spot::unpack(bytes)?;
        }
        Some(spots)
    }
}

/// One manifold, as it was at the contact poses of its bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ContactRecord {
    /// A dynamic body: of two, the one with the lower id.
    pub(super) body: Id,
    pub(super) other: Id,
    /// Whether the other collider has no body.
    pub(super) is_ground: bool,
    /// Whether the two have been reported as touching.
    pub(super) is_touching: bool,
    /// The materials of the body's piece and the other's.
    pub(super) materials: [u16; 2],
    /// From the other toward the body.
    pub(super) normal: Dir,
    /// How far ahead of its contact pose the body was put, to find where it will strike.
    pub(super) lead: Vec3,
    /// The impulses of friction: across the normal, and about it.
    pub(super) friction: [i32; 3],
    pub(super) twist: i32,
    pub(super) spots: Spots,
}

packed_fields!(ContactRecord: body, other, is_ground, is_touching, materials, normal, lead, friction, twist, spots);

impl ContactRecord {
    /// The body is `b` of the manifold, and had its centre of mass at `center` then.
    pub(super) fn new<A>(
        [body, other]: [Id; 2],
        is_ground: bool,
        manifold: &Manifold<A, ()>,
        center: Vec3,
        lead: Vec3,
    ) -> Self {
        let mut spots = Spots { len: manifold.points().len() as u8, ..Spots::default() };
        for (spot, point) in spots.iter_mut().zip(manifold.points()) {
            (spot.arm, spot.gap) = (point.point - center, point.distance);
        }
        Self {
            body,
            other,
            is_ground,
            is_touching: false,
            materials: [manifold.piece_b.material, manifold.piece_a.material],
            normal: manifold.normal,
            lead,
            friction: [0; 3],
            twist: 0,
            spots,
        }
    }

    /// Contacts are kept in this order.
    pub(super) fn pair(&self) -> u64 {
        pair_of(self.body, self.other)
    }

    /// The least gap at the contact poses.
    pub(super) fn gap(&self) -> Real {
        self.spots.iter().fold(Real::MAX, |least, spot| least.min(spot.gap))
            - self.lead.along(self.normal)
    }

    /// Hands its impulses to the one of `heirs` that faces most like it, each to the nearest spot.
    /// Flush boxes change their features with the least turn, and this way their load stays.
    pub(super) fn bequeath(&self, heirs: &mut [Self]) {
        heirs.iter_mut().for_each(|heir| heir.is_touching = self.is_touching);
        let heir = heirs.iter_mut().max_by_key(|heir| heir.normal.dot(self.normal));
        let Some(heir) = heir.filter(|heir| heir.normal.dot(self.normal) > Unit::ratio(9, 10))
        else {
            return;
        };
        for old in self.spots.iter().filter(|spot| spot.impulse > 0) {
            let distance = |spot: &&mut Spot| exact::square((spot.arm - old.arm).to_bits());
            if let Some(spot) = heir.spots.iter_mut().min_by_key(distance) {
                spot.impulse = spot.impulse.saturating_add(old.impulse);
            }
        }
        heir.friction = per_axis(|axis| heir.friction[axis].saturating_add(self.friction[axis]));
        heir.twist = heir.twist.saturating_add(self.twist);
    }
}

pub(super) fn pair_of(first: Id, second: Id) -> u64 {
    u64::from(first.0) << 32 | u64::from(second.0)
}
