//! An option's *effect* is the options that it rules out, itself among them, followed by its items.
//!
//! Most tables are left after a few of their options have been tried, so an effect is made when it
//! is first needed: from the next table out, or in the outermost from the option's entries.

use fearless_simd::Simd;

use super::build::Slots;
use super::table::{Table, grow};
use super::words::{self, row, row_mut};
use crate::auto::cpu::apart;
use crate::auto::matrix::Matrix;

/// A direct-mapped cache, since all the effects of a wide table would take quadratic memory.
#[derive(Default)]
pub struct Cache {
    /// The option in each place. Their number is a power of two.
    tags: Vec<u32>,
    effects: Vec<u64>,
}

impl Cache {
    #[inline(always)]
    pub fn reset(&mut self, options: usize, length: usize, most_words: usize) {
        let mut places = options.next_power_of_two();
        while places > 1 && places * length > most_words {
            places /= 2;
        }
        self.tags.clear();
        self.tags.resize(places, u32::MAX);
        grow(&mut self.effects, places * length);
    }

    pub fn held_words(&self) -> usize {
        self.effects.len()
    }

    /// The effect in `place`, which is `length` words long.
    #[inline(always)]
    pub fn get(&self, place: usize, length: usize) -> &[u64] {
        row(&self.effects, place, length)
    }
}

/// Where a table's effects come from.
pub struct Outer<'a> {
    pub tables: &'a mut [Table],
    pub slots: &'a Slots,
    pub matrix: &'a Matrix,
}

impl Table {
    /// What a fetch is charged besides its counted misses. Only the outermost table has others, and
    /// those matter only if its cache cannot hold every effect.
    #[inline(always)]
    pub fn miss_work(&self, is_outermost: bool) -> u64 {
        u64::from(is_outermost && self.effects.tags.len() < self.options.len())
            * 6
            * self.words as u64
    }

    /// Brings an option's effect into the cache, and gives its place there.
    #[inline(always)]
    pub fn fetch<S: Simd>(
        &mut self,
        simd: S,
        outer: &mut Outer,
        option: usize,
        work: &mut u64,
    ) -> usize {
        let place = option & (self.effects.tags.len() - 1);
        if self.effects.tags[place] != option as u32 {
            *work += apart(
                simd,
                #[inline(always)]
                || self.make_effect(simd, outer, option, place),
            );
        }
        place
    }

    #[inline(always)]
    fn make_effect<S: Simd>(
        &mut self,
        simd: S,
        outer: &mut Outer,
        option: usize,
        place: usize,
    ) -> u64 {
        self.effects.tags[place] = option as u32;
        let effect = row_mut(&mut self.effects.effects, place, self.words + self.item_words);
        let (kills, covers) = effect.split_at_mut(self.words);
        let Some((parent, tables)) = outer.tables.split_last_mut() else {
            outer.slots.effect(outer.matrix, self.options[option], kills, covers);
            words::set(kills, option);
            // This cache outlives the search. Counting its misses would let one search steer the next.
            return 0;
        };
        let mut work = 30 + 3 * parent.words as u64 + parent.miss_work(tables.is_empty());
        let outer = &mut Outer { tables, slots: outer.slots, matrix: outer.matrix };
        let place = parent.fetch(simd, outer, self.packing.origins[option] as usize, &mut work);
        let effect = parent.effects.get(place, parent.words + parent.item_words);
        self.packing.options.apply(simd, &effect[..parent.words], kills);
        self.packing.items.apply(simd, &effect[parent.words..], covers);
        work
    }
}
