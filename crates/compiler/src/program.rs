//! A spec with every name resolved: what the resolver writes and the machine runs.
//!
//! Each variable has a slot of its own, so there are no environments. Sections are gone: a
//! statement knows the phases in which it runs.

use std::ops::Range;
use std::sync::Arc;

use exacta_diagnostic::{Diagnostic, Sources, Span};
use exacta_parser::ast::Operator;

use crate::builtins::Builtin;
use crate::files::Files;
use crate::value::Value;

pub type Slot = usize;
pub type FamilyId = usize;
pub type RuleId = u32;

pub struct Program {
    pub sources: Sources,
    pub files: Arc<dyn Files>,
    /// The resolver's errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    pub units: Vec<Unit>,
    pub functions: Vec<Function>,
    pub families: Vec<Family>,
    pub rules: Vec<Rule>,
    pub slot_names: Vec<String>,
    /// For each [`ExprKind::Once`], whether it depends on the varying param.
    pub caches: Vec<bool>,
    /// Where each entry of each option is written.
    pub entry_spans: Vec<Span>,
}

/// A statement at the top of the spec or of a section there.
pub struct Unit {
    pub statement: Statement,
    /// It depends on the param that changes from one line of a batch to the next.
    pub varies: bool,
    pub needs_solution: bool,
    /// The families that it adds to, which are incomplete if it fails.
    pub families: Vec<FamilyId>,
    pub shapes_model: bool,
}

/// The items, or the labelled options, with one name.
pub struct Family {
    pub name: String,
    pub span: Span,
    pub is_label: bool,
}

/// A piece of text that declares items or makes options.
pub struct Rule {
    pub span: Span,
    pub family: Option<FamilyId>,
    pub makes_options: bool,
}

pub struct Function {
    pub parameters: Vec<Pattern>,
    pub body: Expr,
    /// The slots of the parameters, and all that a call may write.
    pub named: Range<Slot>,
    pub slots: Range<Slot>,
    pub recursive: bool,
}

/// A pass over the program. A set of them is a mask of their bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Items and options.
    Build = 1,
    Clues = 2,
    Check = 4,
    Show = 8,
    Symmetry = 16,
}

/// For a statement that runs whenever its block does. No union of phases equals it.
pub const EVERY_PHASE: u8 = u8::MAX;

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    pub phases: u8,
}

pub enum StatementKind {
    Param { slot: Slot, default: Expr, given: Given },
    Let(Pattern, Expr),
    For(Vec<Clause>, Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Assert(Expr, Option<Expr>),
    Declare(Declaration),
    Option(OptionRule),
    Clue { require: bool, target: Expr },
    Check(Expr),
    Distinct(FamilyId),
    Objective(exacta_matrix::Sense),
    Symmetry(Vec<Mapping>),
    Print(Expr),
    Draw { value: Expr, cells: Expr },
    Note { value: Expr, cells: Expr },
    Fill { cells: Expr, value: Option<Expr> },
}

/// What replaces a param's default.
pub enum Given {
    Nothing,
    Text(String),
    Varying,
}

pub struct Declaration {
    pub rule: RuleId,
    pub items: Reference,
    pub primary: bool,
    pub bounds: Vec<Bound>,
}

pub struct Bound {
    pub sets_min: bool,
    pub sets_max: bool,
    pub value: Expr,
}

pub struct OptionRule {
    pub rule: RuleId,
    pub label: Option<Reference>,
    pub entries: Vec<Expr>,
    pub cost: Option<Expr>,
    /// The position of the first entry in [`Program::entry_spans`].
    pub first_entry: usize,
}

/// `name[subscripts] -> image`, in a `symmetry` line.
pub struct Mapping {
    pub family: FamilyId,
    pub subscripts: Vec<Subscript>,
    /// The slots of the variables.
    pub slots: Range<Slot>,
    pub span: Span,
    pub image: Expr,
}

pub enum Subscript {
    Variable(Pattern),
    /// Only the members that have this value here are mapped.
    Fixed(Expr),
}

/// `name[subscripts]`, of an item or a label.
pub struct Reference {
    pub family: FamilyId,
    pub subscripts: Vec<Expr>,
    pub span: Span,
}

/// `pattern in source if filter if …`.
pub struct Clause {
    pub source: Source,
    /// One, or one for each of several collections that are zipped.
    pub patterns: Vec<Pattern>,
    pub filters: Vec<Expr>,
    /// The slots of the patterns.
    pub slots: Range<Slot>,
}

/// What a loop runs over. No list is made for a range, a `zip` or `chosen`.
pub enum Source {
    Members(Expr),
    Range([Expr; 2]),
    Zip(Vec<Expr>),
    Chosen(FamilyId, Span),
}

pub enum Pattern {
    Slot(Slot),
    Tuple(Vec<Pattern>, Span),
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

// A plain tag is read faster than one that hides in a field's spare values.
#[repr(u8)]
pub enum ExprKind {
    Slot(Slot),
    Constant(Value),
    /// Its error has been reported.
    Broken,
    /// The same in every round of the loops around it, so it is evaluated when first needed.
    Once(usize, Box<Expr>),
    Template(Vec<Expr>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    ListFor(Box<Expr>, Vec<Clause>),
    MapFor(Box<(Expr, Expr)>, Vec<Clause>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Arithmetic(Box<Expr>, Vec<(Operator, Expr)>),
    Comparison(Box<Expr>, Vec<(Operator, Expr)>),
    /// `x in "…"`, with a bit for each ASCII character of the text. Other values take the general way.
    InCharacters {
        slot: Slot,
        characters: u128,
        negated: bool,
        general: Box<Expr>,
    },
    /// `x in a..b`, or `not in` if set.
    InRange(Box<[Expr; 3]>, bool),
    /// `or` if the first operand with this truth settles it, else `and`.
    Logic(bool, Vec<Expr>),
    If(Box<[Expr; 3]>),
    Index(Box<[Expr; 2]>),
    Call(usize, Vec<Expr>),
    Builtin(&'static Builtin, Vec<Expr>),
    Items(Reference),
    Label(Reference),
    Colored(Box<[Expr; 2]>),
    Chosen(FamilyId),
    TotalCost,
    /// An item, and perhaps a default.
    ColorOf(Vec<Expr>),
}
