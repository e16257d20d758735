//! A permutation group as a chain of stabilisers (Sims, 1970), which is small however large the
//! group is.
//!
//! Each level holds the orbit of its base point under the generators that fix the base points above
//! it. The chain is whole when the sizes of those orbits multiply to the group's order.

use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::Automorphisms;

struct Generator {
    forward: Vec<u32>,
    backward: Vec<u32>,
}

/// The points that some generators take a root to, and a way back from each.
#[derive(Clone)]
pub struct Orbit {
    generators: Vec<Arc<Generator>>,
    /// The root first.
    points: Vec<u32>,
    /// The generator that led to each point but the root.
    arrivals: FxHashMap<u32, u32>,
}

impl Orbit {
    fn new(root: u32) -> Self {
        Self { generators: Vec::new(), points: vec![root], arrivals: FxHashMap::default() }
    }

    pub fn points(&self) -> &[u32] {
        &self.points
    }

    fn contains(&self, point: u32) -> bool {
        point == self.points[0] || self.arrivals.contains_key(&point)
    }

    fn extend(&mut self, generators: &[Arc<Generator>]) {
        let (old_points, old_generators) = (self.points.len(), self.generators.len());
        self.generators.extend_from_slice(generators);
        let mut next = 0;
        while let Some(&point) = self.points.get(next) {
            for index in (if next < old_points { old_generators } else { 0 })..self.generators.len()
            {
                let image = self.generators[index].forward[point as usize];
                if !self.contains(image) {
                    self.arrivals.insert(image, index as u32);
                    self.points.push(image);
                }
            }
            next += 1;
        }
    }

    /// Moves `others` by an element that takes `point`, which is in the orbit, to the root.
    pub fn pull_to_root(&self, mut point: u32, others: &mut [u32]) {
        while let Some(&arrival) = self.arrivals.get(&point) {
            let backward = &self.generators[arrival as usize].backward;
            point = backward[point as usize];
            others.iter_mut().for_each(|other| *other = backward[*other as usize]);
        }
    }
}

#[derive(Clone)]
pub struct Group {
    degree: usize,
    levels: Vec<Orbit>,
}

fn inverse(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(point, &image)| inverse[image as usize] = point);
    inverse
}

impl Group {
    /// The group that some permutations of `degree` points generate.
    pub fn generated<'a>(degree: usize, generators: impl IntoIterator<Item = &'a [u32]>) -> Self {
        let mut group = Self { degree, levels: Vec::new() };
        generators.into_iter().for_each(|generator| _ = group.absorb(generator.to_vec()));
        // By Schreier's lemma the chain is whole once it holds each way to a point, followed by
        // each generator. This counts the generators that have been tried after each.
        let mut tried = FxHashMap::<(usize, usize), usize>::default();
        let (mut depth, mut point) = (group.levels.len(), 0);
        while let Some(level) = depth.checked_sub(1).map(|level| &group.levels[level]) {
            if point == level.points.len() {
                (depth, point) = (depth - 1, 0);
                continue;
            }
            let next = tried.entry((depth, point)).or_default();
            let Some(generator) = level.generators.get(*next) else {
                point += 1;
                continue;
            };
            *next += 1;
            let mut back = group.identity();
            level.pull_to_root(level.points[point], &mut back);
            let element =
                inverse(&back).iter().map(|&point| generator.forward[point as usize]).collect();
            if group.absorb(element) {
                (depth, point) = (group.levels.len(), 0);
            }
        }
        group
    }

    pub fn found(degree: usize, found: &Automorphisms) -> Self {
        let mut group =
            Self { degree, levels: found.base.iter().map(|&pin| Orbit::new(pin)).collect() };
        found.generators.iter().for_each(|generator| _ = group.absorb(generator.options.clone()));
        assert_eq!(group.order(), found.order, "the generators are strong for the base");
        group.levels.retain(|level| level.points.len() > 1);
        group
    }

    fn identity(&self) -> Vec<u32> {
        (0..self.degree as u32).collect()
    }

    /// Adds what the chain lacks of an element, and says whether it lacked anything.
    fn absorb(&mut self, mut element: Vec<u32>) -> bool {
        let mut depth = 0;
        while let Some(level) =
            self.levels.get(depth).filter(|level| level.contains(element[level.points[0] as usize]))
        {
            level.pull_to_root(element[level.points[0] as usize], &mut element);
            depth += 1;
        }
        let Some((moved, _)) = (0..).zip(&element).find(|(point, image)| point != *image) else {
            return false;
        };
        if depth == self.levels.len() {
            self.levels.push(Orbit::new(moved));
        }
        let generator = [Arc::new(Generator { backward: inverse(&element), forward: element })];
        self.levels[..=depth].iter_mut().for_each(|level| level.extend(&generator));
        true
    }

    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.points.len())).product()
    }

    pub fn generators(&self) -> impl Iterator<Item = &[u32]> + Clone {
        self.levels
            .iter()
            .take(1)
            .flat_map(|level| &level.generators)
            .map(|generator| &generator.forward[..])
    }

    pub fn orbit(&self, root: u32) -> Orbit {
        let mut orbit = Orbit::new(root);
        orbit.extend(self.levels.first().map_or(&[], |level| &level.generators));
        orbit
    }

    /// The elements that fix the root of one of this group's orbits. They are drawn at random until
    /// their order, which is known, is reached.
    pub fn stabilizer(&self, orbit: &Orbit) -> Self {
        if orbit.points.len() == 1 {
            return self.clone();
        } else if self.levels[0].points[0] == orbit.points[0] {
            return Self { degree: self.degree, levels: self.levels[1..].to_vec() };
        }
        let (order, mut rng) = (self.order() / orbit.points.len(), Rng::with_seed(1));
        let mut group = Self { degree: self.degree, levels: Vec::new() };
        while group.order() < order {
            let mut element = self.identity();
            for level in &self.levels {
                level.pull_to_root(
                    level.points[rng.u32(..level.points.len() as u32) as usize],
                    &mut element,
                );
            }
            orbit.pull_to_root(element[orbit.points[0] as usize], &mut element);
            group.absorb(element);
        }
        group
    }

    /// One element of each conjugacy class, with the size of the class. It lists the whole group.
    pub fn classes(&self) -> Vec<(Vec<u32>, u32)> {
        let mut elements = vec![self.identity()];
        for level in &self.levels {
            let pulled = |(element, &point): (&Vec<u32>, &u32)| {
                let mut element = element.clone();
                level.pull_to_root(point, &mut element);
                element
            };
            elements = elements
                .iter()
                .flat_map(|element| level.points.iter().map(move |point| (element, point)))
                .map(pulled)
                .collect();
        }
        let base = || self.levels.iter().map(|level| level.points[0] as usize);
        let numbers: FxHashMap<Vec<u32>, u32> = elements
            .iter()
            .map(|element| base().map(|point| element[point]).collect())
            .zip(0..)
            .collect();
        let mut classes = crate::Orbits::new(elements.len());
        for generator in self.levels.iter().take(1).flat_map(|level| &level.generators) {
            for (number, element) in (0..).zip(&elements) {
                let conjugate: Vec<u32> = base()
                    .map(|point| {
                        generator.forward[element[generator.backward[point] as usize] as usize]
                    })
                    .collect();
                classes.join(number, numbers[&conjugate]);
            }
        }
        let roots = (0..).zip(elements).filter(|(number, _)| classes.root(*number) == *number);
        roots.map(|(number, element)| (element, classes.size(number))).collect()
    }
}
