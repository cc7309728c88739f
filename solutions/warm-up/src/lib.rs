/// The character in row `i` and column `j`.
pub fn cell(board: &[Vec<char>], i: usize, j: usize) -> char {
    board[i][j]
}

/// The cells of column `j`, from the top down.
pub fn column(board: &[Vec<char>], j: usize) -> Vec<char> {
    let mut cells = Vec::new();
    for row in board {
        cells.push(row[j]);
    }
    cells
}

/// The number in a cell that holds `'1'` to `'9'`. Any other cell has none.
pub fn digit(cell: char) -> Option<usize> {
    match cell.to_digit(10) {
        None | Some(0) => None,
        Some(number) => Some(number as usize),
    }
}

/// The row and the column of the first `'.'`, reading row by row. A full board has none.
pub fn first_empty(board: &[Vec<char>]) -> Option<(usize, usize)> {
    for (i, row) in board.iter().enumerate() {
        for (j, &cell) in row.iter().enumerate() {
            if cell == '.' {
                return Some((i, j));
            }
        }
    }
    None
}
