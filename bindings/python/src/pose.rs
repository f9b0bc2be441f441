//! Poses.

use pyo3::prelude::*;
use pyo3::types::PyType;
use samehit::{Angle, Dir, Rotation, Vec3};

use crate::arrays::shaped;
use crate::error::{Raised, Result};
use crate::numbers::{Arg, Floats};

/// A position and a rotation, which is a quaternion `(x, y, z, w)` of any norm.
///
/// Wherever a pose is asked for, a bare position will do.
#[pyclass(module = "samehit", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pose(pub samehit::Pose);

pub const ORIGIN: Arg<samehit::Pose> = Arg(samehit::Pose::IDENTITY);

#[pymethods]
impl Pose {
    #[new]
    #[pyo3(signature = (position = Arg(Vec3::ZERO), rotation = Arg(Rotation::IDENTITY)))]
    fn new(position: Arg<Vec3>, rotation: Arg<Rotation>) -> Self {
        Self(samehit::Pose::new(position.0, rotation.0))
    }

    /// Turned by `angle` radians about `axis`.
    #[staticmethod]
    #[pyo3(signature = (axis, angle, position = Arg(Vec3::ZERO)))]
    fn from_axis_angle(axis: Arg<Dir>, angle: Arg<Angle>, position: Arg<Vec3>) -> Self {
        Self::new(position, Arg(Rotation::from_axis_angle(axis.0, angle.0)))
    }

    #[getter]
    fn position(&self) -> Floats {
        self.0.position.into()
    }

    /// The quaternion `(x, y, z, w)`.
    #[getter]
    fn rotation(&self) -> Floats {
        self.0.rotation.into()
    }

    /// The homogeneous 4 by 4 matrix.
    fn matrix(&self, py: Python) -> PyResult<Py<PyAny>> {
        let [x, y, z] = [Dir::X, Dir::Y, Dir::Z].map(|axis| (self.0.rotation * axis).to_f64());
        let rows = (0..3).flat_map(|row| [x, y, z, self.0.position.to_f64()].map(|it| it[row]));
        shaped(py, rows.chain([0.0, 0.0, 0.0, 1.0]).collect(), &[4, 4])
    }

    /// Where a point of the pose's own frame lies outside it.
    fn transform(&self, point: Arg<Vec3>) -> Floats {
        self.0.transform_point(point.0).into()
    }

    fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    fn __mul__(&self, other: &Self) -> Self {
        Self(self.0 * other.0)
    }

    fn __repr__(&self) -> String {
        format!("Pose({:?}, {:?})", self.0.position.to_f64(), self.0.rotation.to_f64())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Floats, Floats)) {
        (py.get_type::<Self>(), (self.position(), self.rotation()))
    }
}

impl<'py> FromPyObject<'_, 'py> for Arg<samehit::Pose> {
    type Error = Raised;
    fn extract(object: Borrowed<'_, 'py, PyAny>) -> Result<Self> {
        match object.cast::<Pose>() {
            Ok(pose) => Ok(Self(pose.get().0)),
            Err(_) => Ok(Self(object.extract::<Arg<Vec3>>()?.0.into())),
        }
    }
}
