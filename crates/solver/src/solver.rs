use std::sync::Arc;

use exacta_matrix::{Clue, OptionId, Problem};

use crate::links::Links;
use crate::pilot::Pilot;
use crate::{Engine, Goal, Settings, Stats, Step};

/// Searches one problem, under one set of clues at a time.
pub struct Solver {
    problem: Arc<Problem>,
    settings: Settings,
    search: Option<Running>,
    solution: Vec<OptionId>,
    marks: Vec<u64>,
}

enum Running {
    Links(Box<Links>),
    /// On the problem with these clues about colours built in. Its tables serve every search that
    /// has the same ones.
    Auto(Box<Pilot>, Vec<Clue>),
}

impl Solver {
    pub fn new(problem: Arc<Problem>, settings: Settings) -> Self {
        Self { problem, settings, search: None, solution: Vec::new(), marks: Vec::new() }
    }

    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// Drops the search in progress and starts another.
    pub fn start(&mut self, clues: &[Clue], goal: Goal) {
        if self.settings.engine == Engine::Links {
            self.search =
                Some(Running::Links(Box::new(Links::new(&self.problem.with_clues(clues), goal))));
            return;
        }
        let colors: Vec<Clue> =
            clues.iter().copied().filter(|clue| clue.is_about_color()).collect();
        let mut auto = match self.search.take() {
            Some(Running::Auto(auto, built_in)) if built_in == colors => auto,
            _ if colors.is_empty() => Box::new(Pilot::new(self.problem.clone(), self.settings)),
            _ => Box::new(Pilot::new(
                Arc::new(self.problem.with_clues(&colors).into_owned()),
                self.settings,
            )),
        };
        auto.start(clues, goal);
        self.search = Some(Running::Auto(auto, colors));
    }

    /// Goes on for about `work` units or some milliseconds, or to the next solution if the goal is to list them.
    pub fn run(&mut self, work: u64) -> Step {
        let until = self.stats().work.saturating_add(work);
        self.solution.clear();
        let step = match &mut self.search {
            None => Step::Done,
            Some(Running::Links(links)) => links.run(until, &mut self.solution),
            Some(Running::Auto(auto, _)) => auto.run(until, &mut self.solution),
        };
        self.sort_solution();
        step
    }

    /// Where a solution has a good share of the options, marking them is quicker than comparing.
    fn sort_solution(&mut self) {
        let words = self.problem.option_count().div_ceil(64);
        if words > self.solution.len() {
            return self.solution.sort_unstable();
        }
        self.marks.resize(words, 0);
        self.solution
            .drain(..)
            .for_each(|option| self.marks[option as usize / 64] |= 1 << (option % 64));
        for (base, word) in (0..).step_by(64).zip(&mut self.marks) {
            let mut rest = std::mem::take(word);
            self.solution.extend((0..rest.count_ones()).map(|_| {
                let bit = rest.trailing_zeros();
                rest &= rest - 1;
                base + bit
            }));
        }
    }

    /// The ascending options of the solution at which [`run`](Self::run) has just stopped.
    pub fn solution(&self) -> &[OptionId] {
        &self.solution
    }

    /// What steers the default engine, once it has been started.
    pub(crate) fn pilot(&self) -> Option<&Pilot> {
        if let Some(Running::Auto(pilot, _)) = &self.search { Some(pilot) } else { None }
    }

    pub(crate) fn pilot_mut(&mut self) -> Option<&mut Pilot> {
        if let Some(Running::Auto(pilot, _)) = &mut self.search { Some(pilot) } else { None }
    }

    pub fn stats(&self) -> Stats {
        match &self.search {
            None => Stats::default(),
            Some(Running::Links(links)) => links.stats,
            Some(Running::Auto(auto, _)) => auto.stats(),
        }
    }
}
