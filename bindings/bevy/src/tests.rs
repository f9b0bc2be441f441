use bevy::prelude::*;
use bevy_ggrs::{Checksum, GgrsSchedule, RollbackFrameCount};
use samehit::{Id, real, vec3};

use crate::game::{LEVEL, Player, STACK, SpawnBackward, player_id};
use crate::physics::{ColliderId, Physics, PhysicsStep};
use crate::{ROLLBACK, app, play};

fn played(rollback: usize, prepare: impl FnOnce(&mut App)) -> Result<App> {
    let mut app = app(rollback)?;
    prepare(&mut app);
    play(&mut app).map(|()| app)
}

fn entities(app: &mut App) -> Vec<(Id, Entity, Vec3)> {
    let mut query = app.world_mut().query::<(&ColliderId, Entity, &Transform)>();
    let sorted = query.iter(app.world()).sort_by_key::<&ColliderId, _>(|id| id.0);
    sorted.map(|(id, entity, transform)| (id.0, entity, transform.translation)).collect()
}

#[test]
fn the_game_is_played_out_in_sync() {
    let mut app = played(ROLLBACK, |_| {}).unwrap();
    let scene = app.world().resource::<Physics>().scene.clone();
    let position = |id| scene.get(id).unwrap().pose.position;
    assert!(position(STACK[2]).y < real!(1), "the stack has toppled");
    assert!(position(STACK[0]).x > real!(3), "its foot was shoved");
    assert!(position(player_id(1)).x > real!(15), "the second player is on the terrace");
    assert!(position(player_id(1)).y > real!(1.79));

    let throws: u32 =
        app.world_mut().query::<&Player>().iter(app.world()).map(|it| it.throws).sum();
    assert_eq!((throws, scene.len()), (7, 7), "all thrown crates but the last are gone");
    let drawn: Vec<_> = entities(&mut app).into_iter().map(|(id, _, at)| (id, at)).collect();
    let colliders = scene.iter().filter(|(id, _)| *id != LEVEL);
    let expected: Vec<_> =
        colliders.map(|(id, it)| (id, it.pose.position.to_f32().into())).collect();
    assert_eq!(drawn, expected, "each collider has one entity, at its place");
}

#[test]
fn neither_rollbacks_nor_entity_numbers_nor_spawn_order_change_the_checksum() {
    let mut plain = played(2, |_| {}).unwrap();
    let mut other = played(ROLLBACK, |app| {
        app.insert_resource(SpawnBackward).world_mut().spawn_batch([(); 37]);
    })
    .unwrap();
    let numbers = |app| entities(app).into_iter().map(|it| it.1).collect::<Vec<_>>();
    assert_ne!(numbers(&mut plain), numbers(&mut other));
    assert_eq!(plain.world().resource::<Checksum>().0, other.world().resource::<Checksum>().0);
}

#[test]
fn state_that_is_left_out_of_the_rollback_is_caught() {
    // A `Local` is never rolled back, so the gust is stronger each time that its tick is played.
    fn gust(
        mut physics: ResMut<Physics>,
        tick: Res<RollbackFrameCount>,
        mut blown: Local<u32>,
    ) -> Result {
        if tick.0 == 30 {
            *blown += 1;
            let Physics { scene, dynamics } = &mut *physics;
            dynamics.apply_impulse(scene, STACK[2], vec3!(0, 0, 0.01) * *blown as i32, None)?;
        }
        Ok(())
    }
    let outcome = played(ROLLBACK, |app| {
        app.add_systems(GgrsSchedule, gust.after(PhysicsStep));
    });
    assert!(outcome.unwrap_err().to_string().contains("a desync at tick 30"));
}
