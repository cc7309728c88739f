/// The character in row `i` and column `j`.
pub fn cell(board: &[Vec<char>], i: usize, j: usize) -> char {
    todo!("give the cell ({i}, {j}) of {board:?} in `cell`")
}

/// The cells of column `j`, from the top down.
pub fn column(board: &[Vec<char>], j: usize) -> Vec<char> {
    todo!("collect column {j} of {board:?} in `column`")
}

/// The number in a cell that holds `'1'` to `'9'`. Any other cell has none.
pub fn digit(cell: char) -> Option<usize> {
    todo!("turn {cell:?} into a number in `digit`")
}

/// The row and the column of the first `'.'`, reading row by row. A full board has none.
pub fn first_empty(board: &[Vec<char>]) -> Option<(usize, usize)> {
    todo!("look through {board:?} in `first_empty`")
}
