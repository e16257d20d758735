//! The lines that a diagnostic points at, made safe and short enough for a terminal.
//!
//! miette takes one source for a diagnostic, and draws whole lines. So it is given these excerpts,
//! which may come from several files, and which tell it their real names and positions.

use std::ops::Range;
use std::sync::Arc;

use exacta_diagnostic::{Label, Sources, printable};
use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

/// A line longer than this many characters is cut to windows around its labels.
const LONGEST_LINE: usize = 140;
/// The characters kept on each side of a label's start and end.
const MARGIN: usize = 30;

#[derive(Debug, Default)]
pub struct Excerpts {
    text: String,
    lines: Vec<Excerpt>,
    /// One for each label.
    pub marks: Vec<Mark>,
}

#[derive(Debug)]
struct Excerpt {
    range: Range<usize>,
    file: Arc<str>,
    number: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Mark {
    pub range: Range<usize>,
    column: usize,
}

impl Excerpts {
    /// A label over several lines marks the first of them.
    pub fn new(labels: &[Label], sources: &Sources) -> Self {
        let mut excerpts = Self { marks: vec![Mark::default(); labels.len()], ..Self::default() };
        let place = |index: usize| {
            let (span, source) = (labels[index].span, &sources[labels[index].span.source]);
            let (number, _) = source.position(span.start as usize);
            (source.name.clone(), number, index)
        };
        let mut places: Vec<_> = (0..labels.len()).map(place).collect();
        places.sort();
        // Adjacent lines stay together, and those with the first label lead.
        let mut runs: Vec<_> = places.chunk_by(|a, b| a.0 == b.0 && a.1 + 1 >= b.1).collect();
        runs.sort_by_key(|run| run.iter().all(|place| place.2 != 0));
        for line in runs.into_iter().flat_map(|run| run.chunk_by(|a, b| a.1 == b.1)) {
            let (file, number, first) = &line[0];
            let (text, offset) =
                (&sources[labels[*first].span.source].text, labels[*first].span.start as usize);
            let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
            let text = text[start..].split('\n').next().unwrap_or_default();
            let column =
                |offset: u32| text[..(offset as usize - start).min(text.len())].chars().count();
            let marks: Vec<_> = line
                .iter()
                .map(|&(.., index)| {
                    (index, column(labels[index].span.start)..column(labels[index].span.end))
                })
                .collect();
            let begin = excerpts.text.len();
            excerpts.add_line(text, &marks);
            excerpts.lines.push(Excerpt {
                range: begin..excerpts.text.len(),
                file: file.clone(),
                number: *number,
            });
        }
        excerpts
    }

    /// `marks` has the position of each label, and its columns from 0.
    fn add_line(&mut self, line: &str, marks: &[(usize, Range<usize>)]) {
        let is_short = line.chars().nth(LONGEST_LINE).is_none();
        let is_near = |column: usize| {
            marks.iter().any(|(_, range)| {
                range.start.abs_diff(column).min(range.end.abs_diff(column)) <= MARGIN
            })
        };
        let mut skipping = false;
        // The space after the line gives a label at its end something to point at.
        for (column, character) in line.chars().chain([' ']).enumerate() {
            if !is_short && !is_near(column) {
                self.text.extend((!std::mem::replace(&mut skipping, true)).then_some('…'));
                continue;
            }
            skipping = false;
            let before = self.text.len();
            self.text += &printable(character.encode_utf8(&mut [0; 4]));
            for (index, range) in marks {
                let mark = &mut self.marks[*index];
                if column == range.start {
                    *mark = Mark { range: before..self.text.len(), column };
                } else if range.contains(&column) {
                    mark.range.end = self.text.len();
                }
            }
        }
        if self.text.ends_with(' ')
            && marks.iter().all(|(index, _)| self.marks[*index].range.end < self.text.len())
        {
            self.text.pop();
        }
        self.text.push('\n');
    }
}

impl SourceCode for Excerpts {
    /// Gives whole lines. miette asks for a span over several to learn whether they belong together.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let line_at = |offset: usize| self.lines.partition_point(|line| line.range.end <= offset);
        let lines = self
            .lines
            .get(line_at(span.offset())..=line_at(span.offset() + span.len().saturating_sub(1)));
        let follow = |lines: &&[Excerpt]| {
            lines
                .windows(2)
                .all(|pair| pair[0].file == pair[1].file && pair[0].number + 1 == pair[1].number)
        };
        let lines = lines.filter(follow).ok_or(MietteError::OutOfBounds)?;
        let (first, last) = (&lines[0], &lines[lines.len() - 1]);
        let range = first.range.start..last.range.end;
        let column = self
            .marks
            .iter()
            .find(|mark| mark.range.start == span.offset())
            .map_or(0, |mark| mark.column);
        let (name, data) =
            (printable(&first.file).into_owned(), self.text[range.clone()].as_bytes());
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            data,
            range.into(),
            first.number - 1,
            column,
            lines.len(),
        )))
    }
}
