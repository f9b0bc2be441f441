// The game of bindings/scenario. `scenario FOLDER` reads the cooked files there.

#include "check.h"

#include <inttypes.h>
#include <stdio.h>

enum { LEVEL = 0, TOP_CRATE = 4 };

static uint64_t digest = 0xcbf29ce484222325;
static SamehitShape level;
static SamehitScene *scene;
static SamehitDynamics *dynamics;
static unsigned char *saved;
static size_t saved_size;

// A signed number is sign-extended on the way in.
static void note(uint64_t word) {
    digest = (digest ^ word) * 0x100000001b3;
}

static void note_vector(SamehitVec3 vector) {
    note(vector.x), note(vector.y), note(vector.z);
}

static void print(const char *stage) {
    printf("%s %016" PRIx64 "\n", stage, digest);
}

static void *read_file(const char *folder, const char *name, size_t *size) {
    enum { MOST = 1 << 16 };
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    void *bytes = memory(MOST);
    FILE *file = fopen(path, "rb");
    *size = 0;
    if (file != NULL) {
        *size = fread(bytes, 1, MOST, file);
        fclose(file);
    }
    return bytes;
}

static void load(const char *folder) {
    size_t size;
    const void *bytes = read_file(folder, "level.samehit", &size);
    OK(samehit_shape_from_bytes(bytes, size, &level));
    scene = new_scene(16, NULL);
    dynamics = new_dynamics((SamehitCapacities){.bodies = 4, .contacts = 32});
    SamehitCollider yard = collider(LEVEL, level, AT(0, 0, 0));
    yard.is_static = 1;
    OK(samehit_scene_insert(scene, &yard));
    SamehitRigidBody body = samehit_rigid_body_default();
    body.mass = W(20);
    for (SamehitId id = 1; id <= TOP_CRATE; id++) {
        add(scene, id, block(0.5, 0.5, 0.5), AT(0, id - 0.5, -5));
        OK(samehit_body_insert(dynamics, scene, id, &body));
    }
    note(checksum_of(scene));
}

static SamehitVec3 walk(void) {
    SamehitCharacter player = samehit_character_default();
    OK(samehit_capsule(R(0.5), R(0.25), &player.shape));
    player.step_height = R(0.375);
    player.snap_distance = R(0.25);
    SamehitStep step = {.state.position = V(0, 1, 0)};
    for (int tick = 0; tick < 90; tick++) {
        OK(samehit_character_step(scene, &player, NULL, &step.state, V(0.125, -0.0625, 0.03125),
                                  &step, NULL, 0));
        note_vector(step.state.position);
        note(step.state.is_on_ground);
    }
    CHECK(near(step.state.position.x, 7.75) && near(step.state.position.y, 1));
    return step.state.position;
}

static SamehitRayHit shoot(SamehitVec3 from) {
    SamehitRayHit hit;
    for (int height = -2; height <= 7; height++) {
        SamehitRay ray = {.from = from, .to = V(0, height / 2.0, -5)};
        OK(samehit_scene_raycast(scene, &ray, NULL, &hit));
        note(hit.id), note(hit.distance), note_vector(hit.point);
        note(hit.normal.x), note(hit.normal.y), note(hit.normal.z);
    }
    SamehitSweep toss = {.shape = ball(0.125),
                         .pose.position = from,
                         .motion = samehit_vec3_sub(V(0, 1.5, -5), from)};
    SamehitSweepHit stop;
    OK(samehit_scene_sweep(scene, &toss, NULL, &stop));
    CHECK(stop.id == 2 && hit.id == TOP_CRATE);
    note_vector(stop.position);
    return hit;
}

static uint64_t checksum(void) {
    uint64_t sum;
    OK(samehit_dynamics_checksum(dynamics, scene, &sum));
    return sum;
}

static void play(int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        SamehitStepReport report;
        OK(samehit_dynamics_step(dynamics, scene, &report));
        note(checksum());
    }
}

static void topple(const SamehitRayHit *shot) {
    SamehitWideVec3 blow = {W(-80), 0, W(-60)};
    OK(samehit_body_apply_impulse(dynamics, scene, shot->id, blow, &shot->point));
    play(20);
    OK(samehit_dynamics_snapshot_size(dynamics, scene, &saved_size));
    saved = memory(saved_size);
    OK(samehit_dynamics_snapshot(dynamics, scene, saved, saved_size));
    for (size_t at = 0; at < saved_size; at++) {
        note(saved[at]);
    }
    play(160);
    CHECK(near(position_of(scene, TOP_CRATE).y, 0.5));
    note_vector(position_of(scene, TOP_CRATE));
}

static void roll_back(void) {
    uint64_t end = checksum();
    OK(samehit_dynamics_restore(dynamics, scene, saved, saved_size, &level, 1));
    CHECK(checksum() != end);
    play(160);
    CHECK(checksum() == end);
}

static void check_robot(const char *folder) {
    size_t size;
    const void *bytes = read_file(folder, "arm.samehit", &size);
    SamehitCheckerDesc rules = samehit_checker_desc_default();
    OK(samehit_robot_from_bytes(bytes, size, &rules.robot));
    OK(samehit_rotation_from_axis_angle(DIR(1, 0, 0), samehit_angle_from_degrees(R(-90)),
                                        &rules.base.rotation));
    rules.base.position = V(7.5, 0.375, 0);
    rules.scene = scene;
    rules.margin = R(0.015625);
    SamehitChecker *checker = new_checker(&rules);

    enum { HOME, AWAY, TOWARD };
    const SamehitWide states[][2] = {{0, 0}, {W(-1), W(-0.5)}, {W(1), W(0.5)}};
    for (int state = HOME; state <= TOWARD; state++) {
        SamehitBool collides;
        SamehitClearance least;
        SamehitPose poses[3];
        OK(samehit_checker_collides(checker, states[state], 2, &collides));
        OK(samehit_checker_clearance(checker, states[state], 2, &least));
        OK(samehit_checker_link_poses(checker, states[state], 2, poses, 3));
        CHECK(collides == (state == TOWARD));
        note(least.distance), note_vector(poses[2].position);
    }
    for (int state = AWAY; state <= TOWARD; state++) {
        SamehitProgress progress;
        OK(samehit_checker_begin_motion(checker, states[HOME], states[state], 2));
        OK(samehit_checker_advance(checker, 1000000, &progress));
        CHECK(progress.verdict == (state == AWAY ? SAMEHIT_VERDICT_FREE : SAMEHIT_VERDICT_BLOCKED));
        note(progress.verified);
    }
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    load(arguments[1]);
    print("load");
    SamehitVec3 player = walk();
    print("walk");
    SamehitRayHit shot = shoot(player);
    print("shoot");
    topple(&shot);
    print("topple");
    roll_back();
    print("rollback");
    check_robot(arguments[1]);
    print("robot");
    return 0;
}
