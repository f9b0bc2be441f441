#include "check.h"

static SamehitRayHit drop(SamehitShape shape, double x, double z) {
    SamehitPlaced target = {.shape = shape};
    SamehitRay ray = {.from = V(x, 20, z), .to = V(x, -20, z)};
    SamehitRayHit hit;
    OK(samehit_placed_raycast(&target, &ray, &hit));
    return hit;
}

// Whether a shape is of a kind, and this high above a place.
static int stands(SamehitShape shape, SamehitShapeKind kind, double x, double height, double z) {
    SamehitShapeInfo info;
    OK(samehit_shape_info(&shape, &info));
    SamehitRayHit hit = drop(shape, x, z);
    return info.kind == kind && hit.is_hit && near_point(hit.point, x, height, z);
}

static void primitives(void) {
    SamehitShape shape;
    CHECK(stands(ball(5), SAMEHIT_SHAPE_SPHERE, 3, 4, 0));
    OK(samehit_capsule(R(2), R(5), &shape));
    CHECK(stands(shape, SAMEHIT_SHAPE_CAPSULE, 3, 6, 0));
    OK(samehit_cylinder(R(2), R(5), &shape));
    CHECK(stands(shape, SAMEHIT_SHAPE_CYLINDER, 3, 2, 0));
    OK(samehit_cone(R(2), R(4), &shape));
    CHECK(stands(shape, SAMEHIT_SHAPE_CONE, 1, 1, 0));
    OK(samehit_triangle(V(0, 0, 0), V(0, 0, 4), V(4, 4, 0), &shape));
    CHECK(stands(shape, SAMEHIT_SHAPE_TRIANGLE, 1, 1, 1));
    OK(samehit_plane(DIR(-1, 1, 0), &shape));
    CHECK(stands(shape, SAMEHIT_SHAPE_PLANE, 3, 3, 0));
    FAILS(SHAPE, samehit_shape_rounded(&shape, R(1), &shape));
    shape = block(1, 2, 3);
    OK(samehit_shape_rounded(&shape, R(0.5), &shape));
    CHECK(stands(shape, SAMEHIT_SHAPE_CUBOID, 0, 2.5, 0));
}

static void mass_and_outline(void) {
    SamehitPlaced box = {.shape = block(3, 6, 9), .pose = AT(100, 0, 0)};
    SamehitMassProperties mass;
    OK(samehit_shape_mass_properties(&box.shape, &mass));
    CHECK(mass.volume == W(1296) && near((SamehitReal)(mass.unit_inertia[1].y >> 16), 30));

    SamehitSegment edges[12];
    SamehitFound found;
    SamehitReal length = 0;
    OK(samehit_placed_outline(&box, 24, edges, 12, &found));
    CHECK(found.count == 12 && !found.overflowed);
    for (size_t edge = 0; edge < 12; edge++) {
        length += samehit_vec3_length(samehit_vec3_sub(edges[edge].to, edges[edge].from));
        CHECK(edges[edge].from.x >= R(97));
    }
    CHECK(length == R(144));
    OK(samehit_placed_outline(&box, 24, memory(5 * sizeof *edges), 5, &found));
    CHECK(found.count == 5 && found.overflowed);
}

static void meshes(void) {
    const SamehitVec3 corners[] = {V(0, 1, 0), V(0, 1, 4), V(4, 1, 4), V(4, 1, 0)};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const uint16_t materials[] = {7, 9};
    SamehitMeshDesc desc = {.vertices = corners,
                            .vertex_count = 4,
                            .indices = indices,
                            .triangle_count = 2,
                            .materials = materials};
    SamehitBuffers buffers;
    SamehitShape mesh, stored;
    for (desc.tree = 0; desc.tree <= SAMEHIT_TREE_BOXTREE; desc.tree++) {
        OK(samehit_mesh_sizes(&desc, &buffers));
        OK(samehit_build_mesh(&desc, with_memory(&buffers), &mesh));
        SamehitRayHit hit = drop(mesh, 3, 1);
        CHECK(hit.piece.triangle == 1 && hit.piece.material == 9 && hit.piece.part == SAMEHIT_NONE);
        CHECK(near(hit.barycentrics[2] >> 14, 0.5) && !hit.is_back_face);
    }
    FAILS(BAD_ENUM, samehit_build_mesh(&desc, &buffers, &mesh));

    size_t size;
    OK(samehit_shape_cooked_size(&mesh, &size));
    unsigned char *bytes = (unsigned char *)memory(size + 1) + 1;
    FAILS(TOO_SMALL, samehit_shape_cook(&mesh, bytes, size - 1));
    OK(samehit_shape_cook(&mesh, bytes, size));
    FAILS(BAD_BYTES, samehit_shape_from_bytes(bytes, size - 1, &stored));
    OK(samehit_shape_from_bytes(bytes, size, &stored));
    CHECK(stands(stored, SAMEHIT_SHAPE_MESH, 3, 1, 1));
    OK(samehit_shape_scaled(&stored, V(2, 3, 1), &stored));
    CHECK(stands(stored, SAMEHIT_SHAPE_SCALED, 7, 3, 1));
}

