//! The match from above, in text. The ground is shaded by height.

use std::io::{self, Write};

use samehit::{Aabb, Real, Unit, Vec3};

use crate::game::{Game, LEVEL};
use crate::level::floor_at;
use crate::wall;

const COLUMNS: i32 = 78;
const ROWS: i32 = 22;
const SHADES: &[u8] = b"_,.:-=+oxO%&@#";

pub struct View {
    bounds: Aabb,
    map: Vec<Vec<u8>>,
}

impl View {
    pub fn new(game: &Game) -> Self {
        let (bounds @ Aabb { min, max }, level) = (game.level.bounds, game.scene.placed(LEVEL));
        let height = |row: i32, column: i32| {
            let x = min.x.lerp(max.x, Unit::ratio(2 * column + 1, 2 * COLUMNS));
            let z = min.z.lerp(max.z, Unit::ratio(2 * row + 1, 2 * ROWS));
            Some(floor_at(level.as_ref()?, &bounds, x, z)?.point.y)
        };
        let shade = |y| SHADES[cell(y, min.y, max.y, SHADES.len() as i32)];
        let line =
            |row| (0..COLUMNS).map(|column| height(row, column).map_or(b' ', shade)).collect();
        Self { bounds, map: (0..ROWS).map(line).collect() }
    }

    pub fn draw(&self, game: &Game) -> io::Result<()> {
        let (Aabb { min, max }, mut map) = (self.bounds, self.map.clone());
        let mut mark = |at: Vec3, symbol| {
            map[cell(at.z, min.z, max.z, ROWS)][cell(at.x, min.x, max.x, COLUMNS)] = symbol;
        };
        wall::remains(&game.scene).for_each(|cell| mark(cell, b'|'));
        game.shots.iter().flatten().for_each(|shot| mark(shot.position, b'*'));
        let mut scores = format!("tick {}", game.tick);
        for (player, name) in game.players.iter().zip(b'A'..) {
            // A player in the air is in lower case.
            mark(player.body.position, if player.body.ground.is_some() { name } else { name | 32 });
            scores += &format!("   {}: {}", char::from(name), player.score);
        }
        let mut frame = b"\x1b[H".to_vec();
        for line in map.iter().map(Vec::as_slice).chain([scores.as_bytes()]) {
            frame.extend([line, b"\x1b[K\r\n"].concat());
        }
        frame.extend(b"\x1b[J");
        io::stdout().write_all(&frame)
    }
}

fn cell(value: Real, min: Real, max: Real, cells: i32) -> usize {
    ((value - min) / (max - min) * cells).to_int().clamp(0, cells - 1) as usize
}
