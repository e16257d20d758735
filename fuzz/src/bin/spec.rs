//! The input is a spec, and after a zero byte the text of every file that it reads.
#![no_main]

use std::path::Path;
use std::sync::Arc;

use exacta::engine::{File, FileError, Files, Params, Puzzle, Source, read_text};

struct Everywhere(Vec<u8>);

impl Files for Everywhere {
    fn open(&self, path: &Path) -> Result<File<'_>, FileError> {
        Ok(File { identity: path.display().to_string(), content: Box::new(&*self.0) })
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == 0);
    let (spec, data) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    if let Ok(text) = read_text("spec", spec, input.len()) {
        exacta_fuzz::exercise(Puzzle::from_spec(
            Source::new("spec", &text),
            Arc::new(Everywhere(data.into())),
            &Params::default(),
        ));
    }
});
