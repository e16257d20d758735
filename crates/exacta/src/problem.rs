use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use exacta_matrix::{OptionId, Sense};
use exacta_puzzle::Puzzle;

use crate::builder::Numbers;
use crate::names::ValueNames;
use crate::{Count, Error, Explanation, Message, Solution, Solutions, Solver};

/// Items of type `I`, and options that carry values of type `O`.
///
/// It never changes, so threads can share it and any number of searches can be under way. Its
/// methods search with the settings that [`solver`](Self::solver) starts from.
pub struct Problem<I = String, O = String> {
    pub(crate) core: Core<O>,
    /// The items and colours of one that was built.
    values: Option<(Numbers<I>, Numbers<u32>)>,
}

/// What a solution needs of its problem.
pub(crate) struct Core<O> {
    pub matrix: Arc<exacta_matrix::Problem>,
    /// It draws solutions, and each search is a fork of it.
    puzzle: Mutex<Puzzle>,
    options: OnceLock<Vec<O>>,
    /// Makes the values when they are first wanted, unless they were given.
    value: Option<fn(&Puzzle, OptionId) -> O>,
}

impl<O> Core<O> {
    fn new(
        puzzle: Puzzle,
        options: OnceLock<Vec<O>>,
        value: Option<fn(&Puzzle, OptionId) -> O>,
    ) -> Self {
        Self { matrix: puzzle.problem().clone(), puzzle: Mutex::new(puzzle), options, value }
    }

    pub fn puzzle(&self) -> MutexGuard<'_, Puzzle> {
        self.puzzle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn options(&self) -> &[O] {
        self.options.get_or_init(|| {
            let (puzzle, options) = (self.puzzle(), 0..self.matrix.option_count() as OptionId);
            options.filter_map(|option| Some(self.value?(&puzzle, option))).collect()
        })
    }
}

impl Problem {
    pub(crate) fn read(puzzle: Puzzle) -> Self {
        Self { core: Core::new(puzzle, OnceLock::new(), Some(Puzzle::option_text)), values: None }
    }
}

impl<I, O> Problem<I, O> {
    pub(crate) fn built(
        matrix: exacta_matrix::Problem,
        sense: Option<Sense>,
        items: Numbers<I>,
        colors: Numbers<u32>,
        options: Vec<O>,
    ) -> Self {
        let puzzle = Puzzle::bare(Arc::new(matrix), Arc::new(ValueNames::default()), sense);
        Self { core: Core::new(puzzle, options.into(), None), values: Some((items, colors)) }
    }

    /// For a search with other settings.
    pub fn solver(&self) -> Solver<'_, I, O> {
        Solver::new(self)
    }

    /// One solution, if there is any. With costs, one that is proven best.
    pub fn solve(&self) -> Result<Option<Solution<'_, O>>, Error> {
        self.solver().solve()
    }

    /// Every solution, found as it is asked for. With costs, the best first.
    pub fn solutions(&self) -> Solutions<'_, O> {
        self.solver().solutions()
    }

    /// The number of solutions. With costs, of those that are best.
    ///
    /// It often takes far less time than reaching each would.
    pub fn count(&self) -> Result<Count, Error> {
        self.solver().count()
    }

    /// Why there is no solution, or that it is unique, or where two differ.
    ///
    /// ```
    /// let mut pairs = exacta::Builder::new();
    /// pairs.primary(['a', 'b', 'c']);
    /// for pair in [['a', 'b'], ['b', 'c'], ['a', 'c']] {
    ///     pairs.option(pair, pair);
    /// }
    /// let explanation = pairs.build()?.explain()?;
    /// assert_eq!(explanation.verdict, exacta::Verdict::NoSolution);
    /// assert_eq!(explanation.message.code, "counting");
    /// # Ok::<(), exacta::Error>(())
    /// ```
    pub fn explain(&self) -> Result<Explanation, Error>
    where
        I: Debug,
        O: Debug,
    {
        self.solver().explain()
    }

    /// The value of each option, in the order in which they were given.
    pub fn options(&self) -> &[O] {
        self.core.options()
    }

    /// What reading it found that is likely to be a mistake.
    pub fn warnings(&self) -> Vec<Message> {
        self.core.puzzle().warnings().as_ref().map_or(Vec::new(), Message::all)
    }

    /// A puzzle of its own whose messages use the caller's values.
    pub(crate) fn named(&self) -> Puzzle
    where
        I: Debug,
        O: Debug,
    {
        let Some((items, colors)) = &self.values else { return self.core.puzzle().fork() };
        let names = ValueNames {
            items: in_order(items).map(|item| format!("{item:?}")).collect(),
            options: self.options().iter().map(|option| format!("{option:?}")).collect(),
            colors: in_order(colors).copied().collect(),
        };
        Puzzle::bare(self.core.matrix.clone(), Arc::new(names), self.core.puzzle().sense())
    }
}

fn in_order<T>(numbers: &Numbers<T>) -> impl Iterator<Item = &T> {
    let mut pairs = Vec::from_iter(numbers);
    pairs.sort_unstable_by_key(|(_, number)| **number);
    pairs.into_iter().map(|(value, _)| value)
}

impl<I, O> Debug for Problem<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (items, options) = (self.core.matrix.items().len(), self.core.matrix.option_count());
        f.debug_struct("Problem").field("items", &items).field("options", &options).finish()
    }
}
