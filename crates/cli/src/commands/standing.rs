//! The best total so far and its bound, while a search for the best runs.

use std::time::{Duration, Instant};

use exacta::{Puzzle, Sense, Standing};

use crate::messages;

const PERIOD: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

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

/// One line of a terminal, which is written over and erased at the end.
pub struct Ticker {
    /// `None` where nobody is watching.
    next: Option<Instant>,
    is_shown: bool,
}

impl Ticker {
    pub fn new(is_watched: bool) -> Self {
        Self { next: is_watched.then(|| Instant::now() + PERIOD), is_shown: false }
    }

    pub fn show(&mut self, puzzle: &Puzzle) {
        if self.next.is_some_and(|next| next <= Instant::now()) {
            self.next = Some(Instant::now() + PERIOD);
            if let Some(standing) = puzzle.standing() {
                messages::write(&format!("{ERASE_LINE}{}", in_words(standing, puzzle)));
                self.is_shown = true;
            }
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            messages::write(ERASE_LINE);
        }
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        self.clear();
    }
}
