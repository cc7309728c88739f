//! The numbers of a template, and ranges of them.

use std::fmt;

/// In millionths, so that whole numbers and decimals compare and print exactly.
pub type Number = i128;

pub const ONE: Number = 1_000_000;
const MOST_DECIMALS: usize = 6;
/// Enough for the largest number of 64 bits.
const MOST_DIGITS: usize = 20;

/// None unless `text` is digits, with perhaps a minus and a point.
pub fn parse(text: &str) -> Option<Number> {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, "0"));
    let is_digits = |part: &str, most| {
        (1..=most).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_number = is_digits(digits, MOST_DIGITS) && is_digits(decimals, MOST_DECIMALS);
    let number = format!("{whole}{decimals:0<MOST_DECIMALS$}").parse();
    number.ok().filter(|_| is_number)
}

pub fn from_count(count: usize) -> Number {
    count as Number * ONE
}

/// 0 for a negative number.
pub fn to_count(number: Number) -> usize {
    usize::try_from(number / ONE).unwrap_or(0)
}

/// Both ends count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range {
    pub low: Number,
    pub high: Number,
    /// How many each number is written with.
    decimals: usize,
}

impl Range {
    pub fn parse(text: &str) -> Option<Self> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let ends = [low, high.trim_start_matches('=')].map(str::trim);
        let decimals = |end: &str| end.split_once('.').map_or(0, |(_, after)| after.len());
        Some(Self {
            low: parse(ends[0])?,
            high: parse(ends[1])?,
            decimals: decimals(ends[0]).max(decimals(ends[1])),
        })
    }

    pub fn of_counts(least: usize, most: usize) -> Self {
        Self {
            low: from_count(least),
            high: from_count(most),
            decimals: 0,
        }
    }

    /// From one of its numbers to the next.
    pub fn step(self) -> Number {
        (0..self.decimals).fold(ONE, |step, _| step / 10)
    }

    pub fn is_whole(self) -> bool {
        self.decimals == 0
    }

    pub fn has(self, number: Number) -> bool {
        (self.low..=self.high).contains(&number) && number % self.step() == 0
    }

    /// Its number that is nearest to 0.
    pub fn simplest(self) -> Number {
        0.clamp(self.low, self.high)
    }

    /// As an input has it: with all of the range's decimals.
    pub fn write(self, number: Number) -> String {
        let (sign, size) = (if number < 0 { "-" } else { "" }, number.abs());
        let decimals = format!(".{:0MOST_DECIMALS$}", size % ONE);
        let decimals = decimals[..=self.decimals].trim_end_matches('.');
        format!("{sign}{}{decimals}", size / ONE)
    }
}

/// As a sentence has a number: with no needless decimal.
pub struct Plain(pub Number);

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = Range {
            decimals: MOST_DECIMALS,
            ..Range::of_counts(0, 0)
        };
        let written = range.write(self.0);
        f.write_str(written.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_written_with_the_decimals_of_its_range() {
        let range = Range::parse("-1 ..= 9.90").unwrap();
        assert_eq!(range.write(-ONE / 2), "-0.50");
        assert!(range.has(ONE / 100) && !range.has(ONE / 1000) && !range.has(10 * ONE));
        assert_eq!(Range::parse("7").unwrap().write(700 * ONE), "700");
        let plain = [100 * ONE, -ONE / 2, 0].map(|number| Plain(number).to_string());
        assert_eq!(plain, ["100", "-0.5", "0"]);
    }

    #[test]
    fn what_is_no_range_is_refused() {
        for text in ["", "1-9", "1...9", "..9", "1..", "1,5..2", "1e3", "+-1"] {
            assert_eq!(Range::parse(text), None, "{text}");
        }
    }
}
