//! The folder that `split` writes, `work` fills and `merge` reads.
//!
//! Each file appears whole or not at all, and is right whichever run of its job wrote it. So the
//! folder needs no locks, which the file systems of clusters often lack.

mod copies;
mod launch;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use exacta::engine::{
    Checkpoint, Code, Diagnostic, Flaw, Format, Goal, Mismatch, Params, Puzzle, Recipe, Report,
    Sealed, Selection, sha256,
};
use serde::{Deserialize, Serialize};

pub use self::copies::Recording;
use self::copies::{Copies, Copy};
pub use self::launch::Launcher;
use crate::atomic::{create, replace};
use crate::status::unwritable;

const MANIFEST: &str = "split";

/// What the jobs are to find.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Count,
    Enumerate,
    Classes,
    Optimum,
}

impl Purpose {
    pub fn search(self) -> (Goal, Selection) {
        match self {
            Self::Count => (Goal::Count, Selection::All),
            Self::Enumerate => (Goal::Count, Selection::OneByOne),
            Self::Classes => (Goal::Count, Selection::UpToSymmetry),
            Self::Optimum => (Goal::List, Selection::Ranked(1)),
        }
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// Of the input and all jobs.
    id: String,
    pub jobs: u32,
    pub purpose: Purpose,
    pub from: Format,
    cover: bool,
    params: Vec<(String, String)>,
    input: Copy,
    files: Vec<Copy>,
}

impl Sealed for Manifest {
    const FORMAT: &str = "exacta split";
    const VERSION: u32 = 1;
}

/// The folders that have a file for each job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Jobs,
    Progress,
    Results,
}

impl Stage {
    fn name(self) -> &'static str {
        match self {
            Self::Jobs => "jobs",
            Self::Progress => "progress",
            Self::Results => "results",
        }
    }
}

pub struct JobFolder {
    pub root: PathBuf,
    pub manifest: Manifest,
}

fn flawed(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::Empty => "is empty",
        Flaw::OtherFormat => "is not Exacta's",
        Flaw::Damaged => "is damaged",
        Flaw::LaterVersion => "is from a later Exacta",
    }
}

impl JobFolder {
    pub fn check_vacant(root: &Path) -> Result<(), Report> {
        match fs::read_dir(root).map(|mut entries| entries.next().is_none()) {
            Ok(false) => {
                Err(Diagnostic::new(Code::BadJobs, format!("{} is not empty", root.display()))
                    .note("it may hold results, so it is left as it was")
                    .help("name a new folder, or delete this one")
                    .into())
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(unwritable(root.display(), error).into())
            }
            _ => Ok(()),
        }
    }

    pub fn create(
        root: &Path,
        Recording { recipe, input, puzzle }: &Recording,
        purpose: Purpose,
        jobs: Vec<Checkpoint>,
        script: &str,
    ) -> Result<(), Report> {
        Self::check_vacant(root)?;
        let written = (|| {
            fs::create_dir_all(root)?;
            // Of two runs that found the folder empty, only one gets past this.
            let copies = Copies::create(root)?;
            let (input, files) =
                (copies.add(&recipe.name, 0, input)?, copies.add_all(puzzle.witness())?);
            let sums = [&input].into_iter().chain(&files).map(|copy| copy.sha256.clone());
            let sums = sums.chain(jobs.iter().map(|job| sha256(job.to_bytes())));
            let manifest = Manifest {
                id: sha256(format!(
                    "{:?}",
                    (Vec::from_iter(sums), &recipe.params.values, purpose as u8)
                ))[..16]
                    .into(),
                jobs: jobs.len() as u32,
                purpose,
                from: recipe.format,
                cover: recipe.cover,
                params: recipe.params.values.clone(),
                input,
                files,
            };
            let folder = Self { root: root.into(), manifest };
            fs::create_dir(root.join(Stage::Jobs.name()))?;
            for (number, mut job) in (1..).zip(jobs) {
                job.question = folder.question(number);
                create(&folder.path(Stage::Jobs, number), &job.to_bytes())?;
            }
            create(&root.join(launch::SCRIPT), script.as_bytes())?;
            replace(&root.join(MANIFEST), &folder.manifest.seal())
        })();
        written.map_err(|error| unwritable(root.display(), error).into())
    }

