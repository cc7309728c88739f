//! Takes the program through the suite's groups in order, and observes what it does.

use std::ops::ControlFlow;

use super::explain::Explainer;
use super::judge::Judge;
use super::subject::Subject;
use super::suite::TestGroup;
use super::{Grader, race, score, trials};
use crate::model::{Build, Failure, GroupKind, GroupRun, Observation, Scoring, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::{parallel, text};

/// So many time-outs in a row skip the rest of a group.
const fn max_timeouts(scoring: Scoring) -> usize {
    match scoring {
        Scoring::Share => 2,
        Scoring::All => 1,
    }
}

pub fn all_groups(
    grader: &Grader,
    subject: &Subject,
    build: &Build,
    explainer: &mut Explainer,
    cancel: &Cancel,
) -> Result<Vec<GroupRun>> {
    let circumstances = score::Circumstances {
        is_partial: grader.suite.is_partial,
        run_optional: grader.options.run_optional,
        has_api: subject.has_api(),
        is_built: build.rejection.is_none(),
    };
    if build.may_share && circumstances.is_built && subject.is_new() {
        super::together::run_ahead(grader, subject, cancel)?;
    }
    let (mut runs, mut scored) = (Vec::new(), Vec::new());
    for group in &grader.suite.groups {
        let mut run = GroupRun {
            blocked: score::blocker(group, &scored, circumstances),
            ..GroupRun::default()
        };
        if run.blocked.is_none() {
            log::debug!("running group {}", group.config.name);
            explainer.start_group(&group.config);
            run = if group.config.topics.is_empty() {
                one_group(grader, subject, build, group, explainer, cancel)?
            } else {
                trials::run(grader, subject, group, &scored, explainer, cancel)?
            };
        }
        scored.push(score::group(group, &run));
        runs.push(run);
    }
    Ok(runs)
}

fn one_group(
    grader: &Grader,
    subject: &Subject,
    build: &Build,
    group: &TestGroup,
    explainer: &mut Explainer,
    cancel: &Cancel,
) -> Result<GroupRun> {
    let (suite, jobs) = (&grader.suite, grader.options.jobs);
    let judge = Judge::new(suite, &group.config, subject);
    let cases = suite.cases(group, jobs, cancel)?;
    let mut run = GroupRun::default();
    match group.config.kind {
        GroupKind::Api => run.cases.push(api(&group.names[0], build)),
        GroupKind::Race => run = race::race(&judge, suite.reference(cancel)?, &cases, cancel)?,
        GroupKind::Cases | GroupKind::Generated => {
            let observe = |case: &&_, cancel: &Cancel| judge.run(case, cancel);
            parallel::in_order(&cases, jobs, cancel, observe, |case, mut seen| {
                explainer.explain(&judge, case, &mut seen)?;
                run.cases.push(seen);
                // Counted in the report's order, so that the number of jobs changes no grade.
                let latest = run.cases.iter().rev();
                let timeouts = latest.take_while(|seen| seen.verdict() == Verdict::TimedOut);
                Ok(if timeouts.count() < max_timeouts(group.config.scoring) {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
        }
    }
    for seen in &run.cases {
        explainer.announce(&group.config, seen);
    }
    Ok(run)
}

fn api(name: &str, build: &Build) -> Observation {
    let problems = &build.extra_public[..];
    if let Some(first) = build.wrong_signatures.first() {
        let advice = "Declare it just as the assignment does. Your code was run all the same.";
        let failure = Failure {
            problems: [&build.wrong_signatures, problems].concat(),
            ..Failure::new(&first.message).advise(advice)
        };
        return Observation::new(name, Verdict::ApiMismatch, Some(failure));
    }
    let summary = match problems {
        [] => return Observation::new(name, Verdict::Passed, None),
        [only] => only.message.clone(),
        many => format!("{} too many are public", text::count(many.len(), "item")),
    };
    let advice = "Only what the assignment lists may be public. Make the rest private.";
    let failure = Failure {
        problems: problems.to_vec(),
        ..Failure::new(summary).advise(advice)
    };
    Observation::new(name, Verdict::ExtraPublic, Some(failure))
}
