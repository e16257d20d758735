//! Compiling while the user types: it can be cancelled, has tighter limits, and tells the sizes of rules.
//!
//! The terms belong to the thread, so that values, which know no machine, can heed them too. Only
//! cold paths look at them.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use exacta_diagnostic::{Code, Diagnostic, Span};

use crate::fault::Fault;
use crate::model::{Model, RuleSize};

/// What a live compilation found out, besides its result.
#[derive(Default)]
pub struct Findings {
    /// It met a limit that an ordinary compilation does not have, and gave that as an error.
    pub gave_up: bool,
    /// Set if all items and options were made.
    pub sizes: Option<Vec<RuleSize>>,
}

thread_local! {
    static LIVE: RefCell<Option<(Arc<AtomicBool>, Findings)>> = const { RefCell::new(None) };
}

/// Runs `compile` within the `LIVE_` [limits](crate::limits). It gives up soon after `cancelled` is set.
pub fn live<T>(cancelled: Arc<AtomicBool>, compile: impl FnOnce() -> T) -> (T, Findings) {
    let outer = LIVE.replace(Some((cancelled, Findings::default())));
    let compiled = compile();
    (compiled, LIVE.replace(outer).map(|(_, findings)| findings).unwrap_or_default())
}

pub fn is_live() -> bool {
    LIVE.with_borrow(Option::is_some)
}

pub fn is_cancelled() -> bool {
    LIVE.with_borrow(|live| live.as_ref().is_some_and(|(flag, _)| flag.load(Ordering::Relaxed)))
}

fn note(write: impl FnOnce(&mut Findings)) {
    LIVE.with_borrow_mut(|live| live.as_mut().map(|(_, findings)| write(findings)));
}

pub fn note_sizes(model: &Model) {
    note(|findings| findings.sizes = Some(model.rule_sizes()));
}

/// The error for what is at `span` being beyond a live limit.
pub fn give_up(span: Span) -> Diagnostic {
    too_large().at(span)
}

#[cold]
pub fn too_large() -> Fault {
    note(|findings| findings.gave_up = true);
    Fault::new(Code::Limit, "this is too large to check as you type")
        .help("`exacta check` checks the whole spec")
}
