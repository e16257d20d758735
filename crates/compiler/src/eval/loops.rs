//! The clauses of loops and comprehensions, and patterns.

use exacta_diagnostic::{Code, Span, plural};

use super::{Failed, Machine, Outcome, Round};
use crate::builtins::lists::zipped_length;
use crate::fault::{Fallible, Fault};
use crate::program::{Clause, Pattern, Source};
use crate::value::Value;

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
        let mut rest = |machine: &mut Self| {
            for filter in &clause.filters {
                if !machine.truth(filter)? {
                    return Ok(());
                }
            }
            if inner.is_empty() { body(machine) } else { machine.each::<GO_ON>(inner, body) }
        };
        match &clause.source {
            Source::Range([first, last]) => {
                let (first, length) = self.range(first, last)?;
                let bind = |machine: &mut Self, at: u64| {
                    machine.bind(&patterns[0], &Value::Int(first.wrapping_add_unsigned(at)))
                };
                self.rounds::<GO_ON>(clause, length, bind, &mut rest)
            }
            Source::Members(source) => {
                let value = self.eval(source)?;
                let members = self.at(value.members(), source.span)?;
                let members = &*members;
                let bind =
                    |machine: &mut Self, at: u64| machine.bind(&patterns[0], &members[at as usize]);
                self.rounds::<GO_ON>(clause, members.len() as u64, bind, &mut rest)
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
                let bind = |machine: &mut Self, at: u64| {
                    patterns
                        .iter()
                        .zip(&lists)
                        .try_for_each(|(pattern, list)| machine.bind(pattern, &list[at as usize]))
                };
                self.rounds::<GO_ON>(clause, length as u64, bind, &mut rest)
            }
            Source::Chosen(family, span) => {
                self.with_chosen(*family, *span, |machine, subscripts, chosen| {
                    let bind = |machine: &mut Self, at: u64| {
                        machine.bind(&patterns[0], &subscripts[chosen[at as usize] as usize])
                    };
                    machine.rounds::<GO_ON>(clause, chosen.len() as u64, bind, &mut rest)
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
        rest: &mut impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let level = self.memory.rounds.len();
        self.memory.rounds.push(Round { slots: clause.slots.clone(), done: 0, length, call: None });
        let mut outcome = Ok(());
        for at in 0..length {
            self.memory.rounds[level].done = at;
            if self.charge(3).and_then(|()| bind(self, at)).and_then(|()| rest(self)).is_err() {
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
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Value) -> Outcome<()> {
        match pattern {
            Pattern::Slot(slot) => {
                self.memory.slots[*slot] = value.clone();
                Ok(())
            }
            Pattern::Tuple(patterns, span) => self.bind_parts(patterns, value, *span),
        }
    }

    fn bind_parts(&mut self, patterns: &[Pattern], value: &Value, span: Span) -> Outcome<()> {
        match value.as_tuple() {
            Some(parts) if parts.len() == patterns.len() => patterns
                .iter()
                .zip(&*parts)
                .try_for_each(|(pattern, part)| self.bind(pattern, part)),
            _ => Err(self.mismatch(patterns, value, span)),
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
            Pattern::Slot(slot) => self.memory.slots[*slot] = Value::Unset,
            Pattern::Tuple(patterns, _) => patterns.iter().for_each(|pattern| self.unbind(pattern)),
        }
    }
}
