//! What meshes and heightfields both say of their triangles.

use crate::spatial::Radius;
use crate::{Aabb, Vec3};

/// One triangle of a mesh or a heightfield, in that shape's own frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Facet {
    /// The number that hits report: for a mesh, its place in the input.
    pub triangle: u32,
    /// Its corners, counter-clockwise seen from the front.
    pub corners: [Vec3; 3],
    /// Its material.
    pub material: u16,
}

impl Facet {
    pub(super) fn new(corners: [Vec3; 3], (triangle, material): (u32, u16)) -> Self {
        Self { triangle, corners, material }
    }
}

/// The least box around a triangle, with no loop or branch.
pub(super) fn bounds_of([a, b, c]: &[Vec3; 3]) -> Aabb {
    let (a, b, c) = (a.to_bits(), b.to_bits(), c.to_bits());
    let (min, max) = (|i: usize| a[i].min(b[i]).min(c[i]), |i: usize| a[i].max(b[i]).max(c[i]));
    Aabb::new(Vec3::from_bits([min(0), min(1), min(2)]), Vec3::from_bits([max(0), max(1), max(2)]))
}

/// A visitor that passes on only the triangles whose boxes overlap `query`.
pub(super) fn if_touching(
    query: &Aabb,
    visit: impl FnMut(&[Vec3; 3], u32) -> Option<()>,
) -> impl FnMut(&[Vec3; 3], u32) -> Option<()> {
    culling((), |corners, ()| bounds_of(corners).overlaps(query), visit)
}

/// The same for those whose boxes are within the radius of `query`.
pub(super) fn if_near(
    query: &Aabb,
    radius: Radius,
    visit: impl FnMut(&[Vec3; 3], u32) -> Option<Radius>,
) -> impl FnMut(&[Vec3; 3], u32) -> Option<Radius> {
    culling(radius, |corners, radius| radius.spans(&bounds_of(corners), query), visit)
}

/// A visitor that passes on the triangles that `matter` within the least limit so far, and gives that limit.
pub(super) fn culling<L: Copy + Ord>(
    mut limit: L,
    matter: impl Fn(&[Vec3; 3], L) -> bool,
    mut visit: impl FnMut(&[Vec3; 3], u32) -> Option<L>,
) -> impl FnMut(&[Vec3; 3], u32) -> Option<L> {
    #[inline(always)]
    move |corners, slot| {
        if matter(corners, limit) {
            limit = limit.min(visit(corners, slot)?);
        }
        Some(limit)
    }
}
