//! Covering a concave mesh with several hulls.
//!
//! Space is cut into boxes, each time through the one whose hull adds the most, until there are
//! twice as many as wanted. Then the two that are cheapest to join are joined, again and again.
//! Each part is the hull of all that the mesh has in its boxes, so the parts hold the whole mesh
//! however the cuts fall. Floats only add, multiply and divide, which is the same on every host.

mod solid;

use std::collections::BTreeMap;

use samehit::{Aabb, Hull, HullBuilder, Vec3};
use solid::{Cell, Solid};

use crate::error::{Result, refuse};
use crate::model::{Model, dot};
use crate::volume;

/// Joining takes time quadratic in this.
const MAX_PARTS: u32 = 64;
/// A cut is sought between this many slabs along each axis.
const SLABS: i64 = 8;
/// As shares of the whole hull: the least waste that is worth a cut, and the least saving that is
/// worth a part.
const WORTH_A_CUT: f64 = 0.005;
const WORTH_A_PART: f64 = 0.002;
/// What a cut through the middle of the longest side may lose to the best, as a share of the hull.
/// The first cut through a ring or a cup gains nothing wherever it is.
const WORTH_BALANCE: f64 = 0.05;

pub(crate) fn check_count(most: u32) -> Result<()> {
    if !(1..=MAX_PARTS).contains(&most) {
        refuse!("--parts is {most}; it must be from 1 to {MAX_PARTS}");
    }
    Ok(())
}

/// At most `most` sets of points whose hulls together hold a mesh and all that it encloses.
pub(crate) fn decompose(model: &Model, most: usize) -> Result<Vec<Vec<Vec3>>> {
    if most < 2 || model.triangles.is_empty() {
        return Ok(vec![model.vertices.clone()]);
    }
    let solid = Solid::new(model);
    let mut pieces = Vec::from_iter(Piece::new(&solid, solid.whole())?);
    let whole = pieces.first().map_or(0.0, |piece| piece.sketch.volume);
    while pieces.len() < 2 * most
        && let Some(worst) =
            (0..pieces.len()).max_by(|&a, &b| pieces[a].waste.total_cmp(&pieces[b].waste))
        && pieces[worst].waste > WORTH_A_CUT * whole
    {
        let Some((axis, at)) = best_cut(&solid, &pieces[worst])? else {
            pieces[worst].waste = 0.0;
            continue;
        };
        let cell = pieces.remove(worst).cell;
        for [low, high] in [[cell.ends[0][axis], at], [at, cell.ends[1][axis]]] {
            pieces.extend(Piece::new(&solid, cell.between(axis, low, high))?);
        }
    }
    let parts = join(pieces, most, WORTH_A_PART * whole)?;
    Ok(if parts.len() < 2 { vec![model.vertices.clone()] } else { parts })
}

/// A hull of a few of some points, to compare choices by.
#[derive(Clone, Default)]
struct Sketch {
    corners: Vec<Vec3>,
    volume: f64,
}

impl Sketch {
    /// Of the points that are farthest in 98 directions, which are spread over their box.
    fn of(points: &[Vec3]) -> Result<Self> {
        let half = Aabb::from_points(points.iter().copied()).half_extents().to_bits();
        let lattice = (0..125).map(|at: i32| [at % 5 - 2, at / 5 % 5 - 2, at / 25 - 2]);
        let farthest =
            lattice.filter(|it| it.iter().any(|along| along.abs() == 2)).filter_map(|it| {
                let direction = [0, 1, 2]
                    .map(|axis| (i64::from(it[axis]) << 30) / i64::from(half[axis].max(1)));
                points.iter().max_by_key(|point| dot(direction, point.to_bits().map(i64::from)))
            });
        Self::exact(&farthest.copied().collect::<Vec<_>>())
    }

    fn exact(points: &[Vec3]) -> Result<Self> {
        if points.is_empty() {
            return Ok(Self::default());
        }
        let bytes = HullBuilder::new(points).compact().build()?;
        let hull = Hull::from_bytes(&bytes)?;
        Ok(Self { corners: hull.vertices().collect(), volume: volume::of_hull(&hull) as f64 })
    }

    fn with(&self, other: &Self) -> Result<Self> {
        Self::exact(&[&self.corners[..], &other.corners].concat())
    }
}

/// What the solid has in one cell.
struct Piece {
    cell: Cell,
    points: Vec<Vec3>,
    sketch: Sketch,
    /// What its hull adds to it.
    waste: f64,
}

impl Piece {
    /// `None` if it has nothing there.
    fn new(solid: &Solid, mut cell: Cell) -> Result<Option<Self>> {
        let points = solid.points_in(&mut cell);
        let sketch = Sketch::of(&points)?;
        let waste = sketch.volume - solid.volume_in(cell.ends).abs();
        Ok((!points.is_empty()).then_some(Self { cell, points, sketch, waste }))
    }
}

