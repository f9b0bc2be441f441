/**
 * samehit: collision queries that give the same bits on every machine, with no heap and no floats.
 *
 * Numbers  They are integers with a fixed scale. The world is the ball of radius 16,000 units.
 * Errors   A call that can fail returns a SamehitResult, and on an error has changed nothing. A null or
 *          misaligned pointer, a short buffer and a bad constant are errors. A list may be null if its
 *          count is zero. What cannot be checked is yours to keep: a pointer points to as many values as
 *          the call says, and what a call writes does not overlap its lists, its handles or geometry.
 * Memory   You give all of it. Ask a `_size` function, and pass that much to `_init`. Nothing is freed.
 * Structs  Start each from zeros or from its `_default` function, as its comment says. A later release
 *          adds fields only in `reserved`, where zero means what it means now.
 *
 * This file is generated from bindings/c/src by `cargo xtask bindings --write`.
 */

#ifndef SAMEHIT_H
#define SAMEHIT_H

#include <stddef.h>
#include <stdint.h>

// The SamehitReal nearest a constant such as `1.5`. The compiler works it out.
#define SAMEHIT_REAL(x) ((int32_t)((x) * 65536.0 + ((x) < 0 ? -0.5 : 0.5)))

// The SamehitWide nearest a constant.
#define SAMEHIT_WIDE(x) ((int64_t)((x) * 4294967296.0 + ((x) < 0 ? -0.5 : 0.5)))

// An initializer for the SamehitVec3 nearest three constants.
#define SAMEHIT_VEC3(x, y, z) {SAMEHIT_REAL(x), SAMEHIT_REAL(y), SAMEHIT_REAL(z)}

// Memory for a handle, and a builder's buffers, must start at a multiple of this. `malloc` gives
// that, and so does an array of `uint64_t`.
#define SAMEHIT_ALIGNMENT 8

// No part, triangle or link.
#define SAMEHIT_NONE 4294967295

// Checks a robot against itself and a scene. It is not a certified safety function. It lives in your
// memory, which must not move, and needs no clean-up. Every check writes to it, so give each thread one.
typedef struct SamehitChecker SamehitChecker;

// The bodies and joints that move some colliders of a scene, in metres, kilograms and seconds. It and the
// scene are the whole state. It lives in your memory, which must not move, and needs no clean-up.
typedef struct SamehitDynamics SamehitDynamics;

// Static colliders that scenes share, and that their copies, checksums and snapshots take no time for.
typedef struct SamehitLevel SamehitLevel;

// Colliders under ids that you choose. It lives in your memory, which must not move, and needs no
// clean-up. Any number of threads may query it while none changes it.
typedef struct SamehitScene SamehitScene;

// What a call came to. Whatever returns an error has changed nothing.
typedef uint32_t SamehitResult;

// Zero is false, and anything else true.
typedef uint32_t SamehitBool;

// A position or a length, times 2^16. Its operations saturate, and round toward zero.
typedef int32_t SamehitReal;

// A fraction, or a component of a direction, times 2^30.
typedef int32_t SamehitUnit;

// A product of two lengths, a mass, a force or a joint's value, times 2^32.
typedef int64_t SamehitWide;

// A fraction of a full turn, times 2^32. It wraps.
typedef uint32_t SamehitAngle;

// A number of full turns, times 2^32.
typedef int64_t SamehitTurns;

// A point or a displacement.
typedef struct {
    // The first component.
    SamehitReal x;
    // The second component.
    SamehitReal y;
    // The third component.
    SamehitReal z;
} SamehitVec3;

// A direction. The library gives them at unit length, and takes them at any length but zero.
typedef struct {
    // The first component.
    SamehitUnit x;
    // The second component.
    SamehitUnit y;
    // The third component.
    SamehitUnit z;
} SamehitDir;

// A quaternion. The library gives them at unit length, and takes them at any. Four zeros are no rotation.
typedef struct {
    // The first component of its vector.
    SamehitUnit x;
    // The second component of its vector.
    SamehitUnit y;
    // The third component of its vector.
    SamehitUnit z;
    // Its scalar.
    SamehitUnit w;
} SamehitRotation;

// Where a shape is.
typedef struct {
    // Where its origin is.
    SamehitVec3 position;
    // How it is turned about that.
    SamehitRotation rotation;
} SamehitPose;

// Any shape, in its own frame. Copy it freely, and never free it. The bytes or points that it was
// made from must stay where they are, unchanged, while it or a collider with it is in use.
typedef struct {
    // It holds addresses, so do not store it, send it or compare it.
    uint64_t opaque[10];
} SamehitShape;

// The kinds of shape.
typedef uint32_t SamehitShapeKind;

// A box along the axes.
typedef struct {
    // Its least corner.
    SamehitVec3 min;
    // Its greatest corner.
    SamehitVec3 max;
} SamehitAabb;

// What a shape is.
typedef struct {
    // A hash of its geometry, by which snapshots name it. Zero for a shape of a few numbers.
    uint64_t key;
    // Its kind.
    SamehitShapeKind kind;
    // The box around it in its own frame. Zeros for a plane.
    SamehitAabb bounds;
    // Zero.
    uint32_t reserved[4];
} SamehitShapeInfo;

// A force, a torque, an impulse, or a row of a matrix.
typedef struct {
    // The first component.
    SamehitWide x;
    // The second component.
    SamehitWide y;
    // The third component.
    SamehitWide z;
} SamehitWideVec3;

// How a solid of one density is spread, in its own frame.
typedef struct {
    // The volume.
    SamehitWide volume;
    // The inertia tensor about the centre, for a mass of one.
    SamehitWideVec3 unit_inertia[3];
    // The centre of mass.
    SamehitVec3 center;
    // Zero.
    uint32_t reserved[4];
} SamehitMassProperties;

// A shape at a pose.
typedef struct {
    // The shape.
    SamehitShape shape;
    // Where it is.
    SamehitPose pose;
    // Zero.
    uint32_t reserved[4];
} SamehitPlaced;

// A line to draw.
typedef struct {
    // One end.
    SamehitVec3 from;
    // The other.
    SamehitVec3 to;
} SamehitSegment;

// How many results a call left at the start of your array. It may have written to all of the array.
typedef struct {
    // At most the capacity.
    size_t count;
    // There were more. Those kept are the first in the call's order.
    SamehitBool overflowed;
    // Zero.
    uint32_t reserved[4];
} SamehitFound;

// How a mesh is organised. It decides size and speed, and never an answer.
typedef uint32_t SamehitTree;

// A surface of triangles. Start from zeros.
typedef struct {
    // They need not be welded.
    const SamehitVec3 *vertices;
    // How many there are.
    size_t vertex_count;
    // Three for each triangle, counter-clockwise from its front.
    const uint32_t *indices;
    // A third of the number of indices.
    size_t triangle_count;
    // Null, or one for each triangle, for hits to report.
    const uint16_t *materials;
    // Its tree.
    SamehitTree tree;
    // Zero.
    uint32_t reserved[4];
} SamehitMeshDesc;

// A builder's memory. Its `_sizes` function gives the sizes, and you then set the pointers.
typedef struct {
    // What is built borrows this.
    void *out;
    // In bytes.
    size_t out_size;
    // This is free again after the call. It may be null if none is needed.
    void *scratch;
    // In bytes.
    size_t scratch_size;
    // Zero.
    uint32_t reserved[4];
} SamehitBuffers;

// The convex hull of some points. Start from zeros.
typedef struct {
    // The points.
    const SamehitVec3 *points;
    // How many there are.
    size_t count;
    // Zero, or a budget of 4 or more, to which the hull is simplified outward.
    uint32_t max_vertices;
    // Zero.
    uint32_t reserved[4];
} SamehitHullDesc;

// A grid of heights along Y. Lists go row by row, first along X. Start from zeros.
typedef struct {
    // One for each of `columns * rows` samples.
    const SamehitReal *heights;
    // The samples along X.
    size_t columns;
    // The samples along Z.
    size_t rows;
    // Null, or 0 or 1 for each cell between the samples.
    const uint8_t *holes;
    // Null, or one for each cell.
    const uint16_t *materials;
    // The distance between columns.
    SamehitReal spacing_x;
    // The distance between rows.
    SamehitReal spacing_z;
    // Zero.
    uint32_t reserved[4];
} SamehitHeightfieldDesc;

// Convex parts, which are copied. Start from zeros.
typedef struct {
    // Each at its pose in the compound's frame.
    const SamehitPlaced *parts;
    // From 1 to 65,535.
    size_t count;
    // Zero.
    uint32_t reserved[4];
} SamehitCompoundDesc;

// A large scan, which is copied and indexed. Start from zeros.
typedef struct {
    // The points.
    const SamehitVec3 *centers;
    // How many there are.
    size_t count;
    // That of each ball.
    SamehitReal radius;
    // Zero.
    uint32_t reserved[4];
} SamehitPointsDesc;

// A cell of voxels. It spans `x` to `x + 1` cell widths, and so on.
typedef struct {
    // Along X.
    int32_t x;
    // Along Y.
    int32_t y;
    // Along Z.
    int32_t z;
} SamehitCell;

// Voxels that can be edited. Start from zeros.
typedef struct {
    // The cells to fill.
    const SamehitCell *filled;
    // How many there are.
    size_t count;
    // Null, or one for each of those cells. Without them an edit cannot give one.
    const uint8_t *materials;
    // The width of a cell.
    SamehitReal cell_size;
    // Whether the next two are set. Otherwise the grid just holds the filled cells.
    SamehitBool has_bounds;
    // The least cell that an edit may name.
    SamehitCell least;
    // The greatest.
    SamehitCell greatest;
    // Zero.
    uint32_t reserved[4];
} SamehitVoxelsDesc;

// A copy that can be edited, of voxels, a terrain or a heightfield. Start from zeros.
typedef struct {
    // What is copied.
    SamehitShape shape;
    // With `high` above it, the least height that an edit of a heightfield may give.
    SamehitReal low;
    // The greatest.
    SamehitReal high;
    // Zero.
    uint32_t reserved[4];
} SamehitEditableDesc;

// The name that you give a collider, a body or a joint.
typedef uint32_t SamehitId;

// A shape at a pose, with what decides what it meets. Start from `samehit_collider_default`.
typedef struct {
    // Its geometry. The whole of it must lie in the world.
    SamehitShape shape;
    // Where it is.
    SamehitPose pose;
    // Its name.
    SamehitId id;
    // A query or another collider sees it if their mask has one of these bits.
    uint32_t layers;
    // The layers that it pairs with. Each of the two must accept the other.
    uint32_t mask;
    // Members of one group ignore each other. Zero is no group.
    uint32_t group;
    // Two static colliders never pair. It can still be moved.
    SamehitBool is_static;
    // It reports overlap, and makes no contact points.
    SamehitBool is_sensor;
    // No query sees it otherwise.
    SamehitBool is_enabled;
    // Set by the function that gives the defaults. Leave it.
    uint32_t mark;
    // Zero.
    uint32_t reserved[4];
} SamehitCollider;

