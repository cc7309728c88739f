// Right, with every kind of `pub` that is not public.

#![deny(unsafe_code)]

pub use board::Board as Sudoku;

pub(crate) const SIZE: i32 = 9;

mod units {
    pub struct Unit {
        pub label: String,
        pub cells: Vec<(i32, i32)>,
    }

    impl Unit {
        pub fn all() -> Vec<Unit> {
            let span = || 0..crate::SIZE;
            let rows = span().map(|i| (format!("Row {i}"), span().map(|j| (i, j)).collect()));
            let columns = span().map(|j| (format!("Column {j}"), span().map(|i| (i, j)).collect()));
            let blocks = span().map(|b| (b / 3 * 3, b % 3 * 3)).map(|(i, j)| {
                (format!("Block at ({i}, {j})"), span().map(|k| (i + k / 3, j + k % 3)).collect())
            });
            rows.chain(columns).chain(blocks).map(|(label, cells)| Unit { label, cells }).collect()
        }
    }

    pub static UNITS: std::sync::LazyLock<Vec<Unit>> = std::sync::LazyLock::new(Unit::all);
}

mod board {
    use std::collections::BTreeMap;
    use std::fmt;

    #[derive(Debug, Clone, Default, PartialEq)]
    pub struct Board {
        pub(crate) digits: BTreeMap<(i32, i32), char>,
    }

    impl Board {
        pub fn new() -> Board {
            Board::default()
        }

        pub fn set(&mut self, row: i32, column: i32, symbol: char) {
            let range = 0..crate::SIZE;
            match symbol {
                _ if !range.contains(&row) || !range.contains(&column) => {
                    println!("Trying to access illegal cell ({row}, {column})!")
                }
                ' ' => drop(self.digits.remove(&(row, column))),
                '1'..='9' => drop(self.digits.insert((row, column), symbol)),
                _ => println!("Trying to set illegal character {symbol} to ({row}, {column})!"),
            }
        }

        pub fn check(&self) -> bool {
            let fault = crate::units::UNITS.iter().find_map(|unit| {
                let mut digits: Vec<_> = unit.cells.iter().filter_map(|at| self.digits.get(at)).collect();
                digits.sort();
                let pair = digits.windows(2).find(|pair| pair[0] == pair[1])?;
                Some(format!("{} has multiple {}'s!", unit.label, pair[0]))
            });
            fault.map(|message| println!("{message}")).is_none()
        }

        pub fn print(&self) {
            print!("{self}");
        }

        pub(super) fn get(&self, i: i32, j: i32) -> char {
            *self.digits.get(&(i, j)).unwrap_or(&' ')
        }

        #[cfg(test)]
        pub fn filled(&self) -> usize {
            self.digits.len()
        }
    }

    impl fmt::Display for Board {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            let thick = "#".repeat(37);
            for i in 0..9 {
                let thin = "#---+---+---".repeat(3) + "#";
                writeln!(f, "{}", if i % 3 == 0 { &thick } else { &thin })?;
                for j in [0, 3, 6] {
                    write!(f, "# {} | {} | {} ", self.get(i, j), self.get(i, j + 1), self.get(i, j + 2))?;
                }
                writeln!(f, "#")?;
            }
            writeln!(f, "{thick}")
        }
    }
}

#[cfg(test)]
pub mod tests {
    pub fn empty() -> crate::Sudoku {
        crate::Sudoku::new()
    }
}
