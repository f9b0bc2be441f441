//! The generators for cargo-fuzz. Bytes that have run out give the simplest value, and no error.

use arbitrary::{Arbitrary, Result, Unstructured};

use super::choices::{Choices, for_each_generated};

macro_rules! implement {
    ($($name:ty),+) => {$(
        impl<'a> Arbitrary<'a> for $name {
            fn arbitrary(bytes: &mut Unstructured<'a>) -> Result<Self> {
                Ok(Choices(&mut |count| bytes.int_in_range(0..=count - 1).unwrap_or(0)).any())
            }

            fn size_hint(_depth: usize) -> (usize, Option<usize>) {
                (1, None)
            }
        }
    )+};
}

for_each_generated!(implement);
