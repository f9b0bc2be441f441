//! Seeded random values.

use samehit::{Digest, Real, Vec3};

pub struct Dice(Digest);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(*Digest::new().add(&seed))
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        (self.0.add(&0u8).finish() % u64::from(limit)) as u32
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    /// From zero to `limit`.
    pub fn length(&mut self, limit: Real) -> Real {
        Real::from_bits(self.below(limit.to_bits() as u32 + 1) as i32)
    }

    /// In the cube that reaches `limit` from the origin.
    pub fn point(&mut self, limit: Real) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.length(limit) - self.length(limit)))
    }
}
