//! Notes the files that a spec reads. A `check` may depend on them, though the matrix does not show it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use exacta_compiler::limits::MAX_DATA_BYTES;
use exacta_compiler::{File, FileError, Files};

pub struct Witness {
    source: Arc<dyn Files>,
    seen: Mutex<BTreeMap<String, Seen>>,
}

/// A file as it was when it was first read. Every later reading gives the same.
#[derive(Clone)]
pub struct Seen {
    pub identity: String,
    pub bytes: Arc<[u8]>,
}

impl Witness {
    pub fn new(source: Arc<dyn Files>) -> Self {
        Self { source, seen: Mutex::default() }
    }

    /// By the path that the spec gives.
    pub fn seen(&self) -> MutexGuard<'_, BTreeMap<String, Seen>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read(&self, path: &Path) -> Result<Seen, FileError> {
        let name = path.to_string_lossy();
        if let Some(seen) = self.seen().get(&*name) {
            return Ok(seen.clone());
        }
        let File { identity, content } = self.source.open(path)?;
        let mut bytes = Vec::new();
        // Enough for the reader to see that a file is too large, in UTF-16 too.
        content
            .take(2 * MAX_DATA_BYTES as u64 + 8)
            .read_to_end(&mut bytes)
            .map_err(FileError::Io)?;
        Ok(self.seen().entry(name.into()).or_insert(Seen { identity, bytes: bytes.into() }).clone())
    }
}

impl Files for Witness {
    fn open(&self, path: &Path) -> Result<File<'_>, FileError> {
        let Seen { identity, bytes } = self.read(path)?;
        Ok(File { identity, content: Box::new(Cursor::new(bytes)) })
    }
}
