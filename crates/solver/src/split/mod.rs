//! Cuts a search into jobs of about equal size.
//!
//! The search first runs until it has chosen its short cuts. The largest of the tasks that are
//! left is then halved, again and again, and the pieces are dealt out, the largest first. Each job
//! gets several, so that the errors of their estimates even out.

mod gauge;
mod pieces;

use std::sync::Arc;

use exacta_matrix::{OptionId, Problem};
use num_bigint::BigUint;

use self::gauge::{Gauge, Piece};
use self::pieces::{deal, refine};
use crate::ledger::{Fraction, Ledger, Lot, Scope};
use crate::orbital::fixed_part;
use crate::{Goal, Halt, Mode, Query, Search, Step};

/// In units of the solo work: how long a search for the best runs first, so that each job has a good
/// cutoff, and how long a count that cannot be divided may try to end.
const FIRST_BEST: u64 = 50;
const PATIENCE: u64 = 1000;
/// In units of the solo work: a longer job plans for itself.
const LONGEST_HINTED: f64 = 100.0;

pub struct Split {
    pub jobs: Vec<Ledger>,
    /// Whether a count by memory or by parts is in one job, since tasks would lose its short cut.
    pub has_whole_count: bool,
    /// What splitting took.
    pub work: u64,
}

impl Search {
    /// Jobs that [`resume`](Self::resume) takes, and whose last ledgers [merge](Ledger::merged).
    /// The query is a count, or is for one optimum. It is not for classes of best solutions.
    pub fn split<E>(
        &mut self,
        query: Query,
        jobs: usize,
        check: &mut dyn FnMut(&[OptionId]) -> Result<bool, E>,
    ) -> Result<Split, Halt<E>> {
        let (query, settings) = (self.essence(query), self.settings);
        self.start(query);
        let first_best =
            query.objective.map_or(0, |_| settings.solo_work.saturating_mul(FIRST_BEST));
        while self.stats().work < first_best
            && self.run(settings.sample_work, check)? == Step::Paused
        {}
        let mut rest = self.ledger().unwrap_or_else(Ledger::fresh);
        if query.objective.is_none() && !matches!(query.mode, Mode::UpTo(_)) {
            rest = Ledger::fresh();
        }
        // Each job seeks a better solution in the very tasks whose ties it then counts.
        let seeks_too =
            query.goal == Goal::Count && rest.lots.iter().any(|lot| lot.scope == Scope::Better);
        rest.lots.retain(|lot| !seeks_too || lot.scope != Scope::Better);

        let problem = self.lowered(query.clues);
        let mut split = Split { jobs: Vec::new(), has_whole_count: false, work: self.stats().work };
        let (mut gauges, mut pieces) = (Vec::new(), Vec::new());
        for lot in std::mem::take(&mut rest.lots) {
            let problem = fixed_part(&problem, &lot.scope);
            let (lot, is_divisible) = match query.objective {
                Some(_) => (lot, true),
                None => self.settle(&problem, query, lot, &mut rest, &mut split.work),
            };
            split.has_whole_count |= !is_divisible;
            let tree = self.ranking().map(|ranking| ranking.tree(&settings));
            pieces.extend(lot.tasks.iter().map(|(task, weight)| Piece {
                gauge: gauges.len(),
                scope: lot.scope.clone(),
                task: task.clone(),
                weight: weight.clone(),
                work: 0.0,
                dives: 0,
                is_divisible,
            }));
            if !lot.tasks.is_empty() {
                gauges.push(Gauge::new(problem, query, lot.hint, tree, settings));
            }
        }
        let pieces = refine(pieces, &mut gauges, jobs as f64, query.objective.is_some(), &settings);
        split.work += gauges.iter().map(|gauge| gauge.spent).sum::<u64>();
        for own in deal(pieces, jobs) {
            let work: f64 = own.iter().map(|piece| piece.work).sum();
            let mut lots = lots_of(own, &gauges, work < LONGEST_HINTED * settings.solo_work as f64);
            let better = |lot: &Lot| Lot { scope: Scope::Better, ..lot.clone() };
            lots.splice(..0, Vec::from_iter(lots.iter().filter(|_| seeks_too).map(better)));
            // The first job takes what has been counted already.
            let (done, plain) = (std::mem::take(&mut rest.done), std::mem::take(&mut rest.plain));
            split.jobs.push(Ledger { done, plain, lots, ..rest.clone() });
        }
        Ok(split)
    }

    /// Counts a lot that has not begun until its method is chosen. Gives what is left of it, and
    /// whether that may be divided.
    fn settle(
        &self,
        problem: &Arc<Problem>,
        query: Query,
        lot: Lot,
        rest: &mut Ledger,
        work: &mut u64,
    ) -> (Lot, bool) {
        let keeps_count = query.may_cut_short() && !matches!(lot.scope, Scope::Path(_));
        let cuts_short = keeps_count && !matches!(query.mode, Mode::OneByOne);
        let mut search = Search::new(problem.clone(), self.settings);
        search.start(Query {
            mode: if cuts_short { Mode::All } else { Mode::OneByOne },
            ..Query::default()
        });
        // What has been searched is dropped, since how far threads have come depends on timing.
        let inner = loop {
            let is_done = search.run_unchecked(self.settings.sample_work) == Step::Done;
            let is_late = search.stats().work > self.settings.solo_work.saturating_mul(PATIENCE);
            match search.census() {
                _ if is_done => break Some(Ledger::new(search.count(), [])),
                Some((census, _)) if is_late && census.is_indivisible() => break None,
                Some((census, whole)) if census.is_settled(whole) => {
                    break Some(census.forest(whole));
                }
                None if search.outlook().is_some() || is_late => break Some(Ledger::fresh()),
                _ => {}
            }
        };
        *work += search.stats().work;
        let hint = search.hint();
        match (inner, lot.whole_weight()) {
            (None, _) => (lot, false),
            (Some(inner), Some(weight)) if keeps_count => {
                rest.done = &rest.done + &inner.done * weight;
                if matches!((query.mode, &lot.scope), (Mode::UpTo(_), Scope::All)) {
                    rest.plain = inner.done;
                }
                let left = inner.lots.into_iter().next().unwrap_or_default();
                (Lot { hint, ..left.within(&lot.scope, weight) }, true)
            }
            _ => (Lot { hint, ..lot }, true),
        }
    }
}

fn lots_of(mut pieces: Vec<Piece>, gauges: &[Gauge], is_short: bool) -> Vec<Lot> {
    pieces.sort_by_key(|piece| piece.gauge);
    let lot = |same: &[Piece]| Lot {
        scope: same[0].scope.clone(),
        tasks: same
            .iter()
            .map(|piece| (piece.task.clone(), Fraction::clone(&piece.weight)))
            .collect(),
        ready: Vec::new(),
        hint: gauges[same[0].gauge].hint().filter(|_| is_short),
    };
    let lots = pieces.chunk_by(|a, b| a.gauge == b.gauge && a.scope == b.scope).map(lot);
    Ledger::new(BigUint::ZERO, lots).lots
}
