//! What a person sees at the prompt. `program.rs` runs it in a real terminal.

use crate::common::REFERENCE;
use solver_driver::Solver;
use solver_driver::session::{Screen, Session};

const SMALL: &str = "0030\n0400\n0002\n0210";
/// One hidden single, and then guesses that all fail.
const IMPOSSIBLE: &str = "0020\n0100\n0012\n2000";
/// Mustonen's HARDEST.
const HARDEST: &str =
    "020000000000600003074080000000003002080040010600500000000010780500009000000000040";

/// What each entry prints, with the prompt after it. An entry of several lines is a paste.
fn answers_with(solver: &Solver, screen: Screen, entries: &[&str]) -> Vec<String> {
    let printed = std::cell::RefCell::new(String::new());
    let mut print = |text: &str| printed.borrow_mut().push_str(text);
    let mut session = Session::new(solver, &[], screen, &mut print);
    let answer = |entry: &&str| {
        session.enter(&entry.split('\n').map(str::to_owned).collect::<Vec<_>>());
        printed.take() + &session.prompt().unwrap_or_default()
    };
    entries.iter().map(answer).collect()
}

fn answers(entries: &[&str]) -> Vec<String> {
    answers_with(&REFERENCE, Screen::default(), entries)
}

fn last(entries: &[&str]) -> String {
    answers(entries).pop().unwrap()
}

#[track_caller]
fn assert_has(answer: &str, part: &str) {
    assert!(answer.contains(part), "no {part:?} in\n{answer}");
}

fn empty_grid(size: usize) -> String {
    (". ".repeat(size) + "\n").repeat(size)
}

#[test]
fn new_digits_are_marked_and_each_has_its_reason() {
    let expected = "  ┌─1──2─┬─3──4─┐  (1,2)=1  no other digit fits there
1 │ 2* 1*│ 3  . │  (1,1)=2  no other digit fits there
2 │ .  4 │ .  . │  Partial Solution: 9 empty cells.
  ├──────┼──────┤  * is new. This grid is SUDOKU.M.
3 │ .  . │ .  2 │
4 │ .  2 │ 1  . │
  └──────┴──────┘
sudoku> ";
    for command in [
        "next 2",
        "hint 2",
        "solve steps=2",
        "STEPS=2",
        "sudoku/steps=2",
        "SUDOKU STEPS=2",
        "SUDOKU PUZZLE1 / STEPS=2",
    ] {
        assert_eq!(last(&[SMALL, command]), expected, "{command}");
        assert!(last(&[&format!("A title\n{SMALL}\n{command}")]).ends_with(expected));
    }
}

#[test]
fn everyday_words_are_commands() {
    for (command, words) in [
        (
            "sudoku",
            &["solve", "Solve it!", "SOLVE puzzle1", "solution"][..],
        ),
        ("next", &["hint", "Hint?", "hint please", "step"]),
        ("show", &["print"]),
        ("undo", &["back"]),
        ("help", &["?"]),
        ("quit", &["q", "exit"]),
    ] {
        for word in words {
            assert_eq!(last(&[SMALL, word]), last(&[SMALL, command]), "{word}");
        }
    }
}

#[test]
fn a_title_above_a_grid_is_passed_over() {
    for title in [
        "Sudoku",
        "Sudoku 7\nHard",
        "SUDOKU #4512\n==========\n\nMonday's puzzle",
        "Solve this!",
        "Hint: start at the top",
        "Difficulty = hard",
        "Show 5",
        "31.12.2026",
        "No. 12345678",
        "12",
        "1.",
        "1)",
    ] {
        for grid in [
            SMALL,
            HARDEST,
            "__3_\n_4__\n___2\n_21_",
            ",,3,\n,4,,\n,,,2\n,2,1,",
        ] {
            let (titled, plain) = (format!("{title}\n{grid}"), format!("\n{grid}"));
            assert_eq!(last(&[&titled]), last(&[&plain]), "{titled}");
            assert_eq!(last(&[SMALL, &titled]), last(&[SMALL, &plain]), "{titled}");
        }
    }
    for title in ["Sudoku 7", "Monday's puzzle"] {
        let answers = answers(&[title, SMALL]);
        assert!(answers[0].starts_with("If that is a title"), "{title}");
        assert_eq!(answers[1], last(&[SMALL]));
    }
}

#[test]
fn a_row_too_many_does_not_take_the_place_of_a_mistyped_one() {
    let answer = last(&["0030\n040\n0002\n0210\n1000"]);
    assert_has(&answer, "from \"1000\" on");
    assert!(answer.ends_with("row 2> "), "{answer}");
}

#[test]
fn an_error_loses_nothing() {
    for (mistake, cause) in [
        ("SUDOKU PUZZLE1 / STEP=1", "unknown option \"STEP\""),
        ("STEP=1", "unknown option \"STEP\""),
        ("nxet", "unknown command \"NXET\"; HELP"),
        ("next few", "whole number"),
        ("SHOW B", "the grids so far are PUZZLE1"),
        ("(5,1)=1", "outside the grid"),
        ("1,1=2", "write (row,column)=digit"),
        ("12345", "row 1: this row has 5 cells"),
        ("LOAD no such file", "cannot open no such file"),
    ] {
        let answers = answers(&[SMALL, mistake, "next"]);
        assert!(answers[1].starts_with("error: "), "{}", answers[1]);
        assert_has(&answers[1], cause);
        assert_eq!(answers[2], last(&[SMALL, "next"]));
    }
    assert_has(&last(&["next"]), "there is no grid yet");
}

