//! Boards and pieces that are drawn as text.

use exacta_diagnostic::{Code, plural};
use exacta_geometry::{Cell, Grid, Shape};
use indexmap::IndexMap;

use super::cells::FLAT_GRIDS;
use super::{Builtin, Call, builtin};
use crate::fault::{Fallible, Fault};
use crate::value::{MapCollector, Value};

pub const ALL: &[Builtin] = &[
    builtin(
        "grid(text, by = \"char\", cells = \"square\")",
        "a map from each cell, `.` too, to its character or its `\"word\"`",
        |call| {
            let (grid, marks) = read(call)?;
            MapCollector::of(
                marks.into_iter().map(|(cell, mark)| Ok((Value::from_cell(grid, cell)?, mark))),
            )
        },
    ),
    builtin(
        "shape(text, by = \"char\", cells = \"square\")",
        "the set of cells that are not `.`",
        |call| {
            let (grid, marks) = read(call)?;
            Value::from_shape(&Shape::new(grid, filled(marks).map(|(cell, _)| cell)))
        },
    ),
    builtin(
        "regions(text, by = \"char\", cells = \"square\")",
        "a map from each mark but `.` to the set of its cells",
        |call| {
            let (grid, marks) = read(call)?;
            let mut regions = IndexMap::<Value, Vec<Cell>>::new();
            filled(marks).for_each(|(cell, mark)| regions.entry(mark).or_default().push(cell));
            MapCollector::of(
                regions
                    .into_iter()
                    .map(|(mark, cells)| Ok((mark, Value::from_shape(&Shape::new(grid, cells))?))),
            )
        },
    ),
];

type Marks = Vec<(Cell, Value)>;

fn filled(marks: Marks) -> impl Iterator<Item = (Cell, Value)> {
    marks.into_iter().filter(|(_, mark)| *mark != '.'.into())
}

fn read(call: &mut Call) -> Fallible<(Grid, Marks)> {
    let text = call.text(0)?;
    let by_word = call.choice(1, &[("char", false), ("word", true)])?.unwrap_or(false);
    let grid = call.choice(2, &FLAT_GRIDS)?.unwrap_or_default();
    let mut marks = Marks::new();
    let mut cell = Cell::flat(0, 0);
    let mut first_length = None;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if line == "---" {
            cell = Cell { row: 0, layer: cell.layer + 1, ..cell };
            continue;
        }
        cell = Cell { row: cell.row + 1, column: 0, ..cell };
        let mut add = |mark: Value| {
            cell.column += 1;
            marks.push((cell, mark));
        };
        for word in line.split_whitespace() {
            if by_word { add(word.into()) } else { word.chars().for_each(|mark| add(mark.into())) }
        }
        let expected = *first_length.get_or_insert(cell.column);
        if cell.column != expected && !by_word && call.warning.is_none() {
            let message = format!(
                "row {} of this picture has {}, and the first has {expected}",
                cell.row,
                plural(cell.column, "cell")
            );
            let help = "spaces only separate, so write `.` for each empty cell";
            call.warning = Some(
                Fault::new(Code::RaggedPicture, message)
                    .label("rows of unequal length")
                    .help(help)
                    .on(0),
            );
        }
    }
    match (grid, cell.layer) {
        (_, 1) => Ok((grid, marks)),
        (Grid::Square, _) => Ok((Grid::Cube, marks)),
        _ => Err(Fault::new(Code::BadValue, "only a picture of squares can have layers")
            .help("remove the `---`")
            .on(0)),
    }
}
