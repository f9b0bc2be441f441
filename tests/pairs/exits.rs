//! Where a ray leaves a solid, and how it bounces.

use samehit::{
    Dir, MAX_ERROR, Mesh, MeshBuilder, Placed, Plane, Points, Pose, Ray, Real, Vec3, real, vec3,
};
use samehit_oracle::Source;
use samehit_oracle::bodies::point;

use crate::{body, float};

fn exit(solid: &Placed, ray: Ray) -> Option<Real> {
    solid.ray_exit(ray, &solid.raycast(ray).unwrap())
}

#[test]
fn a_ray_is_inside_until_its_exit_and_outside_after_it() {
    let (mut source, mut exits) = (Source::seeded(6), 0);
    for _ in 0..crate::cases(3000) {
        let size = source.pick(&[0.1, 1.0, 30.0]);
        let solid =
            body(source.prop(size), Pose::new(vec3!(50, -3, 7), source.stance(&[0.0, 25.0])));
        let [from, to] = [(); 2].map(|()| {
            solid.pose().position + point([(); 3].map(|()| source.between(-2.0, 2.0) * size))
        });
        let ray = Ray::between(from, to);
        let Some(hit) = solid.raycast(ray) else { continue };
        let gap = |point| float(solid.project(point, Real::MAX).unwrap().distance);
        let Some(exit) = solid.ray_exit(ray, &hit) else {
            assert!(gap(to) < 1e-4);
            continue;
        };
        let at = |distance: Real| from + ray.direction().unwrap() * distance;
        assert!(
            gap(at(exit)).abs() < 1e-4
                && gap(at((hit.distance + exit) / 2)) < 1e-4
                && gap(to) > -1e-4
        );
        assert!(gap(at(exit + (ray.length() - exit) / 8)) > -1e-4 && exit >= hit.distance);
        exits += 1;

        let (start, onward) = (hit.point + hit.normal * MAX_ERROR, (to - from).reflect(hit.normal));
        assert!(
            hit.status.started_inside() || !solid.raycast_any(Ray::between(start, start + onward))
        );
    }
    assert!(exits > 500, "{exits}");
}

#[test]
fn parts_that_overlap_are_one_solid_and_a_gap_ends_it() {
    let centres = [9, 3, 0, 4, 2].map(|x| Vec3::from_ints(x, 0, 0));
    let beads = body(Points::new(&centres, real!(1)).unwrap(), Vec3::ZERO);
    let until = |x| Ray::between(vec3!(-5, 0, 0), Vec3::from_ints(x, 0, 0));
    assert_eq!(
        [20, 9, 4].map(|x| exit(&beads, until(x))),
        [Some(real!(10)), Some(real!(10)), None]
    );
}

#[test]
fn a_closed_mesh_is_left_through_the_back_of_a_triangle_and_a_plane_upward() {
    let corners =
        [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z].map(|corner| corner * 3);
    let faces =
        [[0, 2, 4], [4, 2, 1], [1, 2, 5], [5, 2, 0], [4, 3, 0], [1, 3, 4], [5, 3, 1], [0, 3, 5]];
    let bytes = MeshBuilder::new(&corners, &faces).build().unwrap();
    let gem = body(Mesh::from_bytes(&bytes).unwrap(), Vec3::ZERO);
    let through = Ray::between(vec3!(-5, 0.5, 0.5), vec3!(5, 0.5, 0.5));
    assert_eq!(
        [through, through.skip_back_faces()].map(|ray| exit(&gem, ray)),
        [Some(real!(7)); 2]
    );
    assert_eq!(exit(&gem, Ray::between(vec3!(0, 0.5, 0.5), through.end())), Some(real!(2)));
    assert_eq!(exit(&gem, Ray::between(through.start(), vec3!(0, 0.5, 0.5))), None);

    let ground = Placed::new(Plane::new(Dir::Y), Vec3::ZERO).unwrap();
    assert_eq!(exit(&ground, Ray::between(-Vec3::Y * 2, Vec3::Y)), Some(real!(2)));
    assert_eq!(exit(&ground, Ray::between(Vec3::Y, -Vec3::Y)), None);
}
