//! Plays the game without a window under GGRS's sync test, which rolls back and repeats every tick.

mod game;
mod physics;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{Checksum, LocalInputs, LocalPlayers, RollbackFrameCount};

use game::{Config, EAST, GamePlugin, JUMP, PLAYERS, STACK, THROW, WEST};
use physics::Physics;

const TICKS: i32 = 360;
/// How many ticks the sync test takes back each time.
const ROLLBACK: usize = 7;

/// The first tick whose checksum differed when it was played again.
#[derive(Resource)]
struct Desync(i32);

fn main() -> Result {
    let mut app = app(ROLLBACK)?;
    play(&mut app)?;
    let physics = app.world().resource::<Physics>();
    let (mut segments, top) = (0, physics.scene.get(STACK[2]).ok_or("the top crate is gone")?);
    physics.draw(|_, _| segments += 1);
    println!("the top crate has fallen to a height of {:.1}", top.pose.position.y.to_f32());
    println!("{} colliders, drawn in {segments} segments", physics.scene.len());
    println!(
        "{TICKS} ticks in sync, with the checksum {:016x}",
        app.world().resource::<Checksum>().0
    );
    Ok(())
}

fn app(rollback: usize) -> Result<App> {
    let mut session = SessionBuilder::<Config>::new().with_num_players(PLAYERS)?;
    for handle in 0..PLAYERS {
        session = session.add_player(PlayerType::Local, handle)?;
    }
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GamePlugin))
        // One tick for each update, as fast as they come.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(
            1_000_000_000 / 60,
        )))
        .insert_resource(Session::SyncTest(
            session.with_check_distance(rollback).start_synctest_session()?,
        ))
        .add_systems(ReadInputs, press_buttons)
        .add_observer(|mismatch: On<SyncTestMismatch>, mut commands: Commands| {
            commands.insert_resource(Desync(mismatch.mismatched_frames[0]));
        });
    Ok(app)
}

fn play(app: &mut App) -> Result {
    while app.world().resource::<RollbackFrameCount>().0 < TICKS {
        app.update();
        if let Some(Desync(tick)) = app.world().get_resource() {
            return Err(format!("a desync at tick {tick}").into());
        }
    }
    Ok(())
}

/// The players brush past each other. The first throws at the stack and walks into it, and the
/// second hops up to the terrace.
fn press_buttons(
    mut commands: Commands,
    players: Res<LocalPlayers>,
    tick: Res<RollbackFrameCount>,
) {
    let every = |period, button| if tick.0 % period == 20 { button } else { 0 };
    let buttons = |handle| match handle {
        0 if tick.0 < 200 => EAST | every(45, THROW),
        0 => WEST,
        _ if tick.0 < 20 => WEST,
        _ => EAST | every(90, JUMP) | every(135, THROW),
    };
    let inputs = players.0.iter().map(|&handle| (handle, buttons(handle)));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}
