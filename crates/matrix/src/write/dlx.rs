//! Knuth's format, within the limits of his programs.

use std::io::Write;

use exacta_diagnostic::printable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Named, WriteError, refuse};
use crate::{Entry, Item, NO_COLOR, Sense};

const LONGEST_NAME: usize = 8;
const COLORS: &[u8] = b"123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

pub fn dlx(named: Named, out: &mut impl Write) -> Result<(), WriteError> {
    let problem = named.problem;
    named.refuse_weights("dlx file")?;
    let counts = problem.option_counts();
    let colors = one_byte_colors(named)?;
    // His programs take neither a ceiling of 0 nor an empty list of items.
    let has_room = |entry: &Entry| problem.item(entry.item).max() > 0;
    let items = || {
        (0..)
            .zip(problem.items())
            .filter(|&(id, item): &(usize, _)| item.max() > 0 && (item.min() > 0 || counts[id] > 0))
    };
    if !items().any(|(_, item)| item.is_primary()) {
        return Ok(out.write_all(
            b"| The only solution is the empty one; it is written as one option.\nempty\nempty\n",
        )?);
    }

    let sign = if named.sense == Some(Sense::Maximize) { -1 } else { 1 };
    if sign < 0 && named.has_objective() {
        writeln!(out, "| The costs are negated, so that the least total is the best.")?;
    }
    let names = short_names(named, out)?;
    let mut words = Vec::new();
    for (id, item) in items().filter(|(_, item)| item.is_primary()) {
        let (min, max) = (item.min(), item.max().min(item.min().max(counts[id].into())));
        words.push(match (min, max) {
            (1, 1) => names[id].clone(),
            _ if min == max => format!("{min}|{}", names[id]),
            _ => format!("{min}:{max}|{}", names[id]),
        });
    }
    let mut secondary = items().filter(|(_, item)| **item == Item::Secondary).peekable();
    words.extend(secondary.peek().map(|_| "|".to_owned()));
    words.extend(secondary.map(|(id, _)| names[id].clone()));
    writeln!(out, "{}", words.join(" "))?;

    let mut line = Vec::new();
    for (option, entries) in problem.options().filter(|(_, entries)| entries.iter().all(has_room)) {
        line.clear();
        for entry in entries {
            line.extend_from_slice(names[entry.item as usize].as_bytes());
            if entry.color() != NO_COLOR {
                line.extend([b':', colors[entry]]);
            }
            line.push(b' ');
        }
        if named.has_objective() {
            write!(line, "|{} ", sign * i128::from(problem.cost(option)))?;
        }
        line.pop();
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}

/// A different short name for each item. A comment explains each that is not the item's own.
fn short_names(named: Named, out: &mut impl Write) -> Result<Vec<String>, WriteError> {
    let mut taken = FxHashSet::default();
    let mut names = Vec::new();
    for item in 0..named.problem.items().len() as u32 {
        let full = named.item(item);
        let mut name = full.clone();
        if !fits(&name) {
            name = full.replace([' ', '[', ']', '"'], "");
        }
        let mut number = item as usize;
        while !fits(&name) || !taken.insert(name.clone()) {
            name = format!("#{number:x}");
            number += named.problem.items().len();
        }
        if name != full {
            writeln!(out, "| {name} is {}", printable(&full).replace('\n', "\\n"))?;
        }
        names.push(name);
    }
    Ok(names)
}

fn fits(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_graphic() && byte != b':' && byte != b'|';
    (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(allowed)
}

/// A byte for each colour of each item: the colour's own name where that is one byte.
fn one_byte_colors(named: Named) -> Result<FxHashMap<Entry, u8>, WriteError> {
    let entries = named.problem.options().flat_map(|(_, entries)| entries);
    let colored: FxHashSet<Entry> =
        entries.copied().filter(|entry| entry.color() != NO_COLOR).collect();
    let mut colored = Vec::from_iter(colored);
    colored.sort_unstable();
    let mut bytes = FxHashMap::default();
    for colors in colored.chunk_by(|a, b| a.item == b.item) {
        if colors.len() > COLORS.len() {
            let message = format!(
                "`{}` has {} colours, and the dlx format has {}",
                named.item(colors[0].item),
                colors.len(),
                COLORS.len()
            );
            return Err(refuse(message, "use `--to json`"));
        }
        let own = |entry: &Entry| match named.names.color(entry.color()).as_bytes() {
            [byte] if COLORS.contains(byte) => Some(*byte),
            _ => None,
        };
        let own: Vec<u8> = colors.iter().map_while(own).collect();
        let distinct = FxHashSet::from_iter(&own).len() == colors.len();
        bytes.extend(
            colors.iter().copied().zip(if distinct { &own } else { COLORS }.iter().copied()),
        );
    }
    Ok(bytes)
}
