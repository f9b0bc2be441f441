//! The walks of a mesh. Each hands its visitor the corners and the slot of a triangle.

use super::Mesh;
use super::layout::{self, MeshLayout};
use super::patch::{self, RayShear};
use super::patch_lanes::{self, LaneShear};
use super::patches::Patches;
use super::tables::Corners;
use crate::math::exact::{self, I3};
use crate::shape::triangles::{if_near, if_touching};
use crate::simd::{self, Job, Lanes};
use crate::small::{IS_SMALL, Trail};
use crate::spatial::tree::{self, Leaves, Slots, WideNodeTest};
use crate::spatial::{Cast, Radius, Reach};
use crate::{Aabb, TreeKind, Vec3};

impl<'a> Mesh<'a> {
    /// Whether walks cull the triangles of a patch together. A small processor takes them one by one.
    #[inline(always)]
    pub(crate) fn culls_patches(&self) -> bool {
        !IS_SMALL && self.nodes().is(TreeKind::Wide)
    }

    /// [`cast`](Self::cast) of a segment that is shorter than 2^31, if the mesh
    /// [`culls_patches`](Self::culls_patches). Nearly every triangle that is visited is on its line.
    #[inline(always)]
    pub(crate) fn thin_raycast(
        self,
        ends: [I3; 2],
        reach: Reach,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<Reach>,
    ) {
        simd::run(RayWalk { mesh: self, ends, margin: || 0, reach, visit });
    }

    /// The same for a segment that is `margin` steps thick each way, all of it within 2^30 of the origin.
    pub(crate) fn thick_raycast(
        self,
        ends: [I3; 2],
        margin: i32,
        reach: Reach,
        visit: impl FnMut(&[Vec3; 3], u32) -> Option<Reach>,
    ) {
        simd::run(RayWalk { mesh: self, ends, margin: move || margin, reach, visit });
    }

    #[inline]
    pub(crate) fn cast(
        &self,
        cast: &Cast,
        reach: Reach,
        trail: Trail,
        mut visit: impl FnMut(&[Vec3; 3], u32) -> Option<Reach>,
    ) {
        if self.culls_patches() {
            self.nodes().cast_wide(cast, reach, BoxedPatches::of(self, &mut visit));
        } else {
            self.nodes().cast(cast, reach, trail, &mut self.one_by_one(reach, visit));
        }
    }

    #[inline]
    pub(crate) fn overlap(
        &self,
        query: &Aabb,
        trail: Trail,
        mut visit: impl FnMut(&[Vec3; 3], u32) -> Option<()>,
    ) {
        if self.culls_patches() {
            self.nodes().overlap_wide(query, BoxedPatches::of(self, &mut visit));
        } else {
            self.nodes().overlap(query, trail, &mut self.one_by_one((), if_touching(query, visit)));
        }
    }

    #[inline]
    pub(crate) fn nearest(
        &self,
        query: &Aabb,
        radius: Radius,
        mut visit: impl FnMut(&[Vec3; 3], u32) -> Option<Radius>,
    ) {
        if self.culls_patches() {
            self.nodes().nearest_wide(query, radius, BoxedPatches::of(self, &mut visit));
        } else {
            let visit = if_near(query, radius, visit);
            self.nodes().nearest(query, radius, &mut self.one_by_one(radius, visit));
        }
    }

    /// A visitor of leaves that visits each of their triangles.
    #[inline(always)]
    fn one_by_one<L: Copy + Ord, V: FnMut(&[Vec3; 3], u32) -> Option<L>>(
        &self,
        mut limit: L,
        mut visit: V,
    ) -> impl FnMut(Slots) -> Option<L> + use<'a, L, V> {
        let corners = Corners::new(self.0);
        move |leaf| {
            for slot in corners.slots(leaf) {
                limit = limit.min(visit(&corners.of(slot), slot)?);
            }
            Some(limit)
        }
    }

    #[inline(always)]
    fn patches(&self) -> Patches<'a> {
        Patches::new(self.0, &MeshLayout::read(self.0))
    }
}

