//! Small random shapes of every kind and stored tree.

use samehit::conformance::Generator;
use samehit::{
    CompoundBuilder, EditWord, Error, HeightfieldBuilder, HullBuilder, MeshBuilder, Plane, Points,
    Real, Shape, TreeKind, Vec3, VoxelsBuilder, vec3,
};

const TREES: [TreeKind; 4] =
    [TreeKind::Compressed, TreeKind::BoxTree, TreeKind::Aabb, TreeKind::Wide];
pub const SIZE: Real = Real::ONE;
/// The last is the plane, which is no query.
pub const KINDS: usize = if cfg!(feature = "suite") { 16 } else { 14 };

/// Room for one shape.
pub struct Shelf {
    bytes: [u8; 1100],
    points: [Vec3; 10],
    words: [EditWord; if cfg!(feature = "suite") { 150 } else { 0 }],
}

impl Default for Shelf {
    fn default() -> Self {
        Self { bytes: [0; _], points: [Vec3::ZERO; _], words: [const { EditWord::new() }; _] }
    }
}

/// Half of them are scaled, if that feature is on and they can be.
pub fn shape<'b>(
    kind: usize,
    random: &mut Generator,
    shelf: &'b mut Shelf,
) -> Result<Shape<'b>, Error> {
    let shape = plain_shape(kind, random, shelf)?;
    let is_scaled = cfg!(feature = "suite") && random.one_in(2);
    let scales = [vec3!(1, -0.75, 1.25), vec3!(-1.25, 1.25, 1.25)].into_iter();
    Ok(scales.filter(|_| is_scaled).find_map(|scale| shape.scaled(scale).ok()).unwrap_or(shape))
}

#[inline(never)]
fn plain_shape<'b>(
    kind: usize,
    random: &mut Generator,
    Shelf { bytes, points, words }: &'b mut Shelf,
) -> Result<Shape<'b>, Error> {
    let scratch = &mut [0; 1200];
    points.fill_with(|| random.dir() * SIZE);
    Ok(match kind {
        _ if kind == KINDS - 1 => Plane::new(random.dir()).into(),
        0..4 => random.convex(SIZE),
        4 => HullBuilder::new(points).build_into(bytes, scratch)?.into(),
        5 => {
            let parts = [(); 3].map(|()| (random.convex(SIZE), random.pose(SIZE / 2)));
            CompoundBuilder::new(&parts).build_into(bytes, scratch)?.into()
        }
        6 => Points::new(points, SIZE / 2)?.into(),
        7 | 13 => {
            // Only level ground has the seams that send a sunk sweep on a second walk.
            let roughness = if random.one_in(2) { Real::ZERO } else { SIZE / 2 };
            let heights = [(); 16].map(|()| random.real(roughness));
            let builder = HeightfieldBuilder::from_heights(&heights, 4, [SIZE / 3; 2]);
            let field = Shape::from(builder.build_into(bytes)?);
            if kind == 7 { field } else { field.editable_in(words)? }
        }
        8..12 => {
            let triangles = [0, 1, 2, 3, 4, 5].map(|first| [first, first + 1, first + 2]);
            let builder = MeshBuilder::new(points, &triangles).tree(TREES[kind - 8]);
            builder.build_into(bytes, scratch)?.into()
        }
        12 => HullBuilder::new(points).build_into(bytes, scratch)?.rounded(SIZE / 4)?.into(),
        _ => VoxelsBuilder::from_points(SIZE, points).build_in(words)?.into(),
    })
}
