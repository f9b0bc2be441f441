//! An instruction set: how its vectors are made and read, and the operations across lanes.

use core::array::from_fn;

use bytemuck::cast;

use super::vector::{Bytes, Vector};

/// An instruction set. Holding a value proves that the processor has it.
///
/// The provided methods are the definitions, which a back end replaces where it has instructions.
pub(crate) trait Lanes: Copy {
    /// False where vectors are only arrays. A kernel then runs its scalar form, which is quicker
    /// there and takes less stack.
    const IS_SIMD: bool = true;

    type Row: Vector;
    /// Two rows, in one register if there is one so wide.
    type Pair: Vector;
    /// Which of two stored rows comes first, prepared for [`pair_in_order`](Self::pair_in_order).
    type Order: Copy;

    fn row(self, bytes: &Bytes) -> Self::Row;

    fn bytes(self, row: Self::Row) -> Bytes;

    fn join(self, low: Self::Row, high: Self::Row) -> Self::Pair;

    fn split(self, pair: Self::Pair) -> [Self::Row; 2];

    fn order(self, is_swapped: bool) -> Self::Order;

    fn pair_in_order(self, rows: &[Bytes; 2], order: Self::Order) -> Self::Pair;

    #[inline(always)]
    fn pair(self, [low, high]: &[Bytes; 2]) -> Self::Pair {
        self.join(self.row(low), self.row(high))
    }

    #[inline(always)]
    fn pair_bytes(self, pair: Self::Pair) -> [Bytes; 2] {
        let [low, high] = self.split(pair);
        [self.bytes(low), self.bytes(high)]
    }

    #[inline(always)]
    fn twice(self, row: Self::Row) -> Self::Pair {
        self.join(row, row)
    }

    fn splat_16(self, value: u16) -> Self::Row {
        self.row(&cast([value; 8]))
    }

    fn row_32(self, values: [i32; 4]) -> Self::Row {
        self.row(&cast(values))
    }

    #[inline(always)]
    fn splat_32(self, value: i32) -> Self::Row {
        self.row_32([value, value, value, value])
    }

    /// The magnitude of each `i16`. That of the least is itself.
    #[inline(always)]
    fn abs_i16(self, pair: Self::Pair) -> Self::Pair {
        pair.max_i16(self.twice(self.splat_16(0)).sub_16(pair))
    }

    /// The 32-bit lanes of `values` that the lowest three bits of each lane of `places` name.
    fn pick_32(self, values: Self::Pair, places: Self::Pair) -> Self::Pair {
        let [values, places] =
            [values, places].map(|pair| cast::<_, [i32; 8]>(self.pair_bytes(pair)));
        self.pair(&cast(places.map(|place| values[place as usize % 8])))
    }

    /// A bit for each 16-bit lane that is all ones. The others are zero.
    fn mask_16(self, row: Self::Row) -> u8 {
        let lanes: [i16; 8] = cast(self.bytes(row));
        (0..8).fold(0, |mask, lane| mask | u8::from(lanes[lane] < 0) << lane)
    }

    /// The same for 32-bit lanes.
    #[inline(always)]
    fn mask_32(self, pair: Self::Pair) -> u8 {
        let [low, high] = self.split(pair);
        self.mask_16(low.narrow_to_i16(high))
    }

    /// The least `u16`, and the first lane that holds it.
    fn least_u16(self, row: Self::Row) -> (u16, usize) {
        let lanes: [u16; 8] = cast(self.bytes(row));
        from_fn::<_, 8, _>(|lane| (lanes[lane], lane)).into_iter().fold((u16::MAX, 7), Ord::min)
    }

    /// The least `i16`, and a row with that in every lane.
    fn least_i16(self, row: Self::Row) -> (i16, Self::Row) {
        let least = cast::<_, [i16; 8]>(self.bytes(row)).into_iter().fold(i16::MAX, Ord::min);
        (least, self.splat_16(least.cast_unsigned()))
    }

    /// Hints that the memory at an address is about to be read.
    fn prefetch<T>(self, _: &T) {}
}

/// The items of [`Lanes`] for an instruction set whose pair is two registers of type `$row`.
macro_rules! pairs_of_rows {
    ($row:ty) => {
        type Row = $row;
        type Pair = [$row; 2];
        type Order = bool;

        #[inline(always)]
        fn join(self, low: $row, high: $row) -> Self::Pair {
            [low, high]
        }

        #[inline(always)]
        fn split(self, pair: Self::Pair) -> [$row; 2] {
            pair
        }

        #[inline(always)]
        fn order(self, is_swapped: bool) -> bool {
            is_swapped
        }

        #[inline(always)]
        fn pair_in_order(self, rows: &[Bytes; 2], is_swapped: bool) -> Self::Pair {
            [self.row(&rows[usize::from(is_swapped)]), self.row(&rows[usize::from(!is_swapped)])]
        }
    };
}

pub(super) use pairs_of_rows;

/// Work that is compiled once for each instruction set.
pub(crate) trait Job {
    type Output;

    /// It must be inlined, with all that it calls, to be compiled for the set that it is given.
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}
