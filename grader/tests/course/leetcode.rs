//! `valid-sudoku` as its site's editor and people's repositories have it, in each language.

use serde_json::Value;

use crate::common::{Scratch, edited, mistakes, report};

const RUST: &str = "impl Solution {
    pub fn is_valid_sudoku(board: Vec<Vec<char>>) -> bool {
        let mut seen = std::collections::HashSet::new();
        (0..81).map(|k| (k / 9, k % 9)).all(|(i, j)| {
            let units = [i, 9 + j, 18 + i / 3 * 3 + j / 3];
            board[i][j] == '.' || units.iter().all(|&unit| seen.insert((unit, board[i][j])))
        })
    }
}
";

const PYTHON: &str = "class Solution:
    def isValidSudoku(self, board: List[List[str]]) -> bool:
        seen = Counter(
            (unit, board[i][j])
            for i, j in itertools.product(range(9), repeat=2) if board[i][j] != '.'
            for unit in [i, 9 + j, 18 + i // 3 * 3 + floor(j / 3)])
        return max(seen.values(), default=0) < 2
";

const CPP: &str = "class Solution {
public:
    bool isValidSudoku(vector<vector<char>>& board) {
        unordered_set<char> seen[27];
        for (int i = 0; i < 9; i++)
            for (int j = 0; j < 9; j++)
                for (int unit : {i, 9 + j, 18 + i / 3 * 3 + j / 3})
                    if (board[i][j] != '.' && !seen[unit].insert(board[i][j]).second) return false;
        return true;
    }
};
";

const JAVA: &str = "class Solution {
    public boolean isValidSudoku(char[][] board) {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < 9; i++)
            for (int j = 0; j < 9; j++)
                for (int unit : List.of(i, 9 + j, 18 + i / 3 * 3 + j / 3))
                    if (board[i][j] != '.' && !seen.add(unit + \" \" + board[i][j])) return false;
        return true;
    }
}
";

fn grade(file: &str, source: &str, flags: &str) -> Value {
    report(&mut Scratch::shipped("valid-sudoku").check_file(file, source, flags))
}

fn assert_right_and_diagnosed(file: &str, source: &str) {
    let right = grade(file, source, "");
    assert_eq!(right["score"], 100, "{right:#}");
    let wrong = grade(file, &edited(source, &[("9 + j, ", "")]), "");
    assert_eq!(mistakes(&wrong), ["no-column-test"], "{wrong:#}");
}

#[test]
fn rust_needs_no_struct_and_no_pub_and_may_have_a_main_and_tests() {
    let report = grade("36.rs", RUST, "");
    assert_eq!(report["score"], 100, "{report:#}");
    let beside =
        "fn main() { Solution::is_valid_sudoku(vec![]); }\n#[test] fn t() { other::x!(); }";
    for source in [
        format!("struct Solution {{}}\n{}{beside}", RUST.replace("pub ", "")),
        format!("#![allow(unused)]\nuse super::Solution;\n{RUST}"),
        RUST.replace("Solution", "crate::Solution") + "#[cfg(test)] struct Solution;",
    ] {
        let report = grade("main.rs", &source, "--case digits");
        assert_eq!(report["verdict"], "passed", "{source}\n{report:#}");
    }
    let broken = grade("36.rs", &edited(RUST, &[("mut seen", "seen")]), "");
    let failure = &broken["build"];
    assert_eq!(failure["location"]["file"], "36.rs");
    assert!(
        failure["log"].to_string().contains("cannot borrow"),
        "{failure}"
    );
}

#[test]
fn rust_in_the_wrong_place_is_told_where_it_belongs() {
    let free = RUST.replace("impl Solution {", "").replace("    }\n}", "}");
    let nested = format!("pub mod solution {{\npub struct Solution;\n{RUST}}}");
    for (source, told) in [
        (
            free,
            "`is_valid_sudoku` stands outside `impl Solution`; move it in",
        ),
        (nested, "`Solution` is inside `mod solution`; move it out"),
    ] {
        let report = grade("36.rs", &source, "");
        let problem = report["build"]["problems"]
            .as_array()
            .unwrap()
            .last()
            .unwrap();
        assert_eq!(problem["message"], told);
        assert_eq!(problem["location"]["line"], 2);
    }
}

#[test]
#[ignore = "needs Python"]
fn python_has_the_sites_imports() {
    assert_right_and_diagnosed("36. Valid Sudoku.py", PYTHON);
}

#[test]
#[ignore = "needs g++"]
fn cpp_has_the_sites_includes_and_may_have_a_main() {
    assert_right_and_diagnosed("valid.cc", &format!("{CPP}int main() {{ cout << 1; }}"));
}

#[test]
#[ignore = "needs a JDK"]
fn java_has_the_sites_imports_in_any_package() {
    assert_right_and_diagnosed("Solution.java", JAVA);
    let renamed = format!("package easy.p36;\npublic {JAVA}");
    assert_eq!(
        grade("36.java", &renamed, "--case digits")["verdict"],
        "passed"
    );
}
