use exacta_diagnostic::{Code, Diagnostic, Span};

use crate::value::Value;

pub type Fallible<T> = Result<T, Fault>;

/// A mistake in some values, before it is known where in the spec they came from.
pub struct Fault(Box<Facts>);

struct Facts {
    diagnostic: Diagnostic,
    label: String,
    operand: Option<usize>,
}

impl Fault {
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let diagnostic = Diagnostic::new(code, message);
        Self(Box::new(Facts { diagnostic, label: "here".into(), operand: None }))
    }

    /// `found` stands where something else is `wanted`.
    #[cold]
    pub fn expected(wanted: &str, found: &Value) -> Self {
        let help = match found.as_text() {
            Some(text) if wanted.contains("integer") && text.trim().parse::<i64>().is_ok() => {
                "`int(…)` turns text into a number".into()
            }
            Some(_) if wanted.contains("list") => {
                "take text apart with `chars(…)`, `words(…)` or `lines(…)`".into()
            }
            None if wanted.contains("list") && matches!(found, Value::Int(_)) => {
                "`1..n` lists the numbers up to n, and `[x]` holds one value".into()
            }
            None if wanted == "text" => "`text(…)` turns any value into text".into(),
            _ if wanted.contains("true") => "compare it with something, as in `x != 0`".into(),
            _ => format!("put {wanted} here"),
        };
        Self::new(Code::WrongKind, format!("expected {wanted}, found {}", found.described()))
            .label(format!("this is {}", found.kind().name()))
            .help(help)
    }

    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.0.label = text.into();
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.0.diagnostic.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.diagnostic.help = Some(text.into());
        self
    }

    /// Blames one argument or operand, counted from 0, and not the whole expression.
    pub fn on(mut self, operand: usize) -> Self {
        self.0.operand = Some(operand);
        self
    }

    pub fn operand(&self) -> Option<usize> {
        self.0.operand
    }

    pub fn at(self, span: Span) -> Diagnostic {
        self.0.diagnostic.label(span, self.0.label)
    }
}
