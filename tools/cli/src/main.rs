//! The `samehit` command: a thin shell over the library and its cooker.

mod answer;
mod arguments;
mod bodies;
mod cells;
mod clouds;
mod cook;
mod edit;
mod info;
mod json;
mod lines;
mod load;
mod output;
mod progress;
mod query;
mod render;
mod robot;
mod shapes;
mod simulate;
mod srdf;
mod workcell;
mod world;

use std::io::Write;
use std::process::ExitCode;

use arguments::Command;
use clap::Parser;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Query(arguments) => query::run(&arguments),
        Command::Cook(arguments) => cook::run(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Info(arguments) => info::run(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Render(arguments) => render::run(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Simulate(arguments) => simulate::run(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Robot(arguments) => robot::run(&arguments),
        Command::Srdf(arguments) => srdf::run(&arguments).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        // If even this fails, the exit status still tells.
        let _ = writeln!(std::io::stderr(), "error: {error}");
        ExitCode::FAILURE
    })
}
