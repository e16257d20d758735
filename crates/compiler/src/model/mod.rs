//! A compiled problem with the names and the places in the spec behind it.

mod members;
mod names;
mod sizes;
mod warnings;

use std::sync::{Arc, OnceLock};

use exacta_diagnostic::{Sources, Span};
use exacta_geometry::{Cell, Grid};
use exacta_matrix::{Builder, Color, Entry, ItemId, NO_COLOR, OptionId, Problem, Sense};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub(crate) use self::members::{Members, spread, spread_all};
pub use self::sizes::RuleSize;
use crate::program::{FamilyId, Program, Rule};
use crate::value::Value;

pub struct Model {
    pub(crate) program: Arc<Program>,
    pub(crate) problem: Arc<Problem>,
    pub(crate) items: Members,
    pub(crate) options: Members,
    /// Colour 1 is the first.
    pub(crate) colors: IndexSet<Value, FxBuildHasher>,
    /// The families whose members may be missing, because a statement failed.
    pub(crate) incomplete: Vec<bool>,
    /// Set if a statement that makes items or options failed.
    pub(crate) is_broken: bool,
    pub(crate) objective: Option<(Sense, Span)>,
    distinct: Option<Distinct>,
    colored_entries: OnceLock<FxHashSet<Entry>>,
}

/// What the spec's `distinct` statements ask for.
pub struct Distinct {
    /// For each option, whether they name its label.
    pub options: Arc<[bool]>,
    pub span: Span,
}

/// A model while its items and options are being added.
pub(crate) struct Draft {
    pub model: Model,
    pub builder: Builder,
    pub distinct: Vec<(FamilyId, Span)>,
    /// For each item, the first colour that it was given, and where.
    pub first_colors: Vec<(Color, Span)>,
    /// For each entry in the spec, whether it has been evaluated, and whether it ever had an item.
    pub entry_uses: Vec<Option<bool>>,
}

impl Draft {
    pub fn new(program: &Arc<Program>) -> Self {
        let families = program.families.len();
        let model = Model {
            program: program.clone(),
            problem: Arc::default(),
            items: Members::new(families),
            options: Members::new(families),
            colors: IndexSet::default(),
            incomplete: vec![false; families],
            is_broken: false,
            objective: None,
            distinct: None,
            colored_entries: OnceLock::new(),
        };
        let entry_uses = vec![None; program.entry_spans.len()];
        Self {
            model,
            builder: Builder::default(),
            distinct: Vec::new(),
            first_colors: Vec::new(),
            entry_uses,
        }
    }

    pub fn finish(self) -> Model {
        let mut model = Model { problem: Arc::new(self.builder.finish()), ..self.model };
        if let Some(&(_, span)) = self.distinct.first() {
            let matters = |option| {
                self.distinct
                    .iter()
                    .any(|&(family, _)| model.rule_of(option).family == Some(family))
            };
            let options = (0..model.problem.option_count() as OptionId).map(matters).collect();
            model.distinct = Some(Distinct { options, span });
        }
        model
    }
}

impl Model {
    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    pub fn sense(&self) -> Option<Sense> {
        self.objective.map(|(sense, _)| sense)
    }

    pub fn distinct(&self) -> Option<&Distinct> {
        self.distinct.as_ref()
    }

    /// The texts that the model's spans point into.
    pub fn sources(&self) -> &Sources {
        &self.program.sources
    }

    /// The name before the subscripts of an option's label.
    pub fn label_family(&self, option: OptionId) -> Option<&str> {
        Some(&self.program.families[self.rule_of(option).family?].name)
    }

    /// The cell that an item's subscripts spell, if they do.
    pub fn item_cell(&self, item: ItemId) -> Option<(Grid, Cell)> {
        self.items.subscripts[item as usize].as_cell()
    }

    pub(crate) fn declaration(&self, item: ItemId) -> &Rule {
        &self.program.rules[self.items.rules[item as usize] as usize]
    }

    #[inline]
    pub(crate) fn rule_of(&self, option: OptionId) -> &Rule {
        &self.program.rules[self.options.rules[option as usize] as usize]
    }

    pub(crate) fn color_value(&self, color: Color) -> &Value {
        &self.colors[color as usize - 1]
    }

    /// Every item in every colour that some option gives it.
    pub(crate) fn colored_entries(&self) -> &FxHashSet<Entry> {
        let entries = || self.problem.options().flat_map(|(_, entries)| entries).copied();
        self.colored_entries
            .get_or_init(|| entries().filter(|entry| entry.color() != NO_COLOR).collect())
    }
}
