//! What each step of a sweep does to a key.
//!
//! An item has a field in the key from the first step that touches it to the last. A colour is a
//! set of half the field's bits, so two colours agree when neither has a bit that the other lacks.
//! Whether an option fits is then one test of a mask, but for the items that count.

use std::ops::Range;

use exacta_matrix::{Color, ItemId, NO_COLOR, OptionId, Problem};

use super::states::PRESENT;

pub const MOST_WORDS: usize = 8;
/// A child's level is less than this far past its parent's.
pub const REACH: usize = 64;

pub struct Layout {
    pub words: usize,
    /// Where each step's options and counters end.
    ends: Vec<(usize, usize)>,
    options: Vec<OptionId>,
    /// For each option: the bits that it cannot go with, those that it sets, and what it adds.
    clashes: Vec<u64>,
    changes: Vec<u64>,
    /// For each step: the bits that rule out all its options, those that must be set after it, and
    /// those that stay.
    masks: Vec<u64>,
    counters: Vec<Counter>,
}

/// The check of an item with bounds after a step that touches it.
struct Counter {
    field: Field,
    /// The values from which its bounds can still be met.
    possible: Range<u64>,
    /// Those from which they are met whatever follows. They become the lowest of them.
    safe: Range<u64>,
}

#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    ones: u64,
}

/// An item during the making of a layout.
#[derive(Clone, Default)]
struct Use {
    colors: Vec<Color>,
    field: Option<Field>,
    heaviest: u64,
    /// The most that the steps to come can put on it, and the most that the one in hand can.
    to_come: u64,
    in_step: u64,
}

/// Calls `visit` with each item of a step and the most that the step can put on it.
fn touched(
    problem: &Problem,
    step: &[OptionId],
    uses: &mut [Use],
    mut visit: impl FnMut(ItemId, u64, &mut Use),
) {
    let entries = || step.iter().flat_map(|&option| problem.option(option));
    for entry in entries() {
        let most = &mut uses[entry.item as usize].in_step;
        *most = entry.weight().max(*most);
    }
    for entry in entries() {
        let known = &mut uses[entry.item as usize];
        if known.in_step > 0 {
            visit(entry.item, std::mem::take(&mut known.in_step), known);
        }
    }
}

/// The sets of half of `bits` bits, ascending. None is inside another.
fn codes(bits: u32) -> impl Iterator<Item = u64> {
    (1..1u64 << bits).filter(move |code| code.count_ones() == bits / 2)
}

impl Layout {
    /// At most one option of each step is in a solution. Every item that needs one must have one.
    pub fn new(problem: &Problem, steps: &[Vec<OptionId>]) -> Option<Self> {
        let mut uses = vec![Use::default(); problem.items().len()];
        for step in steps {
            touched(problem, step, &mut uses, |_, most, known| {
                (known.to_come, known.heaviest) = (known.to_come + most, known.heaviest.max(most));
            });
        }
        let colored = problem
            .options()
            .flat_map(|(_, entries)| entries)
            .filter(|entry| entry.color() != NO_COLOR);
        for entry in rustc_hash::FxHashSet::from_iter(colored) {
            uses[entry.item as usize].colors.push(entry.color());
        }
        uses.iter_mut().for_each(|known| known.colors.sort_unstable());
        let mut tries =
            std::iter::successors(Some(1), |words| (*words < MOST_WORDS).then_some(2 * words));
        tries.find_map(|words| Self::within(words, problem, steps, uses.clone()))
    }

    fn within(
        words: usize,
        problem: &Problem,
        steps: &[Vec<OptionId>],
        mut uses: Vec<Use>,
    ) -> Option<Self> {
        let mut layout = Self {
            words,
            ends: Vec::new(),
            options: steps.concat(),
            clashes: Vec::new(),
            changes: Vec::new(),
            masks: Vec::new(),
            counters: Vec::new(),
        };
        let mut taken = vec![0; words];
        taken[0] = PRESENT;
        let mut codes_by_bits: Vec<Vec<u64>> = Vec::new();
        let counts = |item: ItemId, known: &Use| {
            let item = problem.item(item);
            item.min() > 1
                || known.heaviest > 1
                || !(item.max() == 1 || item.max() == exacta_matrix::UNBOUNDED)
        };
        for step in steps {
            let (mut blocks, mut needs, mut stays) =
                ([u64::MAX; MOST_WORDS], [0; MOST_WORDS], [u64::MAX; MOST_WORDS]);
            for &option in step {
                let [mut clashes, mut sets, mut adds] = [[0; MOST_WORDS]; 3];
                for entry in problem.option(option) {
                    let (item, known) = (problem.item(entry.item), &mut uses[entry.item as usize]);
                    let is_counter = counts(entry.item, known);
                    if known.field.is_none() {
                        let bits = if is_counter {
                            let highest =
                                if item.max() < known.to_come { item.max() } else { item.min() };
                            highest.saturating_add(known.heaviest).ilog2() + 1
                        } else if known.colors.is_empty() {
                            1
                        } else {
                            (2..).find(|&bits| codes(bits).nth(known.colors.len() - 1).is_some())?
                        };
                        known.field = Some(Field::allot(&mut taken, bits)?);
                    }
                    let Field { word, shift, ones } = known.field?;
                    if is_counter {
                        adds[word] |= entry.weight() << shift;
                    } else if let Ok(rank) = known.colors.binary_search(&entry.color()) {
                        while codes_by_bits.len() <= ones.count_ones() as usize {
                            codes_by_bits.push(codes(codes_by_bits.len() as u32).collect());
                        }
                        let code = codes_by_bits[ones.count_ones() as usize][rank];
                        (sets[word], clashes[word]) =
                            (sets[word] | code << shift, clashes[word] | (ones ^ code) << shift);
                    } else {
                        sets[word] |=
                            (ones * u64::from(item.max() == 1 || item.min() == 1)) << shift;
                        clashes[word] |= (ones * u64::from(item.max() == 1)) << shift;
                    }
                }
                blocks.iter_mut().zip(clashes).for_each(|(blocks, clashes)| *blocks &= clashes);
                layout.clashes.extend(&clashes[..words]);
                layout.changes.extend(sets[..words].iter().chain(&adds[..words]));
            }
            touched(problem, step, &mut uses, |id, most, known| {
                let (item, field) = (problem.item(id), known.field.unwrap_or_default());
                known.to_come -= most;
                if counts(id, known) {
                    let end = item.max().saturating_add(1);
                    let possible = item.min().saturating_sub(known.to_come)..end;
                    layout.counters.push(Counter {
                        field,
                        possible,
                        safe: item.min()..end.saturating_sub(known.to_come),
                    });
                } else if known.to_come == 0 {
                    needs[field.word] |= item.min() << field.shift;
                }
                if known.to_come == 0 {
                    stays[field.word] &= !(field.ones << field.shift);
                    taken[field.word] &= !(field.ones << field.shift);
                }
            });
            layout.masks.extend([blocks, needs, stays].iter().flat_map(|mask| &mask[..words]));
            layout.ends.push((layout.clashes.len() / words, layout.counters.len()));
        }
        Some(layout)
    }

