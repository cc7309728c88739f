//! Trials of `set` and `print`.

use solution_support::board::{Board, Cell, cells};
use solution_support::{Random, Trial};

use crate::script::{rows, set};

/// Next to the legal range, far from it, and those that wrap into it when cast or multiplied.
const NEGATIVE: [i32; 8] = [-1, -1, -2, -8, -9, -256, -65_536, i32::MIN];
const LARGE: [i32; 11] = [9, 9, 10, 11, 17, 80, 81, 256, 65_536, 1 << 30, i32::MAX];
/// Other scripts' digits, other white space, and those that become legal when cast to a byte.
/// All fit in 16 bits, as Java's `char` must.
const BEYOND_ASCII: &str = "\u{a0}\u{2003}\u{3000}ä½²٣５①ıĹĠ";
/// Work accepts these if it mixes up a digit with its character, or keeps 0 for an empty cell.
const CONTROLS: &str = "\t\0\u{1}\u{5}\u{7f}";

const PRINTED: &str = "the board is printed";
const PRINTED_TWICE: &str = "the board is printed twice";
const DIGIT_PRINTED: &str = "a digit is printed";
const PRINTED_AFTER_REFUSAL: &str = "the board is printed after a refused call";

pub fn printing(random: &mut Random) -> Vec<Trial> {
    let trial = |script: String| Trial::new("print", script + "print\n").tag(PRINTED);
    let mut trials = vec![trial(String::new()).tag("an empty board is printed"); 3];
    trials.push(trial("print\n".to_owned()).tag(PRINTED_TWICE));
    let digits = random.digits();
    for (i, j) in cells() {
        let digit = digits[(i * 4 + j) % 9];
        let one = trial(set((i, j), digit))
            .tag(DIGIT_PRINTED)
            .tag(format!("the digit to print is {digit}"))
            .tag(format!("the digit to print is in row {i}"))
            .tag(format!("the digit to print is in column {j}"));
        trials.push(one.tag_if(i != j, "the digit to print is off the diagonal"));
    }
    for filled in [20, 40, 60, 81, 81, 81] {
        let many = trial(rows(&random.legal_board(filled))).tag(DIGIT_PRINTED);
        trials.push(many.tag_if(filled == 81, "a full board is printed"));
    }
    for places in [[(0, 0), (0, 5)], [(1, 2), (7, 2)], [(3, 3), (4, 4)]] {
        let board: Board = [(); 9].map(|()| [(); 9].map(|()| random.digit()));
        let digit = random.digit();
        for script in [rows(&board), set(places[0], digit) + &set(places[1], digit)] {
            trials.push(
                trial(script)
                    .tag(DIGIT_PRINTED)
                    .tag("a board with repeats is printed"),
            );
        }
        let once = set(random.cell(), random.digit()) + "print\n";
        trials.push(
            trial(once + &set(random.cell(), 5))
                .tag(DIGIT_PRINTED)
                .tag(PRINTED_TWICE),
        );
    }
    trials
}

pub fn illegal_cells(random: &mut Random) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (topic, indices) in [
        ("negative-indices", &NEGATIVE[..]),
        ("large-indices", &LARGE),
    ] {
        for &index in indices {
            let middle = random.pick(&[1, 2, 3, 4, 5, 6, 7]);
            let sides = |legal| [(index, legal), (legal, index)];
            for cell in [0, middle, 8]
                .into_iter()
                .flat_map(sides)
                .chain([(index, index)])
            {
                let c = random.pick(&["1", "5", "9", "' '"]);
                trials.push(illegal_cell(Trial::new(topic, set(cell, c)), cell));
            }
            let cell = random.pick(&sides(middle));
            let both = illegal_cell(Trial::new(topic, set(cell, 'x')), cell);
            trials.push(both.tag("both the cell and the character are illegal"));
            // With one index too low and one too high, work that tests only one bound still passes.
            let opposite = if index < 0 { 10 } else { -2 };
            let cell = random.pick(&sides(opposite));
            trials.push(illegal_cell(Trial::new(topic, set(cell, 5)), cell));
            for cell in sides(middle) {
                let script = set(cell, random.digit()) + "print\n";
                let refused = illegal_cell(Trial::new("refusals", script), cell);
                trials.push(refused.tag(PRINTED).tag(PRINTED_AFTER_REFUSAL));
            }
        }
    }
    // No call with an illegal cell may erase a legal one. One drawing checks all of these calls.
    let mut script = rows(&random.legal_board(81));
    for index in NEGATIVE.into_iter().chain(LARGE) {
        script += &(set((index, 4), "' '") + &set((4, index), "' '"));
    }
    trials.push(Trial::new("refusals", script + "print\n"));
    trials
}

