#include "check.h"

enum { FLOOR, SHELF, WALL };

static SamehitCharacter person(double half_height) {
    SamehitCharacter character = samehit_character_default();
    OK(samehit_capsule(R(half_height), R(0.25), &character.shape));
    return character;
}

// A floor at 0, a shelf from 2 to 2.5 above the origin, and a wall at 5 along X.
static SamehitScene *room(void) {
    SamehitScene *scene = new_scene(3, NULL);
    add(scene, FLOOR, block(20, 1, 20), AT(0, -1, 0));
    add(scene, SHELF, block(1, 0.25, 1), AT(0, 2.25, 0));
    add(scene, WALL, block(1, 5, 20), AT(6, 0, 0));
    return scene;
}

static void walking(void) {
    SamehitScene *scene = room();
    SamehitCharacter walker = person(0.5);
    walker.plane_lock = DIR(0, 0, 1);
    SamehitStep step = {.state.position = V(0, 1, 0)};
    SamehitCharacterHit hits[4];
    for (int tick = 0; tick < 12; tick++) {
        OK(samehit_character_step(scene, &walker, NULL, &step.state, V(0.5, -0.1, 1), &step, hits,
                                  4));
    }
    CHECK(near_point(step.state.position, 4.75, 0.75, 0) && step.state.is_on_ground);
    CHECK(step.has_wall && step.wall_id == WALL && step.floor.is_hit && step.floor.id == FLOOR);
    CHECK(step.hit_count == 2 && hits[0].id + hits[1].id == FLOOR + WALL);

    OK(samehit_scene_set_position(scene, FLOOR, V(-1, -1, 0)));
    OK(samehit_character_step(scene, &walker, NULL, &step.state, V(0, -0.1, 0), &step, NULL, 0));
    CHECK(near(step.state.position.x, 3.75) && near(step.ground_velocity.x, -1));

    SamehitPose pose;
    walker.up = DIR(1, 0, 0);
    OK(samehit_character_pose(&walker, V(1, 2, 3), &pose));
    CHECK(near_point(samehit_pose_apply(pose, V(0, 1, 0)), 2, 2, 3));
}

static void jumping_and_crouching(void) {
    const SamehitScene *scene = room();
    SamehitCharacter small = person(0.5), tall = person(1);
    SamehitCharacterState state = {.position = V(0, 0.76, 0)};
    SamehitSurface shelf = {.id = SHELF, .solidity = SAMEHIT_SOLIDITY_ONE_WAY, .side = {0, 1, 0}};
    SamehitObstacles obstacles = {.surfaces = &shelf, .surface_count = 1};
    SamehitStep step;
    OK(samehit_character_step(scene, &small, NULL, &state, V(0, 4, 0), &step, NULL, 0));
    CHECK(step.has_ceiling && step.ceiling_id == SHELF && near(step.state.position.y, 1.25));
    OK(samehit_character_step(scene, &small, &obstacles, &state, V(0, 4, 0), &step, NULL, 0));
    OK(samehit_character_step(scene, &small, &obstacles, &step.state, V(0, -4, 0), &step, NULL, 0));
    CHECK(step.state.ground_id == SHELF && near(step.state.position.y, 3.25));
    obstacles.surfaces = &(SamehitSurface){.solidity = 3};
    FAILS(BAD_ENUM,
          samehit_character_step(scene, &small, &obstacles, &state, V(0, 4, 0), &step, NULL, 0));

    SamehitBool has_room;
    OK(samehit_character_change(scene, &small, &tall, NULL, &state, &has_room));
    CHECK(!has_room && near(state.position.y, 0.76));
    state.position.x = R(3);
    OK(samehit_character_change(scene, &small, &tall, NULL, &state, &has_room));
    CHECK(has_room && near(state.position.y, 1.26));
}

static void crowds(void) {
    const SamehitMember members[] = {
        {.character = person(0.5), .wish = V(0.25, 0, 0), .id = 1, .weight = 3},
        {.character = person(0.5), .state.position = V(0.5, 0, 0), .wish = V(-0.25, 0, 0), .id = 2},
    };
    SamehitStep steps[2];
    size_t size;
    OK(samehit_crowd_scratch_size(2, &size));
    OK(samehit_crowd_step(new_scene(0, NULL), members, 2, NULL, memory(size), size, steps));
    CHECK(near(steps[0].state.position.x, 0.125) && near(steps[1].state.position.x, 0.625));
}

void test_characters(void) {
    walking();
    jumping_and_crouching();
    crowds();
}
