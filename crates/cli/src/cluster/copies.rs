//! A folder's own copies of the input and of every file that it reads, each named by its SHA-256.

use std::fs;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use exacta::engine::{
    File, FileError, Files, Puzzle, Recipe, Report, Seen, Witness, sha256, unreadable,
};
use serde::{Deserialize, Serialize};

use crate::args::InputArgs;
use crate::input::Loaded;

const FOLDER: &str = "input";

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Copy {
    /// As the spec or the command line names it.
    pub path: String,
    /// The same for two paths to one file.
    file: usize,
    pub sha256: String,
}

pub struct Copies {
    folder: PathBuf,
    files: Vec<Copy>,
}

impl Copies {
    pub fn create(root: &Path) -> io::Result<Self> {
        fs::create_dir(root.join(FOLDER)).map(|()| Self::open(root, Vec::new()))
    }

    pub fn open(root: &Path, files: Vec<Copy>) -> Self {
        Self { folder: root.join(FOLDER), files }
    }

    pub fn add(&self, path: &str, file: usize, bytes: &[u8]) -> io::Result<Copy> {
        let copy = Copy { path: path.into(), file, sha256: sha256(bytes) };
        fs::write(self.folder.join(&copy.sha256), bytes).map(|()| copy)
    }

    pub fn add_all(&self, witness: Option<&Witness>) -> io::Result<Vec<Copy>> {
        let seen = witness.map(|witness| witness.seen().clone()).unwrap_or_default();
        let number = |file: &Seen| {
            1 + seen.values().take_while(|other| other.identity != file.identity).count()
        };
        seen.iter().map(|(path, file)| self.add(path, number(file), &file.bytes)).collect()
    }

    pub fn read(&self, copy: &Copy) -> io::Result<Vec<u8>> {
        let name = Path::new(&copy.sha256).file_name().unwrap_or_default();
        let bytes = fs::read(self.folder.join(name))?;
        if sha256(&bytes) == copy.sha256 {
            Ok(bytes)
        } else {
            Err(io::Error::other("it has changed since the split"))
        }
    }
}

impl Files for Copies {
    fn open(&self, path: &Path) -> Result<File<'_>, FileError> {
        let missing = || {
            io::Error::other(
                "`split` did not see it read; read it in a `let` at the top, and split again",
            )
        };
        let copy =
            self.files.iter().find(|copy| copy.path == path.to_string_lossy()).ok_or_else(missing);
        let file = copy.and_then(|copy| {
            Ok(File {
                identity: copy.file.to_string(),
                content: Box::new(Cursor::new(self.read(copy)?)),
            })
        });
        file.map_err(FileError::Io)
    }
}

/// A puzzle, and its input.
pub struct Recording {
    pub puzzle: Puzzle,
    pub(super) recipe: Recipe,
    pub(super) input: Vec<u8>,
}

impl Recording {
    pub fn new(args: &InputArgs) -> Result<Self, Report> {
        let (recipe, mut file) = args.recipe()?;
        let mut input = Vec::new();
        file.read_to_end(&mut input).map_err(|error| unreadable(&recipe.name, error))?;
        Ok(Self { puzzle: recipe.puzzle(&input[..])?, recipe, input })
    }
}

impl Loaded for Recording {
    fn puzzle(&mut self) -> Option<&mut Puzzle> {
        Some(&mut self.puzzle)
    }
}
