//! The SIMD path cooks the same bytes and gives the same answers as the portable one.

use samehit::conformance::Generator;
use samehit::{Pose, Real, Vec3};

use crate::world::{self, Soup, list};

struct Case {
    soup: Soup,
    pose: Pose,
    /// Two ends, and the half extents of a box.
    probes: Vec<[Vec3; 3]>,
}

/// The digest of each answer from one build of the library, whose types are its own.
macro_rules! answers {
    ($library:ident, $case:expr) => {{
        use $library::*;
        let Case { soup, pose, probes } = $case;
        let own = |vector: samehit::Vec3| Vec3::from_bits(vector.to_bits());
        let vertices: Vec<_> = soup.vertices.iter().copied().map(own).collect();
        let bytes =
            MeshBuilder::new(&vertices, &soup.triangles).tree(TreeKind::Wide).build().unwrap();
        let pose =
            Pose::new(own(pose.position), Rotation::from_bits(pose.rotation.to_bits()).unwrap());
        let mesh = Mesh::from_bytes(&bytes).unwrap();
        let placed = Placed::new(mesh, pose).unwrap();

        let mut answers = vec![Digest::new().add_bytes(&bytes).finish()];
        for [from, to, extent] in probes.iter().map(|probe| probe.map(own)) {
            let ray = Ray::between(from, to);
            answers.push(Digest::of(&(placed.raycast(&ray), placed.raycast_any(&ray))));
            answers.push(Digest::of(&placed.raycast_all(&ray, &mut [RayHit::EMPTY; 8])[..]));
            if let Ok(body) = Cuboid::new(extent).and_then(|cuboid| Body::new(cuboid, from)) {
                answers
                    .push(Digest::of(&(placed.overlaps(&body), placed.nearest(&body, extent.x))));
                answers.push(Digest::of(&placed.sweep(Sweep::new(body, to - from).unwrap())));
            }
        }
        answers
    }};
}

pub fn run(input: &[u8]) -> u64 {
    let random = &mut Generator::from_bytes(input);
    let size = world::size(random, 28);
    let (soup, pose) = (Soup::new(random, size, 100), random.pose(size));
    let end = |random: &mut Generator| match random.below(6) {
        0 => random.vec3(Real::MAX),
        1 | 2 => pose.transform_point(world::pick(random, &soup.vertices)),
        _ => pose.position + random.vec3(size),
    };
    let probes = list(random, 6, |random| [end(random), end(random), random.vec3(size / 8).abs()]);
    let case = Case { soup, pose, probes };

    let (simd, portable) = (answers!(samehit, &case), answers!(samehit_portable, &case));
    assert_eq!(simd, portable);
    samehit::Digest::of(&simd[..])
}
