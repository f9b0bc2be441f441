//! Random shapes of every kind, cooked into buffers that a 16 KiB machine has room for.

use super::Generator;
use super::generator::PRIMITIVES;
use crate::TreeKind;
use crate::{
    CompoundBuilder, Error, HeightfieldBuilder, HullBuilder, MeshBuilder, Plane, Points, Real,
    Shape, Vec3,
};

// Kinds are numbered so that each role takes all those below some number.
pub(super) const HULL: u32 = PRIMITIVES;
const COMPOUND: u32 = HULL + 1;
const POINTS: u32 = HULL + 2;
pub(super) const MESH: u32 = HULL + 3;
const HEIGHTFIELD: u32 = HULL + 4;
const PLANE: u32 = HULL + 5;
/// How many kinds can be swept.
pub(super) const MOVERS: u32 = MESH;
/// How many kinds have bounds.
pub(super) const BODIES: u32 = PLANE;
pub(super) const KINDS: u32 = PLANE + 1;

/// Room for the data of one shape.
pub(super) struct Shelf {
    bytes: [u8; 900],
    points: [Vec3; 9],
}

impl Shelf {
    pub const EMPTY: Self = Self { bytes: [0; 900], points: [Vec3::ZERO; 9] };

    // Not inlined, so that the scratch is off the stack again before any query runs.
    #[inline(never)]
    pub fn shape(
        &mut self,
        kind: u32,
        size: Real,
        random: &mut Generator,
    ) -> Result<Shape<'_>, Error> {
        let Self { bytes, points } = self;
        let scratch = &mut [0; 1200];
        points.fill_with(|| random.vec3(size));
        Ok(match kind {
            HULL => {
                let builder = HullBuilder::new(&points[..9 >> random.below(5).saturating_sub(2)]);
                let rounding = if random.one_in(4) { random.length(size / 4) } else { Real::ZERO };
                builder.build_into(bytes, scratch)?.rounded(rounding)?.into()
            }
            COMPOUND => {
                let parts = [(); 3].map(|()| (random.convex(size / 2), random.pose(size / 2)));
                CompoundBuilder::new(&parts).build_into(bytes, scratch)?.into()
            }
            POINTS => Points::new(points, random.length(size / 2))?.into(),
            MESH => {
                let corners = octahedron(size, random);
                let materials = [(); 8].map(|()| random.below(4) as u16);
                let builder = MeshBuilder::new(&corners, &OCTAHEDRON).materials(&materials);
                builder.tree(TreeKind::Compressed).build_into(bytes, scratch)?.into()
            }
            HEIGHTFIELD => heightfield(size, random, bytes)?,
            PLANE => Plane::new(random.dir()).into(),
            _ => random.primitive(kind, size),
        })
    }
}

const OCTAHEDRON: [[u32; 3]; 8] =
    [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];

/// The corners of a closed mesh, at times dented or flattened.
fn octahedron(size: Real, random: &mut Generator) -> [Vec3; 6] {
    [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z]
        .map(|axis| axis * (size / 2 + random.real(size / 2) + random.length(size / 2)))
}

fn heightfield<'b>(
    size: Real,
    random: &mut Generator,
    out: &'b mut [u8],
) -> Result<Shape<'b>, Error> {
    let heights = [(); 16].map(|()| random.real(size / 2));
    let holes = [(); 9].map(|()| random.one_in(8));
    let materials = [(); 9].map(|()| random.below(4) as u16);
    let builder = HeightfieldBuilder::from_heights(
        &heights,
        4,
        [size / 3, size / 4].map(|step| step.max(Real::STEP)),
    );
    Ok(builder.holes(&holes).materials(&materials).build_into(out)?.into())
}

/// A size from 2 thousandths of a unit to 512 units.
pub(super) fn any_size(random: &mut Generator) -> Real {
    Real::from_bits(128 << random.below(19))
}

/// A place anywhere in the world that leaves room for shapes of any such size.
pub(super) fn any_place(random: &mut Generator) -> Vec3 {
    random.vec3(Real::from_int(6000))
}
