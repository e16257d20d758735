//! Finds all symmetries by individualisation and refinement (McKay, 1981).
//!
//! Options are pinned one after another until every option has its own shade. Then, from the last
//! pin to the first, each option that could take its place is tried. So the generators found up to
//! a pin generate all symmetries that fix the pins before it.

use exacta_matrix::OptionId;
use num_bigint::BigUint;

use crate::graph::{Graph, Mapping, Shading};
use crate::orbits::Orbits;

/// The pins times the vertices. Shadings and generators take some bytes for each.
const MOST_CELLS: usize = 1 << 25;

pub struct Automorphisms {
    pub generators: Vec<Mapping>,
    /// Of the group as it acts on options.
    pub order: BigUint,
    pub orbits: Orbits,
    /// Options that only the identity fixes all of.
    pub base: Vec<OptionId>,
}

struct Finder<'a, 'b> {
    graph: &'a mut Graph<'b>,
    until: u64,
    /// The shading before each pin, and after the last.
    path: Vec<Shading>,
    found: Automorphisms,
}

/// One pin of the path that is compared with the first.
struct Step {
    shading: Shading,
    untried: Vec<OptionId>,
    tried: Vec<OptionId>,
}

/// `None` if the graph's work reaches `until` first, or the group would take too much memory.
pub fn find(graph: &mut Graph, until: u64) -> Option<Automorphisms> {
    let options = graph.starts().0;
    let path = vec![graph.refine(graph.unrefined(), until)?];
    let found = Automorphisms {
        generators: Vec::new(),
        order: 1u8.into(),
        orbits: Orbits::new(options),
        base: Vec::new(),
    };
    let mut finder = Finder { graph, until, path, found };
    while let Some(option) = finder.next_pin() {
        let (depth, last) = (finder.found.base.len(), finder.path.last()?.clone());
        (depth * last.shades.len() <= MOST_CELLS).then_some(())?;
        let next = finder.pinned(&last, option, depth)?;
        finder.path.push(next);
        finder.found.base.push(option);
    }
    for depth in (0..finder.found.base.len()).rev() {
        let (pin, mut failed) = (finder.found.base[depth], Vec::new());
        for option in finder.candidates(&finder.path[depth], depth) {
            let orbits = &finder.found.orbits;
            if failed.iter().chain([&pin]).any(|&known| orbits.root(known) == orbits.root(option)) {
                continue;
            }
            match finder.mapping(depth, option)? {
                Some(mapping) => {
                    finder.found.orbits.add(&mapping.options);
                    finder.found.generators.push(mapping);
                }
                None => failed.push(option),
            }
        }
        finder.found.order *= finder.found.orbits.size(pin);
    }
    Some(finder.found)
}

impl Finder<'_, '_> {
    /// An option from the smallest set of several with one shade.
    fn next_pin(&mut self) -> Option<OptionId> {
        let shades = &self.path.last()?.shades[..self.graph.starts().0];
        self.graph.work += 30 * shades.len() as u64;
        let mut sorted: Vec<(u64, OptionId)> = shades.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let cells = sorted.chunk_by(|a, b| a.0 == b.0).filter(|cell| cell.len() > 1);
        cells.map(|cell| (cell.len(), cell[0].1)).min().map(|(_, option)| option)
    }

    fn pinned(&mut self, shading: &Shading, option: OptionId, depth: usize) -> Option<Shading> {
        let mut shading = shading.clone();
        shading.pin(option as usize, depth);
        self.graph.refine(shading, self.until)
    }

    /// The options that could take the place of the pin at `depth`. The pin itself is last.
    fn candidates(&self, shading: &Shading, depth: usize) -> Vec<OptionId> {
        let pin = self.found.base[depth];
        let shade = self.path[depth].shades[pin as usize];
        let options = (0..self.graph.starts().0 as OptionId).rev();
        let mut alike: Vec<OptionId> =
            options.filter(|&option| shading.shades[option as usize] == shade).collect();
        alike.sort_by_key(|&option| option == pin);
        alike
    }

    /// A symmetry that fixes the pins before `top` and takes that one to `image`, if there is one.
    fn mapping(&mut self, top: usize, image: OptionId) -> Option<Option<Mapping>> {
        let mut steps =
            vec![Step { shading: self.path[top].clone(), untried: vec![image], tried: Vec::new() }];
        while let Some(last) = steps.len().checked_sub(1) {
            if steps[last].tried.len() == 1 && steps[last].untried.len() > 1 {
                self.drop_equivalents(&mut steps);
            }
            let (step, depth) = (&mut steps[last], top + last);
            let Some(option) = step.untried.pop() else {
                steps.pop();
                continue;
            };
            step.tried.push(option);
            let shading = self.pinned(&step.shading, option, depth)?;
            if shading.summary != self.path[depth + 1].summary {
                continue;
            }
            // Many symmetries move little, and show before the other options are pinned (Darga and others, 2008).
            let is_leaf = depth + 1 == self.found.base.len();
            let mapping = (is_leaf || last < 2)
                .then(|| self.graph.mapping(&self.path[depth + 1], &shading))
                .flatten();
            let fixes_pins = |mapping: &Mapping| {
                (0..top).all(|above| {
                    mapping.options[self.found.base[above] as usize] == self.found.base[above]
                }) && mapping.options[self.found.base[top] as usize] == image
            };
            if let Some(mapping) = mapping.filter(fixes_pins) {
                return Some(Some(mapping));
            } else if !is_leaf {
                steps.push(Step {
                    untried: self.candidates(&shading, depth + 1),
                    shading,
                    tried: Vec::new(),
                });
            }
        }
        Some(None)
    }

    /// After a failure, keeps one candidate of each orbit of the known symmetries that fix the path.
    fn drop_equivalents(&mut self, steps: &mut [Step]) {
        let Some((step, above)) = steps.split_last_mut() else { return };
        let mut orbits = Orbits::new(self.graph.starts().0);
        for Mapping { options, .. } in &self.found.generators {
            if above
                .iter()
                .filter_map(|step| step.tried.last())
                .all(|&pin| options[pin as usize] == pin)
            {
                orbits.add(options);
                self.graph.work += 5 * options.len() as u64;
            }
        }
        let mut seen = rustc_hash::FxHashSet::from_iter([orbits.root(step.tried[0])]);
        step.untried.retain(|&option| seen.insert(orbits.root(option)));
    }
}
