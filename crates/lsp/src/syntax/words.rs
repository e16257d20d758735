//! The words of the language.

use exacta_compiler::{Builtin, SOLUTION_WORDS};

/// The grammar has no list of them that a program can read, so a test compares the two.
pub const KEYWORDS: [&str; 36] = [
    "and",
    "assert",
    "at",
    "check",
    "cost",
    "distinct",
    "draw",
    "else",
    "exactly",
    "false",
    "fill",
    "for",
    "forbid",
    "if",
    "in",
    "items",
    "least",
    "let",
    "maximize",
    "minimize",
    "most",
    "not",
    "note",
    "options",
    "or",
    "param",
    "primary",
    "print",
    "require",
    "secondary",
    "show",
    "symmetry",
    "then",
    "true",
    "use",
    "with",
];

/// What the manual says of a built-in.
pub struct Entry {
    pub name: &'static str,
    pub signature: &'static str,
    summary: &'static str,
}

impl Entry {
    pub fn is_function(&self) -> bool {
        self.signature != self.name
    }

    /// As Markdown.
    pub fn description(&self) -> String {
        format!("{} {}.", if self.is_function() { "Gives" } else { "Stands for" }, self.summary)
    }
}

pub fn manual() -> impl Iterator<Item = Entry> {
    let builtins =
        Builtin::all().map(|builtin| (builtin.name(), builtin.signature, builtin.summary));
    builtins.chain(SOLUTION_WORDS).map(|(name, signature, summary)| Entry {
        name,
        signature,
        summary,
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn the_keywords_are_those_of_the_grammar() {
        let grammar = include_str!("../../../parser/src/grammar.pest");
        let is_word =
            |part: &&str| part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_lowercase());
        let words = grammar.split('"').filter(is_word).sorted().dedup();
        assert_eq!(words.collect_vec(), super::KEYWORDS);
    }
}
