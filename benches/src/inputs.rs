//! Seeded random values, their float twins, and the folder of real data.
//!
//! Inputs are made on our lattice first and then converted, so both sides get the same rounded values.

use std::path::{Path, PathBuf};

use parry3d::math as parry;
use samehit::{Aabb, Pose, Real, Rotation, Vec3};

use crate::host;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn point_in(&mut self, bounds: &Aabb) -> Vec3 {
        let (min, max) = (floats(bounds.min), floats(bounds.max));
        vec3([0, 1, 2].map(|axis| self.between(min[axis], max[axis])))
    }

    /// A vector of this length in any direction.
    pub fn vector(&mut self, length: f64) -> Vec3 {
        vec3(self.unit::<3>().map(|component| component * length))
    }

    pub fn rotation(&mut self) -> Rotation {
        Rotation::from_f64(self.unit()).expect("a unit quaternion is a rotation")
    }

    fn unit<const N: usize>(&mut self) -> [f64; N] {
        loop {
            let point = [(); N].map(|()| self.between(-1.0, 1.0));
            let length = point.iter().map(|c| c * c).sum::<f64>().sqrt();
            if (0.1..=1.0).contains(&length) {
                return point.map(|component| component / length);
            }
        }
    }
}

pub fn real(value: f64) -> Real {
    Real::from_bits((value * 65536.0).round() as i32)
}

pub fn float(value: Real) -> f64 {
    f64::from(value.to_bits()) / 65536.0
}

pub fn vec3([x, y, z]: [f64; 3]) -> Vec3 {
    Vec3::new(real(x), real(y), real(z))
}

pub fn floats(vector: Vec3) -> [f64; 3] {
    [vector.x, vector.y, vector.z].map(float)
}

pub fn singles(vector: Vec3) -> [f32; 3] {
    floats(vector).map(|component| component as f32)
}

pub fn parry_vector(vector: Vec3) -> parry::Vector {
    singles(vector).into()
}

pub fn parry_pose(pose: &Pose) -> parry::Pose {
    let rotation = parry::Rotation::from_array(pose.rotation.to_f64().map(|c| c as f32));
    parry::Pose::from_parts(parry_vector(pose.position), rotation.normalize())
}

/// A file of the real data, if it is there. `SAMEHIT_DATA` counts from the repository's root.
pub fn data_file(name: &str) -> Option<PathBuf> {
    let folder = host::data_folder().unwrap_or("../shared/data".into());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join(name);
    let is_there = host::read(&path).is_some();
    if !is_there {
        eprintln!("{name} is left out: set SAMEHIT_DATA to the folder that holds it");
    }
    is_there.then_some(path)
}
