//! The machines that the library is run on, and how to start a program on each.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::Tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    /// As typed on the command line.
    pub name: &'static str,
    pub triple: &'static str,
    /// A target feature that the triple does not turn on.
    pub feature: Option<&'static str>,
    pub machine: Machine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    /// A Linux process under QEMU, with the C library in `sysroot`.
    Linux { qemu: &'static str, linker: Tool, sysroot: &'static str },
    /// A WebAssembly module that exports `run` and imports `env.put`, which prints a byte.
    Node,
    /// A bare board under QEMU, which prints and exits through semihosting.
    Board { qemu: Tool, arguments: &'static [&'static str] },
}

const QEMU_ARM: Tool =
    Tool { program: "qemu-system-arm", install: "apt-get install qemu-system-arm" };
const QEMU_RISCV: Tool =
    Tool { program: "qemu-system-riscv32", install: "apt-get install qemu-system-misc" };
const NODE: Tool = Tool { program: "node", install: "apt-get install nodejs" };

const START_MODULE: &str = "const out = []; \
    WebAssembly.instantiate(fs.readFileSync(process.argv[1]), { env: { put: b => out.push(b) } }) \
    .then(({ instance }) => instance.exports.run()) \
    .finally(() => process.stdout.write(Buffer.from(out)))";

pub const AARCH64: Platform = Platform::new(
    "aarch64",
    "aarch64-unknown-linux-gnu",
    Machine::Linux {
        qemu: "qemu-aarch64",
        linker: Tool {
            program: "aarch64-linux-gnu-gcc",
            install: "apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
        },
        sysroot: "/usr/aarch64-linux-gnu",
    },
);
pub const POWERPC: Platform = Platform::new(
    "powerpc",
    "powerpc-unknown-linux-gnu",
    Machine::Linux {
        qemu: "qemu-ppc",
        linker: Tool {
            program: "powerpc-linux-gnu-gcc",
            install: "apt-get install gcc-powerpc-linux-gnu libc6-dev-powerpc-cross",
        },
        sysroot: "/usr/powerpc-linux-gnu",
    },
);
pub const WASM: Platform = Platform::new("wasm", "wasm32-unknown-unknown", Machine::Node);
pub const WASM_SIMD: Platform = Platform { name: "wasm-simd", feature: Some("simd128"), ..WASM };
/// A micro:bit with its 16 KiB of RAM, and four times its flash, to hold every shape and tree.
pub const M0: Platform = Platform::arm(
    "m0",
    "thumbv6m-none-eabi",
    &["-M", "microbit", "-global", "nrf51-soc.flash-size=1048576"],
);
pub const M3: Platform = Platform::arm("m3", "thumbv7m-none-eabi", &["-M", "mps2-an385"]);
pub const M4: Platform = Platform::arm("m4", "thumbv7em-none-eabi", &["-M", "mps2-an386"]);
pub const RV32: Platform = Platform::new(
    "rv32",
    "riscv32imac-unknown-none-elf",
    Machine::Board { qemu: QEMU_RISCV, arguments: &["-M", "virt", "-bios", "none"] },
);

pub const BOARDS: [Platform; 4] = [M0, M3, M4, RV32];
pub const ALL: [Platform; 8] = [AARCH64, POWERPC, WASM_SIMD, WASM, M0, M3, M4, RV32];

impl Platform {
    const fn new(name: &'static str, triple: &'static str, machine: Machine) -> Self {
        Self { name, triple, feature: None, machine }
    }

    const fn arm(
        name: &'static str,
        triple: &'static str,
        arguments: &'static [&'static str],
    ) -> Self {
        Self::new(name, triple, Machine::Board { qemu: QEMU_ARM, arguments })
    }

    pub fn named(name: &str, among: &[Self]) -> Result<Self> {
        among.iter().copied().find(|platform| platform.name == name).with_context(|| {
            let names: Vec<_> = among.iter().map(|platform| platform.name).collect();
            format!("`{name}` is not one of the platforms {}", names.join(", "))
        })
    }

    pub fn has_std(self) -> bool {
        matches!(self.machine, Machine::Linux { .. })
    }

    pub fn emulator(self) -> Tool {
        match self.machine {
            Machine::Linux { qemu, .. } => {
                Tool { program: qemu, install: "apt-get install qemu-user" }
            }
            Machine::Node => NODE,
            Machine::Board { qemu, .. } => qemu,
        }
    }

    /// The command that runs `program` here. On Linux, further arguments go to the program.
    pub fn command(self, program: &Path) -> Result<Command> {
        let mut command = self.emulator().command()?;
        match self.machine {
            Machine::Linux { sysroot, .. } => command.args(["-L", sysroot]),
            Machine::Node => command.args(["-e", START_MODULE]),
            Machine::Board { arguments, .. } => command
                .args(arguments)
                .args(["-nographic", "-monitor", "none", "-serial", "none"])
                .args(["-semihosting-config", "enable=on,target=native"])
                // One instruction a nanosecond, so that the board's timer counts instructions.
                .args(["-icount", "shift=0", "-kernel"]),
        };
        command.arg(program);
        Ok(command)
    }
}
