//! Pairs of shapes aimed at where collision code breaks: exact touching, parallel and nearly
//! parallel faces, slivers, shared centres, a millimetre against a kilometre, and the world's edge.

use samehit::{
    Angle, Body, Capsule, CompoundBuilder, Cone, Cuboid, Cylinder, Dir, Error, Geometry,
    HeightfieldBuilder, Hull, HullBuilder, MeshBuilder, Placed, Plane, Points, Pose, Real,
    Rotation, Shape, SharedShape, Sphere, TreeKind, Triangle, Turns, Vec3, WORLD_RADIUS,
};

use crate::Source;

const UNIT: i32 = 1 << 16;

/// A family of shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Sphere,
    Capsule,
    Box,
    Triangle,
    Hull,
    Cylinder,
    Cone,
    Compound,
    Points,
    Mesh,
    Heightfield,
    Plane,
}

impl Kind {
    /// Every family.
    pub const ALL: [Self; 12] = {
        use Kind::*;
        [
            Sphere,
            Capsule,
            Box,
            Triangle,
            Hull,
            Cylinder,
            Cone,
            Compound,
            Points,
            Mesh,
            Heightfield,
            Plane,
        ]
    };
    /// All but the plane.
    pub const BOUNDED: [Self; 11] = *Self::ALL.first_chunk().unwrap();
    /// Those that are one bounded piece.
    pub const CONVEX: [Self; 7] = *Self::ALL.first_chunk().unwrap();
}

/// Two placed shapes, and a motion, a spin and a ray to try on them.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Case {
    pub target: (SharedShape, Pose),
    pub query: (SharedShape, Pose),
    pub motion: Vec3,
    pub spin: (Dir, Turns),
    pub ray: [Vec3; 2],
    pub margin: Real,
}

impl Case {
    /// A case of these two kinds. The query is not a plane.
    pub fn new(source: &mut Source<'_>, target: Kind, query: Kind) -> Self {
        loop {
            if let Ok(case) = Maker::case(source, target, query) {
                return case;
            }
        }
    }

    /// The target.
    pub fn placed(&self) -> Placed<'_> {
        Placed::new(self.target.0.shape(), self.target.1).expect("a target in the world")
    }

    /// The query.
    pub fn body(&self) -> Body<'_> {
        Body::new(self.query.0.shape(), self.query.1).expect("a query in the world")
    }
}

struct Maker<'s, 'b> {
    source: &'s mut Source<'b>,
    /// About how many steps the shape in hand reaches along each axis.
    size: i32,
    /// Whether lengths are whole quarters of the size, so that faces and edges coincide.
    on_grid: bool,
}

impl Maker<'_, '_> {
    const SIZES: [i32; 10] =
        [UNIT, UNIT, UNIT, 4, 64, UNIT / 16, 32 * UNIT, 512 * UNIT, 576 * UNIT, 9216 * UNIT];

    fn case(source: &mut Source<'_>, target: Kind, query: Kind) -> Result<Case, Error> {
        let (size, on_grid) = (source.pick(&Self::SIZES), source.below(3) == 0);
        let mut maker = Maker { source, size, on_grid };
        let (shape, rotation) = (maker.shape(target)?, maker.rotation(Rotation::IDENTITY));
        let target = (shape, Pose::new(maker.home(), rotation));
        let placed = Placed::new(target.0.shape(), target.1)?;
        let ray = maker.ray(&placed);
        if maker.source.below(3) == 0 {
            maker.size = maker.source.pick(&Self::SIZES);
        }
        let (shape, rotation) = (maker.shape(query)?, maker.rotation(rotation));
        let small = maker.size.min(size);
        maker.size = maker.size.max(size);
        let (position, normal) = maker.beside(&placed, shape.shape(), rotation)?;
        let (position, motion) = maker.approach(position, normal, small);
        let query = (shape, Pose::new(position, rotation));
        Body::new(query.0.shape(), query.1)?;
        let spin = (
            maker.dir(),
            Turns::ratio(maker.source.within(100), maker.source.pick(&[40, 400, 40_000])),
        );
        let margin = Real::from_bits(maker.source.pick(&[0, 0, 16, small / 8]));
        Ok(Case { target, query, motion, spin, ray, margin })
    }

    fn coordinate(&mut self) -> i32 {
        if self.on_grid {
            self.source.within(4) * (self.size / 4)
        } else {
            self.source.within(self.size)
        }
    }

