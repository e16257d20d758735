//! Colours for regions, such that neighbours differ.

use exacta_geometry::Grid;

use crate::Canvas;

/// Pale enough for black text: the red, green and blue for SVG, and the nearest terminal colour.
const PALETTE: [(u32, u8); 12] = [
    (0xffd7af, 223),
    (0xafd7ff, 153),
    (0xafd7af, 151),
    (0xffafaf, 217),
    (0xd7afff, 183),
    (0xffffaf, 229),
    (0x87d7d7, 116),
    (0xd7d7d7, 188),
    (0xffafd7, 218),
    (0xd7d787, 186),
    (0xafafff, 147),
    (0xd7af87, 180),
];

/// A position in the palette.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Tint(usize);

impl Tint {
    pub fn rgb(self) -> u32 {
        PALETTE[self.0].0
    }

    pub fn terminal(self) -> u8 {
        PALETTE[self.0].1
    }
}

/// A tint for each region, by its number.
///
/// Regions take their turn in the reverse of an order that always removes one with fewer neighbours
/// left than there are tints. Connected regions on a flat board always have such an order.
pub fn tints(canvas: &Canvas) -> Vec<Tint> {
    let count = canvas.regions.len() + 1;
    let mut neighbors = vec![Vec::new(); count];
    for (cell, paint) in canvas.cells().filter(|(_, paint)| paint.region != 0) {
        let others = canvas.grid.around(cell).map(|other| canvas.at(other).region);
        neighbors[paint.region as usize].extend(
            others.filter(|&other| other != 0 && other != paint.region).map(|other| other as usize),
        );
    }
    for list in &mut neighbors {
        list.sort_unstable();
        list.dedup();
    }

    let mut degrees: Vec<usize> = neighbors.iter().map(Vec::len).collect();
    let mut order: Vec<usize> =
        (1..count).rev().filter(|&region| degrees[region] < PALETTE.len()).collect();
    let mut next = 0;
    while let Some(&region) = order.get(next) {
        for &other in &neighbors[region] {
            degrees[other] -= 1;
            if degrees[other] == PALETTE.len() - 1 {
                order.push(other);
            }
        }
        next += 1;
    }
    order.extend((1..count).filter(|&region| degrees[region] >= PALETTE.len()));

    // Regions with one text try the same tint first. Those with none use few tints, but in a solid,
    // where the tint is all that joins a piece's layers.
    let mut texts: Vec<&str> = canvas.regions.iter().map(|&glyph| canvas.text(glyph)).collect();
    texts.sort_unstable();
    texts.dedup();
    let favorite = |region: usize| match canvas.text(canvas.regions[region - 1]) {
        "" if canvas.grid == Grid::Cube => region - 1,
        text => texts.partition_point(|other| *other < text),
    };
    let mut tints = vec![None; count];
    for &region in order.iter().rev() {
        let mut choices =
            (0..PALETTE.len()).map(|step| Some(Tint((favorite(region) + step) % PALETTE.len())));
        tints[region] = choices
            .find(|tint| neighbors[region].iter().all(|&other| tints[other] != *tint))
            .flatten();
    }
    tints.into_iter().map(Option::unwrap_or_default).collect()
}
