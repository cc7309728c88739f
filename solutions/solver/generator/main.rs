//! Trials for the `generated` group. Each is one grid and one `SUDOKU` command.
//!
//! A topic is named after a group of fixed cases, and like that group it passes while the later
//! rungs are unwritten. So up to `guessing` no trial stops early, and traced ones are short by nature.

mod grids;
mod run;
mod tags;

use std::collections::HashMap;
use std::iter::repeat_with;
use std::process::ExitCode;

use solution_support::{Random, Trial};
use solver_solution::{Grid, Limits, Reason};

use run::{NO_LIMITS, Run, steps};

type Topic = (&'static str, fn(&mut Random) -> Vec<Run>);

const TOPICS: [Topic; 9] = [
    ("clashes", clashes),
    ("candidates", candidates),
    ("naked-singles", naked_singles),
    ("hidden-singles", hidden_singles),
    ("guessing", guessing),
    ("stopping-early", stopping_early),
    ("large-grids", large_grids),
    ("whole-puzzles", whole_puzzles),
    ("stopping-early", one_in_the_first_gap),
];

const HIDDEN: [Reason; 3] = [
    Reason::UniqueInRow,
    Reason::UniqueInColumn,
    Reason::UniqueInBlock,
];
const FIRST_GUESS: Reason = Reason::Guess { depth: 1 };

/// How many trials of a topic should have each tag, so that they can suggest a condition.
const SUPPORT: usize = 3;

fn main() -> ExitCode {
    solution_support::generate_trials(|mut request| {
        let mut trials = Vec::new();
        for (topic, runs) in TOPICS {
            let mut counts = HashMap::<String, usize>::new();
            for run in runs(&mut request.random) {
                let tags = tags::of(&run);
                // A trace takes a kilobyte a step, so it is kept only for a tag that is still rare.
                let is_rare = |tag| counts.get(tag).is_none_or(|&count| count < SUPPORT);
                if run.is_traced && !tags.iter().any(is_rare) {
                    continue;
                }
                for tag in tags.iter().filter(|_| run.is_traced) {
                    *counts.entry(tag.clone()).or_default() += 1;
                }
                trials.push(Trial::new(topic, run.script()).tags(tags));
            }
        }
        trials
    })
}

fn clashes(random: &mut Random) -> Vec<Run> {
    let mut grids = Vec::new();
    for unit in 0..27 {
        for (place, digit) in random.permutation(9).into_iter().zip(1..) {
            grids.push(grids::one_repeat(random, 3, unit, place, digit));
        }
        grids.extend(repeat_with(|| grids::many_repeats(random, 3, unit)).take(5));
    }
    grids.extend(
        (0..=100)
            .step_by(5)
            .map(|percent| grids::puzzle(random, 3, percent)),
    );
    grids
        .into_iter()
        .map(|grid| Run::new(grid, steps(0)))
        .collect()
}

fn candidates(random: &mut Random) -> Vec<Run> {
    // With few empty cells, few things can be wrong with one table.
    let mut grids: Vec<Grid> = (0..27).map(|unit| grids::gaps_in(random, unit)).collect();
    grids.extend((0..220).map(|k| grids::puzzle(random, 3, 99 - k / 10)));
    grids.extend([0, 5, 10, 20, 30].map(|percent| grids::puzzle(random, 3, percent)));
    grids.extend(dead_ends(random, SUPPORT));
    grids
        .into_iter()
        .map(|grid| Run::new(grid, steps(0)).traced())
        .collect()
}

fn naked_singles(random: &mut Random) -> Vec<Run> {
    let mut grids = dead_ends(random, 60);
    grids.extend(grids::near_dead_ends(random, 10, 2, |reason| {
        reason == Reason::OnlyCandidate
    }));
    grids.extend((0..60).map(|k| grids::nearly_solved(random, 2 + k / 20)));
    let traced = grids.into_iter().filter_map(|grid| Run::within(grid, 4));
    let mut runs: Vec<Run> = traced.map(Run::traced).collect();
    for percent in (60..=100).step_by(2) {
        runs.push(Run::new(grids::puzzle(random, 3, percent), NO_LIMITS));
    }
    for k in 0..81 {
        let mut grid = random.full_grid(3);
        grid[k / 9][k % 9] = 0;
        runs.push(Run::new(grid, NO_LIMITS));
    }
    runs.extend(repeat_with(|| Run::new(random.full_grid(3), NO_LIMITS)).take(SUPPORT));
    // Work that overlooks a dead end may still give this answer, and then fails only with the trace.
    let ends = dead_ends(random, SUPPORT).into_iter();
    runs.extend(ends.map(|grid| Run::new(grid, NO_LIMITS)));
    runs.retain(|run| {
        run.steps
            .iter()
            .all(|step| step.reason == Reason::OnlyCandidate)
    });
    runs
}

fn hidden_singles(random: &mut Random) -> Vec<Run> {
    let mut runs = Vec::new();
    // Rows often have hidden singles several at once, so it takes many grids to reach the last row.
    for (reason, count) in HIDDEN.into_iter().zip([30, 12, 6]) {
        for grid in grids::near_dead_ends(random, count, 3, |other| other == reason) {
            let copies = repeat_with(|| grids::shuffled(random, &grid)).take(24);
            runs.extend(
                copies
                    .filter_map(|grid| Run::within(grid, 3))
                    .map(Run::traced),
            );
        }
    }
    random.shuffle(&mut runs);
    runs.sort_by_key(|run| run.steps.len());
    runs.extend((0..40).filter_map(|_| Run::within(grids::puzzle(random, 3, 45), 60)));
    runs.retain(|run| run.guesses().is_empty());
    runs
}

fn guessing(random: &mut Random) -> Vec<Run> {
    let is_guess = |reason| matches!(reason, Reason::Guess { .. });
    let mut runs = Vec::new();
    for grid in grids::near_dead_ends(random, 30, 3, is_guess) {
        let copies = repeat_with(|| grids::shuffled(random, &grid)).take(3);
        runs.extend(
            copies
                .filter_map(|grid| Run::within(grid, 6))
                .map(Run::traced),
        );
    }
    runs.retain(|run| run.steps.first().is_some_and(|step| is_guess(step.reason)));
    runs.sort_by_key(|run| run.steps.len());
    runs.truncate(20);
    runs.extend(short_searches(random, 40, |run| !run.guesses().is_empty()));
    runs
}

fn stopping_early(random: &mut Random) -> Vec<Run> {
    let mut runs = Vec::new();
    for run in short_searches(random, 12, |run| !run.steps.is_empty()) {
        let length = run.steps.len();
        let guesses = run.guesses();
        let mut stops = vec![1, 1 + random.below(length), length, length + 1];
        stops.extend(guesses.last().map(|&(before, _)| before + 1));
        stops.extend(
            run.dead_ends()
                .first()
                .into_iter()
                .flat_map(|&end| [end, end + 2]),
        );
        let no_guess = [None, Some(1), Some(length + 1)].map(|max_steps| Limits {
            may_guess: false,
            max_steps,
        });
        let limits = stops.into_iter().map(steps).chain(no_guess);
        runs.extend(limits.map(|limits| Run::new(run.grid.clone(), limits)));
    }
    for reason in HIDDEN.repeat(SUPPORT) {
        runs.push(Run::new(grids::just_before(random, 3, reason), steps(1)));
    }
    runs
}

/// A plain solution takes long over a step here, so most trials have just one.
fn large_grids(random: &mut Random) -> Vec<Run> {
    let mut runs = Vec::new();
    for block in [2, 4, 5] {
        let size = block * block;
        for (k, digit) in (0..).zip(random.full_grid(block).remove(0)) {
            let (unit, place) = (k % 3 * size + random.below(size), random.below(size));
            let last = k % 3 * size + size - 1;
            let grids = [
                grids::one_repeat(random, block, unit, place, digit),
                match k % 2 {
                    0 => grids::one_repeat(random, block, last, size - 1, digit),
                    _ => grids::many_repeats(random, block, unit),
                },
            ];
            runs.extend(grids.map(|grid| Run::new(grid, steps(0))));
        }
        for percent in [0, 1, 50, 70, 90, 99, 100] {
            runs.push(Run::new(grids::puzzle(random, block, percent), steps(0)).traced());
        }
        // Work that goes wrong now and then fails every long search, so there must be short ones.
        for gaps in [0, 1, 1, 2, 2, 3] {
            let mut grid = random.full_grid(block);
            for _ in 0..gaps {
                grid[random.below(size)][random.below(size)] = 0;
            }
            runs.push(Run::new(grid, NO_LIMITS));
        }
        for reason in [Reason::OnlyCandidate; 2 * SUPPORT]
            .into_iter()
            .chain([HIDDEN[0]; SUPPORT])
        {
            runs.push(Run::new(
                grids::just_before(random, block, reason),
                steps(1),
            ));
        }
    }
    for reason in [HIDDEN[1], HIDDEN[2], FIRST_GUESS].repeat(SUPPORT) {
        runs.push(Run::new(grids::just_before(random, 4, reason), steps(1)));
    }
    runs
}

fn whole_puzzles(random: &mut Random) -> Vec<Run> {
    let whole = repeat_with(|| Run::within(grids::misleading(random), 80));
    let mut runs: Vec<Run> = whole.flatten().take(10).collect();
    for percent in (0..100).step_by(5) {
        runs.push(Run::new(grids::puzzle(random, 2, percent), NO_LIMITS).traced());
    }
    // With so few givens, guesses are deep and have many candidates.
    for percent in 2..22 {
        runs.push(Run::new(grids::puzzle(random, 3, percent), steps(1)));
    }
    for percent in 3..3 + SUPPORT {
        runs.push(Run::new(grids::puzzle(random, 3, percent), steps(12)));
    }
    // The first two candidates fail after five steps each, so this stops at the third.
    runs.extend(repeat_with(|| Run::new(grids::overcrowded(random), steps(11))).take(SUPPORT));
    runs
}

/// Hidden singles that put a 1 in the first empty cell, which wrong work often does by luck.
/// They refute a condition that is too wide.
fn one_in_the_first_gap(random: &mut Random) -> Vec<Run> {
    let is_plain = |run: &Run| {
        let gap = run.grid.iter().flatten().position(|&digit| digit == 0);
        let step = run.steps[0];
        step.digit == 1 && gap == Some(9 * step.cell.0 + step.cell.1)
    };
    let mut runs = Vec::new();
    for reason in HIDDEN {
        let found = repeat_with(|| {
            let grid = grids::just_before(random, 3, reason);
            let copies = repeat_with(|| Run::new(grids::shuffled(random, &grid), steps(1)));
            copies.take(500).find(is_plain)
        });
        runs.extend(found.flatten().take(1));
    }
    runs
}

/// Grids in which one cell has no candidate, and another has one, so work that misses the dead end takes a step.
fn dead_ends(random: &mut Random, count: usize) -> Vec<Grid> {
    let mut ends = Vec::new();
    while ends.len() < count.div_ceil(6) {
        let before = grids::near_dead_ends(random, 1, 1, |_| true).remove(0);
        let end = Run::new(before, steps(1)).end;
        let empty = (0..81)
            .map(|k| (k / 9, k % 9))
            .filter(|&(i, j)| end[i][j] == 0);
        let counts: Vec<usize> = empty
            .map(|cell| solver_solution::candidates(&end, cell).len())
            .collect();
        if counts.contains(&1) && counts.iter().filter(|&&count| count == 0).count() == 1 {
            ends.push(end);
        }
    }
    ends.iter()
        .cycle()
        .take(count)
        .map(|grid| grids::shuffled(random, grid))
        .collect()
}

/// The `wanted` ends of longer searches. Half of them go back from a guess, where most goes wrong.
fn short_searches(random: &mut Random, count: usize, wanted: fn(&Run) -> bool) -> Vec<Run> {
    let goes_back = |run: &Run| !run.guesses().is_sorted_by(|a, b| a.1 < b.1);
    let mut runs = Vec::new();
    while runs.len() < count {
        let long = Run::new(grids::misleading(random), steps(200));
        let start = long.after(random.below(long.steps.len() + 1));
        let run = Run::within(grids::shuffled(random, &start), 35).filter(wanted);
        runs.extend(run.filter(|run| runs.len() % 2 == 0 || goes_back(run)));
    }
    runs
}
