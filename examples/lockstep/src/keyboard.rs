//! A person's input: WASD sets the heading, X stops, Space jumps, F fires ahead, G throws a grenade, Q quits.

use std::time::Duration;

use anyhow::{Result, bail};
use crossterm::event::{self, KeyCode};
use crossterm::terminal;

use crate::game::Input;

pub struct Keyboard {
    pub player: usize,
    held: Input,
}

impl Keyboard {
    pub fn open(player: usize) -> Result<Self> {
        terminal::enable_raw_mode()?;
        Ok(Self { player, held: Input::default() })
    }

    /// Terminals do not report releases, so a heading holds until the next key.
    pub fn input(&mut self) -> Result<Input> {
        let input = &mut self.held;
        (input.jump, input.fire, input.throw) = (false, false, false);
        while event::poll(Duration::ZERO)? {
            let Some(KeyCode::Char(key)) = event::read()?.as_key_press_event().map(|it| it.code)
            else {
                continue;
            };
            if let Some(quarter) = "dwas".find(key) {
                (input.heading, input.aim, input.walk) =
                    (64 * quarter as u8, 64 * quarter as u8, true);
            }
            match key {
                'x' => input.walk = false,
                ' ' => input.jump = true,
                'f' => input.fire = true,
                'g' => input.throw = true,
                'q' | 'c' => bail!("you left the match"),
                _ => {}
            }
        }
        Ok(*input)
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        // There is nothing more to try if the terminal is gone.
        let _ = terminal::disable_raw_mode();
    }
}
