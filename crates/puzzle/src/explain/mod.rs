//! Says why a puzzle has no solution, or how unique its solution is, in the author's names.

mod counting;
mod finding;
mod reasons;
mod searches;
mod setters;

use exacta_diagnostic::{Code, Report, plural};
use exacta_solver::{Goal, Step};

pub(crate) use self::finding::{Finding, listed};
use crate::Puzzle;

/// The work that `explain` gives to weights, and to a core besides a multiple of the search's own.
const WEIGHTS_WORK: u64 = 4_000_000_000;
const CORE_WORK: u64 = 20_000_000_000;
const CORE_SEARCHES: u64 = 100;
const FIRST_SLICE: u64 = 1_000_000;

/// How hard to look for a reason.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// For a few milliseconds, and a small share of what the search took.
    Cheap,
    /// For some seconds, or a multiple of what the search took.
    Thorough,
}

impl Puzzle {
    /// Why the search that has just ended found nothing.
    pub fn why_none(&mut self, effort: Effort) -> Report {
        let (rejected, work) = (self.searching.search.rejected(), self.stats().work);
        let is_resumed = self.searching.search.had_rejected;
        if rejected > 0 || is_resumed {
            let mut finding =
                Finding::new(self, Code::FailedCheck, "no solution passes the `check`");
            self.origin
                .spec()
                .into_iter()
                .flat_map(|spec| spec.checks())
                .for_each(|span| finding.label(span, "the check".into()));
            let some =
                if is_resumed { "some solutions".into() } else { plural(rejected, "solution") };
            finding.note(format!("the items and clues alone allow {some}"));
            return finding.help("remove the check for a moment, and look at one of those");
        }
        let cheap = self.searching.allowance();
        let (weights_work, core_work) = match effort {
            Effort::Cheap => (cheap, cheap),
            Effort::Thorough => (
                cheap.max(WEIGHTS_WORK),
                CORE_WORK.saturating_add(work.saturating_mul(CORE_SEARCHES)),
            ),
        };
        self.seek_reason(weights_work);
        if let Some(reason) = &self.searching.reason {
            return reasons::tell(self, reason);
        }
        let clues = self.origin.clues();
        let core = exacta_reason::shrink(
            &self.problem,
            clues,
            FIRST_SLICE.max(2 * work),
            core_work,
            &|| self.check_stop().is_err(),
        );
        if core.is_minimal || effort == Effort::Thorough {
            return reasons::tell_core(self, &core);
        }
        Finding::new(self, Code::Exhausted, "the whole search found no solution")
            .help("`exacta explain` looks harder for the reason")
    }

    /// With no solution, why. With one, which clues are spare. With several, where two differ and
    /// what all share.
    pub fn explain(&mut self) -> Result<Report, Report> {
        self.start(Goal::Find);
        let mut found = Vec::new();
        while found.len() < 2 {
            match self.advance()? {
                Step::Solution => found.push((self.solution().to_vec(), self.page()?.clone())),
                Step::Done => break,
                // Nobody is waiting for a solution, so weights get as much work as the search.
                Step::Paused if found.is_empty() => {
                    _ = self.seek_reason(self.stats().work.min(WEIGHTS_WORK))
                }
                Step::Paused => {}
            }
        }
        match &found[..] {
            [] => {
                let report = self.why_none(Effort::Thorough);
                self.check_stop().map(|()| report)
            }
            [only] => setters::unique(self, only),
            [first, second, ..] => setters::several(self, [first, second]),
        }
    }
}
