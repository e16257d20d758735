//! `split`, `work` and `merge`.

use std::time::Duration;

use exacta::engine::{Checkpoint, Code, Diagnostic, Jobs, Puzzle, Report};
use exacta_diagnostic::plural;

use super::Run;
use crate::args::SplitArgs;
use crate::cluster::{JobFolder, Launcher, Purpose, Recording, Stage};
use crate::input::usage;
use crate::saving::Saver;
use crate::status::{Failure, Status};

impl Run<'_> {
    pub(super) fn split(
        &mut self,
        args: &SplitArgs,
        input: &mut Recording,
    ) -> Result<Status, Failure> {
        let launcher = Launcher::new(&args.out)?;
        JobFolder::check_vacant(&args.out)?;
        let puzzle = &mut input.puzzle;
        puzzle.warnings().inspect(|warnings| self.messenger.report(warnings));
        if args.purpose() == Purpose::Optimum && !puzzle.has_objective() {
            return Err(usage(
                "`--solve` seeks the best solution, but this puzzle has no costs".into(),
                "leave it out to count the solutions",
            )
            .into());
        }
        let (goal, selection) = args.purpose().search();
        let Jobs { jobs, has_whole_count, work } =
            puzzle.split(goal, selection, args.jobs as usize)?;
        puzzle.rehearse()?;
        self.totals.work += work;

        let is_counted = jobs.iter().all(Checkpoint::is_finished);
        // A limit must not end the process while the folder is half written.
        self.limits.set_attentive(true);
        let script = launcher.slurm_script(args.jobs, args.array_size);
        JobFolder::create(&args.out, input, args.purpose(), jobs, &script)?;

        let mut lines = vec![format!("wrote {}", plural(args.jobs, "job"))];
        lines.extend(
            is_counted.then(|| {
                "the search ended while it was being split, so each will end at once".into()
            }),
        );
        lines.extend(has_whole_count.then(|| "a count by memory or by parts is in one job, since dividing it would make it far slower".into()));
        lines.extend((input.puzzle.has_objective() && args.purpose() != Purpose::Optimum).then(
            || {
                "they count the best solutions; with `--solve` they would find one, and sooner"
                    .into()
            },
        ));
        lines.push(format!(
            "run them with `{}` or with the line below, and then `{}`",
            launcher.sbatch(),
            launcher.merge()
        ));
        self.messenger.summary(&lines.join("\n"));
        self.output.line(&launcher.parallel(args.jobs))?;
        Ok(Status::Done)
    }

    pub(super) fn work(
        &mut self,
        folder: &JobFolder,
        puzzle: &mut Puzzle,
        job: u32,
        period: Duration,
    ) -> Result<Status, Failure> {
        let jobs = folder.manifest.jobs;
        if !(1..=jobs).contains(&job) {
            return Err(usage(
                format!("there is no job {job}"),
                &format!("this folder's jobs are 1 to {jobs}"),
            )
            .into());
        }
        let (goal, selection) = folder.manifest.purpose.search();
        let first = puzzle.first_checkpoint(String::new(), selection)?;
        let refusal = |why: String, stage| {
            let help = if stage == Stage::Jobs {
                "copy the whole folder again"
            } else {
                "delete that file, and run the job again"
            };
            Diagnostic::new(Code::BadJobs, format!("job {job} cannot run")).note(why).help(help)
        };
        let read = |stage| folder.read(stage, job, &first).map_err(|why| refusal(why, stage));
        if read(Stage::Results)?.is_some() {
            self.messenger.summary(&format!("job {job} is done already"));
            return Ok(Status::Done);
        }
        let missing = || {
            refusal(format!("{} is missing", folder.path(Stage::Jobs, job).display()), Stage::Jobs)
        };
        let state =
            read(Stage::Progress)?.map_or_else(|| read(Stage::Jobs)?.ok_or_else(missing), Ok)?;
        folder.prepare()?;
        puzzle.resume(goal, selection, &state)?;
        self.limits.set_attentive(true);
        let mut saver = Saver::unlocked(folder.path(Stage::Progress, job), period, state);
        let stop = self.advance(puzzle, u64::MAX, false, Some(&mut saver))?;
        self.totals += puzzle.stats();
        if let Some(stop) = stop {
            saver.save(puzzle, &mut self.output)?;
            return Err(Failure::Stopped(
                stop,
                Some(format!("job {job} is unfinished; {}", saver.outlook())),
            ));
        }
        if !puzzle.update(&mut saver.checkpoint) || !saver.checkpoint.is_finished() {
            return Err(Diagnostic::new(
                Code::Internal,
                "a job has ended, but its result says otherwise",
            )
            .help("this is a bug in Exacta; please report it with the folder")
            .into());
        }
        folder.finish(job, &saver.checkpoint)?;
        Ok(Status::Done)
    }

    /// Takes up the sum of the results as a finished search, and so prints what one run would.
    pub(super) fn merge(
        &mut self,
        folder: &JobFolder,
        puzzle: &mut Puzzle,
    ) -> Result<Status, Failure> {
        self.merged = Some(sum_of_results(folder, puzzle)?);
        match folder.manifest.purpose {
            Purpose::Optimum => self.solve(puzzle, None),
            _ => self.count(puzzle, false),
        }
    }
}

fn sum_of_results(folder: &JobFolder, puzzle: &mut Puzzle) -> Result<Checkpoint, Report> {
    let (first, jobs) = (
        puzzle.first_checkpoint(String::new(), folder.manifest.purpose.search().1)?,
        folder.manifest.jobs,
    );
    let (mut results, mut missing, mut wrong) = (Vec::new(), Vec::new(), Vec::new());
    for job in 1..=jobs {
        match folder.read(Stage::Results, job, &first) {
            Ok(Some(result)) => results.push(result),
            Ok(None) => missing.push(job),
            Err(why) => wrong.push(why),
        }
    }
    wrong.extend(
        folder.strays().iter().map(|path| format!("{} is of no job of this split", path.display())),
    );
    let (good, is_whole) = (results.len(), missing.is_empty() && wrong.is_empty());
    let sum = results.into_iter().reduce(|sum, result| puzzle.merge(sum, result));
    sum.filter(|_| is_whole).ok_or_else(|| {
        let help = if wrong.is_empty() {
            "run the jobs again; those that are done end at once"
        } else {
            "delete the files that are named, and run the jobs again"
        };
        let mut error = Diagnostic::new(
            Code::BadJobs,
            format!("cannot merge: {good} of {} done", plural(jobs, "job")),
        );
        error
            .notes
            .extend((!missing.is_empty()).then(|| format!("no result: {}", ranges(&missing))));
        error.notes.extend(wrong);
        error.help(help).into()
    })
}

/// Ascending numbers as Slurm's `--array` writes them: `1-3,7`.
fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(range)).join(",")
}
