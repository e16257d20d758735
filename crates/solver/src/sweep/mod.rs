//! Counts by remembering sub-problems: one sweep over the items, in which all partial solutions that
//! leave the same problem become one *state* with their number (Kawahara and others, 2017).
//!
//! A state's key is the whole of what they have done to the items that later options still touch,
//! so it is exact. Each state counts on its own, so any of them may be set aside for later. That
//! forgets their kinship with the rest and nothing else, and is how a sweep keeps within its memory.

mod layout;
mod order;
mod states;
mod unrank;

use exacta_matrix::Problem;
use fearless_simd::{Level, Simd, dispatch};
use num_bigint::BigUint;
use rayon::prelude::*;

use self::layout::{Layout, REACH};
use self::states::{States, Table};
use crate::Settings;

/// With less memory, what the threads themselves hold would matter.
const BYTES_PER_THREAD: usize = 16 << 20;
/// The children that one shard makes before they are filed, alone and beside others.
const CHILDREN: [usize; 2] = [1 << 9, 1 << 14];

pub struct Sweep {
    layout: Layout,
    level: Level,
    memory: usize,
    threads: usize,
    states_for_threads: usize,
    has_forgotten: bool,
    pool: Option<rayon::ThreadPool>,
    shards: Vec<Shard>,
    /// The last is being expanded. The others have been set aside.
    batches: Vec<Batch>,
    /// Every batch so far, if solutions are to be drawn.
    history: Option<Vec<Batch>>,
    /// The bytes of the batches and of the history.
    held: usize,
    pub total: BigUint,
    pub work: u64,
    pub states: u64,
    /// The partial solutions that those stood for.
    paths: f64,
    /// The work of a recent level, and that before the one in hand.
    pace: f64,
    level_began: u64,
    /// The most states of a level, and the last level that had a tenth more than any before.
    widest: (usize, usize),
}

/// States of one level, in one list for each shard.
#[derive(Clone)]
struct Batch {
    level: usize,
    lists: Vec<States>,
}

/// The states whose keys hash to one thread.
struct Shard {
    /// For each of the next levels, by its remainder.
    tables: Vec<Table>,
    /// The levels that have any, as bits.
    filled: u64,
    bytes: usize,
    /// The bytes of all children so far, and those by which the tables have grown for them.
    filed: usize,
    grown: usize,
}

impl Sweep {
    /// Spends about `work` on the order of the items. `None` if no order gives short keys.
    pub fn new(problem: &Problem, settings: &Settings, work: u64) -> (Option<Self>, u64) {
        let (steps, spent) = order::steps(problem, work);
        let sweep = Layout::new(problem, &steps).map(|layout| {
            let first = Batch { level: 0, lists: vec![States::first(layout.words)] };
            Self {
                layout,
                level: settings.level(),
                memory: settings.memory,
                threads: settings.threads,
                states_for_threads: settings.states_for_threads,
                has_forgotten: false,
                pool: None,
                shards: vec![Shard::new()],
                held: first.bytes(),
                batches: vec![first],
                history: None,
                total: BigUint::ZERO,
                work: 0,
                states: 0,
                paths: 0.0,
                pace: 0.0,
                level_began: 0,
                widest: (0, 0),
            }
        });
        (sweep, spent + 60 * problem.entry_count() as u64)
    }

    /// Keeps what [`unrank`](Self::unrank) needs. The order of the states then depends on nothing
    /// but the problem.
    pub fn with_history(self) -> Self {
        Self { history: Some(self.batches.clone()), threads: 1, ..self }
    }

    pub fn bytes(&self) -> usize {
        self.held + self.shards.iter().map(|shard| shard.bytes).sum::<usize>()
    }

    /// The nodes of a plain search in the same order that each state has stood for.
    pub fn gain(&self) -> f64 {
        // A level that is still filling shows its gain only by how little its tables grow.
        let filling = self.shards[0].filed as f64 / self.shards[0].grown.max(1) as f64;
        (self.paths.max(1.0) / (self.states as f64).max(1.0)).max(filling)
    }

    pub fn has_forgotten(&self) -> bool {
        self.has_forgotten
    }

    /// The work in all, if the levels to come are on average a third as wide as the last.
    pub fn hope(&self) -> f64 {
        let pace = self.pace.max((self.work - self.level_began) as f64);
        self.work as f64 + pace * (self.layout.levels() - self.reached()) as f64 / 3.0
    }

    /// The first level that has states left.
    fn reached(&self) -> usize {
        self.batches.first().map_or(self.layout.levels(), |batch| batch.level)
    }

