//! Writes the driver's commands.

use std::fmt::{Display, Write};

use solution_support::board::Board;

pub fn set((i, j): (impl Display, impl Display), c: impl Display) -> String {
    format!("set {i} {j} {c}\n")
}

/// The commands that fill an empty board.
pub fn rows(board: &Board) -> String {
    let mut script = String::new();
    for (i, row) in board.iter().enumerate().filter(|(_, row)| **row != [0; 9]) {
        let word: String = row.iter().map(|&digit| char::from(b'0' + digit)).collect();
        let _ = writeln!(script, "row {i} {}", word.replace('0', "."));
    }
    script
}
