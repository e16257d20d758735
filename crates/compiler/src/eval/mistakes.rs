//! Records each mistake once, with the loop values of its first time and the number of times.

use exacta_diagnostic::{Code, Diagnostic, Span, plural};
use indexmap::IndexMap;
use itertools::Itertools;

use super::{Failed, Machine, Outcome};
use crate::fault::{Fallible, Fault};
use crate::program::{Expr, Phase};
use crate::value::Value;

/// The run stops at this many different errors, or at this many in all.
const MOST_KINDS: usize = 20;
const MOST_TIMES: usize = 100_000;

#[derive(Clone, Default)]
pub struct Mistakes {
    /// With its times in the phase that first met it. Other phases run the same loops again.
    found: IndexMap<(Span, Code), (Diagnostic, Phase, usize)>,
    kinds: usize,
    times: usize,
    /// What follows a failed `assert` was never meant to run.
    pub(super) assertion_failed: bool,
    pub at_limit: bool,
}

impl Mistakes {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn take(&mut self) -> Vec<Diagnostic> {
        let Self { found, at_limit, .. } = std::mem::take(self);
        let counted = |(diagnostic, _, times): (Diagnostic, _, _)| match times {
            1 => diagnostic,
            _ => diagnostic.note(format!(
                "this happens {}{}",
                if at_limit { "at least " } else { "" },
                plural(times, "time")
            )),
        };
        found.into_values().map(counted).collect()
    }

    /// Whether such a mistake is yet to be described. Later ones are only counted.
    pub(super) fn is_new(&self, span: Span, code: Code) -> bool {
        !self.found.contains_key(&(span, code))
    }
}

impl Machine<'_> {
    #[cold]
    pub(super) fn record(&mut self, mut diagnostic: Diagnostic) -> Failed {
        let (span, code, is_error) =
            (diagnostic.labels[0].span, diagnostic.code, diagnostic.is_error());
        if self.memory.mistakes.is_new(span, code) {
            diagnostic.notes.splice(..0, self.loop_values());
            if let Some(call) = self
                .memory
                .rounds
                .iter()
                .find_map(|round| round.call)
                .filter(|_| code != Code::Limit)
            {
                diagnostic = diagnostic.label(call, "called here");
            }
            self.memory.mistakes.kinds += usize::from(is_error);
        }
        let mistakes = &mut self.memory.mistakes;
        let (_, phase, times) =
            mistakes.found.entry((span, code)).or_insert((diagnostic, self.phase, 0));
        *times += usize::from(*phase == self.phase);
        mistakes.times += usize::from(is_error);
        mistakes.assertion_failed |= code == Code::Assertion;
        mistakes.at_limit |=
            code == Code::Limit || mistakes.kinds >= MOST_KINDS || mistakes.times >= MOST_TIMES;
        self.stopped |= mistakes.at_limit;
        Failed
    }

    /// `with r = 9, c = 1`.
    pub(super) fn loop_values(&self) -> Option<String> {
        let slots = self.memory.rounds.iter().flat_map(|round| round.slots.clone()).unique();
        let named = slots.map(|slot| (&self.program.slot_names[slot], &self.slots[slot]));
        let shown = named.filter(|(name, value)| *name != "_" && !matches!(value, Value::Unset));
        let values =
            shown.map(|(name, value)| format!("{name} = {}", value.brief(&*self.model))).join(", ");
        (!values.is_empty()).then(|| format!("with {values}"))
    }

    #[cold]
    pub(super) fn fail(&mut self, fault: Fault, span: Span) -> Failed {
        self.record(fault.at(span))
    }

    #[inline(always)]
    pub(super) fn at<T>(&mut self, result: Fallible<T>, span: Span) -> Outcome<T> {
        result.map_err(|fault| self.fail(fault, span))
    }

    /// Blames the operand that the fault names, or else the whole.
    #[inline(always)]
    pub(super) fn among<T>(
        &mut self,
        result: Fallible<T>,
        operands: &[Expr],
        whole: Span,
    ) -> Outcome<T> {
        result.map_err(|fault| {
            let span = fault
                .operand()
                .and_then(|index| operands.get(index))
                .map_or(whole, |operand| operand.span);
            self.fail(fault, span)
        })
    }

    /// Likewise for the two sides of an operator.
    #[cold]
    pub(super) fn fail_between(&mut self, fault: Fault, [left, right]: [Span; 2]) -> Failed {
        let span = fault.operand().map_or(left.to(right), |side| [left, right][side.min(1)]);
        self.fail(fault, span)
    }
}
