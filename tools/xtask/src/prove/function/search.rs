//! Following every path through one function, until no state changes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use super::{Call, Summaries, Summary};
use crate::prove::code::{Condition, Flow, Instruction, Operand};
use crate::prove::program::{Line, Program};
use crate::prove::state::State;
use crate::prove::value::{Base, Term, table};

/// An instruction's index, and where to go back to if the compiler has outlined it from a function.
type Place = (usize, Option<usize>);

/// One way through the code, from where it last met another.
#[derive(Clone)]
struct Path {
    place: Place,
    state: State,
    /// In a run of conditional instructions each way is followed by itself, with this outcome.
    known: Option<Condition>,
    /// The compiler gives two branches one copy of the calls that they end in. Up to such a call
    /// they are kept apart, or one's data would seem to go with the other's methods. This tells them apart.
    branch: Option<Branch>,
}

type Branch = (Place, Option<bool>);

struct Search<'s, 'p> {
    all: &'s mut Summaries<'p>,
    program: &'p Program,
    function: u32,
    /// The states where paths begin or meet.
    states: HashMap<Place, State>,
    /// Those that have changed, in the order of the function's own code.
    changed: BTreeSet<(usize, Place)>,
    reached: HashSet<usize>,
    calls: BTreeMap<(Place, Option<Branch>), Call>,
    summary: Summary,
}

pub fn summarize(all: &mut Summaries, function: u32) -> Result<Summary> {
    let program = all.machine.program;
    let (states, changed, reached, calls, summary) = Default::default();
    let mut search = Search { all, program, function, states, changed, reached, calls, summary };
    search.arrive((search.line(function)?, None), &State::at_entry());
    while let Some((_, place)) = search.changed.pop_first() {
        let state = search.states[&place].clone();
        search.follow(Path { place, state, known: None, branch: None })?;
    }
    search.check_no_call_is_missed()?;

    let Search { all, calls, mut summary, .. } = search;
    summary.calls = calls.into_values().collect();
    // Such as the failure of an index or an `unwrap`.
    summary.is_panic = summary.exit.is_none()
        && program.name(function).starts_with("core::")
        && summary.calls.iter().any(|call| {
            let callee = call.target.constant().and_then(|it| all.done.get(&(it as u32)));
            callee.is_some_and(|callee| callee.is_panic)
        });
    Ok(summary)
}

