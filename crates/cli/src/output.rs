//! Standard output, and the messages that belong with it. It is written in whole results, so a run
//! that is stopped leaves no part of one.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use exacta::engine::{Code, Diagnostic, Page, Puzzle, Sheet, sha256};

use crate::args::Format;
use crate::messages;
use crate::status::Failure;

const BUFFER: usize = 1 << 17;
/// An SVG sheet is held in memory until its size is known.
const MOST_FIGURES: usize = 10_000;

pub struct Output {
    pub format: Format,
    pub color: bool,
    buffer: Vec<u8>,
    /// In place of standard output.
    file: Option<File>,
    /// For standard error, after the buffer.
    pub messages: String,
    sheet: Sheet,
    /// Whether text needs an empty line before the next solution.
    has_page: bool,
    /// Nothing is written until it is [appended](Self::append) to another.
    is_held: bool,
}

impl Output {
    pub fn new(format: Format, color: bool) -> Self {
        Self {
            format,
            color,
            buffer: Vec::new(),
            file: None,
            messages: String::new(),
            sheet: Sheet::default(),
            has_page: false,
            is_held: false,
        }
    }

    /// An empty one of the same kind, for results whose turn has not come.
    pub fn held(&self) -> Self {
        Self { is_held: true, ..Self::new(self.format, self.color) }
    }

    /// Writes to a file from now on, after the first `kept` bytes of it, whose end has the digest `tail`.
    pub fn redirect(&mut self, path: &Path, (kept, tail): (u64, &str)) -> io::Result<()> {
        let mut file =
            File::options().read(true).write(true).create(kept == 0).truncate(false).open(path)?;
        if file.metadata()?.len() < kept || digest_before(&mut file, kept)? != tail {
            return Err(io::Error::other(format!(
                "{} is not as the checkpoint left it",
                path.display()
            )));
        }
        file.set_len(kept)?;
        file.seek(io::SeekFrom::End(0))?;
        (self.file, self.has_page) = (Some(file), kept > 0 && self.format == Format::Text);
        Ok(())
    }

    /// Makes all results so far last, and gives the length of their file and the digest of its end.
    pub fn sync(&mut self) -> io::Result<(u64, String)> {
        self.flush()?;
        io::stdout().flush()?;
        let Some(file) = &mut self.file else { return Ok(Default::default()) };
        file.sync_data()?;
        let length = file.stream_position()?;
        Ok((length, digest_before(file, length)?))
    }

    pub fn is_on_a_terminal(&self) -> bool {
        self.file.is_none() && io::IsTerminal::is_terminal(&io::stdout())
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    pub fn append(&mut self, held: Self) -> Result<(), Failure> {
        if held.has_page {
            self.separate();
        }
        self.buffer.extend_from_slice(&held.buffer);
        self.messages += &held.messages;
        self.sheet.append(held.sheet);
        self.after_result()
    }

    /// Writes the solution that the puzzle has in hand.
    pub fn solution(&mut self, puzzle: &mut Puzzle) -> Result<(), Failure> {
        match self.format {
            Format::Json => puzzle.write_json(&mut self.buffer),
            Format::Indexes => {
                for (index, option) in puzzle.solution().iter().enumerate() {
                    self.buffer.extend((index > 0).then_some(b' '));
                    self.buffer
                        .extend_from_slice(itoa::Buffer::new().format(option + 1).as_bytes());
                }
                self.buffer.push(b'\n');
            }
            _ => self.page(puzzle.page()?),
        }
        self.after_result()
    }

    /// Stands in for the result of one puzzle of a batch.
    pub fn placeholder(&mut self, word: &str) -> Result<(), Failure> {
        let mut page = Page::default();
        page.print(&if self.format == Format::Json { format!("\"{word}\"") } else { word.into() });
        self.page(&page);
        self.after_result()
    }

    pub fn line(&mut self, text: &str) -> Result<(), Failure> {
        self.buffer.extend_from_slice(text.as_bytes());
        self.buffer.push(b'\n');
        self.after_result()
    }

    fn page(&mut self, page: &Page) {
        match self.format {
            Format::Text => {
                self.separate();
                page.write_text(self.color, &mut self.buffer);
            }
            Format::Svg => self.sheet.add(page),
            _ => page.write_line(&mut self.buffer),
        }
    }

    fn separate(&mut self) {
        if std::mem::replace(&mut self.has_page, true) {
            self.buffer.push(b'\n');
        }
    }

    #[inline]
    fn after_result(&mut self) -> Result<(), Failure> {
        if self.sheet.len() > MOST_FIGURES {
            self.sheet = Sheet::default();
            let error = Diagnostic::new(
                Code::Limit,
                format!("one SVG sheet holds at most {MOST_FIGURES} solutions"),
            );
            return Err(error.help("ask for fewer with `-n`, or use another format").into());
        }
        if self.buffer.len() >= BUFFER {
            self.flush()?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.is_held {
            return Ok(());
        }
        let mut stdout = io::stdout().lock();
        let written = self
            .file
            .as_mut()
            .map_or(&mut stdout as &mut dyn Write, |file| file)
            .write_all(&self.buffer);
        drop(stdout);
        self.buffer.clear();
        messages::write(&std::mem::take(&mut self.messages));
        written
    }

    pub fn finish(&mut self) -> io::Result<()> {
        if !self.sheet.is_empty() {
            std::mem::take(&mut self.sheet).write(&mut self.buffer)?;
        }
        self.flush()
    }
}

/// Of the last few bytes before `end`, where it leaves the file. Empty if there are none.
fn digest_before(file: &mut File, end: u64) -> io::Result<String> {
    if end == 0 {
        return Ok(String::new());
    }
    let mut bytes = vec![0; end.min(4096) as usize];
    file.seek(io::SeekFrom::Start(end - bytes.len() as u64))?;
    file.read_exact(&mut bytes).map(|()| sha256(bytes))
}
