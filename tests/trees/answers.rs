//! Every query at once, so that two surfaces can be compared bit for bit.

use samehit::{
    Aabb, Angle, Body, Capsule, Cuboid, Dir, Flight, Impact, Manifold, Placed, Pose, Proximity,
    Ray, RayHit, Real, Rotation, Shape, Sphere, Sweep, SweepHit, Turns, Vec3,
};

use crate::support::Random;

/// A segment, and a convex shape that moves along it.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub from: Vec3,
    pub to: Vec3,
    pub shape: Shape<'static>,
    pub rotation: Rotation,
    pub size: Real,
}

#[derive(Debug, PartialEq)]
pub struct Answers {
    pub ray: Option<RayHit<()>>,
    front_ray: Option<RayHit<()>>,
    all_rays: (Vec<RayHit<()>>, bool),
    sweep: Option<SweepHit<()>>,
    all_sweeps: (Vec<SweepHit<()>>, bool),
    impact: Option<Impact<()>>,
    nearest: [Option<Proximity<()>>; 3],
    contacts: (Vec<Manifold<()>>, bool),
    /// Any ray, any sweep, overlap, containment.
    facts: [bool; 4],
}

impl Probe {
    pub fn new(from: Vec3, to: Vec3, size: Real, variety: usize) -> Self {
        let shape = match variety % 3 {
            0 => Sphere::new(size).unwrap().into(),
            1 => Capsule::new(size, size).unwrap().into(),
            _ => Cuboid::new(Vec3::splat(size)).unwrap().into(),
        };
        Self { from, to, shape, rotation: turn(variety / 3), size }
    }

    /// Probes whose ends are corners of the surface, near them, or anywhere in its bounds.
    pub fn scattered(corners: &[Vec3], size: Real, count: usize) -> Vec<Self> {
        let (bounds, mut random) = (Aabb::from_points(corners.iter().copied()), Random(7));
        let mut end = || match (random.below(3), corners[random.below(corners.len())]) {
            (0, corner) => corner,
            (1, corner) => {
                corner + random.between(Vec3::splat(-size - size), Vec3::splat(size + size))
            }
            _ => random.between(bounds.min, bounds.max),
        };
        (0..count).map(|variety| Self::new(end(), end(), size, variety)).collect()
    }

    pub fn ray(&self) -> Ray {
        Ray::between(self.from, self.to)
    }

    pub fn body(&self) -> Body<'static> {
        Body::new(self.shape, Pose::new(self.from, self.rotation)).unwrap()
    }

    pub fn answers(&self, surface: &Placed) -> Answers {
        let (ray, body, motion) = (self.ray(), self.body(), self.to - self.from);
        let sweep = Sweep::new(body, motion).unwrap();
        let flight = Flight::new(body, motion, Dir::Y, Turns::from_bits(1 << 28)).unwrap();
        let (mut rays, mut sweeps) = ([RayHit::EMPTY; 16], [SweepHit::EMPTY; 16]);
        let mut manifolds = [Manifold::EMPTY; 16];
        let rays = surface.raycast_all(ray, &mut rays);
        let sweeps = surface.sweep_all(sweep, &mut sweeps);
        let contacts = surface.contacts_with(body, self.size, &mut manifolds);
        Answers {
            ray: surface.raycast(ray),
            front_ray: surface.raycast(ray.skip_back_faces()),
            all_rays: (rays.to_vec(), rays.overflowed()),
            sweep: surface.sweep(sweep),
            all_sweeps: (sweeps.to_vec(), sweeps.overflowed()),
            impact: surface.impact(flight),
            nearest: [
                surface.nearest(body, Real::MAX),
                surface.nearest(body, self.size),
                surface.project(self.to, Real::MAX),
            ],
            contacts: (contacts.to_vec(), contacts.overflowed()),
            facts: [
                surface.raycast_any(ray),
                surface.sweep_any(sweep),
                surface.overlaps(body),
                surface.contains(self.to),
            ],
        }
    }
}

/// No turn for even numbers, and one about a slanted axis for odd ones.
pub fn turn(variety: usize) -> Rotation {
    let angle = Angle::from_bits((variety as u32 % 2 * variety as u32).wrapping_mul(0x9E37_79B9));
    Rotation::from_axis_angle(Dir::from_bits([1, 2, 3]).unwrap(), angle)
}

/// The lines up to the first that differs.
fn difference(found: &Answers, expected: &Answers) -> String {
    let [found, expected] = [found, expected].map(|answers| format!("{answers:#?}"));
    let same = found.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
    let excerpt = |text: &str| {
        text.lines().take(same + 1).skip(same.saturating_sub(12)).map(str::trim).collect::<String>()
    };
    format!("found {}\nexpected {}", excerpt(&found), excerpt(&expected))
}

/// A mesh has a ray query of its own.
fn assert_alike_unplaced(shape: &Shape, ray: Ray) {
    let Shape::Mesh(mesh) = shape else { return };
    let placed = Placed::new(*shape, Pose::IDENTITY).unwrap();
    for ray in [ray, ray.skip_back_faces()] {
        assert_eq!(mesh.raycast(ray), placed.raycast(ray), "{ray:?}");
    }
}

/// Asserts that every shape gives the answers of the first. Gives how many rays hit.
pub fn assert_alike(shapes: &[Shape], pose: Pose, probes: &[Probe]) -> usize {
    let placed: Vec<_> = shapes.iter().map(|&shape| Placed::new(shape, pose).unwrap()).collect();
    let hits = probes.iter().filter(|probe| {
        shapes.iter().for_each(|shape| assert_alike_unplaced(shape, probe.ray()));
        let expected = probe.answers(&placed[0]);
        for other in &placed[1..] {
            let found = probe.answers(other);
            let shape = other.shape();
            assert!(found == expected, "{shape:?} {probe:?}\n{}", difference(&found, &expected));
        }
        expected.ray.is_some()
    });
    hits.count()
}
