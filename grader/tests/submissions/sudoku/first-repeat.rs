// A sample submission with one common mistake, written for the README.

use std::collections::HashSet;

pub struct Sudoku {
    cells: [[char; 9]; 9],
}

impl Sudoku {
    pub fn new() -> Self {
        Self { cells: [[' '; 9]; 9] }
    }

    pub fn set(&mut self, i: i32, j: i32, c: char) {
        if !(0..9).contains(&i) || !(0..9).contains(&j) {
            println!("Trying to access illegal cell ({i}, {j})!");
        } else if c == ' ' || ('1'..='9').contains(&c) {
            self.cells[i as usize][j as usize] = c;
        } else {
            println!("Trying to set illegal character {c} to ({i}, {j})!");
        }
    }

    pub fn check(&self) -> bool {
        (0..9).all(|i| is_legal(format!("Row {i}"), |k| self.cells[i][k]))
            && (0..9).all(|j| is_legal(format!("Column {j}"), |k| self.cells[k][j]))
            && (0..9).map(|b| (b / 3 * 3, b % 3 * 3)).all(|(i, j)| {
                is_legal(format!("Block at ({i}, {j})"), |k| self.cells[i + k / 3][j + k % 3])
            })
    }

    pub fn print(&self) {
        for (i, row) in self.cells.iter().enumerate() {
            let part = if i % 3 == 0 { "############" } else { "#---+---+---" };
            println!("{}#", part.repeat(3));
            for cells in row.chunks(3) {
                print!("# {} | {} | {} ", cells[0], cells[1], cells[2]);
            }
            println!("#");
        }
        println!("{}", "#".repeat(37));
    }
}

fn is_legal(unit: String, cell: impl Fn(usize) -> char) -> bool {
    let mut seen = HashSet::new();
    for digit in (0..9).map(cell) {
        if digit != ' ' && !seen.insert(digit) {
            println!("{unit} has multiple {digit}'s!");
            return false;
        }
    }
    true
}