// A collider's new pose. It never grows.
typedef struct {
    // The collider.
    SamehitId id;
    // Where it goes.
    SamehitPose pose;
} SamehitMove;

// The structure that finds nearby colliders. It changes speed, and never an answer.
typedef uint32_t SamehitBroadPhase;

// Says whether a query sees a collider. Its answer must depend on the id alone, and it must return,
// without changing the scene.
typedef SamehitBool (*SamehitPredicate)(SamehitId id, void *context);

// Which colliders a query sees. Start from `samehit_filter_default`. A null pointer stands for that.
typedef struct {
    // Null, or a last test of each collider.
    SamehitPredicate predicate;
    // What `predicate` is given.
    void *context;
    // Only colliders on one of these layers. With every bit set, it sees those on no layer too.
    uint32_t mask;
    // It does not see this group. Zero is no group.
    uint32_t group;
    // It does not see sensors.
    SamehitBool skips_sensors;
    // Whether `ignored_id` is set.
    SamehitBool has_ignored_id;
    // One collider that it does not see, such as the shooter's.
    SamehitId ignored_id;
    // Set by the function that gives the defaults. Leave it.
    uint32_t mark;
    // Zero.
    uint32_t reserved[4];
} SamehitFilter;

// A closed segment. What lies outside the world is cut off. Start from zeros.
typedef struct {
    // Where it starts.
    SamehitVec3 from;
    // Where it ends, unless it is directed.
    SamehitVec3 to;
    // It goes `reach` along `direction` instead.
    SamehitBool is_directed;
    // The way of a directed ray.
    SamehitDir direction;
    // Its length. `INT32_MAX` crosses the world.
    SamehitReal reach;
    // It passes through triangles from behind, and out of solids that it starts in.
    SamehitBool skips_back_faces;
    // Zero.
    uint32_t reserved[4];
} SamehitRay;

// Which piece of a shape something is on. It never grows.
typedef struct {
    // The part, point or cell, or `SAMEHIT_NONE`.
    uint32_t part;
    // The triangle, numbered as they were given, or `SAMEHIT_NONE`.
    uint32_t triangle;
    // That of the triangle or the cell, or zero.
    uint32_t material;
} SamehitPiece;

// What kind of answer it is.
typedef uint32_t SamehitStatus;

// Where a ray first meets one piece.
typedef struct {
    // If not, the rest is zero.
    SamehitBool is_hit;
    // The collider, or zero where there is no scene.
    SamehitId id;
    // The point on it.
    SamehitVec3 point;
    // From it toward the query.
    SamehitDir normal;
    // Its piece.
    SamehitPiece piece;
    // What kind of answer it is.
    SamehitStatus status;
    // From the ray's start.
    SamehitReal distance;
    // The share of the ray's length.
    SamehitUnit fraction;
    // The weights of a triangle's corners at the point, or zeros.
    SamehitUnit barycentrics[3];
    // The ray meets a triangle from behind.
    SamehitBool is_back_face;
    // Zero.
    uint32_t reserved[4];
} SamehitRayHit;

// A shape and the straight motion that it is to make. Start from zeros.
typedef struct {
    // Convex, a compound, points or voxels.
    SamehitShape shape;
    // Where it starts.
    SamehitPose pose;
    // How far it goes.
    SamehitVec3 motion;
    // It passes through triangles from behind.
    SamehitBool skips_back_faces;
    // It passes through the pieces that it starts in.
    SamehitBool skips_started_inside;
    // Zero.
    uint32_t reserved[4];
} SamehitSweep;

// Where a moving shape stops against one piece.
typedef struct {
    // If not, the rest is zero.
    SamehitBool is_hit;
    // The collider, or zero where there is no scene.
    SamehitId id;
    // The point on it.
    SamehitVec3 point;
    // From it toward the query.
    SamehitDir normal;
    // Its piece.
    SamehitPiece piece;
    // What kind of answer it is.
    SamehitStatus status;
    // How far it travels.
    SamehitReal distance;
    // The share of the motion.
    SamehitUnit fraction;
    // Where to put it, so that it does not overlap the piece.
    SamehitVec3 position;
    // How far to move along the normal to get out, if it started inside.
    SamehitReal depth;
    // The normal of the face that was hit, even at its edge.
    SamehitDir surface_normal;
    // The weights of a triangle's corners at the point, or zeros.
    SamehitUnit barycentrics[3];
    // It is behind the triangle that it hit.
    SamehitBool is_back_face;
    // The piece of the query's shape, or `SAMEHIT_NONE`.
    uint32_t query_part;
    // Zero.
    uint32_t reserved[4];
} SamehitSweepHit;

// A shape that travels in a straight line while it spins about its origin. Start from zeros.
typedef struct {
    // Convex, a compound, points or voxels.
    SamehitShape shape;
    // At most 1,024 turns.
    SamehitTurns spin;
    // Where it starts.
    SamehitPose pose;
    // How far it goes.
    SamehitVec3 travel;
    // In the world. It is not read if there is no spin.
    SamehitDir axis;
    // It goes to `end` instead, turning the shorter way.
    SamehitBool has_end;
    // Where it ends.
    SamehitPose end;
    // Zero.
    uint32_t reserved[4];
} SamehitFlight;

// When a travelling, spinning shape first runs into something.
typedef struct {
    // If not, the rest is zero.
    SamehitBool is_hit;
    // The collider, or zero where there is no scene.
    SamehitId id;
    // The point on it.
    SamehitVec3 point;
    // From it toward the query.
    SamehitDir normal;
    // Its piece.
    SamehitPiece piece;
    // What kind of answer it is.
    SamehitStatus status;
    // The share of the flight.
    SamehitUnit fraction;
    // The pose to stop at.
    SamehitPose pose;
    // The target's pose at that time.
    SamehitPose target_pose;
    // How far to move along the normal to get out, if it started inside.
    SamehitReal depth;
    // The piece of the query's shape, or `SAMEHIT_NONE`.
    uint32_t query_part;
    // Zero.
    uint32_t reserved[4];
} SamehitImpact;

// How near a shape is to one piece.
typedef struct {
    // If not, the rest is zero.
    SamehitBool is_hit;
    // The collider, or zero where there is no scene.
    SamehitId id;
    // The point on it.
    SamehitVec3 point;
    // From it toward the query.
    SamehitDir normal;
    // Its piece.
    SamehitPiece piece;
    // What kind of answer it is.
    SamehitStatus status;
    // The gap, or minus the depth.
    SamehitReal distance;
    // The point on the query's shape.
    SamehitVec3 query_point;
    // The piece of the query's shape, or `SAMEHIT_NONE`.
    uint32_t query_part;
    // Zero.
    uint32_t reserved[4];
} SamehitProximity;

// One point of a manifold. It never grows.
typedef struct {
    // The point on `a`. That on `b` lies `distance` from it along the normal.
    SamehitVec3 point;
    // The gap, or minus the depth.
    SamehitReal distance;
    // It stays the same while the same corners and edges meet.
    uint32_t feature;
} SamehitContact;

// Where one piece of `a` and one of `b` touch. A query's own shape is `b`, with an id of zero.
typedef struct {
    // The first collider.
    SamehitId a;
    // The second.
    SamehitId b;
    // The piece of `a`.
    SamehitPiece piece_a;
    // The piece of `b`.
    SamehitPiece piece_b;
    // From `a` toward `b`.
    SamehitDir normal;
    // Marked if the depth may be too large.
    SamehitStatus status;
    // From 1 to 4.
    uint32_t point_count;
    // In order of feature.
    SamehitContact points[4];
    // Zero.
    uint32_t reserved[4];
} SamehitManifold;

// How to part two pieces without moving either up or down.
typedef struct {
    // The lower id.
    SamehitId a;
    // The higher.
    SamehitId b;
    // The piece of `a`.
    SamehitPiece piece_a;
    // The piece of `b`.
    SamehitPiece piece_b;
    // From `a` toward `b`, in the plane.
    SamehitDir normal;
    // If it is negative, moving `b` that far along the normal parts them.
    SamehitReal distance;
    // A point on `a` where they are closest or deepest.
    SamehitVec3 point;
    // Zero.
    uint32_t reserved[4];
} SamehitPlanarContact;

// Two colliders.
typedef struct {
    // The lower id.
    SamehitId a;
    // The higher.
    SamehitId b;
    // Either is a sensor.
    SamehitBool is_sensor;
    // Zero.
    uint32_t reserved[4];
} SamehitPair;

// How a pair's touching changed between two ticks.
typedef uint32_t SamehitPhase;

// A contact event, or a trigger event if the pair has a sensor.
typedef struct {
    // The colliders.
    SamehitPair pair;
    // What happened to them.
    SamehitPhase phase;
    // Zero.
    uint32_t reserved[4];
} SamehitPairEvent;

// What an edit does.
typedef uint32_t SamehitEditKind;

// One change to voxels or a terrain. Start from zeros.
typedef struct {
    // What it does.
    SamehitEditKind kind;
    // For a terrain, `x` is the column and `z` the row.
    SamehitCell cell;
    // See the kind.
    int32_t value;
    // Zero.
    uint32_t reserved[4];
} SamehitEdit;

// How a character is shaped and what it can climb. Start from `samehit_character_default`.
typedef struct {
    // Any that can be swept.
    SamehitShape shape;
    // Against gravity. The shape's Y axis is turned to it.
    SamehitDir up;
    // The steepest ground, at most 86 degrees.
    SamehitAngle max_slope;
    // The tallest step that it climbs.
    SamehitReal step_height;
    // How far it follows ground that falls away.
    SamehitReal snap_distance;
    // Ground that moves farther in a step leaves it behind.
    SamehitReal max_carry;
    // Zero, or the normal of a plane that it keeps to, for a 2D game.
    SamehitDir plane_lock;
    // The kilograms that it puts on a rigid body.
    SamehitReal mass;
    // The newtons with which it pushes one.
    SamehitReal strength;
    // Set by the function that gives the defaults. Leave it.
    uint32_t mark;
    // Zero.
    uint32_t reserved[4];
} SamehitCharacter;

// How a collider treats a character.
typedef uint32_t SamehitSolidity;

// A collider that is not simply solid. Start from zeros.
typedef struct {
    // The collider.
    SamehitId id;
    // How it treats a character.
    SamehitSolidity solidity;
    // For a one-way surface, the side that blocks, in its own frame.
    SamehitDir side;
    // Zero.
    uint32_t reserved[4];
} SamehitSurface;

// What a character meets. Start from zeros. A null pointer stands for every solid collider.
typedef struct {
    // Null, or what it sees. Leave out its own collider here.
    const SamehitFilter *filter;
    // By ascending id.
    const SamehitSurface *surfaces;
    // How many there are.
    size_t surface_count;
    // Zero.
    uint32_t reserved[4];
} SamehitObstacles;

