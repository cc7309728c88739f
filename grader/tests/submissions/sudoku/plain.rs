// Right, in a beginner's style: index loops and tallies. Most wrong submissions are edits of it.

pub struct Sudoku {
    grid: Vec<Vec<char>>,
}

impl Sudoku {
    pub fn new() -> Self {
        Sudoku { grid: vec![vec![' '; 9]; 9] }
    }

    pub fn set(&mut self, i: i32, j: i32, c: char) {
        if i < 0 || i > 8 || j < 0 || j > 8 {
            println!("Trying to access illegal cell ({}, {})!", i, j);
        } else if c != ' ' && (c < '1' || c > '9') {
            println!("Trying to set illegal character {} to ({}, {})!", c, i, j);
        } else {
            self.grid[i as usize][j as usize] = c;
        }
    }

    pub fn check(&self) -> bool {
        for row in 0..9 {
            if let Some(digit) = self.repeat(row, 0, 1, 9) {
                println!("Row {} has multiple {}'s!", row, digit);
                return false;
            }
        }
        for column in 0..9 {
            if let Some(digit) = self.repeat(0, column, 9, 1) {
                println!("Column {} has multiple {}'s!", column, digit);
                return false;
            }
        }
        for block in 0..9 {
            let (top, left) = (block / 3 * 3, block % 3 * 3);
            if let Some(digit) = self.repeat(top, left, 3, 3) {
                println!("Block at ({}, {}) has multiple {}'s!", top, left, digit);
                return false;
            }
        }
        true
    }

    pub fn print(&self) {
        for i in 0..9 {
            if i % 3 == 0 {
                println!("#####################################");
            } else {
                println!("#---+---+---#---+---+---#---+---+---#");
            }
            for j in 0..9 {
                let wall = if j % 3 == 0 { '#' } else { '|' };
                print!("{} {} ", wall, self.grid[i][j]);
            }
            println!("#");
        }
        println!("{}", "#".repeat(37));
    }

    fn repeat(&self, top: usize, left: usize, height: usize, width: usize) -> Option<usize> {
        let mut seen = [0; 10];
        for i in top..top + height {
            for j in left..left + width {
                if let Some(digit) = self.grid[i][j].to_digit(10) {
                    seen[digit as usize] += 1;
                }
            }
        }
        (1..10).find(|&digit| seen[digit] > 1)
    }
}
