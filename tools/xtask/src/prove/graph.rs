//! The deepest chain of calls from a function, and the panics that it can reach.
//!
//! A call through a pointer is resolved for each chain of callers by itself, by asking each caller
//! in turn what it passed. So one walk can be on the stack twice, with two visitors, and be no cycle.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::{Result, bail};

use super::function::{Call, Summaries, Summary, cycle};
use super::program::Program;
use super::value::{Base, Term, Value, table};

/// A function that is on one chain of calls more often is taken to recurse.
const MOST_NESTED: usize = 6;

/// Ends a panic in `core`, until the nearest caller outside it adds its own name.
const UNDER: &str = ", under ";

/// What a function can do, with all that it calls.
#[derive(Default)]
pub struct Bound {
    pub function: u32,
    pub stack: u32,
    /// The callee on the deepest chain.
    pub deepest: Option<Rc<Bound>>,
    /// Each place that can start a panic.
    pub panics: BTreeSet<Rc<str>>,
}

/// The functions that a value may point to.
#[derive(Clone, Default, PartialEq, Eq)]
struct Targets {
    functions: BTreeSet<u32>,
    /// The function in which it may have been given a value that could not be followed.
    lost_in: Option<u32>,
    /// It may be something other than zero.
    is_some: bool,
}

impl Targets {
    /// Whether it is something, but no function of the image: a routine in a chip's ROM, say.
    fn is_stray(&self) -> bool {
        self.is_some && self.functions.is_empty()
    }
}

/// What each term of a function was found to be, on one chain of callers.
type Answers = BTreeMap<Term, Targets>;

/// A function's bound holds again for all callers that give the same answers.
struct Known {
    answers: Answers,
    bound: Rc<Bound>,
}

/// A function on the present chain.
struct Level {
    function: u32,
    summary: Rc<Summary>,
    /// Which of its calls the chain goes on through.
    call: usize,
    answers: Answers,
}

pub struct Graph<'p> {
    program: &'p Program,
    summaries: Summaries<'p>,
    chain: Vec<Level>,
    known: HashMap<u32, Vec<Rc<Known>>>,
}