// All that a character remembers between steps. To spawn one, set only the position.
typedef struct {
    // Where the origin of its shape is.
    SamehitVec3 position;
    // Whether the rest is set.
    SamehitBool is_on_ground;
    // The collider under it.
    SamehitId ground_id;
    // The point that holds it up.
    SamehitVec3 ground_point;
    // The ground's normal there.
    SamehitDir ground_normal;
    // That collider's pose. The next step carries the character by the change in it.
    SamehitPose ground_pose;
    // Zero.
    uint32_t reserved[4];
} SamehitCharacterState;

// A surface that a character met.
typedef struct {
    // If not, the rest is zero.
    SamehitBool is_hit;
    // The collider.
    SamehitId id;
    // The point on it.
    SamehitVec3 point;
    // From it toward the character.
    SamehitDir normal;
    // Its piece.
    SamehitPiece piece;
    // Zero.
    uint32_t reserved[4];
} SamehitCharacterHit;

// What one step did.
typedef struct {
    // For the next step.
    SamehitCharacterState state;
    // What it stands on.
    SamehitCharacterHit floor;
    // How far the ground moved under it, for a jump to keep.
    SamehitVec3 ground_velocity;
    // It is inside something and found no way out.
    SamehitBool is_stuck;
    // Something blocked its walk.
    SamehitBool has_wall;
    // The last collider that did.
    SamehitId wall_id;
    // The normal there.
    SamehitDir wall_normal;
    // Something blocked its rise.
    SamehitBool has_ceiling;
    // The last collider that did.
    SamehitId ceiling_id;
    // The normal there.
    SamehitDir ceiling_normal;
    // How many hits it left at the start of your array, in the order of meeting.
    uint32_t hit_count;
    // It met more.
    SamehitBool hits_overflowed;
    // Zero.
    uint32_t reserved[4];
} SamehitStep;

// One of the characters that step together. Start from zeros.
typedef struct {
    // Its shape and abilities.
    SamehitCharacter character;
    // Where it starts.
    SamehitCharacterState state;
    // How it wants to move.
    SamehitVec3 wish;
    // That of its collider, or one that no collider has.
    SamehitId id;
    // Up to 65,535, where 0 counts as 1. Two that meet give way in inverse proportion.
    uint32_t weight;
    // Zero.
    uint32_t reserved[4];
} SamehitMember;

// How much a dynamics holds. Start from zeros.
typedef struct {
    // The most bodies.
    uint32_t bodies;
    // The most contacts. A pile takes about three for each body.
    uint32_t contacts;
    // The most joints.
    uint32_t joints;
    // The most pieces of other things that one body can be near. Zero stands for 32.
    uint32_t pieces;
    // It only keeps copies, and has no room to step.
    SamehitBool is_for_copies;
    // Zero.
    uint32_t reserved[4];
} SamehitCapacities;

// Gravity and the length of a tick. Start from what `samehit_dynamics_settings` gives.
typedef struct {
    // At most 1,000 long. At first it is 9.81 along -Y.
    SamehitVec3 gravity;
    // Ticks a second, from 15 to 1,000. At first 60.
    uint32_t hz;
    // From 1 to 16. At first 4. Keep to at least 240 a second.
    uint32_t substeps;
    // Zero.
    uint32_t reserved[4];
} SamehitSettings;

// What one step did.
typedef struct {
    // The dynamic bodies that are awake.
    uint32_t awake;
    // The contacts in the state.
    uint32_t contacts;
    // The bodies that were held still, for want of room.
    uint32_t held;
    // The bodies that were stopped at the edge of the world.
    uint32_t at_edge;
    // How many events it left at the start of your array.
    uint32_t event_count;
    // There were more.
    SamehitBool events_overflowed;
    // Zero.
    uint32_t reserved[4];
} SamehitStepReport;

// How some ground grips and bounces. Start from zeros.
typedef struct {
    // The collider.
    SamehitId id;
    // The material of its triangles or cells that this is for, or `SAMEHIT_NONE` for all.
    uint32_t number;
    // From 0 to 16.
    SamehitReal friction;
    // From 0 to 1.
    SamehitReal restitution;
    // Zero.
    uint32_t reserved[4];
} SamehitGroundMaterial;

// What happened to a body in a step.
typedef uint32_t SamehitBodyEventKind;

// One event of a step. Only a contact has more than its kind and its body.
typedef struct {
    // Along the normals in this step, in newton seconds.
    SamehitWide impulse;
    // What happened.
    SamehitBodyEventKind kind;
    // A dynamic body: of two, the one with the lower id.
    SamehitId body;
    // What it touches.
    SamehitId other;
    // Where they pressed hardest.
    SamehitVec3 point;
    // From the other toward the body.
    SamehitDir normal;
    // The number of the other's material there.
    uint32_t material;
    // Zero.
    uint32_t reserved[4];
} SamehitBodyEvent;

// What moves a body.
typedef uint32_t SamehitBodyKind;

// Some of the world's axes, a bit each.
typedef uint32_t SamehitAxisFlags;

// How a collider is to move. Start from `samehit_rigid_body_default`.
typedef struct {
    // In kilograms, or zero to go by the density.
    SamehitWide mass;
    // In kilograms a cubic metre.
    SamehitWide density;
    // What moves it.
    SamehitBodyKind kind;
    // Its first.
    SamehitVec3 velocity;
    // Its first spin, in radians a second about the world's axes.
    SamehitVec3 angular_velocity;
    // From 0 to 16.
    SamehitReal friction;
    // From 0 to 1.
    SamehitReal restitution;
    // Its speed falls by a factor of e in one over this many seconds.
    SamehitReal linear_damping;
    // Likewise its spin.
    SamehitReal angular_damping;
    // How many times gravity pulls it.
    SamehitReal gravity_scale;
    // The axes that it cannot move along.
    SamehitAxisFlags locked_travel;
    // The axes that it cannot turn about.
    SamehitAxisFlags locked_turning;
    // It may fall asleep.
    SamehitBool can_sleep;
    // Whether `center_of_mass` is set. Otherwise it is the shape's.
    SamehitBool has_center_of_mass;
    // A point of the shape's box, in its own frame.
    SamehitVec3 center_of_mass;
    // Set by the function that gives the defaults. Leave it.
    uint32_t mark;
    // Zero.
    uint32_t reserved[4];
} SamehitRigidBody;

// How a body moves now. Its pose is its collider's.
typedef struct {
    // Zero if it is kinematic.
    SamehitWide mass;
    // That of its centre of mass.
    SamehitVec3 velocity;
    // In radians a second, about the world's axes.
    SamehitVec3 angular_velocity;
    // In its own frame.
    SamehitVec3 center_of_mass;
    // It has come to rest.
    SamehitBool is_asleep;
    // Zero.
    uint32_t reserved[4];
} SamehitBodyState;

// What a joint leaves free.
typedef uint32_t SamehitJointKind;

// Holds a body to the world or to another body. Points and the axis are in the world, as the bodies stand
// when it is inserted. Start from zeros.
typedef struct {
    // The most torque or force of a hinge's or a slider's motor, or zero for none.
    SamehitWide motor_strength;
    // At zero, the motor is friction.
    SamehitReal motor_speed;
    // What it leaves free.
    SamehitJointKind kind;
    // The body.
    SamehitId body;
    // It is held to `base`, and not to the world.
    SamehitBool has_base;
    // Another body.
    SamehitId base;
    // A point of the body.
    SamehitVec3 anchor;
    // For a distance, a point of the base.
    SamehitVec3 base_anchor;
    // For a hinge or a slider.
    SamehitDir axis;
    // Whether the next two are set.
    SamehitBool has_limits;
    // The least angle in radians, travel or distance.
    SamehitReal least;
    // The greatest.
    SamehitReal most;
    // Its two bodies collide with each other.
    SamehitBool collides;
    // Zero.
    uint32_t reserved[4];
} SamehitJoint;

// Where two snapshots first differ.
typedef uint32_t SamehitDifferenceKind;

// The first difference between two snapshots.
typedef struct {
    // In what.
    SamehitDifferenceKind kind;
    // The collider, body or joint.
    SamehitId id;
    // For a contact, what the body touches.
    SamehitId other;
    // Its name for people to read, or `presence` if only one snapshot has the thing.
    char field[32];
    // Zero.
    uint32_t reserved[4];
} SamehitDifference;

// A tree of links with their joints and shapes. Copy it freely, and never free it. It borrows its bytes as
// a shape does. A state of it is one value for each joint, in radians or units.
typedef struct {
    // It holds addresses, so do not store it, send it or compare it.
    uint64_t opaque[6];
} SamehitRobot;

// What a robot is.
typedef struct {
    // A hash of its links, joints, shapes and ignored pairs.
    uint64_t key;
    // The length of its bytes.
    size_t byte_count;
    // Links are numbered from zero, parents first.
    uint32_t link_count;
    // The number of values in a state. Fixed joints and mimics take none.
    uint32_t joint_count;
    // Zero.
    uint32_t reserved[4];
} SamehitRobotInfo;

// One link of a robot.
typedef struct {
    // In the robot's bytes, with no final zero.
    const char *name;
    // In bytes.
    size_t name_length;
    // Its parent, or `SAMEHIT_NONE` for the root.
    uint32_t parent;
    // Zero.
    uint32_t reserved[4];
} SamehitLinkInfo;

// One value of a robot's state.
typedef struct {
    // Its least value, or `INT64_MIN`.
    SamehitWide lower;
    // Its greatest, or `INT64_MAX`.
    SamehitWide upper;
    // In the robot's bytes, with no final zero.
    const char *name;
    // In bytes.
    size_t name_length;
    // Zero.
    uint32_t reserved[4];
} SamehitJointInfo;

// How a link moves on its parent.
typedef uint32_t SamehitLinkKind;

// A link and the joint above it, as in a URDF. Of the root, only the name and the shapes are read. Start
// from zeros.
typedef struct {
    // The joint's least value.
    SamehitWide lower;
    // Its greatest.
    SamehitWide upper;
    // For a mimic, what the other joint's value is multiplied by.
    SamehitWide multiplier;
    // What is then added.
    SamehitWide offset;
    // The link's name.
    const char *name;
    // That of a joint that moves.
    const char *joint_name;
    // Its shapes, in its own frame. They are copied.
    const SamehitPlaced *shapes;
    // How many there are.
    size_t shape_count;
    // An earlier link.
    uint32_t parent;
    // How it moves.
    SamehitLinkKind kind;
    // Where it is on its parent at a value of zero.
    SamehitPose origin;
    // In its own frame.
    SamehitDir axis;
    // It follows another joint, and takes no value.
    SamehitBool is_mimic;
    // The link of that joint.
    uint32_t mimicked_link;
    // Zero.
    uint32_t reserved[4];
} SamehitLinkDesc;

