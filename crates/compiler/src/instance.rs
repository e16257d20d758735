//! A compiled spec: its model, its clues, and its `check` and `show` ready to run.

use std::sync::Arc;

use exacta_diagnostic::{Diagnostic, Report, Source, Span};
use exacta_matrix::{Clue, OptionId};
use exacta_picture::Page;

use crate::eval::{Machine, Memory, Stage, Symmetry};
use crate::files::Files;
use crate::live;
use crate::model::{Draft, Model};
use crate::program::{Phase, Program, Unit};
use crate::resolve::resolve;

/// What replaces the defaults of a spec's params, as typed.
#[derive(Clone, Debug, Default)]
pub struct Params {
    pub values: Vec<(String, String)>,
    /// A param that gets its values later, from [`Instance::vary`].
    pub varying: Option<String>,
}

#[derive(Clone)]
pub struct Instance {
    model: Arc<Model>,
    memory: Memory,
    warnings: Vec<Diagnostic>,
    /// Whether the varying param changes items or options, and not only clues.
    model_varies: bool,
    /// The units that run for each solution shown, and what those before them show every time.
    backdrop: Option<(Vec<usize>, Page)>,
}

impl Instance {
    /// With a varying param, this compiles what that param does not affect.
    pub fn compile(source: Source, files: Arc<dyn Files>, params: &Params) -> Result<Self, Report> {
        let program = Arc::new(resolve(source, files, params)?);
        let memory = Memory::new(&program);
        let model_varies = program.units.iter().any(|unit| unit.varies && unit.shapes_model);
        let mut instance = Self {
            model: Arc::new(Draft::new(&program).finish()),
            memory,
            warnings: Vec::new(),
            model_varies,
            backdrop: None,
        };
        let mut diagnostics = program.diagnostics.clone();
        instance.build(
            program.units.iter().filter(|unit| !model_varies && !unit.varies),
            &mut diagnostics,
        );
        if !instance.model.is_broken && !instance.memory.mistakes.at_limit {
            live::note_sizes(&instance.model);
        }
        if params.varying.is_none() {
            instance.run(Phase::Clues, &[], &program.units);
        }
        instance.conclude(diagnostics)?;
        Ok(instance)
    }

    /// Gives the varying param a value. The model stays the same one unless the param shapes it.
    pub fn vary(&mut self, value: &str) -> Result<(), Report> {
        let program = self.model.program.clone();
        let mut diagnostics = Vec::new();
        if self.model_varies {
            (self.memory, self.backdrop) = (Memory::new(&program), None);
            self.memory.vary(&program, value);
            self.build(&program.units, &mut diagnostics);
        } else {
            self.memory.vary(&program, value);
            self.run(Phase::Build, &[], program.units.iter().filter(|unit| unit.varies));
        }
        self.run(Phase::Clues, &[], &program.units);
        self.conclude(diagnostics)
    }

