//! What a setter wants to know of a puzzle that has a solution.

use exacta_diagnostic::{Code, Report, plural};
use exacta_matrix::{Clue, OptionId};
use exacta_picture::Page;
use exacta_solver::{Goal, Step, Wanted};
use rustc_hash::FxHashSet;

use super::finding::{Finding, listed};
use super::reasons::LISTED;
use crate::Puzzle;

type Shown = (Vec<OptionId>, Page);

pub fn unique(puzzle: &mut Puzzle, (only, page): &Shown) -> Result<Report, Report> {
    let clues = puzzle.origin.clues().to_vec();
    let mut spare = Vec::new();
    // Where a run of clues can go together, each of them can go alone.
    // Few clues are tried one by one, since a puzzle without many of them may be hard to solve.
    let length = (clues.len() / 1000).max(1);
    let mut runs: Vec<_> = (0..clues.len())
        .step_by(length)
        .rev()
        .map(|start| start..clues.len().min(start + length))
        .collect();
    while let Some(run) = runs.pop() {
        let middle = run.start.midpoint(run.end);
        if puzzle
            .nth_solution(only, &[&clues[..run.start], &clues[run.end..]].concat(), 1, u64::MAX)?
            .is_none()
        {
            spare.extend(run);
        } else if run.len() > 1 {
            runs.extend([middle..run.end, run.start..middle]);
        }
    }
    let mut finding =
        Finding::new(puzzle, Code::Unique, format!("the {} is unique", puzzle.noun()));
    finding.picture("it is:", page);
    finding.label_clues(&spare);
    if spare.is_empty() {
        return Ok(finding.help(if clues.is_empty() {
            "it needs no clues"
        } else {
            "no clue is spare: without any one there are more solutions"
        }));
    }
    finding.note(format!(
        "spare, {} of {}: {}",
        spare.len(),
        plural(clues.len(), "clue"),
        puzzle.clue_names(&spare, usize::MAX)
    ));
    Ok(finding.help("any one of these can go; after removing one, ask again"))
}

pub fn several(
    puzzle: &mut Puzzle,
    [(first, first_page), (second, second_page)]: [&Shown; 2],
) -> Result<Report, Report> {
    let distinct = puzzle.origin.distinct().cloned();
    let matters =
        |option: &OptionId| distinct.as_ref().is_none_or(|distinct| distinct[*option as usize]);
    let compared = |a: &[OptionId], b: &[OptionId], in_both| {
        Vec::from_iter(
            a.iter()
                .copied()
                .filter(|option| matters(option) && b.binary_search(option).is_ok() == in_both),
        )
    };

    let shared = shared(puzzle, first, compared(first, second, true))?;

    let names = |options: &[OptionId]| match options {
        [] => "no option".into(),
        _ => listed(options.iter().map(|&option| puzzle.option_name(option)), LISTED),
    };
    let mut finding =
        Finding::new(puzzle, Code::Several, format!("there is more than one {}", puzzle.noun()));
    if let Some(canvas) = first_page.canvas.difference(&second_page.canvas) {
        let mut page = Page::default();
        page.canvas = canvas;
        finding.picture("one is:", first_page);
        finding.picture("another differs from it here:", &page);
    }
    finding.note(format!("only the first has {}", names(&compared(first, second, false))));
    finding.note(format!("only the second has {}", names(&compared(second, first, false))));
    let besides = if puzzle.clue_count() > 0 { ", besides the clues," } else { "" };
    finding.note(format!("all {}s{besides} share {}", puzzle.noun(), names(&shared)));
    Ok(finding.help("a clue where they differ rules one of them out"))
}

/// Those of some ascending options of a solution that every solution has, but for the clues.
fn shared(
    puzzle: &mut Puzzle,
    first: &[OptionId],
    mut candidates: Vec<OptionId>,
) -> Result<Vec<OptionId>, Report> {
    /// With more candidates, one search tries to do without many at once.
    const MANY: usize = 200;
    let mut clues = puzzle.origin.clues().to_vec();
    let (given, forced) =
        (FxHashSet::from_iter(clues.clone()), puzzle.searching.search.forced(&clues));
    candidates.retain(|&option| !given.contains(&Clue::Require(option)));
    let mut shared: Vec<_> =
        candidates.extract_if(.., |option| forced.binary_search(option).is_ok()).collect();
    let (mut batch, mut patience) = (1, u64::MAX);
    while !candidates.is_empty() {
        let (known, tried) =
            (clues.len(), candidates.iter().rev().step_by(candidates.len().div_ceil(batch)));
        clues.extend(tried.map(|&option| Clue::Forbid(option)));
        let without =
            puzzle.nth_solution(first, &clues, 0, if batch > 1 { patience } else { u64::MAX })?;
        clues.truncate(known);
        if batch == 1 {
            patience = 4 * puzzle.stats().work;
        }
        match without {
            Some(other) => {
                candidates.retain(|option| other.binary_search(option).is_ok());
                batch = if candidates.len() > MANY { candidates.len().min(2 * batch) } else { 1 };
            }
            None if batch > 1 => batch = batch.div_ceil(4),
            None => {
                clues.extend(candidates.last().map(|&option| Clue::Require(option)));
                shared.extend(candidates.pop());
            }
        }
    }
    shared.sort_unstable();
    Ok(shared)
}

impl Puzzle {
    fn noun(&self) -> &str {
        if self.sense().is_some() { "best solution" } else { "solution" }
    }

    /// The solution under other clues, and as good as `best`, that comes after `skipped` others.
    /// It gives up after `work`.
    fn nth_solution(
        &mut self,
        best: &[OptionId],
        clues: &[Clue],
        skipped: usize,
        work: u64,
    ) -> Result<Option<Vec<OptionId>>, Report> {
        let mut query = self.origin.query(clues, Goal::Find);
        query.objective.iter_mut().for_each(|objective| {
            objective.wanted = Wanted::AsGoodAs(self.problem.total_cost(best))
        });
        self.searching.search.start(query);
        loop {
            match self.run_slice()? {
                Step::Solution if self.stats().solutions > skipped as u64 => {
                    return Ok(Some(self.solution().to_vec()));
                }
                Step::Done => return Ok(None),
                Step::Paused if self.stats().work > work => return Ok(None),
                _ => {}
            }
        }
    }

    pub(crate) fn option_name(&self, option: OptionId) -> String {
        let entries = self.problem.option(option).iter().map(|&entry| self.names.entry(entry));
        self.names.label(option).unwrap_or_else(|| format!("{{{}}}", listed(entries, LISTED)))
    }
}
