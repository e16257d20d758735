//! What every reader of users' text shares: sources, spans, and the errors that point into them.
//!
//! Nothing here prints. The command line renders a [`Report`] with miette.

mod code;
mod diagnostic;
mod lines;
mod source;
mod text;

pub use code::{Code, Severity};
pub use diagnostic::{Diagnostic, Label, Report};
pub use lines::{Line, Lines, MAX_LINE_BYTES, shown};
pub use source::{Source, SourceId, Sources, Span};
pub use text::{closest, decode, plural, printable};
