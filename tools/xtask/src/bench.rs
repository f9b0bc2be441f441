//! Handing the benchmarks' arguments to the places that run them.

use anyhow::Result;

use crate::cross::{Build, Profile};
use crate::platform::WASM_SIMD;
use crate::{process, race};

/// A leading `--features LIST` goes to Cargo, and the rest to the benchmarks. The `mcu-*` rows
/// run on the emulated boards, when they are named or when nothing narrows the choice.
pub fn run(arguments: &[&str]) -> Result<()> {
    let (to_cargo, rest) = arguments.split_at(match arguments {
        ["--features", _, ..] => 2,
        _ => 0,
    });
    let (on_boards, on_host): (Vec<&str>, Vec<&str>) =
        rest.iter().partition(|name| name.starts_with("mcu"));
    let is_narrowed = on_host.iter().any(|&argument| argument != "--json");
    if on_host.contains(&"--wasm") {
        return in_node(on_host.into_iter().filter(|&argument| argument != "--wasm"));
    }
    // Rapier has a build of its own, since its determinism takes the SIMD out of parry.
    let has_bodies = on_host.iter().any(|name| name.starts_with("dynamics"));
    if !has_bodies && (is_narrowed || on_boards.is_empty()) {
        here(to_cargo, &on_host)?;
    }
    if has_bodies || (!is_narrowed && on_boards.is_empty()) {
        here(&["--features", "rapier"], &on_host)?;
    }

    let is_everything = !is_narrowed && on_boards.is_empty();
    let is_wanted =
        |workload: &&str| is_everything || on_boards.iter().any(|name| workload.starts_with(name));
    let workloads: Vec<_> = race::WORKLOADS.into_iter().filter(is_wanted).collect();
    if workloads.is_empty() {
        anyhow::ensure!(
            on_boards.is_empty(),
            "the rows on boards are {}",
            race::WORKLOADS.join(", ")
        );
        return Ok(());
    }
    match race::can_run() {
        Err(missing) if is_everything => {
            eprintln!("the mcu-* rows are left out: {missing:#}");
            Ok(())
        }
        ready => ready.and_then(|()| race::run(&workloads, rest.contains(&"--json"))),
    }
}

fn here(to_cargo: &[&str], arguments: &[&str]) -> Result<()> {
    let mut cargo = process::cargo("benches");
    process::run(cargo.args(["run", "--release"]).args(to_cargo).arg("--").args(arguments))
}

/// What `benches/src/host.rs` imports.
const START_MODULE: &str = "const [file, ...rest] = process.argv.slice(1); let memory; \
    const bytes = (at, len) => Buffer.from(memory.buffer, at >>> 0, len); \
    const find = name => name == '$@' ? rest.join('\\n') : name[0] == '$' ? process.env[name.slice(1)] \
        : fs.existsSync(name) ? fs.readFileSync(name) : undefined; \
    const node = { seconds: () => performance.now() / 1000, \
        say: (at, len) => fs.writeSync(1, bytes(at, len) + '\\n'), \
        fetch: (at, len, out, room) => { const found = find(bytes(at, len).toString()); \
            if (found === undefined) return -1; \
            const data = Buffer.from(found); data.copy(bytes(out, room)); return data.length; } }; \
    WebAssembly.instantiate(fs.readFileSync(file), { node }).then(({ instance }) => { \
        memory = instance.exports.memory; process.exitCode = instance.exports.main(0, 0); })";

fn in_node<'a>(arguments: impl Iterator<Item = &'a str>) -> Result<()> {
    let build = Build { folder: "benches", profile: Profile::Release, ..Build::default() };
    let mut cargo = build.command("build", &[WASM_SIMD])?;
    // This counts only where the target is not installed.
    process::run(cargo.env("CARGO_UNSTABLE_BUILD_STD", "std,panic_abort"))?;
    let mut node = WASM_SIMD.emulator().command()?;
    // A running call never leaves the quick compiler's code, and the whole program is one call.
    node.args(["--no-liftoff", "-e", START_MODULE, "--"]);
    process::run(node.arg(build.artifact(WASM_SIMD, "samehit-benches")).args(arguments))
}
