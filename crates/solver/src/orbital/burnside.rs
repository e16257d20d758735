//! The number of classes is the mean number of solutions that an element of the group fixes.
//!
//! Those are the solutions of the problem in which each cycle of the element is one option. It is
//! counted like any other, once for each conjugacy class.

use std::sync::Arc;

use exacta_matrix::{Builder, Entry, MAX_WEIGHT, NO_COLOR, OptionId, Problem};
use exacta_symmetry::Group;
use num_bigint::BigUint;

use crate::{Query, Search, Settings, Stats, Step};

/// The elements, and the elements times the options, that may be listed.
const MOST_ELEMENTS: usize = 20_000;
const MOST_CELLS: usize = 1 << 25;

pub struct Burnside {
    /// The search in hand and the size of its class.
    pub search: Search,
    size: u32,
    problem: Arc<Problem>,
    settings: Settings,
    /// Those still to come. The identity is counted first.
    classes: Vec<(Vec<OptionId>, u32)>,
    order: BigUint,
    fixed: BigUint,
    pub plain: Option<BigUint>,
    earlier: Stats,
}

impl Burnside {
    /// The clues must be built into the problem. `None` if the group is too large.
    pub fn new(problem: Arc<Problem>, group: &Group, settings: Settings) -> Option<Self> {
        let order = usize::try_from(group.order()).ok().filter(|&order| order <= MOST_ELEMENTS)?;
        let heaviest = problem.heaviest().into_iter().max().unwrap_or(1);
        let fits = order * problem.option_count() <= MOST_CELLS.max(8 * problem.option_count())
            && order as u64 * u64::from(heaviest) <= MAX_WEIGHT;
        let mut classes = fits.then(|| group.classes())?;
        classes.retain(|(element, _)| !element.is_sorted());
        let mut search = Search::new(problem.clone(), settings);
        search.start(Query::default());
        Some(Self {
            search,
            size: 1,
            problem,
            settings,
            classes,
            order: order.into(),
            fixed: BigUint::ZERO,
            plain: None,
            earlier: Stats::default(),
        })
    }

    pub fn run(&mut self, work: u64) -> Step {
        if self.size == 0 {
            return Step::Done;
        } else if self.search.run_unchecked(work) == Step::Done {
            let count = self.search.count();
            self.fixed += &count * std::mem::take(&mut self.size);
            if *self.plain.get_or_insert(count) != BigUint::ZERO
                && let Some((element, size)) = self.classes.pop()
            {
                self.earlier = self.stats();
                (self.search, self.size) =
                    (Search::new(Arc::new(quotient(&self.problem, &element)), self.settings), size);
                self.search.start(Query::default());
            }
        }
        Step::Paused
    }

    /// Exact once the run is done. Before that, there are at least so many.
    pub fn count(&self) -> BigUint {
        (&self.fixed + self.search.count() * self.size) / &self.order
    }

    pub fn stats(&self) -> Stats {
        self.earlier.then(self.search.stats())
    }
}

/// The problem whose options are the cycles of an element, but for those that clash with themselves.
fn quotient(problem: &Problem, element: &[OptionId]) -> Problem {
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
        if let Some(entries) =
            entries.filter(|entries| !entries.is_empty() && problem.has_room_for(entries))
        {
            builder.add_option(&entries).expect("it is no larger than the whole");
        }
    }
    builder.finish()
}
