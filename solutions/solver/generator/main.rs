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
    for block in [2, 2, 3, 3, 3, 3, 3, 3, 3, 3] {
        scripts.push(script(&clashing(random, block), ""));
    }
    for block in [2, 2, 2] {
        scripts.push(script(&short_puzzle(random, block).0, " / RESULTS=100"));
    }
    for _ in 0..6 {
        let (grid, reasons) = short_puzzle(random, 3);
        scripts.push(script(&grid, ""));
        scripts.push(script(&grid, " / GUESS=0"));
        for steps in telling_stops(random, &reasons) {
            scripts.push(script(&grid, &format!(" / STEPS={steps}")));
        }
    }
    for _ in 0..2 {
        let options = format!(" / STEPS={} RESULTS=100", 2 + random.below(6));
        scripts.push(script(&puzzle(random, 3, 35), &options));
    }
    for block in [4, 5] {
        scripts.push(script(&clashing(random, block), ""));
        let options = format!(" / STEPS={}", 1 + random.below(4));
        scripts.push(script(&puzzle(random, block, 55), &options));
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

/// A puzzle with repeats of several digits, all in one kind of unit or in any.
fn clashing(random: &mut Random, block: usize) -> Grid {
    let percent = random.pick(&[0, 0, 10]);
    let mut grid = puzzle(random, block, percent);
    let size = grid.len();
    let (only_kind, is_mixed) = (random.below(3), random.one_in(3));
    for _ in 0..=random.below(3) {
        let kind = if is_mixed { random.below(3) } else { only_kind };
        let n = random.below(size);
        for _ in 0..=random.below(2) {
            let digit = u8::try_from(1 + random.below(size)).expect("it is at most 25");
            let copies = random.pick(&[2, 2, 3]);
            for k in random.permutation(size).into_iter().take(copies) {
                let in_block = (n / block * block + k / block, n % block * block + k % block);
                let (i, j) = [(n, k), (k, n), in_block][kind];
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
    script + "SUDOKU A" + options + "\n"
}
