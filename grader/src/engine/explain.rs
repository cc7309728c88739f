//! Makes failures easy to act on while grading goes on: cuts a generated input down, says how to
//! rerun a case, and announces the first failure at once. None of it changes a score.

use std::mem;
use std::time::Duration;

use super::judge::Judge;
use super::shrink::{Probe, shrink};
use super::subject::Subject;
use super::{Grader, Listener, score, stderr};
use crate::course::config::Group;
use crate::model::{Case, Failure, GroupKind, Observation, Rerun, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::invocation::Invocation;
use crate::util::{escape, files, text};

/// Shrinking may use this many times the case's own limit of CPU time.
const SHRINK_BUDGET: u32 = 4;

pub struct Explainer<'a> {
    grader: &'a Grader,
    subject: &'a Subject<'a>,
    listener: &'a mut dyn Listener,
    cancel: &'a Cancel,
    /// Whether the failure to show in full has been met.
    has_announced: bool,
    /// Whether the present group's next failure is worth cutting down.
    will_shrink: bool,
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
            listener,
            cancel,
            has_announced: false,
            will_shrink: false,
        }
    }

    pub fn start_group(&mut self, group: &Group) {
        self.listener.started_group(&group.name);
        self.will_shrink = group.kind == GroupKind::Generated
            && (self.grader.options.always_shrink || !self.has_announced);
    }

    pub fn explain(&mut self, judge: &Judge, case: &Case, seen: &mut Observation) -> Result<()> {
        let verdict = seen.verdict();
        let Some(failure) = seen.failure.as_mut().filter(|_| self.is_seen(judge.group)) else {
            return Ok(());
        };
        let mut shrunk = None;
        if verdict.is_defect()
            && mem::take(&mut self.will_shrink)
            && let Some((smaller, own)) = self.cut_down(judge, case, verdict)?
        {
            (shrunk, *failure) = (Some(smaller), own);
        }
        let shown = shrunk.as_ref().unwrap_or(case);
        if verdict.is_defect() && !verdict.is_limit() && !self.has_announced {
            stderr::narrow(self.subject, shown, failure, self.cancel)?;
        }
        failure.offer(self.listener.rerun(shown, shrunk.is_some()));
        if self.grader.options.for_workspace && case.path.is_some() {
            self.address_to_workspace(case, failure);
        }
        self.announce(judge.group, seen);
        Ok(())
    }

    /// For the trial that stands for a topic. It is small already, and is saved as a shrunk case is.
    pub fn explain_trial(&mut self, group: &Group, case: &Case, seen: &mut Observation) {
        if let Some(failure) = seen.failure.as_mut().filter(|_| self.is_seen(group)) {
            failure.offer(self.listener.rerun(case, true));
        }
        self.announce(group, seen);
    }

    /// Tells the listener of `seen`, if it is the first failure that the audience may see.
    pub fn announce(&mut self, group: &Group, seen: &Observation) {
        if seen.verdict().is_defect()
            && self.is_seen(group)
            && !mem::replace(&mut self.has_announced, true)
        {
            let mut case = score::case(group, seen);
            case.hide_from(self.grader.options.audience);
            self.listener.first_failure(&case);
        }
    }

    fn is_seen(&self, group: &Group) -> bool {
        self.grader.options.audience.sees_cases(group.hidden)
    }

    /// For a student who was graded on somebody else's machine.
    fn address_to_workspace(&self, case: &Case, failure: &mut Failure) {
        let exercise = &self.grader.suite.exercise;
        let path = case.path.clone().unwrap_or_default();
        let (here, there) = (
            escape::text(files::shown(&path)),
            files::name_in(&exercise.root, &path),
        );
        for excerpt in failure.input.iter_mut().chain(&mut failure.files) {
            let own = excerpt
                .file
                .as_ref()
                .and_then(|file| file.strip_prefix(&here));
            excerpt.file = Some(there.clone() + &own.unwrap_or_default().replace('\\', "/"));
        }
        let own = self.subject.submission().map(|code| &code.language);
        let other = own.filter(|own| own.name() != exercise.languages[0].name());
        let work = other
            .iter()
            .flat_map(|own| ["--submission", own.main_file()]);
        let arguments = [&exercise.name, "--case", &case.name].into_iter();
        let arguments: Vec<&str> = arguments.chain(work).collect();
        failure.offer(Some(Rerun::new(&Invocation::installed(), &arguments)));
    }

    /// The smallest input found on which the work fails as it did on `case`, and that failure.
    fn cut_down(
        &self,
        judge: &Judge,
        case: &Case,
        verdict: Verdict,
    ) -> Result<Option<(Case, Failure)>> {
        // Each try at a failure that meets a limit would take as long as the limit.
        if verdict.is_limit() {
            return Ok(None);
        }
        let (suite, cancel) = (&self.grader.suite, self.cancel);
        let (reference, limits) = (suite.reference(cancel)?, self.subject.limits(case.limits));
        let (mut smallest, mut spent) = (None, Duration::ZERO);
        shrink(&case.input.stdin, &suite.exercise.simplify, &mut |input| {
            if spent > limits.cpu() * SHRINK_BUDGET {
                return Ok(Probe::GiveUp);
            }
            let mut smaller = Case::generated(
                case.name.clone(),
                input.to_vec(),
                case.limits,
                case.compare.clone(),
            );
            let answer = reference.try_run(&smaller, cancel)?;
            spent += answer.cpu;
            if !answer.succeeded() {
                return Ok(Probe::Differs);
            }
            smaller.expected = reference.expected(&answer.stdout);
            let seen = judge.run(&smaller, cancel)?;
            spent += match seen.verdict() {
                Verdict::TimedOut => limits.idle(),
                _ => seen.cpu,
            };
            if seen.verdict() != verdict {
                return Ok(Probe::Differs);
            }
            smallest = seen.failure.map(|failure| (smaller, failure));
            Ok(Probe::StillFails)
        })?;
        if let Some((
            _,
            Failure {
                input: Some(input), ..
            },
        )) = &mut smallest
        {
            input.shrunk_from = Some(text::lines(&case.input.stdin).count());
        }
        Ok(smallest)
    }
}
