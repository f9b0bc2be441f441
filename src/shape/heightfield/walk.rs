//! The walks of a heightfield. Each hands its visitor the corners and the slot of a triangle.

use super::heights::Heights;
use super::source::GridSource;
use super::{march, pyramid};
use crate::shape::triangles::{if_near, if_touching};
use crate::small::{IS_SMALL, Trail};
use crate::spatial::tree::lattice::Lattice;
use crate::spatial::tree::node_test::{LatticeSlabs, LatticeVicinity};
use crate::spatial::{Cast, Radius, Reach};
use crate::{Aabb, Real, Vec3};

impl<S: GridSource> Heights<S> {
    #[inline]
    pub(crate) fn cast(
        &self,
        cast: &Cast,
        mut reach: Reach,
        trail: Trail,
        mut visit: impl FnMut(&[Vec3; 3], u32) -> Option<Reach>,
    ) {
        let (grid, start) = (self.grid(), reach);
        let cells = grid.cells_along(cast);
        if !IS_SMALL
            && cells[0] == cells[1]
            && let Some(half) = march::only_half(&grid, cast, cells[0])
        {
            let (corners, slot) = grid.triangle(cells[0], half);
            grid.is_solid(cells[0]).then(|| visit(&corners, slot));
            return;
        }
        let mut visit_cell = |cell| {
            reach = grid.each_triangle(cell, reach, &mut visit)?;
            Some(reach)
        };
        // A ground probe stays over one cell, and there is nothing to cull.
        if cells[0] == cells[1] {
            grid.is_solid(cells[0]).then(|| visit_cell(cells[0]));
            return;
        }
        if march::suits(cast, cells) {
            march::walk(&grid, cast, cells, start, visit_cell);
            return;
        }
        let (lattice, mut slabs) = (Lattice::new(&grid.bounds()), LatticeSlabs::STILL);
        if slabs.aim(&lattice, cast, start).is_some() {
            pyramid::walk(&grid, &lattice, cells, &mut slabs, trail, &mut visit_cell);
        }
    }

    pub(crate) fn overlap(
        &self,
        query: &Aabb,
        trail: Trail,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<()>,
    ) {
        let (grid, mut visit) = (self.grid(), if_touching(query, visit));
        let lattice = Lattice::new(&grid.bounds());
        let Some(mut slabs) = LatticeSlabs::still(&lattice, query) else { return };
        pyramid::walk(&grid, &lattice, grid.cells_under(query), &mut slabs, trail, &mut |cell| {
            grid.each_triangle(cell, (), &mut visit).map(|()| Reach::ALL)
        });
    }

    #[inline]
    pub(crate) fn nearest(
        &self,
        query: &Aabb,
        radius: Radius,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<Radius>,
    ) {
        let (grid, mut visit) = (self.grid(), if_near(query, radius, visit));
        let lattice = Lattice::new(&grid.bounds());
        let region = i32::try_from(radius.0)
            .map_or(grid.bounds(), |steps| query.grown(Real::from_bits(steps)));
        let mut vicinity = LatticeVicinity::new(&lattice, query, radius);
        pyramid::walk(
            &grid,
            &lattice,
            grid.cells_under(&region),
            &mut vicinity,
            Trail::NONE,
            &mut |cell| grid.each_triangle(cell, radius, &mut visit),
        );
    }
}
