//! The binary operators, but for `and` and `or`.

use exacta_diagnostic::Code;
use exacta_geometry::Grid;
use exacta_matrix::{Entry, MAX_WEIGHT};
use exacta_parser::ast::Operator;
use itertools::{EitherOrBoth, Itertools};

use super::{Body, Collector, Kind, MapCollector, Value, within_size};
use crate::fault::{Fallible, Fault};

impl Value {
    /// Applies a comparison.
    #[inline(always)]
    pub fn test(&self, operator: Operator, right: &Self) -> Fallible<bool> {
        match operator {
            Operator::In => self.is_in(right),
            Operator::NotIn => self.is_in(right).map(|found| !found),
            Operator::Equal => Ok(self.compare(right)?.is_eq()),
            Operator::NotEqual => Ok(self.compare(right)?.is_ne()),
            _ if matches!(self.body(), Some(Body::Set(_) | Body::Map(_))) => {
                Err(unordered(self, operator))
            }
            Operator::Less => Ok(self.compare(right)?.is_lt()),
            Operator::LessOrEqual => Ok(self.compare(right)?.is_le()),
            Operator::Greater => Ok(self.compare(right)?.is_gt()),
            _ => Ok(self.compare(right)?.is_ge()),
        }
    }

    /// Applies any other operator.
    #[inline(always)]
    pub fn apply(&self, operator: Operator, right: &Self) -> Fallible<Self> {
        if let (&Self::Int(a), &Self::Int(b)) = (self, right)
            && let Some(number) = arithmetic(a, operator, b)
        {
            return Ok(Self::Int(number));
        }
        self.combine(operator, right)
    }

    pub fn negate(&self) -> Fallible<Self> {
        match self {
            Self::Int(number) => {
                number.checked_neg().map(Self::Int).ok_or_else(|| overflow("this number"))
            }
            _ if self.kind() == Kind::Tuple => self.combine(Operator::Multiply, &Self::Int(-1)),
            _ => Err(Fault::expected("an integer", self)),
        }
    }

    fn combine(&self, operator: Operator, right: &Self) -> Fallible<Self> {
        use Operator::{Add, Intersect, Multiply, Range, Subtract, Union};
        let each = |tuple: &Self, apply: &dyn Fn(&Self) -> Fallible<Self>| {
            Self::tuple(&tuple.members()?.iter().map(apply).collect::<Fallible<Vec<_>>>()?)
        };
        match (self.kind(), operator, right.kind()) {
            (_, Range, _) => {
                let (first, length) = range(self, right)?;
                within_size(length as f64)?;
                Self::list((0..length).map(|step| Self::Int(first + step as i64)))
            }
            (Kind::Integer, _, Kind::Integer) if !matches!(operator, Union | Intersect) => {
                Err(undefined(self.int()?, operator, right.int()?))
            }
            (Kind::Tuple, Add | Subtract, Kind::Tuple) => self.by_coordinate(operator, right),
            (Kind::Tuple, Multiply, Kind::Integer) => {
                each(self, &|part| part.apply(Multiply, right))
            }
            (Kind::Set, Add, Kind::Tuple) => {
                Collector::try_of(self.members()?.iter().map(|cell| cell.apply(Add, right)))?.set()
            }
            (Kind::Item | Kind::Weighted, Multiply, Kind::Integer) => self.weighted(right.int()?),
            (Kind::List, Multiply, Kind::Integer)
                if self
                    .members()?
                    .iter()
                    .all(|member| matches!(member.kind(), Kind::Item | Kind::Weighted)) =>
            {
                Collector::try_of(self.members()?.iter().map(|item| item.apply(Multiply, right)))?
                    .list()
            }
            (Kind::Integer, Multiply, Kind::Tuple | Kind::Item | Kind::Weighted) => {
                right.combine(Multiply, self)
            }
            (Kind::List, Add, Kind::List) => {
                Self::list(self.members()?.iter().chain(&*right.members()?).cloned())
            }
            (Kind::Text, Add, Kind::Text) => {
                Self::checked_text(&(self.text()?.into_owned() + &right.text()?))
            }
            (Kind::Set, Union | Intersect | Subtract, Kind::Set) => {
                merge(&self.members()?, operator, &right.members()?)
            }
            (Kind::Map, Union, Kind::Map) => {
                let pairs = [self, right].into_iter().filter_map(Self::as_map).flatten();
                MapCollector::of(pairs.map(|(key, value)| Ok((key.clone(), value.clone()))))
            }
            _ => Err(mismatch(self, operator, right)),
        }
    }

