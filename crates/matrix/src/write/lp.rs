//! The LP format of CPLEX, which HiGHS, CBC and Gurobi read too. `x7` is option 7.
//!
//! A colour is a variable that is 1 exactly when some option gives it, so no solution is doubled.

use std::io::{self, Write};

use exacta_diagnostic::printable;

use super::{Named, WriteError, columns, refuse};
use crate::{NO_COLOR, OptionId, Sense, UNBOUNDED};

/// Readers hold numbers as doubles.
const LARGEST: u64 = 1 << 53;
const TERMS_A_LINE: usize = 8;

pub fn lp(named: Named, out: &mut impl Write) -> Result<(), WriteError> {
    let problem = named.problem;
    let options = || problem.options().map(|(option, _)| option);
    if let Some(option) = options()
        .find(|&option| named.sense.is_some() && problem.cost(option).unsigned_abs() > LARGEST)
    {
        return Err(refuse(
            format!("the lp format cannot hold the cost of {} exactly", named.names.option(option)),
            "scale the costs down, or use `--to json`",
        ));
    }
    let name = |option: OptionId| format!("x{}", option + 1);
    writeln!(out, "\\ x7 is option 7. `none` is 0, and stands in a sum that would be empty.")?;
    writeln!(
        out,
        "{}",
        if named.sense == Some(Sense::Maximize) { "Maximize" } else { "Minimize" }
    )?;
    let costs = options()
        .filter(|_| named.sense.is_some())
        .map(|option| (problem.cost(option), name(option)));
    sum(out, "cost", costs.filter(|(cost, _)| *cost != 0), "")?;
    writeln!(out, "Subject To\n nothing: none = 0")?;
    let mut binaries: Vec<String> = options().map(name).collect();
    for ((id, item), column) in (0..).zip(problem.items()).zip(columns(problem)) {
        let row = id + 1;
        writeln!(out, "\\ item {row} is {}", printable(&named.item(id)).replace('\n', "\\n"))?;
        let mut terms = Vec::new();
        for same in column.chunk_by(|a, b| a.0.agrees_with(b.0)) {
            if let [(entry, option)] = same {
                terms.push((entry.weight() as i64, name(*option)));
                continue;
            }
            debug_assert_ne!(same[0].0.color(), NO_COLOR);
            let color = format!("z{row}_{}", same[0].0.color());
            for &(_, option) in same {
                writeln!(out, " {color}_{0}: {0} - {color} <= 0", name(option))?;
            }
            sum(
                out,
                &format!("{color}_given"),
                same.iter().map(|&(_, option)| (1, name(option))).chain([(-1, color.clone())]),
                ">= 0",
            )?;
            terms.push((1, color.clone()));
            binaries.push(color);
        }
        let supply: u64 = terms.iter().map(|term| term.0 as u64).sum();
        let (min, max) = (
            item.min().min(supply + 1),
            if item.max() < supply || item.min() == item.max() { item.max() } else { UNBOUNDED },
        );
        let rows = [
            (min == max, "is", "=", min),
            (0 < min && min != max, "least", ">=", min),
            (min != max && max < supply, "most", "<=", max),
        ];
        for (_, suffix, relation, bound) in rows.into_iter().filter(|row| row.0) {
            sum(
                out,
                &format!("item{row}_{suffix}"),
                terms.iter().cloned(),
                &format!("{relation} {bound}"),
            )?;
        }
    }
    writeln!(out, "Binary\n none")?;
    binaries.chunks(TERMS_A_LINE).try_for_each(|line| writeln!(out, " {}", line.join(" ")))?;
    Ok(writeln!(out, "End")?)
}

fn sum(
    out: &mut impl Write,
    name: &str,
    terms: impl Iterator<Item = (i64, String)>,
    end: &str,
) -> io::Result<()> {
    write!(out, " {name}:")?;
    let mut count = 0;
    for (factor, variable) in terms {
        let gap = if count > 0 && count % TERMS_A_LINE == 0 { "\n  " } else { "" };
        match factor {
            1 => write!(out, "{gap} + {variable}"),
            _ => write!(
                out,
                "{gap} {} {} {variable}",
                if factor < 0 { '-' } else { '+' },
                factor.unsigned_abs()
            ),
        }?;
        count += 1;
    }
    writeln!(out, "{}", format!("{} {end}", if count == 0 { " none" } else { "" }).trim_end())
}
