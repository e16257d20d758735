//! Runs the examples of the README and the manual.
//!
//! A block whose fence names a file, as in "```exa queens.exa", is saved. In a `console` block each
//! `$` line is run, and must print what follows it. With `UPDATE_DOCS=1`, the pages are rewritten.

use std::fs;
use std::path::Path;

use exacta::engine::{BUILTINS, Code};

use crate::shell::{Shell, files_in, repository};

/// The page with the true output of its commands.
fn rerun(page: &str) -> String {
    let shell = Shell::new();
    let mut rewritten = String::new();
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        rewritten.extend([line, "\n"]);
        let Some(fence) = line.strip_prefix("```") else { continue };
        let block: String = lines
            .by_ref()
            .take_while(|line| *line != "```")
            .flat_map(|line| [line, "\n"])
            .collect();
        match fence.split_once(' ') {
            Some((_, name)) if name.starts_with("specs/") => {
                rewritten += &fs::read_to_string(repository().join(name)).unwrap()
            }
            Some((_, name)) => {
                shell.write(name, &block);
                rewritten += &block;
            }
            None if fence == "console" => {
                for command in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
                    let output = shell.run(&format!("({command}) 2>&1")).stdout;
                    rewritten.extend([
                        "$ ",
                        command,
                        "\n",
                        output.trim_end(),
                        if output.is_empty() { "" } else { "\n" },
                    ]);
                }
            }
            None => {
                assert_ne!(
                    fence, "exa",
                    "an example needs a file name, so that a command can run it:\n{block}"
                );
                rewritten += &block;
            }
        }
        rewritten += "```\n";
    }
    rewritten
}

fn assert_current(path: &Path, current: &str) {
    let stored = fs::read_to_string(path).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, current).unwrap();
    }
    let difference = stored
        .lines()
        .zip(current.lines())
        .enumerate()
        .find(|(_, (stored, current))| stored != current);
    assert!(
        stored == current,
        "{} is out of date at {difference:?}; rerun with UPDATE_DOCS=1 and read the diff",
        path.display()
    );
}

#[test]
fn examples_print_what_the_pages_show() {
    for path in files_in("docs", "md")
        .into_iter()
        .chain([repository().join("README.md")])
        .filter(|path| !path.ends_with("builtins.md"))
    {
        assert_current(&path, &rerun(&fs::read_to_string(&path).unwrap()));
    }
}

#[test]
fn the_list_of_built_ins_is_the_compilers() {
    let mut page = String::from(
        "# Built-ins\n\nA parameter with `=` may be left out or given by name, and `…` takes any number more. ",
    );
    page += "[The language](language.md) explains cells, pictures and `moves`, and has `chosen` and `color`.\n";
    for (topic, builtins) in BUILTINS {
        page += &format!("\n## {topic}\n\n| built-in | gives |\n|---|---|\n");
        page.extend(
            builtins
                .iter()
                .map(|builtin| format!("| `{}` | {} |\n", builtin.signature, builtin.summary)),
        );
    }
    assert_current(&repository().join("docs/builtins.md"), &page);
}

#[test]
fn every_code_has_an_entry_with_an_example() {
    let page = fs::read_to_string(repository().join("docs/messages.md")).unwrap();
    for code in Code::ALL {
        let entry =
            page.split("\n### ").find(|entry| entry.starts_with(&format!("{}\n", code.name())));
        let entry = entry.unwrap_or_else(|| panic!("{} has no entry", code.name()));
        // No input is known to give this one.
        assert!(
            *code == Code::Internal || entry.contains(&format!("[{}]", code.name())),
            "{} has no example",
            code.name()
        );
    }
}

#[test]
fn the_readmes_picture_is_what_its_spec_draws() {
    let picture = Shell::new().output("exacta solve specs/pentominoes.exa --format svg");
    assert_current(&repository().join("docs/pentominoes.svg"), &picture);
}
