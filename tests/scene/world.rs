//! Random colliders of every shape, and a plain list of them to check a scene against.

use std::sync::LazyLock;

use crate::dice::Dice;
use samehit::*;

/// The vertices and triangles of a grid of squares from `-half` to `half`, lifted by `height`.
pub fn terrain(half: i32, height: impl Fn(i32, i32) -> Real) -> Vec<u8> {
    let side = 2 * half as u32 + 1;
    let at = |x, z| Vec3::new(Real::from_int(x), height(x, z), Real::from_int(z));
    let vertices: Vec<_> =
        (-half..=half).flat_map(|z| (-half..=half).map(move |x| at(x, z))).collect();
    let corners = (0..side - 1).flat_map(|z| (0..side - 1).map(move |x| z * side + x));
    let triangles: Vec<_> =
        corners.flat_map(|i| [[i, i + side, i + 1], [i + 1, i + side, i + side + 1]]).collect();
    MeshBuilder::new(&vertices, &triangles).build().unwrap()
}

/// A mesh, a heightfield, a hull and a compound.
pub static COOKED: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| {
    let mut dice = Dice::new(1);
    let heights: Vec<_> = (0..25).map(|_| dice.length(real!(1))).collect();
    let points: Vec<_> = (0..12).map(|_| dice.point(real!(1.5))).collect();
    let parts: [(Shape, Pose); 2] = [
        (Sphere::new(real!(0.5)).unwrap().into(), vec3!(1, 0, 0).into()),
        (Cuboid::new(vec3!(1, 0.25, 0.25)).unwrap().into(), Pose::IDENTITY),
    ];
    [
        terrain(2, |x, z| real!(0.25) * (x * z)),
        HeightfieldBuilder::from_heights(&heights, 5, [real!(1); 2]).build().unwrap(),
        HullBuilder::new(&points).build().unwrap(),
        CompoundBuilder::new(&parts).build().unwrap(),
    ]
});

pub fn cooked_by_key(key: Key) -> Option<Shape<'static>> {
    COOKED
        .iter()
        .map(|bytes| Shape::from_bytes(bytes).unwrap())
        .find(|shape| shape.key() == Some(key))
}

pub type Model = Vec<(Id, Collider<Shape<'static>>)>;

impl Dice {
    /// Half are on a coarse lattice and not turned, so that ties and exact touches are common.
    pub fn pose(&mut self) -> Pose {
        if self.one_in(2) {
            return Vec3::from([(); 3].map(|()| Real::from_int(self.below(7) as i32 - 3))).into();
        }
        let turn = Rotation::from_bits([(); 4].map(|()| self.below(2001) as i32 - 1000));
        Pose::new(self.point(real!(8)), turn.unwrap())
    }

    pub fn mover(&mut self) -> Shape<'static> {
        let [a, b, c] = [(); 3]
            .map(|()| self.pick(&[real!(0.5), real!(0.5), real!(0.3), real!(1), real!(0.01)]));
        match self.below(12) {
            0..=2 => Sphere::new(a).unwrap().into(),
            3 | 4 => Capsule::new(a, b).unwrap().into(),
            5 | 6 => Cuboid::new(Vec3::new(a, b, c)).unwrap().into(),
            7 => Cylinder::new(a, b).unwrap().into(),
            8 => Cone::new(a, b).unwrap().rounded(c).unwrap().into(),
            9 => Triangle::new([(); 3].map(|()| self.point(real!(2)))).unwrap().into(),
            10 => Hull::from_bytes(&COOKED[2])
                .unwrap()
                .rounded(self.pick(&[Real::ZERO, c]))
                .unwrap()
                .into(),
            _ => Shape::from_bytes(&COOKED[3]).unwrap(),
        }
    }

    pub fn collider(&mut self) -> Collider<Shape<'static>> {
        let shape = match self.below(30) {
            0 => Plane::new(Dir::new(self.point(real!(1))).unwrap()).into(),
            1 | 2 => Shape::from_bytes(&COOKED[self.below(2) as usize]).unwrap(),
            3 => Cuboid::new(vec3!(300, 0.5, 300)).unwrap().into(),
            _ => self.mover(),
        };
        let is_level = matches!(shape, Shape::Plane(_) | Shape::Mesh(_) | Shape::Heightfield(_));
        Collider::new(shape)
            .at(self.pose())
            .with_layers(self.pick(&[u32::MAX, 1, 2, 3, 0]))
            .with_mask(self.pick(&[u32::MAX, u32::MAX, 1, 2]))
            .with_group(self.pick(&[0, 0, 0, 1, 2]))
            .with_static(is_level || self.one_in(4))
            .with_sensor(self.one_in(6))
            .with_enabled(!self.one_in(10))
    }

    /// Sorted by id.
    pub fn model(&mut self, most: u32) -> Model {
        let (mut id, stride) = (self.pick(&[0, 5, u32::MAX - 100_000]), self.pick(&[1, 3, 1000]));
        let mut next = |dice: &mut Self| {
            id += 1 + dice.below(stride);
            (Id(id - 1), dice.collider())
        };
        (0..self.below(most + 1)).map(|_| next(self)).collect()
    }

    pub fn broad_phase(&mut self) -> BroadPhase {
        let cell = self.pick(&[real!(0.7), real!(2), real!(9)]);
        let grid = BroadPhase::grid(Aabb::around(Vec3::ZERO, vec3!(6, 4, 6)), cell).unwrap();
        self.pick(&[BroadPhase::TREE, grid, BroadPhase::hash(cell).unwrap()])
    }
}

