//! Every spec in `specs/` against its answer in `tests/gallery.toml`.

use std::fs;

use serde::Deserialize;

use crate::shell::{Shell, files_in, repository};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    spec: String,
    #[serde(default)]
    params: Vec<String>,
    count: u64,
    /// Up to symmetry.
    classes: Option<usize>,
    /// The optimum, where `count` is of the best solutions.
    cost: Option<i64>,
    source: String,
    line: Option<String>,
}

impl Case {
    fn all() -> Vec<Self> {
        #[derive(Deserialize)]
        struct Gallery {
            case: Vec<Case>,
        }
        toml::from_str::<Gallery>(
            &fs::read_to_string(repository().join("tests/gallery.toml")).unwrap(),
        )
        .unwrap()
        .case
    }

    fn input(&self) -> String {
        self.params
            .iter()
            .fold(format!("specs/{}.exa", self.spec), |line, param| format!("{line} -D '{param}'"))
    }
}

#[test]
fn counts_are_the_known_ones() {
    let shell = Shell::new();
    for case in Case::all() {
        let input = case.input();
        assert_eq!(
            shell.output(&format!("exacta count {input}")),
            format!("{}\n", case.count),
            "{input}, by {}",
            case.source
        );
        if let Some(cost) = case.cost {
            let solved = shell.output(&format!("exacta solve {input} --format json"));
            assert!(solved.ends_with(&format!("\"cost\":{cost}}}\n")), "{input}: {solved}");
        }
        if let Some(classes) = case.classes {
            assert_eq!(
                shell.output(&format!("exacta count {input} --up-to-symmetry")),
                format!("{classes}\n"),
                "{input}"
            );
            let listed = || {
                shell.output(&format!(
                    "exacta solve {input} --up-to-symmetry --all --format indexes"
                ))
            };
            assert!(classes > 2000 || listed().lines().count() == classes, "{input}");
        }
        if let Some(line) = &case.line {
            assert_eq!(
                shell.output(&format!("exacta solve {input} --format line")).trim_end(),
                line
            );
        }
    }
}

#[test]
fn each_spec_is_explained_listed_and_free_of_warnings() {
    let (shell, cases) = (Shell::new(), Case::all());
    let index = fs::read_to_string(repository().join("specs/README.md")).unwrap();
    for path in files_in("specs", "exa") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(
            fs::read_to_string(&path).unwrap().starts_with("# "),
            "{name} has no opening comment"
        );
        assert!(cases.iter().any(|case| case.spec == name), "{name} has no known answer");
        assert!(index.contains(&format!("({name}.exa)")), "{name} is not in specs/README.md");
        assert_eq!(shell.run(&format!("exacta check specs/{name}.exa")).stderr, "");
        let solved = shell.run(&format!("exacta solve specs/{name}.exa"));
        assert_eq!(solved.stdout.is_empty(), solved.status == 1, "{name}: {}", solved.stderr);
    }
}

/// What `compile` writes has the count of the spec, or is refused by name.
#[test]
fn compiled_problems_keep_their_counts() {
    let shell = Shell::new();
    let mut compared = 0;
    for case in Case::all().iter().filter(|case| case.count < 3000) {
        for format in ["dlx", "matrix"] {
            let compiled =
                shell.run(&format!("exacta compile {} --to {format} > out.{format}", case.input()));
            if compiled.status == 0 {
                assert_eq!(
                    shell.output(&format!("exacta count out.{format}")),
                    format!("{}\n", case.count),
                    "{}",
                    case.input()
                );
                compared += 1;
            } else {
                assert!(compiled.stderr.starts_with("error[unsupported]"), "{}", compiled.stderr);
            }
        }
    }
    assert!(compared > 40, "only {compared} problems were compared");
}
