//! Answers a [`Query`]. This is the one place that decides which short cuts a query allows.

use std::convert::Infallible;
use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};
use exacta_symmetry::Group;
use num_bigint::BigUint;

use crate::census::{Census, Shortcuts};
use crate::draws::Draws;
use crate::orbital::{Burnside, Orderly};
use crate::pilot::Pilot;
use crate::sieve::Sieve;
use crate::{Estimate, Goal, Settings, Stats, Step, Strategy};

#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    pub clues: &'a [Clue],
    pub goal: Goal,
    /// If given, solutions that agree on the options marked here are one solution.
    pub distinct: Option<&'a Arc<[bool]>>,
    /// Whether a solution must pass the check that [`Search::run`] is given.
    pub checked: bool,
    pub mode: Mode<'a>,
}

/// Which solutions are wanted.
#[derive(Clone, Copy, Default)]
pub enum Mode<'a> {
    #[default]
    All,
    /// All, and a count reaches each.
    OneByOne,
    /// One of each class under a group that keeps the problem, the clues and the distinct options.
    /// The query may not have both a check and distinct options.
    UpTo(&'a Arc<Group>),
    /// So many independent, uniform draws.
    Draws { count: u64, seed: u64 },
}

/// Why a search cannot go on.
#[derive(Debug)]
pub enum Halt<E> {
    Check(E),
    /// A symmetry maps one of these solutions to the other.
    MixedClass {
        passing: Vec<OptionId>,
        failing: Vec<OptionId>,
    },
    /// Draws need a count, which is forecast to take this much work.
    OutOfReach {
        work: f64,
    },
}

pub struct Search {
    settings: Settings,
    /// Its tables serve one query after another.
    sieve: Sieve,
    method: Method,
}

enum Method {
    Sieve,
    Census(Box<Census>),
    Burnside(Box<Burnside>),
    Orderly(Box<Orderly>),
    Draws(Box<Draws>),
}

