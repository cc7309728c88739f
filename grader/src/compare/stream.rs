//! Compares one stream or file with what is expected of it, and says where it is first wrong.

use super::mask::{Traced, masked};
use super::{diff, lenient};
use crate::course::values::Replacement;
use crate::model::{Compare, Failure};
use crate::util::text;

#[derive(Clone)]
pub struct Masks {
    /// The exercise's, and then the group's.
    all: Vec<Replacement>,
    /// How many are the exercise's, which `bless` has applied to the outputs that it wrote.
    blessed: usize,
}

impl Masks {
    pub fn new(exercise: &[Replacement], group: &[Replacement]) -> Self {
        Self {
            all: [exercise, group].concat(),
            blessed: exercise.len(),
        }
    }

    /// An output as it is compared: CRLF as LF, and then the masks.
    pub fn apply(&self, output: &[u8]) -> Vec<u8> {
        masked(&text::unix_line_ends(output), &self.all)
    }

    /// A quick [`Self::compare`], which describes no difference. `expected` must have the exercise's
    /// masks applied already, and `actual` must have LF line ends.
    pub fn accept(&self, expected: &[u8], actual: &[u8], rule: &Compare) -> bool {
        let tidy = |text, masks| lenient::trimmed(&masked(text, masks), rule.by).into_owned();
        expected == actual || {
            let expected = tidy(expected, &self.all[self.blessed..]);
            lenient::mismatch(&expected, &tidy(actual, &self.all), rule).is_none()
        }
    }

    /// What is wrong with `actual`, if anything is.
    pub fn compare(&self, expected: &[u8], actual: &[u8], rule: &Compare) -> Option<Failure> {
        if expected == actual {
            return None;
        }
        // Only now, so that a case can still ask for an output with CR alone.
        let expected = &*text::without_mac_line_ends(expected);
        let actual = text::unix_line_ends(actual);
        // An author may have typed the output. If `bless` wrote it, it must not be masked twice,
        // since a mask may match its own replacement.
        let (typed, blessed) = (&self.all[..], &self.all[self.blessed..]);
        let mut failures = vec![difference([expected, &actual], [typed, &self.all], rule)?];
        if self.blessed > 0 {
            failures.push(difference([expected, &actual], [blessed, &self.all], rule)?);
        }
        let place = |failure: &Failure| failure.difference.as_ref().map(|at| (at.line, at.column));
        failures.into_iter().max_by_key(place)
    }
}

/// Each array has the expected side, and then the actual one.
fn difference(raw: [&[u8]; 2], masks: [&[Replacement]; 2], rule: &Compare) -> Option<Failure> {
    let tidy = |text: &[u8]| lenient::trimmed(text, rule.by).into_owned();
    let [expected, actual] = [0, 1].map(|side| tidy(&masked(raw[side], masks[side])));
    lenient::mismatch(&expected, &actual, rule)?;
    let unmasked = || {
        let raw = raw.map(tidy);
        let (wanted, got) = (
            Traced::new(&raw[0], masks[0])?,
            Traced::new(&raw[1], masks[1])?,
        );
        let at = lenient::mismatch(wanted.text.as_bytes(), got.text.as_bytes(), rule)?;
        describe(&wanted.in_words_of(&got, at.offsets)?, &raw[1], rule)
    };
    let unmasked = (!masks[1].is_empty()).then(unmasked).flatten();
    let failure = unmasked.or_else(|| describe(&expected, &actual, rule));
    Some(Failure {
        cosmetic: lenient::cosmetic(&expected, &actual, rule),
        ..failure.unwrap_or_else(|| Failure::new("the output differs"))
    })
}

