use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::iter::FusedIterator;

use exacta_matrix::OptionId;
use exacta_puzzle::{Page, Sheet};

use crate::Error;
use crate::error::invalid;
use crate::problem::Core;
use crate::solver::Search;

/// A set of options that has been verified against its problem.
pub struct Solution<'p, O> {
    core: &'p Core<O>,
    options: Vec<OptionId>,
}

impl<'p, O> Solution<'p, O> {
    /// The values of its options, in the problem's order.
    pub fn options(&self) -> impl ExactSizeIterator<Item = &'p O> + use<'_, 'p, O> {
        let values = self.core.options();
        self.indexes().map(move |index| &values[index])
    }

    /// Where those are in [`Problem::options`](crate::Problem::options), ascending.
    pub fn indexes(&self) -> impl ExactSizeIterator<Item = usize> {
        self.options.iter().map(|&option| option as usize)
    }

    /// The sum of their costs.
    pub fn cost(&self) -> i128 {
        self.core.matrix.total_cost(&self.options)
    }

    /// What a spec's `show` draws, as lines of text. Without one, a line for each option: its
    /// label or items, or for a [`Builder`](crate::Builder)'s problem its index.
    ///
    /// ```
    /// let spec = "items { primary a }  \n options { a }  \n show { print \"done\" }";
    /// let problem = exacta::Input::spec(spec).read()?;
    /// assert_eq!(problem.solve()?.expect("it has one").to_text()?, "done\n");
    /// # Ok::<(), exacta::Error>(())
    /// ```
    pub fn to_text(&self) -> Result<String, Error> {
        self.render(|page, bytes| page.write_text(false, bytes))
    }

    /// The same as an SVG document.
    pub fn to_svg(&self) -> Result<String, Error> {
        self.render(|page, bytes| {
            let mut sheet = Sheet::default();
            sheet.add(page);
            sheet.write(bytes).expect("a vector takes any bytes");
        })
    }

    fn render(&self, write: impl FnOnce(&Page, &mut Vec<u8>)) -> Result<String, Error> {
        let mut bytes = Vec::new();
        write(self.core.puzzle().page_of(&self.options).map_err(invalid)?, &mut bytes);
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl<O> Clone for Solution<'_, O> {
    fn clone(&self) -> Self {
        Self { core: self.core, options: self.options.clone() }
    }
}

/// Solutions of one problem are equal if they have the same options.
impl<O> PartialEq for Solution<'_, O> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.core, other.core) && self.options == other.options
    }
}

impl<O> Eq for Solution<'_, O> {}

impl<O> Hash for Solution<'_, O> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.options.hash(state);
    }
}

impl<O: Debug> Debug for Solution<'_, O> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.options()).finish()
    }
}

/// A search that goes on as solutions are asked for. It ends after an error, and dropping it stops
/// its threads.
#[must_use]
pub struct Solutions<'p, O> {
    core: &'p Core<O>,
    search: Box<Search>,
    left: u64,
    /// From its start.
    error: Option<Error>,
}

impl<'p, O> Solutions<'p, O> {
    pub(crate) fn new(core: &'p Core<O>, search: Search, left: u64, error: Option<Error>) -> Self {
        Self { core, search: Box::new(search), left, error }
    }

    /// With costs, the best solution that the search has met, even if it was stopped before it could
    /// prove any best.
    pub fn best_so_far(&mut self) -> Option<Solution<'p, O>> {
        self.search.puzzle.take_best().then(|| self.in_hand())
    }

    fn in_hand(&self) -> Solution<'p, O> {
        Solution { core: self.core, options: self.search.puzzle.solution().to_vec() }
    }
}

impl<'p, O> Iterator for Solutions<'p, O> {
    type Item = Result<Solution<'p, O>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        match self.error.take().map_or_else(|| self.search.advance(), Err) {
            Ok(true) => Some(Ok(self.in_hand())),
            end => {
                self.left = 0;
                end.err().map(Err)
            }
        }
    }
}

impl<O> FusedIterator for Solutions<'_, O> {}

impl<O> Debug for Solutions<'_, O> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
}
