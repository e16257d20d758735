//! Makes the outermost table from the entries of the live options.

use exacta_matrix::{ItemId, NO_COLOR, OptionId};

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
}

impl Slots {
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

    fn position(&mut self, id: u32, item: ItemId, quotas: &[Quota], words: usize) -> usize {
        if self.positions[id as usize] == ABSENT {
            self.positions[id as usize] = self.present.len() as u32;
            self.present.push(Slot {
                id,
                item,
                kills: quotas[item as usize].room == 1,
                column: ABSENT,
            });
            self.masks.resize(self.masks.len() + words, 0);
        }
        self.positions[id as usize] as usize
    }

    fn collect(&mut self, matrix: &Matrix, options: &[OptionId], quotas: &[Quota], words: usize) {
        self.positions.resize(matrix.slot_count, ABSENT);
        self.present.drain(..).for_each(|slot| self.positions[slot.id as usize] = ABSENT);
        self.masks.clear();
        for (bit, &option) in options.iter().enumerate() {
            for (entry, &slot) in matrix.problem.option(option).iter().zip(matrix.slots(option)) {
                let ids = [entry.item, slot];
                for &id in &ids[..1 + usize::from(entry.color() != NO_COLOR)] {
                    let position = self.position(id, entry.item, quotas, words);
                    words::set(row_mut(&mut self.masks, position, words), bit);
                }
            }
        }
        for (position, slot) in
            self.present.iter().enumerate().filter(|(_, slot)| slot.id != slot.item)
        {
            let whole = self.positions[slot.item as usize] as usize;
            for word in 0..words {
                self.masks[position * words + word] ^= self.masks[whole * words + word];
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
        slots.collect(matrix, &options, quotas, words);
        for item in items.filter(|&item| quotas[item as usize].need > 0) {
            slots.position(item, item, quotas, words);
        }

        let mut kept = Vec::new();
        for (position, slot) in
            slots.present.iter().enumerate().filter(|(_, slot)| slot.id == slot.item)
        {
            let quota = quotas[slot.item as usize];
            let heaviest =
                matrix.heaviest.get(slot.item as usize).map_or(1, |&weight| weight.into());
            let counts = quota
                .counts(heaviest * u64::from(words::count(row(&slots.masks, position, words))));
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
        table.consider_tally(self.tally_ratio);
        table.reset_root();
        (60 * table.options.len() + 2 * slots.masks.len()) as u64
    }
}
