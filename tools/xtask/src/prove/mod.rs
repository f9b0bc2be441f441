//! Bounds on the stack, and the absence of panics, from the machine code of a linked image.

mod boards;
mod code;
mod function;
mod graph;
mod program;
mod riscv;
mod state;
mod thumb;
mod value;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use self::graph::{Bound, Graph};
use self::program::Program;

const USAGE: &str = "\
usage: cargo xtask prove [--lean] [BOARD...]
       cargo xtask prove --elf FILE [--limit BYTES] [--allow-panics] FUNCTION...

The first form builds every query for m0, m3, m4 and rv32, or for those named, and prints a bound on
the stack of each. It fails on a path to a panic, a cycle, an unknown frame, an unresolved call, or a
painted run that exceeds its bound.
  --lean          leave out the features scale, voxels and terrain

The second form does the same for functions of your own image, and prints each one's deepest chain of
calls. A FUNCTION is a symbol or a path such as app::control::step. A final * matches any ending.
  --limit BYTES   fail if a bound is greater
  --allow-panics  list the panics but pass; the bound leaves out the stack of a panic itself";

pub fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["--elf", file, rest @ ..] => own_image(Path::new(file), rest),
        _ => {
            let (flags, names): (Vec<&str>, Vec<_>) =
                arguments.iter().partition(|it| it.starts_with('-'));
            ensure!(flags.iter().all(|&flag| flag == "--lean"), "{USAGE}");
            boards::run(&names, !flags.is_empty())
        }
    }
}

fn own_image(path: &Path, mut arguments: &[&str]) -> Result<()> {
    let (mut limit, mut allows_panics, mut patterns) = (u32::MAX, false, Vec::new());
    while let [first, rest @ ..] = arguments {
        arguments = rest;
        match (*first, rest) {
            ("--allow-panics", _) => allows_panics = true,
            ("--limit", [bytes, rest @ ..]) => {
                limit =
                    bytes.parse().with_context(|| format!("`{bytes}` is no number of bytes"))?;
                arguments = rest;
            }
            _ if first.starts_with('-') => bail!("{USAGE}"),
            _ => patterns.push(*first),
        }
    }
    ensure!(!patterns.is_empty(), "name at least one function\n{USAGE}");

    let program = Program::read(path)?;
    let roots = patterns.iter().map(|it| functions(&program, it)).collect::<Result<Vec<_>>>()?;
    let (mut graph, mut faults, mut panics) = (Graph::new(&program), Vec::new(), BTreeSet::new());
    for (name, function) in roots.concat() {
        match graph.bound(function) {
            Ok(bound) => {
                println!("{name}: at most {} bytes of stack", bound.stack);
                print_chain(&program, &bound);
                panics.extend(bound.panics.iter().cloned());
                if bound.stack > limit {
                    faults.push(format!("{name} may take {} bytes, over {limit}", bound.stack));
                }
            }
            Err(error) => faults.push(format!("{name} has no bound, for {error}")),
        }
    }
    println!("{} places can panic", panics.len());
    panics.iter().for_each(|panic| println!("    {panic}"));
    if !allows_panics && !panics.is_empty() {
        faults.push("there is a path to a panic".into());
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

/// The functions that a pattern names.
fn functions<'p>(program: &'p Program, pattern: &str) -> Result<Vec<(&'p str, u32)>> {
    let matches =
        |name: &str| pattern.strip_suffix('*').map_or(name == pattern, |it| name.starts_with(it));
    let found: Vec<_> =
        program.names.iter().map(|it| (&*it.0, it.1)).filter(|it| matches(it.0)).collect();
    ensure!(
        !found.is_empty(),
        "the image has no function `{pattern}`; if it was inlined, mark it #[inline(never)]"
    );
    Ok(found)
}

/// Each function with what it adds to the stack.
fn print_chain(program: &Program, bound: &Bound) {
    for link in std::iter::successors(Some(bound), |link| link.deepest.as_deref()) {
        let own = link.stack - link.deepest.as_ref().map_or(0, |below| below.stack);
        println!("  {own:6}  {}", program.name(link.function));
    }
}
