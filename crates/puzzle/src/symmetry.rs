//! The group that a puzzle is counted up to: that of its `symmetry` lines, or else all of its symmetries.

use std::borrow::Cow;
use std::sync::Arc;

use exacta_diagnostic::{Code, Diagnostic, Report};
use exacta_matrix::{Builder, Clue, Entry, Item, ItemId, OptionId, Problem};
use exacta_symmetry::{Automorphisms, Graph, Group, Mapping, Pins, complete, find};
use indexmap::IndexSet;
use num_bigint::BigUint;

use crate::explain::{Finding, listed};
use crate::{Goal, Puzzle};

/// A group of symmetries of a puzzle.
#[derive(Clone)]
pub struct Symmetry {
    pub(crate) group: Arc<Group>,
    /// Whether it is that of the spec's `symmetry` lines.
    pub is_declared: bool,
    /// What it moves, in words: families of items, their colours, and equal options.
    pub moves: String,
}

impl Symmetry {
    /// As it acts on options.
    pub fn order(&self) -> BigUint {
        self.group.order()
    }
}

impl Puzzle {
    /// Whether each `symmetry` line, if there are any, is a symmetry.
    pub fn check_symmetry_lines(&mut self) -> Result<(), Report> {
        self.declared().map(drop)
    }

    pub(crate) fn find_symmetry(&mut self) -> Result<Symmetry, Report> {
        let declared = self.declared()?;
        let (options, is_declared) = (self.problem.option_count(), !declared.is_empty());
        if let Some(check) = self.origin.spec().and_then(|spec| spec.checks().next()) {
            let has_distinct =
                self.origin.distinct().is_some_and(|distinct| distinct.contains(&false));
            let refusal = match (is_declared, has_distinct) {
                (_, true) => Some((
                    "`check` and `distinct` together cannot be taken up to symmetry",
                    "state the rule as items, or drop `distinct`",
                )),
                (false, _) => Some((
                    "with a `check`, working up to symmetry needs `symmetry` lines",
                    "the matrix does not show which symmetries the check has; name them, as in `symmetry cell[r, c] -> cell[c, r]`",
                )),
                _ => None,
            };
            if let Some((message, help)) = refusal {
                let mut finding = Finding::new(self, Code::Unsupported, message);
                finding.label(check, "the check".into());
                return Err(finding.help(help));
            }
        }
        let (group, generators) = if is_declared {
            (
                Group::generated(options, declared.iter().map(|mapping| &mapping.options[..])),
                declared,
            )
        } else {
            let found = self.whole_group()?.ok_or_else(|| {
                Diagnostic::new(Code::Limit, "the puzzle has too many independent symmetries to hold")
                    .help("merge equal options and equal pieces, or name the symmetries that matter in `symmetry` lines")
            })?;
            (Group::found(options, &found), found.generators)
        };
        Ok(Symmetry { group: Arc::new(group), is_declared, moves: self.moved_by(&generators) })
    }

    /// `None` if it is too large to hold. A search for it cannot pause, so where it may be stopped it is
    /// tried with more and more work.
    fn whole_group(&self) -> Result<Option<Automorphisms>, Report> {
        let mut budget = if self.stop.is_some() { 100_000_000 } else { u64::MAX };
        loop {
            self.check_stop()?;
            let (found, work) = self.with_graph(|graph| (find(graph, budget), graph.work));
            if work < budget {
                return Ok(found);
            }
            budget = budget.saturating_mul(2);
        }
    }

    fn declared(&mut self) -> Result<Vec<Mapping>, Report> {
        let crate::puzzle::Origin::Spec(spec) = &mut self.origin else { return Ok(Vec::new()) };
        let lines = spec.symmetries()?;
        let completed = |line: exacta_compiler::Symmetry| {
            let pins = Pins { items: line.items, options: line.options };
            self.with_graph(|graph| complete(graph, &pins)).map_err(|option| {
                let mut finding = Finding::new(self, Code::BadSymmetry, "this line does not map the options onto themselves");
                finding.label(line.span, "not a symmetry".into());
                if let Some(option) = option {
                    finding.note(format!("{} has no image", self.option_name(option)));
                    finding.label_option(option, self.names.option(option));
                }
                finding.help("an image must have the same bounds, weights, cost and clues; correct the line, or remove it")
            })
        };
        lines.into_iter().map(completed).collect()
    }

    /// The puzzle as a graph whose symmetries keep its clues and its `distinct` labels too.
    fn with_graph<T>(&self, work: impl FnOnce(&mut Graph) -> T) -> T {
        let query = self.origin.query(self.origin.clues(), Goal::Count);
        let mut tags: Vec<u32> = (0..self.problem.option_count())
            .map(|option| query.distinct.is_some_and(|distinct| distinct[option]).into())
            .collect();
        for clue in query.clues {
            match *clue {
                Clue::Require(option) => tags[option as usize] |= 2,
                Clue::Forbid(option) => tags[option as usize] |= 4,
                Clue::RequireColor(..) | Clue::ForbidColor(..) => {}
            }
        }
        work(&mut Graph::new(&with_color_clues(&self.problem, query.clues), |option| {
            tags[option as usize]
        }))
    }

    fn moved_by(&self, generators: &[Mapping]) -> String {
        const MOST: usize = 12;
        let items = self.problem.items().len() as ItemId;
        let name =
            |item| self.names.item_family(item).map_or_else(|| self.names.item(item), String::from);
        let moved =
            |item: &ItemId| generators.iter().any(|mapping| mapping.items[*item as usize] != *item);
        let mut names: IndexSet<String> = (0..items).filter(moved).map(name).collect();
        names.extend(
            generators
                .iter()
                .flat_map(|mapping| &mapping.recolored)
                .map(|&item| format!("the colours of {}", name(item))),
        );
        if generators.iter().any(|mapping| {
            mapping.items.is_sorted()
                && mapping.recolored.is_empty()
                && !mapping.options.is_sorted()
        }) {
            names.insert("equal options".into());
        }
        if names.is_empty() { "nothing".into() } else { listed(names.into_iter(), MOST) }
    }
}

/// Marks the options that each clue about a colour names, by an item with bounds that no other has.
fn with_color_clues<'a>(problem: &'a Problem, clues: &[Clue]) -> Cow<'a, Problem> {
    const FITS: &str = "a spec has fewer clues than it may have items";
    let clues: IndexSet<Clue> =
        clues.iter().copied().filter(|clue| clue.is_about_color()).collect();
    if clues.is_empty() {
        return Cow::Borrowed(problem);
    }
    let mut builder = Builder::with_items_of(problem);
    for clue in &clues {
        let min = u64::MAX - u64::from(matches!(clue, Clue::RequireColor(..)));
        builder.add_item(Item::Primary { min, max: u64::MAX }).expect(FITS);
    }
    for option in 0..problem.option_count() as OptionId {
        let entries = problem.option(option);
        let about = entries.iter().flat_map(|entry| {
            [Clue::RequireColor, Clue::ForbidColor].map(|clue| clue(entry.item, entry.color()))
        });
        let marks = about.filter_map(|clue| {
            Some(Entry::plain((problem.items().len() + clues.get_index_of(&clue)?) as ItemId))
        });
        builder.add_option(&Vec::from_iter(entries.iter().copied().chain(marks))).expect(FITS);
        builder.price_last(problem.cost(option));
    }
    Cow::Owned(builder.finish())
}
