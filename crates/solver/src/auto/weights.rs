//! Which item to branch on. Any choice gives the same solutions.
//!
//! The failure-weighted rule is that of Boussemart, Hemery, Lecoutre and Sais (2004), and the
//! failure-rate rule that of Li, Yin and Li (2021). Both divide an item's ways by what the search
//! has learnt of it, so that it goes first where it is likeliest to fail. Choosing the item anew
//! after each option that fails (binary branching) is slower on most of Knuth's files.

use exacta_matrix::ItemId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// The item with the fewest ways to go on.
    #[default]
    Fewest,
    /// By how often the item was left with no option.
    FailureWeight,
    /// By how often an option taken for the item failed at once.
    FailureRate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strategy {
    pub rule: Rule,
    /// Whether each node on bitsets drops the options that would leave some item with none.
    pub looks_ahead: bool,
}

impl Strategy {
    pub fn all() -> impl Iterator<Item = Self> {
        let rules = [Rule::Fewest, Rule::FailureRate, Rule::FailureWeight];
        [false, true]
            .into_iter()
            .flat_map(move |looks_ahead| rules.map(|rule| Self { rule, looks_ahead }))
    }
}

impl std::fmt::Display for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let rule = match self.rule {
            Rule::Fewest => "fewest options",
            Rule::FailureWeight => "failure weights",
            Rule::FailureRate => "failure rates",
        };
        write!(f, "{rule}{}", if self.looks_ahead { ", looking ahead" } else { "" })
    }
}

#[derive(Clone, Copy)]
struct Record {
    tries: f32,
    failures: f32,
}

#[derive(Clone, Default)]
pub struct Weights {
    pub strategy: Strategy,
    records: Vec<Record>,
    /// What each item's ways are multiplied by.
    scales: Vec<f32>,
    last_tried: ItemId,
}

impl Weights {
    pub fn new(strategy: Strategy, items: usize) -> Self {
        let items = if strategy.rule == Rule::Fewest { 0 } else { items };
        Self {
            strategy,
            records: vec![Record { tries: 1.0, failures: 0.5 }; items],
            scales: vec![2.0; items],
            last_tried: 0,
        }
    }

    /// The tries and the failures of each item, doubled. Very many are not worth storing.
    pub fn records(&self) -> Vec<i32> {
        const MOST: usize = 5000;
        let records = self.records.iter().filter(|_| self.records.len() <= MOST);
        records
            .flat_map(|record| [record.tries, record.failures])
            .map(|figure| (2.0 * figure) as i32)
            .collect()
    }

    pub fn with_records(mut self, records: &[i32]) -> Self {
        if records.len() == 2 * self.records.len() {
            for (item, pair) in (0..).zip(records.chunks(2)) {
                let [tries, failures] = [pair[0], pair[1]].map(|figure| figure.max(1) as f32 / 2.0);
                self.update(item, tries - 1.0, failures - 0.5);
            }
        }
        self
    }

    #[inline(always)]
    pub fn learns(&self) -> bool {
        self.strategy.rule != Rule::Fewest
    }

    /// Orders the items of a rule that learns: the lowest is best, and 0 and 1 way come first.
    #[inline(always)]
    pub fn key(&self, item: ItemId, ways: u32) -> u32 {
        let scaled = (ways as f32 * self.scales[item as usize]).to_bits();
        std::hint::select_unpredictable(ways > 1, scaled, ways)
    }

    /// An option is taken for the item.
    #[inline(always)]
    pub fn tried(&mut self, item: ItemId) {
        if self.strategy.rule == Rule::FailureRate {
            self.last_tried = item;
            self.update(item, 1.0, 0.0);
        }
    }

    /// The item is left with too few options.
    #[inline(always)]
    pub fn failed(&mut self, item: ItemId) {
        match self.strategy.rule {
            Rule::Fewest => {}
            Rule::FailureWeight => self.update(item, 0.0, 0.5),
            Rule::FailureRate => self.update(self.last_tried, 0.0, 1.0),
        }
    }

    #[inline(always)]
    fn update(&mut self, item: ItemId, tries: f32, failures: f32) {
        let record = &mut self.records[item as usize];
        *record = Record { tries: record.tries + tries, failures: record.failures + failures };
        self.scales[item as usize] = record.tries / record.failures;
    }
}
