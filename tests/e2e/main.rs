//! The `exacta` command, end to end. The tests run it through `sh`, as a user does.

mod cases;
mod checkpoints;
mod exports;
mod gallery;
mod jobs;
mod manual;
mod saving;
mod shell;
mod slips;
mod stopping;
