//! A convex surface of triangles in the builder's scratch, which grows one point at a time.

use super::predicates::{Facing, Point};

/// The end of a list, or no value.
pub(super) const NONE: u32 = u32::MAX;

/// A point's record: three coordinates, then the two words below.
pub(super) type Site = [u32; 5];
/// The next site of a list. Once the surface is complete, whatever the reader needs.
pub(super) const NEXT: usize = 3;
/// A half-edge at this site.
pub(super) const EDGE: usize = 4;

/// A triangle's record: three sites, the twins of its three half-edges, then the two words below.
pub(super) type HullTriangle = [u32; 8];
const TWINS: usize = 3;
/// The next facet of a list.
const LINK: usize = 6;
/// Belongs to the surface's user. `NONE` in a new facet.
const NOTE: usize = 7;

/// In `LINK` of a facet that is in no list.
const UNLISTED: u32 = u32::MAX - 1;

pub(super) fn site_at(point: Point) -> Site {
    let [x, y, z] = point.map(i32::cast_unsigned);
    [x, y, z, NONE, NONE]
}

pub(super) fn position(site: &Site) -> Point {
    [site[0], site[1], site[2]].map(u32::cast_signed)
}

/// Moves the coordinates alone. It is a heapsort, since the standard library's sort recurses.
pub(super) fn sort_by<K: Ord>(sites: &mut [Site], key: impl Fn(&Site) -> K) {
    let len = sites.len();
    for step in (0..len + len / 2).rev() {
        let (mut parent, end) = if step >= len { (step - len, len) } else { (0, step) };
        if step < len {
            exchange(sites, 0, end);
        }
        while let Some(child) =
            (2 * parent + 1..end.min(2 * parent + 3)).max_by_key(|&child| key(&sites[child]))
            && key(&sites[child]) > key(&sites[parent])
        {
            exchange(sites, parent, child);
            parent = child;
        }
    }
}

fn exchange(sites: &mut [Site], first: usize, second: usize) {
    if let Ok([first, second]) = sites.get_disjoint_mut([first, second]) {
        first[..NEXT].swap_with_slice(&mut second[..NEXT]);
    }
}

/// Half-edge `4 * facet + k` runs from the facet's corner `k` to the next, counter-clockwise.
pub(super) fn half_edges(facet: u32) -> [u32; 3] {
    [0, 1, 2].map(|corner| 4 * facet + corner)
}

pub(super) fn facet_of(edge: u32) -> u32 {
    edge / 4
}

pub(super) fn next_in_facet(edge: u32) -> u32 {
    if edge % 4 == 2 { edge - 2 } else { edge + 1 }
}

/// Needs two facets of storage for each site: a sphere of `n` corners has `2n - 4` triangles.
pub(super) struct HullSurface<'s> {
    pub sites: &'s mut [Site],
    facets: &'s mut [HullTriangle],
    used: u32,
    free: u32,
}

impl<'s> HullSurface<'s> {
    /// The fourth site must be behind the triangle of the first three.
    pub fn tetrahedron(
        sites: &'s mut [Site],
        facets: &'s mut [HullTriangle],
        of: [u32; 4],
    ) -> Self {
        let [a, b, c, apex] = of;
        // Two triangles back to back, of which the apex replaces the second.
        facets[0] = [a, b, c, 6, 5, 4, UNLISTED, NONE];
        facets[1] = [a, c, b, 2, 1, 0, NONE, NONE];
        let mut surface = Self { sites, facets, used: 2, free: NONE };
        surface.replace(1, apex);
        surface
    }

    pub fn point(&self, site: u32) -> Point {
        position(&self.sites[site as usize])
    }

    /// One more than the highest facet number so far.
    pub fn slots(&self) -> u32 {
        self.used
    }

    pub fn is_live(&self, facet: u32) -> bool {
        self.facets[facet as usize][0] != NONE
    }

    pub fn origin(&self, edge: u32) -> u32 {
        self.facets[facet_of(edge) as usize][edge as usize % 4]
    }

