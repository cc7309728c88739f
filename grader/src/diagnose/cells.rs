//! Points at a table's cells, as the exercise's `[[explain]]` says: at the first wrong one in the
//! output, and at those that matter on a board in the input.

use std::ops::Range;

use itertools::Itertools;
use regex_lite::Match;

use crate::compare::diff::whole;
use crate::course::explain::Explanation;
use crate::model::{Case, Difference, Failure, Row, RowKind};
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

/// Marks cells on the board that lies in these `lines` of the input. They are those named by the
/// first of these that names any: the expected line, the summary, the comments, the trial's tags.
pub fn mark_board(rules: &[Explanation], case: &Case, lines: Range<usize>, failure: &mut Failure) {
    let Some(excerpt) = &mut failure.input else {
        return;
    };
    for (rule, place) in rules
        .iter()
        .filter_map(|rule| Some((rule, rule.place.as_ref()?)))
    {
        let input = (1..).zip(text::lines(&case.input.stdin).map(whole));
        let input: Vec<(usize, String)> = input.take(lines.end).skip(lines.start).collect();
        let comments = input.iter().map(|(_, line)| line);
        let comments = comments.filter(|line| line.starts_with('#')).join("\n");
        let expected = failure
            .difference
            .as_ref()
            .and_then(|at| at.expected.as_deref());
        let texts = [
            expected.unwrap_or_default(),
            &failure.summary,
            &comments,
            &case.tags,
        ];
        let mut named = texts.into_iter().map(|text| place.all_in(text));
        let named = named.find(|all| !all.is_empty()).unwrap_or_default();
        let board = only_board(rule, &input);
        let mut mark = |place: [usize; 2]| {
            let [row, column] = place.map(|own| own.checked_sub(rule.count_from.into()));
            let number = Some(*board.get(row?)?);
            let row = excerpt.rows.iter_mut().find(|row| row.number == number)?;
            let cell = cells(rule, &row.text).get(column?)?.range();
            row.cells.push(cell);
            row.cells.sort_by_key(|cell| cell.start);
            Some(())
        };
        let marked = named
            .into_iter()
            .unique()
            .filter(|place| mark(*place).is_some());
        let marked = marked
            .map(|[row, column]| format!("({row}, {column})"))
            .join(" and ");
        if !marked.is_empty() {
            return excerpt.rows.push(Row::note(&format!("marked: {marked}")));
        }
    }
}

/// The line numbers of a board's rows. None of them if there are several boards to choose from.
fn only_board(rule: &Explanation, input: &[(usize, String)]) -> Vec<usize> {
    let lines = input.iter().filter(|(_, line)| !is_frame(rule, line));
    let runs = lines.chunk_by(|(_, line)| rule.line.0.is_match(line));
    let boards = runs.into_iter().filter(|(is_board, _)| *is_board);
    let boards = boards.map(|(_, rows)| rows.map(|(number, _)| *number).collect());
    boards.exactly_one().unwrap_or_default()
}

fn is_frame(rule: &Explanation, line: &str) -> bool {
    let frame = rule.between.as_ref();
    frame.is_some_and(|frame| frame.0.is_match(line))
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
        .filter(|line| !is_frame(rule, line))
        .take_while(|line| rule.line.0.is_match(line))
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::diff::first_difference;
    use crate::diagnose::excerpt::{Focus, excerpt};
    use crate::model::{Compare, Limits};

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

    /// The marked cells of `input`, and the excerpt's last row.
    fn marked(input: &str, tags: &str, expected: &str) -> (String, String) {
        let rule = r"line = '^[a-z ]+$'
            between = '^-+$'
            cell = '[a-z]'
            place = '\((\d+),(\d+)\)'";
        let mut case = Case::generated(
            String::new(),
            input.into(),
            Limits::CASE,
            Compare::default(),
        );
        case.tags = tags.to_owned();
        let mut failure = first_difference(expected.as_bytes(), b"no").unwrap();
        failure.input = Some(excerpt(&case, &Focus::Nowhere, false));
        let rules = [toml::from_str(rule).unwrap()];
        mark_board(&rules, &case, 0..usize::MAX, &mut failure);
        let rows = failure.input.unwrap().rows;
        let pieces = rows.iter().flat_map(Row::pieces);
        let cells = pieces.filter_map(|(piece, is_cell)| is_cell.then_some(piece));
        (cells.collect(), rows.last().unwrap().text.clone())
    }

    #[test]
    fn the_cells_that_are_named_first_are_marked_on_the_only_board() {
        let (board, commented) = ("a b\n---\nc d\n", "# See (1,2).\na b\nc d\n");
        for (input, tags, expected, cells) in [
            (commented, "at (1,1)", "(2,2)=(2,1)=(2,2)", "cd"),
            (commented, "at (1,1)", "yes", "b"),
            (board, "at (2,1)", "yes", "c"),
            (board, "", "(0,1) (3,1) (1,3)", ""),
            ("a b\n\nc d\n", "", "(1,1)", ""),
        ] {
            assert_eq!(marked(input, tags, expected).0, cells, "{input} {expected}");
        }
        let note = marked(board, "", "(2,2) (9,9) (1,1)").1;
        assert_eq!(note, "⟨marked: (2, 2) and (1, 1)⟩");
    }

    #[test]
    fn a_place_without_a_row_and_a_column_is_refused() {
        let error = toml::from_str::<Explanation>("line = ''\nplace = '(.)'").err();
        assert!(error.unwrap().to_string().contains("needs two groups"));
    }

    #[test]
    fn an_unknown_blank_is_refused() {
        let error = toml::from_str::<Explanation>("line = ''\nwrong = '{colum}'").err();
        assert!(error.unwrap().to_string().contains("{row}, {column}"));
    }
}
