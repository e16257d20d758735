//! Reads what the command line names.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use exacta::engine::limits::MAX_DATA_BYTES;
use exacta::engine::read::{self, Cases};
use exacta::engine::{
    Code, Diagnostic, Format, Params, Puzzle, Recipe, Report, read_text, unreadable,
};
use exacta_diagnostic::Lines;

use crate::args::{InputArgs, Reader};
use crate::tools::watch::trail;

pub enum Input {
    One(Puzzle),
    /// A spec, and the values of its varying param.
    Each(Puzzle, Lines<'static>),
    Cases(Cases<'static>, Recipe),
}

/// What a command has read.
pub trait Loaded {
    /// `None` if it has many.
    fn puzzle(&mut self) -> Option<&mut Puzzle>;
}

impl Loaded for Puzzle {
    fn puzzle(&mut self) -> Option<&mut Puzzle> {
        Some(self)
    }
}

impl Loaded for Input {
    fn puzzle(&mut self) -> Option<&mut Puzzle> {
        if let Self::One(puzzle) | Self::Each(puzzle, _) = self { Some(puzzle) } else { None }
    }
}

impl InputArgs {
    pub fn reader(&self) -> Result<Reader, Report> {
        match self.from.or(Format::of(&self.file).map(Reader::from)) {
            Some(reader) => Ok(reader),
            None => {
                let (name, _) = open(&self.file)?;
                Err(usage(
                    format!("cannot tell what kind of input {name} is"),
                    "add `--from spec`, `dlx`, `matrix`, `cases` or `csv`",
                ))
            }
        }
    }

    /// The files that the command line itself has read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let values = self.params.iter().filter_map(|(_, value)| value.strip_prefix('@'));
        let values = values.filter(|rest| !rest.starts_with('@')).map(Path::new);
        values.chain(self.each_path()).chain([&*self.file])
    }

    fn each_path(&self) -> Option<&Path> {
        self.each.as_ref().map(|(_, file)| Path::new(file.strip_prefix('@').unwrap_or(file)))
    }

    pub fn load(&self) -> Result<Input, Report> {
        let (recipe, input) = self.recipe()?;
        if self.from == Some(Reader::Cases) {
            return Ok(Input::Cases(read::cases(&recipe.name, input)?, recipe));
        }
        let puzzle = recipe.puzzle(input)?;
        let Some(path) = self.each_path() else { return Ok(Input::One(puzzle)) };
        let (name, input) = open(path)?;
        Ok(Input::Each(puzzle, Lines::new(&name, input)))
    }

    pub fn recipe(&self) -> Result<(Recipe, Box<dyn Read>), Report> {
        let reader = self.reader()?;
        if reader != Reader::Spec && (self.each.is_some() || !self.params.is_empty()) {
            return Err(usage("only a spec has params".into(), "remove `-D` and `--each`"));
        }
        if reader == Reader::Spec && self.cover {
            return Err(usage(
                "`--cover` is for matrix files".into(),
                "in a spec, declare items `at least 1`, give options a `cost`, and `minimize cost`",
            ));
        }
        if let Some((name, _)) = self
            .each
            .as_ref()
            .filter(|(name, _)| self.params.iter().any(|(other, _)| other == name))
        {
            return Err(usage(
                format!("both `-D` and `--each` set `{name}`"),
                "remove one of them",
            ));
        }
        if self.paths().filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(usage(
                "standard input can be read only once".into(),
                "write `-` in one place only",
            ));
        }
        let (name, input) = open(&self.file)?;
        let values =
            self.params.iter().map(|(name, value)| Ok((name.clone(), param_value(value)?)));
        let params = Params {
            values: values.collect::<Result<_, Report>>()?,
            varying: self.each.as_ref().map(|(name, _)| name.clone()),
        };
        let named = self
            .params
            .iter()
            .map(|(_, value)| PathBuf::from(value.strip_prefix('@').unwrap_or(value)));
        let root = self.file.parent().unwrap_or(Path::new(""));
        let folder = trail::NotingFolder::new(root, named.collect());
        Ok((
            Recipe {
                name,
                format: reader.into(),
                cover: self.cover,
                params,
                files: Arc::new(folder),
            },
            input,
        ))
    }
}

/// `@file` is that file's text without its last line break, and `@@` starts a value with `@`.
fn param_value(typed: &str) -> Result<String, Report> {
    match typed.strip_prefix('@') {
        None => Ok(typed.into()),
        Some(rest) if rest.starts_with('@') => Ok(rest.into()),
        Some(path) => {
            let (name, input) = open(Path::new(path))?;
            let text = read_text(&name, input, MAX_DATA_BYTES).map_err(|error| *error)?;
            Ok(text.strip_suffix('\n').unwrap_or(&text).into())
        }
    }
}

/// A file, and what messages call it.
pub fn open(path: &Path) -> Result<(String, Box<dyn Read>), Report> {
    if path == Path::new("-") {
        return Ok(("<stdin>".into(), Box::new(io::stdin())));
    }
    trail::note(path);
    let name = path.display().to_string();
    match std::fs::File::open(path) {
        Ok(file) => Ok((name, Box::new(file))),
        Err(error) => Err(unreadable(&name, error)),
    }
}

pub fn usage(message: String, help: &str) -> Report {
    Diagnostic::new(Code::Usage, message).help(help).into()
}