impl Search {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        Self { settings, sieve: Sieve::new(problem, settings), method: Method::Sieve }
    }

    pub fn problem(&self) -> &Arc<Problem> {
        self.sieve.solver.problem()
    }

    /// Drops the search in progress and starts another.
    pub fn start(&mut self, query: Query) {
        let query = Query {
            distinct: query.distinct.filter(|distinct| distinct.contains(&false)),
            ..query
        };
        // A short cut passes solutions by, so it can neither check them nor tell them apart.
        let may_cut_short = query.goal == Goal::Count && !query.checked && query.distinct.is_none();
        let lowered = || Arc::new(self.problem().with_clues(query.clues).into_owned());
        self.method = match query.mode {
            Mode::UpTo(group) => match may_cut_short
                .then(|| Burnside::new(lowered(), group, self.settings))
                .flatten()
            {
                Some(burnside) => Method::Burnside(Box::new(burnside)),
                None => {
                    Method::Orderly(Box::new(Orderly::new(lowered(), group, query, self.settings)))
                }
            },
            Mode::Draws { count, seed } => {
                Method::Draws(Box::new(Draws::new(lowered(), query, count, seed, self.settings)))
            }
            Mode::All | Mode::OneByOne => {
                self.sieve.start(query);
                let cuts_short = may_cut_short
                    && matches!(query.mode, Mode::All)
                    && self.sieve.solver.pilot().is_some();
                if cuts_short {
                    Method::Census(Box::new(Census::new(self.settings)))
                } else {
                    Method::Sieve
                }
            }
        };
    }

    /// Goes on for about `work` units, or to the next solution if the goal is to list them.
    pub fn run<E>(
        &mut self,
        work: u64,
        check: &mut dyn FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<Step, Halt<E>> {
        match (&mut self.method, self.sieve.solver.pilot_mut()) {
            (Method::Census(census), Some(whole)) => Ok(census.run(whole, work)),
            (Method::Sieve | Method::Census(_), _) => {
                self.sieve.run(work, check).map_err(Halt::Check)
            }
            (Method::Burnside(burnside), _) => Ok(burnside.run(work)),
            (Method::Orderly(orderly), _) => orderly.run(work, check),
            (Method::Draws(draws), _) => draws.run(work, check),
        }
    }

    /// For a query with no check, no group and no draws.
    pub(crate) fn run_unchecked(&mut self, work: u64) -> Step {
        self.run::<Infallible>(work, &mut |_| Ok(true)).expect("nothing halts such a query")
    }

    fn census(&self) -> Option<(&Census, &Pilot)> {
        if let Method::Census(census) = &self.method {
            Some((census, self.sieve.solver.pilot()?))
        } else {
            None
        }
    }

    /// The ascending options of the solution at which [`run`](Self::run) has just stopped.
    pub fn solution(&self) -> &[OptionId] {
        match &self.method {
            Method::Orderly(orderly) => orderly.sieve.solution(),
            Method::Draws(draws) => &draws.solution,
            _ => self.sieve.solution(),
        }
    }

    /// Its `solutions` are those that have been reached.
    pub fn stats(&self) -> Stats {
        match &self.method {
            Method::Burnside(burnside) => burnside.stats(),
            Method::Orderly(orderly) => orderly.stats(),
            Method::Draws(draws) => draws.stats(),
            _ => self
                .census()
                .map_or_else(|| self.sieve.stats(), |(census, whole)| census.stats(whole)),
        }
    }

    /// The solutions, classes or draws: exact once the search is done, and before that a lower bound.
    pub fn count(&self) -> BigUint {
        match &self.method {
            Method::Burnside(burnside) => burnside.count(),
            _ => self.census().map_or_else(
                || self.stats().solutions.into(),
                |(census, whole)| census.count(whole),
            ),
        }
    }

    /// The solutions behind the classes or the draws, once the search is done.
    pub fn plain_count(&self) -> Option<BigUint> {
        match &self.method {
            Method::Burnside(burnside) => burnside.plain.clone(),
            Method::Orderly(orderly) => Some(orderly.plain.clone()),
            Method::Draws(draws) => draws.population().cloned(),
            Method::Sieve | Method::Census(_) => None,
        }
    }

    /// The search whose strategy and short cuts describe this one.
    fn inner(&self) -> &Self {
        match &self.method {
            Method::Burnside(burnside) => &burnside.search,
            Method::Draws(draws) => draws.counter(),
            _ => self,
        }
    }

    pub fn strategy(&self) -> Option<Strategy> {
        let inner = self.inner();
        inner
            .census()
            .map(|(census, _)| census.strategy)
            .or_else(|| Some(inner.sieve.solver.pilot()?.strategy()))
    }

    pub fn shortcuts(&self) -> Shortcuts {
        self.inner().census().map(|(census, _)| census.shortcuts).unwrap_or_default()
    }

    /// Dives for about `work` into an unfinished count of all solutions by the default engine.
    pub fn estimate(&self, work: u64) -> Option<Estimate> {
        match self.census() {
            Some((census, whole)) => Some(census.estimate(whole, work)),
            None => Some(self.sieve.solver.pilot()?.estimate(&[], work)),
        }
    }

    /// The work that a count is forecast to take, once that forecast has settled.
    pub(crate) fn outlook(&self) -> Option<f64> {
        self.census().map_or_else(|| self.sieve.outlook(), |(census, whole)| census.outlook(whole))
    }

    /// The exact covers that have failed the check.
    pub fn rejected(&self) -> u64 {
        match &self.method {
            Method::Orderly(orderly) => orderly.rejected,
            _ => self.inner().sieve.rejected(),
        }
    }

    /// Whether an exact cover is known to exist.
    pub fn has_met_a_cover(&self) -> bool {
        self.stats().solutions + self.inner().stats().solutions + self.rejected() > 0
            || self.plain_count().is_some_and(|count| count != BigUint::ZERO)
    }
}
