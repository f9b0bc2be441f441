//! An arena game with rollback networking. `docs/lockstep.md` is its guide.

mod bot;
mod game;
mod history;
#[cfg(feature = "keyboard")]
mod keyboard;
mod level;
mod link;
mod session;
mod view;
mod wall;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use pico_args::Arguments;

use crate::level::Level;
use crate::link::{Faults, Link};

const USAGE: &str = "\
usage: lockstep [OPTIONS]             four bots play under GGRS's sync test
       lockstep host [PORT] [OPTIONS] wait on this machine for a second process
       lockstep join PORT [OPTIONS]   play against the host on that port
       lockstep diff DUMP DUMP        name the first difference between two peers' dumps

  --level FILE   an OBJ, STL or cooked mesh, in metres with +Y up (default: a built-in arena)
  --ticks N      the length of the match, 60 a second (default: 2000)
  --quiet        show nothing and run at full speed (the default without a terminal)
  --play         steer with WASD, X, Space, F and Q (needs --features keyboard)
  --delay MS     hold every packet this long (default: 30)
  --loss PERCENT drop this share of the packets (default: 5)
  --dump FOLDER  on a desync, write the last snapshots here
  --plant TICK   move a player by one step on this tick, to cause a desync";

fn main() -> Result<()> {
    println!("{}", run(Arguments::from_env())?);
    Ok(())
}

fn run(mut arguments: Arguments) -> Result<String> {
    if arguments.contains(["-h", "--help"]) {
        return Ok(USAGE.into());
    }
    let level: Option<PathBuf> = arguments.opt_value_from_str("--level")?;
    let ticks = arguments.opt_value_from_str("--ticks")?.unwrap_or(2000);
    let is_shown = !arguments.contains("--quiet") && std::io::stdout().is_terminal();
    let is_played = arguments.contains("--play");
    let faults = Faults {
        delay: Duration::from_millis(arguments.opt_value_from_str("--delay")?.unwrap_or(30)),
        loss_percent: arguments.opt_value_from_str("--loss")?.unwrap_or(5),
    };
    let dump = arguments.opt_value_from_str("--dump")?;
    let planted_fault = arguments.opt_value_from_str("--plant")?;
    ensure!(ticks > 0, "--ticks must be at least 1");
    ensure!(!is_played || cfg!(feature = "keyboard"), "--play needs `--features keyboard`");

    let words: Vec<_> =
        arguments.finish().iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let (side, port) = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => (0, None),
        ["host"] => (0, Some(0)),
        ["host", port] if let Ok(port) = port.parse() => (0, Some(port)),
        ["join", port] if let Ok(port) = port.parse() => (1, Some(port)),
        ["diff", ours, theirs] => return history::first_difference(ours.as_ref(), theirs.as_ref()),
        _ => bail!("cannot make sense of `{}`\n\n{USAGE}", words.join(" ")),
    };
    let level = level.map_or_else(Level::arena, |path| Level::open(&path))?;
    let game = game::Game { planted_fault, ..game::Game::new(level)? };
    let connect = if side == 0 { Link::host } else { Link::join };
    let link = port.map(|port| connect(port, faults)).transpose()?;
    let contest = session::Match::new(game, ticks, is_shown);
    #[cfg(feature = "keyboard")]
    let contest =
        contest.with_keyboard(is_played.then(|| keyboard::Keyboard::open(side)).transpose()?);
    match link {
        Some(link) => contest.play_against(link, side, dump),
        None => contest.play_alone(),
    }
}
