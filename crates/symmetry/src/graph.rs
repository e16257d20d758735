//! A problem as a graph of options, items and *slots*, and colour refinement on it.
//!
//! A slot is an item with one colour or one weight. Each vertex has a *shade*: a hash of all that
//! is known of its place in the graph. A symmetry keeps shades, so they narrow the search for one.
//! A collision only narrows it less, since every mapping is verified.

use std::hash::BuildHasher;

use exacta_matrix::{Entry, ItemId, NO_COLOR, OptionId, Problem};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const NONE: u32 = u32::MAX;

pub struct Graph<'a> {
    pub(crate) problem: &'a Problem,
    tags: Vec<u32>,
    pub(crate) slots: Vec<Entry>,
    /// The slot of each entry.
    entry_slots: Vec<u32>,
    sums: Vec<u64>,
    seen: FxHashSet<u64>,
    pub work: u64,
}

/// The shades of the options, then of the items, then of the slots.
#[derive(Clone)]
pub(crate) struct Shading {
    pub shades: Vec<u64>,
    /// The different shades of items and slots, and their sum. Equal where two shadings could match.
    pub summary: (usize, u64),
}

/// A verified symmetry.
#[derive(Clone, Debug)]
pub struct Mapping {
    pub options: Vec<OptionId>,
    pub items: Vec<ItemId>,
    /// The items that give some colour another name.
    pub recolored: Vec<ItemId>,
}

#[inline(always)]
fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Shading {
    /// Tells a vertex apart from all others.
    pub fn pin(&mut self, vertex: usize, number: usize) {
        self.shades[vertex] = mix(mix(number as u64) ^ self.shades[vertex]);
    }
}

impl<'a> Graph<'a> {
    /// A symmetry must also keep each option's cost and its tag.
    pub fn new(problem: &'a Problem, tag: impl Fn(OptionId) -> u32) -> Self {
        let mut slots = Vec::new();
        let mut plain = vec![NONE; problem.items().len()];
        let mut marked = FxHashMap::default();
        let mut slot = |&entry: &Entry| {
            let is_plain = entry == Entry::plain(entry.item);
            let known = if is_plain {
                &mut plain[entry.item as usize]
            } else {
                marked.entry(entry).or_insert(NONE)
            };
            if *known == NONE {
                *known = slots.len() as u32;
                slots.push(entry);
            }
            *known
        };
        let entry_slots =
            problem.options().flat_map(|(_, entries)| entries).map(&mut slot).collect();
        Self {
            problem,
            tags: (0..problem.option_count() as OptionId).map(tag).collect(),
            slots,
            entry_slots,
            sums: Vec::new(),
            seen: FxHashSet::default(),
            work: 10 * problem.entry_count() as u64,
        }
    }

    /// The first vertex that is an item, and the first that is a slot.
    pub(crate) fn starts(&self) -> (usize, usize) {
        (self.tags.len(), self.tags.len() + self.problem.items().len())
    }

    /// What a symmetry keeps of an option, besides its entries. It leaves skipped options alone.
    fn option_kind(&self, option: OptionId) -> (u32, i64, Option<OptionId>) {
        let skipped = self.problem.option(option).is_empty().then_some(option);
        (self.tags[option as usize], self.problem.cost(option), skipped)
    }

    fn slot_kind(slot: Entry) -> (bool, u64) {
        (slot.color() == NO_COLOR, slot.weight())
    }

    pub(crate) fn unrefined(&self) -> Shading {
        let options = (0..self.tags.len() as OptionId)
            .map(|option| FxBuildHasher.hash_one(self.option_kind(option)));
        let items = self.problem.items().iter().map(|item| FxBuildHasher.hash_one(item));
        let slots = self.slots.iter().map(|&slot| FxBuildHasher.hash_one(Self::slot_kind(slot)));
        Shading { shades: options.chain(items).chain(slots).map(mix).collect(), summary: (0, 0) }
    }

