//! Tokens that stand for a Cargo feature being on.
//!
//! A token has no size, and no value at all when its feature is off. A shape or a kind of tree that
//! holds one therefore cannot exist in such a build, and the compiler drops every `match` arm that
//! handles it.

use crate::{Error, Feature};

macro_rules! token {
    ($name:ident, $($feature:literal)|+, $variant:ident) => {
        // The private field keeps code that makes such a shape from being linted as unreachable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $name(
            #[cfg(any($(feature = $feature),+))] (),
            #[cfg(not(any($(feature = $feature),+)))] core::convert::Infallible,
        );

        impl $name {
            /// The token, or the error that names the missing feature.
            pub(crate) const fn check() -> Result<Self, Error> {
                #[cfg(any($(feature = $feature),+))]
                let token = Some(Self(()));
                #[cfg(not(any($(feature = $feature),+)))]
                let token = None;
                match token {
                    Some(token) => Ok(token),
                    None => Err(Error::FeatureOff(Feature::$variant)),
                }
            }
        }

        #[cfg(feature = "defmt")]
        impl defmt::Format for $name {
            fn format(&self, _: defmt::Formatter<'_>) {}
        }
    };
}

/// Defines a token, and a holder of any value that has no size and no value without the feature.
macro_rules! holder {
    ($name:ident, $token:ident, $feature:literal, $variant:ident) => {
        token!($token, $feature, $variant);

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $name<T>(
            #[cfg(feature = $feature)] T,
            #[cfg(not(feature = $feature))]
            (core::convert::Infallible, core::marker::PhantomData<T>),
        );

        impl<T: Copy> $name<T> {
            #[cfg(feature = $feature)]
            pub(crate) const fn new(value: T, _: $token) -> Self {
                Self(value)
            }

            #[cfg(not(feature = $feature))]
            pub(crate) const fn new(_: T, on: $token) -> Self {
                match on.0 {}
            }

            #[inline(always)]
            pub(crate) const fn get(&self) -> &T {
                #[cfg(feature = $feature)]
                return &self.0;
                #[cfg(not(feature = $feature))]
                match self.0.0 {}
            }
        }
    };
}

holder!(WithScale, ScaleOn, "scale", Scale);
holder!(WithVoxels, VoxelsOn, "voxels", Voxels);
holder!(WithTerrain, TerrainOn, "terrain", Terrain);

token!(HullOn, "hull", Hull);
token!(CurvedOn, "curved", Curved);
token!(HeightfieldOn, "heightfield", Heightfield);
token!(CompoundOn, "compound", Compound);
token!(PointsOn, "points", Points);
// A mesh needs some tree.
token!(
    MeshOn,
    "wide" | "aabb" | "compressed" | "boxtree" | "sphere" | "obb" | "kdop" | "kd" | "bsp",
    Compressed
);
token!(WideOn, "wide", Wide);
token!(AabbOn, "aabb", Aabb);
token!(CompressedOn, "compressed", Compressed);
token!(BoxTreeOn, "boxtree", BoxTree);
token!(SphereOn, "sphere", Sphere);
token!(ObbOn, "obb", Obb);
token!(KdopOn, "kdop", Kdop);
token!(KdOn, "kd", Kd);
token!(BspOn, "bsp", Bsp);
