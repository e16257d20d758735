//! Completes a partial mapping to a symmetry that moves no more than it must.
//!
//! Refinement maps whatever is forced. Then one vertex after another is given the image that is
//! most like staying put: items first, then colours, then options.

use exacta_matrix::{ItemId, OptionId};
use rustc_hash::FxHashMap;

use crate::graph::{Graph, Mapping, Shading};

/// Pairs of an item or an option and its image.
#[derive(Clone, Debug, Default)]
pub struct Pins {
    pub items: Vec<(ItemId, ItemId)>,
    pub options: Vec<(OptionId, OptionId)>,
}

struct Choice {
    sides: [Shading; 2],
    vertex: usize,
    /// The best last.
    images: Vec<usize>,
}

/// Where there is no such symmetry, the error is an option that has no image, if one is to blame.
pub fn complete(graph: &mut Graph, pins: &Pins) -> Result<Mapping, Option<OptionId>> {
    let first_item = graph.starts().0;
    let items =
        pins.items.iter().map(|&(from, to)| (first_item + from as usize, first_item + to as usize));
    let options = pins.options.iter().map(|&(from, to)| (from as usize, to as usize));
    let mut sides = [graph.unrefined(), graph.unrefined()];
    for (from, to) in items.chain(options) {
        sides[0].pin(from, from);
        sides[1].pin(to, from);
    }
    refine_both(graph, &mut sides)?;
    // Most often all that is still open can stay put, and one choice for each would take long.
    let mut staying = sides.clone();
    for vertex in (first_item..graph.starts().1)
        .filter(|&item| sides[0].shades[item] == sides[1].shades[item])
    {
        staying.iter_mut().for_each(|side| side.pin(vertex, vertex));
    }
    choose(graph, staying).or_else(|_| choose(graph, sides))
}

fn choose(graph: &mut Graph, mut sides: [Shading; 2]) -> Result<Mapping, Option<OptionId>> {
    let (mut choices, mut blamed) = (Vec::<Choice>::new(), None);
    loop {
        match refine_both(graph, &mut sides) {
            Err(option) => blamed = blamed.or(option),
            Ok(()) => match next_choice(graph, &sides) {
                Some((vertex, images)) => {
                    choices.push(Choice { sides: sides.clone(), vertex, images })
                }
                None => {
                    if let Some(mapping) = graph.mapping(&sides[0], &sides[1]) {
                        return Ok(mapping);
                    }
                }
            },
        }
        while choices.pop_if(|choice| choice.images.is_empty()).is_some() {}
        let choice = choices.last_mut().ok_or(blamed)?;
        sides.clone_from(&choice.sides);
        sides[0].pin(choice.vertex, choice.vertex);
        sides[1].pin(choice.images.pop().ok_or(blamed)?, choice.vertex);
    }
}

/// Stops at the first round after which the sides differ, when the blame is still near its cause.
fn refine_both(graph: &mut Graph, [from, to]: &mut [Shading; 2]) -> Result<(), Option<OptionId>> {
    loop {
        let goes_on = graph.round(from) | graph.round(to);
        if from.summary != to.summary {
            let options = 0..graph.starts().0;
            let mut unused = FxHashMap::<u64, i32>::default();
            options.clone().for_each(|option| *unused.entry(to.shades[option]).or_default() += 1);
            let lacks_image = |&option: &usize| {
                let left = unused.entry(from.shades[option]).or_default();
                *left -= 1;
                *left < 0
            };
            return Err({ options }.find(lacks_image).map(|option| option as OptionId));
        } else if !goes_on {
            return Ok(());
        }
    }
}

/// An item or a slot with several possible images, and those. Options that are still alike after
/// that are equal, and keep their order.
fn next_choice(graph: &Graph, [from, to]: &[Shading; 2]) -> Option<(usize, Vec<usize>)> {
    let (first_item, first_slot) = graph.starts();
    let mut alike = FxHashMap::<u64, Vec<usize>>::default();
    (first_item..to.shades.len())
        .rev()
        .for_each(|vertex| alike.entry(to.shades[vertex]).or_default().push(vertex));
    let mark = |vertex: usize| vertex.checked_sub(first_slot).map(|slot| graph.slots[slot].mark);
    let stays = |vertex: usize, image: usize| {
        vertex == image || mark(vertex).is_some() && mark(vertex) == mark(image)
    };
    let open = (first_item..from.shades.len()).filter_map(|vertex| {
        Some((vertex, alike.get(&from.shades[vertex]).filter(|images| images.len() > 1)?))
    });
    let can_stay =
        |(vertex, images): &(usize, &Vec<usize>)| images.iter().any(|&image| stays(*vertex, image));
    let (vertex, images) = open.clone().find(can_stay).or_else(|| open.clone().next())?;
    let mut images = images.clone();
    images.sort_by_key(|&image| stays(vertex, image));
    Some((vertex, images))
}
