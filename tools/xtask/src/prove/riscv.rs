//! The instructions of RV32, from a disassembler's text with numeric register names.

use super::code::Arithmetic::{Add, Mask, Or, ShiftLeft, Subtract};
use super::code::Operand::{self, Constant};
use super::code::{Convention, Effect, Flow, Instruction, Register, SCRATCH, copy, number, offset};

const RA: Register = 1;
/// The link register of outlined code.
const T0: Register = 5;

pub const CONVENTION: Convention = Convention {
    stack: 2,
    link: RA,
    arguments: &[10, 11, 12, 13, 14, 15, 16, 17],
    temporaries: &[RA, T0, 6, 7, 28, 29, 30, 31],
};

#[derive(Default)]
pub struct Decoder {
    /// What the instruction before put in a register, if it was the first half of a far call.
    upper: Option<(Register, i32)>,
}

impl Decoder {
    /// Takes instructions in order. `None` if one is not understood.
    pub fn decode(&mut self, address: u32, name: &str, text: &str) -> Option<Instruction> {
        let words: Vec<_> = text.split([',', ' ', '(', ')']).filter(|it| !it.is_empty()).collect();
        let (first, upper) = (words.first().and_then(|word| register(word)), self.upper.take());
        let at = |index: usize| operand(words.get(index)?);
        let arithmetic = match name {
            "jr" if text.trim() == "x5" => return Some(Instruction::going(Flow::Return)),
            "ret" => return Some(Instruction::going(Flow::Return)),
            "unimp" | "c.unimp" => return Some(Instruction::going(Flow::Trap)),
            "j" => return Some(Instruction::going(Flow::Jump(operand(words.last()?)?))),
            "jal" => return Some(Instruction::going(Flow::Call(operand(words.last()?)?))),
            "jr" | "jalr" => {
                let base = register(words.last()?)?;
                let by = words.iter().find_map(|word| number(word)).unwrap_or(0);
                let target = match upper {
                    Some((to, value)) if to == base => Constant(value.wrapping_add(by)),
                    _ => Operand::Register(SCRATCH[0]),
                };
                let flow = if name == "jr" { Flow::Jump(target) } else { Flow::Call(target) };
                let effects = vec![offset(SCRATCH[0], Operand::Register(base), by)];
                return Some(Instruction { effects, flow, ..Instruction::default() });
            }
            _ if ["beq", "bne", "blt", "bge", "ble", "bgt"]
                .iter()
                .any(|it| name.starts_with(it)) =>
            {
                return Some(Instruction::branch(number(words.last()?)?));
            }
            "lui" | "auipc" => {
                let from = if name == "lui" { 0 } else { address as i32 };
                let value = from.wrapping_add(number(words.get(1)?)? << 12);
                self.upper = Some((first?, value));
                return Some(Instruction::doing([copy(first?, Constant(value))]));
            }
            "li" | "mv" => return Some(Instruction::doing([copy(first?, at(1)?)])),
            "lw" | "sw" | "sb" | "sh" => {
                let (by, base) = (number(words.get(1)?)?, register(words.get(2)?)?);
                return Some(Instruction::doing([match name {
                    "lw" => Effect::Load(first?, base, by),
                    "sw" => Effect::Store(at(0)?, base, by),
                    _ => Effect::StorePart(at(0)?, base, by),
                }]));
            }
            "add" | "addi" => Add,
            "sub" => Subtract,
            "slli" => ShiftLeft,
            "or" | "ori" => Or,
            "and" | "andi" | "xor" | "xori" => Mask,
            "mret" | "ecall" => return None,
            _ if name.starts_with("amo") || name.starts_with("lr.") || name.starts_with("csr") => {
                let unknown = |to| Effect::Compute(to, Mask, Operand::Register(2), Constant(-1));
                return Some(Instruction::doing(Vec::from_iter(first.map(unknown))));
            }
            _ => return Some(Instruction::doing(Vec::from_iter(first.map(Effect::Number)))),
        };
        Some(Instruction::doing([Effect::Compute(first?, arithmetic, at(1)?, at(2)?)]))
    }
}

fn register(word: &str) -> Option<Register> {
    word.strip_prefix('x')?.parse().ok()
}

fn operand(word: &str) -> Option<Operand> {
    match register(word) {
        Some(0) => Some(Constant(0)),
        found => found.map(Operand::Register).or_else(|| number(word).map(Constant)),
    }
}
