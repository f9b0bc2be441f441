//! The elements that place a COLLADA node within its parent.

use super::number;
use crate::error::{Result, refuse};
use crate::model::cross;
use crate::read::affine::{Affine, dot};
use crate::xml::Element;

const UNTURNED: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// A node's transforms together. The last one written is the first to apply.
pub(super) fn of_node(node: &Element) -> Result<Affine> {
    node.children.iter().try_fold(Affine::IDENTITY, |outer, child| {
        let own = transform(child).map_err(|error| error.at_line(child.line))?;
        Ok(own.map_or(outer, |own| outer.compose(&own)))
    })
}

/// The transform that an element stands for, if it is one.
pub(super) fn transform(element: &Element) -> Result<Option<Affine>> {
    Ok(Some(match element.name.as_str() {
        "matrix" | "bind_shape_matrix" => Affine::from_rows(floats(element)?),
        "translate" => Affine::from_parts(floats(element)?, UNTURNED, [1.0; 3]),
        "scale" => Affine::from_parts([0.0; 3], UNTURNED, floats(element)?),
        "rotate" => {
            let [x, y, z, degrees] = floats(element)?;
            // Exporters write no turn as one of 0 degrees about no axis.
            unit([x, y, z]).map_or(Affine::IDENTITY, |axis| rotation(axis, degrees))
        }
        "lookat" => {
            let numbers: [f64; 9] = floats(element)?;
            let [eye, target, up] = [0, 3, 6].map(|at| [0, 1, 2].map(|axis| numbers[at + axis]));
            let back = unit([0, 1, 2].map(|axis| eye[axis] - target[axis]));
            let Some((back, right)) = back.and_then(|back| Some((back, unit(cross(up, back))?)))
            else {
                refuse!("<lookat> has its target at the eye, or straight up from it");
            };
            Affine([right, cross(back, right), back, eye])
        }
        "skew" if floats::<7>(element)?[0] == 0.0 => Affine::IDENTITY,
        "skew" => refuse!("<skew> is not supported; export with the transforms as matrices"),
        _ => return Ok(None),
    }))
}

/// Rodrigues' formula. `libm` gives the same bits everywhere, and quarter turns are exact.
fn rotation(axis: [f64; 3], degrees: f64) -> Affine {
    let (sine, cosine) = match degrees.rem_euclid(360.0) {
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        270.0 => (-1.0, 0.0),
        other => libm::sincos(other.to_radians()),
    };
    let turned = |from: [f64; 3]| {
        let (across, along) = (cross(axis, from), dot(axis, from) * (1.0 - cosine));
        [0, 1, 2].map(|at| from[at] * cosine + across[at] * sine + axis[at] * along)
    };
    let [i, j, k, origin] = Affine::IDENTITY.0;
    Affine([turned(i), turned(j), turned(k), origin])
}

fn unit(vector: [f64; 3]) -> Option<[f64; 3]> {
    let length = libm::sqrt(dot(vector, vector));
    (length > 0.0).then(|| vector.map(|along| along / length))
}

fn floats<const N: usize>(element: &Element) -> Result<[f64; N]> {
    let float = |word: &str| number(word).map(|number| number.approximate());
    let floats = element.text.split_whitespace().map(float).collect::<Result<Vec<f64>>>()?;
    match floats.as_slice().try_into() {
        Ok(floats) => Ok(floats),
        Err(_) => refuse!("<{}> has {} numbers, where {N} are needed", element.name, floats.len()),
    }
}
