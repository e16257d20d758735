//! How much each rule made.

use exacta_diagnostic::Span;

use super::Model;

/// What one declaration of items, or one rule for options, added to the problem.
#[derive(Clone, Debug, Default)]
pub struct RuleSize {
    pub span: Span,
    /// The name of its items, or of its label.
    pub family: Option<String>,
    pub makes_options: bool,
    pub primary: usize,
    pub secondary: usize,
    pub options: usize,
    pub entries: usize,
}

impl Model {
    pub(crate) fn rule_sizes(&self) -> Vec<RuleSize> {
        let mut sizes = Vec::from_iter(self.program.rules.iter().map(|rule| RuleSize {
            span: rule.span,
            family: rule.family.map(|family| self.program.families[family].name.clone()),
            makes_options: rule.makes_options,
            ..RuleSize::default()
        }));
        for (item, &rule) in self.problem.items().iter().zip(&self.items.rules) {
            let size = &mut sizes[rule as usize];
            *(if item.is_primary() { &mut size.primary } else { &mut size.secondary }) += 1;
        }
        for ((_, entries), &rule) in self.problem.options().zip(&self.options.rules) {
            sizes[rule as usize].options += 1;
            sizes[rule as usize].entries += entries.len();
        }
        sizes
    }
}
