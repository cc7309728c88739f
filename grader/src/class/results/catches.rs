//! The generated inputs that catch work which passes every stored case.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::model::{ExerciseReport, Generated};
use crate::util::digest::Digest;
use crate::util::invocation::Invocation;

/// More would not be read.
const MAX_CATCHES: usize = 10;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Catch {
    /// A digest of the input, so that no command needs to quote it.
    pub id: String,
    #[serde(flatten)]
    pub given: Generated,
    /// The ids of those who are known to fail on it. Others may too.
    pub students: Vec<String>,
    /// It stores the input as a case.
    pub command: String,
}

type Ids = BTreeSet<String>;

#[derive(Default)]
pub struct Tally {
    /// Who was seen to fail on each input.
    by_input: BTreeMap<Generated, Ids>,
    /// By a group and tags, who fails whenever those hold, and the examples of that.
    by_condition: BTreeMap<(String, Vec<String>), (Ids, BTreeSet<Generated>)>,
}

impl Tally {
    pub fn add(&mut self, id: &str, report: &ExerciseReport) {
        let mut stored = report
            .groups
            .iter()
            .filter(|own| own.kind.is_fixed() && !own.optional);
        if stored.any(|group| group.verdict.is_failure()) {
            return;
        }
        let failures = report.cases.iter().filter_map(|case| case.failure.as_ref());
        for given in failures.filter_map(|failure| failure.generated.clone()) {
            self.by_input
                .entry(given)
                .or_default()
                .insert(id.to_owned());
        }
        for condition in &report.conditions {
            let group = condition.case.split('/').next().unwrap_or_default();
            let key = (group.to_owned(), condition.tags.clone());
            let (students, examples) = self.by_condition.entry(key).or_default();
            students.insert(id.to_owned());
            examples.extend(condition.failure.generated.clone());
        }
    }

    /// Each is the input that catches the most who are not caught yet, and the shortest such.
    /// `folder` has the results.
    pub fn finish(mut self, folder: &Path) -> Vec<Catch> {
        for (students, examples) in self.by_condition.into_values() {
            for given in examples {
                self.by_input
                    .entry(given)
                    .or_default()
                    .extend(students.clone());
            }
        }
        let (mut catches, mut caught) = (Vec::new(), Ids::new());
        while catches.len() < MAX_CATCHES {
            let rank = |(given, students): &(&Generated, &Ids)| {
                let length = given.input.len() + given.args.concat().len();
                (Reverse(students.difference(&caught).count()), length)
            };
            let best = self.by_input.iter().min_by_key(rank);
            let Some((given, students)) = best.filter(|(_, own)| !own.is_subset(&caught)) else {
                break;
            };
            caught.extend(students.clone());
            catches.push(Catch::new(given, students, folder));
        }
        catches.sort_by_key(|catch| Reverse(catch.students.len()));
        catches
    }
}

impl Catch {
    fn new(given: &Generated, students: &Ids, folder: &Path) -> Self {
        let id =
            Digest::of(serde_json::to_string(given).expect("it is plain data"))[..8].to_owned();
        let words = [
            "add-case".to_owned(),
            folder.display().to_string(),
            id.clone(),
        ];
        Self {
            command: Invocation::installed().with(words).to_string(),
            id,
            given: given.clone(),
            students: students.iter().cloned().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_listed_only_if_it_catches_somebody_new() {
        let entry = |(input, students): (&str, &str)| {
            let (input, args, typed) = (input.to_owned(), Vec::new(), false);
            (
                Generated { input, args, typed },
                students.chars().map(String::from).collect(),
            )
        };
        let seen = [
            ("100", "abc"),
            ("1900", "abc"),
            ("7", "ab"),
            ("0", "cd"),
            ("4", "e"),
        ];
        let tally = Tally {
            by_input: seen.map(entry).into(),
            ..Tally::default()
        };
        let catches = tally.finish(Path::new("results"));
        let inputs: Vec<&str> = catches.iter().map(|own| &*own.given.input).collect();
        assert_eq!(inputs, ["100", "0", "4"]);
    }
}
