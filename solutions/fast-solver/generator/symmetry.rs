//! Changes that leave a puzzle the same puzzle, though no solver meets it in the same order.

use solution_support::Random;

/// `grid` with its digits renamed, its bands, stacks and lines reordered, and perhaps transposed.
pub fn shuffled(grid: &[u8], random: &mut Random) -> Vec<u8> {
    let size = grid.len().isqrt();
    let block = size.isqrt();
    let (rows, columns) = (random.line_order(block), random.line_order(block));
    let mut names: Vec<u8> = (0..=u8::MAX).take(size + 1).collect();
    random.shuffle(&mut names[1..]);
    let (down, across) = random.pick(&[(size, 1), (1, size)]);
    let mut cells = Vec::with_capacity(grid.len());
    for row in rows {
        let line = columns
            .iter()
            .map(|column| grid[row * down + column * across]);
        cells.extend(line.map(|digit| names[usize::from(digit)]));
    }
    cells
}
