//! Makes each failure easy to act on as the engine meets it: finds a small example, says how to
//! rerun it, and announces the first failure at once.

use std::collections::BTreeMap;

use super::reword::Rewording;
use super::runner::Runner;
use super::simplest::Trier;
use super::{example, or_nothing, prompts, shrink, stderr};
use crate::engine::{Failed, Grader, Judged, Observer, Subject, TestGroup};
use crate::model::{Case, CaseReport, Compare, Failure, Limits, Rerun, Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::invocation::Invocation;
use crate::util::{escape, files, text};

/// Hears how grading goes. It is told nothing that the audience may not see.
pub trait Listener {
    fn started_group(&mut self, _name: &str) {}

    /// The failure that will be shown in full, as soon as it is certain.
    fn first_failure(&mut self, _case: &CaseReport) {}

    /// The commands that repeat just `case`, which may be a generated one that `is_shrunk`.
    fn rerun(&mut self, _case: &Case, _is_shrunk: bool) -> Option<Rerun> {
        None
    }
}

impl Listener for () {}

#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Explainer<'a> {
    pub grader: &'a Grader,
    pub subject: &'a Subject<'a>,
    pub cancel: &'a Cancel,
    pub rewording: Rewording<'a>,
    /// Whether what a trial does was seen to depend on the trials before it.
    pub keeps_state: bool,
    /// For each group of separate trials, the one that its first failure was shrunk to.
    pub shown: BTreeMap<String, Trial>,
    listener: &'a mut dyn Listener,
    /// Whether the failure to show in full has been met.
    has_announced: bool,
    /// Whether the present group's next generated failure is worth cutting down.
    will_shrink: bool,
    /// False once a run on a terminal has explained nothing.
    suspects_prompts: bool,
}

impl Observer for Explainer<'_> {
    fn started(&mut self, group: &TestGroup) {
        self.listener.started_group(&group.config.name);
        let is_wanted = self.grader.options.always_shrink || !self.has_announced;
        self.will_shrink = is_wanted && self.is_seen(group) && !group.protocol.is_timed();
    }

    fn failed(&mut self, group: &TestGroup, mut failed: Failed) {
        let is_first = failed.verdict.is_defect() && self.is_seen(group) && !self.has_announced;
        self.explain(group, &mut failed, is_first);
        if is_first {
            self.has_announced = true;
            let mut case = CaseReport {
                name: escape::text(failed.name),
                group: group.config.name.to_string(),
                verdict: failed.verdict,
                share: None,
                failure: Some(failed.failure.clone()),
            };
            case.hide_from(self.grader.options.audience);
            self.listener.first_failure(&case);
        }
    }
}

