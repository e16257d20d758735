use std::borrow::Borrow;
use std::collections::hash_map::Entry::Vacant;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Bound, RangeBounds};

use exacta_matrix::{BuildError, Entry, Item, ItemId, Sense, UNBOUNDED};
use rustc_hash::FxHashMap;

use crate::{Error, Problem};

/// The number of each value.
pub(crate) type Numbers<T> = FxHashMap<T, u32>;

/// Makes a [`Problem`] from items of type `I`, and options that carry values of type `O`.
///
/// Declare an item before the options that have it. [`build`](Self::build) reports the first mistake.
///
/// ```
/// // Two people on each day, at the least cost. Ann has 16 hours at most.
/// let mut roster = exacta::Builder::new();
/// roster.bounded(["Monday", "Tuesday"], 2..=2).bounded(["Ann's hours"], ..=16);
/// for (day, hours) in [("Monday", 8), ("Tuesday", 10)] {
///     roster.option(("Ann", day), [day]).weighted("Ann's hours", hours).cost(1);
///     roster.option(("Bo", day), [day]).cost(2);
///     roster.option(("Cy", day), [day]).cost(5);
/// }
/// let roster = roster.build()?;
/// assert_eq!(roster.solve()?.map(|best| best.cost()), Some(10));
/// # Ok::<(), exacta::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder<I, O> {
    matrix: exacta_matrix::Builder,
    items: Numbers<I>,
    colors: Numbers<u32>,
    options: Vec<O>,
    /// Those of the last option, until the next call.
    entries: Vec<Entry>,
    cost: Option<i64>,
    sense: Option<Sense>,
    mistake: Option<Error>,
}

/// Adds more to the option that [`Builder::option`] has just begun.
#[derive(Debug)]
pub struct OptionBuilder<'a, I, O>(&'a mut Builder<I, O>);

impl<I, O> Default for Builder<I, O> {
    fn default() -> Self {
        Self {
            matrix: exacta_matrix::Builder::roomy(),
            items: Numbers::with_capacity_and_hasher(56, Default::default()),
            colors: Numbers::default(),
            options: Vec::with_capacity(64),
            entries: Vec::new(),
            cost: None,
            sense: None,
            mistake: None,
        }
    }
}

impl<I: Hash + Eq + Debug, O> Builder<I, O> {
    /// With no items and no options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Items that are covered exactly once.
    pub fn primary(&mut self, items: impl IntoIterator<Item = I>) -> &mut Self {
        self.declare(items, Some(Item::ONCE))
    }

    /// Items that are covered at most once, or by any number of options that give them one colour.
    pub fn secondary(&mut self, items: impl IntoIterator<Item = I>) -> &mut Self {
        self.declare(items, Some(Item::Secondary))
    }

    /// Primary items that are covered so many times, such as `2..=3` or `1..`.
    pub fn bounded(
        &mut self,
        items: impl IntoIterator<Item = I>,
        times: impl RangeBounds<u64>,
    ) -> &mut Self {
        let min = match times.start_bound() {
            Bound::Included(&min) => Some(min),
            Bound::Excluded(below) => below.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let max = match times.end_bound() {
            Bound::Included(&max) => Some(max),
            Bound::Excluded(above) => above.checked_sub(1),
            Bound::Unbounded => Some(UNBOUNDED),
        };
        self.declare(items, min.zip(max).map(|(min, max)| Item::Primary { min, max }))
    }

    /// An option that covers these items, and appears in solutions as `value`.
    pub fn option(
        &mut self,
        value: O,
        items: impl IntoIterator<Item = impl Borrow<I>>,
    ) -> OptionBuilder<'_, I, O> {
        self.end_option();
        self.options.push(value);
        items
            .into_iter()
            .for_each(|item| self.add_entry(item.borrow(), |item| Some(Entry::plain(item))));
        OptionBuilder(self)
    }

    /// Makes the highest total cost the best. Otherwise the lowest is, if any option has a cost.
    pub fn maximize(&mut self) -> &mut Self {
        self.sense = Some(Sense::Maximize);
        self
    }

    /// The problem, or the first mistake that was made.
    pub fn build(mut self) -> Result<Problem<I, O>, Error> {
        self.end_option();
        match self.mistake {
            Some(mistake) => Err(mistake),
            None => Ok(Problem::built(
                self.matrix.finish(),
                self.sense,
                self.items,
                self.colors,
                self.options,
            )),
        }
    }

