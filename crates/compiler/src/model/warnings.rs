//! What is legal, but multiplies or drops solutions unnoticed.

use exacta_diagnostic::{Code, Diagnostic};
use exacta_matrix::{ItemId, Names};

use super::{Draft, Model};

impl Draft {
    pub fn empty_entries(&self) -> impl Iterator<Item = Diagnostic> {
        let entries = self.entry_uses.iter().zip(&self.model.program.entry_spans);
        entries.filter(|(used, _)| **used == Some(false)).map(|(_, &span)| {
            Diagnostic::new(Code::EmptyEntry, "this entry has no item in any option")
                .label(span, "always empty")
                .help("it constrains nothing; check its range and its conditions")
        })
    }
}

impl Model {
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let equal_options = self.problem.equal_options_warning(self, &mut Default::default());
        self.unused_families().into_iter().chain(equal_options).chain(self.equal_pieces())
    }

    fn unused_families(&self) -> Vec<Diagnostic> {
        let mut unused: Vec<Option<bool>> = vec![None; self.program.families.len()];
        for (item, count) in (0..).zip(self.problem.option_counts()) {
            if let Some(family) = self.declaration(item).family {
                *unused[family].get_or_insert(true) &=
                    count == 0 && !self.problem.item(item).is_primary();
            }
        }
        let families =
            self.program.families.iter().zip(unused).filter(|(_, unused)| *unused == Some(true));
        let warning = |(family, _): (&crate::program::Family, _)| {
            Diagnostic::new(Code::Unused, format!("no option has the secondary item `{}`", family.name))
                .label(family.span, "declared here")
                .help("it constrains nothing; add it to the options that it should keep apart, or remove it")
        };
        families.map(warning).collect()
    }

    fn equal_pieces(&self) -> Option<Diagnostic> {
        const NAMED: usize = 4;
        let copies: Vec<ItemId> = self.problem.interchangeable_items()?;
        let names: Vec<String> =
            copies.iter().take(NAMED).map(|&item| format!("`{}`", self.item(item))).collect();
        let message = format!(
            "{}{} are copies of one piece",
            names.join(", "),
            if copies.len() > NAMED { ", …" } else { "" }
        );
        let warning = Diagnostic::new(Code::EqualPieces, message)
            .label(self.declaration(copies[0]).span, "declared here")
            .note("each solution counts again for every way to swap them");
        Some(warning.help(format!(
            "to count it once, declare one item for them with `exactly {}`",
            copies.len()
        )))
    }
}
