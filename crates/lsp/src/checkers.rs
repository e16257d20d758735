//! The threads that check specs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::check::{Checked, check};
use crate::files::Surroundings;

/// A built-in cannot be cancelled, so a second thread takes the next edit meanwhile. More would
/// only add to the memory.
const THREADS: usize = 2;
/// The parser and the compiler recurse over the syntax tree.
const STACK_BYTES: usize = 16 << 20;

pub struct Job {
    pub surroundings: Arc<Surroundings>,
    pub cancelled: Arc<AtomicBool>,
}

impl Job {
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

pub struct Checkers {
    pub jobs: Sender<Job>,
    pub results: Receiver<(Job, Checked)>,
}

impl Checkers {
    /// The threads end when this is dropped, and nothing waits for them.
    pub fn start() -> io::Result<Self> {
        let ((jobs, waiting), (done, results)) = (unbounded::<Job>(), unbounded());
        for _ in 0..THREADS {
            let (waiting, done) = (waiting.clone(), done.clone());
            thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                waiting.iter().filter(|job| !job.is_cancelled()).try_for_each(|job| {
                    let checked = check(&job.surroundings, job.cancelled.clone());
                    done.send((job, checked)).ok()
                })
            })?;
        }
        Ok(Self { jobs, results })
    }
}
