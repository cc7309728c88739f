//! Names the catalogued mistakes that explain what the work did. One is named if:
//!
//! 1. The work prints what the variant printed on each witness, and passes each control.
//! 2. It fails every `when` trial, and passes most of the other `unless` trials.
//! 3. No other named mistake breaks all the witnesses that it matches.
//!
//! Where two named mistakes break the same case, the work may print anything on it.

use std::collections::BTreeSet;

use crate::course::mistakes::Evidence;
use crate::model::{Behaviour, Behaviours, Mistake, Tried, Verdict};

struct Suspect<'a> {
    evidence: &'a Evidence,
    /// The witnesses on which the work did what the variant does.
    matched: BTreeSet<&'a String>,
    /// Whether it did on some witness what the variant does beside another mistake.
    is_beside_another: bool,
}

pub fn name(catalogue: &[Evidence], observed: &Behaviours, tried: &[Tried]) -> Vec<Mistake> {
    let suspect = |evidence| Suspect::new(evidence, observed, tried);
    let mut suspects: Vec<Suspect> = catalogue.iter().filter_map(suspect).collect();
    // A suspect that is dropped no longer excuses the others, so they are all looked at again.
    loop {
        let unfit = suspects
            .iter()
            .position(|one| !one.fits(observed, &suspects));
        let needless = suspects.iter().filter(|one| one.is_needless(&suspects));
        if let Some(place) = unfit {
            suspects.remove(place);
        } else if let Some(narrowest) = needless.min_by_key(|one| one.matched.len()) {
            // Twins go together, since nothing tells which of them the work has.
            let matched = narrowest.matched.clone();
            suspects.retain(|one| one.matched != matched || one.is_beside_another);
        } else {
            break;
        }
    }
    let named = suspects.into_iter().map(|suspect| Mistake {
        name: suspect.evidence.name.clone(),
        says: suspect.evidence.says.clone(),
        witnesses: suspect.matched.into_iter().cloned().collect(),
    });
    named.collect()
}

impl<'a> Suspect<'a> {
    /// None if no witness speaks for it, or the trials speak against it.
    fn new(evidence: &'a Evidence, observed: &Behaviours, tried: &[Tried]) -> Option<Self> {
        let has = |one: &Tried, tags: &[String]| !tags.is_empty() && one.trial.has(tags);
        let (mut when, mut unless) = (Vec::new(), Vec::new());
        for one in tried {
            if has(one, &evidence.when) {
                when.push(one.failed);
            } else if has(one, &evidence.unless) {
                unless.push(one.failed);
            }
        }
        let passes_unless = 2 * unless.iter().filter(|&&failed| failed).count() < unless.len();
        if when.contains(&false) || !(passes_unless || unless.is_empty()) {
            return None;
        }
        // What comes of reading outside an array, say, is up to the program and its language. So where
        // the variant crashed, any failure will do if both kinds of trial bear the mistake out.
        let is_borne_out = !when.is_empty() && passes_unless;
        let is_match = |case: &String, wanted: &Behaviour| {
            let is_crash = wanted.verdict.is_uncaught() || wanted.verdict == Verdict::Crashed;
            observed.get(case).is_some_and(|seen| {
                seen == wanted || (is_crash && is_borne_out && seen.verdict.is_defect())
            })
        };
        let alone = evidence
            .witnesses
            .iter()
            .filter(|(case, wanted)| is_match(case, wanted));
        let beside = evidence.beside_others.iter();
        let beside = beside.filter(|(case, wanted)| observed.get(case) == Some(wanted));
        let beside: Vec<&String> = beside.map(|(case, _)| case).collect();
        let suspect = Self {
            evidence,
            is_beside_another: !beside.is_empty(),
            matched: alone.map(|(case, _)| case).chain(beside).collect(),
        };
        (!suspect.matched.is_empty()).then_some(suspect)
    }

    fn fits(&self, observed: &Behaviours, all: &[Self]) -> bool {
        let is_shared = |case| observed.contains_key(case) && self.another_breaks(case, all);
        let passes = |case| {
            observed
                .get(case)
                .is_some_and(|seen| seen.verdict == Verdict::Passed)
        };
        let (mut witnesses, mut controls) = (
            self.evidence.witnesses.keys(),
            self.evidence.controls.iter(),
        );
        witnesses.all(|case| self.matched.contains(case) || (is_shared(case) && !passes(case)))
            && controls.all(|case| passes(case) || is_shared(case))
    }

