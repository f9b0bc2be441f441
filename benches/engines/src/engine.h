// What both engines offer. `lib.rs` has the same structures.
#pragma once
#include <cstdint>

struct Place {
    float position[3];
    float rotation[4];
};

struct Hit {
    float fraction;
    float point[3];
    float normal[3];
    uint32_t triangle;
};

enum MoverKind : uint32_t { SPHERE, CAPSULE, BOX };

// A sphere's size is its radius, and a capsule's its half length along y and then its radius.
struct Mover {
    MoverKind kind;
    float size[3];
};

struct Calls {
    void *(*open)(const float *vertices, uint32_t vertex_count, const uint32_t *triangles,
                  uint32_t count);
    void (*close)(void *mesh);
    void (*choose)(void *mesh, const Mover *mover);
    // Turns a pose of the chosen mover into the engine's own convention.
    void (*adapt)(void *mesh, Place *place);
    bool (*ray)(void *mesh, const float *from, const float *to, Hit *hit);
    bool (*ray_any)(void *mesh, const float *from, const float *to);
    bool (*sweep)(void *mesh, const Place *place, const float *motion, Hit *hit);
    bool (*overlap)(void *mesh, const Place *place);
    // Whether any contact penetrates. Null if the engine has no such query.
    bool (*contacts)(void *mesh, const Place *place, float margin);
};
