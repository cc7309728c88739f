//! Trials for the `generated` group, a board each. A random board is nearly always invalid in
//! several ways at once, which hides faults, so each invalid board here has its repeat planted.
//!
//! Every topic has boards of both answers, or a constant answer would pass it.

use std::process::ExitCode;

use solution_support::board::{Board, Cell, Kind, Pair, Unit, cells, shared_units};
use solution_support::{Random, Trial};

const BOX: &str = "box";
const TOPICS_OF_REPEATS: [&str; 4] = ["rows", "columns", "boxes", "several-repeats"];

fn main() -> ExitCode {
    solution_support::generate_trials(|mut request| {
        let kinds = [planted_pairs, entangled, box_borders, whole_boards, plain];
        let trials = kinds.into_iter().flat_map(|make| make(&mut request.random));
        trials.collect()
    })
}

/// One repeat in each pair of cells that share a unit, amid few or many digits that break no rule.
fn planted_pairs(random: &mut Random) -> Vec<Trial> {
    let pairs = Pair::all(random);
    let trial = |pair: Pair| {
        let filled = random.pick(&[0, 0, 10, 30, 81]);
        let (board, kind) = (pair.planted_in(random.legal_board(filled)), pair.unit.kind);
        let trial = if pair.is_in_one_unit() {
            only_in(kind, &board)
        } else {
            let (i, j) = pair.cells()[0];
            let square = Unit {
                kind: Kind::Block,
                number: i / 3 * 3 + j / 3,
            };
            square.tag(invalid("several-repeats", &board), pair.digit, BOX)
        };
        pair.unit
            .tag_contents(pair.tag(trial, BOX), &board, BOX)
            .tag_if(filled == 0, "the repeat is all that the board holds")
            .tag_if(filled == 81, "a repeat is on a nearly full board")
    };
    pairs.into_iter().map(trial).collect()
}

/// A cell that repeats two or three others, so that faults may cancel out in a wrong test.
fn entangled(random: &mut Random) -> Vec<Trial> {
    let trial = |_| {
        let (centre, digit, others) = (random.cell(), random.digit(), random.pick(&[2, 2, 3]));
        let mut peers: Vec<_> = cells().collect();
        peers.retain(|&cell| cell != centre && shared_units(cell, centre) > 0);
        random.shuffle(&mut peers);
        let mut board = Board::default();
        for &(i, j) in peers[..others].iter().chain([&centre]) {
            board[i][j] = digit;
        }
        let counts: Vec<usize> = Unit::all()
            .map(|unit| unit.digits(&board).into_iter().filter(|&d| d > 0).count())
            .filter(|&count| count > 1)
            .collect();
        invalid("several-repeats", &board)
            .tag_if(
                counts.len() > 1,
                "several rows, columns or boxes have a repeat",
            )
            .tag_if(
                !counts.contains(&2),
                "each repeat is of three or more equal digits",
            )
    };
    let mut trials: Vec<Trial> = (0..100).map(trial).collect();
    // Three alike, which share no unit but this one.
    for unit in Unit::all() {
        let (mut board, digit, within) = (Board::default(), random.digit(), random.permutation(3));
        for (i, j) in (0..3).map(|k| unit.cell(3 * k + within[k])) {
            board[i][j] = digit;
        }
        let trial = unit.tag(only_in(unit.kind, &board), digit, BOX);
        trials.push(trial.tag("each repeat is of three or more equal digits"));
    }
    trials
}

/// Valid boards with equal digits in each pair of cells that may have them.
fn box_borders(random: &mut Random) -> Vec<Trial> {
    let trial = |board: &Board| valid("box-borders", board);
    let mut trials = Vec::new();
    for _ in 0..70 {
        let (pair, tags) = random.strangers("valid", BOX);
        trials.push(trial(&with_pair(random, pair)).tags(tags));
    }
    let mut boards: Vec<Board> = Vec::new();
    for (a, b) in cells().flat_map(|b| cells().filter(move |&a| a < b).map(move |a| (a, b))) {
        let has_pair = |board: &Board| board[a.0][a.1] != 0 && board[a.0][a.1] == board[b.0][b.1];
        if shared_units(a, b) == 0 && !boards.iter().any(has_pair) {
            let start = with_pair(random, [a, b]);
            boards.push(crowded(random, start));
        }
    }
    trials.extend(
        boards
            .iter()
            .map(|board| trial(board).tag("a valid board is nearly full")),
    );
    trials
}

fn whole_boards(random: &mut Random) -> Vec<Trial> {
    let trial = |board: &Board| valid("whole-boards", board);
    let mut trials = vec![trial(&Board::default()).tag("the board is empty"); 3];
    for _ in 0..8 {
        let filled = 1 + random.below(80);
        trials.push(trial(&random.legal_board(filled)));
        trials.push(trial(&random.legal_board(81)).tag("a valid board is full"));
        let board = crowded(random, Board::default());
        trials.push(trial(&board).tag("a valid board is nearly full"));
        // Two digits change places in a row, which itself stays valid.
        let mut board = random.legal_board(81);
        let (row, columns) = (random.below(9), random.permutation(9));
        board[row].swap(columns[0], columns[1]);
        trials.push(invalid("whole-boards", &board).tag("a full board has repeats"));
    }
    trials
}

/// Boards that any attempt gets right, with the answer that each topic otherwise lacks.
fn plain(random: &mut Random) -> Vec<Trial> {
    let mut trials = Vec::new();
    for _ in 0..4 {
        for topic in TOPICS_OF_REPEATS {
            let mut board = Board::default();
            for digit in random.digits() {
                let (i, j) = random.cell();
                board[i][j] = digit;
            }
            trials.push(valid(topic, &board).tag("no digit stands twice on the board"));
        }
        let board = [(); 9].map(|()| [(); 9].map(|()| random.digit()));
        trials.push(invalid("box-borders", &board).tag("a full board has repeats"));
    }
    trials
}

fn valid(topic: &str, board: &Board) -> Trial {
    Trial::new(topic, text(board))
        .tag("the board is valid")
        .tag_if(*board != Board::default(), "a valid board has a digit")
}

fn invalid(topic: &str, board: &Board) -> Trial {
    Trial::new(topic, text(board)).tag("a digit repeats")
}

fn only_in(kind: Kind, board: &Board) -> Trial {
    let trial = invalid(TOPICS_OF_REPEATS[kind as usize], board);
    trial.tag(format!("the repeat is only in a {}", kind.word(BOX)))
}

fn with_pair(random: &mut Random, [a, b]: [Cell; 2]) -> Board {
    let (mut board, digit) = (Board::default(), random.digit());
    (board[a.0][a.1], board[b.0][b.1]) = (digit, digit);
    board
}

/// Adds digits until none fits. The board stays valid, but it is seldom solvable.
fn crowded(random: &mut Random, mut board: Board) -> Board {
    for (i, j) in random.permutation(81).into_iter().map(|k| (k / 9, k % 9)) {
        if board[i][j] == 0 {
            let mut fitting = random.digits().to_vec();
            for (k, l) in cells().filter(|&other| shared_units((i, j), other) > 0) {
                fitting.retain(|&digit| digit != board[k][l]);
            }
            board[i][j] = fitting.pop().unwrap_or(0);
        }
    }
    board
}

fn text(board: &Board) -> String {
    const CELLS: [&str; 10] = [".", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
    let row = |row: [u8; 9]| {
        let cells = row.map(|digit| CELLS[usize::from(digit)]);
        format!("[\"{}\"]", cells.join("\",\""))
    };
    format!("[{}]\n", board.map(row).join(",\n "))
}
