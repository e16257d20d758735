//! The search state of large problems, in memory linear in their entries.
//!
//! The live options and the open items are sparse sets (Briggs and Torczon, 1993): a removed
//! member is swapped to just past the end, so moving the end back restores it. Each item keeps the
//! number of its live options.

use exacta_matrix::{Entry, ItemId, Mark as EntryMark, OptionId};

use super::driver::{ANY_ITEM, State, Verdict, Walk};
use super::matrix::{Matrix, Quota, Size};

pub struct Sparse {
    /// Each item's options, live or not, with the colour or the weight that they give it.
    columns: Vec<(OptionId, EntryMark)>,
    heaviest: Vec<u32>,
    column_starts: Vec<u32>,
    live: SparseSet,
    live_entries: usize,
    /// The items that need an option.
    open: SparseSet,
    counts: Vec<u32>,
    quotas: Vec<Quota>,
    /// The quotas that were overwritten, oldest first.
    trail: Vec<(ItemId, Quota)>,
    /// Items that may have two ways to go on, and items that may have fewer. With these a long,
    /// thin search need not scan every item at every node.
    narrow: Vec<ItemId>,
    urgent: Vec<ItemId>,
    /// The state of each node on the path, and the options that they have yet to try, last first.
    marks: Vec<Mark>,
    untried: Vec<OptionId>,
    root: Mark,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    live: usize,
    open: usize,
    trail: usize,
    untried: usize,
}

impl Sparse {
    pub fn new(matrix: &Matrix) -> Self {
        let problem = &matrix.problem;
        let mut counts = vec![0; matrix.quotas.len()];
        let entries =
            || matrix.usable().flat_map(|id| problem.option(id).iter().map(move |e| (id, e)));
        entries().for_each(|(_, entry)| counts[entry.item as usize] += 1);
        let mut column_starts = vec![0];
        column_starts.extend(counts.iter().scan(0, |total, count| {
            *total += count;
            Some(*total)
        }));
        let mut ends = column_starts.clone();
        let mut columns = vec![(0, EntryMark::default()); matrix.size.entries];
        for (option, entry) in entries() {
            columns[ends[entry.item as usize] as usize] = (option, entry.mark);
            ends[entry.item as usize] += 1;
        }
        let needy = (0..).zip(&matrix.quotas).filter(|(_, quota)| quota.need > 0).map(|(id, _)| id);
        Self {
            columns,
            heaviest: matrix.heaviest.clone(),
            column_starts,
            live: SparseSet::new(problem.option_count(), matrix.usable()),
            live_entries: matrix.size.entries,
            open: SparseSet::new(counts.len(), needy),
            counts,
            quotas: matrix.quotas.clone(),
            trail: Vec::new(),
            narrow: Vec::new(),
            urgent: Vec::new(),
            marks: Vec::new(),
            untried: Vec::new(),
            root: Mark { live: matrix.size.options, open: matrix.size.items, ..Mark::default() },
        }
    }

    pub fn on<'a>(&'a mut self, matrix: &'a Matrix) -> SparseState<'a> {
        SparseState { sets: self, matrix }
    }

    pub fn live_options(&self) -> Vec<OptionId> {
        let all = self.live.positions.len();
        if self.live.len > all / 16 {
            return (0..all as OptionId).filter(|&option| self.live.contains(option)).collect();
        }
        let mut options = self.live.members().to_vec();
        options.sort_unstable();
        options
    }

    pub fn live(&self) -> &[OptionId] {
        self.live.members()
    }

    pub fn is_live(&self, option: OptionId) -> bool {
        self.live.contains(option)
    }

    /// At least the weight of the item's live options.
    pub fn supply(&self, item: ItemId) -> u64 {
        u64::from(self.counts[item as usize]) * self.heaviest(item)
    }

    pub fn open_items(&self) -> impl Iterator<Item = ItemId> {
        self.open.members().iter().copied()
    }

    pub fn quotas(&self) -> &[Quota] {
        &self.quotas
    }

    fn column(&self, item: ItemId) -> std::ops::Range<usize> {
        self.column_starts[item as usize] as usize..self.column_starts[item as usize + 1] as usize
    }

    fn live_on(&self, item: ItemId) -> impl DoubleEndedIterator<Item = OptionId> {
        self.columns[self.column(item)]
            .iter()
            .map(|&(id, _)| id)
            .filter(|&id| self.live.contains(id))
    }

