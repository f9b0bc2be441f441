//! Every query of a scene, with answers that can be compared between scenes and between places.

use std::fmt::Debug;

use samehit::conformance::Generator;
use samehit::{
    Body, Digest, Digestible, Filter, Flight, HeapScene, Id, Impact, Manifold, Pair, Pose,
    Proximity, Ray, RayHit, Real, Scene, Shape, Storage, Sweep, SweepHit, Turns, Vec3,
};

/// An answer with its points taken from some origin.
trait Relative: Copy + Debug + Digestible {
    fn digest_from(mut self, origin: Vec3) -> u64 {
        self.points().for_each(|point| *point -= origin);
        Digest::of(&self)
    }

    fn points(&mut self) -> impl Iterator<Item = &mut Vec3> {
        [].into_iter()
    }
}

macro_rules! relative {
    ($($name:ty: $($point:ident),*;)+) => {$(
        impl Relative for $name {
            fn points(&mut self) -> impl Iterator<Item = &mut Vec3> {
                [$(&mut self.$point),*].into_iter()
            }
        }
    )+};
}

relative! {
    RayHit: point;
    SweepHit: point, position;
    Proximity: point, query_point;
}

impl Relative for bool {}
impl Relative for u64 {}
impl Relative for Id {}
impl Relative for Real {}
impl Relative for Pair {}

impl Relative for Impact {
    fn points(&mut self) -> impl Iterator<Item = &mut Vec3> {
        [&mut self.point, &mut self.pose.position, &mut self.target_pose.position].into_iter()
    }
}

impl<B: Digestible + Copy + Debug> Relative for Manifold<Id, B> {
    fn digest_from(self, origin: Vec3) -> u64 {
        let mut digest = Digest::new();
        digest.add(&self.a).add(&self.b).add(&self.normal);
        for contact in self.points() {
            digest.add(&(contact.point - origin)).add(&contact.distance).add(&contact.feature);
        }
        digest.finish()
    }
}

pub struct Answers {
    origin: Vec3,
    /// Each query's name, the digest of its answer, and the answer as text if it was asked for.
    all: Vec<(&'static str, u64, String)>,
    is_verbose: bool,
    /// The first query whose closest, any and all forms disagreed.
    contradiction: Option<String>,
}

impl Answers {
    fn note<T: Relative>(&mut self, name: &'static str, answers: &[T]) {
        let digests: Vec<_> =
            answers.iter().map(|answer| answer.digest_from(self.origin)).collect();
        let text = if self.is_verbose { format!("{answers:#?}") } else { String::new() };
        self.all.push((name, Digest::of(&digests[..]), text));
    }

    fn check(&mut self, forms_agree: bool, query: &dyn Debug) {
        if !forms_agree {
            self.contradiction.get_or_insert_with(|| format!("{query:?}"));
        }
    }

    pub fn digest(&self) -> u64 {
        self.all.iter().fold(Digest::new(), |mut all, (_, one, _)| *all.add(one)).finish()
    }
}

/// The same queries for any scene, placed round an origin.
#[derive(Clone, Copy, Debug)]
pub struct Questions<'a> {
    shape: Shape<'a>,
    pose: Pose,
    motion: Vec3,
    spin: Turns,
    reach: Real,
    options: u32,
}

impl<'a> Questions<'a> {
    /// They stay within `6 * size` of the origin on each axis.
    pub fn new(random: &mut Generator, size: Real) -> Self {
        let shape = if random.one_in(4) { random.convex(size / 512) } else { random.convex(size) };
        let spin = Turns::from_degrees(random.real(Real::from_int(720)));
        let (pose, motion) = (random.pose(size), random.vec3(size * 2));
        Self { shape, pose, motion, spin, reach: random.length(size), options: random.below(32) }
    }

    pub fn with_shape(self, shape: Shape<'a>) -> Self {
        Self { shape, ..self }
    }

    /// Panics unless both scenes answer alike, each round its own origin.
    pub fn compare(&self, scenes: [(&HeapScene, Vec3); 2]) -> u64 {
        let ask =
            |is_verbose| scenes.map(|(scene, origin)| self.answers(scene, origin, is_verbose));
        let [first, second] = ask(false).map(|answers| {
            assert_eq!(answers.contradiction, None);
            answers.digest()
        });
        if first != second {
            let [first, second] = ask(true).map(|answers| answers.all);
            let (a, b) = first.into_iter().zip(second).find(|(a, b)| a.1 != b.1).unwrap();
            let colliders: Vec<_> = scenes[0].0.iter().collect();
            panic!("{} differs:\n{}\n{}\nfor {self:?}\nin {colliders:?}", a.0, a.2, b.2);
        }
        first
    }

