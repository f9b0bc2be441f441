//! One mesh in PhysX or Jolt. `engine.h` has the same structures.

use std::ffi::c_void;

type Handle = *mut c_void;
type Point = [f32; 3];

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Place {
    pub position: Point,
    pub rotation: [f32; 4],
}

#[derive(Default)]
#[repr(C)]
pub struct Hit {
    pub fraction: f32,
    pub point: Point,
    pub normal: Point,
    pub triangle: u32,
}

#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum Mover {
    Sphere { radius: f32 },
    Capsule { half_length: f32, radius: f32 },
    Box { half: Point },
}

#[repr(C)]
struct Calls {
    open: unsafe extern "C" fn(*const Point, u32, *const [u32; 3], u32) -> Handle,
    close: unsafe extern "C" fn(Handle),
    choose: unsafe extern "C" fn(Handle, &Mover),
    adapt: unsafe extern "C" fn(Handle, &mut Place),
    ray: unsafe extern "C" fn(Handle, &Point, &Point, &mut Hit) -> bool,
    ray_any: unsafe extern "C" fn(Handle, &Point, &Point) -> bool,
    sweep: unsafe extern "C" fn(Handle, &Place, &Point, &mut Hit) -> bool,
    overlap: unsafe extern "C" fn(Handle, &Place) -> bool,
    contacts: Option<unsafe extern "C" fn(Handle, &Place, f32) -> bool>,
}

unsafe extern "C" {
    #[cfg(feature = "physx")]
    safe static PHYSX_CALLS: Calls;
    #[cfg(feature = "jolt")]
    safe static JOLT_CALLS: Calls;
}

#[derive(Clone, Copy)]
pub struct Engine {
    pub name: &'static str,
    calls: &'static Calls,
}

impl Engine {
    /// Those whose features are on.
    pub fn all() -> Vec<Self> {
        vec![
            #[cfg(feature = "physx")]
            Self { name: "physx", calls: &PHYSX_CALLS },
            #[cfg(feature = "jolt")]
            Self { name: "jolt", calls: &JOLT_CALLS },
        ]
    }

    pub fn has_contacts(self) -> bool {
        self.calls.contacts.is_some()
    }

    /// `None` if the engine refuses the mesh.
    pub fn open(self, vertices: &[Point], triangles: &[[u32; 3]]) -> Option<Mesh> {
        let [vertex_count, count] = [vertices.len(), triangles.len()].map(|len| len as u32);
        assert!(triangles.iter().flatten().all(|&index| index < vertex_count));
        // SAFETY: the counts are those of the slices, and the engine copies them.
        let handle = unsafe {
            (self.calls.open)(vertices.as_ptr(), vertex_count, triangles.as_ptr(), count)
        };
        (!handle.is_null()).then(|| Mesh { handle, calls: self.calls })
    }
}

/// A mesh, and the mover that was last chosen for it.
pub struct Mesh {
    handle: Handle,
    calls: &'static Calls,
}

// SAFETY, for every call below: the handle came from `open` of the same engine, and lives until `drop`.
impl Mesh {
    pub fn choose(&mut self, mover: Mover) {
        unsafe { (self.calls.choose)(self.handle, &mover) }
    }

    /// A pose of the chosen mover, in the engine's own convention.
    pub fn adapt(&self, mut place: Place) -> Place {
        unsafe { (self.calls.adapt)(self.handle, &mut place) };
        place
    }

    #[inline]
    pub fn ray(&self, [from, to]: &[Point; 2]) -> Option<Hit> {
        let mut hit = Hit::default();
        unsafe { (self.calls.ray)(self.handle, from, to, &mut hit) }.then_some(hit)
    }

    #[inline]
    pub fn ray_any(&self, [from, to]: &[Point; 2]) -> bool {
        unsafe { (self.calls.ray_any)(self.handle, from, to) }
    }

    #[inline]
    pub fn sweep(&self, place: &Place, motion: &Point) -> Option<Hit> {
        let mut hit = Hit::default();
        unsafe { (self.calls.sweep)(self.handle, place, motion, &mut hit) }.then_some(hit)
    }

    #[inline]
    pub fn overlaps(&self, place: &Place) -> bool {
        unsafe { (self.calls.overlap)(self.handle, place) }
    }

    /// Makes the manifolds, and tells whether any penetrates.
    #[inline]
    pub fn contacts(&self, place: &Place, margin: f32) -> Option<bool> {
        self.calls.contacts.map(|contacts| unsafe { contacts(self.handle, place, margin) })
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        unsafe { (self.calls.close)(self.handle) }
    }
}
