//! One line of a terminal that says how far a long search has come.

mod outlook;

use std::time::{Duration, Instant};

use exacta::engine::{Puzzle, Sense, Standing};
use exacta_diagnostic::plural;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use self::outlook::Outlook;

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_millis(700);
const PERIOD: Duration = Duration::from_millis(200);
/// The work of one estimate. Estimates take at most one part in so many of the time.
const DIVE_WORK: u64 = 6_000_000;
const SHARE: u32 = 80;
const STEPS: f64 = 1000.0;

pub fn in_words(standing: Standing, puzzle: &Puzzle) -> String {
    let best = standing
        .best
        .map_or("no solution so far".into(), |best| format!("the best so far costs {best}"));
    let beyond = if puzzle.sense() == Some(Sense::Maximize) { "more" } else { "less" };
    standing
        .bound
        .into_iter()
        .fold(best, |best, bound| format!("{best}, and none costs {beyond} than {bound}"))
}

pub struct Ticker {
    bar: Option<ProgressBar>,
    start: Instant,
    next: Instant,
    next_estimate: Instant,
    outlook: Outlook,
}

impl Ticker {
    pub fn new() -> Self {
        let start = Instant::now();
        Self {
            bar: None,
            start,
            next: start + DELAY,
            next_estimate: start,
            outlook: Outlook::default(),
        }
    }

    pub fn show(&mut self, puzzle: &Puzzle) {
        let now = Instant::now();
        if now < self.next {
            return;
        } else if now >= self.next_estimate {
            self.estimate(puzzle, now);
        }
        self.next = now + PERIOD;
        let outlook = self.outlook.now(self.start);
        let found = puzzle.standing().map_or_else(
            || {
                format!(
                    "{}, {:.1e} nodes/s",
                    plural(puzzle.found(), "solution"),
                    puzzle.stats().nodes as f64 / (now - self.start).as_secs_f64()
                )
            },
            |standing| in_words(standing, puzzle),
        );
        let (template, message) = match outlook {
            Some((_, left)) => (
                "{bar:16} {percent:>2}% {wide_msg}",
                format!("about {} left, {found}", HumanDuration(left)),
            ),
            None => ("{spinner} {wide_msg}", found),
        };
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(STEPS as u64));
        bar.set_style(ProgressStyle::with_template(template).expect("both are valid"));
        bar.set_position(outlook.map_or(0, |(share, _)| (share * STEPS) as u64));
        bar.set_message(message);
        bar.tick();
    }

    fn estimate(&mut self, puzzle: &Puzzle, now: Instant) {
        self.outlook.add(puzzle.progress(DIVE_WORK), now);
        self.next_estimate = now + now.elapsed() * SHARE;
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
