//! The solution in hand as a page or as JSON.

use exacta_diagnostic::Report;
use exacta_matrix::write::JsonSolutions;
use exacta_matrix::{Names, OptionId, Problem};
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

fn text(problem: &Problem, names: &dyn Names, option: OptionId) -> String {
    let entries =
        || problem.option(option).iter().map(|&entry| names.entry(entry)).join(names.separator());
    names.label(option).unwrap_or_else(entries)
}

impl Listing {
    fn page<'a>(
        &'a mut self,
        origin: &'a mut Origin,
        problem: &Problem,
        names: &dyn Names,
        solution: &[OptionId],
    ) -> Result<&'a Page, Report> {
        let has_objective = origin.sense().is_some();
        if let Origin::Spec(instance) = origin
            && instance.has_show()
        {
            return instance.show(solution);
        }
        let Self { lines, page, .. } = self;
        page.reset_to(&Page::default());
        for &option in solution {
            let line = || exacta_diagnostic::printable(&text(problem, names, option)).into();
            page.print_printable(lines.entry(option).or_insert_with(line));
        }
        if solution.is_empty() {
            page.print("(the empty solution)");
        }
        if has_objective {
            page.print(&format!("cost {}", problem.total_cost(solution)));
        }
        Ok(page)
    }
}

impl Puzzle {
    /// What the spec's `show` makes of the solution in hand. Without one, its options.
    pub fn page(&mut self) -> Result<&Page, Report> {
        self.listing.page(
            &mut self.origin,
            &self.problem,
            &*self.names,
            self.searching.search.solution(),
        )
    }

    /// The same for the ascending options of any solution.
    pub fn page_of(&mut self, solution: &[OptionId]) -> Result<&Page, Report> {
        self.listing.page(&mut self.origin, &self.problem, &*self.names, solution)
    }

    /// Its label, or else its entries.
    pub fn option_text(&self, option: OptionId) -> String {
        text(&self.problem, &*self.names, option)
    }

    /// Appends the solution in hand as one line of JSON.
    pub fn write_json(&mut self, out: &mut Vec<u8>) {
        self.listing.json.write(&self.problem, &*self.names, self.searching.search.solution(), out);
    }
}
