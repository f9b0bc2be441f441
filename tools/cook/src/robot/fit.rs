//! Simplifying a robot's hulls until it fits a number of bytes.
//!
//! Every hull starts with the fewest vertices, and the one that has grown the most gets more for as
//! long as there is room.

use samehit::{Geometry, Hull, HullBuilder, Placed, Pose, Real, Shape, SharedShape, Vec3};

use crate::error::{Result, refuse};

/// Fewer vertices fit poorly.
const FEWEST: u32 = 8;

/// One hull at some number of vertices.
struct Version {
    budget: u32,
    bytes: Vec<u8>,
    /// How far it reaches beyond the source.
    growth: Real,
}

impl Version {
    fn new(source: Hull, budget: u32) -> Result<Self> {
        let exact = Self { budget, bytes: source.as_bytes().to_vec(), growth: Real::ZERO };
        if budget >= source.vertex_count() {
            return Ok(exact);
        }
        let points: Vec<Vec3> = source.vertices().collect();
        let bytes = HullBuilder::new(&points).max_vertices(budget).compact().build()?;
        let placed = Placed::new(source, Pose::IDENTITY)?;
        let gaps = Hull::from_bytes(&bytes)?
            .vertices()
            .filter_map(|corner| placed.project(corner, Real::MAX));
        let growth = gaps.map(|found| found.distance).fold(Real::STEP, Real::max);
        Ok(if bytes.len() < exact.bytes.len() { Self { budget, bytes, growth } } else { exact })
    }
}

/// Simplifies the hulls of links that now cook to `size` bytes. Returns the link that grew the
/// most, and by how much.
pub(super) fn fit(
    links: &mut [Vec<(SharedShape, Pose)>],
    size: usize,
    limit: usize,
) -> Result<(usize, Real)> {
    let before = links.to_vec();
    // A hull that several links have is stored once.
    let mut sources = Vec::new();
    for (shape, _) in before.iter().flatten() {
        if let Shape::Hull(hull) = shape.shape()
            && !sources.contains(&hull)
        {
            sources.push(hull);
        }
    }
    let mut versions =
        sources.iter().map(|&hull| Version::new(hull, FEWEST)).collect::<Result<Vec<_>>>()?;
    let saved =
        sources.iter().zip(&versions).map(|(hull, it)| hull.as_bytes().len() - it.bytes.len());
    let mut size = size - saved.sum::<usize>();
    if size > limit {
        refuse!(
            "the robot takes {size} bytes even with hulls of {FEWEST} vertices, which is over \
             --max-bytes {limit}; allow that many, or leave out links, --parts or --keep-triangles"
        );
    }

    let mut open: Vec<usize> = (0..sources.len()).collect();
    while let Some(&worst) = open.iter().max_by_key(|&&at| versions[at].growth)
        && versions[worst].growth > Real::ZERO
    {
        let version = &mut versions[worst];
        let finer = Version::new(sources[worst], version.budget + version.budget / 4)?;
        let grown = size - version.bytes.len() + finer.bytes.len();
        if grown > limit {
            open.retain(|&at| at != worst);
        } else if finer.growth < version.growth {
            (size, *version) = (grown, finer);
        } else {
            version.budget = finer.budget;
        }
    }

    let mut most = (0, Real::ZERO);
    for (link, shapes) in links.iter_mut().enumerate() {
        for (shape, _) in shapes {
            if let Some(at) = sources.iter().position(|&hull| shape.shape() == Shape::Hull(hull)) {
                *shape = SharedShape::from_bytes(versions[at].bytes.clone())?;
                most = std::cmp::max_by_key((link, versions[at].growth), most, |it| it.1);
            }
        }
    }
    Ok(most)
}
