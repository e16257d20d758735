//! A search as text: one line of JSON, then one with its SHA-256. The manual describes the fields.

use exacta_diagnostic::{Code, Diagnostic, Report};
use exacta_matrix::{Clue, OptionId};
use exacta_solver::{Engine, Goal, Ledger, Task};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Puzzle, Selection};

const FORMAT: &str = "exacta checkpoint";
const VERSION: u32 = 1;

/// Where a search stands. It names options by their numbers, and nothing of the solver.
pub struct Checkpoint {
    /// What was asked, in the caller's words. A search resumes only under the same.
    pub question: String,
    /// How much of its output the caller had stored.
    pub output_bytes: u64,
    problem: String,
    ledger: Ledger,
}

/// Numbers of any size are decimal text, and options count from 1.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: String,
    version: u32,
    problem: String,
    question: String,
    output_bytes: u64,
    done: String,
    denominator: String,
    best: Option<Vec<OptionId>>,
    bound: Option<String>,
    ready: Vec<Vec<OptionId>>,
    tasks: Vec<StoredTask>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct StoredTask {
    with: Vec<OptionId>,
    without: Vec<OptionId>,
    needs_more: bool,
    weight: String,
}

fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn refusal(message: &str, help: &str) -> Report {
    Diagnostic::new(Code::BadCheckpoint, message).help(help).into()
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Vec<u8> {
        let Ledger { done, denominator, tasks, ready, best, bound } = &self.ledger;
        let numbers = |options: &Vec<OptionId>| options.iter().map(|option| option + 1).collect();
        let task = |(task, weight): &(Task, BigUint)| StoredTask {
            with: numbers(&task.required),
            without: numbers(&task.forbidden),
            needs_more: task.is_past_root,
            weight: weight.to_string(),
        };
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            problem: self.problem.clone(),
            question: self.question.clone(),
            output_bytes: self.output_bytes,
            done: done.to_string(),
            denominator: denominator.to_string(),
            best: best.as_ref().map(numbers),
            bound: bound.map(|bound| bound.to_string()),
            ready: ready.iter().map(numbers).collect(),
            tasks: tasks.iter().map(task).collect(),
        };
        let line = serde_json::to_string(&stored).expect("its keys are text");
        format!("{line}\n{}\n", hex(Sha256::new_with_prefix(&line))).into_bytes()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Report> {
        let Some(rest) =
            bytes.strip_prefix(format!("{{\"format\":\"{FORMAT}\",\"version\":").as_bytes())
        else {
            return Err(refusal(
                "this file is not a checkpoint",
                "name a file that does not exist yet, or one that `--checkpoint` wrote",
            ));
        };
        let damaged = || {
            refusal(
                "this checkpoint is damaged",
                "restore it from a copy, or name another file to start again",
            )
        };
        let text = str::from_utf8(bytes).map_err(|_| damaged())?;
        let [line, sum] = text.lines().collect::<Vec<_>>()[..] else { return Err(damaged()) };
        if hex(Sha256::new_with_prefix(line)) != sum {
            return Err(damaged());
        } else if !rest.starts_with(format!("{VERSION},").as_bytes()) {
            return Err(refusal(
                "a later Exacta wrote this checkpoint",
                "upgrade to go on from it",
            ));
        }
        serde_json::from_str(line).ok().and_then(Self::from_stored).ok_or_else(damaged)
    }

    fn from_stored(stored: Stored) -> Option<Self> {
        let ids = |numbers: Vec<OptionId>| {
            numbers.into_iter().map(|number| number.checked_sub(1)).collect::<Option<Vec<_>>>()
        };
        let task = |task: StoredTask| {
            let weight = task.weight.parse().ok()?;
            Some((
                Task {
                    required: ids(task.with)?,
                    forbidden: ids(task.without)?,
                    is_past_root: task.needs_more,
                    tree: 0,
                },
                weight,
            ))
        };
        let ledger = Ledger {
            done: stored.done.parse().ok()?,
            denominator: stored
                .denominator
                .parse()
                .ok()
                .filter(|denominator| *denominator != BigUint::ZERO)?,
            tasks: stored.tasks.into_iter().map(task).collect::<Option<_>>()?,
            ready: stored.ready.into_iter().map(ids).collect::<Option<_>>()?,
            best: stored.best.map_or(Some(None), |best| ids(best).map(Some))?,
            bound: stored.bound.map(|bound| bound.parse()).transpose().ok()?,
        };
        Some(Self {
            question: stored.question,
            output_bytes: stored.output_bytes,
            problem: stored.problem,
            ledger,
        })
    }
}

