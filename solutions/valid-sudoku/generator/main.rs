//! Boards for the `generated` group. A random board is nearly always invalid in several ways at
//! once, which hides faults, so each invalid board here has its repeat planted.

use std::process::ExitCode;

use solution_support::{Random, Request};

/// The cells in reading order. 0 is an empty cell.
type Board = [u8; 81];

fn main() -> ExitCode {
    solution_support::generate(|request| {
        let Request {
            mut random, count, ..
        } = request;
        let mut boards = planted_pairs(&mut random);
        boards.extend((0..200).map(|_| entangled(&mut random)));
        boards.extend(valid_boards(&mut random));
        random.shuffle(&mut boards);
        let mut inputs = vec![Vec::new(); count];
        for (board, turn) in boards.iter().zip((0..count).cycle()) {
            inputs[turn].push(text(board));
        }
        inputs.iter().map(|boards| boards.join("\n")).collect()
    })
}

fn share_a_unit(a: usize, b: usize) -> bool {
    let box_of = |k: usize| (k / 27, k % 9 / 3);
    a / 9 == b / 9 || a % 9 == b % 9 || box_of(a) == box_of(b)
}

/// One repeat in each pair of cells that share a unit, amid few or many digits that are in order.
fn planted_pairs(random: &mut Random) -> Vec<Board> {
    let pairs = (0..81).flat_map(|b| (0..b).map(move |a| (a, b)));
    let plant = |(a, b): (usize, usize)| {
        let filled = random.pick(&[0, 0, 10, 30, 81]);
        let mut board = solvable(random, filled);
        let digit = random_digit(random);
        for (k, cell) in board.iter_mut().enumerate() {
            if k == a || k == b {
                *cell = digit;
            } else if *cell == digit && (share_a_unit(k, a) || share_a_unit(k, b)) {
                *cell = 0;
            }
        }
        board
    };
    pairs
        .filter(|&(a, b)| share_a_unit(a, b))
        .map(plant)
        .collect()
}

/// A cell that repeats two or three others, so that faults may cancel out in a wrong test.
fn entangled(random: &mut Random) -> Board {
    let (centre, digit) = (random.below(81), random_digit(random));
    let mut peers = random.permutation(81);
    peers.retain(|&k| k != centre && share_a_unit(k, centre));
    let mut board = [0; 81];
    for &k in peers.iter().take(random.pick(&[2, 2, 3])).chain([&centre]) {
        board[k] = digit;
    }
    board
}

/// Boards that tempt a false alarm, with equal digits in each pair of cells that may have them.
fn valid_boards(random: &mut Random) -> Vec<Board> {
    let mut boards = vec![[0; 81]];
    for _ in 0..20 {
        let filled = random.below(81);
        boards.extend([solvable(random, filled), solvable(random, 81)]);
        boards.push(crowded(random, [0; 81]));
    }
    for (a, b) in (0..81).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let has_pair = |board: &Board| board[a] != 0 && board[a] == board[b];
        if !share_a_unit(a, b) && !boards.iter().any(has_pair) {
            let mut board = [0; 81];
            let digit = random_digit(random);
            (board[a], board[b]) = (digit, digit);
            boards.push(crowded(random, board));
        }
    }
    boards
}

fn solvable(random: &mut Random, filled: usize) -> Board {
    let grid = random.full_grid(3).concat();
    let mut board = [0; 81];
    for k in random.permutation(81).into_iter().take(filled) {
        board[k] = grid[k];
    }
    board
}

/// Adds digits until none fits. The board stays valid, but it is seldom solvable.
fn crowded(random: &mut Random, mut board: Board) -> Board {
    for k in random.permutation(81) {
        if board[k] == 0 {
            let mut fitting: Vec<u8> = (1..=9).collect();
            for other in (0..81).filter(|&other| share_a_unit(k, other)) {
                fitting.retain(|&digit| digit != board[other]);
            }
            random.shuffle(&mut fitting);
            board[k] = fitting.pop().unwrap_or(0);
        }
    }
    board
}

fn random_digit(random: &mut Random) -> u8 {
    random.pick(&[1, 2, 3, 4, 5, 6, 7, 8, 9])
}

fn text(board: &Board) -> String {
    const CELLS: [&str; 10] = [".", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
    let row = |row: &[u8]| {
        let cells: Vec<&str> = row.iter().map(|&digit| CELLS[usize::from(digit)]).collect();
        format!("[\"{}\"]", cells.join("\",\""))
    };
    let rows: Vec<String> = board.chunks(9).map(row).collect();
    format!("[{}]\n", rows.join(",\n "))
}
