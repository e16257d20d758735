//! Answers a [`Query`]. This is the one place that decides which short cuts a query allows.

use std::convert::Infallible;
use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};
use num_bigint::BigUint;

use crate::auto::{Task, Trail};
use crate::best::{Objective, Ranking, Standing, Wanted};
use crate::census::{Census, Shortcuts};
use crate::draws::Draws;
use crate::ledger::{Fraction, Scope};
use crate::orbital::{Burnside, Orderly};
use crate::pilot::Pilot;
use crate::query::{Mode, Query, Sequel};
use crate::sieve::Sieve;
use crate::{Estimate, Goal, Hint, Ledger, Progress, Settings, Stats, Step, Strategy};

/// How a search branches, and the short cuts that it has taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Approach {
    pub strategy: Strategy,
    pub shortcuts: Shortcuts,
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
    pub(crate) settings: Settings,
    /// Its tables serve one query after another.
    sieve: Sieve,
    method: Method,
    /// Of a ranking that came before the method.
    prelude: (Stats, Option<Standing>),
    /// Its best solution, and whether that is the one in hand.
    prelude_best: Option<(Vec<OptionId>, bool)>,
    /// Whether the check had rejected a cover in the run that this one goes on from.
    pub had_rejected: bool,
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

impl Search {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        let problem = problem.with_rounded_bounds().map_or(problem, Arc::new);
        Self {
            settings,
            sieve: Sieve::new(problem, settings),
            method: Method::Sieve,
            prelude: Default::default(),
            prelude_best: None,
            had_rejected: false,
        }
    }

    /// With its [bounds rounded](Problem::with_rounded_bounds).
    pub fn problem(&self) -> &Arc<Problem> {
        self.sieve.solver.problem()
    }

    /// Ascending options that every solution has, as far as forced moves show.
    pub fn forced(&self, clues: &[Clue]) -> Vec<OptionId> {
        let root =
            Trail::new(self.problem().clone(), &self.settings).settle(&Task::of(clues), &mut 0);
        root.map_or(Vec::new(), |root| root.taken)
    }

    /// Drops the search in progress and starts another.
    pub fn start(&mut self, query: Query) {
        self.begin(query, None);
    }

    /// Starts where a [`ledger`](Self::ledger) of the same query and the default engine left off.
    pub fn resume(&mut self, query: Query, ledger: Ledger) {
        self.begin(query, Some(ledger).filter(|ledger| !ledger.is_fresh()));
    }

    /// Without what makes no difference to this problem.
    pub(crate) fn essence<'a>(&self, query: Query<'a>) -> Query<'a> {
        Query {
            distinct: query.distinct.filter(|distinct| distinct.contains(&false)),
            objective: query.objective.filter(|_| self.problem().has_costs()),
            ..query
        }
    }

    pub(crate) fn lowered(&self, clues: &[Clue]) -> Arc<Problem> {
        if clues.is_empty() {
            self.problem().clone()
        } else {
            Arc::new(self.problem().with_clues(clues).into_owned())
        }
    }

    fn begin(&mut self, query: Query, rest: Option<Ledger>) {
        let query = self.essence(query);
        let objective = query.objective;
        (self.prelude, self.prelude_best) = Default::default();
        self.had_rejected = rest.as_ref().is_some_and(|rest| rest.has_rejected);
        let may_cut_short = query.may_cut_short() && objective.is_none();
        let lowered = || self.lowered(query.clues);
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
            let mut ranking = Ranking::new(
                lowered(),
                Query { goal, ..query },
                Objective { wanted, ..objective },
                self.settings,
            );
            rest.into_iter().for_each(|rest| ranking.resume(rest));
            self.method = Method::Ranking(Box::new(ranking), Sequel::new(query, objective));
            return;
        }
        self.method = match query.mode {
            Mode::UpTo(group) => {
                let problem = lowered();
                let rest = rest
                    .or_else(|| may_cut_short.then(|| Burnside::terms(&problem, group))?)
                    .unwrap_or_else(Orderly::whole);
                if rest.lots.iter().all(|lot| matches!(lot.scope, Scope::Path(_)))
                    && rest.done.is_integer()
                    && rest.plain.is_integer()
                {
                    Method::Orderly(Box::new(Orderly::new(
                        problem,
                        group,
                        query,
                        rest,
                        self.settings,
                    )))
                } else {
                    Method::Burnside(Box::new(Burnside::new(problem, group, rest, self.settings)))
                }
            }
            Mode::Draws { count, seed } => {
                Method::Draws(Box::new(Draws::new(lowered(), query, count, seed, self.settings)))
            }
            Mode::All | Mode::OneByOne => {
                let is_fresh = rest.is_none();
                match rest {
                    Some(rest) => self.sieve.resume(query, rest),
                    None => self.sieve.start(query),
                }
                let cuts_short = may_cut_short
                    && is_fresh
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

    /// Where the search stands. `None` for draws, rankings and classes of best solutions, and at
    /// moments that options cannot describe; an earlier ledger then still holds.
    pub fn ledger(&self) -> Option<Ledger> {
        let ledger = match (&self.method, self.census()) {
            (_, Some((census, whole))) => census.ledger(whole),
            (Method::Sieve, _) => self.sieve.ledger(),
            (Method::Burnside(burnside), _) => Some(burnside.ledger()),
            (Method::Orderly(orderly), _) => orderly.ledger(),
            (Method::Ranking(ranking, None), _) => ranking.ledger(),
            _ => None,
        };
        Some(Ledger { has_rejected: self.had_rejected || self.rejected() > 0, ..ledger? })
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
        self.prelude_best.iter_mut().for_each(|(_, is_in_hand)| *is_in_hand = false);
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
                let solution = ranking.best().map(|best| (best.to_vec(), false));
                self.start(sequel.query(best));
                self.prelude_best = solution;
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

    pub(crate) fn hint(&self) -> Option<Hint> {
        let pilot = self.census().map(|(census, whole)| census.pilot(whole));
        pilot.or(self.sieve.solver.pilot()).map(Pilot::hint)
    }

    pub(crate) fn ranking(&self) -> Option<&Ranking> {
        if let Method::Ranking(ranking, _) = &self.method { Some(ranking) } else { None }
    }

    pub(crate) fn census(&self) -> Option<(&Census, &Pilot)> {
        if let Method::Census(census) = &self.method {
            Some((census, self.sieve.solver.pilot()?))
        } else {
            None
        }
    }

    /// The ascending options of the solution at which [`run`](Self::run) has just stopped.
    pub fn solution(&self) -> &[OptionId] {
        if let Some((best, true)) = &self.prelude_best {
            return best;
        }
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
        self.tally().to_integer()
    }

    /// The same, with the fraction that a part of a search may leave.
    pub(crate) fn tally(&self) -> Fraction {
        match (&self.method, self.census()) {
            (_, Some((census, whole))) => census.count(whole).into(),
            (Method::Burnside(burnside), _) => burnside.tally().0,
            (Method::Orderly(orderly), _) => orderly.count().into(),
            (Method::Ranking(ranking, None), _) => ranking.count().into(),
            (Method::Sieve, _) => self.sieve.tally(),
            _ => BigUint::from(self.stats().solutions).into(),
        }
    }

    /// The solutions behind the classes, once the search is done.
    pub fn plain_count(&self) -> Option<BigUint> {
        match &self.method {
            Method::Burnside(burnside) => Some(burnside.tally().1.to_integer()),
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
        let Method::Ranking(ranking, _) = &mut self.method else {
            return self.prelude_best.as_mut().map(|(_, is_in_hand)| *is_in_hand = true).is_some();
        };
        ranking.best().map(<[_]>::to_vec).map(|best| ranking.solution = best).is_some()
    }

    /// The search whose strategy and short cuts describe this one.
    fn inner(&self) -> &Self {
        match &self.method {
            Method::Burnside(burnside) => {
                burnside.search.as_ref().map_or(self, |(search, _)| search)
            }
            Method::Draws(draws) => draws.counter(),
            _ => self,
        }
    }

    pub fn approach(&self) -> Approach {
        let inner = self.inner();
        match (&self.method, inner.census()) {
            (Method::Burnside(burnside), _) if burnside.approach.is_some() => {
                burnside.approach.unwrap_or_default()
            }
            (_, Some((census, _))) => {
                Approach { strategy: census.strategy, shortcuts: census.shortcuts }
            }
            _ => Approach {
                strategy: inner.sieve.solver.pilot().map(Pilot::strategy).unwrap_or_default(),
                shortcuts: Shortcuts::default(),
            },
        }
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
            || self.had_rejected
            || self.plain_count().is_some_and(|count| count != BigUint::ZERO)
    }
}
