//! The operations within a vector, each with its definition in plain code.
//!
//! A name ends in the type of a lane, or in its bits alone where the sign does not matter. Lanes are
//! in the machine's byte order, and every target with SIMD is little-endian.

use core::array::from_fn;

use bytemuck::cast;

/// One 128-bit register in memory.
pub(crate) type Bytes = [u8; 16];

/// Declares [`Vector`] from a table of definitions, and lets two vectors act as one.
macro_rules! operations {
    (
        pairs { $($(#[$doc:meta])* $name:ident($a:ident, $b:ident: $lanes:ty) = |$i:ident| $lane:expr => $out:ty;)+ }
        shifts { $($(#[$shift_doc:meta])* $shift:ident($shifted:ty) = $apply:ident;)+ }
    ) => {
        /// A *row* of 16 bytes, or a *pair* of rows that every operation treats one by one.
        ///
        /// A back end replaces each operation that it has instructions for.
        pub(crate) trait Vector: Copy {
            /// Applies `each` to the bytes of each row, and those of the same row of `other`.
            fn zip(self, other: Self, each: impl Fn(Bytes, Bytes) -> Bytes) -> Self;

            $($(#[$doc])* fn $name(self, other: Self) -> Self {
                self.zip(other, |a, b| {
                    let ($a, $b): ($lanes, $lanes) = (cast(a), cast(b));
                    cast::<$out, _>(from_fn(|$i| $lane))
                })
            })+

            $($(#[$shift_doc])* fn $shift(self, bits: u32) -> Self {
                self.zip(self, |a, _| cast(cast::<_, $shifted>(a).map(|lane| lane.$apply(bits))))
            })+
        }

        impl<V: Vector> Vector for [V; 2] {
            fn zip(self, other: Self, each: impl Fn(Bytes, Bytes) -> Bytes) -> Self {
                [self[0].zip(other[0], &each), self[1].zip(other[1], &each)]
            }

            $(#[inline(always)]
            fn $name(self, other: Self) -> Self {
                [self[0].$name(other[0]), self[1].$name(other[1])]
            })+

            $(#[inline(always)]
            fn $shift(self, bits: u32) -> Self {
                [self[0].$shift(bits), self[1].$shift(bits)]
            })+
        }
    };
}

operations! {
    pairs {
        and(a, b: Bytes) = |i| a[i] & b[i] => Bytes;
        or(a, b: Bytes) = |i| a[i] | b[i] => Bytes;
        xor(a, b: Bytes) = |i| a[i] ^ b[i] => Bytes;
        /// The bytes at the places that `other` names. A place is below 16, or from 128 on for zero.
        shuffle_8(a, b: Bytes) = |i| a.get(usize::from(b[i])).copied().unwrap_or(0) => Bytes;

        add_16(a, b: [u16; 8]) = |i| a[i].wrapping_add(b[i]) => [u16; 8];
        sub_16(a, b: [u16; 8]) = |i| a[i].wrapping_sub(b[i]) => [u16; 8];
        mul_16(a, b: [u16; 8]) = |i| a[i].wrapping_mul(b[i]) => [u16; 8];
        /// All ones where they are equal.
        equal_16(a, b: [i16; 8]) = |i| -i16::from(a[i] == b[i]) => [i16; 8];
        /// The first four lanes of each, by turns.
        interleave_low_16(a, b: [u16; 8]) = |i| [a, b][i % 2][i / 2] => [u16; 8];
        /// The last four lanes of each, by turns.
        interleave_high_16(a, b: [u16; 8]) = |i| [a, b][i % 2][4 + i / 2] => [u16; 8];

        /// The difference, or zero if that is negative.
        excess_u16(a, b: [u16; 8]) = |i| a[i].saturating_sub(b[i]) => [u16; 8];
        min_u16(a, b: [u16; 8]) = |i| a[i].min(b[i]) => [u16; 8];
        max_u16(a, b: [u16; 8]) = |i| a[i].max(b[i]) => [u16; 8];
        /// The high half of the product.
        mul_high_u16(a, b: [u16; 8]) = |i| ((u32::from(a[i]) * u32::from(b[i])) >> 16) as u16 => [u16; 8];

        min_i16(a, b: [i16; 8]) = |i| a[i].min(b[i]) => [i16; 8];
        max_i16(a, b: [i16; 8]) = |i| a[i].max(b[i]) => [i16; 8];
        /// All ones where `self` is greater.
        greater_i16(a, b: [i16; 8]) = |i| -i16::from(a[i] > b[i]) => [i16; 8];
        /// The high half of the product.
        mul_high_i16(a, b: [i16; 8]) = |i| ((i32::from(a[i]) * i32::from(b[i])) >> 16) as i16 => [i16; 8];
        /// The sum of the products of each two neighbouring lanes, in 32 bits.
        dot_i16(a, b: [i16; 8]) = |i| {
            let product = |lane: usize| i32::from(a[lane]) * i32::from(b[lane]);
            product(2 * i).wrapping_add(product(2 * i + 1))
        } => [i32; 4];

        add_32(a, b: [u32; 4]) = |i| a[i].wrapping_add(b[i]) => [u32; 4];
        sub_32(a, b: [u32; 4]) = |i| a[i].wrapping_sub(b[i]) => [u32; 4];
        /// Lanes 1 and 3 of `self`, then those of `other`: the high halves of their 64-bit lanes.
        odd_32(a, b: [u32; 4]) = |i| [a, b][i / 2][i % 2 * 2 + 1] => [u32; 4];

        min_i32(a, b: [i32; 4]) = |i| a[i].min(b[i]) => [i32; 4];
        max_i32(a, b: [i32; 4]) = |i| a[i].max(b[i]) => [i32; 4];
        /// All ones where `self` is greater.
        greater_i32(a, b: [i32; 4]) = |i| -i32::from(a[i] > b[i]) => [i32; 4];
        /// The products of lanes 0 and of lanes 2, in 64 bits.
        mul_even_i32(a, b: [i32; 4]) = |i| i64::from(a[2 * i]) * i64::from(b[2 * i]) => [i64; 2];
        /// The lanes of `self`, then those of `other`, each as the nearest `i16`.
        narrow_to_i16(a, b: [i32; 4]) = |i| [a, b][i / 4][i % 4].clamp(-0x8000, 0x7fff) as i16 => [i16; 8];
        /// The same, each as the nearest `u16`.
        narrow_to_u16(a, b: [i32; 4]) = |i| [a, b][i / 4][i % 4].clamp(0, 0xffff) as u16 => [u16; 8];

        sub_64(a, b: [u64; 2]) = |i| a[i].wrapping_sub(b[i]) => [u64; 2];
    }
    shifts {
        /// Each shift is by fewer bits than a lane has.
        shl_16([u16; 8]) = wrapping_shl;
        shr_u16([u16; 8]) = wrapping_shr;
        shr_u32([u32; 4]) = wrapping_shr;
        shr_i32([i32; 4]) = wrapping_shr;
        shl_64([u64; 2]) = wrapping_shl;
    }
}

/// Implements [`Vector`] for a register of so many rows, with an expression for each operation that
/// the instruction set has. The operands are reinterpreted as the types that it needs.
#[allow(unused_macros, reason = "a target without SIMD has no back end")]
macro_rules! vector_by_instructions {
    (
        $register:ident: $rows:literal rows,
        pairs($a:ident, $b:ident) { $($name:ident = $instruction:expr;)* }
        shifts($shifted:ident, $bits:ident) { $($shift:ident = $shifter:expr;)* }
    ) => {
        // SAFETY: a register of this type is made only where the processor has these instructions.
        // They touch no memory, and any bytes are a valid register of any type.
        #[allow(unused_unsafe, clippy::missing_transmute_annotations, clippy::useless_transmute)]
        impl $crate::simd::Vector for $register {
            fn zip(self, other: Self, each: impl Fn(Bytes, Bytes) -> Bytes) -> Self {
                let [a, b]: [[Bytes; $rows]; 2] = unsafe { core::mem::transmute([self, other]) };
                let rows: [Bytes; $rows] = core::array::from_fn(|row| each(a[row], b[row]));
                unsafe { core::mem::transmute(rows) }
            }

            $(#[inline(always)]
            fn $name(self, other: Self) -> Self {
                unsafe {
                    let ($a, $b) = (core::mem::transmute(self), core::mem::transmute(other));
                    core::mem::transmute($instruction)
                }
            })*

            $(#[inline(always)]
            fn $shift(self, $bits: u32) -> Self {
                unsafe {
                    let $shifted = core::mem::transmute(self);
                    core::mem::transmute($shifter)
                }
            })*
        }
    };
}

#[allow(unused_imports, reason = "a target without SIMD has no back end")]
pub(super) use vector_by_instructions;
