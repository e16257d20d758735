//! The clauses of loops and comprehensions, and patterns.

use exacta_diagnostic::{Code, Span, plural};

use super::{Failed, Machine, Outcome, Round};
use crate::builtins::lists::zipped_length;
use crate::fault::{Fallible, Fault};
use crate::program::{Clause, Expr, Pattern, Source};
use crate::value::{Body, Value};

impl Machine<'_> {
    /// Runs `body` for each round of the clauses. If `GO_ON`, a round that fails does not end the
    /// loop, so that its mistake is counted.
    pub(super) fn each<const GO_ON: bool>(
        &mut self,
        clauses: &[Clause],
        body: &mut impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let (clause, inner) = clauses.split_first().expect("a loop has a clause");
        let patterns = &clause.patterns[..];
        match &clause.source {
            Source::Range([first, last]) => {
                let (first, length) = self.range(first, last)?;
                let bind = |machine: &mut Self, at: u64| {
                    machine.bind(&patterns[0], &Value::Int(first.wrapping_add_unsigned(at)))
                };
                self.rounds::<GO_ON>(clause, length, bind, inner, body)
            }
            Source::Members(source) => {
                let value = self.eval(source)?;
                let members = self.at(value.members(), source.span)?;
                let members = &*members;
                let bind =
                    |machine: &mut Self, at: u64| machine.bind(&patterns[0], &members[at as usize]);
                self.rounds::<GO_ON>(clause, members.len() as u64, bind, inner, body)
            }
            Source::Zip(sources) => {
                let values =
                    sources.iter().map(|source| self.eval(source)).collect::<Outcome<Vec<_>>>()?;
                let lists = (0..)
                    .zip(&values)
                    .map(|(index, value)| value.members().map_err(|fault| fault.on(index)));
                let lists =
                    self.among(lists.collect::<Fallible<Vec<_>>>(), sources, sources[0].span)?;
                let length = self.among(
                    zipped_length(lists.iter().map(|list| list.len())),
                    sources,
                    sources[0].span,
                )?;
                let lanes: Vec<(&Pattern, &[Value])> =
                    patterns.iter().zip(lists.iter().map(|list| &**list)).collect();
                let bind = |machine: &mut Self, at: u64| {
                    for (pattern, list) in &lanes {
                        machine.bind(pattern, &list[at as usize])?;
                    }
                    Ok(())
                };
                self.rounds::<GO_ON>(clause, length as u64, bind, inner, body)
            }
            Source::Chosen(family, span) => {
                self.with_chosen(*family, *span, |machine, subscripts, chosen| {
                    let bind = |machine: &mut Self, at: u64| {
                        machine.bind(&patterns[0], &subscripts[chosen[at as usize] as usize])
                    };
                    machine.rounds::<GO_ON>(clause, chosen.len() as u64, bind, inner, body)
                })
            }
        }
    }

    #[inline(always)]
    fn rounds<const GO_ON: bool>(
        &mut self,
        clause: &Clause,
        length: u64,
        bind: impl Fn(&mut Self, u64) -> Outcome<()>,
        inner: &[Clause],
        body: &mut impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let level = self.memory.rounds.len();
        self.memory.rounds.push(Round { slots: clause.slots.clone(), done: 0, length, call: None });
        let mut outcome = Ok(());
        for at in 0..length {
            self.memory.rounds[level].done = at;
            let round = match self.charge(3).and_then(|()| bind(self, at)) {
                Ok(()) => self.passes(&clause.filters),
                Err(failed) => Err(failed),
            };
            let failed = match round {
                Ok(true) if inner.is_empty() => body(self).is_err(),
                Ok(true) => self.each::<GO_ON>(inner, body).is_err(),
                other => other.is_err(),
            };
            if failed {
                outcome = Err(Failed);
                if !GO_ON || self.stopped {
                    break;
                }
                self.memory.stack.clear();
            }
        }
        self.memory.rounds.pop();
        outcome
    }

    #[inline(always)]
    fn passes(&mut self, filters: &[Expr]) -> Outcome<bool> {
        for filter in filters {
            if !self.truth(filter)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Value) -> Outcome<()> {
        match pattern {
            Pattern::Slot(slot) => {
                self.slots[*slot] = value.clone();
                Ok(())
            }
            Pattern::Tuple(patterns, span) => self.bind_parts(patterns, value, *span),
        }
    }

    fn bind_parts(&mut self, patterns: &[Pattern], value: &Value, span: Span) -> Outcome<()> {
        let mut bind_all = |parts: &[Value]| {
            if parts.len() != patterns.len() {
                return Err(self.mismatch(patterns, value, span));
            }
            for (pattern, part) in patterns.iter().zip(parts) {
                self.bind(pattern, part)?;
            }
            Ok(())
        };
        match (value, value.body()) {
            (_, Some(Body::Tuple(parts))) => bind_all(parts),
            (Value::Pair(pair), _) => bind_all(&pair.get().map(Value::Int)),
            (Value::Triple(triple), _) => bind_all(&triple.get().map(Value::Int)),
            // A pattern has at least one part.
            _ => bind_all(&[]),
        }
    }

    #[cold]
    fn mismatch(&mut self, patterns: &[Pattern], value: &Value, span: Span) -> Failed {
        patterns.iter().for_each(|pattern| self.unbind(pattern));
        let help = match value.as_tuple() {
            Some(parts) => format!(
                "write {}; `_` stands for one that is not needed",
                plural(parts.len(), "name")
            ),
            None if value.as_many().is_some() => {
                "`tuple(…)` turns a list or a set into a tuple".into()
            }
            None => "only a tuple can be taken apart; write one name".into(),
        };
        let message = format!(
            "cannot take {} apart into {}",
            value.described(),
            plural(patterns.len(), "part")
        );
        self.fail(Fault::new(Code::WrongKind, message).label("this pattern").help(help), span)
    }

    pub(super) fn unbind(&mut self, pattern: &Pattern) {
        match pattern {
            Pattern::Slot(slot) => self.slots[*slot] = Value::Unset,
            Pattern::Tuple(patterns, _) => patterns.iter().for_each(|pattern| self.unbind(pattern)),
        }
    }
}
