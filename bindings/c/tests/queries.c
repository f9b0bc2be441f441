// Cubes with ids 1, 2 and 3 span 4 to 6, 9 to 11 and 14 to 16 along X. `first` is the nearest
// alone.

#include "check.h"

static SamehitScene *scene;
static SamehitPlaced first;

static SamehitBool is_above(SamehitId id, void *least) {
    return id > *(const SamehitId *)least;
}

static SamehitId first_hit(const SamehitFilter *filter) {
    SamehitRay ray = {.is_directed = 1, .direction = {1, 0, 0}, .reach = INT32_MAX};
    SamehitRayHit hit;
    OK(samehit_scene_raycast(scene, &ray, filter, &hit));
    return hit.id;
}

static void filters(void) {
    SamehitFilter filters[6];
    SamehitId least = 2;
    for (size_t index = 0; index < COUNT(filters); index++) {
        filters[index] = samehit_filter_default();
    }
    filters[1].mask = 1 << 3;
    filters[2].group = 1;
    filters[3].has_ignored_id = 1, filters[3].ignored_id = 1;
    filters[4].predicate = is_above, filters[4].context = &least;
    filters[5].group = 1, filters[5].skips_sensors = 1;
    const SamehitId wanted[] = {1, 3, 2, 2, 3, 3};
    for (size_t index = 0; index < COUNT(filters); index++) {
        CHECK(first_hit(&filters[index]) == wanted[index]);
    }
}

static void rays(void) {
    SamehitRay ray = {.to = V(16, 0, 0)};
    SamehitRayHit hit, *hits = memory(3 * sizeof *hits);
    SamehitFound found;
    SamehitBool any[2];
    SamehitReal exits[2];
    OK(samehit_scene_raycast(scene, &ray, NULL, &hit));
    CHECK(hit.is_hit && hit.distance == R(4) && hit.fraction == SAMEHIT_UNIT_ONE / 4);
    CHECK(hit.normal.x == -SAMEHIT_UNIT_ONE && hit.status == SAMEHIT_STATUS_PLAIN);
    OK(samehit_scene_ray_exit(scene, &ray, &hit, &exits[0]));
    OK(samehit_placed_ray_exit(&first, &ray, &hit, &exits[1]));
    OK(samehit_scene_raycast_any(scene, &ray, NULL, &any[0]));
    OK(samehit_placed_raycast_any(&first, &ray, &any[1]));
    CHECK(exits[0] == R(6) && exits[1] == R(6) && any[0] && any[1]);

    for (size_t room = 0; room <= 3; room++) {
        OK(samehit_scene_raycast_all(scene, &ray, NULL, hits + 3 - room, room, &found));
        CHECK(found.count == room && found.overflowed == (room < 3));
    }
    CHECK(hits[0].distance == R(4) && hits[1].distance == R(9) && hits[2].id == 3);
    OK(samehit_placed_raycast_all(&first, &ray, hits, 3, &found));
    CHECK(found.count == 1 && hits[0].distance == R(4));

    ray.from = V(5, 0, 0);
    OK(samehit_scene_raycast(scene, &ray, NULL, &hit));
    CHECK(hit.id == 1 && hit.status == SAMEHIT_STATUS_STARTED_INSIDE);
    ray.skips_back_faces = 1;
    OK(samehit_placed_raycast(&first, &ray, &hit));
    CHECK(!hit.is_hit);
}

static void sweeps(void) {
    SamehitSweep sweep = {.shape = ball(1), .motion = V(12, 0, 0)};
    SamehitSweepHit hit, hits[3];
    SamehitFound found;
    SamehitBool any[2];
    OK(samehit_scene_sweep(scene, &sweep, NULL, &hit));
    CHECK(hit.id == 1 && near_point(hit.position, 3, 0, 0) && near_point(hit.point, 4, 0, 0));
    OK(samehit_scene_sweep_any(scene, &sweep, NULL, &any[0]));
    OK(samehit_placed_sweep_any(&first, &sweep, &any[1]));
    OK(samehit_scene_sweep_all(scene, &sweep, NULL, hits, 3, &found));
    CHECK(any[0] && any[1] && found.count == 2 && near(hits[1].distance, 8));

    sweep.pose = AT(3.5, 0, 0);
    OK(samehit_placed_sweep(&first, &sweep, &hit));
    CHECK(hit.status == SAMEHIT_STATUS_STARTED_INSIDE && near(hit.depth, 0.5));
    sweep.skips_started_inside = 1;
    OK(samehit_placed_sweep_all(&first, &sweep, hits, 3, &found));
    CHECK(found.count == 0);
}

