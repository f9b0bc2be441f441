// PhysX through `PxGeometryQuery`: a BVH34 built by surface area, no scene, and no guard of the
// SIMD state.
#include "PxPhysicsAPI.h"
#include "engine.h"

using namespace physx;

namespace {

struct Heap : PxAllocatorCallback {
    void *allocate(size_t size, const char *, const char *, int) override {
        return aligned_alloc(16, (size + 15) & ~size_t(15));
    }
    void deallocate(void *memory) override {
        free(memory);
    }
};

struct Errors : PxErrorCallback {
    void reportError(PxErrorCode::Enum, const char *message, const char *, int) override {
        fprintf(stderr, "PhysX: %s\n", message);
    }
};

struct Mesh {
    PxTriangleMeshGeometry geometry;
    PxGeometryHolder mover;
};

const PxTransform STILL(PxIdentity);
const PxGeometryQueryFlags UNGUARDED(0);
const PxHitFlags FULL = PxHitFlag::eDEFAULT | PxHitFlag::eMESH_BOTH_SIDES;

Mesh &mesh(void *handle) {
    return *static_cast<Mesh *>(handle);
}
PxVec3 vector(const float *v) {
    return PxVec3(v[0], v[1], v[2]);
}

PxTransform pose(const Place *place) {
    const float *q = place->rotation;
    return PxTransform(vector(place->position), PxQuat(q[0], q[1], q[2], q[3]));
}

bool report(const PxLocationHit &found, float length, Hit *hit) {
    const PxVec3 &p = found.position, &n = found.normal;
    *hit = {found.distance / length, {p.x, p.y, p.z}, {n.x, n.y, n.z}, found.faceIndex};
    return true;
}

void *open(const float *vertices, uint32_t vertex_count, const uint32_t *triangles,
           uint32_t count) {
    static Heap heap;
    static Errors errors;
    static PxFoundation *foundation = PxCreateFoundation(PX_PHYSICS_VERSION, heap, errors);
    PxCookingParams params((PxTolerancesScale()));
    params.midphaseDesc = PxMeshMidPhase::eBVH34;
    params.midphaseDesc.mBVH34Desc.buildStrategy = PxBVH34BuildStrategy::eSAH;
    PxTriangleMeshDesc desc;
    desc.points.count = vertex_count, desc.points.stride = 12, desc.points.data = vertices;
    desc.triangles.count = count, desc.triangles.stride = 12, desc.triangles.data = triangles;
    PxTriangleMesh *cooked =
        foundation ? PxCreateTriangleMesh(params, desc, *PxGetStandaloneInsertionCallback())
                   : nullptr;
    return cooked ? new Mesh{PxTriangleMeshGeometry(cooked), PxSphereGeometry(1)} : nullptr;
}

void close(void *handle) {
    mesh(handle).geometry.triangleMesh->release();
    delete &mesh(handle);
}

void choose(void *handle, const Mover *mover) {
    PxGeometryHolder &held = mesh(handle).mover;
    switch (mover->kind) {
    case SPHERE:
        return held.storeAny(PxSphereGeometry(mover->size[0]));
    case CAPSULE:
        return held.storeAny(PxCapsuleGeometry(mover->size[1], mover->size[0]));
    case BOX:
        return held.storeAny(PxBoxGeometry(vector(mover->size)));
    }
}

// Its capsules lie along x.
void adapt(void *handle, Place *place) {
    if (mesh(handle).mover.getType() == PxGeometryType::eCAPSULE) {
        PxQuat q = (pose(place).q * PxQuat(PxHalfPi, PxVec3(0, 0, 1))).getNormalized();
        place->rotation[0] = q.x, place->rotation[1] = q.y, place->rotation[2] = q.z,
        place->rotation[3] = q.w;
    }
}

bool cast(void *handle, const float *from, const float *to, PxHitFlags flags, Hit *hit) {
    PxVec3 direction = vector(to) - vector(from);
    float length = direction.normalize();
    PxGeomRaycastHit found;
    return PxGeometryQuery::raycast(vector(from), direction, mesh(handle).geometry, STILL, length,
                                    flags, 1, &found, sizeof found, UNGUARDED) &&
           (!hit || report(found, length, hit));
}

bool ray(void *handle, const float *from, const float *to, Hit *hit) {
    return cast(handle, from, to, FULL, hit);
}

bool ray_any(void *handle, const float *from, const float *to) {
    return cast(handle, from, to, PxHitFlag::eMESH_ANY | PxHitFlag::eMESH_BOTH_SIDES, nullptr);
}

bool sweep(void *handle, const Place *place, const float *motion, Hit *hit) {
    PxVec3 direction = vector(motion);
    float length = direction.normalize();
    PxGeomSweepHit found;
    return PxGeometryQuery::sweep(direction, length, mesh(handle).mover.any(), pose(place),
                                  mesh(handle).geometry, STILL, found, FULL, 0, UNGUARDED) &&
           report(found, length, hit);
}

bool overlap(void *handle, const Place *place) {
    return PxGeometryQuery::overlap(mesh(handle).mover.any(), pose(place), mesh(handle).geometry,
                                    STILL, UNGUARDED);
}

} // namespace

extern "C" const Calls PHYSX_CALLS = {open,    close, choose,  adapt,  ray,
                                      ray_any, sweep, overlap, nullptr};
