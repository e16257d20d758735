//! Runs one command line and measures it.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use wait4::Wait4;

use crate::cases::{Answer, Case, Suite};

/// These end their output with the seconds that they took without reading their input.
const SELF_TIMED: [&str; 4] = ["highs.py", "exacta-library", "exact-covers", "xcov"];

#[derive(clap::Args)]
pub struct Places {
    /// The program to time
    #[arg(long, env = "EXACTA", default_value = "target/release/exacta")]
    exacta: PathBuf,
    /// The folder that holds the peers' programs
    #[arg(long, env = "EXACTA_PEERS")]
    peers: Option<PathBuf>,
    /// The folder that holds `tools/` and `data/`
    #[arg(long, env = "EXACTA_DATA")]
    data: Option<PathBuf>,
}

pub enum Problem {
    Missing(String),
    Failed(String),
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

pub struct Measurement {
    pub time: Duration,
    pub megabytes: u64,
    pub answer: String,
}

pub struct Lab {
    places: Places,
    scratch: TempDir,
}

impl Lab {
    pub fn new(places: Places) -> Self {
        Self { places, scratch: TempDir::new().expect("a scratch folder") }
    }

    /// What `{input}` stands for in this case. It makes `{converted}` too.
    pub fn input(&self, suite: &Suite, case: &Case) -> Result<String, Problem> {
        let input = match &case.input {
            Some(input) => input.clone(),
            None => self.save(
                "input.dlx",
                &case
                    .make
                    .as_ref()
                    .or(suite.make.as_ref())
                    .map_or("instances.py {name}", String::as_str)
                    .replace("{name}", &case.name),
                "",
            )?,
        };
        suite
            .convert
            .as_ref()
            .map(|convert| self.save("converted", convert, &input))
            .transpose()?;
        Ok(input)
    }

    /// Saves a command's output in a scratch file, and gives its path.
    fn save(&self, name: &str, line: &str, input: &str) -> Result<String, Problem> {
        let path = self.scratch.path().join(name);
        if !self
            .command(line, input)?
            .stdout(File::create(&path)?)
            .stderr(Stdio::null())
            .status()?
            .success()
        {
            return Err(Problem::Failed(format!("`{line}` fails")));
        }
        Ok(path.display().to_string())
    }

    pub fn command(&self, line: &str, input: &str) -> Result<Command, Problem> {
        let inside = |folder: &Option<PathBuf>, variable: &str, name: &str| {
            let path = folder.as_ref().map(|folder| folder.join(name)).filter(|path| path.exists());
            path.ok_or_else(|| Problem::Missing(format!("{name} is not in ${variable}")))
        };
        let word = |word: &str| match word.split_once("{data}/") {
            Some((before, name)) => {
                Ok(format!("{before}{}", inside(&self.places.data, "EXACTA_DATA", name)?.display()))
            }
            None => Ok(word.to_owned()),
        };
        let line = line
            .replace("{converted}", &self.scratch.path().join("converted").display().to_string());
        let mut words = line
            .replace("{input}", input)
            .split(' ')
            .map(word)
            .collect::<Result<Vec<_>, Problem>>()?;
        let program = match &*words.remove(0) {
            "exacta" => self.places.exacta.clone(),
            "sed" => "sed".into(),
            own if own.starts_with("exacta-") => self.places.exacta.with_file_name(own),
            script if script.ends_with(".py") => {
                words.insert(
                    0,
                    inside(&self.places.data, "EXACTA_DATA", &format!("tools/{script}"))?
                        .display()
                        .to_string(),
                );
                "python3".into()
            }
            peer => inside(&self.places.peers, "EXACTA_PEERS", peer)?,
        };
        let mut command = Command::new(program);
        match &words[..] {
            [arguments @ .., sign, file] if sign == "<" => {
                command.args(arguments).stdin(File::open(file)?)
            }
            arguments => command.args(arguments).stdin(Stdio::null()),
        };
        Ok(command)
    }

    /// Output goes to files, as in use. With `answer`, it is read afterwards.
    pub fn measure(
        &self,
        line: &str,
        input: &str,
        answer: Option<Answer>,
    ) -> Result<Measurement, Problem> {
        let [out, err] = ["out", "err"].map(|name| self.scratch.path().join(name));
        let mut command = self.command(line, input)?;
        command.stdout(File::create(&out)?).stderr(File::create(&err)?);
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        let mut time = start.elapsed();
        if SELF_TIMED.iter().any(|name| line.starts_with(name)) {
            let seconds = fs::read_to_string(&out)?
                .split_whitespace()
                .next_back()
                .and_then(|word| word.parse().ok());
            time = seconds
                .map(Duration::from_secs_f64)
                .ok_or_else(|| Problem::Missing(format!("`{line}` does not run")))?;
        }
        // Status 1 is "no solution", and peers end with any.
        if ended.status.code().is_none_or(|code| code > 1 && line.starts_with("exacta")) {
            return Err(Problem::Failed(format!("`{line}` ends with {}", ended.status)));
        }
        let answer = answer.map_or(Ok(String::new()), |answer| self.answer(answer, &out, &err))?;
        Ok(Measurement { time, megabytes: ended.rusage.maxrss.div_ceil(1 << 20), answer })
    }

    fn answer(&self, answer: Answer, out: &Path, err: &Path) -> Result<String, Problem> {
        Ok(match answer {
            Answer::Count | Answer::Wrapped => {
                let messages = String::from_utf8_lossy(&fs::read(err)?).into_owned();
                let mut before = messages
                    .rmatch_indices(" solution")
                    .filter_map(|(at, _)| messages[..at].split_whitespace().next_back());
                match before.find(|word| word.parse::<u64>().is_ok()) {
                    Some(count) => count.into(),
                    None => fs::read_to_string(out)?.trim().into(),
                }
            }
            Answer::Optimum => {
                let text = fs::read_to_string(out)? + &fs::read_to_string(err)?;
                let after = ["Optimal ", "cost is $", "cost is "]
                    .iter()
                    .find_map(|lead| Some(text.split_once(lead)?.1));
                after.unwrap_or_default().chars().take_while(char::is_ascii_digit).collect()
            }
            Answer::Output => {
                let mut hasher = DefaultHasher::new();
                hasher.write(&fs::read(out)?);
                format!("digest {:x}", hasher.finish())
            }
            Answer::Size => {
                let checked = self
                    .command("exacta check {input} --from dlx", &out.display().to_string())?
                    .output()?;
                String::from_utf8_lossy(&checked.stdout).trim().into()
            }
            Answer::Solvable => {
                let output = fs::read_to_string(out)?;
                (!output.is_empty() && !output.contains("UNSATISFIABLE")).to_string()
            }
            Answer::Nothing => String::new(),
        })
    }
}
