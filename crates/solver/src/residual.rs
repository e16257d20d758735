//! What is left of a problem at the root of a task, as a problem of its own.

use exacta_matrix::{Builder, Entry, Item, ItemId, NO_COLOR, OptionId, Problem, UNBOUNDED};
use exacta_symmetry::Orbits;

use crate::auto::Settled;

/// Its solutions, each with the options that the root has taken, are those of the task.
pub struct Residual {
    pub problem: Problem,
    /// The whole problem's number for each option.
    pub origins: Vec<OptionId>,
}

/// What the live options put on one item.
#[derive(Clone, Copy, Default)]
struct Supply {
    weight: u64,
    last: Option<Entry>,
    can_clash: bool,
}

impl Residual {
    /// Leaves out the items that can no longer rule anything out.
    pub fn new(whole: &Problem, root: &Settled) -> Self {
        Self::of(whole, &remaining(whole, root), &mut vec![None; whole.items().len()], &root.live)
    }

    /// The parts that share no item, smallest first. The solutions are all their combinations.
    pub fn parts(whole: &Problem, root: &Settled) -> Vec<Self> {
        Self::several_parts(whole, root).unwrap_or_else(|| {
            Vec::from_iter((!root.live.is_empty()).then(|| Self::new(whole, root)))
        })
    }

    /// The same, unless there are fewer than two.
    pub fn several_parts(whole: &Problem, root: &Settled) -> Option<Vec<Self>> {
        let items = remaining(whole, root);
        let mut linked = Orbits::new(whole.option_count());
        let mut holders = vec![None; items.len()];
        for &option in &root.live {
            for entry in
                whole.option(option).iter().filter(|entry| items[entry.item as usize].is_some())
            {
                linked.join(*holders[entry.item as usize].get_or_insert(option), option);
            }
        }
        root.live.first().filter(|&&first| (linked.size(first) as usize) < root.live.len())?;
        let part = |&option: &OptionId| (linked.size(option), linked.root(option));
        let mut options = root.live.clone();
        options.sort_by_cached_key(part);
        let numbers = &mut vec![None; items.len()];
        Some(
            options
                .chunk_by(|a, b| part(a) == part(b))
                .map(|options| Self::of(whole, &items, numbers, options))
                .collect(),
        )
    }

    fn of(
        whole: &Problem,
        items: &[Option<Item>],
        numbers: &mut [Option<ItemId>],
        options: &[OptionId],
    ) -> Self {
        const FITS: &str = "it is no larger than the whole";
        let mut builder = Builder::default();
        let mut own = Vec::new();
        for entry in options.iter().flat_map(|&option| whole.option(option)) {
            if items[entry.item as usize].is_some()
                && numbers[entry.item as usize].replace(0).is_none()
            {
                own.push(entry.item as usize);
            }
        }
        own.sort_unstable();
        own.into_iter().for_each(|item| {
            numbers[item] = items[item].map(|item| builder.add_item(item).expect(FITS))
        });
        let (mut entries, mut free) = (Vec::new(), None);
        for &option in options {
            entries.clear();
            entries.extend(whole.renumbered(option, numbers));
            if !entries.iter().any(|entry| builder.problem().item(entry.item).is_primary()) {
                entries.push(Entry::plain(
                    *free.get_or_insert_with(|| builder.add_item(Item::FREE).expect(FITS)),
                ));
            }
            builder.add_option(&entries).expect(FITS);
            builder.price_last(whole.cost(option));
        }
        Self { problem: builder.finish(), origins: options.to_vec() }
    }

    /// The options of each item that needs one, in this problem's numbers.
    pub fn choices(&self) -> Vec<Vec<OptionId>> {
        let mut columns = vec![Vec::new(); self.problem.items().len()];
        for (option, entries) in self.problem.options() {
            let needy = entries.iter().filter(|entry| self.problem.item(entry.item).min() > 0);
            needy.for_each(|entry| columns[entry.item as usize].push(option));
        }
        columns.retain(|column| !column.is_empty());
        columns
    }
}

/// Each item with the bounds that are left, unless it no longer matters.
fn remaining(whole: &Problem, root: &Settled) -> Vec<Option<Item>> {
    let supplies = |options: &[OptionId]| {
        let mut supplies = vec![Supply::default(); whole.items().len()];
        for &entry in options.iter().flat_map(|&option| whole.option(option)) {
            let supply = &mut supplies[entry.item as usize];
            supply.weight += entry.weight();
            supply.can_clash |= supply
                .last
                .replace(entry)
                .is_some_and(|last| last != entry || entry.color() == NO_COLOR);
        }
        supplies
    };
    let left = |((&item, taken), live): ((&Item, Supply), Supply)| match item {
        Item::Secondary => live.can_clash.then_some(item),
        Item::Primary { min, max } => {
            let (min, max) = (min.saturating_sub(taken.weight), max - taken.weight);
            Some(Item::Primary { min, max: if max < live.weight { max } else { UNBOUNDED } })
                .filter(|&item| item != Item::FREE)
        }
    };
    whole.items().iter().zip(supplies(&root.taken)).zip(supplies(&root.live)).map(left).collect()
}
