//! What all matrix readers build.

use std::ops::Range;

use exacta_diagnostic::{Code, Diagnostic, Line, Report, Sources, Span, plural, shown};

use crate::{
    BuildError, Builder, Color, Entry, Item, ItemId, NO_COLOR, Names, OptionId, Problem, UNBOUNDED,
};

pub struct MatrixFile {
    pub problem: Problem,
    pub names: FileNames,
    pub warnings: Report,
    /// Whether any row gives a cost. The least total is then what is wanted.
    pub is_priced: bool,
}

impl MatrixFile {
    /// Makes every primary item "at least once". Where no row has a cost, each costs 1.
    pub fn into_cover(mut self) -> Result<Self, Report> {
        if let Some(bounds) = self.names.first_bounds.clone() {
            let error = Diagnostic::new(Code::Usage, "`--cover` would override these bounds")
                .help("remove the bounds, or the flag");
            return Err(self.names.header.report(error, bounds, "here"));
        }
        for item in self.problem.items.iter_mut().filter(|item| item.is_primary()) {
            *item = Item::Primary { min: 1, max: UNBOUNDED };
        }
        if !std::mem::replace(&mut self.is_priced, true) {
            self.problem.costs = vec![1; self.problem.option_count()];
        }
        Ok(self)
    }
}

/// The names in a matrix file.
#[derive(Debug, Default)]
pub struct FileNames {
    /// The line that names the items or gives their number.
    pub(super) header: Line,
    /// Where each item's name is in `header`. Empty if the columns have no names.
    pub(super) items: Vec<Range<usize>>,
    /// Where the first item with bounds is.
    pub(super) first_bounds: Option<Range<usize>>,
    /// The name of each colour, from 1.
    pub(super) colors: Vec<Box<[u8]>>,
    /// The line of each option.
    lines: Vec<u32>,
}

impl Names for FileNames {
    fn item(&self, item: ItemId) -> String {
        match self.items.get(item as usize) {
            Some(range) => self.header.text(range.clone()),
            None => format!("column {}", item + 1),
        }
    }

    fn color(&self, color: Color) -> String {
        shown(&self.colors[color as usize - 1])
    }

    fn label(&self, _: OptionId) -> Option<String> {
        None
    }

    fn item_span(&self, item: ItemId, sources: &mut Sources) -> Option<Span> {
        Some(self.header.quote(sources, [self.items.get(item as usize)?.clone()])[0])
    }

    /// The rows are not kept, so messages name their lines.
    fn option_span(&self, _: OptionId, _: &mut Sources) -> Option<Span> {
        None
    }

    fn entry(&self, entry: Entry) -> String {
        let (item, color) = (entry.item, entry.color());
        if color == NO_COLOR {
            self.item(item)
        } else {
            format!("{}:{}", self.item(item), self.color(color))
        }
    }

    fn separator(&self) -> &'static str {
        " "
    }

    fn option(&self, option: OptionId) -> String {
        format!("option {} ({}:{})", option + 1, self.header.file, self.lines[option as usize])
    }
}

#[derive(Default)]
pub struct FileBuilder {
    builder: Builder,
    pub names: FileNames,
    first_skipped: Option<Line>,
    skipped: usize,
    is_priced: bool,
}

impl FileBuilder {
    pub fn add_item(&mut self, item: Item) -> Result<ItemId, BuildError> {
        self.builder.add_item(item)
    }

    /// Adds `count` items that are covered exactly once.
    pub fn add_columns(&mut self, count: usize, line: &Line) -> Result<(), Report> {
        (0..count).try_for_each(|_| {
            self.add_item(Item::ONCE).map(drop).map_err(|error| too_large(error, line))
        })
    }

    /// Adds an option, or skips it if it has no primary item.
    pub fn add_row(&mut self, entries: &[Entry], line: &Line) -> Result<(), BuildError> {
        match self.builder.add_option(entries) {
            Err(BuildError::NoPrimary) => {
                self.first_skipped.get_or_insert_with(|| line.clone());
                self.skipped += 1;
                self.builder.skip_option()
            }
            other => other,
        }?;
        self.names.lines.push(line.number as u32);
        Ok(())
    }

    pub fn price_last(&mut self, cost: i64) {
        self.is_priced = true;
        self.builder.price_last(cost);
    }

    pub fn finish(self) -> MatrixFile {
        let mut warnings = Report::default();
        if let Some(line) = self.first_skipped {
            let message = format!("skipped {} with no primary item", plural(self.skipped, "row"));
            let warning = Diagnostic::new(Code::SkippedRow, message)
                .help("such a row keeps its number but is in no solution");
            warnings = line.report(
                warning,
                line.all(),
                if self.skipped > 1 { "the first" } else { "this row" },
            );
        }
        let problem = self.builder.finish();
        warnings
            .diagnostics
            .extend(problem.equal_options_warning(&self.names, &mut warnings.sources));
        MatrixFile { problem, names: self.names, warnings, is_priced: self.is_priced }
    }
}

pub fn too_large(error: BuildError, line: &Line) -> Report {
    line.report(
        Diagnostic::new(Code::Limit, error.to_string()),
        line.all(),
        "this goes past the limit",
    )
}
