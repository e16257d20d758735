//! Refuses a rule that would run too long, as soon as that can be foreseen.

use exacta_diagnostic::{Code, Diagnostic, Span};
use itertools::Itertools;

use super::{Failed, Machine, Outcome};
use crate::limits::{LIVE_STEPS, MAX_STEPS};
use crate::live;

const STEPS_BETWEEN_FORECASTS: u64 = 1 << 25;
/// How often a live compilation asks whether it is still wanted.
const STEPS_BETWEEN_POLLS: u64 = 1 << 14;
/// Rounds differ in length, so only a forecast this many times the limit is believed.
const MARGIN: f64 = 100.0;

pub struct Budget {
    pub steps: u64,
    /// The earlier of the next two.
    next_check: u64,
    next_forecast: u64,
    next_poll: u64,
    /// The statement at the top that is running, and the steps before it.
    unit: (Span, u64),
}

impl Default for Budget {
    fn default() -> Self {
        let next_poll = if live::is_live() { 0 } else { u64::MAX };
        Self {
            steps: 0,
            next_check: 0,
            next_forecast: STEPS_BETWEEN_FORECASTS,
            next_poll,
            unit: Default::default(),
        }
    }
}

impl Budget {
    pub fn begin(&mut self, unit: Span) {
        self.unit = (unit, self.steps);
        self.next_forecast = (self.steps + STEPS_BETWEEN_FORECASTS).min(MAX_STEPS);
        self.schedule();
    }

    fn schedule(&mut self) {
        self.next_check = self.next_forecast.min(self.next_poll);
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn charge(&mut self, steps: usize) -> Outcome<()> {
        self.budget.steps += steps as u64;
        if self.budget.steps < self.budget.next_check { Ok(()) } else { self.check_budget() }
    }

    #[cold]
    fn check_budget(&mut self) -> Outcome<()> {
        if self.budget.steps >= self.budget.next_forecast {
            self.forecast()?;
        }
        if self.budget.steps >= self.budget.next_poll {
            if self.budget.steps >= LIVE_STEPS || live::is_cancelled() {
                return Err(self.record(live::give_up(self.budget.unit.0)));
            }
            self.budget.next_poll = self.budget.steps + STEPS_BETWEEN_POLLS;
        }
        self.budget.schedule();
        Ok(())
    }

    fn forecast(&mut self) -> Outcome<()> {
        let (mut share_done, mut round_share) = (0.0, 1.0);
        for round in &self.memory.rounds {
            round_share /= round.length as f64;
            share_done += round.done as f64 * round_share;
        }
        let spent = (self.budget.steps - self.budget.unit.1) as f64;
        if self.budget.steps >= MAX_STEPS
            || spent / (share_done + round_share) > MARGIN * MAX_STEPS as f64
        {
            return Err(self.refuse(format!("this would take more than {MAX_STEPS} steps")));
        }
        self.budget.next_forecast = self.budget.steps + STEPS_BETWEEN_FORECASTS;
        Ok(())
    }

    /// Ends the run at a limit, and names the rule and its size.
    pub(super) fn refuse(&mut self, message: String) -> Failed {
        const SHOWN: usize = 8;
        let mut error =
            Diagnostic::new(Code::Limit, message).label(self.budget.unit.0, "this is too large");
        let lengths = || {
            self.memory.rounds.iter().filter(|round| round.call.is_none()).map(|round| round.length)
        };
        if (1..=SHOWN).contains(&lengths().count()) {
            let rounds =
                lengths().fold(1u128, |product, length| product.saturating_mul(length.into()));
            let product = if lengths().count() > 1 {
                format!("{} = ", lengths().join(" × "))
            } else {
                String::new()
            };
            error = error.note(format!("its loops have {product}{rounds} rounds"));
        }
        self.record(error.help("use smaller ranges, put each `if` right after the loop that it needs, or split the rule into rules over fewer variables"));
        Failed
    }
}
