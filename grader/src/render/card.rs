//! A failure for a small window: what is wrong, the input that failed and the two lines that differ.

use super::failure::Drawing;
use super::layout::{Layout, columns};
use super::rows::Margin;
use super::words;
use crate::model::{Row, RowKind};

/// From this width on, the input may stand beside the rest.
const WIDE: usize = 100;
const MAX_LEFT_WIDTH: usize = 90;
/// How many lines of the diagnosis the input must make room for.
const DIAGNOSIS_LINES: usize = 3;

/// As much as fits in `height` lines, or the least that makes sense. `diagnosis` closes it.
pub fn card(
    drawing: Drawing,
    diagnosis: impl Fn(Layout) -> Vec<String>,
    height: usize,
) -> Vec<String> {
    let (layout, failure) = (drawing.layout, drawing.failure);
    let (head, difference, closing) = (drawing.head(), difference(drawing), diagnosis(layout));
    let command = failure.command_line.iter();
    let command: Vec<String> = command.map(|line| format!("  Run as: {line}")).collect();
    let (title, rows) = words::listings(failure)
        .into_iter()
        .next()
        .unwrap_or_default();
    let heading = drawing.titled(&title, vec![String::new()]).len() - 1;
    let taken = head.len() + command.len() + heading + difference.len();
    let room = height.saturating_sub(taken + closing.len().min(DIAGNOSIS_LINES));

    let is_cramped = input(rows, usize::MAX, layout).len() > room;
    if let Some(width) = layout.width.filter(|&width| width >= WIDE && is_cramped) {
        let right = input(rows, height, Layout::of_width(width / 2));
        let left_width = width - right.iter().map(|line| columns(line)).max().unwrap_or(0);
        let left_width = left_width.min(MAX_LEFT_WIDTH);
        let layout = Layout::of_width(left_width);
        let drawing = Drawing { layout, ..drawing };
        let left = [
            drawing.head(),
            command.clone(),
            self::difference(drawing),
            diagnosis(layout),
        ];
        let left = left.concat();
        // A path or a line of source is never wrapped, and may not fit beside the input.
        if left.iter().all(|line| columns(line) <= left_width) {
            return beside(&left, left_width, &right);
        }
    }
    let input = drawing.titled(&title, input(rows, room, layout));
    [head, command, input, difference, closing].concat()
}

/// All the marked rows, and as many of those before them as fit in `room` lines.
fn input(rows: &[Row], room: usize, layout: Layout) -> Vec<String> {
    let mut margin = Margin::new(rows, layout);
    margin.label_width = 1;
    let draw = |row: &Row| margin.listing(std::slice::from_ref(row));
    // The line numbers show what is left out.
    let mut rows = rows.iter().filter(|row| row.kind != RowKind::Note);
    if !rows.clone().any(|row| row.kind == RowKind::Focus) {
        return rows.flat_map(draw).take(room.max(1)).collect();
    }
    let mut lines: Vec<String> = Vec::new();
    for row in rows
        .by_ref()
        .rev()
        .skip_while(|row| row.kind != RowKind::Focus)
    {
        let own = draw(row);
        if row.kind != RowKind::Focus && lines.len() + own.len() > room {
            break;
        }
        lines.splice(..0, own);
    }
    lines
}

/// The first line of each side.
fn difference(drawing: Drawing) -> Vec<String> {
    let Some(difference) = &drawing.failure.difference else {
        return Vec::new();
    };
    let first = |kind| difference.rows.iter().find(|row| row.kind == kind).cloned();
    let rows = [
        RowKind::Expected,
        RowKind::Actual,
        RowKind::Left,
        RowKind::Right,
    ]
    .into_iter()
    .filter_map(first);
    let rows: Vec<Row> = rows.collect();
    let heading = words::difference_heading(drawing.failure, difference);
    drawing.titled(
        &heading,
        Margin::new(&rows, drawing.layout).difference(&rows),
    )
}

fn beside(left: &[String], width: usize, right: &[String]) -> Vec<String> {
    let line = |index| {
        let [left, right] = [left, right].map(|side| side.get(index).map_or("", String::as_str));
        let line = format!("{left}{}{right}", " ".repeat(width - columns(left)));
        line.trim_end().to_owned()
    };
    (0..left.len().max(right.len())).map(line).collect()
}
