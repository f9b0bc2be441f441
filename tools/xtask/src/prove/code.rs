//! Instructions, reduced to what moves addresses and control.

pub type Register = u8;

/// Two more than any processor here has, for an instruction's own temporaries.
pub const REGISTERS: usize = 34;
pub const SCRATCH: [Register; 2] = [32, 33];

/// The registers that a calling convention gives a role.
pub struct Convention {
    pub stack: Register,
    pub link: Register,
    /// The first two also hold the result.
    pub arguments: &'static [Register],
    /// The others that a call may change.
    pub temporaries: &'static [Register],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Constant(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    ShiftLeft,
    Or,
    /// Keeps the low half of the first operand, under the second.
    SetTop,
    /// Might give an address, in a way that is not followed.
    Mask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Compute(Register, Arithmetic, Operand, Operand),
    /// Gives a register a value that is no address, such as a product or a byte.
    Number(Register),
    /// A word at a register plus an offset.
    Load(Register, Register, i32),
    Store(Operand, Register, i32),
    /// Stores the lowest byte or two.
    StorePart(Operand, Register, i32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Next,
    Jump(Operand),
    Call(Operand),
    /// A jump through a table that lies in the code. Its entries of `width` bytes count halfwords.
    Switch {
        table: u32,
        width: u32,
    },
    Return,
    Trap,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Instruction {
    pub effects: Vec<Effect>,
    pub flow: Flow,
    /// It does nothing unless this holds.
    pub condition: Option<Condition>,
    /// Whether its condition is sure to hold after it too.
    pub keeps_condition: bool,
}

/// A test of the flags, and its outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// `None` for a comparison that the instruction makes itself.
    pub test: Option<usize>,
    pub outcome: bool,
}

impl Instruction {
    pub fn doing(effects: impl Into<Vec<Effect>>) -> Self {
        Self { effects: effects.into(), ..Self::default() }
    }

    pub fn going(flow: Flow) -> Self {
        Self { flow, ..Self::default() }
    }

    pub fn branch(target: i32) -> Self {
        let condition = Some(Condition { test: None, outcome: true });
        Self { condition, ..Self::going(Flow::Jump(Operand::Constant(target))) }
    }
}

pub fn copy(to: Register, from: Operand) -> Effect {
    offset(to, from, 0)
}

pub fn offset(to: Register, from: Operand, by: i32) -> Effect {
    Effect::Compute(to, Arithmetic::Add, from, Operand::Constant(by))
}

/// A number as a disassembler prints it.
pub fn number(text: &str) -> Option<i32> {
    let text = text.trim_start_matches('#');
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
    Some((sign * i64::from_str_radix(digits, radix).ok()?) as i32)
}
