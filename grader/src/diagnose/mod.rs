//! Says why work failed. It may run the work again, but the engine has settled the score.
//!
//! A diagnosis is true or is not made, and one that cannot be made is left out.

mod cells;
mod conditions;
mod example;
mod excerpt;
mod explainer;
mod mistakes;
mod origin;
mod prompts;
mod quoted;
mod reword;
mod runner;
mod shrink;
mod simplest;
mod stderr;
mod stray;

use self::explainer::Explainer;
pub use self::explainer::Listener;
use self::simplest::Trier;
use crate::engine::{Graded, Grader, Subject, Work};
use crate::model::{Verdict, behaviours};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// Scores `work`, and explains its failures.
pub fn grade(
    grader: &Grader,
    work: &Work,
    listener: &mut dyn Listener,
    cancel: &Cancel,
) -> Result<Graded> {
    let subject = Subject::new(grader, work, cancel)?;
    grader.stored_or(&subject, cancel, || {
        let mut explainer = Explainer::new(grader, &subject, listener, cancel);
        let mut result = grader.score_observed(&subject, &mut explainer, cancel)?;
        or_nothing(find_causes(&explainer, &mut result));
        cancel.check().map(|()| result)
    })
}

/// Adds what is known of the work as a whole.
fn find_causes(explainer: &Explainer, Graded { report, runs }: &mut Graded) -> Result<()> {
    let Explainer {
        grader,
        subject,
        cancel,
        ..
    } = *explainer;
    // Where output varies, any pattern in the failures may be chance.
    if report.verdict == Verdict::Passed || report.varies {
        return Ok(());
    }
    let (suite, mut tried) = (&grader.suite, Vec::new());
    // Where state is kept, what a trial did says nothing of its tags.
    let groups = suite.groups.iter().zip(&*runs);
    for (group, run) in groups.filter(|_| !explainer.keeps_state) {
        let (rewording, jobs) = (&explainer.rewording, grader.options.jobs);
        let found = if group.config.has_separate_trials() {
            let own = Trier::new(subject, &suite.reference, group, cancel)?;
            let shown = explainer.shown.get(&*group.config.name);
            conditions::separate::find((&own, rewording), (run, shown), jobs)?
        } else {
            conditions::joined::find((subject, rewording), (group, run), jobs, cancel)?
        };
        report.conditions.extend(found.0);
        tried.extend(found.1.into_iter().filter(|_| !group.config.hidden));
    }
    report.mistakes = mistakes::name(&suite.evidence, &behaviours(runs), &tried);
    if let Some(code) = subject.submission() {
        report.answer_table = quoted::holds_answers(suite, code, cancel)?;
    }
    Ok(())
}

/// An error in a diagnosis must not cost the score.
fn or_nothing<T>(diagnosis: Result<T>) -> Option<T> {
    let log = |error: &_| log::debug!("a diagnosis is left out, because {error}");
    diagnosis.inspect_err(log).ok()
}
