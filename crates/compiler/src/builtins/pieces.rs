use exacta_diagnostic::Code;
use exacta_geometry::{Grid, Moves, PENTOMINOES, SOMA, Shape, TETROMINOES};

use super::cells::mixed_grids;
use super::{Builtin, Call, builtin, size};
use crate::fault::{Fallible, Fault};
use crate::limits::LIVE_STEPS;
use crate::live;
use crate::value::{Collector, MapCollector, Value};

pub const ALL: &[Builtin] = &[
    builtin("orientations(piece, moves = …)", "a list of the different ways to turn it", |call| {
        let piece = call.get(0, piece)?;
        Value::from_shapes(&piece.orientations(moves(call, 1, piece.grid)?))
    }),
    builtin(
        "placements(piece, board, moves = …)",
        "a list of the different sets of the board's cells that it can fill",
        placements,
    ),
    builtin("tetrominoes", "a map from I L O S T to the shape", |_| {
        named(Grid::Square, TETROMINOES)
    }),
    builtin("pentominoes", "a map from F I L N P T U V W X Y Z to the shape", |_| {
        named(Grid::Square, PENTOMINOES)
    }),
    builtin("soma", "a map from V L T Z A B P to the piece of the Soma cube", |_| {
        named(Grid::Cube, SOMA)
    }),
    builtin("polyominoes(n)", "a map from 1, 2, … to every piece of `n` squares", |call| {
        polyforms(call, Grid::Square)
    }),
    builtin(
        "polycubes(n)",
        "a map from 1, 2, … to every piece of `n` cubes; mirror images differ",
        |call| polyforms(call, Grid::Cube),
    ),
    builtin("polyhexes(n)", "a map from 1, 2, … to every piece of `n` hexagons", |call| {
        polyforms(call, Grid::Hex)
    }),
    builtin("polyiamonds(n)", "a map from 1, 2, … to every piece of `n` triangles", |call| {
        polyforms(call, Grid::Triangle)
    }),
];

fn piece(value: &Value) -> Fallible<Shape> {
    Some(value.shape()?).filter(|piece| !piece.cells().is_empty()).ok_or_else(|| {
        Fault::new(Code::BadValue, "this piece has no cells")
            .label("empty")
            .help("in a picture, every character but `.` is a cell")
    })
}

fn moves(call: &Call, index: usize, grid: Grid) -> Fallible<Moves> {
    let choices = [("slide", Moves::Slide), ("rotate", Moves::Rotate), ("flip", Moves::Flip)];
    Ok(call.choice(index, &choices)?.unwrap_or(grid.natural_moves()))
}

fn placements(call: &mut Call) -> Fallible<Value> {
    let (piece, board) = (call.get(0, piece)?, call.get(1, Value::shape)?);
    // Trying the piece everywhere cannot be cancelled, and may take long without making a value.
    if piece.cells().len() as u64 * board.cells().len() as u64 > LIVE_STEPS && live::is_live() {
        return Err(live::too_large());
    }
    let cells = Value::from_shape(&board)?;
    let cells = cells.members()?;
    if let (Some(first), None) = (cells.first(), piece.grid.shared_with(board.grid)) {
        return Err(mixed_grids(&call.members(0)?[0], first));
    }
    let mut spots = Collector::default();
    piece.placements(&board, moves(call, 2, board.grid)?, |spot| {
        spots.push(Collector::of(spot.iter().map(|&at| cells[at].clone()))?.ascending_set()?)
    })?;
    spots.list()
}

fn named(grid: Grid, pieces: &[(char, &str)]) -> Fallible<Value> {
    MapCollector::of(pieces.iter().map(|&(letter, sketch)| {
        Ok((letter.into(), Value::from_shape(&Shape::sketch(grid, sketch))?))
    }))
}

fn polyforms(call: &Call, grid: Grid) -> Fallible<Value> {
    let (cells, largest) = (call.get(0, size)?, grid.largest_polyform());
    if !(1..=largest).contains(&cells) {
        let message = format!("these pieces are listed for 1 to {largest} cells");
        return Err(Fault::new(Code::Limit, message)
            .label(format!("this is {cells}"))
            .help("draw the pieces that you need with `shape(…)`")
            .on(0));
    }
    MapCollector::of(
        (1..)
            .zip(grid.polyforms(cells))
            .map(|(number, piece)| Ok((Value::Int(number), Value::from_shape(&piece)?))),
    )
}