fn illegal_cell(mut trial: Trial, (i, j): (i32, i32)) -> Trial {
    let is_legal = |index| (0..9).contains(&index);
    for (own, index, other) in [("the row", i, j), ("the column", j, i)] {
        if is_legal(index) {
            continue;
        }
        for name in ["an index", own] {
            trial = trial
                .tag_if(index < 0, format!("{name} is negative"))
                .tag_if(index < -1, format!("{name} is below -1"))
                .tag_if(index > 8, format!("{name} is above 8"))
                .tag_if(index > 9, format!("{name} is above 9"))
                .tag(format!("{name} is {index}"))
                .tag(format!("{name} is illegal"));
        }
        trial = trial
            .tag_if(is_legal(other), format!("only {own} is illegal"))
            .tag_if(is_legal(other), "only one index is illegal")
            .tag_if(!is_legal(other), "both indices are illegal");
    }
    let wraps = |index| is_legal(index) || index % 256 == 0;
    trial
        .tag_if(
            wraps(i) && wraps(j),
            "the cell is illegal only by a multiple of 256",
        )
        .tag_if(
            (0..81).contains(&(9 * i64::from(i) + i64::from(j))),
            "the cell is illegal, though 9 × row + column is from 0 to 80",
        )
}

pub fn illegal_characters(random: &mut Random) -> Vec<Trial> {
    let printable = ('!'..='~').filter(|c| !matches!(c, '1'..='9'));
    let others = BEYOND_ASCII.chars().chain(CONTROLS.chars());
    let all: Vec<char> = printable.chain(others).collect();
    let mut trials = Vec::new();
    // A condition needs two trials of a character. '0' and '%' are the commonest mistakes.
    for c in [&all[..], &all, &['0', '0', '%', '%']].concat() {
        let cell = random.cell();
        let trial = Trial::new("characters", set(cell, quoted(c)));
        trials.push(illegal_character(trial, cell, c));
    }
    let mut sample = vec!['0', 'x', '.'];
    sample.extend([(); 5].map(|()| random.pick(&all)));
    for c in sample {
        let cell = random.cell();
        let filling = [
            (set(cell, random.digit()), "a filled"),
            (String::new(), "an empty"),
        ];
        for (before, which) in filling {
            let trial = Trial::new("refusals", before + &set(cell, quoted(c)) + "print\n");
            let aimed = format!("an illegal character is aimed at {which} cell");
            let trial = illegal_character(trial, cell, c)
                .tag(aimed)
                .tag_if(which == "a filled", DIGIT_PRINTED);
            trials.push(trial.tag(PRINTED).tag(PRINTED_AFTER_REFUSAL));
        }
    }
    // No illegal character may change the cell. One drawing checks all of these calls.
    let (cell, digit) = (random.cell(), random.digit());
    let refused: String = all.iter().map(|&c| set(cell, quoted(c))).collect();
    trials.push(Trial::new(
        "refusals",
        set(cell, digit) + &refused + "print\n",
    ));
    trials
}

fn quoted(c: char) -> String {
    if c.is_whitespace() || c.is_control() {
        format!("'{c}'")
    } else {
        c.to_string()
    }
}

fn illegal_character(trial: Trial, (i, j): Cell, c: char) -> Trial {
    let name = if c.is_whitespace() || c.is_control() {
        format!("U+{:04X}", u32::from(c))
    } else {
        format!("'{c}'")
    };
    let ends_as_legal = matches!(u32::from(c).to_le_bytes()[0], b' ' | b'1'..=b'9');
    let kinds = [
        (true, "an illegal character"),
        (true, name.as_str()),
        (c.is_ascii_alphabetic(), "a letter from A to Z"),
        (c.is_ascii_lowercase(), "a small letter from a to z"),
        (c.is_ascii_uppercase(), "a capital letter from A to Z"),
        (c.is_ascii_punctuation(), "a punctuation mark of ASCII"),
        (c.is_whitespace(), "white space other than ' '"),
        (c.is_control(), "a control character"),
        (c.is_numeric() && c != '0', "a numeral beyond ASCII"),
        (!c.is_ascii(), "a character beyond ASCII"),
        (ends_as_legal, "a character whose low byte alone is legal"),
        (c < '1', "an illegal character below '1'"),
        (c > '9', "a character above '9'"),
    ];
    let holding = kinds.into_iter().filter(|(holds, _)| *holds);
    trial
        .tags(holding.map(|(_, kind)| format!("a legal cell is set to {kind}")))
        .tag_if(
            i != j,
            "an illegal character is aimed at a cell off the diagonal",
        )
}

