//! One kind of query, named by `SAMEHIT_QUERY` during the build, on a typical small scene. The
//! image holds only what that query needs.

#![no_std]
#![no_main]

use core::hint::black_box;

use runner::meter;
use runner::random::Random;
use runner::tally::Tally;
use samehit::{
    Body, Capsule, Collider, Cuboid, Dir, Error, Filter, FixedScene, Flight, Id, Manifold, Mesh,
    Pose, Ray, Shape, Sphere, Sweep, Turns, Vec3, real, vec3,
};

const QUERY: &str = match option_env!("SAMEHIT_QUERY") {
    Some(query) => query,
    None => "none",
};

runner::program!(assert!(run().is_ok()));

fn run() -> Result<(), Error> {
    meter::calibrate();
    let mut random = Random::default();
    let mut near_the_ground = || random.within(vec3!(7, 1, 7)) + Vec3::Y;
    let player = Capsule::new(real!(0.5), real!(0.3))?;
    let props: [Shape; 3] =
        [Cuboid::new(vec3!(0.5, 0.5, 0.5))?.into(), Sphere::new(real!(0.5))?.into(), player.into()];

    let mut scene = FixedScene::<16>::new();
    scene.insert(Id(0), Collider::new(Mesh::from_bytes(&runner::COOKED)?))?;
    for (id, prop) in (1..16).zip(props.into_iter().cycle()) {
        scene.insert(Id(id), Collider::new(prop).at(near_the_ground()))?;
    }

    let (scene, all, mut tally) = (black_box(&scene), Filter::ALL, Tally::default());
    for _ in 0..200 {
        let (from, to) = (near_the_ground(), near_the_ground());
        let (body, motion) = (Body::new(player, Pose::at(from))?, (to - from) / 8);
        let (ray, sweep) = (Ray::between(from, to), Sweep::new(body, motion)?);
        let flight = Flight::new(body, motion, Dir::X, Turns::ratio(1, 8))?;
        let mut measure = |query: &dyn Fn()| tally.measure(query);
        match QUERY {
            "ray" => measure(&|| _ = black_box(scene.raycast(ray, all))),
            "overlap" => measure(&|| _ = black_box(scene.overlaps(body, all))),
            "distance" => measure(&|| _ = black_box(scene.nearest(body, real!(1), all))),
            "sweep" => measure(&|| _ = black_box(scene.sweep(&sweep, all))),
            "contacts" => measure(&|| {
                black_box(scene.contacts_with(body, real!(0.02), all, &mut [Manifold::EMPTY; 2]));
            }),
            "impact" => measure(&|| _ = black_box(scene.impact(&flight, all))),
            _ => {}
        }
    }
    tally.print(QUERY);
    Ok(())
}
