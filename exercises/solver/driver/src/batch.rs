//! Carries out a file or piped input from start to end, and prints what is graded.

use exercise_support::{BadInput, Input};

use crate::command::{self, Command};
use crate::file::{self, Item};
use crate::grids::{self, Grids};
use crate::{Print, Solver, report};

/// `defaults` are the options from the command line.
pub fn run(
    input: Input,
    solver: &Solver,
    defaults: &[String],
    print: Print,
) -> Result<(), BadInput> {
    let mut grids = Grids::default();
    let mut perform = |text: &str, grids: &mut Grids| {
        let text = command::with_defaults(text, defaults);
        let changed = match command::parse(&text)? {
            Command::Matrix(_) => unreachable!("it comes with its rows, as an item of its own"),
            Command::Mat(command) => Some(grids.evaluate(&command)?),
            Command::Sudoku(name, options) => {
                let puzzle = grids.find(&name)?;
                print(&format!("> {text}\n"));
                let result = report::sudoku(puzzle, options, solver, print);
                result.map(|grid| (grids::RESULT.to_owned(), grid))
            }
        };
        grids.by_name.extend(changed);
        Ok(())
    };
    file::read(input, &mut |item| match item {
        Item::Command(text) => perform(text, &mut grids),
        Item::Matrix(name, grid) => {
            grids.by_name.insert(name, grid);
            Ok(())
        }
        Item::Puzzle { grid, to_solve } => {
            let name = grids.new_name();
            grids.by_name.insert(name.clone(), grid);
            if to_solve {
                perform(&format!("SUDOKU {name}"), &mut grids)?;
                // The grid is not kept: no command can name it, and a file may hold millions.
                grids.by_name.remove(&name);
            }
            Ok(())
        }
    })
}
