//! One case, which passes if the work makes public just what the assignment lists.

use super::{Protocol, Turn};
use crate::course::config::Group;
use crate::engine::judge::Judged;
use crate::model::{Failure, Observation, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::text;

pub struct Api {
    case: String,
}

impl Api {
    pub fn new(group: &Group) -> Self {
        let case = format!("{}/public-items", group.name);
        Self { case }
    }
}

impl Protocol for Api {
    fn names(&self) -> Vec<String> {
        vec![self.case.clone()]
    }

    fn run(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Judged> {
        let build = turn.subject.build(cancel)?;
        let (wrong, extra) = (&build.wrong_signatures[..], &build.extra_public[..]);
        let signature = "Declare it just as the assignment does. Your code was run all the same.";
        let private = "Only what the assignment lists may be public. Make the rest private.";
        let (verdict, summary, advice) = match (wrong, extra) {
            ([], []) => return Ok(Observation::new(name, Verdict::Passed, None).into()),
            ([first, ..], _) => (Verdict::ApiMismatch, first.message.clone(), signature),
            ([], [only]) => (Verdict::ExtraPublic, only.message.clone(), private),
            ([], many) => {
                let summary = format!("{} too many are public", text::count(many.len(), "item"));
                (Verdict::ExtraPublic, summary, private)
            }
        };
        let failure = Failure {
            problems: [wrong, extra].concat(),
            ..Failure::new(summary).advise(advice)
        };
        Ok(Observation::new(name, verdict, Some(failure)).into())
    }

    fn obstacle(&self, turn: &Turn) -> Option<&'static str> {
        (!turn.subject.has_api()).then_some("cannot be tested on this kind of work")
    }
}
