#include "check.h"

#include <string.h>

static void changes(void) {
    SamehitScene *scene = new_scene(3, NULL);
    SamehitCollider three[] = {collider(9, ball(1), AT(0, 0, 0)), collider(2, ball(1), AT(0, 0, 0)),
                               collider(5, ball(1), AT(0, 0, 0))};
    OK(samehit_scene_insert_all(scene, three, 3));
    SamehitId ids[3];
    SamehitFound found;
    OK(samehit_scene_ids(scene, ids, 3, &found));
    CHECK(found.count == 3 && ids[0] == 2 && ids[2] == 9);

    SamehitCollider back;
    three[0].layers = 1, three[0].mask = 2, three[0].group = 3, three[0].is_sensor = 77;
    OK(samehit_scene_update(scene, &three[0]));
    OK(samehit_scene_get(scene, 9, &back));
    CHECK(back.layers == 1 && back.mask == 2 && back.group == 3);
    CHECK(back.is_sensor == 1 && back.is_enabled && !back.is_static);

    const SamehitMove moves[] = {{2, AT(2, 0, 0)}, {5, AT(5, 0, 0)}};
    OK(samehit_scene_set_poses(scene, moves, 2));
    OK(samehit_scene_set_pose(scene, 9, (SamehitPose){V(0, 0, 0), {0, 1, 0, 0}}));
    OK(samehit_scene_set_position(scene, 9, V(9, 0, 0)));
    OK(samehit_scene_shift_origin(scene, V(0, 1, 0)));
    OK(samehit_scene_get(scene, 9, &back));
    CHECK(near_point(back.pose.position, 9, -1, 0) && back.pose.rotation.y == SAMEHIT_UNIT_ONE);
    CHECK(near_point(position_of(scene, 5), 5, -1, 0));

    size_t count;
    OK(samehit_scene_remove(scene, 5));
    OK(samehit_scene_count(scene, &count));
    CHECK(count == 2);
    OK(samehit_scene_clear(scene));
    FAILS(UNKNOWN_ID, samehit_scene_get(scene, 9, &back));
}

static void levels(void) {
    SamehitScene *source = new_scene(1, NULL), *whole = new_scene(2, NULL);
    SamehitCollider floor = collider(0, block(9, 1, 9), AT(0, -1, 0));
    SamehitLevel *level;
    OK(samehit_scene_insert(source, &floor));
    FAILS(SCENE, samehit_level_from_scene(source, &level));
    floor.is_static = 1;
    OK(samehit_scene_update(source, &floor));
    OK(samehit_level_from_scene(source, &level));
    FAILS(NOT_MADE, samehit_scene_clear(source));

    SamehitScene *scene = new_scene(2, level), *saved = new_scene(2, level);
    add(scene, 1, ball(1), AT(0, 1, 0));
    add(whole, 1, ball(1), AT(0, 1, 0));
    OK(samehit_scene_insert(whole, &floor));
    FAILS(SCENE, samehit_scene_remove(scene, 0));
    FAILS(SCENE, samehit_scene_copy(saved, whole));
    OK(samehit_scene_copy(saved, scene));
    OK(samehit_scene_clear(scene));
    CHECK(checksum_of(saved) == checksum_of(whole) && checksum_of(scene) != checksum_of(whole));
    SamehitId id = 0;
    SamehitFound found;
    OK(samehit_scene_containing(saved, V(0, 1, 0), NULL, &id, 1, &found));
    CHECK(found.count == 1 && id == 1);
}

static void *snapshot_of(const SamehitScene *scene, size_t *size) {
    OK(samehit_scene_snapshot_size(scene, size));
    void *bytes = memory(*size);
    FAILS(TOO_SMALL, samehit_scene_snapshot(scene, bytes, *size - 1));
    OK(samehit_scene_snapshot(scene, bytes, *size));
    return bytes;
}

