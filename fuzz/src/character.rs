//! A character of any shape among colliders of any shape keeps the mover's promises.

use samehit::character::{
    Character, CharacterState, Hit, Member, Obstacles, Solidity, Step, step_together,
};
use samehit::conformance::Generator;
use samehit::{
    Angle, Body, Collider, Digest, Dir, Filter, HeapScene, Id, MAX_ERROR, Real, Shape, Vec3,
};

use crate::world::{self, Source, broad_phase, pick};

const TICKS: usize = 12;

pub fn run(input: &[u8]) -> u64 {
    let random = &mut Generator::from_bytes(input);
    let size = world::size(random, 24);
    let sources = world::list(random, 5, |random| (Source::new(random, size), random.pose(size)));
    let surfaces = [(); 5].map(|()| match random.below(6) {
        0 => Solidity::OneWay(random.dir()),
        1 => Solidity::NotGround,
        _ => Solidity::Solid,
    });

    // The same colliders, with other trees, another broad phase and the opposite order.
    let [mut scene, mut twin] = [(); 2].map(|()| HeapScene::with_capacity(5).unwrap());
    twin.set_broad_phase(broad_phase(random, size));
    let mut insert = |scene: &mut HeapScene, index: usize| {
        let (source, pose) = &sources[index];
        let collider = Collider::new(source.with_any_tree(random)).at(*pose);
        scene.insert(Id(index as u32), collider).unwrap();
    };
    (0..sources.len()).for_each(|index| insert(&mut scene, index));
    (0..sources.len()).rev().for_each(|index| insert(&mut twin, index));

    let surface = |id: Id| surfaces[id.0 as usize];
    let obstacles = Obstacles::new(Filter::ALL).with_surfaces(&surface);
    let is_solid = |id| !matches!(surface(id), Solidity::OneWay(_));
    let solids = Filter::ALL.with_predicate(&is_solid);
    let walker = Walker::new(random, size);
    let (mut state, mut digest) = (CharacterState::at(random.vec3(size)), Digest::new());
    for _ in 0..TICKS {
        let is_still = !random.one_in(6);
        if !is_still {
            let (id, pose) = (Id(random.below(sources.len() as u32)), random.pose(size));
            [&mut scene, &mut twin].into_iter().for_each(|it| it.set_pose(id, pose).unwrap());
        }
        let wish =
            random.vec3(size) / (1 << random.below(10)) - walker.up * random.length(size / 4);
        let (character, mut hits) = (walker.character, [Hit::EMPTY; 4]);
        let (step, hits) = character.step_with(&scene, state, wish, obstacles, &mut hits).unwrap();
        assert_eq!(character.step_with(&twin, state, wish, obstacles, &mut []).unwrap().0, step);
        let depth = |position| {
            let body = Body::new(walker.shape, character.pose_at(position)).unwrap();
            scene.nearest(body, Real::ZERO, solids).map_or(Real::ZERO, |it| -it.distance)
        };
        assert!(step.is_stuck || depth(step.state.position) <= MAX_ERROR, "{step:?}");
        assert!(step.floor.is_none_or(|floor| surface(floor.id) != Solidity::NotGround));
        // One that is wholly under the heightfield that it stands on is pushed out too.
        let body = Body::new(walker.shape, character.pose_at(state.position)).unwrap();
        let own = body.project(state.position, Real::MAX).unwrap().point;
        let ground = state.ground.and_then(|ground| scene.placed(ground.id));
        let is_buried = ground.is_some_and(|it| it.contains(own));
        if is_still && !is_buried && depth(state.position) == Real::ZERO {
            walker.check_speed(state, wish, &step);
        }
        assert!(!walker.is_locked || step.state.position.z == state.position.z);
        state = step.state;
        digest.add(&step).add(&hits);
    }

    let mut crowd = [10, 11, 12].map(|id| {
        let start = CharacterState::at(state.position + random.vec3(size / 4));
        Member::new(Id(id), walker.character, start, random.vec3(size / 4))
            .with_weight(random.bits() as u16)
    });
    let mut reversed = [crowd[2], crowd[1], crowd[0]];
    step_together(&scene, &mut crowd, obstacles).unwrap();
    step_together(&twin, &mut reversed, obstacles).unwrap();
    assert!(crowd.iter().eq(reversed.iter().rev()));
    digest.add(&crowd.map(|member| member.step())).finish()
}

struct Walker {
    character: Character<'static>,
    shape: Shape<'static>,
    up: Dir,
    /// To the plane across Z.
    is_locked: bool,
}

impl Walker {
    fn new(random: &mut Generator, size: Real) -> Self {
        let (shape, is_locked, any) = (random.convex(size / 4), random.one_in(4), random.dir());
        let up = pick(random, &[Dir::Y, Dir::Y, Dir::Z, if is_locked { Dir::NEG_X } else { any }]);
        let character = Character::new(shape)
            .with_up(up)
            .with_max_slope(Angle::ratio(random.below(7) as i32, 24))
            .with_step_height(random.length(size / 2))
            .with_snap_distance(random.length(size / 2))
            .with_max_carry(random.length(size * 4));
        let character = if is_locked { character.with_plane_lock(Dir::Z) } else { character };
        Self { character, shape, up, is_locked }
    }

    fn check_speed(&self, before: CharacterState, wish: Vec3, step: &Step) {
        let level = |motion: Vec3| motion.reject_from(self.up).length();
        let rise = wish.along(self.up);
        let slide =
            if before.ground.is_some() && rise <= Real::ZERO { Real::ZERO } else { rise.abs() };
        let limit = level(wish) + slide + MAX_ERROR;
        assert!(
            level(step.state.position - before.position) <= limit,
            "{before:?} {wish} {step:?}"
        );
    }
}
