//! Compares the numbers in a word, within a tolerance.

use std::fmt;
use std::sync::LazyLock;

use bigdecimal::{BigDecimal, ToPrimitive};
use regex_lite::Regex;

use crate::model::{Compare, Tolerance};

/// What may be a number inside a word. The first two forms, as in `0x1e3` and `1.3.2026`, and
/// whole runs of letters are matched so that no part of them is taken for one.
static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)0x[\da-f]+|\d+(\.\d+){2,}|[+-]?((\d*\.)?\d+(e[+-]?\d+)?|[a-z]+|∞)";
    Regex::new(pattern).expect("the pattern is valid")
});
/// Exact arithmetic on more digits would be slow, so a longer number is compared as text.
const MAX_DIGITS: u16 = 10_000;

/// How far a number is from the expected one.
#[derive(Debug, Clone, Copy)]
pub struct Miss {
    off_by: f64,
    allowed: f64,
}

/// An error has the miss, if the two words differ only in their numbers.
pub fn compare_words(expected: &[u8], actual: &[u8], rule: &Compare) -> Result<(), Option<Miss>> {
    if expected == actual {
        return Ok(());
    }
    let tolerance = rule.absolute_tolerance.or(rule.relative_tolerance);
    let (Some(_), Ok(expected), Ok(actual)) =
        (tolerance, str::from_utf8(expected), str::from_utf8(actual))
    else {
        return Err(None);
    };
    if let Some((wanted, got)) = Number::parse(expected).zip(Number::parse(actual)) {
        return wanted.admits(got, rule);
    }
    let ((wanted_text, wanted), (got_text, got)) = (split(expected), split(actual));
    if wanted_text != got_text {
        return Err(None);
    }
    wanted.into_iter().zip(got).try_for_each(|(wanted, got)| {
        // Inside a word, whole numbers are parts of dates, times and names.
        if wanted.is_whole() && got.is_whole() && wanted.text != got.text {
            return Err(None);
        }
        wanted.admits(got, rule)
    })
}

/// The texts around the numbers in `word`, and those numbers.
fn split(word: &str) -> (Vec<&str>, Vec<Number<'_>>) {
    let (mut texts, mut numbers, mut end) = (Vec::new(), Vec::new(), 0);
    for found in CANDIDATE.find_iter(word) {
        if let Some(number) = Number::parse(found.as_str()) {
            texts.push(&word[end..found.start()]);
            numbers.push(number);
            end = found.end();
        }
    }
    texts.push(&word[end..]);
    (texts, numbers)
}

#[derive(Clone, Copy)]
struct Number<'a> {
    text: &'a str,
    double: f64,
}

