//! Reads boards that are written as arrays of arrays of strings. There is nothing to edit here.

mod scanner;

use std::process::ExitCode;

use exercise_support::{BadInput, Input};

use scanner::Scanner;

/// Nine rows of nine cells, each `'1'` to `'9'` or `'.'`.
pub type Board = Vec<Vec<char>>;

const SIZE: usize = 9;

const ABOUT: &str = r#"Reads boards from FILE, or from standard input, and prints a line for each:
`true` if it is valid, and `false` if not.

A board is nine arrays of nine cells, with "." for an empty one:

  [["5","3",".",".","7",".",".",".","."],
   ...
   [".",".",".",".","8",".",".","7","9"]]"#;

/// Reads the program's input, and hands each board to `judge`.
pub fn run(judge: &mut dyn FnMut(Board)) -> ExitCode {
    exercise_support::run_with_help(ABOUT, &mut |input| read(input, judge))
}

/// Hands each board of `input` to `judge`, up to the first that cannot be read.
pub fn read(input: Input, judge: &mut dyn FnMut(Board)) -> Result<(), BadInput> {
    let mut scanner = Scanner::new(input);
    if scanner.peek()?.is_none() {
        return Err(scanner.error("there is no board in this input"));
    }
    while scanner.peek()?.is_some() {
        if scanner.accept_word("input")? {
            scanner.expect(':', "':' after Input")?;
        }
        if scanner.accept_word("board")? {
            scanner.expect('=', "'=' after board")?;
        }
        judge(read_board(&mut scanner)?);
        scanner.accept(',')?;
    }
    Ok(())
}

fn read_board(scanner: &mut Scanner) -> Result<Board, BadInput> {
    scanner.expect('[', "'[' to open a board")?;
    let mut board = Vec::new();
    while has_more(scanner, board.is_empty())? {
        board.push(read_row(scanner)?);
    }
    match board.len() {
        SIZE => Ok(board),
        rows => Err(scanner.error(&format!("a board has 9 rows, but this one has {rows}"))),
    }
}

fn read_row(scanner: &mut Scanner) -> Result<Vec<char>, BadInput> {
    scanner.expect('[', "'[' to open a row")?;
    let mut row = Vec::new();
    while has_more(scanner, row.is_empty())? {
        row.push(read_cell(scanner)?);
    }
    match row.len() {
        SIZE => Ok(row),
        cells => Err(scanner.error(&format!("a row has 9 cells, but this one has {cells}"))),
    }
}

/// Reads the comma before an array's next item, or else the bracket that closes the array.
fn has_more(scanner: &mut Scanner, is_first: bool) -> Result<bool, BadInput> {
    if is_first || scanner.accept(',')? {
        return Ok(!scanner.accept(']')?);
    }
    scanner.expect(']', "',' or ']'")?;
    Ok(false)
}

fn read_cell(scanner: &mut Scanner) -> Result<char, BadInput> {
    let Some(quote @ ('"' | '\'')) = scanner.peek()? else {
        return Err(scanner.unexpected(r#"a cell in straight quotes, such as "5" or ".""#));
    };
    scanner.advance();
    let Some(cell @ ('1'..='9' | '.')) = scanner.peek_in_quotes()? else {
        return Err(scanner.unexpected("a digit from 1 to 9, or '.' for an empty cell"));
    };
    scanner.advance();
    if scanner.peek_in_quotes()? != Some(quote) {
        return Err(scanner.unexpected("the closing quote, as a cell is one character"));
    }
    scanner.advance();
    Ok(cell)
}
