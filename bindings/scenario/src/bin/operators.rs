//! A digest of each operator's answers to a million inputs, for a binding with operators of its own
//! to match. The inputs have every magnitude, and one in four is at an edge.

use samehit::{Real, Rotation, Unit, Vec3, Wide};

const EDGES: [i32; 12] =
    [0, 1, -1, 2, 3, 32768, -32768, 65536, -65536, i32::MAX, i32::MIN, i32::MIN + 1];

/// Knuth's linear congruential generator.
struct Inputs(u64);

impl Inputs {
    fn int(&mut self) -> i32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let (bits, choice) = ((self.0 >> 32) as i32, (self.0 >> 20) as usize & 0xFFF);
        if choice % 4 == 0 { EDGES[choice / 4 % EDGES.len()] } else { bits >> (choice / 4 % 32) }
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::from_bits([self.int(), self.int(), self.int()])
    }

    fn rotation(&mut self) -> Rotation {
        let bits = [self.int(), self.int(), self.int(), self.int()];
        Rotation::from_bits(bits).unwrap_or(Rotation::IDENTITY)
    }
}

/// The digests of the operators, by the scenario's rule and in the order that they are first noted.
#[derive(Default)]
struct Digests {
    each: Vec<(&'static str, u64)>,
    next: usize,
}

impl Digests {
    fn note(&mut self, name: &'static str, words: &[i32]) {
        if self.next == self.each.len() {
            self.each.push((name, 0xcbf2_9ce4_8422_2325));
        }
        let digest = &mut self.each[self.next].1;
        for &word in words {
            *digest = (*digest ^ word as u64).wrapping_mul(0x100_0000_01b3);
        }
        self.next += 1;
    }
}

fn main() {
    let (mut inputs, mut digests) = (Inputs(1), Digests::default());
    let halves = |wide: Wide| [wide.to_bits() as i32, (wide.to_bits() >> 32) as i32];
    for _ in 0..1_000_000 {
        let (u, v, n) = (inputs.vector(), inputs.vector(), inputs.int());
        let (a, b, t) = (u.x, v.x, Unit::from_bits(n));
        let (p, q) = (inputs.rotation(), inputs.rotation());
        let (w, z) = (a.mul_wide(b), u.y.mul_wide(v.y));
        digests.next = 0;
        for (name, real) in [
            ("a+b", a + b),
            ("a-b", a - b),
            ("a*b", a * b),
            ("a/b", a / b),
            ("a%b", a % b),
            ("-a", -a),
            ("a*n", a * n),
            ("a/n", a / n),
            ("a*t", a * t),
            ("real(n)", Real::from_int(n)),
            ("abs", a.abs()),
            ("floor", a.floor()),
            ("real(w)", w.to_real()),
            ("real(t)", t.to_real()),
        ] {
            digests.note(name, &[real.to_bits()]);
        }
        digests.note("compare", &[a < b, a <= b, a == b, a != b, a >= b, a > b].map(i32::from));
        digests.note("int(a)", &[a.to_int()]);
        for (name, wide) in
            [("wide(a)", a.into()), ("w+z", w + z), ("w-z", w - z), ("-w", -w), ("dot", u.dot(v))]
        {
            digests.note(name, &halves(wide));
        }
        for (name, vector) in [
            ("u+v", u + v),
            ("u-v", u - v),
            ("-u", -u),
            ("u*b", u * b),
            ("u/b", u / b),
            ("u*n", u * n),
            ("u/n", u / n),
            ("u*t", u * t),
            ("cross", u.cross(v)),
            ("p*u", p * u),
        ] {
            digests.note(name, &vector.to_bits());
        }
        digests.note("p*q", &(p * q).to_bits());
    }
    for (name, digest) in digests.each {
        println!("{name} {digest:016x}");
    }
}
