//! Random puzzles with a chosen answer.
//!
//! The reference is asked only how many solutions there are, never for one of several. So a seed
//! gives the same puzzles however its search is tuned.

use fast_solver_solution::solve;
use solution_support::Random;

/// A full, legal grid of `size` rows.
pub fn full(size: usize, random: &mut Random) -> Vec<u8> {
    let block = size.isqrt();
    let mut rows = random.full_grid(block);
    // That is a pattern, which these swaps wear away.
    for _ in 0..4 * size {
        for band in rows.chunks_mut(block) {
            let (one, step) = (random.below(block), 1 + random.below(block - 1));
            let pair = band.get_disjoint_mut([one, (one + step) % block]);
            let [upper, lower] = pair.expect("they are two rows of the band");
            swap_cycle(upper, lower, random.below(size));
        }
        rows = (0..size)
            .map(|j| rows.iter().map(|row| row[j]).collect())
            .collect();
    }
    rows.concat()
}

/// Swaps two rows of a band in one column, and then wherever that leaves a digit twice.
fn swap_cycle(upper: &mut [u8], lower: &mut [u8], start: usize) {
    let mut next = Some(start);
    while let Some(column) = next {
        next = upper.iter().position(|&digit| digit == lower[column]);
        std::mem::swap(&mut upper[column], &mut lower[column]);
    }
}

/// Any `givens` digits of a full grid: a puzzle with at least one solution.
pub fn solvable(size: usize, givens: usize, random: &mut Random) -> Vec<u8> {
    let mut puzzle = full(size, random);
    for cell in random.permutation(puzzle.len()).into_iter().skip(givens) {
        puzzle[cell] = 0;
    }
    puzzle
}

/// A puzzle with one solution, and with `givens` digits or as few more as keep it unique.
pub fn unique(size: usize, givens: usize, random: &mut Random) -> Vec<u8> {
    let grid = full(size, random);
    let cells = random.permutation(grid.len());
    dug(grid, cells, givens)
}

/// A 9×9 puzzle with one solution and hardly a given in its top rows, where a search in reading
/// order starts.
pub fn bare_at_the_top(random: &mut Random) -> Vec<u8> {
    dug(full(9, random), (0..81).collect(), 0)
}

/// Empties these `cells` in turn, down to `givens` digits, but none that a single solution needs.
fn dug(mut puzzle: Vec<u8>, cells: Vec<usize>, givens: usize) -> Vec<u8> {
    let mut left = puzzle.len();
    for cell in cells {
        if left <= givens {
            break;
        }
        let digit = std::mem::take(&mut puzzle[cell]);
        if solve(&puzzle, 2).len() == 1 {
            left -= 1;
        } else {
            puzzle[cell] = digit;
        }
    }
    puzzle
}

/// `puzzle` with givens taken out until it has a second solution. One is enough, if any is.
pub fn ambiguous(puzzle: &[u8], random: &mut Random) -> Vec<u8> {
    let mut puzzle = puzzle.to_vec();
    loop {
        let givens = cells_where(&puzzle, |digit| digit != 0, random);
        for &cell in &givens {
            let digit = std::mem::take(&mut puzzle[cell]);
            if solve(&puzzle, 2).len() == 2 {
                return puzzle;
            }
            puzzle[cell] = digit;
        }
        for &cell in &givens[..=givens.len() / 16] {
            puzzle[cell] = 0;
        }
    }
}

/// `puzzle` with one digit changed or added so that it has no solution, though nothing clashes.
/// A puzzle that is nearly full may have no room for that.
pub fn impossible(puzzle: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let mut cells = cells_where(puzzle, |digit| digit != 0, random);
    cells.extend(cells_where(puzzle, |digit| digit == 0, random));
    for cell in cells {
        for digit in (1..=u8::MAX).take(puzzle.len().isqrt()) {
            if rivals(puzzle, cell, digit) == 0 {
                let changed = with(puzzle, cell, digit);
                if solve(&changed, 1).is_empty() {
                    return Some(changed);
                }
            }
        }
    }
    None
}

/// `puzzle` with a digit added that clashes with just one given, if there is a place for one.
pub fn clashing(puzzle: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let digit = puzzle[*cells_where(puzzle, |digit| digit != 0, random).first()?];
    let empty = cells_where(puzzle, |digit| digit == 0, random);
    let cell = empty
        .into_iter()
        .find(|&cell| rivals(puzzle, cell, digit) == 1)?;
    Some(with(puzzle, cell, digit))
}

/// A grid with at most two empty cells, whose givens clash only in rows, only in columns or only
/// in blocks. No search stumbles on that: the givens themselves must be checked.
pub fn full_but_illegal(size: usize, random: &mut Random) -> Vec<u8> {
    let block = size.isqrt();
    let mut grid = full(size, random);
    let corner = block * (size * random.below(block) + random.below(block));
    let cell = corner + size * random.below(block - 1) + random.below(block - 1);
    match random.below(3) {
        0 => grid.swap(cell, cell + size),
        1 => grid.swap(cell, cell + 1),
        _ => grid.rotate_left(size),
    }
    for _ in 0..random.below(3) {
        grid[random.below(size * size)] = 0;
    }
    grid
}

/// How many other cells of the row, column and block of `cell` hold `digit`.
fn rivals(puzzle: &[u8], cell: usize, digit: u8) -> usize {
    let size = puzzle.len().isqrt();
    let block = size.isqrt();
    let units = |k: usize| {
        [
            k / size,
            k % size,
            k / size / block * block + k % size / block,
        ]
    };
    let shares_unit = |k: usize| units(k).into_iter().zip(units(cell)).any(|(a, b)| a == b);
    let holders = (0..puzzle.len()).filter(|&k| k != cell && puzzle[k] == digit);
    holders.filter(|&k| shares_unit(k)).count()
}

fn with(puzzle: &[u8], cell: usize, digit: u8) -> Vec<u8> {
    let mut changed = puzzle.to_vec();
    changed[cell] = digit;
    changed
}

/// In a random order.
fn cells_where(puzzle: &[u8], wanted: fn(u8) -> bool, random: &mut Random) -> Vec<usize> {
    let mut cells = random.permutation(puzzle.len());
    cells.retain(|&cell| wanted(puzzle[cell]));
    cells
}
