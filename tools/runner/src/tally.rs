//! Adding up the meters' readings.

use crate::meter;

/// What the calls of one kind have taken so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    calls: u32,
    instructions: u64,
    most_instructions: u32,
    most_stack: usize,
    /// The stack of the whole program, at the same moment.
    most_depth: usize,
}

impl Tally {
    /// Runs `work` twice, once under each meter.
    pub fn measure<T>(&mut self, work: impl Fn() -> T) -> T {
        let mut answer = None;
        let mut call = || answer = Some(work());
        let used = meter::stack(&mut call);
        self.most_stack = self.most_stack.max(used);
        self.most_depth = self.most_depth.max(meter::depth() + used);
        let taken = meter::instructions(&mut call);
        self.calls += 1;
        self.instructions += u64::from(taken);
        self.most_instructions = self.most_instructions.max(taken);
        answer.expect("the work has run")
    }

    pub fn mean_instructions(&self) -> u32 {
        (self.instructions / u64::from(self.calls.max(1))) as u32
    }

    pub fn most_stack(&self) -> usize {
        self.most_stack
    }

    /// Prints the name, the mean and most instructions the most stack and the most depth, between tabs.
    pub fn print(&self, name: &str) {
        let (mean, most) = (self.mean_instructions(), self.most_instructions);
        crate::say!("{name}\t{mean}\t{most}\t{}\t{}", self.most_stack, self.most_depth);
    }
}