impl<'p> Search<'_, 'p> {
    /// Goes on until the path ends or meets another.
    fn follow(&mut self, mut path: Path) -> Result<()> {
        loop {
            let (line, back) = path.place;
            self.reached.insert(line);
            let Some(instruction) = self.instruction(line) else {
                bail!("an unknown frame: an instruction is not understood {}", self.at(line));
            };
            let mut runs = true;
            if let Some(condition) = instruction.condition {
                match path.known.filter(|it| it.test.is_some() && it.test == condition.test) {
                    Some(known) => runs = known.outcome == condition.outcome,
                    None => {
                        let known = Some(Condition { outcome: !condition.outcome, ..condition });
                        let mut skipped = Path { known, ..path.clone() };
                        if self.goes_on(&mut skipped, (line + 1, back), true) {
                            self.follow(skipped)?;
                        }
                        path.known = Some(condition);
                    }
                }
            }
            let mut next = Some((line + 1, back));
            if runs {
                for &effect in &instruction.effects {
                    self.all.machine.apply(&mut path.state, effect);
                }
                self.summary.frame = self.summary.frame.max(self.depth(&path)?);
                next = self.step(&mut path, &instruction.flow)?;
            }
            let Some(next) = next else { return Ok(()) };
            if !self.goes_on(&mut path, next, !runs || instruction.keeps_condition) {
                return Ok(());
            }
        }
    }

    /// Moves a path to its next place. False if it may meet another there, and is left for later.
    fn goes_on(&mut self, path: &mut Path, to: Place, keeps_condition: bool) -> bool {
        let from = std::mem::replace(&mut path.place, to);
        let outcome = path.known.map(|known| known.outcome);
        path.known = path.known.filter(|_| keeps_condition);
        let test = |line| self.instruction(line).and_then(|it| it.condition).map(|it| it.test);
        let is_in_run =
            path.known.is_some_and(|it| it.test.is_some() && test(to.0) == Some(it.test));
        let is_backward = to.1 == from.1 && to.0 <= from.0;
        let meets = test(from.0).is_some() && !is_in_run
            || to.1.is_none() && self.all.meetings.contains(&to.0)
            || is_backward;
        if !meets {
            return true;
        }
        if self.leads_to_call(to.0) && !(is_backward && path.branch.is_some()) {
            path.branch.get_or_insert((from, outcome));
            return true;
        }
        self.arrive(to, &path.state);
        false
    }

    /// Whether a call comes before any jump.
    fn leads_to_call(&self, line: usize) -> bool {
        let mut run =
            (line..).map_while(|line| self.instruction(line).filter(|it| it.condition.is_none()));
        matches!(
            run.find(|it| it.flow != Flow::Next),
            Some(Instruction { flow: Flow::Call(_), .. })
        )
    }

    fn arrive(&mut self, place: Place, state: &State) {
        let is_news = match self.states.get_mut(&place) {
            Some(old) => self.all.machine.join(old, state),
            None => self.states.insert(place, state.clone()).is_none(),
        };
        if is_news {
            self.changed.insert((place.1.map_or(place.0, |back| back - 1), place));
        }
    }

    /// The place that the path goes on at, if it does.
    fn step(&mut self, path: &mut Path, flow: &Flow) -> Result<Option<Place>> {
        let (line, back) = path.place;
        let is_function = |target: i32| self.program.function_at(target as u32).is_some();
        match *flow {
            Flow::Next => Ok(Some((line + 1, back))),
            Flow::Return => self.leave(path),
            Flow::Trap => {
                self.summary.trap = Some(self.program.lines[line].address);
                Ok(None)
            }
            Flow::Switch { table, width } => {
                self.switch(path, self.inline_table(line, table, width));
                Ok(None)
            }
            Flow::Call(Operand::Constant(target)) if self.is_outlined(target) && back.is_none() => {
                Ok(Some((self.line(target as u32)?, Some(line + 1))))
            }
            Flow::Jump(Operand::Constant(target))
                if !is_function(target)
                    || self.is_outlined(target)
                    || target as u32 == self.function =>
            {
                Ok(Some((self.line(target as u32)?, back)))
            }
            // The M0 makes a far jump with the instruction for a call.
            Flow::Call(Operand::Constant(target)) if !is_function(target) => {
                ensure!(
                    self.is_own(target as u32),
                    "an unresolved call to no function {}",
                    self.at(line)
                );
                Ok(Some((self.line(target as u32)?, back)))
            }
            Flow::Call(target) => {
                // A call that ends a function is one that the compiler knows not to return.
                let is_last = |next: &Line| {
                    self.is_own(self.program.lines[line].address) && !self.is_own(next.address)
                };
                let goes_on = !self.program.lines.get(line + 1).is_some_and(is_last);
                let next = (self.call(path, target)? && goes_on).then_some((line + 1, back));
                Ok(self.after_call(path, next))
            }
            Flow::Jump(target) => self.jump(path, target),
        }
    }

    /// Lets branches that were kept apart meet.
    fn after_call(&mut self, path: &Path, next: Option<Place>) -> Option<Place> {
        if let (Some(next), Some(_)) = (next, path.branch) {
            self.arrive(next, &path.state);
            return None;
        }
        next
    }

    /// A return, a jump through a table, or a call in place of a return.
    fn jump(&mut self, path: &mut Path, target: Operand) -> Result<Option<Place>> {
        let value = path.state.value(target);
        if value.terms().contains(&Term::entry(self.program.convention.link))
            && path.place.1.is_none()
        {
            return self.leave(path);
        }
        let mut cases = Vec::new();
        for term in value.terms() {
            match term.base {
                Base::TableEntry => {
                    cases.extend(table(term.offset, self.program).take_while(|&it| self.is_own(it)))
                }
                // On the first way round a loop, the index may be a constant.
                Base::Zero => {
                    cases.extend(Some(term.offset as u32 & !1).filter(|&it| self.is_own(it)))
                }
                _ => {}
            }
        }
        if !cases.is_empty() {
            self.switch(path, cases);
            return Ok(None);
        }
        let next = if self.call(path, target)? { self.leave(path)? } else { None };
        Ok(self.after_call(path, next))
    }

    fn switch(&mut self, path: &Path, cases: Vec<u32>) {
        for case in cases {
            if let Some(line) = self.program.line(case).filter(|_| self.is_own(case)) {
                self.arrive((line, path.place.1), &path.state);
            }
        }
    }

    /// The cases of a table that fills the gap from `first` to the next instruction.
    fn inline_table(&self, line: usize, first: u32, width: u32) -> Vec<u32> {
        let lines = &self.program.lines[line..];
        let end = lines.iter().map(|it| it.address).find(|&it| it >= first).unwrap_or(0);
        let entries =
            (first..end).step_by(width as usize).filter_map(|at| self.program.number(at, width));
        entries.map(|entry| lines[0].address + 4 + 2 * entry).collect()
    }

    fn leave(&mut self, path: &Path) -> Result<Option<Place>> {
        if let Some(back) = path.place.1 {
            return Ok(Some((back, None)));
        }
        ensure!(
            self.depth(path)? == 0,
            "an unknown frame: stack is left in use {}",
            self.at(path.place.0)
        );
        match &mut self.summary.exit {
            Some(exit) => _ = self.all.machine.join(exit, &path.state),
            none => *none = Some(path.state.clone()),
        }
        Ok(None)
    }

    /// Whether the call may return.
    fn call(&mut self, path: &mut Path, operand: Operand) -> Result<bool> {
        let (address, depth) = (self.program.lines[path.place.0].address, self.depth(path)?);
        let (target, state) = (path.state.value(operand), &mut path.state);
        let first = || Call { address, depth, target, state: state.clone() };
        let call = self.calls.entry((path.place, path.branch)).or_insert_with(first);
        call.depth = call.depth.max(depth);
        call.target.join(&target, self.program);
        self.all.machine.join(&mut call.state, state);

        let Some(callee) = target.constant().and_then(|it| self.program.function_at(it as u32))
        else {
            self.all.machine.return_from(state, None);
            return Ok(true);
        };
        let summary = self.all.of(callee)?;
        if !self.all.machine.return_from_memory_routine(state, self.program.name(callee)) {
            self.all.machine.return_from(state, summary.exit.as_ref());
        }
        Ok(summary.exit.is_some())
    }

    /// A call that no path reaches would mean that a jump was misread.
    fn check_no_call_is_missed(&self) -> Result<()> {
        let lines = self.program.lines.iter().enumerate().skip(self.line(self.function)? + 1);
        for (line, _) in lines.take_while(|it| self.is_own(it.1.address)) {
            let is_call = self.instruction(line).is_some_and(|it| matches!(it.flow, Flow::Call(_)));
            ensure!(
                !is_call || self.reached.contains(&line),
                "an unresolved jump: nothing leads to the call {}",
                self.at(line)
            );
        }
        Ok(())
    }

    fn depth(&self, path: &Path) -> Result<u32> {
        let depth = self.all.machine.depth(&path.state).and_then(|depth| u32::try_from(depth).ok());
        depth.with_context(|| {
            format!("an unknown frame: the stack pointer is lost {}", self.at(path.place.0))
        })
    }

    /// Whether an address is inside the function, past its start.
    fn is_own(&self, address: u32) -> bool {
        (self.function + 1..self.program.functions[&self.function].end).contains(&address)
    }

    /// Whether this is a run of instructions that several functions share, with no frame of its own.
    fn is_outlined(&self, target: i32) -> bool {
        self.program.name(target as u32).starts_with("OUTLINED_FUNCTION")
    }

    fn instruction(&self, line: usize) -> Option<&'p Instruction> {
        self.program.lines.get(line)?.instruction.as_ref()
    }

    fn line(&self, address: u32) -> Result<usize> {
        let name = self.program.name(self.function);
        self.program
            .line(address)
            .with_context(|| format!("{name} goes to {address:#x}, which is no code"))
    }

    fn at(&self, line: usize) -> String {
        let address = self.program.lines.get(line).map_or(0, |line| line.address);
        format!("at {address:#x} in {}", self.program.name(self.function))
    }
}
