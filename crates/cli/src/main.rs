//! The `exacta` command. All input and output happens in this crate.

mod args;
mod commands;
mod folder;
mod input;
mod limits;
mod messages;
mod output;
mod status;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    ExitCode::from(commands::run(&args::Cli::parse()) as u8)
}