impl<'a> Number<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let double = text.replace('∞', "inf").parse().ok()?;
        Some(Self { text, double })
    }

    /// Only a floating-point number is ever printed as `-0`.
    fn is_whole(self) -> bool {
        let digits = self.text.trim_start_matches(['+', '-']);
        self.text != "-0" && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// False for `nan` and `inf`.
    fn has_digits(self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit())
    }

    fn exact(self) -> Option<BigDecimal> {
        let text = Some(self.text).filter(|text| text.len() <= MAX_DIGITS.into())?;
        let value: BigDecimal = text.parse().ok()?;
        (value.fractional_digit_count().unsigned_abs() <= MAX_DIGITS.into()).then_some(value)
    }

    /// Whether `actual` is near enough to this, the expected number.
    fn admits(self, actual: Self, rule: &Compare) -> Result<(), Option<Miss>> {
        let is_same_double = self.double.total_cmp(&actual.double).is_eq();
        if !self.has_digits() && !actual.has_digits() {
            let are_nan = self.double.is_nan() && actual.double.is_nan();
            return (are_nan || is_same_double).then_some(()).ok_or(None);
        }
        // Languages print one double with different digits: 1e+23, or 99999999999999991611392.0.
        let is_respelled = is_same_double && self.double.is_finite() && !self.is_whole();
        if is_respelled || self.text == actual.text {
            return Ok(());
        }
        let (wanted, got) = self.exact().zip(actual.exact()).ok_or(None)?;
        // By way of its text, so that 0.3 is not the double just below it.
        let amount = |tolerance: Option<Tolerance>| {
            let text = tolerance.map_or(0.0, |amount| amount.0).to_string();
            text.parse::<BigDecimal>().expect("a tolerance is finite")
        };
        let allowed =
            amount(rule.absolute_tolerance).max(amount(rule.relative_tolerance) * wanted.abs());
        let off_by = (wanted - got).abs();
        if off_by <= allowed {
            return Ok(());
        }
        let miss = off_by.to_f64().zip(allowed.to_f64());
        let miss = miss.filter(|(off_by, _)| off_by.is_normal());
        Err(miss.map(|(off_by, allowed)| Miss { off_by, allowed }))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// "right", "wrong", or the miss.
    fn verdict(rule: &str, expected: &str, actual: &str) -> String {
        let rule: Compare = toml::from_str(rule).unwrap();
        match compare_words(expected.as_bytes(), actual.as_bytes(), &rule) {
            Ok(()) => "right".to_owned(),
            Err(None) => "wrong".to_owned(),
            Err(Some(miss)) => miss.to_string(),
        }
    }

    const FINE: &str = "absolute_tolerance = 1e-6";

    #[test]
    fn a_number_is_right_in_any_spelling_alone_or_after_a_label() {
        for (expected, actual) in [
            ("NaN", "nan"),
            ("nan", "-nan"),
            ("Infinity", "inf"),
            ("inf", "+INF"),
            ("-Infinity", "-∞"),
            ("1e-05", "0.00001"),
            ("100000", "1E5"),
            ("1.0E10", "1e+10"),
            ("2", "2.0000001"),
            ("0", "-0"),
            ("0.5", ".5"),
            ("1e+23", "99999999999999991611392.000000"),
            ("18446744073709551616", "18446744073709551616.0"),
        ] {
            for word in ["#", "x=#", "mean:#,", "(#;#)", "#."] {
                let [expected, actual] = [expected, actual].map(|own| word.replace('#', own));
                assert_eq!(verdict(FINE, &expected, &actual), "right", "{actual}");
            }
        }
    }

    #[test]
    fn long_whole_numbers_are_compared_exactly() {
        let long = "9".repeat(400);
        for (expected, actual) in [
            ("18446744073709551616", "18446744073709551615"),
            ("9007199254740993", "9007199254740992.0"),
            (&long, &format!("{}8", &long[1..])),
        ] {
            let miss = "off by 1, where 1e-6 is allowed";
            assert_eq!(verdict(FINE, expected, actual), miss);
            assert_eq!(verdict("absolute_tolerance = 1", expected, actual), "right");
            assert_eq!(
                verdict("relative_tolerance = 1e-9", expected, actual),
                "right"
            );
        }
    }

    #[test]
    fn what_is_no_number_is_wrong_and_off_by_nothing() {
        for (expected, actual) in [
            ("16", "0x10"),
            ("0x0e1", "0x0e2"),
            ("1000", "1,000"),
            ("3.14", "3,14"),
            ("0.5", "1/2"),
            ("1.3.2026000", "1.3.2026001"),
            ("inf", "-inf"),
            ("inf", "nan"),
            ("inf", "1e999"),
            ("0", "nan"),
            ("Information", "information"),
            ("1", "1e99999999999"),
        ] {
            assert_eq!(verdict(FINE, expected, actual), "wrong", "{actual}");
        }
    }

    #[test]
    fn a_difference_of_just_the_tolerance_is_allowed() {
        assert_eq!(verdict("absolute_tolerance = 0.3", "1.0", "1.3"), "right");
        assert_eq!(
            verdict("absolute_tolerance = 0.3", "1.0", "1.31"),
            "off by 0.31, where 0.3 is allowed"
        );
    }
}
