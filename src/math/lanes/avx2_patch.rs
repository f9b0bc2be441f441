//! The kernels of [`patch`](super::super::patch) with AVX2. Vertices `n` and `n + 4` share a register.

use core::arch::asm;
use core::arch::x86_64::*;

use super::super::patch::{Patch, Sight, Width};
use super::super::{Packed, Rows};
use super::Avx2;

/// For each width and first axis, the shuffle that widens a vertex's coordinates to 32 bits, from
/// that axis on and round to it again.
const WIDEN: &[[Packed; 4]; 4] = &{
    let mut table = [[[0x80; 16]; 4]; 4];
    let mut index = 0;
    while index < 256 {
        let (width, axis, word, byte) = (index / 64 + 1, index / 16 % 4, index / 4 % 4, index % 4);
        if byte < width {
            table[width - 1][axis][index % 16] = ((axis + word) % 3 * width + byte) as u8;
        }
        index += 1;
    }
    table
};

/// `_mm256_mul_epi32`, which the compiler would take apart as it does [`high_product`](super::high_product).
#[inline]
#[target_feature(enable = "avx2")]
fn long_product(a: __m256i, b: __m256i) -> __m256i {
    let product;
    // SAFETY: one AVX2 instruction that touches only its three registers.
    unsafe {
        asm!(
            "vpmuldq {}, {}, {}",
            lateout(ymm_reg) product,
            in(ymm_reg) a,
            in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

/// Each register has the plane's two axes in its 64-bit lanes, twice.
pub(super) struct View {
    /// The shuffles that fetch a vertex's coordinate on the sight's axis, and on the others.
    along: __m256i,
    across: __m256i,
    depth: __m256i,
    slopes: __m256i,
    moments: __m256i,
    room: u32,
}

impl Avx2 {
    #[inline(always)]
    fn twice(self, row: &Packed) -> __m256i {
        // SAFETY: `self` proves AVX2, and the unaligned load reads the 16 bytes of the row.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(row.as_ptr().cast())) }
    }

    #[inline(always)]
    fn vertex_pairs(self, patch: &Patch) -> [__m256i; 4] {
        let (first, stride) = (patch.vertices.as_ptr(), 3 * patch.width.bytes());
        // SAFETY: `self` proves AVX2. A stride is at most 12, so the last load ends by byte 100.
        unsafe {
            let fifth = first.add(4 * stride);
            [
                _mm256_loadu2_m128i(fifth.cast(), first.cast()),
                _mm256_loadu2_m128i(fifth.add(stride).cast(), first.add(stride).cast()),
                _mm256_loadu2_m128i(fifth.add(2 * stride).cast(), first.add(2 * stride).cast()),
                _mm256_loadu2_m128i(fifth.add(3 * stride).cast(), first.add(3 * stride).cast()),
            ]
        }
    }

    /// The shuffles `along` and `across` of a [`View`].
    #[inline(always)]
    fn fetchers(self, bytes: usize, axis: usize) -> [__m256i; 2] {
        let widen = self.twice(&WIDEN[bytes - 1][axis % 4]);
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_shuffle_epi32(widen, 0), _mm256_shuffle_epi32(widen, 0b10_10_01_01)] }
    }

    #[inline(always)]
    pub(super) fn view_patches(self, sight: &Sight, width: Width) -> View {
        let [along, across] = self.fetchers(4, sight.axis);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let from = _mm256_broadcastsi128_si256(self.triple(sight.from));
            let span = _mm256_broadcastsi128_si256(self.triple(sight.span));
            let (depth, slopes) =
                (_mm256_shuffle_epi8(span, along), _mm256_shuffle_epi8(span, across));
            let moments = _mm256_sub_epi64(
                long_product(_mm256_shuffle_epi8(from, across), depth),
                long_product(_mm256_shuffle_epi8(from, along), slopes),
            );
            let [along, across] = self.fetchers(width.bytes(), sight.axis);
            View { along, across, depth, slopes, moments, room: sight.room }
        }
    }

    #[inline(always)]
    pub(super) fn pierce_patch(self, patch: &Patch, view: &View) -> u8 {
        let mut pairs = self.vertex_pairs(patch);
        // SAFETY: `self` proves AVX2, and the unaligned load reads the 16 bytes of the corners.
        unsafe {
            let shift = _mm_cvtsi32_si128(patch.shift(view.room).cast_signed());
            for pair in &mut pairs {
                let side = long_product(_mm256_shuffle_epi8(*pair, view.across), view.depth);
                let drift = long_product(_mm256_shuffle_epi8(*pair, view.along), view.slopes);
                let place = _mm256_sub_epi64(_mm256_sub_epi64(side, view.moments), drift);
                *pair = _mm256_sll_epi64(place, shift);
            }
            let places =
                _mm256_packs_epi32(self.tops(pairs[0], pairs[1]), self.tops(pairs[2], pairs[3]));
            let swapped = _mm256_shufflehi_epi16(_mm256_shufflelo_epi16(places, 0xb1), 0xb1);
            let turned = _mm256_sign_epi16(swapped, _mm256_set1_epi32(-0xffff));
            let sizes = _mm256_madd_epi16(_mm256_abs_epi16(places), _mm256_set1_epi16(1));

            let a = _mm256_cvtepu16_epi32(_mm_loadu_si128(patch.corners.as_ptr().cast()));
            let (b, c) = (_mm256_srli_epi32(a, 3), _mm256_srli_epi32(a, 6));
            let pick = _mm256_permutevar8x32_epi32;
            let (place_a, turned_c, zero) =
                (pick(places, a), pick(turned, c), _mm256_setzero_si256());
            let ab = _mm256_madd_epi16(place_a, pick(turned, b));
            let bc = _mm256_madd_epi16(pick(places, b), turned_c);
            let ca = _mm256_sub_epi32(zero, _mm256_madd_epi16(place_a, turned_c));
            let error =
                _mm256_add_epi32(_mm256_add_epi32(pick(sizes, a), pick(sizes, b)), pick(sizes, c));
            let most = _mm256_max_epi32(_mm256_max_epi32(ab, bc), ca);
            let least = _mm256_min_epi32(_mm256_min_epi32(ab, bc), ca);
            let missed = _mm256_and_si256(
                _mm256_cmpgt_epi32(most, error),
                _mm256_cmpgt_epi32(_mm256_sub_epi32(zero, error), least),
            );
            patch.all() & !_mm256_movemask_ps(_mm256_castsi256_ps(missed)) as u8
        }
    }

    /// The top 16 bits of each 64-bit lane, widened to 32: in each half, the first's and the second's.
    #[inline(always)]
    fn tops(self, first: __m256i, second: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (first, second) = (_mm256_castsi256_ps(first), _mm256_castsi256_ps(second));
            _mm256_srai_epi32(_mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xdd)), 16)
        }
    }

    /// The shuffle that fetches the 16-bit lanes which the lowest three bits of these lanes name.
    #[inline(always)]
    fn fetcher(self, numbers: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let numbers = _mm256_and_si256(numbers, _mm256_set1_epi16(7));
            let doubled = _mm256_mullo_epi16(numbers, _mm256_set1_epi16(0x0202));
            _mm256_or_si256(doubled, _mm256_set1_epi16(0x0100))
        }
    }

    #[inline(always)]
    pub(super) fn enclose_patch(self, patch: &Patch, shift: u32, lows: [u16; 3]) -> Rows {
        let (widen, words) =
            (self.twice(&WIDEN[patch.width.bytes() - 1][0]), self.twice(patch.corners));
        let mut pairs = self.vertex_pairs(patch);
        // SAFETY: `self` proves AVX2, and any 96 bytes are six rows.
        unsafe {
            for pair in &mut pairs {
                let steps = _mm256_shuffle_epi8(*pair, widen);
                *pair = _mm256_srl_epi32(steps, _mm_cvtsi32_si128(shift.cast_signed()));
            }
            let front = _mm256_packus_epi32(pairs[0], pairs[1]);
            let back = _mm256_packus_epi32(pairs[2], pairs[3]);
            let (even, odd) =
                (_mm256_unpacklo_epi16(front, back), _mm256_unpackhi_epi16(front, back));
            let xy = _mm256_permute4x64_epi64(_mm256_unpacklo_epi16(even, odd), 0b11_01_10_00);
            let zz = _mm256_permute4x64_epi64(_mm256_unpackhi_epi16(even, odd), 0b10_00_10_00);
            // Complementing a row turns its greatest cell into its least.
            let flip = _mm256_set_m128i(_mm_set1_epi16(-1), _mm_setzero_si128());
            let mut rows = [
                _mm256_permute2x128_si256(xy, xy, 0x00),
                _mm256_permute2x128_si256(xy, xy, 0x11),
                zz,
            ];
            let a = self.fetcher(words);
            let b = self.fetcher(_mm256_srli_epi16(words, 3));
            let c = self.fetcher(_mm256_srli_epi16(words, 6));
            let numbers = _mm256_setr_epi16(1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8);
            let unused = _mm256_cmpgt_epi16(numbers, _mm256_set1_epi16(patch.triangles.into()));
            for (row, low) in rows.iter_mut().zip(lows) {
                let (cells, pick) = (_mm256_xor_si256(*row, flip), _mm256_shuffle_epi8);
                let least = _mm256_min_epu16(
                    _mm256_min_epu16(pick(cells, a), pick(cells, b)),
                    pick(cells, c),
                );
                let start = _mm256_or_si256(_mm256_set1_epi16(low.cast_signed()), flip);
                *row = _mm256_or_si256(_mm256_add_epi16(least, start), unused);
            }
            core::mem::transmute(rows)
        }
    }
}
