#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// All memory stays within reach, so that the sanitizer sees no leak.
static void *volatile kept[256];
static size_t count = 0;

void check(int holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\n", file, line, text);
        exit(1);
    }
}

void check_result(SamehitResult got, SamehitResult wanted, const char *text, const char *file,
                  int line) {
    if (got != wanted) {
        char message[256];
        samehit_message(got, message, sizeof message);
        fprintf(stderr, "%s\n", message);
    }
    check(got == wanted, text, file, line);
}

int near(SamehitReal value, double wanted) {
    return llabs((long long)value - R(wanted)) <= SAMEHIT_REAL_ONE / 64;
}

int near_point(SamehitVec3 point, double x, double y, double z) {
    return near(point.x, x) && near(point.y, y) && near(point.z, z);
}

void *memory(size_t size) {
    void *bytes = size > 0 ? malloc(size) : NULL;
    if (bytes != NULL) {
        CHECK(count < COUNT(kept));
        kept[count++] = memset(bytes, 0xA5, size);
    }
    return bytes;
}

SamehitBuffers *with_memory(SamehitBuffers *buffers) {
    buffers->out = memory(buffers->out_size);
    buffers->scratch = memory(buffers->scratch_size);
    return buffers;
}

SamehitScene *new_scene(uint32_t capacity, const SamehitLevel *level) {
    size_t size;
    SamehitScene *scene;
    OK(samehit_scene_size(capacity, &size));
    OK(samehit_scene_init(memory(size), size, capacity, level, &scene));
    return scene;
}

SamehitDynamics *new_dynamics(SamehitCapacities capacities) {
    size_t size;
    SamehitDynamics *dynamics;
    OK(samehit_dynamics_size(&capacities, &size));
    OK(samehit_dynamics_init(memory(size), size, &capacities, &dynamics));
    return dynamics;
}

SamehitChecker *new_checker(const SamehitCheckerDesc *desc) {
    size_t size;
    SamehitChecker *checker;
    OK(samehit_checker_size(desc, &size));
    OK(samehit_checker_init(memory(size), size, desc, &checker));
    return checker;
}

SamehitShape ball(double radius) {
    SamehitShape shape;
    OK(samehit_sphere(R(radius), &shape));
    return shape;
}

SamehitShape block(double x, double y, double z) {
    SamehitShape shape;
    OK(samehit_cuboid(V(x, y, z), &shape));
    return shape;
}

SamehitCollider collider(SamehitId id, SamehitShape shape, SamehitPose pose) {
    SamehitCollider made = samehit_collider_default();
    made.id = id;
    made.shape = shape;
    made.pose = pose;
    return made;
}

void add(SamehitScene *scene, SamehitId id, SamehitShape shape, SamehitPose pose) {
    SamehitCollider made = collider(id, shape, pose);
    OK(samehit_scene_insert(scene, &made));
}

SamehitVec3 position_of(const SamehitScene *scene, SamehitId id) {
    SamehitCollider found;
    OK(samehit_scene_get(scene, id, &found));
    return found.pose.position;
}

uint64_t checksum_of(const SamehitScene *scene) {
    uint64_t checksum;
    OK(samehit_scene_checksum(scene, &checksum));
    return checksum;
}
