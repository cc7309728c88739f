//! One line, seen beside its counterpart in the other output.

use std::ops::Range;

use crate::model::{Row, RowKind};
use crate::util::escape::{self, Piece, pieces};
use crate::util::text;

/// How many characters of a line are shown, and how many of those come before the difference.
const WIDTH: usize = 100;
const LEAD: usize = 30;

pub const SPACE: Piece = Piece::Char(' ');

pub struct LinePair {
    pub own: Line,
    pub other: Line,
    /// How many characters the two share at their start, and then at their end.
    pub common_start: usize,
    pub common_end: usize,
}

pub struct Line {
    pub pieces: Vec<Piece>,
    pub has_newline: bool,
}

impl LinePair {
    pub const START: Range<usize> = 0..WIDTH;

    pub fn new(own: &[u8], other: &[u8]) -> Self {
        let [own, other] = [own, other].map(|line| Line {
            pieces: pieces(text::without_newline(line)).collect(),
            has_newline: line.ends_with(b"\n"),
        });
        let (a, b) = (&own.pieces, &other.pieces);
        let common_start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let ends = a[common_start..]
            .iter()
            .rev()
            .zip(b[common_start..].iter().rev());
        let common_end = ends.take_while(|(a, b)| a == b).count();
        Self {
            own,
            other,
            common_start,
            common_end,
        }
    }

    /// The characters of `line`, one of the two, that the other does not share.
    pub fn differing(&self, line: &Line) -> Range<usize> {
        self.common_start..line.pieces.len() - self.common_end
    }

    /// The columns to show: all that fit, or else those around the difference.
    pub fn window(&self) -> Range<usize> {
        let is_equal =
            self.own.pieces == self.other.pieces && self.own.has_newline == self.other.has_newline;
        if is_equal || self.common_start < WIDTH - LEAD / 3 {
            return Self::START;
        }
        self.common_start - LEAD..self.common_start - LEAD + WIDTH
    }

    /// Draws the columns `window` of the own line.
    pub fn row(&self, kind: RowKind, number: usize, window: &Range<usize>) -> Row {
        let length = self.own.pieces.len();
        let (start, end) = (window.start.min(length), window.end.min(length));
        let differing = self.differing(&self.own);
        let [from, to] = [differing.start, differing.end].map(|at| at.clamp(start, end));

        let mut text = escape::cut(start) + &self.draw(&self.own, start..from);
        let mark_start = text.len();
        text += &self.draw(&self.own, from..to);
        let mut mark = mark_start..text.len();
        text += &(self.draw(&self.own, to..end) + &escape::cut(length - end));
        let is_same_text = self.own.pieces == self.other.pieces;
        if !self.own.has_newline {
            text += "⟨no newline⟩";
            mark.end = if is_same_text { text.len() } else { mark.end };
        } else if length == 0 && kind != RowKind::Context {
            text += "⟨empty line⟩";
        }
        let differs = !is_same_text || self.own.has_newline != self.other.has_newline;
        Row {
            kind,
            number: Some(number),
            text,
            mark: differs.then_some(mark),
            cells: Vec::new(),
        }
    }

    /// Draws `columns` of `line`, with the first that differs and trailing spaces unmistakable.
    pub fn draw(&self, line: &Line, columns: Range<usize>) -> String {
        let trailing = line
            .pieces
            .iter()
            .rposition(|&piece| piece != SPACE)
            .map_or(0, |last| last + 1);
        let differing = self.differing(line);
        let spaces = line.pieces[differing.clone()]
            .iter()
            .take_while(|&&piece| piece == SPACE)
            .count();
        let first = differing.start..differing.start + spaces.max(1);
        let mut out = String::new();
        for column in columns {
            let piece = line.pieces[column];
            // A space that both lines have stays plain, even where the other line has one more.
            let is_first =
                first.contains(&column) && (piece != SPACE || differing.contains(&column));
            if is_first || column >= trailing {
                piece.draw_unmistakably(&mut out);
            } else {
                piece.draw(&mut out);
            }
        }
        out
    }
}
