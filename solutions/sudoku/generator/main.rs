//! Scripts for the `generated` group. Random boards miss many faults, so repeats are planted.

use std::fmt::Write;
use std::process::ExitCode;

use solution_support::{Random, Request};

type Cell = (usize, usize);
type Unit = [Cell; 9];
/// 0 is an empty cell.
type Board = [[u8; 9]; 9];

/// Next to the legal range, far from it, and those that wrap into it when cast or multiplied.
const ILLEGAL_INDICES: [i32; 16] = [
    -1,
    -2,
    -8,
    -9,
    -256,
    9,
    10,
    11,
    17,
    80,
    81,
    256,
    65_536,
    1 << 30,
    i32::MAX,
    i32::MIN,
];
/// Other scripts' digits, other white space, and those that become legal when cast to a byte.
/// All fit in 16 bits, as Java's `char` must.
const ILLEGAL_BEYOND_ASCII: &str = "\t\u{a0}\u{2003}\u{3000}ä½²٣５①ıĹĠ";
/// Legal to one who mixes up a digit with its character, or keeps 0 for an empty cell.
const ILLEGAL_CONTROLS: &str = "\0\u{1}\u{5}\u{7f}";

fn main() -> ExitCode {
    solution_support::generate(|request| {
        let Request {
            mut random, count, ..
        } = request;
        // Dealt in turn, so that every input holds every kind of script.
        let mut inputs = vec![Vec::new(); count];
        for (script, turn) in scripts(&mut random).into_iter().zip((0..count).cycle()) {
            inputs[turn].push(format!("new\n{script}"));
        }
        inputs.iter().map(|scripts| scripts.join("\n")).collect()
    })
}

fn scripts(random: &mut Random) -> Vec<String> {
    let mut scripts = planted_pairs(random);
    scripts.extend(many_alike(random));
    scripts.extend(illegal_cells(random));
    scripts.extend(illegal_characters(random));
    for _ in 0..60 {
        for kind in units().chunks(9) {
            scripts.push(several_faults(random, kind));
        }
        scripts.push(several_faults(random, &units()));
    }
    for _ in 0..20 {
        scripts.push(nearly_full(random));
        scripts.push(call_sequence(random));
    }
    scripts
}

/// The nine rows, then the columns, then the blocks.
fn units() -> [Unit; 27] {
    std::array::from_fn(|unit| {
        let n = unit % 9;
        std::array::from_fn(|k| match unit / 9 {
            0 => (n, k),
            1 => (k, n),
            _ => (n / 3 * 3 + k / 3, n % 3 * 3 + k % 3),
        })
    })
}

/// A lone repeat in each pair of cells that share a unit, with every digit in every unit.
fn planted_pairs(random: &mut Random) -> Vec<String> {
    let mut scripts = Vec::new();
    for (number, unit) in units().iter().enumerate() {
        let mut pairs: Vec<(Cell, Cell)> = (0..9)
            .flat_map(|b| (0..b).map(move |a| (unit[a], unit[b])))
            // A block's pairs in one line have come up with the rows and columns.
            .filter(|(a, b)| number < 18 || (a.0 != b.0 && a.1 != b.1))
            .collect();
        random.shuffle(&mut pairs);
        for ((a, b), digit) in pairs.into_iter().zip((1..=9).cycle()) {
            let (a, b) = if random.one_in(2) { (a, b) } else { (b, a) };
            scripts.push(set(a, digit) + &set(b, digit) + "check\n");
        }
    }
    scripts
}

/// One digit in three to nine cells of a row, and of a column.
fn many_alike(random: &mut Random) -> Vec<String> {
    let mut scripts = Vec::new();
    for lines in units()[..18].chunks(9) {
        for copies in 3..=9 {
            let (line, digit) = (random.pick(lines), random_digit(random));
            let cells = random.permutation(9).into_iter().take(copies);
            scripts.push(cells.map(|k| set(line[k], digit)).collect::<String>() + "check\n");
        }
    }
    scripts
}