    /// The number of options with which an open item can start.
    fn ways(&self, item: ItemId) -> u32 {
        let need = self.quotas[item as usize].need;
        let fewest =
            if self.heaviest.is_empty() { need } else { need.div_ceil(self.heaviest(item)) };
        u64::from(self.counts[item as usize] + 1).saturating_sub(fewest) as u32
    }

    fn heaviest(&self, item: ItemId) -> u64 {
        self.heaviest.get(item as usize).map_or(1, |&weight| weight.into())
    }

    /// The open item with the fewest ways, given that none has fewer than two.
    fn choose(&mut self, walk: &mut Walk) -> Option<ItemId> {
        if walk.weights.learns() {
            walk.stats.work += 5 * self.open.len as u64;
            return self
                .open_items()
                .min_by_key(|&item| (walk.weights.key(item, self.ways(item)), item));
        }
        while let Some(item) = self.narrow.pop() {
            if self.open.contains(item) && self.ways(item) == 2 {
                return Some(item);
            }
        }
        walk.stats.work += 3 * self.open.len as u64;
        self.open_items().min_by_key(|&item| (self.ways(item), item))
    }

    fn notice(&mut self, item: ItemId) {
        if self.quotas[item as usize].need > 0 {
            match self.ways(item) {
                0 | 1 => self.urgent.push(item),
                // Backtracking leaves stale items here, so their number needs a bound.
                2 if self.narrow.len() < self.counts.len() => self.narrow.push(item),
                _ => {}
            }
        }
    }

    pub fn mark(&self) -> Mark {
        Mark {
            live: self.live.len,
            open: self.open.len,
            trail: self.trail.len(),
            untried: self.untried.len(),
        }
    }
}

pub struct SparseState<'a> {
    sets: &'a mut Sparse,
    matrix: &'a Matrix,
}

impl SparseState<'_> {
    pub fn exclude(&mut self, option: OptionId, walk: &mut Walk) {
        let sets = &mut *self.sets;
        if sets.live.remove(option) {
            let entries = self.matrix.problem.option(option);
            sets.live_entries -= entries.len();
            walk.stats.work += 20 + 8 * entries.len() as u64;
            for entry in entries {
                sets.counts[entry.item as usize] -= 1;
                sets.notice(entry.item);
            }
        }
    }

    /// Includes an option that is already out of the live set. So are its rivals on `cleared`,
    /// if that had room for one.
    fn include(&mut self, option: OptionId, cleared: ItemId, walk: &mut Walk) {
        walk.path.push(option);
        let entries = self.matrix.problem.option(option);
        for entry in entries {
            let sets = &mut *self.sets;
            let quota = &mut sets.quotas[entry.item as usize];
            // An item with no room already has this colour.
            if quota.room == 0 {
                continue;
            }
            sets.trail.push((entry.item, *quota));
            let is_cleared = entry.item == cleared && quota.room == 1;
            *quota = Quota {
                need: quota.need.saturating_sub(entry.weight()),
                room: quota.room - entry.weight(),
            };
            let Quota { need, room } = *quota;
            if need == 0 {
                sets.open.remove(entry.item);
            }
            if room < sets.heaviest(entry.item) && !is_cleared {
                self.exclude_rivals(*entry, room, walk);
            }
        }
    }

    fn exclude_rivals(&mut self, entry: Entry, room: u64, walk: &mut Walk) {
        let column = self.sets.column(entry.item);
        walk.stats.work += 10 + 3 * column.len() as u64;
        for position in column {
            let (rival, mark) = self.sets.columns[position];
            let theirs = Entry { mark, ..entry };
            if theirs.weight() > room && !entry.agrees_with(theirs) {
                self.exclude(rival, walk);
            }
        }
    }

    pub fn take(&mut self, option: OptionId, walk: &mut Walk) {
        self.exclude(option, walk);
        self.include(option, ANY_ITEM, walk);
    }

    pub fn undo(&mut self, mark: Mark) {
        let sets = &mut *self.sets;
        for &option in &sets.live.order[sets.live.len..mark.live] {
            let entries = self.matrix.problem.option(option);
            sets.live_entries += entries.len();
            entries.iter().for_each(|entry| sets.counts[entry.item as usize] += 1);
        }
        for (item, quota) in sets.trail.drain(mark.trail..).rev() {
            sets.quotas[item as usize] = quota;
        }
        (sets.live.len, sets.open.len) = (mark.live, mark.open);
        sets.untried.truncate(mark.untried);
        sets.urgent.clear();
    }

    /// Includes the forced options, and says whether every item still has a way.
    pub fn force(&mut self, walk: &mut Walk) -> bool {
        while let Some(item) = self.sets.urgent.pop() {
            match self.sets.open.contains(item).then(|| self.sets.ways(item)) {
                Some(0) => {
                    walk.weights.failed(item);
                    return false;
                }
                Some(1) => {
                    walk.weights.tried(item);
                    let option =
                        self.sets.live_on(item).next().expect("an item with a way has an option");
                    self.take(option, walk);
                }
                _ => {}
            }
        }
        true
    }

    /// Goes back to the node at `depth`, and takes the next option to try out of it.
    fn next_option(&mut self, depth: usize, item: ItemId, walk: &mut Walk) -> OptionId {
        match self.sets.marks.get(depth) {
            Some(&mark) => self.undo(mark),
            None => self.open_branch(item, walk),
        }
        let option = self.sets.untried.pop().expect("the driver counts the tries");
        self.exclude(option, walk);
        let mark = self.sets.mark();
        self.sets.marks.truncate(depth);
        self.sets.marks.push(mark);
        option
    }

    /// Lists the options that the newest node will try.
    fn open_branch(&mut self, item: ItemId, walk: &mut Walk) {
        let mut untried = std::mem::take(&mut self.sets.untried);
        if item == ANY_ITEM {
            untried.extend(self.sets.live_options().iter().rev());
        } else {
            untried.extend(self.sets.live_on(item).rev());
            // Every child fills the item, so its options leave once and not once for each child.
            if self.sets.quotas[item as usize].room == 1 {
                self.exclude_rivals(Entry::plain(item), 0, walk);
            }
        }
        self.sets.untried = untried;
    }
}

