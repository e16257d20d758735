//! Columns: those that the author lined up stay, and comments get one of their own.

use std::collections::HashSet;

use exacta_parser::TokenKind as Kind;

use crate::line::{Line, Word};

/// A longer line does not push the comments of its neighbours out.
const WIDEST_ALIGNED: usize = 100;

/// A place at which a table may have a column.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Joint {
    Before(Kind),
    After(Kind),
}

impl Joint {
    pub fn between(left: Word, right: Word) -> Option<Self> {
        match (left.kind, right.kind) {
            (_, Kind::Comment | Kind::Close | Kind::CloseBlock) => None,
            (_, Kind::Equals | Kind::Keyword | Kind::OpenBlock) => Some(Self::Before(right.kind)),
            (Kind::Comma | Kind::Colon | Kind::Semicolon | Kind::Equals | Kind::Keyword, _)
            | (Kind::Open, Kind::Integer | Kind::Prefix) => Some(Self::After(left.kind)),
            _ => None,
        }
    }
}

/// The column of the word after a joint: where it starts, or where a number ends.
#[derive(PartialEq, Eq, Hash)]
enum Edge {
    Start(Joint, usize),
    End(Joint, usize),
}

/// What follows a joint.
struct Cell {
    is_padded: bool,
    edges: Vec<Edge>,
}

fn cells(line: &Line) -> Vec<Cell> {
    let mut cells = Vec::new();
    let mut column = 0;
    for (index, pair) in line.words.windows(2).enumerate() {
        let (left, word) = (pair[0], pair[1]);
        column += left.width();
        let Some(joint) = Joint::between(left, word) else { continue };
        let number = match line.words[index + 1..] {
            [digits @ Word { kind: Kind::Integer, .. }, ..] => Some(digits.width()),
            [sign @ Word { kind: Kind::Prefix, .. }, digits, ..] => {
                Some(sign.width() + digits.width())
            }
            _ => None,
        };
        let mut edges = vec![Edge::Start(joint, column + word.gap + word.padding)];
        edges.extend(number.map(|width| Edge::End(joint, column + width)));
        cells.push(Cell { is_padded: word.padding > 0, edges });
    }
    cells
}

/// A line keeps its padding if each padded word lines up with one in the row above or below. That
/// holds of the result, so a second run keeps the same.
pub fn drop_stray_padding(lines: &mut [Line]) {
    let is_row = |line: &&mut Line| line.words[0].kind != Kind::Comment;
    for paragraph in lines.chunk_by_mut(|_, next| !next.follows_blank) {
        let mut rows: Vec<&mut Line> = paragraph.iter_mut().filter(is_row).collect();
        let count = rows.len();
        let beside = |row: usize| [row.wrapping_sub(1), row + 1].into_iter().filter(|&r| r < count);
        let mut unchecked: Vec<usize> = (0..count).collect();
        while let Some(row) = unchecked.pop() {
            if rows[row].words.iter().all(|word| word.padding == 0) {
                continue;
            }
            let near: HashSet<Edge> =
                beside(row).flat_map(|row| cells(rows[row])).flat_map(|cell| cell.edges).collect();
            let is_stray =
                |cell: &Cell| cell.is_padded && !cell.edges.iter().any(|edge| near.contains(edge));
            if cells(rows[row]).iter().any(is_stray) {
                rows[row].words.iter_mut().for_each(|word| word.padding = 0);
                unchecked.extend(beside(row));
            }
        }
    }
}

/// Lines up the comments that end consecutive lines of one indent.
pub fn align_comments(lines: &mut [Line]) {
    let together = |above: &Line, line: &Line| {
        !line.follows_blank
            && above.words[0].gap == line.words[0].gap
            && width_before_comment(above).and(width_before_comment(line)).is_some()
    };
    for run in lines.chunk_by_mut(together) {
        let widest = run.iter().filter_map(width_before_comment).max().unwrap_or(0);
        for line in run {
            if let (Some(width), Some(comment)) =
                (width_before_comment(line), line.words.last_mut())
            {
                comment.gap += widest - width;
            }
        }
    }
}

fn width_before_comment(line: &Line) -> Option<usize> {
    let (_, code) = line.words.split_last().filter(|(last, _)| last.kind == Kind::Comment)?;
    let width = code.iter().map(Word::width).sum();
    let is_one_line = code.iter().all(|word| !word.text.contains('\n'));
    (!code.is_empty() && is_one_line && width <= WIDEST_ALIGNED).then_some(width)
}
