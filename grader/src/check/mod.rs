//! Decides whether an output is right, and shows where a wrong one differs.

pub mod diff;
pub mod excerpt;

use crate::course::values::{Replacement, masked};
use crate::model::Failure;
use crate::util::text;

pub struct Checker<'a> {
    /// `bless` has applied these to the outputs that it wrote, but an author may have typed others.
    exercise_masks: &'a [Replacement],
    group_masks: &'a [Replacement],
}

impl<'a> Checker<'a> {
    pub fn new(exercise_masks: &'a [Replacement], group_masks: &'a [Replacement]) -> Self {
        Self {
            exercise_masks,
            group_masks,
        }
    }

    /// An output as it is compared: CRLF as LF, and then the masks.
    pub fn comparable(&self, output: &[u8]) -> Vec<u8> {
        let output = masked(&text::unix_line_ends(output), self.exercise_masks);
        masked(&output, self.group_masks)
    }

    /// What is wrong with `actual`, if anything is.
    pub fn check(&self, expected: &[u8], actual: &[u8]) -> Option<Failure> {
        if expected == actual {
            return None;
        }
        // A mask may match its own replacement, so a blessed output must not be masked twice.
        let (blessed, actual) = (masked(expected, self.group_masks), self.comparable(actual));
        let typed = masked(&masked(expected, self.exercise_masks), self.group_masks);
        let failures = [typed, blessed].map(|one| diff::first_difference(&one, &actual));
        let failures: Vec<Failure> = failures.into_iter().collect::<Option<_>>()?;
        let place = |failure: &Failure| failure.difference.as_ref().map(|at| (at.line, at.column));
        failures.into_iter().max_by_key(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_that_matches_its_own_replacement_passes_blessed_and_typed_outputs() {
        let mask = toml::from_str("pattern = 'took \\S+'\nreplace = 'took some time'").unwrap();
        let masks = [mask];
        let checker = Checker::new(&masks, &[]);
        for expected in ["took some time\n1\n", "took 5s\n1\n"] {
            assert_eq!(checker.check(expected.as_bytes(), b"took 3s\n1\n"), None);
            let failure = checker.check(expected.as_bytes(), b"took 3s\n2\n").unwrap();
            assert_eq!(failure.summary, r#"expected "1", got "2""#);
        }
    }
}
