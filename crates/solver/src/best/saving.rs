//! A search for the best as a [`Ledger`].

use super::cliques::with_cliques;
use super::{Phase, Ranking, Tree, Wanted, total};
use crate::Settings;
use crate::ledger::{Ledger, Lot, Scope};

impl Ranking {
    /// For one optimum, or for all that are best.
    pub fn resume(&mut self, ledger: Ledger) {
        self.best = ledger.best.map(|best| (total(&self.costs, &best), best));
        self.collected.extend(self.best.clone());
        let tasks = |scope| {
            let lots = ledger.lots.iter().filter(move |lot| lot.scope == scope);
            lots.flat_map(|lot| &lot.tasks).map(|(task, _)| task.clone())
        };
        (self.queue, self.roots) =
            (tasks(Scope::Better).rev().collect(), tasks(Scope::All).collect());
        self.earlier_bound = ledger.bound.map(|bound| bound / self.unit);
        self.before_task.0 = ledger.done.to_integer();
        self.source.stop();
    }

    /// `None` unless one optimum is wanted, or all that are best.
    pub fn ledger(&self) -> Option<Ledger> {
        let queued = || self.queue.iter().rev().cloned();
        let (counted, reached) = &self.before_task;
        let streamed = || counted + (self.own.solutions - reached);
        let roots =
            Lot::of(Scope::All, self.roots.iter().filter(|_| self.wanted == Wanted::Best).cloned());
        let ledger = match (&self.phase, self.wanted, &self.classes) {
            (Phase::Collecting(_), Wanted::Ranked(1) | Wanted::Best, _) => {
                let open = self.source.remainder().unwrap_or_else(|| vec![self.source.task()]);
                Ledger::new(
                    counted.clone(),
                    [Lot::of(Scope::Better, open.into_iter().chain(queued())), roots],
                )
            }
            (_, Wanted::Ranked(1), _) => Ledger::default(),
            (Phase::Handing(..), Wanted::Best, _) => Ledger::new(counted.clone(), [roots]),
            (Phase::Done, Wanted::Best, _) => Ledger::new(self.count(), []),
            (_, Wanted::Best, Some(classes)) => Ledger::new(
                streamed(),
                [Lot::of(Scope::All, classes.tasks(self.source.is_stopped())?)],
            ),
            (_, Wanted::Best, None) => {
                let (done, open) = match self.source.remainder() {
                    Some(open) => (streamed(), open),
                    None => (counted.clone(), vec![self.source.task()]),
                };
                Ledger::new(done, [Lot::of(Scope::All, open.into_iter().chain(queued()))])
            }
            _ => return None,
        };
        Some(Ledger {
            best: self.best().map(<[_]>::to_vec),
            bound: self.standing().bound,
            ..ledger
        })
    }

    /// A tree that prunes as the search now would.
    pub fn tree(&self, settings: &Settings) -> Tree {
        let mut tree = Tree::new(with_cliques(&self.problem), self.costs.clone(), settings);
        let ties = i128::from(self.wanted == Wanted::Best);
        tree.cutoff = self.best.as_ref().map_or(i128::MAX, |best| best.0 - 1 + ties);
        tree
    }
}
