//! Answers a [`Query`]. This is the one place that decides which short cuts a query allows.

use std::convert::Infallible;
use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};
use exacta_symmetry::Group;
use num_bigint::BigUint;

use crate::best::{Objective, Ranking, Standing, Wanted};
use crate::census::{Census, Shortcuts};
use crate::draws::Draws;
use crate::orbital::{Burnside, Orderly};
use crate::pilot::Pilot;
use crate::sieve::Sieve;
use crate::{Estimate, Goal, Ledger, Progress, Settings, Stats, Step, Strategy};

#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    pub clues: &'a [Clue],
    pub goal: Goal,
    /// If given, solutions that agree on the options marked here are one solution.
    pub distinct: Option<&'a Arc<[bool]>>,
    /// Whether a solution must pass the check that [`Search::run`] is given.
    pub checked: bool,
    /// A count, classes and draws are of the best solutions alone, however many are wanted.
    pub objective: Option<Objective>,
    pub mode: Mode<'a>,
}

impl Query<'_> {
    /// Whether a solution may be checked away, or be the same as another.
    pub(crate) fn sifts(&self) -> bool {
        self.checked || self.distinct.is_some()
    }

    /// Marking every option as distinct merges no solutions.
    fn without_idle_marks(self) -> Self {
        Self { distinct: self.distinct.filter(|distinct| distinct.contains(&false)), ..self }
    }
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
    /// Of a ranking that came before the method.
    prelude: (Stats, Option<Standing>),
}

enum Method {
    Sieve,
    Census(Box<Census>),
    Burnside(Box<Burnside>),
    Orderly(Box<Orderly>),
    Draws(Box<Draws>),
    /// With the query that is to follow, on the solutions as good as the best.
    Ranking(Box<Ranking>, Option<Sequel>),
}

struct Sequel {
    clues: Vec<Clue>,
    goal: Goal,
    distinct: Option<Arc<[bool]>>,
    checked: bool,
    objective: Objective,
    mode: SequelMode,
}

enum SequelMode {
    UpTo(Arc<Group>),
    Draws { count: u64, seed: u64 },
}

