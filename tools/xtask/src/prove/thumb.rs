//! The instructions of the Cortex-M, from a disassembler's text.

use super::code::Arithmetic::{Add, Mask, Or, SetTop, ShiftLeft, Subtract};
use super::code::Operand::{self, Constant};
use super::code::{
    Condition, Convention, Effect, Flow, Instruction, Register, SCRATCH, copy, number, offset,
};

const SP: Register = 13;
const LR: Register = 14;
const PC: Register = 15;

pub const CONVENTION: Convention =
    Convention { stack: SP, link: LR, arguments: &[0, 1, 2, 3], temporaries: &[12, LR] };

/// Each with its opposite after it.
const CONDITIONS: [&str; 14] =
    ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];

#[derive(Default)]
pub struct Decoder {
    /// How many more instructions an `it` governs.
    governed: usize,
    /// The width of the latest load, which is that of a table's entries on the M0.
    loaded_bytes: u32,
}

impl Decoder {
    /// Takes instructions in order. `None` if one is not understood.
    pub fn decode(&mut self, address: u32, mnemonic: &str, text: &str) -> Option<Instruction> {
        let mut name = mnemonic.split('.').next()?;
        let is_branch = name.strip_prefix('b').is_some_and(|end| CONDITIONS.contains(&end));
        let mut suffix = name.starts_with("it").then(|| text.trim());
        if self.governed > 0 || is_branch {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(2)?)?;
            (name, suffix) = (stem, Some(end));
        }
        self.governed = self.governed.saturating_sub(1);
        let mut instruction = self.plain(address, name, text)?;
        if let Some(suffix) = suffix {
            let index = CONDITIONS.iter().position(|&it| it == suffix)?;
            instruction.condition =
                Some(Condition { test: Some(index / 2), outcome: index % 2 == 0 });
            instruction.keeps_condition = instruction.flow == Flow::Next
                && !name.ends_with('s')
                && !["cmp", "cmn", "tst", "teq", "msr"].contains(&name);
        }
        Some(instruction)
    }

    fn plain(&mut self, address: u32, name: &str, text: &str) -> Option<Instruction> {
        let words: Vec<_> =
            text.split([',', ' ', '[', ']', '{', '}', '!']).filter(|it| !it.is_empty()).collect();
        let first = words.first().and_then(|word| register(word));
        let aligned_pc = ((address + 4) & !3) as i32;
        let flow = match name {
            "b" => Flow::Jump(operand(words.first()?)?),
            "cbz" | "cbnz" => return Some(Instruction::branch(number(words.get(1)?)?)),
            "bl" | "blx" => Flow::Call(operand(words.first()?)?),
            "bx" if first == Some(LR) => Flow::Return,
            "bx" => Flow::Jump(operand(words.first()?)?),
            "mov" if first == Some(PC) => Flow::Jump(operand(words.get(1)?)?),
            "add" if first == Some(PC) => {
                Flow::Switch { table: (address + 2).next_multiple_of(4), width: self.loaded_bytes }
            }
            "tbb" if first == Some(PC) => Flow::Switch { table: address + 4, width: 1 },
            "tbh" if first == Some(PC) => Flow::Switch { table: address + 4, width: 2 },
            "udf" | "trap" => Flow::Trap,
            "push" => return transfer(true, SP, &words, true, true),
            "pop" => return transfer(false, SP, &words, false, true),
            "ldm" | "stm" | "ldmdb" | "stmdb" => {
                let (stores, descends) = (name.starts_with('s'), name.ends_with("db"));
                return transfer(stores, first?, &words[1..], descends, text.contains('!'));
            }
            "adr" => {
                let place = Constant(aligned_pc.wrapping_add(number(words.get(1)?)?));
                return Some(Instruction::doing([copy(first?, place)]));
            }
            _ if name.starts_with("ldr") || name.starts_with("str") => {
                self.loaded_bytes = if name == "ldrh" { 2 } else { 1 };
                return access(name, text, &words, aligned_pc);
            }
            _ if name.starts_with("it") => {
                self.governed = name.len() - 1;
                Flow::Next
            }
            _ if name.starts_with('v') => return floating(name, text, &words),
            _ => return compute(name, &words).map(Instruction::doing),
        };
        Some(Instruction::going(flow))
    }
}

fn register(word: &str) -> Option<Register> {
    match word {
        "sp" => Some(SP),
        "lr" => Some(LR),
        "pc" => Some(PC),
        _ => word.strip_prefix('r')?.parse().ok(),
    }
}

fn operand(word: &str) -> Option<Operand> {
    register(word).map(Operand::Register).or_else(|| number(word).map(Constant))
}

/// A load or store of several registers.
fn transfer(
    stores: bool,
    base: Register,
    list: &[&str],
    descends: bool,
    writes_back: bool,
) -> Option<Instruction> {
    let (bytes, start) = (4 * list.len() as i32, Operand::Register(SCRATCH[0]));
    let (lowest, change) = if descends { (-bytes, -bytes) } else { (0, bytes) };
    let mut instruction = Instruction::doing([copy(SCRATCH[0], Operand::Register(base))]);
    instruction.effects.extend(writes_back.then_some(offset(base, start, change)));
    for (place, word) in (lowest..).step_by(4).zip(list) {
        match register(word)? {
            from if stores => {
                instruction.effects.push(Effect::Store(Operand::Register(from), SCRATCH[0], place));
            }
            PC if base == SP => instruction.flow = Flow::Return,
            PC => return None,
            to => instruction.effects.push(Effect::Load(to, SCRATCH[0], place)),
        }
    }
    Some(instruction)
}

