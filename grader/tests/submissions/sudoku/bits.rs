// Right, with bit masks, a thread, CRLF line ends and chatter on standard error.

use std::io::Write;

pub struct Sudoku([u8; 81]);

impl Sudoku {
    pub const fn new() -> Self {
        Self([b' '; 81])
    }

    pub fn set(&mut self, i: i32, j: i32, c: char) {
        if i as u32 > 8 || j as u32 > 8 {
            print!("Trying to access illegal cell ({i}, {j})!\r\n");
        } else if " 123456789".contains(c) {
            self.0[(i * 9 + j) as usize] = c as u8;
        } else {
            print!("Trying to set illegal character {c} to ({i}, {j})!\r\n");
        }
    }

    pub fn check(&self) -> bool {
        let (mut once, mut twice) = ([0u16; 27], [0u16; 27]);
        for (k, &cell) in self.0.iter().enumerate().filter(|(_, cell)| **cell != b' ') {
            for unit in [k / 9, 9 + k % 9, 18 + k / 27 * 3 + k % 9 / 3] {
                twice[unit] |= once[unit] & 1 << (cell - b'0');
                once[unit] |= 1 << (cell - b'0');
            }
        }
        let Some(unit) = twice.iter().position(|&mask| mask != 0) else { return true };
        let (n, digit) = (unit % 9, twice[unit].trailing_zeros());
        let name = [format!("Row {n}"), format!("Column {n}"), format!("Block at ({}, {})", n / 3 * 3, n % 3 * 3)];
        print!("{} has multiple {digit}'s!\r\n", name[unit / 9]);
        false
    }

    pub fn print(&self) {
        eprintln!("drawing");
        let (thick, thin) = ("#".repeat(37) + "\n", "#---+---+---".repeat(3) + "#\n");
        let row = "# ? | ? | ? ".repeat(3) + "#\n";
        let mut picture = ([&*thick, &row, &thin, &row, &thin, &row].concat().repeat(3) + &thick).into_bytes();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for (slot, &cell) in picture.iter_mut().filter(|byte| **byte == b'?').zip(&self.0) {
                    *slot = cell;
                }
            });
        });
        std::io::stdout().write_all(&picture).unwrap();
    }
}
