// What the tests share. Expected values come from geometry and mechanics, worked by hand.

#ifndef CHECK_H
#define CHECK_H

#include <samehit.h>

#define CHECK(truth) check((truth) != 0, #truth, __FILE__, __LINE__)
#define FAILS(code, call) check_result((call), SAMEHIT_ERROR_##code, #call, __FILE__, __LINE__)
#define OK(call) check_result((call), SAMEHIT_OK, #call, __FILE__, __LINE__)
#define COUNT(array) (sizeof(array) / sizeof(array)[0])

#define R SAMEHIT_REAL
#define W SAMEHIT_WIDE
#define V(x, y, z) ((SamehitVec3)SAMEHIT_VEC3(x, y, z))
#define DIR(x, y, z) ((SamehitDir){x, y, z})
#define AT(x, y, z) ((SamehitPose){.position = SAMEHIT_VEC3(x, y, z)})

void check(int holds, const char *text, const char *file, int line);
void check_result(SamehitResult got, SamehitResult wanted, const char *text, const char *file,
                  int line);

// Within 1/64 of a unit.
int near(SamehitReal value, double wanted);
int near_point(SamehitVec3 point, double x, double y, double z);

// Exactly so many bytes of rubbish, which last until the program ends.
void *memory(size_t size);
// Gives a builder the buffers that it asked for.
SamehitBuffers *with_memory(SamehitBuffers *buffers);

SamehitScene *new_scene(uint32_t capacity, const SamehitLevel *level);
SamehitDynamics *new_dynamics(SamehitCapacities capacities);
SamehitChecker *new_checker(const SamehitCheckerDesc *desc);
SamehitShape ball(double radius);
SamehitShape block(double x, double y, double z);
SamehitCollider collider(SamehitId id, SamehitShape shape, SamehitPose pose);
void add(SamehitScene *scene, SamehitId id, SamehitShape shape, SamehitPose pose);
SamehitVec3 position_of(const SamehitScene *scene, SamehitId id);
uint64_t checksum_of(const SamehitScene *scene);

void test_bodies(void);
void test_characters(void);
void test_layout(void);
void test_numbers(void);
void test_queries(void);
void test_refusals(void);
void test_robots(void);
void test_scenes(void);
void test_shapes(void);

#endif
