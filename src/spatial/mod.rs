//! Trees and grids over boxes. They know no shape, and can be used on their own.

mod probe;

pub use probe::{Cast, Reach};
