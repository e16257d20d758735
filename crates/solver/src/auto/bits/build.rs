//! Makes the outermost table from the entries of the live options.

use exacta_matrix::{ItemId, OptionId};

use super::Tables;
use super::words::{self, row, row_mut};
use crate::auto::matrix::{Matrix, Quota};

const ABSENT: u32 = u32::MAX;

/// For each slot of a live option, what an option with that slot does.
#[derive(Default)]
pub struct Slots {
    /// For each slot of the matrix, its position in `present`.
    positions: Vec<u32>,
    present: Vec<Slot>,
    /// The options that have the slot or, for a colour, that have its item in another way.
    masks: Vec<u64>,
}

struct Slot {
    id: u32,
    item: ItemId,
    /// Whether one option with this slot rules out its mask.
    kills: bool,
    /// The table's number for the item.
    column: u32,
    /// The number that have it. An item that has a column has no colours.
    options: u32,
}

impl Slots {
    pub fn held_words(&self) -> usize {
        self.masks.capacity() + self.positions.capacity()
    }

    /// Writes the options that `option` rules out, and the table's items that it has.
    #[inline(always)]
    pub fn effect(&self, matrix: &Matrix, option: OptionId, kills: &mut [u64], covers: &mut [u64]) {
        kills.fill(0);
        covers.fill(0);
        for &id in matrix.slots(option) {
            let position = self.positions[id as usize] as usize;
            let slot = &self.present[position];
            if slot.kills {
                let mask = row(&self.masks, position, kills.len());
                for (word, mask) in kills.iter_mut().zip(mask) {
                    *word |= mask;
                }
            }
            if slot.column != ABSENT {
                words::set(covers, slot.column as usize);
            }
        }
    }

    /// The table's items that an option has.
    #[inline(always)]
    pub fn columns(&self, matrix: &Matrix, option: OptionId) -> impl Iterator<Item = u32> {
        let column = |&id: &u32| self.present[self.positions[id as usize] as usize].column;
        matrix.slots(option).iter().map(column).filter(|&column| column != ABSENT)
    }

    #[inline(always)]
    fn add(&mut self, id: u32, item: ItemId, quotas: &[Quota]) {
        self.positions[id as usize] = self.present.len() as u32;
        self.present.push(Slot {
            id,
            item,
            kills: quotas[item as usize].room == 1,
            column: ABSENT,
            options: 0,
        });
    }

    #[inline(never)]
    fn add_late(&mut self, id: u32, matrix: &Matrix, quotas: &[Quota], words: usize) {
        let item = matrix.item_of(id);
        if item != id && self.positions[item as usize] == ABSENT {
            self.add(item, item, quotas);
        }
        self.add(id, item, quotas);
        self.masks.resize(self.present.len() * words, 0);
    }

    fn collect(
        &mut self,
        matrix: &Matrix,
        options: &[OptionId],
        needy: impl Iterator<Item = ItemId>,
        quotas: &[Quota],
        words: usize,
    ) {
        self.present.drain(..).for_each(|slot| self.positions[slot.id as usize] = ABSENT);
        self.positions.resize(matrix.slot_count, ABSENT);
        needy.for_each(|item| self.add(item, item, quotas));
        self.masks.clear();
        self.masks.resize(self.present.len() * words, 0);
        for (index, &option) in options.iter().enumerate() {
            let (word, bit) = (index / 64, 1 << (index % 64));
            for &id in matrix.slots(option) {
                if self.positions[id as usize] == ABSENT {
                    self.add_late(id, matrix, quotas, words);
                }
                let position = self.positions[id as usize] as usize;
                self.masks[position * words + word] |= bit;
                self.present[position].options += 1;
            }
        }
        // An item's mask gains those of its colours, and each of those then becomes the rest of it.
        for gathers in [true, false].into_iter().filter(|_| matrix.has_colors()) {
            for (own, slot) in
                self.present.iter().enumerate().filter(|(_, slot)| slot.id != slot.item)
            {
                let whole = self.positions[slot.item as usize] as usize;
                let (to, from) = if gathers { (whole, own) } else { (own, whole) };
                (0..words).for_each(|word| {
                    self.masks[to * words + word] ^= self.masks[from * words + word]
                });
            }
        }
    }
}

impl Tables {
    /// Starts the first table from ascending `options` and from `items`, which include all that
    /// need an option. Gives the work that it took.
    pub fn build(
        &mut self,
        matrix: &Matrix,
        options: Vec<OptionId>,
        items: impl Iterator<Item = ItemId>,
        quotas: &[Quota],
    ) -> u64 {
        self.push();
        let (table, slots) = (&mut self.tables[0], &mut self.slots);
        let words = words::width(options.len());
        slots.collect(
            matrix,
            &options,
            items.filter(|&item| quotas[item as usize].need > 0),
            quotas,
            words,
        );

        let mut kept = Vec::with_capacity(slots.present.len());
        for (position, slot) in
            slots.present.iter().enumerate().filter(|(_, slot)| slot.id == slot.item)
        {
            let quota = quotas[slot.item as usize];
            let heaviest =
                matrix.heaviest.get(slot.item as usize).map_or(1, |&weight| weight.into());
            let counts = quota.counts(heaviest * u64::from(slot.options));
            if quota.need > 0 || counts {
                kept.push((slot.item, position, counts));
            }
        }
        kept.sort_unstable();
        table.options = options;
        table.resize(kept.len(), self.cache_words);
        for (column, &(item, position, counts)) in kept.iter().enumerate() {
            slots.present[position].column = column as u32;
            row_mut(&mut table.columns, column, words).copy_from_slice(row(
                &slots.masks,
                position,
                words,
            ));
            table.add_item(item, quotas[item as usize], counts);
            if counts && !matrix.heaviest.is_empty() {
                let weight = |option: usize| {
                    let entries = matrix.problem.option(table.options[option]).iter();
                    let own = entries.filter(|entry| entry.item == item);
                    (option as u32, own.map(|entry| entry.weight() as u32).sum())
                };
                table.weigh_last(words::ones(table.column(column)).map(weight).collect());
            }
        }
        let lengths = kept.iter().map(|&(_, position, _)| slots.present[position].options as usize);
        table.consider_tally(self.tally_ratio, lengths, slots, matrix);
        table.reset_root();
        (60 * table.options.len() + 2 * slots.masks.len()) as u64
    }
}
