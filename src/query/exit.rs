//! Where a ray leaves a solid.

use core::borrow::Borrow;

use super::local_ray::LocalRay;
use super::{Ray, RayHit};
use crate::shape::Form;
use crate::spatial::Reach;
use crate::{MAX_ERROR, Placed, Real};

impl Placed<'_> {
    /// How far from its start the ray leaves the solid, after one of its hits on this shape. `None`
    /// if it ends inside.
    ///
    /// Parts, points and cells that touch or overlap along the ray are one solid. A mesh or a heightfield
    /// is left through the back of a triangle.
    ///
    /// ```
    /// use samehit::{Cuboid, Dir, Placed, Ray, Vec3, real, vec3};
    /// let wall = Placed::new(Cuboid::new(vec3!(0.25, 5, 5))?, vec3!(10, 0, 0))?;
    /// let shot = Ray::new(Vec3::ZERO, Dir::X, real!(100));
    /// let hit = wall.raycast(shot).unwrap();
    /// assert_eq!((hit.distance, wall.ray_exit(shot, &hit)), (real!(9.75), Some(real!(10.25))));
    /// # Ok::<(), samehit::Error>(())
    /// ```
    pub fn ray_exit<I>(&self, ray: impl Borrow<Ray>, hit: &RayHit<I>) -> Option<Real> {
        let ray = Ray { skips_back_faces: false, ..*ray.borrow() };
        let forward = LocalRay::new(self, &ray)?;
        match self.shape.form() {
            Form::Surface(_) => out_of_surface(&ray, &forward, hit.distance),
            Form::Convex(_) | Form::Plane(_) | Form::Parts(_) => {
                out_of_solids(&ray, &forward, hit.distance)
            }
        }
    }
}

fn out_of_surface(ray: &Ray, forward: &LocalRay, entry: Real) -> Option<Real> {
    let mut exit = None::<Real>;
    forward.walk_any_shape(Reach::ALL, &mut |found| {
        let distance = ray.path.distance(found.time());
        if found.is_from_behind() && distance >= entry {
            exit = Some(exit.map_or(distance, |exit| exit.min(distance)));
        }
        Some(exit.map_or(Reach::ALL, |exit| ray.reach_at(exit)))
    });
    exit
}

/// The way out of a convex piece is the way into it from the other end. Each round goes on to the
/// farthest exit of the pieces that have begun, so there are at most as many rounds as pieces.
fn out_of_solids(ray: &Ray, forward: &LocalRay, entry: Real) -> Option<Real> {
    let (backward, mut exit) = (forward.reversed(), entry);
    loop {
        let (reached, mut ends_inside) = (exit, false);
        forward.walk_pieces(Reach::ALL, &mut |found| {
            if ray.path.distance(found.time()) > exit + MAX_ERROR {
                return Some(ray.reach_at(exit + MAX_ERROR));
            }
            backward.visit_solid(found.slot, &mut |back| {
                ends_inside |= back.started_inside();
                exit = exit.max(ray.path.distance(back.time().rest()));
                None
            });
            Some(Reach::ALL)
        });
        if ends_inside || exit == reached {
            return (!ends_inside).then_some(exit);
        }
    }
}
