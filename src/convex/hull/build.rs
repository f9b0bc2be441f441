//! From points to cooked bytes.

use core::ops::Range;

use super::layout::{self, Counts, HullLayout, HullWriter, put};
use super::outline::Outline;
use super::predicates::farthest;
use super::surface::{HullTriangle, NEXT, NONE, Site, position, site_at, sort_by};
use super::{Hull, simplify, support, width};
use crate::cooked::{self, Kind};
use crate::feature::HullOn;
use crate::{Aabb, Error, HullError, Real, Vec3};

/// Builds the convex [`Hull`] of some points, with exact tests and no allocator.
///
/// Repeated, collinear and coplanar points are ordinary input. The bytes depend only on the hull
/// and the options, not on the order of the points or on those inside it.
///
/// ```
/// # #[cfg(feature = "hull")] {
/// use samehit::{HullBuilder, vec3};
/// let points = [vec3!(0, 0, 0), vec3!(4, 0, 0), vec3!(0, 4, 0), vec3!(0, 0, 4), vec3!(1, 1, 1)];
/// let (mut out, mut scratch) = ([0; 512], [0; 512]);
/// let hull = HullBuilder::new(&points).build_into(&mut out, &mut scratch)?;
/// assert_eq!((hull.vertex_count(), hull.face_count()), (4, 4));
/// # }
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct HullBuilder<'p> {
    points: &'p [Vec3],
    budget: Option<u32>,
    compact: bool,
}

impl<'p> HullBuilder<'p> {
    /// The most points that a builder takes.
    pub const MAX_POINTS: u32 = 1 << 24;

    /// A builder of the exact hull.
    pub const fn new(points: &'p [Vec3]) -> Self {
        Self { points, budget: None, compact: false }
    }

    /// Keeps to a budget of 4 to [`Hull::MAX_VERTICES`] vertices. A hull that has more is replaced
    /// by a simpler and larger one, which still holds every point.
    #[must_use]
    pub const fn max_vertices(self, budget: u32) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// Leaves out the face normals, about a third of the bytes. Answers are the same, but rays,
    /// contacts and depths take longer, as they work each normal out again.
    #[must_use]
    pub const fn compact(self) -> Self {
        Self { compact: true, ..self }
    }

    /// A length of `out` that is enough for any points of this number.
    pub const fn bytes_needed(&self) -> usize {
        let most = match self.budget {
            Some(budget) if budget < Hull::MAX_VERTICES => budget,
            _ => Hull::MAX_VERTICES,
        } as usize;
        let vertices = if self.points.len() < most { self.points.len() } else { most };
        let edges = if vertices < 3 { vertices / 2 } else { 3 * vertices - 6 };
        let counts = Counts::by_euler(vertices, edges);
        HullLayout { counts, short_coordinates: false, stored_normals: !self.compact }.size()
    }

    /// The length that `scratch` must have: 84 bytes a point, and 20 a vertex of the budget.
    pub const fn scratch_needed(&self) -> usize {
        let each = size_of::<Site>() + 2 * size_of::<HullTriangle>();
        let chosen = self.chosen_sites().saturating_mul(size_of::<Site>());
        let padding = align_of::<u32>() - 1;
        self.points.len().saturating_mul(each).saturating_add(chosen).saturating_add(padding)
    }

