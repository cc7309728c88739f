//! Grades a group that has topics, and says under which conditions the work fails.

mod conditions;
mod facts;
mod fresh;
mod order;
mod record;
mod runner;
mod set;
mod topics;

use std::collections::BTreeSet;

pub use self::conditions::share;
use self::facts::Facts;
use self::fresh::Fresh;
use self::record::{Entry, Record};
use self::runner::Runner;
use self::topics::Topics;
use super::Grader;
use super::explain::Explainer;
use super::subject::Subject;
use super::suite::TestGroup;
use crate::model::{GroupReport, GroupRun, Observation, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// A topic is skipped along with the one of the `earlier` groups that has its name.
pub fn run(
    grader: &Grader,
    subject: &Subject,
    group: &TestGroup,
    earlier: &[GroupReport],
    explainer: &mut Explainer,
    cancel: &Cancel,
) -> Result<GroupRun> {
    let (suite, jobs) = (&grader.suite, grader.options.jobs);
    let (config, mut run) = (&group.config, GroupRun::default());
    let skipped = earlier.iter().filter(|own| own.verdict == Verdict::Skipped);
    let skipped: Vec<&str> = skipped.map(|own| &*own.name).collect();
    let runner = Runner::new(suite, config, subject);
    let all = suite.trials(group, jobs, cancel)?;
    let mut trials = all.clone();
    trials.retain(|trial| !skipped.contains(&&*trial.topic));
    let record = Record::take(&runner, &trials, jobs, cancel)?;

    let mut topics = Topics::new(&runner, &record, cancel)?;
    for topic in group.chosen_topics() {
        let (summary, failure) = topics.conclude(topic)?;
        run.trials.topics.push(summary);
        let name = config.case_of_topic(topic);
        run.cases.push(match failure {
            Some((case, mut seen)) => {
                explainer.explain_trial(config, &case, &mut seen);
                seen
            }
            None if skipped.contains(&topic) => Observation::new(&name, Verdict::Skipped, None),
            None => Observation::new(&name, Verdict::Passed, None),
        });
    }
    (run.trials.varies, run.trials.keeps_state) = (topics.varies, topics.keeps_state);
    // Where state is kept, what a trial did says nothing of its tags.
    if topics.keeps_state || !record.entries.iter().any(Entry::has_failed) {
        return Ok(run);
    }
    let mut steady: BTreeSet<&str> = group.chosen_topics().collect();
    steady.retain(|topic| !topics.by_chance.contains(topic) && !skipped.contains(topic));

    let spare = |index| suite.spare_trials(group, index, jobs, cancel);
    let mut fresh = Fresh::new(&runner, &spare, &record, all.len(), cancel);
    let mut facts = Facts::new(&runner, steady, &all, record);
    run.trials.conditions = facts.conditions(&mut fresh, cancel)?;
    run.trials.tried = facts.into_steady();
    Ok(run)
}
