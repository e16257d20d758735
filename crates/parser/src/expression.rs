use std::iter::Peekable;

use exacta_diagnostic::{Code, Diagnostic};
use pest::iterators::Pairs;

use crate::ast::{Argument, Expr, ExprKind as Kind, Operator};
use crate::statement::pairs;
use crate::tree::{Built, Pair, Rule, TreeBuilder, child, children};

const NOT_RANK: u8 = 3;
const SIGN_RANK: u8 = 10;

type Parts<'a> = Peekable<Pairs<'a, Rule>>;

impl TreeBuilder {
    /// The expressions directly inside `owner`.
    pub fn exprs(&mut self, owner: &Pair) -> Built<Vec<Expr>> {
        children(owner, Rule::expr).map(|pair| self.expr(pair)).collect()
    }

    pub fn expr(&mut self, pair: Pair) -> Built<Expr> {
        let left = self.operation(child(&pair, Rule::operation))?;
        let Some(color) = children(&pair, Rule::operation).nth(1) else { return Ok(left) };
        let color = self.operation(color)?;
        Ok(Expr { span: left.span.to(color.span), kind: Kind::Color(Box::new([left, color])) })
    }

    fn operation(&mut self, pair: Pair) -> Built<Expr> {
        self.nested(self.start(&pair), |builder| {
            builder.ranked(&mut pair.into_inner().peekable(), 0)
        })
    }

    /// Reads on while the operators have at least the rank `lowest`.
    fn ranked(&mut self, parts: &mut Parts, lowest: u8) -> Built<Expr> {
        let mut left = self.operand(parts)?;
        while let Some(rank) =
            next_operator(parts).map(Operator::rank).filter(|&rank| rank >= lowest)
        {
            let mut rest = Vec::new();
            let mut span = left.span;
            while let Some(operator) =
                next_operator(parts).filter(|operator| operator.rank() == rank)
            {
                let at = self.start(&parts.next().expect("just seen"));
                // `**` groups from the right.
                let inner = rank + u8::from(operator != Operator::Power);
                let right = self.nested(at, |builder| builder.ranked(parts, inner))?;
                span = span.to(right.span);
                rest.push((operator, right));
            }
            left = Expr { kind: Kind::Chain(Box::new(left), rest), span };
        }
        Ok(left)
    }

    fn operand(&mut self, parts: &mut Parts) -> Built<Expr> {
        let first = parts.next().expect("the grammar has an operand here");
        let start = self.start(&first);
        if first.as_rule() == Rule::prefix {
            let (kind, rank): (fn(_) -> _, _) = if first.as_str() == "-" {
                (Kind::Negate, SIGN_RANK)
            } else {
                (Kind::Not, NOT_RANK)
            };
            let operand = self.nested(start, |builder| builder.ranked(parts, rank))?;
            return Ok(Expr { span: start.to(operand.span), kind: kind(Box::new(operand)) });
        }
        let mut expr = match parts.next_if(|part| part.as_rule() == Rule::arguments) {
            Some(arguments) => {
                let span = start.to(self.span(&arguments));
                let arguments =
                    children(&arguments, Rule::argument).map(|argument| self.argument(&argument));
                let arguments = arguments.collect::<Built<_>>()?;
                Expr { kind: Kind::Call(self.name(&first), arguments), span }
            }
            None => self.atom(first)?,
        };
        let depth = self.depth;
        while let Some(subscripts) = parts.next_if(|part| part.as_rule() == Rule::subscripts) {
            self.deepen(self.start(&subscripts))?;
            let span = start.to(self.span(&subscripts));
            expr = Expr { kind: Kind::Index(Box::new(expr), self.exprs(&subscripts)?), span };
        }
        self.depth = depth;
        Ok(expr)
    }

    fn argument(&mut self, pair: &Pair) -> Built<Argument> {
        let name = children(pair, Rule::name).next().map(|name| self.name(&name));
        Ok(Argument { name, value: self.expr(child(pair, Rule::expr))? })
    }

    pub fn atom(&mut self, pair: Pair) -> Built<Expr> {
        let span = self.span(&pair);
        let has = |rule| children(&pair, rule).next().is_some();
        let mut exprs = self.exprs(&pair)?;
        let kind = match pair.as_rule() {
            Rule::integer => {
                Kind::Integer(pair.as_str().replace('_', "").parse().map_err(|_| {
                    Diagnostic::new(Code::Arithmetic, "this number does not fit in 64 bits")
                        .label(span, "too large")
                        .help(format!("the largest integer is {}", i64::MAX))
                })?)
            }
            Rule::boolean => Kind::Boolean(pair.as_str() == "true"),
            Rule::name => Kind::Name(pair.as_str().into()),
            Rule::long_text => Kind::Text(dedent(&pair.as_str()[3..pair.as_str().len() - 3])),
            Rule::text => self.text(&pair)?,
            Rule::choice => {
                exprs.push(self.operation(child(&pair, Rule::operation))?);
                Kind::If(exprs.try_into().expect("the grammar has three parts"))
            }
            Rule::parens if exprs.len() == 1 && !has(Rule::comma) => exprs.remove(0).kind,
            Rule::parens => Kind::Tuple(exprs),
            Rule::list if has(Rule::clauses) => {
                Kind::ListFor(Box::new(exprs.remove(0)), self.clauses(&pair)?)
            }
            Rule::list => Kind::List(exprs),
            _ if has(Rule::clauses) => {
                Kind::MapFor(Box::new(pairs(exprs).remove(0)), self.clauses(&pair)?)
            }
            _ => Kind::Map(pairs(exprs)),
        };
        Ok(Expr { kind, span })
    }

    fn text(&mut self, pair: &Pair) -> Built<Kind> {
        let span = self.span(pair);
        let mut parts = Vec::new();
        let mut text = String::new();
        for part in pair.clone().into_inner() {
            match (part.as_rule(), part.as_str()) {
                (Rule::characters, characters) => text += characters,
                (Rule::escape, "\\n") => text.push('\n'),
                (Rule::escape, "\\t") => text.push('\t'),
                (Rule::escape, escape) => text += &escape[1..],
                (Rule::insert, _) => {
                    parts.push(Expr { kind: Kind::Text(std::mem::take(&mut text)), span });
                    parts.push(self.expr(child(&part, Rule::expr))?);
                }
                _ => {}
            }
        }
        if parts.is_empty() {
            return Ok(Kind::Text(text));
        }
        parts.push(Expr { kind: Kind::Text(text), span });
        Ok(Kind::Template(parts))
    }
}

fn next_operator(parts: &mut Parts) -> Option<Operator> {
    let symbol = parts.peek()?.as_str();
    let symbol = if symbol.starts_with("not") { "not in" } else { symbol };
    Operator::ALL.iter().copied().find(|operator| operator.symbol() == symbol)
}

/// Drops the first and last line break of a long text, and the indent that its lines share.
fn dedent(raw: &str) -> String {
    let mut lines: Vec<&str> = raw.split('\n').collect();
    let blank = |line: &str| line.trim().is_empty();
    if lines.len() > 1 {
        lines.pop_if(|last| blank(last));
        lines.drain(..usize::from(blank(lines[0])));
    }
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !blank(line)).map(indent).min().unwrap_or(0);
    lines.iter().map(|line| &line[common.min(indent(line))..]).collect::<Vec<_>>().join("\n")
}
