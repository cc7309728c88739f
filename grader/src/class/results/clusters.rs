//! What the class did as a whole: who fails in the same way, and how each case went.
//! It is worked out from observations alone, with no catalogue, in one pass over the students.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::{Behaviour, CaseReport, Excerpt, RowKind, Verdict};
use crate::util::digest::Digest;

/// Fewer students than this say nothing about a case.
const MIN_SUSPECT: usize = 3;

/// What one student's work did.
pub struct Observed<'a> {
    pub id: &'a str,
    /// What the download calls the work. The members of a team share it.
    pub hand_in: &'a str,
    /// Of its source, in bytes.
    pub size: usize,
    /// Every case, in the suite's order.
    pub cases: Vec<(&'a str, Behaviour)>,
}

/// Students who fail the same cases, and print the same on each.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    /// It stays the same from run to run, as long as the failures do.
    pub name: String,
    /// Their ids.
    pub students: Vec<String>,
    /// The cases that they fail.
    pub cases: Vec<String>,
    /// The id of the member with the shortest source.
    pub representative: String,
}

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
    /// The cases failed, and by whom, by a digest of the failures.
    groups: HashMap<String, (Vec<String>, Vec<Member>)>,
    cases: Vec<CaseTally>,
    case_indices: HashMap<String, usize>,
}

struct Member {
    id: String,
    hand_in: String,
    size: usize,
}

#[derive(Default)]
struct CaseTally {
    rate: CaseRate,
    /// How many failed in each way.
    ways: HashMap<String, usize>,
}

impl Tally {
    pub fn add(&mut self, student: &Observed) {
        let (mut failed, mut signature) = (Vec::new(), Digest::default());
        for (name, Behaviour { verdict, printed }) in &student.cases {
            let case = self.case(name);
            if *verdict == Verdict::Passed {
                case.rate.tried += 1;
                case.rate.passed += 1;
            } else if verdict.is_failure() {
                let way = format!("{verdict:?} {printed}");
                signature = signature.with(name).with(&way);
                failed.push((*name).to_owned());
                if verdict.is_defect() {
                    case.fail(way, student.id);
                }
            }
        }
        if !failed.is_empty() {
            let group = self.groups.entry(signature.finish());
            let (_, members) = group.or_insert((failed, Vec::new()));
            members.push(Member {
                id: student.id.to_owned(),
                hand_in: student.hand_in.to_owned(),
                size: student.size,
            });
        }
    }

