use thiserror::Error;

use crate::{Clue, Color, ItemId, NO_COLOR, OptionId, Problem};

/// What keeps a list of options from being a solution.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Violation {
    #[error("option {0} does not exist, is skipped, or is out of ascending order")]
    BadOption(OptionId),
    #[error("item {0} is covered too often, too seldom or in two colours")]
    BadCover(ItemId),
    #[error("the clue {0:?} is not met")]
    BadClue(Clue),
}

/// Checks ascending `options` against the definition of a solution. It shares nothing with the
/// engines.
pub fn verify(problem: &Problem, clues: &[Clue], options: &[OptionId]) -> Result<(), Violation> {
    let mut covers: Vec<(u64, Color)> = vec![(0, NO_COLOR); problem.items().len()];
    let mut least = 0;
    for &option in options {
        if !(least..problem.option_count() as OptionId).contains(&option)
            || problem.option(option).is_empty()
        {
            return Err(Violation::BadOption(option));
        }
        least = option + 1;
        for entry in problem.option(option) {
            let (cover, color) = (&mut covers[entry.item as usize], entry.color());
            if color == NO_COLOR || color != cover.1 {
                *cover = (cover.0 + entry.weight(), color);
            }
        }
    }
    for (id, (item, &(count, _))) in (0..).zip(problem.items().iter().zip(&covers)) {
        if !(item.min()..=item.max()).contains(&count) {
            return Err(Violation::BadCover(id));
        }
    }
    let met = |clue: &&Clue| match **clue {
        Clue::Require(option) => options.binary_search(&option).is_ok(),
        Clue::Forbid(option) => options.binary_search(&option).is_err(),
        Clue::RequireColor(item, color) => covers[item as usize].1 == color,
        Clue::ForbidColor(item, color) => covers[item as usize].1 != color,
    };
    clues.iter().find(|clue| !met(clue)).map_or(Ok(()), |&clue| Err(Violation::BadClue(clue)))
}
