//! Finding and running other programs.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};

/// The top of the checkout.
pub fn root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap_or(package)
}

/// A program that a task needs, with the command that installs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    pub program: &'static str,
    pub install: &'static str,
}

impl Tool {
    pub fn find(self) -> Result<PathBuf> {
        let Self { program, install } = self;
        let file = format!("{program}{}", env::consts::EXE_SUFFIX);
        env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .map(|folder| folder.join(&file))
            .find(|path| path.is_file())
            .with_context(|| format!("`{program}` is not on PATH; install it with `{install}`"))
    }

    pub fn command(self) -> Result<Command> {
        self.find().map(Command::new)
    }
}

/// Cargo in a folder of the checkout, building into the one target folder that all workspaces
/// share.
pub fn cargo(folder: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(root().join(folder)).env("CARGO_TARGET_DIR", target_dir());
    cargo
}

pub fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Runs a command on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// What a command prints. It is an error, which quotes the last lines, if the command fails or takes
/// longer than a quarter of an hour, as an emulated board that has locked up does.
pub fn output(command: &mut Command) -> Result<String> {
    long_output(command, Duration::ZERO)
}

/// The same for a command whose work grows with its input, which gets `more` time.
pub fn long_output(command: &mut Command, more: Duration) -> Result<String> {
    let patience = Duration::from_secs(900) + more;
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let mut pipe = child.stdout.take().context("no pipe to the child")?;
    let reader = thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    });

    let start = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if start.elapsed() > patience {
            child.kill()?;
            child.wait()?;
            bail!("{command:?} was stopped after {} s", patience.as_secs());
        }
        thread::sleep(Duration::from_millis(10));
    };
    let text = reader.join().ok().context("the output was lost")??;
    let ending = text.lines().skip(text.lines().count().saturating_sub(20)).collect::<Vec<_>>();
    ensure!(status.success(), "{command:?} ended with {status}:\n{}", ending.join("\n"));
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_tool_says_how_to_install_it() {
        let tool = Tool { program: "no-such-emulator", install: "apt-get install emulator" };
        let message = tool.find().unwrap_err().to_string();
        assert!(message.contains("no-such-emulator") && message.contains(tool.install));
    }
}