    pub fn twin(&self, edge: u32) -> u32 {
        self.facets[facet_of(edge) as usize][TWINS + edge as usize % 4]
    }

    pub fn corners(&self, facet: u32) -> [u32; 3] {
        half_edges(facet).map(|edge| self.origin(edge))
    }

    pub fn facing(&self, facet: u32) -> Facing {
        Facing::through(self.corners(facet).map(|site| self.point(site)))
    }

    pub fn note(&self, facet: u32) -> u32 {
        self.facets[facet as usize][NOTE]
    }

    pub fn set_note(&mut self, facet: u32, note: u32) {
        self.facets[facet as usize][NOTE] = note;
    }

    /// The facet after this one in the list from [`Self::lit_by`].
    pub fn next_lit(&self, facet: u32) -> u32 {
        self.facets[facet as usize][LINK]
    }

    /// Lists the facets that have `apex` strictly in front, starting with `first`, which does.
    pub fn lit_by(&mut self, first: u32, apex: u32) {
        let apex = self.point(apex);
        self.facets[first as usize][LINK] = NONE;
        let (mut facet, mut last) = (first, first);
        while facet != NONE {
            for edge in half_edges(facet) {
                let beyond = facet_of(self.twin(edge));
                if self.next_lit(beyond) == UNLISTED && self.facing(beyond).height(apex) > 0 {
                    self.facets[last as usize][LINK] = beyond;
                    self.facets[beyond as usize][LINK] = NONE;
                    last = beyond;
                }
            }
            facet = self.next_lit(facet);
        }
    }

    /// Replaces the listed facets by a fan from their rim to `apex`, and returns one of the fan.
    pub fn replace(&mut self, lit: u32, apex: u32) -> u32 {
        let start = self.mark_rim(lit);
        self.release(lit);

        let (mut from, mut first, mut previous) = (start, NONE, NONE);
        // The lit facets form a disc, so the rim is one loop that passes each site once.
        while first == NONE || from != start {
            let outer = self.sites[from as usize][EDGE];
            let to = self.origin(outer);
            let facet = self.allocate([from, to, apex]);
            let [rim, _, down] = half_edges(facet);
            self.join(rim, outer);
            match previous {
                NONE => first = facet,
                _ => self.join(down, half_edges(previous)[1]),
            }
            (from, previous) = (to, facet);
        }
        self.join(half_edges(first)[2], half_edges(previous)[1]);
        first
    }

    /// The facet after this one in a fan from [`Self::replace`]. It comes round to the first.
    pub fn next_in_fan(&self, facet: u32) -> u32 {
        facet_of(self.twin(half_edges(facet)[1]))
    }

    /// Gives each site on the rim the unlit half-edge that ends there, and returns one such site.
    fn mark_rim(&mut self, lit: u32) -> u32 {
        let (mut facet, mut site) = (lit, NONE);
        while facet != NONE {
            for edge in half_edges(facet) {
                let outer = self.twin(edge);
                if self.next_lit(facet_of(outer)) == UNLISTED {
                    site = self.origin(edge);
                    self.sites[site as usize][EDGE] = outer;
                }
            }
            facet = self.next_lit(facet);
        }
        site
    }

    fn release(&mut self, mut facet: u32) {
        while facet != NONE {
            let next = self.next_lit(facet);
            self.facets[facet as usize] = [NONE; 8];
            self.facets[facet as usize][LINK] = self.free;
            (self.free, facet) = (facet, next);
        }
    }

    fn allocate(&mut self, [a, b, c]: [u32; 3]) -> u32 {
        let mut facet = self.free;
        if facet == NONE {
            facet = self.used;
            self.used += 1;
        } else {
            self.free = self.next_lit(facet);
        }
        self.facets[facet as usize] = [a, b, c, NONE, NONE, NONE, UNLISTED, NONE];
        facet
    }

    fn join(&mut self, edge: u32, twin: u32) {
        for (from, to) in [(edge, twin), (twin, edge)] {
            self.facets[facet_of(from) as usize][TWINS + from as usize % 4] = to;
        }
    }
}
