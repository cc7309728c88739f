//! Which cells make up the rows, the columns and the blocks. Each of those is a *unit*.

use crate::Cell;

/// Every row, then every column, then every block, all in reading order.
pub fn all(size: usize) -> Vec<Vec<Cell>> {
    let rows = (0..size).map(|i| row(i, size).collect());
    let columns = (0..size).map(|j| column(j, size).collect());
    let blocks = (0..size).map(|number| block(number, size).collect());
    rows.chain(columns).chain(blocks).collect()
}

/// The cells of the row, the column and the block of a cell. Some come more than once.
pub fn around((i, j): Cell, size: usize) -> impl Iterator<Item = Cell> {
    let width = size.isqrt();
    let number = i / width * width + j / width;
    let lines = row(i, size).chain(column(j, size));
    lines.chain(block(number, size))
}

fn row(i: usize, size: usize) -> impl Iterator<Item = Cell> {
    (0..size).map(move |j| (i, j))
}

fn column(j: usize, size: usize) -> impl Iterator<Item = Cell> {
    (0..size).map(move |i| (i, j))
}

fn block(number: usize, size: usize) -> impl Iterator<Item = Cell> {
    let width = size.isqrt();
    let (top, left) = (number / width * width, number % width * width);
    (top..top + width).flat_map(move |i| (left..left + width).map(move |j| (i, j)))
}
