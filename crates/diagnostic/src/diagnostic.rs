use std::fmt;

use crate::{Code, Severity, Sources, Span};

/// A place in the user's text, and what to say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// One error, warning or finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    /// The place at fault first, then the other places involved.
    pub labels: Vec<Label>,
    /// Facts that explain it, such as the values of the loop variables.
    pub notes: Vec<String>,
    /// What to do.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), labels: Vec::new(), notes: Vec::new(), help: None }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}

/// Diagnostics together with the texts that they point into.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl From<Diagnostic> for Report {
    /// A report of one diagnostic that has no labels.
    fn from(diagnostic: Diagnostic) -> Self {
        Self { sources: Sources::default(), diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for Report {
    /// One line for each diagnostic: `file:line:column: message [code]`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for diagnostic in &self.diagnostics {
            if let Some(Label { span, .. }) = diagnostic.labels.first() {
                let source = &self.sources[span.source];
                let (line, column) = source.position(span.start as usize);
                write!(f, "{}:{line}:{column}: ", source.name)?;
            }
            writeln!(f, "{} [{}]", diagnostic.message, diagnostic.code.name())?;
        }
        Ok(())
    }
}

impl std::error::Error for Report {}
