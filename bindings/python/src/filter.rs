//! Which colliders a query sees.

use pyo3::prelude::*;
use samehit::Id;

/// Which colliders a query sees: those on a layer of `mask`, but not those of `group`, nor those
/// whose ids are in `exclude`. Group 0 is none. No query sees a disabled collider.
#[pyclass(module = "samehit", frozen)]
pub struct Filter {
    mask: Option<u32>,
    group: u32,
    skip_sensors: bool,
    /// Sorted.
    exclude: Vec<u32>,
}

#[pymethods]
impl Filter {
    #[new]
    #[pyo3(signature = (*, mask = None, group = 0, skip_sensors = false, exclude = None))]
    fn new(
        mask: Option<u32>,
        group: u32,
        skip_sensors: bool,
        exclude: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let ids = exclude.map(PyAnyMethods::try_iter).transpose()?.into_iter().flatten();
        let mut exclude = ids.map(|id| id?.extract()).collect::<PyResult<Vec<u32>>>()?;
        exclude.sort_unstable();
        Ok(Self { mask, group, skip_sensors, exclude })
    }
}

/// Calls `ask` with the library's filter.
pub fn seeing<T>(filter: Option<&Filter>, ask: impl FnOnce(samehit::Filter) -> T) -> T {
    let Some(filter) = filter else { return ask(samehit::Filter::ALL) };
    let is_included = |Id(id)| filter.exclude.binary_search(&id).is_err();
    let mut seen = samehit::Filter::ALL.with_group(filter.group).with_predicate(&is_included);
    if let Some(mask) = filter.mask {
        seen = seen.with_mask(mask);
    }
    ask(if filter.skip_sensors { seen.skip_sensors() } else { seen })
}