    pub fn levels(&self) -> usize {
        self.ends.len()
    }

    /// The options and the counters of a step.
    #[inline(always)]
    fn ranges(&self, level: usize) -> (Range<usize>, Range<usize>) {
        let (start, end) =
            (level.checked_sub(1).map_or((0, 0), |before| self.ends[before]), self.ends[level]);
        (start.0..end.0, start.1..end.1)
    }

    #[inline(always)]
    pub fn step<const K: usize>(&self, level: usize) -> Step<'_, K> {
        let options = self.ranges(level).0;
        Step {
            layout: self,
            level,
            options: &self.options[options.clone()],
            clashes: &self.clashes.as_chunks().0[options.clone()],
            changes: &self.changes.as_chunks().0.as_chunks().0[options],
            masks: &self.masks.as_chunks().0.as_chunks().0
                [level..self.levels().min(level + REACH - 1)],
        }
    }
}

impl Field {
    fn allot(taken: &mut [u64], bits: u32) -> Option<Self> {
        let ones = 1u64.checked_shl(bits)? - 1;
        let mut fields = (0..taken.len())
            .flat_map(|word| (0..=64 - bits).map(move |shift| Self { word, shift, ones }));
        let field = fields.find(|field| taken[field.word] >> field.shift & ones == 0)?;
        taken[field.word] |= ones << field.shift;
        Some(field)
    }
}

pub struct Step<'a, const K: usize> {
    layout: &'a Layout,
    level: usize,
    options: &'a [OptionId],
    clashes: &'a [[u64; K]],
    changes: &'a [[[u64; K]; 2]],
    /// Of this step and of those within reach after it.
    masks: &'a [[[u64; K]; 3]],
}

#[inline(always)]
fn meets<const K: usize>(a: &[u64; K], b: &[u64; K]) -> bool {
    a.iter().zip(b).fold(0, |common, (a, b)| common | a & b) != 0
}

impl<const K: usize> Step<'_, K> {
    pub fn work(&self) -> u64 {
        (25 + self.options.len() * K / 2) as u64
    }

    pub fn child_work(&self) -> u64 {
        (20 + 8 * self.layout.ranges(self.level).1.len()) as u64
    }

    /// Calls `visit` with the option taken, the level and the key of each child of a state.
    #[inline(always)]
    pub fn children(
        &self,
        key: [u64; K],
        mut visit: impl FnMut(Option<OptionId>, usize, [u64; K]),
    ) {
        if let Some((level, child)) = self.pass(key) {
            visit(None, level, child);
        }
        for (start, clashes) in (0..).step_by(64).zip(self.clashes.chunks(64)) {
            let mut fitting = 0;
            for (bit, clashes) in clashes.iter().enumerate() {
                fitting |= u64::from(!meets(&key, clashes)) << bit;
            }
            while fitting != 0 {
                let option = start + fitting.trailing_zeros() as usize;
                fitting &= fitting - 1;
                let [sets, adds] = &self.changes[option];
                if let Some((level, child)) =
                    self.pass(std::array::from_fn(|word| (key[word] | sets[word]) + adds[word]))
                {
                    visit(Some(self.options[option]), level, child);
                }
            }
        }
    }

    /// Takes a key past this step, and past the next ones in which it can take no option.
    #[inline(always)]
    fn pass(&self, mut key: [u64; K]) -> Option<(usize, [u64; K])> {
        for (level, [blocks, needs, stays]) in (self.level..).zip(self.masks) {
            if level > self.level && !meets(&key, blocks) {
                return Some((level, key));
            } else if meets(&key.map(|word| !word), needs) {
                return None;
            }
            if !self.layout.counters.is_empty() {
                for Counter { field, possible, safe } in
                    &self.layout.counters[self.layout.ranges(level).1]
                {
                    let word = &mut key[field.word % K];
                    let value = *word >> field.shift & field.ones;
                    if !possible.contains(&value) {
                        return None;
                    }
                    *word -=
                        if safe.contains(&value) { value - safe.start } else { 0 } << field.shift;
                }
            }
            key = std::array::from_fn(|word| key[word] & stays[word]);
        }
        Some((self.level + self.masks.len(), key))
    }
}
