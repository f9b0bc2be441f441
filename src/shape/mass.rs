//! The volume, centre of mass and inertia of a solid shape of one density.

use super::mass_moments::{Moments, Precise, over};
use super::{Element, Form, Shape};
use crate::math::digest_fields;
use crate::small::below;
use crate::{DynamicsError, Error, Real, Vec3, Wide};

/// Fifth powers of this fit [`Precise`], and the volume of a ball of it fits a [`Wide`].
const MAX_REACH: Real = Real::from_int(512);

/// How a solid of one density is spread, in its shape's own frame.
///
/// ```
/// use samehit::{Cuboid, Shape, Wide, vec3};
/// let plank = Shape::from(Cuboid::new(vec3!(1.5, 0.5, 1.5))?).mass_properties()?;
/// let mass = plank.mass(Wide::from_int(500));
/// assert_eq!(mass, Wide::from_int(4500));
/// assert_eq!(plank.inertia(mass)[1][1], Wide::from_int(6750));
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct MassProperties {
    /// The volume. Where parts overlap, each counts.
    pub volume: Wide,
    /// The centre of mass.
    pub center: Vec3,
    /// The inertia tensor about that centre, for a mass of one.
    pub unit_inertia: [[Wide; 3]; 3],
}

digest_fields!(MassProperties: volume, center, unit_inertia);

impl MassProperties {
    /// The mass at a density. It saturates.
    pub fn mass(&self, density: Wide) -> Wide {
        self.volume * density
    }

    /// The inertia tensor about the centre of mass, for a mass. It saturates.
    pub fn inertia(&self, mass: Wide) -> [[Wide; 3]; 3] {
        self.unit_inertia.map(|row| row.map(|entry| entry * mass))
    }
}

impl Shape<'_> {
    /// The volume, centre of mass and inertia. They are exact but for rounding, except that those of
    /// a rounded hull, triangle, cylinder or cone are summed over 12,288 facets, to within 0.3%.
    ///
    /// # Errors
    /// [`DynamicsError::NotSolid`] for a plane, a mesh, a heightfield or a shape with no volume, and
    /// [`Error::OutOfRange`] for one that reaches more than 512 units from its origin.
    pub fn mass_properties(&self) -> Result<MassProperties, Error> {
        self.weigh().map(|(properties, _)| properties)
    }

    /// Also gives the centre of the piece with the most volume.
    pub(crate) fn weigh(&self) -> Result<(MassProperties, Vec3), Error> {
        match self.form() {
            Form::Plane(_) | Form::Surface(_) => return Err(DynamicsError::NotSolid.into()),
            Form::Convex(_) | Form::Parts(_) => {}
        }
        if !self.is_within(MAX_REACH.to_bits() as u32) {
            return Err(Error::OutOfRange);
        }
        let (mut whole, mut bulkiest) = (Moments::ZERO, Moments::ZERO);
        for slot in self.slots() {
            let Element::Convex(part) = self.element(slot) else { continue };
            let piece = Moments::of(&part.convex).placed(&part.pose);
            whole = whole.plus(&piece);
            if piece.volume > bulkiest.volume {
                bulkiest = piece;
            }
        }
        let wide = |value: Precise| Wide::from_bits(round(value, 32));
        if wide(whole.volume) <= Wide::ZERO || bulkiest.volume <= Moments::ZERO.volume {
            return Err(DynamicsError::NotSolid.into());
        }
        let center = whole.center();
        let spread = |i: usize, j: usize| {
            let (i, j) = (below(i, 3), below(j, 3));
            over(whole.second[i][j], whole.volume) - center[i] * center[j]
        };
        let entry = |i: usize, j: usize| match i == j {
            true => spread((i + 1) % 3, (i + 1) % 3) + spread((i + 2) % 3, (i + 2) % 3),
            false => -spread(i.min(j), i.max(j)),
        };
        let point = |it: [Precise; 3]| Vec3::from_bits(it.map(|value| round(value, 16) as i32));
        let properties = MassProperties {
            volume: wide(whole.volume),
            center: point(center),
            unit_inertia: [0, 1, 2].map(|i| [0, 1, 2].map(|j| wide(entry(i, j)))),
        };
        Ok((properties, point(bulkiest.center())))
    }
}

/// To the nearest with so many fraction bits, saturating.
fn round(value: Precise, bits: u32) -> i64 {
    crate::math::exact::saturate_wide(((value.0.to_bits() >> (63 - bits)) + 1) >> 1)
}
