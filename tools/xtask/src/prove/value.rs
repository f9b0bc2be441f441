//! What a register or a word of memory may hold, in terms of what its function was given.

use std::collections::HashMap;

use super::code::{Arithmetic, Register};
use super::program::Program;

/// What an address is counted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    Zero,
    /// A zero that was stored. It is not trusted as a number, but it tells that an `Option` is `None`.
    Null,
    /// A register when the function began.
    Entry(Register),
    /// A word of memory when the function began. [`Words`] has its address.
    Word(u32),
    /// Some place in a constant table, which starts at the term's offset.
    InTable,
    /// Some entry of that table.
    TableEntry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub base: Base,
    pub offset: i32,
}

impl Term {
    pub const fn constant(offset: i32) -> Self {
        Self { base: Base::Zero, offset }
    }

    pub const NULL: Self = Self { base: Base::Null, offset: 0 };

    pub const fn entry(register: Register) -> Self {
        Self { base: Base::Entry(register), offset: 0 }
    }

    pub fn is_null(self) -> bool {
        self == Self::NULL || self == Self::constant(0)
    }

    pub const fn plus(self, more: i32) -> Self {
        Self { offset: self.offset.wrapping_add(more), ..self }
    }
}

/// Names the words that functions read through their arguments.
#[derive(Default)]
pub struct Words {
    /// Each one's address, and how many pointers lead to it.
    addresses: Vec<(Term, u32)>,
    numbers: HashMap<Term, u32>,
}

impl Words {
    /// A loop down a linked list stops being followed here.
    const MOST_POINTERS: u32 = 10;

    pub fn at(&mut self, address: Term) -> Value {
        let depth = match address.base {
            Base::Word(word) => self.addresses[word as usize].1 + 1,
            _ => 0,
        };
        if depth == Self::MOST_POINTERS {
            return Value::UNKNOWN;
        }
        let word = *self.numbers.entry(address).or_insert_with(|| {
            self.addresses.push((address, depth));
            self.addresses.len() as u32 - 1
        });
        Term { base: Base::Word(word), offset: 0 }.into()
    }

    pub fn address(&self, word: u32) -> Term {
        self.addresses[word as usize].0
    }
}

/// Any of a few terms, or of the kinds of value that have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    terms: [Term; Self::MOST_TERMS],
    len: u8,
    /// It may be something that is never used as an address: a count, a product, padding.
    pub may_be_number: bool,
    /// It may be an address that was not followed.
    pub may_be_unknown: bool,
}

impl From<Term> for Value {
    fn from(term: Term) -> Self {
        let mut value = Self { len: 1, ..Self::NONE };
        value.terms[0] = term;
        value
    }
}

impl Value {
    const MOST_TERMS: usize = 8;
    pub const NONE: Self = Self {
        terms: [Term::constant(0); Self::MOST_TERMS],
        len: 0,
        may_be_number: false,
        may_be_unknown: false,
    };
    pub const NUMBER: Self = Self { may_be_number: true, ..Self::NONE };
    pub const UNKNOWN: Self = Self { may_be_unknown: true, ..Self::NONE };

    pub fn terms(&self) -> &[Term] {
        &self.terms[..self.len.into()]
    }

    /// The one thing that it is.
    pub fn exact(&self) -> Option<Term> {
        (self.len == 1 && !self.may_be_number && !self.may_be_unknown).then_some(self.terms[0])
    }

    pub fn constant(&self) -> Option<i32> {
        self.exact().filter(|term| term.base == Base::Zero).map(|term| term.offset)
    }

    /// Whether it cannot be an address.
    pub fn is_number(&self, program: &Program) -> bool {
        !self.may_be_unknown && self.terms().iter().all(|&term| is_number(term, program))
    }

