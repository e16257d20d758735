//! Runs a [`Program`], one [`Phase`] at a time.
//!
//! A mistake is recorded where it is found, while the loop variables still have their values. Only
//! [`Failed`] travels up, to the statement that it ends.

mod budget;
mod clues;
mod expression;
mod items;
mod loops;
mod mistakes;
mod options;
mod params;
mod show;
mod statement;
mod symmetry;

use std::ops::{Deref, Range};

use exacta_diagnostic::Span;
use exacta_matrix::{Clue, Color, Entry, OptionId};
use exacta_picture::Page;

use self::budget::Budget;
pub use self::mistakes::Mistakes;
pub use self::symmetry::Symmetry;
use crate::model::{Draft, Model};
use crate::program::{Phase, Program, Slot};
use crate::value::Value;

/// The mistake has been recorded, or follows from one that has.
pub struct Failed;

pub type Outcome<T> = Result<T, Failed>;

/// What lasts from one run of the machine to the next.
#[derive(Clone, Default)]
pub struct Memory {
    slots: Vec<Value>,
    caches: Vec<Value>,
    /// The text of the varying param.
    pub given: String,
    pub clues: Vec<Clue>,
    pub clue_spans: Vec<Span>,
    pub symmetries: Vec<Symmetry>,
    pub page: Page,
    pub mistakes: Mistakes,
    // The rest is scratch space.
    stack: Vec<Value>,
    key: Vec<Value>,
    entries: Vec<Entry>,
    entry_ends: Vec<usize>,
    rounds: Vec<Round>,
    chosen: Vec<OptionId>,
    /// The colour of each item in the solution; empty until it is needed.
    colors: Vec<Color>,
    text: String,
}

impl Memory {
    pub fn new(program: &Program) -> Self {
        let unset = |count| vec![Value::Unset; count];
        Self {
            slots: unset(program.slot_names.len()),
            caches: unset(program.caches.len()),
            ..Self::default()
        }
    }

    /// Prepares for another value of the varying param.
    pub fn vary(&mut self, program: &Program, given: &str) {
        given.clone_into(&mut self.given);
        self.caches
            .iter_mut()
            .zip(&program.caches)
            .filter(|(_, varies)| **varies)
            .for_each(|(cache, _)| *cache = Value::Unset);
        self.clues.clear();
        self.clue_spans.clear();
    }
}

/// A loop or a call in progress.
#[derive(Clone)]
struct Round {
    slots: Range<Slot>,
    /// The rounds finished, and all of them.
    done: u64,
    length: u64,
    call: Option<Span>,
}

pub enum Stage<'a> {
    Building(&'a mut Draft),
    Built(&'a Model),
}

impl Stage<'_> {
    #[inline(always)]
    fn draft(&mut self) -> &mut Draft {
        match self {
            Self::Building(draft) => draft,
            Self::Built(_) => {
                unreachable!("statements that shape the model run only while it is built")
            }
        }
    }
}

impl Deref for Stage<'_> {
    type Target = Model;

    #[inline(always)]
    fn deref(&self) -> &Model {
        match self {
            Self::Building(draft) => &draft.model,
            Self::Built(model) => model,
        }
    }
}

pub struct Machine<'a> {
    program: &'a Program,
    model: Stage<'a>,
    memory: &'a mut Memory,
    /// Those of `memory`, one step nearer while the machine runs.
    slots: Vec<Value>,
    phase: Phase,
    /// Ascending; empty but in `check` and `show`.
    solution: &'a [OptionId],
    budget: Budget,
    /// The calls in progress.
    calls: usize,
    /// Nothing more is run: a limit was met, or a `check` is false.
    stopped: bool,
    /// An option at which to stop, and there the values of the loop variables.
    watched: Option<(OptionId, Option<String>)>,
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        model: Stage<'a>,
        memory: &'a mut Memory,
        phase: Phase,
        solution: &'a [OptionId],
    ) -> Self {
        memory.colors.clear();
        Self {
            program,
            model,
            slots: std::mem::take(&mut memory.slots),
            memory,
            phase,
            solution,
            budget: Budget::default(),
            calls: 0,
            stopped: false,
            watched: None,
        }
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        self.memory.slots = std::mem::take(&mut self.slots);
    }
}
