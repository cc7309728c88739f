//! Names the catalogued mistakes that explain what the work did, and claims nothing in doubt.

use std::collections::BTreeSet;

use crate::course::mistakes::Evidence;
use crate::model::{Behaviours, Mistake, Verdict};

struct Suspect<'a> {
    evidence: &'a Evidence,
    /// The witnesses on which the work did just what the variant did.
    matched: BTreeSet<&'a str>,
}

pub fn diagnose(catalogue: &[Evidence], observed: &Behaviours) -> Vec<Mistake> {
    let mut suspects: Vec<Suspect> = catalogue
        .iter()
        .filter_map(|evidence| Suspect::new(evidence, observed))
        .collect();
    // Each suspect may excuse another, so every one that is cleared calls for a new look at the rest.
    loop {
        let all = &suspects;
        let others = |index: usize| {
            all.iter()
                .enumerate()
                .filter(move |(other, _)| *other != index)
                .map(|(_, s)| s)
        };
        let refuted = |index: usize| !all[index].fits(observed, &others(index).collect::<Vec<_>>());
        let needless = |index: usize| {
            others(index).any(|other| other.matched.is_superset(&all[index].matched))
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
    let named = suspects.into_iter().map(|suspect| Mistake {
        name: suspect.evidence.name.clone(),
        says: suspect.evidence.says.clone(),
        witnesses: suspect.matched.into_iter().map(String::from).collect(),
    });
    named.collect()
}

impl<'a> Suspect<'a> {
    /// None if no witness matches.
    fn new(evidence: &'a Evidence, observed: &Behaviours) -> Option<Self> {
        let beside_others = evidence
            .beside_others
            .iter()
            .map(|(case, seen)| (case, seen));
        let witnesses = evidence.witnesses.iter().chain(beside_others);
        let matched = witnesses.filter(|(case, behaviour)| observed.get(*case) == Some(behaviour));
        let matched: BTreeSet<&str> = matched.map(|(case, _)| case.as_str()).collect();
        (!matched.is_empty()).then_some(Self { evidence, matched })
    }

    /// Whether all its evidence holds, but for the cases that one of the `others` breaks too.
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
        witnesses.all(|case| self.matched.contains(case.as_str()) || is_excused(case))
            && self
                .evidence
                .controls
                .iter()
                .all(|case| passes(case) || is_excused(case))
    }

    fn breaks(&self, case: &String) -> bool {
        self.evidence.witnesses.contains_key(case) || self.evidence.also_breaks.contains(case)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Behaviour;

    /// One letter for each case: `.` passes, and any other is a way to fail.
    fn observed(row: &str) -> Behaviours {
        let behaviour = |c: char| match c {
            '.' => Behaviour {
                verdict: Verdict::Passed,
                printed: String::new(),
            },
            c => Behaviour {
                verdict: Verdict::WrongOutput,
                printed: c.to_string(),
            },
        };
        row.chars()
            .enumerate()
            .map(|(case, c)| (case.to_string(), behaviour(c)))
            .collect()
    }

    fn named(catalogue: &[&str], work: &str) -> Vec<String> {
        let evidence = |row: &&str| {
            let (controls, witnesses): (Behaviours, Behaviours) = observed(row)
                .into_iter()
                .partition(|(_, seen)| seen.verdict == Verdict::Passed);
            let (name, controls) = ((*row).to_owned(), controls.into_keys().collect());
            Evidence {
                name,
                says: String::new(),
                witnesses,
                beside_others: Vec::new(),
                controls,
                also_breaks: Vec::new(),
            }
        };
        let catalogue: Vec<Evidence> = catalogue.iter().map(evidence).collect();
        diagnose(&catalogue, &observed(work))
            .into_iter()
            .map(|mistake| mistake.name)
            .collect()
    }

    #[test]
    fn two_mistakes_are_named_though_they_meet_in_a_case() {
        assert_eq!(named(&["aa..", ".bb."], "axb."), ["aa..", ".bb."]);
    }

    #[test]
    fn a_failed_control_or_another_output_claims_nothing() {
        for work in ["aa.x", "ax..", "a...", "...."] {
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