/// Repeats of several digits in several of `units`, to test which one is named.
fn several_faults(random: &mut Random, units: &[Unit]) -> String {
    let mut board = Board::default();
    for _ in 0..=random.below(3) {
        let unit = random.pick(units);
        for _ in 0..=random.below(3) {
            let digit = random_digit(random);
            let mut planted: Vec<Cell> = Vec::new();
            let copies = random.pick(&[2, 2, 2, 3]);
            for (i, j) in random.permutation(9).into_iter().map(|k| unit[k]) {
                // A repeat that also lies in an earlier kind of unit would hide this one.
                let is_block = unit[0].0 != unit[8].0 && unit[0].1 != unit[8].1;
                let in_line = planted.iter().any(|&(a, b)| a == i || b == j);
                if board[i][j] == 0 && planted.len() < copies && !(is_block && in_line) {
                    board[i][j] = digit;
                    planted.push((i, j));
                }
            }
        }
    }
    rows(&board) + "check\n"
}

/// A legal board, full or nearly so, which then has single cells changed and put back.
fn nearly_full(random: &mut Random) -> String {
    let grid = random.full_grid(3);
    let mut board = Board::default();
    let holes = random.pick(&[0, 0, 1, 10, 40]);
    for k in random.permutation(81).into_iter().skip(holes) {
        board[k / 9][k % 9] = grid[k / 9][k % 9];
    }
    let mut script = rows(&board) + "check\nprint\n";
    for _ in 0..3 {
        let (i, j) = random_cell(random);
        script += &(set((i, j), random_digit(random)) + "check\n");
        script += &(set((i, j), grid[i][j]) + "check\n");
    }
    script
}

/// Calls of every kind on a few cells, so that they overwrite, erase and repeat each other.
fn call_sequence(random: &mut Random) -> String {
    let unit = random.pick(&units());
    let cells = [(); 4].map(|()| random.pick(&unit));
    let digits = [(); 2].map(|()| random_digit(random));
    let mut script = String::new();
    for _ in 0..24 {
        let cell = random.pick(&cells);
        script += &match random.below(8) {
            0 => set(cell, "' '"),
            1 => set(cell, random.pick(&['0', 'x', '.'])),
            2 | 3 => "check\n".to_owned(),
            _ => set(cell, random.pick(&digits)),
        };
    }
    script + "print\ncheck\nprint\n"
}

fn illegal_cells(random: &mut Random) -> Vec<String> {
    let script = |illegal: i32| {
        let mut script = String::new();
        for legal in [0, 1 + random.below(7), 8] {
            let c = random.pick(&["1", "5", "9", "' '", "x"]);
            let _ = writeln!(
                script,
                "set {illegal} {legal} {c}\nset {legal} {illegal} {c}"
            );
        }
        let other = random.pick(&ILLEGAL_INDICES);
        script + &format!("set {illegal} {other} 1\nprint\n")
    };
    ILLEGAL_INDICES.map(script).into()
}

/// Each illegal character, aimed at a filled cell and at an empty one.
fn illegal_characters(random: &mut Random) -> Vec<String> {
    let mut characters: Vec<char> = ('!'..='~')
        .filter(|c| !matches!(c, '1'..='9'))
        .chain(ILLEGAL_BEYOND_ASCII.chars())
        .chain(ILLEGAL_CONTROLS.chars())
        .collect();
    random.shuffle(&mut characters);
    let script = |characters: &[char]| {
        let mut script = String::new();
        for c in characters {
            let (filled, quoted) = (random_cell(random), format!("'{c}'"));
            script += &set(filled, random_digit(random));
            script += &(set(filled, &quoted) + &set(random_cell(random), &quoted));
        }
        script + "print\n"
    };
    characters.chunks(5).map(script).collect()
}

fn random_cell(random: &mut Random) -> Cell {
    (random.below(9), random.below(9))
}

fn random_digit(random: &mut Random) -> u8 {
    random.pick(&[1, 2, 3, 4, 5, 6, 7, 8, 9])
}

fn set((i, j): Cell, c: impl std::fmt::Display) -> String {
    format!("set {i} {j} {c}\n")
}

fn rows(board: &Board) -> String {
    let mut script = String::new();
    for (i, row) in board.iter().enumerate().filter(|(_, row)| **row != [0; 9]) {
        let word: String = row.iter().map(|&digit| char::from(b'0' + digit)).collect();
        let _ = writeln!(script, "row {i} {}", word.replace('0', "."));
    }
    script
}
