//! The `exacta` command, end to end. The tests run it through `sh`, as a user does.

mod cases;
mod checkpoints;
mod exports;
mod formatting;
mod gallery;
mod help;
mod jobs;
mod manual;
mod saving;
mod shell;
mod slips;
mod starting;
mod stopping;
mod watching;
