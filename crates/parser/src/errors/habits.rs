/// Advice for a token that belongs to another language or to a word processor.
pub fn habit(token: &str) -> Option<&'static str> {
    Some(match token {
        "“" | "”" | "„" | "‘" | "’" => {
            "this is a curly quote; text goes in straight ones, like \"this\""
        }
        "'" | "`" => "text goes in double quotes, like \"this\"",
        "−" | "–" | "—" => "this is a dash; the minus sign is `-`",
        "…" | "..." => "a range is written `1..n`",
        "×" => "write `*`",
        "≤" | "=<" => "write `<=`",
        "≥" | "=>" => "write `>=`",
        "≠" | "<>" => "write `!=`",
        "&&" | "/\\" => "write `and`",
        "||" | "\\/" => "write `or`",
        "!" => "write `not`",
        "^" => "a power is written `**`",
        "++" => "`+` joins lists and texts",
        "//" => "a comment starts with `#`, and `/` already rounds down",
        "/*" => "a comment starts with `#`",
        "+=" | "-=" | ":=" => {
            "values never change; name a new one with `let`, or use `sum([… for …])`"
        }
        "." => "there are no fractions and no methods: write `len(xs)`; a range is `1..n`",
        "?" => "write `if condition then a else b`",
        "elif" | "elseif" => "write `else if`",
        "def" | "function" | "fn" | "lambda" => "a function is written `let name(x) = …`",
        "var" | "int" | "const" | "array" => {
            "declare a constant with `let` or `param`; choices are made by options"
        }
        "constraint" => "say it with items and options, or test whole solutions with `check`",
        "import" | "include" => "write `use \"file.exa\"`",
        "where" => "write `if`",
        "mod" => "write `%`",
        "div" => "write `/`",
        "while" => "the only loop is `for x in xs { … }`",
        _ => return None,
    })
}