    /// `kind` is `None` for bounds that no number is within.
    fn declare(&mut self, items: impl IntoIterator<Item = I>, kind: Option<Item>) -> &mut Self {
        let items = items.into_iter();
        self.items.reserve(items.size_hint().0.min(1 << 20));
        for item in items {
            let added =
                kind.ok_or(BuildError::EmptyBounds).and_then(|kind| self.matrix.add_item(kind));
            let mistake = match (added, self.items.entry(item)) {
                (Ok(number), Vacant(place)) => {
                    place.insert(number);
                    continue;
                }
                (Ok(_), place) => Error::DuplicateItem { item: format!("{:?}", place.key()) },
                (Err(BuildError::TooLarge { what, limit }), _) => Error::TooLarge { what, limit },
                (Err(_), place) => Error::EmptyBounds { item: format!("{:?}", place.key()) },
            };
            self.mistake.get_or_insert(mistake);
            break;
        }
        self
    }

    /// `entry` gives `None` for a weight that is out of range.
    #[inline(always)]
    fn add_entry(&mut self, item: &I, entry: impl FnOnce(ItemId) -> Option<Entry>) {
        match self.items.get(item).map(|&number| entry(number)) {
            Some(Some(entry)) => self.entries.push(entry),
            found => self.refuse_entry(item, found.is_some()),
        }
    }

    #[cold]
    fn refuse_entry(&mut self, item: &I, is_known: bool) {
        let option = self.options.len() - 1;
        self.mistake.get_or_insert_with(|| match format!("{item:?}") {
            item if is_known => Error::BadWeight { option, item },
            item => Error::UnknownItem { option, item },
        });
    }

    fn end_option(&mut self) {
        let option = self.matrix.problem().option_count();
        if self.mistake.is_none() && option < self.options.len() {
            match self.matrix.add_option(&self.entries) {
                Ok(_) => self.cost.take().into_iter().for_each(|cost| self.matrix.price_last(cost)),
                Err(error) => self.mistake = Some(self.refusal(error, option)),
            }
        }
        self.entries.clear();
    }

    #[cold]
    fn refusal(&self, error: BuildError, option: usize) -> Error {
        let item = |position: usize| self.name(self.entries[position].item);
        match error {
            BuildError::Repeated { second, .. } => {
                Error::RepeatedItem { option, item: item(second) }
            }
            BuildError::ColoredPrimary { position } => {
                Error::ColoredPrimary { option, item: item(position) }
            }
            BuildError::WeightedSecondary { position } => {
                Error::BadWeight { option, item: item(position) }
            }
            BuildError::UnknownItem { position } => {
                Error::UnknownItem { option, item: item(position) }
            }
            BuildError::TooLarge { what, limit } => Error::TooLarge { what, limit },
            BuildError::NoPrimary | BuildError::EmptyBounds => Error::NoPrimaryItem { option },
        }
    }

    fn name(&self, item: ItemId) -> String {
        self.items
            .iter()
            .filter(|(_, number)| **number == item)
            .map(|(item, _)| format!("{item:?}"))
            .collect()
    }
}

impl<I: Hash + Eq + Debug, O> OptionBuilder<'_, I, O> {
    /// Covers a secondary item too, in a colour. Options that give it the same colour fit together.
    ///
    /// ```
    /// let mut crossing = exacta::Builder::new();
    /// crossing.primary(["across", "down"]).secondary(["corner"]);
    /// for (slot, word) in [("across", "cat"), ("across", "dog"), ("down", "cow")] {
    ///     crossing.option(word, [slot]).colored("corner", word.as_bytes()[0]);
    /// }
    /// let crossing = crossing.build()?;
    /// let only = crossing.solve()?.expect("two words start alike");
    /// assert!(only.options().eq(&["cat", "cow"]));
    /// # Ok::<(), exacta::Error>(())
    /// ```
    pub fn colored(self, item: impl Borrow<I>, color: impl Into<u32>) -> Self {
        if self.0.mistake.is_none() {
            let next = 1 + self.0.colors.len() as u32;
            let color = *self.0.colors.entry(color.into()).or_insert(next);
            self.0.add_entry(item.borrow(), |item| Some(Entry::colored(item, color)));
        }
        self
    }

    /// Covers a primary item too, so many times.
    pub fn weighted(self, item: impl Borrow<I>, weight: u64) -> Self {
        self.0.add_entry(item.borrow(), |item| Entry::weighted(item, weight));
        self
    }

    /// What the option adds to a solution's total. It may be negative.
    pub fn cost(self, cost: i64) -> Self {
        self.0.cost = Some(cost);
        self.0.sense.get_or_insert(Sense::Minimize);
        self
    }
}
