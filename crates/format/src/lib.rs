//! Lays out the text of a spec. Only white space changes, and the author's line breaks stay.

mod indent;
mod line;
mod spacing;
mod tables;

use exacta_diagnostic::{Code, Diagnostic, SourceId};
use exacta_parser::parse_tokens;

use crate::line::Line;

/// The laid-out text, or its syntax errors, whose spans are in the default [`SourceId`]. Lines end
/// in `\n` alone.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let mut lines = read(text)?;
    indent::indent(&mut lines);
    lines.iter_mut().for_each(spacing::space);
    tables::drop_stray_padding(&mut lines);
    tables::align_comments(&mut lines);
    let formatted = line::write(&lines);
    if formatted == text || read(&formatted).is_ok_and(|after| same_tokens(&lines, &after)) {
        return Ok(formatted);
    }
    let error = Diagnostic::new(Code::Internal, "formatting would change more than white space");
    Err(vec![error.help("this is a bug in Exacta; please report it with the spec")])
}

fn read(text: &str) -> Result<Vec<Line<'_>>, Vec<Diagnostic>> {
    Ok(line::split(text, parse_tokens(SourceId::default(), text)?))
}

fn same_tokens(before: &[Line], after: &[Line]) -> bool {
    before.len() == after.len()
        && before.iter().zip(after).all(|(before, after)| before.tokens().eq(after.tokens()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guard_sees_all_but_spacing() {
        let same = |a, b| same_tokens(&read(a).unwrap(), &read(b).unwrap());
        assert!(same("f(a)#c", "\n f (a)  #c\n"));
        for other in ["f(b)#c", "f\n(a)#c", "f(a)", "f(a)# c", "f(a)#c\nb"] {
            assert!(!same("f(a)#c", other), "{other}");
        }
    }
}