/// A load or store of one or two registers.
fn access(name: &str, text: &str, words: &[&str], aligned_pc: i32) -> Option<Instruction> {
    let (data, address) = words.split_at_checked(text.split('[').next()?.matches(',').count())?;
    let base = register(address.first()?)?;
    let start = if base == PC { Constant(aligned_pc) } else { Operand::Register(base) };
    let mut effects = Vec::new();
    let step = shifted(&address[1..], &mut effects).unwrap_or(Constant(0));
    let is_post_indexed = text.contains("], ");
    effects.push(Effect::Compute(
        SCRATCH[0],
        Add,
        start,
        if is_post_indexed { Constant(0) } else { step },
    ));
    if is_post_indexed || text.contains('!') {
        effects.push(Effect::Compute(base, Add, start, step));
    }

    let mut flow = Flow::Next;
    for (place, word) in [0, 4].into_iter().zip(data) {
        match (name, register(word)?) {
            ("ldr", PC) if base == SP && is_post_indexed => flow = Flow::Return,
            ("ldr", PC) => {
                effects.push(Effect::Load(SCRATCH[0], SCRATCH[0], 0));
                flow = Flow::Jump(Operand::Register(SCRATCH[0]));
            }
            ("ldr" | "ldrd" | "ldrex", to) => effects.push(Effect::Load(to, SCRATCH[0], place)),
            ("str" | "strd", from) => {
                effects.push(Effect::Store(Operand::Register(from), SCRATCH[0], place));
            }
            ("strb" | "strh", from) => {
                effects.push(Effect::StorePart(Operand::Register(from), SCRATCH[0], place));
            }
            // An exclusive store's first register gets its status.
            (_, to) if place == 0 => effects.push(Effect::Number(to)),
            _ => {}
        }
    }
    Some(Instruction { effects, flow, ..Instruction::default() })
}

/// A last operand, which may have a shift after it.
fn shifted(words: &[&str], effects: &mut Vec<Effect>) -> Option<Operand> {
    let value = operand(words.first()?)?;
    effects.push(match words[1..] {
        [] => return Some(value),
        ["lsl", by] => Effect::Compute(SCRATCH[1], ShiftLeft, value, operand(by)?),
        _ => Effect::Number(SCRATCH[1]),
    });
    Some(Operand::Register(SCRATCH[1]))
}

fn compute(name: &str, words: &[&str]) -> Option<Vec<Effect>> {
    const WRITE_NOTHING: [&str; 16] = [
        "cmp", "cmn", "tst", "teq", "nop", "bkpt", "dmb", "dsb", "isb", "wfi", "wfe", "sev",
        "cpsid", "cpsie", "clrex", "yield",
    ];
    // A write to a stack pointer's special register is not understood.
    if WRITE_NOTHING.contains(&name) || (name == "msr" && !words.first()?.ends_with("sp")) {
        return Some(Vec::new());
    }
    let to = register(words.first()?).filter(|&to| to != PC)?;
    let mut effects = Vec::new();
    let arithmetic = match name {
        "mov" | "movs" | "movw" => {
            let from = shifted(&words[1..], &mut effects)?;
            effects.push(copy(to, from));
            return Some(effects);
        }
        "mvn" | "mvns" => {
            let from = shifted(&words[1..], &mut effects)?;
            effects.push(Effect::Compute(to, Subtract, Constant(-1), from));
            return Some(effects);
        }
        "add" | "adds" | "addw" => Add,
        "sub" | "subs" | "subw" | "rsb" | "rsbs" => Subtract,
        "lsl" | "lsls" => ShiftLeft,
        "orr" | "orrs" => Or,
        "movt" => SetTop,
        "and" | "ands" | "bic" | "bics" | "eor" | "eors" | "adc" | "adcs" => Mask,
        "mla" | "mls" | "bfc" | "mrs" => {
            let from = words.last().and_then(|word| register(word)).unwrap_or(SP);
            return Some(vec![Effect::Compute(to, Mask, Operand::Register(from), Constant(-1))]);
        }
        _ if ["umull", "smull", "umlal", "smlal", "umaal", "smlsld"]
            .iter()
            .any(|it| name.starts_with(it)) =>
        {
            return Some(vec![Effect::Number(to), Effect::Number(register(words.get(1)?)?)]);
        }
        _ => return Some(vec![Effect::Number(to)]),
    };
    // With two operands, the first is also the destination.
    let sources = if words.len() == 2 { words } else { &words[1..] };
    let (a, b) = (operand(sources.first()?)?, shifted(&sources[1..], &mut effects)?);
    let (a, b) = if name.starts_with("rsb") { (b, a) } else { (a, b) };
    effects.push(Effect::Compute(to, arithmetic, a, b));
    Some(effects)
}

/// The floating-point unit matters only where it moves a pointer or writes a core register.
fn floating(name: &str, text: &str, words: &[&str]) -> Option<Instruction> {
    let bytes = |word: &&str| if word.starts_with('d') { 8 } else { 4 };
    let step = |base, list: &[&str], sign: i32| {
        vec![offset(base, Operand::Register(base), sign * list.iter().map(bytes).sum::<i32>())]
    };
    Some(Instruction::doing(match name {
        "vpush" => step(SP, words, -1),
        "vpop" => step(SP, words, 1),
        _ if text.contains('!') => {
            step(register(words.first()?)?, &words[1..], if name.ends_with("db") { -1 } else { 1 })
        }
        "vmov" | "vmrs" => {
            let unknown = |to| Effect::Compute(to, Mask, Operand::Register(SP), Constant(-1));
            words.iter().map_while(|word| register(word)).map(unknown).collect()
        }
        _ => Vec::new(),
    }))
}