impl<'a> Explainer<'a> {
    pub fn new(
        grader: &'a Grader,
        subject: &'a Subject,
        listener: &'a mut dyn Listener,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            grader,
            subject,
            cancel,
            rewording: Rewording::new(subject),
            keeps_state: false,
            shown: BTreeMap::new(),
            listener,
            has_announced: false,
            will_shrink: false,
            suspects_prompts: true,
        }
    }

    fn explain(&mut self, group: &TestGroup, failed: &mut Failed, is_first: bool) {
        let (Some(whole), verdict) = (failed.run, failed.verdict) else {
            if failed.failure.test.is_some() && self.is_seen(group) {
                let name = failed.name.to_owned();
                let case = Case::generated(name, Vec::new(), Limits::CASE, Compare::default());
                failed.failure.offer(self.listener.rerun(&case, false));
            }
            return self.address_to_workspace(failed.name, failed.failure);
        };
        let smaller = or_nothing(self.smaller(group, &whole.case, verdict)).flatten();
        let smaller = smaller.and_then(|judged| judged.seen.failure.zip(judged.run));
        let (failure, mut run) = (&mut *failed.failure, whole);
        if let Some(smaller) = &smaller {
            (*failure, run) = (smaller.0.clone(), &smaller.1);
        }
        self.rewording.apply(&group.config, verdict, run, failure);
        if let Some(input) = &mut failure.input {
            let lines = text::lines(&whole.case.input.stdin).count();
            input.shrunk_from = (smaller.is_some() && !group.config.has_trials()).then_some(lines);
        }
        if !self.is_seen(group) {
            return;
        }
        let case = &run.case;
        if self.suspects_prompts && !group.config.is_joined() && !case.is_conversation() {
            let told = prompts::explain(self.subject, verdict, run, failure, self.cancel);
            self.suspects_prompts = or_nothing(told) == Some(true);
        }
        if is_first && !verdict.is_limit() {
            or_nothing(stderr::narrow(self.subject, case, failure, self.cancel));
        }
        failure.offer(self.listener.rerun(case, smaller.is_some()));
        if case.path.is_some() {
            self.address_to_workspace(&case.name, failure);
        }
    }

    /// A run on a part of a generated `case` that gets the same `verdict`.
    fn smaller(
        &mut self,
        group: &TestGroup,
        case: &Case,
        verdict: Verdict,
    ) -> Result<Option<Judged>> {
        let (config, cancel) = (&group.config, self.cancel);
        if let Some(topic) = config.topic_of(&case.name).filter(|_| config.is_joined()) {
            let all = group.protocol.trials(0, self.grader.options.jobs, cancel)?;
            let trials: Vec<_> = all.iter().filter(|trial| trial.topic == topic).collect();
            let runner = Runner::new(self.subject, config);
            let example = example::find(&runner, &trials, verdict, cancel)?;
            self.keeps_state |= example.keeps_state;
            return Ok(example.judged);
        }
        // Each try at a failure that meets a limit would take as long as the limit.
        if !self.will_shrink || case.path.is_some() || !verdict.is_defect() || verdict.is_limit() {
            return Ok(None);
        }
        self.will_shrink = false;
        let reference = &*self.grader.suite.reference;
        let Some(trial) = group.protocol.trial_of(case) else {
            return shrink::cut_down((self.subject, reference), config, case, verdict, cancel);
        };
        let mut shrunk =
            Trier::new(self.subject, reference, group, cancel)?.shrink(trial, &|_| true)?;
        self.shown.insert(config.name.to_string(), shrunk.trial);
        if let Some(run) = &mut shrunk.judged.run {
            run.case.name.clone_from(&case.name);
        }
        Ok(Some(shrunk.judged).filter(|judged| judged.seen.verdict() == verdict))
    }

    fn is_seen(&self, group: &TestGroup) -> bool {
        self.grader.options.audience.sees_cases(group.config.hidden)
    }

    /// For a student who was graded on somebody else's machine.
    fn address_to_workspace(&self, case: &str, failure: &mut Failure) {
        if !self.grader.options.for_workspace {
            return;
        }
        let exercise = &self.grader.suite.exercise;
        let excerpts = failure
            .input
            .iter_mut()
            .chain(&mut failure.test)
            .chain(&mut failure.files);
        let places = failure
            .problems
            .iter_mut()
            .filter_map(|own| Some(&mut own.location.as_mut()?.file));
        for file in excerpts.filter_map(|own| own.file.as_mut()).chain(places) {
            let path = std::path::absolute(&file).unwrap_or_default();
            if path.starts_with(&exercise.root) && path.exists() {
                *file = files::name_in(&exercise.root, &path);
            }
        }
        let own = self.subject.submission().map(|code| &code.language);
        let other = own.filter(|own| own.name() != exercise.languages[0].name());
        let work = other
            .iter()
            .flat_map(|own| ["--submission", own.main_file()]);
        let arguments = [&exercise.name, "--case", case].into_iter();
        let arguments: Vec<&str> = arguments.chain(work).collect();
        let has_run = failure.input.is_some()
            || !failure.screen.is_empty()
            || failure.test.is_some()
            || failure.command_line.is_some()
            || !failure.files.is_empty();
        failure.offer(has_run.then(|| Rerun::new(&Invocation::installed(), &arguments)));
    }
}
