//! Three numbers of any kind.

use num_traits::{Num, Signed, ToPrimitive};

/// A number that can be compared and turned into a float: `f64`, a big integer or a big rational.
pub trait Number: Num + Signed + Clone + PartialOrd + ToPrimitive {}

impl<N: Num + Signed + Clone + PartialOrd + ToPrimitive> Number for N {}

pub type V<N> = [N; 3];

pub fn add<N: Number>(a: &V<N>, b: &V<N>) -> V<N> {
    std::array::from_fn(|i| a[i].clone() + b[i].clone())
}

pub fn sub<N: Number>(a: &V<N>, b: &V<N>) -> V<N> {
    std::array::from_fn(|i| a[i].clone() - b[i].clone())
}

pub fn scale<N: Number>(a: &V<N>, factor: &N) -> V<N> {
    std::array::from_fn(|i| a[i].clone() * factor.clone())
}

pub fn dot<N: Number>(a: &V<N>, b: &V<N>) -> N {
    a[0].clone() * b[0].clone() + a[1].clone() * b[1].clone() + a[2].clone() * b[2].clone()
}

pub fn cross<N: Number>(a: &V<N>, b: &V<N>) -> V<N> {
    let term = |i: usize, j: usize| a[i].clone() * b[j].clone() - a[j].clone() * b[i].clone();
    [term(1, 2), term(2, 0), term(0, 1)]
}

pub fn length(a: &V<f64>) -> f64 {
    a[0].hypot(a[1]).hypot(a[2])
}

pub fn unit(a: &V<f64>) -> V<f64> {
    scale(a, &(1.0 / dot(a, a).sqrt()))
}

pub fn floats(bits: [i32; 3]) -> V<f64> {
    bits.map(f64::from)
}

/// `vector` turned by the quaternion `q / |q|`.
pub fn rotate<N: Number>([x, y, z, w]: &[N; 4], vector: &V<N>) -> V<N> {
    let axis = [x.clone(), y.clone(), z.clone()];
    let twice = (N::one() + N::one()) / (dot(&axis, &axis) + w.clone() * w.clone());
    let turned = add(&scale(&cross(&axis, vector), w), &cross(&axis, &cross(&axis, vector)));
    add(vector, &scale(&turned, &twice))
}
