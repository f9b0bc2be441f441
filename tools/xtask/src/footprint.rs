//! Flash, stack and instructions on the boards, and the limits that they must keep.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::cross::{Build, FIRMWARE_PROFILE, Profile};
use crate::image::Image;
use crate::platform::{BOARDS, M0, M4, Platform};
use crate::platforms::RUNNER;
use crate::process::{self, cargo, output, target_dir};
use crate::table;

mod walks;

pub use walks::run as walks;

const KIB: u64 = 1024;

/// Each kind of query, and the most stack that it may take.
const QUERIES: [(&str, u64); 6] = [
    ("ray", 2 * KIB),
    ("overlap", 2 * KIB),
    ("distance", 6 * KIB),
    ("sweep", 6 * KIB),
    ("contacts", 6 * KIB),
    ("impact", 6 * KIB),
];

/// What the features `scale`, `voxels` and `terrain` may add to each.
const WORLDS_EXTRA: u64 = KIB;

/// A line that the runner's `Tally` printed.
struct Reading {
    name: String,
    mean_instructions: u64,
    most_instructions: u64,
    stack: u64,
    /// The stack of the whole program.
    depth: u64,
}

impl Reading {
    fn parse(line: &str) -> Result<Self> {
        let [name, mean, most, stack, depth] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("the runner printed `{line}`");
        };
        Ok(Self {
            name: name.into(),
            mean_instructions: mean.parse()?,
            most_instructions: most.parse()?,
            stack: stack.parse()?,
            depth: depth.parse()?,
        })
    }
}

fn readings(board: Platform, program: &Path) -> Result<Vec<Reading>> {
    let mut qemu = board.command(program)?;
    if board == M0 {
        // Only the program that looks for the deepest stack is linked to use this much.
        qemu.args(["-global", "nrf51-soc.sram-size=32768"]);
    }
    output(&mut qemu)?.lines().map(Reading::parse).collect()
}

fn print_by_board(title: &str, boards: &[Platform], rows: &[Vec<String>]) {
    let names = boards.iter().map(|board| board.name);
    table::print(&[title].into_iter().chain(names).collect::<Vec<_>>(), rows);
}

fn row(name: &str, figures: impl IntoIterator<Item = u64>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(figures.into_iter().map(|n| n.to_string())).collect()
}

/// The path of the firmware example's level, cooked.
pub fn cook_level() -> Result<String> {
    let path = target_dir().join("level.samehit");
    process::run(cargo(RUNNER).args(["run", "--bin=cook-level", "--features=cook"]).arg(&path))?;
    Ok(path.display().to_string())
}

/// Every table, which takes one image for each query and board.
pub fn run() -> Result<()> {
    let level = cook_level()?;
    let (mut flash, mut instructions, mut stack) = (Vec::new(), Vec::new(), Vec::new());
    for query in ["none"].into_iter().chain(QUERIES.map(|(query, ..)| query)) {
        let build = Build {
            folder: RUNNER,
            profile: Profile::Small,
            arguments: &["--bin=level", "--features=level"],
            environment: &[("SAMEHIT_COOKED", &level), ("SAMEHIT_QUERY", query)],
        };
        build.run(&BOARDS)?;
        let (mut sizes, mut found) = (Vec::new(), Vec::new());
        for board in BOARDS {
            let program = build.artifact(board, "level");
            sizes.push(Image::read(&program)?.code());
            found.extend(readings(board, &program)?);
        }
        flash.push(row(query, sizes));
        if query != "none" {
            instructions.push(row(query, found.iter().map(|reading| reading.mean_instructions)));
            stack.push(row(query, found.iter().map(|reading| reading.stack)));
        }
    }
    print_by_board("small scene: code, bytes", &BOARDS, &flash);
    print_by_board("small scene: mean instructions", &BOARDS, &instructions);
    print_by_board("small scene: stack, bytes", &BOARDS, &stack);
    limits(&[])
}

/// The worst stack of each query, with every shape and tree compiled in.
pub fn limits(names: &[&str]) -> Result<()> {
    let named = names.iter().map(|name| Platform::named(name, &BOARDS));
    let boards = if names.is_empty() { BOARDS.to_vec() } else { named.collect::<Result<_>>()? };
    limits_with("any shapes", "--features=shapes", 0, &boards)?;
    limits_with("with scale, voxels and terrain", "--features=suite", WORLDS_EXTRA, &boards)
}

