//! `--time-limit`, `--memory-limit`, Ctrl-C and SIGTERM.
//!
//! A search looks for a stop between its slices, and ends in good order. Any other work, such as
//! compiling, has nothing to hand in, so the process ends under it.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use exacta::engine::{Code, Diagnostic, Report};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::args::SearchArgs;
use crate::messages::Messenger;
use crate::status::Status;

const POLL: Duration = Duration::from_millis(2);
/// How long a search may take to notice a stop.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum Stop {
    Time(Duration),
    Memory(u64),
    Interrupted,
}

impl Stop {
    pub fn status(self) -> Status {
        if matches!(self, Self::Interrupted) { Status::Interrupted } else { Status::Limit }
    }

    pub fn report(self, found: Option<String>) -> Report {
        let stopped = |message: String| Diagnostic {
            notes: found.into_iter().collect(),
            ..Diagnostic::new(Code::Stopped, message)
        };
        match self {
            Self::Time(limit) => stopped(format!(
                "stopped at the time limit of {}",
                humantime::format_duration(limit)
            ))
            .help("raise `--time-limit` to go further"),
            Self::Memory(limit) => {
                stopped(format!("stopped at the memory limit of {} MB", limit >> 20))
                    .help("raise `--memory-limit` to go further")
            }
            Self::Interrupted => stopped("interrupted".into()),
        }
        .into()
    }
}

pub struct Limits {
    reached: Arc<OnceLock<Stop>>,
    interrupted: Arc<AtomicBool>,
    /// Cleared while something calls [`stop`](Self::stop) often.
    ends_at_once: Arc<AtomicBool>,
}

impl Limits {
    pub fn watch(args: &SearchArgs, messenger: Messenger) -> Self {
        let limits = Self {
            reached: Arc::default(),
            interrupted: Arc::default(),
            ends_at_once: Arc::new(AtomicBool::new(true)),
        };
        // The last of these makes a second Ctrl-C end the process. Without them the first does.
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_shutdown(
                signal,
                Status::Interrupted as i32,
                limits.ends_at_once.clone(),
            )
            .and_then(|_| flag::register(signal, limits.interrupted.clone()))
            .and_then(|_| flag::register(signal, limits.ends_at_once.clone()));
        }
        let (time, memory) = (args.time_limit, args.memory_limit);
        memory.inspect(|_| crate::memory::use_small_pages());
        if time.is_some() || memory.is_some() {
            let (reached, ends_at_once) = (limits.reached.clone(), limits.ends_at_once.clone());
            std::thread::spawn(move || {
                let stop = wait_for_limit(time, memory);
                reached.get_or_init(|| stop);
                let since = Instant::now();
                while !ends_at_once.load(Relaxed) && since.elapsed() < GRACE {
                    std::thread::sleep(POLL);
                }
                // Output is written in whole solutions under this lock.
                let _output = io::stdout().lock();
                messenger.report(&stop.report(None));
                std::process::exit(stop.status() as i32);
            });
        }
        limits
    }

    /// Says whether the caller will look for a stop from now on.
    pub fn set_attentive(&self, attentive: bool) {
        self.ends_at_once.store(!attentive, Relaxed);
    }

    /// Stops the searches whose results are no longer wanted.
    pub fn cancel(&self) {
        self.interrupted.store(true, Relaxed);
    }

    #[inline]
    pub fn stop(&self) -> Option<Stop> {
        self.interrupted.load(Relaxed).then_some(Stop::Interrupted).or(self.reached.get().copied())
    }
}

fn wait_for_limit(time: Option<Duration>, memory: Option<u64>) -> Stop {
    let start = Instant::now();
    loop {
        match (time, memory) {
            (Some(limit), _) if start.elapsed() >= limit => return Stop::Time(limit),
            (_, Some(limit)) if crate::memory::exceeds(limit) => return Stop::Memory(limit),
            (Some(limit), None) => std::thread::sleep(limit.saturating_sub(start.elapsed())),
            _ => std::thread::sleep(POLL),
        }
    }
}
