//! A count in a thousand jobs against one run, each on one thread.

use std::time::Instant;

use crate::process::{Lab, Problem};

const JOBS: usize = 1000;
const CASES: [(&str, &str); 5] = [
    ("queens 17", "specs/queens.exa -D n=17"),
    ("queens 17, enumerated", "specs/queens.exa -D n=17 --enumerate"),
    ("queens 18", "specs/queens.exa -D n=18"),
    ("Upentacubes345", "{data}/data/knuth/Upentacubes345.dlx"),
    ("Upentacubes345, enumerated", "{data}/data/knuth/Upentacubes345.dlx --enumerate"),
];

struct Run {
    seconds: f64,
    work: f64,
    output: Vec<u8>,
}

pub fn run(lab: &Lab) -> Result<(), Problem> {
    println!(
        "| case | one run | `split` | work of all jobs | longest job's | time of all jobs | longest job's | 100 cores | 1,000 cores |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (name, input) in CASES {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().display();
        let whole = timed(lab, &format!("count {input}"))?;
        let split = timed(lab, &format!("split {input} --jobs {JOBS} --out {folder}"))?;
        let jobs = (1..=JOBS).map(|job| timed(lab, &format!("work {folder} {job}")));
        let jobs: Vec<Run> = jobs.collect::<Result<_, _>>()?;
        if timed(lab, &format!("merge {folder}"))?.output != whole.output {
            return Err(Problem::Failed(format!("the jobs of {name} give another count")));
        }
        let ratios = |figure: fn(&Run) -> f64| {
            let (sum, most) =
                (jobs.iter().map(figure).sum::<f64>(), jobs.iter().map(figure).fold(0.0, f64::max));
            format!("{:.2} | {:.1}", sum / figure(&whole), most * JOBS as f64 / sum)
        };
        let [hundred, thousand] = [100, 1000].map(|cores| whole.seconds / span(&jobs, cores));
        let (work, time) = (ratios(|run| run.work), ratios(|run| run.seconds));
        println!(
            "| {name} | {:.1} s | {:.1} s | {work} | {time} | {hundred:.0} | {thousand:.0} |",
            whole.seconds, split.seconds
        );
    }
    Ok(())
}

/// The time of all jobs, if each in turn goes to the first core that is free.
fn span(jobs: &[Run], cores: usize) -> f64 {
    let mut ends = vec![0.0; cores];
    for job in jobs {
        ends[0] += job.seconds;
        ends.sort_by(f64::total_cmp);
    }
    ends[cores - 1]
}

fn timed(lab: &Lab, arguments: &str) -> Result<Run, Problem> {
    let mut command = lab.command(
        &format!("exacta {arguments} --threads 1 --quiet --stats --message-format json"),
        "",
    )?;
    let start = Instant::now();
    let ended = command.output()?;
    let seconds = start.elapsed().as_secs_f64();
    let stats = serde_json::from_slice::<serde_json::Value>(&ended.stderr).ok();
    let work = stats.and_then(|stats| stats["stats"]["work"].as_f64());
    Ok(Run {
        seconds,
        work: work.ok_or_else(|| Problem::Failed(format!("`{arguments}` fails")))?,
        output: ended.stdout,
    })
}
