//! The layout, rule by rule. The seeded tests are in `tests/e2e/formatting.rs`.

use exacta_format::format;

#[track_caller]
fn becomes(text: &str, expected: &str) {
    assert_eq!(format(text).unwrap(), expected);
    assert_eq!(format(expected).unwrap(), expected, "on the second run");
}

#[track_caller]
fn is_indented(expected: &str) {
    becomes(
        &expected.lines().map(|line| format!("\t{}\n", line.trim())).collect::<String>(),
        expected,
    );
}

#[test]
fn spaces() {
    for (text, expected) in [
        ("let f( a,b )=- a**2- -b", "let f(a, b) = -a ** 2 - -b"),
        ("let m={ 1:[ 1 .. n+1 ] , } [ 1 ]", "let m = {1: [1..n + 1],}[1]"),
        ("check not(a)and b not \t in(c)", "check not (a) and b not in (c)"),
        ("items{primary a at  least(1) ;}", "items { primary a at least (1); }"),
        ("options{x [1]:cost (1)-1 cost-1}", "options { x[1]: cost(1) - 1 cost -1 }"),
        ("show{draw at (1)at(1,2);note[1]}", "show { draw at(1) at (1, 2); note[1] }"),
        (
            "if a{ }else{print if a then{ }else{1:2}}",
            "if a {} else { print if a then {} else {1: 2} }",
        ),
        ("symmetry c[r,k]->c[k,r]", "symmetry c[r, k] -> c[k, r]"),
        ("print\u{a0}f(x,by=\"{ a+1 }  #\")#c  ", "print f(x, by = \"{ a+1 }  #\")  #c  "),
    ] {
        becomes(text, &format!("{expected}\n"));
    }
}

#[test]
fn indents() {
    is_indented(
        "options {
  # First.
  for a in xs,
    b in ys {
    put[a]: x,
      # Between.
      y
    # Last.
  }
  if a
  {
    x
  }
  else if b {
    y
  }
}
let a = if b
  then c
  else d
let e = f(1,
  2, [
    a +
      b,
    c
      - d,
  ])
let g = [
  x
  for x in xs
  if x > (1 +
    2)
]
",
    );
}

#[test]
fn empty_lines() {
    becomes("\n \n", "");
    becomes("\n\na\n \n\n\nshow {\n\n b\n\n # c\n\n}\n\n", "a\n\nshow {\n  b\n\n  # c\n}\n");
}

#[test]
fn pictures_do_not_move() {
    becomes(
        "show {\nprint  \"\"\"\n\t# .  \n\n\n. #\n     \"\"\"+x\n}",
        "show {\n  print \"\"\"\n\t# .  \n\n\n. #\n     \"\"\" + x\n}\n",
    );
    becomes("print [\"{a\n  # }\"\n+b}\" ]", "print [\"{a\n  # }\"\n+b}\"]\n");
}

#[test]
fn tables_stay() {
    is_indented(
        "let a     = 1
# A comment is no row.
let width = 2
let table = [
  (\"漢字\",  1,  -2),
  (\"b\",   100,   3),
]
let matrix = [
  [ 1, 20],
  [10,  2],
]
",
    );
}

#[test]
fn stray_padding_goes() {
    becomes("let a  = 1\nlet abc = 2", "let a = 1\nlet abc = 2\n");
    becomes("let a   = 1\n\nlet abc = 2", "let a = 1\n\nlet abc = 2\n");
    becomes("let a   = 1\nlet bc  =  2", "let a = 1\nlet bc = 2\n");
}

#[test]
fn comments_line_up() {
    becomes("a#1\nabc #2\nb\nab     #3", "a    #1\nabc  #2\nb\nab  #3\n");
    let long = "x".repeat(200);
    becomes(&format!("a #1\n{long} #2"), &format!("a  #1\n{long}  #2\n"));
}

/// Every other row lines up only with rows that line up with nothing.
#[test]
fn a_long_table_falls_in_one_run() {
    let rows = 20_000;
    let row = |number| if number % 2 == 0 { "a,  b,  c\n" } else { "a,  b, c\n" };
    let text = (0..rows).map(row).collect::<String>();
    becomes(&text, &"a, b, c\n".repeat(rows));
}

#[test]
fn a_syntax_error_is_returned() {
    assert_eq!(format("let a = (1\n").unwrap_err()[0].code.name(), "syntax");
}
