//! Pages side by side on one SVG sheet.

use std::fmt::Write as _;
use std::io::{self, Write};

use exacta_geometry::{Cell, Grid};
use unicode_width::UnicodeWidthStr;

use crate::palette::tints;
use crate::{Canvas, Page};

/// The side of a square cell. All lengths are in SVG's user units.
const CELL: f64 = 40.0;
/// The size of the text on a cell, and of a note.
const TEXT: f64 = 22.0;
const WORDS: f64 = 15.0;
const NOTE: f64 = 10.0;
const MARGIN: f64 = 20.0;
const CAPTION: f64 = 16.0;
const LINE_HEIGHT: f64 = 1.4 * CAPTION;
/// The width of a terminal column as a share of the font's size.
const ADVANCE: f64 = 0.62;

/// Collects pages, since the sheet's size must be written before them.
#[derive(Default)]
pub struct Sheet {
    figures: Vec<String>,
    /// The width and height of the largest.
    size: [f64; 2],
}

impl Sheet {
    pub fn add(&mut self, page: &Page) {
        let mut figure = Figure::default();
        figure.caption(&page.above);
        figure.picture(&page.canvas);
        figure.caption(&page.below);
        self.append(Self { figures: vec![figure.svg], size: [figure.width, figure.height] });
    }

    pub fn append(&mut self, other: Self) {
        self.size = [0, 1].map(|axis| self.size[axis].max(other.size[axis]));
        self.figures.extend(other.figures);
    }

    pub fn len(&self) -> usize {
        self.figures.len()
    }

    pub fn is_empty(&self) -> bool {
        self.figures.is_empty()
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let [width, height] = self.size.map(|length| length.ceil() + 2.0 * MARGIN);
        let count = self.len().max(1);
        let columns = ((count as f64 * height / width).sqrt().round() as usize).clamp(1, count);
        let (right, bottom) = (columns as f64 * width, count.div_ceil(columns) as f64 * height);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{right}" height="{bottom}" viewBox="0 0 {right} {bottom}" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        writeln!(out, r##"<rect width="100%" height="100%" fill="#fff"/>"##)?;
        for (index, figure) in self.figures.iter().enumerate() {
            let (x, y) = (
                (index % columns) as f64 * width + MARGIN,
                (index / columns) as f64 * height + MARGIN,
            );
            writeln!(out, "<g transform=\"translate({x} {y})\">\n{figure}</g>")?;
        }
        writeln!(out, "</svg>")
    }
}

/// One page, built from the top down.
#[derive(Default)]
struct Figure {
    svg: String,
    width: f64,
    height: f64,
}

macro_rules! put {
    ($text:expr, $($format:tt)*) => { write!($text, $($format)*).expect("a string takes any text") };
}

impl Figure {
    fn caption(&mut self, text: &str) {
        for line in text.lines() {
            let y = short(self.height + CAPTION);
            put!(
                self.svg,
                "<text y=\"{y}\" font-family=\"monospace\" font-size=\"{CAPTION}\" xml:space=\"preserve\">{}</text>\n",
                escaped(line)
            );
            self.width = self.width.max(line.width() as f64 * ADVANCE * CAPTION);
            self.height += LINE_HEIGHT;
        }
    }

    fn picture(&mut self, canvas: &Canvas) {
        if canvas.is_empty() {
            return;
        }
        // All texts have one size. Squares grow wide for words, and other cells shrink their text.
        let room = if canvas.grid == Grid::Triangle { 0.68 } else { 0.82 } * CELL;
        let fitting = TEXT.min(0.66 * room).min(room / (ADVANCE * canvas.width.max(1) as f64));
        let size = if matches!(canvas.grid, Grid::Square | Grid::Cube) {
            fitting.max(WORDS)
        } else {
            fitting
        };
        let needed = (size * canvas.width as f64).max(NOTE * canvas.note_width as f64) * ADVANCE;
        let cell_width = CELL + (needed - room).max(0.0).floor();
        let layer_pitch = canvas.extent()[1] as f64 + 0.5;
        let unplaced = |cell: Cell| {
            let across = f64::from(cell.layer - canvas.low.layer) * layer_pitch;
            canvas
                .grid
                .corners(cell)
                .into_iter()
                .map(move |[x, y]| [(x + across) * cell_width, y * CELL])
        };
        let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
        for corner in canvas.cells().flat_map(|(cell, _)| unplaced(cell)) {
            (low, high) = (
                [0, 1].map(|axis| low[axis].min(corner[axis])),
                [0, 1].map(|axis| high[axis].max(corner[axis])),
            );
        }
        let top = if self.height > 0.0 { self.height + CAPTION / 4.0 } else { 0.0 };

        let tints = tints(canvas);
        let mut areas = vec![String::new(); tints.len()];
        let (mut thin, mut thick, mut texts) = (String::new(), String::new(), String::new());
        for (cell, paint) in canvas.cells() {
            let corners: Vec<[f64; 2]> =
                unplaced(cell).map(|[x, y]| [x - low[0], y - low[1] + top]).collect();
            let points: Vec<String> =
                corners.iter().map(|&[x, y]| format!("{} {}", short(x), short(y))).collect();
            put!(areas[paint.region as usize], "M{}Z", points.join(" "));
            for (side, other) in canvas.grid.around(cell).enumerate() {
                let beyond = canvas.at(other);
                if beyond.is_blank() || cell < other {
                    let lines = if beyond.region != paint.region
                        || beyond.is_blank() && canvas.regions.is_empty()
                    {
                        &mut thick
                    } else {
                        &mut thin
                    };
                    put!(lines, "M{} {}", points[side], points[(side + 1) % points.len()]);
                }
            }
            // A dot stands for an empty cell, which the grid lines already show.
            let text = canvas.text(paint.glyph);
            if !matches!(text.trim(), "" | ".") {
                let [x, y] = [0, 1].map(|axis| {
                    corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64
                });
                let below_notes = if canvas.notes.is_empty() { 0.0 } else { NOTE / 3.0 };
                put!(
                    texts,
                    "<text x=\"{}\" y=\"{}\">{}</text>\n",
                    short(x),
                    short(y + 0.36 * size + below_notes),
                    escaped(text)
                );
            }
            if let Some(note) = canvas.notes.get(&cell) {
                let (x, y) = (short(corners[0][0] + 3.0), short(corners[0][1] + NOTE + 1.0));
                put!(
                    texts,
                    "<text x=\"{x}\" y=\"{y}\" font-size=\"{NOTE}\" text-anchor=\"start\">{}</text>\n",
                    escaped(note)
                );
            }
        }
        for (area, tint) in areas.iter().zip(tints).skip(1).filter(|(area, _)| !area.is_empty()) {
            put!(self.svg, "<path fill=\"#{:06x}\" d=\"{area}\"/>\n", tint.rgb());
        }
        put!(
            self.svg,
            "<path fill=\"none\" stroke=\"#000\" stroke-opacity=\".3\" d=\"{thin}\"/>\n"
        );
        put!(
            self.svg,
            "<path fill=\"none\" stroke=\"#000\" stroke-width=\"2.5\" d=\"{thick}\"/>\n"
        );
        put!(
            self.svg,
            "<g font-family=\"sans-serif\" font-size=\"{}\" text-anchor=\"middle\">\n{texts}</g>\n",
            short(size)
        );
        self.width = self.width.max(high[0] - low[0]);
        self.height = top + high[1] - low[1] + CAPTION / 4.0;
    }
}

fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML has no way to write these two.
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
