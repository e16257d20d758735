use std::sync::{Arc, OnceLock};

use exacta_compiler::{Files, Instance, Params};
use exacta_diagnostic::{Report, Source, Sources};
use exacta_matrix::read::MatrixFile;
use exacta_matrix::write::Named;
use exacta_matrix::{Clue, Names, Problem, Sense};
use exacta_solver::{Engine, Settings};

use crate::Witness;
use crate::listing::Listing;
use crate::searching::Searching;

pub const MOST_THREADS: usize = 1024;

/// It is kept, since asking the system takes longer than a small search.
pub fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// A problem with its names and clues, and the search that is under way on it.
pub struct Puzzle {
    pub(crate) problem: Arc<Problem>,
    pub(crate) names: Arc<dyn Names + Send + Sync>,
    pub(crate) origin: Origin,
    pub(crate) settings: Settings,
    pub(crate) searching: Searching,
    pub(crate) listing: Listing,
    /// What a spec was compiled from besides its text, unless a param varies.
    pub(crate) inputs: Option<Arc<(Params, Arc<Witness>)>>,
    /// Says whether to give up. It is asked between the slices of a search.
    pub(crate) stop: Option<Box<dyn Fn() -> bool + Send + Sync>>,
}

#[derive(Clone)]
pub(crate) enum Origin {
    Spec(Box<Instance>),
    /// With its warnings.
    Matrix(Report, Option<Sense>),
}

impl Origin {
    pub fn spec(&self) -> Option<&Instance> {
        if let Self::Spec(instance) = self { Some(instance) } else { None }
    }

    pub fn sense(&self) -> Option<Sense> {
        match self {
            Self::Spec(instance) => instance.model().sense(),
            Self::Matrix(_, sense) => *sense,
        }
    }

    pub fn is_checked(&self) -> bool {
        self.spec().is_some_and(|spec| spec.checks().next().is_some())
    }

    /// For each option, whether it tells solutions apart.
    pub fn distinct(&self) -> Option<&Arc<[bool]>> {
        Some(&self.spec()?.model().distinct()?.options)
    }

    pub fn clues(&self) -> &[Clue] {
        self.spec().map_or(&[], Instance::clues)
    }

    /// The texts that the spans of the puzzle's names point into.
    pub fn sources(&self) -> Sources {
        self.spec().map(|instance| instance.model().sources().clone()).unwrap_or_default()
    }
}

impl From<MatrixFile> for Puzzle {
    fn from(file: MatrixFile) -> Self {
        Self::new(
            Arc::new(file.problem),
            Arc::new(file.names),
            Origin::Matrix(file.warnings, file.is_priced.then_some(Sense::Minimize)),
        )
    }
}

impl Puzzle {
    /// Compiles a text that [`read_text`](crate::read_text) gave. With a varying param, call
    /// [`vary`](Self::vary) before each search.
    pub fn from_spec(
        source: Source,
        files: Arc<dyn Files>,
        params: &Params,
    ) -> Result<Self, Report> {
        let witness = params.varying.is_none().then(|| Arc::new(Witness::new(files.clone())));
        let instance =
            Instance::compile(source, witness.clone().map_or(files, |witness| witness), params)?;
        let model = instance.model().clone();
        let inputs = witness.map(|witness| Arc::new((params.clone(), witness)));
        Ok(Self {
            inputs,
            ..Self::new(model.problem().clone(), model, Origin::Spec(Box::new(instance)))
        })
    }

    /// With no clues and no warnings.
    pub fn bare(
        problem: Arc<Problem>,
        names: Arc<dyn Names + Send + Sync>,
        sense: Option<Sense>,
    ) -> Self {
        Self::new(problem, names, Origin::Matrix(Report::default(), sense))
    }

    fn new(problem: Arc<Problem>, names: Arc<dyn Names + Send + Sync>, origin: Origin) -> Self {
        Self::with_settings(problem, names, origin, Settings::default())
    }

