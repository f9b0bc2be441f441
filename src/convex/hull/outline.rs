//! The true corners, edges and faces of a set of points, numbered so that they depend on the
//! hull alone and not on the order of the points or on those that it swallowed.

use super::layout::{Counts, HullWriter};
use super::predicates::{Facing, Point, Span, farthest};
use super::quickhull;
use super::surface::{
    EDGE, HullSurface, HullTriangle, NEXT, NONE, Site, facet_of, half_edges, next_in_facet,
    position,
};

/// In both forms a site's `NEXT` is its vertex number, or `NONE` if it is no corner.
pub(super) enum Outline<'s> {
    /// A point, a segment or a polygon. A corner's `EDGE` is its place in `ring`.
    Flat { sites: &'s mut [Site], ring: &'s [u32] },
    /// A corner's `EDGE` is a crease that leaves it.
    Solid(HullSurface<'s>),
}

impl<'s> Outline<'s> {
    /// `sites` must be sorted, distinct and not empty.
    pub fn of(sites: &'s mut [Site], facets: &'s mut [HullTriangle]) -> Self {
        let at = |site: u32| position(&sites[site as usize]);
        let extreme = |direction| farthest(sites.iter().map(position), direction) as u32;
        let ring = facets.as_flattened_mut();
        let len = match Span::find(extreme, at) {
            Span::Solid(corners) => return Self::solid(quickhull::wrap(sites, facets, corners)),
            Span::Flat(corners) => trace_ring(sites, Facing::through(corners.map(at)), ring),
            Span::Segment(ends) => {
                ring[..2].copy_from_slice(&ends);
                2
            }
            Span::Point(only) => {
                ring[0] = only;
                1
            }
        };
        let ring = &facets.as_flattened()[..len];
        sites.iter_mut().for_each(|site| site[EDGE] = NONE);
        for (place, &site) in (0..).zip(ring) {
            sites[site as usize][EDGE] = place;
        }
        number_corners(sites, |site| site[EDGE] != NONE);
        Self::Flat { sites, ring }
    }

    fn solid(surface: HullSurface<'s>) -> Self {
        surface.sites.iter_mut().for_each(|site| site[NEXT] = 0);
        for facet in 0..surface.slots() {
            if !surface.is_live(facet) {
                continue;
            }
            for edge in half_edges(facet) {
                if is_crease(&surface, edge) {
                    let site = &mut surface.sites[surface.origin(edge) as usize];
                    site[NEXT] += 1;
                    site[EDGE] = edge;
                }
            }
        }
        // A site inside a face has no crease, and one inside an edge has two.
        number_corners(surface.sites, |site| site[NEXT] >= 3);
        Self::Solid(surface)
    }

    fn sites(&self) -> &[Site] {
        match self {
            Self::Flat { sites, .. } => sites,
            Self::Solid(surface) => surface.sites,
        }
    }

    fn corner_sites(&self) -> impl Iterator<Item = &Site> + Clone {
        self.sites().iter().filter(|site| site[NEXT] != NONE)
    }

    /// In the order of their numbers, which is sorted.
    pub fn corners(&self) -> impl Iterator<Item = Point> + Clone {
        self.corner_sites().map(position)
    }

    pub fn counts(&self) -> Counts {
        let vertices = self.corners().count();
        let edges = match self {
            Self::Flat { .. } if vertices < 3 => vertices - 1,
            Self::Flat { .. } => vertices,
            Self::Solid(surface) => {
                let degree = |site: &Site| creases_round(surface, site[EDGE]).count();
                self.corner_sites().map(degree).sum::<usize>() / 2
            }
        };
        Counts::by_euler(vertices, edges)
    }

    pub fn write(self, writer: &mut HullWriter) {
        self.corners().for_each(|corner| writer.vertex(corner));
        match self {
            Self::Flat { sites, ring } => write_flat(sites, ring, writer),
            Self::Solid(surface) => write_solid(surface, writer),
        }
    }
}

fn number_corners(sites: &mut [Site], is_corner: impl Fn(&Site) -> bool) {
    let mut numbers = 0..;
    for site in sites {
        site[NEXT] = if is_corner(site) { numbers.next().unwrap_or(NONE) } else { NONE };
    }
}

