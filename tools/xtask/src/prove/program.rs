//! A linked image: its functions, their instructions and its constants.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::elf::{SHF_ALLOC, SHF_WRITE};
use object::{Architecture, Object, ObjectSection, ObjectSymbol, SectionFlags, SymbolKind};

use super::code::{Convention, Instruction};
use super::{riscv, thumb};
use crate::cross::llvm_tool;
use crate::process::output;

pub struct Line {
    pub address: u32,
    /// `None` if it is not understood.
    pub instruction: Option<Instruction>,
}

pub struct Function {
    pub name: String,
    pub end: u32,
}

pub struct Program {
    pub convention: &'static Convention,
    /// In order of address.
    pub lines: Vec<Line>,
    pub functions: BTreeMap<u32, Function>,
    /// Every name of each function, since identical ones share their code.
    pub names: Vec<(String, u32)>,
    /// The sections that nothing writes.
    constants: Vec<(u32, Vec<u8>)>,
    /// The others.
    statics: Vec<Range<u32>>,
}

impl Program {
    pub fn read(path: &Path) -> Result<Self> {
        let shown = path.display();
        let bytes = fs::read(path).with_context(|| format!("cannot read {shown}"))?;
        let file =
            object::File::parse(&*bytes).with_context(|| format!("{shown} is no ELF file"))?;
        let is_arm = match file.architecture() {
            Architecture::Arm => true,
            Architecture::Riscv32 => false,
            other => bail!("{shown} is for {other:?}; only the Cortex-M and RV32 can be read"),
        };
        ensure!(file.kind() == object::ObjectKind::Executable, "{shown} is not a linked program");

        let (mut functions, mut names) = (BTreeMap::new(), Vec::new());
        for symbol in
            file.symbols().filter(|it| it.kind() == SymbolKind::Text && it.is_definition())
        {
            let name = format!("{:#}", rustc_demangle::demangle(symbol.name()?));
            let start = symbol.address() as u32 & !1;
            names.push((name.clone(), start));
            functions.entry(start).or_insert(Function { name, end: start + symbol.size() as u32 });
        }
        // Assembly may have no stated size.
        let mut next = u32::MAX;
        for (&start, function) in functions.iter_mut().rev() {
            function.end = if function.end == start { next } else { function.end };
            next = start;
        }
        ensure!(!functions.is_empty(), "{shown} has no symbols; build it without `strip`");

        let (mut constants, mut statics) = (Vec::new(), Vec::new());
        for section in file.sections() {
            let SectionFlags::Elf { sh_flags } = section.flags() else { continue };
            let start = section.address() as u32;
            match [SHF_ALLOC, SHF_WRITE].map(|flag| sh_flags as u32 & flag != 0) {
                [true, false] => constants.push((start, section.data()?.to_vec())),
                [true, true] => statics.push(start..start.saturating_add(section.size() as u32)),
                [false, _] => {}
            }
        }
        let convention = if is_arm { &thumb::CONVENTION } else { &riscv::CONVENTION };
        let lines = disassemble(path, is_arm)?;
        Ok(Self { convention, lines, functions, names, constants, statics })
    }

    pub fn name(&self, function: u32) -> &str {
        self.functions.get(&function).map_or("?", |function| &function.name)
    }

    /// The index of the instruction at an address.
    pub fn line(&self, address: u32) -> Option<usize> {
        self.lines.binary_search_by_key(&address, |line| line.address).ok()
    }

    /// The function that a pointer to code names.
    pub fn function_at(&self, pointer: u32) -> Option<u32> {
        Some(pointer & !1).filter(|start| self.functions.contains_key(start))
    }

    pub fn bytes(&self, address: u32, len: u32) -> Option<&[u8]> {
        self.constants.iter().find_map(|(start, bytes)| {
            bytes.get(address.checked_sub(*start)? as usize..)?.get(..len as usize)
        })
    }

    /// A constant of up to four bytes.
    pub fn number(&self, address: u32, len: u32) -> Option<u32> {
        Some(
            self.bytes(address, len)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte)),
        )
    }

    /// Whether a number may be the address of a function, a constant or a static. On a chip whose flash
    /// starts at zero, those that are below all code are not.
    pub fn is_address(&self, number: u32) -> bool {
        self.lines.first().is_some_and(|line| number >= line.address)
            && self.bytes(number, 1).is_some()
            || self.statics.iter().any(|section| section.contains(&number))
    }

    /// The file and line in a `core::panic::Location`, if that is what lies at an address.
    pub fn location(&self, address: u32) -> Option<String> {
        let [text, len, line] = [0, 4, 8].map(|field| self.number(address.wrapping_add(field), 4));
        let file = str::from_utf8(self.bytes(text?, len?)?).ok()?;
        file.ends_with(".rs").then_some(format!("{file}:{}", line?))
    }
}

fn disassemble(path: &Path, is_arm: bool) -> Result<Vec<Line>> {
    let mut objdump = llvm_tool("llvm-objdump")?;
    objdump.args(["--disassemble", "--no-show-raw-insn"]).args((!is_arm).then_some("-Mnumeric"));
    let (mut thumb, mut riscv) = (thumb::Decoder::default(), riscv::Decoder::default());
    let mut lines = Vec::new();
    for text in output(objdump.arg(path))?.lines() {
        let Some((address, rest)) = text.split_once(':') else { continue };
        let Ok(address) = u32::from_str_radix(address.trim(), 16) else { continue };
        let mut fields = rest.split('\t').skip(1);
        // Data among the code is printed as a directive.
        let Some(name) = fields.next().filter(|name| !name.starts_with('.')) else { continue };
        let operands = fields.next().and_then(|it| it.split(['@', '<']).next()).unwrap_or("");
        let instruction = match name {
            "<unknown>" => None,
            _ if is_arm => thumb.decode(address, name, operands),
            _ => riscv.decode(address, name, operands),
        };
        lines.push(Line { address, instruction });
    }
    lines.sort_by_key(|line| line.address);
    Ok(lines)
}