static void hulls_and_compounds(void) {
    const SamehitVec3 points[] = {V(0, 4, 0), V(4, 0, 0), V(0, 0, 4), V(0, 0, 0), V(1, 1, 1)};
    SamehitHullDesc desc = {.points = points, .count = COUNT(points)};
    SamehitBuffers buffers;
    SamehitShape hull, compound;
    OK(samehit_hull_sizes(&desc, &buffers));
    OK(samehit_build_hull(&desc, with_memory(&buffers), &hull));
    CHECK(stands(hull, SAMEHIT_SHAPE_HULL, 1, 2, 1));
    desc.max_vertices = 3;
    OK(samehit_hull_sizes(&desc, &buffers));
    FAILS(SHAPE, samehit_build_hull(&desc, with_memory(&buffers), &compound));

    enum { PARTS = 1000 };
    SamehitPlaced *parts = memory(PARTS * sizeof *parts);
    for (int part = 0; part < PARTS; part++) {
        parts[part] =
            (SamehitPlaced){.shape = part % 2 ? hull : ball(1), .pose = AT(5 * part, 1, 0)};
    }
    for (size_t count = 2; count <= PARTS; count += PARTS - 2) {
        SamehitCompoundDesc row = {.parts = parts, .count = count};
        OK(samehit_compound_sizes(&row, &buffers));
        OK(samehit_build_compound(&row, with_memory(&buffers), &compound));
        CHECK(stands(compound, SAMEHIT_SHAPE_COMPOUND, 6, 3, 1) &&
              drop(compound, 6, 1).piece.part == 1);
    }
}

static void scans(void) {
    const SamehitVec3 centers[] = {V(0, 0, 0), V(5, 2, 0), V(9, 0, 0)};
    SamehitPointsDesc desc = {.centers = centers, .count = 3, .radius = R(1)};
    SamehitBuffers buffers;
    SamehitShape plain, indexed;
    OK(samehit_points(centers, 3, R(1), &plain));
    OK(samehit_points_sizes(&desc, &buffers));
    OK(samehit_build_points(&desc, with_memory(&buffers), &indexed));
    CHECK(stands(plain, SAMEHIT_SHAPE_POINTS, 5, 3, 0) &&
          stands(indexed, SAMEHIT_SHAPE_POINTS, 5, 3, 0));
}

static void terrains(void) {
    const SamehitReal heights[] = {0, R(2), R(4), 0, R(2), R(4)};
    const uint8_t holes[] = {0, 1};
    SamehitHeightfieldDesc desc = {.heights = heights,
                                   .columns = 3,
                                   .rows = 2,
                                   .holes = holes,
                                   .spacing_x = R(2),
                                   .spacing_z = R(8)};
    SamehitBuffers buffers;
    SamehitEditableDesc copy = {.low = R(-8), .high = R(8)};
    SamehitShape terrain;
    OK(samehit_heightfield_sizes(&desc, &buffers));
    OK(samehit_build_heightfield(&desc, with_memory(&buffers), &copy.shape));
    desc.holes = (const uint8_t[]){2, 0};
    FAILS(RANGE, samehit_build_heightfield(&desc, &buffers, &terrain));
    CHECK(stands(copy.shape, SAMEHIT_SHAPE_HEIGHTFIELD, 1, 1, 7) && !drop(copy.shape, 3, 1).is_hit);

    OK(samehit_editable_sizes(&copy, &buffers));
    OK(samehit_build_editable(&copy, with_memory(&buffers), &terrain));
    SamehitScene *scene = new_scene(1, NULL);
    add(scene, 0, terrain, AT(0, 0, 0));
    SamehitEdit undo[2], redo[2];
    const SamehitEdit edits[] = {{.kind = SAMEHIT_EDIT_HEIGHT, .cell = {0, 0, 1}, .value = R(-6)},
                                 {.kind = SAMEHIT_EDIT_HOLE, .cell = {1, 0, 0}}};
    OK(samehit_scene_edit(scene, 0, edits, 2, undo));
    CHECK(stands(terrain, SAMEHIT_SHAPE_TERRAIN, 0, -3, 4) && drop(terrain, 3, 1).is_hit);
    FAILS(OVERLAP, samehit_scene_edit(scene, 0, undo, 2, undo));
    OK(samehit_scene_edit(scene, 0, undo, 2, redo));
    CHECK(stands(terrain, SAMEHIT_SHAPE_TERRAIN, 0, 0, 4) && !drop(terrain, 3, 1).is_hit);
}

static void voxels(void) {
    const SamehitCell cells[] = {{0, 0, 1}, {0, 1, 1}};
    const uint8_t materials[] = {3, 4};
    SamehitVoxelsDesc desc = {.filled = cells,
                              .count = 2,
                              .materials = materials,
                              .cell_size = R(2),
                              .has_bounds = 1,
                              .greatest = {7, 7, 7}};
    SamehitBuffers buffers;
    SamehitShape shape;
    OK(samehit_voxels_sizes(&desc, &buffers));
    OK(samehit_build_voxels(&desc, with_memory(&buffers), &shape));
    SamehitScene *scene = new_scene(1, NULL);
    add(scene, 0, shape, AT(0, 0, 0));

    SamehitEdit undo, dig = {.kind = SAMEHIT_EDIT_CLEAR};
    OK(samehit_voxels_cell_of(&shape, drop(shape, 1, 3).piece.part, &dig.cell));
    OK(samehit_scene_edit(scene, 0, &dig, 1, &undo));
    CHECK(stands(shape, SAMEHIT_SHAPE_VOXELS, 1, 2, 3));
    CHECK(undo.kind == SAMEHIT_EDIT_FILL && undo.value == 4);
    undo.cell.y = 7;
    OK(samehit_scene_edit(scene, 0, &undo, 1, &dig));
    CHECK(stands(shape, SAMEHIT_SHAPE_VOXELS, 1, 16, 3));
    undo.cell.y = 8;
    FAILS(EDIT, samehit_scene_edit(scene, 0, &undo, 1, &dig));
}

void test_shapes(void) {
    primitives();
    mass_and_outline();
    meshes();
    hulls_and_compounds();
    scans();
    terrains();
    voxels();
}
