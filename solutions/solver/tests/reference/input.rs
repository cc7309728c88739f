//! The driver reads puzzles however they are typed, and carries out each command.

use crate::common::{REFERENCE, output, run_with};
use solver_driver::Solver;

/// Mustonen's HS030406.
const ROWS: [&str; 9] = [
    "700000163",
    "010980000",
    "023600500",
    "900830021",
    "060204070",
    "840091005",
    "005009280",
    "000075010",
    "694000007",
];
const SOLVED: &str = "\
Solution: time=0.000
MATRIX SUDOKU.M ///
7 8 9 5 4 2 1 6 3
5 1 6 9 8 3 7 4 2
4 2 3 6 1 7 5 9 8
9 5 7 8 3 6 4 2 1
3 6 1 2 5 4 8 7 9
8 4 2 7 9 1 6 3 5
1 7 5 3 6 9 2 8 4
2 3 8 4 7 5 9 1 6
6 9 4 1 2 8 3 5 7
";
const SMALL: &str = "MATRIX A ///\n0030\n0400\n0002\n0210\n";

/// The puzzle with each row written as `pattern`, in which `?` is the next cell, and with `frame`
/// around each band.
fn typed(pattern: &str, blank: char, frame: &str) -> String {
    let mut text = frame.to_owned();
    for band in ROWS.chunks(3) {
        for row in band {
            let mut cells = row.chars().map(|c| if c == '0' { blank } else { c });
            let fill = |c| if c == '?' { cells.next().unwrap() } else { c };
            text.extend(pattern.chars().map(fill));
        }
        text += frame;
    }
    text
}

fn solved(puzzles: usize) -> String {
    let one = |n| format!("> SUDOKU PUZZLE{n}\n{SOLVED}");
    (1..=puzzles).map(one).collect::<Vec<_>>().concat()
}

#[test]
fn a_grid_gives_the_same_answer_however_it_is_typed() {
    for (pattern, frame) in [
        ("?????????\n", ""),
        ("?????????\r\n", "\r\n"),
        ("? ? ? ? ? ? ? ? ?\n", ""),
        ("?\t?\t?\t?\t?\t?\t?\t?\t?\t\n", ""),
        ("?,?,?,?,?,?,?,?,?\n", ",,,,,,,,\n"),
        ("?, ?, ?, ?, ?, ?, ?, ?, ?,\n", "# a comment\n"),
        ("\"?\";?;?;?;?;?;?;?;\"?\"\n", ""),
        ("  ??? ??? ???\n", "\n"),
        ("???|???|???\n", "-----------\n"),
        (" |???|???|???|\n", " *===+===+===*\n"),
        ("| ? ? ? | ? ? ? | ? ? ? |\n", "+ ----- + ----- + ----- +\n"),
        ("│ ? ? ? │ ? ? ? │ ? ? ? │\n", "├───────┼───────┼───────┤\n"),
        ("[?, ?, ?, ?, ?, ?, ?, ?, ?],\n", "```\n"),
        ("['?','?','?','?','?','?','?','?','?'],\n", ""),
        ("|?|?|?|?|?|?|?|?|?|\n", "|:-:|:-:|\n"),
        ("??? ??? ???\n", "___________\n"),
        ("????????? a remark, 1 2 3\n", ""),
        ("? ? ? ? ? ? ? ? ? 2nd try\n", ""),
        ("????????? xmas\n", ""),
        ("?????????// 5\n", ""),
    ] {
        for blank in ['0', '.', 'X', 'x', '_'] {
            let grid = typed(pattern, blank, frame);
            assert_eq!(output(&grid), solved(1), "{grid}");
            assert_eq!(output(&grid.repeat(2)), solved(2), "{grid}");
            let script = format!("MATRIX PUZZLE1 ///\n{grid}SUDOKU PUZZLE1");
            assert_eq!(output(&script), solved(1), "{script}");
        }
    }
}

#[test]
fn an_empty_cell_may_be_a_mark_or_nothing() {
    let mut grids = vec![typed("?????????\n", '.', "").replace("...", "…")];
    for mark in ['-', '*', '?', '·', '–'] {
        grids.push(typed("?????????\n", mark, ""));
        grids.push(typed("? ? ? | ? ? ? | ? ? ?\n", mark, "------+------\n"));
    }
    for pattern in [
        "?\t?\t?\t?\t?\t?\t?\t?\t?\n",
        "?,?,?,?,?,?,?,?,?\n",
        "?;?;?;?;?;?;?;?;?\n",
    ] {
        grids.push(typed(pattern, ' ', "").replace(' ', ""));
    }
    let table = "| ? | ? | ? | ? | ? | ? | ? | ? | ? |\n";
    grids.push(typed(table, ' ', "+---+---+\n"));
    for grid in grids {
        assert_eq!(
            output(&format!("A title\n{grid}{grid}")),
            solved(2),
            "{grid}"
        );
        let script = format!("MATRIX PUZZLE1 ///\n{grid}SUDOKU PUZZLE1");
        assert_eq!(output(&script), solved(1), "{script}");
    }
    assert_eq!(output(&typed("?????????", '-', "")), solved(1));
}

