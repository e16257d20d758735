//! What `exacta check` says of a document, in the editor's terms.

use std::cell::LazyCell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use exacta_compiler::limits::LIVE_SPEC_BYTES;
use exacta_compiler::{Outline, Params, RuleSize, give_up, live};
use exacta_diagnostic::{Code, Diagnostic, Label, Report, Source, Sources, Span, printable};
use exacta_puzzle::{Format, Recipe};
use itertools::Itertools;
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString};

use crate::files::{Surroundings, is_own};
use crate::syntax::outline;

pub struct Checked {
    pub diagnostics: Vec<lsp_types::Diagnostic>,
    pub sizes: Option<Vec<RuleSize>>,
}

pub fn check(spec: &Arc<Surroundings>, cancelled: Arc<AtomicBool>) -> Checked {
    let (reports, findings) = live(cancelled, || reports(spec));
    let imports = LazyCell::new(|| outline(spec, &spec.text.content).unwrap_or_default());
    let mut diagnostics = Vec::new();
    for report in &reports {
        for diagnostic in &report.diagnostics {
            let severity = match diagnostic.code {
                Code::Limit if findings.gave_up => DiagnosticSeverity::INFORMATION,
                _ if diagnostic.is_error() => DiagnosticSeverity::ERROR,
                _ => DiagnosticSeverity::WARNING,
            };
            let mut spans = diagnostic.labels.iter().map(|label| label.span);
            let place = spans.clone().find(|&span| is_own(span));
            let place = place.or_else(|| import_of(&imports, spans.next()?));
            diagnostics.push(lsp_types::Diagnostic {
                range: spec.text.range(place.unwrap_or_default().range()),
                severity: Some(severity),
                code: Some(NumberOrString::String(diagnostic.code.name().into())),
                source: Some("exacta".into()),
                message: message(diagnostic, &report.sources),
                related_information: related(diagnostic, &report.sources, spec),
                ..Default::default()
            });
        }
    }
    Checked { diagnostics, sizes: findings.sizes }
}

fn reports(spec: &Arc<Surroundings>) -> Vec<Report> {
    let content = &spec.text.content;
    if content.len() > LIVE_SPEC_BYTES {
        let mut sources = Sources::default();
        let start = Span::new(sources.add(Source::new(&spec.name(), "")), 0..0);
        return vec![Report { sources, diagnostics: vec![give_up(start)] }];
    }
    let (name, params, files) = (spec.name(), Params::default(), spec.clone());
    let recipe = Recipe { name, format: Format::Spec, cover: false, params, files };
    match recipe.puzzle(content.as_bytes()) {
        Ok(mut puzzle) => {
            puzzle.warnings().into_iter().chain(puzzle.check_symmetry_lines().err()).collect()
        }
        Err(report) => vec![report],
    }
}

/// The path in the document's `use` that leads to the file of this span.
fn import_of(outline: &Outline, mut span: Span) -> Option<Span> {
    while !is_own(span) {
        span = outline.imports.iter().find(|(_, file)| *file == span.source)?.0;
    }
    Some(span)
}

fn message(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut headline = diagnostic.message.clone();
    let first = diagnostic.labels.first();
    if let Some(Label { span, .. }) = first.filter(|label| !is_own(label.span)) {
        let source = &sources[span.source];
        let (line, column) = source.position(span.start as usize);
        headline = format!("{}:{line}:{column}: {headline}", source.name);
    }
    // Some labels only point, as the editor's underline does, or repeat the message.
    let tells_more = |text: &String| !text.ends_with("here") && !headline.contains(text);
    let label = first.map(|label| label.text.clone()).filter(tells_more);
    let help = diagnostic.help.as_ref().map(|help| format!("help: {help}"));
    let mut lines = [headline].into_iter().chain(label).chain(diagnostic.notes.clone()).chain(help);
    printable(&lines.join("\n")).into()
}

/// Every label but a first one in the document, where the diagnostic itself stands.
fn related(
    diagnostic: &Diagnostic,
    sources: &Sources,
    spec: &Surroundings,
) -> Option<Vec<DiagnosticRelatedInformation>> {
    let shown = usize::from(is_own(diagnostic.labels.first()?.span));
    let information = |label: &Label| {
        let (location, message) =
            (spec.locate(sources, label.span)?, printable(&label.text).into());
        Some(DiagnosticRelatedInformation { location, message })
    };
    Some(diagnostic.labels[shown..].iter().filter_map(information).collect())
}
