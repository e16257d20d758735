//! A diagnostic for people, drawn by miette.

use std::fmt::{self, Display};

use exacta::engine::{Diagnostic, Severity};
use exacta_diagnostic::{Sources, printable};
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeStyles};

use super::excerpt::Excerpts;

/// Names can have any length, so each line of a message is cut to this many characters.
const LONGEST_LINE: usize = 1000;
const LONGEST_LABEL: usize = 120;

pub fn render(diagnostic: &Diagnostic, sources: &Sources, color: bool) -> String {
    let styles = if color { ThemeStyles::ansi() } else { ThemeStyles::none() };
    let theme = GraphicalTheme { styles, ..GraphicalTheme::unicode() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .with_wrap_lines(false)
        .with_links(false);
    let mut text = String::new();
    let shown = Shown { diagnostic, excerpts: Excerpts::new(&diagnostic.labels, sources) };
    handler.render_report(&mut text, &shown).expect("a string takes any text");
    // miette leaves an empty line under the code.
    text.replacen("\n\n", "\n", 1)
}

fn clipped(text: &str, longest: usize) -> String {
    let clip = |line: &str| match line.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    };
    printable(text).split('\n').map(clip).collect::<Vec<_>>().join("\n")
}

#[derive(Debug)]
struct Shown<'a> {
    diagnostic: &'a Diagnostic,
    excerpts: Excerpts,
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&clipped(&self.diagnostic.message, LONGEST_LINE))?;
        self.diagnostic
            .notes
            .iter()
            .try_for_each(|note| write!(f, "\n{}", clipped(note, LONGEST_LINE)))
    }
}

impl std::error::Error for Shown<'_> {}

impl miette::Diagnostic for Shown<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        let code = self.diagnostic.code;
        Some(Box::new(format!("{}[{}]", super::severity_name(code.severity()), code.name())))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.code.severity() {
            Severity::Error | Severity::Reason => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(clipped(self.diagnostic.help.as_ref()?, LONGEST_LINE)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let labels = self.diagnostic.labels.iter().zip(&self.excerpts.marks).enumerate().map(
            |(index, (label, mark))| {
                let new = if index == 0 {
                    LabeledSpan::new_primary_with_span
                } else {
                    LabeledSpan::new_with_span
                };
                new(
                    Some(clipped(&label.text, LONGEST_LABEL).replace('\n', " ")),
                    mark.range.clone(),
                )
            },
        );
        Some(Box::new(labels))
    }
}
