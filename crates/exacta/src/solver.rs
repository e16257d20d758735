use std::fmt::{self, Debug};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use exacta_puzzle::{Code, Goal, Puzzle, Report, Selection, Step, cores};

use crate::error::invalid;
use crate::{Count, Error, Explanation, Message, Problem, Solution, Solutions, Verdict};

/// Stops searches from another thread. Its clones are the same switch.
///
/// A search notices within milliseconds. `explain` may take some seconds to, and the search for a
/// problem's symmetries as long again as it has had.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// One that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the searches that have it, now and later, with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}

/// The settings of one search of a [`Problem`], whose methods of the same names say more.
///
/// ```
/// use std::time::Duration;
///
/// # let spec = "items { primary r[1..30], f[1..30]; secondary d[2..60], u[-29..29] }
/// #             options { for i in 1..30, j in 1..30 { r[i], f[j], d[i + j], u[i - j] } }";
/// let thirty_queens = exacta::Input::spec(spec).read()?;
/// let solver = thirty_queens.solver().threads(2).time_limit(Duration::from_millis(50));
/// assert_eq!(solver.count(), Err(exacta::Error::TimedOut));
/// # Ok::<(), exacta::Error>(())
/// ```
#[must_use]
pub struct Solver<'p, I, O> {
    problem: &'p Problem<I, O>,
    threads: Option<usize>,
    memory: Option<usize>,
    time_limit: Option<Duration>,
    cancel: Option<Cancel>,
    most: u64,
    is_only_best: bool,
    is_up_to_symmetry: bool,
}

impl<I, O> Clone for Solver<'_, I, O> {
    fn clone(&self) -> Self {
        Self { cancel: self.cancel.clone(), ..*self }
    }
}

impl<I, O> Debug for Solver<'_, I, O> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solver").field("problem", self.problem).finish_non_exhaustive()
    }
}

/// A search that has its settings.
pub(crate) struct Search {
    pub puzzle: Puzzle,
    cancel: Option<Cancel>,
}

impl Search {
    pub fn failure(&self, report: Report) -> Error {
        match &self.cancel {
            _ if report.diagnostics.iter().all(|error| error.code != Code::Stopped) => {
                invalid(report)
            }
            Some(cancel) if cancel.0.load(Relaxed) => Error::Cancelled,
            _ => Error::TimedOut,
        }
    }

    /// Goes on to the next solution, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        loop {
            match self.puzzle.advance().map_err(|report| self.failure(report))? {
                Step::Paused => {}
                step => return Ok(step == Step::Solution),
            }
        }
    }
}

impl<'p, I, O> Solver<'p, I, O> {
    pub(crate) fn new(problem: &'p Problem<I, O>) -> Self {
        Self {
            problem,
            threads: None,
            memory: None,
            time_limit: None,
            cancel: None,
            most: u64::MAX,
            is_only_best: false,
            is_up_to_symmetry: false,
        }
    }

    /// The most threads that search at once. By default it is every core. No result depends on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The bytes that a count may spend on remembering sub-problems, by default 1 GB. With less it is
    /// slower, and as exact.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Ends the search with [`Error::TimedOut`] so long after its start. The time that the caller spends
    /// between two solutions counts too.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Lets another thread end the search.
    pub fn cancel_on(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// Makes [`solutions`](Self::solutions) end after so many. A few are often found sooner this way
    /// than with `take`.
    pub fn at_most(self, solutions: u64) -> Self {
        Self { most: solutions, ..self }
    }

    /// With costs, makes [`solutions`](Self::solutions) end after those that are best, which are the ones
    /// that [`count`](Self::count) counts.
    pub fn only_best(self) -> Self {
        Self { is_only_best: true, ..self }
    }

    /// Takes solutions that a symmetry maps to each other as one. The symmetries are those of a
    /// spec's `symmetry` lines, or else all that the problem has. With costs, only the best count.
    pub fn up_to_symmetry(self) -> Self {
        Self { is_up_to_symmetry: true, ..self }
    }

    /// One solution, or the best.
    pub fn solve(self) -> Result<Option<Solution<'p, O>>, Error> {
        self.at_most(1).solutions().next().transpose()
    }

    /// The solutions, as they are asked for.
    pub fn solutions(self) -> Solutions<'p, O> {
        let selection =
            if self.is_only_best { Selection::All } else { Selection::Ranked(self.most) };
        let mut search = self.search(&self.problem.core.puzzle());
        let started = self.start(&mut search, Goal::showing(self.most), selection);
        Solutions::new(&self.problem.core, search, self.most, started.err())
    }

    /// The number of solutions.
    pub fn count(self) -> Result<Count, Error> {
        let mut search = self.search(&self.problem.core.puzzle());
        self.start(&mut search, Goal::Count, Selection::All)?;
        search.advance().map(|_| Count(search.puzzle.found()))
    }

    /// Why there is no solution, or how unique it is. Symmetric solutions are different ones here.
    pub fn explain(self) -> Result<Explanation, Error>
    where
        I: Debug,
        O: Debug,
    {
        let mut search = self.search(&self.problem.named());
        let report = search.puzzle.explain().map_err(|report| search.failure(report))?;
        let finding = &report.diagnostics[0];
        let verdict = match finding.code {
            Code::Unique => Verdict::Unique,
            Code::Several => Verdict::Several,
            _ => Verdict::NoSolution,
        };
        Ok(Explanation { verdict, message: Message::new(finding, &report.sources) })
    }

    fn search(&self, puzzle: &Puzzle) -> Search {
        let mut puzzle = puzzle.fork_with(self.threads.unwrap_or_else(cores), self.memory);
        let (cancel, end) = (
            self.cancel.clone(),
            self.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
        );
        if cancel.is_some() || end.is_some() {
            puzzle.set_stop(move || {
                cancel.as_ref().is_some_and(|cancel| cancel.0.load(Relaxed))
                    || end.is_some_and(|end| Instant::now() >= end)
            });
        }
        Search { puzzle, cancel: self.cancel.clone() }
    }

    fn start(&self, search: &mut Search, goal: Goal, selection: Selection) -> Result<(), Error> {
        let selection = if self.is_up_to_symmetry { Selection::UpToSymmetry } else { selection };
        search.puzzle.start_with(goal, selection).map_err(|report| search.failure(report))
    }
}