// Two links. It never grows.
typedef struct {
    // One.
    uint32_t a;
    // The other.
    uint32_t b;
} SamehitLinkPair;

// A robot to build. Start from zeros.
typedef struct {
    // The root first, and parents before children.
    const SamehitLinkDesc *links;
    // From 1 to 255.
    size_t link_count;
    // Pairs that are never checked.
    const SamehitLinkPair *ignored;
    // How many there are.
    size_t ignored_count;
    // Links with one moving joint between them are checked too.
    SamehitBool checks_neighbors;
    // Zero.
    uint32_t reserved[4];
} SamehitRobotDesc;

// An object that moves with a link. Start from zeros.
typedef struct {
    // Its geometry.
    SamehitShape shape;
    // In the link's frame.
    SamehitPose pose;
    // The link.
    uint32_t link;
    // Zero.
    uint32_t reserved[4];
} SamehitAttachment;

// What one side of a checked pair is.
typedef uint32_t SamehitPartKind;

// One side of a checked pair. It never grows.
typedef struct {
    // What it is.
    SamehitPartKind kind;
    // The link's number, the attachment's place or the collider's id.
    uint32_t index;
} SamehitPart;

// Two parts. It never grows.
typedef struct {
    // One.
    SamehitPart a;
    // The other.
    SamehitPart b;
} SamehitPartPair;

// The rules of a check. The lists are copied. Start from `samehit_checker_desc_default`.
typedef struct {
    // The robot.
    SamehitRobot robot;
    // Null, or a scene that outlives the checker. It may change between checks.
    const SamehitScene *scene;
    // Null, or a thickness to add to each link.
    const SamehitReal *padding;
    // Objects that it holds.
    const SamehitAttachment *attachments;
    // At most 256.
    size_t attachment_count;
    // Pairs that may touch, such as fingers and what they hold.
    const SamehitPartPair *allowed;
    // How many there are.
    size_t allowed_count;
    // Where the root link is.
    SamehitPose base;
    // A gap this small counts as a collision.
    SamehitReal margin;
    // Only colliders on one of these layers count.
    uint32_t mask;
    // A motion may start too close, so long as no such pair closes.
    SamehitBool is_leaving;
    // Set by the function that gives the defaults. Leave it.
    uint32_t mark;
    // Zero.
    uint32_t reserved[4];
} SamehitCheckerDesc;

// What the check of a motion has found.
typedef uint32_t SamehitVerdict;

// How far the check of a motion has come.
typedef struct {
    // What it has found.
    SamehitVerdict verdict;
    // The share of the motion that is known to be free.
    SamehitUnit verified;
    // The parts, if it is blocked.
    SamehitPartPair blocked_by;
    // Zero.
    uint32_t reserved[4];
} SamehitProgress;

// The gap between two parts, and where it is.
typedef struct {
    // If not, the rest is zero.
    SamehitBool is_found;
    // The gap less both paddings, or minus the depth.
    SamehitReal distance;
    // The two.
    SamehitPartPair parts;
    // The closest point of the first.
    SamehitVec3 point_a;
    // That of the second.
    SamehitVec3 point_b;
    // The way that the first must move to widen the gap.
    SamehitDir normal;
    // Marked if the distance is only a cautious estimate.
    SamehitStatus status;
    // Zero.
    uint32_t reserved[4];
} SamehitClearance;

// One column of a Jacobian, in the axes of the world. It never grows.
typedef struct {
    // The point's velocity, for each radian or unit of one joint.
    SamehitWideVec3 linear;
    // The link's angular velocity.
    SamehitWideVec3 angular;
} SamehitTwist;

// A drive at a constant speed and turn rate. The base heads along its own +X and turns about its own +Z.
// Start from zeros.
typedef struct {
    // Where the base starts.
    SamehitPose start;
    // In units a second.
    SamehitReal speed;
    // In radians a second.
    SamehitReal turn_rate;
    // How many seconds to look ahead.
    SamehitReal horizon;
    // A gap this small counts as a collision.
    SamehitReal margin;
    // The most distance queries. Zero stands for 256.
    uint32_t budget;
    // Zero.
    uint32_t reserved[4];
} SamehitDrive;

// Where a drive has to end.
typedef struct {
    // If not, it is free to the horizon, and the rest is zero.
    SamehitBool is_hit;
    // How long it is free. That is never later than the first collision.
    SamehitReal time;
    // The obstacle's nearest point at about that time.
    SamehitVec3 point;
    // Marked if the budget ran out, so that it may be free for longer.
    SamehitStatus status;
    // Zero.
    uint32_t reserved[4];
} SamehitStop;

// It succeeded.
#define SAMEHIT_OK 0

// A pointer is null.
#define SAMEHIT_ERROR_NULL 1

// A pointer is not aligned for its type, or memory not to `SAMEHIT_ALIGNMENT`.
#define SAMEHIT_ERROR_MISALIGNED 2

// A buffer is too short.
#define SAMEHIT_ERROR_TOO_SMALL 3

// Two buffers overlap.
#define SAMEHIT_ERROR_OVERLAP 4

// A value is none of its type's constants.
#define SAMEHIT_ERROR_BAD_ENUM 5

// A handle, shape, robot or description was not made by the library, or a handle was moved.
#define SAMEHIT_ERROR_NOT_MADE 6

// A reserved field is not zero.
#define SAMEHIT_ERROR_RESERVED 7

// A number, a count or a text is not one that the call takes.
#define SAMEHIT_ERROR_RANGE 8

// Something lies more than 16,000 units from the origin.
#define SAMEHIT_ERROR_OUTSIDE_WORLD 9

// A shape cannot be made, or is of a kind that the call does not take.
#define SAMEHIT_ERROR_SHAPE 10

// Stored bytes are damaged, or hold something else.
#define SAMEHIT_ERROR_BAD_BYTES 11

// This build leaves out the shape or the tree.
#define SAMEHIT_ERROR_FEATURE_OFF 12

// Nothing has the id or the name.
#define SAMEHIT_ERROR_UNKNOWN_ID 13

// The id is taken.
#define SAMEHIT_ERROR_DUPLICATE_ID 14

// The scene or the dynamics has no room.
#define SAMEHIT_ERROR_FULL 15

// The scene refuses the change.
#define SAMEHIT_ERROR_SCENE 16

// The edit, the voxels or the terrain is refused.
#define SAMEHIT_ERROR_EDIT 17

// The body, the joint or the push is refused.
#define SAMEHIT_ERROR_DYNAMICS 18

// The robot or its state is refused.
#define SAMEHIT_ERROR_ROBOT 19

// One unit.
#define SAMEHIT_REAL_ONE 65536

// The whole of a fraction.
#define SAMEHIT_UNIT_ONE 1073741824

// A ball or a point.
#define SAMEHIT_SHAPE_SPHERE 0

// A segment with a radius.
#define SAMEHIT_SHAPE_CAPSULE 1

// A box.
#define SAMEHIT_SHAPE_CUBOID 2

// One triangle.
#define SAMEHIT_SHAPE_TRIANGLE 3

// A cylinder.
#define SAMEHIT_SHAPE_CYLINDER 4

// A cone.
#define SAMEHIT_SHAPE_CONE 5

// A convex hull.
#define SAMEHIT_SHAPE_HULL 6

// A half-space.
#define SAMEHIT_SHAPE_PLANE 7

// A surface of triangles.
#define SAMEHIT_SHAPE_MESH 8

// A surface of heights on a grid.
#define SAMEHIT_SHAPE_HEIGHTFIELD 9

// Several convex parts.
#define SAMEHIT_SHAPE_COMPOUND 10

// Balls of one radius.
#define SAMEHIT_SHAPE_POINTS 11

// Filled cells of a grid.
#define SAMEHIT_SHAPE_VOXELS 12

// A heightfield that can be edited.
#define SAMEHIT_SHAPE_TERRAIN 13

// Cooked geometry at a scale.
#define SAMEHIT_SHAPE_SCALED 14

// The fastest on a desktop.
#define SAMEHIT_TREE_WIDE 0

// Two full boxes a node.
#define SAMEHIT_TREE_AABB 1

// The smallest.
#define SAMEHIT_TREE_COMPRESSED 2

// The cheapest test of a node.
#define SAMEHIT_TREE_BOXTREE 3

// A tree, which needs no tuning. It is the default.
#define SAMEHIT_BROAD_PHASE_TREE 0

// A uniform grid within bounds.
#define SAMEHIT_BROAD_PHASE_GRID 1

// A grid with no bounds.
#define SAMEHIT_BROAD_PHASE_HASH 2

// An ordinary one, within the promised error.
#define SAMEHIT_STATUS_PLAIN 0

// The query began inside. The distance is zero, and the normal is the way out.
#define SAMEHIT_STATUS_STARTED_INSIDE 1

// A search reached its cap, and the answer is on the cautious side.
#define SAMEHIT_STATUS_MARKED 2

// It began inside, and the way out may not be the shortest.
#define SAMEHIT_STATUS_MARKED_INSIDE 3

// It touches now, and did not before.
#define SAMEHIT_PHASE_BEGAN 0

// It touches on both ticks.
#define SAMEHIT_PHASE_STAYED 1

// It no longer touches.
#define SAMEHIT_PHASE_ENDED 2

// Fills a cell of voxels. The value is its material, up to 255.
#define SAMEHIT_EDIT_FILL 0

// Empties a cell of voxels.
#define SAMEHIT_EDIT_CLEAR 1

// Sets the height of a terrain's sample to the value, which is a length.
#define SAMEHIT_EDIT_HEIGHT 2

// Makes a terrain's cell a hole, or with a value of zero, ground again.
#define SAMEHIT_EDIT_HOLE 3

// It blocks from all sides. That is the default.
#define SAMEHIT_SOLIDITY_SOLID 0

// It blocks only where it faces within 60 degrees of one side.
#define SAMEHIT_SOLIDITY_ONE_WAY 1

// It blocks, and is never stood on.
#define SAMEHIT_SOLIDITY_NOT_GROUND 2

// It began to touch something.
#define SAMEHIT_BODY_EVENT_BEGAN 0

// It still touches it, and is awake.
#define SAMEHIT_BODY_EVENT_STAYED 1

// It no longer does.
#define SAMEHIT_BODY_EVENT_ENDED 2

// There was no room for its contacts, so it was held still.
#define SAMEHIT_BODY_EVENT_HELD 3

// It was stopped at the edge of the world.
#define SAMEHIT_BODY_EVENT_AT_EDGE 4

// Gravity, forces, contacts and joints. Its shape must have a volume.
#define SAMEHIT_BODY_DYNAMIC 0

// Only the velocity that it is given. It may be a mesh.
#define SAMEHIT_BODY_KINEMATIC 1

