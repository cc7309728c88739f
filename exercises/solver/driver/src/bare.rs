//! A file with no `MATRIX` line: puzzles one after another, perhaps with titles or commands.

use exercise_support::{BadInput, Line};

use crate::file::{Item, Visit};
use crate::rows::{self, PartialGrid, Row};
use crate::{Grid, command, pasted};

const NO_MATRIX: &str = "this command has no puzzle to work on: no MATRIX line defines one";

pub fn read(mut lines: Vec<Result<Line, BadInput>>, visit: Visit) -> Result<(), BadInput> {
    let texts = lines.iter_mut().flatten().map(|line| &mut line.text);
    pasted::tidy(&mut texts.collect::<Vec<_>>());
    lines.retain(|line| !matches!(line, Ok(line) if rows::is_passed_over(&line.text)));
    // "Sudoku 7" is a title, so only options or a change of a grid show that there are commands.
    let is_no_title = |line: &Line| line.text.contains('=') && command::parse(&line.text).is_ok();
    let has_commands = lines.iter().flatten().any(is_no_title);
    let mut grid = PartialGrid::default();
    let mut puzzles = 0;
    for (k, line) in lines.iter().enumerate() {
        let line = line.as_ref().map_err(BadInput::clone)?;
        let next = lines.get(k + 1).and_then(|next| next.as_ref().ok());
        if has_commands && command::is_command(&line.text) {
            if grid.shortfall().is_some() {
                break;
            }
            visit(Item::Command(&line.text)).map_err(|cause| line.error(cause))?;
        } else if let Some(grid) = read_line(line, next, &mut grid)? {
            puzzles += 1;
            let to_solve = !has_commands;
            visit(Item::Puzzle { grid, to_solve }).map_err(|cause| line.error(cause))?;
        }
    }
    match grid.shortfall() {
        Some(shortfall) => Err(with_title_noted(shortfall, &lines)),
        None if puzzles == 0 => Err(no_puzzle(&lines)),
        None => Ok(()),
    }
}

/// The puzzle that `line` completes, if any.
fn read_line(
    line: &Line,
    next: Option<&Line>,
    grid: &mut PartialGrid,
) -> Result<Option<Grid>, BadInput> {
    let may_be_title = rows::has_letters(&line.text) && !rows::resembles_puzzle(&line.text);
    match (Row::read(&line.text), grid.shortfall()) {
        (Ok(row), None) if row.is_puzzle() => {
            row.puzzle().map(Some).map_err(|cause| line.error(cause))
        }
        (Ok(row), None) if may_be_title && is_year(&row, next) => Ok(None),
        (Ok(row), _) => grid.push(&row, line),
        (Err(_), None) if may_be_title => Ok(None),
        (Err(cause), Some(shortfall)) if may_be_title => Err(line.error(format!(
            "{}, and this line is not a row: {cause}",
            shortfall.cause
        ))),
        (Err(cause), _) => Err(line.error(cause)),
    }
}

/// A title such as "2024 finals" looks like a row of four with a remark, but no such row follows.
fn is_year(row: &Row, next: Option<&Line>) -> bool {
    let has_four = |row: &Row| row.cells.len() == 4;
    let continues = next.is_some_and(|next| Row::read(&next.text).is_ok_and(|row| has_four(&row)));
    has_four(row) && (!continues || row.digits(4).is_err())
}

/// A first row with a stray letter looks like a title, which leaves its grid a row short.
fn with_title_noted(mut shortfall: BadInput, lines: &[Result<Line, BadInput>]) -> BadInput {
    let is_title = |line: &&Line| Row::read(&line.text).is_err();
    if let Some(title) = lines.iter().flatten().rfind(is_title) {
        let (cause, number) = (shortfall.cause, title.number);
        shortfall.cause = format!("{cause}; line {number} has letters in it, so it is a title");
    }
    shortfall
}

fn no_puzzle(lines: &[Result<Line, BadInput>]) -> BadInput {
    let mut titles = lines.iter().flatten();
    if let Some(line) = titles.clone().find(|line| command::is_command(&line.text)) {
        return line.error(NO_MATRIX);
    }
    match titles.next() {
        Some(line) => line.error("there is no puzzle: a line with letters in it is a title"),
        None => BadInput::new(1, "there is no puzzle in this input"),
    }
}
