//! The level, as `build.rs` cooks it.

use samehit::TreeKind;
use samehit::{Angle, MeshBuilder, Vec3, real};

/// Bumpy ground, 16 units square, with a ridge along Z through the middle.
pub fn cook() -> Result<Vec<u8>, samehit::Error> {
    const SIDE: u32 = 17;
    let vertex = |index: u32| {
        let [x, z] = [index % SIDE, index / SIDE].map(|step| step as i32 - 8);
        let bump = Angle::ratio(3 * x + 2 * z, 17).sin() * real!(0.1);
        Vec3::from_ints(x, (2 - x.abs()).max(0), z) + Vec3::Y * bump
    };
    let vertices: Vec<_> = (0..SIDE * SIDE).map(vertex).collect();
    let corners = (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE != SIDE - 1);
    let triangles: Vec<_> =
        corners.flat_map(|c| [[c, c + SIDE, c + 1], [c + 1, c + SIDE, c + SIDE + 1]]).collect();
    MeshBuilder::new(&vertices, &triangles).tree(TreeKind::Compressed).build()
}