// X.
#define SAMEHIT_AXIS_X 1

// Y.
#define SAMEHIT_AXIS_Y 2

// Z.
#define SAMEHIT_AXIS_Z 4

// Turning about the anchor.
#define SAMEHIT_JOINT_BALL 0

// Turning about the axis through the anchor.
#define SAMEHIT_JOINT_HINGE 1

// Travel along the axis.
#define SAMEHIT_JOINT_SLIDER 2

// Nothing.
#define SAMEHIT_JOINT_FIXED 3

// All but the distance between the two anchors.
#define SAMEHIT_JOINT_DISTANCE 4

// Nowhere.
#define SAMEHIT_DIFFERENCE_NONE 0

// In the settings of the dynamics.
#define SAMEHIT_DIFFERENCE_SETTINGS 1

// In a collider, or in the level.
#define SAMEHIT_DIFFERENCE_COLLIDER 2

// In a body.
#define SAMEHIT_DIFFERENCE_BODY 3

// In a joint.
#define SAMEHIT_DIFFERENCE_JOINT 4

// In a contact.
#define SAMEHIT_DIFFERENCE_CONTACT 5

// It does not.
#define SAMEHIT_LINK_FIXED 0

// It turns about its axis between limits.
#define SAMEHIT_LINK_REVOLUTE 1

// It turns without limit.
#define SAMEHIT_LINK_CONTINUOUS 2

// It slides along its axis between limits.
#define SAMEHIT_LINK_PRISMATIC 3

// A link.
#define SAMEHIT_PART_LINK 0

// An attachment.
#define SAMEHIT_PART_ATTACHED 1

// A collider of the scene.
#define SAMEHIT_PART_COLLIDER 2

// The budget ran out. Advance again.
#define SAMEHIT_VERDICT_UNFINISHED 0

// Nothing collides anywhere along it.
#define SAMEHIT_VERDICT_FREE 1

// Two parts collide, or nearly do.
#define SAMEHIT_VERDICT_BLOCKED 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Writes what a result means, as `snprintf` does: cut to `capacity`, and with the whole length as the
// value. If it is this thread's latest error, the text names the argument, the id or the limit. Bare
// metal has no threads to keep that in, and gets the general text.
size_t samehit_message(SamehitResult result,
                       char *text,
                       size_t capacity);

// Names the answers that this library gives. Peers with the same number can play together.
uint32_t samehit_results_version(void);

// Whether the library has caught one of its own indices out of range, which no input causes. A
// build for bare metal goes on after that, and none of its answers can be trusted. Others abort.
SamehitBool samehit_has_faulted(void);

// A whole number.
SamehitReal samehit_real_from_int(int32_t value);

// `numerator / denominator`.
SamehitReal samehit_real_ratio(int32_t numerator, int32_t denominator);

// `a + b`.
SamehitReal samehit_real_add(SamehitReal a, SamehitReal b);

// `a - b`.
SamehitReal samehit_real_sub(SamehitReal a, SamehitReal b);

// `a * b`.
SamehitReal samehit_real_mul(SamehitReal a, SamehitReal b);

// `a / b`. Division by zero saturates by the sign of `a`, and zero over zero is zero.
SamehitReal samehit_real_div(SamehitReal a, SamehitReal b);

// A fraction of a length.
SamehitReal samehit_real_mul_unit(SamehitReal value, SamehitUnit fraction);

// The square root, rounded down. Zero for a negative value.
SamehitReal samehit_real_sqrt(SamehitReal value);

// `numerator / denominator`.
SamehitWide samehit_wide_ratio(int32_t numerator, int32_t denominator);

// `a * b`.
SamehitWide samehit_wide_mul(SamehitWide a, SamehitWide b);

// `a / b`.
SamehitWide samehit_wide_div(SamehitWide a, SamehitWide b);

// The nearest value, ties to even. One that is not finite or does not fit is an error.
SamehitResult samehit_real_from_double(double value, SamehitReal *result);

// The nearest `double`, for display.
double samehit_real_to_double(SamehitReal value);

// The nearest value, ties to even. One that is not finite or does not fit is an error.
SamehitResult samehit_unit_from_double(double value, SamehitUnit *result);

// The nearest `double`, for display.
double samehit_unit_to_double(SamehitUnit value);

// The nearest value, ties to even. One that is not finite or does not fit is an error.
SamehitResult samehit_wide_from_double(double value, SamehitWide *result);

// The nearest `double`, for display.
double samehit_wide_to_double(SamehitWide value);

// The value nearest a decimal such as `-12.5`, whatever the locale.
SamehitResult samehit_real_parse(const char *text, SamehitReal *result);

// Writes the shortest decimal that reads back to the same bits, as `snprintf` does. 16 bytes are enough.
size_t samehit_real_format(SamehitReal value,
                           char *text,
                           size_t capacity);

// So many degrees.
SamehitAngle samehit_angle_from_degrees(SamehitReal degrees);

// So many radians.
SamehitAngle samehit_angle_from_radians(SamehitReal radians);

// In degrees, from -180 to 180.
SamehitReal samehit_angle_to_degrees(SamehitAngle angle);

// In radians, from minus pi to pi.
SamehitReal samehit_angle_to_radians(SamehitAngle angle);

// The sine.
SamehitUnit samehit_angle_sin(SamehitAngle angle);

// The cosine.
SamehitUnit samehit_angle_cos(SamehitAngle angle);

// The angle from +X to the point `(x, y)`.
SamehitAngle samehit_angle_atan2(SamehitReal y, SamehitReal x);

// So many degrees, which may be more than a turn.
SamehitTurns samehit_turns_from_degrees(SamehitReal degrees);

// The vector of so many whole units.
SamehitVec3 samehit_vec3_from_ints(int32_t x, int32_t y, int32_t z);

// `a + b`.
SamehitVec3 samehit_vec3_add(SamehitVec3 a, SamehitVec3 b);

// `a - b`.
SamehitVec3 samehit_vec3_sub(SamehitVec3 a, SamehitVec3 b);

// Each component times `factor`.
SamehitVec3 samehit_vec3_mul(SamehitVec3 vector, SamehitReal factor);

// Each component over `divisor`.
SamehitVec3 samehit_vec3_div(SamehitVec3 vector, SamehitReal divisor);

// The dot product, exactly.
SamehitWide samehit_vec3_dot(SamehitVec3 a, SamehitVec3 b);

// The cross product.
SamehitVec3 samehit_vec3_cross(SamehitVec3 a, SamehitVec3 b);

// The length, rounded down.
SamehitReal samehit_vec3_length(SamehitVec3 vector);

// The vector, or a shorter one in its direction if it is longer than `limit`.
SamehitVec3 samehit_vec3_clamp_length(SamehitVec3 vector, SamehitReal limit);

// The point a fraction of the way from `a` to `b`.
SamehitVec3 samehit_vec3_lerp(SamehitVec3 a, SamehitVec3 b, SamehitUnit fraction);

// The direction of a vector that is not zero.
SamehitResult samehit_vec3_normalize(SamehitVec3 vector, SamehitDir *result);

// What is left of a vector to slide along a wall.
SamehitResult samehit_vec3_reject(SamehitVec3 vector, SamehitDir normal, SamehitVec3 *result);

// The vector after a bounce off a wall.
SamehitResult samehit_vec3_reflect(SamehitVec3 vector, SamehitDir normal, SamehitVec3 *result);

// The vector of this length along a direction.
SamehitResult samehit_dir_mul(SamehitDir direction, SamehitReal length, SamehitVec3 *result);

// The right-handed rotation about an axis.
SamehitResult samehit_rotation_from_axis_angle(SamehitDir axis,
                                               SamehitAngle angle,
                                               SamehitRotation *result);

// The shortest rotation that takes one direction to another.
SamehitResult samehit_rotation_between(SamehitDir from, SamehitDir to, SamehitRotation *result);

// The rotation that takes -Z to `forward`, and +Y as near to `up` as that allows.
SamehitResult samehit_rotation_look_at(SamehitDir forward, SamehitDir up, SamehitRotation *result);

// The rotation of a quaternion of any length but zero.
SamehitResult samehit_rotation_from_doubles(double x,
                                            double y,
                                            double z,
                                            double w,
                                            SamehitRotation *result);

// The rotation by `b` and then by `a`.
SamehitRotation samehit_rotation_mul(SamehitRotation a, SamehitRotation b);

// The rotation that undoes this one.
SamehitRotation samehit_rotation_inverse(SamehitRotation rotation);

// The rotation a fraction of the shorter way from `a` to `b`.
SamehitRotation samehit_rotation_slerp(SamehitRotation a, SamehitRotation b, SamehitUnit fraction);

// The turned vector.
SamehitVec3 samehit_rotation_apply(SamehitRotation rotation, SamehitVec3 vector);

// The turned direction.
SamehitResult samehit_rotation_apply_dir(SamehitRotation rotation,
                                         SamehitDir direction,
                                         SamehitDir *result);

// Where `b` is, if it is given in the frame of `a`.
SamehitPose samehit_pose_mul(SamehitPose a, SamehitPose b);

// The pose that undoes this one.
SamehitPose samehit_pose_inverse(SamehitPose pose);

// Where a point of a pose's frame lies outside it.
SamehitVec3 samehit_pose_apply(SamehitPose pose, SamehitVec3 point);

// A solid ball. With no radius it is a point.
SamehitResult samehit_sphere(SamehitReal radius, SamehitShape *shape);

// All points within `radius` of the segment from `-half_height` to `half_height` along Y.
SamehitResult samehit_capsule(SamehitReal half_height, SamehitReal radius, SamehitShape *shape);

// A solid box about its origin.
SamehitResult samehit_cuboid(SamehitVec3 half_extents, SamehitShape *shape);

// One triangle. Its front is the side from which the corners run counter-clockwise.
SamehitResult samehit_triangle(SamehitVec3 a, SamehitVec3 b, SamehitVec3 c, SamehitShape *shape);

// A solid cylinder along Y.
SamehitResult samehit_cylinder(SamehitReal half_height, SamehitReal radius, SamehitShape *shape);

// A solid cone with its tip at +Y.
SamehitResult samehit_cone(SamehitReal half_height, SamehitReal radius, SamehitShape *shape);

// All that is behind a plane through the origin. It can only be the target of a query.
SamehitResult samehit_plane(SamehitDir normal, SamehitShape *shape);

// A ball around each point of a scan, which it borrows. For many, see `samehit_build_points`.
SamehitResult samehit_points(const SamehitVec3 *centers,
                             size_t count,
                             SamehitReal radius,
                             SamehitShape *shape);

// Checks what `samehit cook` or `samehit_shape_cook` wrote, and borrows it. Any alignment will do.
SamehitResult samehit_shape_from_bytes(const void *bytes, size_t size, SamehitShape *shape);

