//! Any shape as line segments, for debug drawing.

mod convex;
mod pen;

use pen::Pen;

use super::{Cells, Element, Placed, Side};
use crate::math::Fine;
use crate::narrow::Placement;
use crate::{Dir, Real, Vec3};

/// How far a plane's grid reaches each way, in units.
const GRID_REACH: i32 = 8;

impl Placed<'_> {
    /// Calls `each` with the ends of line segments that show the shape, for any engine's debug drawing.
    ///
    /// A whole circle gets `sides` segments, which is held to 4..=1024 and rounded up to a multiple of 4.
    ///
    /// | Shape | Is drawn as |
    /// |---|---|
    /// | box, triangle, hull | its edges. If it is rounded, the borders of its flat and round parts |
    /// | sphere, capsule, cylinder, cone | circles, and four lines along it |
    /// | mesh, heightfield, terrain | the three edges of each triangle |
    /// | compound, points | each part |
    /// | voxels | each edge of a cell at which the surface bends |
    /// | plane | a grid of 16 by 16 units about its position |
    ///
    /// Each end is on the surface of a piece, within the error bound of a distance. Only a piece that
    /// is one point gets a segment of no length. A mesh's triangles come in the order of its tree.
    ///
    /// ```
    /// use samehit::{Cuboid, Placed, Real, real, vec3};
    /// let block = Placed::new(Cuboid::new(vec3!(1, 2, 3))?, vec3!(0, 5, 0))?;
    /// let mut length = Real::ZERO;
    /// block.outline(24, |[from, to]| length += from.distance(to));
    /// assert_eq!(length, real!(48));
    /// # Ok::<(), samehit::Error>(())
    /// ```
    #[doc(alias("wireframe", "debug_draw", "to_outline", "to_polyline"))]
    pub fn outline(&self, sides: u32, mut each: impl FnMut([Vec3; 2])) {
        self.trace(sides, &mut each);
    }

    fn trace(&self, sides: u32, each: &mut dyn FnMut([Vec3; 2])) {
        let world = Placement::new(self.pose.position.fine(), self.pose.rotation);
        if let Some(cells) = self.shape.cells() {
            let mut pen = Pen::new([Placement::IDENTITY, world], sides, each);
            return self.shape.slots().for_each(|slot| creases(&cells, slot, &mut pen));
        }
        for slot in self.shape.slots() {
            match self.shape.element(slot) {
                Element::Convex(part) => {
                    let own = Placement::new(part.pose.position.fine(), part.pose.rotation);
                    convex::draw(&part.convex, &mut Pen::new([own, world], sides, each));
                }
                Element::Plane(normal) => {
                    grid(normal, &mut Pen::new([Placement::IDENTITY, world], sides, each));
                }
            }
        }
    }
}

fn grid(normal: Dir, pen: &mut Pen) {
    let first = normal.perpendicular();
    let second = normal.cross(first).unwrap_or(first);
    let go = |way: Dir, units| Fine::stretch(way.to_bits(), Real::from_int(units).fine());
    for [along, across] in [[first, second], [second, first]] {
        for line in -GRID_REACH..=GRID_REACH {
            let (middle, half) = (go(across, line), go(along, GRID_REACH));
            pen.line(middle - half, middle + half);
        }
    }
}

/// The ridges of a cell, and the valleys that it lies behind.
fn creases(cells: &Cells, slot: u32, pen: &mut Pen) {
    let index = cells.index(slot);
    let bounds = cells.cell_box(index);
    for first in Side::all() {
        for second in Side::all().filter(|second| second.axis > first.axis) {
            let is_crease = match [first, second].map(|side| cells.beyond(index, side)) {
                [None, None] => true,
                [Some(beside), Some(_)] => cells.beyond(beside, second).is_none(),
                [None, Some(_)] | [Some(_), None] => false,
            };
            if is_crease {
                let (low, high) = (bounds.min.to_bits(), bounds.max.to_bits());
                let mut ends = [low, high];
                for Side { axis, is_high } in [first, second] {
                    let border = if is_high { high } else { low }[axis % 3];
                    ends.iter_mut().for_each(|end| end[axis % 3] = border);
                }
                pen.line(Fine::of(ends[0]), Fine::of(ends[1]));
            }
        }
    }
}
