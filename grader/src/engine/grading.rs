//! Takes one piece of work through a test suite's groups in order, and scores each.

use std::ops::ControlFlow;

use super::case::Judge;
use super::diagnose::{Observed, diagnose};
use super::suite::Section;
use super::{Observer, Options, TestSuite, count, generated};
use crate::course::config::Group;
use crate::language::{Build, Subject};
use crate::model::{Case, CaseReport, ExerciseReport, Failure, GroupKind, GroupReport, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::{escape, parallel, text};

impl TestSuite {
    /// The report, and what the work did on each case.
    pub(super) fn observe(
        &self,
        subject: &dyn Subject,
        options: Options,
        observer: &mut dyn Observer,
        cancel: &Cancel,
    ) -> Result<(ExerciseReport, Observed)> {
        let build = subject.build(cancel)?;
        let mut report = ExerciseReport {
            protections: build.protections,
            ..self.blank_report()
        };
        if let Some(submission) = subject.submission() {
            report.language = Some(submission.language.name().to_owned());
            report.files = submission.paths.values().map(escape::text).collect();
            report.passed_over.clone_from(&submission.passed_over);
        }
        let mut grading = Grading {
            suite: self,
            subject,
            build,
            options,
            observer,
            cancel,
            report,
            observed: Observed::new(),
            has_shown: false,
        };
        self.sections
            .iter()
            .try_for_each(|section| grading.section(section))?;

        let Grading {
            mut report,
            observed,
            ..
        } = grading;
        report.score = Some(report.groups.iter().map(|group| group.score).sum());
        report.max_score = report.groups.iter().map(|group| group.max_score).sum();
        let counted = report
            .groups
            .iter()
            .filter(|group| self.is_partial || group.kind != GroupKind::Race);
        report.verdict = overall(counted.map(|group| group.verdict));
        if let Some(rejection) = build.rejection.clone() {
            (report.verdict, report.build) = (rejection.verdict, Some(rejection.failure));
        }
        report.mistakes = diagnose(&self.evidence, &observed);
        Ok((report, observed))
    }
}

/// One piece of work on its way through a test suite.
struct Grading<'a> {
    suite: &'a TestSuite,
    subject: &'a dyn Subject,
    build: &'a Build,
    options: Options,
    observer: &'a mut dyn Observer,
    cancel: &'a Cancel,
    report: ExerciseReport,
    observed: Observed,
    /// Whether the failure to show in full has been met.
    has_shown: bool,
}

