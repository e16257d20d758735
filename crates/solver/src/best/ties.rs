//! The best solutions as those of a problem without costs, which a count can take short cuts on.

use exacta_matrix::{Builder, Entry, Item, OptionId, Problem};

/// With one more item, on which each option weighs what it costs. `None` unless the costs have one
/// sign and fit in weights.
pub fn costing_exactly(problem: &Problem, costs: &[i128], total: i128) -> Option<Problem> {
    let sign = if costs.iter().any(|&cost| cost < 0) { -1 } else { 1 };
    let (mut builder, total) = (Builder::with_items_of(problem), u64::try_from(sign * total).ok()?);
    let item = builder.add_item(Item::Primary { min: total, max: total }).ok()?;
    for option in 0..problem.option_count() as OptionId {
        let weight = u64::try_from(sign * costs[option as usize]).ok()?;
        let price = if weight == 0 { None } else { Some(Entry::weighted(item, weight)?) };
        match problem.option(option) {
            [] => builder.skip_option(),
            entries => builder.add_option(&[entries, price.as_slice()].concat()),
        }
        .ok()?;
    }
    Some(builder.finish())
}
