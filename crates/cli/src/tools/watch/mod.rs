//! `solve --watch`. Each run is a child process with the same arguments, so that it can be
//! abandoned at any point, and neither a limit nor a crash ends the watch.

pub mod trail;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{env, thread};

use exacta::engine::{Code, Diagnostic};
use exacta_diagnostic::printable;
use signal_hook::consts::{SIGINT, SIGTERM};

use self::trail::{Trail, stamp};
use crate::args::InputArgs;
use crate::input::usage;
use crate::messages::Messenger;
use crate::status::{Failure, Status};

const POLL: Duration = Duration::from_millis(50);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// A run, which ends when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn run(input: &InputArgs, messenger: Messenger) -> Result<Status, Failure> {
    let is_stream = |path: &Path| path == Path::new("-") || path.exists() && !path.is_file();
    if input.paths().any(is_stream) {
        let message = "`--watch` needs ordinary files, which it can read again".into();
        return Err(usage(message, "save the input to a file, and name that").into());
    }
    watch(messenger).map_err(|error| {
        Diagnostic::new(Code::Unsupported, format!("cannot watch: {error}")).into()
    })
}

fn watch(messenger: Messenger) -> io::Result<Status> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupted.clone())?;
    }
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1)).stdin(Stdio::piped());
    loop {
        if io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb") {
            super::print(CLEAR_SCREEN)?;
        }
        let trail = Trail::new(&mut command)?;
        let mut running = Some(Running(command.spawn()?));
        let changed = loop {
            thread::sleep(POLL);
            let ended = running.as_mut().map_or(Ok(None), |run| run.0.try_wait())?;
            if interrupted.load(Relaxed) {
                return Ok(Status::Interrupted);
            }
            let files = trail.files()?;
            if let Some(status) = ended {
                // The flags were refused before anything was read, and no edit can mend them.
                if files.is_empty() {
                    return Ok(Status::BadInput);
                }
                running = None;
                if status.code().is_none() {
                    messenger.summary(&format!("the run was ended by {status}"));
                }
                messenger.summary("watching for changes; Ctrl-C ends it");
            }
            if let Some((path, _)) = files.into_iter().find(|(path, seen)| stamp(path) != *seen) {
                break path;
            }
        };
        drop(running);
        // A save may take several steps, with no file or half of one between them.
        let mut seen = None;
        while seen.replace(stamp(&changed)) != seen && !interrupted.load(Relaxed) {
            thread::sleep(POLL);
        }
        messenger.summary(&printable(&format!("{} changed", changed.display())));
    }
}
