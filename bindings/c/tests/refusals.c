// A bad argument is an error that changes nothing.

#include "check.h"

#include <string.h>

static int is_untouched(const unsigned char *bytes, size_t size) {
    return bytes[0] == 0xA5 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static int says(SamehitResult result, const char *part) {
    char text[256];
    samehit_message(result, text, sizeof text);
    return strstr(text, part) != NULL;
}

static void bad_memory(void) {
    size_t size;
    OK(samehit_scene_size(4, &size));
    unsigned char *bytes = memory(2 * size);
    SamehitScene *scene = NULL;
    FAILS(SCENE, samehit_scene_size((1 << 24) + 1, &size));
    FAILS(NULL, samehit_scene_init(NULL, size, 4, NULL, &scene));
    FAILS(NULL, samehit_scene_init(bytes, size, 4, NULL, NULL));
    FAILS(TOO_SMALL, samehit_scene_init(bytes, size - 1, 4, NULL, &scene));
    FAILS(MISALIGNED, samehit_scene_init(bytes + 4, size, 4, NULL, &scene));
    FAILS(NOT_MADE, samehit_scene_init(bytes, size, 4, memory(8), &scene));
    FAILS(NOT_MADE, samehit_scene_clear((void *)bytes));
    CHECK(scene == NULL && is_untouched(bytes, 2 * size));

    OK(samehit_scene_init(bytes, size, 4, NULL, &scene));
    CHECK(is_untouched(bytes + size, size));
    FAILS(NOT_MADE, samehit_scene_clear(memcpy(memory(size), bytes, size)));
    FAILS(NOT_MADE, samehit_body_wake((void *)scene, 0));
    FAILS(OVERLAP, samehit_scene_copy(scene, scene));
}

static void bad_buffers(void) {
    const SamehitVec3 point = V(1, 2, 3);
    SamehitHullDesc desc = {.points = &point, .count = 1};
    SamehitBuffers good;
    SamehitShape shape;
    OK(samehit_hull_sizes(&desc, &good));
    with_memory(&good);
    SamehitBuffers bad[] = {good, good, good, good, good};
    bad[0].out_size--, bad[1].scratch_size--, bad[2].scratch = NULL, bad[3].scratch = good.out;
    bad[4].out = (char *)good.out + 1;
    FAILS(TOO_SMALL, samehit_build_hull(&desc, &bad[0], &shape));
    FAILS(TOO_SMALL, samehit_build_hull(&desc, &bad[1], &shape));
    FAILS(NULL, samehit_build_hull(&desc, &bad[2], &shape));
    FAILS(OVERLAP, samehit_build_hull(&desc, &bad[3], &shape));
    FAILS(MISALIGNED, samehit_build_hull(&desc, &bad[4], &shape));
    FAILS(NULL, samehit_build_hull(&desc, &good, NULL));
    desc.count = SIZE_MAX;
    FAILS(RANGE, samehit_build_hull(&desc, &good, &shape));
    CHECK(is_untouched(good.out, good.out_size) && is_untouched(good.scratch, good.scratch_size));
}

static void bad_changes(void) {
    SamehitScene *scene = new_scene(3, NULL);
    SamehitDynamics *dynamics = new_dynamics((SamehitCapacities){.bodies = 2, .joints = 1});
    SamehitRigidBody body = samehit_rigid_body_default();
    add(scene, 41, ball(1), AT(0, 0, 0));
    add(scene, 42, ball(1), AT(5, 0, 0));
    OK(samehit_body_insert(dynamics, scene, 41, &body));
    uint64_t before, after;
    OK(samehit_dynamics_checksum(dynamics, scene, &before));

    SamehitCollider good = collider(1, ball(1), AT(0, 0, 0)), zeros = {.shape = ball(1)};
    SamehitCollider bad[] = {good, good, good, good, samehit_collider_default()};
    bad[1].reserved[3] = 1, bad[2].id = 42, bad[3].pose = AT(16000, 0, 0);
    FAILS(NOT_MADE, samehit_scene_insert(scene, &zeros));
    FAILS(RESERVED, samehit_scene_insert_all(scene, bad, 2));
    CHECK(says(samehit_scene_insert(scene, &bad[2]), "42"));
    FAILS(DUPLICATE_ID, samehit_scene_insert(scene, &bad[2]));
    FAILS(OUTSIDE_WORLD, samehit_scene_insert(scene, &bad[3]));
    CHECK(says(samehit_scene_insert(scene, &bad[4]), ": shape"));
    bad[1] = good, bad[1].id = 2;
    FAILS(FULL, samehit_scene_insert_all(scene, bad, 2));
    FAILS(MISALIGNED, samehit_scene_insert(scene, (const void *)((const char *)bad + 1)));
    const SamehitMove moves[] = {{41, AT(1, 0, 0)}, {43, AT(1, 0, 0)}};
    FAILS(UNKNOWN_ID, samehit_scene_set_poses(scene, moves, 2));
    FAILS(BAD_ENUM, samehit_scene_set_broad_phase(scene, 3, (SamehitAabb){0}, R(1)));

    SamehitStepReport report;
    const SamehitGroundMaterial glue = {.friction = R(17)};
    const SamehitJoint joint = {.kind = 5, .body = 41};
    CHECK(says(samehit_dynamics_step(dynamics, scene, NULL), "null: report"));
    FAILS(NULL, samehit_dynamics_step_with(dynamics, scene, NULL, 0, NULL, 1, &report));
    FAILS(DYNAMICS, samehit_dynamics_step_with(dynamics, scene, &glue, 1, NULL, 0, &report));
    FAILS(BAD_ENUM, samehit_joint_insert(dynamics, scene, 0, &joint));
    body.locked_turning = 8;
    FAILS(BAD_ENUM, samehit_body_insert(dynamics, scene, 42, &body));
    body.locked_turning = 0, body.kind = 2;
    FAILS(BAD_ENUM, samehit_body_replace(dynamics, scene, 41, &body));
    FAILS(BAD_BYTES, samehit_dynamics_restore(dynamics, scene, "not a snapshot", 14, NULL, 0));
    OK(samehit_dynamics_checksum(dynamics, scene, &after));
    CHECK(after == before);

    SamehitRay ray = {.to = V(9, 0, 0)};
    SamehitRayHit *hits = memory(2 * sizeof *hits);
    FAILS(NULL, samehit_scene_raycast_all(scene, &ray, NULL, hits, 2, NULL));
    CHECK(is_untouched((const unsigned char *)hits, 2 * sizeof *hits));
}

void test_refusals(void) {
    bad_memory();
    bad_buffers();
    bad_changes();
    for (SamehitResult code = SAMEHIT_OK; code <= SAMEHIT_ERROR_ROBOT; code++) {
        CHECK(!says(code, "unknown result"));
    }
    CHECK(says(SAMEHIT_ERROR_ROBOT + 1, "unknown result"));
}
