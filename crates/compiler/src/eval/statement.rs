use exacta_diagnostic::Code;

use super::{Failed, Machine, Outcome, Stage};
use crate::fault::Fault;
use crate::program::{Expr, Statement, StatementKind as Kind, Unit};

impl Machine<'_> {
    /// Runs those of the units that belong to the phase, and says whether it got to their end.
    pub fn run<'u>(&mut self, units: impl IntoIterator<Item = &'u Unit>) -> bool {
        for Unit { statement, families, shapes_model, .. } in units {
            if statement.phases & self.phase as u8 == 0 {
                continue;
            }
            self.budget.begin(statement.span);
            let mistakes = &self.memory.mistakes;
            let skipped = mistakes.at_limit
                || mistakes.assertion_failed && !matches!(statement.kind, Kind::Assert(..));
            if skipped || self.statement(statement).is_err() {
                self.abandon(statement);
                if let Stage::Building(draft) = &mut self.model {
                    draft.model.is_broken |= shapes_model;
                    families.iter().for_each(|&family| draft.model.incomplete[family] = true);
                }
                if self.stopped {
                    return false;
                }
            }
        }
        true
    }

    /// Runs every statement, even after one has failed.
    #[inline(always)]
    fn block(&mut self, statements: &[Statement]) -> Outcome<()> {
        let mut outcome = Ok(());
        for statement in statements {
            if statement.phases & self.phase as u8 != 0 && self.statement(statement).is_err() {
                self.abandon(statement);
                outcome = Err(Failed);
                if self.stopped || matches!(statement.kind, Kind::Assert(..)) {
                    break;
                }
            }
        }
        outcome
    }

    #[cold]
    fn abandon(&mut self, statement: &Statement) {
        self.memory.stack.clear();
        match &statement.kind {
            Kind::Let(pattern, _) => self.unbind(pattern),
            Kind::Param { slot, .. } => self.slots[*slot] = Default::default(),
            _ => {}
        }
    }

    #[inline(always)]
    fn statement(&mut self, statement: &Statement) -> Outcome<()> {
        match &statement.kind {
            Kind::Option(rule) => self.option(rule, statement.span),
            Kind::Draw { value, cells } => self.paint(cells, Some(value), false),
            _ => self.other_statement(statement),
        }
    }

    #[inline(never)]
    fn other_statement(&mut self, statement: &Statement) -> Outcome<()> {
        self.budget.steps += 2;
        match &statement.kind {
            Kind::Param { slot, default, given } => {
                self.param(*slot, default, given, statement.span)
            }
            Kind::Let(pattern, value) => {
                let value = self.eval(value)?;
                self.bind(pattern, &value)
            }
            Kind::For(clauses, body) => {
                self.each::<true>(clauses, &mut |machine: &mut Self| machine.block(body))
            }
            Kind::If(condition, then, otherwise) => {
                let branch = if self.truth(condition)? { then } else { otherwise };
                self.block(branch)
            }
            Kind::Assert(condition, message) => self.assert(condition, message.as_ref()),
            Kind::Declare(declaration) => self.declare(declaration),
            Kind::Clue { require, target } => self.clue(*require, target, statement.span),
            Kind::Check(condition) => {
                self.stopped = !self.truth(condition)?;
                if self.stopped { Err(Failed) } else { Ok(()) }
            }
            Kind::Distinct(family) => {
                self.model.draft().distinct.push((*family, statement.span));
                Ok(())
            }
            Kind::Symmetry(mappings) => self.symmetry(mappings, statement.span),
            Kind::Objective(sense) => self.set_objective(*sense, statement.span),
            Kind::Print(value) => self.print(value),
            Kind::Note { value, cells } => self.note(value, cells),
            Kind::Fill { cells, value } => self.paint(cells, value.as_ref(), true),
            Kind::Option(_) | Kind::Draw { .. } => unreachable!("`statement` runs these"),
        }
    }

    fn assert(&mut self, condition: &Expr, message: Option<&Expr>) -> Outcome<()> {
        if self.truth(condition)? {
            return Ok(());
        }
        let mut text = String::new();
        match message {
            Some(message) => self.eval(message)?.write_plain(&*self.model, &mut text),
            None => text += "this assertion does not hold",
        }
        let fault = Fault::new(Code::Assertion, text)
            .label("this is false")
            .help("the spec itself asks for this; correct its params or its data");
        Err(self.fail(fault, condition.span))
    }
}