impl<'p> Graph<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            program,
            summaries: Summaries::new(program),
            chain: Vec::new(),
            known: HashMap::new(),
        }
    }

    /// Fails on a cycle, an unknown frame or an unresolved call.
    pub fn bound(&mut self, function: u32) -> Result<Rc<Bound>> {
        let places = || self.chain.iter().enumerate().filter(|it| it.1.function == function);
        if let (MOST_NESTED, Some((last, _))) = (places().count(), places().next_back()) {
            let functions: Vec<_> = self.chain[last..].iter().map(|it| it.function).collect();
            return Err(cycle(self.program, &functions));
        }
        let summary = self.summaries.of(function)?;
        self.chain.push(Level {
            function,
            summary: summary.clone(),
            call: 0,
            answers: Answers::new(),
        });
        let bound = self.recall(function).map_or_else(|| self.explore(function, &summary), Ok);
        self.chain.pop();
        bound
    }

    fn recall(&mut self, function: u32) -> Option<Rc<Bound>> {
        let level = self.chain.len() - 1;
        let known = self.known.get(&function)?.clone();
        let fits = known.iter().find(|it| {
            it.answers.iter().all(|(&term, targets)| self.resolve(level, term) == *targets)
        });
        if fits.is_none() {
            self.chain[level].answers.clear();
        }
        fits.map(|it| it.bound.clone())
    }

    fn explore(&mut self, function: u32, summary: &Summary) -> Result<Rc<Bound>> {
        let (level, name) = (self.chain.len() - 1, self.program.name(function));
        let mut bound = Bound { function, stack: summary.frame, ..Bound::default() };
        bound
            .panics
            .extend(summary.trap.map(|address| format!("{name}: a trap at {address:#x}").into()));
        for (index, call) in summary.calls.iter().enumerate() {
            self.chain[level].call = index;
            let targets = self.resolve_all(level, &call.target);
            if let Some(lost_in) = targets.lost_in.or(targets.is_stray().then_some(function)) {
                let callers: Vec<_> =
                    self.chain.iter().map(|it| self.program.name(it.function)).collect();
                bail!(
                    "an unresolved call at {:#x}, whose pointer cannot be followed back through {}. The callers are\n    {}",
                    call.address,
                    self.program.name(lost_in),
                    callers.join("\n    ")
                );
            }
            for callee in targets.functions {
                if self.summaries.of(callee)?.is_panic {
                    bound.panics.extend(self.describe(name, call, callee));
                    continue;
                }
                let below = self.bound(callee)?;
                for panic in &below.panics {
                    let needs_caller = panic.ends_with(UNDER) && !is_standard(name);
                    bound.panics.insert(if needs_caller {
                        format!("{panic}{name}").into()
                    } else {
                        panic.clone()
                    });
                }
                if call.depth + below.stack > bound.stack {
                    (bound.stack, bound.deepest) = (call.depth + below.stack, Some(below));
                }
            }
        }
        let (answers, bound) = (self.chain[level].answers.clone(), Rc::new(bound));
        self.known
            .entry(function)
            .or_default()
            .push(Known { answers, bound: bound.clone() }.into());
        Ok(bound)
    }

    /// A line for each place in the source that this call to a panic stands for.
    fn describe(&self, caller: &str, call: &Call, callee: u32) -> Vec<Rc<str>> {
        let arguments = self.program.convention.arguments.iter();
        let constants = arguments
            .flat_map(|&it| call.state.register(it).terms())
            .filter(|it| it.base == Base::Zero);
        let mut places: Vec<_> =
            constants.filter_map(|it| self.program.location(it.offset as u32)).collect();
        if places.is_empty() {
            places.push(format!("{:#x}", call.address));
        }
        let callee = self.program.name(callee);
        let ending = if is_standard(caller) { UNDER } else { "" };
        places
            .iter()
            .map(|place| format!("{place}: {caller} calls {callee}{ending}").into())
            .collect()
    }

    fn resolve_all(&mut self, level: usize, value: &Value) -> Targets {
        let lost_in = value.may_be_unknown.then_some(self.chain[level].function);
        let mut all = Targets {
            functions: BTreeSet::new(),
            lost_in,
            is_some: value.may_be_unknown || value.may_be_number,
        };
        for &term in value.terms() {
            let targets = self.resolve(level, term);
            all.functions.extend(targets.functions);
            all.lost_in = all.lost_in.or(targets.lost_in);
            all.is_some |= targets.is_some;
        }
        all
    }

    /// What a term of the function at `level` of the chain may point to.
    fn resolve(&mut self, level: usize, term: Term) -> Targets {
        let program = self.program;
        let closed = |functions| Targets { functions, lost_in: None, is_some: !term.is_null() };
        match term.base {
            Base::Zero => {
                return closed(program.function_at(term.offset as u32).into_iter().collect());
            }
            Base::TableEntry => {
                return closed(
                    table(term.offset, program).map_while(|it| program.function_at(it)).collect(),
                );
            }
            Base::Null | Base::InTable => return closed(BTreeSet::new()),
            Base::Entry(stack) if stack == program.convention.stack => {
                return closed(BTreeSet::new());
            }
            Base::Entry(_) | Base::Word(_) => {}
        }
        if let Some(targets) = self.chain[level].answers.get(&term) {
            return targets.clone();
        }
        let mut targets = match level.checked_sub(1) {
            None => {
                Targets { lost_in: Some(self.chain[level].function), ..closed(BTreeSet::new()) }
            }
            Some(above) => {
                let Level { summary, call, .. } = &self.chain[above];
                let value = self.summaries.machine.in_caller(term, &summary.calls[*call].state);
                self.resolve_all(above, &value)
            }
        };
        // An `Option<&dyn Trait>` that is `None` holds anything at all in place of its table.
        if (targets.lost_in.is_some() || targets.is_stray())
            && let Some(receiver) = self.receiver(term)
            && !self.resolve_all(level, &receiver).is_some
        {
            (targets.lost_in, targets.is_some) = (None, !targets.functions.is_empty());
        }
        self.chain[level].answers.insert(term, targets.clone());
        targets
    }

    /// The first word of the trait object that a method is read from, if `method` may be such.
    fn receiver(&mut self, method: Term) -> Option<Value> {
        // A table of methods starts with a destructor, a size and an alignment.
        const FIRST_METHOD: i32 = 12;
        let words = &mut self.summaries.machine.words;
        let Base::Word(method) = method.base else { return None };
        let Term { base: Base::Word(table), offset: FIRST_METHOD.. } = words.address(method) else {
            return None;
        };
        Some(words.at(words.address(table).plus(-4)))
    }
}

/// Whether a function is `core`'s, so that a panic in it says little without its caller.
fn is_standard(name: &str) -> bool {
    let first = name.trim_start_matches('<').split("::").next().unwrap_or(name);
    first == "core" || first.contains(['[', '>', ' '])
}
