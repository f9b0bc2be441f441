//! The contacts that a solver should get. A body meets all static colliders as one piece of ground.

use core::borrow::Borrow;

use super::{Collider, Filter, Scene, Storage};
use crate::query::{Colliders, Merger};
use crate::{Aabb, Body, Found, Id, Manifold, Placed, Real, Vec3, WORLD_RADIUS};

impl<S: Storage> Scene<S> {
    /// [`contacts`](Self::contacts) for a solver: one manifold for each normal of a pair of
    /// colliders, and none on a face or an edge that a neighbouring piece covers. That piece may be
    /// of the same collider, or of another if both are static.
    ///
    /// One moving collider's manifolds at a time are merged in the buffer, which needs room for them.
    pub fn merged_contacts<'b>(
        &self,
        margin: Real,
        manifolds: &'b mut [Manifold],
    ) -> Found<'b, Manifold> {
        let mut merger = Merger::new(manifolds);
        let is_moving =
            |it: &Collider<S::Geometry>| it.is_enabled && !it.is_static && !it.is_sensor;
        for (id, collider) in self.iter_own().filter(|(_, collider)| is_moving(collider)) {
            let is_paired = |other_id, other: &Collider<S::Geometry>| {
                (other.is_static || other_id > id) && collider.pairs_with(other)
            };
            merger.add_group(|group| {
                let (body, is_first) = (collider.placed(), |other| id < other);
                self.each_exposed(
                    &body,
                    margin,
                    Filter::ALL,
                    &is_paired,
                    &is_first,
                    &mut |other, it| {
                        group.push(it.with_ids(id.min(other), id.max(other)));
                    },
                );
            });
        }
        merger.finish()
    }

    /// The same for a body, as [`contacts_with`](Self::contacts_with) has it: the collider is `a`.
    ///
    /// ```
    /// use samehit::{Body, Collider, Cuboid, Dir, Filter, FixedScene, Id, Manifold, Vec3, real, vec3};
    /// let (tile, mut scene) = (Cuboid::new(vec3!(0.5, 0.5, 0.5))?, FixedScene::<2>::new());
    /// for x in [0, 1] {
    ///     let place = Vec3::from_ints(x, 0, 0);
    ///     scene.insert(Id(x as u32), Collider::new(tile).at(place).with_static(true))?;
    /// }
    /// // It is sunk deeper than it reaches into the second tile, whose side would stop it.
    /// let block = Body::new(tile, vec3!(0.005, 0.99, 0))?;
    /// let mut buffer = [Manifold::EMPTY; 8];
    /// let found = scene.merged_contacts_with(block, real!(0.02), Filter::ALL, &mut buffer);
    /// assert!(found.len() == 2 && found.iter().all(|manifold| manifold.normal == Dir::Y));
    /// # Ok::<(), samehit::Error>(())
    /// ```
    pub fn merged_contacts_with<'q, 'b>(
        &self,
        body: impl Borrow<Body<'q>>,
        margin: Real,
        filter: Filter,
        manifolds: &'b mut [Manifold<Id, ()>],
    ) -> Found<'b, Manifold<Id, ()>> {
        let mut merger = Merger::new(manifolds);
        merger.add_group(|group| {
            self.each_exposed(
                body.borrow(),
                margin,
                filter,
                &|_, _| true,
                &|_| false,
                &mut |id, it| {
                    group.push(it.with_ids(id, ()));
                },
            );
        });
        merger.finish()
    }

    /// Visits the manifolds of `body` with the solid colliders that it is paired with, in any order.
    /// It is `a` for those that `is_first` accepts.
    fn each_exposed(
        &self,
        body: &Placed,
        margin: Real,
        filter: Filter,
        is_paired: &dyn Fn(Id, &Collider<S::Geometry>) -> bool,
        is_first: &dyn Fn(Id) -> bool,
        visit: &mut dyn FnMut(Id, &Manifold<()>),
    ) {
        let filter = filter.skip_sensors();
        // A surface or a plane is itself the ground of whatever it meets.
        let is_ground =
            |collider: &Collider<S::Geometry>| collider.is_static && body.precedence() == 0;
        let around = body.bounds().unwrap_or(Aabb::around(Vec3::ZERO, Vec3::splat(WORLD_RADIUS)));
        let around = around.grown(margin.max(Real::ZERO));
        let mut has_ground = false;
        self.all_around(&around, &filter, |id, collider| {
            if !is_paired(id, collider) {
                return true;
            }
            if is_ground(collider) {
                has_ground = true;
            } else if is_first(id) {
                body.each_exposed_with(&collider.placed(), margin, &mut |it| visit(id, it));
            } else {
                collider.placed().each_exposed_with(body, margin, &mut |it| visit(id, it));
            }
            true
        });
        let ground = Colliders {
            around: &|bounds, visit| {
                self.all_around(bounds, &filter, |id, collider| {
                    if is_ground(collider) && is_paired(id, collider) {
                        visit(id, &collider.placed());
                    }
                    true
                });
            },
        };
        if has_ground {
            ground.each_exposed(body, margin, is_first, visit);
        }
    }
}