fn limits_with(title: &str, features: &str, extra: u64, boards: &[Platform]) -> Result<()> {
    let arguments = ["--bin=worst", features];
    let build =
        Build { folder: RUNNER, profile: Profile::Small, arguments: &arguments, environment: &[] };
    build.run(boards)?;
    let mut by_board = Vec::new();
    for &board in boards {
        let program = build.artifact(board, "worst");
        Image::read(&program)?;
        by_board.push(readings(board, &program)?);
    }

    let (mut rows, mut over) = (Vec::new(), Vec::new());
    for (query, limit) in QUERIES.map(|(query, limit)| (query, limit + extra)) {
        let mut stacks = Vec::new();
        for (board, readings) in boards.iter().zip(&by_board) {
            let reading = readings.iter().find(|reading| reading.name == query);
            let stack = reading.with_context(|| format!("{query} did not run"))?.stack;
            if stack > limit {
                over.push(format!("{query} takes {stack} bytes on {}, over {limit}", board.name));
            }
            stacks.push(stack);
        }
        rows.push(row(query, stacks));
    }
    print_by_board(&format!("{title}: stack, bytes"), boards, &rows);
    ensure!(over.is_empty(), "too much stack:\n{}", over.join("\n"));
    Ok(())
}

/// The Franka Panda from the real data on the Cortex-M4, against this machine and its budgets.
pub fn panda() -> Result<()> {
    let data =
        env::var_os("SAMEHIT_DATA").context("set SAMEHIT_DATA to the folder of real data")?;
    let package = std::path::absolute(data)?.join("moveit_resources_panda_description");
    let cooked = target_dir().join("panda.samehit").display().to_string();
    let mut cook = cargo("");
    cook.args(["run", "--package=samehit-cli", "--", "cook"]).arg(package.join("urdf/panda.urdf"));
    process::run(cook.arg("--srdf").arg(package.join("panda.srdf")).args(["-o", &cooked]))?;

    let (arguments, environment) =
        (["--bin=robot", "--bin=plan", "--features=robot"], [("SAMEHIT_COOKED", &*cooked)]);
    let run_here = |name| {
        output(cargo(RUNNER).args(["run", "--features=robot", "--bin", name]).envs(environment))
    };
    let (here, path_here) = (run_here("robot")?, run_here("plan")?);
    let environment = [&environment[..], &FIRMWARE_PROFILE].concat();
    let build = Build {
        folder: RUNNER,
        profile: Profile::Release,
        arguments: &arguments,
        environment: &environment,
    };
    let program = build.program(M4, "robot")?;
    let (image, there) = (Image::read(&program)?, output(&mut M4.command(&program)?)?);

    let (digest, lines) = there.split_once('\n').context("the board printed no digest")?;
    ensure!(
        here.lines().next() == Some(digest),
        "the board gives\n{there}but this machine\n{here}"
    );
    let readings = lines.lines().map(Reading::parse).collect::<Result<Vec<_>>>()?;
    let figures = |r: &Reading| row(&r.name, [r.mean_instructions, r.most_instructions, r.stack]);
    let heading = ["Panda on the M4", "mean instructions", "most instructions", "stack, bytes"];
    table::print(&heading, &readings.iter().map(figures).collect::<Vec<_>>());

    let ram = image.ram + readings.iter().map(|reading| reading.depth).max().unwrap_or(0);
    println!("\n{digest}, as on this machine");
    let path = output(&mut M4.command(&build.artifact(M4, "plan"))?)?;
    ensure!(path == path_here, "the board finds {path}but this machine {path_here}");
    println!("{}, as on this machine", path.trim_end());
    println!(
        "flash {} bytes, of which the robot is {}; RAM {ram} bytes",
        image.flash, image.cooked
    );
    ensure!(image.flash <= 128 * KIB, "the image is over 128 KiB");
    ensure!(ram <= 16 * KIB, "the program takes over 16 KiB of RAM");
    let is_quick = readings.first().is_some_and(|yes_or_no| yes_or_no.mean_instructions <= 100_000);
    ensure!(is_quick, "a yes-or-no check averages over 100,000 instructions");
    Ok(())
}

/// A dozen rigid bodies on the Cortex-M4, against this machine and 32 KiB of RAM.
pub fn bodies() -> Result<()> {
    let level = cook_level()?;
    let (arguments, environment) =
        (["--bin=bodies", "--features=shapes"], [("SAMEHIT_COOKED", &*level)]);
    let here = output(cargo(RUNNER).arg("run").args(arguments).envs(environment))?;
    let build = Build {
        folder: RUNNER,
        profile: Profile::Small,
        arguments: &arguments,
        environment: &environment,
    };
    let program = build.program(M4, "bodies")?;
    let (image, there) = (Image::read(&program)?, output(&mut M4.command(&program)?)?);

    let (digest, line) = there.split_once('\n').context("the board printed no digest")?;
    ensure!(
        here.lines().next() == Some(digest),
        "the board gives\n{there}but this machine\n{here}"
    );
    let reading = Reading::parse(line.trim_end())?;
    let (ram, instructions) = (image.ram + reading.depth, reading.mean_instructions);
    println!("{digest}, as on this machine");
    println!("code {} bytes; RAM {ram} bytes; {instructions} instructions in all", image.code());
    ensure!(ram <= 32 * KIB, "the program takes over 32 KiB of RAM");
    Ok(())
}
