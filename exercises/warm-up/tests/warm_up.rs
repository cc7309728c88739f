//! In each `assert_eq!`, your answer is on the left and the right answer on the right.
#![cfg(not(feature = "whole-workspace"))]

use warm_up::{cell, column, digit, first_empty};

fn board(rows: &[&str]) -> Vec<Vec<char>> {
    rows.iter().map(|row| row.chars().collect()).collect()
}

#[test]
fn cell_counts_from_zero() {
    let board = board(&["12", "34"]);
    assert_eq!(cell(&board, 0, 0), '1');
    assert_eq!(cell(&board, 1, 1), '4');
}

#[test]
fn cell_takes_the_row_first() {
    let board = board(&["123", "456", "78."]);
    assert_eq!(cell(&board, 0, 2), '3');
    assert_eq!(cell(&board, 2, 1), '8');
}

#[test]
fn column_goes_from_the_top_down() {
    let board = board(&["123", "456", "789"]);
    assert_eq!(column(&board, 0), ['1', '4', '7']);
    assert_eq!(column(&board, 2), ['3', '6', '9']);
}

#[test]
fn column_has_a_cell_for_each_row() {
    assert_eq!(column(&board(&["1.34", "5678"]), 1), ['.', '6']);
    assert_eq!(column(&board(&["1", "2", "3"]), 0), ['1', '2', '3']);
}

#[test]
fn digit_gives_the_value() {
    for (number, cell) in (1..).zip("123456789".chars()) {
        assert_eq!(digit(cell), Some(number));
    }
}

#[test]
fn digit_is_none_for_an_empty_cell_or_a_letter() {
    assert_eq!(digit('5'), Some(5));
    assert_eq!(digit('.'), None);
    assert_eq!(digit('a'), None);
}

#[test]
fn digit_is_none_for_zero() {
    assert_eq!(digit('1'), Some(1));
    assert_eq!(digit('0'), None);
}

#[test]
fn first_empty_gives_the_row_and_then_the_column() {
    assert_eq!(first_empty(&board(&["123", "45."])), Some((1, 2)));
    assert_eq!(first_empty(&board(&["1", "2", "."])), Some((2, 0)));
}

#[test]
fn first_empty_reads_row_by_row() {
    assert_eq!(first_empty(&board(&["1..", ".56"])), Some((0, 1)));
    assert_eq!(first_empty(&board(&["..", ".."])), Some((0, 0)));
}

#[test]
fn first_empty_is_none_for_a_full_board() {
    assert_eq!(first_empty(&board(&["12", "3."])), Some((1, 1)));
    assert_eq!(first_empty(&board(&["12", "34"])), None);
}