// A box, triangle, cylinder, cone or hull, grown by a radius.
SamehitResult samehit_shape_rounded(const SamehitShape *shape,
                                    SamehitReal radius,
                                    SamehitShape *rounded);

// The shape with each of its axes multiplied by a factor. It shares the geometry.
SamehitResult samehit_shape_scaled(const SamehitShape *shape,
                                   SamehitVec3 factors,
                                   SamehitShape *scaled);

// Its kind, key and box.
SamehitResult samehit_shape_info(const SamehitShape *shape, SamehitShapeInfo *info);

// The volume, centre of mass and inertia of a solid.
SamehitResult samehit_shape_mass_properties(const SamehitShape *shape,
                                            SamehitMassProperties *properties);

// The lines that show a shape in the world, for debug drawing. A circle gets `sides` of them, such as 24.
SamehitResult samehit_placed_outline(const SamehitPlaced *placed,
                                     uint32_t sides,
                                     SamehitSegment *segments,
                                     size_t capacity,
                                     SamehitFound *found);

// The bytes that `samehit_shape_cook` writes, or zero for a shape that has no cooked form.
SamehitResult samehit_shape_cooked_size(const SamehitShape *shape, size_t *size);

// Writes built or edited geometry as bytes that are the same on every platform.
SamehitResult samehit_shape_cook(const SamehitShape *shape, void *bytes, size_t size);

// The buffers for a mesh.
SamehitResult samehit_mesh_sizes(const SamehitMeshDesc *desc, SamehitBuffers *buffers);

// Builds a mesh.
SamehitResult samehit_build_mesh(const SamehitMeshDesc *desc,
                                 const SamehitBuffers *buffers,
                                 SamehitShape *shape);

// The buffers for a hull.
SamehitResult samehit_hull_sizes(const SamehitHullDesc *desc, SamehitBuffers *buffers);

// Builds a hull.
SamehitResult samehit_build_hull(const SamehitHullDesc *desc,
                                 const SamehitBuffers *buffers,
                                 SamehitShape *shape);

// The buffers for a heightfield.
SamehitResult samehit_heightfield_sizes(const SamehitHeightfieldDesc *desc,
                                        SamehitBuffers *buffers);

// Builds a heightfield.
SamehitResult samehit_build_heightfield(const SamehitHeightfieldDesc *desc,
                                        const SamehitBuffers *buffers,
                                        SamehitShape *shape);

// The buffers for a compound.
SamehitResult samehit_compound_sizes(const SamehitCompoundDesc *desc, SamehitBuffers *buffers);

// Builds a compound.
SamehitResult samehit_build_compound(const SamehitCompoundDesc *desc,
                                     const SamehitBuffers *buffers,
                                     SamehitShape *shape);

// The buffers for an indexed scan.
SamehitResult samehit_points_sizes(const SamehitPointsDesc *desc, SamehitBuffers *buffers);

// Builds an indexed scan. It has the answers of `samehit_points`, and looks only at the points nearby.
SamehitResult samehit_build_points(const SamehitPointsDesc *desc,
                                   const SamehitBuffers *buffers,
                                   SamehitShape *shape);

// The buffers for voxels. Make `out` larger to leave room for cells that edits fill.
SamehitResult samehit_voxels_sizes(const SamehitVoxelsDesc *desc, SamehitBuffers *buffers);

// Builds voxels.
SamehitResult samehit_build_voxels(const SamehitVoxelsDesc *desc,
                                   const SamehitBuffers *buffers,
                                   SamehitShape *shape);

// The buffers for a copy that can be edited. For voxels, make `out` larger to leave room for new cells.
SamehitResult samehit_editable_sizes(const SamehitEditableDesc *desc,
                                     SamehitBuffers *buffers);

// Builds a copy that can be edited. A heightfield becomes a terrain.
SamehitResult samehit_build_editable(const SamehitEditableDesc *desc,
                                     const SamehitBuffers *buffers,
                                     SamehitShape *shape);

// On every layer, in no group, enabled, at the origin, and with no shape yet.
SamehitCollider samehit_collider_default(void);

// The bytes that a scene of up to `capacity` colliders needs. That is at most 16,777,216 of them.
SamehitResult samehit_scene_size(uint32_t capacity, size_t *size);

// Makes an empty scene in `memory`. `level` is null, or one that outlives the scene.
SamehitResult samehit_scene_init(void *memory,
                                 size_t size,
                                 uint32_t capacity,
                                 const SamehitLevel *level,
                                 SamehitScene **scene);

// Turns a scene whose colliders are all static into a level, in the same memory. The scene's handle is
// then spent.
SamehitResult samehit_level_from_scene(SamehitScene *scene,
                                       SamehitLevel **level);

// Makes `to` a copy of a scene with the same capacity and level. It is the quick way to roll back.
SamehitResult samehit_scene_copy(SamehitScene *to, const SamehitScene *from);

// Adds a collider.
SamehitResult samehit_scene_insert(SamehitScene *scene, const SamehitCollider *collider);

// Adds many colliders, all or none. It is the quick way to load.
SamehitResult samehit_scene_insert_all(SamehitScene *scene,
                                       const SamehitCollider *colliders,
                                       size_t count);

// Changes every field of the collider that has this one's id.
SamehitResult samehit_scene_update(SamehitScene *scene, const SamehitCollider *collider);

// Takes a collider out.
SamehitResult samehit_scene_remove(SamehitScene *scene, SamehitId id);

// Takes out all colliders but those of the level.
SamehitResult samehit_scene_clear(SamehitScene *scene);

// Moves and turns a collider.
SamehitResult samehit_scene_set_pose(SamehitScene *scene, SamehitId id, SamehitPose pose);

// Moves a collider, and keeps its rotation.
SamehitResult samehit_scene_set_position(SamehitScene *scene, SamehitId id, SamehitVec3 position);

// Moves many colliders, all or none. `count` is at most the capacity.
SamehitResult samehit_scene_set_poses(SamehitScene *scene, const SamehitMove *moves, size_t count);

// Subtracts `origin` from every position, without loss. A scene on a level cannot be shifted.
SamehitResult samehit_scene_shift_origin(SamehitScene *scene, SamehitVec3 origin);

// Builds the broad phase anew, as this kind. A grid reads `bounds`, and a grid or a hash `cell_size`.
SamehitResult samehit_scene_set_broad_phase(SamehitScene *scene,
                                            SamehitBroadPhase kind,
                                            SamehitAabb bounds,
                                            SamehitReal cell_size);

// The collider with this id.
SamehitResult samehit_scene_get(const SamehitScene *scene, SamehitId id, SamehitCollider *collider);

// The number of colliders, with those of the level.
SamehitResult samehit_scene_count(const SamehitScene *scene, size_t *count);

// The ids of all colliders, ascending.
SamehitResult samehit_scene_ids(const SamehitScene *scene,
                                SamehitId *ids,
                                size_t capacity,
                                SamehitFound *found);

// It sees every enabled collider.
SamehitFilter samehit_filter_default(void);

// The ray's first hit.
SamehitResult samehit_scene_raycast(const SamehitScene *scene,
                                    const SamehitRay *ray,
                                    const SamehitFilter *filter,
                                    SamehitRayHit *hit);

// Whether the ray hits anything. It is quicker than finding what.
SamehitResult samehit_scene_raycast_any(const SamehitScene *scene,
                                        const SamehitRay *ray,
                                        const SamehitFilter *filter,
                                        SamehitBool *is_hit);

// The ray's first hit on each piece, nearest first.
SamehitResult samehit_scene_raycast_all(const SamehitScene *scene,
                                        const SamehitRay *ray,
                                        const SamehitFilter *filter,
                                        SamehitRayHit *hits,
                                        size_t capacity,
                                        SamehitFound *found);

// Where the sweep first stops.
SamehitResult samehit_scene_sweep(const SamehitScene *scene,
                                  const SamehitSweep *sweep,
                                  const SamehitFilter *filter,
                                  SamehitSweepHit *hit);

// Whether the sweep hits anything.
SamehitResult samehit_scene_sweep_any(const SamehitScene *scene,
                                      const SamehitSweep *sweep,
                                      const SamehitFilter *filter,
                                      SamehitBool *is_hit);

// Where each piece alone would stop the sweep, nearest first.
SamehitResult samehit_scene_sweep_all(const SamehitScene *scene,
                                      const SamehitSweep *sweep,
                                      const SamehitFilter *filter,
                                      SamehitSweepHit *hits,
                                      size_t capacity,
                                      SamehitFound *found);

// When the flight first runs into something that stands still.
SamehitResult samehit_scene_impact(const SamehitScene *scene,
                                   const SamehitFlight *flight,
                                   const SamehitFilter *filter,
                                   SamehitImpact *impact);

// Whether the body touches or overlaps anything. A mesh is only its surface.
SamehitResult samehit_scene_overlaps(const SamehitScene *scene,
                                     const SamehitPlaced *body,
                                     const SamehitFilter *filter,
                                     SamehitBool *is_hit);

// The colliders that the body touches or overlaps, by ascending id.
SamehitResult samehit_scene_overlapping(const SamehitScene *scene,
                                        const SamehitPlaced *body,
                                        const SamehitFilter *filter,
                                        SamehitId *ids,
                                        size_t capacity,
                                        SamehitFound *found);

// Whether the point lies in a solid, within a closed mesh or under a heightfield.
SamehitResult samehit_scene_contains(const SamehitScene *scene,
                                     SamehitVec3 point,
                                     const SamehitFilter *filter,
                                     SamehitBool *is_hit);

// The colliders that the point lies in, by ascending id.
SamehitResult samehit_scene_containing(const SamehitScene *scene,
                                       SamehitVec3 point,
                                       const SamehitFilter *filter,
                                       SamehitId *ids,
                                       size_t capacity,
                                       SamehitFound *found);

// The least signed distance to the body, if that is at most `reach`.
SamehitResult samehit_scene_nearest(const SamehitScene *scene,
                                    const SamehitPlaced *body,
                                    SamehitReal reach,
                                    const SamehitFilter *filter,
                                    SamehitProximity *nearest);

// The nearest colliders within `reach`, nearest first.
SamehitResult samehit_scene_nearest_k(const SamehitScene *scene,
                                      const SamehitPlaced *body,
                                      SamehitReal reach,
                                      const SamehitFilter *filter,
                                      SamehitProximity *nearest,
                                      size_t capacity,
                                      SamehitFound *found);

// The nearest point of a surface within `reach`. From inside a solid the distance is negative.
SamehitResult samehit_scene_project(const SamehitScene *scene,
                                    SamehitVec3 point,
                                    SamehitReal reach,
                                    const SamehitFilter *filter,
                                    SamehitProximity *nearest);

// A manifold for each piece within `margin` of the body, with the normal toward the body.
SamehitResult samehit_scene_contacts_with(const SamehitScene *scene,
                                          const SamehitPlaced *body,
                                          SamehitReal margin,
                                          const SamehitFilter *filter,
                                          SamehitManifold *manifolds,
                                          size_t capacity,
                                          SamehitFound *found);

