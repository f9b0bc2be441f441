//! The floats of drawing: a camera, and the box that rays are cut to.

use std::ops::{Add, Mul, Sub};

use samehit::{Aabb, Ray, Vec3};

/// A point, a direction or a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct V(pub [f64; 3]);

impl V {
    pub fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self([0, 1, 2].map(|axis| join(self.0[axis], other.0[axis])))
    }

    pub fn dot(self, other: Self) -> f64 {
        self.zip(other, Mul::mul).0.iter().sum()
    }

    pub fn cross(self, other: Self) -> Self {
        Self([(1, 2), (2, 0), (0, 1)].map(|(u, v)| self.0[u] * other.0[v] - self.0[v] * other.0[u]))
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * self.length().recip()
    }

    pub fn mix(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

impl Add for V {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, Add::add)
    }
}

impl Sub for V {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, Sub::sub)
    }
}

impl Mul<f64> for V {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|along| along * factor))
    }
}

impl From<Vec3> for V {
    fn from(point: Vec3) -> Self {
        Self(point.to_f64())
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy)]
pub struct Extent {
    pub min: V,
    pub max: V,
}

impl From<Aabb> for Extent {
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

impl Extent {
    pub fn center(&self) -> V {
        self.min.mix(self.max, 0.5)
    }

    pub fn diagonal(&self) -> f64 {
        (self.max - self.min).length()
    }

    pub fn grown(&self, by: f64) -> Self {
        Self { min: self.min - V([by; 3]), max: self.max + V([by; 3]) }
    }

    /// Bit `axis` of a corner's index says whether it is at the top along that axis.
    pub fn corners(&self) -> [V; 8] {
        let end = |corner: usize, axis: usize| [self.min, self.max][corner >> axis & 1].0[axis];
        std::array::from_fn(|corner| V([0, 1, 2].map(|axis| end(corner, axis))))
    }

    /// The part of a half-line that is inside the box. The camera may be far outside the world.
    pub fn clip(&self, origin: V, direction: V) -> Option<Ray> {
        let [low, high] =
            [self.min, self.max].map(|side| (side - origin).zip(direction, |d, s| d / s));
        let entry = low.zip(high, f64::min).0.into_iter().fold(0.0, f64::max);
        let exit = low.zip(high, f64::max).0.into_iter().fold(f64::INFINITY, f64::min);
        let at = |time: f64| Vec3::from_f64((origin + direction * time).0).ok();
        if entry < exit { Some(Ray::between(at(entry)?, at(exit)?)) } else { None }
    }
}

/// The tangent of half the field of view along the picture's shorter side.
const HALF_VIEW: f64 = 0.3;

pub struct Camera {
    pub eye: V,
    forward: V,
    right: V,
    above: V,
    /// The picture's centre, and the distance to it, in pixels.
    middle: [f64; 2],
    focus: f64,
}

impl Camera {
    /// `None` if the eye is at the target.
    pub fn new(eye: V, target: V, up: V, size: [usize; 2]) -> Option<Self> {
        let forward = (eye != target).then(|| (target - eye).unit())?;
        // Looking straight down, +X is to the right.
        let side = Some(forward.cross(up)).filter(|side| side.length() > 1e-9);
        let right = side.map_or(V([1.0, 0.0, 0.0]), V::unit);
        let middle = size.map(|side| side as f64 / 2.0);
        let focus = middle[0].min(middle[1]) / HALF_VIEW;
        Some(Self { eye, forward, right, above: right.cross(forward), middle, focus })
    }

    /// Moves along the line of sight until the points just fit. With `recentre` it also moves
    /// sideways, to put them in the middle.
    pub fn frame(&mut self, points: &[V], recentre: bool) {
        // Each edge of the picture is a plane through the eye, which must have all points inside.
        let mut depths = [0.0; 2];
        for (side, axis) in [self.right, self.above].into_iter().enumerate() {
            let slope = 0.94 * self.middle[side] / self.focus;
            let [low, high] = [-1.0, 1.0].map(|sign| {
                let outward = axis * sign - self.forward * slope;
                points.iter().map(|&point| outward.dot(point - self.eye)).fold(f64::MIN, f64::max)
            });
            depths[side] = if recentre { (low + high) / 2.0 } else { low.max(high) } / slope;
            if recentre {
                self.eye = self.eye + axis * ((high - low) / 2.0);
            }
        }
        self.eye = self.eye - self.forward * depths[0].max(depths[1]);
    }

    /// The direction through a place in the picture.
    pub fn direction(&self, [x, y]: [f64; 2]) -> V {
        let across = self.right * (x - self.middle[0]) + self.above * (self.middle[1] - y);
        (self.forward * self.focus + across).unit()
    }

    pub fn depth(&self, point: V) -> f64 {
        (point - self.eye).dot(self.forward)
    }

    /// How wide a pixel is at a point.
    pub fn pixel_at(&self, point: V) -> f64 {
        self.depth(point) / self.focus
    }

    /// A point's place in the picture, and one over its depth, which is linear along a line there.
    pub fn project(&self, point: V) -> V {
        let (offset, pixel) = (point - self.eye, self.pixel_at(point));
        let [x, y] = [self.right, self.above].map(|axis| offset.dot(axis) / pixel);
        V([self.middle[0] + x, self.middle[1] - y, self.depth(point).recip()])
    }
}
