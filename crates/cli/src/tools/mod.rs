//! The commands around writing a spec. They search nothing themselves, so they have no limits.

mod completions;
mod encoding;
mod fmt;
mod new;
pub mod watch;

use std::io::{self, ErrorKind, Write};

use exacta::engine::{Code, Diagnostic};

use crate::args::Tool;
use crate::messages::Messenger;
use crate::status::{Failure, Status};

pub fn run(tool: &Tool, messenger: Messenger) -> Result<Status, Failure> {
    match tool {
        Tool::Fmt { files, check } => return Ok(fmt::run(files, *check, messenger)),
        Tool::New(args) => new::run(args, messenger)?,
        Tool::Completions { shell } => print(completions::script(*shell))?,
        Tool::Lsp { .. } => exacta_lsp::serve().map_err(|error| {
            Diagnostic::new(Code::Unreadable, format!("the language server stopped: {error}"))
        })?,
    }
    Ok(Status::Done)
}

/// A closed pipe is no error, and so leaves the status as it is.
fn print(bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