// The same for a solver: no seams, and one for each normal. The array needs room for the unmerged ones.
SamehitResult samehit_scene_merged_contacts_with(const SamehitScene *scene,
                                                 const SamehitPlaced *body,
                                                 SamehitReal margin,
                                                 const SamehitFilter *filter,
                                                 SamehitManifold *manifolds,
                                                 size_t capacity,
                                                 SamehitFound *found);

// How far along a ray it leaves the solid of one of its hits, or -1 if it ends inside.
SamehitResult samehit_scene_ray_exit(const SamehitScene *scene,
                                     const SamehitRay *ray,
                                     const SamehitRayHit *hit,
                                     SamehitReal *distance);

// `samehit_scene_raycast` on one shape.
SamehitResult samehit_placed_raycast(const SamehitPlaced *target,
                                     const SamehitRay *ray,
                                     SamehitRayHit *hit);

// `samehit_scene_raycast_any` on one shape.
SamehitResult samehit_placed_raycast_any(const SamehitPlaced *target,
                                         const SamehitRay *ray,
                                         SamehitBool *is_hit);

// `samehit_scene_raycast_all` on one shape.
SamehitResult samehit_placed_raycast_all(const SamehitPlaced *target,
                                         const SamehitRay *ray,
                                         SamehitRayHit *hits,
                                         size_t capacity,
                                         SamehitFound *found);

// `samehit_scene_sweep` on one shape.
SamehitResult samehit_placed_sweep(const SamehitPlaced *target,
                                   const SamehitSweep *sweep,
                                   SamehitSweepHit *hit);

// `samehit_scene_sweep_any` on one shape.
SamehitResult samehit_placed_sweep_any(const SamehitPlaced *target,
                                       const SamehitSweep *sweep,
                                       SamehitBool *is_hit);

// `samehit_scene_sweep_all` on one shape.
SamehitResult samehit_placed_sweep_all(const SamehitPlaced *target,
                                       const SamehitSweep *sweep,
                                       SamehitSweepHit *hits,
                                       size_t capacity,
                                       SamehitFound *found);

// `samehit_scene_impact` on one shape.
SamehitResult samehit_placed_impact(const SamehitPlaced *target,
                                    const SamehitFlight *flight,
                                    SamehitImpact *impact);

// `samehit_scene_overlaps` on one shape.
SamehitResult samehit_placed_overlaps(const SamehitPlaced *target,
                                      const SamehitPlaced *body,
                                      SamehitBool *is_hit);

// `samehit_scene_contains` on one shape.
SamehitResult samehit_placed_contains(const SamehitPlaced *target,
                                      SamehitVec3 point,
                                      SamehitBool *is_hit);

// `samehit_scene_nearest` on one shape.
SamehitResult samehit_placed_nearest(const SamehitPlaced *target,
                                     const SamehitPlaced *body,
                                     SamehitReal reach,
                                     SamehitProximity *nearest);

// `samehit_scene_project` on one shape.
SamehitResult samehit_placed_project(const SamehitPlaced *target,
                                     SamehitVec3 point,
                                     SamehitReal reach,
                                     SamehitProximity *nearest);

// `samehit_scene_contacts_with` on one shape.
SamehitResult samehit_placed_contacts_with(const SamehitPlaced *target,
                                           const SamehitPlaced *body,
                                           SamehitReal margin,
                                           SamehitManifold *manifolds,
                                           size_t capacity,
                                           SamehitFound *found);

// `samehit_scene_merged_contacts_with` on one shape.
SamehitResult samehit_placed_merged_contacts_with(const SamehitPlaced *target,
                                                  const SamehitPlaced *body,
                                                  SamehitReal margin,
                                                  SamehitManifold *manifolds,
                                                  size_t capacity,
                                                  SamehitFound *found);

// `samehit_scene_ray_exit` on one shape.
SamehitResult samehit_placed_ray_exit(const SamehitPlaced *target,
                                      const SamehitRay *ray,
                                      const SamehitRayHit *hit,
                                      SamehitReal *distance);

// When `flight` first runs into `target`, the two flying at the same time.
SamehitResult samehit_flight_impact(const SamehitFlight *target,
                                    const SamehitFlight *flight,
                                    SamehitImpact *impact);

// A manifold for each two pieces of solid colliders within `margin`, by ascending ids.
SamehitResult samehit_scene_contacts(const SamehitScene *scene,
                                     SamehitReal margin,
                                     SamehitManifold *manifolds,
                                     size_t capacity,
                                     SamehitFound *found);

// The same for a solver: no seams, and one for each normal. The array needs room for one collider's
// unmerged ones.
SamehitResult samehit_scene_merged_contacts(const SamehitScene *scene,
                                            SamehitReal margin,
                                            SamehitManifold *manifolds,
                                            size_t capacity,
                                            SamehitFound *found);

// Contacts with every normal at a right angle to `up`, for crowds.
SamehitResult samehit_scene_planar_contacts(const SamehitScene *scene,
                                            SamehitDir up,
                                            SamehitReal margin,
                                            SamehitPlanarContact *contacts,
                                            size_t capacity,
                                            SamehitFound *found);

// The pairs with a sensor that overlap, by ascending ids.
SamehitResult samehit_scene_sensor_overlaps(const SamehitScene *scene,
                                            SamehitPair *pairs,
                                            size_t capacity,
                                            SamehitFound *found);

// Each pair with a contact within `margin` or a sensor overlap, by ascending ids.
SamehitResult samehit_scene_touching(const SamehitScene *scene,
                                     SamehitReal margin,
                                     SamehitPair *pairs,
                                     size_t capacity,
                                     SamehitFound *found);

// The pairs whose boxes are within `margin`, by ascending ids.
SamehitResult samehit_scene_candidate_pairs(const SamehitScene *scene,
                                            SamehitReal margin,
                                            SamehitPair *pairs,
                                            size_t capacity,
                                            SamehitFound *found);

// The events between two answers of `samehit_scene_touching`, by ascending ids. Keep the earlier answer
// with your game's state, so that it rolls back too.
SamehitResult samehit_pair_events(const SamehitPair *before,
                                  size_t before_count,
                                  const SamehitPair *now,
                                  size_t now_count,
                                  SamehitPairEvent *events,
                                  size_t capacity,
                                  SamehitFound *found);

// Makes all the edits to a collider's shape, or none. The shape must come from `samehit_build_voxels` or
// `samehit_build_editable`, and every copy of it sees the edits, so no copy or snapshot of the scene takes
// them back. `undo` gets `count` edits that do. It is also the call's scratch, even if that fails.
SamehitResult samehit_scene_edit(SamehitScene *scene,
                                 SamehitId id,
                                 const SamehitEdit *edits,
                                 size_t count,
                                 SamehitEdit *undo);

// The cell of voxels that a hit's `part` names.
SamehitResult samehit_voxels_cell_of(const SamehitShape *shape, uint32_t part, SamehitCell *cell);

// +Y is up, and ground is at most 45 degrees. It climbs no steps, does not snap, pushes no body, and has
// no shape yet.
SamehitCharacter samehit_character_default(void);

// Moves a character by as much of `wish` as the scene allows. `state` may be that of `step`. `hits` gets
// every surface that it met, and the step is the same with a capacity of zero.
SamehitResult samehit_character_step(const SamehitScene *scene,
                                     const SamehitCharacter *character,
                                     const SamehitObstacles *obstacles,
                                     const SamehitCharacterState *state,
                                     SamehitVec3 wish,
                                     SamehitStep *step,
                                     SamehitCharacterHit *hits,
                                     size_t capacity);

// Lets `other` take a character's place with its feet where they are, to crouch or stand up. If there is
// room, `state` becomes that of `other`.
SamehitResult samehit_character_change(const SamehitScene *scene,
                                       const SamehitCharacter *character,
                                       const SamehitCharacter *other,
                                       const SamehitObstacles *obstacles,
                                       SamehitCharacterState *state,
                                       SamehitBool *has_room);

// The pose of a character's shape at a position, for its own collider.
SamehitResult samehit_character_pose(const SamehitCharacter *character,
                                     SamehitVec3 position,
                                     SamehitPose *pose);

// The bytes of scratch that so many characters need to step together.
SamehitResult samehit_crowd_scratch_size(size_t count, size_t *size);

// Steps characters at once, so that they push each other and their order changes no bit. `steps` gets one
// for each.
SamehitResult samehit_crowd_step(const SamehitScene *scene,
                                 const SamehitMember *members,
                                 size_t count,
                                 const SamehitObstacles *obstacles,
                                 void *scratch,
                                 size_t scratch_size,
                                 SamehitStep *steps);

// The bytes that a dynamics needs.
SamehitResult samehit_dynamics_size(const SamehitCapacities *capacities, size_t *size);

// Makes one with no bodies in `memory`.
SamehitResult samehit_dynamics_init(void *memory,
                                    size_t size,
                                    const SamehitCapacities *capacities,
                                    SamehitDynamics **dynamics);

// Makes `to` a copy of another dynamics. To roll back, copy the scene with it.
SamehitResult samehit_dynamics_copy(SamehitDynamics *to, const SamehitDynamics *from);

// Its settings.
SamehitResult samehit_dynamics_settings(const SamehitDynamics *dynamics, SamehitSettings *settings);

// Changes its settings. If they differ, every body wakes.
SamehitResult samehit_dynamics_set_settings(SamehitDynamics *dynamics,
                                            const SamehitSettings *settings);

// Moves the bodies, and their colliders with them, by one tick.
SamehitResult samehit_dynamics_step(SamehitDynamics *dynamics,
                                    SamehitScene *scene,
                                    SamehitStepReport *report);

// The same with events, and with materials for the ground, of which the first that fits a contact counts.
SamehitResult samehit_dynamics_step_with(SamehitDynamics *dynamics,
                                         SamehitScene *scene,
                                         const SamehitGroundMaterial *materials,
                                         size_t material_count,
                                         SamehitBodyEvent *events,
                                         size_t capacity,
                                         SamehitStepReport *report);

// `samehit_character_step`, after which the character's weight and its pushes act in the next step of the
// dynamics. It pushes only what `hits` has room for.
SamehitResult samehit_dynamics_step_character(SamehitDynamics *dynamics,
                                              const SamehitScene *scene,
                                              const SamehitCharacter *character,
                                              const SamehitObstacles *obstacles,
                                              const SamehitCharacterState *state,
                                              SamehitVec3 wish,
                                              SamehitStep *step,
                                              SamehitCharacterHit *hits,
                                              size_t capacity);

// `samehit_scene_shift_origin` for a scene and its bodies. No later step changes but for its points.
SamehitResult samehit_dynamics_shift_origin(SamehitDynamics *dynamics,
                                            SamehitScene *scene,
                                            SamehitVec3 origin);

