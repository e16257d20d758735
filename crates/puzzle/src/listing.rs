//! The solution in hand as a page or as JSON.

use exacta_diagnostic::Report;
use exacta_matrix::OptionId;
use exacta_matrix::write::JsonSolutions;
use exacta_picture::Page;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Puzzle;
use crate::puzzle::Origin;

/// A listing meets the same options again and again, so their texts are kept.
#[derive(Default)]
pub struct Listing {
    lines: FxHashMap<OptionId, Box<str>>,
    page: Page,
    json: JsonSolutions,
}

impl Puzzle {
    /// What the spec's `show` makes of the solution in hand. Without one, its options.
    pub fn page(&mut self) -> Result<&Page, Report> {
        let (solution, has_objective) = (self.searching.search.solution(), self.sense().is_some());
        if let Origin::Spec(instance) = &mut self.origin
            && instance.has_show()
        {
            return instance.show(solution);
        }
        let Listing { lines, page, .. } = &mut self.listing;
        page.reset_to(&Page::default());
        for &option in solution {
            let entries = || {
                self.problem
                    .option(option)
                    .iter()
                    .map(|&entry| self.names.entry(entry))
                    .join(self.names.separator())
            };
            let line = || {
                exacta_diagnostic::printable(&self.names.label(option).unwrap_or_else(entries))
                    .into()
            };
            page.print_printable(lines.entry(option).or_insert_with(line));
        }
        if solution.is_empty() {
            page.print("(the empty solution)");
        }
        if has_objective {
            page.print(&format!("cost {}", self.problem.total_cost(solution)));
        }
        Ok(page)
    }

    /// Appends the solution in hand as one line of JSON.
    pub fn write_json(&mut self, out: &mut Vec<u8>) {
        self.listing.json.write(&self.problem, &*self.names, self.searching.search.solution(), out);
    }
}
