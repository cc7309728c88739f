//! A file with a `MATRIX` line: commands that work on named grids.

use std::collections::BTreeMap;

use exercise_support::{BadInput, Line};

use crate::command::{self, Command};
use crate::rows::{self, PartialGrid, Row};
use crate::{Grid, Print, Solver, report};

type Lines<'a> = &'a mut dyn Iterator<Item = Result<Line, BadInput>>;

pub fn run(lines: Lines, solver: &Solver, print: Print) -> Result<(), BadInput> {
    let mut grids = BTreeMap::new();
    while let Some(line) = next_line(lines)? {
        let blame = |cause| line.error(cause);
        if Row::read(&line.text).is_ok() {
            return Err(line.error(
                "this row belongs to no grid: a grid follows a MATRIX line, \
                 and has as many rows as columns",
            ));
        }
        match command::parse(&line.text).map_err(blame)? {
            Command::Matrix(name) => {
                grids.insert(name, read_matrix(&line, lines)?);
            }
            Command::Save(name) => {
                find(&mut grids, &name).map_err(blame)?;
            }
            Command::Copy { to, from } => {
                let copy = find(&mut grids, &from).map_err(blame)?.clone();
                grids.insert(to, copy);
            }
            Command::Set {
                name,
                row,
                column,
                digit,
            } => {
                let grid = find(&mut grids, &name).map_err(blame)?;
                set(grid, row, column, digit).map_err(blame)?;
            }
            Command::Sudoku(name, options) => {
                let puzzle = find(&mut grids, &name).map_err(blame)?;
                print(&format!("> {}\n", command::tidy(&line.text)));
                if let Some(result) = report::sudoku(puzzle, options, solver, print) {
                    grids.insert("SUDOKU.M".to_owned(), result);
                }
            }
        }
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
        let row = Row::read(&line.text).map_err(|cause| line.error(cause))?;
        if let Some(whole) = grid.push(&row, &line)? {
            return Ok(whole);
        }
    }
    let cause = grid.shortfall().map(|shortfall| shortfall.cause);
    Err(heading.error(cause.unwrap_or("no rows follow this MATRIX line".to_owned())))
}

fn find<'a>(grids: &'a mut BTreeMap<String, Grid>, name: &str) -> Result<&'a mut Grid, String> {
    let known: Vec<&str> = grids.keys().map(String::as_str).collect();
    let known = match known.as_slice() {
        [] => "no grid is defined yet".to_owned(),
        names => format!("the grids so far are {}", names.join(", ")),
    };
    let grid = grids.get_mut(name);
    grid.ok_or_else(|| format!("unknown name {name:?}; {known}"))
}

/// `row` and `column` count from 1.
fn set(grid: &mut Grid, row: usize, column: usize, digit: usize) -> Result<(), String> {
    let size = grid.len();
    if !(1..=size).contains(&row) || !(1..=size).contains(&column) {
        return Err(format!(
            "the cell ({row},{column}) is outside the grid: rows and columns go from 1 to {size}"
        ));
    }
    grid[row - 1][column - 1] = rows::digit(&digit.to_string(), size)?;
    Ok(())
}
