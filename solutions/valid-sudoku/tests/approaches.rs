//! The four approaches agree with each other, and with the rule.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solution_support::Random;
use valid_sudoku_solution::{Solution, unit_by_unit, with_arrays, with_bit_masks, with_sets};

fn answers(board: &[Vec<char>]) -> [bool; 5] {
    [
        unit_by_unit(board),
        with_sets(board),
        with_arrays(board),
        with_bit_masks(board),
        Solution::is_valid_sudoku(board.to_vec()),
    ]
}

fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..81).flat_map(|b| (0..b).map(move |a| (a, b)))
}

fn share_a_unit(a: usize, b: usize) -> bool {
    a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3)
}

fn board(cells: &[char]) -> Vec<Vec<char>> {
    cells.chunks(9).map(<[char]>::to_vec).collect()
}

#[test]
fn two_equal_digits_are_invalid_just_when_they_share_a_unit() {
    for ((a, b), digit) in pairs().zip(('1'..='9').cycle()) {
        let mut cells = ['.'; 81];
        (cells[a], cells[b]) = (digit, digit);
        assert_eq!(
            answers(&board(&cells)),
            [!share_a_unit(a, b); 5],
            "{a} and {b}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(36),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn all_agree_on_a_solution_with_holes_and_changes(
        seed in any::<u64>(),
        holes in vec(0..81_usize, 0..200),
        changes in vec((0..81_usize, proptest::char::range('1', '9')), 0..3),
    ) {
        let digits = Random::new(seed).full_grid(3).concat();
        let mut cells: Vec<char> = digits.iter().map(|&digit| char::from(b'0' + digit)).collect();
        for k in holes {
            cells[k] = '.';
        }
        for (k, digit) in changes {
            cells[k] = digit;
        }
        let clash = |(a, b): (usize, usize)| {
            cells[a] != '.' && cells[a] == cells[b] && share_a_unit(a, b)
        };
        prop_assert_eq!(answers(&board(&cells)), [!pairs().any(clash); 5]);
    }
}