impl Puzzle {
    /// The checkpoint of a search that has not begun.
    pub fn first_checkpoint(&self, question: String) -> Checkpoint {
        Checkpoint { question, output_bytes: 0, problem: self.digest(), ledger: Ledger::fresh() }
    }

    /// Starts a count, a listing or a search for one optimum from where it stood.
    pub fn resume(
        &mut self,
        goal: Goal,
        selection: Selection,
        checkpoint: &Checkpoint,
    ) -> Result<(), Report> {
        let has_objective = self.sense().is_some() && self.problem.has_costs();
        let unsupported = match selection {
            _ if self.settings.engine != Engine::Auto => Some("a search by `--engine links`"),
            Selection::UpToSymmetry => Some("a search up to symmetry"),
            Selection::Draws { .. } => Some("draws"),
            _ if has_objective && (selection != Selection::Ranked(1) || goal == Goal::Count) => {
                Some("more than one best solution")
            }
            _ => None,
        };
        if let Some(what) = unsupported {
            return Err(Diagnostic::new(
                Code::Unsupported,
                format!("a checkpoint cannot hold {what}"),
            )
            .help("leave out `--checkpoint`")
            .into());
        }
        let Ledger { tasks, ready, best, .. } = &checkpoint.ledger;
        let lists = tasks
            .iter()
            .flat_map(|(task, _)| [&task.required, &task.forbidden])
            .chain(ready)
            .chain(best);
        if checkpoint.problem != self.digest()
            || lists.flatten().any(|&option| option as usize >= self.problem.option_count())
        {
            return Err(refusal(
                "this checkpoint is of another problem",
                "give the input and the params that it was made with, or name another file",
            ));
        }
        // Restarts and learning leave no record of what they have covered.
        self.begin(
            if goal == Goal::Find { Goal::List } else { goal },
            selection,
            Some(checkpoint.ledger.clone()),
        )
    }

    /// Brings a checkpoint of the search under way up to date, and says whether it could. Otherwise it
    /// still holds as it is.
    pub fn update(&self, checkpoint: &mut Checkpoint) -> bool {
        self.searching.search.ledger().map(|ledger| checkpoint.ledger = ledger).is_some()
    }

    /// Of all that decides the solutions. Stored checkpoints depend on its every byte.
    fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        let mut add =
            |numbers: &[u64]| numbers.iter().for_each(|number| hasher.update(number.to_le_bytes()));
        let query = self.origin.query(self.origin.clues(), Goal::Count);
        add(&[
            self.problem.items().len(),
            self.problem.option_count(),
            query.clues.len(),
            self.sense().map_or(0, |sense| 1 + sense as usize),
        ]
        .map(|number| number as u64));
        self.problem
            .items()
            .iter()
            .for_each(|item| add(&[item.is_primary().into(), item.min(), item.max()]));
        for option in 0..self.problem.option_count() as OptionId {
            let (entries, is_distinct) = (
                self.problem.option(option),
                query.distinct.is_none_or(|distinct| distinct[option as usize]),
            );
            add(&[entries.len() as u64, self.problem.cost(option) as u64, is_distinct.into()]);
            entries
                .iter()
                .for_each(|entry| add(&[entry.item.into(), entry.color().into(), entry.weight()]));
        }
        for clue in query.clues {
            add(&match *clue {
                Clue::Require(option) => [0, option, 0],
                Clue::Forbid(option) => [1, option, 0],
                Clue::RequireColor(item, color) => [2, item, color],
                Clue::ForbidColor(item, color) => [3, item, color],
            }
            .map(u64::from));
        }
        // What a check means is in the spec's text.
        if let Some(spec) = self.origin.spec().filter(|_| query.checked) {
            spec.model().sources().texts().for_each(|text| hasher.update(text));
        }
        hex(hasher)
    }
}
