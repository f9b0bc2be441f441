//! A match of the lockstep example between this machine and an emulated big-endian PowerPC.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

use crate::cross::Build;
use crate::platform::POWERPC;
use crate::process::{self, cargo, target_dir};

const FOLDER: &str = "examples/lockstep";
const TICKS: &str = "2000";
/// A match's length, and the tick of a fault in it: one midway, and one at the very end.
const FAULTS: [[&str; 2]; 2] = [[TICKS, "300"], ["200", "200"]];

pub fn run() -> Result<()> {
    let guest = Build { folder: FOLDER, ..Build::default() }.program(POWERPC, "lockstep")?;
    process::run(cargo(FOLDER).arg("build"))?;
    let host = target_dir().join("debug/lockstep").with_extension(std::env::consts::EXE_EXTENSION);
    let peers = Peers { host, guest };

    let alone = process::output(Command::new(&peers.host).args(["--ticks", "300"]))?;
    println!("sync test: passed with {} rollbacks", field(&alone, "rollbacks")?);
    ensure!(field(&alone, "wall damage")? != "0", "no shot hit the wall in the sync test");
    peers.agree()?;
    FAULTS.into_iter().try_for_each(|fault| peers.catch_a_planted_fault(fault))
}

struct Peers {
    host: PathBuf,
    guest: PathBuf,
}

impl Peers {
    fn agree(&self) -> Result<()> {
        let mut checksums = Vec::new();
        for (name, output) in
            ["this machine", POWERPC.triple].iter().zip(self.play(TICKS, &[], &[])?)
        {
            let errors = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "the peer on {name} failed: {errors}");
            let text = String::from_utf8(output.stdout)?;
            println!("{name}: {}", text.trim().replace('\n', ", "));
            ensure!(field(&text, "ticks")? == TICKS, "the match on {name} was cut short");
            ensure!(field(&text, "rollbacks")? != "0", "the peer on {name} never rolled back");
            ensure!(field(&text, "wall damage")? != "0", "no shot hit the wall on {name}");
            checksums.push(field(&text, "checksum")?.to_owned());
        }
        ensure!(checksums[0] == checksums[1], "the peers end on different checksums");
        Ok(())
    }

    fn catch_a_planted_fault(&self, [ticks, tick]: [&str; 2]) -> Result<()> {
        let folder = target_dir().join("crossplay");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let [ours, theirs] = ["host", "guest"].map(|name| folder.join(name).display().to_string());
        for output in self.play(ticks, &["--dump", &ours], &["--dump", &theirs, "--plant", tick])? {
            let errors = String::from_utf8_lossy(&output.stderr);
            ensure!(errors.contains("desync"), "a peer missed the planted fault: {errors}");
        }
        let found = process::output(Command::new(&self.host).args(["diff", &ours, &theirs]))?;
        println!("planted fault: {}", found.trim());
        let planted = format!("tick {tick}: collider 10 differs in its position");
        ensure!(found.trim() == planted, "the diff should say `{planted}`");
        Ok(())
    }

    /// The guest joins the port that the host was given, on the loopback interface.
    fn play(&self, ticks: &str, to_host: &[&str], to_guest: &[&str]) -> Result<[Output; 2]> {
        let mut host = Peer::start(Command::new(&self.host).arg("host").args(to_host), ticks)?;
        let mut greeting = String::new();
        host.stdout.read_line(&mut greeting)?;
        let port = field(&greeting, "waiting on port")?;
        let guest =
            Peer::start(POWERPC.command(&self.guest)?.args(["join", port]).args(to_guest), ticks)?;
        let guest = guest.finish()?;
        // A host that nobody has joined would wait for ever.
        let errors = String::from_utf8_lossy(&guest.stderr);
        ensure!(guest.status.success() || errors.contains("desync"), "the guest failed: {errors}");
        Ok([host.finish()?, guest])
    }
}

/// A running peer, which is stopped if the task fails first.
struct Peer {
    child: Child,
    stdout: BufReader<std::process::ChildStdout>,
}

impl Peer {
    fn start(command: &mut Command, ticks: &str) -> Result<Self> {
        command.args(["--ticks", ticks, "--delay", "10", "--loss", "5"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let stdout = BufReader::new(child.stdout.take().context("no pipe to the peer")?);
        Ok(Self { child, stdout })
    }

    fn finish(mut self) -> Result<Output> {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        self.stdout.read_to_end(&mut stdout)?;
        self.child.stderr.take().context("no pipe to the peer")?.read_to_end(&mut stderr)?;
        Ok(Output { status: self.child.wait()?, stdout, stderr })
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Both do nothing to a peer that has ended.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn field<'t>(text: &'t str, name: &str) -> Result<&'t str> {
    let value = text.lines().find_map(|line| line.strip_prefix(name));
    value.map(str::trim).with_context(|| format!("the peer did not print `{name}`:\n{text}"))
}
