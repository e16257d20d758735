//! The shape of `cases.toml`.

use std::time::Duration;

use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    pub name: String,
    /// Command lines. `{input}` is the case's input, `{data}` the data folder, and `< file` feeds
    /// standard input.
    pub ours: String,
    /// The heading and the command line of a second table, against the same runs of the peers.
    pub also: Option<[String; 2]>,
    #[serde(default)]
    pub peers: Vec<String>,
    /// A command that prints `{input}` in a peer's own form, for `{converted}`.
    pub convert: Option<String>,
    /// For the cases that have none of their own. In it and in the peers, `{name}` is the case's name.
    pub make: Option<String>,
    #[serde(default)]
    pub answer: Answer,
    /// A shorter time counts as this many milliseconds.
    #[serde(default)]
    pub floor_ms: u64,
    pub cases: Vec<Case>,
}

impl Suite {
    pub fn floor(&self) -> Duration {
        Duration::from_millis(self.floor_ms)
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    /// What `{input}` stands for. Without it, `make` is a command that prints the input, and
    /// without that, the name is the arguments of `instances.py`.
    pub input: Option<String>,
    pub make: Option<String>,
    /// A number, or its digits where TOML has no room for it.
    pub count: Option<toml::Value>,
    pub ours: Option<String>,
    pub peers: Option<Vec<String>>,
}

impl Case {
    pub fn count(&self) -> Option<String> {
        self.count
            .as_ref()
            .map(|count| count.as_str().map_or_else(|| count.to_string(), String::from))
    }
}

/// What the sides must agree on.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// The number of solutions.
    #[default]
    Count,
    /// The same, but a peer that counts in 64 bits may give the remainder.
    Wrapped,
    /// The least total cost, which `count` then stands for. HiGHS is timed by what it says it took.
    Optimum,
    /// All of standard output.
    Output,
    /// The size of the problem that they write in Knuth's format.
    Size,
    /// Whether there is a solution.
    Solvable,
    Nothing,
}

pub fn all() -> Vec<Suite> {
    #[derive(Deserialize)]
    struct File {
        suite: Vec<Suite>,
    }
    toml::from_str::<File>(include_str!("../cases.toml")).expect("cases.toml is tested").suite
}

#[test]
fn every_counted_case_has_its_expected_count() {
    for suite in all().iter().filter(|suite| matches!(suite.answer, Answer::Count)) {
        assert!(
            !suite.cases.is_empty() && suite.cases.iter().all(|case| case.count.is_some()),
            "{}",
            suite.name
        );
    }
}
