//! The promises, each as a comparison of an answer with the references.

use std::collections::BTreeMap;
use std::fmt;

use samehit::{
    Dir, Flight, Manifold, Placed, Pose, Ray, RayHit, Real, Shape, Status, Sweep, SweepHit, Unit,
    Vec3,
};

use crate::Case;
use crate::distance::{least_width, separation, signed_distance};
use crate::solid::{Arithmetic, Form, Frame, Solid};
use crate::vector::{V, add, cross, dot, floats, length, scale, sub, unit};

/// What `f64` can be off by, in steps. It is only allowed where a promise is about a sign.
const FLOAT_ERROR: f64 = 1e-3;
/// Room for any case's hits: pieces of the target times pieces of the query.
const ROOM: usize = 64;

/// A broken promise.
pub struct Fault(pub(crate) String);

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(Fault(format!($($message)+)));
        }
    };
}

/// A length that a promise bounds by E.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// A reported gap or depth against the true one.
    Distance,
    /// A reported gap against the separation along the reported normal.
    Separation,
    /// A reported point against its shape.
    Point,
    /// The gap between shapes that were said to overlap, or that a ray was said to hit.
    FalseTouch,
    /// How deep a ray or a mover got into a piece before it was stopped, if it was.
    Entered,
    /// The gap where a mover was stopped.
    StopGap,
}

/// What a checker has seen.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The largest of each measure in steps, by its bound E.
    pub worst: BTreeMap<(u32, Measure), f64>,
    /// Answers that found a touch or a hit.
    pub hits: u64,
    /// Answers that did not.
    pub misses: u64,
    /// Answers that were marked.
    pub marked: u64,
}

/// Checks cases and keeps a tally.
pub struct Checker {
    arithmetic: Arithmetic,
    bound: u32,
    /// What it has seen so far.
    pub tally: Tally,
}

fn steps(length: Real) -> f64 {
    length.to_bits().into()
}

fn direction(normal: Dir) -> V<f64> {
    floats(normal.to_bits())
}

fn share(fraction: Unit) -> f64 {
    f64::from(fraction.to_bits()) / f64::from(1 << 30)
}

fn numbered(solids: &[Solid], number: Option<u32>) -> Result<&Solid, Fault> {
    solids
        .iter()
        .find(|solid| solid.number == number)
        .ok_or(Fault(format!("there is no piece {number:?}")))
}

fn is_surface(shape: Shape<'_>) -> bool {
    matches!(shape, Shape::Mesh(_) | Shape::Heightfield(_))
}

/// The front normal of a triangle.
fn front(triangle: &Solid) -> V<f64> {
    let Form::Polytope { points, .. } = &triangle.form else { panic!("not a triangle") };
    unit(&triangle.turn(&cross(&sub(&points[1], &points[0]), &sub(&points[2], &points[0]))))
}

