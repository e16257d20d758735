//! Which option to branch on: the one whose two children raise the bound most.
//!
//! That is judged by what branching on it did before, or else by a few pivots in each child
//! (reliability branching; Achterberg, Koch and Martin, 2005).

use exacta_matrix::OptionId;

use super::lp::{Basis, Outcome};
use super::tree::Tree;

/// The records from which an option's history is trusted.
const RELIABLE: f32 = 1.0;
const TRIAL_PIVOTS: usize = 20;
/// The trials in a row that may fail to find a better option.
const PATIENCE: usize = 4;

#[derive(Clone, Copy)]
pub struct Branch {
    option: OptionId,
    takes: bool,
    /// Of the option, in the parent's relaxation.
    share: f64,
}

impl Branch {
    pub fn decision(self) -> (OptionId, bool) {
        (self.option, self.takes)
    }

    pub fn sibling(self) -> Self {
        Self { takes: !self.takes, ..self }
    }

    fn distance(self) -> f64 {
        if self.takes { 1.0 - self.share } else { self.share }
    }
}

/// The sum and the number of the gains for each unit of distance, on dropping and on taking.
pub struct History {
    options: Vec<[(f32, f32); 2]>,
    all: [(f64, f64); 2],
}

impl History {
    pub fn new(options: usize) -> Self {
        Self { options: vec![[(0.0, 0.0); 2]; options], all: [(1.0, 1.0); 2] }
    }

    pub fn record(&mut self, branch: Branch, gain: f64) {
        if branch.distance() > 1e-4 && branch.sibling().distance() > 1e-4 && gain.is_finite() {
            let (side, rate) = (usize::from(branch.takes), gain.max(0.0) / branch.distance());
            let (own, all) = (&mut self.options[branch.option as usize][side], &mut self.all[side]);
            (*own, *all) = ((own.0 + rate as f32, own.1 + 1.0), (all.0 + rate, all.1 + 1.0));
        }
    }

    fn gain(&self, branch: Branch) -> f64 {
        let ((sum, count), all) = (
            self.options[branch.option as usize][usize::from(branch.takes)],
            self.all[usize::from(branch.takes)],
        );
        branch.distance() * if count > 0.0 { f64::from(sum / count) } else { all.0 / all.1 }
    }

    fn is_reliable(&self, option: OptionId) -> bool {
        self.options[option as usize].iter().all(|&(_, count)| count >= RELIABLE)
    }
}

fn score(gains: [f64; 2]) -> f64 {
    gains[0].max(1e-3) * gains[1].max(1e-3)
}

impl Tree {
    /// The child to search first, and whether its sibling is proved to have no solution. The options
    /// of an orbit are alike, so any one serves.
    pub(super) fn choose_branch(
        &mut self,
        basis: &Basis,
        objective: f64,
        orbit: Option<&[OptionId]>,
    ) -> (Branch, bool) {
        let taking = |(option, share)| Branch { option, takes: true, share };
        let support: Vec<Branch> = self
            .simplex
            .support()
            .filter(|&(option, _)| self.trail.is_live(option))
            .map(taking)
            .collect();
        if let Some(branch) =
            orbit.and_then(|orbit| support.iter().find(|branch| orbit.contains(&branch.option)))
        {
            return (*branch, false);
        }
        let rated = |&branch: &Branch| {
            (score([branch, branch.sibling()].map(|branch| self.history.gain(branch))), branch)
        };
        let mut candidates: Vec<(f64, Branch)> =
            support.iter().filter(|branch| branch.share < 1.0 - 1e-6).map(rated).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.own_work += 60 * support.len() as u64;
        let idle = Branch { option: self.trail.live()[0], takes: false, share: 0.0 };
        let (mut best, mut failures) = ((0.0, support.first().copied().unwrap_or(idle)), 0);
        for (mut rating, branch) in candidates {
            if !self.history.is_reliable(branch.option) && failures < PATIENCE {
                let mut gains = [0.0; 2];
                for (gain, child) in gains.iter_mut().zip([branch, branch.sibling()]) {
                    let Some(reached) = self.trial(child, basis) else {
                        return (child.sibling(), true);
                    };
                    *gain = reached - objective;
                    self.history.record(child, *gain);
                }
                rating = score(gains);
                failures = if rating > best.0 { 0 } else { failures + 1 };
            }
            if rating > best.0 {
                best = (rating, branch);
            }
        }
        (best.1, false)
    }

    /// The objective that a few pivots reach in a child. `None` if it has no solution.
    fn trial(&mut self, branch: Branch, basis: &Basis) -> Option<f64> {
        let point = self.trail.point();
        let reached = self.trail.decide([branch.decision()]).then(|| {
            self.simplex.restore(basis);
            self.load();
            let (outcome, objective) = self.relax(TRIAL_PIVOTS, true);
            (matches!(outcome, Outcome::Optimal | Outcome::Unfinished) || self.survives(outcome))
                .then_some(objective)
        });
        self.trail.undo(point);
        reached.flatten()
    }
}
