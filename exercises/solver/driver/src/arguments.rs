//! The command line.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::command;

const ARGUMENTS: &str = "[-i] [hint] [FILE] [GUESS=0] [STEPS=n] [RESULTS=100]";

const ABOUT: &str = "\
Solves Sudoku puzzles as a person would, and gives the reason for each digit.

At a terminal and with no FILE, it gives a prompt: paste a puzzle, or type HELP.
Otherwise it solves the puzzles in FILE or on standard input, or carries out the
MATRIX, MAT and SUDOKU commands there. Write 0 or . for an empty cell.

  -i, --interactive   read FILE, and then give the prompt
  hint                the same, with the next digit placed and explained
  GUESS=0             stop where the first guess would be
  STEPS=n             stop after placing n digits
  RESULTS=100         print each step, and the candidates

A SUDOKU command's own options count before these.";

pub struct Arguments {
    pub file: Option<PathBuf>,
    pub interactive: bool,
    pub wants_hint: bool,
    /// Each is `KEY=value`, in upper case.
    pub options: Vec<String>,
}

/// The program's arguments, or its exit status if it has already printed help or an error.
pub fn read() -> Result<Arguments, ExitCode> {
    let (mut interactive, mut options, mut others) = (false, Vec::new(), Vec::new());
    let mut wants_hint = false;
    for argument in env::args_os().skip(1).map(PathBuf::from) {
        // A file may have any name.
        let is_word =
            |word: &str| argument.as_os_str().eq_ignore_ascii_case(word) && !argument.is_file();
        match &*argument.to_string_lossy() {
            _ if exercise_support::asks_for_help(&argument) || is_word("help") => {
                return Err(exercise_support::help(ARGUMENTS, ABOUT));
            }
            "-i" | "--interactive" => interactive = true,
            _ if is_word("hint") => (interactive, wants_hint) = (true, true),
            // It is what the program does unasked.
            _ if is_word("solve") => {}
            // As in a SUDOKU command.
            "/" => {}
            word if is_option(word) && !argument.exists() => {
                let words = word.split([' ', ',']).filter(|word| !word.is_empty());
                options.extend(words.map(str::to_uppercase));
            }
            _ => others.push(argument.clone()),
        }
    }
    let refuse = |cause: String| exercise_support::refuse(&cause);
    command::parse_options(&options.join(" ")).map_err(refuse)?;
    Ok(Arguments {
        file: exercise_support::input_file(others).map_err(refuse)?,
        interactive,
        wants_hint,
        options,
    })
}

fn is_option(word: &str) -> bool {
    let key = word.split_once('=').map(|(key, _)| key);
    key.is_some_and(|key| key.chars().all(char::is_alphabetic))
}
