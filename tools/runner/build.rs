//! Gives each emulated board its memory map and its timer's rate, and the programs their data.

use std::path::PathBuf;
use std::{env, fs, io};

const MICROBIT: &str = "MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 1M
    RAM : ORIGIN = 0x20000000, LENGTH = 16K
}";

const MPS2: &str = "MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 4M
    RAM : ORIGIN = 0x20000000, LENGTH = 4M
}";

const RISCV_VIRT: &str = r#"MEMORY {
    FLASH : ORIGIN = 0x80000000, LENGTH = 4M
    RAM : ORIGIN = 0x80400000, LENGTH = 4M
}
REGION_ALIAS("REGION_TEXT", FLASH);
REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM);
REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM);
REGION_ALIAS("REGION_STACK", RAM);"#;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(microbit)");
    let target = env::var("TARGET").unwrap_or_default();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    // A file that `cargo xtask` has cooked. Without one the programs still compile, for linting.
    println!("cargo::rerun-if-env-changed=SAMEHIT_COOKED");
    let cooked = env::var("SAMEHIT_COOKED").ok();
    cooked.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    fs::write(out.join("cooked"), cooked.map(fs::read).transpose()?.unwrap_or_default())?;

    let memory = if target.starts_with("thumbv6m") {
        println!("cargo::rustc-cfg=microbit");
        // These get more RAM, so that a stack far past its limit is measured and does not crash.
        println!("cargo::rustc-link-arg-bin=worst=--defsym=_stack_start=0x20008000");
        println!("cargo::rustc-link-arg-bin=proof=--defsym=_stack_start=0x20020000");
        MICROBIT
    } else if target.starts_with("thumbv7") {
        MPS2
    } else if target.starts_with("riscv32") {
        println!("cargo::rustc-link-arg-bins=-Tmemory.x");
        RISCV_VIRT
    } else {
        return Ok(());
    };
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-search={}", out.display());
    fs::write(out.join("memory.x"), memory)
}
