//! What the fuzz targets do with whatever they could read.

use exacta::engine::{Effort, Engine, Goal, Puzzle, Report, Sheet, Step, read, write};

/// Larger problems would only slow the fuzzer down.
const MOST_PARTS: usize = 2000;
const MOST_SOLUTIONS: u64 = 50;

pub fn exercise(puzzle: Result<Puzzle, Report>) {
    if let Err(report) = puzzle.and_then(search_and_write) {
        assert!(report.has_errors());
        look_at(&report);
    }
}

/// Each span must lie on characters of its source.
fn look_at(report: &Report) {
    for label in report.diagnostics.iter().flat_map(|diagnostic| &diagnostic.labels) {
        report.sources.text(label.span);
    }
}

fn search_and_write(mut puzzle: Puzzle) -> Result<(), Report> {
    puzzle.warnings().inspect(look_at);
    if puzzle.problem().entry_count() + puzzle.problem().items().len() > MOST_PARTS {
        return Ok(());
    }
    let Some(count) = list(&mut puzzle)? else { return Ok(()) };
    look_at(&if count == 0 { puzzle.why_none(Effort::Cheap) } else { puzzle.explain()? });
    puzzle.set_engine(Engine::Links);
    assert!(list(&mut puzzle)?.is_none_or(|other| other == count), "the engines disagree");

    let (mut dlx, mut matrix) = (Vec::new(), Vec::new());
    let written = puzzle.export(|named| {
        write::json(named, &mut Vec::new()).unwrap();
        let _ = write::lp(named, &mut Vec::new());
        (write::dlx(named, &mut dlx).is_ok(), write::matrix(named, &mut matrix).is_ok())
    })?;
    let files =
        [written.0.then(|| read::dlx("", &*dlx)), written.1.then(|| read::matrix("", &*matrix))];
    for file in files.into_iter().flatten() {
        assert!(
            list(&mut file.unwrap().into())?.is_none_or(|other| other == count),
            "writing changes the count"
        );
    }
    Ok(())
}

/// The number of solutions, if the search is short. The first is shown in every format.
fn list(puzzle: &mut Puzzle) -> Result<Option<u64>, Report> {
    puzzle.start(Goal::List);
    while puzzle.stats().solutions < MOST_SOLUTIONS {
        match puzzle.advance()? {
            Step::Done => return Ok(Some(puzzle.stats().solutions)),
            Step::Paused => break,
            Step::Solution if puzzle.stats().solutions == 1 => {
                let mut out = Vec::new();
                puzzle.write_json(&mut out);
                let page = puzzle.page()?;
                page.write_line(&mut out);
                page.write_text(false, &mut out);
                assert!(!out.contains(&0x1b));
                page.write_text(true, &mut out);
                Sheet::default().add(page);
            }
            Step::Solution => {}
        }
    }
    Ok(None)
}