    fn weighted(&self, times: i64) -> Fallible<Self> {
        let entry = match (self, self.body()) {
            (&Self::Item(item), _) => Entry::plain(item as u32),
            (_, Some(Body::Weighted(entry))) => *entry,
            _ => return Err(Fault::expected("an item", self)),
        };
        let weight = times.saturating_mul(entry.weight() as i64);
        match u64::try_from(weight).ok().and_then(|weight| Entry::weighted(entry.item, weight)) {
            Some(entry) if entry.weight() == 1 => Ok(Self::Item(entry.item.into())),
            Some(entry) => Self::of_weighted(entry),
            None => Err(Fault::new(
                Code::BadWeight,
                format!("a weight is from 1 to {MAX_WEIGHT}, and this is {weight}"),
            )
            .help(if weight == 0 {
                "leave the entry out, as in `if w > 0 then [hours * w] else []`"
            } else {
                "choose a unit in which every weight is in that range"
            })),
        }
    }

    fn by_coordinate(&self, operator: Operator, right: &Self) -> Fallible<Self> {
        let (a, b) = (self.members()?, right.members()?);
        // A step of two numbers moves a cell on any flat grid, and keeps the grid's name.
        let kept = usize::from(self.is_tagged_cell() && b.len() == 2);
        if a.len() != b.len() + kept {
            let message = format!("the tuples {self} and {right} have different lengths");
            return Err(Fault::new(Code::BadValue, message)
                .help("tuples are added coordinate by coordinate; join lists instead"));
        }
        let number = |(a, b): (&Self, &Self)| {
            if a.kind() == Kind::Text { a.int().map(Self::Int) } else { a.apply(operator, b) }
        };
        let parts = a.iter().zip(b.iter()).map(number).chain(a[b.len()..].iter().cloned().map(Ok));
        Self::tuple(&parts.collect::<Fallible<Vec<_>>>()?)
    }
}

/// The first number of `first..last`, and how many there are.
#[inline]
pub fn range(first: &Value, last: &Value) -> Fallible<(i64, u64)> {
    let (first, last) =
        (first.int().map_err(|fault| fault.on(0))?, last.int().map_err(|fault| fault.on(1))?);
    Ok((first, if last < first { 0 } else { last.abs_diff(first).saturating_add(1) }))
}

#[inline(always)]
fn arithmetic(a: i64, operator: Operator, b: i64) -> Option<i64> {
    let rounds_down = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => Some(a.checked_div(b)? - i64::from(rounds_down(a % b))),
        Operator::Remainder if b != 0 => {
            Some(a.wrapping_rem(b)).map(|rest| if rounds_down(rest) { rest + b } else { rest })
        }
        // Past 64, only the parity of the exponent can matter.
        Operator::Power if b >= 0 => a.checked_pow(b.min(64 + b % 2) as u32),
        _ => None,
    }
}

