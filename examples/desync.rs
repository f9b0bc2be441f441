//! Finds two desyncs that were planted in a small game, and shrinks each to a few inputs.
//!
//! ```sh
//! cargo run --example desync --features proptest
//! ```

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use samehit::{
    Body, Collider, Error, Filter, HeapScene, Id, Pose, SceneChange, SharedShape, Sphere, Sweep,
    Vec3, real,
};

const HERO: Id = Id(100);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// A rollback leaves `is_stunned` as it is.
    UnsavedStun,
    /// Of things that are equally near, the hero grabs the one that spawned first.
    SpawnOrder,
}

#[derive(Clone, Debug)]
enum Input {
    Grab,
    Walk(Vec3),
    /// What the level's script does.
    Script(SceneChange<SharedShape>),
}

/// A hero walks among things, loses a turn when it runs into one, and grabs the nearest.
#[derive(Clone)]
struct Game {
    scene: HeapScene,
    /// In the order in which they came, as an engine lists its entities.
    things: Vec<Id>,
    is_stunned: bool,
    fault: Option<Fault>,
}

impl Game {
    fn new(fault: Option<Fault>) -> Result<Self, Error> {
        let mut scene = HeapScene::with_capacity(9)?;
        scene.insert(HERO, Collider::new(Sphere::new(real!(0.5))?))?;
        Ok(Self { scene, things: Vec::new(), is_stunned: false, fault })
    }

    fn advance(&mut self, input: &Input) -> Result<(), Error> {
        let at = self.position(HERO);
        let was_stunned = std::mem::take(&mut self.is_stunned);
        match input {
            Input::Grab => self.nearest_thing(at).map_or(Ok(()), |id| self.take(id))?,
            Input::Walk(_) if was_stunned => {}
            Input::Walk(motion) => {
                let hero = Body::new(Sphere::new(real!(0.5))?, at)?;
                let walk = Sweep::new(hero, motion.clamp_length(real!(4)))?.skip_started_inside();
                let hit = self.scene.sweep(walk, Filter::ALL.with_predicate(&|id| id != HERO));
                self.scene.set_position(HERO, hit.map_or(walk.end(), |hit| hit.position))?;
                self.is_stunned = hit.is_some();
            }
            Input::Script(change) => change.apply(&mut self.scene)?,
        }
        self.update_things();
        Ok(())
    }

    fn take(&mut self, id: Id) -> Result<(), Error> {
        self.scene.remove(id).map(drop)
    }

    fn position(&self, id: Id) -> Vec3 {
        self.scene.get(id).map_or(Pose::IDENTITY, |collider| collider.pose).position
    }

    fn nearest_thing(&self, at: Vec3) -> Option<Id> {
        let distance = |id| self.position(id).distance(at);
        let things = self.things.iter().copied();
        match self.fault {
            Some(Fault::SpawnOrder) => things.min_by_key(|&id| distance(id)),
            _ => things.min_by_key(|&id| (distance(id), id)),
        }
    }

    fn update_things(&mut self) {
        self.things.retain(|&id| self.scene.get(id).is_some());
        for (id, _) in self.scene.iter() {
            if id != HERO && !self.things.contains(&id) {
                self.things.push(id);
            }
        }
    }

    fn roll_back_to(&mut self, saved: &Self) {
        let is_stunned = self.is_stunned;
        self.clone_from(saved);
        if self.fault == Some(Fault::UnsavedStun) {
            self.is_stunned = is_stunned;
        }
    }

    /// The game of one who joins now, and so spawns the things by id.
    fn as_joined(&self) -> Self {
        let mut joined = Self { things: Vec::new(), ..self.clone() };
        joined.update_things();
        joined
    }

    /// The first field in which two games differ.
    fn diff(&self, other: &Self) -> Result<Option<String>, Error> {
        let [mut ours, mut theirs] = [self, other].map(|game| vec![0; game.scene.snapshot_len()]);
        let ours = self.scene.snapshot(&mut ours)?;
        let in_scene = ours.diff(&other.scene.snapshot(&mut theirs)?).map(|it| it.to_string());
        Ok(in_scene.or((self.is_stunned != other.is_stunned).then(|| "is_stunned differs".into())))
    }
}

/// Plays each tick three ways, which must agree.
fn first_desync(fault: Option<Fault>, inputs: &[Input]) -> Result<Option<String>, Error> {
    let mut host = Game::new(fault)?;
    for (tick, input) in inputs.iter().enumerate() {
        let (mut guest, mut joiner) = (host.clone(), host.as_joined());
        guest.advance(input)?;
        guest.roll_back_to(&host);
        for game in [&mut host, &mut guest, &mut joiner] {
            game.advance(input)?;
        }
        for (peer, game) in [("after a rollback", &guest), ("for a late joiner", &joiner)] {
            if let Some(difference) = host.diff(game)? {
                return Ok(Some(format!("tick {tick}, {peer}: {difference}")));
            }
        }
    }
    Ok(None)
}

/// The shortest inputs that were found to desync the game, and what then differs.
fn search(fault: Option<Fault>, seed: u64) -> Option<(Vec<Input>, String)> {
    let input = prop_oneof![
        1 => Just(Input::Grab),
        2 => any::<Vec3>().prop_map(Input::Walk),
        4 => any::<SceneChange<SharedShape>>().prop_map(Input::Script),
    ];
    let rng_seed = RngSeed::Fixed(seed);
    let config = Config { rng_seed, failure_persistence: None, ..Config::with_cases(1000) };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(input, 0..30), |inputs| {
        first_desync(fault, &inputs)?.map_or(Ok(()), |what| Err(TestCaseError::fail(what)))
    });
    match outcome.err()? {
        TestError::Fail(what, inputs) => Some(trimmed(fault, inputs, what.to_string())),
        TestError::Abort(why) => panic!("{why}"),
    }
}

/// proptest drops inputs before it simplifies the others, and by then more may be spare.
fn trimmed(fault: Option<Fault>, inputs: Vec<Input>, what: String) -> (Vec<Input>, String) {
    // One input or two, since two walks may cancel.
    for spare in (0..inputs.len()).flat_map(|last| (0..=last).map(move |first| [first, last])) {
        let kept = (0..inputs.len()).filter(|at| !spare.contains(at));
        let fewer: Vec<_> = kept.map(|at| inputs[at].clone()).collect();
        if let Ok(Some(what)) = first_desync(fault, &fewer) {
            return trimmed(fault, fewer, what);
        }
    }
    (inputs, what)
}

fn main() {
    for fault in [None, Some(Fault::UnsavedStun), Some(Fault::SpawnOrder)] {
        let Some((inputs, what)) = search(fault, 1) else {
            println!("{fault:?}: no desync in 1,000 games");
            continue;
        };
        println!("{fault:?}: {what}");
        for input in inputs {
            match input {
                Input::Script(SceneChange::Insert(id, it)) => {
                    println!("    Insert {id:?}, {:?} at {}", it.shape, it.pose.position);
                }
                input => println!("    {input:?}"),
            }
        }
    }
}

#[test]
fn the_game_without_a_fault_stays_in_sync() {
    assert!(search(None, 1).is_none());
}

#[test]
fn each_fault_is_found_and_shrinks_to_a_few_inputs() {
    for (fault, peer) in
        [(Fault::UnsavedStun, "after a rollback"), (Fault::SpawnOrder, "for a late joiner")]
    {
        for seed in 0..20 {
            let (inputs, what) = search(Some(fault), seed).expect("a desync");
            assert!(inputs.len() <= 4, "{inputs:#?}");
            assert!(what.contains(peer), "{what}");
        }
    }
}
