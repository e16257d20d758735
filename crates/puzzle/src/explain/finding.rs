//! Builds one finding about a puzzle.

use exacta_diagnostic::{Code, Diagnostic, Report, Sources, Span};
use exacta_matrix::{Clue, Entry, ItemId, OptionId};
use exacta_picture::Page;
use indexmap::IndexMap;
use itertools::Itertools;

use crate::Puzzle;

/// The places that a finding points at, and the names beside each.
const MOST_PLACES: usize = 12;
const NAMES_AT_A_PLACE: usize = 4;

pub struct Finding<'a> {
    puzzle: &'a Puzzle,
    sources: Sources,
    diagnostic: Diagnostic,
    /// One rule makes many items or clues, so their names are gathered by place.
    places: IndexMap<Span, Vec<String>>,
}

impl<'a> Finding<'a> {
    pub fn new(puzzle: &'a Puzzle, code: Code, message: impl Into<String>) -> Self {
        Self {
            puzzle,
            sources: puzzle.origin.sources(),
            diagnostic: Diagnostic::new(code, message),
            places: IndexMap::new(),
        }
    }

    pub fn label(&mut self, span: Span, text: String) {
        if self.places.len() < MOST_PLACES || self.places.contains_key(&span) {
            self.places.entry(span).or_default().push(text);
        }
    }

    /// Points at the item's declaration.
    pub fn label_item(&mut self, item: ItemId, text: String) {
        // A matrix file quotes its item line anew for each item.
        if self.places.len() < MOST_PLACES
            && let Some(span) = self.puzzle.names.item_span(item, &mut self.sources)
        {
            self.label(span, text);
        }
    }

    pub fn label_option(&mut self, option: OptionId, text: String) {
        if let Some(span) = self.puzzle.names.option_span(option, &mut self.sources) {
            self.label(span, text);
        }
    }

    /// Points at the statements that made the clues at these positions.
    pub fn label_clues(&mut self, positions: &[usize]) {
        for &position in positions {
            if let Some(spec) = self.puzzle.origin.spec() {
                self.label(spec.clue_spans()[position], self.puzzle.clue_name(position));
            }
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.diagnostic.notes.push(text.into());
    }

    pub fn picture(&mut self, caption: &str, page: &Page) {
        let mut text = Vec::new();
        page.write_text(false, &mut text);
        self.note(format!(
            "{caption}\n{}",
            String::from_utf8_lossy(&text).lines().map(|line| format!("  {line}")).join("\n")
        ));
    }

    pub fn help(self, text: impl Into<String>) -> Report {
        let label = |diagnostic: Diagnostic, (span, names): (Span, Vec<String>)| {
            diagnostic.label(span, listed(names.into_iter(), NAMES_AT_A_PLACE))
        };
        Report {
            sources: self.sources,
            diagnostics: vec![self.places.into_iter().fold(self.diagnostic, label).help(text)],
        }
    }
}

/// `a, b, c and 5 more`.
pub fn listed(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    match names.len().saturating_sub(most) {
        0 | 1 => names.into_iter().join(", "),
        more => format!("{} and {more} more", names.take(most).join(", ")),
    }
}

impl Puzzle {
    pub(super) fn clue_name(&self, position: usize) -> String {
        match self.origin.clues()[position] {
            Clue::Require(option) => self.names.option(option),
            Clue::Forbid(option) => format!("forbid {}", self.names.option(option)),
            Clue::RequireColor(item, color) => self.names.entry(Entry::colored(item, color)),
            Clue::ForbidColor(item, color) => {
                format!("forbid {}", self.names.entry(Entry::colored(item, color)))
            }
        }
    }

    pub(super) fn clue_names(&self, positions: &[usize], most: usize) -> String {
        listed(positions.iter().map(|&position| self.clue_name(position)), most)
    }

    pub(super) fn item_names(&self, items: &[ItemId], most: usize) -> String {
        listed(items.iter().map(|&item| self.names.item(item)), most)
    }
}
