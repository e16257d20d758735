//! Cells and shapes as values. A cell of hexagons or triangles has its grid's name as a third part.

use std::sync::LazyLock;

use exacta_diagnostic::Code;
use exacta_geometry::{Cell, Grid, MAX_COORDINATE, Shape};

use crate::fault::{Fallible, Fault};
use crate::value::{Body, Collector, Value};

pub const FLAT_GRIDS: [(&str, Grid); 3] =
    [("square", Grid::Square), ("hex", Grid::Hex), ("tri", Grid::Triangle)];

static NAMES: LazyLock<[Value; 3]> = LazyLock::new(|| FLAT_GRIDS.map(|(name, _)| name.into()));

impl Value {
    #[inline(always)]
    pub fn as_cell(&self) -> Option<(Grid, Cell)> {
        let (grid, numbers) = match (self, self.body()) {
            (Self::Pair(pair), _) => (Grid::Square, [pair.get()[0], pair.get()[1], 1]),
            (Self::Triple(triple), _) => (Grid::Cube, triple.get()),
            (_, Some(Body::Tuple(parts))) => match parts[..] {
                [Self::Int(row), Self::Int(column), Self::Int(layer)] => {
                    (Grid::Cube, [row, column, layer])
                }
                [Self::Int(row), Self::Int(column), ref name] => (
                    FLAT_GRIDS[1 + NAMES[1..].iter().position(|known| known == name)?].1,
                    [row, column, 1],
                ),
                _ => return None,
            },
            _ => return None,
        };
        let [row, column, layer] = numbers.map(|number| number as i32);
        let near = numbers.iter().all(|number| number.unsigned_abs() <= MAX_COORDINATE as u64);
        near.then_some((grid, Cell { row, column, layer }))
    }

    pub fn is_tagged_cell(&self) -> bool {
        matches!(self.as_cell(), Some((Grid::Hex | Grid::Triangle, _)))
    }

    #[inline(always)]
    pub fn cell(&self) -> Fallible<(Grid, Cell)> {
        self.as_cell().ok_or_else(|| not_a_cell(self))
    }

    /// The cells of a list or a set.
    pub fn shape(&self) -> Fallible<Shape> {
        let members = self.as_many().ok_or_else(|| {
            let help = match self.as_map() {
                Some(_) => {
                    "a loop over a map gives (key, value); `keys(…)` and `values(…)` list each"
                }
                None => "make one with `rect(…)`, `shape(\"…\")` or `set([…])`",
            };
            Fault::expected("a set of cells", self).help(help)
        })?;
        let grid =
            members.first().map_or(Ok(Grid::Square), |first| first.cell().map(|(grid, _)| grid))?;
        let cell = |member: &Self| match member.cell()? {
            (other, cell) if other == grid => Ok(cell),
            _ => Err(mixed_grids(&members[0], member)),
        };
        Ok(Shape::new(grid, members.iter().map(cell).collect::<Fallible<Vec<_>>>()?))
    }

    pub fn from_cell(grid: Grid, cell: Cell) -> Fallible<Self> {
        let [row, column, layer] =
            [cell.row, cell.column, cell.layer].map(|number| Self::Int(number.into()));
        match grid {
            Grid::Square => Self::tuple(&[row, column]),
            Grid::Cube => Self::tuple(&[row, column, layer]),
            Grid::Hex => Self::tuple(&[row, column, NAMES[1].clone()]),
            Grid::Triangle => Self::tuple(&[row, column, NAMES[2].clone()]),
        }
    }

    pub fn from_shape(shape: &Shape) -> Fallible<Self> {
        Collector::try_of(shape.cells().iter().map(|&cell| Self::from_cell(shape.grid, cell)))?
            .ascending_set()
    }

    pub fn from_shapes(shapes: &[Shape]) -> Fallible<Self> {
        Collector::try_of(shapes.iter().map(Self::from_shape))?.list()
    }
}

#[cold]
fn not_a_cell(value: &Value) -> Fault {
    Fault::expected("a cell", value).help(format!(
        "a cell is `(row, column)` or `(row, column, layer)`, with numbers up to {MAX_COORDINATE}"
    ))
}

pub fn mixed_grids(a: &Value, b: &Value) -> Fault {
    Fault::new(Code::BadValue, format!("the cells {a} and {b} are on different grids"))
        .help("make every shape with the same `cells = \"…\"`")
}
