//! Writers of a problem in other tools' formats. What a format cannot say is encoded with the same
//! solutions, or refused before anything is written.

mod dlx;
mod json;
mod matrix;

use std::io;

pub use dlx::dlx;
use exacta_diagnostic::{Code, Diagnostic};
pub use json::{JsonSolutions, json};
pub use matrix::matrix;
use thiserror::Error;

use crate::{ItemId, Names, Problem};

/// A problem with its clues built in, and the names of the problem that it came from.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub problem: &'a Problem,
    pub names: &'a dyn Names,
    /// The items past this many stand for clues.
    pub named_items: usize,
}

impl Named<'_> {
    fn item(&self, item: ItemId) -> String {
        match (item as usize).checked_sub(self.named_items) {
            Some(clue) => format!("clue#{}", clue + 1),
            None => self.names.item(item),
        }
    }
}

#[derive(Debug, Error)]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{}", .0.message)]
    Refused(Box<Diagnostic>),
}

fn refuse(message: String, help: &str) -> WriteError {
    WriteError::Refused(Box::new(Diagnostic::new(Code::Unsupported, message).help(help)))
}
