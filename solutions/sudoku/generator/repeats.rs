//! Trials of `check`. Random boards miss many faults, so repeats are planted.

use solution_support::board::{Board, Cell, KINDS, Kind, Pair, Unit, cells, shared_units};
use solution_support::{Random, Trial};

use crate::script::{rows, set};

const BLOCK: &str = "block";

fn topic(kind: Kind) -> String {
    format!("{}s", kind.word(BLOCK))
}

fn checked(topic: &str, board: &Board) -> Trial {
    Trial::new(topic, rows(board) + "check\n")
}

/// A check of `board`, on which `unit` has the repeat that is to be named.
fn faulty(topic: &str, board: &Board, unit: Unit) -> Trial {
    let trial = unit.tag(checked(topic, board), unit.repeats(board)[0], BLOCK);
    unit.tag_contents(trial, board, BLOCK)
}

/// One repeat in each pair of cells that share a unit, and some of them again amid other digits.
pub fn lone_pairs(random: &mut Random) -> Vec<Trial> {
    let mut trials = Vec::new();
    for pair in Pair::all(random) {
        let (mut cells, mut board) = (pair.cells(), pair.planted_in(Board::default()));
        random.shuffle(&mut cells);
        let script = set(cells[0], pair.digit) + &set(cells[1], pair.digit) + "check\n";
        trials.push(pair_trial(pair, &board, script));
        if random.one_in(6) {
            add_other_digits(random, &mut board, &[pair.unit]);
            trials.push(pair_trial(pair, &board, rows(&board) + "check\n"));
        } else if random.one_in(20) {
            trials.push(on_a_full_board(pair, random));
        }
    }
    trials
}

/// Two 1s in the first unit of a nearly full board. Wrong work often names just those by luck, which
/// refutes a condition that is too wide.
pub fn first_of_all(random: &mut Random) -> Vec<Trial> {
    let trial = |kind| {
        let (unit, places, digit) = (Unit { kind, number: 0 }, [0, 4], 1);
        let pair = Pair {
            unit,
            places,
            digit,
        };
        on_a_full_board(pair, random)
    };
    KINDS.map(trial).into()
}

fn on_a_full_board(pair: Pair, random: &mut Random) -> Trial {
    let board = pair.planted_in(random.legal_board(81));
    pair_trial(pair, &board, rows(&board) + "check\n").tag("a repeat is on a nearly full board")
}

/// `script` makes and checks `board`, whose only repeat is `pair`.
fn pair_trial(pair: Pair, board: &Board, script: String) -> Trial {
    let (kind, is_in_two) = (pair.unit.kind, !pair.is_in_one_unit());
    let own_topic = topic(kind);
    let trial = Trial::new(if is_in_two { "order" } else { &own_topic }, script);
    let trial = pair.unit.tag_contents(pair.tag(trial, BLOCK), board, BLOCK);
    trial.tag_if(is_in_two, both(kind, Kind::Block))
}

/// One digit in three or more cells of a unit.
pub fn many_alike(random: &mut Random) -> Vec<Trial> {
    let mut trials = Vec::new();
    for kind in KINDS {
        for copies in [3, 3, 3, 4, 5, 6, 7, 8, 9] {
            // A fourth in a block would repeat in a row.
            let copies = if kind == Kind::Block { 3 } else { copies };
            let (unit, digit) = (any_unit(random, kind), random.digit());
            let mut board = Board::default();
            plant(random, &mut board, unit, digit, copies);
            if random.one_in(2) {
                add_other_digits(random, &mut board, &[unit]);
            }
            trials.push(faulty(&topic(kind), &board, unit));
        }
    }
    trials
}

/// Repeats of several digits in one unit, to test which digit is named.
pub fn several_digits(random: &mut Random) -> Vec<Trial> {
    let mut trials = Vec::new();
    for unit in Unit::all().flat_map(|unit| [unit; 4]) {
        let count = random.pick(&[2, 2, 3]);
        let board = board_with(random, &vec![unit; count], &[2, 2, 2, 3]);
        let (digits, repeated) = (unit.digits(&board), unit.repeats(&board));
        // Where a digit stands for the first time, and for the second.
        let place = |digit: u8, time: usize| (0..9).filter(|&k| digits[k] == digit).nth(time);
        let leads = |time| {
            repeated[1..]
                .iter()
                .all(|&d| place(repeated[0], time) < place(d, time))
        };
        let is_outnumbered =
            repeated[1..].iter().any(|&d| place(d, 2).is_some()) && place(repeated[0], 2).is_none();
        let trial = faulty("smallest-digit", &board, unit)
            .tag("several digits repeat in one row, column or block")
            .tag_if(
                count == 3,
                "three digits repeat in one row, column or block",
            )
            .tag_if(
                !leads(0),
                "a larger repeated digit stands before the smallest",
            )
            .tag_if(
                !leads(1),
                "a larger digit comes twice before the smallest does",
            )
            .tag_if(
                leads(0) && leads(1),
                "the smallest of several repeats comes first",
            )
            .tag_if(
                is_outnumbered,
                "a larger digit stands more often than the smallest",
            );
        trials.push(trial);
    }
    trials
}