fn merge(a: &[Value], operator: Operator, b: &[Value]) -> Fallible<Value> {
    if let (Some(a), Some(b)) = (a.first(), b.first()) {
        a.compare(b)?;
    }
    let all = |values: &[Value], grid| {
        !values.is_empty()
            && values.iter().all(|value| value.as_cell().is_some_and(|cell| cell.0 == grid))
    };
    let is_flat = |values: &[Value]| matches!(values.first(), Some(Value::Pair(_)));
    let (flat, solid) = if is_flat(a) { (a, b) } else { (b, a) };
    if operator != Operator::Union
        && is_flat(a) != is_flat(b)
        && all(solid, Grid::Cube)
        && all(flat, Grid::Square)
    {
        let fault =
            Fault::new(Code::WrongKind, "a flat shape and a solid one have no cell in common");
        return Err(fault.help("give the flat one a layer: `set([(r, c, 1) for (r, c) in cells])`"));
    }
    // A piece is often met with a whole board, which a merge would walk for every piece.
    let within = |few: &[Value], many: &[Value], wanted| {
        Collector::of(
            few.iter().filter(|value| many.binary_search(value).is_ok() == wanted).cloned(),
        )
    };
    match operator {
        Operator::Subtract => within(a, b, false),
        Operator::Intersect if a.len() <= b.len() => within(a, b, true),
        Operator::Intersect => within(b, a, true),
        _ => {
            Collector::of(a.iter().merge_join_by(b, Ord::cmp).map(EitherOrBoth::into_left).cloned())
        }
    }?
    .ascending_set()
}

#[cold]
pub fn overflow(what: &str) -> Fault {
    Fault::new(Code::Arithmetic, format!("{what} does not fit in 64 bits"))
        .label("too large")
        .help(format!("integers go from {} to {}", i64::MIN, i64::MAX))
}

#[cold]
fn undefined(a: i64, operator: Operator, b: i64) -> Fault {
    let sum = format!("{a} {} {b}", operator.symbol());
    let fault = |why: &str| {
        Fault::new(Code::Arithmetic, format!("{sum} {why}")).label(format!("this is {b}")).on(1)
    };
    match operator {
        Operator::Divide | Operator::Remainder if b == 0 => {
            fault("divides by zero").help("leave this case out with an `if`")
        }
        Operator::Power if b < 0 => fault("is not an integer").help("an exponent is at least 0"),
        _ => overflow(&sum),
    }
}

#[cold]
fn unordered(left: &Value, operator: Operator) -> Fault {
    Fault::new(
        Code::WrongKind,
        format!("`{}` does not apply to {}", operator.symbol(), left.kind().name()),
    )
    .help("`a & b == a` tests for a subset, and `len(a) < len(b)` compares sizes")
}

#[cold]
fn mismatch(left: &Value, operator: Operator, right: &Value) -> Fault {
    let kinds = [left.kind(), right.kind()];
    let help = match operator {
        _ if kinds.contains(&Kind::Colored) => {
            "only a primary item takes a weight, and only a secondary one a colour"
        }
        _ if kinds.contains(&Kind::Text) && kinds.contains(&Kind::Integer) => {
            "`int(…)` turns text into a number, and `\"{x}\"` a number into text"
        }
        _ if kinds.contains(&Kind::Item) => "an item is not a number; put a comma between entries",
        Operator::Union | Operator::Intersect
            if kinds.contains(&Kind::Boolean) || kinds == [Kind::Integer; 2] =>
        {
            "between conditions, write `or` and `and`"
        }
        Operator::Add if kinds.contains(&Kind::Set) => {
            "`|` unites two sets, and `+` joins two lists"
        }
        Operator::Union | Operator::Intersect | Operator::Subtract
            if kinds.contains(&Kind::List) || kinds.contains(&Kind::Set) =>
        {
            "this works on two sets; make one with `set([…])`"
        }
        Operator::Add if kinds.contains(&Kind::List) => {
            "`+` joins two lists; write one value as `[x]`"
        }
        _ => "arithmetic works on integers, and `+` and `-` on tuples of them",
    };
    let message = format!(
        "`{}` does not apply to {} and {}",
        operator.symbol(),
        left.described(),
        right.described()
    );
    Fault::new(Code::WrongKind, message)
        .label(format!("{} and {}", kinds[0].name(), kinds[1].name()))
        .help(help)
}
