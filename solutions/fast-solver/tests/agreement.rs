//! Holds every path of this solver, and the `solver` exercise's reference, to the same answers.

#[path = "../generator/puzzles.rs"]
mod puzzles;
#[path = "../generator/symmetry.rs"]
mod symmetry;

use std::collections::BTreeSet;

use fast_solver_driver::solves;
use fast_solver_solution::{paths, solve};
use solution_support::Random;
use solver_solution::{Limits, Outcome};

type Solutions = BTreeSet<Vec<u8>>;

/// The solutions, once each is seen to be right and to be there only once.
fn checked(found: Vec<Vec<u8>>, puzzle: &[u8]) -> Solutions {
    assert!(found.iter().all(|grid| solves(grid, puzzle)), "{puzzle:?}");
    let count = found.len();
    let solutions = Solutions::from_iter(found);
    assert_eq!(solutions.len(), count, "a repeat for {puzzle:?}");
    solutions
}

/// The one solution that Survo's algorithm finds.
fn survo(puzzle: &[u8]) -> Option<Vec<u8>> {
    let mut grid: Vec<_> = puzzle
        .chunks(puzzle.len().isqrt())
        .map(<[u8]>::to_vec)
        .collect();
    let limits = Limits {
        may_guess: true,
        max_steps: None,
    };
    let solved = solver_solution::find_clash(&grid).is_none()
        && solver_solution::solve(&mut grid, limits, &mut |_, _| {}) == Outcome::Solved;
    solved.then(|| grid.concat())
}

/// Up to `limit` solutions, on which all paths agree.
fn agreed(puzzle: &[u8], limit: usize) -> Solutions {
    let solutions = checked(solve(puzzle, limit), puzzle);
    assert!(solutions.len() <= limit);
    if let Ok(cells) = puzzle.try_into() {
        for path in [paths::packed, paths::portable] {
            assert_eq!(path(cells, limit), solve(puzzle, limit), "{puzzle:?}");
        }
        let learnt = checked(paths::learning(puzzle, limit), puzzle);
        assert_eq!(learnt.len(), solutions.len(), "{puzzle:?}");
        assert!(
            solutions.len() == limit || learnt == solutions,
            "{puzzle:?}"
        );
    }
    solutions
}

/// Like [`agreed`], and Survo's algorithm agrees too.
fn count(puzzle: &[u8], limit: usize) -> usize {
    let solutions = agreed(puzzle, limit);
    match survo(puzzle) {
        Some(grid) => assert!(
            solutions.len() == limit || solutions.contains(&grid),
            "{puzzle:?}"
        ),
        None => assert!(solutions.is_empty(), "{puzzle:?}"),
    }
    solutions.len()
}

#[test]
fn all_agree_on_puzzles_with_no_one_and_many_solutions() {
    let random = &mut Random::new(1);
    for (size, givens, rounds) in [(9, 0, 40), (9, 35, 20), (16, 115, 4), (25, 350, 2)] {
        for _ in 0..rounds {
            let puzzle = puzzles::unique(size, givens, random);
            assert_eq!(count(&puzzle, 2), 1);
            assert!(count(&puzzles::ambiguous(&puzzle, random), 50) > 1);
            assert_eq!(count(&puzzles::impossible(&puzzle, random).unwrap(), 2), 0);
            assert_eq!(count(&puzzles::clashing(&puzzle, random).unwrap(), 2), 0);
            assert_eq!(count(&puzzles::full_but_illegal(size, random), 2), 0);
        }
    }
}

#[test]
fn all_agree_that_a_puzzle_with_a_bare_top_has_one_solution() {
    let random = &mut Random::new(5);
    for _ in 0..10 {
        let puzzle = puzzles::bare_at_the_top(random);
        assert_eq!(puzzle[..9], [0; 9]);
        assert_eq!(count(&puzzle, 2), 1);
    }
}

/// The generator asks this solver what is unique, so here are puzzles that it had no say in.
#[test]
fn all_agree_on_random_grids_with_a_random_digit_changed() {
    let random = &mut Random::new(2);
    let mut answers = [0; 3];
    for round in 0..4000 {
        let mut puzzle = puzzles::solvable(9, 24 + random.below(30), random);
        puzzle[random.below(81)] = random.pick(&[0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
        let found = if round % 20 == 0 {
            count(&puzzle, 40)
        } else {
            agreed(&puzzle, 40).len()
        };
        answers[found.min(2)] += 1;
    }
    assert!(answers.iter().all(|&times| times > 200), "{answers:?}");
}

#[test]
fn the_empty_4x4_grid_has_its_288_solutions() {
    assert_eq!(agreed(&[0; 16], 1000).len(), 288);
}

#[test]
fn the_limit_is_kept() {
    for cells in [81, 256, 625] {
        for limit in 0..4 {
            assert_eq!(agreed(&vec![0; cells], limit).len(), limit);
        }
    }
}

#[test]
fn a_digit_beyond_the_grid_has_no_solution() {
    for (cells, digit) in [
        (81, 10),
        (81, 255),
        (256, 17),
        (625, 26),
        (625, 33),
        (625, 255),
    ] {
        let mut puzzle = vec![0; cells];
        puzzle[5] = digit;
        assert!(agreed(&puzzle, 2).is_empty());
    }
}

/// The rest of the grid is empty, so a clash that went unseen would leave a search without end.
#[test]
fn a_digit_any_number_of_times_in_a_block_has_no_solution() {
    for corner in [0, 3, 6, 27, 30, 33, 54, 57, 60] {
        for digit in 1..=9 {
            let mut puzzle = [0; 81];
            puzzle[corner] = digit;
            for place in [10, 20, 1, 11, 18, 2, 9, 19] {
                puzzle[corner + place] = digit;
                assert!(agreed(&puzzle, 2).is_empty());
            }
        }
    }
}

/// Thousands of solutions make the learning solver restart and forget clauses.
#[test]
fn all_list_the_same_thousands_of_solutions() {
    let random = &mut Random::new(5);
    let sparse = std::iter::repeat_with(|| puzzles::solvable(9, 26, random));
    let rich = sparse.filter(|puzzle| (4000..6000).contains(&solve(puzzle, 6000).len()));
    for puzzle in rich.take(2) {
        assert!(count(&puzzle, 6000) >= 4000);
    }
}

/// A wrong lesson would lose solutions, and different ones in each symmetry.
#[test]
fn hard_large_grids_have_as_many_solutions_in_every_symmetry() {
    let random = &mut Random::new(3);
    for _ in 0..3 {
        let puzzle = puzzles::ambiguous(&puzzles::unique(16, 0, random), random);
        let mut count = || agreed(&symmetry::shuffled(&puzzle, random), 1200).len();
        let counts = [count(), count(), count()];
        assert_eq!(counts, [counts[0]; 3], "{puzzle:?}");
    }
}

#[test]
fn large_grids_with_45_percent_given_are_solved() {
    let random = &mut Random::new(4);
    for _ in 0..5 {
        assert_eq!(agreed(&puzzles::solvable(25, 281, random), 1).len(), 1);
    }
}