    /// The clusters, largest first, and the cases that anybody tried, in order.
    pub fn finish(self) -> (Vec<Cluster>, Vec<CaseRate>) {
        let mut clusters = Vec::new();
        for (signature, (cases, members)) in self.groups {
            // A team that handed in together is no cluster by itself.
            if !members.iter().map(|own| &own.hand_in).all_equal()
                && let Some(shortest) = members.iter().min_by_key(|own| own.size)
            {
                clusters.push(Cluster {
                    name: format!("cluster-{}", &signature[..8]),
                    representative: shortest.id.clone(),
                    students: members.into_iter().map(|own| own.id).collect(),
                    cases,
                });
            }
        }
        clusters.sort_by_cached_key(|c| (Reverse(c.students.len()), c.students[0].clone()));
        let rates = self.cases.into_iter().map(|case| case.rate);
        (clusters, rates.filter(|rate| rate.tried > 0).collect())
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

/// The failed case whose input is the quickest to read. A real defect comes before code that is
/// not written yet.
pub fn smallest_failure(cases: &[CaseReport]) -> Option<&CaseReport> {
    let size = |input: &Excerpt| {
        let (notes, lines): (Vec<_>, Vec<_>) =
            input.rows.iter().partition(|row| row.kind == RowKind::Note);
        let is_cut = !notes.is_empty() && !lines.is_empty();
        let length: usize = lines.iter().map(|row| row.text.len()).sum();
        (is_cut, lines.last().and_then(|row| row.number), length)
    };
    let failed = cases.iter().filter(|case| case.failure.is_some());
    failed.min_by_key(|case| {
        let input = case.failure.as_ref().and_then(|own| own.input.as_ref());
        (!case.verdict.is_defect(), input.is_none(), input.map(size))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Row;

    const CASES: [&str; 3] = ["g/0", "g/1", "g/2"];

    /// One letter for each case: `.` passes, `-` is skipped, `?` is unwritten, others are outputs.
    fn observed<'a>(id: &'a str, row: &str) -> Observed<'a> {
        let behaviour = |c: char| Behaviour {
            verdict: match c {
                '.' => Verdict::Passed,
                '-' => Verdict::Skipped,
                '?' => Verdict::NotImplemented,
                _ => Verdict::WrongOutput,
            },
            printed: c.to_string(),
        };
        Observed {
            id,
            hand_in: id,
            size: id.len(),
            cases: CASES.into_iter().zip(row.chars().map(behaviour)).collect(),
        }
    }

    fn tally<'a>(class: impl IntoIterator<Item = Observed<'a>>) -> (Vec<Cluster>, Vec<CaseRate>) {
        let mut tally = Tally::default();
        class.into_iter().for_each(|student| tally.add(&student));
        tally.finish()
    }

    #[test]
    fn only_the_same_output_on_the_same_cases_is_a_cluster_and_the_largest_is_first() {
        let class = [
            ("ann", "x.."),
            ("ben", ".xy"),
            ("bo", ".xy"),
            ("cal", "x.."),
            ("dan", ".xy"),
            ("eve", ".xz"),
            ("fay", ".x."),
            ("gus", "..."),
            ("hal", "..."),
        ];
        let (clusters, _) = tally(class.map(|(id, row)| observed(id, row)));
        let told = |c: &Cluster| [&c.students, &c.cases].map(|list| list.join(" "));
        let told: Vec<_> = clusters.iter().map(told).collect();
        assert_eq!(told, [["ben bo dan", "g/1 g/2"], ["ann cal", "g/0"]]);
        assert_eq!(clusters[0].representative, "bo");
    }

    #[test]
    fn a_team_is_a_cluster_only_with_somebody_else() {
        let member = |id| Observed {
            hand_in: "team",
            ..observed(id, "x..")
        };
        assert_eq!(tally([member("a"), member("b")]).0, []);
        let (clusters, _) = tally([member("a"), member("b"), observed("c", "x..")]);
        assert_eq!(clusters[0].students, ["a", "b", "c"]);
    }

    #[test]
    fn a_case_is_suspect_when_nearly_all_fail_it_alike_and_not_when_it_is_just_hard() {
        let rows = ["xa.", "xb.", "xc-", "xdz", "..z", "???", "???"];
        let (_, rates) = tally(rows.map(|row| observed("id", row)));
        let told = |rate: &CaseRate| (rate.passed, rate.tried, rate.alike, rate.is_suspect());
        let told: Vec<_> = rates.iter().map(told).collect();
        assert_eq!(told, [(1, 5, 4, true), (1, 5, 1, false), (2, 4, 2, false)]);
    }

    #[test]
    fn the_smallest_failure_has_the_shortest_input() {
        let case = |name: &str, verdict, lines: &[&str]| {
            let row = |(text, number): (&&str, _)| {
                Row::new(RowKind::Context, Some(number), (*text).into())
            };
            let rows: Vec<Row> = lines.iter().zip(1..).map(row).collect();
            let failure = serde_json::json!({ "input": { "rows": rows } });
            let case = serde_json::json!({
                "name": name, "group": "g", "verdict": verdict, "failure": failure,
            });
            serde_json::from_value::<CaseReport>(case).unwrap()
        };
        let cases = [
            case("unwritten", "not_implemented", &["1"]),
            case("two lines", "wrong_output", &["1", "2"]),
            case("long", "wrong_output", &["1000"]),
            case("short", "panicked", &["10"]),
        ];
        assert_eq!(smallest_failure(&cases).unwrap().name, "short");
    }
}
