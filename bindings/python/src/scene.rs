//! A scene: its changes, its queries and its snapshots.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyIterator, PyList};
use samehit::{
    Collider, Edit, Flight, HeapScene, Id, Manifold, Pair, Ray, Real, Rotation, SceneError,
    SharedShape, Snapshot, Sweep, Vec3,
};

use crate::answers::{Contact, Impact, Proximity, RayHit, SweepHit};
use crate::arrays::{Ends, column, flat, rows};
use crate::batch::{all, in_ranges};
use crate::error::{Result, refused};
use crate::filter::{Filter, seeing};
use crate::numbers::{self, Arg};
use crate::pose::{ORIGIN, Pose};
use crate::ray_hits::RayHits;
use crate::shape::Shape;
use crate::snapshot::{Library, make_room};

/// Colliders under ids that you choose. An answer depends on them alone, and on no order or past.
///
/// Threads may share a scene. A batch sees it as it was when the batch began.
#[pyclass(module = "samehit", frozen)]
#[derive(Default)]
pub struct Scene(
    /// It is copied if it is changed while it is read. The lock is never held while Python code runs,
    /// or while the interpreter's lock is awaited.
    Mutex<Arc<HeapScene>>,
);

impl Scene {
    pub fn read(&self) -> Arc<HeapScene> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut HeapScene) -> T) -> T {
        change(Arc::make_mut(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    fn ask<T>(
        &self,
        filter: Option<&Filter>,
        ask: impl FnOnce(&HeapScene, samehit::Filter) -> T,
    ) -> T {
        seeing(filter, |filter| ask(&self.read(), filter))
    }

    fn collider(&self, id: u32) -> Result<Collider<SharedShape>> {
        Ok(self
            .read()
            .get(Id(id))
            .cloned()
            .ok_or(samehit::Error::from(SceneError::UnknownId(Id(id))))?)
    }

    fn each_ray(
        &self,
        py: Python,
        rays: &Ends<Vec3>,
        (filter, skip_back_faces): (Option<&Filter>, bool),
        mut cast: impl FnMut(usize, &HeapScene, Ray, samehit::Filter) + Send,
    ) -> Result {
        let scene = self.read();
        in_ranges(py, rays.count, |range| {
            seeing(filter, |filter| {
                for row in range {
                    let [start, end] = rays.row(row);
                    cast(row, &scene, ray(start[0], end[0], skip_back_faces), filter);
                }
            });
            Ok(())
        })
    }
}

#[inline]
fn ray(start: Vec3, end: Vec3, skip_back_faces: bool) -> Ray {
    let ray = Ray::between(start, end);
    if skip_back_faces { ray.skip_back_faces() } else { ray }
}

fn in_world(Arg(point): Arg<Vec3>) -> Result<Vec3> {
    Ok(Some(point).filter(|it| it.is_in_world()).ok_or(samehit::Error::OutsideWorld)?)
}

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Adds a collider. It is seen by masks that share a bit with `layers`, and pairs with the
    /// layers in its `mask`. Members of one `group` ignore each other, as two static colliders do.
    #[pyo3(signature = (
        id, shape, pose = ORIGIN, *, layers = 4294967295, mask = 4294967295, group = 0,
        r#static = false, sensor = false
    ))]
    fn insert(
        &self,
        id: u32,
        shape: Shape,
        pose: Arg<samehit::Pose>,
        layers: u32,
        mask: u32,
        group: u32,
        r#static: bool,
        sensor: bool,
    ) -> Result {
        let collider = Collider::new(shape.0).at(pose.0).with_layers(layers).with_mask(mask);
        let collider = collider.with_group(group).with_static(r#static).with_sensor(sensor);
        self.change(|scene| {
            make_room(scene, scene.len() + 1)?;
            Ok(scene.insert(Id(id), collider)?)
        })
    }

    fn remove(&self, id: u32) -> Result {
        Ok(self.change(|scene| scene.remove(Id(id))).map(drop)?)
    }

    /// Changes what is given of a collider, and keeps the rest.
    #[pyo3(signature = (id, *, shape = None, pose = None, layers = None, mask = None, group = None, enabled = None))]
    fn update(
        &self,
        id: u32,
        shape: Option<Shape>,
        pose: Option<Arg<samehit::Pose>>,
        layers: Option<u32>,
        mask: Option<u32>,
        group: Option<u32>,
        enabled: Option<bool>,
    ) -> Result {
        let change = |it: &mut Collider<SharedShape>| {
            it.shape = shape.map_or_else(|| it.shape.clone(), |shape| shape.0);
            it.pose = pose.map_or(it.pose, |pose| pose.0);
            (it.layers, it.mask) = (layers.unwrap_or(it.layers), mask.unwrap_or(it.mask));
            (it.group, it.is_enabled) =
                (group.unwrap_or(it.group), enabled.unwrap_or(it.is_enabled));
        };
        Ok(self.change(|scene| scene.update(Id(id), change))?)
    }

    /// Moves many colliders, all or none, to `(n, 3)` positions and `(n, 4)` rotations. Without
    /// rotations they keep their own.
    #[pyo3(signature = (ids, positions, rotations = None))]
    fn set_poses(
        &self,
        ids: &Bound<PyAny>,
        positions: &Bound<PyAny>,
        rotations: Option<&Bound<PyAny>>,
    ) -> Result {
        let (ids, positions) =
            (column::<u32>("ids", ids)?, rows::<Vec3>("positions", positions, 3)?);
        let rotations: Vec<Rotation> = match rotations {
            Some(rotations) => rows("rotations", rotations, 4)?,
            None => {
                ids.iter().map(|&id| Ok(self.collider(id)?.pose.rotation)).collect::<Result<_>>()?
            }
        };
        if [positions.len(), rotations.len()] != [ids.len(); 2] {
            return Err(refused("there must be one position and one rotation for each id"));
        }
        let poses =
            positions.into_iter().zip(rotations).map(|(at, turn)| samehit::Pose::new(at, turn));
        let moves: Vec<_> = ids.into_iter().map(Id).zip(poses).collect();
        Ok(self.change(|scene| scene.set_poses(&moves))?)
    }

    /// Fills and then clears `(n, 3)` cells of a collider's voxels, all or none.
    #[pyo3(signature = (id, *, fill = None, clear = None))]
    fn edit_voxels(
        &self,
        id: u32,
        fill: Option<&Bound<PyAny>>,
        clear: Option<&Bound<PyAny>>,
    ) -> Result {
        let cells = |name, cells: Option<_>| cells.map_or(Ok(Vec::new()), |it| rows(name, it, 3));
        let filled = cells("fill", fill)?.into_iter().map(|cell| Edit::Fill(cell, 0));
        let edits: Vec<_> =
            filled.chain(cells("clear", clear)?.into_iter().map(Edit::Clear)).collect();
        Ok(self.change(|scene| scene.edit(Id(id), &edits))?)
    }

    fn pose(&self, id: u32) -> Result<Pose> {
        Ok(Pose(self.collider(id)?.pose))
    }

    fn shape(&self, id: u32) -> Result<Shape> {
        Ok(Shape(self.collider(id)?.shape))
    }

    /// The first hit on the segment from `start` to `end`.
    #[pyo3(signature = (start, end, *, filter = None, skip_back_faces = false))]
    fn raycast(
        &self,
        start: Arg<Vec3>,
        end: Arg<Vec3>,
        filter: Option<&Filter>,
        skip_back_faces: bool,
    ) -> Option<RayHit> {
        let ray = ray(start.0, end.0, skip_back_faces);
        self.ask(filter, |scene, filter| scene.raycast(ray, filter)).map(Into::into)
    }

    /// A hit for each triangle or part on the segment, the nearest first.
    #[pyo3(signature = (start, end, *, filter = None, skip_back_faces = false))]
    fn raycast_all(
        &self,
        start: Arg<Vec3>,
        end: Arg<Vec3>,
        filter: Option<&Filter>,
        skip_back_faces: bool,
    ) -> Vec<RayHit> {
        let ray = ray(start.0, end.0, skip_back_faces);
        self.ask(filter, |scene, filter| {
            all(samehit::RayHit::EMPTY, |hits| scene.raycast_all(ray, filter, hits), Into::into)
        })
    }

    /// `raycast` for each row of `(n, 3)` starts and ends. Either may be one point for all.
    #[pyo3(signature = (starts, ends, *, filter = None, skip_back_faces = false))]
    fn raycast_many(
        &self,
        py: Python,
        starts: &Bound<PyAny>,
        ends: &Bound<PyAny>,
        filter: Option<&Filter>,
        skip_back_faces: bool,
    ) -> Result<RayHits> {
        let rays = Ends::new(starts, ends, 1, 3)?;
        RayHits::filled(py, rays.count, |mut columns| {
            self.each_ray(py, &rays, (filter, skip_back_faces), |row, scene, ray, filter| {
                columns.set(row, scene.raycast(ray, filter));
            })
        })
    }

    /// Whether each ray hits anything, which is quicker to tell.
    #[pyo3(signature = (starts, ends, *, filter = None, skip_back_faces = false))]
    fn raycast_any_many(
        &self,
        py: Python,
        starts: &Bound<PyAny>,
        ends: &Bound<PyAny>,
        filter: Option<&Filter>,
        skip_back_faces: bool,
    ) -> Result<Py<PyAny>> {
        let rays = Ends::new(starts, ends, 1, 3)?;
        let mut hits = Vec::with_capacity(rays.count);
        self.each_ray(py, &rays, (filter, skip_back_faces), |_, scene, ray, filter| {
            hits.push(scene.raycast_any(ray, filter));
        })?;
        Ok(flat(py, hits))
    }

    /// Where a shape that moves from `pose` by `motion` first stops.
    #[pyo3(signature = (shape, pose, motion, *, filter = None))]
    fn sweep(
        &self,
        py: Python,
        shape: &Shape,
        pose: Arg<samehit::Pose>,
        motion: Arg<Vec3>,
        filter: Option<&Filter>,
    ) -> Result<Option<SweepHit>> {
        py.detach(|| {
            let sweep = Sweep::new(shape.body(pose)?, motion.0)?;
            Ok(self.ask(filter, |scene, filter| scene.sweep(sweep, filter)).map(Into::into))
        })
    }

    /// Where a shape that moves and turns from one pose to another first stops.
    #[pyo3(signature = (shape, start, end, *, filter = None))]
    fn impact(
        &self,
        py: Python,
        shape: &Shape,
        start: Arg<samehit::Pose>,
        end: Arg<samehit::Pose>,
        filter: Option<&Filter>,
    ) -> Result<Option<Impact>> {
        py.detach(|| {
            let flight = Flight::to(shape.body(start)?, end.0)?;
            Ok(self.ask(filter, |scene, filter| scene.impact(flight, filter)).map(Into::into))
        })
    }

    /// The ids of the colliders that a shape overlaps.
    #[pyo3(signature = (shape, pose = ORIGIN, *, filter = None))]
    fn overlapping(
        &self,
        py: Python,
        shape: &Shape,
        pose: Arg<samehit::Pose>,
        filter: Option<&Filter>,
    ) -> Result<Vec<u32>> {
        py.detach(|| {
            let body = shape.body(pose)?;
            Ok(self.ask(filter, |scene, filter| {
                all(Id(0), |ids| scene.overlapping(body, filter, ids), |id| id.0)
            }))
        })
    }

    /// The collider that is nearest to a shape, if one is within `reach`.
    #[pyo3(signature = (shape, pose = ORIGIN, *, reach = None, filter = None))]
    fn nearest(
        &self,
        py: Python,
        shape: &Shape,
        pose: Arg<samehit::Pose>,
        reach: Option<f64>,
        filter: Option<&Filter>,
    ) -> Result<Option<Proximity>> {
        py.detach(|| {
            let (body, reach) = (shape.body(pose)?, numbers::reach(reach)?);
            Ok(self.ask(filter, |scene, filter| scene.nearest(body, reach, filter)).map(Into::into))
        })
    }

    /// The surface that is nearest to a point, if one is within `reach`.
    #[pyo3(signature = (point, *, reach = None, filter = None))]
    fn project(
        &self,
        point: Arg<Vec3>,
        reach: Option<f64>,
        filter: Option<&Filter>,
    ) -> Result<Option<Proximity>> {
        let (point, reach) = (in_world(point)?, numbers::reach(reach)?);
        Ok(self.ask(filter, |scene, filter| scene.project(point, reach, filter)).map(Into::into))
    }

    /// The ids of the colliders that hold a point.
    #[pyo3(signature = (point, *, filter = None))]
    fn containing(&self, point: Arg<Vec3>, filter: Option<&Filter>) -> Result<Vec<u32>> {
        let point = in_world(point)?;
        Ok(self.ask(filter, |scene, filter| {
            all(Id(0), |ids| scene.containing(point, filter, ids), |id| id.0)
        }))
    }

    /// Where colliders are within `margin` of each other: one contact for each normal of a pair.
    #[pyo3(signature = (margin = Arg(Real::ZERO)))]
    fn contacts(&self, py: Python, margin: Arg<Real>) -> PyResult<Vec<Contact>> {
        let scene = self.read();
        let found =
            py.detach(|| all(Manifold::EMPTY, |out| scene.merged_contacts(margin.0, out), |it| it));
        found.iter().map(|manifold| Contact::new(py, manifold)).collect()
    }

    /// The pairs of ids that are within `margin` of each other, and those of sensors that overlap.
    #[pyo3(signature = (margin = Arg(Real::ZERO)))]
    fn touching(&self, py: Python, margin: Arg<Real>) -> Vec<(u32, u32)> {
        let scene = self.read();
        py.detach(|| all(Pair::EMPTY, |out| scene.touching(margin.0, out), |it| (it.a.0, it.b.0)))
    }

    /// 64 bits over every collider, which are the same in every language and on every machine.
    fn checksum(&self) -> u64 {
        self.read().checksum()
    }

    /// The colliders as portable bytes. They name cooked geometry by its key.
    fn snapshot(&self) -> Result<Vec<u8>> {
        snapshot(&self.read())
    }

    /// Replaces the colliders with a snapshot's. It finds their geometry among `shapes`, and among
    /// the shapes that the scene has now.
    #[pyo3(signature = (snapshot, shapes = Vec::new()))]
    fn restore(&self, snapshot: PyBackedBytes, shapes: Vec<Shape>) -> Result {
        let snapshot = Snapshot::from_bytes(&snapshot)?;
        self.change(|scene| {
            let library = Library::new(scene, shapes);
            make_room(scene, snapshot.len())?;
            Ok(scene.restore(snapshot, |key| library.get(key))?)
        })
    }

    /// Another scene with the same colliders. It costs nothing until one of the two changes.
    fn copy(&self) -> Self {
        Self(Mutex::new(self.read()))
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __len__(&self) -> usize {
        self.read().len()
    }

    fn __contains__(&self, id: &Bound<PyAny>) -> bool {
        id.extract().is_ok_and(|id| self.read().get(Id(id)).is_some())
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.read().iter().map(|(id, _)| id.0).collect::<Vec<_>>())?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<Scene of {} colliders>", self.__len__())
    }

    fn __getstate__(&self) -> Result<(Vec<u8>, Vec<Shape>)> {
        let scene = self.read();
        Ok((snapshot(&scene)?, Library::new(&scene, Vec::new()).into_shapes()))
    }

    fn __setstate__(&self, state: (PyBackedBytes, Vec<Shape>)) -> Result {
        self.restore(state.0, state.1)
    }
}

fn snapshot(scene: &HeapScene) -> Result<Vec<u8>> {
    let mut bytes = vec![0; scene.snapshot_len()];
    scene.snapshot(&mut bytes)?;
    Ok(bytes)
}
