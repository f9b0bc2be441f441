//! Quickhull (Barber, Dobkin and Huhdanpaa, 1996) with exact side tests.
//!
//! A facet's note heads the list of the sites in front of it, the farthest first.

use super::surface::{HullSurface, HullTriangle, NEXT, NONE, Site};

/// The surface round all `sites`, starting from a tetrahedron of them.
pub(super) fn wrap<'s>(
    sites: &'s mut [Site],
    facets: &'s mut [HullTriangle],
    tetrahedron: [u32; 4],
) -> HullSurface<'s> {
    let mut loose = NONE;
    for (index, site) in (0..).zip(sites.iter_mut()) {
        site[NEXT] = core::mem::replace(&mut loose, index);
    }
    let mut surface = HullSurface::tetrahedron(sites, facets, tetrahedron);
    for facet in 0..surface.slots() {
        loose = claim(&mut surface, facet, loose);
    }

    // Every pass but the last takes in at least one site.
    let mut growing = true;
    while core::mem::take(&mut growing) {
        for facet in 0..surface.slots() {
            if surface.note(facet) != NONE {
                take_in_farthest(&mut surface, facet);
                growing = true;
            }
        }
    }
    surface
}

fn take_in_farthest(surface: &mut HullSurface, first: u32) {
    let apex = surface.note(first);
    surface.lit_by(first, apex);

    let (mut facet, mut loose) = (first, NONE);
    while facet != NONE {
        let mut site = surface.note(facet);
        while site != NONE {
            site = push(surface, &mut loose, site);
        }
        facet = surface.next_lit(facet);
    }

    let fan = surface.replace(first, apex);
    facet = fan;
    while loose != NONE {
        loose = claim(surface, facet, loose);
        facet = surface.next_in_fan(facet);
        if facet == fan {
            break;
        }
    }
}

/// Gives `facet` the sites of a list that are in front of it, and returns the list of the rest.
fn claim(surface: &mut HullSurface, facet: u32, mut site: u32) -> u32 {
    let facing = surface.facing(facet);
    let (mut behind, mut ahead) = (NONE, NONE);
    let (mut farthest, mut greatest) = (NONE, 0);
    while site != NONE {
        let next = surface.sites[site as usize][NEXT];
        let height = facing.height(surface.point(site));
        if height <= 0 {
            push(surface, &mut behind, site);
        } else {
            if height > greatest {
                greatest = height;
                core::mem::swap(&mut farthest, &mut site);
            }
            if site != NONE {
                push(surface, &mut ahead, site);
            }
        }
        site = next;
    }
    if farthest != NONE {
        push(surface, &mut ahead, farthest);
    }
    surface.set_note(facet, ahead);
    behind
}

/// Puts `site` at the head of `list`, and returns the site that used to follow it.
fn push(surface: &mut HullSurface, list: &mut u32, site: u32) -> u32 {
    let rest = core::mem::replace(list, site);
    core::mem::replace(&mut surface.sites[site as usize][NEXT], rest)
}
