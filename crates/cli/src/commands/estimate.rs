//! `estimate`.

use std::time::Instant;

use exacta::engine::{Figure, Goal, LARGEST, Puzzle, Selection, Step};
use exacta_diagnostic::plural;
use serde_json::json;

use super::Run;
use crate::args::Summary;
use crate::status::{Failure, Status};

/// The work that the count itself gets first, and that the dives get. Each is about half a second.
const COUNT_WORK: u64 = 1_000_000_000;
const DIVE_WORK: u64 = 1_200_000_000;
/// How far the time of a unit of work may be from that in the dives.
const PACE_DOUBT: f64 = 1.5;

impl Run<'_> {
    pub(super) fn estimate(
        &mut self,
        puzzle: &mut Puzzle,
        selection: Selection,
        format: Summary,
    ) -> Result<Status, Failure> {
        let (threads, start) = (self.cli.search.threads(), Instant::now());
        // On one thread the same work is done every time.
        puzzle.set_threads(1);
        puzzle.start_with(Goal::Count, selection)?;
        let mut step = Step::Paused;
        while step != Step::Done && puzzle.stats().work < COUNT_WORK {
            step = puzzle.advance()?;
        }
        let stats = puzzle.stats();
        self.totals += stats;
        if step == Step::Done {
            let (count, seconds) = (puzzle.found().to_string(), start.elapsed().as_secs_f64());
            return self.summarize(format, json!({ "exact": true, "solutions": count, "nodes": stats.nodes, "seconds": seconds }), &[
                ("solutions", format!("{count}, exactly")),
                ("nodes", stats.nodes.to_string()),
                ("time", duration(seconds)),
            ]);
        }
        let estimate = puzzle.estimate(DIVE_WORK)?;
        let pace =
            start.elapsed().as_secs_f64() / (stats.work + estimate.spent) as f64 / threads as f64;
        let time = estimate.sweep.unwrap_or(estimate.work).scaled(pace).widened(PACE_DOUBT);
        let solutions = match (estimate.solutions.mean > 0.0, stats.solutions) {
            (true, _) => bars(estimate.solutions, number),
            (false, 0) => format!(
                "none met in {}: few for the size of the search, or none",
                plural(estimate.dives, "dive")
            ),
            (false, reached) => {
                format!("at least {reached}; none met in {}", plural(estimate.dives, "dive"))
            }
        };
        let mut rows = vec![
            ("solutions", solutions),
            ("nodes", bars(estimate.nodes, number)),
            ("time", format!("{}, on {}", bars(time, duration), plural(threads, "thread"))),
        ];
        if estimate.sweep.is_some() {
            rows.push((
                "",
                "the count remembers sub-problems, and so visits few of those nodes".into(),
            ));
        }
        if puzzle.filters_covers() {
            rows.push(("", "these are of all exact covers, before `check` and `distinct`".into()));
        }
        let figure = |figure: Figure| json!({ "low": figure.low, "mean": figure.mean, "high": (figure.high < LARGEST).then_some(figure.high) });
        let solutions = (estimate.solutions.mean > 0.0).then(|| figure(estimate.solutions));
        self.summarize(format, json!({ "exact": false, "solutions": solutions, "nodes": figure(estimate.nodes), "seconds": figure(time) }), &rows)
    }

    fn summarize(
        &mut self,
        format: Summary,
        json: serde_json::Value,
        rows: &[(&str, String)],
    ) -> Result<Status, Failure> {
        match format {
            Summary::Json => self.output.line(&json.to_string())?,
            Summary::Text => rows
                .iter()
                .try_for_each(|(name, text)| self.output.line(&format!("{name:>9}  {text}")))?,
        }
        Ok(Status::Done)
    }
}

fn bars(figure: Figure, show: fn(f64) -> String) -> String {
    let Figure { low, mean, high } = figure;
    if high >= LARGEST {
        return format!("likely more than {}, and perhaps far more", show(low));
    }
    format!("about {}, likely between {} and {}", show(mean), show(low), show(high))
}

/// With three digits.
fn number(value: f64) -> String {
    let rounded = format!("{value:.2e}");
    if value < 1e6 { format!("{:.0}", rounded.parse().unwrap_or(value)) } else { rounded }
}

fn duration(seconds: f64) -> String {
    const UNITS: [(f64, &str); 6] = [
        (31_557_600.0, "years"),
        (86_400.0, "days"),
        (3600.0, "hours"),
        (60.0, "min"),
        (1.0, "s"),
        (1e-3, "ms"),
    ];
    let (size, unit) =
        UNITS.into_iter().find(|(size, _)| seconds >= 1.5 * size).unwrap_or(UNITS[5]);
    let amount = seconds / size;
    format!("{} {unit}", if amount < 10.0 { format!("{amount:.1}") } else { number(amount) })
}
