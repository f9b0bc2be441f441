//! Conversions with `mint`, and through it with glam, nalgebra and the like.

use mint::{Point3, Quaternion, Vector3};

use crate::{Dir, Error, Rotation, Vec3};

macro_rules! conversions {
    ($ours:ident, $theirs:ident, $length:literal) => {
        conversions!($ours, $theirs, $length, f32, to_f32);
        conversions!($ours, $theirs, $length, f64, to_f64);
    };
    ($ours:ident, $theirs:ident, $length:literal, $float:ident, $to_float:ident) => {
        impl From<$ours> for $theirs<$float> {
            fn from(value: $ours) -> Self {
                value.$to_float().into()
            }
        }

        /// Rounds as `from_f64` does, with the same errors.
        impl TryFrom<$theirs<$float>> for $ours {
            type Error = Error;

            fn try_from(value: $theirs<$float>) -> Result<Self, Error> {
                Self::from_f64(<[$float; $length]>::from(value).map(f64::from))
            }
        }
    };
}

conversions!(Vec3, Vector3, 3);
conversions!(Vec3, Point3, 3);
conversions!(Dir, Vector3, 3);
conversions!(Rotation, Quaternion, 4);
