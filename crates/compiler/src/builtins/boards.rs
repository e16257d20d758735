use exacta_diagnostic::Code;
use exacta_geometry::{Grid, MAX_COORDINATE, Shape};

use super::cells::FLAT_GRIDS;
use super::{Builtin, Call, builtin, size};
use crate::fault::{Fallible, Fault};
use crate::value::{Value, within_size};

pub const ALL: &[Builtin] = &[
    builtin("rect(h, w, cells = \"square\")", "`h` rows of `w` cells", |call| {
        let grid = call.choice(2, &FLAT_GRIDS)?.unwrap_or_default();
        block(grid, [call.get(0, side)?, call.get(1, side)?, 1])
    }),
    builtin("cuboid(h, w, d)", "`d` layers of `h` rows of `w` cells", |call| {
        block(Grid::Cube, [call.get(0, side)?, call.get(1, side)?, call.get(2, side)?])
    }),
    builtin(
        "hexagon(side, cells = \"hex\")",
        "a regular hexagon of hexagons or of triangles",
        |call| regular(call, Grid::Hex, 6.0, Shape::hexagon),
    ),
    builtin(
        "triangle(side, cells = \"tri\")",
        "a triangle of triangles or of hexagons that points up",
        |call| regular(call, Grid::Triangle, 1.0, Shape::triangle),
    ),
    builtin(
        "neighbors(cell)",
        "the set of cells that share a side, on the board or off it",
        |call| {
            let (grid, cell) = call.get(0, Value::cell)?;
            Value::from_shape(&Shape::new(grid, grid.neighbors(cell)))
        },
    ),
    builtin("components(cells)", "a list of the connected parts", |call| {
        Value::from_shapes(&call.get(0, Value::shape)?.components())
    }),
];

fn side(value: &Value) -> Fallible<i32> {
    i32::try_from(size(value)?).ok().filter(|&side| side <= MAX_COORDINATE).ok_or_else(|| {
        Fault::new(Code::Limit, format!("a side may be at most {MAX_COORDINATE} long"))
            .label(format!("this is {value}"))
            .help("use a smaller board")
    })
}

fn block(grid: Grid, sides: [i32; 3]) -> Fallible<Value> {
    within_size(sides.into_iter().map(f64::from).product())?;
    Value::from_shape(&Shape::block(grid, if sides.contains(&0) { [0; 3] } else { sides }))
}

/// `area` is at least the cells of the board with side 1.
fn regular(call: &Call, default: Grid, area: f64, make: fn(Grid, i32) -> Shape) -> Fallible<Value> {
    let (side, grid) = (call.get(0, side)?, call.choice(1, &FLAT_GRIDS[1..])?.unwrap_or(default));
    within_size(area * f64::from(side).powi(2))?;
    Value::from_shape(&make(grid, side))
}
