//! Knuth's format: a line of items, then an option on each line. Names are bytes.

use std::io::Read;
use std::ops::Range;

use exacta_diagnostic::{Code, Diagnostic, Line, Lines, Report, Sources, closest};
use rustc_hash::FxHashMap;

use super::file::{FileBuilder, MatrixFile, too_large};
use crate::{BuildError, Color, Entry, Item, ItemId, NO_COLOR, Names};

pub fn dlx(name: &str, input: impl Read) -> Result<MatrixFile, Report> {
    let mut lines = Lines::new(name, input);
    let mut reader = Reader::default();
    if !next_line(&mut lines)? {
        let mut file = reader.file.finish();
        let warning = Diagnostic::new(Code::EmptyFile, format!("{name} has no items"));
        file.warnings = warning.help("its only solution is the empty one").into();
        return Ok(file);
    }
    let header = lines.line.clone();
    reader.items(&header)?;
    let mut entries = Vec::new();
    while next_line(&mut lines)? {
        let line = &lines.line;
        entries.clear();
        let mut cost = None;
        for word in words(line) {
            if line.bytes[word.start] == b'|' {
                cost = Some(add_cost(cost.unwrap_or(0), line, word)?);
            } else {
                entries.push(reader.entry(line, word)?);
            }
        }
        reader
            .file
            .add_row(&entries, line)
            .map_err(|error| reader.bad_option(error, line, &entries))?;
        cost.into_iter().for_each(|cost| reader.file.price_last(cost));
    }
    Ok(reader.file.finish())
}

/// Adds `|7` to the row's costs so far.
fn add_cost(sum: i64, line: &Line, word: Range<usize>) -> Result<i64, Report> {
    let cost = std::str::from_utf8(&line.bytes[word.start + 1..word.end])
        .ok()
        .and_then(|digits| digits.parse().ok());
    cost.and_then(|cost| sum.checked_add(cost)).ok_or_else(|| {
        let message = if cost.is_some() { "this option's costs add up to more than 64 bits hold" } else { "expected a cost after `|`: a whole number that fits in 64 bits" };
        let error = Diagnostic::new(Code::BadEntry, message);
        line.report(error.help("write it like `|7` or `|-7`; scale decimals up, and give a comment a line of its own"), word, "here")
    })
}

/// Moves past comments.
fn next_line(lines: &mut Lines) -> Result<bool, Report> {
    while lines.advance()? {
        if !lines.line.bytes.trim_ascii_start().starts_with(b"|") {
            return Ok(true);
        }
    }
    Ok(false)
}

fn words(line: &Line) -> impl Iterator<Item = Range<usize>> {
    line.words(0, |byte| byte.is_ascii_whitespace())
}

fn find(line: &Line, range: &Range<usize>, wanted: u8) -> Option<usize> {
    Some(range.start + line.bytes[range.clone()].iter().position(|&byte| byte == wanted)?)
}

#[derive(Default)]
struct Reader<'a> {
    file: FileBuilder,
    items: FxHashMap<&'a [u8], ItemId>,
    colors: FxHashMap<Box<[u8]>, Color>,
}

impl<'a> Reader<'a> {
    fn items(&mut self, line: &'a Line) -> Result<(), Report> {
        let fail = |code, message: &str, range, help: &str| {
            Err(line.report(Diagnostic::new(code, message).help(help), range, "here"))
        };
        let mut secondary = false;
        for mut name in words(line) {
            while line.bytes[name.clone()].starts_with(b"|") {
                if std::mem::replace(&mut secondary, true) {
                    let help = "one bar stands between the primary and the secondary items";
                    return fail(
                        Code::BadItemLine,
                        "the item line has a second `|`",
                        name.start..name.start + 1,
                        help,
                    );
                }
                name.start += 1;
            }
            if name.is_empty() {
                continue;
            }
            let word = name.clone();
            let mut item = if secondary { Item::Secondary } else { Item::ONCE };
            if let Some(bar) = find(line, &name, b'|') {
                let Some((min, max)) = bounds(&line.text(name.start..bar)) else {
                    let help = "write bounds as `2|name` or `1:3|name`, and a space before the bar that starts the secondary items";
                    return fail(Code::BadBounds, "expected bounds before this `|`", word, help);
                };
                if secondary {
                    return fail(
                        Code::BadBounds,
                        "a secondary item cannot have bounds",
                        word,
                        "move it before the bar",
                    );
                }
                self.file.names.first_bounds.get_or_insert(word.clone());
                (item, name.start) = (Item::Primary { min, max }, bar + 1);
            }
            if name.is_empty() || find(line, &name, b':').or(find(line, &name, b'|')).is_some() {
                let help = "a name has no `:` or `|`; the first line that is not a comment lists the items, and a comment starts with `|`";
                return fail(Code::BadItemLine, "this is not an item's name", word, help);
            }
            let id = match self.file.add_item(item) {
                Ok(id) => id,
                Err(BuildError::EmptyBounds) => {
                    return fail(
                        Code::BadBounds,
                        "the lower bound is above the upper bound",
                        word,
                        "write `lower:upper|name`",
                    );
                }
                Err(error) => return Err(too_large(error, line)),
            };
            if let Some(first) = self.items.insert(&line.bytes[name.clone()], id) {
                return Err(duplicate_item(
                    line,
                    self.file.names.items[first as usize].clone(),
                    name,
                ));
            }
            self.file.names.items.push(name);
        }
        self.file.names.header = line.clone();
        Ok(())
    }

