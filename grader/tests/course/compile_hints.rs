//! The course's hints for compile errors, against what rustc really says: each slip gets its own
//! hint, and a near miss gets none.

use crate::common::grade;

/// The slip takes the place of `SLIP`.
const WORK: &str = "
use std::collections::{HashMap, HashSet};
struct Board { cells: [[char; 9]; 9], rows: Vec<Vec<char>>, count: usize, text: String }
fn take(board: Vec<Vec<char>>) {}
fn take_row(row: Vec<char>) {}
fn place(index: usize, digit: u8) {}
impl Board {
    fn change(&mut self) {}
    fn finish(self) {}
    fn slip(&self, board: Vec<Vec<char>>, rows: &[Vec<char>], grid: &Vec<Vec<u8>>, other: &Board) {
        let (i, k, c, d, s): (i32, usize, char, u8, &str) = (0, 0, '1', 1, \"1\");
        let seen = [false; 10];
        SLIP
    }
}";

/// `slips` has a slip on each line. Each must get a hint with these `words`, or else none.
#[track_caller]
fn assert_hints(exercise: &str, words: Option<&str>, slips: &str) {
    for slip in slips.trim().lines() {
        let report = grade(exercise, &WORK.replace("SLIP", slip));
        assert_eq!(report["verdict"], "compile_error", "{slip}");
        assert_eq!(report["score"], 0, "{slip}");
        let build = &report["build"];
        let is_right = match (build["hint"].as_str(), words) {
            (Some(hint), Some(words)) => hint.contains(words),
            (hint, words) => hint == words,
        };
        assert!(is_right, "{slip}\nshould get {words:?}, but: {build:#}");
    }
}

#[track_caller]
fn assert_told(words: &str, slips: &str) {
    assert_hints("valid-sudoku", Some(words), slips);
}

#[test]
#[ignore = "slow: runs rustc on each slip"]
fn an_index_of_the_wrong_type() {
    assert_told(
        "`(i + 1) as usize`",
        "board[i][0];
        self.cells[k][i / 3 * 3];
        board.get(i);
        board[i..i + 3].len();
        seen[d];
        seen[c.to_digit(10).unwrap()];",
    );
    assert_told(
        "`*n as usize`",
        "for digit in &grid[0] { seen[digit]; }
        for top in [0, 3, 6].iter() { board[top][0]; }",
    );
    assert_told(
        "`if let Some(n) = c.to_digit(10)`",
        "seen[board[k][k]];
        for cell in &board[0] { seen[cell]; }
        seen[c.to_digit(10)];",
    );
    assert_told(
        "Lengths and indices are `usize`",
        "if i < board.len() {}
        k + i;
        let digit: usize = c.to_digit(10).unwrap();",
    );
}

#[test]
#[ignore = "slow: runs rustc on each slip"]
fn a_char_against_a_number_or_a_string() {
    assert_told(
        "`5` is a number",
        "c == 5;
        5 == c;
        c >= 1 && c <= 9;
        c != k;
        for cell in &board[0] { cell == 0; }
        for digit in 1..=9 { board[k][k] == digit; }
        match c { 1..=9 => {} _ => {} }
        (1..=9).contains(&c);
        c - '0';
        c - 1;
        c as usize - '1';
        let cells: [[char; 9]; 9] = [[0; 9]; 9];
        let digit: usize = c;
        k as char;
        c.parse::<usize>();",
    );
    assert_told(
        "Single quotes make a `char`",
        r#"c == ".";
        "." == c;
        c == self.text;
        for cell in &board[0] { cell != "."; }
        c.to_string() == '.';
        match c { "." => {} _ => {} }
        let rows: Vec<Vec<char>> = vec![vec![" "; 9]; 9];
        String::new().push("|");
        String::new().push_str(c);
        String::new() + c;"#,
    );
    assert_told(
        "`*cell` is the value itself",
        "for cell in &board[0] { cell == '.'; }
        for digit in grid[0].iter() { digit != 0; }",
    );
}

#[test]
#[ignore = "slow: runs rustc on each slip"]
fn a_moved_row() {
    assert_told(
        "`for row in &board`",
        "for row in board {} for row in board {}
        for row in board {} board[0][0];
        for row in board { for cell in row {} row.len(); }
        for cell in board[k] {}
        for cell in rows[k] {}
        for row in self.rows {}",
    );
    assert_told(
        "would leave a hole",
        "let row = board[k];
        let row = rows[k];
        let row = grid[k];
        take_row(self.rows[k]);",
    );
    assert_told(
        "Lend it with `&`",
        "take(board); take(board);
        for _ in 0..9 { take(board); }
        take(self.rows);
        let before = *grid;
        let row = vec![c]; let mut all = Vec::new(); for _ in 0..9 { all.push(row); }",
    );
    assert_told(
        "`vec![x; 9]`",
        "let sets = [HashSet::<char>::new(); 9];
        let row = vec![c; 9]; let all = [row; 9];",
    );
}

#[test]
#[ignore = "slow: runs rustc on each slip"]
fn the_wrong_kind_of_self() {
    assert_told(
        "it must take `&mut self` too",
        "self.cells[k][k] = c;
        self.rows[k][k] = c;
        self.count += 1;
        self.text.push(c);
        self.change();
        for row in self.cells.iter_mut() {}",
    );
    assert_told(
        "takes plain `self`",
        "self.finish();
        } fn set(self) { self.cells[0][0] = '1';
        } fn set(self) { self.rows[0][0] = '1';
        } fn twice(self) { self.finish(); self.finish();",
    );
}

#[test]
#[ignore = "slow: runs rustc on each slip"]
fn a_near_miss_gets_no_hint() {
    let slips = "board[(k, k)];
        board[1.0];
        s[k];
        self.text[i];
        HashMap::<usize, u8>::new()[i];
        place(d, k);
        c == true;
        c == Some('1');
        c.to_digit(10) == 5;
        1.5 as char;
        s == 5;
        let text = String::new(); drop(text); text.len();
        let names = vec![String::new()]; let name = names[0];
        let each = board.iter(); each.count(); each.count();
        let first = Some(board); first.unwrap(); first.unwrap();
        let mut all = board; let lent = &mut all; for row in lent {} for row in lent {}
        let boards = [Board { ..todo!() }; 9];
        other.cells[k][k] = c;
        other.change();
        for row in &self.cells { row[0] = c; }
        board[k][k] = c;
        let set = HashSet::new(); set.insert(c);
        } fn each(&mut self) { for row in &self.rows { self.change(); }
        let missing = 1";
    assert_hints("valid-sudoku", None, slips);
}

#[test]
#[ignore = "slow: runs rustc on each slip"]
fn an_exercise_has_hints_of_its_own() {
    assert_hints("sudoku", Some("a negative number"), "self.cells[i][0];");
    assert_hints("sudoku", Some("`(i + 1) as usize`"), "seen[d];");
    let changes = "self.count += 1;\nself.change();";
    assert_hints("sudoku", Some("must keep `&self`"), changes);
    for exercise in ["solver", "fast-solver"] {
        let quoted = "grid[k][k] == '0';\nfor digit in &grid[k] { digit == '.'; }";
        assert_hints(exercise, Some("with no quotes"), quoted);
        let sizes = "for digit in 1..=grid.len() { grid[k][k] == digit; }\nk == d;";
        assert_hints(exercise, Some("`1..=size as u8`"), sizes);
    }
    assert_hints("warm-up", Some("`5` is a number"), "c == 0;");
}
