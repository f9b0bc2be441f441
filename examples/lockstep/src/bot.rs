//! A player that wanders, and shoots at whom it sees or at the wall that hides them.

use samehit::{Angle, Digest, Filter, Ray};

use crate::game::{Game, Input, PLAYERS, group, player_id};
use crate::wall::WALL;

/// A bot reads the local, predicted state, as a person would. Only its input is shared.
pub fn input(game: &Game, player: usize) -> Input {
    let whim = |period: u32| Digest::of(&[game.tick / period, period, player as u32]);
    let eye = game.players[player].body.position;
    let target = (0..PLAYERS).find_map(|other| {
        let position = game.players[other].body.position;
        let seen = game
            .scene
            .raycast(Ray::between(eye, position), Filter::ALL.with_group(group(player)))?;
        (other != player && [player_id(other), WALL].contains(&seen.id)).then_some(position - eye)
    });
    let aim = target.map_or(0, |to| (Angle::atan2(-to.z, to.x).to_bits() >> 24) as u8);
    Input {
        heading: whim(45) as u8,
        aim: aim.wrapping_add(whim(7) as u8 % 9).wrapping_sub(4),
        walk: true,
        jump: whim(5) % 24 == 0,
        fire: target.is_some() && whim(11) % 4 == 0,
    }
}
