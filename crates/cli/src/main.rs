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

use std::process::ExitCode;

use clap::Parser;

/// Compiling makes millions of small values, and takes a third less time with this.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(commands::run(&args::Cli::parse()) as u8)
}
