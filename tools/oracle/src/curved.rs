//! The greatest separation where a cylinder or a cone leaves no finite set of directions to try.

use crate::solid::{Form, Solid};
use crate::vector::{V, add, cross, scale, sub, unit};

const SAMPLES: u32 = 300;

/// Climbs from the best of many directions, and from `hint`. Apart, the separation has one peak.
pub fn greatest_separation(a: &Solid, b: &Solid, hint: Option<V<f64>>) -> f64 {
    let origin = b.place(&[0.0; 3]);
    let (reach_a, reach_b) = (a.extent(origin), b.extent(origin));
    let separation = |direction: &V<f64>| {
        let direction = unit(direction);
        -reach_a(&scale(&direction, &-1.0)) - reach_b(&direction)
    };
    let spiral = (0..SAMPLES).map(|index| {
        let (y, turn) = (
            1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(SAMPLES),
            2.399_963_229_728_653 * f64::from(index),
        );
        [(1.0 - y * y).sqrt() * turn.cos(), y, (1.0 - y * y).sqrt() * turn.sin()]
    });
    let crests = [a, b].into_iter().flat_map(ridges).map(|axis| crest(&axis, &separation));
    let mut samples: Vec<_> =
        spiral.chain(crests).map(|direction| (separation(&direction), direction)).collect();
    samples.sort_by(|first, second| second.0.total_cmp(&first.0));
    // A long, flat shape makes a narrow ridge, which a wide search follows to its top.
    let starts = [(samples[0].1, 4.0), (samples[0].1, 0.25), (samples[1].1, 0.25)].into_iter();
    let climb = |(start, width): (V<f64>, f64)| {
        let [across, along] = axes_around(&start);
        let at = |x: f64, y: f64| {
            separation(&add(&start, &add(&scale(&across, &x), &scale(&along, &y))))
        };
        peak(width, |x| peak(width, |y| at(x, y)).0).0.max(at(0.0, 0.0))
    };
    // Over a wide cap the peak is too sharp for any sample to find.
    let caps = [a, b].into_iter().filter(|solid| solid.is_curved());
    let caps = caps.flat_map(|solid| [1.0, -1.0].map(|up| solid.turn(&[0.0, up, 0.0])));
    let cap = caps.max_by(|first, second| separation(first).total_cmp(&separation(second)));
    let guesses = [hint, cap.filter(|cap| separation(cap) > samples[0].0)].into_iter().flatten();
    starts.chain(guesses.map(|guess| (unit(&guess), 0.05))).map(climb).fold(f64::MIN, f64::max)
}

fn axes_around(axis: &V<f64>) -> [V<f64>; 2] {
    let axis = unit(axis);
    let across =
        unit(&cross(&axis, if axis[0].abs() < 0.7 { &[1.0, 0.0, 0.0] } else { &[0.0, 1.0, 0.0] }));
    [across, cross(&axis, &across)]
}

/// The straight lines of a solid. The separation has a ridge at a right angle to each.
fn ridges(solid: &Solid) -> Vec<V<f64>> {
    let own = match &solid.form {
        Form::Polytope { points, edges, .. } => {
            edges.iter().map(|&[from, to]| sub(&points[to], &points[from])).collect()
        }
        _ => vec![[0.0, 1.0, 0.0]],
    };
    own.iter()
        .map(|line| solid.turn(line))
        .chain(solid.stroke)
        .filter(|line| *line != [0.0; 3])
        .collect()
}

/// The best direction at a right angle to `axis`.
fn crest(axis: &V<f64>, separation: &dyn Fn(&V<f64>) -> f64) -> V<f64> {
    const STRIDE: f64 = std::f64::consts::TAU / 48.0;
    let [across, along] = axes_around(axis);
    let at = |angle: f64| add(&scale(&across, &angle.cos()), &scale(&along, &angle.sin()));
    let value = |angle: f64| separation(&at(angle));
    let angles = (0..48).map(|index| f64::from(index) * STRIDE);
    let tops =
        angles.filter(|&angle| value(angle) >= value(angle - STRIDE).max(value(angle + STRIDE)));
    let peaks = tops.map(|rough| (peak(STRIDE, |angle| value(rough + angle)), rough));
    let best = peaks.max_by(|first, second| first.0.0.total_cmp(&second.0.0));
    at(best.map_or(0.0, |((_, angle), rough)| rough + angle))
}

/// The greatest value between `-width` and `width`, and where it is, by golden sections.
fn peak(width: f64, value: impl Fn(f64) -> f64) -> (f64, f64) {
    const SHARE: f64 = 0.618_033_988_749_894_9;
    let (mut from, mut to) = (-width, width);
    let mut inner = from + SHARE * (to - from);
    let mut best = value(inner);
    while (to - from).abs() > 1e-10 {
        let other = to + SHARE * (from - to);
        match value(other) {
            higher if higher > best => (from, to, inner, best) = (inner, from, other, higher),
            _ => (from, to) = (to, other),
        }
        // `inner` must be the point nearer `to`.
        if (inner - from).abs() < (inner - to).abs() {
            (from, to) = (to, from);
        }
    }
    (best, inner)
}
