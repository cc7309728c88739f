//! Who fails for the same cause. It is worked out from the reports alone, and runs nothing.
//!
//! Each student is placed by the most telling thing that they share with somebody: a named mistake
//! or a condition, else their first failure, else just the case at which it came.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::symptom::{self, Symptom};
use crate::class::grouped;
use crate::model::{Behaviour, CaseReport, Excerpt, ExerciseReport, RowKind};
use crate::util::digest::Digest;

/// Students of whom one sentence is true. One who has two defects may be in two clusters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    /// It stays the same from run to run, whoever joins or leaves.
    pub name: String,
    /// None in the results of version 0.1.0, which has no heading and no `alike` either.
    pub cause: Option<Cause>,
    /// For the staff: it may name a hidden case.
    #[serde(default)]
    pub heading: String,
    /// Their ids.
    pub students: Vec<String>,
    /// The same, in sets that fail the same cases with the same output, largest first.
    #[serde(default)]
    pub alike: Vec<Vec<String>>,
    /// The cases that they all fail.
    pub cases: Vec<String>,
    /// The id of the member of the first of those sets who has the shortest source.
    pub representative: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    Mistake {
        name: String,
    },
    /// The tags are sorted.
    Condition {
        tags: Vec<String>,
    },
    /// There is no case if the work was not built.
    FirstFailure {
        case: Option<String>,
        pattern: String,
    },
    /// They fail it first, each in another way.
    FirstCase {
        case: String,
    },
}

/// A student whose work fails.
pub struct Member {
    id: String,
    /// What the download calls the work. The members of a team share it.
    hand_in: String,
    /// Of the source, in bytes.
    size: usize,
    failed: Vec<String>,
    /// A digest of all the failures.
    behaviour: String,
    /// Each named mistake and condition, with its heading.
    diagnoses: Vec<(Cause, String)>,
    symptom: Symptom,
}

impl Member {
    /// `cases` are those that count, in the suite's order. None if the work fails none of them.
    pub fn new(
        (id, hand_in): (&str, &str),
        size: usize,
        report: &ExerciseReport,
        cases: &[(&str, Behaviour)],
    ) -> Option<Self> {
        let failed = cases.iter().filter(|(_, own)| own.verdict.is_failure());
        let names: Vec<String> = failed.clone().map(|(name, _)| (*name).to_owned()).collect();
        let behaviour = failed.fold(Digest::default(), |digest, (name, own)| {
            digest.with(name).with(format!("{own:?}"))
        });
        let first = report.featured().filter(|case| names.contains(&case.name));
        let mistakes = report.mistakes.iter().map(|mistake| {
            let name = mistake.name.clone();
            (Cause::Mistake { name }, mistake.says.clone())
        });
        let conditions = report.conditions.iter().map(|condition| {
            // The student's sentence, without their own count of tries.
            let (sentence, _) = condition
                .says
                .rsplit_once(" (")
                .unwrap_or((&condition.says, ""));
            let heading = sentence.replacen("You", "They", 1);
            (Cause::of_condition(&condition.tags), heading)
        });
        Some(Self {
            id: id.to_owned(),
            hand_in: hand_in.to_owned(),
            size,
            symptom: Symptom::of(report, first)?,
            failed: names,
            behaviour: behaviour.finish(),
            diagnoses: mistakes.chain(conditions).collect(),
        })
    }

    fn diagnosed(&self) -> Vec<Cause> {
        self.diagnoses
            .iter()
            .map(|own| own.0.clone())
            .unique_by(Cause::name)
            .collect()
    }

    fn first_failure(&self) -> Vec<Cause> {
        let (case, pattern) = (self.symptom.case.clone(), self.symptom.pattern());
        vec![Cause::FirstFailure { case, pattern }]
    }

    fn first_case(&self) -> Vec<Cause> {
        Vec::from_iter(
            self.symptom
                .case
                .clone()
                .map(|case| Cause::FirstCase { case }),
        )
    }
}

impl Cause {
    fn of_condition(tags: &[String]) -> Self {
        let tags = tags.iter().cloned().sorted().collect();
        Self::Condition { tags }
    }

    fn name(&self) -> String {
        let digest = Digest::of(serde_json::to_string(self).expect("it is plain data"));
        format!("cluster-{}", &digest[..8])
    }