    fn is_needless(&self, all: &[Self]) -> bool {
        !self.is_beside_another
            && self
                .matched
                .iter()
                .all(|case| self.another_breaks(case, all))
    }

    fn another_breaks(&self, case: &String, all: &[Self]) -> bool {
        let others = all.iter().map(|other| other.evidence);
        others
            .filter(|other| other.name != self.evidence.name)
            .any(|other| other.witnesses.contains_key(case) || other.also_breaks.contains(case))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Trial;

    /// One letter for each case: `.` passes, `!` crashes, and any other is a wrong output.
    fn observed(row: &str) -> Behaviours {
        let behaviour = |c: char| Behaviour {
            verdict: match c {
                '.' => Verdict::Passed,
                '!' => Verdict::Panicked,
                _ => Verdict::WrongOutput,
            },
            printed: c.to_string(),
        };
        let cases = row.chars().enumerate();
        cases
            .map(|(case, c)| (case.to_string(), behaviour(c)))
            .collect()
    }

    fn evidence(row: &str) -> Evidence {
        let (controls, witnesses): (Behaviours, Behaviours) = observed(row)
            .into_iter()
            .partition(|(_, seen)| seen.verdict == Verdict::Passed);
        Evidence {
            name: row.to_owned(),
            says: String::new(),
            when: vec!["when".to_owned()],
            unless: vec!["unless".to_owned()],
            witnesses,
            beside_others: Vec::new(),
            controls: controls.into_keys().collect(),
            also_breaks: Vec::new(),
        }
    }

    fn names(catalogue: &[Evidence], work: &str, tried: &[Tried]) -> Vec<String> {
        let named = name(catalogue, &observed(work), tried).into_iter();
        named.map(|mistake| mistake.name).collect()
    }

    fn named(catalogue: &[&str], work: &str) -> Vec<String> {
        let catalogue: Vec<Evidence> = catalogue.iter().copied().map(evidence).collect();
        names(&catalogue, work, &[])
    }

    /// `trials` has three that are tagged `when`, and then three that are tagged `unless`.
    fn is_named_with_trials(variant: &str, work: &str, trials: &str) -> bool {
        let [when, unless] = ["when", "unless"].map(|tag| Trial {
            tags: tag.to_owned(),
            ..Trial::default()
        });
        let tried = trials.chars().enumerate().map(|(place, mark)| Tried {
            trial: if place < 3 { &when } else { &unless },
            failed: mark != '.',
        });
        !names(&[evidence(variant)], work, &tried.collect::<Vec<_>>()).is_empty()
    }

    #[test]
    fn two_mistakes_are_named_though_they_meet_in_a_case() {
        assert_eq!(named(&["aa..", ".bb."], "axb."), ["aa..", ".bb."]);
    }

    #[test]
    fn a_failed_control_another_output_or_a_passed_witness_names_nothing() {
        for work in ["aa.x", "ax..", "a...", "a.b.", "...."] {
            assert_eq!(named(&["aa..", ".bb."], work), [""; 0], "{work}");
        }
    }

    #[test]
    fn the_wider_of_two_fitting_mistakes_is_named_and_twins_are_not() {
        assert_eq!(named(&["a...", "aa.."], "aa.."), ["aa.."]);
        assert_eq!(named(&["a...", "aa.."], "a..."), ["a..."]);
        assert_eq!(named(&["a...", ".a..", "aa.."], "aa.."), ["aa.."]);
        assert_eq!(named(&["a..", "a..."], "a..."), [""; 0]);
    }

    #[test]
    fn a_witness_that_another_mistake_breaks_from_afar_is_no_evidence() {
        let mut wide = evidence("a");
        wide.also_breaks = vec!["1".to_owned()];
        assert_eq!(names(&[wide, evidence(".b")], "ab", &[]), ["a"]);
    }

    #[test]
    fn trials_refute_a_mistake_that_fits_the_cases() {
        assert!(is_named_with_trials("a.", "a.", "xxx..x"));
        assert!(!is_named_with_trials("a.", "a.", "xx...."));
        assert!(!is_named_with_trials("a.", "a.", "xxx.xx"));
    }

    #[test]
    fn another_failure_will_do_only_for_a_crash_that_the_trials_bear_out() {
        assert!(is_named_with_trials("!.", "z.", "xxx..."));
        assert!(!is_named_with_trials("!.", "z.", "xxx"));
        assert!(!is_named_with_trials("!.", "zz", "xxx..."));
        assert!(!is_named_with_trials("a.", "z.", "xxx..."));
    }
}
