//! Judges a solution by the rules alone.

/// Whether `grid` is full, legal, and keeps the givens of `puzzle`.
pub fn solves(grid: &[u8], puzzle: &[u8]) -> bool {
    let size = puzzle.len().isqrt();
    let block = size.isqrt();
    let fits = |(&digit, &given): (&u8, &u8)| {
        (1..=size).contains(&usize::from(digit)) && (given == 0 || given == digit)
    };
    if grid.len() != puzzle.len() || !grid.iter().zip(puzzle).all(fits) {
        return false;
    }
    // Rows, columns and blocks are all rectangles.
    let has_every_digit = |top: usize, left: usize, height: usize, width: usize| {
        let rows = (top..top + height).map(|row| &grid[row * size + left..][..width]);
        let digits = rows.flatten().fold(0_u32, |set, digit| set | 1 << digit);
        digits.count_ones() as usize == size
    };
    (0..size).all(|n| {
        has_every_digit(n, 0, 1, size)
            && has_every_digit(0, n, size, 1)
            && has_every_digit(n / block * block, n % block * block, block, block)
    })
}

#[cfg(test)]
mod tests {
    use super::solves;

    const GRID: [u8; 16] = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1];

    #[test]
    fn each_rule_is_enforced() {
        let empty = [0; 16];
        assert!(solves(&GRID, &empty) && solves(&GRID, &GRID));

        let (mut rows, mut columns, mut blocks) = (GRID, GRID, GRID);
        rows.swap(0, 4);
        columns.swap(0, 1);
        blocks[4..12].rotate_left(4);
        let (from_zero, too_high) = (GRID.map(|digit| digit - 1), GRID.map(|digit| digit + 200));
        for wrong in [&rows, &columns, &blocks, &from_zero, &too_high, &GRID[1..]] {
            assert!(!solves(wrong, &empty), "{wrong:?}");
        }
        assert!(!solves(&GRID.map(|digit| 5 - digit), &GRID));
    }
}
