pub struct Sudoku;

impl Sudoku {
    pub fn new() -> Self {
        Sudoku
    }

    pub fn set(&mut self, _i: i32, _j: i32, _c: char) {}

    pub fn check(&self) -> bool {
        true
    }

    pub fn print(&self) {}
}
