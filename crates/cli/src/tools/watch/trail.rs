//! How a run tells the watch what it reads: a line in a temporary file for each path, with the
//! state in which it found it. Missing files count too, since making one mends the run.

use std::collections::HashSet;
use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::{Mutex, OnceLock};
use std::{env, fs, thread};

use exacta::engine::{File, FileError, Files, Folder};
use tempfile::NamedTempFile;

use crate::status::Status;

const VARIABLE: &str = "EXACTA_WATCH_TRAIL";

/// In a watched run: its end of the trail, and the paths that are in it.
static WRITER: OnceLock<Mutex<(fs::File, HashSet<PathBuf>)>> = OnceLock::new();

/// The watch's end.
pub struct Trail(NamedTempFile);

impl Trail {
    /// For the next run of `command`.
    pub fn new(command: &mut Command) -> io::Result<Self> {
        let file = NamedTempFile::with_prefix("exacta-watch-")?;
        command.env(VARIABLE, file.path());
        Ok(Self(file))
    }

    /// With their stamps. A line that is half written is left for the next call.
    pub fn files(&self) -> io::Result<Vec<(PathBuf, u64)>> {
        let mut file = self.0.as_file();
        io::Seek::rewind(&mut file)?;
        let entry = |line| serde_json::from_str::<(OsString, u64)>(line).ok();
        let text = io::read_to_string(file)?;
        Ok(text.lines().filter_map(entry).map(|(path, stamp)| (path.into(), stamp)).collect())
    }
}

/// Changes when the file at this path is written, replaced, made or removed.
pub fn stamp(path: &Path) -> u64 {
    let state = fs::metadata(path).ok().map(|file| {
        (file.len(), file.modified().ok(), file.created().ok(), file.permissions().readonly())
    });
    BuildHasherDefault::<DefaultHasher>::new().hash_one(state)
}

/// Starts the trail if a watch started this process, and says whether one did.
pub fn join() -> bool {
    let Some(path) = env::var_os(VARIABLE) else { return false };
    if let Ok(file) = fs::File::options().append(true).open(path) {
        WRITER.get_or_init(|| Mutex::new((file, HashSet::new())));
    }
    // The watch holds standard input open, so this ends a run whose watch was killed.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(Status::Interrupted as i32);
    });
    true
}

/// Call it before reading, so that no change is missed. Outside a watch it does nothing.
pub fn note(path: &Path) {
    let Some(Ok(mut writer)) = WRITER.get().map(Mutex::lock) else { return };
    let (file, noted) = &mut *writer;
    if noted.insert(path.into()) {
        let line = format!("{}\n", serde_json::json!([path.as_os_str(), stamp(path)]));
        let _ = file.write_all(line.as_bytes());
    }
}

/// A [`Folder`] that notes what a spec reads from it.
pub struct NotingFolder {
    folder: Folder,
    root: PathBuf,
    named: Vec<PathBuf>,
}

impl NotingFolder {
    pub fn new(root: &Path, named: Vec<PathBuf>) -> Self {
        Self { folder: Folder::new(root, named.iter().cloned()), root: root.into(), named }
    }
}

impl Files for NotingFolder {
    fn open(&self, path: &Path) -> Result<File<'_>, FileError> {
        if WRITER.get().is_some() && !matches!(self.folder.open(path), Err(FileError::Forbidden)) {
            note(&self.root.join(path));
            // A path that `-D` gave may also start at the working directory.
            if self.named.iter().any(|named| named == path) {
                note(path);
            }
        }
        self.folder.open(path)
    }
}