    /// Now and then none at all, or a sliver's.
    fn length(&mut self) -> Real {
        Real::from_bits(match self.source.below(16) {
            14 => 0,
            15 => self.source.below(40) as i32,
            _ => self.coordinate().abs(),
        })
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::from_bits([self.coordinate(), self.coordinate(), self.coordinate()])
    }

    fn jitter(&mut self, steps: i32) -> Vec3 {
        Vec3::from_bits([0; 3].map(|_| self.source.within(steps)))
    }

    fn dir(&mut self) -> Dir {
        let most = self.source.pick(&[1, 1 << 20]);
        self.jitter(most).normalize().unwrap_or(Dir::Y)
    }

    fn rotation(&mut self, other: Rotation) -> Rotation {
        let mut quarter = || {
            Rotation::from_axis_angle(
                self.source.pick(&[Dir::X, Dir::Y, Dir::Z]),
                Angle::QUARTER * self.source.within(2),
            )
        };
        let square = quarter() * quarter();
        match self.source.below(8) {
            0 => Rotation::IDENTITY,
            1 => square,
            2 => other * square,
            3 => {
                other
                    * square
                    * Rotation::from_axis_angle(
                        self.dir(),
                        Angle::from_bits(1 << self.source.below(24)),
                    )
            }
            4 => Rotation::from_axis_angle(Dir::Y, Angle::from_bits(self.source.below(u32::MAX))),
            _ => {
                Rotation::from_bits([0; 4].map(|_| self.source.within(1 << 30))).unwrap_or_default()
            }
        }
    }

    /// Near the origin, anywhere, or at the edge.
    fn home(&mut self) -> Vec3 {
        match self.source.below(4) {
            0 => Vec3::ZERO,
            1 => self.jitter(9000 * UNIT),
            2 => self.dir() * (WORLD_RADIUS - Real::from_bits(self.size) * 2).max(Real::ZERO),
            _ => self.jitter(4 * UNIT),
        }
    }

    /// Any points, or ones that nearly or wholly lie on a line or a plane.
    fn cloud(&mut self, count: u32) -> Vec<Vec3> {
        let mut points: Vec<Vec3> = (0..count).map(|_| self.vector()).collect();
        let (first, style) = (points[0], self.source.below(10));
        let second = points[points.len() / 2];
        for point in &mut points[1..] {
            match style {
                7 => point.y = first.y,
                8 => {
                    *point = first
                        .lerp(second, samehit::Unit::ratio(self.source.below(5) as i32, 4))
                        + self.jitter(1)
                }
                9 if self.source.below(2) == 0 => *point = first,
                _ => {}
            }
        }
        points
    }

    fn shape(&mut self, kind: Kind) -> Result<SharedShape, Error> {
        let rounding = if self.source.below(5) == 4 { self.length() / 4 } else { Real::ZERO };
        Ok(match kind {
            Kind::Sphere => Sphere::new(self.length())?.into(),
            Kind::Capsule => Capsule::new(self.length(), self.length() / 2)?.into(),
            Kind::Box => Cuboid::new(Vec3::new(self.length(), self.length(), self.length()))?
                .rounded(rounding)?
                .into(),
            Kind::Triangle => Triangle::new(*self.cloud(3).first_chunk().expect("three"))?
                .rounded(rounding)?
                .into(),
            Kind::Cylinder => {
                Cylinder::new(self.length(), self.length())?.rounded(rounding)?.into()
            }
            Kind::Cone => Cone::new(self.length(), self.length())?.rounded(rounding)?.into(),
            Kind::Plane => Plane::new(self.dir()).into(),
            Kind::Hull => {
                let count = self.source.pick(&[4, 5, 6, 8, 8, 12, 12, 24]);
                let bytes = HullBuilder::new(&self.cloud(count)).build()?;
                SharedShape::copy_of(Hull::from_bytes(&bytes)?.rounded(rounding)?)
            }
            Kind::Points => SharedShape::copy_of(Points::new(&self.cloud(4), self.length() / 4)?),
            Kind::Mesh => {
                let triangles: Vec<_> =
                    (0..6).map(|_| [0; 3].map(|_| self.source.below(6))).collect();
                let tree = self.source.pick(TreeKind::ALL);
                SharedShape::from_bytes(
                    MeshBuilder::new(&self.cloud(6), &triangles).tree(tree).build()?,
                )?
            }
            Kind::Heightfield => {
                let heights = [0; 6].map(|_| Real::from_bits(self.coordinate() / 2));
                let spacing = [0; 2].map(|_| self.length() / 2 + Real::STEP);
                SharedShape::from_bytes(
                    HeightfieldBuilder::from_heights(&heights, 3, spacing).build()?,
                )?
            }
            Kind::Compound => {
                let mut parts = Vec::new();
                for _ in 0..=self.source.below(3) {
                    let kind = self.source.pick(&Kind::CONVEX[..5]);
                    parts.push((
                        self.shape(kind)?,
                        Pose::new(self.vector() / 2, self.rotation(Rotation::IDENTITY)),
                    ));
                }
                let parts: Vec<_> =
                    parts.iter().map(|(shape, pose)| (shape.shape(), *pose)).collect();
                SharedShape::from_bytes(CompoundBuilder::new(&parts).build()?)?
            }
        })
    }

