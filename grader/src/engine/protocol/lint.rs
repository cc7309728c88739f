//! One case, which passes if the linter has nothing to say of the work.

use regex_lite::Regex;

use super::{Protocol, Turn};
use crate::course::Exercise;
use crate::course::config::Group;
use crate::engine::judge::Judged;
use crate::language::testing::TestFiles;
use crate::model::{Failure, Observation, Problem, Verdict};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::text;

/// The ways to tell a linter to overlook something.
const SILENCING: &str = r"#!?\[\s*(?:cfg_attr\(.*)?\b(?:allow|expect)\(|(?i:#.*\bnoqa\b)|\bruff:|@SuppressWarnings|[Pp]ragma\b.*\b(?:diagnostic|system_header)\b";
const MAX_PROBLEMS: usize = 12;

pub struct Lint {
    case: String,
    files: TestFiles,
    starter: Option<Submission>,
}

impl Lint {
    pub fn new(exercise: &Exercise, group: &Group) -> Result<Self> {
        Ok(Self {
            case: format!("{}/warnings", group.name),
            files: TestFiles::read(exercise, group)?,
            starter: Submission::starter(exercise).ok(),
        })
    }

    /// The lines that silence the linter, but for those that the starter has too.
    fn silenced(&self, work: &Submission) -> Vec<Problem> {
        let silencing = Regex::new(SILENCING).expect("the pattern is valid");
        let given = self.starter.iter().flat_map(Submission::source_lines);
        let mut given: Vec<&str> = given.map(|(.., line)| line.trim()).collect();
        let mut problems = Vec::new();
        for (file, number, line) in work.source_lines() {
            if !silencing.is_match(line) || line.trim_start().starts_with("//") {
                continue;
            }
            match given.iter().position(|own| *own == line.trim()) {
                Some(place) => drop(given.swap_remove(place)),
                None => problems.push(Problem {
                    message: "this silences a warning; fix its cause instead".to_owned(),
                    location: work.locate(file, number),
                }),
            }
        }
        problems
    }
}

impl Protocol for Lint {
    fn names(&self) -> Vec<String> {
        vec![self.case.clone()]
    }

    fn run(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Judged> {
        let testee = turn.subject.testee(cancel)?;
        let found = testee.lint(turn.group, &self.files, cancel)?;
        let mut problems = found.unwrap_or(turn.subject.build(cancel)?.warnings);
        problems.extend(self.silenced(testee.work));
        let summary = match &problems[..] {
            [] => return Ok(Observation::new(name, Verdict::Passed, None).into()),
            [only] => only.message.clone(),
            many => format!("it has {}", text::count(many.len(), "warning")),
        };
        problems.truncate(MAX_PROBLEMS);
        let failure = Failure {
            problems,
            ..Failure::new(summary)
        };
        Ok(Observation::new(name, Verdict::Warnings, Some(failure)).into())
    }

    fn obstacle(&self, turn: &Turn) -> Option<&'static str> {
        super::needs_source(turn)
    }
}
