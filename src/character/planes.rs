//! Clipping a motion against the planes that it has met.

use super::SKIN;
use crate::small::Sure;
use crate::{Dir, Real, Unit, Vec3};

/// A motion that leaves a surface by this much is not turned into it by rounding.
pub(super) const LIFT: Real = Real::from_bits(4);

/// The normals of the last few surfaces that a motion has met, latest first.
#[derive(Clone, Copy)]
pub(super) struct ClipPlanes {
    normals: [Dir; 3],
    len: u8,
    /// How far a slide leaves its surface. It grows each time that one is met again.
    lift: Real,
}

impl ClipPlanes {
    pub const NONE: Self = Self { normals: [Dir::Y; 3], len: 0, lift: Real::ZERO };

    pub fn normals(&self) -> &[Dir] {
        self.normals.head(self.len.into())
    }

    pub fn add(&mut self, normal: Dir) {
        let known = self.normals().iter().position(|&known| is_parallel(known, normal));
        match known {
            Some(_) => self.lift = (self.lift * 4).max(LIFT).min(SKIN),
            None => self.len = (self.len + 1).min(3),
        }
        self.normals.head_mut(known.map_or(self.len.into(), |known| known + 1)).rotate_up();
        self.normals[0] = normal;
    }

    /// The motion nearest `wish` that enters none of the planes: the wish itself, a slide along
    /// one of them, a slide along the crease of two, or none. It is never longer than the wish.
    pub fn clip(&self, wish: Vec3) -> Vec3 {
        let normals = self.normals();
        let is_entered = |normal: &&Dir| wish.along(**normal) < self.lift / 2;
        if !normals.iter().any(|normal| is_entered(&normal)) {
            return wish;
        }
        let faces =
            normals.iter().filter(is_entered).map(|&normal| (wish.reject_from(normal), normal));
        let pairs = normals
            .iter()
            .zip(0..)
            .flat_map(|(&a, n)| normals.iter().take(n).map(move |&b| (a, b)));
        let creases = pairs.filter_map(|(a, b)| {
            let between = (a * Real::ONE + b * Real::ONE).normalize()?;
            Some((wish.project_onto(a.cross(b)?), between))
        });
        // A projection is rounded by up to a step on each axis.
        let is_free = |motion: &Vec3| normals.iter().all(|&n| motion.along(n) >= -Real::STEP);
        faces
            .chain(creases)
            .filter(|(motion, _)| motion.length() > self.lift.min(LIFT))
            .map(|(motion, away)| motion + away * self.lift)
            .filter(is_free)
            .max_by_key(|motion| motion.dot(wish))
            .map_or(Vec3::ZERO, |motion| motion.clamp_length(wish.length()))
    }
}

/// Whether two normals are so alike that they are one surface and make no crease.
pub(super) fn is_parallel(a: Dir, b: Dir) -> bool {
    a.dot(b) > Unit::ratio(4095, 4096)
}

/// What is left of `wish` after covering `covered` of the `heading` that it was turned into.
pub(super) fn remainder(wish: Vec3, heading: Vec3, covered: Vec3) -> Vec3 {
    if heading == wish {
        return wish - covered;
    }
    wish * (Unit::ONE - covered.length().min(heading.length()).fraction_of(heading.length()))
}

/// The direction of the part of `direction` that lies in the plane with this normal.
pub(super) fn within_plane(direction: Dir, normal: Dir) -> Option<Dir> {
    normal.cross(direction)?.cross(normal)
}
