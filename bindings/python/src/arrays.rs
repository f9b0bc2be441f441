//! NumPy arrays, in and out.

use numpy::{
    Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use crate::error::{Result, refused};
use crate::numbers::FromFloats;

/// Anything that NumPy can make an array of floats of, by its argument's name.
pub struct Array<'py> {
    floats: PyReadonlyArrayDyn<'py, f64>,
    name: &'static str,
}

impl<'py> Array<'py> {
    pub fn new(name: &'static str, object: &Bound<'py, PyAny>) -> PyResult<Self> {
        let numpy = object.py().import("numpy")?;
        // Contiguous and aligned. It is copied only if it is not.
        let array = numpy.call_method1("require", (object, "float64", "CA"))?;
        Ok(Self { floats: array.cast_into::<PyArrayDyn<f64>>()?.try_readonly()?, name })
    }

    pub fn shape(&self) -> &[usize] {
        self.floats.shape()
    }

    pub fn misshapen<T>(&self, wanted: impl std::fmt::Display) -> Result<T> {
        let sides: Vec<_> = self.shape().iter().map(usize::to_string).collect();
        let (name, sides) = (self.name, sides.join(", "));
        Err(refused(format_args!("{name} has the shape ({sides}), and must have ({wanted})")))
    }

    /// Each `width` floats as one value, whatever the shape.
    pub fn values<T: FromFloats>(&self, width: usize) -> Result<Vec<T>> {
        let floats = self.floats.as_slice().map_err(refused)?;
        let row_len: usize = self.shape().iter().skip(1).product();
        let mut values = Vec::with_capacity(floats.len() / width);
        for floats in floats.chunks_exact(width) {
            match T::from_floats(floats) {
                Ok(value) => values.push(value),
                Err(error) if self.shape().len() < 2 => return Err(error),
                Err(error) => return Err(error.in_row(values.len() * width / row_len)),
            }
        }
        Ok(values)
    }

    /// How many rows it has, or `None` if it is one bare row.
    pub fn row_count(&self, width: usize) -> Result<Option<usize>> {
        match *self.shape() {
            [count, found] if found == width => Ok(Some(count)),
            [found] if found == width => Ok(None),
            [0] => Ok(Some(0)),
            _ => self.misshapen(format_args!("n, {width}")),
        }
    }
}

/// An array of the shape `(n, width)`, as a value for each row.
pub fn rows<T: FromFloats>(
    name: &'static str,
    object: &Bound<PyAny>,
    width: usize,
) -> Result<Vec<T>> {
    let array = Array::new(name, object)?;
    array.row_count(width)?;
    array.values(width)
}

/// An array of the shape `(n,)`.
pub fn column<T: FromFloats>(name: &'static str, object: &Bound<PyAny>) -> Result<Vec<T>> {
    let array = Array::new(name, object)?;
    if array.shape().len() == 1 { array.values(1) } else { array.misshapen("n") }
}

/// The starts and the ends of a batch. Either may be one bare row, which all then share.
pub struct Ends<T> {
    pub count: usize,
    sides: [(Vec<T>, usize); 2],
    row_len: usize,
}

impl<T: FromFloats> Ends<T> {
    /// A row has `row_len` values of `width` floats each.
    pub fn new(
        starts: &Bound<PyAny>,
        ends: &Bound<PyAny>,
        row_len: usize,
        width: usize,
    ) -> Result<Self> {
        let (starts, ends) = (Array::new("starts", starts)?, Array::new("ends", ends)?);
        let counts = [starts.row_count(row_len * width)?, ends.row_count(row_len * width)?];
        if let [Some(starts), Some(ends)] = counts
            && starts != ends
        {
            return Err(refused(format_args!("there are {starts} starts and {ends} ends")));
        }
        let strides = counts.map(|count| count.map_or(0, |_| row_len));
        let sides = [(starts.values(width)?, strides[0]), (ends.values(width)?, strides[1])];
        Ok(Self { count: counts[0].or(counts[1]).unwrap_or(1), sides, row_len })
    }

    #[inline]
    pub fn row(&self, row: usize) -> [&[T]; 2] {
        self.sides.each_ref().map(|(values, stride)| &values[row * stride..][..self.row_len])
    }
}

/// Hands the values to NumPy without a copy.
pub fn shaped<T: Element>(py: Python, values: Vec<T>, shape: &[usize]) -> PyResult<Py<PyAny>> {
    Ok(PyArray1::from_vec(py, values).reshape(shape)?.into_any().unbind())
}

pub fn flat<T: Element>(py: Python, values: Vec<T>) -> Py<PyAny> {
    PyArray1::from_vec(py, values).into_any().unbind()
}