impl State for SparseState<'_> {
    fn restart(&mut self, required: &[OptionId], forbidden: &[OptionId], walk: &mut Walk) -> bool {
        self.undo(self.sets.root);
        self.sets.marks.clear();
        self.sets.narrow.clear();
        (0..self.sets.quotas.len() as ItemId).rev().for_each(|item| self.sets.notice(item));
        forbidden.iter().for_each(|&option| self.exclude(option, walk));
        required.iter().all(|&option| {
            let live = self.sets.live.contains(option);
            if live {
                self.take(option, walk);
            }
            live
        })
    }

    fn examine(&mut self, depth: usize, walk: &mut Walk) -> Verdict {
        self.sets.marks.truncate(depth);
        let (item, tries) = loop {
            if !self.force(walk) {
                return Verdict::Dead;
            }
            let Some(item) = self.sets.choose(walk) else {
                return Verdict::Solved { spare: self.sets.live.len as u32 };
            };
            match self.sets.ways(item) {
                0 | 1 => self.sets.urgent.push(item),
                tries => break (item, tries),
            }
        };
        let size = Size {
            options: self.sets.live.len,
            items: self.sets.open.len,
            entries: self.sets.live_entries,
        };
        if self.matrix.suits_bitsets(size) {
            Verdict::Shrunk
        } else {
            Verdict::Branch { item, tries, live: size.options as u32 }
        }
    }

    fn skip(&mut self, depth: usize, item: u32, walk: &mut Walk) {
        self.next_option(depth, item, walk);
    }

    fn descend(&mut self, depth: usize, item: u32, walk: &mut Walk) {
        let option = self.next_option(depth, item, walk);
        if item != ANY_ITEM {
            walk.weights.tried(item);
        }
        self.include(option, item, walk);
    }
}

struct SparseSet {
    /// The members, then the removed values from the latest to the earliest.
    order: Vec<u32>,
    positions: Vec<u32>,
    len: usize,
}

impl SparseSet {
    fn new(universe: usize, members: impl Iterator<Item = u32>) -> Self {
        let order: Vec<u32> = members.collect();
        let mut positions = vec![u32::MAX; universe];
        (0..).zip(&order).for_each(|(position, &member)| positions[member as usize] = position);
        Self { len: order.len(), order, positions }
    }

    fn members(&self) -> &[u32] {
        &self.order[..self.len]
    }

    fn contains(&self, value: u32) -> bool {
        (self.positions[value as usize] as usize) < self.len
    }

    /// Says whether the value was a member.
    fn remove(&mut self, value: u32) -> bool {
        let was_member = self.contains(value);
        if was_member {
            self.len -= 1;
            let (position, last) = (self.positions[value as usize], self.order[self.len]);
            self.order.swap(position as usize, self.len);
            self.positions.swap(value as usize, last as usize);
        }
        was_member
    }
}
