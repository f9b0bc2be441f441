//! Single numbers and vectors, which cross as floats through the library's own conversions.

use std::convert::Infallible;

use numpy::PyArray1;
use pyo3::prelude::*;
use samehit::{Angle, Dir, Real, Rotation, Vec3, Wide};

use crate::error::{Raised, Result, refused};

/// A value of the library as an argument.
#[derive(Clone, Copy)]
pub struct Arg<T>(pub T);

pub trait FromFloats: Sized {
    fn from_floats(floats: &[f64]) -> Result<Self>;
}

#[inline]
fn converted<T>(
    value: std::result::Result<T, samehit::Error>,
    floats: &[f64],
    limit: &str,
) -> Result<T> {
    value.map_err(|error| match (error, floats) {
        (samehit::Error::OutOfRange, [one]) => refused(format_args!("{one:?} is not {limit}")),
        (samehit::Error::OutOfRange, _) => refused(format_args!("{floats:?} is not {limit}")),
        _ => error.into(),
    })
}

#[inline]
fn exactly<const N: usize>(floats: &[f64]) -> Result<[f64; N]> {
    floats
        .try_into()
        .map_err(|_| refused(format_args!("{N} numbers are needed, and not {}", floats.len())))
}

macro_rules! from_floats {
    ($($name:ty: $from:expr, $limit:literal;)+) => {$(
        impl FromFloats for $name {
            #[inline]
            fn from_floats(floats: &[f64]) -> Result<Self> {
                converted($from(exactly(floats)?), floats, $limit)
            }
        }
    )+};
}

from_floats! {
    Real: |[value]: [f64; 1]| Real::from_f64(value), "within ±32,768";
    Wide: |[value]: [f64; 1]| Wide::from_f64(value), "within ±2,147,483,648";
    Angle: |[value]: [f64; 1]| Angle::from_radians_f64(value), "finite";
    Vec3: Vec3::from_f64, "within ±32,768";
    Dir: Dir::from_f64, "finite";
    Rotation: Rotation::from_f64, "finite";
}

/// Indices, ids and materials, which a float holds exactly.
macro_rules! whole {
    ($($name:ty),+) => {$(
        impl FromFloats for $name {
            fn from_floats(floats: &[f64]) -> Result<Self> {
                let ([value], least, most) = (exactly(floats)?, Self::MIN, Self::MAX);
                Some(value as Self).filter(|&whole| f64::from(whole) == value).ok_or_else(|| {
                    refused(format_args!("{value} is not a whole number from {least} to {most}"))
                })
            }
        }
    )+};
}

whole!(u8, u16, u32, i32);

impl<T: FromFloats> FromFloats for [T; 3] {
    fn from_floats(floats: &[f64]) -> Result<Self> {
        let [a, b, c] = exactly(floats)?.map(|value| T::from_floats(&[value]));
        Ok([a?, b?, c?])
    }
}

macro_rules! arguments {
    ($floats:ty: $($name:ty),+) => {$(
        impl<'py> FromPyObject<'_, 'py> for Arg<$name> {
            type Error = Raised;
            fn extract(object: Borrowed<'_, 'py, PyAny>) -> Result<Self> {
                <$name>::from_floats(object.extract::<$floats>()?.as_ref()).map(Self)
            }
        }
    )+};
}

struct Scalar([f64; 1]);

impl<'py> FromPyObject<'_, 'py> for Scalar {
    type Error = PyErr;
    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self([object.extract()?]))
    }
}

impl AsRef<[f64]> for Scalar {
    fn as_ref(&self) -> &[f64] {
        &self.0
    }
}

arguments!(Scalar: Real, Wide, Angle);
arguments!(Vec<f64>: Vec3, Dir, Rotation);

/// How far to look. `None` and infinity are no limit.
pub fn reach(distance: Option<f64>) -> Result<Real> {
    distance.filter(|&it| it != f64::INFINITY).map_or(Ok(Real::MAX), |it| Real::from_floats(&[it]))
}

/// A few floats of an answer. Python gets a new array of them each time.
#[derive(Clone, PartialEq)]
pub struct Floats(pub Vec<f64>);

impl<'py> IntoPyObject<'py> for Floats {
    type Target = PyArray1<f64>;
    type Output = Bound<'py, PyArray1<f64>>;
    type Error = Infallible;
    fn into_pyobject(self, py: Python<'py>) -> std::result::Result<Self::Output, Infallible> {
        Ok(PyArray1::from_slice(py, &self.0))
    }
}

macro_rules! to_floats {
    ($($name:ty),+) => {$(
        impl From<$name> for Floats {
            fn from(value: $name) -> Self {
                Self(value.to_f64().into())
            }
        }
    )+};
}

to_floats!(Vec3, Dir, Rotation);
