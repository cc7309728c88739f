//! What the work did. Scores, diagnoses and clusters are all worked out from this.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, Failure, Output, Problem, Verdict};

/// What building found out.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Build {
    pub rejection: Option<Rejection>,
    /// What is public, and should not be.
    pub extra_public: Vec<Problem>,
    /// What is not declared as it should be, though the driver can call it.
    pub wrong_signatures: Vec<Problem>,
    /// The compiler's, about the student's own files.
    pub warnings: Vec<Problem>,
    /// Whether the program can run several cases in one process, each from fresh state.
    pub may_share: bool,
}

/// Why there is no program to run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rejection {
    pub verdict: Verdict,
    pub failure: Failure,
}

impl From<Rejection> for Build {
    fn from(rejection: Rejection) -> Self {
        Self {
            rejection: Some(rejection),
            ..Self::default()
        }
    }
}

/// What a program did on a case.
#[derive(Debug, Clone, Eq, Serialize, Deserialize)]
pub struct Behaviour {
    pub verdict: Verdict,
    /// A digest of the output, as it was compared; empty if a limit cut the output short.
    pub printed: String,
}

/// A mistake that makes the reference panic makes work in Java throw.
impl PartialEq for Behaviour {
    fn eq(&self, other: &Self) -> bool {
        let (own, theirs) = (self.verdict, other.verdict);
        (own == theirs || (own.is_uncaught() && theirs.is_uncaught()))
            && self.printed == other.printed
    }
}

/// One case that was run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Observation {
    pub case: String,
    pub behaviour: Behaviour,
    pub failure: Option<Failure>,
    /// How much of a passed case it earned, from 0 to 1, if a checker scores it.
    pub share: Option<f64>,
    pub cpu: Duration,
    /// Set in a race.
    pub reference_cpu: Option<Duration>,
    pub wrote_to_stderr: bool,
}

/// What was seen of one group.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GroupRun {
    /// The verdict of a group that was not started, and the reason.
    pub blocked: Option<(Verdict, String)>,
    /// In order. Time-outs may have cut the list short.
    pub cases: Vec<Observation>,
    /// Whether cases were left out that a grade would have run.
    #[serde(skip)]
    pub stopped_early: bool,
}

/// By the case's name.
pub type Behaviours = BTreeMap<String, Behaviour>;

impl Observation {
    pub fn new(case: &str, verdict: Verdict, failure: Option<Failure>) -> Self {
        let printed = String::new();
        Self {
            case: case.to_owned(),
            behaviour: Behaviour { verdict, printed },
            failure,
            share: None,
            cpu: Duration::ZERO,
            reference_cpu: None,
            wrote_to_stderr: false,
        }
    }

    pub fn passed(case: &Case, output: &Output) -> Self {
        Self {
            cpu: output.cpu,
            wrote_to_stderr: !output.stderr.is_empty() && case.expected.stderr.is_none(),
            ..Self::new(&case.name, Verdict::Passed, None)
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.behaviour.verdict
    }
}

pub fn behaviours(runs: &[GroupRun]) -> Behaviours {
    let cases = runs.iter().flat_map(|run| &run.cases);
    let entries = cases.map(|seen| (seen.case.clone(), seen.behaviour.clone()));
    entries.collect()
}
