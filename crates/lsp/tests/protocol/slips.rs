//! The gallery, cut short and mistyped at random.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::editor::Editor;

const SLIPS: [&str; 20] = [
    "(", ")", "[", "]", "{", "}", "\"", "\"\"\"", "\\", "#", ",", ";", "\r\n", "\r", "😀", "é",
    "\u{feff}", "\0", " else ", " for ",
];
const ROUNDS: usize = 12;

fn files_in(folder: &str) -> Vec<(PathBuf, String)> {
    let entries =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../specs").join(folder));
    let read = |entry: fs::DirEntry| {
        Some((Path::new(folder).join(entry.file_name()), fs::read_to_string(entry.path()).ok()?))
    };
    entries.unwrap().flatten().filter_map(read).sorted().collect()
}

fn mistyped(spec: &str, rng: &mut Rng) -> String {
    let mut characters = spec.chars().map(String::from).collect_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=characters.len());
        match rng.u8(..4) {
            0 => characters.truncate(at),
            1 => drop(characters.drain(at..characters.len().min(at + rng.usize(1..20)))),
            _ => characters.insert(at, SLIPS[rng.usize(..SLIPS.len())].into()),
        }
    }
    characters.concat()
}

/// The line, the column and the length of each token.
fn places(tokens: &Value) -> Vec<(usize, usize, usize)> {
    let numbers =
        tokens["data"].as_array().unwrap().iter().map(|number| number.as_u64().unwrap() as usize);
    let (mut line, mut column) = (0, 0);
    let place = |(down, right, length, _, _)| {
        (line, column) = if down == 0 { (line, column + right) } else { (line + down, right) };
        (line, column, length)
    };
    numbers.tuples().map(place).collect()
}

#[test]
fn the_gallery_is_clean_and_every_slip_is_answered() {
    let (mut editor, mut rng) = (Editor::new(), Rng::with_seed(1));
    for (path, text) in files_in("lib").into_iter().chain(files_in("data")) {
        editor.save(path, &text);
    }
    for (path, spec) in files_in("").iter().filter(|(path, _)| path.extension().unwrap() == "exa") {
        assert_eq!(editor.check(spec), [Value::Null; 0], "{path:?}");
        for _ in 0..ROUNDS {
            let text = mistyped(spec, &mut rng);
            let lines = text.replace("\r\n", "\n");
            let widths =
                lines.split(['\n', '\r']).map(|line| line.encode_utf16().count()).collect_vec();
            let tokens = places(&editor.ask("semanticTokens/full", &text));
            assert!(
                tokens.iter().all(|&(line, column, length)| column + length <= widths[line]),
                "{text}"
            );
            assert!(tokens.is_sorted_by(|a, b| (a.0, a.1 + a.2) <= (b.0, b.1)), "{text}");
            for feature in ["hover", "definition", "completion", "hover", "formatting"] {
                let position =
                    json!({"line": rng.usize(..=widths.len()), "character": rng.u32(..50)});
                editor.ask_at(feature, &position);
            }
            // However broken the text is, the names after it are found.
            if !text.contains("\"\"\"") {
                let found =
                    editor.ask("definition", &format!("{text}\n;let last = 1\nassert ‸last"));
                assert!(found.is_object(), "{text}");
            }
        }
    }
}
