//! The files that a document reaches: those that the command would, with unsaved text in place.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use exacta_compiler::{File, FileError, Files};
use exacta_diagnostic::{SourceId, Sources, Span};
use exacta_puzzle::Folder;
use lsp_types::{Location, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::text::Text;

/// The documents that are open, by their real paths.
pub type Buffers = HashMap<PathBuf, (Uri, Arc<Text>)>;

/// What one document sees at one moment.
pub struct Surroundings {
    pub uri: Uri,
    pub text: Arc<Text>,
    /// `None` if the document is not a file.
    path: Option<PathBuf>,
    folder: Option<Folder>,
    buffers: Buffers,
    /// The real paths of the files that were read.
    read: Mutex<Vec<PathBuf>>,
}

impl Surroundings {
    pub fn new(uri: Uri, text: Arc<Text>, buffers: Buffers) -> Arc<Self> {
        let path = path_of(&uri);
        let root = path.as_deref().and_then(Path::parent);
        let folder = root.map(|root| Folder::new(root, std::iter::empty()));
        Arc::new(Self { uri, text, path, folder, buffers, read: Mutex::default() })
    }

    /// What messages call the document. They call other files by their paths from its folder.
    pub fn name(&self) -> String {
        let name = self.path.as_deref().and_then(Path::file_name);
        name.map_or("the spec".into(), |name| name.to_string_lossy().into())
    }

    pub fn has_read(&self, real: &PathBuf) -> bool {
        self.read.lock().is_ok_and(|read| read.contains(real))
    }

    /// Where the editor finds a span of the document, or of a file that it uses.
    pub fn locate(&self, sources: &Sources, span: Span) -> Option<Location> {
        let place = |uri: &Uri, text: &Text| Location::new(uri.clone(), text.range(span.range()));
        if is_own(span) {
            return Some(place(&self.uri, &self.text));
        }
        let source = &sources[span.source];
        let real = self.path.as_ref()?.with_file_name(&*source.name).canonicalize().ok()?;
        Some(match self.buffers.get(&real) {
            Some((uri, text)) => place(uri, text),
            None => place(&uri_of(&real)?, &Text::new(&source.text, self.text.encoding)),
        })
    }
}

impl Files for Surroundings {
    fn open(&self, path: &Path) -> Result<File<'_>, FileError> {
        let mut file = self.folder.as_ref().ok_or(FileError::Forbidden)?.open(path)?;
        let real = PathBuf::from(&file.identity);
        if let Some((_, text)) = self.buffers.get(&real) {
            file.content = Box::new(Cursor::new(text.content.as_bytes()));
        }
        if let Ok(mut read) = self.read.lock()
            && !read.contains(&real)
        {
            read.push(real);
        }
        Ok(file)
    }
}

/// Whether a span is in the document itself.
pub fn is_own(span: Span) -> bool {
    span.source == SourceId::default()
}

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    // A drive follows a slash, as in `file:///C:/specs`.
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

fn uri_of(real: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    let mut path = real.to_str()?.to_owned();
    if cfg!(windows) {
        path = format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"));
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}
