//! The `[[explain]]` tables of exercise.toml, which put a difference in the exercise's own words.

use regex_lite::Captures;
use serde::Deserialize;

use super::values::Pattern;

/// docs/reference/formats.md says what each key means.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Explanation {
    pub line: Pattern,
    pub between: Option<Pattern>,
    pub cell: Option<Pattern>,
    pub item: Option<Pattern>,
    pub place: Option<Place>,
    #[serde(default = "one")]
    pub count_from: u16,
    pub extra: Option<Sentence>,
    pub missing: Option<Sentence>,
    pub wrong: Option<Sentence>,
}

fn one() -> u16 {
    1
}

/// How a text names a cell: a pattern whose two groups are its row and its column.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Pattern")]
pub struct Place(Pattern);

impl Place {
    /// The row and the column of each cell that `text` names.
    pub fn all_in(&self, text: &str) -> Vec<[usize; 2]> {
        let place = |found: Captures| {
            let number = |group| found.get(group)?.as_str().parse().ok();
            Some([number(1)?, number(2)?])
        };
        self.0.0.captures_iter(text).filter_map(place).collect()
    }
}

impl TryFrom<Pattern> for Place {
    type Error = &'static str;

    fn try_from(pattern: Pattern) -> Result<Self, Self::Error> {
        // The whole match counts as a group too.
        let has_two = pattern.0.captures_len() == 3;
        let cause = "`place` needs two groups in brackets: the row and the column";
        has_two.then_some(Self(pattern)).ok_or(cause)
    }
}

/// Words for a student, with blanks such as `{row}`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Sentence(String);

const BLANKS: [&str; 5] = ["row", "column", "item", "expected", "actual"];

impl Sentence {
    /// `values` are in the order of [`BLANKS`].
    pub fn filled(&self, values: [&str; 5]) -> String {
        let fill = |part: &str| {
            let (name, rest) = part.split_once('}')?;
            let index = BLANKS.iter().position(|blank| *blank == name)?;
            Some([values[index], rest].concat())
        };
        let mut parts = self.0.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.filter_map(fill).fold(start, |all, part| all + &part)
    }
}

impl TryFrom<String> for Sentence {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_blank = |part: &str| {
            let name = part.split_once('}').map(|(name, _)| name);
            name.is_some_and(|name| BLANKS.contains(&name))
        };
        if text.split('{').skip(1).all(is_blank) {
            return Ok(Self(text));
        }
        Err(format!(
            "a `{{` must start one of {{{}}}",
            BLANKS.join("}, {")
        ))
    }
}
