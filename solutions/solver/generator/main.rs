//! Scripts for the `generated` group: a paragraph a puzzle, with every kind in every input.
//!
//! Some puzzles take these rules minutes, so the reference tries each one first, and those that
//! would be long for a plain solution are drawn again or cut short with `STEPS`.

use std::fmt::Write;
use std::process::ExitCode;

use solution_support::{Random, Request};
use solver_solution::{Grid, Limits, Outcome, Reason, candidates, solve};

/// The most steps that a puzzle may take.
const MOST_STEPS: usize = 150;

fn main() -> ExitCode {
    solution_support::generate(|request| {
        let Request {
            mut random, count, ..
        } = request;
        (0..count).map(|_| input(&mut random).join("\n")).collect()
    })
}

/// Small puzzles come first, so that the first difference is in one that is easy to read.
fn input(random: &mut Random) -> Vec<String> {
    let mut scripts = Vec::new();
    for unit in 0..27 {
        scripts.push(script(&clashing(random, 3, unit), "STEPS=0"));
    }
    for block in [2, 2, 2] {
        scripts.push(script(&short_puzzle(random, block).0, "RESULTS=100"));
    }
    for (reason, times) in [
        (Reason::UniqueInRow, 3),
        (Reason::UniqueInColumn, 6),
        (Reason::UniqueInBlock, 9),
    ] {
        for _ in 0..times {
            scripts.push(script(&just_before(random, 3, reason), "STEPS=1"));
        }
    }
    for _ in 0..5 {
        let (grid, reasons) = short_puzzle(random, 3);
        scripts.push(script(&grid, "GUESS=1"));
        scripts.push(script(&grid, "GUESS=0"));
        scripts.push(script(&grid, &format!("GUESS=0 STEPS={MOST_STEPS}")));
        for steps in telling_stops(random, &reasons) {
            scripts.push(script(&grid, &format!("STEPS={steps}")));
        }
    }
    for _ in 0..2 {
        let options = format!("STEPS={} RESULTS=100", 2 + random.below(6));
        scripts.push(script(&puzzle(random, 3, 35), &options));
    }
    // With so few givens, guesses are deep and have many candidates.
    for percent in [3, 10] {
        scripts.push(script(&puzzle(random, 3, percent), "STEPS=60"));
    }
    for block in [2, 4, 5] {
        let unit = random.below(3 * block * block);
        scripts.push(script(&clashing(random, block, unit), "STEPS=0"));
        let grid = just_before(random, block, Reason::UniqueInRow);
        scripts.push(script(&grid, "STEPS=3"));
    }
    scripts
}

/// A solvable puzzle with `percent` of its cells given.
fn puzzle(random: &mut Random, block: usize, percent: usize) -> Grid {
    let mut grid = random.full_grid(block);
    let size = grid.len();
    let cells = random.permutation(size * size);
    for k in cells.into_iter().skip(size * size * percent / 100) {
        grid[k / size][k % size] = 0;
    }
    grid
}

/// A puzzle that ends soon, one way or the other, and the reason for each of its steps.
fn short_puzzle(random: &mut Random, block: usize) -> (Grid, Vec<Reason>) {
    // Backtracking is where most goes wrong, and few random puzzles need it unless they are misled.
    let must_go_back = block > 2 && !random.one_in(3);
    loop {
        let percent = 28 + random.below(16);
        let mut grid = puzzle(random, block, percent);
        if random.one_in(2) {
            mislead(random, &mut grid);
        }
        let limits = Limits {
            may_guess: true,
            max_steps: Some(MOST_STEPS),
        };
        let mut reasons = Vec::new();
        let outcome = solve(&mut grid.clone(), limits, &mut |step, _| {
            reasons.push(step.reason);
        });
        let depths: Vec<usize> = reasons.iter().copied().filter_map(depth).collect();
        if outcome != Outcome::Partial && (!must_go_back || !depths.is_sorted_by(|a, b| a < b)) {
            return (grid, reasons);
        }
    }
}

/// A grid whose next step has `reason`. A block's turn comes too seldom to leave it to chance.
fn just_before(random: &mut Random, block: usize, reason: Reason) -> Grid {
    let limits = Limits {
        may_guess: false,
        max_steps: None,
    };
    loop {
        let mut grid = puzzle(random, block, if block > 3 { 50 } else { 30 });
        let mut found = None;
        solve(&mut grid, limits, &mut |step, grid| {
            if step.reason == reason && found.is_none() {
                found.insert(grid.clone())[step.cell.0][step.cell.1] = 0;
            }
        });
        if let Some(grid) = found {
            return grid;
        }
    }
}

fn depth(reason: Reason) -> Option<usize> {
    match reason {
        Reason::Guess { depth } => Some(depth),
        _ => None,
    }
}

/// Adds a digit that clashes with nothing, but may leave no solution.
fn mislead(random: &mut Random, grid: &mut Grid) {
    let (i, j) = (random.below(grid.len()), random.below(grid.len()));
    grid[i][j] = 0;
    let fitting = candidates(grid, (i, j));
    grid[i][j] = random.pick(&fitting);
}

/// Values of `STEPS` that stop anywhere, at the very end, and just before or after the last guess.
fn telling_stops(random: &mut Random, reasons: &[Reason]) -> Vec<usize> {
    let mut stops = vec![1 + random.below(reasons.len().max(1)), reasons.len()];
    let last_guess = reasons.iter().rposition(|&reason| depth(reason).is_some());
    stops.extend(last_guess.map(|before| before + random.below(2)));
    stops
}

/// A puzzle with a repeat in the given unit, and perhaps in later ones that must not be named.
/// The units are numbered through the rows, the columns and the blocks.
fn clashing(random: &mut Random, block: usize, first_unit: usize) -> Grid {
    let size = block * block;
    let mut grid = vec![vec![0; size]; size];
    // No digit serves twice, or two repeats could make a third.
    let mut digits = random.full_grid(block).remove(0);
    let later = |random: &mut Random| first_unit + random.below(size.min(3 * size - first_unit));
    for unit in [later(random), later(random), first_unit] {
        let n = unit % size;
        for _ in 0..=random.below(3.min(size / 3)) {
            let digit = digits.pop().expect("a unit takes a third at most");
            let (across, down) = (random.permutation(size), random.permutation(block));
            let aside = random.permutation(block);
            for k in 0..random.pick(&[2, 2, 3]).min(block) {
                let in_block = (n / block * block + down[k], n % block * block + aside[k]);
                let (i, j) = [(n, across[k]), (across[k], n), in_block][unit / size];
                grid[i][j] = digit;
            }
        }
    }
    grid
}

fn script(grid: &Grid, options: &str) -> String {
    let width = if grid.len() > 9 { 2 } else { 1 };
    let mut script = String::from("MATRIX A ///\n");
    for row in grid {
        let numbers: Vec<String> = row.iter().map(|digit| format!("{digit:width$}")).collect();
        let _ = writeln!(script, "{}", numbers.join(" "));
    }
    // With no options, shrinking would drop the MATRIX line and leave a bare puzzle.
    script + "SUDOKU A / " + options + "\n"
}
