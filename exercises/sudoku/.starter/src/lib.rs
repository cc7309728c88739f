//! A Sudoku board. README.md has the rules; replace each `todo!()` with your own code.

/// A 9×9 board whose cells hold `' '` or `'1'` to `'9'`.
pub struct Sudoku {
    // Add your fields here, and keep them private.
}

impl Sudoku {
    /// Makes a board with `' '` in every cell.
    pub fn new() -> Self {
        todo!("make an empty board in `new`")
    }

    /// Stores `c` in row `i`, column `j`, or prints why it cannot.
    pub fn set(&mut self, i: i32, j: i32, c: char) {
        todo!("store {c:?} at ({i}, {j}) in `set`")
    }

    /// Draws the board.
    pub fn print(&self) {
        todo!("draw the board in `print`")
    }

    /// Tells whether the board is legal, and prints the first fault if it is not.
    pub fn check(&self) -> bool {
        todo!("look for repeated digits in `check`")
    }
}