#[test]
fn a_panic_in_the_solver_loses_nothing() {
    let solve = |_: &mut _, _, _: solver_driver::OnStep| panic!("not written yet");
    let solver = Solver { solve, ..REFERENCE };
    let answers = answers_with(&solver, Screen::default(), &[SMALL, "next", "show"]);
    assert_has(&answers[1], "error: the solver panicked");
    assert_has(&answers[2], "PUZZLE1 has 11 empty cells.");
}

#[test]
fn a_mistyped_row_is_asked_for_again() {
    let clean = last(&[SMALL, "show"]);
    for (entries, prompt) in [
        (&["0030", "040", "0400", "0002", "0210"][..], "row 2> "),
        (
            &[
                "0030",
                "0444\n0002",
                "next",
                "undo",
                "undo",
                "0400\n0002\n0210",
            ],
            "",
        ),
        (&["0030\n0400", "0O02\n0210", "0002"], "row 3> "),
        (&["# pasted", "0O30\n0400\n0002\n0210", "0030"], "row 1> "),
    ] {
        let answers = answers(&[entries, &["show"]].concat());
        assert_eq!(answers[1].lines().last().unwrap_or_default(), prompt);
        assert_eq!(answers.last(), Some(&clean), "{entries:?}");
    }
    assert_has(&last(&["0030", "next"]), "the grid lacks row 2");
    assert_eq!(last(&["0030", "cancel", SMALL, "show"]), clean);
}

#[test]
fn what_is_pasted_around_a_grid_does_not_hide_it() {
    let answer = last(&[&format!("Sudoku 7\n{SMALL}\nI075\nI333\nE47004")]);
    assert_has(&answer, "PUZZLE1 has 11 empty cells.");
    assert_eq!(answer.matches("error").count(), 1);
    assert_has(
        &answer,
        "3 lines that are no row or command, from \"I075\" on",
    );
    assert_eq!(last(&[SMALL, "+----+next"]), last(&[SMALL, "next"]));
}

#[test]
fn next_never_guesses_and_a_guess_can_be_undone() {
    let answers = answers(&[IMPOSSIBLE, "next 9", "STEPS=1", "undo", "sudoku"]);
    assert_has(&answers[1], "(1,4)=1  the only place for 1 in row 1");
    assert_has(&answers[1], "The next step is a guess: (1,1) is 3 or 4.");
    assert_has(&answers[2], "(1,1)=4  a guess, at depth 1");
    assert_has(&answers[2], "It rests on a guess");
    assert_has(&answers[3], "1 │ .  . │ 2  1 │");
    assert_has(&answers[4], "Mission Impossible!");
}

#[test]
fn steps_that_were_taken_back_are_listed_only_in_a_trace() {
    let standing = last(&[HARDEST, "sudoku"]);
    assert_has(&standing, "Solution, after 148 guesses.");
    let steps = standing.lines().filter(|line| line.starts_with('('));
    assert_eq!(steps.count(), HARDEST.matches('0').count());
    let trace = last(&[HARDEST, "RESULTS=100"]);
    assert_eq!(trace.matches("a guess, at depth").count(), 148);
    assert_has(&trace, "A dead end: going back");
}

#[test]
fn a_clash_is_marked() {
    for answer in &answers(&[SMALL, "(1,1)=3", "next"])[1..] {
        assert_has(answer, "1 │ 3! . │ 3! . │");
        assert_has(answer, "(1,1) and (1,3) both hold 3");
    }
}

#[test]
fn every_candidate_is_shown_within_80_columns() {
    for size in [4, 9, 16, 25] {
        let answers = answers(&[&empty_grid(size), "candidates", "STEPS=3", "help"]);
        for line in answers.iter().flat_map(|answer| answer.lines()) {
            assert!(line.chars().count() <= 80, "{line}");
        }
        let largest = match size {
            4 | 9 => answers[1].matches(&size.to_string()).count() - 2, // Two are labels.
            _ => answers[1].matches(&format!(",{size}}}")).count(),
        };
        assert_eq!(largest, size * size);
    }
    assert_has(&last(&[SMALL, "candidates"]), "1 │ 12   1 │[3]  14 │");
}

#[test]
fn a_panel_of_12_lines_holds_each_answer_whole() {
    let screen = Screen {
        lines: 12,
        columns: 140,
        has_colour: false,
    };
    let entries = [HARDEST, "next 3", "candidates", "help"];
    for answer in answers_with(&REFERENCE, screen, &entries) {
        assert!(answer.lines().count() <= 12, "{answer}");
    }
}

#[test]
fn the_manual_shows_a_true_session() {
    let manual = include_str!("../../../../docs/students/solver.md");
    let example = manual.split("```text\nsudoku> ").nth(1).unwrap();
    let parts: Vec<&str> = example.split("\n...\n").collect();
    let (command, shown) = parts[1]
        .trim_start_matches("sudoku> ")
        .split_once('\n')
        .unwrap();
    assert_has(&last(&[parts[0], command]), shown);
}
