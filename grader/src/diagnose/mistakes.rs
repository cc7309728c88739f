//! Names the catalogued mistakes that explain what the work did, and claims nothing in doubt.

use std::collections::BTreeSet;

use crate::course::mistakes::Evidence;
use crate::model::{Behaviours, Mistake, Tried, Verdict};

/// Fewer trials than this say nothing for a mistake.
const LEAST_TRIALS: usize = 3;

/// What a mistake is suspected on, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grounds {
    /// The work fails where the variant crashes, and the same cases, though in another way.
    SameCases,
    /// It does just what the variant does.
    SameOutput,
    /// It does that, and fails every trial with the mistake's `when`.
    SameOutputAndTrials,
    /// It fails every trial with the mistake's `when`, and passes most with its `unless`.
    Trials,
}

struct Suspect<'a> {
    evidence: &'a Evidence,
    grounds: Grounds,
    /// The witnesses that speak for it.
    matched: BTreeSet<&'a str>,
    /// The places of the failed trials that it accounts for.
    trials: BTreeSet<usize>,
}

pub fn name(catalogue: &[Evidence], observed: &Behaviours, tried: &[&Tried]) -> Vec<Mistake> {
    convict(suspects(catalogue, observed, tried), observed, tried)
}

fn suspects<'a>(all: &'a [Evidence], observed: &Behaviours, tried: &[&Tried]) -> Vec<Suspect<'a>> {
    let suspect = |evidence| Suspect::new(evidence, observed, tried);
    all.iter().filter_map(suspect).collect()
}

fn convict(mut suspects: Vec<Suspect>, observed: &Behaviours, tried: &[&Tried]) -> Vec<Mistake> {
    // Each suspect may excuse another, so every one that is cleared calls for a new look at the rest.
    loop {
        let all = &suspects;
        let others = |index: usize| {
            let others = all.iter().enumerate();
            others.filter(move |(other, _)| *other != index)
        };
        let refuted = |index: usize| {
            let others: Vec<&Suspect> = others(index).map(|(_, other)| other).collect();
            !all[index].fits(observed, &others)
        };
        let needless = |index: usize| {
            others(index).any(|(place, other)| other.covers(&all[index], place < index))
        };
        let mut cleared: Vec<usize> = (0..all.len()).filter(|&index| refuted(index)).collect();
        if cleared.is_empty() {
            cleared = (0..all.len()).filter(|&index| needless(index)).collect();
        }
        if cleared.is_empty() {
            break;
        }
        for index in cleared.into_iter().rev() {
            suspects.remove(index);
        }
    }
    let named = suspects.into_iter().map(|suspect| {
        let topics = suspect.trials.iter().map(|&index| &*tried[index].case);
        let (cases, topics) = (suspect.matched.into_iter(), topics.collect::<BTreeSet<_>>());
        Mistake {
            name: suspect.evidence.name.clone(),
            says: suspect.evidence.says.clone(),
            witnesses: cases.chain(topics).map(String::from).collect(),
        }
    });
    named.collect()
}