impl Search {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        let problem = problem.with_rounded_bounds().map_or(problem, Arc::new);
        Self {
            settings,
            sieve: Sieve::new(problem, settings),
            method: Method::Sieve,
            prelude: Default::default(),
        }
    }

    /// With its [bounds rounded](Problem::with_rounded_bounds).
    pub fn problem(&self) -> &Arc<Problem> {
        self.sieve.solver.problem()
    }

    /// Drops the search in progress and starts another.
    pub fn start(&mut self, query: Query) {
        let query = query.without_idle_marks();
        let objective = query.objective.filter(|_| self.problem().has_costs());
        let query = Query { objective, ..query };
        self.prelude = Default::default();
        // A short cut passes solutions by, so it can neither check, price nor tell them apart.
        let may_cut_short = query.goal == Goal::Count && !query.sifts() && objective.is_none();
        let lowered = || {
            if query.clues.is_empty() {
                self.problem().clone()
            } else {
                Arc::new(self.problem().with_clues(query.clues).into_owned())
            }
        };
        let is_all = matches!(query.mode, Mode::All | Mode::OneByOne);
        if let Some(objective) =
            objective.filter(|objective| is_all || !matches!(objective.wanted, Wanted::AsGoodAs(_)))
        {
            let wanted = match objective.wanted {
                _ if !is_all => Wanted::Ranked(1),
                Wanted::Ranked(_) if query.goal == Goal::Count => Wanted::Best,
                wanted => wanted,
            };
            let goal = if is_all { query.goal } else { Goal::Count };
            let ranking = Ranking::new(
                lowered(),
                Query { goal, ..query },
                Objective { wanted, ..objective },
                self.settings,
            );
            self.method = Method::Ranking(Box::new(ranking), Sequel::new(query, objective));
            return;
        }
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

    /// Starts where a [`ledger`](Self::ledger) of the same query and the default engine left off.
    pub fn resume(&mut self, query: Query, ledger: Ledger) {
        self.start(query);
        match &mut self.method {
            _ if ledger.is_fresh() => {}
            Method::Ranking(ranking, _) => ranking.resume(ledger),
            _ => {
                self.sieve.resume(query.without_idle_marks(), ledger);
                self.method = Method::Sieve;
            }
        }
    }

    /// Where a count or a listing of all solutions stands, or a search for one optimum. `None` for
    /// any other, and at moments that options cannot describe; an earlier ledger then still holds.
    pub fn ledger(&self) -> Option<Ledger> {
        match (&self.method, self.census()) {
            (_, Some((census, whole))) => census.ledger(whole),
            (Method::Sieve, _) => self.sieve.ledger(),
            (Method::Ranking(ranking, None), _) => ranking.ledger(),
            _ => None,
        }
    }

    /// Spends about `work` on an estimate. `None` while there is none.
    pub fn progress(&self, work: u64) -> Option<Progress> {
        let inner = self.inner();
        match (&inner.method, inner.census()) {
            (_, Some((census, whole))) => census.progress(whole, work),
            (Method::Sieve, _) => inner.sieve.solver.pilot()?.progress(work),
            _ => None,
        }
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
            (Method::Ranking(ranking, sequel), _) => {
                let step = ranking.run(work, check).map_err(Halt::Check)?;
                let (stats, standing) =
                    (Stats { solutions: 0, ..ranking.stats() }, ranking.standing());
                let Some((best, sequel)) = standing
                    .best
                    .and_then(|best| Some((best, sequel.take_if(|_| step == Step::Done)?)))
                else {
                    return Ok(step);
                };
                self.start(sequel.query(best));
                self.prelude = (stats, Some(standing));
                Ok(Step::Paused)
            }
        }
    }

    /// For a query with no check, no group and no draws.
    pub(crate) fn run_unchecked(&mut self, work: u64) -> Step {
        self.run::<Infallible>(work, &mut |_| Ok(true)).expect("nothing halts such a query")
    }

    /// Stops the threads of a count until it is next run.
    pub(crate) fn hold(&self) {
        self.census().into_iter().for_each(|(census, whole)| census.pilot(whole).hold());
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
            Method::Orderly(orderly) => orderly.leaves.solution(),
            Method::Ranking(ranking, _) => &ranking.solution,
            Method::Draws(draws) => &draws.solution,
            _ => self.sieve.solution(),
        }
    }

    /// Its `solutions` are those that have been reached.
    pub fn stats(&self) -> Stats {
        self.prelude.0.then(match &self.method {
            Method::Ranking(ranking, None) => ranking.stats(),
            Method::Ranking(ranking, Some(_)) => Stats { solutions: 0, ..ranking.stats() },
            Method::Burnside(burnside) => burnside.stats(),
            Method::Orderly(orderly) => orderly.stats(),
            Method::Draws(draws) => draws.stats(),
            _ => self
                .census()
                .map_or_else(|| self.sieve.stats(), |(census, whole)| census.stats(whole)),
        })
    }

    /// The solutions, classes or draws: exact once the search is done, and before that a lower bound.
    pub fn count(&self) -> BigUint {
        match &self.method {
            Method::Burnside(burnside) => burnside.count(),
            Method::Ranking(ranking, None) => ranking.count(),
            Method::Sieve => self.sieve.count(),
            _ => self.census().map_or_else(
                || self.stats().solutions.into(),
                |(census, whole)| census.count(whole),
            ),
        }
    }

    /// The solutions behind the classes, once the search is done.
    pub fn plain_count(&self) -> Option<BigUint> {
        match &self.method {
            Method::Burnside(burnside) => burnside.plain.clone(),
            Method::Orderly(orderly) => Some(orderly.plain.clone()),
            _ => None,
        }
    }

    /// `None` unless costs decide between solutions.
    pub fn standing(&self) -> Option<Standing> {
        if let Method::Ranking(ranking, _) = &self.method {
            Some(ranking.standing())
        } else {
            self.prelude.1
        }
    }

    /// Makes the best solution so far the one in hand, and says whether there is one.
    pub fn take_best(&mut self) -> bool {
        let Method::Ranking(ranking, _) = &mut self.method else { return false };
        ranking.best().map(<[_]>::to_vec).map(|best| ranking.solution = best).is_some()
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
            None => Some(
                self.sieve
                    .solver
                    .pilot()
                    .filter(|_| matches!(self.method, Method::Sieve))?
                    .estimate(&[], work),
            ),
        }
    }

    /// The work that a count is forecast to take, once that forecast has settled.
    pub(crate) fn outlook(&self) -> Option<f64> {
        self.census().map_or_else(
            || self.sieve.outlook().filter(|_| matches!(self.method, Method::Sieve)),
            |(census, whole)| census.outlook(whole),
        )
    }

    /// The exact covers that have failed the check.
    pub fn rejected(&self) -> u64 {
        match &self.method {
            Method::Orderly(orderly) => orderly.rejected,
            Method::Ranking(ranking, _) => ranking.rejected,
            _ => self.inner().sieve.rejected(),
        }
    }

    /// Whether an exact cover is known to exist.
    pub fn has_met_a_cover(&self) -> bool {
        self.stats().solutions + self.rejected() > 0
            || self.standing().is_some_and(|standing| standing.best.is_some())
            || matches!(&self.method, Method::Draws(draws) if draws.has_any())
            || self.sieve.had_any()
            || self.plain_count().is_some_and(|count| count != BigUint::ZERO)
    }
}

impl Sequel {
    fn new(query: Query, objective: Objective) -> Option<Self> {
        let mode = match query.mode {
            Mode::UpTo(group) => SequelMode::UpTo(group.clone()),
            Mode::Draws { count, seed } => SequelMode::Draws { count, seed },
            Mode::All | Mode::OneByOne => return None,
        };
        Some(Self {
            clues: query.clues.to_vec(),
            goal: query.goal,
            distinct: query.distinct.cloned(),
            checked: query.checked,
            objective,
            mode,
        })
    }

    fn query(&self, best: i128) -> Query<'_> {
        Query {
            clues: &self.clues,
            goal: self.goal,
            distinct: self.distinct.as_ref(),
            checked: self.checked,
            objective: Some(Objective { wanted: Wanted::AsGoodAs(best), ..self.objective }),
            mode: match &self.mode {
                SequelMode::UpTo(group) => Mode::UpTo(group),
                &SequelMode::Draws { count, seed } => Mode::Draws { count, seed },
            },
        }
    }
}
