//! What `new` makes runs where it is made.

use crate::shell::{Shell, files_in};

#[test]
fn every_spec_of_the_gallery_runs_in_an_empty_folder() {
    let shell = Shell::new();
    let list = shell.output("exacta new --list");
    let specs = files_in("specs", "exa");
    assert_eq!(list.lines().count(), specs.len());
    for path in specs {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(
            list.lines().any(|line| line.starts_with(&format!("{name} ")) && line.ends_with('.'))
        );
        let copy = shell.run(&format!(
            "mkdir {name} && cd {name} && exacta new -q mine --like {name} && exacta solve -q mine.exa"
        ));
        assert_eq!(copy, shell.run(&format!("exacta solve -q specs/{name}.exa")), "{name}");
    }
}
