//! What `show` produces for one solution, and its rendering as text, as one line and as SVG.
//!
//! An author's text is made [printable](exacta_diagnostic::printable) as it enters a [`Page`].

mod canvas;
mod difference;
mod line;
mod page;
mod palette;
mod svg;
mod terminal;

pub use canvas::{Canvas, CanvasError, Glyph, MAX_CELLS};
pub use page::Page;
pub use svg::Sheet;
