//! Static trees, meshes and heightfields against brute force.

mod answers;
mod boxes;
mod building;
mod depths;
mod grazes;
mod heightfields;
mod meshes;
mod stored;
mod support;
