use serde_json::{Value, json};

use crate::editor::{Editor, range};

const ENDLESS: &str = "for a in 1..30000, b in 1..30000 { assert a + b > 0 }";

#[test]
fn an_error_has_its_code_notes_help_and_other_places() {
    let found = Editor::new().check("let n = 1\nlet n = 2\nfor i in 0..1 { assert n / i > 0 }");
    assert_eq!((range(&found[0]), &found[0]["code"]), ("1:4-1:5".into(), &json!("duplicate-name")));
    assert_eq!(range(&found[0]["relatedInformation"][0]["location"]), "0:4-0:5");
    let message = found[1]["message"].as_str().unwrap();
    assert!(message.contains("\nwith i = 0\nhelp: "), "{message}");
    assert_eq!(found[1]["severity"], 1);
}

#[test]
fn warnings_and_symmetry_lines_are_checked_too() {
    let spec = "let n = 1\nitems { primary a[1..2] }\noptions { a[1] }\nsymmetry a[i] -> a[3 - i]";
    let found = Editor::new().check(spec);
    let codes = Vec::from_iter(found.iter().map(|found| json!([found["code"], found["severity"]])));
    assert_eq!(codes, [json!(["unused", 2]), json!(["bad-symmetry", 1])]);
}

#[test]
fn columns_are_in_the_agreed_units() {
    for (encodings, first, second) in
        [(&[][..], "0:16-0:17", "1:14-1:15"), (&["utf-16", "utf-8"], "0:20-0:22", "1:16-1:19")]
    {
        let found = Editor::offering(encodings)
            .check("\u{feff}assert \"😀\" == ñ\r\nassert \"😀\" < 語\r\n");
        assert_eq!([range(&found[0]), range(&found[1])], [first, second]);
    }
}

#[test]
fn an_error_in_a_library_stands_at_its_use_and_follows_unsaved_text() {
    let mut editor = Editor::new();
    editor.save("lib/outer.exa", "use \"inner.exa\"");
    editor.save("lib/inner.exa", "\nlet x = (");
    let found = editor.check("\nuse \"lib/outer.exa\"\nassert x == 1");
    assert_eq!(range(&found[0]), "1:4-1:19");
    assert!(found[0]["message"].as_str().unwrap().starts_with("lib/inner.exa:2:"));
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], editor.uri("lib/inner.exa"));

    editor.write("lib/inner.exa", "let x = 1");
    assert_eq!(editor.diagnostics("a.exa"), [Value::Null; 0]);
    editor.notify(
        "textDocument/didClose",
        json!({"textDocument": {"uri": editor.uri("lib/inner.exa")}}),
    );
    assert_eq!(editor.diagnostics("a.exa"), found);
}

#[test]
fn a_spec_reads_only_its_folder_even_of_open_files() {
    let mut editor = Editor::new();
    editor.save("outside.exa", "let x = 1");
    editor.save("in/a.exa", "");
    editor.write("outside.exa", "let x = 1");
    editor.write("in/a.exa", "use \"../outside.exa\"");
    assert_eq!(editor.diagnostics("in/a.exa")[0]["code"], "forbidden-path");
}

#[test]
fn a_huge_spec_is_called_too_large() {
    let mut editor = Editor::new();
    let long = "# padding\n".repeat(200_000);
    editor.save("long.exa", &long);
    for spec in [
        ENDLESS,
        "let _a = rect(6000, 6000)",
        "let _a = placements(rect(99, 99), rect(98, 999))",
        "let _a = [1..9999 for i in 1..999]",
        &long,
        "use \"long.exa\"",
    ] {
        let found = editor.check(spec);
        assert_eq!((found.len(), &found[0]["severity"]), (1, &json!(3)), "{found:?}");
        assert!(found[0]["message"].as_str().unwrap().contains("too large to check as you type"));
    }
    assert_eq!(editor.check("let _a = 1..100_000_000")[0]["severity"], 1);
}

#[test]
fn requests_and_edits_overtake_a_long_check() {
    let mut editor = Editor::new();
    for _ in 0..1000 {
        let cursor = editor.write("a.exa", &ENDLESS.replace("+ b", "+ ‸b"));
        assert_eq!(range(&editor.ask_at("definition", &cursor)), "0:19-0:20");
    }
    assert_eq!(editor.check("assert false")[0]["code"], "assertion");
}
