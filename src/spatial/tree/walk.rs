//! The three walks, for each kind of tree. Each gives the number of nodes that it visited.

use super::exact_probe::{CastProbe, ExactProbe, NearProbe};
use super::kind::{ExactKind, Family, LatticeKind};
use super::node_test::{LatticeSlabs, LatticeVicinity};
use super::partition::{self, BSP_BYTES, KD_BYTES};
use super::volumes::{self, AABB_BYTES, KDOP_BYTES, OBB_BYTES, SPHERE_BYTES};
use super::wide_walk::WideWalk;
use super::{Nodes, VisitLeaf, boxtree, compressed};
use crate::small::Trail;
use crate::spatial::{Cast, Radius, Reach};
use crate::volume::{Aabb, Ball, Dop, Obb};

impl Nodes<'_> {
    /// Visits the leaves that a cast may meet within `reach`, nearer first.
    #[inline(always)]
    pub fn cast(&self, cast: &Cast, reach: Reach, trail: Trail, visit: VisitLeaf<Reach>) -> u32 {
        // No tree opens unless this build has its kind.
        let Ok(family) = self.kind().family() else { return 0 };
        match family {
            Family::OnLattice(kind) => {
                let mut slabs = LatticeSlabs::STILL;
                match slabs.aim_in(self, cast, reach) {
                    Some(()) => self.walk_lattice(kind, &mut slabs, trail, visit),
                    None => 0,
                }
            }
            Family::Exact(kind) => {
                self.walk_exact(kind, &|| CastProbe::new(cast, reach), trail, visit)
            }
        }
    }

    /// Visits the leaves that may overlap a box. It uses the other two walks, so firmware has no third.
    #[inline(never)]
    pub fn overlap(&self, query: &Aabb, trail: Trail, visit: VisitLeaf<()>) -> u32 {
        let Ok(family) = self.kind().family() else { return 0 };
        match family {
            Family::OnLattice(kind) => match &mut LatticeSlabs::still(&self.lattice(), query) {
                Some(slabs) => self
                    .walk_lattice(kind, slabs, trail, &mut |leaf| visit(leaf).map(|()| Reach::ALL)),
                None => 0,
            },
            Family::Exact(kind) => {
                let probe = || NearProbe { query: *query, radius: Radius(0) };
                self.walk_exact(kind, &probe, trail, &mut |leaf| visit(leaf).map(|()| Radius(0)))
            }
        }
    }

    /// Visits the leaves that may lie within `radius` of a box, nearer first.
    #[inline(never)]
    pub fn nearest(&self, query: &Aabb, radius: Radius, visit: VisitLeaf<Radius>) -> u32 {
        let Ok(family) = self.kind().family() else { return 0 };
        match family {
            Family::OnLattice(kind) => {
                let mut vicinity = LatticeVicinity::new(&self.lattice(), query, radius);
                self.walk_lattice(kind, &mut vicinity, Trail::NONE, visit)
            }
            Family::Exact(kind) => {
                self.walk_exact(kind, &|| NearProbe { query: *query, radius }, Trail::NONE, visit)
            }
        }
    }

    #[inline(always)]
    fn walk_lattice<T: WideWalk>(
        &self,
        kind: LatticeKind,
        test: &mut T,
        trail: Trail,
        visit: VisitLeaf<T::Limit>,
    ) -> u32 {
        match kind {
            LatticeKind::Wide(_) => test.walk_wide(self, (trail, visit)),
            LatticeKind::Compressed(_) => compressed::walk(self, test, trail, visit),
            LatticeKind::BoxTree(_) => boxtree::walk(self, test, trail, visit),
        }
    }

    /// The probe is made here, so that it takes no stack under the other kinds' walks.
    fn walk_exact<P: ExactProbe>(
        &self,
        kind: ExactKind,
        probe: &dyn Fn() -> P,
        trail: Trail,
        visit: VisitLeaf<P::Limit>,
    ) -> u32 {
        let (root, probe) = (self.root(), &mut probe());
        match kind {
            ExactKind::Aabb(_) => {
                volumes::walk::<Aabb, P, AABB_BYTES>(self.nodes(), root, probe, trail, visit)
            }
            ExactKind::Sphere(_) => {
                volumes::walk::<Ball, P, SPHERE_BYTES>(self.nodes(), root, probe, trail, visit)
            }
            ExactKind::Obb(_) => {
                volumes::walk::<Obb, P, OBB_BYTES>(self.nodes(), root, probe, trail, visit)
            }
            ExactKind::Kdop(_) => {
                volumes::walk::<Dop, P, KDOP_BYTES>(self.nodes(), root, probe, trail, visit)
            }
            ExactKind::Kd(_) => {
                partition::walk::<P, KD_BYTES>(self.nodes(), root, probe, trail, visit)
            }
            ExactKind::Bsp(_) => {
                partition::walk::<P, BSP_BYTES>(self.nodes(), root, probe, trail, visit)
            }
        }
    }
}
