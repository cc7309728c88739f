//! Tells the two forms of a file apart, and hands on what is in it.

use exercise_support::{BadInput, Input};

use crate::{Grid, bare, command, script};

pub enum Item<'a> {
    /// A grid with the name that its `MATRIX` line gives it.
    Matrix(String, Grid),
    /// A grid without a name. It is `to_solve` unless the file has commands to say what to do.
    Puzzle {
        grid: Grid,
        to_solve: bool,
    },
    Command(&'a str),
}

/// Acts on an item, or gives the cause why it cannot.
pub type Visit<'a> = &'a mut dyn FnMut(Item) -> Result<(), String>;

/// Visits each item of `input`, up to the first line that cannot be read.
pub fn read(mut input: Input, visit: Visit) -> Result<(), BadInput> {
    // Only its end shows that a file has no MATRIX line.
    let mut opening = Vec::new();
    while let Some(line) = input.next() {
        let is_script = matches!(&line, Ok(line) if command::keyword(&line.text) == "MATRIX");
        opening.push(line);
        if is_script {
            return script::read(&mut opening.into_iter().chain(input), visit);
        }
    }
    bare::read(opening, visit)
}