/// The axis and the place of the cut that leaves the least in the two hulls.
fn best_cut(solid: &Solid, piece: &Piece) -> Result<Option<(usize, i32)>> {
    let bounds = Aabb::from_points(piece.points.iter().copied());
    let [low, high] = [bounds.min, bounds.max].map(Vec3::to_bits);
    let length = |axis: usize| f64::from(high[axis]) - f64::from(low[axis]);
    let longest = length(0).max(length(1)).max(length(2));
    let mut cuts = Vec::new();
    for axis in (0..3).filter(|&axis| length(axis) >= 4.0 * SLABS as f64) {
        let places = places_to_cut(solid, &piece.cell, axis, low[axis], high[axis]);
        let walls =
            [&[piece.cell.ends[0][axis]], &places[..], &[piece.cell.ends[1][axis]]].concat();
        let slabs = (walls.windows(2)).map(|walls| {
            Sketch::of(&solid.points_in(&mut piece.cell.between(axis, walls[0], walls[1])))
        });
        let slabs = slabs.collect::<Result<Vec<_>>>()?;
        let (below, above) = (running_volumes(slabs.iter())?, running_volumes(slabs.iter().rev())?);
        for (index, &at) in places.iter().enumerate() {
            let left =
                (below[index] + above[places.len() - 1 - index]) / below[places.len()].max(1.0);
            let shorter = f64::from(at - low[axis]).min(f64::from(high[axis] - at));
            cuts.push((left - WORTH_BALANCE * 2.0 * shorter / longest, axis, at));
        }
    }
    Ok(cuts.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, axis, at)| (axis, at)))
}

/// Evenly spaced places, each moved to the largest flat face near it, if there is one.
fn places_to_cut(solid: &Solid, cell: &Cell, axis: usize, low: i32, high: i32) -> Vec<i32> {
    let mut faces = BTreeMap::<i32, i128>::new();
    for &triangle in &cell.triangles {
        let [a, b, c] = solid.model.corners(triangle).map(|corner| corner.to_bits()[axis]);
        if a == b && a == c {
            *faces.entry(a).or_default() += solid.normal(triangle)[axis].abs();
        }
    }
    let at = |halves: i64| {
        (i64::from(low) + (i64::from(high) - i64::from(low)) * halves / (2 * SLABS)) as i32
    };
    let places = (1..SLABS).map(|slab| {
        // The outer ones reach to the ends, where a thin wall has its inner face.
        let from = if slab == 1 { low + 2 } else { at(2 * slab - 1) };
        let to = if slab == SLABS - 1 { high - 1 } else { at(2 * slab + 1) };
        faces
            .range(from..to)
            .max_by_key(|(_, area)| **area)
            .map_or(at(2 * slab), |(place, _)| *place)
    });
    places.collect()
}

/// The volumes of the hull of the first, of the first two, and so on.
fn running_volumes<'a>(slabs: impl Iterator<Item = &'a Sketch>) -> Result<Vec<f64>> {
    let mut so_far = Sketch::default();
    let volumes = slabs.map(|slab| {
        so_far = so_far.with(slab)?;
        Ok(so_far.volume)
    });
    volumes.collect()
}

/// Joins pieces until at most `most` are left, and on while that adds no more than `trifle`.
fn join(pieces: Vec<Piece>, most: usize, trifle: f64) -> Result<Vec<Vec<Vec3>>> {
    let (mut parts, mut costs) = (BTreeMap::<usize, (Sketch, Vec<Vec3>)>::new(), BTreeMap::new());
    let mut waiting: Vec<_> =
        pieces.into_iter().map(|piece| (piece.sketch, piece.points)).collect();
    for number in 0.. {
        let Some((sketch, points)) = waiting.pop() else { break };
        for (&earlier, (other, _)) in &parts {
            costs.insert(
                [earlier, number],
                sketch.with(other)?.volume - sketch.volume - other.volume,
            );
        }
        parts.insert(number, (sketch, points));
        if waiting.is_empty()
            && let Some((&pair, &cost)) = costs.iter().min_by(|a, b| a.1.total_cmp(b.1))
            && (parts.len() > most || cost <= trifle)
        {
            costs.retain(|other, _| !pair.iter().any(|part| other.contains(part)));
            let [a, b] = pair.map(|part| parts.remove(&part).unwrap_or_default());
            waiting.push((a.0.with(&b.0)?, [a.1, b.1].concat()));
        }
    }
    Ok(parts.into_values().map(|(_, points)| points).collect())
}