    pub fn is_widening(&self) -> bool {
        self.has_forgotten || 5 * (self.widest.1 + 1) >= 4 * self.reached()
    }

    /// The work in all, once the levels have long stopped widening. Their numbers still grow.
    pub fn steady_work(&self) -> Option<f64> {
        let level = self.reached();
        (level > 2 * self.widest.1 && !self.has_forgotten)
            .then(|| self.work as f64 * (self.layout.levels() as f64 / level as f64).powf(1.3))
    }

    /// Goes on until the work reaches `until`, and says whether the count is whole.
    pub fn run(&mut self, until: u64) -> bool {
        while let Some(batch) = self.batches.last_mut() {
            if self.work >= until {
                return false;
            }
            let level = batch.level;
            if level == self.layout.levels() {
                batch.lists.iter_mut().for_each(|list| self.total += list.drain_total());
            } else {
                self.expand();
            }
            let tables = self.bytes() - self.held;
            // The rest is for tables that grow, and for the states to come if these are set aside.
            let is_full = 2 * tables > self.memory.saturating_sub(self.held);
            let spent = self.batches.pop_if(|batch| batch.len() == 0);
            self.held -= spent.as_ref().map_or(0, Batch::bytes);
            if spent.is_some() || is_full {
                drop(spent);
                self.take_level_after(level);
            }
        }
        true
    }

    /// Makes the nearest level with any states the batch to expand.
    fn take_level_after(&mut self, level: usize) {
        let filled = self.shards.iter().fold(0, |filled, shard| filled | shard.filled);
        if filled == 0 {
            return;
        }
        let level = level + filled.rotate_right((level % REACH) as u32).trailing_zeros() as usize;
        let take = |shard: &mut Shard| {
            shard.filled &= !(1 << (level % REACH));
            let table = std::mem::take(&mut shard.tables[level % REACH]);
            shard.bytes -= table.bytes();
            table.into_states(self.layout.words)
        };

        let lists = match &self.pool {
            Some(pool) if self.pace > 100.0 * self.states_for_threads as f64 => {
                pool.install(|| self.shards.par_iter_mut().map(take).collect())
            }
            _ => self.shards.iter_mut().map(take).collect(),
        };
        let batch = Batch { level, lists };
        let size = batch.len();
        self.paths += batch.lists.iter().map(States::rough_total).sum::<f64>();
        self.pace = (0.7 * self.pace)
            .max((self.work - std::mem::replace(&mut self.level_began, self.work)) as f64);
        self.states += size as u64;
        if size > self.widest.0 + self.widest.0 / 10 {
            self.widest = (size, level);
        }
        self.held += batch.bytes();
        if let Some(history) = &mut self.history {
            self.held += batch.bytes();
            history.push(batch.clone());
        }
        self.has_forgotten |=
            !self.batches.is_empty() || self.history.is_some() && self.held > self.memory;
        self.batches.push(batch);
        let has_lasted = self.work >= self.states_for_threads.pow(2) as u64 * 4;
        let has_room = self.memory / self.threads >= BYTES_PER_THREAD;
        if size >= self.states_for_threads
            && has_lasted
            && has_room
            && self.threads > self.shards.len()
        {
            // States that are already filed stay where they are, and meet their equals a step later.
            self.pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
            self.threads = self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads);
            self.shards.resize_with(self.threads, Shard::new);
        }
    }

    /// Expands some states of the last batch, and files their children.
    fn expand(&mut self) {
        let has_room = self.memory.saturating_sub(self.bytes()) / self.shards.len()
            >= 256 * self.states_for_threads;
        let Self { layout, shards, batches, pool, level: simd, .. } = self;
        let Some(batch) = batches.last_mut() else { return };
        let pool = pool.as_ref().filter(|_| batch.len() >= self.states_for_threads / 4 && has_room);
        let (level, count, most) =
            (batch.level, shards.len(), CHILDREN[usize::from(pool.is_some())]);
        let make = |list: &mut States| dispatch!(*simd, simd => Brood::new(simd, layout, level, list, count, most));
        let file = |(index, shard): (usize, &mut Shard), broods: &[Brood], lists: &[States]| {
            broods
                .iter()
                .zip(lists)
                .map(|(brood, list)| shard.file(&brood.children[index], list, layout.words))
                .sum::<u64>()
        };
        let lists = &mut batch.lists;
        let (broods, filing): (Vec<Brood>, u64) = match pool {
            Some(pool) => pool.install(|| {
                let broods: Vec<Brood> = lists.par_iter_mut().map(make).collect();
                let filing = shards
                    .par_iter_mut()
                    .enumerate()
                    .map(|shard| file(shard, &broods, lists))
                    .sum();
                (broods, filing)
            }),
            None => {
                let broods: Vec<Brood> = lists.iter_mut().map(make).collect();
                let filing =
                    shards.iter_mut().enumerate().map(|shard| file(shard, &broods, lists)).sum();
                (broods, filing)
            }
        };
        self.work += 300 + filing + broods.iter().map(|brood| brood.work).sum::<u64>();
    }
}

