//! A scene with its dynamics, set up and read in floats.

use samehit::dynamics::{
    BodyJoint, BodyState, ContactEvent, HeapDynamics, HeapRoom, Hooks, Material, RigidBody,
    Settings, StepReport, Workspace,
};
use samehit::{
    Angle, Capsule, Collider, CompoundBuilder, Cone, Cuboid, Cylinder, Dir, Geometry, HeapScene,
    HullBuilder, Id, MeshBuilder, Pose, Real, Rotation, Shape, SharedShape, Sphere, Vec3, Wide,
};

use crate::dice::Dice;

pub const G: f64 = 9.81;

pub fn r(value: f64) -> Real {
    Real::from_bits((value * 65536.0).round() as i32)
}

pub fn w(value: f64) -> Wide {
    Wide::from_bits((value * 2f64.powi(32)).round() as i64)
}

pub fn v(x: f64, y: f64, z: f64) -> Vec3 {
    Vec3::new(r(x), r(y), r(z))
}

pub fn float(value: impl Into<Wide>) -> f64 {
    value.into().to_bits() as f64 / 2f64.powi(32)
}

pub fn floats(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(float)
}

pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

pub fn turn(axis: Dir, degrees: f64) -> Rotation {
    Rotation::from_axis_angle(axis, Angle::from_degrees(r(degrees)))
}

pub fn material(friction: f64, restitution: f64) -> Material {
    Material::new(r(friction), r(restitution)).unwrap()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, share: f64) {
    println!("{found:.6} for {expected:.6}: {:+.3}%", (found / expected - 1.0) * 100.0);
    assert!((found - expected).abs() <= expected.abs() * share, "{found} for {expected}");
}

pub fn block(x: f64, y: f64, z: f64) -> SharedShape {
    Cuboid::new(v(x, y, z)).unwrap().into()
}

pub fn cube(half: f64) -> SharedShape {
    block(half, half, half)
}

pub fn ball(radius: f64) -> SharedShape {
    Sphere::new(r(radius)).unwrap().into()
}

pub fn barrel(half_height: f64, radius: f64) -> SharedShape {
    Cylinder::new(r(half_height), r(radius)).unwrap().into()
}

pub fn cooked(bytes: Result<Vec<u8>, samehit::Error>) -> SharedShape {
    SharedShape::from_bytes(bytes.unwrap()).unwrap()
}

pub fn compound(parts: &[(SharedShape, Pose)]) -> SharedShape {
    let parts: Vec<(Shape, Pose)> =
        parts.iter().map(|(shape, pose)| (shape.shape(), *pose)).collect();
    cooked(CompoundBuilder::new(&parts).build())
}

/// A level square of `cells` by `cells` around the origin. `number` gives each cell's material by its X.
pub fn sheet(cells: u32, cell: f64, number: impl Fn(f64) -> u16) -> SharedShape {
    let at = |k: u32| (f64::from(k) - f64::from(cells) / 2.0) * cell;
    let side = cells + 1;
    let vertices: Vec<_> = (0..side * side).map(|k| v(at(k % side), 0.0, at(k / side))).collect();
    let corners = (0..cells * cells).map(|k| k / cells * side + k % cells);
    let triangles: Vec<_> =
        corners.flat_map(|k| [[k, k + side, k + 1], [k + 1, k + side, k + side + 1]]).collect();
    let numbers: Vec<_> = (0..2 * cells * cells).map(|k| number(at(k / 2 % cells))).collect();
    cooked(MeshBuilder::new(&vertices, &triangles).materials(&numbers).build())
}

/// One of seven kinds of solid, which reaches about `size` from its middle.
pub fn prop(kind: u32, size: f64, dice: &mut Dice) -> SharedShape {
    let mut part = || size * (0.5 + f64::from(dice.below(50)) / 100.0);
    match kind % 7 {
        0 => block(part(), part(), part()),
        1 => ball(part()),
        2 => barrel(part(), part()),
        3 => Capsule::new(r(part()), r(part() / 2.0)).unwrap().into(),
        4 => Cone::new(r(part()), r(part())).unwrap().into(),
        5 => {
            let points: Vec<_> = (0..14)
                .filter_map(|_| dice.point(Real::ONE).normalize())
                .map(|it| it * r(size))
                .collect();
            cooked(HullBuilder::new(&points).build())
        }
        _ => compound(&[
            (block(size, size / 3.0, size / 3.0), Pose::IDENTITY),
            (
                block(size / 3.0, size / 2.0, size / 3.0),
                v(size * 2.0 / 3.0, size * 5.0 / 6.0, 0.0).into(),
            ),
        ]),
    }
}

pub fn any_rotation(dice: &mut Dice) -> Rotation {
    Rotation::from_bits([(); 4].map(|()| dice.below(2001) as i32 - 1000)).unwrap()
}

pub fn wood() -> RigidBody {
    RigidBody::of_density(r(500.0))
}

