//! A diagnostic as one line of JSON.

use exacta::engine::Diagnostic;
use exacta_diagnostic::{Label, Sources, printable};
use serde_json::{Value, json};

pub fn render(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let label = |Label { span, text }: &Label| {
        let source = &sources[span.source];
        let [(line, column), (end_line, end_column)] =
            [span.start, span.end].map(|offset| source.position(offset as usize));
        json!({ "file": printable(&source.name), "line": line, "column": column, "end_line": end_line, "end_column": end_column, "text": printable(text) })
    };
    json!({
        "severity": super::severity_name(diagnostic.code.severity()),
        "code": diagnostic.code.name(),
        "message": printable(&diagnostic.message),
        "labels": Value::from_iter(diagnostic.labels.iter().map(label)),
        "notes": Value::from_iter(diagnostic.notes.iter().map(|note| printable(note))),
        "help": diagnostic.help.as_deref().map(printable),
    })
    .to_string()
}
