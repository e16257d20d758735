//! The bit-parallel search state.
//!
//! A node is a bitset of live options and one of open items. Including an option clears its
//! *effect* from both, and an item's options are counted by AND and popcount, so nothing is ever
//! undone. As the live options thin out they are packed into a narrower [`Table`].

mod build;
mod effects;
mod pack;
mod state;
mod support;
mod table;
mod tally;
mod words;

use std::cell::Cell;

use exacta_matrix::OptionId;
use fearless_simd::Simd;

use self::state::BitState;
use self::table::Table;
pub use self::words::ones;
use super::cpu::apart;
use super::driver::{Event, Walk};
use super::matrix::Matrix;
use super::payoff::Payoff;
use crate::Settings;

/// The tables in use, outermost first, then spare ones whose memory will serve again.
pub struct Tables {
    tables: Vec<Table>,
    in_use: usize,
    cache_words: usize,
    tally_ratio: usize,
    /// The masks of the outermost table.
    slots: build::Slots,
    leaf_packing: pack::Packing,
}

thread_local! {
    /// The memory of this thread's last small search. Allocating it took a third of a tiny search.
    static SPARE: Cell<(Vec<Table>, build::Slots)> = Cell::default();
}

impl Drop for Tables {
    fn drop(&mut self) {
        const MOST_WORDS: usize = 1 << 16;
        if self.tables.iter().map(Table::held_words).sum::<usize>() + self.slots.held_words()
            <= MOST_WORDS
        {
            let spare = (std::mem::take(&mut self.tables), std::mem::take(&mut self.slots));
            let _ = SPARE.try_with(|cell| cell.set(spare));
        }
    }
}

impl Tables {
    pub fn new(settings: &Settings) -> Self {
        let (tables, slots) = SPARE.try_with(Cell::take).unwrap_or_default();
        Self {
            tables,
            in_use: 0,
            cache_words: settings.cache_words,
            tally_ratio: settings.tally_ratio,
            slots,
            leaf_packing: pack::Packing::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.in_use == 0
    }

    /// Drops all but the outermost `count` tables.
    pub fn keep(&mut self, count: usize) {
        self.in_use = count;
    }

    /// Those at the root of the innermost table.
    pub fn live_options(&self) -> Vec<OptionId> {
        let table = &self.tables[self.in_use - 1];
        ones(table.node(0).0).map(|option| table.options[option]).collect()
    }

    /// The live options of an open item at a node, if every solution has exactly one of them.
    pub fn rivals(&self, table: usize, depth: usize, item: usize) -> Option<Vec<OptionId>> {
        let table = &self.tables[table];
        let options =
            ones(table.column(item)).filter(|&option| words::get(table.node(depth).0, option));
        (table.quotas[item].room == 1)
            .then(|| options.map(|option| table.options[option]).collect())
    }

    /// Frees the tables that are not in use.
    pub fn release(&mut self) {
        self.tables.truncate(self.in_use);
    }

    pub fn pop(&mut self) {
        self.in_use -= 1;
    }

    fn push(&mut self) {
        if self.tables.len() == self.in_use {
            self.tables.push(Table::default());
        }
        self.in_use += 1;
    }

    /// The innermost table as a search state. `W` and `M` are its words of options and of items,
    /// or 0 to read them at run time.
    #[inline(always)]
    pub fn innermost<'a, S: Simd, const W: usize, const M: usize, const TALLY: bool>(
        &'a mut self,
        simd: S,
        matrix: &'a Matrix,
        payoff: &'a Payoff,
    ) -> BitState<'a, S, W, M, TALLY> {
        let (table, outer) = self.split(matrix);
        BitState { simd, table, outer, payoff, newest: 0 }
    }

    #[inline(always)]
    fn split<'a>(&'a mut self, matrix: &'a Matrix) -> (&'a mut Table, effects::Outer<'a>) {
        let (table, tables) =
            self.tables[..self.in_use].split_last_mut().expect("a table is in use");
        (table, effects::Outer { tables, slots: &self.slots, matrix })
    }

    /// Runs the driver on the innermost table, in code compiled for its width.
    #[inline(always)]
    pub fn drive<S: Simd>(
        &mut self,
        simd: S,
        matrix: &Matrix,
        payoff: &Payoff,
        walk: &mut Walk,
        base: usize,
    ) -> Event {
        macro_rules! drive {
            ($w:literal, $m:literal) => {
                drive!($w, $m, false)
            };
            ($w:literal, $m:literal, $tally:literal) => {
                apart(
                    simd,
                    #[inline(always)]
                    || {
                        walk.drive(
                            &mut self.innermost::<S, $w, $m, $tally>(simd, matrix, payoff),
                            base,
                        )
                    },
                )
            };
        }
        let table = &self.tables[self.in_use - 1];
        match (table.words, table.item_words) {
            (8, _) if table.tally.is_used() => drive!(8, 0, true),
            (12, _) if table.tally.is_used() => drive!(12, 0, true),
            (16, _) if table.tally.is_used() => drive!(16, 0, true),
            _ if table.tally.is_used() => drive!(0, 0, true),
            (1, 1) => drive!(1, 1),
            (2, 1) => drive!(2, 1),
            (4, 1) => drive!(4, 1),
            (8, 1) => drive!(8, 1),
            (1, _) => drive!(1, 0),
            (2, _) => drive!(2, 0),
            (4, _) => drive!(4, 0),
            (8, _) => drive!(8, 0),
            _ => drive!(0, 0),
        }
    }
}