/// E for these shapes.
pub(crate) fn bound(shapes: &[Shape<'_>]) -> u32 {
    let reach = |solid: &Solid| match &solid.form {
        Form::Polytope { points, .. } => {
            points.iter().map(|point| length(&solid.place(point))).fold(0.0, f64::max)
        }
        Form::Circles(circles) => {
            length(&solid.place(&[0.0; 3])) + circles[0][0].hypot(circles[0][1])
        }
        Form::HalfSpace(_) => f64::INFINITY,
    };
    let solids = shapes
        .iter()
        .flat_map(|&shape| Solid::all(&Placed::new(shape, Pose::IDENTITY).expect("a valid shape")));
    if solids.map(|solid| reach(&solid) + solid.radius).all(|reach| reach <= 1000.0 * 65536.0) {
        4
    } else {
        16
    }
}

impl Checker {
    /// A checker that has seen nothing.
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self { arithmetic, bound: 4, tally: Tally::default() }
    }

    /// Every query that the case's shapes allow.
    pub fn everything(&mut self, case: &Case) -> Result<(), Fault> {
        self.ray(case)?;
        self.proximity(case)?;
        self.contacts(case)?;
        self.sweep(case)?;
        self.impact(case)
    }

    fn start(&mut self, case: &Case) -> (Vec<Solid>, Vec<Solid>) {
        self.bound = bound(&[case.placed().shape(), case.body().shape()]);
        (Solid::all(&case.body()), Solid::all(&case.placed()))
    }

    fn error(&self) -> f64 {
        self.bound.into()
    }

    fn truth(&self, a: &Solid, b: &Solid, hint: Option<Dir>) -> f64 {
        signed_distance(a, b, hint.map(direction), self.arithmetic)
    }

    fn count(&mut self, is_hit: bool) {
        *if is_hit { &mut self.tally.hits } else { &mut self.tally.misses } += 1;
    }

    fn measure(
        &mut self,
        measure: Measure,
        value: f64,
        about: &dyn fmt::Debug,
    ) -> Result<(), Fault> {
        require!(
            value <= self.error(),
            "{measure:?} is {value} steps, more than {}: {about:?}",
            self.bound
        );
        let worst = self.tally.worst.entry((self.bound, measure)).or_default();
        *worst = worst.max(value);
        Ok(())
    }

    fn on_surface(
        &mut self,
        point: Vec3,
        solid: &Solid,
        normal: Dir,
        about: &dyn fmt::Debug,
    ) -> Result<(), Fault> {
        let size = length(&direction(normal)) / f64::from(1 << 30);
        require!((size - 1.0).abs() <= 2f64.powi(-28), "the normal's length is {size}: {about:?}");
        self.measure(Measure::Point, self.truth(&Solid::point(point), solid, Some(normal)), about)
    }

    /// Counts a marked answer, which only curves may cause.
    fn is_marked(&mut self, marked: bool, a: &Solid, b: &Solid) -> Result<bool, Fault> {
        require!(
            !marked || a.is_curved() || b.is_curved(),
            "an answer for two polytopes is marked"
        );
        self.tally.marked += u64::from(marked);
        Ok(marked)
    }

    /// Compares a gap along a normal with the truth. A depth with a curve may be off by 0.1% more.
    fn gap(
        &mut self,
        (a, b): (&Solid, &Solid),
        gap: f64,
        normal: Dir,
        truth: f64,
        about: &dyn fmt::Debug,
    ) -> Result<(), Fault> {
        let allowed = if a.is_curved() || b.is_curved() { (-truth / 1000.0).max(0.0) } else { 0.0 };
        self.measure(Measure::Distance, (gap - truth).abs() - allowed, &(truth, about))?;
        if let Form::HalfSpace(up) = &b.form {
            let off = length(&sub(&unit(&b.turn(up)), &unit(&direction(normal))));
            require!(off < 1e-8, "the normal is {off} from the plane's: {about:?}");
            return Ok(());
        }
        self.measure(Measure::Separation, (separation(a, b, &direction(normal)) - gap).abs(), about)
    }

    /// Signed distance and overlap.
    pub fn proximity(&mut self, case: &Case) -> Result<(), Fault> {
        let ((queries, targets), placed, body) = (self.start(case), case.placed(), case.body());
        let near = placed.nearest(body, Real::MAX).ok_or(Fault("no proximity".into()))?;
        let pairs = queries.iter().flat_map(|a| targets.iter().map(move |b| (a, b)));
        let truth =
            pairs.map(|(a, b)| self.truth(a, b, Some(near.normal))).fold(f64::MAX, f64::min);
        let (a, b) = (
            numbered(&queries, near.query_part)?,
            numbered(&targets, near.part.or(near.triangle))?,
        );
        if self.is_marked(near.status.is_marked(), a, b)? {
            require!(
                steps(near.distance) <= truth + self.error(),
                "a marked answer is not cautious: {near:?}"
            );
        } else {
            self.gap((a, b), steps(near.distance), near.normal, truth, &near)?;
            self.on_surface(near.query_point, a, -near.normal, &near)?;
            self.on_surface(near.point, b, near.normal, &near)?;
        }
        require!(
            placed.nearest(body, near.distance) == Some(near),
            "the reach changed the answer {near:?}"
        );
        require!(
            placed.nearest(body, near.distance - Real::STEP).is_none(),
            "an answer lies past the reach"
        );
        let overlaps = placed.overlaps(body);
        self.count(overlaps);
        // Where `f64` cannot tell the sign, big rationals do.
        let is_apart =
            |a| targets.iter().all(|b| signed_distance(a, b, None, Arithmetic::Exact) > 0.0);
        require!(
            overlaps || truth > FLOAT_ERROR || queries.iter().all(is_apart),
            "no overlap at a gap of {truth}"
        );
        self.measure(Measure::FalseTouch, if overlaps { truth } else { 0.0 }, &near)
    }

    /// Manifolds.
    pub fn contacts(&mut self, case: &Case) -> Result<(), Fault> {
        let ((queries, targets), placed, margin) =
            (self.start(case), case.placed(), steps(case.margin));
        let mut buffer = [Manifold::EMPTY; ROOM];
        let found = placed.contacts_with(case.body(), case.margin, &mut buffer);
        self.count(!found.is_empty());
        let has_surface = is_surface(placed.shape()) || is_surface(case.body().shape());
        for (a, b) in queries.iter().flat_map(|a| targets.iter().map(move |b| (a, b))) {
            let number = |piece: samehit::PieceId| piece.part.or(piece.triangle);
            let manifold = found.iter().find(|manifold| {
                (number(manifold.piece_b), number(manifold.piece_a)) == (a.number, b.number)
            });
            let truth = self.truth(a, b, manifold.map(|manifold| manifold.normal));
            let Some(manifold) = manifold else {
                let mut others = found.iter().filter_map(|other| {
                    let [query, target] = [other.piece_b, other.piece_a].map(number);
                    let (query, target) =
                        (numbered(&queries, query).ok()?, numbered(&targets, target).ok()?);
                    let normal = direction(other.normal);
                    if is_surface(placed.shape()) {
                        (query.number == a.number).then(|| self.covers([a, target, b], normal))
                    } else {
                        let is_covered = || self.covers([b, query, a], scale(&normal, &-1.0));
                        (has_surface && target.number == b.number).then(is_covered)
                    }
                });
                if truth < margin && !others.any(|covers| covers) {
                    self.measure(Measure::Distance, margin - truth, &"a missing manifold")?;
                }
                continue;
            };
            if self.is_marked(manifold.status.is_marked(), a, b)? {
                continue;
            }
            self.measure(Measure::Distance, truth - margin, manifold)?;
            let points = manifold.points();
            require!(
                !points.is_empty() && points.is_sorted_by(|p, q| p.feature < q.feature),
                "bad features: {manifold:?}"
            );
            for contact in points {
                require!(
                    contact.distance <= case.margin,
                    "a point lies past the margin: {manifold:?}"
                );
                self.on_surface(contact.point, b, manifold.normal, manifold)?;
            }
            // At an inner edge the normal is the face's, and the depths are along it.
            if !has_surface {
                let least =
                    points.iter().map(|contact| steps(contact.distance)).fold(f64::MAX, f64::min);
                self.gap((a, b), least, manifold.normal, truth, manifold)?;
            }
        }
        Ok(())
    }

    /// Whether a contact of `body` on `cover` excuses that none is reported on the triangle `hidden`.
    /// It must be as deep. If the body touches the face of `hidden`, that must also lie behind its plane.
    fn covers(&self, [body, cover, hidden]: [&Solid; 3], normal: V<f64>) -> bool {
        let [depth, hidden_depth] = [cover, hidden].map(|it| -self.truth(body, it, None));
        let slack = 4.0 + 2.0 * self.error();
        let is_on_face = [1.0, -1.0].iter().any(|side| {
            separation(body, hidden, &scale(&front(hidden), side)) > -hidden_depth - FLOAT_ERROR
        });
        depth + slack >= hidden_depth
            && (!is_on_face || -separation(body, hidden, &normal) <= depth + slack)
    }

    /// At a seam the way out is along the triangle's face, and just as long as it must be.
    fn leaves_by_face(
        &mut self,
        a: &Solid,
        b: &Solid,
        start: Pose,
        hit: &SweepHit<()>,
    ) -> Result<(), Fault> {
        let normal = unit(&direction(hit.normal));
        require!(length(&cross(&normal, &front(b))) < 1e-7, "it is not the way out: {hit:?}");
        let Frame(position, rotation) = start.into();
        let moved = a.posed(Frame(add(&position, &scale(&normal, &steps(hit.depth))), rotation));
        self.measure(Measure::StopGap, self.truth(&moved, b, Some(hit.normal)).abs(), hit)
    }

    /// Raycasts.
    pub fn ray(&mut self, case: &Case) -> Result<(), Fault> {
        let (placed, [from, to]) = (case.placed(), case.ray);
        self.bound = bound(&[placed.shape()]);
        let (ray, mut buffer) = (Ray::between(from, to), [RayHit::EMPTY; ROOM]);
        let hits = placed.raycast_all(ray, &mut buffer);
        self.count(!hits.is_empty());
        require!(
            placed.raycast(ray) == hits.first().copied(),
            "the closest is not the first of {hits:?}"
        );
        require!(placed.raycast_any(ray) != hits.is_empty(), "any disagrees with {hits:?}");
        require!(
            placed.raycast_any(Ray::between(to, from)) != hits.is_empty(),
            "the way back disagrees with {hits:?}"
        );
        let (start, span) = (Solid::point(from), floats((to - from).to_bits()));
        for solid in &Solid::all(&placed) {
            let hit = hits.iter().find(|hit| hit.part.or(hit.triangle) == solid.number);
            let is_lattice = [Dir::X, Dir::Y].iter().all(|&axis| {
                solid.turn(&direction(axis)).iter().filter(|&&part| part != 0.0).count() == 1
            });
            let is_exact = solid.is_bare_triangle() && solid.frames.len() == 1 && is_lattice;
            let arithmetic = if is_exact { Arithmetic::Exact } else { self.arithmetic };
            let gap_until = |share: f64| {
                signed_distance(
                    &start.swept(scale(&span, &share)),
                    solid,
                    hit.map(|hit| direction(hit.normal)),
                    arithmetic,
                )
            };
            require!(
                !is_exact || hit.is_some() == (gap_until(1.0) <= 0.0),
                "the gap is {} but the hit is {hit:?}",
                gap_until(1.0)
            );
            let Some(hit) = hit else {
                self.measure(Measure::Entered, -gap_until(1.0), &"a miss")?;
                continue;
            };
            if self.is_marked(hit.status.is_marked(), solid, solid)? {
                continue;
            }
            self.on_surface(hit.point, solid, hit.normal, hit)?;
            let (along, whole) = (steps(hit.distance), length(&span));
            let at = add(&floats(from.to_bits()), &scale(&span, &(along / whole.max(1.0))));
            self.measure(Measure::Point, length(&sub(&at, &floats(hit.point.to_bits()))), hit)?;
            require!(
                (share(hit.fraction) * whole - along).abs() <= 1.6,
                "the fraction and the distance disagree: {hit:?}"
            );
            let depth = -gap_until(0.0);
            require!(
                !hit.status.started_inside() || (along == 0.0 && depth > -self.error()),
                "it did not start inside: {hit:?}"
            );
            if !hit.status.started_inside() {
                self.measure(Measure::Entered, -gap_until(along / whole.max(1.0)), hit)?;
            }
            if is_exact {
                // Dyadic shares keep the products exact.
                let nearly = |steps: f64| {
                    ((along + steps) / whole.max(1.0) * 2f64.powi(20)).clamp(0.0, 2f64.powi(20))
                };
                let (before, after) =
                    (nearly(-0.51).floor() / 2f64.powi(20), nearly(0.51).ceil() / 2f64.powi(20));
                require!(
                    (before == 0.0 || gap_until(before) > 0.0) && gap_until(after) <= 0.0,
                    "it is not the first meeting: {hit:?}"
                );
            }
            self.barycentrics(hit.barycentrics, hit.point, solid, hit)?;
            if let (Form::Polytope { points, .. }, true) = (&solid.form, is_exact) {
                let front =
                    solid.turn(&cross(&sub(&points[1], &points[0]), &sub(&points[2], &points[0])));
                let lean = dot(&front, &span) / (length(&front) * whole);
                require!(
                    lean.is_nan() || lean.abs() < 1e-4 || hit.back_face == (lean > 0.0),
                    "the wrong face: {hit:?}"
                );
            }
        }
        Ok(())
    }

    fn barycentrics(
        &mut self,
        weights: Option<[Unit; 3]>,
        point: Vec3,
        solid: &Solid,
        about: &dyn fmt::Debug,
    ) -> Result<(), Fault> {
        let (Form::Polytope { points, .. }, true) = (&solid.form, solid.is_bare_triangle()) else {
            return Ok(());
        };
        let weights = weights.ok_or(Fault(format!("no barycentrics: {about:?}")))?;
        let is_mean = weights.iter().all(|&weight| weight >= Unit::ZERO)
            && weights.into_iter().sum::<Unit>() == Unit::ONE;
        require!(is_mean, "the weights are not a mean: {about:?}");
        let mean =
            (0..3).fold([0.0; 3], |sum, i| add(&sum, &scale(&points[i], &share(weights[i]))));
        self.measure(
            Measure::Point,
            length(&sub(&solid.place(&mean), &floats(point.to_bits()))),
            &("barycentrics", about),
        )
    }

    /// Sweeps, if the query can move.
    pub fn sweep(&mut self, case: &Case) -> Result<(), Fault> {
        let ((movers, targets), placed, start) = (self.start(case), case.placed(), case.query.1);
        let Ok(sweep) = Sweep::new(case.body(), case.motion) else { return Ok(()) };
        let mut buffer = [SweepHit::EMPTY; ROOM];
        let hits = placed.sweep_all(sweep, &mut buffer);
        self.count(!hits.is_empty());
        require!(
            placed.sweep(sweep) == hits.first().copied(),
            "the closest is not the first of {hits:?}"
        );
        require!(placed.sweep_any(sweep) != hits.is_empty(), "any disagrees with {hits:?}");
        let motion = floats((sweep.end() - start.position).to_bits());
        for (a, b) in movers.iter().flat_map(|a| targets.iter().map(move |b| (a, b))) {
            let hit = hits
                .iter()
                .find(|hit| (hit.query_part, hit.part.or(hit.triangle)) == (a.number, b.number));
            let (width, hint) = (least_width(a) - 4.0 * self.error(), hit.map(|hit| hit.normal));
            let swept = self.truth(&a.swept(motion), b, hint);
            let Some(hit) = hit else {
                require!(
                    width > -FLOAT_ERROR || swept > 0.0,
                    "a thin mover passed at a gap of {swept}"
                );
                self.measure(Measure::Entered, -swept, &"a miss")?;
                continue;
            };
            if self.is_marked(hit.status.is_marked(), a, b)? {
                continue;
            }
            require!(width < FLOAT_ERROR || swept < 0.0, "it snagged at a gap of {swept}: {hit:?}");
            self.measure(Measure::FalseTouch, swept, hit)?;
            let at_start = self.truth(a, b, hint);
            if hit.status.started_inside() {
                require!(
                    at_start < 0.0 && hit.position == start.position && hit.distance == Real::ZERO,
                    "it did not start inside: {hit:?}"
                );
                match self.gap((a, b), -steps(hit.depth), hit.normal, at_start, hit) {
                    Err(_) if is_surface(placed.shape()) => {
                        self.leaves_by_face(a, b, start, hit)?
                    }
                    verdict => verdict?,
                }
                continue;
            }
            let (stopped, travelled) = (
                a.posed(Pose { position: hit.position, ..start }),
                floats((hit.position - start.position).to_bits()),
            );
            let gap = self.truth(&stopped, b, hint);
            require!(
                gap >= -FLOAT_ERROR || hit.position == start.position,
                "it stopped at a gap of {gap}: {hit:?}"
            );
            self.measure(Measure::StopGap, gap, hit)?;
            self.measure(Measure::Entered, -self.truth(&a.swept(travelled), b, hint), hit)?;
            let along = scale(&motion, &(steps(hit.distance) / length(&motion).max(1.0)));
            self.measure(Measure::Point, length(&sub(&along, &travelled)), &("position", hit))?;
            self.on_surface(hit.point, b, hit.normal, hit)?;
            self.barycentrics(hit.barycentrics, hit.point, b, hit)?;
            if !matches!(b.form, Form::HalfSpace(_)) {
                self.measure(
                    Measure::Separation,
                    gap - separation(&stopped, b, &direction(hit.normal)),
                    hit,
                )?;
            }
        }
        Ok(())
    }

    /// Continuous collision with spin, by sampling the flight up to the impact.
    pub fn impact(&mut self, case: &Case) -> Result<(), Fault> {
        const SAMPLES: u32 = 12;
        let ((movers, targets), start, (axis, spin)) = (self.start(case), case.query.1, case.spin);
        let Ok(flight) = Flight::new(case.body(), case.motion, axis, spin) else { return Ok(()) };
        if flight.pose_at(Unit::ONE).position != start.position + case.motion {
            return Ok(());
        }
        let impact = case.placed().impact(flight);
        self.count(impact.is_some());
        let least_gap = |place: &dyn Fn(&Solid) -> Solid| {
            let pairs =
                movers.iter().map(place).flat_map(|a| targets.iter().map(move |b| (a.clone(), b)));
            pairs
                .map(|(a, b)| {
                    signed_distance(
                        &a,
                        b,
                        impact.map(|impact| direction(impact.normal)),
                        Arithmetic::Float,
                    )
                })
                .fold(f64::MAX, f64::min)
        };
        let at = |time: f64| {
            let half = std::f64::consts::PI * time * spin.to_bits() as f64 / 2f64.powi(32);
            let [x, y, z] = scale(&unit(&direction(axis)), &half.sin());
            let position = add(
                &floats(start.position.to_bits()),
                &scale(&floats(case.motion.to_bits()), &time),
            );
            least_gap(&|solid| {
                let mut solid = solid.posed(Pose::from(start.rotation));
                solid.frames.push(Frame(position, [x, y, z, half.cos()]));
                solid
            })
        };
        // The fraction is rounded, so the last sample is just before it.
        let until = impact.map_or(1.0, |impact| share(impact.fraction - Unit::STEP));
        let samples: Vec<f64> = (0..=SAMPLES)
            .filter(|_| until >= 0.0)
            .map(|sample| at(until * f64::from(sample) / f64::from(SAMPLES)))
            .collect();
        let stop_gap = impact
            .filter(|impact| impact.status == Status::Plain)
            .map(|impact| least_gap(&|solid| solid.posed(impact.pose)));
        let at_start = at(0.0);
        samples.into_iter().try_for_each(|gap| self.measure(Measure::Entered, -gap, &impact))?;
        let status = impact.map(|impact| impact.status);
        require!(
            status != Some(Status::StartedInside) || at_start < 0.0,
            "it did not start inside: {impact:?}"
        );
        self.tally.marked += u64::from(status == Some(Status::Marked));
        stop_gap.map_or(Ok(()), |gap| self.measure(Measure::StopGap, gap, &impact))
    }
}
