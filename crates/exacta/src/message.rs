use std::fmt;

use exacta_diagnostic::{Diagnostic, Label, Sources, printable};
use exacta_puzzle::Report;

/// An error, a warning or a finding, in the problem's own names. Its texts are safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Its kind, under which the manual lists it, such as `unknown-name`.
    pub code: &'static str,
    /// One line.
    pub text: String,
    /// The place at fault first.
    pub locations: Vec<Location>,
    /// Facts that explain it.
    pub notes: Vec<String>,
    /// What to do.
    pub help: Option<String>,
}

/// A place in a spec or a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// As it was named.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// What the message says of this place.
    pub label: String,
}

/// How many solutions a problem has. With costs, how many best ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The message says why.
    NoSolution,
    /// The message says which clues are spare.
    Unique,
    /// The message says where two differ, and what all share.
    Several,
}

/// What [`Problem::explain`](crate::Problem::explain) finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// For a program.
    pub verdict: Verdict,
    /// For a person.
    pub message: Message,
}

impl Message {
    pub(crate) fn all(report: &Report) -> Vec<Self> {
        report.diagnostics.iter().map(|diagnostic| Self::new(diagnostic, &report.sources)).collect()
    }

    pub(crate) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let safe = |text: &str| printable(text).into_owned();
        let location = |Label { span, text }: &Label| {
            let source = &sources[span.source];
            let (line, column) = source.position(span.start as usize);
            Location { file: safe(&source.name), line, column, label: safe(text) }
        };
        Self {
            code: diagnostic.code.name(),
            text: safe(&diagnostic.message),
            locations: diagnostic.labels.iter().map(location).collect(),
            notes: diagnostic.notes.iter().map(|note| safe(note)).collect(),
            help: diagnostic.help.as_deref().map(safe),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location { file, line, column, .. }) = self.locations.first() {
            write!(f, "{file}:{line}:{column}: ")?;
        }
        f.write_str(&self.text)?;
        self.notes
            .iter()
            .flat_map(|note| note.lines())
            .try_for_each(|line| write!(f, "\n  {line}"))?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(f)
    }
}
