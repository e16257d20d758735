//! Values as text.

use std::fmt;

use exacta_matrix::{ItemId, OptionId};

use super::{Body, Kind, Value};

/// A message shows about this many bytes of a value.
const BRIEF: usize = 60;

/// Knows what items and options are called.
pub trait Naming {
    fn write_item(&self, item: ItemId, out: &mut String);
    fn write_label(&self, option: OptionId, out: &mut String);
}

struct Unnamed;

impl Naming for Unnamed {
    fn write_item(&self, _: ItemId, out: &mut String) {
        out.push_str("<item>");
    }

    fn write_label(&self, _: OptionId, out: &mut String) {
        out.push_str("<label>");
    }
}

impl Value {
    /// Appends text as it is, and any other value as it is written.
    pub fn write_plain(&self, naming: &dyn Naming, out: &mut String) {
        match self.as_text() {
            Some(text) => out.push_str(&text),
            None => self.write(naming, usize::MAX, out),
        }
    }

    /// Appends it as it is written, but leaves out members once `out` is `limit` bytes long.
    pub fn write(&self, naming: &dyn Naming, limit: usize, out: &mut String) {
        let mut between =
            |brackets, values: &[Self]| Self::write_between(brackets, values, naming, limit, out);
        match (self, self.body()) {
            (_, Some(Body::List(values))) => between(["[", "]"], values),
            (_, Some(Body::Set(values))) => between(["{", "}"], values),
            (_, Some(Body::Map(map))) => {
                write_all(["{", "}"], map.iter(), limit, out, |(key, value), out| {
                    key.write(naming, limit, out);
                    out.push_str(": ");
                    value.write(naming, limit, out);
                })
            }
            (_, Some(Body::Weighted(entry))) => {
                naming.write_item(entry.item, out);
                *out += &format!(" * {}", entry.weight());
            }
            (_, Some(Body::Colored(item, color))) => {
                naming.write_item(*item, out);
                out.push_str(" = ");
                color.write(naming, limit, out);
            }
            (&Self::Int(number), _) => out.push_str(itoa::Buffer::new().format(number)),
            (&Self::Item(item), _) => naming.write_item(item as ItemId, out),
            (&Self::Label(option), _) => naming.write_label(option as OptionId, out),
            _ => match (self.as_tuple(), self.as_text()) {
                (Some(parts), _) => {
                    between(["(", if parts.len() == 1 { ",)" } else { ")" }], &parts)
                }
                (_, Some(text)) => write_quoted(&text, limit, out),
                _ => out.push_str(if matches!(self, Self::True) { "true" } else { "false" }),
            },
        }
    }

    pub fn write_between(
        brackets: [&str; 2],
        values: &[Self],
        naming: &dyn Naming,
        limit: usize,
        out: &mut String,
    ) {
        write_all(brackets, values.iter(), limit, out, |value, out| {
            value.write(naming, limit, out)
        });
    }

    pub fn brief(&self, naming: &dyn Naming) -> String {
        let mut text = String::new();
        self.write(naming, BRIEF, &mut text);
        text
    }

    /// `the integer 5`.
    pub fn described(&self) -> String {
        let kind = self.kind().name();
        match self.kind() {
            Kind::Item | Kind::Colored | Kind::Weighted | Kind::Label => kind.into(),
            _ => format!("the {} {self}", kind.rsplit(' ').next().unwrap_or(kind)),
        }
    }
}

impl fmt::Display for Value {
    /// Brief, for messages.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.brief(&Unnamed))
    }
}

fn write_all<T>(
    [open, close]: [&str; 2],
    members: impl Iterator<Item = T>,
    limit: usize,
    out: &mut String,
    write: impl Fn(T, &mut String),
) {
    out.push_str(open);
    for (index, member) in members.enumerate() {
        out.push_str(if index > 0 { ", " } else { "" });
        if out.len() > limit {
            out.push('…');
            break;
        }
        write(member, out);
    }
    out.push_str(close);
}

fn write_quoted(text: &str, limit: usize, out: &mut String) {
    out.push('"');
    for character in text.chars() {
        match character {
            _ if out.len() > limit.saturating_add(BRIEF / 4) => {
                out.push('…');
                break;
            }
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            '"' | '\\' => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out.push('"');
}