    /// The failure in a member's `report` that shows this cause best.
    pub fn example(&self, report: &ExerciseReport) -> Option<CaseReport> {
        match self {
            Self::Mistake { name } => {
                let mistake = report.mistakes.iter().find(|own| own.name == *name)?;
                let cases = report.cases.iter();
                let witnesses = cases.filter(|case| mistake.witnesses.contains(&case.name));
                smallest_failure(witnesses).cloned()
            }
            Self::Condition { .. } => {
                let mut conditions = report.conditions.iter();
                let condition = conditions.find(|own| Self::of_condition(&own.tags) == *self)?;
                let case = report.cases.iter().find(|own| own.name == condition.case)?;
                let failure = Some(condition.failure.clone());
                Some(CaseReport {
                    failure,
                    ..case.clone()
                })
            }
            Self::FirstFailure { .. } | Self::FirstCase { .. } => report.featured().cloned(),
        }
    }
}

/// The clusters among `members`, who are in the order of their ids. The largest are first, and
/// those that share no more than a case are last.
pub fn find(members: &[Member]) -> Vec<Cluster> {
    let (mut clusters, mut unplaced) = (Vec::<Cluster>::new(), Vec::from_iter(members));
    for causes_of in [Member::diagnosed, Member::first_failure, Member::first_case] {
        let pairs = unplaced.iter().flat_map(|&member| {
            let causes = causes_of(member).into_iter();
            causes.map(move |cause| (cause, member))
        });
        let (mut placed, mut of_mistakes) = (HashSet::new(), Vec::<BTreeSet<&str>>::new());
        for (cause, members) in grouped(pairs) {
            let ids: BTreeSet<&str> = members.iter().map(|own| &*own.id).collect();
            // A team that handed in together is no cluster by itself.
            if members.iter().map(|own| &own.hand_in).all_equal() {
                continue;
            }
            if matches!(cause, Cause::Mistake { .. }) {
                of_mistakes.push(ids.clone());
            } else if of_mistakes.iter().any(|named| named.is_superset(&ids)) {
                // The mistake, which sorts first, has told of this condition already.
                continue;
            }
            placed.extend(ids);
            clusters.push(Cluster::new(cause, &members));
        }
        unplaced.retain(|member| !placed.contains(&*member.id));
    }
    clusters.sort_by_key(|own| (own.is_mixed(), Reverse(own.students.len())));
    clusters
}

impl Cluster {
    fn new(cause: Cause, members: &[&Member]) -> Self {
        let ids = |set: &[&Member]| set.iter().map(|own| own.id.clone()).collect();
        let alike = grouped(members.iter().map(|&own| (&own.behaviour, own))).into_values();
        let alike: Vec<_> = alike
            .sorted_by_key(|set| (Reverse(set.len()), &set[0].id))
            .collect();
        let shortest = alike[0].iter().min_by_key(|own| own.size);
        let mut cases = members[0].failed.clone();
        cases.retain(|case| members.iter().all(|own| own.failed.contains(case)));
        Self {
            name: cause.name(),
            heading: heading(&cause, members),
            cause: Some(cause),
            students: ids(members),
            representative: shortest.expect("no set is empty").id.clone(),
            alike: alike.iter().map(|set| ids(set)).collect(),
            cases,
        }
    }

    /// Whether its members may have made quite different slips.
    pub fn is_mixed(&self) -> bool {
        matches!(self.cause, Some(Cause::FirstCase { .. }))
    }

    pub fn mistake(&self) -> Option<&str> {
        match &self.cause {
            Some(Cause::Mistake { name }) => Some(name),
            _ => None,
        }
    }
}

fn heading(cause: &Cause, members: &[&Member]) -> String {
    if let Some((_, heading)) = members[0].diagnoses.iter().find(|own| own.0 == *cause) {
        return heading.clone();
    }
    let symptoms: Vec<&Symptom> = members.iter().map(|own| &own.symptom).collect();
    let input = symptoms
        .iter()
        .map(|own| own.input.as_ref())
        .all_equal_value();
    let given = input
        .ok()
        .flatten()
        .map(|input| format!(", given \"{input}\""));
    let Some(first) = &symptoms[0].case else {
        return format!("{}: {}", symptoms[0].verdict, symptom::shared(&symptoms));
    };
    let how = match cause {
        Cause::FirstCase { .. } => "each fails it in another way".to_owned(),
        _ => symptom::shared(&symptoms),
    };
    format!("{first}{}: {how}", given.unwrap_or_default())
}

