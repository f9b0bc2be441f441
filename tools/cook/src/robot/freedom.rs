//! Planar and floating joints, as chains of slides and turns with bare links between them.

use super::urdf::{Joint, JointKind, Link, Origin};
use crate::model::cross;

/// A joint that has several values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Freedom {
    Planar,
    Floating,
}

pub(super) const Z: [f64; 3] = [0.0, 0.0, 1.0];

impl Freedom {
    /// The chain that stands for `joint`, whose axis is a plane's normal. Its links go in `links`.
    pub fn chain(self, joint: &Joint, links: &mut Vec<Link>) -> Vec<Joint> {
        use JointKind::{Continuous, Prismatic};
        let (x, y) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
        let [first, second] = across(joint.axis);
        let values: &[_] = match self {
            Self::Planar => &[
                ("x", Prismatic, first),
                ("y", Prismatic, second),
                ("theta", Continuous, joint.axis),
            ],
            Self::Floating => &[
                ("x", Prismatic, x),
                ("y", Prismatic, y),
                ("z", Prismatic, Z),
                ("yaw", Continuous, Z),
                ("pitch", Continuous, y),
                ("roll", Continuous, x),
            ],
        };
        let (mut chain, mut parent, mut origin) = (Vec::new(), joint.parent.clone(), joint.origin);
        for &(value, kind, axis) in values {
            let name = format!("{}/{value}", joint.name);
            let is_last = chain.len() + 1 == values.len();
            let child = if is_last { joint.child.clone() } else { name.clone() };
            links.extend((!is_last).then(|| Link { name: child.clone(), collisions: Vec::new() }));
            let limits = [f64::NEG_INFINITY, f64::INFINITY];
            chain.push(Joint {
                name,
                kind,
                parent,
                child: child.clone(),
                origin,
                axis,
                limits,
                mimic: None,
            });
            (parent, origin) = (child, Origin::default());
        }
        chain
    }
}

/// Two directions in a plane. They are X and Y for Z, Y and Z for X, and Z and X for Y.
fn across(normal: [f64; 3]) -> [[f64; 3]; 2] {
    let main = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs())).unwrap_or(2);
    let next = [0, 1, 2].map(|axis| f64::from(axis == (main + 1) % 3));
    let second = cross(normal, next);
    [cross(second, normal), second]
}
