#include "check.h"

#include <string.h>

enum { FLOOR, CRATE };

static SamehitScene *scene;
static SamehitDynamics *dynamics;

// A unit crate of 6 kg, whose inertia is 1, above a floor at 0.
static void start(SamehitRigidBody body, double height) {
    scene = new_scene(2, NULL);
    dynamics = new_dynamics((SamehitCapacities){.bodies = 1, .contacts = 4, .joints = 1});
    add(scene, FLOOR, block(50, 1, 50), AT(0, -1, 0));
    add(scene, CRATE, block(0.5, 0.5, 0.5), AT(0, height, 0));
    body.density = W(6);
    OK(samehit_body_insert(dynamics, scene, CRATE, &body));
}

static SamehitBodyState play(int ticks) {
    SamehitStepReport report;
    SamehitBodyState state;
    for (int tick = 0; tick < ticks; tick++) {
        OK(samehit_dynamics_step(dynamics, scene, &report));
    }
    OK(samehit_body_get(dynamics, CRATE, &state));
    return state;
}

static void falling(void) {
    start(samehit_rigid_body_default(), 1);
    SamehitBodyEvent event = {0};
    SamehitStepReport report = {0};
    for (int tick = 0; tick < 60 && report.event_count == 0; tick++) {
        OK(samehit_dynamics_step_with(dynamics, scene, NULL, 0, &event, 1, &report));
    }
    CHECK(report.awake == 1 && event.kind == SAMEHIT_BODY_EVENT_BEGAN && event.body == CRATE);
    CHECK(event.normal.y == SAMEHIT_UNIT_ONE && event.impulse > 0);
    CHECK(play(60).is_asleep && near_point(position_of(scene, CRATE), 0, 0.5, 0));
    OK(samehit_body_wake(dynamics, CRATE));
    CHECK(!play(0).is_asleep);

    const SamehitGroundMaterial ice = {.id = FLOOR, .number = SAMEHIT_NONE};
    OK(samehit_body_set_velocity(dynamics, CRATE, V(2, 0, 0)));
    for (int tick = 0; tick < 30; tick++) {
        OK(samehit_dynamics_step_with(dynamics, scene, &ice, 1, NULL, 0, &report));
    }
    CHECK(report.events_overflowed && near(position_of(scene, CRATE).x, 1));
    OK(samehit_dynamics_shift_origin(dynamics, scene, V(1, 0, 0)));
    CHECK(near(position_of(scene, CRATE).x, 0));
}

static void pushing(void) {
    SamehitRigidBody body = samehit_rigid_body_default();
    body.gravity_scale = 0;
    body.locked_travel = SAMEHIT_AXIS_Z;
    start(body, 10);
    const SamehitVec3 top = V(0, 10.5, 0);
    OK(samehit_body_apply_impulse(dynamics, scene, CRATE, (SamehitWideVec3){W(6), 0, 0}, &top));
    CHECK(near_point(play(0).velocity, 1, 0, 0) && near_point(play(0).angular_velocity, 0, 0, -3));
    OK(samehit_body_apply_angular_impulse(dynamics, scene, CRATE, (SamehitWideVec3){0, 0, W(3)}));
    OK(samehit_body_apply_force(dynamics, scene, CRATE, (SamehitWideVec3){0, W(360), W(360)},
                                NULL));
    OK(samehit_body_apply_torque(dynamics, scene, CRATE, (SamehitWideVec3){W(60), 0, 0}));
    CHECK(near_point(play(1).velocity, 1, 1, 0) && near_point(play(0).angular_velocity, 1, 0, 0));
    OK(samehit_body_set_angular_velocity(dynamics, CRATE, V(0, 2, 0)));
    CHECK(near_point(play(0).angular_velocity, 0, 2, 0));

    body.kind = SAMEHIT_BODY_KINEMATIC;
    OK(samehit_body_replace(dynamics, scene, CRATE, &body));
    OK(samehit_body_move_to(dynamics, scene, CRATE, AT(1, 11, 0)));
    CHECK(play(1).mass == 0 && near_point(position_of(scene, CRATE), 1, 11, 0));
    SamehitId id;
    SamehitFound found;
    OK(samehit_body_ids(dynamics, &id, 1, &found));
    CHECK(found.count == 1 && id == CRATE);
    OK(samehit_body_remove(dynamics, CRATE));
    FAILS(UNKNOWN_ID, samehit_body_wake(dynamics, CRATE));
}

