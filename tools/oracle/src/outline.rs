//! An outline lies on its shape, and reaches as far as that does.

use std::f64::consts::PI;

use samehit::{Shape, Vec3};

use crate::check::bound;
use crate::distance::signed_distance;
use crate::solid::{Form, Solid};
use crate::vector::{dot, floats, length, sub};
use crate::{Arithmetic, Case, Fault};

const SIDES: u32 = 16;
/// How many segments are measured. The distance to a curved solid is a search.
const SAMPLES: usize = 5;

/// Checks the outline of a case's target.
///
/// # Errors
/// The first broken promise.
pub fn check_outline(case: &Case) -> Result<(), Fault> {
    let (placed, mut segments) = (case.placed(), Vec::new());
    placed.outline(SIDES, |ends| segments.push(ends));
    let (solids, allowed) = (Solid::all(&placed), f64::from(bound(&[placed.shape()])));
    let off_surface = |point: Vec3| {
        let to = |solid| signed_distance(&Solid::point(point), solid, None, Arithmetic::Float);
        solids.iter().map(to).map(f64::abs).fold(f64::INFINITY, f64::min)
    };

    let first = case.motion.x.to_bits().unsigned_abs() as usize % segments.len().max(1);
    let stride = segments.len() / SAMPLES + 1;
    for &[a, b] in segments.iter().cycle().skip(first).step_by(stride).take(SAMPLES) {
        let chord = length(&floats((b - a).to_bits()));
        let sag = chord / 2.0 * (PI / f64::from(2 * SIDES)).tan();
        for (point, allowed) in [(a, allowed), (b, allowed), (a + (b - a) / 2, allowed + sag + 2.0)]
        {
            let off = off_surface(point);
            if off > allowed {
                return Err(Fault(format!("{point} on {a} to {b} is {off} steps off the surface")));
            }
        }
    }

    if matches!(placed.shape(), Shape::Plane(_)) {
        return Ok(());
    }
    let (origin, way) = (floats(placed.pose().position.to_bits()), case.spin.0.to_bits());
    let way = floats(way).map(|along| along / f64::from(1 << 30));
    let along = |end: &Vec3| dot(&sub(&floats(end.to_bits()), &origin), &way);
    let drawn = segments.iter().flatten().map(along).fold(f64::MIN, f64::max);
    for solid in &solids {
        let sag = match &solid.form {
            Form::Circles(circles) => circles[0][1] * (1.0 - (PI / f64::from(SIDES)).cos()),
            Form::Polytope { .. } | Form::HalfSpace(_) => 0.0,
        };
        let short = solid.extent(origin)(&way) - drawn;
        if short > allowed + sag {
            return Err(Fault(format!("the outline ends {short} steps short of a piece's core")));
        }
    }
    Ok(())
}
