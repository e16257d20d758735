//! Problems and solutions as JSON.

use std::io::{self, Write};

use exacta_diagnostic::printable;

use super::{Named, WriteError};
use crate::{Item, NO_COLOR, OptionId, UNBOUNDED};

pub fn json(named: Named, out: &mut impl Write) -> Result<(), WriteError> {
    let mut options = JsonOptions::new(named);
    out.write_all(b"{\n\"items\": [")?;
    for (index, (item, name)) in named.problem.items().iter().zip(&options.items).enumerate() {
        write!(out, "{}\n  {{\"name\":{name},", if index > 0 { "," } else { "" })?;
        match *item {
            Item::Secondary => write!(out, "\"primary\":false}}"),
            Item::Primary { min, max: UNBOUNDED } => {
                write!(out, "\"primary\":true,\"min\":{min},\"max\":null}}")
            }
            Item::Primary { min, max } => {
                write!(out, "\"primary\":true,\"min\":{min},\"max\":{max}}}")
            }
        }?;
    }
    out.write_all(b"\n],\n\"options\": [")?;
    for (index, (option, _)) in named.problem.options().enumerate() {
        out.write_all(if index > 0 { b",\n  " } else { b"\n  " })?;
        out.write_all(options.option(option))?;
    }
    Ok(out.write_all(b"\n]\n}\n")?)
}

/// Writes solutions, one object on each line.
pub fn json_solution<'a, W: Write>(
    named: Named<'a>,
) -> impl FnMut(&[OptionId], &mut W) -> io::Result<()> + 'a {
    let mut options = JsonOptions::new(named);
    // A listing meets the same options again and again.
    let mut written = rustc_hash::FxHashMap::<OptionId, Box<[u8]>>::default();
    move |solution, out| {
        out.write_all(b"{\"options\":[")?;
        for (index, &option) in solution.iter().enumerate() {
            out.write_all(&b","[..index.min(1)])?;
            out.write_all(written.entry(option).or_insert_with(|| options.option(option).into()))?;
        }
        out.write_all(b"],\"cost\":0}\n")
    }
}

struct JsonOptions<'a> {
    named: Named<'a>,
    /// Each item's name, quoted.
    items: Vec<String>,
    text: String,
}

impl<'a> JsonOptions<'a> {
    fn new(named: Named<'a>) -> Self {
        let items = (0..named.problem.items().len() as u32).map(|item| quoted(&named.item(item)));
        Self { named, items: items.collect(), text: String::new() }
    }

    fn option(&mut self, option: OptionId) -> &[u8] {
        let Self { named, items, text } = self;
        let entries = named.problem.option(option);
        let label = named.names.label(option).map_or("null".into(), |label| quoted(&label));
        text.clear();
        text.extend([
            "{\"index\":",
            itoa::Buffer::new().format(option + 1),
            ",\"label\":",
            &label,
            ",\"items\":",
        ]);
        for (index, entry) in entries.iter().enumerate() {
            text.extend([if index > 0 { "," } else { "[" }, &items[entry.item as usize]]);
        }
        text.push(']');
        let mut before = ",\"colors\":{";
        for entry in entries.iter().filter(|entry| entry.color != NO_COLOR) {
            text.extend([
                before,
                &items[entry.item as usize],
                ":",
                &quoted(&named.names.color(entry.color)),
            ]);
            before = ",";
        }
        *text += if before == "," { "}}" } else { "}" };
        text.as_bytes()
    }
}

/// JSON leaves some characters bare that steer a terminal, so those are escaped first.
fn quoted(text: &str) -> String {
    serde_json::Value::from(printable(text)).to_string()
}