#[test]
fn a_line_like_a_frame_is_an_empty_row_if_the_grid_lacks_one() {
    let plain = output("0000\n0400\n0002\n0000\n");
    for grid in [
        "----\n-4--\n---2\n----\n",
        "____\n_4__\n___2\n____\n",
        "A title,,,\n,,,\n,4,,\n,,,2\n,,,\n",
        "\t\t\t\n\t4\t\t\n\t\t\t2\n\t\t\t\n\n",
    ] {
        assert_eq!(output(grid), plain, "{grid}");
    }
    let spaced = ",,,\n,,3,\n,4,,\n,,,\n,,,2\n,2,1,\n";
    assert_eq!(output(spaced), output("0030\n0400\n0002\n0210\n"));
}

#[test]
fn a_puzzle_may_stand_on_one_line() {
    let line = typed("?????????", '.', "");
    let lines = [
        format!("  {line}"),
        format!("{line} // from a newspaper of 2006"),
        format!("{line}\t1.2"),
        format!("{line};easy"),
        typed("????????? ", '0', ""),
        typed("?,?,?,?,?,?,?,?,?,", '0', ""),
    ];
    assert_eq!(output(&lines.join("\r\n")), solved(lines.len()));
}

#[test]
fn titles_are_passed_over() {
    let grid = typed("?????????\n", '0', "");
    for title in [
        "Grid 01",
        "Sudoku 7",
        "2006 finals",
        "2024 finals",
        "3.4.2006, päivä",
        "I075",
        "Sudoku\nMonday, hard",
        "31.12.2026",
        "12/31/2026",
        "2026-12-31",
        "1.12.2026",
        "1.12.2026 Daily Sudoku",
        "20261231_daily",
    ] {
        let file = format!("{title}\n{grid}{title}\n{grid}{title}");
        assert_eq!(output(&file), solved(2), "{title}");
    }
}

#[test]
fn the_output_can_be_read_back_at_every_size() {
    for size in [4, 9, 16, 25] {
        let first_row: Vec<String> = (1..=size).map(|digit| digit.to_string()).collect();
        let others = (". ".repeat(size) + "\n").repeat(size - 1);
        let first_row = first_row.join(",");
        let once = output(&format!(
            "MATRIX A ///\n{first_row}\n{others}SUDOKU A / STEPS=0"
        ));
        let matrix = &once[once.find("MATRIX").unwrap()..];
        assert!(matrix.contains(&format!(" {size}\n")), "{matrix}");
        assert!(output(&format!("{matrix}SUDOKU SUDOKU.M / STEPS=0")).ends_with(matrix));
    }
}

#[test]
fn the_echo_is_in_upper_case_with_single_spaces() {
    let printed = output(&format!(
        "{SMALL} mat save a\n sudoku\ta   /  guess=0 Results=99 "
    ));
    let expected = "> SUDOKU A / GUESS=0 RESULTS=99\nSolution: time=0.000\n\
                    MATRIX SUDOKU.M ///\n2 1 3 4\n3 4 2 1\n1 3 4 2\n4 2 1 3\n";
    assert_eq!(printed, expected);
}

#[test]
fn a_copy_is_changed_alone() {
    let commands = "MAT B = A / a copy\nMAT B(1, 1) = 3\nMAT A(1,3)=0\n\
                    SUDOKU B / RESULTS=100\nSUDOKU A / STEPS=0";
    let expected = "> SUDOKU B / RESULTS=100\nError: (1,1)=(1,3)=3\n\
                    > SUDOKU A / STEPS=0\nPartial Solution: time=0.000\n\
                    MATRIX SUDOKU.M ///\n0 0 0 0\n0 4 0 0\n0 0 0 2\n0 2 1 0\n";
    assert_eq!(output(&format!("{SMALL}{commands}")), expected);
}

#[test]
fn only_a_full_or_partial_solution_replaces_the_result() {
    let commands = "SUDOKU A / STEPS=1\nMAT A(1,1)=1\nSUDOKU A\nMAT A(1,1)=3\nSUDOKU A\n\
                    SUDOKU SUDOKU.M / STEPS=0";
    let printed = output(&format!("{SMALL}{commands}"));
    assert!(printed.contains("Mission Impossible!\n> SUDOKU A\nError: "));
    assert!(printed.ends_with("0 1 3 0\n0 4 0 0\n0 0 0 2\n0 2 1 0\n"));
}

#[test]
fn a_table_shows_candidates_that_it_has_no_place_for() {
    let solver = Solver {
        candidates: |_, _| vec![2, 0, 5, 2],
        solve: |_, _, _| unreachable!("STEPS=0 needs no solving"),
        ..REFERENCE
    };
    let input = format!("{SMALL}SUDOKU A / STEPS=0 RESULTS=100");
    let (printed, _) = run_with(&solver, input.as_bytes());
    assert!(printed.contains("\n 2  <0 is out of range><5 is out of range><2 is listed twice>:"));
}

#[test]
fn commands_behind_a_bare_grid_say_what_to_do_with_it() {
    let commands = "MAT PUZZLE1(1,1)=2\nSUDOKU PUZZLE1 / STEPS=1\nSUDOKU SUDOKU.M";
    let bare = format!("A title\n0030\n0400\n0002\n0210\n{commands}");
    let named = bare.replace("A title", "MATRIX PUZZLE1 ///");
    assert_eq!(output(&bare), output(&named));
}
