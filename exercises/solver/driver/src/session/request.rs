//! Understands one line at the prompt: a script's commands, their short forms, and a few more.

use std::path::PathBuf;

use crate::Options;
use crate::command::{self, Command};

/// It fits an editor's panel of 12 lines, with the prompt.
pub const HELP: &str = "\
Paste or type a grid, with 0 or . for an empty cell. Then:
  HINT, NEXT 5       place the next digits that need no guess, and say why
  (4,7)=2            put 2 in row 4, column 7 yourself; 0 empties the cell
  CANDIDATES         show what each empty cell may hold
  SOLVE, SUDOKU A    solve this grid, or the one named A; SUDOKU.M is the result
  SUDOKU / OPTIONS   GUESS=0 stops before a guess, and STEPS=5 after five steps;
                     RESULTS=100 adds the steps taken back, and the candidates
  SHOW, SHOW A       draw this grid again, or turn to the one named A
  MATRIX A ///       name the grid that follows; also MAT B=A and MAT A(4,7)=2
  UNDO, LOAD file    take back the last change; read puzzles from a file
  HELP, QUIT
";

pub const NO_GRID: &str = "there is no grid yet: paste one, or LOAD a file";

pub enum Request {
    Command(Command),
    Show(String),
    Candidates(String),
    Load(PathBuf),
    Undo,
    Cancel,
    Help,
    Quit,
}

/// `current` is the grid that is meant where none is named.
pub fn parse(typed: &str, current: Option<&str>, defaults: &[String]) -> Result<Request, String> {
    let (word, rest) = words(typed);
    let (word, rest) = (word.as_str(), rest.as_str());
    let text = format!("{word} {rest}");
    let current = || current.ok_or(NO_GRID);
    let named = || match rest {
        "" => current().map(str::to_owned),
        name => Ok(name.to_owned()),
    };
    let in_full = match word {
        "HELP" => return Ok(Request::Help),
        "QUIT" if rest.is_empty() => return Ok(Request::Quit),
        "UNDO" if rest.is_empty() => return Ok(Request::Undo),
        "CANCEL" if rest.is_empty() => return Ok(Request::Cancel),
        "QUIT" | "UNDO" | "CANCEL" => return Err(format!("write {word} alone")),
        "SHOW" => return Ok(Request::Show(named()?)),
        "CANDIDATES" => return Ok(Request::Candidates(named()?)),
        "LOAD" => return file_name(typed).map(Request::Load),
        "NEXT" => {
            let options = Options {
                may_guess: false,
                max_steps: Some(steps(rest)?),
                trace: false,
            };
            let name = current()?.to_owned();
            return Ok(Request::Command(Command::Sudoku(name, options)));
        }
        "SUDOKU" if rest.is_empty() || rest.starts_with('/') => {
            format!("SUDOKU {} {rest}", current()?)
        }
        "SUDOKU"
            if rest
                .split(' ')
                .next()
                .is_some_and(|word| word.contains('=')) =>
        {
            format!("SUDOKU {} / {rest}", current()?)
        }
        "SUDOKU" | "MAT" | "MATRIX" => text.clone(),
        _ if text.starts_with('(') => format!("MAT {}{text}", current()?),
        _ if text.contains('=') && text.starts_with(char::is_alphabetic) => {
            format!("SUDOKU {} / {text}", current()?)
        }
        _ if text.contains('=') => return Err("to set a cell, write (row,column)=digit".to_owned()),
        _ => return Err(format!("unknown command {word:?}; HELP lists the commands")),
    };
    command::parse(&command::with_defaults(&in_full, defaults)).map(Request::Command)
}

/// The first word of a line, as `parse` knows it, and the rest in upper case.
fn words(typed: &str) -> (String, String) {
    let text = command::tidy(typed);
    let text = match text.trim_end_matches(['!', '?', '.']) {
        "" => "HELP",
        text => text,
    };
    let (word, rest) = text.split_at(text.find([' ', '/']).unwrap_or(text.len()));
    let word = match word {
        "SOLVE" | "SOLUTION" => "SUDOKU",
        "HINT" | "STEP" => "NEXT",
        "PRINT" => "SHOW",
        "BACK" => "UNDO",
        "OPEN" => "LOAD",
        "EXIT" | "Q" => "QUIT",
        word => word,
    };
    let rest = match rest.trim() {
        "IT" | "ME" | "THIS" | "PLEASE" => "",
        rest => rest,
    };
    (word.to_owned(), rest.to_owned())
}

fn steps(text: &str) -> Result<usize, String> {
    match text {
        "" => Ok(1),
        _ => command::number(text, "the number of steps"),
    }
}

/// What follows `LOAD`, in its own letter case. A file dragged onto a terminal comes in quotes.
fn file_name(typed: &str) -> Result<PathBuf, String> {
    let name = typed.trim().split_once(char::is_whitespace);
    let (_, name) = name.ok_or("write LOAD and the name of a file")?;
    Ok(PathBuf::from(name.trim().trim_matches(['"', '\''])))
}
