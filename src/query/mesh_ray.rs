//! A ray against a mesh alone, for a program that is to link no other shape.

use core::borrow::Borrow;

use super::local_ray::{hit_at, on_triangle};
use super::{Ray, RayHit};
use crate::math::exact;
use crate::narrow::Crossing;
use crate::small::Trail;
use crate::spatial::{Cast, Reach};
use crate::{Mesh, PieceId, Real};

impl Mesh<'_> {
    /// The ray's first hit, with the mesh at the origin and not turned.
    ///
    /// It is the answer of [`Placed::raycast`](crate::Placed::raycast), which is quicker on a host.
    /// But that serves any shape, so this takes a fraction of its flash.
    pub fn raycast(&self, ray: impl Borrow<Ray>) -> Option<RayHit<()>> {
        self.first_hit(ray.borrow())
    }

    fn first_hit(&self, ray: &Ray) -> Option<RayHit<()>> {
        let Ray { path, is_empty: false, skips_back_faces } = ray else { return None };
        let (mut best, mut limit) = (None::<(u32, Crossing)>, Real::MAX);
        self.cast(
            &Cast::segment(path.from, path.to),
            Reach::ALL,
            Trail::NONE,
            |[a, b, c], slot| {
                let sides = &mut [
                    exact::sub(a.to_bits(), path.from.to_bits()),
                    b.steps_from(*a),
                    c.steps_from(*a),
                ];
                let mut crossing = Crossing::BLANK;
                if !crossing.find(&path.span(), sides) || crossing.back_face && *skips_back_faces {
                    return Some(Reach::ALL);
                }
                let distance = path.distance(crossing.time);
                let wins_tie = |&(other, _): &_| self.label(slot).0 < self.label(other).0;
                if distance < limit || distance == limit && best.as_ref().is_none_or(wins_tie) {
                    (best, limit) = (Some((slot, crossing)), distance);
                }
                Some(path.reach_past(crossing.time, distance))
            },
        );
        let (slot, crossing) = best.as_ref()?;
        let (triangle, material) = self.label(*slot);
        let piece = PieceId { part: None, triangle: Some(triangle), material };
        Some(on_triangle(hit_at(path, crossing.time, piece), path, crossing, |normal| normal))
    }
}
