//! The built-in functions and constants, as one table that the manual's list is tested against.

mod boards;
pub mod cells;
mod combinatorics;
mod data;
pub mod lists;
mod numbers;
mod pictures;
mod pieces;
mod text;

use std::borrow::Cow;

use exacta_diagnostic::Code;
use itertools::Itertools;

use crate::fault::{Fallible, Fault};
use crate::files::Files;
use crate::value::{Naming, Parts, Value};

pub struct Builtin {
    /// As the manual shows it. A parameter with `=` may be left out, `…` takes any number more, and
    /// a constant has no parentheses.
    pub signature: &'static str,
    pub summary: &'static str,
    pub(crate) run: fn(&mut Call) -> Fallible<Value>,
}

const fn builtin(
    signature: &'static str,
    summary: &'static str,
    run: fn(&mut Call) -> Fallible<Value>,
) -> Builtin {
    Builtin { signature, summary, run }
}

/// The built-ins by topic.
pub const BUILTINS: [(&str, &[Builtin]); 8] = [
    ("Numbers", numbers::ALL),
    ("Collections", lists::ALL),
    ("Combinations", combinatorics::ALL),
    ("Text", text::ALL),
    ("Files", data::ALL),
    ("Boards", boards::ALL),
    ("Pictures", pictures::ALL),
    ("Pieces", pieces::ALL),
];

/// The name, signature and summary of each word that looks at a solution. The machine runs these itself.
pub const SOLUTION_WORDS: [(&str, &str, &str); 3] = [
    ("chosen", "chosen(label)", "the sorted subscripts of the chosen options with that label"),
    (
        "color",
        "color(item, default)",
        "the colour that a secondary item got, or else the default, which may be left out",
    ),
    ("total_cost", "total_cost", "the sum of the chosen options' costs"),
];

impl Builtin {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BUILTINS.iter().flat_map(|(_, topic)| *topic)
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub(crate) fn is_constant(&self) -> bool {
        !self.signature.ends_with(')')
    }

    pub(crate) fn takes_more(&self) -> bool {
        self.signature.ends_with(", …)")
    }

    /// Each parameter's name, and whether it is required.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let list = self.signature.split_once('(').map_or("", |(_, list)| &list[..list.len() - 1]);
        let named = list.split(", ").filter(|parameter| !matches!(*parameter, "" | "…"));
        named.map(|parameter| {
            parameter.split_once(" = ").map_or((parameter, true), |(name, _)| (name, false))
        })
    }
}

/// One call of a built-in. An argument that was left out is `Unset`.
pub(crate) struct Call<'a> {
    pub arguments: &'a [Value],
    pub files: &'a dyn Files,
    pub naming: &'a dyn Naming,
    pub warning: Option<Fault>,
}

impl<'a> Call<'a> {
    /// Converts an argument, and blames it for any fault.
    fn get<T>(&self, index: usize, convert: impl FnOnce(&'a Value) -> Fallible<T>) -> Fallible<T> {
        convert(&self.arguments[index]).map_err(|fault| fault.on(index))
    }

    fn optional<T>(
        &self,
        index: usize,
        convert: impl FnOnce(&'a Value) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        match self.arguments[index] {
            Value::Unset => Ok(None),
            _ => self.get(index, convert).map(Some),
        }
    }

    fn members(&self, index: usize) -> Fallible<Parts<'a>> {
        self.get(index, Value::members)
    }

    /// The members of every argument.
    fn all_members(&self) -> Fallible<Vec<Parts<'a>>> {
        (0..self.arguments.len()).map(|index| self.members(index)).collect()
    }

    fn text(&self, index: usize) -> Fallible<Cow<'a, str>> {
        self.get(index, Value::text)
    }

    /// An optional argument that is one of a few words.
    fn choice<T: Copy>(&self, index: usize, choices: &[(&str, T)]) -> Fallible<Option<T>> {
        self.optional(index, |value| {
            let word = value.text()?;
            let choice = choices.iter().find(|(name, _)| *name == word).map(|&(_, choice)| choice);
            choice.ok_or_else(|| {
                let names = choices.iter().map(|(name, _)| format!("\"{name}\"")).join(" or ");
                Fault::new(Code::BadValue, format!("{value} is not a choice here"))
                    .help(format!("write {names}"))
            })
        })
    }
}

/// An integer that counts something.
fn size(value: &Value) -> Fallible<usize> {
    usize::try_from(value.int()?).map_err(|_| {
        Fault::new(Code::BadValue, format!("expected a size, found {value}"))
            .label("negative")
            .help("a size is at least 0")
    })
}