    fn with_settings(
        problem: Arc<Problem>,
        names: Arc<dyn Names + Send + Sync>,
        origin: Origin,
        settings: Settings,
    ) -> Self {
        Self {
            searching: Searching::new(&problem, settings),
            problem,
            names,
            origin,
            settings,
            listing: Listing::default(),
            inputs: None,
            stop: None,
        }
    }

    /// Gives the varying param its next value. What that does not affect is kept, in the solver too.
    pub fn vary(&mut self, value: &str) -> Result<(), Report> {
        let Origin::Spec(instance) = &mut self.origin else { return Ok(()) };
        let varied = instance.vary(value);
        let model = instance.model();
        if !Arc::ptr_eq(model.problem(), &self.problem) {
            (self.problem, self.names, self.listing) =
                (model.problem().clone(), model.clone(), Listing::default());
            self.searching = Searching::new(&self.problem, self.settings);
        }
        varied
    }

    /// The same puzzle with a search of its own on one thread. The two share their problem.
    pub fn fork(&self) -> Self {
        self.fork_with(1, Some(self.settings.memory / self.settings.threads))
    }

    pub fn fork_with(&self, threads: usize, memory: Option<usize>) -> Self {
        let settings = Settings {
            threads: threads.clamp(1, MOST_THREADS),
            memory: memory.unwrap_or(self.settings.memory),
            ..self.settings
        };
        Self::with_settings(self.problem.clone(), self.names.clone(), self.origin.clone(), settings)
    }

    /// Once `stop` is true, a search or an explanation ends with an error of [`Code::Stopped`](crate::Code).
    pub fn set_stop(&mut self, stop: impl Fn() -> bool + Send + Sync + 'static) {
        self.stop = Some(Box::new(stop));
    }

    pub fn set_engine(&mut self, engine: Engine) {
        self.settings.engine = engine;
        self.searching = Searching::new(&self.problem, self.settings);
    }

    /// The most threads that a search may use. No result depends on it.
    pub fn set_threads(&mut self, threads: usize) {
        self.settings.threads = threads.clamp(1, MOST_THREADS);
        self.searching = Searching::new(&self.problem, self.settings);
    }

    /// The bytes that a count may spend on remembering sub-problems. With less it is slower, and as exact.
    pub fn set_memory(&mut self, bytes: usize) {
        self.settings.memory = bytes;
        self.searching = Searching::new(&self.problem, self.settings);
    }

    /// The files that a spec has read so far.
    pub fn witness(&self) -> Option<&Witness> {
        self.inputs.as_deref().map(|(_, witness)| &**witness)
    }

    /// Without its clues.
    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// Which total cost is best, if the puzzle asks for that.
    pub fn sense(&self) -> Option<Sense> {
        self.origin.sense()
    }

    pub fn clue_count(&self) -> usize {
        self.origin.clues().len()
    }

    pub fn warnings(&self) -> Option<Report> {
        match &self.origin {
            Origin::Spec(instance) => instance.warnings(),
            Origin::Matrix(warnings, _) => {
                (!warnings.diagnostics.is_empty()).then(|| warnings.clone())
            }
        }
    }

    /// Gives `write` the problem with its clues built in, unless a matrix cannot say all of it.
    pub fn export<T>(&self, write: impl FnOnce(Named) -> T) -> Result<T, Report> {
        let spec = self.origin.spec();
        let check = spec.and_then(|spec| spec.checks().next()).map(|span| ("`check`", span));
        if let Some((what, span)) =
            check.or_else(|| Some(("`distinct`", spec?.model().distinct()?.span)))
        {
            let error = crate::Diagnostic::new(
                crate::Code::Unsupported,
                format!("a matrix cannot hold {what}"),
            )
            .label(span, "the solutions would differ without this")
            .help("remove it to write the bare exact-cover problem");
            return Err(Report { sources: self.origin.sources(), diagnostics: vec![error] });
        }
        let problem = self.problem.with_clues(self.origin.clues());
        Ok(write(Named {
            problem: &problem,
            names: &*self.names,
            named_items: self.problem.items().len(),
            sense: self.origin.sense(),
        }))
    }
}
