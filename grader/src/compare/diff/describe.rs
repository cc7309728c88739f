//! Says in words how a line differs from the expected one.

use super::line_pair::{Line, LinePair, SPACE};
use crate::util::escape::{self, Piece};

/// How many characters are quoted before the difference, and in all.
const LEAD: usize = 14;
const QUOTED: usize = 36;

/// `pair` has the expected line as its own.
pub fn line(pair: &LinePair) -> String {
    let (expected, actual) = (&pair.own, &pair.other);
    let [wanted, got] = [expected, actual].map(|line| &line.pieces[pair.differing(line)]);
    let at_end = pair.common_end == 0;
    let spaces = |pieces: &[Piece]| pieces.iter().all(|&piece| piece == SPACE);
    match (wanted, got) {
        ([], []) if expected.has_newline => {
            return "the newline at the end of the output is missing".into();
        }
        ([], []) => return "there must be no newline at the end of the output".into(),
        ([], [SPACE]) if at_end => {
            return "there is a space too many at the end of the line".into();
        }
        ([], _) if at_end && spaces(got) => {
            return "there are spaces too many at the end of the line".into();
        }
        ([SPACE], []) if at_end => return "a space is missing at the end of the line".into(),
        _ => {}
    }
    let quotes = format!(
        "expected {}, got {}",
        quote(pair, expected),
        quote(pair, actual)
    );
    match kind(expected, actual, got) {
        Some(kind) => format!("{kind}: {quotes}"),
        None => quotes,
    }
}

/// For an `actual` line that is the expected one with the `next` run into it.
pub fn joined_lines(expected: &[u8], next: &[u8], actual: &[u8]) -> Option<String> {
    let [expected, next] = [expected, next].map(crate::util::text::without_newline);
    let is_joined = !next.is_empty() && actual.strip_prefix(expected)?.starts_with(next);
    (is_joined && !expected.is_empty()).then(|| {
        format!(
            "a line break is missing after \"{}\"",
            escape::line(expected, QUOTED)
        )
    })
}

fn kind(expected: &Line, actual: &Line, got: &[Piece]) -> Option<&'static str> {
    let chars = |line: &Line, keep: &dyn Fn(char, Option<&Piece>) -> bool| -> String {
        let kept = line
            .pieces
            .iter()
            .enumerate()
            .filter_map(|(at, piece)| match *piece {
                Piece::Char(c) => keep(c, line.pieces.get(at + 1)).then_some(c),
                Piece::Byte(_) => Some(char::REPLACEMENT_CHARACTER),
            });
        kept.collect()
    };
    let same =
        |keep: &dyn Fn(char, Option<&Piece>) -> bool| chars(expected, keep) == chars(actual, keep);
    let is_sign =
        |c, next: Option<&Piece>| c == '-' && matches!(next, Some(Piece::Char('0'..='9')));
    let is_word = |c: char, next: Option<&Piece>| {
        c.is_alphanumeric() || c.is_whitespace() || is_sign(c, next)
    };
    let [wanted_text, got_text] = [expected, actual].map(|line| chars(line, &|_, _| true));
    Some(if got.iter().any(|piece| matches!(piece, Piece::Byte(_))) {
        "the output is not valid UTF-8"
    } else if got.contains(&Piece::Char('\0')) {
        "the output has a NUL character, '\\0'"
    } else if wanted_text.to_lowercase() == got_text.to_lowercase() {
        "the letter case differs"
    } else if same(&|c, _| !c.is_whitespace()) {
        "the spacing differs"
    } else if same(&is_word) {
        "the punctuation differs"
    } else {
        return None;
    })
}

/// The words of `line` that differ, with the word before them.
fn quote(pair: &LinePair, line: &Line) -> String {
    if line.pieces.is_empty() {
        return "an empty line".to_owned();
    }
    let differing = pair.differing(line);
    let is_word_start = |&at: &usize| at == 0 || line.pieces[at - 1] == SPACE;
    let word_start = (0..=differing.start).rfind(is_word_start).unwrap_or(0);
    let earliest = differing.start.saturating_sub(LEAD);
    let (start, skipped) = if differing.start - word_start > 2 * LEAD {
        (earliest, earliest - word_start)
    } else {
        (
            (earliest..word_start)
                .rfind(is_word_start)
                .unwrap_or(word_start),
            0,
        )
    };
    let word_end = (differing.end..line.pieces.len()).find(|&at| line.pieces[at] == SPACE);
    let end = word_end.unwrap_or(line.pieces.len());
    let shown = end.min(start + QUOTED);
    format!(
        "\"{}{}{}\"",
        escape::cut(skipped),
        pair.draw(line, start..shown),
        escape::cut(end - shown)
    )
}
