//! The time left, from many rough estimates.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use exacta::engine::Progress;

/// The most estimates that count. Older ones have dived into parts that are done by now.
const MOST: usize = 100;
const RECENT: usize = 5;

/// The estimates since the search last changed its method, each with its moment.
#[derive(Default)]
pub struct Outlook(VecDeque<(Progress, Instant)>);

impl Outlook {
    pub fn add(&mut self, progress: Option<Progress>, now: Instant) {
        let goes_on =
            |(last, _): &(Progress, _)| progress.is_some_and(|next| last.done <= next.done);
        if !self.0.back().is_some_and(goes_on) {
            self.0.clear();
        }
        self.0.extend(progress.map(|progress| (progress, now)));
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    /// The share done and the time left.
    pub fn now(&self, start: Instant) -> Option<(f64, Duration)> {
        let (&(first, began), &(last, moment)) = (self.0.front()?, self.0.back()?);
        let (before, since) = if moment > began { (first.done, began) } else { (0.0, start) };
        let rate = (last.done - before) / (moment - since).as_secs_f64();
        let done = last.done + rate * moment.elapsed().as_secs_f64();
        let left = (self.whole() - done).max(self.recent_left() / 2.0).max(done / 100.0);
        Some((done / (done + left), Duration::try_from_secs_f64((left / rate).min(1e18)).ok()?))
    }

    /// Most estimates fall short and a few make up for it, so this is their mean. But no single one may rule it.
    fn whole(&self) -> f64 {
        let mut wholes =
            Vec::from_iter(self.0.iter().map(|(progress, _)| progress.done + progress.left));
        wholes.sort_by(f64::total_cmp);
        if let [.., second, first] = &mut wholes[..] {
            *first = first.min(2.0 * *second);
        }
        wholes.iter().sum::<f64>() / wholes.len() as f64
    }

    /// It holds when the search has outlasted the earlier estimates.
    fn recent_left(&self) -> f64 {
        let mut lefts =
            Vec::from_iter(self.0.iter().rev().take(RECENT).map(|(progress, _)| progress.left));
        lefts.sort_by(f64::total_cmp);
        lefts[(lefts.len() - 1) / 2]
    }
}

#[test]
fn one_wild_estimate_does_not_rule() {
    let (start, mut outlook) = (Instant::now(), Outlook::default());
    // The moments lie ahead, so no time has passed since the last.
    let moment = |second: u64| start + Duration::from_secs(1000 + second);
    for second in 0..=10 {
        let (done, left) = (second as f64, if second == 4 { 1e9 } else { 100.0 - second as f64 });
        outlook.add(Some(Progress { done, left }), moment(second));
    }
    assert!((90..=100).contains(&outlook.now(start).unwrap().1.as_secs()));
    outlook.add(None, moment(11));
    assert!(outlook.now(start).is_none());
}