/// Andrew's monotone chain, which needs only that the sites are sorted along some line of the
/// plane. Returns the ring's length. `ring` must hold twice as many words as there are sites.
fn trace_ring(sites: &[Site], plane: Facing, ring: &mut [u32]) -> usize {
    let at = |site: u32| position(&sites[site as usize]);
    let last = sites.len() as u32 - 1;
    let (mut len, mut kept) = (0, 1);
    for site in (0..=last).chain((0..last).rev()) {
        while len > kept && !plane.turns_left([ring[len - 2], ring[len - 1], site].map(at)) {
            len -= 1;
        }
        ring[len] = site;
        len += 1;
        if site == last {
            kept = len;
        }
    }
    len - 1
}

fn write_flat(sites: &[Site], ring: &[u32], writer: &mut HullWriter) {
    let len = ring.len();
    let vertex = |place: usize| sites[ring[place % len] as usize][NEXT];
    for site in sites.iter().filter(|site| site[NEXT] != NONE) {
        let place = site[EDGE] as usize;
        for step in [1, len - 1].into_iter().take(len - 1) {
            writer.neighbour(vertex(place + step));
        }
        writer.end_neighbours();
    }
    match len {
        1 => {}
        2 => writer.edge([0, 1], [0, 0]),
        _ => {
            (0..len).for_each(|place| writer.corner(vertex(place)));
            writer.end_face();
            (0..len).for_each(|place| writer.corner(vertex(len - place)));
            writer.end_face();
            (0..len).for_each(|place| writer.edge([vertex(place), vertex(place + 1)], [0, 1]));
        }
    }
}

/// Leaves each face's number in the notes of the facets along its border.
fn write_solid(mut surface: HullSurface, writer: &mut HullWriter) {
    let mut faces = 0;
    for site in 0..surface.sites.len() {
        let [.., from, any] = surface.sites[site];
        if from == NONE {
            continue;
        }
        let first = creases_round(&surface, any).min_by_key(|&edge| target(&surface, edge));
        let mut edge = first.unwrap_or(any);
        for _ in 0..creases_round(&surface, any).count() {
            let sides = [edge, surface.twin(edge)].map(|side| {
                if surface.note(facet_of(side)) == NONE {
                    write_face(&mut surface, side, faces, writer);
                    faces += 1;
                }
                surface.note(facet_of(side))
            });
            let to = target(&surface, edge);
            writer.neighbour(to);
            if from < to {
                writer.edge([from, to], sides);
            }
            edge = next_crease(&surface, surface.twin(edge));
        }
        writer.end_neighbours();
    }
}

/// Writes the face to the left of a crease, starting at the first corner that follows it.
fn write_face(surface: &mut HullSurface, start: u32, face: u32, writer: &mut HullWriter) {
    let mut edge = start;
    loop {
        edge = next_crease(surface, edge);
        surface.set_note(facet_of(edge), face);
        match vertex_at(surface, edge) {
            NONE => {}
            vertex => writer.corner(vertex),
        }
        if edge == start {
            return writer.end_face();
        }
    }
}

/// Whether the facets on the two sides of `edge` lie in different planes.
fn is_crease(surface: &HullSurface, edge: u32) -> bool {
    let beyond = next_in_facet(next_in_facet(surface.twin(edge)));
    surface.facing(facet_of(edge)).height(surface.point(surface.origin(beyond))) != 0
}

/// The crease that follows `edge` round the face to its left.
fn next_crease(surface: &HullSurface, edge: u32) -> u32 {
    let mut next = next_in_facet(edge);
    while !is_crease(surface, next) {
        next = next_in_facet(surface.twin(next));
    }
    next
}

/// All creases that leave the site which `first` leaves.
fn creases_round(surface: &HullSurface, first: u32) -> impl Iterator<Item = u32> {
    core::iter::successors(Some(first), move |&edge| {
        Some(next_crease(surface, surface.twin(edge))).filter(|&next| next != first)
    })
}

fn vertex_at(surface: &HullSurface, edge: u32) -> u32 {
    surface.sites[surface.origin(edge) as usize][NEXT]
}

/// The number of the corner that a crease leads to, past any sites inside the edge.
fn target(surface: &HullSurface, edge: u32) -> u32 {
    let mut next = next_crease(surface, edge);
    while vertex_at(surface, next) == NONE {
        next = next_crease(surface, next);
    }
    vertex_at(surface, next)
}
