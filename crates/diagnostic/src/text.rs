use std::borrow::Cow;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte-order mark and turns UTF-16 that has one into UTF-8. Other bytes pass unchanged.
pub fn decode(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// `text` with each character that could steer a terminal written as an escape. Line breaks and
/// tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        reorders || c.is_control() && c != '\n' && c != '\t'
    };
    if !text.contains(steers) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if steers(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe.into()
}

/// The candidate that `typed` most likely misspells, if one is near enough.
pub fn closest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    const LONGEST: usize = 64;
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let allowed = (length + 1) / 3;
    let near = |name: &S| length <= LONGEST && name.as_ref().len().abs_diff(typed.len()) <= LONGEST;
    candidates
        .into_iter()
        .filter(near)
        .map(|name| (strsim::osa_distance(&typed, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// `1 item`, `2 items`, `3 entries`.
pub fn plural(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    match noun.strip_suffix("ry") {
        _ if count == "1" => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ries"),
        None if noun.ends_with('s') => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_escapes() {
        assert_eq!(printable("a\x1b[2J\r\n\u{202e}é"), "a\\u{1b}[2J\\r\n\\u{202e}é");
    }

    #[test]
    fn only_near_names_are_suggested() {
        assert_eq!(closest("nroth", ["south", "north"]), Some("north"));
        assert_eq!(closest("Cell", ["cell"]), Some("cell"));
        assert_eq!(closest("x", ["y", "north"]), None);
    }
}
