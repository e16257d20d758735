use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};

use crate::auto::Auto;
use crate::links::Links;
use crate::{Engine, Goal, Settings, Stats, Step};

/// Searches one problem, under one set of clues at a time.
pub struct Solver {
    problem: Arc<Problem>,
    settings: Settings,
    search: Option<Search>,
    solution: Vec<OptionId>,
}

enum Search {
    Links(Box<Links>),
    /// On the solver's own problem, so that its tables serve the next search too.
    Shared(Box<Auto>),
    /// On a problem that has the clues built in.
    Lowered(Box<Auto>),
}

impl Solver {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        Self { problem, settings, search: None, solution: Vec::new() }
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// Drops the search in progress and starts another.
    pub fn start(&mut self, clues: &[Clue], goal: Goal) {
        let auto = |problem| Box::new(Auto::new(problem, self.settings));
        self.search = Some(if self.settings.engine == Engine::Links {
            Search::Links(Box::new(Links::new(&self.problem.with_clues(clues), goal)))
        } else if clues.iter().any(|clue| clue.is_about_color()) {
            let mut search = auto(Arc::new(self.problem.with_clues(clues).into_owned()));
            search.start(&[], goal);
            Search::Lowered(search)
        } else {
            let mut search = match self.search.take() {
                Some(Search::Shared(search)) => search,
                _ => auto(self.problem.clone()),
            };
            search.start(clues, goal);
            Search::Shared(search)
        });
    }

    /// Goes on for about `work` units, or to the next solution if the goal is to list them.
    pub fn run(&mut self, work: u64) -> Step {
        let until = self.stats().work.saturating_add(work);
        self.solution.clear();
        let step = match &mut self.search {
            None => Step::Done,
            Some(Search::Links(links)) => links.run(until, &mut self.solution),
            Some(Search::Shared(auto) | Search::Lowered(auto)) => {
                auto.run(until, &mut self.solution)
            }
        };
        self.solution.sort_unstable();
        step
    }

    /// The ascending options of the solution at which [`run`](Self::run) has just stopped.
    pub fn solution(&self) -> &[OptionId] {
        &self.solution
    }

    pub fn stats(&self) -> Stats {
        match &self.search {
            None => Stats::default(),
            Some(Search::Links(links)) => links.stats,
            Some(Search::Shared(auto) | Search::Lowered(auto)) => auto.stats(),
        }
    }
}
