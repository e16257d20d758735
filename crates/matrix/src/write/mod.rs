//! Writers of a problem in other tools' formats. What a format cannot say is encoded with the same
//! solutions, or refused before anything is written.

mod cnf;
mod dlx;
mod json;
mod lp;
mod matrix;

use std::io;

pub use cnf::cnf;
pub use dlx::dlx;
use exacta_diagnostic::{Code, Diagnostic};
pub use json::{JsonSolutions, json};
pub use lp::lp;
pub use matrix::matrix;
use thiserror::Error;

use crate::{Entry, ItemId, Names, OptionId, Problem, Sense};

/// A problem with its clues built in, and the names of the problem that it came from.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub problem: &'a Problem,
    pub names: &'a dyn Names,
    /// The items past this many stand for clues.
    pub named_items: usize,
    pub sense: Option<Sense>,
}

impl Named<'_> {
    /// Costs that nothing minimises leave the solutions as they are.
    fn has_objective(&self) -> bool {
        self.sense.is_some() && self.problem.has_costs()
    }

    fn refuse_costs(&self, format: &str, help: &str) -> Result<(), WriteError> {
        if self.has_objective() {
            Err(refuse(format!("a {format} cannot hold costs"), help))
        } else {
            Ok(())
        }
    }

    fn refuse_weights(&self, format: &str) -> Result<(), WriteError> {
        match self.problem.heaviest().iter().position(|&weight| weight > 1) {
            Some(item) => Err(refuse(
                format!("a {format} cannot hold the weights on `{}`", self.item(item as ItemId)),
                "use `--to lp`, `--to cnf` or `--to json`",
            )),
            None => Ok(()),
        }
    }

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

/// Each item's entries with their options, those of one colour together.
fn columns(problem: &Problem) -> Vec<Vec<(Entry, OptionId)>> {
    let mut columns = vec![Vec::new(); problem.items().len()];
    for (option, entries) in problem.options() {
        entries.iter().for_each(|&entry| columns[entry.item as usize].push((entry, option)));
    }
    columns.iter_mut().for_each(|column| column.sort_unstable());
    columns
}
