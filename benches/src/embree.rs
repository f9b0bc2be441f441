//! Embree 3 as a peer: robust mode, single rays, its best build quality.

use std::ffi::{c_char, c_void};

use crate::inputs::singles;
use crate::level::Level;
use crate::mesh::PeerHit;

type Handle = *mut c_void;

const GEOMETRY_TRIANGLE: u32 = 0;
const BUFFER_INDEX: u32 = 0;
const BUFFER_VERTEX: u32 = 1;
const FORMAT_UINT3: u32 = 0x5003;
const FORMAT_FLOAT3: u32 = 0x9003;
const SCENE_ROBUST: u32 = 1 << 2;
const QUALITY_HIGH: u32 = 2;
const INVALID: u32 = u32::MAX;

#[repr(C)]
struct Context {
    flags: u32,
    filter: Handle,
    instance: u32,
}

#[derive(Default)]
#[repr(C, align(16))]
struct RayHit {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask: u32,
    id: u32,
    flags: u32,
    normal: [f32; 3],
    barycentrics: [f32; 2],
    triangle: u32,
    geometry: u32,
    instance: u32,
}

#[link(name = "embree3")]
unsafe extern "C" {
    fn rtcNewDevice(config: *const c_char) -> Handle;
    fn rtcReleaseDevice(device: Handle);
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcSetSceneFlags(scene: Handle, flags: u32);
    fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    fn rtcCommitScene(scene: Handle);
    fn rtcReleaseScene(scene: Handle);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> Handle;
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcReleaseGeometry(geometry: Handle);
    fn rtcIntersect1(scene: Handle, context: *mut Context, ray: *mut RayHit);
}

/// A committed scene.
struct Scene(Handle);

impl Scene {
    fn new(level: &Level) -> Self {
        let vertices: Vec<_> = level.vertices.iter().copied().map(singles).collect();
        let triangles = &level.triangles;
        // SAFETY: each handle is used while it is held, and each buffer is filled with as many
        // 12-byte items as it was made for. The scene keeps its device and geometry alive.
        unsafe {
            let device = rtcNewDevice(c"threads=1".as_ptr());
            assert!(!device.is_null(), "Embree cannot run on this processor");
            let (scene, geometry) =
                (rtcNewScene(device), rtcNewGeometry(device, GEOMETRY_TRIANGLE));
            let buffer =
                |kind, format, count| rtcSetNewGeometryBuffer(geometry, kind, 0, format, 12, count);
            buffer(BUFFER_VERTEX, FORMAT_FLOAT3, vertices.len())
                .cast::<[f32; 3]>()
                .copy_from(vertices.as_ptr(), vertices.len());
            buffer(BUFFER_INDEX, FORMAT_UINT3, triangles.len())
                .cast::<[u32; 3]>()
                .copy_from(triangles.as_ptr(), triangles.len());
            rtcCommitGeometry(geometry);
            rtcAttachGeometry(scene, geometry);
            rtcReleaseGeometry(geometry);
            rtcSetSceneFlags(scene, SCENE_ROBUST);
            rtcSetSceneBuildQuality(scene, QUALITY_HIGH);
            rtcCommitScene(scene);
            rtcReleaseDevice(device);
            Self(scene)
        }
    }

    fn cast(&self, [from, to]: [[f32; 3]; 2]) -> Option<PeerHit> {
        let mut context = Context { flags: 0, filter: std::ptr::null_mut(), instance: INVALID };
        let mut ray = RayHit {
            origin: from,
            direction: [0, 1, 2].map(|axis| to[axis] - from[axis]),
            far: 1.0,
            mask: u32::MAX,
            geometry: INVALID,
            ..RayHit::default()
        };
        // SAFETY: the scene is committed, and both structures have Embree's layout and alignment.
        unsafe { rtcIntersect1(self.0, &mut context, &mut ray) };
        (ray.geometry != INVALID).then(|| PeerHit {
            fraction: ray.far,
            _triangle: ray.triangle,
            _normal: parry3d::math::Vector::from(ray.normal).normalize().into(),
            _barycentrics: ray.barycentrics,
        })
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        // SAFETY: this is the only holder of the handle.
        unsafe { rtcReleaseScene(self.0) }
    }
}

pub fn ray_caster(level: &Level) -> impl Fn([[f32; 3]; 2]) -> Option<PeerHit> + use<> {
    let scene = Scene::new(level);
    move |ends| scene.cast(ends)
}