    /// Mixes each vertex's neighbours into its shade, and says whether that told any more apart.
    pub(crate) fn round(&mut self, shading: &mut Shading) -> bool {
        let (options, rest) = shading.shades.split_at_mut(self.tags.len());
        let (items, slots) = rest.split_at_mut(self.problem.items().len());
        for (shade, slot) in slots.iter_mut().zip(&self.slots) {
            *shade = mix(shade.wrapping_add(items[slot.item as usize]));
        }
        self.sums.clear();
        self.sums.resize(slots.len(), 0);
        for (option, shade) in (0..).zip(options.iter_mut()) {
            let own = &self.entry_slots[self.problem.entry_range(option)];
            *shade =
                mix(own.iter().fold(*shade, |sum, &slot| sum.wrapping_add(slots[slot as usize])));
            for &slot in own {
                self.sums[slot as usize] = self.sums[slot as usize].wrapping_add(*shade);
            }
        }
        for ((shade, sum), slot) in slots.iter_mut().zip(&self.sums).zip(&self.slots) {
            *shade = mix(*shade ^ sum);
            items[slot.item as usize] = items[slot.item as usize].wrapping_add(*shade);
        }
        items.iter_mut().for_each(|shade| *shade = mix(*shade));
        self.seen.clear();
        self.seen.extend(&*rest);
        self.work +=
            (5 * self.entry_slots.len() + 15 * options.len() + 30 * rest.len() + 200) as u64;
        let before = shading.summary.0;
        shading.summary =
            (self.seen.len(), rest.iter().fold(0, |sum, &shade| shade.wrapping_add(sum)));
        shading.summary.0 > before
    }

    /// `None` if the work reaches `until` first.
    pub(crate) fn refine(&mut self, mut shading: Shading, until: u64) -> Option<Shading> {
        while self.work < until {
            if !self.round(&mut shading) {
                return Some(shading);
            }
        }
        None
    }

    /// The mapping from each vertex to the one with its shade, if that is a symmetry. Vertices with
    /// one shade are mapped in their order.
    pub(crate) fn mapping(&mut self, from: &Shading, to: &Shading) -> Option<Mapping> {
        let (first_item, first_slot) = self.starts();
        self.work += (60 * first_slot + 12 * self.entry_slots.len()) as u64;
        let matched = |range: std::ops::Range<usize>| {
            let sorted = |shading: &Shading| {
                let mut vertices: Vec<(u64, u32)> =
                    shading.shades[range.clone()].iter().copied().zip(0..).collect();
                vertices.sort_unstable();
                vertices
            };
            let mut images = vec![0; range.len()];
            sorted(from)
                .iter()
                .zip(sorted(to))
                .for_each(|(from, to)| images[from.1 as usize] = to.1);
            images
        };
        self.verified(matched(0..first_item), matched(first_item..first_slot))
    }

    /// Checks two permutations against the definition of a symmetry.
    fn verified(&self, options: Vec<OptionId>, items: Vec<ItemId>) -> Option<Mapping> {
        let problem = self.problem;
        if (0..).zip(&items).any(|(item, &image)| problem.item(item) != problem.item(image)) {
            return None;
        }
        let slots_of = |option| &self.entry_slots[problem.entry_range(option)];
        // Every slot is some slot's image, so a consistent map of them is a permutation.
        let mut slot_images = vec![NONE; self.slots.len()];
        let mut holders = vec![(NONE, NONE); items.len()];
        for (option, &image) in (0..).zip(&options) {
            if self.option_kind(option) != self.option_kind(image)
                || slots_of(option).len() != slots_of(image).len()
            {
                return None;
            }
            for &slot in slots_of(image) {
                holders[self.slots[slot as usize].item as usize] = (image, slot);
            }
            for &slot in slots_of(option) {
                let (holder, target) =
                    holders[items[self.slots[slot as usize].item as usize] as usize];
                let earlier = std::mem::replace(&mut slot_images[slot as usize], target);
                if holder != image || earlier != NONE && earlier != target {
                    return None;
                }
            }
        }
        let pairs = || {
            self.slots
                .iter()
                .zip(&slot_images)
                .map(|(&slot, &image)| (slot, self.slots[image as usize]))
        };
        let recolored = pairs()
            .filter(|(slot, image)| slot.color() != image.color())
            .map(|(slot, _)| slot.item)
            .collect();
        pairs()
            .all(|(slot, image)| Self::slot_kind(slot) == Self::slot_kind(image))
            .then_some(Mapping { options, items, recolored })
    }
}