pub fn shared(collider: &Collider<Shape<'static>>) -> Collider<SharedShape> {
    Collider::new(collider.shape)
        .at(collider.pose)
        .with_layers(collider.layers)
        .with_mask(collider.mask)
        .with_group(collider.group)
        .with_static(collider.is_static)
        .with_sensor(collider.is_sensor)
        .with_enabled(collider.is_enabled)
}

/// A scene whose one collider has id 1.
pub fn alone<'a>(collider: Collider<Shape<'a>>) -> FixedScene<'a, 2> {
    let mut scene = FixedScene::new();
    scene.insert(Id(1), collider).unwrap();
    scene
}

pub fn fixed_scene(model: &Model) -> FixedScene<'static, 64> {
    let mut scene = FixedScene::new();
    model.iter().for_each(|&(id, collider)| scene.insert(id, collider).unwrap());
    scene
}

/// Reaches `model` by a random way: other colliders come and go, and the right ones start as
/// something else.
pub fn scene_with_a_past(dice: &mut Dice, model: &Model) -> HeapScene {
    let mut scene = HeapScene::with_capacity(dice.pick(&[0, 9, 200])).unwrap();
    let mut ids: Vec<_> = model.iter().chain(&dice.model(40)).map(|&(id, _)| id).collect();
    ids.sort();
    ids.dedup();
    ids.sort_by_cached_key(|_| dice.below(1000));
    scene.set_broad_phase(dice.broad_phase());
    let find = |id| model.iter().find(|(it, _)| *it == id).map(|(_, collider)| collider);
    for &id in &ids {
        scene.reserve(1).unwrap();
        scene.insert(id, shared(&dice.collider())).unwrap();
        if find(id).is_none() && dice.one_in(2) {
            scene.remove(id).unwrap();
        }
    }
    scene.retain(|id, _| find(id).is_some());
    match dice.below(4) {
        0 => scene.set_broad_phase(dice.broad_phase()),
        1 => scene.rebuild(),
        _ => {}
    }
    let mut moves = Vec::new();
    for (id, collider) in ids.iter().filter_map(|&id| Some((id, find(id)?))) {
        scene.update(id, |it| *it = shared(collider).at(dice.pose())).unwrap();
        match dice.below(3) {
            0 => scene.set_pose(id, collider.pose).unwrap(),
            1 => moves.extend([(id, dice.pose()), (id, collider.pose)]),
            _ => moves.extend([
                (id, Pose::new(dice.point(real!(9)), collider.pose.rotation)),
                (id, collider.pose),
            ]),
        }
    }
    moves.chunks(dice.pick(&[1, 1000])).for_each(|moves| scene.set_poses(moves).unwrap());
    scene
}