static void snapshots(void) {
    const SamehitVec3 centers[] = {V(1, 2, 3)};
    SamehitShape scan;
    OK(samehit_points(centers, 1, R(1), &scan));
    SamehitScene *scene = new_scene(2, NULL), *joiner = new_scene(5, NULL);
    add(scene, 1, scan, AT(0, 0, 0));
    add(scene, 2, ball(1), AT(0, 0, 0));
    size_t size, later_size;
    const void *bytes = snapshot_of(scene, &size);
    FAILS(SCENE, samehit_scene_restore(joiner, bytes, size, NULL, 0));
    OK(samehit_scene_restore(joiner, bytes, size, &scan, 1));
    CHECK(checksum_of(joiner) == checksum_of(scene));

    SamehitDifference difference;
    OK(samehit_snapshot_diff(bytes, size, bytes, size, &difference));
    CHECK(difference.kind == SAMEHIT_DIFFERENCE_NONE);
    OK(samehit_scene_set_position(scene, 2, V(0, 1, 0)));
    const void *later = snapshot_of(scene, &later_size);
    OK(samehit_snapshot_diff(bytes, size, later, later_size, &difference));
    CHECK(difference.kind == SAMEHIT_DIFFERENCE_COLLIDER && difference.id == 2);
    CHECK(strcmp(difference.field, "position") == 0);
}

static void pairs(void) {
    SamehitScene *scene = new_scene(16, NULL);
    SamehitCollider sensor = collider(3, ball(0.5), AT(-1.25, 0, 0));
    sensor.is_sensor = 1;
    add(scene, 1, block(1, 1, 1), AT(0, 0, 0));
    add(scene, 2, block(1, 1, 1), AT(1.75, 0, 0));
    add(scene, 4, ball(1), AT(3.5, 1.75, 1.75));
    OK(samehit_scene_insert(scene, &sensor));

    SamehitAabb bounds = {V(-9, -9, -9), V(9, 9, 9)};
    SamehitManifold manifolds[4];
    SamehitFound found;
    for (SamehitBroadPhase kind = 0; kind <= SAMEHIT_BROAD_PHASE_HASH; kind++) {
        OK(samehit_scene_set_broad_phase(scene, kind, bounds, R(3)));
        OK(samehit_scene_contacts(scene, 0, manifolds, 4, &found));
        CHECK(found.count == 1 && manifolds[0].a == 1 && manifolds[0].b == 2);
        CHECK(manifolds[0].point_count == 4 && manifolds[0].points[3].distance == R(-0.25));
    }
    OK(samehit_scene_merged_contacts(scene, R(0.5), manifolds, 4, &found));
    CHECK(found.count == 2 && manifolds[0].normal.x == SAMEHIT_UNIT_ONE && manifolds[1].b == 4);
    SamehitPlanarContact push;
    OK(samehit_scene_planar_contacts(scene, DIR(0, 1, 0), 0, &push, 1, &found));
    CHECK(found.count == 1 && push.b == 2 && near(push.distance, -0.25));

    SamehitPair before[4], now[4];
    OK(samehit_scene_candidate_pairs(scene, 0, now, 4, &found));
    CHECK(found.count == 3);
    OK(samehit_scene_sensor_overlaps(scene, now, 4, &found));
    CHECK(found.count == 1 && now[0].b == 3 && now[0].is_sensor);
    OK(samehit_scene_touching(scene, 0, before, 4, &found));
    CHECK(found.count == 2);
    OK(samehit_scene_set_position(scene, 3, V(3, 0, 0)));
    OK(samehit_scene_touching(scene, 0, now, 4, &found));
    SamehitPairEvent events[4];
    OK(samehit_pair_events(before, 2, now, found.count, events, 4, &found));
    CHECK(found.count == 3 && events[0].phase == SAMEHIT_PHASE_STAYED);
    CHECK(events[1].phase == SAMEHIT_PHASE_ENDED && events[1].pair.a == 1);
    CHECK(events[2].phase == SAMEHIT_PHASE_BEGAN && events[2].pair.a == 2);
}

void test_scenes(void) {
    changes();
    levels();
    snapshots();
    pairs();
}