    fn build<'a>(
        &mut self,
        units: impl IntoIterator<Item = &'a Unit>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let program = self.model.program.clone();
        let mut draft = Draft::new(&program);
        Machine::new(&program, Stage::Building(&mut draft), &mut self.memory, Phase::Build, &[])
            .run(units);
        diagnostics.extend(draft.empty_entries());
        self.model = Arc::new(draft.finish());
        if !self.model.is_broken {
            diagnostics.extend(self.model.warnings());
        }
    }

    fn run<'a>(
        &mut self,
        phase: Phase,
        solution: &[OptionId],
        units: impl IntoIterator<Item = &'a Unit>,
    ) -> bool {
        Machine::new(
            &self.model.program,
            Stage::Built(&self.model),
            &mut self.memory,
            phase,
            solution,
        )
        .run(units)
    }

    /// Keeps the warnings, unless there are errors, of which they may be mere echoes.
    fn conclude(&mut self, mut diagnostics: Vec<Diagnostic>) -> Result<(), Report> {
        const MOST: usize = 20;
        if !self.memory.mistakes.is_empty() {
            diagnostics.extend(self.memory.mistakes.take());
        }
        let failed = diagnostics.iter().any(Diagnostic::is_error);
        diagnostics.retain(|diagnostic| diagnostic.is_error() == failed);
        diagnostics.sort_by_key(|diagnostic| diagnostic.labels.first().map(|label| label.span));
        diagnostics.truncate(MOST);
        if failed {
            return Err(self.report(diagnostics));
        }
        self.warnings = diagnostics;
        Ok(())
    }

    fn report(&self, diagnostics: Vec<Diagnostic>) -> Report {
        Report { sources: self.model.sources().clone(), diagnostics }
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub fn clues(&self) -> &[Clue] {
        &self.memory.clues
    }

    /// The statement that made each clue.
    pub fn clue_spans(&self) -> &[Span] {
        &self.memory.clue_spans
    }

    /// The warnings of the last compilation, if it had any.
    pub fn warnings(&self) -> Option<Report> {
        (!self.warnings.is_empty()).then(|| self.report(self.warnings.clone()))
    }

    /// The statements at the top that are or hold a `check`.
    pub fn checks(&self) -> impl Iterator<Item = Span> {
        let program = &self.model.program;
        units_of(program, Phase::Check).map(|unit| program.units[unit].statement.span)
    }

    /// Runs the `symmetry` lines.
    pub fn symmetries(&mut self) -> Result<Vec<Symmetry>, Report> {
        self.run(Phase::Symmetry, &[], &self.model.program.clone().units);
        let symmetries = std::mem::take(&mut self.memory.symmetries);
        self.errors().map(|()| symmetries)
    }

    pub fn has_show(&self) -> bool {
        units_of(&self.model.program, Phase::Show).next().is_some()
    }

    /// Whether every `check` holds for the ascending options of a solution.
    pub fn passes(&mut self, solution: &[OptionId]) -> Result<bool, Report> {
        let model = &*self.model;
        let passes = Machine::new(
            &model.program,
            Stage::Built(model),
            &mut self.memory,
            Phase::Check,
            solution,
        )
        .run(&model.program.units);
        self.errors().map(|()| passes)
    }

    /// Runs `show` for the ascending options of a solution.
    pub fn show(&mut self, solution: &[OptionId]) -> Result<&Page, Report> {
        if self.backdrop.is_none() {
            let program = self.model.program.clone();
            let mut rest: Vec<usize> = units_of(&program, Phase::Show).collect();
            let fixed = rest
                .iter()
                .take_while(|&&unit| {
                    !program.units[unit].varies && !program.units[unit].needs_solution
                })
                .count();
            self.memory.page = Page::default();
            self.run(Phase::Show, &[], rest.drain(..fixed).map(|unit| &program.units[unit]));
            self.errors()?;
            self.backdrop = Some((rest, self.memory.page.clone()));
        }
        if let Some((rest, page)) = &self.backdrop {
            let model = &*self.model;
            self.memory.page.reset_to(page);
            let units = rest.iter().map(|&unit| &model.program.units[unit]);
            Machine::new(
                &model.program,
                Stage::Built(model),
                &mut self.memory,
                Phase::Show,
                solution,
            )
            .run(units);
        }
        self.errors()?;
        Ok(&self.memory.page)
    }

    fn errors(&mut self) -> Result<(), Report> {
        if self.memory.mistakes.is_empty() {
            return Ok(());
        }
        let errors: Vec<Diagnostic> =
            self.memory.mistakes.take().into_iter().filter(Diagnostic::is_error).collect();
        if errors.is_empty() { Ok(()) } else { Err(self.report(errors)) }
    }
}

fn units_of(program: &Program, phase: Phase) -> impl Iterator<Item = usize> {
    (0..program.units.len())
        .filter(move |&unit| program.units[unit].statement.phases & phase as u8 != 0)
}
