//! `fmt` keeps the meaning and the comments of any spec, and the form of its file.

use std::fs;

use exacta_parser::{TokenKind as Kind, parse_tokens, tokens};
use fastrand::Rng;

use crate::shell::{Shell, files_in};

/// The same spec with other spaces, and with more line breaks and comments.
fn respaced(spec: &str, rng: &mut Rng) -> String {
    let all = parse_tokens(Default::default(), spec).unwrap();
    let is_mark = |kind| {
        use Kind::*;
        matches!(kind, Open | Close | OpenBlock | CloseBlock | Comma | Colon | Semicolon)
    };
    let mut text = String::new();
    for (index, token) in all.iter().enumerate() {
        let word = &spec[token.range.clone()];
        text += word;
        let Some(next) = all.get(index + 1) else { break };
        let gap = &spec[token.range.end..next.range.start];
        let may_break = word != "not"
            && matches!(
                token.kind,
                Kind::Open
                    | Kind::OpenBlock
                    | Kind::Comma
                    | Kind::Colon
                    | Kind::Equals
                    | Kind::Operator
            );
        let gaps: &[&str] = if token.kind == Kind::Comment {
            &["\n", "\n\n\n\t"]
        } else if gap.contains('\n') || may_break && rng.u8(..8) == 0 {
            &["\n", " \n\t", "\n\n \n   ", "# \"a{ \n", "\n\t#b\n ", "   #  é\n\n"]
        } else if gap.is_empty() || is_mark(token.kind) || is_mark(next.kind) {
            &["", "", "", " ", "  ", "\t"]
        } else {
            &[" ", " ", " ", "  ", "   ", "\u{a0}"]
        };
        text += rng.choice(gaps).unwrap();
    }
    text
}

/// An integer, with names that are keywords elsewhere.
fn integer(depth: u32, rng: &mut Rng) -> String {
    let forms: &[&str] = match depth {
        0 => &["1", "2_0", "cost", "at", "with"],
        _ => &[
            "? - ?",
            "? + -?",
            "- -?",
            "(?) % 7 * ?",
            "exactly(?)",
            "[?, ?,][2]",
            "len(1..(?) % 5)",
            "{\"#\": ?}[\"#\"]",
            "len(\"{?} {\"}\"}  \\\" # \")",
            "len(\"\"\"\n  # . \n\n\n   \"x\"\n \"\"\")",
            "sum([? for _ in 1..2 if not false])",
            "(if ? not in [?] and true then ? else ?)",
        ],
    };
    let mut parts = rng.choice(forms).unwrap().split('?');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + &integer(depth - 1, rng) + part)
}

fn generated(rng: &mut Rng) -> String {
    let mut spec = String::from(
        "let (cost, at, with) = (3, 4, 5); let exactly(x) = x + 1
        items { primary a[0..2] at least (1) at most 9; secondary b }
        minimize cost
        options {\n",
    );
    for number in 0..rng.u8(1..6) {
        let [a, b, c] = [(); 3].map(|()| integer(rng.u32(..4), rng));
        let option = format!("o[{number}]: a[({a}) % 3], b = {b} cost {c}");
        spec += &match rng.u8(..3) {
            0 => format!("{option}\n"),
            1 => format!("for _ in [1] {{ {option} }}\n"),
            _ => format!("if {a} < {b}\n{{ {option}; }}\nelse {{\na[0]\n}}\n"),
        };
    }
    spec + "}"
}

fn comments_and_texts(spec: &str) -> Vec<&str> {
    let kept = tokens(spec).into_iter().filter(|t| matches!(t.kind, Kind::Comment | Kind::Text));
    kept.map(|token| &spec[token.range]).collect()
}

fn assert_kept(shell: &Shell, spec: &str) {
    let compiled = || shell.output("exacta compile gallery/case.exa --to json");
    shell.write("gallery/case.exa", spec);
    let before = compiled();
    let formatted = shell.output("exacta fmt gallery/case.exa && cat gallery/case.exa");
    assert_ne!(formatted, spec);
    assert!(compiled() == before, "{spec}");
    assert_eq!(comments_and_texts(&formatted), comments_and_texts(spec));
    assert_eq!(exacta_format::format(&formatted).unwrap(), formatted, "{spec}");
}

#[test]
fn the_gallery_is_formatted() {
    let unformatted = Shell::new().run("exacta fmt --check specs/*.exa specs/lib/*.exa");
    assert_eq!((unformatted.status, &*unformatted.stdout), (0, ""));
}

#[test]
fn the_gallery_keeps_its_meaning() {
    let (shell, rng) = (Shell::new(), &mut Rng::with_seed(1));
    shell.output("cp -R specs/. gallery");
    for path in files_in("specs", "exa") {
        let spec = fs::read_to_string(path).unwrap();
        // `compile` refuses a spec that has these.
        let is_lowered =
            |line: &&str| !line.starts_with("check ") && !line.starts_with("distinct ");
        let spec: String = spec.split_inclusive('\n').filter(is_lowered).collect();
        assert_kept(&shell, &respaced(&spec, rng));
    }
}

#[test]
fn generated_specs_keep_their_meaning() {
    let shell = Shell::new();
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        assert_kept(&shell, &respaced(&generated(rng), rng));
    }
}

#[test]
fn a_second_run_changes_nothing() {
    let rng = &mut Rng::with_seed(2);
    for path in files_in("specs", "exa").into_iter().chain(files_in("tests/language", "exa")) {
        let spec = fs::read_to_string(path).unwrap();
        for _ in 0..20 {
            let once = exacta_format::format(&respaced(&spec, rng)).unwrap();
            assert_eq!(exacta_format::format(&once).unwrap(), once);
        }
    }
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_endings() {
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let shell = Shell::new();
    for (encode, ending) in encodings.iter().flat_map(|e| ["\n", "\r\n", "\r"].map(|end| (e, end)))
    {
        let saved = |text: &str| encode(text.replace('\n', ending));
        shell.write("a.exa", saved("\tlet a=\"\"\"\n\t🧩\n\"\"\"#é\t\nb"));
        shell
            .output("exacta fmt - < a.exa > piped && exacta fmt a.exa && exacta fmt --check a.exa");
        let expected = saved("let a = \"\"\"\n\t🧩\n\"\"\"  #é\t\nb\n");
        assert_eq!([shell.read("a.exa"), shell.read("piped")], [&*expected; 2]);
    }
}

#[test]
fn a_file_that_cannot_be_read_whole_is_left_alone() {
    let shell = Shell::new();
    let lone_surrogate = b"\xff\xfe \0#\0\x00\xd8\n\0";
    let grows_too_large = format!("let a=1\n#{}", "x".repeat((8 << 20) - 9));
    for bytes in [&lone_surrogate[..], b" # caf\xe9\n", b" a\n\0b\n", grows_too_large.as_bytes()] {
        shell.write("a.exa", bytes);
        assert_eq!(shell.run("exacta fmt a.exa").status, 2);
        assert!(shell.read("a.exa") == bytes);
    }
}