    /// The digest of the answers, with no check that they agree with each other.
    pub fn ask(&self, scene: &Scene<impl Storage>) -> u64 {
        self.answers(scene, Vec3::ZERO, false).digest()
    }

    fn answers(&self, scene: &Scene<impl Storage>, origin: Vec3, is_verbose: bool) -> Answers {
        let mut answers = Answers { origin, all: Vec::new(), is_verbose, contradiction: None };
        let filter =
            if self.has(0x18) { Filter::ALL.with_mask(1).with_group(1) } else { Filter::ALL };
        let start = self.pose.position + origin;
        self.at_a_point(scene, start, filter, &mut answers);
        if let Ok(body) = Body::new(self.shape, Pose { position: start, ..self.pose }) {
            self.at_rest(scene, &body, filter, &mut answers);
            self.in_motion(scene, body, filter, &mut answers);
        }
        let margin = self.reach / 8;
        answers.note("contacts", &scene.contacts(margin, &mut [Manifold::EMPTY; 6]));
        answers.note("merged", &scene.merged_contacts(margin, &mut [Manifold::EMPTY; 16]));
        answers.note("touching", &scene.touching(margin, &mut [Pair::EMPTY; 12]));
        for placed in
            scene.iter().filter_map(|(id, _)| scene.placed(id)).take(self.options as usize / 8)
        {
            // A sum, since a mesh's segments come in the order of its tree.
            let mut sum = 0_u64;
            placed.outline(4, |ends| {
                sum = sum.wrapping_add(Digest::of(&ends.map(|end| end - origin)))
            });
            answers.note("outline", &[sum]);
        }
        answers
    }

    fn has(&self, options: u32) -> bool {
        self.options & options == options
    }

    fn at_a_point(
        &self,
        scene: &Scene<impl Storage>,
        point: Vec3,
        filter: Filter,
        answers: &mut Answers,
    ) {
        let ray = Ray::between(point, point + self.motion);
        let ray = if self.has(0x3) { ray.skip_back_faces() } else { ray };
        let (first, mut hits) = (scene.raycast(ray, filter), [RayHit::EMPTY; 4]);
        let all = scene.raycast_all(ray, filter, &mut hits);
        answers.check(first.as_ref() == all.first(), &ray);
        answers.check(first.is_some() == scene.raycast_any(ray, filter), &ray);
        answers.note("raycast", &all);
        answers.note("exit", first.and_then(|hit| scene.ray_exit(ray, &hit)).as_slice());
        answers.note("project", scene.project(point, self.reach, filter).as_slice());
        answers.note("containing", &scene.containing(point, filter, &mut [Id(0); 4]));
    }

    fn at_rest(
        &self,
        scene: &Scene<impl Storage>,
        body: &Body,
        filter: Filter,
        answers: &mut Answers,
    ) {
        let (first, mut found) = (scene.nearest(body, self.reach, filter), [Proximity::EMPTY; 3]);
        let nearest = scene.nearest_k(body, self.reach, filter, &mut found);
        answers.check(first.as_ref() == nearest.first(), &body);
        answers.note("nearest", &nearest);
        answers.note("overlap_any", &[scene.overlaps(body, filter)]);
        answers.note("overlap_all", &scene.overlapping(body, filter, &mut [Id(0); 4]));
        let mut manifolds = [Manifold::EMPTY; 4];
        answers.note(
            "contacts_with",
            &scene.contacts_with(body, self.reach / 8, filter, &mut manifolds),
        );
        let mut manifolds = [Manifold::EMPTY; 12];
        answers.note(
            "merged_with",
            &scene.merged_contacts_with(body, self.reach / 8, filter, &mut manifolds),
        );
    }

    fn in_motion(
        &self,
        scene: &Scene<impl Storage>,
        body: Body,
        filter: Filter,
        answers: &mut Answers,
    ) {
        let Ok(sweep) = Sweep::new(body, self.motion) else { return };
        let sweep = if self.has(0x3) { sweep.skip_back_faces() } else { sweep };
        let sweep = if self.has(0x4) { sweep.skip_started_inside() } else { sweep };
        let (first, mut hits) = (scene.sweep(sweep, filter), [SweepHit::EMPTY; 4]);
        let all = scene.sweep_all(sweep, filter, &mut hits);
        answers.check(first.as_ref() == all.first(), &sweep);
        answers.check(first.is_some() == scene.sweep_any(sweep, filter), &sweep);
        answers.note("sweep", &all);

        let axis = self.pose.rotation * samehit::Dir::X;
        if let Ok(flight) = Flight::new(body, self.motion, axis, self.spin) {
            answers.note("impact", scene.impact(flight, filter).as_slice());
        }
    }
}