/// A ray's whole walk with its visitor, which is compiled into one function for each instruction set.
struct RayWalk<'a, T, V> {
    mesh: Mesh<'a>,
    ends: [I3; 2],
    /// A function, so that a margin of nothing costs nothing.
    margin: T,
    reach: Reach,
    visit: V,
}

impl<T: Fn() -> i32 + Copy, V: FnMut(&[Vec3; 3], u32) -> Option<Reach>> Job for RayWalk<'_, T, V> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { mesh, ends: [from, to], margin, reach, visit } = self;
        // This always holds, and spares each read of the headers a check of its own.
        if mesh.0.len() >= layout::TREE + tree::HEADER {
            let patches = mesh.patches();
            let shear = RayShear::new(exact::sub(from, patches.origin), exact::sub(to, from));
            let in_lanes = L::IS_SIMD.then(
                #[inline(always)]
                || LaneShear::new(lanes, &shear, patches.width),
            );
            let leaves = ShearedPatches { patches, shear, in_lanes, margin, visit };
            mesh.nodes().raycast_wide(lanes, [from, to], margin(), reach, leaves);
        }
    }
}

/// Leaves that give the visitor the triangles which a ray's line may meet.
struct ShearedPatches<'a, L: Lanes, T, V> {
    patches: Patches<'a>,
    shear: RayShear,
    in_lanes: Option<LaneShear<L>>,
    margin: T,
    visit: V,
}

impl<L: Lanes, T: Fn() -> i32, V: FnMut(&[Vec3; 3], u32) -> Option<Reach>> Leaves<Reach>
    for ShearedPatches<'_, L, T, V>
{
    #[inline(always)]
    fn visit<M: Lanes>(
        &mut self,
        _: M,
        test: &mut impl WideNodeTest<Limit = Reach>,
        leaf: Slots,
    ) -> Option<()> {
        let patch = self.patches.of_leaf(&leaf)?;
        let mut met = match &self.in_lanes {
            Some(shear) => shear.cull(&patch, (self.margin)()),
            None => patch::cull_by_line(&patch, &self.shear, (self.margin)()),
        };
        while met != 0 {
            let lane = met.trailing_zeros();
            let corners = self.patches.corners(&patch, lane as usize);
            test.shrink((self.visit)(&corners, leaf.start << 3 | lane)?)?;
            met &= met - 1;
        }
        Some(())
    }
}

type VisitTriangle<'v, L> = &'v mut dyn FnMut(&[Vec3; 3], u32) -> Option<L>;

/// Leaves that rank the boxes of their triangles as a node does its children's.
struct BoxedPatches<'a, 'v, Limit> {
    patches: Patches<'a>,
    shift: u32,
    /// The low insets of the bounds.
    lows: [u16; 3],
    visit: VisitTriangle<'v, Limit>,
}

impl<'a, 'v, Limit> BoxedPatches<'a, 'v, Limit> {
    #[inline(always)]
    fn of(mesh: &Mesh<'a>, visit: VisitTriangle<'v, Limit>) -> Self {
        let lattice = mesh.nodes().lattice();
        let [x, _, y, _, z, _] = lattice.whole();
        Self { patches: mesh.patches(), shift: lattice.shift, lows: [x, y, z], visit }
    }
}

impl<Limit> Leaves<Limit> for BoxedPatches<'_, '_, Limit> {
    #[inline(always)]
    fn visit<L: Lanes>(
        &mut self,
        lanes: L,
        test: &mut impl WideNodeTest<Limit = Limit>,
        leaf: Slots,
    ) -> Option<()> {
        let patch = self.patches.of_leaf(&leaf)?;
        let mut ranks = test.rank(&if L::IS_SIMD {
            patch_lanes::boxes(lanes, &patch, self.shift, self.lows)
        } else {
            patch::boxes(&patch, self.shift, self.lows)
        });
        while let Some(lane) = test.nearest(ranks) {
            ranks = test.without(ranks, lane);
            if lane < usize::from(patch.triangles) {
                let corners = self.patches.corners(&patch, lane);
                test.shrink((self.visit)(&corners, leaf.start << 3 | lane as u32)?)?;
            }
        }
        Some(())
    }
}
