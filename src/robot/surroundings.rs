//! What is around a robot: a scene and loose obstacles, asked as one.

use core::fmt;

use crate::{
    Body, Capsule, Filter, Id, MAX_ERROR, Placed, Proximity, Real, Scene, Shape, Sphere, Storage,
};

/// A scene of any storage. Firmware that never calls `with_scene` links none of it.
pub(super) trait AnyScene {
    fn first_overlap(&self, body: &Body<'_>, filter: Filter<'_>) -> Option<Id>;
    fn closest(&self, body: &Body<'_>, reach: Real, filter: Filter<'_>) -> Option<Proximity>;
}

impl<S: Storage> AnyScene for Scene<S> {
    fn first_overlap(&self, body: &Body<'_>, filter: Filter<'_>) -> Option<Id> {
        self.overlapping(body, filter, &mut [Id(0)]).first().copied()
    }

    fn closest(&self, body: &Body<'_>, reach: Real, filter: Filter<'_>) -> Option<Proximity> {
        self.nearest(body, reach, filter)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub scene: Option<&'a dyn AnyScene>,
    pub mask: u32,
    pub obstacles: &'a [(Id, Placed<'a>)],
}

impl Surroundings<'_> {
    pub const NONE: Self = Self { scene: None, mask: u32::MAX, obstacles: &[] };

    pub fn is_empty(&self) -> bool {
        self.scene.is_none() && self.obstacles.is_empty()
    }

    /// The nearest thing within `reach` whose id `counts`. Ties go to the lowest id.
    pub fn closest(
        &self,
        body: &Body<'_>,
        reach: Real,
        counts: &dyn Fn(Id) -> bool,
    ) -> Option<Proximity> {
        let mut best = self.scene.and_then(|scene| scene.closest(body, reach, self.filter(counts)));
        for (id, obstacle) in self.obstacles {
            if counts(*id)
                && let Some(found) = obstacle.nearest(body, reach)
                && best.is_none_or(|best| (found.distance, *id) < (best.distance, best.id))
            {
                best = Some(found.with_id(*id));
            }
        }
        best
    }

    /// The lowest id that `counts` among the things within `gap` of `body`.
    pub fn first_within(
        &self,
        body: &Body<'_>,
        gap: Real,
        counts: &dyn Fn(Id) -> bool,
    ) -> Option<Id> {
        let loose = (self.obstacles.iter())
            .filter(|(id, obstacle)| counts(*id) && are_within(obstacle, body, gap))
            .map(|(id, _)| *id);
        let in_scene = self.scene.and_then(|scene| {
            if let Some(grown) = grown(body, gap) {
                return scene.first_overlap(&grown, self.filter(counts));
            }
            // Each round finds a lower id, so there are no more rounds than colliders.
            let mut first = None;
            while let Some(found) = scene.closest(
                body,
                gap + MAX_ERROR,
                self.filter(&|id| counts(id) && first.is_none_or(|first| id < first)),
            ) {
                first = Some(found.id);
            }
            first
        });
        loose.chain(in_scene).min()
    }

    fn filter<'f>(&self, counts: &'f dyn Fn(Id) -> bool) -> Filter<'f> {
        Filter::ALL.with_mask(self.mask).skip_sensors().with_predicate(counts)
    }
}

impl fmt::Debug for Surroundings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Surroundings")
            .field("has_scene", &self.scene.is_some())
            .field("mask", &self.mask)
            .field("obstacles", &self.obstacles)
            .finish()
    }
}

/// True whenever the gap between two shapes is at most `gap`.
pub(super) fn are_within(a: &Placed<'_>, b: &Body<'_>, gap: Real) -> bool {
    // An overlap test stops at the first separating direction and never works out a depth.
    match grown(b, gap) {
        Some(grown) => a.overlaps(grown),
        None => a.nearest(b, gap + MAX_ERROR).is_some(),
    }
}

/// The body thickened all round, if it is a kind that links commonly have and it stays in the world.
fn grown<'a>(body: &Body<'a>, by: Real) -> Option<Body<'a>> {
    if by == Real::ZERO {
        return Some(*body);
    }
    let radius = body.shape().rounding() + by;
    let shape = match body.shape() {
        Shape::Sphere(_) => Sphere::new(radius).map(Shape::from),
        Shape::Capsule(capsule) => Capsule::new(capsule.half_height(), radius).map(Shape::from),
        Shape::Cuboid(cuboid) => cuboid.rounded(radius).map(Shape::from),
        Shape::Cylinder(cylinder) => cylinder.rounded(radius).map(Shape::from),
        Shape::Hull(hull) => hull.rounded(radius).map(Shape::from),
        Shape::Triangle(_)
        | Shape::Cone(_)
        | Shape::Plane(_)
        | Shape::Mesh(_)
        | Shape::Heightfield(_)
        | Shape::Compound(_)
        | Shape::Voxels(_)
        | Shape::Terrain(_)
        | Shape::Scaled(_)
        | Shape::Points(_) => return None,
    };
    Body::new(shape.ok()?, body.pose()).ok()
}
