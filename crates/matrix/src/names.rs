use exacta_diagnostic::{Code, Diagnostic, Sources, Span, plural};

use crate::{Color, Entry, ItemId, OptionId, Problem};

/// What the author calls the parts of a [`Problem`], and where they wrote them.
pub trait Names {
    fn item(&self, item: ItemId) -> String;

    fn color(&self, color: Color) -> String;

    fn label(&self, option: OptionId) -> Option<String>;

    /// Where the item is declared. May add the text to `sources`.
    fn item_span(&self, item: ItemId, sources: &mut Sources) -> Option<Span>;

    fn option_span(&self, option: OptionId, sources: &mut Sources) -> Option<Span>;

    /// The name that the item shares with those declared like it.
    fn item_family(&self, _: ItemId) -> Option<&str> {
        None
    }

    /// What stands between two entries.
    fn separator(&self) -> &'static str;

    /// As it is written in an option.
    fn entry(&self, entry: Entry) -> String;

    /// The option's label, or else its number.
    fn option(&self, option: OptionId) -> String {
        self.label(option).unwrap_or_else(|| format!("option {}", option + 1))
    }
}

impl Problem {
    /// One warning for all options that repeat an earlier one.
    pub fn equal_options_warning(
        &self,
        names: &dyn Names,
        sources: &mut Sources,
    ) -> Option<Diagnostic> {
        const SHOWN: usize = 8;
        let pairs = self.equal_options();
        let &(first, again) = pairs.first()?;
        let message =
            format!("{} has the same entries as {}", names.option(again), names.option(first));
        let mut warning = Diagnostic::new(Code::EqualOptions, message)
            .help("both are kept, so each solution with one counts again with the other; drop one if that is not meant");
        match (names.option_span(again, sources), names.option_span(first, sources)) {
            (Some(again), Some(first)) if again == first => {
                warning = warning.label(again, "this makes both")
            }
            (Some(again), Some(first)) => {
                warning = warning.label(again, "the repeat").label(first, "the first")
            }
            _ => {}
        }
        let entries: Vec<String> =
            self.option(first).iter().take(SHOWN).map(|&entry| names.entry(entry)).collect();
        warning = warning.note(format!(
            "both have {}{}",
            entries.join(", "),
            if self.option(first).len() > SHOWN { ", …" } else { "" }
        ));
        if pairs.len() > 1 {
            warning = warning
                .note(format!("{} in all repeat an earlier one", plural(pairs.len(), "option")));
        }
        Some(warning)
    }
}
