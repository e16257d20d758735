//! `--help` and `completions`.

use std::io;

use crate::shell::Shell;

/// The lines under a heading of the help.
fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    lines.map(str::trim).take_while(|line| !line.is_empty()).collect()
}

#[test]
fn every_command_has_examples_that_run_in_an_empty_folder() {
    let help = Shell::new().output("exacta --help");
    let commands =
        section(&help, "Commands:").into_iter().filter_map(|line| line.split(' ').next());
    for command in commands.filter(|command| *command != "help").chain([""]) {
        let shell = Shell::new();
        let help = shell.output(&format!("rm specs; exacta {command} --help"));
        let examples = section(&help, "Examples:");
        assert!(examples.iter().any(|line| line.contains(&format!("exacta {command}"))), "{help}");
        // The others run until they are stopped, or need another shell.
        let ends =
            |line: &&str| !["--watch", "lsp", "source"].iter().any(|word| line.contains(word));
        for example in examples.into_iter().filter(ends) {
            shell.output(example);
        }
        let searches = !["new", "fmt", "lsp", "completions"].contains(&command);
        assert_eq!(help.contains("--threads"), searches, "{help}");
    }
}

#[test]
fn search_flags_may_come_before_the_command() {
    assert_eq!(Shell::new().output("exacta --threads 1 -q count specs/queens.exa"), "92\n");
}

#[test]
fn bash_completes_commands_flags_and_the_gallery() {
    let shell = Shell::new();
    shell.write(
        "complete.sh",
        r#"source <(exacta completions bash)
        COMP_WORDS=(exacta "$@") COMP_CWORD=$#
        _exacta exacta "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo "${COMPREPLY[@]}""#,
    );
    for (typed, offered) in [("fm", "fmt"), ("solve --wa", "--watch"), ("new a --like ze", "zebra")]
    {
        assert_eq!(shell.output(&format!("bash complete.sh {typed}")).trim_end(), offered);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let shell = Shell::new();
    shell.write("a.exa", " a");
    let scripts =
        ["bash", "zsh", "fish", "elvish", "powershell"].map(|s| format!("completions {s}"));
    let others = [("new --list", 0), ("fmt - < a.exa", 0), ("fmt --check a.exa", 1)];
    for (line, status) in scripts.iter().map(|line| (&**line, 0)).chain(others) {
        let (_, closed) = io::pipe().unwrap();
        let output = shell.command(&format!("exacta {line}")).stdout(closed).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &b""[..]), "{line}");
    }
}