    #[inline]
    fn entry(&mut self, line: &Line, word: Range<usize>) -> Result<Entry, Report> {
        let colon = find(line, &word, b':');
        let name = word.start..colon.unwrap_or(word.end);
        let Some(&item) = self.items.get(&line.bytes[name.clone()]) else {
            return Err(self.unknown_item(line, name, word));
        };
        let color = match colon.map(|colon| &line.bytes[colon + 1..word.end]) {
            None => NO_COLOR,
            Some([]) => {
                let error = Diagnostic::new(Code::BadEntry, "expected a colour after `:`")
                    .help("write `item:colour`, or drop the colon");
                return Err(line.report(error, word, "no colour"));
            }
            Some(color) => self.colors.get(color).copied().unwrap_or_else(|| {
                self.file.names.colors.push(color.into());
                *self.colors.entry(color.into()).or_insert(self.file.names.colors.len() as Color)
            }),
        };
        Ok(Entry::colored(item, color))
    }

    #[cold]
    fn unknown_item(&self, line: &Line, name: Range<usize>, word: Range<usize>) -> Report {
        let text = line.text(name.clone());
        if name.is_empty() {
            return line.report(
                Diagnostic::new(Code::BadEntry, "expected an item before `:`"),
                word,
                "no item",
            );
        }
        let names = &self.file.names;
        let help =
            match closest(&text, (0..names.items.len() as ItemId).map(|item| names.item(item))) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!(
                    "line {} lists the items; if that line is a title, start it with `|`",
                    names.header.number
                ),
            };
        let error =
            Diagnostic::new(Code::UnknownItem, format!("there is no item `{text}`")).help(help);
        line.report(error, name, "not in the item line")
    }

    #[cold]
    fn bad_option(&self, error: BuildError, line: &Line, entries: &[Entry]) -> Report {
        let word = |position| {
            words(line)
                .filter(|word| line.bytes[word.start] != b'|')
                .nth(position)
                .unwrap_or_default()
        };
        let names = &self.file.names;
        let mut sources = Sources::default();
        let error = match error {
            BuildError::Repeated { first, second } => {
                let [again, first] = line.quote(&mut sources, [word(second), word(first)]);
                Diagnostic::new(
                    Code::RepeatedEntry,
                    format!("this option has `{}` twice", names.item(entries[second].item)),
                )
                .label(again, "again")
                .label(first, "first here")
                .help("remove one of them")
            }
            BuildError::ColoredPrimary { position } => {
                let item = entries[position].item;
                let [entry] = line.quote(&mut sources, [word(position)]);
                let declared = names.item_span(item, &mut sources).unwrap_or(entry);
                Diagnostic::new(
                    Code::ColoredPrimary,
                    format!("the primary item `{}` cannot have a colour", names.item(item)),
                )
                .label(entry, "coloured here")
                .label(declared, "primary")
                .help("move the item after the `|` of the item line")
            }
            other => return too_large(other, line),
        };
        Report { sources, diagnostics: vec![error] }
    }
}

/// `2` or `1:3`.
fn bounds(text: &str) -> Option<(u64, u64)> {
    let (min, max) = text.split_once(':').unwrap_or((text, text));
    Some((min.parse().ok()?, max.parse().ok()?))
}

pub(super) fn duplicate_item(line: &Line, first: Range<usize>, again: Range<usize>) -> Report {
    let mut sources = Sources::default();
    let message = format!("two items are named `{}`", line.text(again.clone()));
    let [again, first] = line.quote(&mut sources, [again, first]);
    let error = Diagnostic::new(Code::DuplicateItem, message)
        .label(again, "again")
        .label(first, "first here");
    Report { sources, diagnostics: vec![error.help("remove or rename one of them")] }
}
