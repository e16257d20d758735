use exacta_matrix::{Clue, Problem};
use rustc_hash::FxHashMap;

use crate::relaxation::{Progress, Relaxation};
use crate::{Reason, clash, divisor, weights};

/// The work of one pass that sets something up, for each entry.
const SET_UP_WORK: u64 = 20;
/// Few rows converge quickly, and what they miss the full relaxation finds.
const GROUPED_STEPS: u64 = 300;

/// Looks for a reason in slices of work, the plainest kind first.
pub struct Reasoner {
    /// A number from 0 for each item's family.
    families: Vec<u32>,
    culprits: Vec<Option<u32>>,
    stage: Stage,
    work: u64,
}

enum Stage {
    Start,
    /// With one weight for all items that look alike.
    Grouped(Relaxation),
    Full(Relaxation),
    Exhausted,
}

impl Reasoner {
    pub fn new(families: Vec<u32>) -> Self {
        Self { families, culprits: Vec::new(), stage: Stage::Start, work: 0 }
    }

    /// Goes on until its work in all reaches `until`. Each call must have the same problem and clues.
    pub fn run(&mut self, problem: &Problem, clues: &[Clue], until: u64) -> Option<Reason> {
        while self.work < until && !matches!(self.stage, Stage::Exhausted) {
            if let Some(reason) =
                self.advance(problem, clues).filter(|reason| reason.holds(problem, clues))
            {
                self.stage = Stage::Exhausted;
                return Some(reason.trimmed(problem, clues));
            }
        }
        None
    }

    fn advance(&mut self, problem: &Problem, clues: &[Clue]) -> Option<Reason> {
        let set_up = SET_UP_WORK * problem.entry_count() as u64;
        let (relaxation, is_grouped) = match &mut self.stage {
            Stage::Start => {
                self.work += 2 * set_up;
                self.culprits = problem.ruled_out_by(clues);
                let culprits = &self.culprits;
                let plain = clash::find(problem, clues, culprits).or_else(|| {
                    Some(weights::shortage(problem, culprits)?.into_reason(problem, culprits))
                });
                self.stage = match plain {
                    Some(_) => Stage::Exhausted,
                    None => {
                        Stage::Grouped(Relaxation::new(problem, culprits, self.groups(problem)))
                    }
                };
                return plain;
            }
            Stage::Grouped(relaxation) => (relaxation, true),
            Stage::Full(relaxation) => (relaxation, false),
            Stage::Exhausted => return None,
        };
        self.work += relaxation.step_work();
        match relaxation.step() {
            Progress::Found(weights) => Some(weights.into_reason(problem, &self.culprits)),
            Progress::Unfinished if !is_grouped || relaxation.steps() < GROUPED_STEPS => None,
            _ if is_grouped => {
                self.work += set_up;
                self.stage = Stage::Full(Relaxation::new(
                    problem,
                    &self.culprits,
                    (0..problem.items().len() as u32).collect(),
                ));
                divisor::find(problem, &self.families, &self.culprits)
            }
            _ => {
                self.stage = Stage::Exhausted;
                None
            }
        }
    }

    /// Items look alike if they have one family and one kind of bounds. Those whose options all have
    /// one length must share that too, which tells pieces of different sizes apart.
    fn groups(&self, problem: &Problem) -> Vec<u32> {
        let mut lengths = vec![(usize::MAX, 0); problem.items().len()];
        for (_, entries) in problem.options() {
            for entry in entries {
                let (shortest, longest) = &mut lengths[entry.item as usize];
                (*shortest, *longest) = (entries.len().min(*shortest), entries.len().max(*longest));
            }
        }
        let mut groups = FxHashMap::default();
        let group = |((family, item), (shortest, longest)): (
            (&u32, &exacta_matrix::Item),
            (usize, usize),
        )| {
            let next = groups.len() as u32;
            *groups
                .entry((*family, item.min() == 0, (shortest == longest).then_some(longest)))
                .or_insert(next)
        };
        self.families.iter().zip(problem.items()).zip(lengths).map(group).collect()
    }
}
