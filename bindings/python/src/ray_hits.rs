//! The answers to a batch of rays.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PySlice;
use samehit::RayHit;

use crate::answers::record;
use crate::error::{Result, refused};

record! {
    /// The first hit of each ray of a batch, as arrays with a row for each ray.
    RayHits {
        hit: Py<PyAny>,
        /// -1 for a miss.
        id: Py<PyAny>,
        /// Infinite for a miss.
        distance: Py<PyAny>,
        /// NaN for a miss.
        point: Py<PyAny>,
        /// NaN for a miss.
        normal: Py<PyAny>,
        /// The triangle or the part, or -1 if there is neither.
        piece: Py<PyAny>,
    }
}

/// The arrays of [`RayHits`] while they are filled.
pub struct Columns<'a> {
    id: &'a mut [i64],
    piece: &'a mut [i64],
    distance: &'a mut [f64],
    point: &'a mut [[f64; 3]],
    normal: &'a mut [[f64; 3]],
}

impl Columns<'_> {
    #[inline]
    pub fn set(&mut self, row: usize, hit: Option<RayHit>) {
        let Some(hit) = hit else {
            (self.id[row], self.piece[row], self.distance[row]) = (-1, -1, f64::INFINITY);
            (self.point[row], self.normal[row]) = ([f64::NAN; 3], [f64::NAN; 3]);
            return;
        };
        self.id[row] = hit.id.0.into();
        self.piece[row] = hit.triangle.or(hit.part).map_or(-1, i64::from);
        self.distance[row] = hit.distance.to_f64();
        (self.point[row], self.normal[row]) = (hit.point.to_f64(), hit.normal.to_f64());
    }
}

impl RayHits {
    /// The arrays are views of one block. As five blocks, their page faults add a sixth to a ray.
    pub fn filled(py: Python, rays: usize, fill: impl FnOnce(Columns) -> Result) -> Result<Self> {
        let block = PyArray1::<f64>::zeros(py, 9 * rays, false);
        {
            let mut block = block.readwrite();
            let (whole, floats) = block.as_slice_mut().map_err(refused)?.split_at_mut(2 * rays);
            let (id, piece) = bytemuck::cast_slice_mut(whole).split_at_mut(rays);
            let (distance, vectors) = floats.split_at_mut(rays);
            let (point, normal) = vectors.as_chunks_mut().0.split_at_mut(rays);
            fill(Columns { id, piece, distance, point, normal })?;
        }
        let part = |from: isize, to: isize| {
            block.get_item(PySlice::new(py, from * rays as isize, to * rays as isize, 1))
        };
        let whole = |at| part(at, at + 1)?.call_method1("view", ("int64",));
        let vectors = |at| part(at, at + 3)?.call_method1("reshape", (rays, 3));
        Ok(Self {
            hit: whole(0)?.call_method1("__ge__", (0,))?.unbind(),
            id: whole(0)?.unbind(),
            piece: whole(1)?.unbind(),
            distance: part(2, 3)?.unbind(),
            point: vectors(3)?.unbind(),
            normal: vectors(6)?.unbind(),
        })
    }
}
