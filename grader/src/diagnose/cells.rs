//! Compares two lines cell by cell, as the exercise's `[[explain]]` says, and names the first wrong one.

use std::ops::Range;

use regex_lite::Match;

use crate::compare::diff::whole;
use crate::course::explain::Explanation;
use crate::model::{Difference, Failure, RowKind};
use crate::util::text;

/// Rewords `failure` by the first of `rules` that has something to say. `printed` is the output.
pub fn explain(rules: &[Explanation], printed: &[u8], failure: &mut Failure) {
    let Some(difference) = &mut failure.difference else {
        return;
    };
    let mut found = rules
        .iter()
        .filter_map(|rule| apply(rule, printed, difference));
    let Some((summary, cells)) = found.next() else {
        return;
    };
    failure.summary = summary;
    // The mark reaches to the line's last difference, and only this cell is spoken of.
    let sides = [
        (RowKind::Expected, &difference.expected),
        (RowKind::Actual, &difference.actual),
    ];
    for ((kind, line), cell) in sides.into_iter().zip(cells) {
        let row = difference.rows.iter_mut().find(|row| row.kind == kind);
        let Some((row, line)) = row.zip(line.as_deref()) else {
            continue;
        };
        let left = line[..cell.end]
            .chars()
            .count()
            .saturating_sub(difference.column - 1);
        let marked = row.parts()[1].char_indices().nth(left.max(1));
        if let Some((mark, (length, _))) = row.mark.as_mut().zip(marked) {
            mark.end = mark.start + length;
        }
    }
}

/// The sentence, and the place of the cell in each line.
fn apply(
    rule: &Explanation,
    printed: &[u8],
    difference: &Difference,
) -> Option<(String, [Range<usize>; 2])> {
    let lines = [
        difference.expected.as_deref()?,
        difference.actual.as_deref()?,
    ];
    if !lines.iter().all(|line| rule.line.0.is_match(line)) {
        return None;
    }
    let [expected, actual] = lines.map(|line| cells(rule, line));
    let mut pairs = expected.iter().zip(&actual).enumerate();
    let (column, (wanted, got)) = pairs
        .find(|(_, (wanted, got))| wanted.as_str() != got.as_str())
        .filter(|_| expected.len() == actual.len())?;

    let [wanted_items, got_items] = [wanted, got].map(|cell| items(rule, cell.as_str()));
    let extra = got_items.iter().find(|item| !wanted_items.contains(item));
    let missing = wanted_items.iter().find(|item| !got_items.contains(item));
    let (sentence, item) = (rule.extra.as_ref().zip(extra))
        .or(rule.missing.as_ref().zip(missing))
        .or(rule.wrong.as_ref().zip(Some(&"")))?;
    let [row, column] = [rows_above(rule, printed, difference.line), column]
        .map(|index| (index + usize::from(rule.count_from)).to_string());
    let [wanted_text, got_text] = [wanted, got].map(Match::as_str);
    let summary = sentence.filled([&row, &column, item, wanted_text, got_text]);
    Some((summary, [wanted.range(), got.range()]))
}

fn cells<'a>(rule: &Explanation, line: &'a str) -> Vec<Match<'a>> {
    let found = rule
        .cell
        .as_ref()
        .unwrap_or(&rule.line)
        .0
        .captures_iter(line);
    found
        .filter_map(|cell| cell.get(1).or(cell.get(0)))
        .collect()
}

fn items<'a>(rule: &Explanation, cell: &'a str) -> Vec<&'a str> {
    let found = rule.item.iter().flat_map(|item| item.0.find_iter(cell));
    found.map(|item| item.as_str()).collect()
}

/// How many rows of the same table stand above `line`.
fn rows_above(rule: &Explanation, printed: &[u8], line: usize) -> usize {
    let above: Vec<&[u8]> = text::lines(printed).take(line - 1).collect();
    let above = above.into_iter().rev().map(whole);
    above
        .filter(|line| {
            !rule
                .between
                .as_ref()
                .is_some_and(|frame| frame.0.is_match(line))
        })
        .take_while(|line| rule.line.0.is_match(line))
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::diff::first_difference;

    const TABLE: &str = r#"
        line = '\|$'
        between = '^-+$'
        cell = '([^|]*)\|'
        item = '\d'
        extra = "({row},{column}) has a {item} too many"
        missing = "({row},{column}) lacks {item}"
    "#;
    const EXPECTED: &str = "1 |2 |\nnext\n12| 2|\n-----\n1 |12|\n";

    fn told(rule: &str, expected: &str, actual: &str) -> Failure {
        let mut failure = first_difference(expected.as_bytes(), actual.as_bytes()).unwrap();
        explain(
            &[toml::from_str(rule).unwrap()],
            actual.as_bytes(),
            &mut failure,
        );
        failure
    }

    #[test]
    fn the_first_wrong_cell_is_named_by_its_place_in_its_own_table() {
        for (row, summary) in [
            ("1 |1 |", "(2,2) lacks 2"),
            ("12|1 |", "(2,1) has a 2 too many"),
            ("1 |21|", r#"expected "1 |12|", got "1 |21|""#),
            ("1 |", r#"expected "1 |12|", got "1 |""#),
            ("none", r#"expected "1 |12|", got "none""#),
        ] {
            let actual = EXPECTED.replace("1 |12|", row);
            assert_eq!(told(TABLE, EXPECTED, &actual).summary, summary);
        }
    }

    #[test]
    fn only_that_cell_stays_marked() {
        let rows = told(TABLE, "1 |12|\n", "12|1 |\n").difference.unwrap().rows;
        assert_eq!([rows[0].parts()[1], rows[1].parts()[1]], ["·", "2"]);
    }

    #[test]
    fn a_line_that_is_no_table_has_its_first_group_as_one_cell() {
        let rule = "line = '^Total: (.*)'\nwrong = 'the total is {expected}, not {actual}'";
        let summary = told(rule, "Total: 5\n", "Total: {row}\n").summary;
        assert_eq!(summary, "the total is 5, not {row}");
    }

    #[test]
    fn an_unknown_blank_is_refused() {
        let error = toml::from_str::<Explanation>("line = ''\nwrong = '{colum}'").err();
        assert!(error.unwrap().to_string().contains("{row}, {column}"));
    }
}
