//! Matches ids and names that two systems spell differently, and never guesses between two.

use std::collections::HashMap;

use itertools::Itertools;

/// How many candidates of an ambiguous match are kept, to be named in a message.
const MAX_CANDIDATES: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Match {
    None,
    One(usize),
    /// The candidates. There is just one if two of our names resemble it equally.
    Ambiguous(Vec<usize>),
}

/// Reduces a name to the part that is compared.
pub type Key = fn(&str) -> String;

/// For each of `ours`, its index in `theirs`: by its exact text, or else by each of `keys` in turn.
///
/// Two names match only if no third one, on either side, has the same key.
pub fn pair(ours: &[&str], theirs: &[&str], keys: &[Key]) -> Vec<Match> {
    let mut matches = vec![Match::None; ours.len()];
    let mut is_taken = vec![false; theirs.len()];
    let exact: Key = str::to_owned;
    for key in [exact].iter().chain(keys) {
        let mut alike: HashMap<String, [Vec<usize>; 2]> = HashMap::new();
        for (side, names) in [ours, theirs].into_iter().enumerate() {
            for (index, name) in names.iter().enumerate() {
                alike.entry(key(name)).or_default()[side].push(index);
            }
        }
        alike.remove("");
        for [mut left, mut right] in alike.into_values() {
            let is_unique = left.len() == 1 && right.len() == 1;
            left.retain(|&index| !matches!(matches[index], Match::One(_)));
            right.retain(|&index| !is_taken[index]);
            right.truncate(MAX_CANDIDATES);
            for index in left.into_iter().filter(|_| !right.is_empty()) {
                matches[index] = if is_unique {
                    is_taken[right[0]] = true;
                    Match::One(right[0])
                } else {
                    Match::Ambiguous(right.clone())
                };
            }
        }
    }
    matches
}

/// An id as it is after a spreadsheet has taken it for a number, or a person has typed it.
pub fn loosely(id: &str) -> String {
    let whole = id.strip_suffix(".0").unwrap_or(id);
    if !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit()) {
        format!("{:0>1}", whole.trim_start_matches('0'))
    } else {
        id.to_lowercase()
    }
}

/// Finds an id as it is written or, if only one is like it, as a spreadsheet changed it.
pub struct Lookup<'a>(HashMap<String, Vec<(usize, &'a str)>>);

impl<'a> Lookup<'a> {
    pub fn new(ids: impl Iterator<Item = &'a str>) -> Self {
        Self(ids.enumerate().into_group_map_by(|(_, id)| loosely(id)))
    }

    /// Its index among the ids.
    pub fn find(&self, id: &str) -> Option<usize> {
        let alike = self.0.get(&loosely(id))?;
        let is_meant = |(_, own): &&(usize, &str)| *own == id || alike.len() == 1;
        alike.iter().find(is_meant).map(|(at, _)| *at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_match_comes_first_and_a_loose_one_must_be_unique() {
        let found = pair(
            &["ann", "Ann", "7", "8", "08", "bo", "ANN", ""],
            &["Ann", "ann", "007", "07", "008", "BO", "0"],
            &[loosely],
        );
        let expected = [
            Match::One(1),
            Match::One(0),
            Match::Ambiguous(vec![2, 3]),
            Match::Ambiguous(vec![4]),
            Match::Ambiguous(vec![4]),
            Match::One(5),
            Match::None,
            Match::None,
        ];
        assert_eq!(found, expected);
    }
}
