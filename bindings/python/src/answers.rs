//! What queries answer.

use pyo3::prelude::*;
use samehit::{Id, Manifold};

use crate::arrays::shaped;
use crate::numbers::Floats;
use crate::pose::Pose;

/// A class with fields that can be read, and a `repr` that shows them. It may name the method that
/// it is compared by, and the field that is its truth.
macro_rules! record {
    ($(#[$meta:meta])* $name:ident $(by $equal:ident)? $(is true if $truth:ident)? { $($(#[$doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        #[pyclass(module = "samehit", frozen, get_all )]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)+
        }

        #[pymethods]
        impl $name {
            fn __repr__(this: &Bound<Self>) -> PyResult<String> {
                $crate::answers::show(this.as_any(), &[$(stringify!($field)),+])
            }

            $(fn __eq__(&self, other: &Self) -> bool {
                self.$equal(other)
            })?

            $(fn __bool__(&self) -> bool {
                self.$truth
            })?
        }
    };
}
pub(crate) use record;

pub fn show(record: &Bound<PyAny>, fields: &[&str]) -> PyResult<String> {
    let shown =
        fields.iter().map(|&field| Ok(format!("{field}={}", record.getattr(field)?.repr()?)));
    Ok(format!(
        "{}({})",
        record.get_type().name()?,
        shown.collect::<PyResult<Vec<_>>>()?.join(", ")
    ))
}

/// A kind of hit: the fields that all have, and its own with their values.
macro_rules! hit {
    ($(#[$meta:meta])* $name:ident from $hit:ident { $($(#[$doc:meta])* $field:ident: $type:ty = $value:expr,)+ }) => {
        record! {
            $(#[$meta])*
            #[derive(PartialEq)]
            $name by eq {
                /// The collider.
                id: u32,
                $($(#[$doc])* $field: $type,)+
                /// On the collider.
                point: Floats,
                /// From the collider toward the query.
                normal: Floats,
                /// Which part, point or cell it is on.
                part: Option<u32>,
                /// Which triangle it is on, numbered as they were given.
                triangle: Option<u32>,
                material: u16,
                started_inside: bool,
                /// Whether a search ran out, and the answer is a cautious one.
                marked: bool,
            }
        }

        impl From<samehit::$name> for $name {
            fn from($hit: samehit::$name) -> Self {
                Self {
                    id: $hit.id.0,
                    $($field: $value,)+
                    point: $hit.point.into(),
                    normal: $hit.normal.into(),
                    part: $hit.part,
                    triangle: $hit.triangle,
                    material: $hit.material,
                    started_inside: $hit.status.started_inside(),
                    marked: $hit.status.is_marked(),
                }
            }
        }
    };
}

hit! {
    /// Where a ray meets a collider.
    RayHit from hit {
        distance: f64 = hit.distance.to_f64(),
        fraction: f64 = hit.fraction.to_f64(),
        back_face: bool = hit.back_face,
    }
}

hit! {
    /// Where a moving shape stops.
    SweepHit from hit {
        distance: f64 = hit.distance.to_f64(),
        fraction: f64 = hit.fraction.to_f64(),
        /// Where to put the shape.
        position: Floats = hit.position.into(),
        /// How far along the normal it must move to get out, if it started inside.
        depth: f64 = hit.depth.to_f64(),
    }
}

hit! {
    /// Where a shape that moves and turns stops.
    Impact from hit {
        fraction: f64 = hit.fraction.to_f64(),
        pose: Pose = Pose(hit.pose),
        depth: f64 = hit.depth.to_f64(),
    }
}

hit! {
    /// How near a shape or a point is to a collider.
    Proximity from hit {
        /// The gap, or minus the depth.
        distance: f64 = hit.distance.to_f64(),
        query_point: Floats = hit.query_point.into(),
    }
}

record! {
    /// Where two colliders touch, in one to four points.
    Contact {
        a: u32,
        b: u32,
        /// From `a` to `b`.
        normal: Floats,
        /// `(n, 3)`, on `a`.
        points: Py<PyAny>,
        /// The gap at each point, or minus the depth.
        distances: Floats,
    }
}

impl Contact {
    pub fn new(py: Python, manifold: &Manifold) -> PyResult<Self> {
        let (points, Id(a), Id(b)) = (manifold.points(), manifold.a, manifold.b);
        let distances = Floats(points.iter().map(|it| it.distance.to_f64()).collect());
        let places = points.iter().flat_map(|it| it.point.to_f64()).collect();
        Ok(Self {
            a,
            b,
            normal: manifold.normal.into(),
            points: shaped(py, places, &[points.len(), 3])?,
            distances,
        })
    }
}
