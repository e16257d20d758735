//! The shell text that hands a folder's jobs to Slurm or to GNU parallel.

use std::path::{self, Path};

use exacta::engine::Report;

use crate::input::usage;

pub const SCRIPT: &str = "slurm.sh";

/// Its texts are quoted for a shell.
pub struct Launcher {
    /// As it was typed, and from the root.
    folder: String,
    full_folder: String,
    program: String,
    script: String,
}

fn quoted(path: &Path) -> Result<String, Report> {
    // A line break would end Slurm's reading of a script, and others would act on a terminal.
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    text.and_then(|text| shlex::try_quote(text).ok()).map(String::from).ok_or_else(|| {
        usage(
            format!("a script cannot name {}", path.display()),
            "use a path that is UTF-8 and has no control characters",
        )
    })
}

impl Launcher {
    pub fn new(folder: &Path) -> Result<Self, Report> {
        let typed = if folder.to_string_lossy().starts_with('-') {
            &Path::new(".").join(folder)
        } else {
            folder
        };
        Ok(Self {
            folder: quoted(typed)?,
            full_folder: quoted(&path::absolute(folder).unwrap_or(folder.into()))?,
            program: quoted(&std::env::current_exe().unwrap_or("exacta".into()))?,
            script: quoted(&typed.join(SCRIPT))?,
        })
    }

    /// Each of at most `elements` array elements runs its jobs in turn.
    pub fn slurm_script(&self, jobs: u32, elements: u32) -> String {
        let (elements, jobs) = (jobs.min(elements).to_string(), jobs.to_string());
        let fill = |piece| match piece {
            "ELEMENTS" => &elements,
            "JOBS" => &jobs,
            "FOLDER" => &self.full_folder,
            "PROGRAM" => &self.program,
            _ => piece,
        };
        include_str!("slurm.sh").split('@').map(fill).collect()
    }

    /// The folder stays out of the arguments, in which GNU parallel would replace `{}`.
    pub fn parallel(&self, jobs: u32) -> String {
        format!("(cd {} && seq {jobs} | parallel exacta work . {{}} --threads 1)", self.folder)
    }

    pub fn sbatch(&self) -> String {
        format!("sbatch {}", self.script)
    }

    pub fn merge(&self) -> String {
        format!("exacta merge {}", self.folder)
    }
}
