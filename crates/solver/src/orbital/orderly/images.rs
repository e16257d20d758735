//! Whether a set of options comes first among its images, which are followed down a path (Linton, 2004).

use std::cmp::Ordering;
use std::rc::Rc;

use exacta_matrix::OptionId;
use exacta_symmetry::Orbits;
use num_bigint::BigUint;

use super::Node;

/// The number of elements that map the set onto itself, for each that fixes the path's options.
/// `None` if an image of the set has an earlier path, or the same one and is smaller.
pub(super) fn fixers(path: &[Node], set: &[OptionId], work: &mut u64) -> Option<BigUint> {
    let mut own = set.to_vec();
    own.sort_unstable();
    // Which of its options the elements found so far exchange.
    let (mut count, mut alike) = (BigUint::ONE, Orbits::new(own.len()));
    let own = Rc::new(own);
    // The deepest first: an image that equals the set has nothing below it that was not seen there.
    for (top, node) in path.iter().enumerate().rev() {
        let leaders = leading(node, &own)?;
        let Some(orbit) = node.orbits.get(node.child) else { continue };
        let root =
            own.binary_search(&orbit.points()[0]).expect("the set has the path's options") as u32;
        for place in leaders {
            let mut pending = vec![(top, Some(place), own.clone())];
            while alike.root(place as u32) != alike.root(root)
                && let Some((depth, place, image)) = pending.pop()
            {
                *work += 100 + 30 * image.len() as u64;
                let mut image = Rc::unwrap_or_clone(image);
                place.into_iter().for_each(|place| {
                    path[depth].orbits[path[depth].child].pull_to_root(image[place], &mut image)
                });
                if let Some(node) = path.get(depth + 1) {
                    let (leaders, image) = (leading(node, &image)?, Rc::new(image));
                    pending.extend(
                        leaders.into_iter().map(|place| (depth + 1, Some(place), image.clone())),
                    );
                    pending.extend((node.child == node.orbits.len()).then_some((
                        depth + 1,
                        None,
                        image,
                    )));
                    continue;
                }
                let mut sorted: Vec<(OptionId, u32)> = image.into_iter().zip(0..).collect();
                sorted.sort_unstable();
                match sorted.iter().map(|(option, _)| option).cmp(own.iter()) {
                    Ordering::Less => return None,
                    Ordering::Equal => {
                        (0..).zip(sorted).for_each(|(to, (_, from))| alike.join(from, to))
                    }
                    Ordering::Greater => {}
                }
            }
        }
        count *= alike.size(root);
    }
    Some(count)
}

/// The places of the set's options in the orbit of the node's child. `None` if it has one in an
/// earlier orbit.
fn leading(node: &Node, set: &[OptionId]) -> Option<Vec<usize>> {
    let ranked = set
        .iter()
        .enumerate()
        .filter_map(|(place, option)| Some((*node.ranks.get(option)?, place)));
    ranked
        .filter(|(rank, _)| *rank <= node.child)
        .map(|(rank, place)| (rank == node.child).then_some(place))
        .collect()
}
