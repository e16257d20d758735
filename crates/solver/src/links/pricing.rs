//! The textbook bound on a cost: open items that share no option each need an option of their own.

use std::sync::Arc;

use super::Links;

pub struct Pricing {
    costs: Arc<[i128]>,
    /// The sum of the negative costs. The bound takes each of them as gained.
    gains: i128,
    cutoff: i128,
    /// The bound of the root.
    least: i128,
    is_shared: Vec<bool>,
}

impl Links {
    /// Reaches only the solutions whose options cost no more than a cutoff.
    pub fn priced(mut self, costs: Arc<[i128]>) -> Self {
        let gains = costs.iter().map(|&cost| cost.min(0)).sum();
        self.pricing = Some(Box::new(Pricing {
            costs,
            gains,
            cutoff: i128::MAX,
            least: i128::MIN,
            is_shared: Vec::new(),
        }));
        self
    }

    pub fn set_cutoff(&mut self, cutoff: i128) {
        self.pricing.iter_mut().for_each(|pricing| pricing.cutoff = cutoff);
    }

    pub fn least(&self) -> i128 {
        self.pricing.as_ref().map_or(i128::MIN, |pricing| pricing.least)
    }

    /// Whether all solutions at this position cost more than the cutoff.
    #[inline(never)]
    pub(super) fn is_too_dear(&mut self) -> bool {
        let Some(pricing) = &mut self.pricing else { return false };
        let cost = |node: usize| pricing.costs[self.options[node] as usize];
        let chosen = || {
            self.levels
                .iter()
                .filter(|level| level.node != level.item)
                .map(|level| cost(level.node))
        };
        let root = self.headers.len() - 1;
        let mut item = self.headers[root].right as usize;
        if item == root {
            return chosen().sum::<i128>() > pricing.cutoff;
        }
        let mut bound = pricing.gains + chosen().map(|cost| cost.max(0)).sum::<i128>();
        pricing.is_shared.clear();
        pricing.is_shared.resize(root, false);
        while item != root {
            let header = self.headers[item];
            if header.room > header.slack && !pricing.is_shared[item] {
                let (mut node, mut cheapest) = (self.nodes[item].down as usize, None);
                while node != item {
                    cheapest = Some(cost(node).max(0).min(cheapest.unwrap_or(i128::MAX)));
                    let others = &self.nodes
                        [self.nodes[node].first as usize..=self.nodes[node].last as usize];
                    others.iter().for_each(|other| pricing.is_shared[other.item as usize] = true);
                    node = self.nodes[node].down as usize;
                }
                bound += cheapest.unwrap_or(0);
            }
            item = header.right as usize;
        }
        if self.levels.is_empty() {
            pricing.least = bound;
        }
        bound > pricing.cutoff
    }
}
