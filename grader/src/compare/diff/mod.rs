//! Draws the first place where two outputs differ.

mod describe;
mod line_pair;

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use self::line_pair::LinePair;
use crate::model::{Channel, Difference, Failure, Row, RowKind};
use crate::util::{escape, text};

/// How many lines stand before the first difference, and at most on each side of it.
const CONTEXT: usize = 2;
const MAX_ROWS: usize = 3;
/// How far to look for where the outputs agree again.
const LOOKAHEAD: usize = 60;
/// How many characters are kept of the two lines that differ.
const WHOLE_LINE: usize = 1000;

/// The summary and the difference. None if the two are equal.
pub fn first_difference(expected: &[u8], actual: &[u8]) -> Option<Failure> {
    if expected == actual {
        return None;
    }
    let same = text::lines(expected)
        .zip(text::lines(actual))
        .take_while(|(a, b)| a == b)
        .count();
    let before: Vec<&[u8]> = text::lines(expected)
        .take(same)
        .skip(same.saturating_sub(CONTEXT))
        .collect();
    let [wanted, got]: [Vec<&[u8]>; 2] =
        [expected, actual].map(|side| text::lines(side).skip(same).take(LOOKAHEAD).collect());
    let equally_long = text::lines(expected).count() == text::lines(actual).count();
    let (missing, extra) = first_hunk(&wanted, &got, equally_long);

    let first = (missing > 0 && extra > 0).then(|| LinePair::new(wanted[0], got[0]));
    let window = first.as_ref().map_or(LinePair::START, LinePair::window);
    let context =
        |number, line: &[u8]| LinePair::new(line, line).row(RowKind::Context, number, &window);
    let mut rows: Vec<Row> = (same + 1 - before.len()..)
        .zip(before)
        .map(|(n, line)| context(n, line))
        .collect();
    rows.extend(hunk_rows(
        same + 1,
        [&wanted[..missing], &got[..extra]],
        [wanted.is_empty(), got.is_empty()],
    ));
    if missing.max(extra) <= MAX_ROWS {
        let after = wanted
            .get(missing)
            .filter(|line| got.get(extra) == Some(line));
        rows.extend(after.map(|line| context(same + missing + 1, line)));
    }
    if !text::lines(expected)
        .skip(same + missing)
        .eq(text::lines(actual).skip(same + extra))
    {
        rows.push(Row::note("more differences follow"));
    }

    let quoted = |line: &[u8]| match text::without_newline(line) {
        [] => "an empty line".to_owned(),
        line => format!("\"{}\"", escape::line(line, 48)),
    };
    let summary = match &first {
        Some(pair) => {
            let joined = wanted
                .get(1)
                .and_then(|next| describe::joined_lines(wanted[0], next, got[0]));
            joined.unwrap_or_else(|| describe::line(pair))
        }
        None if actual.is_empty() => format!("nothing was printed; expected {}", quoted(wanted[0])),
        None if got.is_empty() => format!("the output ends before {}", quoted(wanted[0])),
        None if extra == 0 => format!("a line is missing: {}", quoted(wanted[0])),
        None => format!("a line too many: {}", quoted(got[0])),
    };
    let column = first.map_or(0, |pair| pair.common_start) + 1;
    let line = same + 1;
    Some(Failure {
        difference: Some(Difference {
            channel: Channel::Stdout,
            line,
            column,
            expected: wanted.first().map(|line| whole(line)),
            actual: got.first().map(|line| whole(line)),
            rows,
        }),
        ..Failure::new(summary)
    })
}

/// A line as a [`Difference`] keeps it.
pub fn whole(line: &[u8]) -> String {
    escape::line(text::without_newline(line), WHOLE_LINE)
}

/// How many lines of each side, whose first lines differ, pass before they agree again.
fn first_hunk(wanted: &[&[u8]], got: &[&[u8]], equally_long: bool) -> (usize, usize) {
    // A diff would match up repeated lines, such as a table's, that have nothing to do with each other.
    if equally_long {
        let differing = wanted.iter().zip(got).take_while(|(a, b)| a != b).count();
        return (differing, differing);
    }
    let operations = capture_diff_slices(Algorithm::Myers, wanted, got);
    let changes = operations
        .iter()
        .take_while(|operation| operation.tag() != DiffTag::Equal);
    let ends = |(_, old, new): (DiffTag, Range<usize>, Range<usize>)| (old.len(), new.len());
    changes
        .map(|change| ends(change.as_tag_tuple()))
        .fold((0, 0), |sum, (old, new)| (sum.0 + old, sum.1 + new))
}

