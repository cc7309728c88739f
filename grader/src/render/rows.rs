//! Numbered lines of an input or of a difference, behind a margin.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::layout::Layout;
use super::style::{BAD, FAINT, GOOD, NOTICE, PLAIN, STRONG, paint};
use crate::model::{Row, RowKind};
use crate::util::escape;

/// Stands where the side of a line is cut off, to fit the window.
const CUT: char = '…';

#[derive(Clone, Copy)]
pub struct Margin {
    /// What the two sides of a difference are called.
    pub sides: [&'static str; 2],
    pub label_width: usize,
    digits: usize,
    layout: Layout,
}

impl Margin {
    /// One that is wide enough for the numbers of `rows`.
    pub fn new<'a>(rows: impl IntoIterator<Item = &'a Row>, layout: Layout) -> Self {
        let last = rows.into_iter().filter_map(|row| row.number).max();
        let sides = ["expected", "yours"];
        Self {
            sides,
            label_width: sides[0].len(),
            digits: last.unwrap_or(0).to_string().len(),
            layout,
        }
    }

    /// Lines that are too long go on below.
    pub fn listing(self, rows: &[Row]) -> Vec<String> {
        let lines = |row: &Row| {
            let leads = [
                self.lead(row.kind, row.number),
                self.lead(RowKind::Context, None),
            ];
            let leads = leads.each_ref().map(String::as_str);
            let style = self.side(row.kind).1;
            if row.cells.is_empty() || row.text.width() > self.layout.room_after(leads[0]) {
                return self.layout.data(leads, style, &row.text);
            }
            let [mut text, mut pointers] = leads.map(String::from);
            for (piece, is_cell) in row.pieces() {
                let (style, sign) = if is_cell {
                    (style.invert(), "^")
                } else {
                    (style, " ")
                };
                text += &paint(style, piece);
                pointers += &sign.repeat(piece.width());
            }
            vec![text, pointers]
        };
        let lines = rows.iter().flat_map(lines);
        lines.map(|line| line.trim_end().to_owned()).collect()
    }

    /// Lines that are too long are all cut alike around the difference, so that they stay in line.
    pub fn difference(self, rows: &[Row]) -> Vec<String> {
        let blank = self.lead(RowKind::Context, None);
        let room = self.layout.room_after(&blank);
        let first_mark = rows.iter().find(|row| row.mark.is_some());
        let skipped = match first_mark.map_or(0, |row| row.parts()[0].width()) {
            column if column < room - room / 4 => 0,
            column => {
                let widest = rows.iter().map(|row| row.text.width()).max().unwrap_or(0);
                (column - room / 2).min(widest.saturating_sub(room))
            }
        };
        let (mut lines, mut has_pointed) = (Vec::new(), false);
        for row in rows {
            let skipped = if row.number.is_some() { skipped } else { 0 };
            let style = self.side(row.kind).1;
            let [before, marked, after] = window(row.parts(), skipped, room);
            let parts = [(style, &before), (style.invert(), &marked), (style, &after)];
            let text = parts.map(|(style, part)| paint(style, part)).concat();
            lines.push(
                (self.lead(row.kind, row.number) + &text)
                    .trim_end()
                    .to_owned(),
            );
            if matches!(row.kind, RowKind::Actual | RowKind::Right)
                && row.mark.is_some()
                && !has_pointed
            {
                has_pointed = true;
                let pointer = paint(BAD, "^".repeat(marked.width().max(1)));
                lines.push(format!("{blank}{}{pointer}", " ".repeat(before.width())));
            }
        }
        if rows.iter().any(|row| row.text.contains(escape::SPACE)) {
            lines.push(blank + &paint(FAINT, format!("⟨{} stands for a space⟩", escape::SPACE)));
        }
        lines
    }

    fn side(self, kind: RowKind) -> (&'static str, Style) {
        match kind {
            RowKind::Context => ("", PLAIN),
            RowKind::Focus => ("→", STRONG),
            RowKind::Expected => (self.sides[0], GOOD),
            RowKind::Actual => (self.sides[1], BAD),
            RowKind::Left => ("left", NOTICE),
            RowKind::Right => ("right", NOTICE),
            RowKind::Note => ("", FAINT),
        }
    }

    fn lead(self, kind: RowKind, number: Option<usize>) -> String {
        let sign = match kind {
            RowKind::Expected if self.layout.marks_sides => '+',
            RowKind::Actual if self.layout.marks_sides => '-',
            _ => ' ',
        };
        let ((label, style), width, digits) = (self.side(kind), self.label_width, self.digits);
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        let label = paint(style, format!("{label:>width$}"));
        format!(
            "{sign} {label} {} ",
            paint(FAINT, format!("{number:>digits$} │"))
        )
    }
}

/// What is seen of a line's `parts` in the `room` columns after the `skipped` ones.
fn window(parts: [&str; 3], skipped: usize, room: usize) -> [String; 3] {
    let width: usize = parts.iter().map(|part| part.width()).sum();
    let end = skipped.saturating_add(room);
    let mut column = 0;
    parts.map(|part| {
        let mut seen = String::new();
        for c in part.chars() {
            let from = column;
            column += c.width().unwrap_or(0);
            let covers = |edge| (from..column).contains(&edge);
            if (skipped > 0 && covers(skipped)) || (width > end && covers(end - 1)) {
                seen.push(CUT);
            } else if from >= skipped && column <= end {
                seen.push(c);
            }
        }
        seen
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::style::plain;

    fn drawn(layout: Layout) -> Vec<String> {
        let rows = [(RowKind::Expected, 'a'), (RowKind::Actual, 'b')].map(|(kind, letter)| Row {
            mark: Some(40..41),
            ..Row::new(
                kind,
                Some(1),
                format!("{0}{letter}{0}", "0123456789".repeat(4)),
            )
        });
        let lines = Margin::new(&rows, layout).difference(&rows);
        lines.iter().map(|line| plain(line)).collect()
    }

    #[test]
    fn a_narrow_window_keeps_the_difference_in_sight_and_in_line() {
        let expected = [
            "  expected 1 │ …56789a0123…",
            "     yours 1 │ …56789b0123…",
            "             │       ^",
        ];
        assert_eq!(drawn(Layout::of_width(27)), expected);
    }

    #[test]
    fn the_sides_can_be_marked_for_a_highlighter() {
        let lines = drawn(Layout {
            marks_sides: true,
            ..Layout::UNLIMITED
        });
        assert!(lines[0].starts_with("+ expected 1") && lines[1].starts_with("-    yours 1"));
    }
}
