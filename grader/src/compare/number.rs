//! Compares the numbers in a word, within a tolerance.

use std::fmt;

use crate::model::{Compare, Tolerance};

/// How far a number is from the expected one.
#[derive(Debug, Clone, Copy)]
pub struct Miss {
    off_by: f64,
    allowed: f64,
}

/// An error has the miss, if the first difference is in a number.
///
/// Inside a longer word, as in `x=1.5,`, only a number with a decimal point has the tolerance.
/// The others there are parts of dates, times and names.
pub fn compare_words(expected: &[u8], actual: &[u8], rule: &Compare) -> Result<(), Option<Miss>> {
    let has_tolerance = rule
        .absolute_tolerance
        .or(rule.relative_tolerance)
        .is_some();
    let (mut wanted, mut got) = (expected, actual);
    while has_tolerance && !wanted.is_empty() && !got.is_empty() {
        let own = number_at(wanted);
        let is_measure = |(_, length): &(f64, usize)| {
            *length == expected.len() || wanted[..*length].contains(&b'.')
        };
        let lengths = if let Some((own, other)) = own.filter(is_measure).zip(number_at(got)) {
            within(own.0, other.0, rule)?;
            (own.1, other.1)
        } else {
            let length = own.map_or(1, |(_, length)| length);
            got.strip_prefix(&wanted[..length]).ok_or(None)?;
            (length, length)
        };
        (wanted, got) = (&wanted[lengths.0..], &got[lengths.1..]);
    }
    if wanted == got { Ok(()) } else { Err(None) }
}

fn within(expected: f64, actual: f64, rule: &Compare) -> Result<(), Miss> {
    let amount = |tolerance: Option<Tolerance>| tolerance.map_or(0.0, |amount| amount.0);
    let allowed =
        amount(rule.absolute_tolerance).max(amount(rule.relative_tolerance) * expected.abs());
    let off_by = (expected - actual).abs();
    // In binary, 1.1 - 1.0 is a little more than 0.1.
    let rounding = (f64::EPSILON * expected.abs().max(actual.abs())).min(allowed / 1000.0);
    if off_by <= allowed + rounding {
        Ok(())
    } else {
        Err(Miss { off_by, allowed })
    }
}

/// The finite decimal number that `text` starts with, and its length.
fn number_at(text: &[u8]) -> Option<(f64, usize)> {
    let is = |at: usize, one_of: &[u8]| {
        usize::from(text.get(at).is_some_and(|byte| one_of.contains(byte)))
    };
    let digits = |at: usize| {
        text[at..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    };
    let mut end = is(0, b"+-");
    end += digits(end);
    // A point with nothing behind it belongs to the number only if it is the last of the word.
    if is(end, b".") == 1 && (digits(end + 1) > 0 || end + 1 == text.len()) {
        end += 1 + digits(end + 1);
    }
    if is(end, b"eE") == 1 {
        let exponent = end + 1 + is(end + 1, b"+-");
        end = if digits(exponent) > 0 {
            exponent + digits(exponent)
        } else {
            end
        };
    }
    let value: f64 = str::from_utf8(&text[..end]).ok()?.parse().ok()?;
    value.is_finite().then_some((value, end))
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |number: f64| {
            let rounded: f64 = format!("{number:.2e}").parse().unwrap_or(number);
            format!("{rounded:?}").trim_end_matches(".0").to_owned()
        };
        write!(
            f,
            "off by {}, where {} is allowed",
            short(self.off_by),
            short(self.allowed)
        )
    }
}
