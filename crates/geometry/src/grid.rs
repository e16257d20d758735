/// The largest coordinate, up or down. Turning and shifting a shape then cannot overflow.
pub const MAX_COORDINATE: i32 = 10_000_000;

/// Rows go down and columns go right. A flat grid has only layer 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: i32,
    pub column: i32,
    pub layer: i32,
}

impl Cell {
    pub const fn flat(row: i32, column: i32) -> Self {
        Self { row, column, layer: 1 }
    }

    pub fn shifted(self, [rows, columns, layers]: [i32; 3]) -> Self {
        Self { row: self.row + rows, column: self.column + columns, layer: self.layer + layers }
    }

    /// The shift that takes `origin` here.
    pub fn from(self, origin: Self) -> [i32; 3] {
        [self.row - origin.row, self.column - origin.column, self.layer - origin.layer]
    }

    /// On the triangular grid.
    pub fn points_up(self) -> bool {
        (self.row + self.column) % 2 == 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grid {
    #[default]
    Square,
    Cube,
    /// Hexagons with a corner at the top. Each row starts half a cell right of the row above.
    Hex,
    /// Triangles that point up where row + column is even, and down elsewhere.
    Triangle,
}

impl Grid {
    /// The cells that share a side in the same layer, clockwise: neighbour `i` lies across the side
    /// from [corner](Self::corners) `i` to the next.
    pub fn around(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let steps: &[[i32; 2]] = match self {
            Self::Square | Self::Cube => &[[-1, 0], [0, 1], [1, 0], [0, -1]],
            Self::Hex => &[[-1, 1], [0, 1], [1, 0], [1, -1], [0, -1], [-1, 0]],
            Self::Triangle if cell.points_up() => &[[0, 1], [1, 0], [0, -1]],
            Self::Triangle => &[[-1, 0], [0, 1], [0, -1]],
        };
        steps.iter().map(move |&[rows, columns]| cell.shifted([rows, columns, 0]))
    }

    /// The cells that share a side or a face.
    pub fn neighbors(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let layers: &[i32] = if self == Self::Cube { &[-1, 1] } else { &[] };
        self.around(cell).chain(layers.iter().map(move |&layers| cell.shifted([0, 0, layers])))
    }

    /// The corners as `[x, y]`, clockwise, with y going down. Cells in a row of squares or
    /// hexagons are 1 apart.
    pub fn corners(self, cell: Cell) -> Vec<[f64; 2]> {
        let (row, column) = (f64::from(cell.row), f64::from(cell.column));
        let height = 3f64.sqrt() / 2.0;
        let (origin, scale, corners): (_, [f64; 2], &[[i8; 2]]) = match self {
            Self::Square | Self::Cube => {
                ([column, row], [1.0, 1.0], &[[0, 0], [1, 0], [1, 1], [0, 1]])
            }
            Self::Hex => (
                [2.0 * column + row, 3.0 * row],
                [0.5, height / 3.0],
                &[[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]],
            ),
            Self::Triangle if cell.points_up() => {
                ([column, row], [0.75, 1.5 * height], &[[0, 0], [1, 1], [-1, 1]])
            }
            Self::Triangle => ([column, row], [0.75, 1.5 * height], &[[-1, 0], [1, 0], [0, 1]]),
        };
        let place = |corner: &[i8; 2]| {
            [0, 1].map(|axis| (origin[axis] + f64::from(corner[axis])) * scale[axis])
        };
        corners.iter().map(place).collect()
    }

    /// Whether the shift takes every cell to one that points the same way.
    pub(crate) fn allows_shift(self, [rows, columns, _]: [i32; 3]) -> bool {
        self != Self::Triangle || (rows + columns) % 2 == 0
    }

    /// The grid that holds the cells of both: a flat board of squares is a layer of cubes.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Square, Self::Cube) | (Self::Cube, Self::Square) => Some(Self::Cube),
            _ => (self == other).then_some(self),
        }
    }
}
