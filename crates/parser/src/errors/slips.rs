//! The usual slips, recognised from the tokens around a failure.

use exacta_diagnostic::{Code, Diagnostic, SourceId, Span, closest};

use super::habits::habit;
use super::tokens::{Context, Token, Tokens};
use crate::tree::Rule;

const STATEMENTS: [&str; 22] = [
    "param",
    "let",
    "for",
    "if",
    "else",
    "assert",
    "use",
    "items",
    "options",
    "show",
    "primary",
    "secondary",
    "require",
    "forbid",
    "minimize",
    "maximize",
    "symmetry",
    "check",
    "distinct",
    "print",
    "draw",
    "fill",
];

/// What the grammar may expect, in the user's words, the likeliest first.
const EXPECTED: [(Rule, &str); 16] = [
    (Rule::in_, "in"),
    (Rule::then_, "then"),
    (Rule::at_, "at"),
    (Rule::arrow, "->"),
    (Rule::open_brace, "{"),
    (Rule::close_paren, ")"),
    (Rule::close_bracket, "]"),
    (Rule::else_, "else"),
    (Rule::with_, "with"),
    (Rule::bound_, "exactly"),
    (Rule::cost_, "cost"),
    (Rule::if_, "if"),
    (Rule::for_, "for"),
    (Rule::colon, ":"),
    (Rule::comma, ","),
    (Rule::equals, "="),
];

pub struct Failure<'a> {
    source: SourceId,
    tokens: &'a Tokens<'a>,
    offset: usize,
    expected: &'a [Rule],
    /// The token at or after `offset`.
    index: usize,
    context: Context,
    /// Whether the failure is at the end of a line or of the file, before token `index`.
    at_line_end: bool,
}

impl<'a> Failure<'a> {
    /// A failure at `offset` of a parse that began at `start`.
    pub fn new(
        source: SourceId,
        tokens: &'a Tokens,
        start: usize,
        offset: usize,
        expected: &'a [Rule],
    ) -> Self {
        let index = tokens.at(offset);
        let at_line_end =
            tokens.all.get(index).is_none_or(|token| token.starts_line && token.start > offset);
        let read = if at_line_end { index } else { index + 1 };
        let statement = tokens.context(tokens.at(start)..read).statement;
        let context = Context { statement, ..tokens.context(tokens.at(start)..index) };
        Self { source, tokens, offset, expected, index, context, at_line_end }
    }

    /// The start of the next statement that is not inside the broken one.
    pub fn resume_at(&self) -> Option<usize> {
        let broken = self.tokens.all.get(self.context.statement)?;
        let mut pairs = self.tokens.all.get(self.index.max(1) - 1..)?.windows(2);
        let next = pairs.find(|pair| {
            let (before, token) = (pair[0], pair[1]);
            let fresh = token.starts_line
                && token.start > self.offset
                && token.is_word()
                && token.text != "else";
            fresh && token.indent <= broken.indent && before.may_end()
        });
        // After a stray quote, what is text and what is code is anyone's guess.
        next.filter(|_| !self.found().is_some_and(|token| token.text.starts_with('"')))
            .map(|pair| pair[1].start)
    }

    pub fn explain(&self) -> Diagnostic {
        self.inside_text()
            .or_else(|| self.foreign_token())
            .or_else(|| self.doubled())
            .or_else(|| self.block_as_value())
            .or_else(|| self.misspelt_statement())
            .or_else(|| self.unbalanced())
            .or_else(|| self.foreign_shape())
            .unwrap_or_else(|| self.unexpected())
    }

