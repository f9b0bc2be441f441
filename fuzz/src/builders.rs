//! Builders take degenerate input, keep within the sizes they announce, and lose nothing.

use samehit::TreeKind;
use samehit::conformance::Generator;
use samehit::spatial::{Cast, Reach, Search, Tree, TreeBuilder};
use samehit::{
    Aabb, Digest, Error, Hull, HullBuilder, HullError, Mesh, Placed, Pose, Ray, RayHit, Real,
    Shape, Triangle, Vec3,
};

use crate::world::{self, Soup, cloud, list, pick};

pub fn run(input: &[u8]) -> u64 {
    let random = &mut Generator::from_bytes(input);
    // The largest size reaches outside the world, and must be refused.
    let size = if random.one_in(8) { Real::from_int(9500) } else { world::size(random, 29) };
    let built = match random.below(8) {
        0 | 1 => hull(random, size),
        2..=4 => mesh(random, size),
        5 => tree(random, size),
        6 => world::heightfield(random, size).inspect(|bytes| assert_opens(bytes)),
        _ => world::compound(random, size).inspect(|bytes| assert_opens(bytes)),
    };
    match built {
        Ok(bytes) => Digest::new().add_bytes(&bytes).finish(),
        Err(error) => {
            let is_too_large =
                size > Real::from_int(4000) || error == HullError::SimplifiedTooLarge.into();
            let is_about_buffers =
                matches!(error, Error::BufferTooSmall { .. } | Error::ScratchTooSmall { .. });
            assert!(is_too_large && !is_about_buffers, "{error}");
            Digest::of(error.to_string().as_str())
        }
    }
}

fn assert_opens(bytes: &[u8]) {
    Shape::from_bytes(bytes).unwrap();
}

/// The hull holds every point if adding them all to its vertices changes nothing.
fn hull(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    let mut points = cloud(random, size, 100);
    let bytes = HullBuilder::new(&points).max_vertices(4 + random.below(64)).build()?;
    points.extend(Hull::from_bytes(&bytes).unwrap().vertices());
    points.reverse();
    assert_eq!(HullBuilder::new(&points).build().unwrap(), bytes);
    Ok(bytes)
}

/// The tree finds the triangles that testing each one finds.
fn mesh(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    let soup = Soup::new(random, size, 80);
    let bytes = soup.cook(pick(random, TreeKind::ALL), random)?;
    let unplaced = Mesh::from_bytes(&bytes).unwrap();
    let mesh = Placed::new(unplaced, Pose::IDENTITY).unwrap();
    let alone = |corners: &[u32; 3]| {
        let triangle = Triangle::new(corners.map(|corner| soup.vertices[corner as usize])).unwrap();
        Placed::new(triangle, Pose::IDENTITY).unwrap()
    };
    let mut hits = vec![RayHit::EMPTY; soup.triangles.len()];
    for _ in 0..4 {
        let ray = Ray::between(random.vec3(size), pick(random, &soup.vertices));
        let mut found: Vec<_> =
            mesh.raycast_all(ray, &mut hits).iter().map(|hit| hit.triangle).collect();
        found.sort_unstable();
        let crossed =
            (0..).zip(&soup.triangles).filter(|(_, corners)| alone(corners).raycast_any(ray));
        assert_eq!(found, crossed.map(|(index, _)| Some(index)).collect::<Vec<_>>(), "{ray:?}");
        for ray in [ray, ray.skip_back_faces()] {
            assert_eq!(unplaced.raycast(ray), mesh.raycast(ray), "{ray:?}");
        }
    }
    Ok(bytes)
}

/// The same for a tree over boxes.
fn tree(random: &mut Generator, size: Real) -> Result<Vec<u8>, Error> {
    let corners = cloud(random, size, 40);
    let any_box =
        |random: &mut Generator| Aabb::from_points([(); 2].map(|()| pick(random, &corners)));
    let boxes = list(random, 120, any_box);
    let bytes = TreeBuilder::new(&boxes).tree(pick(random, TreeKind::ALL)).build()?;
    let tree = Tree::from_bytes(&bytes).unwrap();

    let query = any_box(random);
    let cast = Cast { from: query.min / 2, to: query.max / 2, extent: Vec3::ZERO };
    let [mut overlapped, mut crossed] = [Vec::new(), Vec::new()];
    tree.overlap(&query, |item| {
        overlapped.push(item);
        true
    });
    tree.cast(&cast, Reach::ALL, |item| {
        crossed.push(item);
        Some(Reach::ALL)
    });
    let expect = |mut found: Vec<u32>, test: &dyn Fn(&Aabb) -> bool| {
        found.sort_unstable();
        let passing = (0..).zip(&boxes).filter(|(_, bounds)| test(bounds));
        assert_eq!(found, passing.map(|(item, _)| item).collect::<Vec<_>>());
    };
    expect(overlapped, &|bounds| bounds.overlaps(&query));
    expect(crossed, &|bounds| cast.entry(bounds).is_some());
    Ok(bytes)
}