    /// A position for the query, and the normal there. Half are moved to within steps of touching.
    fn beside(
        &mut self,
        target: &Placed<'_>,
        shape: Shape<'_>,
        rotation: Rotation,
    ) -> Result<(Vec3, Dir), Error> {
        let offset = match self.source.below(8) {
            0 => self.jitter(1),
            1 => self.home() - target.pose().position,
            2 | 3 => target.pose().rotation * self.vector() * 2,
            _ => target.pose().rotation * self.vector(),
        };
        let position = target.pose().position + offset;
        let Some(near) =
            target.nearest(Body::new(shape, Pose::new(position, rotation))?, Real::MAX)
        else {
            return Ok((position, Dir::Y));
        };
        let gap = match self.source.below(6) {
            0 | 1 => Real::ZERO,
            2 => Real::from_bits(self.source.within(20)),
            _ => near.distance,
        };
        Ok((position + near.normal * (gap - near.distance), near.normal))
    }

    /// A start and a motion: into the target, along it, past it, or any.
    fn approach(&mut self, position: Vec3, normal: Dir, small: i32) -> (Vec3, Vec3) {
        let any = match self.source.below(8) {
            0 => self.jitter(9000 * UNIT),
            1 => self.jitter(small),
            2 => self.dir() * Real::from_bits(self.size),
            3 => self.jitter(2),
            _ => self.vector(),
        };
        match self.source.below(8) {
            0 => (position, any.reject_from(normal)),
            1 => (position - any.reject_from(normal), any.reject_from(normal) * 2),
            2 => (position + normal * any.length(), normal * -any.length() * 2),
            3 => (position - any, any * 2),
            4 => (position - any, any),
            _ => (position, any),
        }
    }

    /// Ends that lie on, or in line with, the target's corners, edges and faces.
    fn ray(&mut self, target: &Placed<'_>) -> [Vec3; 2] {
        let corners: Vec<Vec3> = match target.shape() {
            Shape::Triangle(triangle) => triangle.points().into(),
            Shape::Mesh(mesh) => mesh.triangles().flat_map(|facet| facet.corners).collect(),
            Shape::Heightfield(field) => {
                field.triangles().flat_map(|facet| facet.corners).collect()
            }
            Shape::Hull(hull) => hull.vertices().collect(),
            shape => shape.bounds().map_or(vec![Vec3::ZERO], |bounds| {
                vec![
                    bounds.min,
                    bounds.max,
                    Vec3 { y: bounds.min.y, ..bounds.max },
                    Vec3 { x: bounds.max.x, ..Vec3::ZERO },
                ]
            }),
        };
        let mut point = || match self.source.below(6) {
            0 => self.source.pick(&corners),
            1 => self.source.pick(&corners).lerp(self.source.pick(&corners), samehit::Unit::HALF),
            2 => self.source.pick(&corners) * 2 - self.source.pick(&corners),
            3 => self.vector() / 2,
            _ => self.vector() * 2,
        };
        let (through, other) = (point(), point());
        let span = match self.source.below(8) {
            0 => self.jitter(1),
            1 => self.source.pick(&[Vec3::X, Vec3::Y, Vec3::Z]) * Real::from_bits(self.size),
            2 => self.jitter(9000 * UNIT),
            _ => other - through,
        };
        let ends = if self.source.below(3) == 0 {
            [through - span, through]
        } else {
            [through + span, through - span]
        };
        ends.map(|end| target.pose().transform_point(end).clamp_length(WORLD_RADIUS))
    }
}