    fn found(&self) -> Option<Token<'a>> {
        self.tokens.all.get(self.index).copied().filter(|_| !self.at_line_end)
    }

    fn before(&self) -> Option<Token<'a>> {
        self.tokens.all[..self.index].last().copied()
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn span(&self, token: Token) -> Span {
        Span::new(self.source, token.range())
    }

    fn error(
        &self,
        message: impl Into<String>,
        token: Token,
        label: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(Code::Syntax, message).label(self.span(token), label)
    }

    fn inside_text(&self) -> Option<Diagnostic> {
        let is_text = |token: &Token| token.text.starts_with('"');
        let rest = &self.tokens.text[self.offset..];
        if rest.starts_with("\"\"\"") && !rest[3..].contains("\"\"\"") {
            let quotes = Token { text: "\"\"\"", ..self.found()? };
            return Some(
                self.error("this long text is never closed", quotes, "opened here")
                    .help("end it with `\"\"\"`"),
            );
        }
        let unclosed =
            self.before().filter(|_| self.expects(Rule::close_quote) && self.at_line_end);
        let text =
            self.found().filter(|token| token.start < self.offset).or(unclosed).filter(is_text)?;
        Some(if !self.expects(Rule::close_quote) {
            self.error(
                "what follows `{` in this text is not an expression and a `}`",
                text,
                "in this text",
            )
            .help("`{…}` inserts a value; for a brace itself write `\\{`")
        } else if rest.starts_with('\\') {
            self.error("this text has an unknown escape", text, "in this text")
                .help("the escapes are `\\n`, `\\t`, `\\\"`, `\\\\` and `\\{`")
        } else {
            self.error("this text is not closed on its line", text, "no closing `\"`")
                .help("end it with `\"`; a text of several lines goes between `\"\"\"`")
        })
    }

    fn foreign_token(&self) -> Option<Diagnostic> {
        let first =
            self.tokens.all.get(self.context.statement).copied().filter(|first| first.is_word());
        let first = first.filter(|_| {
            self.context.statement + 2 >= self.index && self.context.brackets.is_empty()
        });
        let (token, help) = self
            .found()
            .into_iter()
            .chain(first)
            .find_map(|token| Some((token, habit(token.text)?)))?;
        Some(
            self.error(format!("`{}` is not part of the language", token.text), token, "here")
                .help(help),
        )
    }

    /// `with with`, or `( (` that is never closed. Two brackets with no space between are usual.
    fn doubled(&self) -> Option<Diagnostic> {
        let start = self.context.statement.min(self.index).saturating_sub(1);
        let read = self.tokens.all.get(start..=self.index)?;
        let is_bracket = |token: &Token| token.closer().is_some() || token.is_closer();
        let repeats = |pair: &&[Token]| {
            let is_usual = is_bracket(&pair[0])
                && (pair[0].range().end == pair[1].start || pair[0].text == "}");
            pair[0].text == pair[1].text
                && pair[0].line == pair[1].line
                && !is_usual
                && !matches!(pair[0].text, "-" | "not")
        };
        let token = read.windows(2).rev().take(3).find(repeats)?[1];
        let what = if token.text.starts_with('"') {
            "this text".into()
        } else {
            format!("`{}`", token.text)
        };
        let help = if token.is_value() {
            "remove one, or put a comma or an operator between them"
        } else {
            "remove one"
        };
        Some(self.error(format!("{what} stands twice"), token, "again").help(help))
    }

    /// `for i in 1.. {`, where the block is read as a map.
    fn block_as_value(&self) -> Option<Diagnostic> {
        let (all, &open) = (&self.tokens.all, self.context.brackets.first()?);
        let is_heading = matches!(all.get(self.context.statement)?.text, "for" | "if")
            && self.context.statement < open;
        let before = all[open.checked_sub(1)?];
        (is_heading && all[open].text == "{" && all.get(open + 1)?.starts_line).then(|| {
            self.error(
                "expected a value, found the block's `{`",
                before,
                "expected a value after this",
            )
            .help("finish the heading before the `{`")
        })
    }

    /// `lett x = 1`, or `within` for `with`.
    fn misspelt_statement(&self) -> Option<Diagnostic> {
        let first = self
            .before()
            .filter(|_| self.context.statement + 1 == self.index)
            .filter(Token::is_value);
        let statement = first.and_then(|first| Some((first, closest(first.text, &STATEMENTS)?)));
        let inner = || {
            let found = self.found().filter(Token::is_value)?;
            let keywords =
                EXPECTED.iter().filter(|(rule, _)| self.expects(*rule)).map(|(_, word)| word);
            Some((
                found,
                closest(found.text, keywords.chain(&["and"]))
                    .filter(|word| word.len() > 1 && found.text.len() > 1)?,
            ))
        };
        let (token, meant) = statement.or_else(inner)?;
        Some(if token.text == *meant {
            self.error(format!("`{meant}` belongs at the top of the spec"), token, "inside a block")
                .help("move it after the closing `}`")
        } else {
            self.error(format!("`{}` is not a keyword", token.text), token, "here")
                .help(format!("did you mean `{meant}`?"))
        })
    }

    fn unbalanced(&self) -> Option<Diagnostic> {
        let all = &self.tokens.all;
        let found = self.found();
        if let Some(&open) = self.context.brackets.last() {
            let (open, closer) = (all[open], all[open].closer()?);
            let statement = all[self.context.statement.min(self.context.brackets[0])];
            let left = |found: Token| {
                found.line > open.line && found.indent <= statement.indent && found.text != closer
            };
            let mismatched =
                |found: Token| (found.is_closer() && found.text != closer) || found.text == "{";
            let never_closed = || {
                let rest = all[self.index..].iter().take_while(|token| {
                    !token.starts_line || token.indent > statement.indent || token.is_closer()
                });
                let balance = |token: &Token| {
                    i64::from(token.text == open.text) - i64::from(token.text == closer)
                };
                rest.map(balance).sum::<i64>() >= 0
            };
            if found.is_none_or(|found| left(found) || mismatched(found) || never_closed()) {
                let error = self
                    .error(format!("this `{}` is not closed", open.text), open, "opened here")
                    .help(format!("add the `{closer}`"));
                return Some(match found {
                    Some(found) => {
                        error.label(self.span(found), format!("expected `{closer}` before this"))
                    }
                    None => error,
                });
            }
        } else if let Some(found) = found.filter(|found| {
            found.is_closer() && self.before().is_none_or(|before| before.may_end())
        }) {
            if found.text != "}" || self.context.blocks.is_empty() {
                return Some(
                    self.error(format!("this `{}` closes nothing", found.text), found, "here")
                        .help("remove it, or add the bracket that it should close"),
                );
            }
        } else if self.index == all.len()
            && self.expects(Rule::close_brace)
            && self.offset == self.tokens.text.len()
        {
            let block = self
                .context
                .abandoned
                .or(self.context.blocks.last().copied())
                .filter(|_| !self.context.blocks.is_empty())?;
            return Some(
                self.error("this `{` is not closed", all[block], "opened here")
                    .help("add a `}` where the block ends"),
            );
        }
        None
    }

    /// Python's forms, and keywords used as names.
    fn foreign_shape(&self) -> Option<Diagnostic> {
        let found = self.found()?;
        let (message, help) = match found.text {
            _ if self
                .before()
                .is_some_and(|before| before.text == "cost" && before.starts_line) =>
            {
                (
                    "a line cannot start with a cost",
                    "put `cost` on the line of the option's last entry",
                )
            }
            ":" if self.expects(Rule::open_brace) => {
                ("a block does not start with `:`", "put it between `{` and `}`")
            }
            "," if self.expects(Rule::in_) => {
                ("several names need parentheses", "write `for (a, b) in …`")
            }
            "for" if self.expects(Rule::close_paren) => {
                ("a comprehension needs its square brackets", "write `sum([x for x in xs])`")
            }
            "if" if !self.expects(Rule::if_) && self.expects(Rule::infix) => {
                ("`if` cannot follow a value here", "write `if condition then a else b`")
            }
            ":" if self.expects(Rule::close_bracket) => (
                "a slice is not written with `:`",
                "write `xs[a..b]`, which counts from 1 and includes both ends",
            ),
            "," | "}" if self.expects(Rule::colon) && !self.context.brackets.is_empty() => {
                ("a map needs `key: value` pairs", "a set is written `set([a, b])`")
            }
            "%" if found.starts_line && self.context.statement == self.index => {
                ("a line cannot start with `%`", "a comment starts with `#`")
            }
            "{" if self.expects(Rule::infix)
                && !self.expects(Rule::open_brace)
                && self.context.brackets.is_empty() =>
            {
                (
                    "this block has no heading",
                    "a block follows `for`, `if`, `items`, `options` or `show`",
                )
            }
            "==" if self.expects(Rule::equals) => {
                ("expected `=`, found `==`", "`=` gives a value its name; `==` compares")
            }
            _ if self.expects(Rule::infix) || found.starts_line => return None,
            word if found.is_reserved()
                && (self.expects(Rule::name) || self.expects(Rule::pattern))
                && word != "in" =>
            {
                let error = self.error(
                    format!("`{word}` is a keyword, so it cannot be a name"),
                    found,
                    "expected a name",
                );
                return Some(error.help(format!("choose another name, such as `{word}_`")));
            }
            _ => return None,
        };
        Some(self.error(message, found, "here").help(help))
    }

    fn unexpected(&self) -> Diagnostic {
        let (found, before) = (self.found(), self.before());
        let described =
            found.map_or("the end of the line".into(), |found| match found.text.chars().count() {
                ..=30 => format!("`{}`", found.text),
                _ => "a long value".into(),
            });
        let Some(before) = before.filter(|_| {
            self.context.statement != self.index
                || found.is_none()
                || self.expects(Rule::open_brace)
        }) else {
            let Some(found) = found else {
                return Diagnostic::new(Code::Syntax, "the spec ends too soon");
            };
            let help = match found.text {
                "else" => "`else` follows the `}` of an `if`",
                "{" => "a block follows `items`, `options`, `show`, `for` or `if`",
                _ => "to go on with a statement, end the line before with its operator or comma",
            };
            return self
                .error(format!("a statement cannot start with {described}"), found, "here")
                .help(help);
        };

        let after_value = self.expects(Rule::infix);
        let adjacent =
            after_value && found.is_some_and(|found| found.is_value() || found.text == "(");
        let in_heading =
            [Rule::then_, Rule::at_, Rule::in_].into_iter().any(|rule| self.expects(rule));
        // An `if` statement is first tried as an `if` expression.
        let is_likely =
            |rule| self.expects(rule) && (rule != Rule::then_ || !self.expects(Rule::open_brace));
        let wanted = EXPECTED[..8].iter().find(|(rule, _)| is_likely(*rule)).map(|(_, word)| word);
        let (what, help) = match wanted {
            _ if adjacent && !in_heading && self.expects(Rule::comma) => {
                let or_colon =
                    if self.expects(Rule::colon) { ", or a `:` after a label" } else { "" };
                ("`,`".into(), format!("put a comma or an operator between the two{or_colon}"))
            }
            Some(word)
                if after_value
                    || !self.expects(Rule::operation)
                        && !self.expects(Rule::argument)
                        && !self.expects(Rule::pattern)
                        && !self.expects(Rule::name) =>
            {
                (format!("`{word}`"), self.form().unwrap_or(&format!("add the `{word}`")).into())
            }
            _ if after_value => (
                "the end of the statement".into(),
                "put an operator between the two, or start a new line".into(),
            ),
            _ => {
                let kinds = [
                    (Rule::equals, "`=`"),
                    (Rule::cost_, "`cost`"),
                    (Rule::text, "a file's name in quotes"),
                    (Rule::pattern, "a name"),
                    (Rule::name, "a name"),
                ];
                let is_value = [Rule::operation, Rule::integer, Rule::argument]
                    .into_iter()
                    .any(|rule| self.expects(rule));
                let kind = kinds
                    .iter()
                    .find(|(rule, _)| self.expects(*rule) && !is_value)
                    .map(|kind| kind.1);
                let kind =
                    kind.unwrap_or(if is_value { "a value" } else { "the end of the statement" });
                let help = self.form().filter(|_| !is_value).map_or(
                    format!("something is missing after the `{}`", before.text),
                    String::from,
                );
                (kind.into(), help)
            }
        };
        let message = format!("expected {what}, found {described}");
        let error = match found {
            Some(found) if found.line == before.line => {
                self.error(message, found, format!("expected {what}"))
            }
            _ => self.error(message, before, format!("expected {what} after this")),
        };
        error.help(help)
    }

    /// How the broken statement is written.
    fn form(&self) -> Option<&'static str> {
        if self.expects(Rule::then_) && !self.expects(Rule::open_brace) || self.expects(Rule::else_)
        {
            return Some("write `if condition then a else b`");
        }
        Some(
            match self
                .tokens
                .all
                .get(self.context.statement)
                .filter(|_| self.context.brackets.is_empty())?
                .text
            {
                "let" => "write `let name = value` or `let name(x) = value`",
                "param" => "write `param name = default`",
                "for" => "write `for x in xs, y in ys if condition { … }`",
                "if" => "write `if condition { … }`",
                "draw" => "write `draw value at cells`",
                "note" => "write `note value at cells`",
                "use" => "write `use \"file.exa\"`",
                _ => return None,
            },
        )
    }
}