/// These look at the board through `check`, with a repeat that is in a row and in a block, so that
/// a defect in one of the two is not taken for one in `set`.
pub fn storing(random: &mut Random) -> Vec<Trial> {
    const ERASED: &str = "a space is set in a filled cell";
    const OVERWRITTEN: &str = "a filled cell is set to another digit";
    let mut trials = Vec::new();
    for round in 0..18 {
        let (a, b) = neighbours(random, round % 9);
        let (digit, other) = random.pick(&[(2, 3), (4, 7), (5, 2), (6, 8), (7, 4), (8, 5)]);
        let (first, repeat) = (set(a, digit), set(a, digit) + &set(b, digit));
        let mut add = |script: String, last: &str, tag: &str| {
            let trial = Trial::new("storing", script + last).tag(tag);
            let is_space = tag.starts_with("a space");
            let trial = trial.tag_if(last.contains("print"), PRINTED);
            trials.push(trial.tag_if(is_space, "a space is set"));
        };
        add(repeat.clone() + &set(b, "' '"), "check\n", ERASED);
        add(repeat.clone() + &set(b, other), "check\n", OVERWRITTEN);
        add(
            first.clone() + &set(b, other) + &set(b, digit),
            "check\n",
            OVERWRITTEN,
        );
        if round % 3 > 0 {
            continue;
        }
        add(first.clone() + &set(a, "' '"), "print\n", ERASED);
        add(
            first.clone() + &set(b, "' '"),
            "check\n",
            "a space is set in an empty cell",
        );
        add(
            first.repeat(2),
            "check\n",
            "a cell is set to the digit that it holds",
        );
        add(
            repeat.clone(),
            "check\ncheck\n",
            "a repeat in a row and a block is checked twice",
        );
        add(
            repeat.clone() + &set(b, digit),
            "check\n",
            "a digit that repeats in a row and a block is set again",
        );
        let mended = repeat + "check\n" + &set(b, other);
        add(
            mended,
            "check\n",
            "a repeat in a row and a block is removed after a `check`",
        );
        add(
            first + "check\n" + &set(b, digit),
            "check\n",
            "a repeat in a row and a block is made after a `check`",
        );
        let mut board = Board::default();
        board[a.0] = random.digits();
        for script in [String::new(), set(a, digit), rows(&board)] {
            add(
                script,
                "check\nprint\n",
                "the board is printed after a `check`",
            );
        }
        let calls = call_sequence(random, [a, b], [digit, other]);
        trials.push(Trial::new("storing", calls + "check\n"));
    }
    trials
}

/// Two boards in turn, which must share nothing.
pub fn two_boards(random: &mut Random) -> Vec<Trial> {
    let mut trials = Vec::new();
    for row in [0, 4, 8] {
        let ((a, b), digit) = (neighbours(random, row), random.pick(&[2, 3, 4, 5, 6, 7, 8]));
        let (first, second) = (set(a, digit), set(b, digit));
        for script in [
            format!("{first}{second}swap\nswap\ncheck\n"),
            format!("swap\n{first}swap\n{second}check\n"),
            format!("{first}swap\nprint\nswap\nprint\n"),
            format!("swap\n{first}{second}swap\ncheck\n"),
        ] {
            trials.push(Trial::new("storing", script).tag("two boards are used in turn"));
        }
    }
    trials
}

/// Two cells of `row` that share a block.
fn neighbours(random: &mut Random, row: usize) -> (Cell, Cell) {
    let (left, within) = (3 * random.below(3), random.permutation(3));
    ((row, left + within[0]), (row, left + within[1]))
}

/// Calls on two cells, so that they overwrite, erase and repeat each other.
fn call_sequence(random: &mut Random, cells: [Cell; 2], digits: [u8; 2]) -> String {
    let call = |_| match random.below(6) {
        0 => set(random.pick(&cells), "' '"),
        1 | 2 => "check\n".to_owned(),
        _ => set(random.pick(&cells), random.pick(&digits)),
    };
    (0..24).map(call).collect()
}
