//! A robot's description.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use samehit::Wide;
use samehit::robot::Robot as View;
use samehit_cook::Options;

use crate::arrays::{Array, shaped};
use crate::error::{Result, missing, refused};
use crate::files;
use crate::numbers::Arg;

self_cell::self_cell!(
    struct Checked {
        owner: Vec<u8>,
        #[covariant]
        dependent: View,
    }
);

/// Links, joints and collision shapes. A `Checker` asks about them.
///
/// A *state* is a value for each of `joints`, in radians or metres: a sequence in that order, or a
/// dict by name, in which joints that are left out are 0.
#[pyclass(module = "samehit", frozen)]
pub struct Robot(Checked);

impl Robot {
    fn new(bytes: Vec<u8>) -> std::result::Result<Self, samehit::Error> {
        Checked::try_new(bytes, |bytes| View::from_bytes(bytes)).map(Self)
    }

    pub fn view(&self) -> View<'_> {
        *self.0.borrow_dependent()
    }

    pub fn link(&self, name: &str) -> Result<u8> {
        self.view()
            .find_link(name)
            .ok_or_else(|| missing(format_args!("no link is called {name:?}")))
    }

    pub fn state(&self, state: &Bound<PyAny>) -> Result<Vec<Wide>> {
        let count = self.view().joint_count();
        let Ok(by_name) = state.cast::<PyDict>() else {
            let array = Array::new("the state", state)?;
            return if array.shape() == [count] { array.values(1) } else { array.misshapen(count) };
        };
        let mut values = vec![Wide::ZERO; count];
        for (name, value) in by_name.extract::<std::collections::BTreeMap<String, Arg<Wide>>>()? {
            let place = self.view().joints().position(|joint| joint.name() == name);
            let why =
                || missing(format_args!("{name:?} is not among the joints {:?}", self.joints()));
            values[place.ok_or_else(why)?] = value.0;
        }
        Ok(values)
    }
}

#[pymethods]
impl Robot {
    /// Reads a URDF, with the options of `samehit cook` of these names, or a cooked robot.
    ///
    /// Meshes become convex hulls. The pairs that `srdf` lists are ignored, or else neighbours are.
    #[staticmethod]
    #[pyo3(signature = (
        path, *, srdf = None, package_paths = Vec::new(), keep_triangles = false, parts = None,
        max_vertices = None, max_bytes = None, moving_base = None
    ))]
    fn load(
        py: Python,
        path: PathBuf,
        srdf: Option<PathBuf>,
        package_paths: Vec<PathBuf>,
        keep_triangles: bool,
        parts: Option<u32>,
        max_vertices: Option<u32>,
        max_bytes: Option<usize>,
        moving_base: Option<bool>,
    ) -> Result<Self> {
        let mut options = Options::default();
        (options.srdf, options.package_paths) = (srdf, package_paths);
        (options.keep_triangles, options.moving_base) = (keep_triangles, moving_base);
        (options.parts, options.max_vertices, options.max_bytes) = (parts, max_vertices, max_bytes);
        let robot = Self::new(files::cooked(py, &path, &options)?);
        robot.map_err(|error| refused(format_args!("{}: not a robot: {error}", path.display())))
    }

    /// Checks cooked bytes.
    #[staticmethod]
    fn from_bytes(data: PyBackedBytes) -> Result<Self> {
        Ok(Self::new(data.to_vec())?)
    }

    /// The cooked bytes, which firmware reads in place.
    fn to_bytes(&self) -> &[u8] {
        self.view().as_bytes()
    }

    /// The names of the joints that take a value, in a state's order. Mimics take none.
    #[getter]
    fn joints(&self) -> Vec<&str> {
        self.view().joints().map(|joint| joint.name()).collect()
    }

    #[getter]
    fn links(&self) -> Vec<&str> {
        self.view().links().filter_map(|link| self.view().link_name(link)).collect()
    }

    /// The least and the greatest value of each joint, as `(n, 2)`. They are infinite where there
    /// is no limit. They do not stop a check.
    #[getter]
    fn limits(&self, py: Python) -> PyResult<Py<PyAny>> {
        let float = |limit: Wide| match limit {
            _ if limit == Wide::MIN => f64::NEG_INFINITY,
            _ if limit == Wide::MAX => f64::INFINITY,
            limit => limit.to_f64(),
        };
        let limits = self.view().joints().flat_map(|joint| joint.limits().map(float));
        shaped(py, limits.collect(), &[self.view().joint_count(), 2])
    }

    fn __repr__(&self) -> String {
        format!(
            "<Robot of {} links and {} joints>",
            self.view().link_count(),
            self.view().joint_count()
        )
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (&[u8],))> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes(),)))
    }
}
