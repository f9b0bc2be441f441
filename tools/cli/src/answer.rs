//! The library's results as JSON. An `f64` holds each fixed-point value exactly, and prints with
//! enough digits to read back to the same bits.

use samehit::{Id, Impact, Manifold, Proximity, RayHit, SweepHit, Unit, Vec3};
use serde_json::{Value, json};

/// The fields that every kind of hit has.
macro_rules! hit {
    ($hit:ident, $distance:expr, $($key:literal: $value:expr),*) => {{
        let fields = json!({
            "id": $hit.id.0,
            "distance": $distance.to_f64(),
            "point": $hit.point.to_f64(),
            "normal": $hit.normal.to_f64(),
            "started_inside": $hit.status.started_inside(),
            "marked": $hit.status.is_marked(),
            "part": $hit.part,
            "triangle": $hit.triangle,
            "material": $hit.triangle.map(|_| $hit.material),
            $($key: $value),*
        });
        without_nulls(fields)
    }};
}

pub fn ray_hit(hit: &RayHit) -> Value {
    hit!(hit, hit.distance,
        "fraction": hit.fraction.to_f64(),
        "barycentrics": hit.barycentrics.map(|weights| weights.map(Unit::to_f64)),
        "back_face": hit.barycentrics.map(|_| hit.back_face)
    )
}

pub fn sweep_hit(hit: &SweepHit) -> Value {
    hit!(hit, hit.distance,
        "fraction": hit.fraction.to_f64(),
        "position": hit.position.to_f64(),
        "query_part": hit.query_part,
        "surface_normal": hit.surface_normal.to_f64(),
        "depth": hit.status.started_inside().then(|| hit.depth.to_f64()),
        "barycentrics": hit.barycentrics.map(|weights| weights.map(Unit::to_f64)),
        "back_face": hit.barycentrics.map(|_| hit.back_face)
    )
}

pub fn proximity(hit: &Proximity) -> Value {
    hit!(hit, hit.distance, "query_point": hit.query_point.to_f64(), "query_part": hit.query_part)
}

/// The distance is how far the body has come from `start`.
pub fn impact(hit: &Impact, start: Vec3) -> Value {
    hit!(hit, hit.pose.position.distance(start),
        "fraction": hit.fraction.to_f64(),
        "position": hit.pose.position.to_f64(),
        "rotation": hit.pose.rotation.to_f64(),
        "depth": hit.status.started_inside().then(|| hit.depth.to_f64()),
        "query_part": hit.query_part
    )
}

/// `b` is the second collider's id, if it has one.
pub fn manifold<B>(manifold: &Manifold<Id, B>, b: Option<Id>) -> Value {
    let points = manifold.points().iter().map(|contact| {
        let (point, distance) = (contact.point.to_f64(), contact.distance.to_f64());
        json!({"point": point, "distance": distance, "feature": contact.feature})
    });
    without_nulls(json!({
        "a": manifold.a.0,
        "b": b.map(|id| id.0),
        "normal": manifold.normal.to_f64(),
        "points": points.collect::<Value>(),
        "marked": manifold.status.is_marked(),
        "part_a": manifold.piece_a.part,
        "triangle_a": manifold.piece_a.triangle,
        "material_a": manifold.piece_a.triangle.map(|_| manifold.piece_a.material),
        "part_b": manifold.piece_b.part,
        "triangle_b": manifold.piece_b.triangle,
        "material_b": manifold.piece_b.triangle.map(|_| manifold.piece_b.material),
    }))
}

/// Leaves out the fields that do not apply.
pub fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