static void joints(void) {
    start(samehit_rigid_body_default(), 10);
    SamehitJoint lift = {.kind = SAMEHIT_JOINT_SLIDER,
                         .body = CRATE,
                         .axis = {0, 1, 0},
                         .has_limits = 1,
                         .least = R(-1),
                         .most = R(5)};
    SamehitReal travel;
    OK(samehit_joint_insert(dynamics, scene, 7, &lift));
    play(60);
    OK(samehit_joint_position(dynamics, scene, 7, &travel));
    CHECK(near(travel, -1));
    OK(samehit_joint_set_motor(dynamics, 7, R(2), W(100000)));
    CHECK(near(play(10).velocity.y, 2));
    OK(samehit_joint_remove(dynamics, 7));

    SamehitSettings settings;
    OK(samehit_dynamics_settings(dynamics, &settings));
    settings.gravity = V(3, 0, 0), settings.hz = 30;
    OK(samehit_dynamics_set_settings(dynamics, &settings));
    CHECK(near(play(30).velocity.x, 3));
}

static void characters_push(void) {
    start(samehit_rigid_body_default(), 0.5);
    SamehitCharacter walker = samehit_character_default();
    walker.shape = block(0.25, 0.25, 0.25), walker.strength = R(200);
    SamehitStep step = {.state.position = V(-1, 0.26, 0)};
    SamehitCharacterHit hits[4];
    for (int tick = 0; tick < 90; tick++) {
        OK(samehit_dynamics_step_character(dynamics, scene, &walker, NULL, &step.state,
                                           V(0.03, -0.01, 0), &step, hits, 4));
        play(1);
    }
    CHECK(position_of(scene, CRATE).x > R(1));
}

static void *snapshot(size_t *size) {
    OK(samehit_dynamics_snapshot_size(dynamics, scene, size));
    void *bytes = memory(*size);
    OK(samehit_dynamics_snapshot(dynamics, scene, bytes, *size));
    return bytes;
}

static void rolling_back(void) {
    start(samehit_rigid_body_default(), 1);
    SamehitScene *saved_scene = new_scene(2, NULL);
    SamehitDynamics *saved =
        new_dynamics((SamehitCapacities){.bodies = 1, .contacts = 4, .is_for_copies = 1});
    SamehitStepReport report;
    FAILS(FULL, samehit_dynamics_step(saved, saved_scene, &report));
    play(25);
    OK(samehit_scene_copy(saved_scene, scene));
    OK(samehit_dynamics_copy(saved, dynamics));
    size_t size, later_size;
    const void *bytes = snapshot(&size);

    uint64_t ends[3];
    for (int round = 0; round < 3; round++) {
        play(10);
        OK(samehit_dynamics_checksum(dynamics, scene, &ends[round]));
        if (round == 0) {
            OK(samehit_dynamics_restore(dynamics, scene, bytes, size, NULL, 0));
        } else {
            OK(samehit_scene_copy(scene, saved_scene));
            OK(samehit_dynamics_copy(dynamics, saved));
        }
    }
    CHECK(ends[0] == ends[1] && ends[0] == ends[2]);

    SamehitDifference difference;
    OK(samehit_body_set_velocity(dynamics, CRATE, V(1, 0, 0)));
    const void *later = snapshot(&later_size);
    OK(samehit_snapshot_diff(bytes, size, later, later_size, &difference));
    CHECK(difference.kind == SAMEHIT_DIFFERENCE_BODY && strcmp(difference.field, "velocity") == 0);
}

void test_bodies(void) {
    falling();
    pushing();
    joints();
    characters_push();
    rolling_back();
}
