//! What a linked program for a board holds.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::elf::{SHF_ALLOC, SHF_WRITE};
use object::{Object, ObjectSection, ObjectSymbol, SectionFlags, SectionKind};

pub struct Image {
    /// Code, constants and the first values of statics, cooked geometry included.
    pub flash: u64,
    /// The part of `flash` in statics whose names begin with `COOKED`.
    pub cooked: u64,
    /// Statics. The stack comes on top.
    pub ram: u64,
    /// As the linker has them.
    pub symbols: Vec<String>,
}

impl Image {
    /// Fails if the program holds floating-point emulation or an allocator.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file = object::File::parse(&*bytes)?;

        let names: Vec<_> = file.symbols().filter_map(|symbol| symbol.name().ok()).collect();
        ensure!(!names.is_empty(), "{} has no symbols to check", path.display());
        let symbols = names.iter().map(ToString::to_string).collect();
        let unwanted: Vec<_> = names.into_iter().filter(|name| is_unwanted(name)).collect();
        ensure!(unwanted.is_empty(), "{} links {}", path.display(), unwanted.join(", "));

        let is_cooked = |name: &str| name.contains("COOKED");
        let cooked = file.symbols().filter(|symbol| symbol.name().is_ok_and(is_cooked));
        let cooked = cooked.map(|symbol| symbol.size()).sum();
        let mut image = Self { flash: 0, cooked, ram: 0, symbols };
        for section in file.sections() {
            let SectionFlags::Elf { sh_flags } = section.flags() else { continue };
            let has = |flag: u32| sh_flags & u64::from(flag) != 0;
            if has(SHF_ALLOC) && section.name() != Ok(".stack") {
                let is_stored = section.kind() != SectionKind::UninitializedData;
                image.flash += if is_stored { section.size() } else { 0 };
                image.ram += if has(SHF_WRITE) { section.size() } else { 0 };
            }
        }
        Ok(image)
    }

    pub fn code(&self) -> u64 {
        self.flash - self.cooked
    }
}

/// Whether a symbol is a soft-float routine, by its Arm or its generic name, or an allocator's.
fn is_unwanted(symbol: &str) -> bool {
    let arm = symbol.strip_prefix("__aeabi_").is_some_and(|name| {
        name.starts_with(['f', 'd']) || name.ends_with("2f") || name.ends_with("2d")
    });
    let generic = symbol.strip_prefix("__").is_some_and(|name| {
        ["sf2", "sf3", "df2", "df3"].iter().any(|end| name.ends_with(end))
            || name.starts_with("float")
            || name.starts_with("fix")
    });
    arm || generic || symbol.contains("__rust_alloc") || symbol == "malloc"
}

#[cfg(test)]
mod tests {
    use super::is_unwanted;

    #[test]
    fn float_routines_and_allocators_are_told_from_integer_routines() {
        for name in ["__aeabi_fmul", "__aeabi_i2d", "__addsf3", "__fixdfsi", "_R7___rust_alloc"] {
            assert!(is_unwanted(name), "{name}");
        }
        for name in ["__aeabi_lmul", "__aeabi_uldivmod", "__udivti3", "__aeabi_memcpy4"] {
            assert!(!is_unwanted(name), "{name}");
        }
    }
}
