//! The cells that a mesh passes through or holds.

use super::tree::{Brick, Index, VoxelFrame};
use crate::math::exact::{self, H3, L3};
use crate::shape::surface::Surface;
use crate::small::Trail;
use crate::{Aabb, EditError, Mesh, Vec3};

/// Takes some cells to fill, and their material.
pub(super) type VisitBrick<'v> = &'v mut dyn FnMut(Brick, u16) -> Result<(), EditError>;

/// A triangle in half steps. One that is flat on an axis has moved half a step behind itself, so
/// that on a border it belongs to the cell that it is the outside of.
fn in_half_steps(corners: &[Vec3; 3]) -> [L3; 3] {
    let [a, b, c] = corners.map(Vec3::to_bits);
    let normal = exact::cross(exact::sub(b, a), exact::sub(c, a));
    let back = |axis: usize| match a[axis] == b[axis] && a[axis] == c[axis] {
        true if normal[axis] > 0 => -1,
        true => 1,
        false => 0,
    };
    [a, b, c].map(|corner| [0, 1, 2].map(|axis| 2 * i64::from(corner[axis]) + back(axis)))
}

/// The least and the greatest cell that a mesh passes through.
pub(super) fn cell_bounds(mesh: &Mesh, cell: i32) -> [[i32; 3]; 2] {
    let (width, mut bounds) = (2 * i64::from(cell), [[i32::MAX; 3], [i32::MIN; 3]]);
    for [a, b, c] in mesh.triangles().map(|facet| in_half_steps(&facet.corners)) {
        for axis in 0..3 {
            let (low, high) =
                (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
            bounds[0][axis] = bounds[0][axis].min(low.div_euclid(width) as i32);
            bounds[1][axis] = bounds[1][axis].max((high - 1).div_euclid(width) as i32);
        }
    }
    bounds
}

/// Whether a triangle meets the inside of a box: whether none of 13 axes parts them, touching included.
///
/// Bits: in half steps a difference is below 2^33, a normal 2^67, and a height 2^102.
fn enters(corners: &[Vec3; 3], bounds: &Aabb) -> bool {
    let (min, max) = (exact::widen(bounds.min.to_bits()), exact::widen(bounds.max.to_bits()));
    let (center, half) = (exact::add_long(min, max), exact::sub_long(max, min));
    let [a, b, c] = in_half_steps(corners).map(|corner| exact::sub_long(corner, center));
    let cross = |p: L3, q: L3| {
        [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| exact::mul_long(p[i], q[j]) - exact::mul_long(p[j], q[i]))
    };
    let parts = |axis: H3| {
        let height = |point: L3| (0..3).map(|i| axis[i] * i128::from(point[i])).sum::<i128>();
        let reach = (0..3).map(|i| axis[i].abs() * i128::from(half[i])).sum::<i128>();
        let heights = [a, b, c].map(height);
        axis != [0; 3]
            && (heights.iter().all(|&it| it >= reach) || heights.iter().all(|&it| it <= -reach))
    };
    let edges = [exact::sub_long(b, a), exact::sub_long(c, b), exact::sub_long(a, c)];
    let units = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
    !(units.iter().any(|unit| parts(unit.map(i128::from)))
        || parts(cross(edges[0], edges[1]))
        || units.iter().any(|&unit| edges.iter().any(|&edge| parts(cross(unit, edge)))))
}

/// Visits, in the order of an octree, the cells of the grid that a triangle enters, with the material
/// of the first such. If `is_solid`, it also visits those that the mesh winds around.
pub(super) fn each_brick(
    mesh: Mesh,
    frame: &VoxelFrame,
    is_solid: bool,
    visit: VisitBrick,
) -> Result<(), EditError> {
    // The cube of `2^size` cells a side from `origin`. Those from `whole` down are known to be inside.
    let top = 2 * frame.top() + 2;
    let (mut origin, mut size, mut whole): (Index, u32, Option<u32>) = ([0; 3], top, None);
    loop {
        let end = [0, 1, 2].map(|axis| frame.counts[axis].min(origin[axis] + (1 << size)));
        let corner = |index| Vec3::from_bits(frame.cell_at(index).map(|cell| cell * frame.cell));
        let mut splits = false;
        if frame.holds(origin) {
            let cube = Aabb::new(corner(origin), corner(end));
            let material =
                if whole.is_some() { None } else { first_entering(&mesh, &cube, size == 0) };
            if material.is_none() && whole.is_none() && is_solid {
                whole = Surface::from(mesh).winds_around(cube.center()).then_some(size);
            }
            if size == 2 && whole.is_some() && frame.holds(origin.map(|along| along + 3)) {
                visit(Brick { origin, mask: u64::MAX }, 0)?;
            } else if material.is_some() || whole.is_some() {
                splits = size > 0;
                if !splits {
                    visit(Brick::of_one(origin), material.unwrap_or(0))?;
                }
            }
        }
        if splits {
            size -= 1;
            continue;
        }
        // On to the next of eight siblings, or to the parent's next.
        loop {
            whole = whole.filter(|&whole| whole > size);
            if size == top {
                return Ok(());
            }
            let carry = origin.iter().take_while(|&&along| along >> size & 1 == 1).count();
            origin.iter_mut().take(carry + 1).for_each(|along| *along ^= 1 << size);
            if carry < 3 {
                break;
            }
            size += 1;
        }
    }
}

/// The material of a triangle that enters a box: of the lowest-numbered one, if that is wanted.
fn first_entering(mesh: &Mesh, bounds: &Aabb, wants_lowest: bool) -> Option<u16> {
    let mut first = None::<(u32, u16)>;
    mesh.overlap(bounds, Trail::NONE, |corners, slot| {
        let label = mesh.label(slot);
        if first.is_none_or(|first| label < first) && enters(corners, bounds) {
            first = Some(label);
        }
        (wants_lowest || first.is_none()).then_some(())
    });
    first.map(|(_, material)| material)
}
