//! The library's errors as exceptions.

use std::convert::Infallible;

use pyo3::exceptions::{PyKeyError, PyMemoryError, PyValueError};
use pyo3::prelude::*;
use samehit::{DynamicsError, SceneError};

pyo3::create_exception!(
    samehit,
    Error,
    PyValueError,
    "A value or a file was refused. Nothing has changed."
);

/// An exception on its way out.
pub struct Raised(PyErr);

pub type Result<T = ()> = std::result::Result<T, Raised>;

pub fn refused(why: impl ToString) -> Raised {
    Raised(Error::new_err(why.to_string()))
}

pub fn missing(what: impl ToString) -> Raised {
    Raised(PyKeyError::new_err(what.to_string()))
}

impl Raised {
    /// Puts the place in a batch before the message.
    pub fn in_row(self, row: usize) -> Self {
        Python::attach(|py| refused(format_args!("row {row}: {}", self.0.value(py))))
    }
}

impl From<samehit::Error> for Raised {
    fn from(error: samehit::Error) -> Self {
        match error {
            samehit::Error::Scene(SceneError::UnknownId(_))
            | samehit::Error::Dynamics(
                DynamicsError::UnknownBody(_) | DynamicsError::UnknownJoint(_),
            ) => missing(error),
            samehit::Error::Scene(SceneError::OutOfMemory { .. }) => {
                Self(PyMemoryError::new_err(error.to_string()))
            }
            _ => refused(error),
        }
    }
}

impl From<samehit_cook::Error> for Raised {
    fn from(error: samehit_cook::Error) -> Self {
        refused(error)
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Infallible> for Raised {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

impl From<Raised> for PyErr {
    fn from(Raised(error): Raised) -> Self {
        error
    }
}
