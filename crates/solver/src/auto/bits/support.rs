//! Domain consistency (Mackworth, 1977): an option that rules out every live option of some open
//! item is in no solution.
//!
//! Those are the options in all the kill masks of the item's options. The masks are ANDed until
//! nothing is left, which usually takes two or three.

use fearless_simd::Simd;

use super::state::BitState;
use super::words::{self, row, row_mut};
use crate::auto::driver::Walk;

/// An item with more live options seldom blocks any, and takes long to find that out.
const MOST_WAYS: u32 = 48;

impl<S: Simd, const W: usize, const M: usize, const TALLY: bool> BitState<'_, S, W, M, TALLY> {
    /// Drops such options from the node at `depth`, and says whether there were any.
    #[inline(always)]
    pub(super) fn drop_blocked(&mut self, depth: usize, walk: &mut Walk) -> bool {
        let (words, item_words, stride) = self.widths();
        let mut scratch = std::mem::take(&mut self.table.scratch);
        scratch.resize(words, 0);
        let blocked = &mut scratch[..words];
        let (mut dropped, mut columns, mut masks) = (false, 0, 0);
        for index in 0..item_words {
            for item in words::ones(&[self.table.nodes[depth * stride + words + index]])
                .map(|bit| 64 * index + bit)
            {
                columns += 1;
                if words::count_common(self.live(depth), row(&self.table.columns, item, words))
                    > MOST_WAYS
                {
                    continue;
                }
                blocked.copy_from_slice(self.live(depth));
                words::subtract(blocked, row(&self.table.columns, item, words));
                let any = 'options: {
                    for word in 0..words {
                        let mut options =
                            self.live(depth)[word] & self.table.columns[item * words + word];
                        while options != 0 {
                            let option = 64 * word + options.trailing_zeros() as usize;
                            options &= options - 1;
                            let place = self.table.fetch(
                                self.simd,
                                &mut self.outer,
                                option,
                                &mut walk.stats.work,
                            );
                            masks += 1;
                            if !words::intersect(
                                blocked,
                                &self.table.effects.get(place, words + item_words)[..words],
                            ) {
                                break 'options false;
                            }
                        }
                    }
                    true
                };
                columns += 2;
                if any && words::count(blocked) > 0 {
                    words::subtract(
                        &mut row_mut(&mut self.table.nodes, depth, stride)[..words],
                        blocked,
                    );
                    dropped = true;
                }
            }
        }
        self.table.scratch = scratch;
        walk.scanned += columns + masks;
        walk.stats.work += columns * (8 + words as u64 / 2)
            + masks * (10 + words as u64 + self.table.miss_work(self.outer.tables.is_empty()));
        dropped
    }
}
