//! Static trees, meshes and heightfields against brute force.

mod boxes;
mod support;
