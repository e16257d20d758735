//! The syntax tree. Which statement may stand in which block is the compiler's to check.

use exacta_diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// The whole statement, or its heading if it has a block.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Param(Name, Expr),
    Let(Pattern, Expr),
    Function(Name, Vec<Pattern>, Expr),
    For(Vec<Clause>, Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Assert(Expr, Option<Expr>),
    Use(Expr),
    Section(Section, Vec<Statement>),
    Declare { primary: bool, items: Vec<Expr>, bounds: Vec<Bound> },
    Option { label: Option<Expr>, entries: Vec<Expr>, cost: Option<Expr> },
    Clue { require: bool, targets: Vec<Expr> },
    Objective { maximize: bool },
    Check(Expr),
    Distinct(Vec<Name>),
    Symmetry(Vec<(Expr, Expr)>),
    Print(Expr),
    Draw { value: Expr, cells: Expr },
    Note { value: Expr, cells: Expr },
    Fill { cells: Expr, value: Option<Expr> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Items,
    Options,
    Show,
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub sets_min: bool,
    pub sets_max: bool,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Clause {
    Each(Pattern, Expr),
    Filter(Expr),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>, Span),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Integer(i64),
    Boolean(bool),
    Text(String),
    /// Text with `{…}` in it: its parts, to be joined.
    Template(Vec<Expr>),
    Name(String),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    ListFor(Box<Expr>, Vec<Clause>),
    MapFor(Box<(Expr, Expr)>, Vec<Clause>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// Operators of one rank, from left to right. Kept flat so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    If(Box<[Expr; 3]>),
    Call(Name, Vec<Argument>),
    Index(Box<Expr>, Vec<Expr>),
    /// `item = colour`.
    Color(Box<[Expr; 2]>),
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

macro_rules! operators {
    ($($name:ident = $symbol:literal / $rank:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator {
            $($name,)*
        }

        impl Operator {
            pub(crate) const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn symbol(self) -> &'static str {
                match self {
                    $(Self::$name => $symbol,)*
                }
            }

            /// A higher rank binds tighter. `not` has rank 3, and the sign `-` has 10.
            pub(crate) fn rank(self) -> u8 {
                match self {
                    $(Self::$name => $rank,)*
                }
            }
        }
    };
}

operators! {
    Or = "or" / 1,
    And = "and" / 2,
    Equal = "==" / 4,
    NotEqual = "!=" / 4,
    Less = "<" / 4,
    LessOrEqual = "<=" / 4,
    Greater = ">" / 4,
    GreaterOrEqual = ">=" / 4,
    In = "in" / 4,
    NotIn = "not in" / 4,
    Range = ".." / 5,
    Union = "|" / 6,
    Intersect = "&" / 7,
    Add = "+" / 8,
    Subtract = "-" / 8,
    Multiply = "*" / 9,
    Divide = "/" / 9,
    Remainder = "%" / 9,
    Power = "**" / 11,
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        self.rank() == Self::Equal.rank()
    }
}
