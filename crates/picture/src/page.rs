use exacta_diagnostic::printable;

use crate::Canvas;

/// A picture and the lines printed before and after it was begun.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub(crate) above: String,
    pub canvas: Canvas,
    pub(crate) below: String,
}

impl Page {
    pub fn print(&mut self, line: &str) {
        self.print_printable(&printable(line));
    }

    /// For a line that [`printable`] gave.
    pub fn print_printable(&mut self, line: &str) {
        let text = if self.canvas.is_empty() { &mut self.above } else { &mut self.below };
        text.push_str(line);
        text.push('\n');
    }

    /// The bytes printed so far.
    pub fn printed(&self) -> usize {
        self.above.len() + self.below.len()
    }

    /// Becomes a copy of `other` without giving up its memory.
    pub fn reset_to(&mut self, other: &Self) {
        self.above.clone_from(&other.above);
        self.below.clone_from(&other.below);
        self.canvas.reset_to(&other.canvas);
    }
}