fn describe(expected: &[u8], actual: &[u8], rule: &Compare) -> Option<Failure> {
    let miss = lenient::mismatch(expected, actual, rule)?.miss;
    let mut failure = diff::first_difference(&lenient::respelled(expected, actual, rule), actual)?;
    if let Some(miss) = miss {
        failure.summary = format!("{}: {miss}", failure.summary);
    }
    Some(failure)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::{Cosmetic, Unit};

    fn failure(rule: &str, expected: &str, actual: &str) -> Option<Failure> {
        let rule: Compare = toml::from_str(&rule.replace("; ", "\n")).unwrap();
        Masks::new(&[], &[]).compare(expected.as_bytes(), actual.as_bytes(), &rule)
    }

    fn mask(pattern: &str, replace: &str) -> [Replacement; 1] {
        [toml::from_str(&format!("pattern = '{pattern}'\nreplace = '{replace}'")).unwrap()]
    }

    #[test]
    fn each_rule_overlooks_what_it_says() {
        for (rule, expected, actual) in [
            ("by = 'lines'", "a b\n\nc\n", "a b \t\r\n \nc\n\n\n"),
            ("by = 'lines'", "a\n", "a"),
            ("by = 'tokens'", "a b\nc\n", "\n a\tb   c"),
            ("ignore_case = true", "Äiti ja\n", "äITI JA\n"),
            ("absolute_tolerance = 0.1", "1.0 5\n", "1.1 4.95\n"),
            (
                "absolute_tolerance = 1e-6",
                "0 100 x=(1.5,-2.0);\n",
                "-0.0 1e2 x=(1.5000001,-2);\n",
            ),
            (
                "absolute_tolerance = 1e-9; relative_tolerance = 0.01",
                "200\n0\n",
                "202\n1e-10\n",
            ),
        ] {
            assert_eq!(failure(rule, expected, actual), None, "{rule}: {actual:?}");
        }
    }

    #[test]
    fn no_rule_overlooks_more_than_it_says() {
        for (rule, expected, actual) in [
            ("by = 'lines'", "a b\n", "a  b\n"),
            ("by = 'lines'", "a\nb\n", "a\n\nb\n"),
            ("by = 'lines'", "a\n", " a\n"),
            ("by = 'tokens'", "1 2\n", "12\n"),
            ("by = 'tokens'", "1 2\n", "1 2 3\n"),
            ("by = 'tokens'", "1\n", ""),
            ("by = 'tokens'", "yes 1\n", "Yes 1\n"),
            ("by = 'tokens'", "1\n", "1.0\n"),
            ("absolute_tolerance = 0.1", "1.0 2.0\n", "1.0  2.0\n"),
            ("absolute_tolerance = 0.1", "1.0\n", "1.0x\n"),
            ("absolute_tolerance = 1e9", "1.0\n", "NaN\n"),
            ("relative_tolerance = 1e9", "1.0\n", "inf\n"),
            ("relative_tolerance = 0.5", "1e999\n", "5\n"),
            ("relative_tolerance = 0.5", "0\n", "1e-30\n"),
            ("absolute_tolerance = 5", "2026-03-01\n", "2026-03-02\n"),
        ] {
            assert!(
                failure(rule, expected, actual).is_some(),
                "{rule}: {actual:?}"
            );
        }
    }

    #[test]
    fn a_failure_points_at_the_first_word_that_is_really_wrong() {
        let rule = "by = 'tokens'; ignore_case = true; absolute_tolerance = 0.01";
        let found = failure(
            rule,
            "Mean 0.333 max 2.5 min 1\n",
            "mean  0.33\nMAX 2.75 \nmin 1.001",
        )
        .unwrap();
        let summary = r#"expected "MAX 2.5", got "MAX 2.75": off by 0.25, where 0.01 is allowed"#;
        assert_eq!(found.summary, summary);
        let difference = found.difference.unwrap();
        assert_eq!((difference.line, difference.rows.len()), (2, 4));
        let short = failure(rule, "1 2 3\n4\n", "1 2\n4\n").unwrap();
        assert!(
            short.summary.starts_with(r#"expected "1 2·3", got "1 2""#),
            "{short}"
        );
    }

    #[test]
    fn a_difference_in_white_space_or_letter_case_alone_is_known_as_such() {
        for (actual, kind) in [
            ("Sum:3", Some(Cosmetic::WhiteSpace)),
            ("sum: 3\n", Some(Cosmetic::LetterCase)),
            ("sum:\n3\n", Some(Cosmetic::Both)),
            ("Sum: 4\n", None),
        ] {
            assert_eq!(
                failure("", "Sum: 3\n", actual).unwrap().cosmetic,
                kind,
                "{actual}"
            );
        }
    }

    #[test]
    fn a_mask_that_matches_its_own_replacement_passes_blessed_and_typed_outputs() {
        let masks = Masks::new(&mask(r"took \S+", "took some time"), &[]);
        for expected in ["took some time\n1\n", "took 5s\n1\n"] {
            let compare = |actual| masks.compare(expected.as_bytes(), actual, &Compare::default());
            assert_eq!(compare(b"took 3s\n1\n"), None);
            assert_eq!(
                compare(b"took 3s\n2\n").unwrap().summary,
                r#"expected "1", got "2""#
            );
        }
    }

    #[test]
    fn a_replacement_is_never_shown_as_the_programs_words() {
        let masks = Masks::new(&[], &mask(r"(?m)^(\w+) \d$", "(about a $1)"));
        let (expected, actual) = (b"row 1\nrow 2\nblock 3\n", b"row 7\nblock 8\nblock 9\n");
        let found = masks
            .compare(expected, actual, &Compare::default())
            .unwrap();
        assert_eq!(found.summary, r#"expected "row 2", got "block 8""#);
        let rows = found
            .difference
            .unwrap()
            .rows
            .into_iter()
            .map(|row| row.text);
        assert_eq!(
            rows.collect::<Vec<_>>(),
            ["row 7", "row 2", "block 8", "block 9"]
        );
    }

    fn output() -> impl Strategy<Value = Vec<u8>> {
        let parts = [
            "a", "A", "ä", " ", "\n", "\r", "1", "1.5", "-", "e", ".", "t=1", "t=22",
        ];
        let parts = prop::collection::vec(prop::sample::select(parts.to_vec()), 0..7);
        parts.prop_map(|parts| parts.concat().into_bytes())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn without_a_tolerance_work_fails_just_when_its_canonical_form_differs(
            expected in output(), actual in output(), by in 0..3_usize, ignore_case: bool, replace in "t?",
        ) {
            let by = [Unit::Bytes, Unit::Lines, Unit::Tokens][by];
            let rule = Compare { by, ignore_case, ..Compare::default() };
            let (masks, expected) = (Masks::new(&[], &mask(r"t=\d+", &replace)), text::unix_line_ends(&expected));
            let canonical = |text: &[u8]| lenient::canonical(&masked(text, &masks.all), &rule);
            let differs = expected != actual && canonical(&text::without_mac_line_ends(&expected)) != canonical(&text::unix_line_ends(&actual));
            let failure = masks.compare(&expected, &actual, &rule);
            prop_assert_eq!(failure.is_some(), differs);
            prop_assert!(failure.is_none_or(|failure| failure.difference.is_some()));
        }
    }
}
