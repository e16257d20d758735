//! The number of classes is the mean number of solutions that an element of the group fixes.
//!
//! Those are the solutions of the problem in which each cycle of the element is one option. It is
//! counted like any other, once for each conjugacy class.

use std::sync::Arc;

use exacta_matrix::{Builder, Entry, MAX_WEIGHT, NO_COLOR, OptionId, Problem};
use exacta_symmetry::Group;
use num_bigint::BigUint;

use crate::ledger::{Fraction, Ledger, Lot, Scope};
use crate::{Approach, Query, Search, Settings, Stats, Step};

/// The elements, and the elements times the options, that may be listed.
const MOST_ELEMENTS: usize = 20_000;
const MOST_CELLS: usize = 1 << 25;

pub struct Burnside {
    problem: Arc<Problem>,
    settings: Settings,
    order: BigUint,
    /// Without the first lot's search. The identity's lot comes first.
    rest: Ledger,
    /// Of the first lot, with what one of its solutions counts for.
    pub search: Option<(Search, Fraction)>,
    earlier: Stats,
    /// Of the first lot, once that is done.
    pub approach: Option<Approach>,
}

impl Burnside {
    /// The terms of the sum. `None` if the group is too large.
    pub fn terms(problem: &Problem, group: &Group) -> Option<Ledger> {
        let order = usize::try_from(group.order()).ok().filter(|&order| order <= MOST_ELEMENTS)?;
        let heaviest = problem.heaviest().into_iter().max().unwrap_or(1);
        let fits = order * problem.option_count() <= MOST_CELLS.max(8 * problem.option_count())
            && order as u64 * u64::from(heaviest) <= MAX_WEIGHT;
        let classes = fits.then(|| group.classes())?;
        let moving = classes.into_iter().filter(|(element, _)| !element.is_sorted());
        let terms = [(Scope::All, 1)]
            .into_iter()
            .chain(moving.map(|(element, size)| (Scope::FixedBy(element.into()), size)))
            .map(|(scope, size)| Lot::whole(scope, Fraction::new(size.into(), order.into())));
        Some(Ledger::new(BigUint::ZERO, terms))
    }

    /// The clues must be built into the problem.
    pub fn new(problem: Arc<Problem>, group: &Group, rest: Ledger, settings: Settings) -> Self {
        let order = group.order();
        Self {
            problem,
            settings,
            order,
            rest,
            search: None,
            earlier: Stats::default(),
            approach: None,
        }
    }

    pub fn run(&mut self, work: u64) -> Step {
        let Some(lot) = self.rest.lots.first() else { return Step::Done };
        let (search, _) = self.search.get_or_insert_with(|| {
            let mut search = Search::new(fixed_part(&self.problem, &lot.scope), self.settings);
            let query = Query::default();
            // A term that has not begun may take short cuts.
            let factor = lot.whole_weight().cloned().inspect(|_| search.start(query));
            let factor = factor.unwrap_or_else(|| {
                let lot = Lot { scope: Scope::All, ..lot.clone() };
                search.resume(query, Ledger::new(BigUint::ZERO, [lot]));
                BigUint::ONE.into()
            });
            (search, factor)
        });
        if search.run_unchecked(work) == Step::Done {
            let has_none = lot.scope == Scope::All
                && lot.whole_weight().is_some()
                && search.count() == BigUint::ZERO;
            (self.rest.done, self.rest.plain) = self.totals(Search::tally);
            self.earlier = self.stats();
            self.rest.lots.drain(..if has_none { self.rest.lots.len() } else { 1 });
            let finished = self.search.take().map(|(search, _)| search.approach());
            self.approach = self.approach.or(finished);
        }
        Step::Paused
    }

    /// The classes and the solutions, with so much of the search in hand.
    fn totals(&self, reached: impl Fn(&Search) -> Fraction) -> (Fraction, Fraction) {
        let Ledger { done, plain, lots, .. } = &self.rest;
        let own = self.search.as_ref().map(|(search, factor)| reached(search) * factor);
        let own = own.unwrap_or_default();
        let is_identity = lots.first().is_some_and(|lot| lot.scope == Scope::All);
        (done + &own, if is_identity { plain + own * &self.order } else { plain.clone() })
    }

    /// Exact once the run is done. Before that, there are at least so many.
    pub fn tally(&self) -> (Fraction, Fraction) {
        self.totals(Search::tally)
    }

    pub fn ledger(&self) -> Ledger {
        let inner =
            self.search.as_ref().and_then(|(search, factor)| Some((search.ledger()?, factor)));
        let (Some((inner, factor)), [first, later @ ..]) = (inner, &self.rest.lots[..]) else {
            return self.rest.clone();
        };
        let (done, plain) = self.totals(|_| inner.done.clone());
        let own = inner.lots.into_iter().map(|lot| lot.within(&first.scope, factor));
        Ledger { plain, ..Ledger::new(done, own.chain(later.iter().cloned())) }
    }

    pub fn stats(&self) -> Stats {
        self.earlier
            .then(self.search.as_ref().map(|(search, _)| search.stats()).unwrap_or_default())
    }
}

/// The problem that has the solutions of a scope. A cycle has the number of its first option.
pub fn fixed_part(problem: &Arc<Problem>, scope: &Scope) -> Arc<Problem> {
    let Scope::FixedBy(element) = scope else { return problem.clone() };
    let mut builder = Builder::with_items_of(problem);
    let mut is_met = vec![false; element.len()];
    for first in 0..element.len() {
        let (mut entries, mut option) = (Vec::new(), first);
        while !std::mem::replace(&mut is_met[option], true) {
            entries.extend_from_slice(problem.option(option as OptionId));
            option = element[option] as usize;
        }
        entries.sort_unstable();
        let merged = |same: &[Entry]| match same {
            [first, .., last] if first.color() != NO_COLOR || last.color() != NO_COLOR => {
                first.agrees_with(*last).then_some(*first)
            }
            [only] => Some(*only),
            _ => Entry::weighted(same[0].item, same.iter().map(|entry| entry.weight()).sum()),
        };
        let entries: Option<Vec<Entry>> =
            entries.chunk_by(|a, b| a.item == b.item).map(merged).collect();
        match entries.filter(|entries| !entries.is_empty() && problem.has_room_for(entries)) {
            Some(entries) => builder.add_option(&entries),
            None => builder.skip_option(),
        }
        .expect("it is no larger than the whole");
    }
    Arc::new(builder.finish())
}
