// Jolt through its shapes and `CollisionDispatch`, with no bodies or broad phase. Triangles have
// two sides.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>

#include "engine.h"

namespace peer {

using namespace JPH;

struct Mesh {
    RefConst<Shape> surface, mover;
};

Mesh &mesh(void *handle) {
    return *static_cast<Mesh *>(handle);
}
Vec3 vector(const float *v) {
    return Vec3(v[0], v[1], v[2]);
}

Mat44 pose(const Place *place) {
    const float *q = place->rotation;
    return Mat44::sRotationTranslation(Quat(q[0], q[1], q[2], q[3]), vector(place->position));
}

bool report(float fraction, Vec3 p, Vec3 n, SubShapeID triangle, Hit *hit) {
    *hit = {fraction, {p[0], p[1], p[2]}, {n[0], n[1], n[2]}, triangle.GetValue()};
    return true;
}

void *open(const float *vertices, uint32_t vertex_count, const uint32_t *triangles,
           uint32_t count) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    const Float3 *points = reinterpret_cast<const Float3 *>(vertices);
    IndexedTriangleList list;
    for (const uint32_t *t = triangles; t < triangles + 3 * count; t += 3)
        list.emplace_back(t[0], t[1], t[2]);
    Shape::ShapeResult built =
        MeshShapeSettings(VertexList(points, points + vertex_count), list).Create();
    return built.IsValid() ? new Mesh{built.Get(), new SphereShape(1)} : nullptr;
}

void close(void *handle) {
    delete &mesh(handle);
}

void choose(void *handle, const Mover *mover) {
    switch (mover->kind) {
    case SPHERE:
        mesh(handle).mover = new SphereShape(mover->size[0]);
        break;
    case CAPSULE:
        mesh(handle).mover = new CapsuleShape(mover->size[0], mover->size[1]);
        break;
    case BOX:
        mesh(handle).mover = new BoxShape(vector(mover->size), 0);
        break;
    }
}

void adapt(void *, Place *) {}

bool ray(void *handle, const float *from, const float *to, Hit *hit) {
    const Shape &surface = *mesh(handle).surface;
    RayCast cast(vector(from), vector(to) - vector(from));
    RayCastResult found;
    if (!surface.CastRay(cast, SubShapeIDCreator(), found))
        return false;
    Vec3 point = cast.GetPointOnRay(found.mFraction);
    return report(found.mFraction, point, surface.GetSurfaceNormal(found.mSubShapeID2, point),
                  found.mSubShapeID2, hit);
}

bool ray_any(void *handle, const float *from, const float *to) {
    RayCastSettings settings;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    AnyHitCollisionCollector<CastRayCollector> any;
    mesh(handle).surface->CastRay(RayCast(vector(from), vector(to) - vector(from)), settings,
                                  SubShapeIDCreator(), any);
    return any.HadHit();
}

bool sweep(void *handle, const Place *place, const float *motion, Hit *hit) {
    ShapeCastSettings settings;
    settings.mBackFaceModeTriangles = EBackFaceMode::CollideWithBackFaces;
    ClosestHitCollisionCollector<CastShapeCollector> first;
    const Vec3 one = Vec3::sReplicate(1);
    CollisionDispatch::sCastShapeVsShapeLocalSpace(
        ShapeCast(mesh(handle).mover, one, pose(place), vector(motion)), settings,
        mesh(handle).surface, one, {}, Mat44::sIdentity(), {}, {}, first);
    const ShapeCastResult &found = first.mHit;
    return first.HadHit() && report(found.mFraction, found.mContactPointOn2,
                                    -found.mPenetrationAxis.Normalized(), found.mSubShapeID2, hit);
}

void collide(void *handle, const Place *place, CollideShapeSettings &settings,
             CollideShapeCollector &collector) {
    const Vec3 one = Vec3::sReplicate(1);
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    CollisionDispatch::sCollideShapeVsShape(mesh(handle).mover, mesh(handle).surface, one, one,
                                            pose(place), Mat44::sIdentity(), {}, {}, settings,
                                            collector);
}

bool overlap(void *handle, const Place *place) {
    CollideShapeSettings settings;
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    AnyHitCollisionCollector<CollideShapeCollector> any;
    collide(handle, place, settings, any);
    return any.HadHit();
}

// One manifold of at most four points for each triangle, as its solver makes them.
struct Manifolds : CollideShapeCollector {
    float margin = 0;
    bool is_sunk = false;
    ContactPoints on_mover, on_surface;

    void AddHit(const CollideShapeResult &found) override {
        on_mover.clear(), on_surface.clear();
        ManifoldBetweenTwoFaces(found.mContactPointOn1, found.mContactPointOn2,
                                found.mPenetrationAxis, margin * margin, found.mShape1Face,
                                found.mShape2Face, on_mover, on_surface);
        Vec3 normal = found.mPenetrationAxis.Normalized();
        if (on_mover.size() > 4)
            PruneContactPoints(normal, on_mover, on_surface);
        is_sunk |= found.mPenetrationDepth > 0;
    }
};

bool contacts(void *handle, const Place *place, float margin) {
    CollideShapeSettings settings;
    settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
    settings.mMaxSeparationDistance = margin;
    Manifolds manifolds;
    manifolds.margin = margin;
    collide(handle, place, settings, manifolds);
    return manifolds.is_sunk;
}

} // namespace peer

extern "C" const Calls JOLT_CALLS = {peer::open,  peer::close,   peer::choose,
                                     peer::adapt, peer::ray,     peer::ray_any,
                                     peer::sweep, peer::overlap, peer::contacts};
