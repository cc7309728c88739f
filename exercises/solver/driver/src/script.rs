//! A file with a `MATRIX` line: commands that work on named grids.

use exercise_support::{BadInput, Line};

use crate::command::{self, Command};
use crate::file::{Item, Visit};
use crate::rows::{self, PartialGrid, Row};
use crate::{Grid, pasted};

type Lines<'a> = &'a mut dyn Iterator<Item = Result<Line, BadInput>>;

pub fn read(lines: Lines, visit: Visit) -> Result<(), BadInput> {
    while let Some(line) = next_line(lines)? {
        if Row::read(&line.text).is_ok() {
            return Err(line.error(
                "this row belongs to no grid: a grid follows a MATRIX line, \
                 and has as many rows as columns",
            ));
        }
        let item = match command::parse(&line.text) {
            Ok(Command::Matrix(name)) => Item::Matrix(name, read_matrix(&line, lines)?),
            _ => Item::Command(&line.text),
        };
        visit(item).map_err(|cause| line.error(cause))?;
    }
    Ok(())
}

fn next_line(lines: Lines) -> Result<Option<Line>, BadInput> {
    for line in lines {
        let line = line?;
        if !rows::is_passed_over(&line.text) {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

fn read_matrix(heading: &Line, lines: Lines) -> Result<Grid, BadInput> {
    let mut grid = PartialGrid::default();
    while let Some(line) = next_line(lines)? {
        if command::is_command(&line.text) {
            break;
        }
        let plain = pasted::plain_row(&line.text);
        let text = plain.as_ref().unwrap_or(&line.text);
        let row = Row::read(text).map_err(|cause| line.error(cause))?;
        if let Some(whole) = grid.push(&row, &line)? {
            return Ok(whole);
        }
    }
    let cause = grid.shortfall().map(|shortfall| shortfall.cause);
    Err(heading.error(cause.unwrap_or("no rows follow this MATRIX line".to_owned())))
}
