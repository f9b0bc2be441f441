//! The rules that cooked bytes must keep, whoever wrote them.
//!
//! They are local: they prove every index in range, every point in the world and every face a
//! flat polygon with a true normal, which is what keeps queries total. They do not prove that the
//! faces close up into one convex surface, so forged bytes can still get wrong answers.

use super::layout::{self, Counts};
use super::{Hull, width};
use crate::cooked::{self, Kind};
use crate::feature::HullOn;
use crate::{Aabb, CookedError, Error, Real};

fn is_well_formed(hull: Hull) -> bool {
    // Each rule relies on those before it.
    has_its_tables(hull)
        && vertices_are_sound(hull)
        && search_is_sound(hull)
        && faces_are_sound(hull)
        && (0..hull.edge_count()).all(|edge| edge_is_sound(hull, edge))
}

fn has_its_tables(hull: Hull) -> bool {
    let Counts { vertices, edges, .. } = hull.layout().counts;
    let edges_fit = match vertices {
        0 => false,
        1 | 2 => edges == vertices - 1,
        _ => (vertices..=3 * vertices - 6).contains(&edges),
    };
    edges_fit
        && hull.vertex_count() <= Hull::MAX_VERTICES
        && hull.layout().size() == hull.bytes.len()
        && cooked::u8_at(hull.bytes, layout::FLAGS) & !layout::KNOWN_FLAGS == 0
        && hull.least_width() <= u32::from(width::WIDE)
}

fn vertices_are_sound(hull: Hull) -> bool {
    hull.vertices().all(|vertex| vertex.is_in_world())
        && hull.vertices().is_sorted_by(|a, b| a.to_bits() < b.to_bits())
        && hull.bounds() == Aabb::from_points(hull.vertices())
        && hull.reach() == hull.derive_reach()
        && hull.key() == hull.derive_key()
}

/// Whether `count` runs of at least `shortest` entries each fill a table of `total` entries.
fn runs_fill(
    run: impl Fn(u32) -> core::ops::Range<usize>,
    count: u32,
    shortest: usize,
    total: usize,
) -> bool {
    (0..count).all(|number| run(number).len() >= shortest)
        && (0..count).map(|number| run(number).len()).sum::<usize>() == total
        && run(0).start == 0
}

fn search_is_sound(hull: Hull) -> bool {
    let (layout, vertices) = (hull.layout(), hull.vertex_count());
    let fan = |vertex| hull.run(layout.fans(), vertex);
    let Some(bytes) = hull.bytes.get(layout.starts()) else { return false };
    let mut starts = bytes.chunks(layout.index_size().max(1)).map(layout::index);
    starts.all(|start| start < layout.counts.vertices)
        && runs_fill(fan, vertices, usize::from(vertices > 1), 2 * layout.counts.edges)
        && (0..vertices).flat_map(|vertex| hull.neighbours(vertex)).all(|other| other < vertices)
}

fn faces_are_sound(hull: Hull) -> bool {
    let (layout, faces) = (hull.layout(), hull.face_count());
    runs_fill(|face| hull.run(layout.loops(), face), faces, 3, layout.counts.corners())
        && (0..faces).all(|face| face_is_sound(hull, face))
}

fn face_is_sound(hull: Hull, face: u32) -> bool {
    let (facing, len) = (hull.facing(face), hull.face_len(face));
    let corner = |k: u32| hull.point(hull.face_vertex(face, k % len.max(1)));
    (0..len).all(|k| {
        hull.face_vertex(face, k) < hull.vertex_count()
            && facing.height(corner(k)) == 0
            && facing.turns_left([k, k + 1, k + 2].map(corner))
    }) && (!hull.layout().stored_normals || hull.face_normal(face) == hull.derive_normal(face))
}

fn edge_is_sound(hull: Hull, edge: u32) -> bool {
    let (ends, sides) = hull.edge(edge);
    let borders = |face: u32, other: u32| {
        let facing = hull.facing(face);
        face < hull.face_count()
            && face != other
            && ends.iter().all(|&end| facing.height(hull.point(end)) == 0)
            && (0..3).all(|k| facing.height(hull.point(hull.face_vertex(other, k))) <= 0)
    };
    ends[0] != ends[1]
        && ends.iter().all(|&end| end < hull.vertex_count())
        && match hull.face_count() {
            0 => sides == [0, 0],
            _ => borders(sides[0], sides[1]) && borders(sides[1], sides[0]),
        }
}

impl<'a> Hull<'a> {
    /// Checks cooked bytes, at any alignment, in time linear in their length.
    ///
    /// # Errors
    /// [`Error::Cooked`] says what is wrong with them. [`Error::FeatureOff`] without `hull`.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let on = HullOn::check()?;
        let bytes = cooked::open(bytes, Kind::Hull, layout::VERSION)?;
        let hull = Self::trusted(bytes, Real::ZERO, on);
        if is_well_formed(hull) { Ok(hull) } else { Err(CookedError::Malformed.into()) }
    }
}
