//! The files that a spec may read: those under its folder, and those that the command line names.

use std::io;
use std::path::{Path, PathBuf};

use exacta_compiler::{File, FileError, Files};

pub struct Folder {
    root: PathBuf,
    /// The values of params, any of which may be a path from the working directory.
    named: Vec<PathBuf>,
}

impl Folder {
    pub fn new(root: &Path, named: impl Iterator<Item = PathBuf>) -> Self {
        Self { root: Path::new(".").join(root), named: named.collect() }
    }

    /// The real path, with links and `..` resolved.
    fn locate(&self, path: &Path) -> Result<PathBuf, FileError> {
        if self.named.iter().any(|named| named == path)
            && let Ok(real) = path.canonicalize()
        {
            return Ok(real);
        }
        let root = self.root.canonicalize().map_err(FileError::Io)?;
        let whole = root.join(path);
        // A missing file counts as where its nearest existing folder is, so that a path outside
        // is refused alike whether it exists or not.
        let exists = |path: &&Path| path.symlink_metadata().is_ok();
        let nearest =
            whole.ancestors().find(exists).and_then(|nearest| nearest.canonicalize().ok());
        let is_named = |real: &PathBuf| {
            self.named.iter().any(|named| named.canonicalize().is_ok_and(|named| named == *real))
        };
        match whole.canonicalize() {
            Ok(real) if real.starts_with(&root) || is_named(&real) => Ok(real),
            Err(error)
                if self.named.iter().any(|named| named == path)
                    || nearest.is_some_and(|real| real.starts_with(&root)) =>
            {
                Err(FileError::Io(error))
            }
            _ => Err(FileError::Forbidden),
        }
    }
}

impl Files for Folder {
    fn open(&self, path: &Path) -> Result<File<'_>, FileError> {
        let real = self.locate(path)?;
        if !real.is_file() {
            return Err(FileError::Io(io::Error::other("it is not an ordinary file")));
        }
        let content = Box::new(std::fs::File::open(&real).map_err(FileError::Io)?);
        Ok(File { identity: real.display().to_string(), content })
    }
}
