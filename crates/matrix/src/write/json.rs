//! Problems and solutions as JSON.

use std::io::Write;

use exacta_diagnostic::printable;
use rustc_hash::FxHashMap;

use super::{Named, WriteError};
use crate::{Item, ItemId, NO_COLOR, Names, OptionId, Problem, Sense, UNBOUNDED};

pub fn json(named: Named, out: &mut impl Write) -> Result<(), WriteError> {
    let items: Vec<String> =
        (0..named.problem.items().len() as ItemId).map(|item| quoted(&named.item(item))).collect();
    out.write_all(b"{\n")?;
    if let Some(sense) = named.sense {
        writeln!(
            out,
            "\"objective\": \"{}\",",
            if sense == Sense::Minimize { "minimize" } else { "maximize" }
        )?;
    }
    out.write_all(b"\"items\": [")?;
    for (index, (item, name)) in named.problem.items().iter().zip(&items).enumerate() {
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
    let mut text = String::new();
    for (index, (option, _)) in named.problem.options().enumerate() {
        out.write_all(if index > 0 { b",\n  " } else { b"\n  " })?;
        text.clear();
        write_option(named.problem, named.names, option, |item| &items[item as usize], &mut text);
        out.write_all(text.as_bytes())?;
    }
    Ok(out.write_all(b"\n]\n}\n")?)
}

/// Writes the solutions of one problem, each as an object on a line of its own.
#[derive(Default)]
pub struct JsonSolutions {
    /// A listing meets the same options again and again.
    options: FxHashMap<OptionId, String>,
}

impl JsonSolutions {
    pub fn write(
        &mut self,
        problem: &Problem,
        names: &dyn Names,
        solution: &[OptionId],
        out: &mut Vec<u8>,
    ) {
        out.extend_from_slice(b"{\"options\":[");
        for (index, &option) in solution.iter().enumerate() {
            let text = self.options.entry(option).or_default();
            if text.is_empty() {
                write_option(problem, names, option, |item| quoted(&names.item(item)), text);
            }
            out.extend_from_slice(&b","[..index.min(1)]);
            out.extend_from_slice(text.as_bytes());
        }
        out.extend_from_slice(b"],\"cost\":");
        out.extend_from_slice(itoa::Buffer::new().format(problem.total_cost(solution)).as_bytes());
        out.extend_from_slice(b"}\n");
    }
}

fn write_option<S: AsRef<str>>(
    problem: &Problem,
    names: &dyn Names,
    option: OptionId,
    quoted_item: impl Fn(ItemId) -> S,
    text: &mut String,
) {
    let entries = problem.option(option);
    let label = names.label(option).map_or("null".into(), |label| quoted(&label));
    text.extend([
        "{\"index\":",
        itoa::Buffer::new().format(option + 1),
        ",\"label\":",
        &label,
        ",\"items\":",
    ]);
    for (index, entry) in entries.iter().enumerate() {
        text.extend([if index > 0 { "," } else { "[" }, quoted_item(entry.item).as_ref()]);
    }
    text.push(']');
    let colors = entries
        .iter()
        .filter(|entry| entry.color() != NO_COLOR)
        .map(|entry| (entry.item, quoted(&names.color(entry.color()))));
    let weights = entries
        .iter()
        .filter(|entry| entry.weight() > 1)
        .map(|entry| (entry.item, entry.weight().to_string()));
    for (key, pairs) in [("colors", Vec::from_iter(colors)), ("weights", Vec::from_iter(weights))] {
        if !pairs.is_empty() {
            let pairs: Vec<String> = pairs
                .iter()
                .map(|(item, value)| format!("{}:{value}", quoted_item(*item).as_ref()))
                .collect();
            text.extend([",\"", key, "\":{", &pairs.join(","), "}"]);
        }
    }
    if problem.has_costs() {
        text.extend([",\"cost\":", itoa::Buffer::new().format(problem.cost(option))]);
    }
    text.push('}');
}

/// JSON leaves some characters bare that steer a terminal, so those are escaped first.
fn quoted(text: &str) -> String {
    serde_json::Value::from(printable(text)).to_string()
}
