//! What the generated cases promise to cover, for any seed.

use std::collections::BTreeSet;
use std::process::Command;

#[test]
fn every_pair_of_peers_and_every_digit_of_every_unit_is_a_lone_repeat() {
    for seed in ["1", "2"] {
        let output = Command::new(env!("CARGO_BIN_EXE_sudoku-generator"))
            .args([seed, "2"])
            .output()
            .unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let (mut pairs, mut digits) = (BTreeSet::new(), BTreeSet::new());
        let lines: Vec<&str> = text.lines().collect();
        for trial in lines.split_inclusive(|line| line.starts_with("%%")) {
            let (labels, script) = trial.split_last().unwrap();
            if !labels.contains("| a digit repeats |") {
                continue;
            }
            let words: Vec<&str> = script.iter().flat_map(|line| line.split(' ')).collect();
            let ["set", top, left, digit, "set", row, column, same, "check"] = words[..] else {
                continue;
            };
            assert_eq!(digit, same);
            let [top, left, row, column] =
                [top, left, row, column].map(|word| word.parse::<usize>().unwrap());
            let unit = match (top == row, left == column) {
                (true, _) => row,
                (_, true) => 9 + column,
                _ => 18 + row / 3 * 3 + column / 3,
            };
            pairs.insert(BTreeSet::from([(top, left), (row, column)]));
            digits.insert((unit, digit));
        }
        // Each of the 81 cells has 20 peers.
        assert_eq!((pairs.len(), digits.len()), (81 * 20 / 2, 27 * 9));
    }
}
