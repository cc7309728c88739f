//! Compares two texts while overlooking what a case's `compare` says: spacing, letter case, and
//! numbers that are near enough.

use std::borrow::Cow;
use std::ops::Range;

use super::number::{self, Miss};
use crate::model::{Compare, Cosmetic, Unit};

/// The first place where two texts really differ.
pub struct Mismatch {
    /// In the expected text, and in the actual one.
    pub offsets: [usize; 2],
    pub miss: Option<Miss>,
}

/// As C's `isspace`, so that words are split as a contest's judge splits them.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'\x0B'
}

/// `text` without the white space at the ends of its lines, unless `by` looks at that.
pub fn trimmed(text: &[u8], by: Unit) -> Cow<'_, [u8]> {
    if by == Unit::Bytes {
        return text.into();
    }
    let trim = |text: &'_ [u8]| {
        text.iter()
            .rposition(|&byte| !is_space(byte))
            .map_or(0, |last| last + 1)
    };
    let lines = text[..trim(text)].split_inclusive(|&byte| byte == b'\n');
    let parts: Vec<&[u8]> = lines
        .flat_map(|line| [&line[..trim(line)], b"\n"])
        .collect();
    parts.concat().into()
}

/// A form in which outputs are equal if `rule` takes them for the same. Tolerances are ignored.
pub fn canonical(text: &[u8], rule: &Compare) -> Vec<u8> {
    let mut text = trimmed(text, rule.by).into_owned();
    if rule.by == Unit::Tokens {
        let words: Vec<&[u8]> = pieces(&text, rule.by).map(|word| &text[word]).collect();
        text = words.join(&b' ');
    }
    if rule.ignore_case {
        lowercase(&text)
    } else {
        text
    }
}

/// Both texts must be [`trimmed`].
pub fn mismatch(expected: &[u8], actual: &[u8], rule: &Compare) -> Option<Mismatch> {
    if expected == actual {
        return None;
    }
    let (mut wanted, mut got) = (pieces(expected, rule.by), pieces(actual, rule.by));
    loop {
        let (own, other) = (wanted.next(), got.next());
        let miss = match own.clone().zip(other.clone()) {
            Some((own, other)) => match compare(&expected[own], &actual[other], rule) {
                Ok(()) => continue,
                Err(miss) => miss,
            },
            None if own == other => return None,
            None => None,
        };
        let start =
            |piece: Option<Range<usize>>, text: &[u8]| piece.map_or(text.len(), |at| at.start);
        let offsets = [start(own, expected), start(other, actual)];
        return Some(Mismatch { offsets, miss });
    }
}

/// `expected`, spelled as `actual` is wherever that is allowed, so that a diff shows only errors.
pub fn respelled(expected: &[u8], actual: &[u8], rule: &Compare) -> Vec<u8> {
    let same_length = pieces(expected, rule.by).count() == pieces(actual, rule.by).count();
    let (mut text, mut ends) = (Vec::new(), [0, 0]);
    let mut has_own_layout = false;
    for (own, other) in pieces(expected, rule.by).zip(pieces(actual, rule.by)) {
        let gaps = [&expected[ends[0]..own.start], &actual[ends[1]..other.start]];
        let is_right = compare(&expected[own.clone()], &actual[other.clone()], rule).is_ok();
        // Past a word that is missing or extra, the two texts no longer go in step.
        if !is_right && !same_length {
            if has_own_layout {
                text.extend(gaps[1]);
                ends[0] = own.start;
            }
            break;
        }
        has_own_layout |= gaps[0] != gaps[1];
        ends = [own.end, other.end];
        text.extend(gaps[1]);
        text.extend(if is_right {
            &actual[other]
        } else {
            &expected[own]
        });
    }
    [&text, &expected[ends[0]..]].concat()
}

/// Whether the two would be equal but for white space or letter case.
pub fn cosmetic(expected: &[u8], actual: &[u8], rule: &Compare) -> Option<Cosmetic> {
    let squeezed = |text: &[u8]| -> Vec<u8> {
        text.iter()
            .copied()
            .filter(|&byte| !is_space(byte))
            .collect()
    };
    let equal = |by, ignore_case| {
        let rule = Compare {
            by,
            ignore_case,
            ..rule.clone()
        };
        let [one, other] = [expected, actual].map(|text| canonical(&squeezed(text), &rule));
        (by == Unit::Tokens && one == other) || mismatch(expected, actual, &rule).is_none()
    };
    [
        (Unit::Tokens, rule.ignore_case, Cosmetic::WhiteSpace),
        (rule.by, true, Cosmetic::LetterCase),
        (Unit::Tokens, true, Cosmetic::Both),
    ]
    .into_iter()
    .find_map(|(by, ignore_case, kind)| equal(by, ignore_case).then_some(kind))
}

/// The words of `text` and, unless they are all that counts, the gaps between them.
fn pieces(text: &[u8], by: Unit) -> impl Iterator<Item = Range<usize>> {
    let runs = text.chunk_by(|&a, &b| is_space(a) == is_space(b));
    let places = runs.scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    });
    places.filter(move |run| by != Unit::Tokens || !is_space(text[run.start]))
}

fn compare(expected: &[u8], actual: &[u8], rule: &Compare) -> Result<(), Option<Miss>> {
    if expected == actual {
        Ok(())
    } else if rule.ignore_case {
        number::compare_words(&lowercase(expected), &lowercase(actual), rule)
    } else {
        number::compare_words(expected, actual, rule)
    }
}

fn lowercase(text: &[u8]) -> Vec<u8> {
    str::from_utf8(text).map_or_else(
        |_| text.to_ascii_lowercase(),
        |text| text.to_lowercase().into(),
    )
}