static void flights(void) {
    // A rod of 2 each way meets a face 1.5 off after asin(0.75), which is 0.54 of a quarter turn.
    SamehitFlight twirl = {
        .shape = block(0, 0, 2), .pose = AT(2, 0, 0), .axis = {0, 1, 0}, .spin = W(0.25)};
    SamehitPlaced wall = {.shape = block(1, 9, 9), .pose = AT(4.5, 0, 0)};
    SamehitImpact impact;
    OK(samehit_placed_impact(&wall, &twirl, &impact));
    CHECK(impact.is_hit && near(impact.fraction >> 14, 0.54));

    SamehitFlight out = {.shape = ball(1), .has_end = 1, .end = AT(12, 0, 0)};
    SamehitFlight back = {.shape = ball(1), .pose = AT(10, 0, 0), .travel = V(-4, 0, 0)};
    OK(samehit_scene_impact(scene, &out, NULL, &impact));
    CHECK(impact.id == 1 && near_point(impact.pose.position, 3, 0, 0));
    OK(samehit_flight_impact(&back, &out, &impact));
    CHECK(near(impact.pose.position.x, 6) && near(impact.target_pose.position.x, 8));
}

static void overlaps(void) {
    SamehitPlaced body = {.shape = ball(3), .pose = AT(12.5, 0, 0)};
    SamehitBool is[4];
    SamehitId ids[3];
    SamehitFound found;
    OK(samehit_scene_overlaps(scene, &body, NULL, &is[0]));
    OK(samehit_placed_overlaps(&first, &body, &is[1]));
    OK(samehit_scene_contains(scene, V(10, 0, 0), NULL, &is[2]));
    OK(samehit_placed_contains(&first, V(10, 0, 0), &is[3]));
    CHECK(is[0] && !is[1] && is[2] && !is[3]);
    OK(samehit_scene_overlapping(scene, &body, NULL, ids, 3, &found));
    CHECK(found.count == 2 && ids[0] == 2 && ids[1] == 3);
    OK(samehit_scene_containing(scene, V(15, 0, 0), NULL, ids, 3, &found));
    CHECK(found.count == 1 && ids[0] == 3);
}

static void distances(void) {
    SamehitPlaced body = {.shape = ball(0.5), .pose = AT(8, 0, 0)};
    SamehitProximity nearest[2];
    SamehitFound found;
    OK(samehit_scene_nearest(scene, &body, R(9), NULL, &nearest[0]));
    OK(samehit_placed_nearest(&first, &body, R(1), &nearest[1]));
    CHECK(nearest[0].id == 2 && near_point(nearest[0].query_point, 8.5, 0, 0) &&
          !nearest[1].is_hit);
    OK(samehit_scene_nearest_k(scene, &body, R(9), NULL, nearest, 2, &found));
    CHECK(found.count == 2 && nearest[1].id == 1 && nearest[1].distance == R(1.5));
    OK(samehit_scene_project(scene, V(15, 3, 0), R(9), NULL, &nearest[0]));
    OK(samehit_placed_project(&first, V(5, 0.75, 0), R(9), &nearest[1]));
    CHECK(near_point(nearest[0].point, 15, 1, 0) && nearest[1].distance == R(-0.25));
}

static void contacts(void) {
    // The body lies on a floor of two tiles.
    const SamehitPlaced tiles[] = {{.shape = block(1, 1, 1), .pose = AT(-1, 0, 0)},
                                   {.shape = block(1, 1, 1), .pose = AT(1, 0, 0)}};
    SamehitCompoundDesc desc = {.parts = tiles, .count = 2};
    SamehitPlaced floor = {.pose = AT(0, 50, 0)},
                  body = {.shape = block(0.5, 0.5, 0.5), .pose = AT(0, 51.5, 0)};
    SamehitBuffers buffers;
    OK(samehit_compound_sizes(&desc, &buffers));
    OK(samehit_build_compound(&desc, with_memory(&buffers), &floor.shape));
    add(scene, 4, floor.shape, floor.pose);

    SamehitManifold manifolds[4];
    SamehitFound found[4];
    OK(samehit_placed_merged_contacts_with(&floor, &body, R(0.1), manifolds, 4, &found[0]));
    OK(samehit_scene_merged_contacts_with(scene, &body, R(0.1), NULL, manifolds, 4, &found[1]));
    OK(samehit_placed_contacts_with(&floor, &body, R(0.1), manifolds, 4, &found[2]));
    OK(samehit_scene_contacts_with(scene, &body, R(0.1), NULL, manifolds, 4, &found[3]));
    CHECK(found[0].count == 1 && found[1].count == 1 && found[2].count == 2 && found[3].count == 2);
    CHECK(manifolds[1].a == 4 && manifolds[1].piece_a.part == 1);
    CHECK(manifolds[1].normal.y == SAMEHIT_UNIT_ONE && manifolds[1].points[0].point.y == R(51));
}

void test_queries(void) {
    scene = new_scene(4, NULL);
    first = (SamehitPlaced){.shape = block(1, 1, 1), .pose = AT(5, 0, 0)};
    for (SamehitId id = 1; id <= 3; id++) {
        SamehitCollider cube = collider(id, first.shape, AT(5.0 * id, 0, 0));
        cube.layers = 1u << id, cube.group = id, cube.is_sensor = id == 2;
        OK(samehit_scene_insert(scene, &cube));
    }
    filters();
    rays();
    sweeps();
    flights();
    overlaps();
    distances();
    contacts();
}
