//! The registers and memory at one instruction, and how instructions and calls change them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::code::{Effect, Operand, REGISTERS, Register};
use super::program::Program;
use super::value::{Base, Term, Value, Words};

/// A longer copy is not followed.
const LONGEST_COPY: i32 = 1024;

#[derive(Clone)]
pub struct State {
    pub registers: [Value; REGISTERS],
    /// The words that the function has written. The rest of its own frame holds no address.
    memory: Rc<BTreeMap<Term, Value>>,
}

/// Steps states through one program.
pub struct Machine<'p> {
    pub program: &'p Program,
    pub words: Words,
}

impl State {
    pub fn at_entry() -> Self {
        let registers = std::array::from_fn(|register| Term::entry(register as Register).into());
        Self { registers, memory: Rc::default() }
    }

    pub fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Register(register) => self.registers[usize::from(register)],
            Operand::Constant(number) => Term::constant(number).into(),
        }
    }

    pub fn register(&self, register: Register) -> &Value {
        &self.registers[usize::from(register)]
    }
}

impl Machine<'_> {
    /// How many bytes of stack the function is using, if that is known.
    pub fn depth(&self, state: &State) -> Option<i32> {
        let stack = self.program.convention.stack;
        let top = state.register(stack).exact()?;
        (top.base == Base::Entry(stack)).then_some(-top.offset)
    }

    pub fn is_in_frame(&self, address: Term) -> bool {
        address.base == Base::Entry(self.program.convention.stack) && address.offset < 0
    }

    fn unwritten(&mut self, address: Term) -> Value {
        match address.base {
            _ if self.is_in_frame(address) => Value::NUMBER,
            Base::Null => Value::NUMBER,
            Base::Zero if (address.offset as u32) < 256 => Value::NUMBER,
            Base::Zero => match self.program.number(address.offset as u32, 4) {
                Some(word) => Term::constant(word as i32).into(),
                None => Value::UNKNOWN,
            },
            Base::InTable => Term { base: Base::TableEntry, ..address }.into(),
            Base::TableEntry => Value::UNKNOWN,
            Base::Entry(_) | Base::Word(_) => self.words.at(address),
        }
    }

    fn load(&mut self, state: &State, address: &Value) -> Value {
        address.flat_map(self.program, |address| {
            state.memory.get(&address).copied().unwrap_or_else(|| self.unwritten(address))
        })
    }

    fn store(&mut self, state: &mut State, address: &Value, value: &Value) {
        // A count may change through a pointer that is not followed, so none is trusted in memory.
        let value = &match value.exact() {
            Some(term) if term.is_null() => Term::NULL.into(),
            _ if value.is_number(self.program) => Value::NUMBER,
            _ => *value,
        };
        for &place in address.terms().iter().filter(|place| place.base != Base::Zero) {
            let mut new = *value;
            if address.exact().is_none() {
                new = self.load(state, &place.into());
                new.join(value, self.program);
            }
            if new != Value::NUMBER || !self.is_in_frame(place) {
                Rc::make_mut(&mut state.memory).insert(place, new);
            } else if state.memory.contains_key(&place) {
                Rc::make_mut(&mut state.memory).remove(&place);
            }
        }
    }

    pub fn apply(&mut self, state: &mut State, effect: Effect) {
        let (to, value) = match effect {
            Effect::Compute(to, arithmetic, a, b) => {
                (to, Value::compute(arithmetic, &state.value(a), &state.value(b), self.program))
            }
            Effect::Number(to) => (to, Value::NUMBER),
            Effect::Load(to, base, offset) => {
                (to, self.load(state, &state.register(base).plus(offset)))
            }
            Effect::Store(from, base, offset) => {
                let (address, value) = (state.register(base).plus(offset), state.value(from));
                return self.store(state, &address, &value);
            }
            // A pointer that shares its place in an enum with small fields may be stored in parts.
            Effect::StorePart(from, base, offset) => {
                let (address, mut value) = (state.register(base).plus(offset), state.value(from));
                let is_word = address.exact().is_some_and(|it| it.offset % 4 == 0);
                if is_word && !value.is_number(self.program) {
                    value.join(&self.load(state, &address), self.program);
                    self.store(state, &address, &value);
                }
                return;
            }
        };
        state.registers[usize::from(to)] = value;
    }

    /// Lets `state` be `other` too, and says whether that is news.
    pub fn join(&mut self, state: &mut State, other: &State) -> bool {
        let mut is_news = false;
        for (value, other) in state.registers.iter_mut().zip(&other.registers) {
            is_news |= value.join(other, self.program);
        }
        if Rc::ptr_eq(&state.memory, &other.memory) {
            return is_news;
        }
        let mut changes = Vec::new();
        let (mut ours, mut theirs) =
            (state.memory.iter().peekable(), other.memory.iter().peekable());
        while let Some(&place) =
            [ours.peek(), theirs.peek()].into_iter().flatten().map(|it| it.0).min()
        {
            let [mut value, other] = [&mut ours, &mut theirs].map(|side| {
                side.next_if(|it| *it.0 == place).map_or_else(|| self.unwritten(place), |it| *it.1)
            });
            if value.join(&other, self.program) {
                changes.push((place, value));
            }
        }
        if !changes.is_empty() {
            is_news = true;
            Rc::make_mut(&mut state.memory).extend(changes);
        }
        is_news
    }

    /// What a callee's term is to the caller, whose state at the call is `caller`.
    pub fn in_caller(&mut self, term: Term, caller: &State) -> Value {
        match term.base {
            _ if self.is_in_frame(term) => Value::NUMBER,
            Base::Entry(register) => caller.register(register).plus(term.offset),
            Base::Word(word) => {
                let address = self.in_caller(self.words.address(word), caller);
                self.load(caller, &address).plus(term.offset)
            }
            Base::Zero | Base::Null | Base::InTable | Base::TableEntry => term.into(),
        }
    }

    /// Takes over the result and the writes of a callee that ended in `exit`, if that is known.
    pub fn return_from(&mut self, state: &mut State, exit: Option<&State>) {
        let (before, program) = (state.clone(), self.program);
        let convention = program.convention;
        for &register in convention.arguments.iter().chain(convention.temporaries) {
            state.registers[usize::from(register)] = Value::NUMBER;
        }
        for &register in &convention.arguments[..2] {
            state.registers[usize::from(register)] = exit.map_or(Value::UNKNOWN, |exit| {
                exit.register(register).flat_map(program, |term| self.in_caller(term, &before))
            });
        }
        for (&place, value) in exit.iter().flat_map(|exit| exit.memory.iter()) {
            if !self.is_in_frame(place) {
                let address = self.in_caller(place, &before);
                let value = value.flat_map(program, |term| self.in_caller(term, &before));
                self.store(state, &address, &value);
            }
        }
    }

    /// The same for `memcpy`, `memset` and their kin. False for any other function.
    pub fn return_from_memory_routine(&mut self, state: &mut State, name: &str) -> bool {
        let before = state.clone();
        let [to, second, third] =
            [0, 1, 2].map(|at| *before.register(self.program.convention.arguments[at]));
        let name = name.rsplit([':', '_']).next().unwrap_or(name).trim_end_matches(['4', '8']);
        let (from, len) = match name {
            "memcpy" | "memmove" => (Some(second), third),
            "memclr" => (None, second),
            "memset" if second.constant() == Some(0) => (None, third),
            _ => return false,
        };
        self.return_from(state, None);
        let first = to.terms().first().map_or(0, |start| start.offset.wrapping_neg() & 3);
        for offset in (first..len.constant().unwrap_or(0).min(LONGEST_COPY) - 3).step_by(4) {
            let word =
                from.map_or(Term::NULL.into(), |from| self.load(&before, &from.plus(offset)));
            self.store(state, &to.plus(offset), &word);
        }
        true
    }
}