impl<'a> Suspect<'a> {
    /// None if nothing speaks for it, or a trial speaks against it.
    fn new(evidence: &'a Evidence, observed: &Behaviours, tried: &[&Tried]) -> Option<Self> {
        let with = |tags: &[String]| -> BTreeSet<usize> {
            let places = (0..tried.len()).filter(|_| !tags.is_empty());
            places.filter(|&index| tried[index].has(tags)).collect()
        };
        let trials = with(&evidence.when);
        let contrast = &with(&evidence.unless) - &trials;
        let passed = |set: &BTreeSet<usize>| set.iter().filter(|&&at| !tried[at].failed).count();
        let contrast_passes = 2 * passed(&contrast) > contrast.len();
        if passed(&trials) > 0 || (!contrast.is_empty() && !contrast_passes) {
            return None;
        }

        let beside_others = evidence.beside_others.iter();
        let witnesses = evidence.witnesses.iter();
        let same = witnesses.chain(beside_others.map(|(case, seen)| (case, seen)));
        let same = same.filter(|(case, behaviour)| observed.get(*case) == Some(behaviour));
        let same: BTreeSet<&str> = same.map(|(case, _)| case.as_str()).collect();
        let fails = |case: &&str| observed.get(*case).is_some_and(|s| s.verdict.is_defect());
        let witnesses = evidence.witnesses.keys().map(String::as_str);
        let failed: BTreeSet<&str> = witnesses.filter(fails).collect();
        // What comes of reading outside an array, say, is up to the program and its language.
        let mut verdicts = evidence.witnesses.values().map(|seen| seen.verdict);
        let crashes = verdicts.any(|one| one.is_uncaught() || one == Verdict::Crashed);

        let (grounds, matched) = match trials.len() >= LEAST_TRIALS {
            true if contrast_passes => (Grounds::Trials, failed),
            true => (Grounds::SameOutputAndTrials, same),
            false if crashes && failed.len() > same.len().max(1) => (Grounds::SameCases, failed),
            false => (Grounds::SameOutput, same),
        };
        (grounds == Grounds::Trials || !matched.is_empty()).then_some(Self {
            evidence,
            grounds,
            matched,
            trials,
        })
    }

    /// Whether its evidence holds, but for the cases that one of the `others` breaks too.
    fn fits(&self, observed: &Behaviours, others: &[&Self]) -> bool {
        // A rival that needs none of its own evidence is another name for the same failures.
        let is_excused = |case: &String| {
            let mut independent = others
                .iter()
                .filter(|other| !other.matched.is_subset(&self.matched));
            observed.contains_key(case) && independent.any(|other| other.breaks(case))
        };
        let passes = |case: &String| {
            observed
                .get(case)
                .is_some_and(|seen| seen.verdict == Verdict::Passed)
        };
        let mut witnesses = self.evidence.witnesses.keys();
        let is_whole = witnesses.all(|case| self.matched.contains(&**case) || is_excused(case));
        let controls = &self.evidence.controls;
        let unexplained = controls.iter().filter(|c| !passes(c) && !is_excused(c));
        let unexplained = unexplained.count();
        match self.grounds {
            Grounds::Trials => true,
            // Work that is wrong everywhere matches many a witness.
            Grounds::SameOutputAndTrials => is_whole && unexplained < controls.len().max(1),
            // Beside an unknown mistake, one output that matches is too little to go on.
            Grounds::SameOutput if self.matched.len() > 1 => {
                is_whole && 2 * unexplained <= controls.len()
            }
            Grounds::SameOutput => is_whole && unexplained == 0,
            Grounds::SameCases => is_whole && unexplained == 0 && !controls.is_empty(),
        }
    }

    /// Whether `other` explains nothing that this one does not. Twins cover each other.
    fn covers(&self, other: &Self, is_earlier: bool) -> bool {
        let by_trials = |one: &Self| one.grounds == Grounds::Trials;
        if by_trials(other) && (by_trials(self) || other.matched.is_empty()) {
            let is_wider = self.trials.len() > other.trials.len();
            return self.trials.is_superset(&other.trials) && (is_wider || is_earlier);
        }
        let is_wider = self.matched.len() > other.matched.len();
        self.matched.is_superset(&other.matched) && (is_wider || self.grounds >= other.grounds)
    }

