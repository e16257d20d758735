use itertools::Itertools;

use super::{Builtin, Call, builtin, size};
use crate::fault::Fallible;
use crate::value::{Collector, Value, within_size};

pub const ALL: &[Builtin] = &[
    builtin("cartesian(xs, …)", "every tuple of one member from each collection", |call| {
        let lists = call.all_members()?;
        let count = lists.iter().map(|list| list.len() as f64).product();
        tuples(count, lists.len(), || {
            lists.iter().map(|list| list.iter().cloned()).multi_cartesian_product()
        })
    }),
    builtin(
        "permutations(xs, k = len(xs))",
        "every tuple of `k` members from different positions",
        |call| {
            let xs = call.members(0)?;
            let k = call.optional(1, size)?.unwrap_or(xs.len());
            tuples(choices(xs.len(), k, |_| 1.0), k, || xs.iter().cloned().permutations(k))
        },
    ),
    builtin(
        "combinations(xs, k)",
        "every tuple of `k` members that keeps the order of `xs`",
        |call| {
            let (xs, k) = (call.members(0)?, call.get(1, size)?);
            let fewer = xs.len().checked_sub(k).map_or(k, |others| others.min(k));
            tuples(choices(xs.len(), fewer, |step| step + 1.0), k, || {
                xs.iter().cloned().combinations(k)
            })
        },
    ),
    builtin("sequences(xs, k)", "every tuple of `k` members, repeats allowed", |call| {
        let (xs, k) = (call.members(0)?, call.get(1, size)?);
        tuples((xs.len() as f64).powf(k as f64), k, || {
            itertools::repeat_n(xs.iter().cloned(), k).multi_cartesian_product()
        })
    }),
    builtin("subsets(xs)", "a list of every subset, the smaller first", subsets),
];

/// The ways to take `k` of `n` in turn, with each turn's ways divided by `orders` of it.
fn choices(n: usize, k: usize, orders: fn(f64) -> f64) -> f64 {
    let turn = |ways: f64, step: usize| (ways * (n - step) as f64 / orders(step as f64)).round();
    if k > n { 0.0 } else { (0..k).fold(1.0, turn) }
}

fn tuples<I: Iterator<Item = Vec<Value>>>(
    count: f64,
    length: usize,
    all: impl FnOnce() -> I,
) -> Fallible<Value> {
    // An infinite count times 0 is not a number.
    if count == 0.0 || count.is_nan() {
        return Value::list([]);
    }
    within_size(count * if length <= 3 { 1.0 } else { 1.0 + length as f64 })?;
    Collector::try_of(all().map(|parts| Value::tuple(&parts)))?.list()
}

fn subsets(call: &mut Call) -> Fallible<Value> {
    let set = Collector::of(call.members(0)?.iter().cloned())?.set()?;
    let members = set.members()?;
    let count = members.len() as f64;
    within_size(count.exp2() * (1.0 + count / 2.0))?;
    Collector::try_of(
        members.iter().cloned().powerset().map(|subset| Collector::of(subset)?.ascending_set()),
    )?
    .list()
}
