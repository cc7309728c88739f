//! Random grids. `block` is the width of a block, so 3 makes a 9×9 grid.

use solution_support::Random;
use solver_solution::{Cell, Grid, Limits, Reason, candidates};

use crate::run::{NO_LIMITS, Run, steps};

/// The cell at `place` of a unit. Units are numbered through the rows, the columns and the blocks.
pub fn cell(block: usize, unit: usize, place: usize) -> Cell {
    let size = block * block;
    let n = unit % size;
    let (top, left) = (n / block * block, n % block * block);
    let in_block = (top + place / block, left + place % block);
    [(n, place), (place, n), in_block][unit / size]
}

/// A solvable puzzle with `percent` of its cells given.
pub fn puzzle(random: &mut Random, block: usize, percent: usize) -> Grid {
    let mut grid = random.full_grid(block);
    let size = grid.len();
    let cells = random.permutation(size * size);
    for k in cells.into_iter().skip(size * size * percent / 100) {
        grid[k / size][k % size] = 0;
    }
    grid
}

/// A 9×9 grid that is full but for three cells of `unit`.
pub fn gaps_in(random: &mut Random, unit: usize) -> Grid {
    let mut grid = random.full_grid(3);
    for place in random.permutation(9).into_iter().take(3) {
        let (i, j) = cell(3, unit, place);
        grid[i][j] = 0;
    }
    grid
}

/// A 9×9 puzzle that is likely to have dead ends, and may have no solution.
pub fn misleading(random: &mut Random) -> Grid {
    let percent = 27 + random.below(12);
    let mut grid = puzzle(random, 3, percent);
    for _ in 0..random.below(3) {
        let (i, j) = (random.below(9), random.below(9));
        grid[i][j] = 0;
        let fitting = candidates(&grid, (i, j));
        if !fitting.is_empty() {
            grid[i][j] = random.pick(&fitting);
        }
    }
    grid
}

/// A 9×9 grid in which six cells of a row share three candidates.
pub fn overcrowded(random: &mut Random) -> Grid {
    let mut grid = vec![vec![0; 9]; 9];
    grid[1][..6].copy_from_slice(&[4, 5, 6, 7, 8, 9]);
    grid[2][..6].copy_from_slice(&[7, 8, 9, 4, 5, 6]);
    shuffled(random, &grid)
}

/// The same puzzle with its lines in another order, and other names for its digits.
pub fn shuffled(random: &mut Random, grid: &Grid) -> Grid {
    let block = grid.len().isqrt();
    let (rows, columns) = (random.line_order(block), random.line_order(block));
    let mut names: Vec<u8> = (0..=u8::MAX).take(grid.len() + 1).collect();
    random.shuffle(&mut names[1..]);
    let row = |i: usize| {
        columns
            .iter()
            .map(|&j| names[usize::from(grid[i][j])])
            .collect()
    };
    rows.into_iter().map(row).collect()
}

/// A grid whose next step has `reason`. Random grids seldom need a hidden single in a block.
pub fn just_before(random: &mut Random, block: usize, reason: Reason) -> Grid {
    let limits = Limits {
        may_guess: matches!(reason, Reason::Guess { .. }),
        max_steps: Some(40),
    };
    loop {
        let percent = [30, 30, 42, 48][block - 2];
        let run = Run::new(puzzle(random, block, percent), limits);
        if let Some(index) = run.steps.iter().position(|step| step.reason == reason) {
            return run.before(index);
        }
    }
}

/// `count` 9×9 grids whose next step is `wanted`, and comes at most `within` steps before a dead end.
/// They have short traces without `STEPS`, which a student writes only at rung 6.
pub fn near_dead_ends(
    random: &mut Random,
    count: usize,
    within: usize,
    wanted: impl Fn(Reason) -> bool,
) -> Vec<Grid> {
    let mut grids = Vec::new();
    while grids.len() < count {
        let run = Run::new(misleading(random), steps(500));
        let ends = run.dead_ends().into_iter();
        let mut near = ends.flat_map(|end| end.saturating_sub(within)..end);
        let index = near.find(|&index| wanted(run.steps[index].reason));
        grids.extend(index.map(|index| run.before(index)));
    }
    grids
}

/// A 9×9 grid that the rules fill in about `count` steps. Its empty cells depend on each other.
pub fn nearly_solved(random: &mut Random, count: usize) -> Grid {
    let run = Run::new(puzzle(random, 3, 45), NO_LIMITS);
    shuffled(random, &run.after(run.steps.len() - count))
}

/// An empty grid but for `digit` at `place` of `unit`, and at one more place of it.
pub fn one_repeat(random: &mut Random, block: usize, unit: usize, place: usize, digit: u8) -> Grid {
    let size = block * block;
    // In another row and column of a block, and in another block of a line.
    let mut other = |k: usize| (k + 1 + random.below(block - 1)) % block;
    let second = other(place / block) * block + other(place % block);
    let mut grid = vec![vec![0; size]; size];
    for place in [place, second] {
        let (i, j) = cell(block, unit, place);
        grid[i][j] = digit;
    }
    grid
}

/// A grid with repeats in `first_unit`, and in later units that must not be named.
pub fn many_repeats(random: &mut Random, block: usize, first_unit: usize) -> Grid {
    let size = block * block;
    let mut grid = vec![vec![0; size]; size];
    // Each repeat has its own digit, or two repeats could form a third.
    let mut digits = random.full_grid(block).remove(0);
    let mut later = |span: usize| first_unit + random.below(span.min(3 * size - first_unit));
    for unit in [later(size), later(3 * size), first_unit] {
        for _ in 0..=random.below(3.min(size / 3)) {
            let digit = digits.pop().expect("a unit takes a third at most");
            let (across, down) = (random.permutation(size), random.permutation(block));
            let aside = random.permutation(block);
            let copies = random.pick(&[2, 2, 3]).min(block);
            for k in 0..copies {
                // If two of the three shared a block, work that skips the row or column would still name them.
                let place = if unit < 2 * size && copies == 2 {
                    across[k]
                } else {
                    down[k] * block + aside[k]
                };
                let (i, j) = cell(block, unit, place);
                grid[i][j] = digit;
            }
        }
    }
    grid
}
