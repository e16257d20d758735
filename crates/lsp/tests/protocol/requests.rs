use itertools::Itertools;
use serde_json::{Value, json};

use crate::editor::{Editor, range};

const TILING: &str = "\
items { primary cell[1..4]; secondary edge[1..2] }
options {
  for i in 1..4 { put[i]: cell[i] }
  put[0]: cell[1..2], edge[1]
  cell[3..4]
}
";

fn hover(editor: &mut Editor, marked: &str) -> String {
    editor.ask("hover", marked)["contents"]["value"].as_str().unwrap_or_default().into()
}

#[test]
fn a_hover_has_the_manual_entry_of_a_built_in() {
    let mut editor = Editor::new();
    let entry = "```exacta\nabs(n)\n```\n\nGives `n` without its sign.";
    assert_eq!(hover(&mut editor, "assert a‸bs(1) > 0"), entry);
    assert_eq!(hover(&mut editor, "show { print \"é {a‸bs("), entry);
    assert_eq!(hover(&mut editor, "assert \"a‸bs\" > \"\""), "");
    assert!(hover(&mut editor, "let abs = 1\nassert a‸bs > 0").ends_with("A constant."));
}

#[test]
fn a_hover_has_the_sizes_of_families_and_rules() {
    let mut editor = Editor::new();
    for (place, ending) in [
        ("cell[1..4]", "```\n\nA family of items: 4 primary items."),
        ("edge[1..2]", "```\n\nA family of items: 2 secondary items."),
        (
            "put[0]",
            "A label of options: 5 options with 7 entries.\n\nThis rule makes 1 option with 3 entries.",
        ),
        ("3..4", "This rule makes 1 option with 2 entries."),
    ] {
        let shown = hover(&mut editor, &TILING.replace(place, &format!("‸{place}")));
        assert!(shown.ends_with(ending), "{shown}");
    }
    let shown = hover(&mut editor, &format!("{TILING}require p‸ut["));
    assert!(shown.ends_with("5 options with 7 entries when the spec last compiled."), "{shown}");
}

#[test]
fn the_users_text_stays_in_the_code_block() {
    let shown = hover(&mut Editor::new(), "\n# ![a](b)\nlet ‸t = \"\"\"\n```\n*x*\"\"\" # <b>");
    assert_eq!(
        shown,
        "````exacta\n# ![a](b)\nlet t = \"\"\"\n```\n*x*\"\"\" # <b>\n````\n\nA constant."
    );
}

#[test]
fn completion_offers_the_names_in_scope_of_a_half_typed_text() {
    let mut editor = Editor::new();
    editor.save("lib.exa", "let twice(x) = 2 * x");
    for (marked, expected) in [
        ("let a = 1\nlet b = ‸\nlet c = 3", "b a"),
        ("use \"lib.exa\"\nlet f(n) = tw‸ice(", "n f twice"),
        ("let f(n) = n + ‸", "n f"),
        (
            "items { primary c }\noptions {\n  for p in 1..2 { put[p]: c[‸ }\n}\nlet z = 1",
            "put p c",
        ),
        ("options {\n  for p in 1..2 { let q = p }\n  for r in 1..2 {\n    ‸", "r"),
        ("let a = [1, 2\nlet b = 2 +* 3\nif a { let c = 1 } else { let d = 2; ‸ }", "d b a"),
        ("assert [‸ for x in 1..3] == [y for y in 1..3]", "x"),
        ("assert [1 + ‸x for x in 1..3] == [y for y in 1..3]", "x"),
        ("let a = 1\nshow { print \"{‸", "a"),
    ] {
        let items = editor.ask("completion", marked);
        let labels = items
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap())
            .collect_vec();
        assert_eq!(
            labels.iter().take_while(|label| **label != "sum").join(" "),
            expected,
            "{marked}"
        );
        assert!(["placements", "chosen", "primary"].iter().all(|word| labels.contains(word)));
    }
    for marked in ["let a = 1 # a‸", "let a = \"a‸\""] {
        assert_eq!(editor.ask("completion", marked), json!([]));
    }
}

#[test]
fn a_definition_is_found_in_the_spec_or_a_library() {
    let mut editor = Editor::new();
    editor.save("lib.exa", "# 😀\r\nlet (𝑥, y) = (1, 2)");
    for (marked, file, expected) in [
        ("let n = 1\nlet f(n) = ‸n", "a.exa", "1:6-1:7"),
        ("let = (\nlet n = 1\nshow { print \"😀{n‸}\" }", "a.exa", "1:4-1:5"),
        ("let n = 1\nlet m = 2 +* ‸n", "a.exa", "0:4-0:5"),
        ("use \"lib.exa\"\nassert ‸y >", "lib.exa", "1:9-1:10"),
        ("use \"li‸b.exa\"", "lib.exa", "0:0-0:0"),
    ] {
        let found = editor.ask("definition", marked);
        assert_eq!(
            (range(&found), &found["uri"]),
            (expected.into(), &editor.uri(file).into()),
            "{marked}"
        );
    }
}

#[test]
fn formatting_keeps_line_breaks_and_leaves_a_broken_text() {
    let mut editor = Editor::new();
    let edits = editor.ask("formatting", "\u{feff}let  é=1\r\nassert é>0");
    assert_eq!(range(&edits[0]), "0:0-1:10");
    assert_eq!(edits[0]["newText"], "\u{feff}let é = 1\r\nassert é > 0\r\n");
    assert_eq!(editor.ask("formatting", "let  é="), json!([]));
}

#[test]
fn tokens_tell_names_apart_and_end_with_their_lines() {
    let text = "param 𝑛 = \"\"\"a\n\nb\"\"\" # c\nshow { note \"{len(𝑛)}\" at (";
    let tokens = Editor::new().ask("semanticTokens/full", text);
    let expected = [
        [[0, 0, 5, 1, 0], [0, 6, 2, 7, 0], [0, 3, 1, 4, 0], [0, 2, 4, 3, 0]].as_slice(),
        &[[2, 0, 4, 3, 0], [0, 5, 3, 0, 0]],
        &[[1, 0, 4, 1, 0], [0, 7, 4, 1, 0], [0, 5, 1, 3, 0], [0, 2, 3, 5, 1], [0, 4, 2, 7, 0]],
        &[[0, 4, 1, 3, 0], [0, 2, 2, 1, 0]],
    ];
    assert_eq!(tokens["data"], json!(expected.concat().concat()));
}

#[test]
fn bad_requests_get_errors_and_only_a_shutdown_ends_well() {
    let mut editor = Editor::new();
    editor.notify("textDocument/didOpen", json!(7));
    assert_eq!(editor.request("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!([])).unwrap_err().code, -32602);
    assert_eq!(editor.ask_at("hover", &json!({"line": 0, "character": 0})), Value::Null);
    editor.request("shutdown", Value::Null).unwrap();
    assert!(editor.exit().is_ok());
    assert!(Editor::new().exit().is_err());
}