impl Grading<'_> {
    fn section(&mut self, section: &Section) -> Result<()> {
        let group = &section.group;
        let first = self.report.cases.len();
        let hindrance = self.hindrance(section);
        if hindrance.is_none() {
            self.observer.started_group(&group.name);
            match group.kind {
                GroupKind::Cases | GroupKind::Generated => self.run_cases(section)?,
                GroupKind::Api => self.check_api(section),
                GroupKind::Race => self.race(section)?,
            }
        }
        // Whatever was not reached shares the group's fate, or was cut off by its time-outs.
        let rest = hindrance
            .as_ref()
            .map_or(Verdict::Skipped, |(verdict, _)| *verdict);
        for name in &section.names[self.report.cases.len() - first..] {
            self.record(group, name, rest, None);
        }

        let verdicts = self.report.cases[first..].iter().map(|case| case.verdict);
        let passed = count(
            verdicts
                .clone()
                .filter(|&verdict| verdict == Verdict::Passed)
                .count(),
        );
        let points = self.suite.points(section);
        let (verdict, reason) = hindrance.map_or((overall(verdicts), None), |(verdict, why)| {
            (verdict, Some(why))
        });
        self.report.groups.push(GroupReport {
            name: group.name.to_string(),
            kind: group.kind,
            score: (points * passed)
                .checked_div(count(section.names.len()))
                .unwrap_or(0),
            max_score: if verdict == Verdict::NotRun {
                0
            } else {
                points
            },
            points,
            verdict,
            hidden: group.hidden,
            optional: group.optional,
            reason,
        });
        Ok(())
    }

    /// Why the section is not run, or is skipped.
    fn hindrance(&self, section: &Section) -> Option<(Verdict, String)> {
        let (group, earlier) = (&section.group, &self.report.groups);
        let by_choice = self.suite.is_partial;
        let earned_nothing = |need: &&GroupReport| {
            let is_needed = group.needs.contains(&need.name) && need.verdict != Verdict::NotRun;
            is_needed && need.score == 0 && need.verdict != Verdict::Passed
        };
        let all_passed = || earlier.iter().all(|group| group.score == group.max_score);
        let (verdict, reason) = if let Some(reason) = section.unavailable {
            (Verdict::NotRun, reason.to_owned())
        } else if group.kind == GroupKind::Api && !self.subject.has_api() {
            (
                Verdict::NotRun,
                "cannot be tested on this kind of work".to_owned(),
            )
        } else if group.optional && !by_choice && !self.options.run_optional {
            (
                Verdict::NotRun,
                format!("optional; `--case {}` runs it", group.name),
            )
        } else if group.kind == GroupKind::Race && !by_choice && !all_passed() {
            (Verdict::NotRun, "runs once you have full marks".to_owned())
        } else if self.build.rejection.is_some() {
            (Verdict::Skipped, "nothing was built".to_owned())
        } else {
            let need = earlier.iter().find(earned_nothing).filter(|_| !by_choice)?;
            (
                Verdict::Skipped,
                format!("waits for points in `{}`", need.name),
            )
        };
        Some((verdict, reason))
    }

    fn run_cases(&mut self, section: &Section) -> Result<()> {
        let (suite, cancel) = (self.suite, self.cancel);
        let judge = Judge::new(&suite.exercise, &section.group, self.subject);
        let (mut timeouts_in_a_row, mut has_failed) = (0, false);
        let run = |case: &&Case, cancel: &Cancel| judge.run(case, cancel);
        parallel::in_order(
            &suite.cases(section, cancel)?,
            self.options.jobs,
            cancel,
            run,
            |case, mut judged| {
                let verdict = judged.verdict();
                self.report.writes_to_stderr |=
                    judged.wrote_to_stderr && verdict == Verdict::Passed && !section.group.hidden;
                let mut shrunk = None;
                if verdict.is_defect()
                    && !std::mem::replace(&mut has_failed, true)
                    && self.is_worth_shrinking(&section.group)
                {
                    let found = generated::cut_down(
                        &judge,
                        suite.reference(cancel)?,
                        case,
                        verdict,
                        cancel,
                    )?;
                    if let Some((smaller, failure)) = found {
                        (shrunk, judged.failure) = (Some(smaller), Some(failure));
                    }
                }
                if let Some(failure) = judged
                    .failure
                    .as_mut()
                    .filter(|_| self.is_seen(&section.group))
                {
                    failure.rerun = self
                        .observer
                        .rerun(shrunk.as_ref().unwrap_or(case), shrunk.is_some());
                }
                self.observed.insert(case.name.clone(), judged.behaviour);
                self.record(&section.group, &case.name, verdict, judged.failure);
                // Counted in the report's order, so that the number of jobs changes no grade.
                timeouts_in_a_row = if verdict == Verdict::TimedOut {
                    timeouts_in_a_row + 1
                } else {
                    0
                };
                Ok(if timeouts_in_a_row < 2 {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            },
        )
    }

    fn is_seen(&self, group: &Group) -> bool {
        self.options.audience.sees_cases(group.hidden)
    }

    fn is_worth_shrinking(&self, group: &Group) -> bool {
        group.kind == GroupKind::Generated
            && self.is_seen(group)
            && (self.options.always_shrink || !self.has_shown)
    }

    fn check_api(&mut self, section: &Section) {
        let problems = self.build.extra_public.clone();
        if problems.is_empty() {
            return self.record(&section.group, &section.names[0], Verdict::Passed, None);
        }
        let summary = match problems.as_slice() {
            [only] => only.message.clone(),
            many => format!("{} too many are public", text::count(many.len(), "item")),
        };
        let advice = "Only what the assignment lists may be public. Make the rest private.";
        let failure = Failure {
            problems,
            ..Failure::new(summary).advise(advice)
        };
        self.record(
            &section.group,
            &section.names[0],
            Verdict::ExtraPublic,
            Some(failure),
        );
    }

    fn race(&mut self, section: &Section) -> Result<()> {
        let (suite, cancel) = (self.suite, self.cancel);
        let judge = Judge::new(&suite.exercise, &section.group, self.subject);
        let cases = suite.cases(section, cancel)?;
        let result = generated::race(&judge, suite.reference(cancel)?, &cases, cancel)?;
        let failed = result.as_ref().err().map(|(case, _)| &case.name);
        for case in cases.iter().take_while(|case| Some(&case.name) != failed) {
            self.record(&section.group, &case.name, Verdict::Passed, None);
        }
        match result {
            Ok(race) => self.report.race = Some(race),
            Err((case, judged)) => {
                self.record(&section.group, &case.name, judged.verdict(), judged.failure);
            }
        }
        Ok(())
    }

    fn record(&mut self, group: &Group, name: &str, verdict: Verdict, failure: Option<Failure>) {
        let case = CaseReport {
            name: escape::text(name),
            group: group.name.to_string(),
            verdict,
            failure,
        };
        if verdict.is_defect()
            && self.is_seen(group)
            && !std::mem::replace(&mut self.has_shown, true)
        {
            self.observer.first_failure(&case);
        }
        self.report.cases.push(case);
    }
}

/// The first failure among `verdicts`; without one, whether anything was skipped, or run at all.
fn overall(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let rank = |verdict: &Verdict| match verdict {
        Verdict::NotRun => 3,
        Verdict::Passed => 2,
        Verdict::Skipped => 1,
        _ => 0,
    };
    verdicts.min_by_key(rank).unwrap_or(Verdict::NotRun)
}