/// The rows of the differing lines, which start at line `number`. `ended` tells if a side has no more.
fn hunk_rows(number: usize, [wanted, got]: [&[&[u8]]; 2], ended: [bool; 2]) -> Vec<Row> {
    let side = |kind, own: &[&[u8]], other: &[&[u8]], has_ended| {
        let row = |(index, line): (usize, &&[u8])| {
            let is_paired = index == 0 || own.len() == other.len();
            let pair = LinePair::new(line, other.get(index).filter(|_| is_paired).unwrap_or(line));
            pair.row(kind, number + index, &pair.window())
        };
        let mut rows: Vec<Row> = own.iter().enumerate().take(MAX_ROWS).map(row).collect();
        if own.is_empty() {
            let note = Row::note(if has_ended {
                "end of output"
            } else {
                "no line here"
            });
            rows.push(Row { kind, ..note });
        }
        rows
    };
    let expected = side(RowKind::Expected, wanted, got, ended[0]);
    let actual = side(RowKind::Actual, got, wanted, ended[1]);
    let mut rows: Vec<Row> = if wanted.len() == got.len() {
        expected
            .into_iter()
            .zip(actual)
            .flat_map(<[Row; 2]>::from)
            .collect()
    } else {
        [expected, actual].concat()
    };
    if wanted.len().max(got.len()) > MAX_ROWS {
        rows.push(Row::note("the next lines differ too"));
    }
    rows
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Pieces that are easily taken for each other, or for what the grader draws.
    fn output() -> impl Strategy<Value = Vec<u8>> {
        let texts = [
            "a",
            "а",
            "A",
            " ",
            "\u{a0}",
            "·",
            "\t",
            "⟨TAB⟩",
            "\n",
            "\r",
            "\0",
            "'",
            "’",
            "é",
            "e\u{301}",
            "\u{200b}",
            "\u{feff}",
            "\u{fffd}",
            "⟨no newline⟩",
            "⟨empty line⟩",
            "⟨end of output⟩",
            "\x1b[0m",
        ];
        let mut pieces: Vec<Vec<u8>> = texts.map(Vec::from).into();
        pieces.extend([vec![0xFF], vec![0xC3], vec![b'x'; 200], b"row\n".repeat(70)]);
        prop::collection::vec(prop::sample::select(pieces), 0..5).prop_map(|pieces| pieces.concat())
    }

    /// What a reader can tell apart: ASCII alone, without trailing spaces.
    fn seen(difference: &Difference, kind: RowKind) -> String {
        let row = difference.rows.iter().find(|row| row.kind == kind).unwrap();
        let blur = |c: char| {
            if c.is_ascii() || "·⟨⟩".contains(c) {
                c
            } else {
                '?'
            }
        };
        row.text.trim_end().chars().map(blur).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn unequal_outputs_are_never_drawn_alike(head in output(), a in output(), b in output(), tail in output()) {
            let [a, b] = [a, b].map(|middle| [&head[..], &middle, &tail].concat());
            let mismatch = first_difference(&a, &b);
            prop_assert_eq!(mismatch.is_some(), a != b);
            if let Some(Failure { difference: Some(difference), summary, .. }) = mismatch {
                prop_assert_ne!(seen(&difference, RowKind::Expected), seen(&difference, RowKind::Actual));
                let mut texts = difference.rows.iter().map(|row| &row.text).chain([&summary]);
                prop_assert!(!texts.any(|text| text.contains(char::is_control)));
            }
        }

        #[test]
        fn equal_outputs_never_fail_whatever_their_line_ends(output in output()) {
            let unix: Vec<u8> = output.into_iter().filter(|&byte| byte != b'\r').collect();
            let windows = unix.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
            prop_assert!(crate::compare::Masks::new(&[], &[]).compare(&unix, &windows, &crate::model::Compare::default()).is_none());
        }
    }

    #[test]
    fn common_defects_are_named() {
        for (expected, actual, summary) in [
            (
                "Row 1!\n",
                "Row 1!",
                "the newline at the end of the output is missing",
            ),
            (
                "Row 1!",
                "Row 1!\n",
                "there must be no newline at the end of the output",
            ),
            (
                "Row 1!\n",
                "Row 1! \n",
                "there is a space too many at the end of the line",
            ),
            (
                "Row 1! \n",
                "Row 1!\n",
                "a space is missing at the end of the line",
            ),
            (
                "Row 1!\n",
                "row 1!\n",
                r#"the letter case differs: expected "Row", got "row""#,
            ),
            (
                "Row 1!\n",
                "Row 1.\n",
                r#"the punctuation differs: expected "Row 1!", got "Row 1.""#,
            ),
            (
                "at (0, 1)\n",
                "at (0,1)\n",
                r#"the spacing differs: expected "at (0,·1)", got "at (0,1)""#,
            ),
            (
                "at (-1)\n",
                "at (1)\n",
                r#"expected "at (-1)", got "at (1)""#,
            ),
            (
                "18446744073709551616\n",
                "18446744073709551615\n",
                r#"expected "18446744073709551616", got "18446744073709551615""#,
            ),
            ("a\nb\n", "ab\n", r#"a line break is missing after "a""#),
            ("a\nb\nc\n", "a\nc\n", r#"a line is missing: "b""#),
            ("a\n", "a\n\n", "a line too many: an empty line"),
            ("a\nb\n", "a\n", r#"the output ends before "b""#),
            ("a\n", "", r#"nothing was printed; expected "a""#),
        ] {
            assert_eq!(
                first_difference(expected.as_bytes(), actual.as_bytes())
                    .unwrap()
                    .summary,
                summary
            );
        }
    }
}