/// The failed case whose input is the quickest to read. A real defect comes before code that is
/// not written yet.
fn smallest_failure<'a>(cases: impl Iterator<Item = &'a CaseReport>) -> Option<&'a CaseReport> {
    let size = |input: &Excerpt| {
        let (notes, lines): (Vec<_>, Vec<_>) =
            input.rows.iter().partition(|row| row.kind == RowKind::Note);
        let is_cut = !notes.is_empty() && !lines.is_empty();
        let length: usize = lines.iter().map(|row| row.text.len()).sum();
        (is_cut, lines.last().and_then(|row| row.number), length)
    };
    let failed = cases.filter(|case| case.failure.is_some());
    failed.min_by_key(|case| {
        let input = case.failure.as_ref().and_then(|own| own.input.as_ref());
        (!case.verdict.is_defect(), input.is_none(), input.map(size))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::{Row, Verdict};

    /// One letter for each case: `.` passes, and any other is a wrong output.
    fn report(row: &str) -> ExerciseReport {
        let case = |(index, printed): (usize, char)| {
            let summary = format!("expected \"0\", got \"{printed}\"");
            let failure = (printed != '.').then(|| json!({ "summary": summary }));
            let verdict = failure.as_ref().map_or("passed", |_| "wrong_output");
            let name = format!("g/{index}");
            let case =
                json!({ "name": name, "group": "g", "verdict": verdict, "failure": failure });
            serde_json::from_value(case).unwrap()
        };
        ExerciseReport {
            cases: row.chars().enumerate().map(case).collect(),
            ..ExerciseReport::default()
        }
    }

    fn member(id: &str, row: &str) -> Option<Member> {
        let report = report(row);
        let behaviour = |verdict: Verdict, printed: char| Behaviour {
            verdict,
            printed: printed.into(),
        };
        let cases = report.cases.iter().zip(row.chars());
        let cases = cases.map(|(case, printed)| (&*case.name, behaviour(case.verdict, printed)));
        Member::new((id, id), id.len(), &report, &cases.collect_vec())
    }

    fn told(members: &[Member]) -> Vec<String> {
        let line = |cluster: Cluster| {
            let alike = cluster.alike.iter().map(|set| set.join(" ")).join(", ");
            format!("{} [{alike}]", cluster.heading)
        };
        find(members).into_iter().map(line).collect()
    }

    #[test]
    fn one_first_failure_is_one_cluster_whatever_follows_it() {
        let class = [
            ("ann", "x.."),
            ("ben", ".xy"),
            ("bo", ".xy"),
            ("cal", "x.."),
            ("dan", ".xz"),
            ("eve", ".a."),
            ("fay", ".b."),
            ("gus", ".c."),
            ("hal", "..x"),
            ("ida", "..."),
        ];
        let members: Vec<_> = class
            .iter()
            .filter_map(|(id, row)| member(id, row))
            .collect();
        assert_eq!(
            told(&members),
            [
                r#"g/1: expected "0", got "x" [ben bo, dan]"#,
                r#"g/0: expected "0", got "x" [ann cal]"#,
                "g/1: each fails it in another way [eve, fay, gus]",
            ]
        );
        let (whole, part) = (&find(&members)[0], &find(&members[1..3])[0]);
        assert_eq!((&*whole.representative, &whole.name), ("bo", &part.name));
        assert_eq!(whole.cases, ["g/1", "g/2"]);
    }

    #[test]
    fn a_diagnosis_comes_before_the_first_failure_and_is_told_once() {
        let diagnosed = |id, row, mistake: Option<&str>, conditions: &[&str]| {
            let mistakes = mistake.map(|name| (Cause::Mistake { name: name.into() }, name.into()));
            let condition = |&tag: &&str| (Cause::of_condition(&[tag.into()]), tag.into());
            let diagnoses = mistakes.into_iter().chain(conditions.iter().map(condition));
            Member {
                diagnoses: diagnoses.collect(),
                ..member(id, row).unwrap()
            }
        };
        let members = [
            diagnosed("a", "x.", None, &["tie"]),
            diagnosed("b", ".y", None, &["tie", "negative"]),
            diagnosed("c", "z.", None, &["tie"]),
            diagnosed("d", "x.", None, &["negative"]),
            diagnosed("e", "x.", Some("named"), &["zero"]),
            diagnosed("f", "x.", Some("named"), &["zero"]),
        ];
        assert_eq!(
            told(&members),
            ["tie [a, b, c]", "named [e f]", "negative [b, d]"]
        );
    }

    #[test]
    fn a_team_is_a_cluster_only_with_somebody_else() {
        let in_team = |id| Member {
            hand_in: "team".into(),
            ..member(id, "x").unwrap()
        };
        let members = [in_team("a"), in_team("b"), member("c", "x").unwrap()];
        assert_eq!(find(&members[..2]), []);
        assert_eq!(find(&members)[0].students, ["a", "b", "c"]);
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
        assert_eq!(smallest_failure(cases.iter()).unwrap().name, "short");
    }
}