// Dynamic, as dense as water, at rest, with a friction of 0.5 and no bounce, and able to sleep.
SamehitRigidBody samehit_rigid_body_default(void);

// How a body moves.
SamehitResult samehit_body_get(const SamehitDynamics *dynamics,
                               SamehitId id,
                               SamehitBodyState *state);

// The ids of all bodies, ascending.
SamehitResult samehit_body_ids(const SamehitDynamics *dynamics,
                               SamehitId *ids,
                               size_t capacity,
                               SamehitFound *found);

// Gives a collider a body, whose mass and inertia come from the shape that it has now.
SamehitResult samehit_body_insert(SamehitDynamics *dynamics,
                                  const SamehitScene *scene,
                                  SamehitId id,
                                  const SamehitRigidBody *body);

// Gives a collider another body, and keeps its joints. Call it too after changing its shape.
SamehitResult samehit_body_replace(SamehitDynamics *dynamics,
                                   const SamehitScene *scene,
                                   SamehitId id,
                                   const SamehitRigidBody *body);

// Takes a body and its joints out. Its collider stays, as ground.
SamehitResult samehit_body_remove(SamehitDynamics *dynamics, SamehitId id);

// Wakes a body.
SamehitResult samehit_body_wake(SamehitDynamics *dynamics, SamehitId id);

// Sets the velocity of its centre of mass, to at most 400.
SamehitResult samehit_body_set_velocity(SamehitDynamics *dynamics,
                                        SamehitId id,
                                        SamehitVec3 velocity);

// Sets its spin, in radians a second about the world's axes.
SamehitResult samehit_body_set_angular_velocity(SamehitDynamics *dynamics,
                                                SamehitId id,
                                                SamehitVec3 spin);

// Sets the velocity and spin that take it to a pose in one step. A kinematic body keeps them.
SamehitResult samehit_body_move_to(SamehitDynamics *dynamics,
                                   const SamehitScene *scene,
                                   SamehitId id,
                                   SamehitPose pose);

// Changes its momentum at once, at a point of the world, or with null at its centre of mass.
SamehitResult samehit_body_apply_impulse(SamehitDynamics *dynamics,
                                         const SamehitScene *scene,
                                         SamehitId id,
                                         SamehitWideVec3 impulse,
                                         const SamehitVec3 *point);

// Changes its angular momentum at once.
SamehitResult samehit_body_apply_angular_impulse(SamehitDynamics *dynamics,
                                                 const SamehitScene *scene,
                                                 SamehitId id,
                                                 SamehitWideVec3 impulse);

// Adds a force for the next step, at a point of the world, or with null at its centre of mass.
SamehitResult samehit_body_apply_force(SamehitDynamics *dynamics,
                                       const SamehitScene *scene,
                                       SamehitId id,
                                       SamehitWideVec3 force,
                                       const SamehitVec3 *point);

// Adds a torque for the next step.
SamehitResult samehit_body_apply_torque(SamehitDynamics *dynamics,
                                        const SamehitScene *scene,
                                        SamehitId id,
                                        SamehitWideVec3 torque);

// Adds a joint. Joints have ids of their own.
SamehitResult samehit_joint_insert(SamehitDynamics *dynamics,
                                   const SamehitScene *scene,
                                   SamehitId id,
                                   const SamehitJoint *joint);

// Takes a joint out.
SamehitResult samehit_joint_remove(SamehitDynamics *dynamics, SamehitId id);

// Sets a joint's motor. A strength of zero turns it off.
SamehitResult samehit_joint_set_motor(SamehitDynamics *dynamics,
                                      SamehitId id,
                                      SamehitReal speed,
                                      SamehitWide strength);

// A hinge's angle in radians, a slider's travel, or else the distance between the anchors.
SamehitResult samehit_joint_position(const SamehitDynamics *dynamics,
                                     const SamehitScene *scene,
                                     SamehitId id,
                                     SamehitReal *position);

// A hash of every field of every collider.
SamehitResult samehit_scene_checksum(const SamehitScene *scene, uint64_t *checksum);

// The bytes of the scene's snapshot.
SamehitResult samehit_scene_snapshot_size(const SamehitScene *scene, size_t *size);

// Writes the colliders to the start of `bytes`. Built geometry and the level are only named.
SamehitResult samehit_scene_snapshot(const SamehitScene *scene, void *bytes, size_t size);

// Replaces all colliders with a snapshot's. `geometry` lists the shapes with a key that they may have.
SamehitResult samehit_scene_restore(SamehitScene *scene,
                                    const void *bytes,
                                    size_t size,
                                    const SamehitShape *geometry,
                                    size_t geometry_count);

// A hash of the whole state, the scene's included.
SamehitResult samehit_dynamics_checksum(const SamehitDynamics *dynamics,
                                        const SamehitScene *scene,
                                        uint64_t *checksum);

// The bytes of a snapshot of the whole state.
SamehitResult samehit_dynamics_snapshot_size(const SamehitDynamics *dynamics,
                                             const SamehitScene *scene,
                                             size_t *size);

// Writes the whole state, the scene's included, to the start of `bytes`.
SamehitResult samehit_dynamics_snapshot(const SamehitDynamics *dynamics,
                                        const SamehitScene *scene,
                                        void *bytes,
                                        size_t size);

// Replaces the whole state with a snapshot's. `geometry` is as for `samehit_scene_restore`.
SamehitResult samehit_dynamics_restore(SamehitDynamics *dynamics,
                                       SamehitScene *scene,
                                       const void *bytes,
                                       size_t size,
                                       const SamehitShape *geometry,
                                       size_t geometry_count);

// Compares two snapshots of scenes, or two of dynamics, to find a desync.
SamehitResult samehit_snapshot_diff(const void *a,
                                    size_t a_size,
                                    const void *b,
                                    size_t b_size,
                                    SamehitDifference *difference);

// Checks what `samehit cook` made of a URDF, and borrows it. Any alignment will do.
SamehitResult samehit_robot_from_bytes(const void *bytes, size_t size, SamehitRobot *robot);

// Its key and its counts.
SamehitResult samehit_robot_info(const SamehitRobot *robot, SamehitRobotInfo *info);

// The link with this number.
SamehitResult samehit_robot_link(const SamehitRobot *robot, uint32_t link, SamehitLinkInfo *info);

// The number of the link with this name.
SamehitResult samehit_robot_find_link(const SamehitRobot *robot, const char *name, uint32_t *link);

// The joint at this place of a state.
SamehitResult samehit_robot_joint(const SamehitRobot *robot,
                                  uint32_t index,
                                  SamehitJointInfo *info);

// Whether a state keeps every joint within its limits. No collision check asks that.
SamehitResult samehit_robot_within_limits(const SamehitRobot *robot,
                                          const SamehitWide *state,
                                          size_t count,
                                          SamehitBool *is_within);

// The buffers for a robot.
SamehitResult samehit_robot_sizes(const SamehitRobotDesc *desc, SamehitBuffers *buffers);

// Builds a robot. The first `byte_count` bytes of `out` are then its cooked form.
SamehitResult samehit_build_robot(const SamehitRobotDesc *desc,
                                  const SamehitBuffers *buffers,
                                  SamehitRobot *robot);

// At the origin, with no margin and no scene, and with no robot yet.
SamehitCheckerDesc samehit_checker_desc_default(void);

// The bytes that a checker needs.
SamehitResult samehit_checker_size(const SamehitCheckerDesc *desc, size_t *size);

// Makes a checker in `memory`. It is cheap, so make it again whenever a rule changes.
SamehitResult samehit_checker_init(void *memory,
                                   size_t size,
                                   const SamehitCheckerDesc *desc,
                                   SamehitChecker **checker);

// Starts the check of a straight line between two states, in place of any earlier one. It copies both.
SamehitResult samehit_checker_begin_motion(SamehitChecker *checker,
                                           const SamehitWide *from,
                                           const SamehitWide *to,
                                           size_t count);

// Checks more of the motion, in at most `budget` steps. It covers the whole path and cannot skip a thin
// plate. How the steps are split over calls does not change the outcome.
SamehitResult samehit_checker_advance(SamehitChecker *checker,
                                      uint32_t budget,
                                      SamehitProgress *progress);

// Whether any checked pair collides in a state of `count` values. None that does is missed.
SamehitResult samehit_checker_collides(SamehitChecker *checker,
                                       const SamehitWide *state,
                                       size_t count,
                                       SamehitBool *collides);

// The pairs that collide, in order.
SamehitResult samehit_checker_colliding(SamehitChecker *checker,
                                        const SamehitWide *state,
                                        size_t count,
                                        SamehitPartPair *pairs,
                                        size_t capacity,
                                        SamehitFound *found);

// The least distance over all checked pairs. The margin plays no part in it.
SamehitResult samehit_checker_clearance(SamehitChecker *checker,
                                        const SamehitWide *state,
                                        size_t count,
                                        SamehitClearance *clearance);

// Each checked pair within `distance`, the closest first.
SamehitResult samehit_checker_pairs_within(SamehitChecker *checker,
                                           const SamehitWide *state,
                                           size_t count,
                                           SamehitReal distance,
                                           SamehitClearance *pairs,
                                           size_t capacity,
                                           SamehitFound *found);

// The pose of every link in the world. `poses` needs room for them all.
SamehitResult samehit_checker_link_poses(SamehitChecker *checker,
                                         const SamehitWide *state,
                                         size_t count,
                                         SamehitPose *poses,
                                         size_t capacity);

// How fast a pair's distance grows with each joint. `slopes` gets `count` values.
SamehitResult samehit_checker_gradient(SamehitChecker *checker,
                                       const SamehitWide *state,
                                       size_t count,
                                       const SamehitClearance *pair,
                                       SamehitWide *slopes);

// The Jacobian of the point of a link that is at `point` in the world. `columns` gets `count` of them.
SamehitResult samehit_checker_jacobian(SamehitChecker *checker,
                                       const SamehitWide *state,
                                       size_t count,
                                       uint32_t link,
                                       SamehitVec3 point,
                                       SamehitTwist *columns);

// Moves to the back of a scan the points within `distance` of the robot or of what it holds. `kept` gets
// the number of the others, which keep their order. The points are in the frame of `sensor`.
SamehitResult samehit_checker_drop_own_points(SamehitChecker *checker,
                                              const SamehitWide *state,
                                              size_t count,
                                              SamehitVec3 *points,
                                              size_t point_count,
                                              SamehitPose sensor,
                                              SamehitReal distance,
                                              size_t *kept);

// When a footprint, whose pose is on the base, first comes within the margin of an obstacle such as a scan.
SamehitResult samehit_drive_time_to_collision(const SamehitDrive *drive,
                                              const SamehitPlaced *footprint,
                                              const SamehitPlaced *obstacle,
                                              SamehitStop *stop);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SAMEHIT_H */
