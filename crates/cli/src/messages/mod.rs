//! Everything that is not a result: errors, warnings, reasons and figures.

mod excerpt;
mod human;
mod json;

use std::io::{self, IsTerminal, Write};

use clap::ColorChoice;
use exacta::engine::{Report, Severity};
use serde_json::Value;

use crate::args::{MessageArgs, MessageFormat};

#[derive(Clone, Copy)]
pub struct Messenger(MessageArgs);

impl Messenger {
    pub fn new(args: MessageArgs) -> Self {
        Self(args)
    }

    /// The text for standard error.
    pub fn message(self, report: &Report) -> String {
        let wanted = !self.0.quiet || report.has_errors();
        if wanted {
            self.render(report, wants_color(self.0.color, &io::stderr()))
        } else {
            String::new()
        }
    }

    pub fn report(self, report: &Report) {
        write(&self.message(report));
    }

    pub fn render(self, report: &Report, color: bool) -> String {
        let render = |diagnostic| match self.0.message_format {
            MessageFormat::Human => human::render(diagnostic, &report.sources, color),
            MessageFormat::Json => json::render(diagnostic, &report.sources),
        };
        report.diagnostics.iter().map(|diagnostic| render(diagnostic) + "\n").collect()
    }

    /// Whether a person is watching standard error.
    pub fn is_live(self) -> bool {
        self.0.message_format == MessageFormat::Human && !self.0.quiet && io::stderr().is_terminal()
    }

    /// A closing line for people.
    pub fn summary(self, text: &str) {
        if self.0.message_format == MessageFormat::Human && !self.0.quiet {
            write(&format!("{text}\n"));
        }
    }

    /// Facts beside the result: a sentence for people, or an object under `name`.
    pub fn figures(self, name: &str, rows: &[(&str, Value)], sentence: &str) {
        match self.0.message_format {
            _ if self.0.quiet => {}
            MessageFormat::Human => write(&format!("{}\n", exacta_diagnostic::printable(sentence))),
            MessageFormat::Json => write(&format!(
                "{}\n",
                serde_json::json!({ name: Value::from_iter(rows.iter().cloned()) })
            )),
        }
    }

    pub fn stats(self, rows: &[(&str, Value)]) {
        write(&match self.0.message_format {
            MessageFormat::Human => rows
                .iter()
                .map(|(name, value)| {
                    format!(
                        "{:>12}  {}\n",
                        name.replace('_', " "),
                        value.to_string().trim_matches('"')
                    )
                })
                .collect(),
            MessageFormat::Json => format!(
                "{}\n",
                serde_json::json!({ "stats": Value::from_iter(rows.iter().cloned()) })
            ),
        });
    }
}

/// There is nowhere to report that a message could not be written.
pub fn write(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn wants_color(choice: ColorChoice, stream: &impl IsTerminal) -> bool {
    let is_set = |name, test: fn(&std::ffi::OsStr) -> bool| {
        std::env::var_os(name).is_some_and(|value| test(&value))
    };
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            stream.is_terminal()
                && !is_set("NO_COLOR", |value| !value.is_empty())
                && !is_set("TERM", |value| value == "dumb")
        }
    }
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Reason => "no solution",
        Severity::Note => "note",
    }
}
