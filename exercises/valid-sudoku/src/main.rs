// The driver: it reads the input and calls your code. The grader uses the course's copy.

use std::process::ExitCode;

use valid_sudoku::Solution;

// This compiles only while your signature is the assignment's.
const _: fn(Vec<Vec<char>>) -> bool = Solution::is_valid_sudoku;

fn main() -> ExitCode {
    valid_sudoku_driver::run(&mut |board| {
        let is_valid: bool = Solution::is_valid_sudoku(board);
        println!("{is_valid}");
    })
}
