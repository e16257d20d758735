//! Files as people save them give the result of the clean file.

use crate::shell::Shell;

/// Each way to save a text, with its name.
fn savings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    vec![
        ("byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("no last line break", text.trim_end().into()),
        ("empty rows", format!("\n{}", text.replace('\n', "\n\n")).into()),
        ("trailing spaces", text.replace('\n', "  \n").into()),
        ("tabs", text.replace(' ', "\t").into()),
    ]
}

/// `others` are further texts that mean the same as `clean`.
fn assert_same(
    shell: &Shell,
    name: &str,
    clean: &str,
    others: &[&str],
    command: &str,
    expected: &str,
) {
    let others = others.iter().map(|other| (*other, other.as_bytes().to_vec()));
    for (how, bytes) in savings(clean).into_iter().chain([("clean", clean.into())]).chain(others) {
        shell.write(name, bytes);
        let outcome = shell.run(command);
        assert_eq!(
            (outcome.stdout.as_str(), outcome.stderr.as_str()),
            (expected, ""),
            "{name}: {how}"
        );
    }
}

#[test]
fn specs() {
    let spec = "let s = shape(\"\"\"\n  .#\n  ##\n\"\"\")\nitems { primary é[s] } # three\noptions {\n  for c in s { é[c] }\n}\n";
    assert_same(
        &Shell::new(),
        "a.exa",
        spec,
        &[],
        "exacta solve a.exa",
        "é[1, 2]\né[2, 1]\né[2, 2]\n",
    );
}

#[test]
fn matrices() {
    let shell = &Shell::new();
    assert_same(
        shell,
        "a.dlx",
        "| title\na b | x\na x:1\na b\nb x:2\n",
        &[],
        "exacta solve a.dlx",
        "a b\n",
    );
    let others = [
        "# A title\n3 2\n1 1\n0 1\n1.0 0.0\n",
        "3 2 1 1 0 1 1 0",
        "3;2\n1;1\n0;1\n1;0\n",
        "3 2\n11\n01\n10\n",
    ];
    assert_same(shell, "a.matrix", "3 2\n1 1\n0 1\n1 0\n", &others, "exacta count a.matrix", "2\n");
    assert_same(
        shell,
        "cases",
        "2\n1 2\n1 1\n1 2\n0 1\n",
        &[],
        "exacta solve cases --from cases",
        "Yes\nNo\n",
    );
    let others = [
        "1,1\n0,1\n1,0\n",
        "a;b\n1;1\n0;1\n;\n1;0\n",
        "a\tb\n1\t1\n0\t1\n1\t0\n",
        "My matrix\n\na,b\n1,1\n0,1\n1,0\n",
        "My matrix,\n,\n\"a\",\"b\"\n\"1\",\"1\"\n0,1\n1,0\n",
        ",a,b\nx,1,1\ny,0,1\nz,1,0\n",
        "1.000000000000000000e+00 1.000000000000000000e+00\n0.000000000000000000e+00 1.0\n1 0\n",
        "TRUE,TRUE\nFALSE,TRUE\nTRUE,FALSE\n",
    ];
    assert_same(shell, "a.csv", "a,b\n1,1\n0,1\n1,0\n", &others, "exacta count a.csv", "2\n");
}

#[test]
fn data_files() {
    let shell = &Shell::new();
    shell.write("table.exa", "show { print csv(\"a.csv\") }");
    let expected = "[{\"name\": \"Zoë\", \"days\": \"1\"}, {\"name\": \"Al\", \"days\": \"\"}]\n";
    let others = [
        "name;days\nZoë;1\n;\nAl;\n",
        "name\tdays\nZoë\t1\nAl\t\n",
        "Staff list\n\nname,days\nZoë,1\nAl,\n",
        "Staff list;;\n;;\nname;days;\nZoë;1;\nAl;;\n",
        "sep=;\nname;days\nZoë;1\nAl;\n",
        "\"name\",\"days\"\n\"Zoë\", 1\n\"Al\",\"\"\n",
    ];
    assert_same(
        shell,
        "a.csv",
        "name,days\nZoë,1\nAl,\n",
        &others,
        "exacta solve table.exa",
        expected,
    );

    shell
        .write("text.exa", "param p = \"\"\nshow { print lines(p); print lines(read(\"a.txt\")) }");
    assert_same(
        shell,
        "a.txt",
        "é\nb\n",
        &[],
        "exacta solve text.exa -D p=@a.txt",
        &"[\"é\", \"b\"]\n".repeat(2),
    );
    assert_same(
        shell,
        "sizes",
        "4\n# eight\n8\n",
        &[],
        "exacta count specs/queens.exa --each n=sizes",
        "2\n92\n",
    );
}
