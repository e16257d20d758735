use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use exacta_puzzle::{
    Code, Diagnostic, Files, Folder, Format as Kind, NoFiles, Params, Recipe, Report,
};

use crate::error::invalid;
use crate::{Error, Problem};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A spec in Exacta's language (`.exa`).
    Spec,
    /// Knuth's format (`.dlx`, `.dlx-*`).
    Dlx,
    /// The numbers of rows and columns, then the 0/1 entries (`.matrix`).
    Matrix,
    /// A 0/1 matrix as a spreadsheet saves it (`.csv`).
    Csv,
}

impl Format {
    fn kind(self) -> Kind {
        match self {
            Self::Spec => Kind::Spec,
            Self::Dlx => Kind::Dlx,
            Self::Matrix => Kind::Matrix,
            Self::Csv => Kind::Csv,
        }
    }
}

/// A spec or a matrix, to be read into a [`Problem`].
///
/// ```
/// use exacta::{Error, Format, Input};
///
/// let matrix = Input::bytes(Format::Dlx, b"a b | c\na c\nb c\na\n").read()?;
/// assert_eq!(matrix.count()?, 1);
///
/// let Err(Error::Invalid(messages)) = Input::spec("items { primary a }\noptions { b }").read() else { panic!() };
/// assert_eq!((messages[0].code, messages[0].locations[0].line), ("unknown-name", 2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Input<'a> {
    source: Source<'a>,
    format: Option<Kind>,
    params: Params,
    cover: bool,
}

#[derive(Clone, Debug)]
enum Source<'a> {
    Bytes(&'a [u8]),
    File(PathBuf),
}

impl<'a> Input<'a> {
    /// The text of a spec. It can read no files.
    pub fn spec(text: &'a str) -> Self {
        Self::bytes(Format::Spec, text.as_bytes())
    }

    /// The content of a file. A spec among them can read no other files.
    pub fn bytes(format: Format, bytes: &'a [u8]) -> Self {
        Self {
            source: Source::Bytes(bytes),
            format: Some(format.kind()),
            params: Params::default(),
            cover: false,
        }
    }

    /// A file in the format of its extension. A spec can read the files under its own folder, and no others.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { format: Kind::of(&path), source: Source::File(path), ..Self::spec("") }
    }

    /// Overrides the format.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format.kind()), ..self }
    }

    /// Sets a param of a spec, as `-D` does. A text is given without quotes.
    pub fn param(mut self, name: &str, value: impl Display) -> Self {
        self.params.values.push((name.into(), value.to_string()));
        self
    }

    /// Covers each primary item of a matrix at least once, with the fewest or cheapest rows.
    pub fn cover(self) -> Self {
        Self { cover: true, ..self }
    }

    /// Reads or compiles it. The values of its options are their labels, or else their items.
    pub fn read(self) -> Result<Problem, Error> {
        let refusal = |message: &str| invalid(Report::from(Diagnostic::new(Code::Usage, message)));
        let format = self
            .format
            .ok_or_else(|| refusal("the file's extension names no format; call `format`"))?;
        if format == Kind::Spec && self.cover {
            return Err(refusal("`cover` is for matrices; in a spec, declare items `at least 1`"));
        } else if format != Kind::Spec && !self.params.values.is_empty() {
            return Err(refusal("only a spec has params"));
        }
        let recipe = |name, files: Arc<dyn Files>| Recipe {
            name,
            format,
            cover: self.cover,
            params: self.params,
            files,
        };
        let puzzle = match &self.source {
            Source::Bytes(bytes) => recipe("input".into(), Arc::new(NoFiles)).puzzle(*bytes),
            Source::File(path) => {
                let folder = Folder::new(path.parent().unwrap_or(Path::new("")), [].into_iter());
                let recipe = recipe(path.display().to_string(), Arc::new(folder));
                recipe.puzzle(
                    File::open(path)
                        .map_err(|error| Error::Io { path: path.clone(), kind: error.kind() })?,
                )
            }
        };
        puzzle.map(Problem::read).map_err(invalid)
    }
}
