//! What the generators draw from, and the types that they make.

use alloc::vec::Vec;

/// A source of choices, of which zero is the simplest.
pub(super) struct Choices<'c>(pub(super) &'c mut dyn FnMut(u32) -> u32);

impl Choices<'_> {
    pub(super) fn below(&mut self, count: u32) -> u32 {
        (self.0)(count)
    }

    /// An option that is listed twice is twice as likely.
    pub(super) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }

    pub(super) fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == count - 1
    }

    pub(super) fn any<T: Generate>(&mut self) -> T {
        T::generate(self)
    }

    /// From one item to `most`.
    pub(super) fn list<T>(&mut self, most: u32, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..=self.below(most)).map(|_| item(self)).collect()
    }
}

pub(super) trait Generate {
    fn generate(choices: &mut Choices) -> Self;
}

/// Calls a macro with each type that has a generator.
macro_rules! for_each_generated {
    ($implement:ident) => {
        $implement!(
            $crate::Real,
            $crate::Unit,
            $crate::Angle,
            $crate::Vec3,
            $crate::Dir,
            $crate::Rotation,
            $crate::Pose,
            $crate::Aabb,
            $crate::Id,
            $crate::Sphere,
            $crate::Capsule,
            $crate::Cuboid,
            $crate::Triangle,
            $crate::Plane,
            $crate::Shape<'static>,
            $crate::SharedShape,
            $crate::Placed<'static>,
            $crate::Body<'static>,
            $crate::Ray,
            $crate::Sweep<'static>,
            $crate::Flight<'static>,
            $crate::Edit,
            $crate::Collider<$crate::Shape<'static>>,
            $crate::Collider<$crate::SharedShape>,
            super::change::SceneChange<$crate::Shape<'static>>,
            super::change::SceneChange<$crate::SharedShape>
        );
        #[cfg(feature = "curved")]
        $implement!($crate::Cylinder, $crate::Cone);
    };
}
pub(super) use for_each_generated;