impl Batch {
    fn len(&self) -> usize {
        self.lists.iter().map(States::len).sum()
    }

    fn bytes(&self) -> usize {
        self.lists.iter().map(States::bytes).sum()
    }
}

/// The children of some states. Each is its parent's place and its level in one word, then its key.
struct Brood {
    /// For each shard.
    children: Vec<Vec<u64>>,
    work: u64,
}

/// Calls a function that is generic in the words of a key.
macro_rules! with_words {
    ($words:expr, $function:ident $arguments:tt) => {
        match $words {
            1 => $function::<1> $arguments,
            2 => $function::<2> $arguments,
            4 => $function::<4> $arguments,
            _ => $function::<{ $crate::sweep::layout::MOST_WORDS }> $arguments,
        }
    };
}
use with_words;

impl Brood {
    /// Takes states off the end of the list until they have about `most` children.
    #[inline(always)]
    fn new<S: Simd>(
        _: S,
        layout: &Layout,
        level: usize,
        list: &mut States,
        shards: usize,
        most: usize,
    ) -> Self {
        #[inline(always)]
        fn fill<const K: usize>(
            brood: &mut Brood,
            layout: &Layout,
            level: usize,
            list: &mut States,
            most: usize,
        ) {
            let (step, shards) = (layout.step::<K>(level), brood.children.len() as u64);
            let (mut born, mut parents) = (0, 0);
            while born < most
                && parents < most
                && let Some((place, key)) = list.pop::<K>()
            {
                parents += 1;
                step.children(
                    key,
                    #[inline(always)]
                    |_, level, key| {
                        let children = &mut brood.children
                            [(((states::hash(key, 0) >> 32) * shards) >> 32) as usize];
                        children.push(((place as u64) * REACH as u64) | (level % REACH) as u64);
                        children.extend(key);
                        born += 1;
                    },
                );
            }
            brood.work = parents as u64 * step.work() + born as u64 * step.child_work();
        }
        let room = (most.min(4 * list.len()) / shards + 64) * (1 + layout.words);
        let mut brood =
            Self { children: (0..shards).map(|_| Vec::with_capacity(room)).collect(), work: 0 };
        with_words!(layout.words, fill(&mut brood, layout, level, list, most));
        brood
    }
}

impl Shard {
    fn new() -> Self {
        Self {
            tables: (0..REACH).map(|_| Table::default()).collect(),
            filled: 0,
            bytes: 0,
            filed: 0,
            grown: 0,
        }
    }

    /// Adds each child's parent's number to the child's state, and gives the work.
    fn file(&mut self, children: &[u64], parents: &States, words: usize) -> u64 {
        fn file<const K: usize>(shard: &mut Shard, children: &[u64], parents: &States) {
            let split = |child: &[u64]| {
                (child[0] as usize % REACH, std::array::from_fn::<_, K, _>(|word| child[1 + word]))
            };
            for chunk in children.chunks(64 * (1 + K)) {
                // Reading ahead, with no jump that depends on it, lets the cache misses overlap.
                if shard.bytes > 1 << 20 {
                    let peek = |(ring, key): (usize, [u64; K])| shard.tables[ring].peek(key, ring);
                    std::hint::black_box(
                        chunk.chunks_exact(1 + K).map(split).map(peek).fold(0, |a, b| a ^ b),
                    );
                }
                for child in chunk.chunks_exact(1 + K) {
                    let (ring, key) = split(child);
                    shard.filled |= 1 << ring;
                    shard.tables[ring].add(
                        key,
                        ring,
                        parents.number(child[0] as usize / REACH),
                        &mut shard.bytes,
                    );
                }
            }
        }
        let before = self.bytes;
        with_words!(words, file(self, children, parents));
        (self.filed, self.grown) =
            (self.filed + 8 * children.len(), self.grown + self.bytes - before);
        let each = 25 + 4 * (words + parents.limbs()) + if self.bytes > 1 << 22 { 40 } else { 0 };
        (children.len() / (1 + words) * each + 2 * (self.bytes - before)) as u64
    }
}
