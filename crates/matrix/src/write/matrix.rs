//! A plain 0/1 matrix. An item that may stay uncovered gets a row of its own, after the options.

use std::io::Write;

use super::{Named, WriteError, refuse};
use crate::{Entry, NO_COLOR};

pub fn matrix(named: Named, out: &mut impl Write) -> Result<(), WriteError> {
    let problem = named.problem;
    named.refuse_costs("0/1 matrix", "use `--to dlx`, `--to lp` or `--to json`")?;
    named.refuse_weights("0/1 matrix")?;
    let help = "use `--to dlx` or `--to json`";
    let mut entries = problem.options().flat_map(|(_, entries)| entries);
    if let Some(entry) = entries.find(|entry| entry.color() != NO_COLOR) {
        return Err(refuse(
            format!("a 0/1 matrix cannot hold the colours of `{}`", named.item(entry.item)),
            help,
        ));
    }
    let items = || (0..).zip(problem.items());
    if let Some((id, _)) = items().find(|(_, item)| item.max() != 1) {
        return Err(refuse(
            format!("a 0/1 matrix cannot hold the bounds of `{}`", named.item(id)),
            help,
        ));
    }

    let slack: Vec<Entry> =
        items().filter(|(_, item)| item.min() == 0).map(|(id, _)| Entry::plain(id)).collect();
    let rows = problem.options().map(|(_, entries)| entries).chain(slack.chunks(1));
    writeln!(out, "{} {}", rows.clone().count(), problem.items().len())?;
    let mut line = b"0 ".repeat(problem.items().len());
    line.pop();
    line.push(b'\n');
    for row in rows {
        row.iter().for_each(|entry| line[2 * entry.item as usize] = b'1');
        out.write_all(&line)?;
        row.iter().for_each(|entry| line[2 * entry.item as usize] = b'0');
    }
    Ok(())
}