/// A repeat in each of two units, to test which unit is named.
pub fn several_units(random: &mut Random) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (index, &kind) in KINDS.iter().enumerate() {
        for &later_kind in &KINDS[index..] {
            for (number, later) in (0..9).flat_map(|b| (0..b).map(move |a| (a, b))) {
                let swap = kind != later_kind && random.one_in(2);
                let (number, later) = if swap {
                    (later, number)
                } else {
                    (number, later)
                };
                let later = Unit {
                    kind: later_kind,
                    number: later,
                };
                trials.push(two_units(random, Unit { kind, number }, later));
            }
        }
    }
    for _ in 0..9 {
        let units = KINDS.map(|kind| any_unit(random, kind));
        let trial = faulty("order", &board_with(random, &units, &[2]), units[0]);
        trials.push(trial.tag("a row, a column and a block all have repeats"));
    }
    trials
}

fn two_units(random: &mut Random, first: Unit, later: Unit) -> Trial {
    let board = board_with(random, &[first, later], &[2, 2, 2, 2, 3]);
    let [digit, other] = [first, later].map(|unit| unit.repeats(&board)[0]);
    let cells_of = |unit: Unit, digit: u8| -> Vec<Cell> {
        let cells = (0..9).map(|place| unit.cell(place));
        cells.filter(|&(i, j)| board[i][j] == digit).collect()
    };
    let (own_cells, other_cells) = (cells_of(first, digit), cells_of(later, other));
    let [word, later_word] = [first, later].map(|unit| unit.kind.word(BLOCK));
    let is_alike = first.kind == later.kind;
    let topic = if is_alike { "first-unit" } else { "order" };
    let is_further_left = first.kind == Kind::Block && later.number % 3 < first.number % 3;
    faulty(topic, &board, first)
        .tag("two rows, columns or blocks have repeats")
        .tag(both(first.kind, later.kind))
        .tag_if(
            other < digit,
            "the repeat that is not to be named has the smaller digit",
        )
        .tag_if(
            other_cells.first() < own_cells.first(),
            "the repeat that is not to be named starts first in reading order",
        )
        .tag_if(
            other_cells[1] < own_cells[1],
            "the repeat that is not to be named has its second digit first in reading order",
        )
        .tag_if(
            is_further_left,
            "the later of two faulty blocks lies further left",
        )
        .tag_if(
            later.number < first.number,
            format!("a {later_word} with a repeat has a lower number than the first such {word}"),
        )
}

fn both(kind: Kind, later: Kind) -> String {
    match [kind, later].map(|kind| kind.word(BLOCK)) {
        [word, _] if kind == later => format!("two {word}s have repeats"),
        [word, other] => format!("both a {word} and a {other} have a repeat"),
    }
}

/// Boards that tempt a false alarm.
pub fn legal_boards(random: &mut Random) -> Vec<Trial> {
    let trial = |board: &Board| checked("legal-boards", board).tag("a legal board is checked");
    let mut trials = vec![trial(&Board::default()).tag("an empty board is checked"); 3];
    for filled in [1, 1, 1, 10, 20, 40, 60, 80, 81, 81, 81, 81, 81, 81] {
        let own = trial(&random.legal_board(filled))
            .tag_if(filled == 81, "a legal board that is checked is full");
        trials.push(own.tag_if(filled == 1, "the board that is checked has one digit"));
    }
    for _ in 0..60 {
        let ((cells, tags), mut board) = (random.strangers("legal", BLOCK), Board::default());
        let digit = random.digit();
        for (i, j) in cells {
            board[i][j] = digit;
        }
        trials.push(trial(&board).tags(tags));
    }
    trials
}

fn any_unit(random: &mut Random, kind: Kind) -> Unit {
    let number = random.below(9);
    Unit { kind, number }
}

/// A board on which each of `units` repeats a digit of its own, and no other unit repeats any. Half
/// of these boards have other digits too.
fn board_with(random: &mut Random, units: &[Unit], copies: &[usize]) -> Board {
    loop {
        let mut board = Board::default();
        for (&unit, digit) in units.iter().zip(random.digits()) {
            let copies = random.pick(copies);
            plant(random, &mut board, unit, digit, copies);
        }
        let wanted = |unit: Unit| units.iter().filter(|&&own| own == unit).count();
        if Unit::all().all(|unit| unit.repeats(&board).len() == wanted(unit)) {
            if random.one_in(2) {
                add_other_digits(random, &mut board, units);
            }
            return board;
        }
    }
}

/// Fills some or all of the empty cells of `units`, and makes no new repeat. Without such digits the
/// trials of a tag would all be alike, and a condition could hold of them and not of real boards.
fn add_other_digits(random: &mut Random, board: &mut Board, units: &[Unit]) {
    for unit in units {
        let count = random.pick(&[2, 4, 6, 9]);
        for place in random.permutation(9).into_iter().take(count) {
            let (i, j) = unit.cell(place);
            let peers = cells().filter(|&cell| shared_units(cell, (i, j)) > 0);
            let taken: Vec<u8> = peers.map(|(k, l)| board[k][l]).collect();
            let free = random.digits().into_iter().find(|d| !taken.contains(d));
            if board[i][j] == 0 {
                board[i][j] = free.unwrap_or(0);
            }
        }
    }
}

/// Puts up to `copies` of `digit` in empty cells of `unit`, as far apart as they can be.
fn plant(random: &mut Random, board: &mut Board, unit: Unit, digit: u8, copies: usize) {
    let (across, down) = (random.permutation(3), random.permutation(3));
    for k in 0..copies {
        // The first three copies share no other unit, so they make no second repeat.
        let place = down[k % 3] * 3 + across[(k + k / 3) % 3];
        let place = match unit.kind {
            Kind::Row | Kind::Column if copies <= 3 => place / 3 * 3 + random.below(3),
            _ => place,
        };
        let (i, j) = unit.cell(place);
        if board[i][j] == 0 {
            board[i][j] = digit;
        }
    }
}
