//! The `exacta` command. All input and output happens in this crate.

mod args;
mod atomic;
mod cluster;
mod commands;
mod input;
mod limits;
mod memory;
mod messages;
mod output;
mod saving;
mod status;
mod tools;

use std::process::ExitCode;

use crate::args::{Action, Ask, Cli, Command};
use crate::messages::Messenger;
use crate::tools::watch;

/// Compiling makes millions of small values, and takes a third less time with this.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::from_command_line();
    let messenger = Messenger::new(cli.messages);
    let outcome = match &cli.action {
        Action::Tool(tool) => tools::run(tool, messenger),
        Action::Run(Command::Ask(Ask::Solve(solve))) if solve.watch && !watch::trail::join() => {
            watch::run(&solve.input, messenger)
        }
        Action::Run(command) => commands::run(&cli, command, messenger),
    };
    ExitCode::from(outcome.unwrap_or_else(|failure| failure.report(messenger)) as u8)
}