    fn breaks(&self, case: &String) -> bool {
        self.evidence.witnesses.contains_key(case) || self.evidence.also_breaks.contains(case)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Behaviour;

    /// One letter for each case: `.` passes, `!` crashes, and any other is a wrong output.
    fn observed(row: &str) -> Behaviours {
        let behaviour = |c: char| match c {
            '.' => Behaviour {
                verdict: Verdict::Passed,
                printed: String::new(),
            },
            c => Behaviour {
                verdict: match c {
                    '!' => Verdict::Panicked,
                    _ => Verdict::WrongOutput,
                },
                printed: c.to_string(),
            },
        };
        row.chars()
            .enumerate()
            .map(|(case, c)| (case.to_string(), behaviour(c)))
            .collect()
    }

    fn evidence(row: &str) -> Evidence {
        let (controls, witnesses): (Behaviours, Behaviours) = observed(row)
            .into_iter()
            .partition(|(_, seen)| seen.verdict == Verdict::Passed);
        let (name, controls) = (row.to_owned(), controls.into_keys().collect());
        Evidence {
            name,
            says: String::new(),
            when: Vec::new(),
            unless: Vec::new(),
            witnesses,
            beside_others: Vec::new(),
            controls,
            also_breaks: Vec::new(),
        }
    }

    fn named(catalogue: &[&str], work: &str) -> Vec<String> {
        let catalogue: Vec<Evidence> = catalogue.iter().copied().map(evidence).collect();
        name(&catalogue, &observed(work), &[])
            .into_iter()
            .map(|mistake| mistake.name)
            .collect()
    }

    #[test]
    fn two_mistakes_are_named_though_they_meet_in_a_case() {
        assert_eq!(named(&["aa..", ".bb."], "axb."), ["aa..", ".bb."]);
    }

    #[test]
    fn an_unknown_mistake_hides_only_one_that_has_a_single_witness() {
        assert_eq!(named(&["aa.."], "aa.x"), ["aa.."]);
        assert_eq!(named(&["a..."], "a..x"), [""; 0]);
    }

    #[test]
    fn where_the_variant_crashes_any_failure_of_just_its_cases_will_do() {
        assert_eq!(named(&["!!.."], "xy.."), ["!!.."]);
        assert_eq!(named(&["!!.."], "xy.z"), [""; 0]);
        assert_eq!(named(&["!!..", "xy.."], "xy.."), ["xy.."]);
    }

    /// Three trials tagged `when`, and then three tagged `unless`.
    fn is_named_by_trials(has_unless: bool, cases: &str, trials: &str) -> bool {
        let mut evidence = evidence("a...");
        evidence.when = vec!["when".to_owned()];
        evidence
            .unless
            .extend(has_unless.then(|| "unless".to_owned()));
        let trial = |(index, mark)| Tried {
            case: "generated/topic".to_owned(),
            tags: vec![if index < 3 { "when" } else { "unless" }.to_owned()],
            failed: mark != '.',
        };
        let tried: Vec<Tried> = trials.chars().enumerate().map(trial).collect();
        !name(&[evidence], &observed(cases), &Vec::from_iter(&tried)).is_empty()
    }

    #[test]
    fn trials_name_a_mistake_whatever_is_printed_and_refute_one_that_fits_the_cases() {
        assert!(is_named_by_trials(true, "z.xx", "xxx..x"));
        assert!(!is_named_by_trials(true, "a...", "xx...."));
        assert!(!is_named_by_trials(true, "a...", "xxx.xx"));
        // With nothing to contrast them with, they only stand in for the controls.
        assert!(is_named_by_trials(false, "a.xx", "xxx..."));
        assert!(!is_named_by_trials(false, "axxx", "xxx..."));
        assert!(!is_named_by_trials(false, "z...", "xxx..."));
    }

    #[test]
    fn failed_controls_or_another_output_claim_nothing() {
        for work in ["aaxx", "ax..", "a...", "...."] {
            assert_eq!(named(&["aa..", ".bb."], work), [""; 0], "{work}");
        }
    }

    #[test]
    fn the_wider_of_two_fitting_mistakes_is_named_and_twins_are_not() {
        assert_eq!(named(&["a...", "aa.."], "aa.."), ["aa.."]);
        assert_eq!(named(&["a...", "aa.."], "a..."), ["a..."]);
        assert_eq!(named(&["a...", "a..."], "a..."), [""; 0]);
    }
}
