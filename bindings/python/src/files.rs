//! Reading meshes, robots and cooked files.

use std::ffi::CString;
use std::path::Path;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use samehit_cook::{Number, Options, UpAxis, cook, is_cooked, read_file};

use crate::error::{Result, refused};

/// The cooked bytes of a file: its own if it is cooked, and otherwise made now.
pub fn cooked(py: Python, path: &Path, options: &Options) -> Result<Vec<u8>> {
    // Python's own `open` raises the `OSError` that its users expect.
    for path in [path].into_iter().chain(options.srdf.as_deref()) {
        py.import("io")?.call_method1("open", (path, "rb"))?.call_method0("close")?;
    }
    let bytes = py.detach(|| read_file(path))?;
    if is_cooked(&bytes) {
        let is_plain = format!("{options:?}") == format!("{:?}", Options::default());
        let why = || refused(format_args!("{}: a cooked file takes no options", path.display()));
        return is_plain.then_some(bytes).ok_or_else(why);
    }
    drop(bytes);
    let cooked = py.detach(|| cook(path, options))?;
    for warning in cooked.warnings {
        let text = CString::new(warning.replace('\0', " ")).map_err(refused)?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &text, 1)?;
    }
    Ok(cooked.bytes)
}

/// The decimal that Python prints for a float, so that `scale=0.01` cooks as `--scale 0.01` does.
pub fn decimal(value: f64) -> Result<Number> {
    value.to_string().parse().map_err(refused)
}

pub fn up_axis(name: &str) -> Result<UpAxis> {
    match name {
        "x" => Ok(UpAxis::X),
        "y" => Ok(UpAxis::Y),
        "z" => Ok(UpAxis::Z),
        _ => Err(refused(format_args!("up is {name:?}, and must be \"x\", \"y\" or \"z\""))),
    }
}
