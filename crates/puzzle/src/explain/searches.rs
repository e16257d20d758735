//! A search in words: why it cannot go on, and how it goes about its work.

use exacta_diagnostic::{Code, Diagnostic, Report};
use exacta_solver::Halt;

use super::{Finding, listed};
use crate::Puzzle;

impl Puzzle {
    #[cold]
    pub(crate) fn tell(&self, halt: Halt<Report>) -> Report {
        match halt {
            Halt::Check(report) => report,
            Halt::MixedClass { passing, failing } => {
                let mut finding = Finding::new(self, Code::BadSymmetry, "the `check` tells two symmetric solutions apart");
                self.origin.spec().into_iter().flat_map(|spec| spec.checks()).for_each(|span| finding.label(span, "the check".into()));
                for (verdict, solution) in [("passes", passing), ("fails", failing)] {
                    finding.note(format!("this {verdict}: {}", listed(solution.iter().map(|&option| self.option_name(option)), 20)));
                }
                finding.help("remove the `symmetry` line that the check does not have")
            }
            Halt::OutOfReach { work } => Diagnostic::new(Code::OutOfReach, "uniform draws are out of reach")
                .note(format!("they need the exact count, which would take about 10^{:.0} steps", work.log10()))
                .help("make the puzzle smaller or add clues; without `--random`, `solve` finds a solution that is not a fair draw")
                .into(),
        }
    }

    /// How the search under way branches and which short cuts it has taken, in words.
    pub fn strategy(&self) -> String {
        let search = &self.searching.search;
        if search.standing().is_some() {
            return "branch and bound".into();
        }
        let shortcuts = search.approach().shortcuts;
        let taken = [
            (shortcuts.parts, "; parts"),
            (shortcuts.memory, "; memory"),
            (shortcuts.symmetry, "; symmetry"),
        ];
        taken
            .iter()
            .filter(|(is_taken, _)| *is_taken)
            .fold(search.approach().strategy.to_string(), |text, (_, name)| text + name)
    }
}
