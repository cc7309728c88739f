//! How each case went in the class as a whole.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{Behaviour, Verdict};

/// Fewer students than this say nothing about a case.
const MIN_SUSPECT: usize = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseRate {
    pub name: String,
    /// How many students' work was run on it. Code that is not written yet does not count.
    pub tried: usize,
    pub passed: usize,
    /// How many fail it in the commonest way, and the id of one of them.
    pub alike: usize,
    pub example: Option<String>,
}

/// Takes the students in the order of their ids.
#[derive(Default)]
pub struct Tally {
    cases: Vec<CaseTally>,
    case_indices: HashMap<String, usize>,
}

#[derive(Default)]
struct CaseTally {
    rate: CaseRate,
    /// How many failed in each way.
    ways: HashMap<String, usize>,
}

impl Tally {
    pub fn add(&mut self, id: &str, cases: &[(&str, Behaviour)]) {
        for (name, Behaviour { verdict, printed }) in cases {
            let case = self.case(name);
            if *verdict == Verdict::Passed {
                case.rate.tried += 1;
                case.rate.passed += 1;
            } else if verdict.is_defect() {
                case.fail(format!("{verdict:?} {printed}"), id);
            }
        }
    }

    /// The cases that anybody tried, in order.
    pub fn finish(self) -> Vec<CaseRate> {
        let rates = self.cases.into_iter().map(|case| case.rate);
        rates.filter(|rate| rate.tried > 0).collect()
    }

    fn case(&mut self, name: &str) -> &mut CaseTally {
        if let Some(&index) = self.case_indices.get(name) {
            return &mut self.cases[index];
        }
        let index = self.cases.len();
        self.case_indices.insert(name.to_owned(), index);
        self.cases.push(CaseTally::default());
        name.clone_into(&mut self.cases[index].rate.name);
        &mut self.cases[index]
    }
}

impl CaseTally {
    fn fail(&mut self, way: String, id: &str) {
        self.rate.tried += 1;
        let alike = self.ways.entry(way).or_default();
        *alike += 1;
        if *alike > self.rate.alike {
            (self.rate.alike, self.rate.example) = (*alike, Some(id.to_owned()));
        }
    }
}

impl CaseRate {
    /// Whether the case itself may be wrong: at most one in five passes, and most fail alike.
    pub fn is_suspect(&self) -> bool {
        self.alike >= MIN_SUSPECT && 5 * self.passed <= self.tried && 2 * self.alike > self.tried
    }
}

impl fmt::Display for CaseRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (alike, tried, passed) = (self.alike, self.tried, self.passed);
        write!(
            f,
            "{alike} of {tried} fail it in the same way, and {passed} passed"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_suspect_when_nearly_all_fail_it_alike_and_not_when_it_is_just_hard() {
        // One letter for each case: `.` passes, `-` is skipped, `?` is unwritten, others are outputs.
        let behaviour = |c: char| Behaviour {
            verdict: match c {
                '.' => Verdict::Passed,
                '-' => Verdict::Skipped,
                '?' => Verdict::NotImplemented,
                _ => Verdict::WrongOutput,
            },
            printed: c.to_string(),
        };
        let mut tally = Tally::default();
        for row in ["xa.", "xb.", "xc-", "xdz", "..z", "???", "???"] {
            let cases = ["g/0", "g/1", "g/2"]
                .into_iter()
                .zip(row.chars().map(behaviour));
            tally.add("id", &cases.collect::<Vec<_>>());
        }
        let told = |rate: &CaseRate| (rate.passed, rate.tried, rate.alike, rate.is_suspect());
        let told: Vec<_> = tally.finish().iter().map(told).collect();
        assert_eq!(told, [(1, 5, 4, true), (1, 5, 1, false), (2, 4, 2, false)]);
    }
}