    /// Writes the hull to the front of `out`. Both buffers may have any alignment and content.
    ///
    /// # Errors
    /// [`Error::Hull`] for the points or the budget, [`Error::BufferTooSmall`],
    /// [`Error::ScratchTooSmall`], and [`Error::FeatureOff`] without `hull`. `out` is then unchanged.
    pub fn build_into<'o>(&self, out: &'o mut [u8], scratch: &mut [u8]) -> Result<Hull<'o>, Error> {
        let on = HullOn::check()?;
        self.check()?;
        let needed = self.scratch_needed();
        let scratch = scratch.get_mut(..needed).ok_or(Error::ScratchTooSmall { needed })?;
        let outline = self.outline(scratch)?;

        let counts = outline.counts();
        if counts.vertices > Hull::MAX_VERTICES as usize {
            return Err(HullError::TooManyVertices(counts.vertices as u32).into());
        }
        let short_coordinates = outline.corners().flatten().all(|c| i16::try_from(c).is_ok());
        let layout = HullLayout { counts, short_coordinates, stored_normals: !self.compact };
        let needed = layout.size();
        let out = out.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        outline.write(&mut HullWriter::new(out, layout));
        derive_the_rest(out, on);
        Ok(Hull::trusted(out, Real::ZERO, on))
    }

    /// The cooked bytes, for [`Hull::from_bytes`].
    ///
    /// # Errors
    /// As for [`build_into`](Self::build_into), but for the buffers.
    #[cfg(feature = "alloc")]
    pub fn build(&self) -> Result<alloc::vec::Vec<u8>, Error> {
        self.check()?;
        let mut out = alloc::vec![0; self.bytes_needed()];
        let mut scratch = alloc::vec![0; self.scratch_needed()];
        Ok(self.build_into(&mut out, &mut scratch)?.as_bytes().to_vec())
    }

    fn check(&self) -> Result<(), HullError> {
        if self.points.is_empty() {
            return Err(HullError::NoPoints);
        }
        if self.points.len() > Self::MAX_POINTS as usize {
            return Err(HullError::TooManyPoints);
        }
        if let Some(budget) = self.budget.filter(|n| !(4..=Hull::MAX_VERTICES).contains(n)) {
            return Err(HullError::Budget(budget));
        }
        match (0..).zip(self.points).find(|(_, point)| !point.is_in_world()) {
            Some((index, &point)) => Err(HullError::PointOutsideWorld { index, point }),
            None => Ok(()),
        }
    }

    /// The room for a simpler hull's vertices, if there may be need of one.
    const fn chosen_sites(&self) -> usize {
        match self.budget {
            Some(budget) if (budget as usize) < self.points.len() => budget as usize,
            _ => 0,
        }
    }

    fn outline<'s>(&self, scratch: &'s mut [u8]) -> Result<Outline<'s>, HullError> {
        let words = bytemuck::pod_align_to_mut::<u8, u32>(scratch).1;
        let site_count = self.points.len() + self.chosen_sites();
        let (sites, facets) = words.split_at_mut(site_count * size_of::<Site>() / 4);
        let (sites, chosen) = sites.as_chunks_mut().0.split_at_mut(self.points.len());
        let facets = facets.as_chunks_mut().0;
        for (site, point) in sites.iter_mut().zip(self.points) {
            *site = site_at(point.to_bits());
        }

        let mut sites = sorted_and_distinct(sites);
        if !chosen.is_empty() {
            Outline::of(sites, facets);
            sites = retain(sites, |_, site| site[NEXT] != NONE);
            if sites.len() > chosen.len() {
                let in_world = |site: &Site| Vec3::from_bits(position(site)).is_in_world();
                let count = simplify::enclose(sites, chosen, facets)
                    .filter(|&count| chosen[..count].iter().all(in_world))
                    .ok_or(HullError::SimplifiedTooLarge)?;
                sites = sorted_and_distinct(&mut chosen[..count]);
            }
        }
        Ok(Outline::of(sites, facets))
    }
}

fn sorted_and_distinct(sites: &mut [Site]) -> &mut [Site] {
    sort_by(sites, position);
    retain(sites, |kept, site| kept.last().map(position) != Some(position(site)))
}

/// Moves to the front the sites that `keep` accepts, given those accepted so far.
fn retain(sites: &mut [Site], keep: impl Fn(&[Site], &Site) -> bool) -> &mut [Site] {
    let mut kept = 0;
    for index in 0..sites.len() {
        if keep(&sites[..kept], &sites[index]) {
            sites[kept] = sites[index];
            kept += 1;
        }
    }
    &mut sites[..kept]
}

/// Fills in all that follows from the vertices, edges and faces, and seals the bytes.
fn derive_the_rest(out: &mut [u8], on: HullOn) {
    fn view(bytes: &[u8], on: HullOn) -> Hull<'_> {
        Hull::trusted(bytes, Real::ZERO, on)
    }
    let layout = HullLayout::read(out);

    let Range { start: mut cursor, end } = layout.starts();
    for sector in 0..(end - cursor) / layout.index_size() {
        let vertices = view(out, on).vertices().map(Vec3::to_bits);
        let start = farthest(vertices, support::middle_of(sector)) as u32;
        put(out, &mut cursor, layout.index_size(), [start]);
    }
    for (face, at) in (0..).zip(layout.normals().step_by(12)) {
        let normal = view(out, on).derive_normal(face);
        cooked::write_i32s(out, at, &normal.to_bits());
    }

    let hull = view(out, on);
    let (bounds, reach) = (Aabb::from_points(hull.vertices()), hull.derive_reach());
    let (width, key) = (width::least_width(hull), hull.derive_key());
    out[layout::LEAST_WIDTH] = width;
    cooked::write(out, layout::REACH, reach.to_le_bytes());
    let corners = [bounds.min.to_bits(), bounds.max.to_bits()];
    cooked::write_i32s(out, layout::BOUNDS, corners.as_flattened());
    cooked::seal(out, Kind::Hull, layout::VERSION, key);
}
