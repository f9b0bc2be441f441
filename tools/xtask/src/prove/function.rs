//! One function's frame, calls and effects, from following every path through its code.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::code::{Flow, Operand};
use super::program::Program;
use super::state::{Machine, State};
use super::value::{Value, Words};

mod search;

pub struct Call {
    pub address: u32,
    /// The caller's stack that is in use under it.
    pub depth: u32,
    pub target: Value,
    pub state: State,
}

#[derive(Default)]
pub struct Summary {
    /// The most stack that it uses itself.
    pub frame: u32,
    pub calls: Vec<Call>,
    /// `None` if it never returns.
    exit: Option<State>,
    /// Whether it starts a panic, and does nothing else.
    pub is_panic: bool,
    /// The address of an instruction that stops the processor.
    pub trap: Option<u32>,
}

/// Makes each function's summary once, callees first.
pub struct Summaries<'p> {
    pub machine: Machine<'p>,
    done: HashMap<u32, Rc<Summary>>,
    under_way: Vec<u32>,
    /// The instructions that something jumps to, where paths meet.
    meetings: HashSet<usize>,
}

impl<'p> Summaries<'p> {
    pub fn new(program: &'p Program) -> Self {
        let targets =
            program.lines.iter().filter_map(|line| match line.instruction.as_ref()?.flow {
                Flow::Jump(Operand::Constant(target)) => program.line(target as u32),
                _ => None,
            });
        let machine = Machine { program, words: Words::default() };
        Self { machine, done: HashMap::new(), under_way: Vec::new(), meetings: targets.collect() }
    }

    pub fn of(&mut self, function: u32) -> Result<Rc<Summary>> {
        if let Some(summary) = self.done.get(&function) {
            return Ok(summary.clone());
        }
        let program = self.machine.program;
        if let Some(first) = self.under_way.iter().position(|&other| other == function) {
            return Err(cycle(program, &self.under_way[first..]));
        }
        let name = program.name(function);
        let summary =
            if name.starts_with("core::panicking::") || name.ends_with("rust_begin_unwind") {
                Summary { is_panic: true, ..Summary::default() }
            } else {
                self.under_way.push(function);
                let summary = search::summarize(self, function);
                self.under_way.pop();
                summary?
            };
        Ok(self.done.entry(function).or_insert(summary.into()).clone())
    }
}

pub fn cycle(program: &Program, functions: &[u32]) -> anyhow::Error {
    let names: Vec<_> =
        functions.iter().chain(functions.first()).map(|&it| program.name(it)).collect();
    anyhow::anyhow!("a cycle of calls:\n    {}", names.join("\n    "))
}
