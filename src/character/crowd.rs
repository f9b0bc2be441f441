//! Characters that push each other.

use core::num::NonZeroU16;

use super::planes::is_parallel;
use super::{Character, CharacterState, Obstacles, Step};
use crate::math::exact::saturate;
use crate::{Error, Filter, Id, MAX_ERROR, Real, Scene, SceneError, Storage, Sweep, Unit, Vec3};

/// Against a wall, each round takes away the pusher's share of what is left of an overlap.
const ROUNDS: usize = 12;

/// One of the characters that [`step_together`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Member<'a> {
    id: Id,
    character: Character<'a>,
    start: CharacterState,
    wish: Vec3,
    weight: NonZeroU16,
    push: Vec3,
    /// The push that `step` was taken with.
    stepped_push: Vec3,
    step: Step,
}

impl<'a> Member<'a> {
    /// A character with its state and its wish for this tick, and a weight of 1. `id` is that of
    /// its collider, or one that no collider has.
    pub const fn new(id: Id, character: Character<'a>, state: CharacterState, wish: Vec3) -> Self {
        let (push, stepped_push, step) = (Vec3::ZERO, Vec3::ZERO, Step::at(state));
        Self {
            id,
            character,
            start: state,
            wish,
            weight: NonZeroU16::MIN,
            push,
            stepped_push,
            step,
        }
    }

    /// Sets its weight, where 0 counts as 1. Two that meet give way in inverse proportion.
    #[must_use]
    pub fn with_weight(self, weight: u16) -> Self {
        Self { weight: NonZeroU16::new(weight).unwrap_or(NonZeroU16::MIN), ..self }
    }

    /// The id that it was made with.
    pub const fn id(&self) -> Id {
        self.id
    }

    /// The step that [`step_together`] took for it.
    pub const fn step(&self) -> Step {
        self.step
    }

    /// What the others added to its wish.
    pub const fn push(&self) -> Vec3 {
        self.push
    }

    fn motion(&self) -> Vec3 {
        self.step.state.position - self.start.position
    }

    /// The level push that takes `self` out of `other` on the way that both have come.
    #[inline(never)]
    fn separation(&self, other: &Self) -> Option<Vec3> {
        let (motion, offset) =
            (self.motion() - other.motion(), self.start.position - other.start.position);
        let sweep = Sweep::new(self.character.body(self.start.position).ok()?, motion).ok()?;
        let target = other.character.body(other.start.position).ok()?;
        let bounds = sweep.body().bounds()?;
        if !bounds.union(&bounds.shifted(motion)).overlaps(&target.bounds()?) {
            return None;
        }
        let (mut normal, mut depth) = match target.sweep(sweep) {
            Some(hit) => (hit.normal, hit.depth + (hit.position - sweep.end()).along(hit.normal)),
            None => {
                let near = target.nearest(sweep.body(), Real::ZERO)?;
                (near.normal, -near.distance - motion.along(near.normal))
            }
        };
        // No level push gets it back above a head that it came down on, so it only has to end clear.
        if normal.dot(self.character.up).abs() > Unit::HALF {
            let near = target.nearest(self.character.body(sweep.end()).ok()?, Real::ZERO)?;
            (normal, depth) = (near.normal, -near.distance);
        }
        let side = self.character.unlocked((normal * Real::ONE).reject_from(self.character.up));
        let way = self.character.away(if side.length() * 16 > Real::ONE { side } else { offset });
        // The normal between curved sides is rough, and its error would turn two that meet head-on.
        let between = self.character.away(offset);
        let way = if !normal.is_axis() && is_parallel(way, between) { between } else { way };
        (depth > MAX_ERROR).then(|| way * depth)
    }
}

/// Steps characters at once, so that they push each other, and the order of `members` changes no
/// bit of the result. Read each [`Member::step`] afterwards.
///
/// Their own colliders in the scene are ignored. Pushes are level and are added to the wishes, so
/// no one stands on a head or is pushed through a wall. The work grows with the square of their
/// number.
///
/// # Errors
/// Those of [`Character::step`], and [`SceneError::DuplicateId`] if two members have one id.
pub fn step_together<'o, S: Storage>(
    scene: &Scene<S>,
    members: &mut [Member],
    obstacles: impl Into<Obstacles<'o>>,
) -> Result<(), Error> {
    for (index, member) in members.iter().enumerate() {
        member.character.check(member.start.position)?;
        if members[..index].iter().any(|other| other.id == member.id) {
            return Err(SceneError::DuplicateId(member.id).into());
        }
    }
    let obstacles = obstacles.into();
    members.iter_mut().for_each(|member| member.push = Vec3::ZERO);
    for round in 0..=ROUNDS {
        let mut is_settled = true;
        for index in 0..members.len() {
            if round == 0 || members[index].push != members[index].stepped_push {
                members[index].step = step_alone(scene, &members[index], members, &obstacles)?;
                members[index].stepped_push = members[index].push;
                is_settled = false;
            }
        }
        if is_settled || round == ROUNDS {
            break;
        }
        // Pushes read only the steps, which stay as they are until all have been found.
        for index in 0..members.len() {
            let push = push_on(&members[index], members);
            members[index].push += push;
        }
    }
    Ok(())
}

fn step_alone<S: Storage>(
    scene: &Scene<S>,
    member: &Member,
    members: &[Member],
    obstacles: &Obstacles,
) -> Result<Step, Error> {
    let is_obstacle = |id| {
        scene.get(id).is_some_and(|it| obstacles.filter.accepts(id, it))
            && members.iter().all(|member| member.id != id)
    };
    let others = Obstacles { filter: Filter::ALL.with_predicate(&is_obstacle), ..*obstacles };
    member
        .character
        .take_step(scene, member.start, member.wish + member.push, &others, &mut [])
        .map(|it| it.0)
}

/// The member's share of getting out of all the others.
fn push_on(member: &Member, members: &[Member]) -> Vec3 {
    // The sum is wide, since one that saturates would depend on the order.
    let (mut sum, mut longest) = ([0i64; 3], Real::ZERO);
    for other in members.iter().filter(|other| other.id != member.id) {
        // Both of a pair ask the same question, and so get opposite answers.
        let apart = match member.id < other.id {
            true => member.separation(other),
            false => other.separation(member).map(|apart| -apart),
        };
        let [own, theirs] = [member, other].map(|it| i32::from(it.weight.get()));
        let share = apart.unwrap_or(Vec3::ZERO) * Unit::ratio(theirs, own + theirs);
        longest = longest.max(share.length());
        sum.iter_mut().zip(share.to_bits()).for_each(|(sum, part)| *sum += i64::from(part));
    }
    // Two that push from one side would otherwise push it twice as far as either needs.
    Vec3::from_bits(sum.map(saturate)).clamp_length(longest)
}