    /// Lets it be `other` too, and says whether that is news.
    pub fn join(&mut self, other: &Self, program: &Program) -> bool {
        let before = (self.len, self.may_be_number, self.may_be_unknown);
        self.may_be_number |= other.may_be_number;
        self.may_be_unknown |= other.may_be_unknown;
        for &term in other.terms() {
            if self.terms().contains(&term) {
                continue;
            }
            let is_moving = |old: &Term| {
                let is_fixed = [
                    Base::Zero,
                    Base::Entry(program.convention.stack),
                    Base::InTable,
                    Base::TableEntry,
                ];
                old.base == term.base && !is_fixed.contains(&term.base)
            };
            if *self != Self::NONE && is_number(term, program) {
                self.may_be_number = true;
            } else if usize::from(self.len) == Self::MOST_TERMS
                || self.terms().iter().any(is_moving)
            {
                self.may_be_unknown = true;
            } else {
                self.terms[usize::from(self.len)] = term;
                self.len += 1;
            }
        }
        before != (self.len, self.may_be_number, self.may_be_unknown)
    }

    /// All that `each` makes of its terms.
    pub fn flat_map(&self, program: &Program, mut each: impl FnMut(Term) -> Self) -> Self {
        if let Some(term) = self.exact() {
            return each(term);
        }
        let mut all = Self { terms: Self::NONE.terms, len: 0, ..*self };
        for &term in self.terms() {
            all.join(&each(term), program);
        }
        all
    }

    pub fn plus(mut self, more: i32) -> Self {
        self.terms[..self.len.into()].iter_mut().for_each(|term| *term = term.plus(more));
        self
    }

    fn has_stepped(&self, step: i32) -> bool {
        step != 0 && self.terms().iter().any(|term| self.terms().contains(&term.plus(step)))
    }

    pub fn compute(arithmetic: Arithmetic, a: &Self, b: &Self, program: &Program) -> Self {
        let constant = |number| Term::constant(number).into();
        let stack = Base::Entry(program.convention.stack);
        match (arithmetic, a.constant(), b.constant()) {
            (Arithmetic::Add, Some(table), None) | (Arithmetic::Add, None, Some(table))
                if is_table(table, program) =>
            {
                Term { base: Base::InTable, offset: table }.into()
            }
            // A pointer that steps through an array would soon seem to point at all the frame.
            (Arithmetic::Add, _, Some(step)) if a.has_stepped(step) => Self::UNKNOWN,
            (Arithmetic::Subtract, _, Some(step)) if a.has_stepped(step.wrapping_neg()) => {
                Self::UNKNOWN
            }
            (Arithmetic::Add, _, Some(b)) => a.plus(b),
            (Arithmetic::Add, Some(a), _) => b.plus(a),
            (Arithmetic::Subtract, _, Some(b)) => a.plus(b.wrapping_neg()),
            (Arithmetic::ShiftLeft, Some(a), Some(b)) => constant(a.unbounded_shl(b as u32)),
            (Arithmetic::ShiftLeft, ..) => Self::NUMBER,
            (Arithmetic::SetTop, Some(a), Some(b)) => constant(a & 0xFFFF | b << 16),
            (Arithmetic::Or, Some(a), Some(b)) => constant(a | b),
            // The compiler adds to an aligned place on the stack in this way.
            (Arithmetic::Or, _, Some(b @ 0..16))
                if a.exact().is_some_and(|a| a.base == stack && a.offset & b == 0) =>
            {
                a.plus(b)
            }
            _ if a.is_number(program) && b.is_number(program) => Self::NUMBER,
            _ => Self::UNKNOWN,
        }
    }
}

fn is_number(term: Term, program: &Program) -> bool {
    term.base == Base::Null || term.base == Base::Zero && !program.is_address(term.offset as u32)
}

/// Whether a table of addresses of code starts here.
fn is_table(address: i32, program: &Program) -> bool {
    table(address, program).next().is_some()
}

/// The addresses of code that follow each other from `start`. They may run on into another table.
pub fn table(start: i32, program: &Program) -> impl Iterator<Item = u32> {
    let is_possible = start % 4 == 0 && program.is_address(start as u32);
    (start as u32..u32::MAX).step_by(4).take_while(move |_| is_possible).map_while(|place| {
        program.number(place, 4).map(|entry| entry & !1).filter(|&it| program.line(it).is_some())
    })
}
