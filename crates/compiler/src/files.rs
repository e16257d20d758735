//! How the compiler reaches files. It does no input or output itself.

use std::io::{self, Read};
use std::path::Path;

use exacta_diagnostic::{Code, Diagnostic, decode, printable};

use crate::fault::{Fallible, Fault};

/// The files that a spec may `use` and `read`.
pub trait Files: Send + Sync {
    /// Opens a path that is relative to the spec's folder.
    fn open(&self, path: &Path) -> Result<File<'_>, FileError>;
}

pub struct File<'a> {
    /// The same for every path to this file.
    pub identity: String,
    pub content: Box<dyn Read + 'a>,
}

#[derive(Debug)]
pub enum FileError {
    /// The spec may not read this path, or learn whether it exists.
    Forbidden,
    Io(io::Error),
}

/// For a spec that stands alone.
pub struct NoFiles;

impl Files for NoFiles {
    fn open(&self, _: &Path) -> Result<File<'_>, FileError> {
        Err(FileError::Forbidden)
    }
}

/// The text of a file of at most `limit` bytes, with each line break as `\n`.
pub fn read_text(name: &str, input: impl Read, limit: usize) -> Result<String, Box<Diagnostic>> {
    let unreadable =
        |why: String| Diagnostic::new(Code::Unreadable, format!("cannot read {name}: {why}"));
    let mut bytes = Vec::new();
    let mut input = decode(input).take(limit as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|error| unreadable(error.to_string()))?;
    if bytes.len() > limit {
        let message = format!("{name} is larger than {} MB", limit >> 20);
        return Err(Diagnostic::new(Code::Limit, message)
            .help("split it, or leave out what the puzzle does not need")
            .into());
    }
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let valid = valid.split('\0').next().unwrap_or(valid);
    let text = valid.replace("\r\n", "\n").replace('\r', "\n");
    if valid.len() < bytes.len() {
        let why = format!("line {} is not UTF-8 text", text.split('\n').count());
        return Err(unreadable(why).help("save the file as UTF-8").into());
    }
    Ok(text)
}

/// The identity and the text of a file that a spec names.
pub(crate) fn load(files: &dyn Files, path: &Path, limit: usize) -> Fallible<(String, String)> {
    let name = path.to_string_lossy();
    let name = printable(&name);
    let file = files.open(path).map_err(|error| match error {
        FileError::Forbidden => Fault::new(
            Code::ForbiddenPath,
            format!("`{name}` is outside the spec's folder"),
        )
        .label("not read")
        .help("move the file under that folder, or make its path a param and give it with `-D`"),
        FileError::Io(error) => {
            Fault::new(Code::Unreadable, format!("cannot read {name}: {error}"))
                .help("a path starts at the spec's folder")
        }
    })?;
    let text = read_text(&name, file.content, limit).map_err(|error| {
        Fault::new(error.code, error.message).help(error.help.unwrap_or("name a text file".into()))
    })?;
    Ok((file.identity, text))
}
