//! The generated inputs that catch work which passes every stored case.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::{ExerciseReport, GroupKind};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Catch {
    pub input: String,
    /// The ids of those who are known to fail on it. Others may too.
    pub students: Vec<String>,
}

#[derive(Default)]
pub struct Tally {
    /// Who fails under each condition, and the examples that they were shown.
    by_condition: BTreeMap<Vec<String>, (BTreeSet<String>, BTreeSet<String>)>,
}

impl Tally {
    pub fn add(&mut self, id: &str, report: &ExerciseReport) {
        let mut stored = report
            .groups
            .iter()
            .filter(|own| own.kind == GroupKind::Cases);
        if stored.any(|group| group.verdict.is_failure() && !group.optional) {
            return;
        }
        for condition in &report.conditions {
            let (students, inputs) = self.by_condition.entry(condition.tags.clone()).or_default();
            students.insert(id.to_owned());
            inputs.insert(condition.example.clone());
        }
    }

    /// Most-catching first. An input that catches nobody new is left out.
    pub fn finish(self) -> Vec<Catch> {
        let mut caught: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (students, inputs) in self.by_condition.into_values() {
            for input in inputs {
                caught.entry(input).or_default().extend(students.clone());
            }
        }
        let mut caught = Vec::from_iter(caught);
        caught.sort_by_key(|(input, students)| (Reverse(students.len()), input.len()));
        let mut seen = BTreeSet::new();
        caught.retain(|(_, students)| {
            let before = seen.len();
            seen.extend(students.iter().cloned());
            seen.len() > before
        });
        let catch = |(input, students): (String, BTreeSet<String>)| Catch {
            input,
            students: Vec::from_iter(students),
        };
        caught.into_iter().map(catch).collect()
    }
}
