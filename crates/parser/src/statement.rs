use crate::ast::{Bound, Clause, Expr, Pattern, Section, Statement, StatementKind as Kind};
use crate::tree::{Built, Pair, Rule, TreeBuilder, child, children};

impl TreeBuilder {
    pub fn statements<'a>(
        &mut self,
        pairs: impl Iterator<Item = Pair<'a>>,
    ) -> Built<Vec<Statement>> {
        let is_statement = |pair: &Pair| {
            !matches!(pair.as_rule(), Rule::open_brace | Rule::close_brace | Rule::EOI)
        };
        pairs.filter(is_statement).map(|pair| self.statement(&pair)).collect()
    }

    /// A block, or the `if` after an `else`.
    fn block(&mut self, pair: Pair) -> Built<Vec<Statement>> {
        self.nested(self.start(&pair), |builder| match pair.as_rule() {
            Rule::block | Rule::top_block => builder.statements(pair.into_inner()),
            _ => Ok(vec![builder.statement(&pair)?]),
        })
    }

    fn statement(&mut self, pair: &Pair) -> Built<Statement> {
        let is_block = |pair: &Pair| {
            matches!(pair.as_rule(), Rule::block | Rule::top_block | Rule::branch | Rule::top_if)
        };
        let heading = pair.clone().into_inner().take_while(|part| !is_block(part)).last();
        let span = self.start(pair).to(self.span(heading.as_ref().unwrap_or(pair)));
        let keyword = pair.clone().into_inner().next().map_or("", |first| first.as_str());

        let mut exprs = self.exprs(pair)?.into_iter();
        let mut expr = || exprs.next().expect("the grammar has this expression");
        let mut blocks = pair.clone().into_inner().filter(is_block);
        let mut block =
            |builder: &mut Self| blocks.next().map_or(Ok(Vec::new()), |block| builder.block(block));
        let kind = match pair.as_rule() {
            Rule::param => Kind::Param(self.name(&child(pair, Rule::name)), expr()),
            Rule::constant => Kind::Let(self.pattern(child(pair, Rule::pattern))?, expr()),
            Rule::function => {
                Kind::Function(self.name(&child(pair, Rule::name)), self.patterns(pair)?, expr())
            }
            Rule::for_loop | Rule::top_for => Kind::For(self.clauses(pair)?, block(self)?),
            Rule::branch | Rule::top_if => Kind::If(expr(), block(self)?, block(self)?),
            Rule::assert => Kind::Assert(expr(), exprs.next()),
            Rule::import => Kind::Use(self.atom(child(pair, Rule::text))?),
            Rule::section => {
                let section = match keyword {
                    "items" => Section::Items,
                    "options" => Section::Options,
                    _ => Section::Show,
                };
                Kind::Section(section, block(self)?)
            }
            Rule::declare => Kind::Declare {
                primary: keyword == "primary",
                items: self.exprs(&child(pair, Rule::exprs))?,
                bounds: children(pair, Rule::bound)
                    .map(|bound| self.bound(&bound))
                    .collect::<Built<_>>()?,
            },
            Rule::clue => Kind::Clue {
                require: keyword == "require",
                targets: self.exprs(&child(pair, Rule::exprs))?,
            },
            Rule::objective => Kind::Objective { maximize: keyword == "maximize" },
            Rule::check => Kind::Check(expr()),
            Rule::distinct => {
                Kind::Distinct(children(pair, Rule::name).map(|name| self.name(&name)).collect())
            }
            Rule::symmetry => {
                let sides =
                    children(pair, Rule::mapping).map(|mapping| Ok(pairs(self.exprs(&mapping)?)));
                Kind::Symmetry(sides.collect::<Built<Vec<_>>>()?.concat())
            }
            Rule::print => Kind::Print(expr()),
            Rule::draw => Kind::Draw { value: expr(), cells: expr() },
            Rule::note => Kind::Note { value: expr(), cells: expr() },
            Rule::fill => Kind::Fill { cells: expr(), value: exprs.next() },
            _ => {
                let first = expr();
                let mut entries = children(pair, Rule::exprs)
                    .next()
                    .map_or(Ok(Vec::new()), |rest| self.exprs(&rest))?;
                let label = if children(pair, Rule::colon).next().is_some() {
                    Some(first)
                } else {
                    entries.insert(0, first);
                    None
                };
                Kind::Option { label, entries, cost: exprs.next() }
            }
        };
        Ok(Statement { kind, span })
    }

    fn bound(&mut self, pair: &Pair) -> Built<Bound> {
        let word = child(pair, Rule::bound_).as_str();
        let value = self.expr(child(pair, Rule::expr))?;
        Ok(Bound {
            sets_min: !word.ends_with("most"),
            sets_max: !word.ends_with("least"),
            value,
            span: self.span(pair),
        })
    }

    /// The clauses of a loop or a comprehension. Each counts as nested in the one before.
    pub fn clauses(&mut self, owner: &Pair) -> Built<Vec<Clause>> {
        let depth = self.depth;
        let mut clauses = Vec::new();
        for part in child(owner, Rule::clauses).into_inner() {
            clauses.push(match part.as_rule() {
                Rule::each => Clause::Each(
                    self.pattern(child(&part, Rule::pattern))?,
                    self.expr(child(&part, Rule::expr))?,
                ),
                Rule::filter => Clause::Filter(self.expr(child(&part, Rule::expr))?),
                _ => continue,
            });
            self.deepen(self.start(&part))?;
        }
        self.depth = depth;
        Ok(clauses)
    }

    fn patterns(&mut self, owner: &Pair) -> Built<Vec<Pattern>> {
        children(owner, Rule::pattern).map(|pair| self.pattern(pair)).collect()
    }

    fn pattern(&mut self, pair: Pair) -> Built<Pattern> {
        if let Some(name) = children(&pair, Rule::name).next() {
            return Ok(Pattern::Name(self.name(&name)));
        }
        let mut parts = self.nested(self.start(&pair), |builder| builder.patterns(&pair))?;
        let is_tuple = children(&pair, Rule::comma).next().is_some();
        Ok(if is_tuple { Pattern::Tuple(parts, self.span(&pair)) } else { parts.remove(0) })
    }
}

/// `[a, b, c, d]` as `[(a, b), (c, d)]`.
pub fn pairs(exprs: Vec<Expr>) -> Vec<(Expr, Expr)> {
    let mut exprs = exprs.into_iter();
    std::iter::from_fn(|| exprs.next().zip(exprs.next())).collect()
}
