//! Trials for the `generated` group. Plain backtracking does each in a few milliseconds at most.

use std::iter::repeat_with;

use fast_solver_solution::solve;
use solution_support::{Random, Trial};

use crate::{puzzles, tags, text};

type Topic = (&'static str, fn(&mut Random) -> Vec<Vec<u8>>);

const TOPICS: [Topic; 7] = [
    ("unique", unique),
    ("none", none),
    ("multiple", multiple),
    ("clashes", clashes),
    ("sizes", sizes),
    ("sizes", large_with_few_gaps),
    ("multiple", barely_open),
];

pub fn all(random: &mut Random) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (topic, puzzles) in TOPICS {
        for puzzle in puzzles(random) {
            let tags = tags::of(&puzzle);
            trials.push(Trial::new(topic, text(&[puzzle])).tags(tags));
        }
    }
    trials
}

/// 9×9 puzzles with one solution, from those that need guesses to those that are nearly full.
fn ordinary(random: &mut Random, rounds: usize) -> Vec<Vec<u8>> {
    let givens = [30, 31, 32, 33, 34, 36, 40, 45, 55, 70].repeat(rounds);
    givens
        .into_iter()
        .map(|givens| puzzles::unique(9, givens, random))
        .collect()
}

fn with_gap(size: usize, cell: usize, random: &mut Random) -> Vec<u8> {
    let mut grid = puzzles::full(size, random);
    grid[cell] = 0;
    grid
}

fn unique(random: &mut Random) -> Vec<Vec<u8>> {
    let mut all = ordinary(random, 5);
    all.extend((0..81).map(|cell| with_gap(9, cell, random)));
    all.extend(repeat_with(|| puzzles::full(9, random)).take(8));
    all
}

fn none(random: &mut Random) -> Vec<Vec<u8>> {
    // Some have a solution, here and among the clashes, so that `none` is not always the answer.
    let mut all = ordinary(random, 1);
    for puzzle in ordinary(random, 6) {
        all.extend(puzzles::impossible(&puzzle, random));
    }
    all
}

fn multiple(random: &mut Random) -> Vec<Vec<u8>> {
    let mut all = ordinary(random, 4);
    for puzzle in &mut all {
        *puzzle = puzzles::ambiguous(puzzle, random);
    }
    // With all the givens at the top, plain backtracking in reading order stays fast.
    for givens in (0..45).step_by(5) {
        let mut grid = puzzles::full(9, random);
        grid[givens..].fill(0);
        all.push(grid);
    }
    all
}

fn clashes(random: &mut Random) -> Vec<Vec<u8>> {
    let mut all = ordinary(random, 1);
    for puzzle in ordinary(random, 4) {
        all.extend(puzzles::clashing(&puzzle, random));
    }
    all.extend(repeat_with(|| puzzles::full_but_illegal(9, random)).take(120));
    for cell in (0..81).chain([0, 80].repeat(3)) {
        let mut grid = puzzles::full(9, random);
        grid[cell] = grid[cell] % 9 + 1;
        all.push(grid);
    }
    all
}

fn sizes(random: &mut Random) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for (size, givens) in [(16, 180), (25, 500)].repeat(5) {
        let puzzle = puzzles::unique(size, givens, random);
        all.extend(puzzles::impossible(&puzzle, random));
        all.extend(puzzles::clashing(&puzzle, random));
        all.push(puzzle);
        all.push(puzzles::full(size, random));
        all.extend(repeat_with(|| puzzles::full_but_illegal(size, random)).take(3));
        for cell in [
            random.below(size * size),
            random.below(size * size),
            size * size - 1,
        ] {
            all.push(with_gap(size, cell, random));
        }
        // Two empty rows of a band can change places.
        let mut grid = puzzles::full(size, random);
        let band = size.isqrt() * random.below(size.isqrt());
        grid[band * size..][..2 * size].fill(0);
        all.push(grid);
    }
    all
}

/// Wrong work often passes these and [`barely_open`] by luck, which refutes a condition that is too wide.
fn large_with_few_gaps(random: &mut Random) -> Vec<Vec<u8>> {
    let shapes = [(16, 3), (16, 41), (25, 3), (25, 41), (25, 41)];
    let puzzle = |(size, gaps)| puzzles::unique(size, size * size - gaps, random);
    shapes.map(puzzle).into()
}

/// Puzzles with several solutions, and with just over 40 empty cells.
fn barely_open(random: &mut Random) -> Vec<Vec<u8>> {
    let puzzles = repeat_with(|| puzzles::solvable(9, 40, random));
    let open = puzzles.filter(|puzzle| solve(puzzle, 2).len() == 2);
    open.take(30).collect()
}
