//! Following a README's quick start as a new user does, in an empty folder outside the checkout.
//!
//! The fenced blocks under `## Quick start` are taken in order. One marked `sh` is run. One marked
//! `text` is how the output of the last command must end. Any other is saved, under the last name in
//! backticks of the line before it. `$SAMEHIT` is the checkout.

use std::process::{self, Command};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{output, root};

#[derive(Debug, PartialEq)]
enum Step<'a> {
    Save { name: &'a str, text: &'a str },
    Run(&'a str),
    Expect(&'a str),
}

/// Follows the quick start of a README in the checkout. `prepare` may set each shell's environment.
pub fn follow(readme: &str, prepare: impl Fn(&mut Command)) -> Result<()> {
    let text = fs::read_to_string(root().join(readme))?;
    let folder = env::temp_dir().join(format!("samehit-quick-start-{}", process::id()));
    fs::create_dir(&folder)?;
    let mut printed = String::new();
    for step in steps(&text).with_context(|| format!("in {readme}"))? {
        match step {
            Step::Save { name, text } => fs::write(folder.join(name), text)?,
            Step::Run(script) => {
                let mut shell = Command::new("bash");
                shell.args(["-euc", script]).current_dir(&folder).env("SAMEHIT", root());
                prepare(&mut shell);
                printed = output(&mut shell)?;
            }
            Step::Expect(wanted) => {
                ensure!(printed.ends_with(wanted), "{readme} shows\n{wanted}but got\n{printed}");
            }
        }
    }
    Ok(fs::remove_dir_all(folder)?)
}

fn steps(readme: &str) -> Result<Vec<Step<'_>>> {
    let (_, rest) = readme.split_once("\n## Quick start\n").context("there is no quick start")?;
    let section = rest.split_once("\n## ").map_or(rest, |(section, _)| section);
    let pieces: Vec<_> = section.split("```").collect();
    let mut steps = Vec::new();
    for [prose, block] in pieces.as_chunks().0 {
        steps.push(match block.split_once('\n').context("a block has no lines")? {
            ("sh", script) => Step::Run(script),
            ("text", wanted) => Step::Expect(wanted),
            (_, text) => {
                let name = prose.trim_end().lines().last().and_then(|it| it.rsplit('`').nth(1));
                Step::Save { name: name.context("no file name comes before a block")?, text }
            }
        });
    }
    ensure!(matches!(steps.last(), Some(Step::Expect(_))), "the quick start ends with no output");
    Ok(steps)
}

#[cfg(test)]
mod tests {
    use super::{Step, steps};

    #[test]
    fn blocks_are_saved_run_and_compared() {
        let start = "# C\n## Quick start\nSave `a.c`:\n\n```c\nint a;\n```\n```sh\ncc a.c\n```\n";
        let whole = format!("{start}```text\nhit\n```\n## More\n```sh\nfalse\n```\n");
        let save = Step::Save { name: "a.c", text: "int a;\n" };
        assert_eq!(steps(&whole).unwrap(), [save, Step::Run("cc a.c\n"), Step::Expect("hit\n")]);
        assert!(steps(start).is_err());
    }
}
