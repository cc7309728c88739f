// The driver: it reads the input and calls your code. The grader uses the course's copy.

use std::mem;
use std::process::ExitCode;

use sudoku::Sudoku;
use sudoku_driver::Step;

// These compile only while your signatures are the assignment's.
const _: fn() -> Sudoku = Sudoku::new;
const _: fn(&mut Sudoku, i32, i32, char) = Sudoku::set;
const _: fn(&Sudoku) -> bool = Sudoku::check;
const _: fn(&Sudoku) = Sudoku::print;

fn main() -> ExitCode {
    let mut sudoku = Sudoku::new();
    let mut other = None;
    sudoku_driver::run(&mut |step| match step {
        Step::Say(text) => println!("{text}"),
        Step::New => (sudoku, other) = (Sudoku::new(), None),
        Step::Swap => mem::swap(&mut sudoku, other.get_or_insert_with(Sudoku::new)),
        Step::Set(i, j, c) => {
            sudoku.set(i, j, c);
        }
        Step::Print => sudoku.print(),
        Step::Check => println!("{}", sudoku.check()),
        Step::CheckBoard => {
            if sudoku.check() {
                println!("The sudoku is legal.");
            }
        }
    })
}
