//! Turns an input, in either form, into steps for src/main.rs. There is nothing to edit here.

mod script;

use std::process::ExitCode;

use exercise_support::{BadInput, Input, Line};

const ABOUT: &str = "\
Reads a script from FILE, or from standard input, and carries it out on a board:

  set I J C     set(I, J, C); write a space as ' '
  row I CHARS   set the cells of row I in turn; a . leaves its cell as it is
  check         check(), and print its answer
  print         print()
  swap          change between two boards; the second starts empty
  new           drop both boards, and go on with an empty one

Input that starts with neither a command nor a # comment is a board on each
line, of 81 characters. Each is set, printed and checked.";

/// One thing for the driver to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step<'a> {
    /// Print this line.
    Say(&'a str),
    /// Drop both boards, and make one.
    New,
    /// Change to the other board, which is made when it is first needed.
    Swap,
    Set(i32, i32, char),
    Print,
    /// Call `check`, and print its answer.
    Check,
    /// Call `check`, and say so if the board is legal.
    CheckBoard,
}

/// Reads the program's input, and hands each step to `perform`.
pub fn run(perform: &mut dyn FnMut(Step)) -> ExitCode {
    exercise_support::run_with_help(ABOUT, &mut |input| read(input, perform))
}

/// Hands each step of `input` to `perform`, up to the first line that cannot be read.
pub fn read(mut input: Input, perform: &mut dyn FnMut(Step)) -> Result<(), BadInput> {
    // The first line that is not blank tells the form, and blank lines before it may be boards.
    let mut opening = Vec::new();
    let mut is_script = false;
    for line in input.by_ref() {
        let line = line?;
        let first_word = line.text.split_whitespace().next().map(script::opens);
        opening.push(Ok(line));
        if let Some(opens_script) = first_word {
            is_script = opens_script;
            break;
        }
    }
    for line in opening.into_iter().chain(input) {
        if is_script {
            script::read_line(&line?, perform)?;
        } else {
            read_board(&line?, perform);
        }
    }
    Ok(())
}

fn read_board(line: &Line, perform: &mut dyn FnMut(Step)) {
    perform(Step::New);
    for (k, c) in (0..i32::MAX).zip(line.text.chars()) {
        perform(Step::Set(k / 9, k % 9, c));
    }
    perform(Step::Say("Read the following sudoku:"));
    perform(Step::Print);
    perform(Step::CheckBoard);
    perform(Step::Say(""));
}
