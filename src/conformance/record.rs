//! What a section keeps of its cases.

use crate::{Digest, Digestible, Error, Found};

/// How a scenario ends.
pub(super) type Outcome = Result<(), Error>;

/// The cases of a section so far.
pub(super) struct Record<'e> {
    pub digest: Digest,
    pub cases: u32,
    pub hits: u32,
    pub each: &'e mut dyn FnMut(u64),
}

impl Record<'_> {
    pub fn case(&mut self, hit: bool, answer: &(impl Digestible + ?Sized)) {
        let answer = Digest::of(answer);
        (self.each)(answer);
        self.digest.add(&answer);
        self.cases += 1;
        self.hits += u32::from(hit);
    }

    pub fn option(&mut self, answer: Option<impl Digestible>) {
        self.case(answer.is_some(), &answer);
    }

    pub fn flag(&mut self, answer: bool) {
        self.case(answer, &answer);
    }

    pub fn found<T: Digestible>(&mut self, found: Found<T>) {
        self.case(!found.is_empty(), &found);
    }
}
