//! What `--help` has beyond the flags' own lines.

use clap::{Arg, Args, Command, CommandFactory, FromArgMatches, Subcommand};

use super::{Cli, SearchArgs, Tool};

const STATUSES: &str = "Exit status: 0 done, 1 no solution or `fmt --check` found changes, \
    2 bad input, 3 stopped by a limit, 130 interrupted.";

/// By command. Each list runs from its top in an empty folder.
fn examples(command: &str) -> &'static [&'static str] {
    match command {
        "solve" => &[
            "exacta new queens",
            "exacta solve queens.exa -D n=6 --all",
            "exacta solve queens.exa -n 6 --format svg > sheet.svg",
            "exacta solve queens.exa --watch",
        ],
        "count" => &[
            "exacta new queens",
            "exacta count queens.exa -D n=10",
            "exacta count queens.exa --up-to-symmetry",
            "seq 8 | exacta count queens.exa --each n=-",
        ],
        "estimate" => &["exacta new queens", "exacta estimate queens.exa -D n=20"],
        "check" => &["exacta new queens", "exacta check queens.exa -D n=100"],
        "explain" => &["exacta new mutilated", "exacta explain mutilated.exa"],
        "compile" => &["exacta new queens", "exacta compile queens.exa --to dlx > queens.dlx"],
        "split" | "work" | "merge" => &[
            "exacta new queens",
            "exacta split queens.exa -D n=12 --jobs 2 --out jobs",
            "exacta work jobs 1",
            "exacta work jobs 2",
            "exacta merge jobs",
        ],
        "new" => &["exacta new --list", "exacta new mine", "exacta new games/daily --like sudoku"],
        "fmt" => &[
            "exacta new mine",
            "exacta fmt mine.exa",
            "exacta fmt --check *.exa",
            "echo 'let n=1+2' | exacta fmt -",
        ],
        "lsp" => &["exacta lsp   # the command to give an editor for *.exa files"],
        "completions" => &[
            "source <(exacta completions bash)   # in ~/.bashrc",
            "source <(exacta completions zsh)    # in ~/.zshrc, after compinit",
            "exacta completions fish | source    # in ~/.config/fish/config.fish",
        ],
        _ => &[
            "exacta new --list",
            "exacta new daily --like sudoku",
            "exacta solve daily.exa",
            "exacta explain daily.exa",
            "exacta help solve",
        ],
    }
}

fn examples_of(command: &Command) -> String {
    format!("Examples:\n  {}", examples(command.get_name()).join("\n  "))
}

impl Cli {
    pub fn from_command_line() -> Self {
        Self::from_arg_matches(&Self::definition().get_matches())
            .unwrap_or_else(|error| error.exit())
    }

    pub fn definition() -> Command {
        let root = Self::command();
        // The search flags are global, so that they may come before the command. Only a command's
        // own flag of the same name keeps a global one out of its help.
        let search = SearchArgs::augment_args(Command::new("search"));
        let is_idle = |flag: &&Arg| {
            flag.get_id() == "stats" || search.get_arguments().any(|other| other == *flag)
        };
        let hidden: Vec<Arg> =
            root.get_arguments().filter(is_idle).map(|flag| flag.clone().hide(true)).collect();
        let closing = format!("{}\n\n{STATUSES}", examples_of(&root));
        root.after_help(closing).mut_subcommands(|command| {
            let is_tool = Tool::has_subcommand(command.get_name());
            let closing = examples_of(&command);
            command.after_help(closing).args(hidden.iter().filter(|_| is_tool))
        })
    }
}