    pub fn open(root: &Path) -> Result<Self, Report> {
        let path = root.join(MANIFEST);
        let refusal = |why: String| {
            Diagnostic::new(Code::BadJobs, format!("{} is not a folder of jobs", root.display()))
                .note(format!("{} {why}", path.display()))
                .help("name the folder that `exacta split --out` wrote")
        };
        let bytes = fs::read(&path).map_err(|error| refusal(format!("cannot be read: {error}")))?;
        let manifest = Manifest::unseal(&bytes).map_err(|flaw| refusal(flawed(flaw).into()))?;
        Ok(Self { root: root.into(), manifest })
    }

    /// From the folder's own copies of the input.
    pub fn puzzle(&self) -> Result<Puzzle, Report> {
        let Manifest { from, cover, params, input, files, .. } = &self.manifest;
        let copies = Copies::open(&self.root, files.clone());
        let bytes = copies.read(input).map_err(|error| {
            Diagnostic::new(
                Code::BadJobs,
                format!("cannot read the folder's copy of the input: {error}"),
            )
            .help("copy the whole folder again")
        })?;
        let params = Params { values: params.clone(), varying: None };
        Recipe {
            name: input.path.clone(),
            format: *from,
            cover: *cover,
            params,
            files: Arc::new(copies),
        }
        .puzzle(&bytes[..])
    }

    pub fn path(&self, stage: Stage, job: u32) -> PathBuf {
        self.root.join(stage.name()).join(job.to_string())
    }

    fn question(&self, job: u32) -> String {
        format!("job {job} of {}, split {}", self.manifest.jobs, self.manifest.id)
    }

    /// A job's file, if it has one. `first` is any checkpoint of the puzzle, and an error is a sentence.
    pub fn read(
        &self,
        stage: Stage,
        job: u32,
        first: &Checkpoint,
    ) -> Result<Option<Checkpoint>, String> {
        let (path, mut own) = (self.path(stage, job), first.clone());
        own.question = self.question(job);
        let why = match fs::read(&path).map(|bytes| own.read_later(&bytes)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => format!("cannot be read: {error}"),
            Ok(Ok(state)) if stage != Stage::Results || state.is_finished() => {
                return Ok(Some(state));
            }
            Ok(Ok(_)) => "is unfinished".into(),
            Ok(Err(Mismatch::Flawed(flaw))) => flawed(flaw).into(),
            Ok(Err(Mismatch::Problem)) => "is of another problem".into(),
            Ok(Err(Mismatch::Question(other))) => {
                format!("belongs to `{other}`, not to `{}`", own.question)
            }
        };
        Err(format!("{} {why}", path.display()))
    }

    /// A copy of a folder may have lost those that were empty.
    pub fn prepare(&self) -> Result<(), Report> {
        [Stage::Progress, Stage::Results].into_iter().try_for_each(|stage| {
            let path = self.root.join(stage.name());
            fs::create_dir_all(&path).map_err(|error| unwritable(path.display(), error).into())
        })
    }

    pub fn finish(&self, job: u32, result: &Checkpoint) -> Result<(), Report> {
        let path = self.path(Stage::Results, job);
        replace(&path, &result.to_bytes()).map_err(|error| unwritable(path.display(), error))?;
        let _ = fs::remove_file(self.path(Stage::Progress, job));
        Ok(())
    }

    /// The files among the results that are of no job, but for drafts.
    pub fn strays(&self) -> Vec<PathBuf> {
        let entries =
            fs::read_dir(self.root.join(Stage::Results.name())).into_iter().flatten().flatten();
        let is_stray = |name: &str| {
            name.parse().is_ok_and(|job: u64| !(1..=self.manifest.jobs.into()).contains(&job))
        };
        let mut strays = Vec::from_iter(
            entries
                .filter(|entry| entry.file_name().to_str().is_some_and(is_stray))
                .map(|entry| entry.path()),
        );
        strays.sort();
        strays
    }
}
