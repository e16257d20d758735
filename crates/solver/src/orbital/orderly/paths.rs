//! The nodes of an orderly search as paths of [`Turn`]s, so that it can be saved and divided.

use exacta_symmetry::Group;
use num_bigint::BigUint;

use super::{Node, Orderly};
use crate::auto::Task;
use crate::ledger::{Ledger, Lot, Scope, Turn};

impl Orderly {
    /// All of a search.
    pub fn whole() -> Ledger {
        Ledger::new(BigUint::ZERO, [Lot::of(Scope::Path(Vec::new()), [Task::default()])])
    }

    pub fn ledger(&self) -> Option<Ledger> {
        self.objective.is_none().then_some(())?;
        let turns: Vec<Turn> = self.path.iter().map(|node| node.turn(node.child, true)).collect();
        let whole = |turns| Lot::of(Scope::Path(shortened(turns)), [Task::default()]);
        let mut lots = Vec::from_iter(self.next.as_ref().map(|_| whole(turns.clone())));
        if self.leaf_order.is_some() {
            let scope = Scope::Path(shortened(turns.clone()));
            let own = self.leaves.ledger()?.lots.into_iter();
            lots.extend(own.map(|lot| Lot { scope: scope.clone(), ..lot }));
        }
        for (depth, node) in self.path.iter().enumerate().rev() {
            if node.child + 1 < node.children {
                lots.push(whole([&turns[..depth], &[node.turn(node.child + 1, false)]].concat()));
            }
        }
        lots.extend(self.lots.iter().rev().cloned());
        Some(Ledger { plain: self.plain.clone().into(), ..Ledger::new(self.count(), lots) })
    }

    /// Makes these turns the path, and gives the node at its end unless an image of it comes earlier.
    pub fn follow(&mut self, turns: &[Turn]) -> Option<(Task, Group)> {
        self.path.clear();
        self.next = Some((Task::default(), Group::clone(&self.group)));
        for Turn { avoided, taken } in turns {
            let (task, group) = self.next.take()?;
            let node = Node::new(task, group, avoided.iter().chain(taken));
            let child = node.orbits.len() - usize::from(taken.is_some());
            self.path.push(Node { child, children: child + 1, ..node });
            self.descend();
        }
        self.next.take()
    }

    /// The paths with and without an orbit that the node at the end of these turns would branch on.
    /// `None` if it is a leaf.
    pub fn fork(&mut self, turns: &[Turn]) -> Option<[Vec<Turn>; 2]> {
        let (task, group) = self.follow(turns)?;
        self.visit(task, group);
        let node = self.path.get(turns.len())?;
        Some(
            [node.turn(0, true), node.turn(1, false)]
                .map(|turn| shortened([turns, &[turn]].concat())),
        )
    }

    pub(super) fn take_up(&mut self, lot: Lot) {
        let Scope::Path(turns) = &lot.scope else { return };
        self.next = self.follow(turns);
        if let Some((task, group)) = self.next.take_if(|_| lot.whole_weight().is_none()) {
            let rest = Ledger::new(BigUint::ZERO, [Lot { scope: Scope::All, ..lot }]);
            self.search_leaf(&task, &group, rest);
        }
    }
}

/// A turn that takes nothing leaves the group as it is, so it joins the next.
fn shortened(mut turns: Vec<Turn>) -> Vec<Turn> {
    turns.dedup_by(|next, turn| {
        let joins = turn.taken.is_none();
        if joins {
            turn.avoided.append(&mut next.avoided);
            turn.taken = next.taken;
        }
        joins
    });
    turns
}
