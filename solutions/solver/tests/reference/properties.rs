//! What holds for every puzzle, and for every input.

use crate::common::{REFERENCE, output, run_with};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use solution_support::Random;
use solver_driver::{Options, Solver};
use solver_solution::{Grid, Limits, Outcome, solve};

const NO_LIMITS: Limits = Limits {
    may_guess: true,
    max_steps: None,
};
const WORDS: [&str; 24] = [
    "MATRIX A ///\n",
    "0030\n0400\n0002\n0210\n",
    "SUDOKU A",
    "MAT ",
    "SAVE ",
    "A",
    "SUDOKU.M",
    " / ",
    "STEPS=",
    "GUESS=",
    "RESULTS=100",
    "(",
    ",",
    ")",
    "=",
    "0",
    "4",
    "99999999999999999999",
    ".........",
    "x",
    "ä",
    "|",
    " ",
    "\n",
];

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2006),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A full grid with cells emptied. Larger ones keep more, or they could take minutes.
fn solvable(largest_block: usize) -> impl Strategy<Value = Grid> {
    (2..=largest_block, any::<u64>()).prop_map(|(block, seed)| {
        let mut random = Random::new(seed);
        let mut grid = random.full_grid(block);
        let percent_kept = [0, 25, 55, 65][block - 2] + random.below(20);
        for cell in grid.iter_mut().flatten() {
            if random.below(100) >= percent_kept {
                *cell = 0;
            }
        }
        grid
    })
}

fn is_full_and_legal(grid: &Grid) -> bool {
    let (size, width) = (grid.len(), grid.len().isqrt());
    let has_every_digit = |cell: &dyn Fn(usize) -> u8| {
        (1..=size).all(|digit| (0..size).any(|k| usize::from(cell(k)) == digit))
    };
    (0..size).all(|n| {
        has_every_digit(&|k| grid[n][k])
            && has_every_digit(&|k| grid[k][n])
            && has_every_digit(&|k| {
                grid[n / width * width + k / width][n % width * width + k % width]
            })
    })
}

/// The status line and the trace that `options` give. Only for grids up to 9×9.
fn traced(grid: &Grid, options: &str) -> (String, String) {
    let rows = format!("{grid:?}").replace(']', "\n").replace('[', "");
    let printed = output(&format!(
        "MATRIX A ///\n{rows}SUDOKU A / RESULTS=100 {options}"
    ));
    let lines: Vec<&str> = printed.split_inclusive('\n').collect();
    let start = lines.iter().position(|line| line.ends_with("|\n")).unwrap();
    (lines[1].to_owned(), lines[start..].concat())
}

fn steps_in(trace: &str) -> usize {
    trace.matches(")=").count()
}

/// Reads `input` to its end or to an error, which must name one of its lines.
fn survives(input: &[u8]) -> bool {
    // Chance may write a puzzle that takes very long.
    let hasty = Solver {
        solve: |grid, options, on_step| {
            let max_steps = Some(options.max_steps.unwrap_or(20).min(20));
            (REFERENCE.solve)(
                grid,
                Options {
                    max_steps,
                    ..options
                },
                on_step,
            )
        },
        ..REFERENCE
    };
    let lines = input.split(|&byte| byte == b'\n').count();
    let error = run_with(&hasty, input).1.err();
    error.is_none_or(|error| (1..=lines).contains(&error.line))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_solvable_puzzle_gets_a_legal_solution_that_keeps_its_givens(puzzle in solvable(5)) {
        let mut grid = puzzle.clone();
        prop_assert_eq!(solve(&mut grid, NO_LIMITS, &mut |_, _| {}), Outcome::Solved);
        prop_assert!(is_full_and_legal(&grid));
        let mut cells = puzzle.iter().flatten().zip(grid.iter().flatten());
        prop_assert!(cells.all(|(given, found)| *given == 0 || given == found));
    }

    #[test]
    fn a_limit_gives_the_first_steps_of_the_full_trace(puzzle in solvable(3), n in 0..70_usize) {
        let (_, full) = traced(&puzzle, "");
        let (status, start) = traced(&puzzle, &format!("STEPS={n}"));
        prop_assert!(full.starts_with(&start));
        prop_assert_eq!(steps_in(&start), n.min(steps_in(&full)));
        prop_assert_eq!(status.starts_with("Partial"), n < steps_in(&full));
    }

    #[test]
    fn without_guessing_the_trace_ends_before_the_first_guess(puzzle in solvable(3)) {
        let (_, full) = traced(&puzzle, "");
        let (status, start) = traced(&puzzle, "GUESS=0");
        prop_assert_eq!(Some(start.as_str()), full.split("guess").next());
        prop_assert_eq!(status.starts_with("Partial"), full.contains("guess"));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_driver_survives_any_bytes(bytes in vec(any::<u8>(), 0..200)) {
        prop_assert!(survives(&bytes));
    }

    #[test]
    fn the_driver_survives_its_own_words_in_any_order(
        opening in 0..=2_usize,
        words in vec(select(&WORDS[..]), 0..16),
    ) {
        let input = WORDS[..opening].concat() + &words.concat();
        prop_assert!(survives(input.as_bytes()));
    }
}
