//! Characters in a game with a late joiner.

use crate::dice::Dice;
use crate::stage::*;
use samehit::character::{CharacterState, Step};
use samehit::*;

/// A bot that runs, turns and jumps at random.
#[derive(Clone)]
struct Bot {
    state: CharacterState,
    heading: Vec3,
    rise: Real,
}

impl Bot {
    fn at(position: Vec3) -> Self {
        Self { state: CharacterState::at(position), heading: Vec3::ZERO, rise: Real::ZERO }
    }

    fn step<S: Storage>(
        &mut self,
        scene: &Scene<S>,
        body: Shape,
        dice: &mut Dice,
        filter: Filter,
    ) -> Step {
        if dice.one_in(40) {
            let speed = dice.pick(&[real!(0.05), real!(0.2), real!(0.2), real!(0.5)]);
            self.heading = dice.point(speed).reject_from(Dir::Y);
        }
        self.rise = match self.state.ground {
            Some(_) if dice.one_in(50) => real!(0.2),
            Some(_) => real!(-0.01),
            None => (self.rise - real!(0.01)).max(real!(-2)),
        };
        let step = walker(body)
            .step(scene, self.state, self.heading + Dir::Y * self.rise, filter)
            .unwrap();
        self.state = step.state;
        step
    }
}

/// Bots, a lift, and balls that come and go. Returns a digest of all that a game would react to.
fn tick<S: Storage>(
    scene: &mut Scene<S>,
    bots: &mut [Bot],
    touches: &mut Touches<256>,
    tick: u32,
) -> u64
where
    S::Geometry: From<Sphere>,
{
    let (mut dice, mut digest) = (Dice::new(tick.into()), Digest::new());
    let lift = real!(1.5) * Angle::ratio(tick as i32 % 300, 300).sin();
    scene.set_pose(Id(1), Dir::Y * lift).unwrap();
    for (id, bot) in (2..).zip(bots) {
        let step = bot.step(scene, bodies()[0], &mut dice, Filter::ALL.with_group(id));
        if step.is_stuck || step.state.position.y < real!(-5) {
            *bot = Bot::at(vec3!(0, 9, 0) + dice.point(real!(4)));
        }
        scene.set_pose(Id(id), bot.state.position).unwrap();
        let sight = Ray::between(bot.state.position, dice.point(real!(6)));
        digest.add(&step).add(&scene.raycast(sight, Filter::ALL.with_group(id)));
    }
    let (id, ball) =
        (Id(100 + dice.below(40)), Collider::new(Sphere::new(dice.length(real!(0.8))).unwrap()));
    if scene.remove(id).is_err() {
        scene.insert(id, ball.at(dice.point(real!(6))).with_sensor(dice.one_in(2))).unwrap();
    }
    let before = std::mem::replace(touches, Touches::of(scene, real!(0.01)).unwrap());
    touches.since(&before).for_each(|event| _ = digest.add(&event));
    digest
        .add(&*scene.contacts(real!(0.01), &mut [Manifold::EMPTY; 32]))
        .add(&scene.checksum())
        .finish()
}

#[test]
fn a_late_joiner_on_another_broad_phase_stays_identical_for_ten_thousand_ticks() {
    let (ground, mut host) = (rough_ground(), HeapScene::with_capacity(500).unwrap());
    let shared = SharedShape::from_bytes(ground.clone()).unwrap();
    host.insert(Id(0), Collider::new(shared).with_static(true)).unwrap();
    host.insert(Id(1), Collider::new(Cuboid::new(vec3!(2, 0.25, 2)).unwrap()).with_static(true))
        .unwrap();
    let mut bots: Vec<_> = (0..3).map(|index| Bot::at(Vec3::from_ints(2 * index, 6, 0))).collect();
    (2..5).for_each(|id| host.insert(Id(id), Collider::new(bodies()[0]).with_group(id)).unwrap());
    let mut touches = Touches::EMPTY;
    (0..500).for_each(|now| _ = tick(&mut host, &mut bots, &mut touches, now));

    let (mut joiner, mut bytes) = (FixedScene::<50>::new(), vec![0; host.snapshot_len()]);
    host.snapshot(&mut bytes).unwrap();
    joiner.set_broad_phase(BroadPhase::hash(real!(2)).unwrap());
    joiner
        .restore(Snapshot::from_bytes(&bytes).unwrap(), |_| Shape::from_bytes(&ground).ok())
        .unwrap();
    let (mut joiner_bots, mut joiner_touches) = (bots.clone(), touches);
    for now in 500..10_500 {
        let expected = tick(&mut host, &mut bots, &mut touches, now);
        assert_eq!(
            tick(&mut joiner, &mut joiner_bots, &mut joiner_touches, now),
            expected,
            "tick {now}"
        );
    }
}
