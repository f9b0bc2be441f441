//! The generators as strategies, which shrink a value by lowering its choices one at a time.

use alloc::vec::Vec;
use core::fmt::Debug;
use core::marker::PhantomData;

use proptest::arbitrary::Arbitrary;
use proptest::strategy::{BoxedStrategy, NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::choices::{Choices, Generate, for_each_generated};

macro_rules! implement {
    ($($name:ty),+) => {$(
        impl Arbitrary for $name {
            type Parameters = ();
            type Strategy = BoxedStrategy<Self>;

            fn arbitrary_with((): ()) -> Self::Strategy {
                Generated(PhantomData).boxed()
            }
        }
    )+};
}

for_each_generated!(implement);

#[derive(Debug)]
struct Generated<T>(PhantomData<T>);

impl<T: Generate + Debug> Strategy for Generated<T> {
    type Tree = Shrinker<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let mut choices = Vec::new();
        T::generate(&mut Choices(&mut |count| {
            let choice = (0..count).new_tree(runner).map_or(0, |tree| tree.current());
            choices.push(choice);
            choice
        }));
        Ok(Shrinker { choices, at: 0, floor: 0, failing: None, value: PhantomData })
    }
}

/// For each choice in turn it tries zero, and then bisects.
struct Shrinker<T> {
    choices: Vec<u32>,
    /// The choice that is being lowered.
    at: usize,
    /// The test passed with that choice just below this.
    floor: u32,
    /// What that choice was before the present try.
    failing: Option<u32>,
    value: PhantomData<T>,
}

impl<T: Generate> Shrinker<T> {
    /// The value, and how many choices it took.
    fn replay(&self) -> (T, usize) {
        let mut taken = 0;
        let value = T::generate(&mut Choices(&mut |count| {
            taken += 1;
            self.choices.get(taken - 1).map_or(0, |&choice| choice.min(count - 1))
        }));
        (value, taken)
    }
}

impl<T: Generate + Debug> ValueTree for Shrinker<T> {
    type Value = T;

    fn current(&self) -> T {
        self.replay().0
    }

    fn simplify(&mut self) -> bool {
        self.choices.truncate(self.replay().1);
        while let Some(choice) = self.choices.get_mut(self.at) {
            if *choice > self.floor {
                self.failing = Some(*choice);
                *choice = if self.floor == 0 { 0 } else { self.floor.midpoint(*choice) };
                return true;
            }
            (self.at, self.floor) = (self.at + 1, 0);
        }
        self.failing = None;
        false
    }

    fn complicate(&mut self) -> bool {
        let (Some(failing), Some(choice)) = (self.failing.take(), self.choices.get_mut(self.at))
        else {
            return false;
        };
        (self.floor, *choice) = (*choice + 1, failing);
        true
    }
}
