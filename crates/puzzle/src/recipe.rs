//! How the bytes of an input become a puzzle.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use exacta_compiler::limits::MAX_SPEC_BYTES;
use exacta_compiler::{Files, Params, read_text};
use exacta_diagnostic::{Code, Diagnostic, Report, Source};
use exacta_matrix::read::{self, MatrixFile};
use serde::{Deserialize, Serialize};

use crate::Puzzle;

/// A kind of file that holds one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Spec,
    Dlx,
    Matrix,
    Csv,
}

impl Format {
    /// The one that a path's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "exa" => Some(Self::Spec),
            "matrix" => Some(Self::Matrix),
            "csv" => Some(Self::Csv),
            other => (other == "dlx" || other.starts_with("dlx-")).then_some(Self::Dlx),
        }
    }
}

pub struct Recipe {
    /// What messages call the input.
    pub name: String,
    pub format: Format,
    pub cover: bool,
    pub params: Params,
    pub files: Arc<dyn Files>,
}

impl Recipe {
    pub fn puzzle(&self, input: impl Read) -> Result<Puzzle, Report> {
        let name = &self.name;
        self.matrix(match self.format {
            Format::Spec => {
                let text = read_text(name, input, MAX_SPEC_BYTES).map_err(|error| *error)?;
                return Puzzle::from_spec(
                    Source::new(name, &text),
                    self.files.clone(),
                    &self.params,
                );
            }
            Format::Dlx => read::dlx(name, input)?,
            Format::Matrix => read::matrix(name, input)?,
            Format::Csv => read::csv(name, input)?,
        })
    }

    pub fn matrix(&self, file: MatrixFile) -> Result<Puzzle, Report> {
        Ok(if self.cover { file.into_cover()? } else { file }.into())
    }
}

pub fn unreadable(name: &str, error: io::Error) -> Report {
    Diagnostic::new(Code::Unreadable, format!("cannot read {name}: {error}"))
        .help("check the path")
        .into()
}
