//! Puts the options in steps, in an order that keeps few items half done.
//!
//! It starts from the items as written and from their distances to a far end. Moving each item to
//! the mean of its options (Aloul, Markov and Sakallah, 2003) then turns the front until it crosses
//! the problem where that is narrowest.

use exacta_matrix::{Item, ItemId, OptionId, Problem};

/// Each step holds options of which a solution has at most one. Gives the work too, which stays
/// near `budget` and below that of the sweep.
pub fn steps(problem: &Problem, budget: u64) -> (Vec<Vec<OptionId>>, u64) {
    const MOST_ROUNDS: u32 = 256;
    let pass =
        (problem.entry_count() + 4 * problem.option_count() + 8 * problem.items().len()) as u64;
    let written: Vec<f64> = (0..problem.items().len()).map(|item| item as f64).collect();
    let mut best = in_order(problem, &written);
    let (mut least, mut work) = (guess_work(problem, &best), 30 * pass);
    let mut starts = vec![written];
    let mut rounds = 0;
    while rounds <= MOST_ROUNDS
        && ((work + u64::from(rounds + 20) * 6 * pass) as f64) < (least / 4.0).min(budget as f64)
    {
        if starts.len() == 1 {
            starts.push(distances(problem));
        }
        for places in &mut starts {
            (0..rounds).for_each(|_| smooth(problem, places));
            let steps = in_order(problem, &with_wide_items_last(problem, places));
            let guess = guess_work(problem, &steps);
            // The guess is rough, and an author's order is usually a good one.
            if guess < 0.7 * least {
                (best, least) = (steps, guess);
            }
            work += u64::from(rounds + 10) * 4 * pass;
        }
        rounds = (2 * rounds).max(1);
    }
    (best, work)
}

/// An option goes with the first of its items that takes only one, or else stands alone.
fn in_order(problem: &Problem, places: &[f64]) -> Vec<Vec<OptionId>> {
    let mut items: Vec<usize> = (0..places.len()).collect();
    items.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
    let mut ranks = vec![0; places.len()];
    items.iter().enumerate().for_each(|(rank, &item)| ranks[item] = rank);
    let mut led = vec![Vec::new(); places.len()];
    for (option, entries) in problem.options() {
        let key = |item: ItemId| {
            (
                problem.item(item) != Item::ONCE,
                !problem.item(item).is_primary(),
                ranks[item as usize],
            )
        };
        entries
            .iter()
            .map(|entry| key(entry.item))
            .min()
            .into_iter()
            .for_each(|(.., rank)| led[rank].push(option));
    }
    let mut steps = Vec::new();
    for (options, item) in led.into_iter().zip(items).filter(|(options, _)| !options.is_empty()) {
        if problem.item(item as ItemId).max() == 1 {
            steps.push(options);
        } else {
            steps.extend(options.into_iter().map(|option| vec![option]));
        }
    }
    steps
}

/// Takes an item to be the more in doubt, the nearer it is to having half its options behind it.
fn guess_work(problem: &Problem, steps: &[Vec<OptionId>]) -> f64 {
    let (counts, mut passed) = (problem.option_counts(), vec![0; problem.items().len()]);
    let (mut doubts, mut bits, mut work) = (vec![0.0; counts.len()], 0.0, 0.0);
    for step in steps {
        work += (100 + step.len()) as f64 * f64::exp2(f64::min(bits, 900.0));
        let items = || {
            step.iter().flat_map(|&option| problem.option(option)).map(|entry| entry.item as usize)
        };
        items().for_each(|item| passed[item] += 1);
        for item in items() {
            let share = f64::from(passed[item]) / f64::from(counts[item]);
            let doubt = (4.0 * share * (1.0 - share)).sqrt();
            bits += doubt - std::mem::replace(&mut doubts[item], doubt);
        }
    }
    work
}

/// Calls `visit` with each entry's item and the mean place of its option.
fn centres(problem: &Problem, places: &[f64], mut visit: impl FnMut(usize, f64)) {
    for (_, entries) in problem.options() {
        let centre = entries.iter().map(|entry| places[entry.item as usize]).sum::<f64>()
            / entries.len() as f64;
        entries.iter().for_each(|entry| visit(entry.item as usize, centre));
    }
}

fn smooth(problem: &Problem, places: &mut [f64]) {
    let mut sums = vec![(0.0, 0.0); places.len()];
    centres(problem, places, |item, centre| {
        sums[item] = (sums[item].0 + centre, sums[item].1 + 1.0)
    });
    places
        .iter_mut()
        .zip(sums)
        .for_each(|(place, (sum, count))| *place = sum / f64::max(count, 1.0));
    let mean = places.iter().sum::<f64>() / places.len() as f64;
    let scale =
        places.iter().fold(f64::MIN_POSITIVE, |scale, place| scale.max((place - mean).abs()));
    places.iter_mut().for_each(|place| *place = (*place - mean) / scale);
}

/// An item whose options lie all over, such as a piece on a board, should lead none of them.
fn with_wide_items_last(problem: &Problem, places: &[f64]) -> Vec<f64> {
    let mut ranges = vec![(f64::MAX, f64::MIN); places.len()];
    centres(problem, places, |item, centre| {
        ranges[item] = (ranges[item].0.min(centre), ranges[item].1.max(centre))
    });
    let mut widths: Vec<f64> = ranges.iter().map(|(low, high)| high - low).collect();
    let usual = *widths.select_nth_unstable_by(places.len() / 2, f64::total_cmp).1;
    let whole = ranges
        .iter()
        .fold((f64::MAX, f64::MIN), |whole, range| (whole.0.min(range.0), whole.1.max(range.1)));
    let wide = (1.5 * usual).max(0.7 * (whole.1 - whole.0));
    places
        .iter()
        .zip(ranges)
        .map(|(&place, (low, high))| if high - low > wide { f64::MAX } else { place })
        .collect()
}

/// The order in which a breadth-first search meets the items, from the last that another one met.
fn distances(problem: &Problem) -> Vec<f64> {
    let mut columns = vec![Vec::new(); problem.items().len()];
    for (option, entries) in problem.options() {
        entries.iter().for_each(|entry| columns[entry.item as usize].push(option));
    }
    let search = |starts: &mut dyn Iterator<Item = usize>| {
        let (mut order, mut is_met) = (Vec::new(), vec![false; columns.len()]);
        let mut is_used = vec![false; problem.option_count()];
        for start in starts {
            let mut next = order.len();
            order.extend((!std::mem::replace(&mut is_met[start], true)).then_some(start));
            while let Some(&item) = order.get(next) {
                let options = columns[item]
                    .iter()
                    .filter(|&&option| !std::mem::replace(&mut is_used[option as usize], true));
                let items = options
                    .flat_map(|&option| problem.option(option))
                    .map(|entry| entry.item as usize);
                order.extend(items.filter(|&item| !std::mem::replace(&mut is_met[item], true)));
                next += 1;
            }
        }
        order
    };
    let order = search(&mut search(&mut (0..columns.len())).into_iter().rev());
    let mut places = vec![0.0; columns.len()];
    order.into_iter().enumerate().for_each(|(place, item)| places[item] = place as f64);
    places
}
