//! `exacta new`.

use std::fs;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use exacta::engine::{Format, Report};
use exacta_diagnostic::{closest, printable};
use exacta_gallery::{File, specs};

use super::print;
use crate::args::NewArgs;
use crate::atomic::beside;
use crate::input::usage;
use crate::messages::Messenger;
use crate::status::{Failure, unwritable};

static STARTER: File = File { path: "starter.exa", text: include_str!("starter.exa") };

pub fn run(args: &NewArgs, messenger: Messenger) -> Result<(), Failure> {
    let Some(name) = &args.name else { return Ok(print(list())?) };
    let path = spec_path(name)?;
    let spec = match &args.like {
        Some(like) => find(like)?,
        None => specs().find(|spec| path.ends_with(spec.path)).unwrap_or(&STARTER),
    };
    // Specs in one folder share what they read.
    let companions = spec
        .companions()
        .map(|file| (path.with_file_name(file.path), file.text))
        .filter(|(path, text)| !holds(path, text));
    let files: Vec<_> = [(path.clone(), spec.text)].into_iter().chain(companions).collect();
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let (why, help) = if *taken == path {
            ("it exists already", "choose another name")
        } else {
            ("it exists, and is not the gallery's", "use a new folder: `exacta new FOLDER/NAME`")
        };
        return Err(unwritable(taken.display(), why).help(help).into());
    }
    create_all(&files)?;
    let made = files.iter().map(|(path, _)| format!("made {}\n", path.display()));
    let next = format!("next: exacta solve {}", as_argument(&path));
    messenger.summary(&printable(&(made.collect::<String>() + &next)));
    Ok(())
}

fn list() -> String {
    let width = specs().map(|spec| spec.name().len()).max().unwrap_or(0);
    specs().map(|spec| format!("{:width$}  {}\n", spec.name(), spec.summary())).collect()
}

fn spec_path(name: &Path) -> Result<PathBuf, Report> {
    let typed = name.to_string_lossy();
    if matches!(typed.rsplit(path::is_separator).next(), Some("" | "." | ".." | "-" | ".exa")) {
        let help = "write a name such as `daily` or `games/daily`";
        return Err(usage(format!("`{typed}` is no name for a spec"), help));
    }
    Ok(if Format::of(name) == Some(Format::Spec) { name.into() } else { beside(name, ".exa") })
}

fn find(like: &str) -> Result<&'static File, Report> {
    let wanted = like.trim_start_matches("specs/").trim_end_matches(".exa");
    specs().find(|spec| spec.name() == wanted).ok_or_else(|| {
        let names = || specs().map(File::name);
        let near = closest(wanted, names()).or_else(|| names().find(|name| name.contains(wanted)));
        let guess = near.map(|name| format!("did you mean `{name}`? ")).unwrap_or_default();
        usage(format!("the gallery has no `{like}`"), &(guess + "`exacta new --list` shows it all"))
    })
}

fn holds(path: &Path, text: &str) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

/// Makes all of the files or none.
fn create_all(files: &[(PathBuf, &str)]) -> Result<(), Failure> {
    let mut made = Vec::new();
    for (path, text) in files {
        if let Err(error) = create(path, text, &mut made) {
            for path in made.iter().rev() {
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
            return Err(unwritable(path.display(), error).into());
        }
    }
    Ok(())
}

/// Adds each folder and file that it makes to `made`.
fn create(path: &Path, text: &str, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut folder = PathBuf::new();
    for part in path.parent().into_iter().flatten() {
        folder.push(part);
        if !folder.exists() {
            fs::create_dir(&folder)?;
            made.push(folder.clone());
        }
    }
    let mut file = fs::File::create_new(path)?;
    made.push(path.into());
    file.write_all(text.as_bytes())
}

/// As it is typed in a shell.
fn as_argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    let quoted = shlex::try_quote(&path).unwrap_or(path.clone());
    format!("{}{quoted}", if path.starts_with('-') { "./" } else { "" })
}