/// The materials of the ground, and all that the steps have told.
#[derive(Clone, Default)]
pub struct Diary {
    pub materials: Vec<((Id, u16), Material)>,
    pub events: Vec<ContactEvent>,
    pub held: Vec<Id>,
    pub at_edge: Vec<Id>,
}

impl Hooks for Diary {
    fn material(&self, collider: Id, number: u16) -> Option<Material> {
        self.materials
            .iter()
            .find(|(key, _)| *key == (collider, number))
            .map(|(_, material)| *material)
    }

    fn contact(&mut self, event: &ContactEvent) {
        self.events.push(*event);
    }

    fn held(&mut self, body: Id) {
        self.held.push(body);
    }

    fn at_edge(&mut self, body: Id) {
        self.at_edge.push(body);
    }
}

#[derive(Default)]
pub struct Lab {
    pub scene: HeapScene,
    pub dynamics: HeapDynamics,
    /// Of the last step alone.
    pub diary: Diary,
    workspace: Workspace<HeapRoom>,
    joints: u32,
}

impl Lab {
    /// With a floor at a height of zero, whose id is zero.
    pub fn with_floor() -> Self {
        let mut lab = Self::default();
        lab.ground(block(500.0, 1.0, 500.0), v(0.0, -1.0, 0.0));
        lab
    }

    pub fn weightless() -> Self {
        let mut lab = Self::default();
        lab.dynamics.set_settings(Settings::DEFAULT.with_gravity(Vec3::ZERO)).unwrap();
        lab
    }

    pub fn collider(&mut self, collider: Collider<SharedShape>) -> Id {
        let id = Id(self.scene.iter().next_back().map_or(0, |(id, _)| id.0 + 1));
        self.scene.reserve(1).unwrap();
        self.scene.insert(id, collider).unwrap();
        id
    }

    pub fn ground(&mut self, shape: impl Into<SharedShape>, pose: impl Into<Pose>) -> Id {
        self.collider(Collider::new(shape).at(pose).with_static(true))
    }

    pub fn add(&mut self, shape: SharedShape, pose: impl Into<Pose>, body: RigidBody) -> Id {
        let id = self.collider(Collider::new(shape).at(pose));
        self.dynamics.insert(&self.scene, id, body).unwrap();
        id
    }

    pub fn join(&mut self, joint: BodyJoint) -> Id {
        self.joints += 1;
        self.dynamics.insert_joint(&self.scene, Id(self.joints), joint).unwrap();
        Id(self.joints)
    }

    pub fn step(&mut self) -> StepReport {
        self.diary.events.clear();
        self.dynamics.step_with(&mut self.scene, &mut self.workspace, &mut self.diary)
    }

    pub fn run(&mut self, ticks: u32) -> StepReport {
        (0..ticks).map(|_| self.step()).last().unwrap()
    }

    pub fn pose(&self, id: Id) -> Pose {
        self.scene.get(id).unwrap().pose
    }

    pub fn at(&self, id: Id) -> [f64; 3] {
        floats(self.pose(id).position)
    }

    pub fn state(&self, id: Id) -> BodyState {
        self.dynamics.body(id).unwrap()
    }

    pub fn velocity(&self, id: Id) -> [f64; 3] {
        floats(self.state(id).velocity)
    }

    pub fn mass(&self, id: Id) -> f64 {
        float(self.state(id).mass.unwrap())
    }

    pub fn center(&self, id: Id) -> Vec3 {
        self.pose(id).transform_point(self.state(id).center_of_mass)
    }

    /// The angular momentum about its centre of mass.
    pub fn spin_momentum(&self, id: Id) -> [f64; 3] {
        let inertia =
            self.scene.get(id).unwrap().shape.shape().mass_properties().unwrap().unit_inertia;
        let axes = [Dir::X, Dir::Y, Dir::Z].map(|axis| {
            (self.pose(id).rotation * axis).to_bits().map(|it| f64::from(it) / 2f64.powi(30))
        });
        let own_spin = axes.map(|axis| dot(axis, floats(self.state(id).angular_velocity)));
        let own = inertia.map(|row| dot(row.map(float), own_spin) * self.mass(id));
        [0, 1, 2].map(|k| dot(axes.map(|axis| axis[k]), own))
    }

    /// Kinetic and potential, of all dynamic bodies.
    pub fn energy(&self) -> f64 {
        let gravity = floats(self.dynamics.settings().gravity);
        let of = |(id, state): (Id, BodyState)| {
            let (velocity, spin) = (floats(state.velocity), floats(state.angular_velocity));
            self.mass(id) * (dot(velocity, velocity) / 2.0 - dot(gravity, floats(self.center(id))))
                + dot(spin, self.spin_momentum(id)) / 2.0
        };
        self.dynamics.bodies().filter(|(_, state)| state.mass.is_some()).map(of).sum()
    }
}
