//! A search as text. It names options by their numbers, and nothing of the solver.

use std::collections::BTreeMap;

use exacta_matrix::OptionId;
use exacta_solver::{Fraction, Hint, Ledger, Lot, Scope, Task, Turn};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Flaw, Sealed};

/// Where a search stands.
#[derive(Clone)]
pub struct Checkpoint {
    /// What was asked, in the caller's words. A search resumes only under the same.
    pub question: String,
    /// How much of its output the caller had stored.
    pub output_bytes: u64,
    pub(super) problem: String,
    pub(super) options: usize,
    pub(super) files: BTreeMap<String, String>,
    pub(super) ledger: Ledger,
}

/// Numbers of any size are text, and options count from 1.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    problem: String,
    question: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, String>,
    output_bytes: u64,
    done: String,
    plain: String,
    best: Option<Vec<OptionId>>,
    bound: Option<String>,
    lots: Vec<StoredLot>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct StoredLot {
    scope: StoredScope,
    hint: Option<String>,
    ready: Vec<Vec<OptionId>>,
    tasks: Vec<StoredTask>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum StoredScope {
    All,
    Better,
    FixedBy(Vec<OptionId>),
    Path(Vec<(Vec<OptionId>, Option<OptionId>)>),
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct StoredTask {
    with: Vec<OptionId>,
    without: Vec<OptionId>,
    needs_more: bool,
    weight: String,
}

impl Sealed for Stored {
    const FORMAT: &str = "exacta checkpoint";
    const VERSION: u32 = 1;
}

fn numbers(options: &[OptionId]) -> Vec<OptionId> {
    options.iter().map(|option| option + 1).collect()
}

/// Turns numbers into the options of a problem that has so many.
#[derive(Clone, Copy)]
struct Options(usize);

impl Options {
    fn one(self, number: OptionId) -> Option<OptionId> {
        number.checked_sub(1).filter(|&option| (option as usize) < self.0)
    }

    fn all(self, numbers: Vec<OptionId>) -> Option<Vec<OptionId>> {
        numbers.into_iter().map(|number| self.one(number)).collect()
    }
}

/// `None` only if there is a value and it is wrong.
fn optional<T, U>(value: Option<T>, read: impl FnOnce(T) -> Option<U>) -> Option<Option<U>> {
    value.map_or(Some(None), |value| read(value).map(Some))
}

impl StoredLot {
    fn new(Lot { scope, tasks, ready, hint }: &Lot) -> Self {
        let turn = |turn: &Turn| (numbers(&turn.avoided), turn.taken.map(|option| option + 1));
        let task = |(task, weight): &(Task, Fraction)| StoredTask {
            with: numbers(&task.required),
            without: numbers(&task.forbidden),
            needs_more: task.is_past_root,
            weight: weight.to_string(),
        };
        Self {
            scope: match scope {
                Scope::All => StoredScope::All,
                Scope::Better => StoredScope::Better,
                Scope::FixedBy(images) => StoredScope::FixedBy(numbers(images)),
                Scope::Path(turns) => StoredScope::Path(turns.iter().map(turn).collect()),
            },
            hint: hint.as_ref().map(Hint::to_string),
            ready: ready.iter().map(|cover| numbers(cover)).collect(),
            tasks: tasks.iter().map(task).collect(),
        }
    }

    fn read(self, options: Options) -> Option<Lot> {
        let turn = |(avoided, taken)| {
            Some(Turn {
                avoided: options.all(avoided)?,
                taken: optional(taken, |taken| options.one(taken))?,
            })
        };
        let task = |task: StoredTask| {
            let (required, forbidden) = (options.all(task.with)?, options.all(task.without)?);
            Some((
                Task { required, forbidden, is_past_root: task.needs_more, tree: 0 },
                task.weight.parse().ok()?,
            ))
        };
        let is_permutation =
            |images: &Vec<OptionId>| images.len() == options.0 && images.iter().all_unique();
        Some(Lot {
            scope: match self.scope {
                StoredScope::All => Scope::All,
                StoredScope::Better => Scope::Better,
                StoredScope::FixedBy(images) => {
                    Scope::FixedBy(options.all(images).filter(is_permutation)?.into())
                }
                StoredScope::Path(turns) => {
                    Scope::Path(turns.into_iter().map(turn).collect::<Option<_>>()?)
                }
            },
            hint: self.hint.as_deref().and_then(Hint::parse),
            ready: self.ready.into_iter().map(|cover| options.all(cover)).collect::<Option<_>>()?,
            tasks: self.tasks.into_iter().map(task).collect::<Option<_>>()?,
        })
    }
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Vec<u8> {
        let Ledger { done, plain, lots, best, bound } = &self.ledger;
        let stored = Stored {
            problem: self.problem.clone(),
            question: self.question.clone(),
            files: self.files.clone(),
            output_bytes: self.output_bytes,
            done: done.to_string(),
            plain: plain.to_string(),
            best: best.as_deref().map(numbers),
            bound: bound.map(|bound| bound.to_string()),
            lots: lots.iter().map(StoredLot::new).collect(),
        };
        stored.seal()
    }

    /// Whether nothing is left to search.
    pub fn is_finished(&self) -> bool {
        self.ledger.lots.is_empty()
    }

    /// Reads a later state of the same search.
    pub fn read_later(&self, bytes: &[u8]) -> Result<Self, Mismatch> {
        let stored = Stored::unseal(bytes).map_err(Mismatch::Flawed)?;
        if stored.question != self.question {
            return Err(Mismatch::Question(stored.question));
        } else if stored.problem != self.problem {
            return Err(Mismatch::Problem);
        }
        let options = Options(self.options);
        let ledger = || {
            Some(Ledger {
                done: stored.done.parse().ok()?,
                plain: stored.plain.parse().ok()?,
                lots: stored
                    .lots
                    .into_iter()
                    .map(|lot| lot.read(options))
                    .collect::<Option<_>>()?,
                best: optional(stored.best, |best| options.all(best))?,
                bound: optional(stored.bound, |bound| bound.parse().ok())?,
            })
        };
        let ledger = ledger().ok_or(Mismatch::Flawed(Flaw::Damaged))?;
        Ok(Self { output_bytes: stored.output_bytes, files: stored.files, ledger, ..self.clone() })
    }
}

/// Why a file is not a later state of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Flawed(Flaw),
    /// With the question that it has.
    Question(String),
    Problem,
}
